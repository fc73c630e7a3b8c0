//! Textures for ribbons, whose head is at the left.

use glam::Vec2;
use image::GrayAlphaImage;

use super::grey::faint;
use super::paint;
use crate::maths::{ramp, tiling};

/// The wake of a blade: a keen edge at the top, and streaks that erode into needles.
pub fn slash() -> GrayAlphaImage {
    paint(256, 128, |uv| {
        let streaks = ramp(-0.6, 0.6, tiling(uv, [3, 11], 3, 1));
        let edge = (-(uv.y - 0.04).abs() * 16.0).exp();
        let body = (1.0 - uv.y).powf(0.7) * (0.2 + 0.8 * streaks);
        let alpha = (body + 0.3 * edge) * ramp(0.0, 0.035, uv.y);
        [0.25 + 0.5 * body * body + 0.5 * edge, alpha]
    })
}

/// Threads of plasma round a core. It repeats along its length.
pub fn beam() -> GrayAlphaImage {
    paint(256, 64, |uv| {
        let across = 2.0 * uv.y - 1.0;
        let thread = |seed: i32| {
            let path = 0.7 * tiling(Vec2::new(uv.x, 0.3), [2 + seed % 3, 1], 3, seed);
            let strength = ramp(-0.5, 0.6, tiling(Vec2::new(uv.x, 0.6), [3, 1], 1, seed + 9));
            strength * (-(across - path).abs() * 20.0).exp()
        };
        let mist = 0.2 * ramp(-0.5, 0.8, tiling(uv, [4, 4], 3, 20)) * ramp(1.0, 0.0, across.abs());
        let light = (-across * across * 70.0).exp() * 0.7 + 0.5 * (0..5).map(thread).sum::<f32>() + mist;
        faint(light * ramp(1.0, 0.6, across.abs())).into()
    })
}
