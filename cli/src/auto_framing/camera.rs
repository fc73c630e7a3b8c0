//! A camera that fills the picture with an effect.

use clap::Args;
use emberlane::draw::Camera;
use glam::{UVec2, Vec3};

use super::angle::{Angle, spread_area, weight_ahead};
use super::{FramingHints, Snapshot, evenly_spaced};
use super::{close_up::close_up, enclose::enclose, outline::OutlinePoint};
use crate::{args::values, preview::Lens};

/// The default field of view from outside an effect, in degrees.
const NARROW: f64 = 35.0;
/// The default field of view from inside an effect that surrounds the camera, in degrees.
const WIDE: f64 = 60.0;
/// The camera's height inside an effect that surrounds it, in the author's units.
const EYE_HEIGHT: f32 = 1.7;
/// How far ahead the camera aims inside an effect that surrounds it, in the author's units.
const INSIDE_FOCUS_DISTANCE: f32 = 8.0;
/// The camera keeps within this share of a wrapping box from the effect, which would else jump.
const WRAP_REACH: f32 = 0.3;
/// The most snapshots from which the angle is chosen.
const SNAPSHOTS_FOR_ANGLE: usize = 8;
/// The near plane, as a multiple of the distance to the effect.
const NEAR: f32 = 0.01;
/// The far plane, as a multiple of the distance to the effect.
const FAR: f32 = 20.0;

/// What the user can say about the camera. A 2D effect is always seen straight on.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Camera")]
pub struct Framing {
    /// Degrees to walk around the effect, to the right [default: 0, unless that shows little]
    #[arg(long, value_name = "DEG", allow_hyphen_values = true)]
    #[arg(value_parser = values::yaw)]
    yaw: Option<f64>,
    /// Degrees to look down on it [default: 12, unless that shows little]
    #[arg(long, value_name = "DEG", allow_hyphen_values = true)]
    #[arg(value_parser = values::pitch)]
    pitch: Option<f64>,
    /// The vertical field of view [default: 35, or 60 among weather]
    #[arg(long, value_name = "DEG", allow_hyphen_values = true)]
    #[arg(value_parser = values::within(1.0, 150.0))]
    fov: Option<f64>,
    /// Draws without perspective
    #[arg(long)]
    orthographic: bool,
    /// Moves in from the automatic framing, or out if below 1 [default: 1, unless that shows only specks]
    #[arg(long, value_name = "FACTOR", allow_hyphen_values = true)]
    #[arg(value_parser = values::within(0.01, 100.0))]
    zoom: Option<f64>,
    /// The point in the middle of the picture [default: the middle of the effect]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = values::vector)]
    look_at: Option<Vec3>,
    /// The picture's height at that point, in the effect's units [default: to fit]
    #[arg(long, value_name = "UNITS", allow_hyphen_values = true)]
    #[arg(value_parser = values::view_height)]
    view_height: Option<f64>,
}

impl Framing {
    /// The camera flags that were given, as they could be typed.
    pub fn flags(&self) -> impl Iterator<Item = String> {
        let Self { yaw, pitch, fov, orthographic, zoom, look_at, view_height } = *self;
        [("yaw", yaw), ("pitch", pitch), ("fov", fov), ("zoom", zoom), ("view-height", view_height)]
            .into_iter()
            .filter_map(|(flag, value)| Some(format!("--{flag} {}", value?)))
            .chain(look_at.map(|at| format!("--look-at {},{},{}", at.x, at.y, at.z)))
            .chain(orthographic.then(|| "--orthographic".into()))
    }

    /// Where the camera stands until it has been fitted.
    pub fn initial_position(hints: &FramingHints) -> Vec3 {
        if hints.surrounds_camera { hints.axes.up * (EYE_HEIGHT * hints.scale) } else { Vec3::ZERO }
    }

    /// One still camera for all of `snapshots`, with one sample a pixel.
    pub fn fit(&self, snapshots: &[Snapshot], hints: &FramingHints, size: UVec2) -> Lens {
        let mut camera = self.angle(snapshots, hints).camera(&hints.axes);
        camera.orthographic = self.orthographic || hints.axes.flat;
        let outline = hints.outline(snapshots, &camera);
        let aim = if hints.surrounds_camera {
            self.aim_from_inside(hints, &camera)
        } else {
            let fitted = enclose(&outline, &camera, size.x as f32 / size.y as f32, self.half_tangent(NARROW));
            self.aim_from_outside(fitted.unwrap_or((Vec3::ZERO, 1.0)), hints, &camera)
        };
        aim.lens(camera, &outline, size, hints.axes.flat)
    }

    /// A view of the most crowded part, if `whole` shows specks and the user has left the framing open.
    pub fn close_up(&self, snapshots: &[Snapshot], hints: &FramingHints, whole: &Lens) -> Option<Lens> {
        let is_given =
            self.zoom.is_some() || self.look_at(hints).is_some() || self.view_height(hints).is_some();
        if is_given || hints.surrounds_camera {
            return None;
        }
        let outline = hints.outline(snapshots, &whole.camera);
        let crowded = close_up(&outline, &whole.camera, whole.size.y)?;
        let aim = self.aim_from_outside(crowded, hints, &whole.camera);
        Some(aim.lens(whole.camera, &outline, whole.size, whole.flat))
    }

    /// The distance from the camera of a fitted lens to the point that it was aimed at.
    pub fn focus_distance(lens: &Lens) -> f32 {
        lens.near / if lens.camera.orthographic { -FAR } else { NEAR }
    }

    /// Aims at a fitted middle and height, unless the flags say otherwise.
    fn aim_from_outside(&self, (middle, height): (Vec3, f32), hints: &FramingHints, camera: &Camera) -> Aim {
        let half_tangent = self.half_tangent(NARROW);
        let height = self.height_or(hints, height);
        let clear_of_near = if hints.near_distance > 0.0 { hints.near_distance + height } else { 0.0 };
        let distance = (height / (2.0 * half_tangent)).max(clear_of_near).min(WRAP_REACH * hints.wrap);
        // Moving in widens the view, but only so far.
        let widest = if camera.orthographic { height } else { 2.0 * distance * half_tangent.max(1.0) };
        Aim { middle: self.look_at(hints).unwrap_or(middle), height: height.min(widest), distance }
    }

    /// Aims from inside an effect that follows the camera. Moving in is futile, so zoom narrows the view.
    fn aim_from_inside(&self, hints: &FramingHints, camera: &Camera) -> Aim {
        let distance = INSIDE_FOCUS_DISTANCE * hints.scale;
        let ahead = Self::initial_position(hints) + camera.forward * distance;
        let height = self.height_or(hints, 2.0 * distance * self.half_tangent(WIDE));
        Aim { middle: self.look_at(hints).unwrap_or(ahead), height, distance }
    }

    fn angle(&self, snapshots: &[Snapshot], hints: &FramingHints) -> Angle {
        let angles = if hints.surrounds_camera { Angle::FROM_WITHIN } else { Angle::FROM_OUTSIDE };
        let (yaw, pitch) = (self.yaw.or(hints.properties.yaw), self.pitch.or(hints.properties.pitch));
        if yaw.is_some() || pitch.is_some() || hints.axes.flat {
            return Angle { yaw: yaw.unwrap_or(angles[0].yaw), pitch: pitch.unwrap_or(angles[0].pitch) };
        }
        Angle::best(angles, |angle| {
            let mut camera = angle.camera(&hints.axes);
            camera.position = Self::initial_position(hints);
            let outline = hints.outline(evenly_spaced(snapshots, SNAPSHOTS_FOR_ANGLE), &camera);
            match hints.surrounds_camera {
                true => weight_ahead(&outline, &camera, self.half_tangent(WIDE)),
                false => spread_area(&outline, &camera),
            }
        })
    }

    fn half_tangent(&self, default_fov: f64) -> f32 {
        (self.fov.unwrap_or(default_fov).to_radians() / 2.0).tan() as f32
    }

    fn look_at(&self, hints: &FramingHints) -> Option<Vec3> {
        self.look_at.or(hints.properties.look_at)
    }

    fn view_height(&self, hints: &FramingHints) -> Option<f64> {
        self.view_height.or(hints.properties.view_height)
    }

    fn height_or(&self, hints: &FramingHints, fitted: f32) -> f32 {
        self.view_height(hints).map_or(fitted, |height| height as f32) / self.zoom.unwrap_or(1.0) as f32
    }
}

/// What a camera looks at.
struct Aim {
    middle: Vec3,
    /// The picture's height at `middle`, in the effect's units.
    height: f32,
    distance: f32,
}

impl Aim {
    /// Puts a camera that is already turned the right way in its place.
    fn lens(self, mut camera: Camera, outline: &[OutlinePoint], size: UVec2, flat: bool) -> Lens {
        let Self { middle, height, distance } = self;
        camera.position = middle - camera.forward * distance;
        camera.pixel_size = height / size.y as f32 / if camera.orthographic { 1.0 } else { distance };
        let near = if camera.orthographic { -FAR * distance } else { NEAR * distance };
        // Zooming in must not pull the far plane into the effect.
        let deepest = outline.iter().map(|point| camera.depth(point.position)).fold(0.0, f32::max);
        let far = (FAR * distance).max(2.0 * deepest);
        Lens { camera, size, supersample: 1, near, far, flat }
    }
}
