//! The ground, or the plane of a 2D effect, ruled behind the particles.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use crate::gpu::{FullscreenPass, Gpu};
use crate::preview::{Lens, from_display};
use crate::viewer::scene::Scene;

/// The lines' sRGB bytes differ from the background's by this much.
const CONTRAST: u8 = 46;
/// The grid fades away over this many picture heights.
const REACH: f32 = 3.0;

/// The grid's pipeline for each texture format that it has been drawn in.
#[derive(Default)]
pub struct Grid(HashMap<wgpu::TextureFormat, FullscreenPass>);

impl Grid {
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'_>,
        format: wgpu::TextureFormat,
        scene: &Scene,
        lens: &Lens,
        background: [u8; 3],
    ) {
        let (effect, camera, cell) = (scene.effect(), &lens.camera, scene.orbit.grid_cell());
        let up = effect.axes.up;
        let normal = if effect.axes.flat { Vec3::X.cross(up).normalize_or(Vec3::Z).abs() } else { up };
        let across = Vec3::X.reject_from_normalized(normal).normalize_or(Vec3::Z);
        let in_cells =
            |it: Vec3| Vec3::new(it.dot(across), it.dot(normal.cross(across)), it.dot(normal)) / cell;

        let half = lens.size.as_vec2() * (camera.pixel_size / 2.0);
        let eye = in_cells(camera.position).extend(f32::from(camera.orthographic));
        let [forward, right, up] =
            [camera.forward, camera.right * half.x, camera.up * half.y].map(|it| in_cells(it).extend(0.0));
        let reach = if effect.axes.flat { f32::MAX } else { REACH * scene.orbit.height() / cell };
        let focus = in_cells(camera.position + camera.forward * scene.orbit.distance()).extend(reach);
        let is_light = background[1] > 127;
        let line = background
            .map(|byte| if is_light { byte.saturating_sub(CONTRAST) } else { byte.saturating_add(CONTRAST) });
        let uniform: [Vec4; 6] = [eye, forward, right, up, focus, from_display(line, effect.color_space)];

        let blend = Some(wgpu::BlendState::ALPHA_BLENDING);
        let target = wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::COLOR };
        let compile = || FullscreenPass::new(gpu, include_str!("grid.wgsl"), "fragment", target, None);
        self.0.entry(format).or_insert_with(compile).draw(pass, &uniform, &[]);
    }
}
