//! Exposure, bloom and tone mapping: from a canvas's samples to its picture.

use emberlane::effect::ColorSpace;
use glam::{UVec2, Vec2, Vec4};
use wgpu::{CommandEncoder, LoadOp, TextureFormat, TextureView};

use super::texture::{attachment, fit, size_of};
use super::{Gpu, fullscreen::FullscreenPass};
use crate::preview::{Finish, Staging, ToneMap, bloom_size};

/// RGBA8, opaque and sRGB-encoded.
pub const PICTURE: TextureFormat = TextureFormat::Rgba8Unorm;
const LEVEL: TextureFormat = TextureFormat::Rgba32Float;
/// The bloom's levels below the first, each half as large as the last.
const LEVELS: usize = 5;

pub struct Finisher {
    gpu: Gpu,
    resolve: FullscreenPass,
    /// The passes `gather`, `halve` and `widen`, once there has been any bloom.
    bloom: Option<[FullscreenPass; 3]>,
    levels: [Option<TextureView>; LEVELS + 1],
    /// For each level but the last, the sum of it and of the blurs of those below it.
    sums: [Option<TextureView>; LEVELS],
}

impl Finisher {
    pub fn new(gpu: &Gpu) -> Self {
        let (levels, sums) = Default::default();
        Self { gpu: gpu.clone(), resolve: pass(gpu, "resolve", PICTURE), bloom: None, levels, sums }
    }

    /// Fills `picture` from the `samples`, which are taken to be in `space`.
    pub fn draw(
        &mut self,
        encoder: &mut CommandEncoder,
        samples: &TextureView,
        space: ColorSpace,
        staging: &Staging,
        picture: &TextureView,
    ) {
        let (gpu, finish) = (&self.gpu, staging.finish);
        let [is_linear, is_finished, is_filmic] =
            [space != ColorSpace::Srgb, finish != Finish::default(), finish.tone_map == ToneMap::Filmic]
                .map(f32::from);
        let side = (size_of(samples).x / size_of(picture).x) as f32;
        let mut run =
            |pass: &FullscreenPass, sources: &[&TextureView], weights: Vec2, target: &TextureView| {
                let settings = [
                    Vec4::new(side, is_linear, is_finished, is_filmic),
                    Vec4::new(finish.gain(), staging.knee(), finish.bloom, 0.0),
                    (weights, size_of(target).as_vec2()).into(),
                ];
                let descriptor = wgpu::RenderPassDescriptor {
                    color_attachments: &[attachment(target, LoadOp::Clear(wgpu::Color::BLACK))],
                    ..Default::default()
                };
                pass.draw(&mut encoder.begin_render_pass(&descriptor), &settings, sources);
            };

        // With no bloom the last pass reads no glow, and any texture will do.
        let mut glow = samples.clone();
        if finish.bloom > 0.0 {
            let [gather, halve, widen] = self
                .bloom
                .get_or_insert_with(|| ["gather", "halve", "widen"].map(|name| pass(gpu, name, LEVEL)));
            let size = |level: usize| -> UVec2 { bloom_size(size_of(picture)) >> level as u32 };
            let levels: [_; LEVELS + 1] =
                std::array::from_fn(|at| fit(gpu, &mut self.levels[at], size(at), LEVEL).clone());
            run(gather, &[samples], Vec2::ZERO, &levels[0]);
            levels.windows(2).for_each(|pair| run(halve, &[&pair[0]], Vec2::ZERO, &pair[1]));
            glow = levels[LEVELS].clone();
            for at in (0..LEVELS).rev() {
                // The first level is too sharp to count as glow.
                let weights = if at == 0 { Vec2::Y / LEVELS as f32 } else { Vec2::ONE };
                let sum = fit(gpu, &mut self.sums[at], size(at), LEVEL);
                run(widen, &[&levels[at], &glow], weights, sum);
                glow = sum.clone();
            }
        }
        run(&self.resolve, &[samples, &glow], Vec2::ZERO, picture);
    }
}

fn pass(gpu: &Gpu, name: &str, format: TextureFormat) -> FullscreenPass {
    FullscreenPass::new(gpu, include_str!("finish.wgsl"), name, format.into(), None)
}
