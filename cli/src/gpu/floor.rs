//! The lit floor under an effect.

use std::collections::HashMap;

use emberlane::{draw::Light, effect::ColorSpace};
use emberlane_wgpu::Viewpoint;
use glam::{Mat3, Vec3, Vec4};

use super::{Gpu, fullscreen::FullscreenPass};
use crate::preview::{Lens, Staging};

/// The floor's pipeline for each texture format that it has been drawn in.
#[derive(Default)]
pub struct FloorPass(HashMap<wgpu::TextureFormat, FullscreenPass>);

impl FloorPass {
    /// Draws the staging's floor, if it has one, into a pass that matches the viewpoint's target.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        pass: &mut wgpu::RenderPass<'_>,
        &Viewpoint { camera, target, view_projection, .. }: &Viewpoint<'_>,
        lens: &Lens,
        staging: &Staging,
        lights: &[Light],
    ) {
        let Some(floor) = staging.floor else { return };
        let onto_axes = Mat3::from_cols(floor.axes[0], floor.axes[1], floor.axes[2]).transpose();
        let place = |point: Vec3| onto_axes * (point - floor.centre);
        let (half, centre) = (lens.size.as_vec2() * (camera.pixel_size / 2.0), onto_axes * floor.centre);
        let [at_camera, per_unit] =
            [camera.position.extend(1.0), camera.forward.extend(0.0)].map(|it| view_projection * it);
        let lights = &lights[..lights.len().min(Light::MOST_SHADING)];
        let mut uniform = vec![
            place(camera.position).extend(f32::from(camera.orthographic)),
            (onto_axes * camera.forward).extend(camera.pixel_size / lens.supersample as f32),
            (onto_axes * camera.right * half.x).extend(lens.near),
            (onto_axes * camera.up * half.y).extend(lens.far),
            staging.backlight().extend(floor.unlit(&camera)),
            Vec4::new(at_camera.z, at_camera.w, per_unit.z, per_unit.w),
            Vec4::new(centre.x, centre.y, floor.cell, floor.reach),
            Vec4::new(f32::from(target.color_space == ColorSpace::Linear), lights.len() as f32, 0.0, 0.0),
        ];
        let slots =
            lights.iter().copied().chain(std::iter::repeat(Light::default())).take(Light::MOST_SHADING);
        uniform.extend(
            slots.flat_map(|it| {
                [place(it.position.into()).extend(it.radius), Vec3::from(it.color).extend(0.0)]
            }),
        );

        let compile = || {
            FullscreenPass::new(
                gpu,
                include_str!("floor.wgsl"),
                "fragment",
                target.color.into(),
                target.depth,
            )
        };
        self.0.entry(target.color).or_insert_with(compile).draw(pass, &uniform, &[]);
    }
}
