//! Finding and opening a device.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use emberlane::{Program, effect::ColorSpace};
use emberlane_formats::Image;
use emberlane_wgpu::Renderer;
use wgpu::{Features, TextureFormat};

/// The optional features that are requested if the adapter has them.
const WANTED: Features = Features::FLOAT32_BLENDABLE
    .union(Features::TEXTURE_FORMAT_16BIT_NORM)
    .union(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES)
    .union(Features::TIMESTAMP_QUERY);

/// An open device. Clones share it.
#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong. Left alone, wgpu would panic.
    fault: Arc<OnceLock<String>>,
}

/// False on a Linux machine with no GPU's device file. Loading its drivers would only make them
/// complain on stderr of the lack of a desktop.
pub fn may_have_hardware() -> bool {
    let files = ["dri", "nvidiactl", "dxg", "nvmap", "mali0", "kgsl-3d0"];
    !cfg!(target_os = "linux") || files.iter().any(|file| Path::new("/dev").join(file).exists())
}

/// A wgpu instance that obeys wgpu's environment variables, such as `WGPU_BACKEND`.
pub fn instance() -> wgpu::Instance {
    // A build of the whole workspace has the GL back end too, for the renderer's tests.
    let (backends, rest) = (wgpu::Backends::PRIMARY, wgpu::InstanceDescriptor::new_without_display_handle());
    wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..rest }.with_env())
}

/// The fastest adapter, of those that can draw to `surface`. A software one comes last.
pub fn find_adapter(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Option<wgpu::Adapter> {
    let options = wgpu::RequestAdapterOptions {
        power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
        compatible_surface: surface,
        ..Default::default()
    };
    pollster::block_on(instance.request_adapter(&options)).ok()
}

/// Uploads an effect's textures and meshes.
pub fn add_effect(renderer: &mut Renderer, program: &Program, images: &[Image]) -> Result<(), String> {
    let images =
        images.iter().map(|image| emberlane_wgpu::Image::new(image.width, image.height, &image.pixels));
    renderer.add_program(program, &Vec::from_iter(images)).map_err(|error| error.to_string())
}

impl Gpu {
    pub fn open(adapter: wgpu::Adapter) -> Result<Self, String> {
        Self::open_within(adapter.limits(), adapter)
    }

    pub fn open_within(required_limits: wgpu::Limits, adapter: wgpu::Adapter) -> Result<Self, String> {
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features() & WANTED,
            required_limits,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| format!("cannot open {}: {error}", adapter.get_info().name))?;

        let fault = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (fault.clone(), fault.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, why| _ = on_loss.set(format!("the device was lost: {why}")));
        Ok(Self { adapter, device, queue, fault })
    }

    pub fn name(&self) -> String {
        self.adapter.get_info().name
    }

    /// Fails if anything so far has broken wgpu's rules, run out of memory or lost the device.
    pub fn check(&self) -> Result<(), String> {
        self.fault.get().map_or(Ok(()), |fault| Err(Vec::from_iter(fault.split_whitespace()).join(" ")))
    }

    /// The most precise format to blend in. Light adds up without limit, but sRGB values saturate.
    pub(super) fn blending_format(&self, space: ColorSpace) -> TextureFormat {
        let (best, plain) = match space {
            ColorSpace::Srgb => (TextureFormat::Rgba16Unorm, TextureFormat::Rgba8Unorm),
            _ => (TextureFormat::Rgba32Float, TextureFormat::Rgba16Float),
        };
        let features = self.device.features();
        let abilities = match features.contains(Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES) {
            true => self.adapter.get_texture_format_features(best),
            false => best.guaranteed_format_features(features),
        };
        let will_do = features.contains(best.required_features())
            && abilities.allowed_usages.contains(wgpu::TextureUsages::RENDER_ATTACHMENT)
            && abilities.flags.contains(wgpu::TextureFormatFeatureFlags::BLENDABLE);
        if will_do { best } else { plain }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_validation_error_is_kept_for_the_next_check() {
        let Some(gpu) = crate::gpu::testing::gpu() else { return };
        assert_eq!(gpu.check(), Ok(()));
        let usage = wgpu::BufferUsages::empty();
        _ = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 4,
            usage,
            mapped_at_creation: false,
        });
        assert!(gpu.check().unwrap_err().contains("Validation Error"));
    }
}
