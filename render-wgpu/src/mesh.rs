//! Vertex and index buffers.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use emberlane::effect::{Mesh, MeshPart};
use wgpu::BufferUsages;
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::error::{Error, check_fits};
use crate::gpu::Gpu;
use crate::list::Call;

/// Quads in one instance of a draw of sprites. An instance of a single quad would leave most of a
/// GPU's vertex lanes idle.
pub(crate) const QUADS_IN_A_GROUP: usize = 16;

/// `ModelVertex` in `model.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    normal: [f32; 3],
    uv: [f32; 2],
    color: [f32; 4],
}

pub(crate) const VERTEX_LAYOUT: wgpu::VertexBufferLayout<'_> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4],
};

/// What one instance of a draw is made of.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Shape {
    /// How many indices there are, or vertices if there are no indices.
    pub count: u32,
    pub indices: Option<wgpu::Buffer>,
    pub vertices: Option<wgpu::Buffer>,
}

impl Shape {
    pub fn quads(gpu: &Gpu) -> Result<Self, Error> {
        let quad = |quad| [0, 1, 2, 0, 2, 3].map(|corner| 4 * quad + corner);
        Self::indexed(gpu, &(0..QUADS_IN_A_GROUP as u32).flat_map(quad).collect::<Vec<_>>())
    }

    /// A triangle strip.
    pub fn trail(points: u32) -> Self {
        Self { count: 2 * points, indices: None, vertices: None }
    }

    /// Draws these `instances` of it.
    pub fn call(&self, instances: Range<u32>) -> Call {
        let vertices = [self.vertices.clone().map(|buffer| (buffer, 0)), None, None];
        Call { vertices, indices: self.indices.clone(), elements: 0..self.count, instances }
    }

    /// Each part of `mesh` that has any triangles.
    pub fn parts(gpu: &Gpu, mesh: &Mesh) -> Result<Vec<Self>, Error> {
        let whole = [MeshPart::new(mesh.triangles.len())];
        let mut rest = &mesh.triangles[..];
        (if mesh.parts.is_empty() { &whole[..] } else { &mesh.parts })
            .iter()
            .filter_map(|part| Some((part, rest.split_off(..part.triangles).filter(|own| !own.is_empty())?)))
            .map(|(part, triangles)| Self::part(gpu, mesh, part, triangles))
            .collect()
    }

    /// A part has its own copy of the vertices that it uses, which carry its colour.
    fn part(gpu: &Gpu, mesh: &Mesh, part: &MeshPart, triangles: &[[u32; 3]]) -> Result<Self, Error> {
        let (mut vertices, mut places) = (Vec::new(), HashMap::new());
        let place = |&index: &u32| {
            *places.entry(index).or_insert_with(|| {
                vertices.push(Vertex {
                    position: mesh.positions[index as usize].into(),
                    normal: mesh.normals[index as usize].into(),
                    uv: mesh.uvs.get(index as usize).copied().unwrap_or_default().into(),
                    color: part.color.into(),
                });
                vertices.len() as u32 - 1
            })
        };
        let indices: Vec<_> = triangles.as_flattened().iter().map(place).collect();
        Ok(Self {
            vertices: Some(filled(gpu, &vertices, BufferUsages::VERTEX)?),
            ..Self::indexed(gpu, &indices)?
        })
    }

    fn indexed(gpu: &Gpu, indices: &[u32]) -> Result<Self, Error> {
        let count = indices.len() as u32;
        Ok(Self { count, indices: Some(filled(gpu, indices, BufferUsages::INDEX)?), vertices: None })
    }
}

fn filled<T: Pod>(gpu: &Gpu, values: &[T], usage: BufferUsages) -> Result<wgpu::Buffer, Error> {
    check_fits("a mesh", size_of_val(values) as u64, gpu.limits.max_buffer_size)?;
    let contents = bytemuck::cast_slice(values);
    Ok(gpu.device.create_buffer_init(&BufferInitDescriptor {
        label: Some("emberlane mesh"),
        contents,
        usage,
    }))
}
