//! One view of the particles.

use std::ops::Range;

use emberlane::draw::{Camera, Item, SortKey, ViewOptions};
use emberlane::glam::{Mat4, Vec3, Vec4};
use wgpu::{TextureSampleType, TextureUsages};

use crate::gpu::Gpu;
use crate::style::Style;
use crate::{Error, Target};

/// The red, green and blue that each fragment adds in an [overdraw](Viewpoint::overdraw) view. Over
/// black, that is red at 8 fragments, yellow at 32 and white at 128.
pub const OVERDRAW_STEP: Vec3 = Vec3::new(1.0 / 8.0, 1.0 / 32.0, 1.0 / 128.0);

/// Stands in for the distance to a far plane that is at infinity.
const UNBOUNDED_DEPTH_SPAN: f32 = 1000.0;

/// A camera, a target and the settings for one view. Make one for each frame.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Viewpoint<'a> {
    /// What sprites face and what particles are sorted for.
    pub camera: Camera,
    /// From the world to clip space, with depth from 0 to 1.
    pub view_projection: Mat4,
    /// The render pass's attachments.
    pub target: Target,
    /// The depth that soft particles fade against: a 2D view, as large as the target, of a depth aspect or
    /// of a copy in the red channel. With `None` they fade only against the far plane.
    pub scene_depth: Option<&'a wgpu::TextureView>,
    /// What refracting materials show: a 2D copy of the target with one sample, taken at the
    /// [`refraction_break`](Self::refraction_break). With `None` they are not drawn.
    pub scene_color: Option<&'a wgpu::TextureView>,
    /// The world units that a material's `soft_depth` is a fraction of. It starts as the distance from the
    /// near plane to the far one, or as 1000 if that is infinite. With 0, nothing is soft.
    pub depth_span: f32,
    /// Shades lit materials, together with the items' own [lights](crate::DrawList::lights).
    pub light: Light,
    /// Blended geometry that is thinner than this many pixels is widened to it and faded to match, so
    /// that it cannot twinkle. It starts as 2, and 0 turns that off.
    pub thinnest: f32,
    /// Whether the backs of sprites with a one-sided material are left out. It starts as false.
    pub culls_sprite_backs: bool,
    /// Shows what the frame costs: each fragment that passes the depth test adds [`OVERDRAW_STEP`],
    /// however clear it is.
    pub overdraw: bool,
    /// The places of the host's own draws among the items, in rising order: see
    /// [`DrawList::draw_section`](crate::DrawList::draw_section).
    pub breaks: &'a [SortKey],
    /// The section of each of the items that are prepared, in place of `breaks`. An item that has none is left out
    /// of this view: see [`ViewOptions::sections`].
    pub sections: Option<&'a [Option<u32>]>,
}

/// A distant light. A lit fragment's colour is multiplied by `ambient` + `color` × the cosine of the angle to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// The unit vector toward it, in the world.
    pub toward: Vec3,
    /// Its red, green and blue.
    pub color: Vec3,
    /// What reaches every side.
    pub ambient: Vec3,
}

impl Light {
    /// A light with these fields.
    pub const fn new(toward: Vec3, color: Vec3, ambient: Vec3) -> Self {
        Self { toward, color, ambient }
    }
}

impl Viewpoint<'_> {
    /// For a host that has its own matrix. The light starts above and left of the camera.
    pub fn new(camera: Camera, view_projection: Mat4, target: Target) -> Self {
        let toward = camera.up * 0.64 - camera.right * 0.48 - camera.forward * 0.6;
        let mut viewpoint = Self {
            camera,
            view_projection,
            target,
            scene_depth: None,
            scene_color: None,
            depth_span: UNBOUNDED_DEPTH_SPAN,
            light: Light { toward, color: Vec3::splat(0.85), ambient: Vec3::splat(0.15) },
            thinnest: 2.0,
            culls_sprite_backs: false,
            overdraw: false,
            breaks: &[],
            sections: None,
        };
        let [near, far] = viewpoint.near_and_far().map(|stored| viewpoint.linear_depth(stored));
        if (far - near).is_finite() {
            viewpoint.depth_span = (far - near).abs();
        }
        viewpoint
    }

    /// Works out the matrix for a picture of `size` of the camera's pixels, across and down, that shows
    /// `depths` in front of it. In perspective the nearest must be positive, and the furthest may be infinite.
    pub fn from_camera(camera: Camera, size: [u32; 2], depths: Range<f32>, target: Target) -> Self {
        let along = |axis: Vec3| axis.extend(-axis.dot(camera.position));
        let [across, down] = size.map(|pixels| 2.0 / (camera.pixel_size * pixels.max(1) as f32));
        let (depth, near, far) = (along(camera.forward), depths.start, depths.end);
        let (from_near, from_far, w) = if camera.orthographic {
            let span = far - near;
            ((depth - Vec4::W * near) / span, (Vec4::W * far - depth) / span, Vec4::W)
        } else {
            let span = 1.0 - near / far;
            ((depth - Vec4::W * near) / span, (Vec4::W - depth / far) * (near / span), depth)
        };
        let z = if target.reversed_z { from_far } else { from_near };
        let matrix = Mat4::from_cols(along(camera.right) * across, along(camera.up) * down, z, w).transpose();
        let viewpoint = Self::new(camera, matrix, target);
        Self { depth_span: if far.is_finite() { far - near } else { UNBOUNDED_DEPTH_SPAN }, ..viewpoint }
    }

    /// The same view with everything on the near plane, so that a 2D effect's Z neither hides nor clips it.
    #[must_use]
    pub fn flattened(self) -> Self {
        let mut rows = self.view_projection.transpose();
        rows.z_axis = rows.w_axis * self.near_and_far()[0];
        Self { view_projection: rows.transpose(), depth_span: 0.0, ..self }
    }

    /// The place of the first of `items` in view that refracts, if any does. Make it one of the
    /// [`breaks`](Self::breaks), and there end the pass, copy the target to the [`scene_color`](Self::scene_color) and
    /// begin another pass.
    pub fn refraction_break<'a>(&self, items: impl IntoIterator<Item = Item<'a>>) -> Option<SortKey> {
        let options = self.options();
        let refracts = |item: &Item<'_>| item.passes().iter().any(|pass| pass.material.refraction.is_some());
        let seen = items.into_iter().filter(|item| refracts(item) && options.may_see(item));
        seen.map(|item| item.sort_key(&self.camera)).min()
    }

    /// What the depth buffer holds at the two planes.
    pub(crate) fn near_and_far(&self) -> [f32; 2] {
        if self.target.reversed_z { [1.0, 0.0] } else { [0.0, 1.0] }
    }

    /// Clip-space z and w at the camera, then what each unit of depth adds to them.
    pub(crate) fn depth_terms(&self) -> Vec4 {
        let at_camera = self.view_projection * self.camera.position.extend(1.0);
        let per_unit = self.view_projection * self.camera.forward.extend(0.0);
        Vec4::new(at_camera.z, at_camera.w, per_unit.z, per_unit.w)
    }

    fn linear_depth(&self, stored: f32) -> f32 {
        let terms = self.depth_terms();
        (terms.x - stored * terms.y) / (stored * terms.w - terms.z)
    }

    pub(crate) fn check(&self, gpu: &Gpu) -> Result<(), Error> {
        self.target.check(gpu.device.features())?;
        let require = |view: Option<&wgpu::TextureView>, holds: fn(&wgpu::Texture) -> bool, reason| {
            let unfit = view.map(wgpu::TextureView::texture).filter(|texture| !holds(texture));
            unfit.map_or(Ok(()), |texture| Err(Error::UnsupportedTarget { format: texture.format(), reason }))
        };
        if !gpu.reads_multisampled {
            let reason = "must have one sample to be the scene depth on this device";
            require(self.scene_depth, |texture| texture.sample_count() == 1, reason)?;
        }
        let binds = |texture: &wgpu::Texture| texture.usage().contains(TextureUsages::TEXTURE_BINDING);
        require(self.scene_depth, binds, "needs the usage TEXTURE_BINDING to be the scene depth")?;
        require(self.scene_color, binds, "needs the usage TEXTURE_BINDING to be the scene colour")?;
        let is_picture = |texture: &wgpu::Texture| {
            matches!(texture.format().sample_type(None, None), Some(TextureSampleType::Float { .. }))
                && (texture.dimension(), texture.sample_count()) == (wgpu::TextureDimension::D2, 1)
        };
        require(self.scene_color, is_picture, "must be 2D colours with one sample to be the scene colour")
    }

    /// False for what refracts, if there is no scene for it to show.
    pub(crate) fn shows(&self, style: Style) -> bool {
        !style.refracts || self.scene_color.is_some() || self.overdraw
    }

    pub(crate) fn has_multisampled_depth(&self) -> bool {
        self.scene_depth.is_some_and(|depth| depth.texture().sample_count() > 1)
    }

    /// What the kernel's draw list needs of it, which can also cull for a
    /// [`Frame`](emberlane::draw::Frame::copy_drawn).
    pub fn options(&self) -> ViewOptions<'_> {
        let mut options = ViewOptions::new(self.camera, Some(self.view_projection));
        (options.margin, options.breaks, options.sections) = (self.thinnest, self.breaks, self.sections);
        options
    }
}
