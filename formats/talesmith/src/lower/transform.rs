//! An emitter of a scene at its entity's place.
//!
//! A node turns and mirrors what stands in it, but does not scale it, so the scale goes into the lengths.

use std::f32::consts::TAU;

use emberlane::{
    effect::{Geometry, Interval, Node, Shape, Space, Span},
    glam::{Quat, Vec2},
};

use super::{
    launch::{Aim, Launch},
    particles::Particles,
    scene::Placement,
    shape::sector,
};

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
pub(super) fn scale(scale: Vec2, particles: &mut Particles) -> bool {
    let (lengths, is_local) = (scale.abs(), particles.pool.space == Space::Local);
    let mean = (lengths.x + lengths.y) / 2.0;
    let is_even = (lengths.x - lengths.y).abs() <= ROUNDING * mean;
    particles.size.at_birth = times(particles.size.at_birth, mean);
    let is_shape_exact = scale_shape(if is_local { lengths } else { scale }, mean, &mut particles.launch);
    let is_rest_exact =
        !is_local || scale_motion(lengths, mean, particles) & scale_quad(lengths, mean, particles);
    is_even || is_shape_exact && is_rest_exact
}

fn scale_shape(scale: Vec2, mean: f32, launch: &mut Launch) -> bool {
    if launch.shape == Shape::Point && launch.scatter > 0.0 {
        launch.shape = sector(Span::new(0.0, std::mem::take(&mut launch.scatter)), Span::new(0.0, TAU));
    }
    (launch.scale, launch.offset, launch.scatter) = (scale, launch.offset * scale, launch.scatter * mean);
    launch.scatter == 0.0
}

/// Gravity and the ground are the world's, and stay as they are.
fn scale_motion(scale: Vec2, mean: f32, Particles { launch, drift, turbulence, .. }: &mut Particles) -> bool {
    let mut is_exact = launch.speed == Interval::constant(0.0);
    let mut hastening = mean;
    if let Aim::Along(direction) = &mut launch.aim {
        let scaled = *direction * scale;
        (hastening, *direction) = (scaled.length(), scaled.normalize_or(*direction));
        is_exact |= launch.spread == 0.0;
        if launch.spread >= TAU {
            hastening = mean;
        }
    }
    launch.speed = times(launch.speed, hastening);
    if let Some(drift) = drift {
        (drift.linear, drift.radial) = (drift.linear * scale, drift.radial * mean);
        is_exact &= drift.radial == 0.0 && drift.orbital == 0.0;
    }
    for wave in turbulence.iter_mut().flat_map(|turbulence| &mut turbulence.waves) {
        wave.amplitude *= scale;
        wave.frequency /= scale.max(Vec2::splat(LEAST_DIVISOR));
    }
    is_exact
}

/// A quad that is turned would have to be sheared.
fn scale_quad(scale: Vec2, mean: f32, Particles { pool, size, is_upright, .. }: &mut Particles) -> bool {
    let mean = mean.max(LEAST_DIVISOR);
    if let Some(stretch) = &mut size.stretch {
        stretch.per_speed /= mean;
    }
    let Geometry::Sprite(sprite) = &mut pool.draw.geometry else { return true };
    if *is_upright {
        sprite.extent = scale / mean;
    }
    *is_upright
}

fn times(interval: Interval, factor: f32) -> Interval {
    Interval::new(interval.min * factor, interval.max * factor)
}
