//! What draws the final pictures. The thumbnails behind a plan's choices are always the CPU's, so
//! that both back ends show the same moment in the same way.

use clap::ValueEnum;
use emberlane::draw::View;
use image::RgbImage;

#[cfg(feature = "gpu")]
use crate::gpu::{self, Gpu, GpuPreview};
use crate::preview::{Lens, MOST_RIBBON_BYTES, Preview, Ribbons, Staging};
use crate::{args::Simulate, console::Failure, input::Input, simulation::Accelerator};

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Backend {
    /// A hardware GPU if there is one, or else the CPU
    Auto,
    /// Any wgpu adapter, even a software one
    Gpu,
    /// The preview rasteriser, which gives the same pixels on any threads
    Cpu,
}

pub enum Renderer<'a> {
    Cpu(&'a Preview<'a>),
    #[cfg(feature = "gpu")]
    Gpu(Box<GpuPreview>, emberlane::effect::ColorSpace),
}

impl Backend {
    /// Looks for an adapter, and fails before the long work if a GPU is demanded and there is none.
    #[cfg(feature = "gpu")]
    pub fn choose(self, simulate: Simulate) -> Result<AdapterChoice, Failure> {
        // Only a device can draw what it simulates.
        let as_if = if (self, simulate) == (Self::Auto, Simulate::Gpu) { Self::Gpu } else { self };
        let is_wanted = as_if == Self::Gpu || (self == Self::Auto && gpu::may_have_hardware());
        let adapter = is_wanted.then(|| gpu::find_adapter(&gpu::instance(), None)).flatten();
        if self == Self::Gpu && adapter.is_none() {
            return Err(Failure::Error(
                "there is no GPU, and no software one; use --backend cpu or auto".into(),
            ));
        }
        let adapter = adapter.filter(|it| as_if.takes(it.get_info().device_type));
        Ok(AdapterChoice { adapter, backend: self })
    }

    #[cfg(not(feature = "gpu"))]
    pub fn choose(self, _: Simulate) -> Result<AdapterChoice, Failure> {
        let message = "this program was built without the feature `gpu`; use --backend cpu or auto";
        if self == Self::Gpu { Err(Failure::Usage(message.into())) } else { Ok(AdapterChoice {}) }
    }

    /// Whether this kind of adapter will do. `auto` skips a software one, which starts slowly.
    #[cfg(feature = "gpu")]
    fn takes(self, kind: wgpu::DeviceType) -> bool {
        self == Self::Gpu || kind != wgpu::DeviceType::Cpu
    }
}

/// An adapter to try, if there is one.
pub struct AdapterChoice {
    #[cfg(feature = "gpu")]
    adapter: Option<wgpu::Adapter>,
    #[cfg(feature = "gpu")]
    backend: Backend,
}

impl AdapterChoice {
    /// Sets up drawing. Under `auto`, the CPU takes over if the GPU cannot hold the effect or the picture.
    #[cfg(feature = "gpu")]
    pub fn renderer<'a>(
        self,
        input: &Input,
        preview: &'a Preview,
        lens: &Lens,
    ) -> Result<Renderer<'a>, Failure> {
        let space = input.program.effect().color_space;
        let set_up = |adapter| {
            let mut preview = GpuPreview::new(Gpu::open(adapter)?)?;
            gpu::add_effect(&mut preview.renderer, &input.program, &input.images)?;
            preview.draw(emberlane::draw::Frame::new().view(), lens, space, [0; 3])?;
            Ok::<_, String>(preview)
        };
        match self.adapter.map(set_up) {
            None => Ok(Renderer::Cpu(preview)),
            Some(Ok(preview)) => Ok(Renderer::Gpu(Box::new(preview), space)),
            Some(Err(why)) if self.backend == Backend::Gpu => Err(cannot_draw(why)),
            Some(Err(why)) => {
                crate::console::diagnostics::print_note(&format!("the GPU cannot draw this: {why}"));
                Ok(Renderer::Cpu(preview))
            }
        }
    }

    #[cfg(not(feature = "gpu"))]
    pub fn renderer<'a>(self, _: &Input, preview: &'a Preview, _: &Lens) -> Result<Renderer<'a>, Failure> {
        Ok(Renderer::Cpu(preview))
    }
}

impl Renderer<'_> {
    pub fn draw(&mut self, view: View<'_>, lens: &Lens, staging: Staging) -> Result<RgbImage, Failure> {
        if !Ribbons::all_fit(view) {
            return Err(Failure::Error(format!(
                "a pool's ribbons would take more than {} MiB to draw; lower their number, points or subdivisions",
                MOST_RIBBON_BYTES >> 20
            )));
        }
        match self {
            Self::Cpu(preview) => Ok(preview.draw(view, lens, staging)),
            #[cfg(feature = "gpu")]
            Self::Gpu(preview, space) => preview.draw(view, lens, *space, staging).map_err(cannot_draw),
        }
    }

    /// The accelerator for pools that this renderer draws, which has to be on the same device.
    pub fn accelerator(&self, choice: Simulate) -> Accelerator {
        match self {
            Self::Cpu(_) => Accelerator::without(choice, "the CPU preview draws it"),
            #[cfg(feature = "gpu")]
            Self::Gpu(preview, _) => Accelerator::on(choice, &preview.gpu),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Cpu(_) => "the CPU preview".into(),
            #[cfg(feature = "gpu")]
            Self::Gpu(preview, _) => format!("the GPU {}", preview.gpu.name()),
        }
    }
}

#[cfg(feature = "gpu")]
fn cannot_draw(why: String) -> Failure {
    Failure::Error(format!("the GPU cannot draw this: {why}; try --backend cpu"))
}

#[cfg(all(test, feature = "gpu"))]
mod tests {
    use wgpu::DeviceType;

    use super::*;
    use crate::{auto_framing::FramingHints, commands::render::parse};

    #[test]
    fn auto_takes_any_adapter_but_a_software_one() {
        let kinds =
            [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::VirtualGpu, DeviceType::Cpu];
        assert_eq!(kinds.map(|kind| Backend::Auto.takes(kind)), [true, true, true, false]);
        assert_eq!(kinds.map(|kind| Backend::Gpu.takes(kind)), [true; 4]);
    }

    #[test]
    fn only_auto_falls_back_when_the_picture_is_too_large_for_the_gpu() {
        let Some(gpu) = gpu::testing::gpu() else { return };
        let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../effects/sparks.particle.json");
        let (render, shared) = parse(file.as_ref(), "");
        let input = Input::open(file.as_ref(), &shared, &Default::default()).unwrap();
        let (effect, images) = (input.program.effect(), &input.images);
        let preview = Preview::new(effect, images);
        let name = |backend, width| {
            let lens = render.framing.fit(&[], &FramingHints::new(effect, images), [width, 1].into());
            let choice = AdapterChoice { adapter: Some(gpu.adapter.clone()), backend };
            choice.renderer(&input, &preview, &lens).ok().map(|renderer| renderer.name())
        };
        let most = gpu.device.limits().max_texture_dimension_2d;
        assert_eq!(name(Backend::Auto, most), Some(format!("the GPU {}", gpu.name())));
        assert_eq!(name(Backend::Auto, most + 1).as_deref(), Some("the CPU preview"));
        assert_eq!(name(Backend::Gpu, most + 1), None);
    }
}
