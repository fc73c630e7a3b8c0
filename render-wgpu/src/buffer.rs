//! Buffers that are filled anew in each frame.

use bytemuck::Pod;
use wgpu::BufferUsages;

use crate::error::{Error, check_fits};
use crate::gpu::Gpu;

/// Holds at least one of any record, which a binding must even if its array is empty, and a view with all its lights.
const SMALLEST: u64 = 1024;

/// A buffer that doubles when it is too small, and never shrinks.
pub(crate) struct GrowingBuffer {
    /// Names the contents in errors and in debuggers.
    what: &'static str,
    usage: BufferUsages,
    buffer: Option<wgpu::Buffer>,
}

impl GrowingBuffer {
    pub fn new(what: &'static str, usage: BufferUsages) -> Self {
        Self { what, usage, buffer: None }
    }

    pub fn storage(what: &'static str) -> Self {
        Self::new(what, BufferUsages::STORAGE)
    }

    /// The buffer, once it has been written.
    pub fn get(&self) -> Option<&wgpu::Buffer> {
        self.buffer.as_ref()
    }

    pub fn write<T: Pod>(&mut self, gpu: &mut Gpu, values: &[T]) -> Result<wgpu::Buffer, Error> {
        self.write_with(gpu, size_of_val(values) as u64, |append| append(bytemuck::cast_slice(values)))
    }

    /// Replaces the contents with the so many `bytes` that `fill` appends, in one staging write.
    pub fn write_with(
        &mut self,
        gpu: &mut Gpu,
        bytes: u64,
        fill: impl FnOnce(&mut dyn FnMut(&[u8])),
    ) -> Result<wgpu::Buffer, Error> {
        check_fits(self.what, bytes, gpu.buffer_limit)?;
        self.buffer.take_if(|buffer| buffer.size() < bytes);
        let buffer = self.buffer.get_or_insert_with(|| {
            gpu.stats.objects_created += 1;
            gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some(self.what),
                size: bytes.next_power_of_two().min(gpu.buffer_limit).max(SMALLEST),
                usage: self.usage | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });

        // There is no staging memory if the device is lost, which wgpu tells the host.
        let staging =
            wgpu::BufferSize::new(bytes).and_then(|size| gpu.queue.write_buffer_with(buffer, 0, size));
        if let Some(mut staging) = staging {
            let mut rest = staging.slice(..);
            fill(&mut |part| {
                rest.split_off(..part.len())
                    .expect("it appends no more than it has said")
                    .copy_from_slice(part)
            });
            gpu.stats.bytes_uploaded += bytes;
        }
        Ok(buffer.clone())
    }
}
