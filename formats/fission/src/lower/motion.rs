//! Where particles start, and how they move.

use emberlane::{
    Effect,
    effect::{Emitter, Expr, Interval, Parameter, Pool, Shape},
    glam::Vec3,
};
use emberlane_common::draw_at_least;

use super::curves::{curve, interval};
use crate::{
    document::{Motion, Oscillation, or_zero},
    host::AREA_PARAMETERS,
};

/// The least factor on an oscillation's clock.
const SLOWEST_TEMPO: f32 = 0.05;

pub(super) fn lower(motion: &Motion, pool: &mut Pool, emitter: &mut Emitter) {
    set_area(area(motion).map(Expr::from), emitter);
    let [x, y] = or_zero(&motion.velocity).map(|part| interval(part, 1.0));
    emitter.velocity = Expr::vec(x, y, 0.0);
    let [x, y] = or_zero(&motion.acceleration).map(|part| Expr::from(interval(part, 1.0)));
    pool.step.force = Expr::vec(x.named("x_1"), y.named("y_1"), 0.0);

    let mut count = 0;
    let [x, y] = motion.oscillation.each_ref().map(|oscillation| {
        count += u32::from(oscillation.is_some());
        oscillation.as_ref().map_or(0.0.into(), |oscillation| offset(oscillation, count))
    });
    pool.offset = Expr::vec(x, y, 0.0);
}

/// Lets the host decide where the outermost file's particles start: at the points of `cloud`, or
/// without any in a rectangle that each instance can change.
pub(super) fn use_host_shape(
    motion: &Motion,
    cloud: Vec<Vec3>,
    in_turn: bool,
    emitter: &mut Emitter,
    effect: &mut Effect,
) {
    if !cloud.is_empty() {
        (emitter.shape, emitter.position) = (Shape::Points { points: cloud, in_turn }, Expr::shape_point());
        return;
    }
    let first = effect.parameters.len();
    effect
        .parameters
        .extend(AREA_PARAMETERS.into_iter().zip(area(motion)).map(|(name, it)| Parameter::new(name, it)));
    set_area(std::array::from_fn(|part| Expr::parameter(first + part)), emitter);
}

/// The middle of the rectangle that particles start in, and half its sides.
fn area(motion: &Motion) -> [f32; 4] {
    let [x, y] = or_zero(&motion.position);
    [x.center, y.center, x.range, y.range].map(|pixels| pixels as f32)
}

fn set_area([x, y, half_width, half_height]: [Expr; 4], emitter: &mut Emitter) {
    let half_extents = Expr::vec(half_width, half_height, 0.0);
    emitter.shape = if half_extents == 0.0 { Shape::Point } else { Shape::Box { half_extents } };
    emitter.position = Expr::sum([Expr::shape_point(), Expr::vec(x, y, 0.0)]);
}

/// The oscillation with this `number`, from 1, which gives it draws of its own.
fn offset(oscillation: &Oscillation, number: u32) -> Expr {
    let around_one = |range: f64| Interval::new(1.0 - range as f32, 1.0 + range as f32);
    let tempo =
        draw_at_least(around_one(oscillation.tempo_range), SLOWEST_TEMPO).named(&format!("life_{number}"));
    let amplitude = Expr::from(around_one(oscillation.amplitude_range)).named(&format!("size_{number}"));
    let pixels = curve(&oscillation.graph, |pixels| pixels as f32);
    Expr::product([Expr::curve(pixels, Expr::product([Expr::age(), tempo])), amplitude])
}
