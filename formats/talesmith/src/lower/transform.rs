//! An emitter of a scene at its entity's place.
//!
//! A node turns and mirrors what stands in it, but does not scale it, so the scale goes into the lengths.

use std::f32::consts::TAU;

use emberlane::{
    effect::{Direction, Emitter, Force, Geometry, Interval, Node, Pool, Shape, Space, Value},
    glam::{Quat, Vec2},
};

use super::scene::Placement;

/// A smaller scale divides as this does, which keeps the quotients within the kernel's limits.
const LEAST_DIVISOR: f32 = 1e-4;
/// Scales along X and Y that differ by less than this share are equal but for rounding.
const ROUNDING: f32 = 1e-5;

/// Only a local pool is mirrored: in the world, directions take the rotation alone.
pub(super) fn node(name: &str, placement: &Placement, space: Space) -> Node {
    let (sin, cos) = libm::sincos(placement.rotation / 2.0);
    let (sin, cos) = (sin as f32, cos as f32);
    let mut node = Node::new(name, None);
    node.position = placement.position.extend(0.0);
    // Half a turn about an axis mirrors the other two.
    node.rotation = match placement.scale.to_array().map(|scale| scale < 0.0 && space == Space::Local) {
        [false, false] => Quat::from_xyzw(0.0, 0.0, sin, cos),
        [false, true] => Quat::from_xyzw(cos, sin, 0.0, 0.0),
        [true, false] => Quat::from_xyzw(-sin, cos, 0.0, 0.0),
        [true, true] => Quat::from_xyzw(0.0, 0.0, cos, -sin),
    };
    node
}

/// Returns whether the result is exact. What cannot take a scale for each axis takes their mean.
pub(super) fn scale(scale: Vec2, pool: &mut Pool, emitter: &mut Emitter) -> bool {
    let (lengths, is_local) = (scale.abs(), pool.space == Space::Local);
    let mean = (lengths.x + lengths.y) / 2.0;
    let is_even = (lengths.x - lengths.y).abs() <= ROUNDING * mean;
    pool.look.size = times(pool.look.size, mean);
    let is_shape_exact = scale_shape(if is_local { lengths } else { scale }, mean, emitter);
    let is_rest_exact =
        !is_local || scale_motion(lengths, mean, pool, emitter) & scale_quad(lengths, mean, pool);
    is_even || is_shape_exact && is_rest_exact
}

fn scale_shape(scale: Vec2, mean: f32, emitter: &mut Emitter) -> bool {
    if emitter.shape == Shape::Point && emitter.scatter > 0.0 {
        let radius = Interval::new(0.0, std::mem::take(&mut emitter.scatter));
        emitter.shape = Shape::Sector { radius, angle: Interval::new(0.0, TAU) };
    }
    for (axis, scale) in scale.to_array().into_iter().enumerate() {
        emitter.shape_scale[axis] = scale.into();
        if let Value::Constant(offset) = &mut emitter.shape_offset[axis] {
            *offset *= scale;
        }
    }
    emitter.scatter *= mean;
    emitter.scatter == 0.0
}

/// Gravity and the ground are the world's, and stay as they are.
fn scale_motion(scale: Vec2, mean: f32, pool: &mut Pool, emitter: &mut Emitter) -> bool {
    let mut is_exact = emitter.speed == Interval::constant(0.0);
    let mut hastening = mean;
    if let Direction::Along(direction) = &mut emitter.direction {
        let scaled = *direction * scale.extend(0.0);
        (hastening, *direction) = (scaled.length(), scaled.normalize_or(*direction));
        is_exact |= emitter.spread == 0.0;
        if emitter.spread >= TAU {
            hastening = mean;
        }
    }
    emitter.speed = times(emitter.speed, hastening);
    if let Some(drift) = &mut pool.drift {
        (drift.linear, drift.radial) = (drift.linear * scale.extend(0.0), drift.radial * mean);
        is_exact &= drift.radial == 0.0 && drift.orbital == 0.0;
    }
    for force in &mut pool.forces {
        let Force::Turbulence(turbulence) = force else { continue };
        for wave in &mut turbulence.waves {
            wave.amplitude *= scale.extend(0.0);
            wave.frequency /= scale.max(Vec2::splat(LEAST_DIVISOR)).extend(1.0);
        }
    }
    is_exact
}

/// A quad that is turned would have to be sheared.
fn scale_quad(scale: Vec2, mean: f32, pool: &mut Pool) -> bool {
    let (look, still, mean) = (&mut pool.look, Interval::constant(0.0), mean.max(LEAST_DIVISOR));
    if let Some(stretch) = &mut look.stretch {
        stretch.per_speed /= mean;
    }
    let Geometry::Sprite(sprite) = &mut pool.draw.geometry else { return true };
    let is_upright = look.stretch.is_none()
        && (look.angle, look.spin) == (still, still)
        && look.turn_rate == Value::ZERO
        && !look.align_to_launch;
    if is_upright {
        sprite.extent = scale / mean;
    }
    is_upright
}

fn times(interval: Interval, factor: f32) -> Interval {
    Interval::new(interval.min * factor, interval.max * factor)
}
