//! Sprites of every facing, as [`Item::quad`](crate::draw::Item::quad) defines them.

use core::f32::consts::{PI, TAU};

use glam::Vec3;

use super::reader::{Cells, Reader};
use super::{Buffers, stage::Rows};
use crate::base::{Floats, Mask, Simd, Vec3s, pass, sin_cos};
use crate::draw::Camera;
use crate::effect::{Facing, Geometry, Sprite};

/// The top left corners of a register's quads, and the ways from there to the top right and the bottom left.
struct Quads<S: Simd> {
    origin: Vec3s<S>,
    across: Vec3s<S>,
    down: Vec3s<S>,
}

impl<S: Simd> Quads<S> {
    /// Takes the area from those in `mask`.
    #[inline(always)]
    fn hide(&mut self, mask: Mask<S>) {
        let none = self.origin.x.simd.splat3(Vec3::ZERO);
        (self.across, self.down) =
            (Vec3s::select(mask, none, self.across), Vec3s::select(mask, none, self.down));
    }
}

/// Adds four vertices for each particle to `rows`, and sends them on to `buffers`. Without those it adds records.
#[inline(never)]
pub(super) fn write<S: Simd>(
    run: &Reader<'_, S>,
    camera: &Camera,
    rows: &mut Rows,
    mut buffers: Option<&mut dyn Buffers>,
) {
    let (simd, item, layout) = (run.simd, run.item, run.columns.layout);
    let Geometry::Sprite(ref sprite) = item.draw().geometry else { return };
    let near = item.draw().near_distance * item.program.compiled().basis.scale;
    let plane = item.plane(sprite.facing, camera);
    let shift = (sprite.shift != Vec3::ZERO).then(|| item.transform().transform_vector3(sprite.shift));
    pass!(simd, move || {
        for (i, lanes) in run.registers() {
            let (position, size, cells) = (run.position(i), run.size(i), run.cells(sprite, i));
            let anchor =
                if let Some(shift) = shift { position + simd.splat3(shift) * size[0] } else { position };
            let mut fade = None;
            let mut quads = if let Some((x, y, top)) = plane {
                let (mut right, mut up) = (simd.splat3(x), simd.splat3(y));
                if let Some(angle) = layout.angle {
                    let (sin, cos) = sin_cos(run.get(angle, i) * (1.0 / TAU));
                    (right, up) = (right * cos + up * sin, up * cos - right * sin);
                }
                about_pivot(sprite, anchor, [right * size[0], up * (size[1] * top)], &cells)
            } else if let Facing::AlongLaunch { dead_angle } = sprite.facing {
                let ([right, up], is_end_on) = along_launch(run, camera, i, position, dead_angle);
                let mut quads = about_pivot(sprite, anchor, [right * size[0], up * size[1]], &cells);
                quads.hide(is_end_on);
                quads
            } else {
                let scale = sprite.extent * item.mean_scale();
                let size = [size[0] * cells.extent[0] * scale.x, size[1] * cells.extent[1] * scale.y];
                let (quads, tail_fade) = streaks(run, camera, i, position, size);
                fade = Some(tail_fade);
                quads
            };
            if near > 0.0 {
                let sight = position - simd.splat3(camera.position);
                quads.hide(sight.dot(sight).below(near * near));
            }

            let (Quads { origin: a, across, down }, [left, top, right, bottom], [rg, ba]) =
                (quads, cells.uvs, run.half_color(i));
            let Some(buffers) = buffers.as_deref_mut() else {
                let fade = fade.unwrap_or(simd.splat(1.0));
                rows.push(
                    [
                        [a.x, a.y, a.z, across.x],
                        [across.y, across.z, down.x, down.y],
                        [down.z, left, top, right],
                        [bottom, rg, ba, fade],
                    ],
                    lanes,
                );
                continue;
            };
            let faded = if let Some(fade) = fade { Reader::faded(ba, fade) } else { ba };
            rows.push(
                four_vertices(
                    [a, a + across, a + across + down, a + down],
                    [left, top, right, bottom],
                    rg,
                    [ba, faded],
                ),
                lanes,
            );
            rows.spill(buffers);
        }
    });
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

/// `right` and `up` are as long as the particles' sizes.
#[inline(always)]
fn about_pivot<S: Simd>(
    sprite: &Sprite,
    anchor: Vec3s<S>,
    [right, up]: [Vec3s<S>; 2],
    cells: &Cells<S>,
) -> Quads<S> {
    let (width, height, pivot) =
        (cells.extent[0] * sprite.extent.x, cells.extent[1] * -sprite.extent.y, sprite.pivot * sprite.extent);
    let origin = anchor - right * (width * 0.5 + pivot.x) - up * (height * 0.5 + pivot.y);
    Quads { origin, across: right * width, down: up * height }
}

/// The images' right and top, and the sprites that are seen too nearly from their ends.
#[inline(always)]
fn along_launch<S: Simd>(
    run: &Reader<'_, S>,
    camera: &Camera,
    i: usize,
    position: Vec3s<S>,
    dead_angle: f32,
) -> ([Vec3s<S>; 2], Mask<S>) {
    let (simd, scale, up) = (run.simd, run.item.mean_scale(), run.item.program.compiled().settings.axes.up);
    let axis = run
        .get3(run.columns.layout.axis().unwrap_or_default(), i)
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
