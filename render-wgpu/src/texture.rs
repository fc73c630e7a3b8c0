//! Textures, shared between the programs that show the same pixels in the same way.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use emberlane::effect::{Blend, ColorSpace, Filter, Texture, Wrap};
use wgpu::{AddressMode, BindingResource, FilterMode};

use crate::Error;
use crate::gpu::{Gpu, bind_group};
use crate::mipmaps::{Conversion, Level};

/// The pixels of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Image<'a> {
    /// Pixels across, at least 1.
    pub width: u32,
    /// Pixels down, at least 1.
    pub height: u32,
    /// Red, green, blue and straight alpha for each pixel, row by row from the top left.
    pub pixels: &'a [u8],
}

impl<'a> Image<'a> {
    /// An image of four bytes a pixel.
    pub const fn new(width: u32, height: u32, pixels: &'a [u8]) -> Self {
        Self { width, height, pixels }
    }

    pub(crate) fn check(&self, texture: &Texture, limit: u32) -> Result<(), Error> {
        let (name, size, bytes) = (texture.name.clone(), [self.width, self.height], self.pixels.len());
        if self.width.max(self.height) > limit {
            Err(Error::TextureTooLarge { name, size, limit })
        } else if bytes == 0 || bytes as u64 != 4 * u64::from(self.width) * u64::from(self.height) {
            Err(Error::ImageSize { name, size, bytes })
        } else {
            Ok(())
        }
    }
}

/// All that decides what sampling an image gives, besides its pixels.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Sampling {
    conversion: Conversion,
    mipmaps: bool,
    wrap: [AddressMode; 2],
    filter: FilterMode,
}

impl Sampling {
    /// For the first texture of a material with this `blend`, in an effect that works in `space`.
    pub fn of_colors(texture: &Texture, wrap: [Wrap; 2], space: ColorSpace, blend: Blend) -> Self {
        let conversion = Conversion {
            decodes_srgb: texture.color_space == ColorSpace::Srgb && space == ColorSpace::Linear,
            premultiplies: !matches!(blend, Blend::Opaque | Blend::Premultiplied),
        };
        Self { conversion, ..Self::of_data(texture, wrap) }
    }

    /// For a texture that is read as it is stored.
    pub fn of_data(texture: &Texture, wrap: [Wrap; 2]) -> Self {
        Self {
            conversion: Conversion { decodes_srgb: false, premultiplies: false },
            mipmaps: texture.mipmaps,
            wrap: wrap.map(|wrap| match wrap {
                Wrap::Repeat => AddressMode::Repeat,
                Wrap::Mirror => AddressMode::MirrorRepeat,
                _ => AddressMode::ClampToEdge,
            }),
            filter: if texture.filter == Filter::Nearest { FilterMode::Nearest } else { FilterMode::Linear },
        }
    }
}

/// A texture and its sampler.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Sampled {
    view: wgpu::TextureView,
    sampler: wgpu::Sampler,
    /// Binds the two for a plain material.
    pub group: wgpu::BindGroup,
}

/// The count of its owners says when to drop it.
pub(crate) type SharedTexture = Arc<Sampled>;

/// Binds a material's first texture, its detail and its normal map.
pub(crate) fn bind_all(gpu: &Gpu, textures: &[SharedTexture; 3]) -> wgpu::BindGroup {
    let resources = textures.iter().flat_map(|it| resources(&it.view, &it.sampler));
    bind_group(&gpu.device, &gpu.texture_layouts[1], resources)
}

fn resources<'a>(view: &'a wgpu::TextureView, sampler: &'a wgpu::Sampler) -> [BindingResource<'a>; 2] {
    [BindingResource::TextureView(view), BindingResource::Sampler(sampler)]
}

#[derive(Default)]
pub(crate) struct Textures {
    /// By a hash of the pixels and the sampling. It is keyed at random, so no file can make two collide.
    by_content: HashMap<u64, SharedTexture>,
}

impl Textures {
    /// `image` has been [checked](Image::check).
    pub fn get(&mut self, gpu: &Gpu, image: &Image<'_>, sampling: Sampling) -> SharedTexture {
        let hash = self.by_content.hasher().hash_one((image, sampling));
        self.by_content.entry(hash).or_insert_with(|| Arc::new(upload(gpu, image, sampling))).clone()
    }

    /// For what has no texture.
    pub fn white(&mut self, gpu: &Gpu) -> SharedTexture {
        let sampling = Sampling::of_data(&Texture::new(""), [Wrap::Clamp; 2]);
        self.get(gpu, &Image { width: 1, height: 1, pixels: &[u8::MAX; 4] }, sampling)
    }

    pub fn drop_unused(&mut self) {
        self.by_content.retain(|_, texture| Arc::strong_count(texture) > 1);
    }
}

fn upload(gpu: &Gpu, image: &Image<'_>, sampling: Sampling) -> Sampled {
    let size = wgpu::Extent3d { width: image.width, height: image.height, depth_or_array_layers: 1 };
    let mip_level_count = if sampling.mipmaps { size.max_mips(wgpu::TextureDimension::D2) } else { 1 };
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("emberlane texture"),
        size,
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba16Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    });
    let mut level = Level::new(image, sampling.conversion);
    for mip_level in 0..mip_level_count {
        if mip_level > 0 {
            level = level.halved();
        }
        let Level { width, height, .. } = level;
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, ..texture.as_image_copy() },
            bytemuck::cast_slice(&level.texels),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(8 * width), rows_per_image: None },
            wgpu::Extent3d { width, height, ..size },
        );
    }

    let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: sampling.wrap[0],
        address_mode_v: sampling.wrap[1],
        mag_filter: sampling.filter,
        min_filter: sampling.filter,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    });
    let view = texture.create_view(&Default::default());
    let group = bind_group(&gpu.device, &gpu.texture_layouts[0], resources(&view, &sampler));
    Sampled { view, sampler, group }
}
