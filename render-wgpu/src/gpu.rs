//! The host's device, and the layouts of what the shaders read.

use wgpu::{BindGroupLayout, BindingResource, BindingType, BufferBindingType, ShaderStages};

use crate::{Error, Stats};

/// Those of the particles' group, and a view's order.
const STORAGE_BUFFERS: u32 = 5;

/// The places of the bind groups.
pub(crate) const VIEW_GROUP: u32 = 0;
pub(crate) const PARTICLES_GROUP: u32 = 1;
pub(crate) const TEXTURE_GROUP: u32 = 2;
pub(crate) const HOST_GROUP: u32 = 3;

pub(crate) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    /// See [`storage_limit`].
    pub storage_limit: u64,
    /// For a scene depth with one sample, and for one with several.
    pub view_layouts: [BindGroupLayout; 2],
    pub particles_layout: BindGroupLayout,
    /// For the one texture of a plain material, and for the three of any other.
    pub texture_layouts: [BindGroupLayout; 2],
    /// Is bound, and never read, in place of a depth or a colour of the scene that the host does not give.
    pub no_scene: wgpu::TextureView,
    /// Of the frame that is being prepared.
    pub stats: Stats,
}

impl Gpu {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Self, Error> {
        let limits = device.limits();
        let limit = limits.max_storage_buffers_per_shader_stage;
        if limit < STORAGE_BUFFERS {
            return Err(Error::UnsupportedDevice { needed: STORAGE_BUFFERS, limit });
        }

        let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let texture = |filterable, multisampled| BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled,
        };
        let storage = (ShaderStages::VERTEX, buffer(BufferBindingType::Storage { read_only: true }));
        let uniform = (ShaderStages::VERTEX_FRAGMENT, buffer(BufferBindingType::Uniform));
        let sampler = (ShaderStages::FRAGMENT, BindingType::Sampler(wgpu::SamplerBindingType::Filtering));
        let scene = |multisampled| (ShaderStages::FRAGMENT, texture(false, multisampled));
        let view_layout =
            |multisampled| layout(device, &[uniform, storage, scene(multisampled), scene(false)]);
        let sampled = [(ShaderStages::FRAGMENT, texture(true, false)), sampler];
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
            storage_limit: storage_limit(&limits),
            limits,
            view_layouts: [false, true].map(view_layout),
            particles_layout: layout(device, &[storage; 4]),
            texture_layouts: [1, 3].map(|textures| layout(device, &sampled.repeat(textures))),
            no_scene: no_scene.create_view(&Default::default()),
            stats: Stats::default(),
        })
    }
}

/// The most bytes in a storage buffer. The shaders count its words in 32 bits.
pub(crate) fn storage_limit(limits: &wgpu::Limits) -> u64 {
    limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31) & !15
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
