//! The textures that a picture is made in, and the passes over them.

use emberlane::draw::{Item, SortKey};
use emberlane::effect::ColorSpace;
use emberlane_wgpu::{DrawList, Renderer, Stats, Target, Viewpoint};
use glam::UVec2;
use wgpu::{CommandEncoder, LoadOp, RenderPass, RenderPassTimestampWrites, TextureFormat, TextureView};

use super::finish::{Finisher, PICTURE};
use super::texture::{attachment, fit, size_of, texture};
use super::{Gpu, floor::FloorPass};
use crate::preview::{Lens, Staging};

const DEPTH: TextureFormat = TextureFormat::Depth32Float;

/// Samples to blend in, and the picture that they resolve to. For each picture call [`fit`](Self::fit),
/// [`prepare`](Self::prepare), [`clear`](Self::clear), [`draw`](Self::draw) and [`resolve`](Self::resolve).
pub struct Canvas {
    gpu: Gpu,
    list: DrawList,
    floor: FloorPass,
    finisher: Finisher,
    colors: TextureView,
    depths: TextureView,
    picture: TextureView,
    /// What refracting and soft particles read, once there have been any.
    scene_color: Option<TextureView>,
    scene_depth: Option<TextureView>,
    /// For each of the list's breaks, a texture and the copy that is to be made of it there.
    copies: Vec<[TextureView; 2]>,
}

impl Canvas {
    pub fn new(gpu: &Gpu) -> Self {
        let [colors, depths, picture] =
            [PICTURE, DEPTH, PICTURE].map(|format| texture(gpu, UVec2::ONE, format));
        let (list, floor, scene_color, scene_depth, copies) = Default::default();
        let (finisher, gpu) = (Finisher::new(gpu), gpu.clone());
        Self { gpu, list, floor, finisher, colors, depths, picture, scene_color, scene_depth, copies }
    }

    /// Gets ready for a picture that is blended in `space`, and says how the renderer is to see it.
    pub fn fit(&mut self, lens: &Lens, space: ColorSpace) -> Result<Viewpoint<'static>, String> {
        let (samples, most) = (lens.samples(), self.gpu.device.limits().max_texture_dimension_2d);
        if samples.max_element() > most {
            return Err(format!(
                "the picture has {} samples a side, and the limit is {most}",
                samples.max_element()
            ));
        }
        let format = self.gpu.blending_format(space);
        for (view, size, format) in [
            (&mut self.colors, samples, format),
            (&mut self.depths, samples, DEPTH),
            (&mut self.picture, lens.size, PICTURE),
        ] {
            *view = fit(&self.gpu, &mut Some(view.clone()), size, format).clone();
        }

        let mut target = Target::new(format);
        (target.color_space, target.depth) = (space, Some(DEPTH));
        let mut viewpoint =
            Viewpoint::from_camera(lens.camera, lens.size.into(), lens.near..lens.far, target);
        viewpoint.thinnest /= lens.supersample as f32;
        Ok(if lens.flat { viewpoint.flattened() } else { viewpoint })
    }

    /// Lists the draws of `items`, with a break wherever one needs a copy of what has been drawn before it.
    pub fn prepare(
        &mut self,
        renderer: &mut Renderer,
        items: &[Item<'_>],
        viewpoint: &Viewpoint<'_>,
        staging: &Staging,
    ) -> Result<Stats, String> {
        let (mut viewpoint, mut copies) = (*viewpoint, Vec::new());
        let softens = depth_breaks(items, &viewpoint, staging.floor.is_some());
        let refracts = Vec::from_iter(viewpoint.refraction_break(items.iter().copied()));
        for (places, original, kept, seen) in [
            (refracts, &self.colors, &mut self.scene_color, &mut viewpoint.scene_color),
            (softens, &self.depths, &mut self.scene_depth, &mut viewpoint.scene_depth),
        ] {
            if !places.is_empty() {
                let copy = *seen.insert(fit(&self.gpu, kept, size_of(original), original.texture().format()));
                copies.extend(places.into_iter().map(|place| (place, [original.clone(), copy.clone()])));
            }
        }
        copies.sort_by_key(|&(place, _)| place);
        let breaks: Vec<_>;
        (breaks, self.copies) = copies.into_iter().unzip();
        viewpoint.breaks = &breaks;
        let prepared = renderer.prepare(items.iter().copied(), &mut [(&mut self.list, &viewpoint)]);
        prepared.map_err(|error| error.to_string())
    }

    /// Fills the canvas with the background. The pass has no depth, and can take a backdrop.
    pub fn clear<'a>(
        &self,
        encoder: &'a mut CommandEncoder,
        staging: &Staging,
        space: ColorSpace,
    ) -> RenderPass<'a> {
        let [r, g, b, a] = staging.clear_color(space).to_array().map(f64::from);
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[attachment(&self.colors, LoadOp::Clear(wgpu::Color { r, g, b, a }))],
            ..Default::default()
        })
    }

    /// Draws the floor and the particles. The `timestamps` span all the passes that it takes.
    pub fn draw(
        &mut self,
        encoder: &mut CommandEncoder,
        viewpoint: &Viewpoint<'_>,
        lens: &Lens,
        staging: &Staging,
        timestamps: Option<RenderPassTimestampWrites<'_>>,
    ) {
        for section in 0..=self.copies.len() {
            let (is_first, is_last) = (section == 0, section == self.copies.len());
            let timestamps =
                timestamps.clone().filter(|_| is_first || is_last).map(|it| RenderPassTimestampWrites {
                    beginning_of_pass_write_index: it.beginning_of_pass_write_index.filter(|_| is_first),
                    end_of_pass_write_index: it.end_of_pass_write_index.filter(|_| is_last),
                    ..it
                });
            let depth_ops = Some(wgpu::Operations {
                load: if is_first { LoadOp::Clear(1.0) } else { LoadOp::Load },
                store: if is_last { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store },
            });
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("particles"),
                color_attachments: &[attachment(&self.colors, LoadOp::Load)],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &self.depths,
                    depth_ops,
                    stencil_ops: None,
                }),
                timestamp_writes: timestamps,
                ..Default::default()
            });
            if is_first {
                self.floor.draw(&self.gpu, &mut pass, viewpoint, lens, staging, self.list.lights());
            }
            self.list.draw_section(&mut pass, section);
            drop(pass);
            if let Some([from, to]) =
                self.copies.get(section).map(|pair| pair.each_ref().map(TextureView::texture))
            {
                encoder.copy_texture_to_texture(from.as_image_copy(), to.as_image_copy(), from.size());
            }
        }
    }

    /// Makes the picture from the samples, which are taken to be in `space`.
    pub fn resolve(&mut self, encoder: &mut CommandEncoder, staging: &Staging, space: ColorSpace) {
        self.finisher.draw(encoder, &self.colors, space, staging, &self.picture);
    }

    /// The resolved picture: RGBA8, opaque and sRGB-encoded.
    pub fn picture(&self) -> &TextureView {
        &self.picture
    }
}

/// The places of the soft items that need a new copy of the depth, to fade against the floor and solid particles.
fn depth_breaks(items: &[Item<'_>], viewpoint: &Viewpoint<'_>, has_floor: bool) -> Vec<SortKey> {
    let mut items = Vec::from_iter(items.iter().map(|item| {
        let material = &item.draw().material;
        (item.sort_key(&viewpoint.camera), material.soft_depth > 0.0, material.writes_depth)
    }));
    items.sort_unstable();
    let mut is_stale = has_floor || items.iter().any(|&(.., writes_depth)| writes_depth);
    let mut places = Vec::new();
    for (place, is_soft, writes_depth) in items {
        places.extend((is_soft && is_stale).then_some(place));
        is_stale = writes_depth || (is_stale && !is_soft);
    }
    places
}
