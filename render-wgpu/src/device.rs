//! What wgpu tells of a device only by raising an error.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use wgpu::{BindingType, BufferBindingType, Device, ErrorFilter, ShaderStages};

use crate::gpu::layout;

/// Those of the particles' group, and a view's order.
const STORAGE_BUFFERS: u32 = 5;

/// A binding of columns, or of the tables that lead to them.
pub(crate) const VERTEX_STORAGE: (ShaderStages, BindingType) = (
    ShaderStages::VERTEX,
    BindingType::Buffer {
        ty: BufferBindingType::Storage { read_only: true },
        has_dynamic_offset: false,
        min_binding_size: None,
    },
);

/// The first error that `action` raises on the device, which is kept from the host. A browser's WebGPU answers
/// only later, so there it is always `None`.
pub(crate) fn error_of(device: &Device, action: impl FnOnce()) -> Option<wgpu::Error> {
    let [outer, inner] =
        [ErrorFilter::Internal, ErrorFilter::Validation].map(|it| device.push_error_scope(it));
    action();
    let answers = [inner, outer].map(|scope| pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())));
    answers.into_iter().find_map(|answer| if let Poll::Ready(error) = answer { error } else { None })
}

/// Whether vertex shaders can read the columns. Many phones have storage buffers for the other stages only,
/// which shows in the adapter's flags but not in the device's limits.
pub(crate) fn has_vertex_storage(device: &Device) -> bool {
    device.limits().max_storage_buffers_per_shader_stage >= STORAGE_BUFFERS
        && error_of(device, || drop(layout(device, &[VERTEX_STORAGE]))).is_none()
}

/// Whether two handles are of one device.
///
/// wgpu compares only their numbers, and each `Instance` counts from the start. But a scope that is opened on one
/// handle takes the other's errors only if the device is the same.
pub(crate) fn is_same(one: &Device, other: &Device) -> bool {
    let useless = wgpu::BufferDescriptor {
        label: Some("emberlane probe"),
        size: 4,
        usage: wgpu::BufferUsages::empty(),
        mapped_at_creation: false,
    };
    one == other && error_of(one, || drop(error_of(other, || drop(one.create_buffer(&useless))))).is_none()
}
