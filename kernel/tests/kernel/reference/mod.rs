//! The documented rules, written out plainly: `f64`, the standard library's maths, one particle at
//! a time. Each file holds the rule for one module, and then checks every SIMD level against it.

mod colliders;
mod curves;
mod flipbooks;
mod launch;
mod links;
mod looks;
mod motion;
mod nodes;
mod ramps;
mod schedule;
mod steering;
mod surfaces;
mod traces;
mod vector;

use std::ops::Range;

use emberlane::Effect;
use emberlane::effect::Interval;
use emberlane::glam::Vec3;
use proptest::prelude::*;

use crate::support::rig::{Rig, compile};
use crate::support::with;

fn vectors(range: Range<f32>) -> BoxedStrategy<Vec3> {
    [range.clone(), range.clone(), range].prop_map(Vec3::from).boxed()
}

/// Not of unit length, and often along one of the world's.
fn axes() -> impl Strategy<Value = Vec3> {
    let slanted = vectors(-2.0..2.0).prop_filter("too short", |axis| axis.length() > 0.1);
    prop_oneof![slanted, proptest::sample::select(vec![Vec3::X, Vec3::NEG_Y, Vec3::Z * 3.0])]
}

/// With its ends in either order, and well apart.
fn intervals(lower_end: Range<f32>) -> impl Strategy<Value = Interval> {
    (lower_end, 0.5_f32..2.0, any::<bool>()).prop_map(|(low, width, reversed)| {
        if reversed { Interval::new(low + width, low) } else { Interval::new(low, low + width) }
    })
}

/// How far `value` is from one end of `interval` to the other.
fn share_of(interval: Interval, value: f32) -> f32 {
    (value - interval.min) / (interval.max - interval.min)
}

/// One on each level, with sub-steps so long that none of [`steps`] is cut.
fn uncut_rigs(effect: &Effect) -> Vec<Rig> {
    Rig::on_every_level(&compile(&with(effect.clone(), |effect| effect.max_substep = 0.13))).collect()
}

/// Steps that are too short to be cut into sub-steps.
fn steps(count: usize) -> impl Strategy<Value = Vec<f32>> {
    proptest::collection::vec(0.002_f32..0.05, count)
}
