//! Where particles start, and how they move.

use emberlane::{
    Effect,
    effect::{Emitter, Force, Interval, Parameter, Pool, Shape, Sway, Value},
    glam::Vec3,
};

use super::curves::{curve, interval};
use crate::{
    document::{Motion, Spread, or_zero},
    host::AREA_PARAMETERS,
};

pub(super) fn lower(motion: &Motion, pool: &mut Pool, emitter: &mut Emitter) {
    let [x, y] = or_zero(&motion.position);
    let flat = |x: f64, y: f64| [x, y, 0.0].map(|pixels| Value::Constant(pixels as f32));
    emitter.shape = Shape::Box { half_extents: Vec3::new(1.0, 1.0, 0.0) };
    (emitter.shape_offset, emitter.shape_scale) = (flat(x.center, y.center), flat(x.range, y.range));
    emitter.velocity = intervals(or_zero(&motion.velocity));

    let acceleration @ [x, y] = or_zero(&motion.acceleration);
    if x.range > 0.0 || y.range > 0.0 {
        pool.forces.push(Force::Random(intervals(acceleration)));
    } else if x.center != 0.0 || y.center != 0.0 {
        pool.forces.push(Force::Constant(Vec3::new(x.center as f32, y.center as f32, 0.0)));
    }

    for (axis, oscillation) in [Vec3::X, Vec3::Y].into_iter().zip(&motion.oscillation) {
        let Some(oscillation) = oscillation else { continue };
        let mut sway = Sway::new(axis, curve(&oscillation.graph, |pixels| pixels as f32));
        sway.amplitude_range = oscillation.amplitude_range as f32;
        sway.tempo_range = oscillation.tempo_range as f32;
        pool.sways.push(sway);
    }
}

/// Lets the host decide where the outermost file's particles start: at the points of `cloud`, or
/// without any in a rectangle that each instance can change.
pub(super) fn use_host_shape(cloud: Vec<Vec3>, in_turn: bool, emitter: &mut Emitter, effect: &mut Effect) {
    if !cloud.is_empty() {
        emitter.shape = Shape::Points { points: cloud, in_turn };
        (emitter.shape_offset, emitter.shape_scale) = ([Value::ZERO; 3], [Value::ONE; 3]);
        return;
    }
    let values = emitter.shape_offset[..2].iter_mut().chain(&mut emitter.shape_scale[..2]);
    for (name, value) in AREA_PARAMETERS.into_iter().zip(values) {
        effect.parameters.push(Parameter::new(name, value.as_constant().unwrap_or_default()));
        *value = Value::Parameter(effect.parameters.len() - 1);
    }
}

fn intervals([x, y]: [Spread; 2]) -> [Interval; 3] {
    [interval(x, 1.0), interval(y, 1.0), Interval::constant(0.0)]
}
