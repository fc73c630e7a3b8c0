//! Copies of meshes, as [`Item::model_transform`](crate::draw::Item::model_transform) defines them.

use glam::{Vec3, Vec4};

use super::reader::{Reader, clamped};
use super::rows::Rows;
use super::turns::{Tilt, rotated, turned};
use crate::base::{Floats, Ints, Simd, Vec3s, chance, mix_lanes, pass, sin_cos};
use crate::draw::{Columns, Item};
use crate::effect::Geometry;
use crate::storage::Column;

/// Writes a record for each particle, whose colour is multiplied by `tint`.
#[inline(never)]
pub(super) fn write<S: Simd>(simd: S, item: &Item<'_>, run: Columns<'_>, tint: Vec4, mut rows: Rows<'_>) {
    let Geometry::Model(model) = item.draw().geometry else { return };
    let (depth, rotation, tilt) = (run.layout.depth, run.layout.rotation, Tilt::new(item, &run));
    pass!(simd, move || {
        let run = Reader::new(simd, item, run);
        for i in run.registers() {
            let [mut x, mut y, mut z] =
                if let Some(tilt) = &tilt { tilt.axes(&run, i, Vec3::AXES) } else { run.axes() };
            if let Some(turns) = run.turns(i) {
                if model.random_axis {
                    [x, y, z] = about_own_axis([x, y, z], run.get(Column::ID, i).to_bits(), turns);
                } else {
                    (y, z) = turned(y, z, turns, model.tumble.x);
                    (z, x) = turned(z, x, turns, model.tumble.y);
                    (x, y) = turned(x, y, turns, model.tumble.z);
                }
            }
            if let Some(rotation) = rotation {
                [x, y, z] = rotated([x, y, z], run.get3(rotation, i));
            }
            let ([width, height], at, [r, g, b, a]) = (run.size(i), run.position(i), run.color(i));
            let depth = if let Some(depth) = depth { run.get(depth, i) } else { width };
            let (x, y, z) = (x * width, y * height, z * depth);
            let color = clamped(item, [r * tint.x, g * tint.y, b * tint.z, a * tint.w]);
            rows.put(i, [[x.x, x.y, x.z, y.x], [y.y, y.z, z.x, z.y], [z.z, at.x, at.y, at.z], color]);
        }
    });
}

/// `axes`, turned about the axis that each `id` draws, by Rodrigues' formula.
#[inline(always)]
fn about_own_axis<S: Simd>(axes: [Vec3s<S>; 3], id: Ints<S>, turns: Floats<S>) -> [Vec3s<S>; 3] {
    let (height, (y, x)) = (chance(mix_lanes(id)) * 2.0 - 1.0, sin_cos(chance(mix_lanes(id ^ u32::MAX))));
    let across = (-height * height + 1.0).sqrt();
    let (axis, (sin, cos)) = (Vec3s::new(x * across, y * across, height), sin_cos(turns));
    let (along, around) = (axis * (-cos + 1.0), axis * sin);
    [
        (along * axis.x + Vec3s::new(cos, around.z, -around.y)).along(axes),
        (along * axis.y + Vec3s::new(-around.z, cos, around.x)).along(axes),
        (along * axis.z + Vec3s::new(around.y, -around.x, cos)).along(axes),
    ]
}
