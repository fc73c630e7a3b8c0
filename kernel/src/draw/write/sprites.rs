//! Sprites of every facing, as [`Item::quad`](crate::draw::Item::quad) defines them.

use core::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};

use super::reader::{Reader, Sheet};
use super::rows::Rows;
use super::turns::{Tilt, rotated, turned};
use crate::base::{Floats, Mask, Simd, Vec3s, pass, sin_cos};
use crate::draw::{Camera, Columns, Item};
use crate::effect::{Facing, Geometry, Sprite};
use crate::storage::Column;

/// The top left corners of a register's quads, and the ways from there to the top right and the bottom left.
struct Quads<S: Simd> {
    origin: Vec3s<S>,
    across: Vec3s<S>,
    down: Vec3s<S>,
}

impl<S: Simd> Quads<S> {
    /// Quads with these sides, whose top left corners are `to_origin` of those away from `anchor`. Then each is scaled
    /// about its middle by `extent`.
    #[inline(always)]
    fn about(
        anchor: Vec3s<S>,
        [across, down]: [Vec3s<S>; 2],
        to_origin: Vec2,
        extent: Option<[Floats<S>; 2]>,
    ) -> Self {
        let origin = anchor + across * to_origin.x + down * to_origin.y;
        let Some([wide, high]) = extent else { return Self { origin, across, down } };
        let (wider, higher) = (across * wide, down * high);
        Self { origin: origin + (across - wider + (down - higher)) * 0.5, across: wider, down: higher }
    }

    /// Takes the area from those in `mask`.
    #[inline(always)]
    fn hide(&mut self, mask: Mask<S>) {
        let none = self.origin.x.simd.splat3(Vec3::ZERO);
        (self.across, self.down) =
            (Vec3s::select(mask, none, self.across), Vec3s::select(mask, none, self.down));
    }
}

/// Writes four vertices for each particle, or else a record.
#[inline(never)]
pub(super) fn write<S: Simd>(
    simd: S,
    item: &Item<'_>,
    run: Columns<'_>,
    camera: &Camera,
    rows: Rows<'_>,
    as_records: bool,
) {
    let Geometry::Sprite(ref sprite) = item.draw().geometry else { return };
    let near = item.draw().near_distance * item.program.compiled().basis.scale;
    let shift = (sprite.shift != Vec3::ZERO).then(|| item.transform().transform_vector3(sprite.shift));
    let (plane, rotation) = (item.plane(sprite.facing, camera), run.layout.rotation);
    let sprites = Sprites { sprite, camera, plane, near, shift, rotation, tilt: None };
    let is_turned = rotation.is_some() || run.layout.direction.is_some();
    let has_cells = !item.draw().cells.is_empty() || sprite.scroll != Vec2::ZERO;
    match sprites.plane {
        // Most pools get a loop that has none of the rare choices in it.
        Some(plane) if !as_records && near == 0.0 && shift.is_none() && !has_cells && !is_turned => {
            pass!(simd, move || {
                let (run, usual) = (
                    Reader::new(simd, item, run),
                    Sprites {
                        plane: Some(plane),
                        near: 0.0,
                        shift: None,
                        rotation: None,
                        tilt: None,
                        ..sprites
                    },
                );
                usual.write(run, Sheet { own: &[], scroll: None, ..run.sheet(sprite) }, rows, false);
            })
        }
        _ => pass!(simd, move || {
            let (sprites, run) =
                (Sprites { tilt: Tilt::new(item, &run), ..sprites }, Reader::new(simd, item, run));
            sprites.write(run, run.sheet(sprite), rows, as_records);
        }),
    }
}

#[derive(Clone, Copy)]
struct Sprites<'a> {
    sprite: &'a Sprite,
    camera: &'a Camera,
    /// See [`Item::plane`].
    plane: Option<(Vec3, Vec3, f32)>,
    /// The distance from the camera within which sprites are hidden, in the world.
    near: f32,
    /// The sprite's shift, in the world.
    shift: Option<Vec3>,
    rotation: Option<[Column; 3]>,
    tilt: Option<Tilt>,
}

impl Sprites<'_> {
    #[inline(always)]
    fn write<S: Simd>(self, run: Reader<'_, S>, sheet: Sheet<'_>, mut rows: Rows<'_>, as_records: bool) {
        let (
            Self {
                sprite: &Sprite { facing, extent, pivot, .. },
                camera,
                plane,
                near,
                shift,
                rotation,
                tilt,
            },
            simd,
        ) = (self, run.simd);
        let top = plane.filter(|_| tilt.is_none()).map_or(1.0, |(.., top)| top);
        let (to_origin, down) = (Vec2::new(-0.5 - pivot.x, pivot.y - 0.5), -extent.y * top);
        for i in run.registers() {
            let (position, [width, height], cells) = (run.position(i), run.size(i), run.cells(&sheet, i));
            let anchor =
                if let Some(shift) = shift { position + simd.splat3(shift) * width } else { position };
            let (size, mut fade) = ([width * extent.x, height * down], None);
            let mut quads = if let Some((x, y, _)) = plane {
                let (mut right, mut up) = (simd.splat3(x), simd.splat3(y));
                if let Some(tilt) = &tilt {
                    [right, up] = tilt.axes(&run, i, tilt.level);
                }
                if let Some(turns) = run.turns(i) {
                    let (sin, cos) = sin_cos(turns);
                    (right, up) = (right * cos + up * sin, up * cos - right * sin);
                }
                if let Some(rotation) = rotation {
                    let length = run.item.mean_scale() * camera.handedness() * top;
                    let front = right.cross(up).normalize_or(simd.splat3(Vec3::ZERO)) * length;
                    let [x, y, _] = rotated([right, up * top, front], run.get3(rotation, i));
                    (right, up) = (x, y * top);
                }
                Quads::about(anchor, [right * size[0], up * size[1]], to_origin, cells.extent)
            } else if facing != Facing::Streak {
                let dead_angle =
                    if let Facing::AlongLaunch { dead_angle } = facing { dead_angle } else { 0.0 };
                let ([mut right, mut up], is_end_on) = along_axis(&run, camera, i, position, dead_angle);
                if facing == Facing::Velocity
                    && let Some(turns) = run.turns(i)
                {
                    (right, up) = turned(right, up, turns, 1.0);
                }
                let mut quads =
                    Quads::about(anchor, [right * size[0], up * size[1]], to_origin, cells.extent);
                quads.hide(is_end_on);
                quads
            } else {
                let (scale, [wide, high]) =
                    (run.item.mean_scale(), cells.extent.unwrap_or([simd.splat(1.0); 2]));
                let (quads, tail_fade) =
                    streaks(&run, camera, i, position, [size[0] * wide * scale, size[1] * high * -scale]);
                fade = Some(tail_fade);
                quads
            };
            if near > 0.0 {
                let sight = position - simd.splat3(camera.position);
                quads.hide(sight.dot(sight).below(near * near));
            }

            let (Quads { origin: a, across, down }, [left, top, right, bottom], [rg, ba]) =
                (quads, cells.uvs, run.half_color(i));
            if as_records {
                let fade = fade.unwrap_or(simd.splat(1.0));
                rows.put(
                    i,
                    [
                        [a.x, a.y, a.z, across.x],
                        [across.y, across.z, down.x, down.y],
                        [down.z, left, top, right],
                        [bottom, rg, ba, fade],
                    ],
                );
            } else {
                let faded = if let Some(fade) = fade { Reader::faded(ba, fade) } else { ba };
                rows.put(
                    i,
                    four_vertices([a, a + across, a + across + down, a + down], cells.uvs, rg, [ba, faded]),
                );
            }
        }
    }
}

/// The words of four vertices, clockwise from the top left. The second word of their colour differs for the lower two.
#[inline(always)]
pub(super) fn four_vertices<S: Simd>(
    [a, b, c, d]: [Vec3s<S>; 4],
    [left, top, right, bottom]: [Floats<S>; 4],
    rg: Floats<S>,
    [upper, lower]: [Floats<S>; 2],
) -> [[Floats<S>; 4]; 7] {
    [
        [a.x, a.y, a.z, left],
        [top, rg, upper, b.x],
        [b.y, b.z, right, top],
        [rg, upper, c.x, c.y],
        [c.z, right, bottom, rg],
        [lower, d.x, d.y, d.z],
        [left, bottom, rg, lower],
    ]
}

/// The right and top of images that lie along their velocity or their launch, and the sprites that are seen too nearly from their ends.
#[inline(always)]
fn along_axis<S: Simd>(
    run: &Reader<'_, S>,
    camera: &Camera,
    i: usize,
    position: Vec3s<S>,
    dead_angle: f32,
) -> ([Vec3s<S>; 2], Mask<S>) {
    let (simd, scale, up) = (run.simd, run.item.mean_scale(), run.item.program.compiled().settings.axes.up);
    let axis = run
        .get3(run.columns.layout.direction.or(run.columns.layout.axis()).unwrap_or_default(), i)
        .along(run.axes())
        .normalize_or(simd.splat3(up.normalize_or(Vec3::Y)));
    let mut is_end_on = Mask::none(simd);
    if dead_angle > 0.0 {
        let sight = camera.lines_of_sight(position).normalize_or(simd.splat3(camera.forward));
        is_end_on = axis.dot(sight).abs().above(sin_cos(simd.splat(dead_angle.min(PI) / TAU)).1);
    }
    ([camera.rights_of(position, axis, simd.splat3(camera.right)) * scale, axis * scale], is_end_on)
}

/// Streaks of this width and height, and the factor on the alpha of their tails.
#[inline(always)]
fn streaks<S: Simd>(
    run: &Reader<'_, S>,
    camera: &Camera,
    i: usize,
    head: Vec3s<S>,
    [width, height]: [Floats<S>; 2],
) -> (Quads<S>, Floats<S>) {
    let (simd, tail) = (run.simd, run.in_world(run.get3(run.columns.layout.tail().unwrap_or_default(), i)));
    let along = (head - tail).normalize_or(simd.splat3(camera.up));
    let across = camera.rights_of(head, along, simd.splat3(camera.right)) * width;
    let (front, back) = (head + along * (height * 0.25), tail - along * (height * 0.25));
    let length = (back - front).length();
    let fade = length.above(width.abs().max(1e-12)).select(width.abs() / length, 1.0);
    (Quads { origin: front - across * 0.5, across, down: back - front }, fade)
}
