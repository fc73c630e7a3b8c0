//! The numbers that a material takes from each particle.

use glam::Vec3;

use crate::base::{GREATEST_HALF, MAX_STATE};
use crate::compile::{Scope, Triple, Val};
use crate::effect::{Basis, ColorSpace, Expr};
use crate::ops::Function;

/// Erosion divides by its softness.
const LEAST_SOFTNESS: f32 = 1.0 / 1024.0;
/// Offsets beyond this would leave a texture's coordinates no fraction.
const FURTHEST: f32 = 1e7;

/// The fields of a [`Shading`](crate::draw::Shading), in order, if the pool's material has any.
pub(super) fn inputs<'g>(scope: &Scope<'g>) -> Option<[Val<'g>; 16]> {
    let (material, effect, zero) = (&scope.pool.draw.material, scope.names.effect, scope.graph.constant(0.0));
    let within = |value: Val<'g>, min, max| value.with(Function::Max, min).with(Function::Min, max);
    let number = |of: Option<&'g Expr>, min, max| of.map_or(zero, |it| within(scope.number(it), min, max));
    let vector = |of: Option<&'g Expr<Vec3>>, min, max| {
        of.map_or(Triple([zero; 3]), |it| scope.vector(it)).0.map(|part| within(part, min, max))
    };
    let (erosion, detail) = (material.erosion.as_ref(), material.detail.as_ref());
    let brightest = if effect.color_space == ColorSpace::Linear { GREATEST_HALF } else { 1.0 };
    material.has_inputs().then(|| {
        let [red, green, blue] = vector(erosion.map(|it| &it.edge_color), 0.0, brightest);
        let [right, down, _] = vector(detail.map(|it| &it.offset), -FURTHEST, FURTHEST);
        let custom = |index| number(material.custom.get(index), -MAX_STATE, MAX_STATE);
        [
            number(erosion.map(|it| &it.amount), 0.0, 1.0),
            number(erosion.map(|it| &it.softness), LEAST_SOFTNESS, FURTHEST),
            number(erosion.map(|it| &it.edge_width), 0.0, FURTHEST),
            number(material.additive.as_ref(), 0.0, 1.0),
            red,
            green,
            blue,
            number(material.refraction.as_ref(), -FURTHEST, FURTHEST) * Basis::of(effect).scale,
            right,
            down,
            number(detail.map(|it| &it.mask), 0.0, 1.0),
            number(detail.map(|it| &it.distortion), -FURTHEST, FURTHEST),
            custom(0),
            custom(1),
            custom(2),
            custom(3),
        ]
    })
}
