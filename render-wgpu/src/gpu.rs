//! The host's device, and the layouts of what the shaders read.

use std::sync::Arc;

use wgpu::{
    BindGroupLayout, BindingResource, BindingType, BufferBindingType, SamplerBindingType, ShaderStages,
};

use crate::device::{VERTEX_STORAGE, has_vertex_storage};
use crate::{Error, Stats};

/// The shaders count a buffer's words in 32 bits.
const LARGEST_BUFFER: u64 = 1 << 31;

/// The places of the bind groups.
pub(crate) const VIEW_GROUP: u32 = 0;
/// The columns, or the material of finished geometry.
pub(crate) const PARTICLES_GROUP: u32 = 1;
pub(crate) const TEXTURE_GROUP: u32 = 2;
pub(crate) const HOST_GROUP: u32 = 3;

pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    /// Tells this renderer from any other.
    pub identity: Arc<()>,
    /// The most bytes in a buffer that is filled in each frame.
    pub buffer_limit: u64,
    /// For a scene depth with one sample, and for one with several.
    pub view_layouts: [BindGroupLayout; 2],
    /// `None` if vertex shaders cannot read storage buffers.
    pub particles_layout: Option<BindGroupLayout>,
    pub material_layout: BindGroupLayout,
    /// For the one texture of a plain material, and for the three of any other.
    pub texture_layouts: [BindGroupLayout; 2],
    /// Is bound, and never read, in place of a depth or a colour of the scene that the host does not give.
    pub no_scene: wgpu::TextureView,
    pub nearest_texel: wgpu::Sampler,
    /// False under OpenGL ES 3.0, which has no multisampled textures.
    pub reads_multisampled: bool,
    /// Of the frame that is being prepared.
    pub stats: Stats,
}

impl Gpu {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        let limits = device.limits();
        for (name, needed, limit) in [
            ("max_vertex_buffers", 3, limits.max_vertex_buffers),
            ("max_vertex_attributes", 16, limits.max_vertex_attributes),
            ("max_inter_stage_shader_variables", 15, limits.max_inter_stage_shader_variables),
        ] {
            if limit < needed {
                return Err(Error::UnsupportedDevice { name, needed, limit });
            }
        }
        let has_storage = has_vertex_storage(device);

        let uniform = |has_dynamic_offset| BindingType::Buffer {
            ty: BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = |filterable, multisampled| BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let sampler = |kind| (ShaderStages::FRAGMENT, BindingType::Sampler(kind));
        let scene = |multisampled| (ShaderStages::FRAGMENT, texture(false, multisampled));
        let view_layout = |multisampled| {
            let view = (ShaderStages::VERTEX_FRAGMENT, uniform(false));
            let mut bindings =
                vec![view, scene(multisampled), scene(false), sampler(SamplerBindingType::NonFiltering)];
            bindings.extend(has_storage.then_some(VERTEX_STORAGE));
            layout(device, &bindings)
        };
        let sampled =
            [(ShaderStages::FRAGMENT, texture(true, false)), sampler(SamplerBindingType::Filtering)];
        let no_scene = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("emberlane no scene"),
            size: wgpu::Extent3d::default(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::R32Float,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            identity: Arc::new(()),
            buffer_limit: match has_storage {
                true => storage_limit(&limits),
                false => limits.max_buffer_size.min(LARGEST_BUFFER) & !15,
            },
            limits,
            view_layouts: [false, true].map(view_layout),
            particles_layout: has_storage.then(|| layout(device, &[VERTEX_STORAGE; 4])),
            material_layout: layout(device, &[(ShaderStages::VERTEX, uniform(true))]),
            texture_layouts: [1, 3].map(|textures| layout(device, &sampled.repeat(textures))),
            no_scene: no_scene.create_view(&Default::default()),
            nearest_texel: device.create_sampler(&Default::default()),
            reads_multisampled: has_storage || device.adapter_info().backend != wgpu::Backend::Gl,
            stats: Stats::default(),
        })
    }

    /// Whether vertex shaders build the geometry from the columns. Otherwise all of it goes up finished.
    pub fn has_storage(&self) -> bool {
        self.particles_layout.is_some()
    }
}

/// The most bytes in a storage buffer.
pub(crate) fn storage_limit(limits: &wgpu::Limits) -> u64 {
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(LARGEST_BUFFER) & !15
}

/// The bindings are numbered from 0.
pub(crate) fn layout(device: &wgpu::Device, bindings: &[(ShaderStages, BindingType)]) -> BindGroupLayout {
    let entries: Vec<_> = (bindings.iter().zip(0..))
        .map(|(&(visibility, ty), binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("emberlane"),
        entries: &entries,
    })
}

/// The bindings are numbered from 0.
pub(crate) fn bind_group<'a>(
    device: &wgpu::Device,
    layout: &BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> = (resources.into_iter().zip(0..))
        .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("emberlane"),
        layout,
        entries: &entries,
    })
}

/// The first `bytes` of a buffer, to be moved along it by a dynamic offset.
pub(crate) fn window(buffer: &wgpu::Buffer, bytes: usize) -> BindingResource<'_> {
    BindingResource::Buffer(wgpu::BufferBinding {
        buffer,
        offset: 0,
        size: wgpu::BufferSize::new(bytes as u64),
    })
}

/// A bind group that is made again only when what it binds, a `K`, has changed.
pub(crate) struct CachedGroup<K>(Option<(K, wgpu::BindGroup)>);

impl<K> Default for CachedGroup<K> {
    fn default() -> Self {
        Self(None)
    }
}

impl<K: PartialEq> CachedGroup<K> {
    pub fn update(&mut self, gpu: &mut Gpu, bound: K, make: impl FnOnce(&Gpu, &K) -> wgpu::BindGroup) {
        if self.0.as_ref().is_none_or(|(before, _)| *before != bound) {
            gpu.stats.objects_created += 1;
            let group = make(gpu, &bound);
            self.0 = Some((bound, group));
        }
    }

    pub fn get(&self) -> Option<&wgpu::BindGroup> {
        self.0.as_ref().map(|(_, group)| group)
    }
}
