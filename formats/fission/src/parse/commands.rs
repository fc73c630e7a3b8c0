//! Every command, with what it takes and where that goes.

use emberlane::limits::MAX_MAGNITUDE;

use super::values::Values;
use crate::document::{AlphaMode, Document};

type Reader = fn(&mut Values<'_, '_>, &mut Document);

const COMMANDS: [(&str, Reader); 35] = [
    ("imageFileName", |v, d| v.store(&mut d.content.images, Values::paths)),
    ("animFileName", |v, d| v.store(&mut d.content.animation, Values::text)),
    ("particleFileName", |v, d| v.store(&mut d.content.nested, Values::text)),
    ("sfxFileName", |v, d| v.store(&mut d.content.sound, Values::text)),
    ("pulse", |v, d| v.store(&mut d.emission.pulse, Values::flag)),
    ("maxParticles", |v, d| v.store(&mut d.emission.max_particles, Values::count)),
    ("emitSpeed", |v, d| v.store(&mut d.emission.speed, Values::rate)),
    ("emitterLifeMs", |v, d| v.store(&mut d.emission.emitter_life_ms, Values::integer)),
    ("particleLifeMs", |v, d| v.store(&mut d.emission.particle_life_ms, Values::integer)),
    ("prerun", |v, d| v.store(&mut d.emission.prerun_ms, Values::count)),
    ("collectable", |v, d| v.store(&mut d.collectable, Values::count)),
    ("collectableType", |v, d| v.store(&mut d.collectable_type, Values::text)),
    ("linkToEmitter", |v, d| v.store(&mut d.motion.linked, Values::flag)),
    ("emitPosXY", |v, d| v.store(&mut d.motion.position, Values::spreads)),
    ("velocityXY", |v, d| v.store(&mut d.motion.velocity, Values::spreads)),
    ("velocityDeltaXY", |v, d| v.store(&mut d.motion.acceleration, Values::spreads)),
    ("oscillationX", |v, d| v.store(&mut d.motion.oscillation[0], Values::oscillation)),
    ("oscillationY", |v, d| v.store(&mut d.motion.oscillation[1], Values::oscillation)),
    ("alphaMode", |v, d| v.store(&mut d.appearance.alpha_mode, |v| v.word(ALPHA_MODES))),
    ("colour", |v, d| v.store(&mut d.appearance.color, Values::color)),
    ("colourGraph", |v, d| v.store(&mut d.appearance.color_graph, Values::color_graph)),
    ("pivot", |v, d| v.store(&mut d.appearance.pivot, Values::pair)),
    ("velocityUV", |v, d| v.store(&mut d.appearance.uv_velocity, |v| v.pair_within(FASTEST_SCROLL))),
    ("scale", |v, d| v.store(&mut d.appearance.scale_x.start, Values::spread)),
    ("scaleDelta", |v, d| v.store(&mut d.appearance.scale_x.delta, Values::spread)),
    ("scaleParam", |v, d| v.store(&mut d.appearance.scale_x.graph, Values::number_graph)),
    ("scaleX", |v, d| v.store(&mut d.appearance.scale_x.start, Values::spread)),
    ("scaleXDelta", |v, d| v.store(&mut d.appearance.scale_x.delta, Values::spread)),
    ("scaleXParam", |v, d| v.store(&mut d.appearance.scale_x.graph, Values::number_graph)),
    ("scaleY", |v, d| v.store(&mut d.appearance.scale_y.start, Values::spread)),
    ("scaleYDelta", |v, d| v.store(&mut d.appearance.scale_y.delta, Values::spread)),
    ("scaleYParam", |v, d| v.store(&mut d.appearance.scale_y.graph, Values::number_graph)),
    ("angle", |v, d| v.store(&mut d.appearance.angle.start, Values::spread)),
    ("angleDelta", |v, d| v.store(&mut d.appearance.angle.delta, Values::spread)),
    ("angleParam", |v, d| v.store(&mut d.appearance.angle.graph, Values::number_graph)),
];

/// The commands whose value is free text.
pub(super) const TEXT_COMMANDS: [&str; 5] =
    ["imageFileName", "animFileName", "particleFileName", "sfxFileName", "collectableType"];

pub(super) const COMMAND_NAMES: [&str; COMMANDS.len()] = {
    let (mut names, mut index) = ([""; COMMANDS.len()], 0);
    while index < names.len() {
        names[index] = COMMANDS[index].0;
        index += 1;
    }
    names
};

const ALPHA_MODES: [(&str, AlphaMode); 4] = [
    ("none", AlphaMode::None),
    ("normal", AlphaMode::Normal),
    ("add", AlphaMode::Add),
    ("subtract", AlphaMode::Subtract),
];

/// The kernel's limit, for a speed that is written by the millisecond.
const FASTEST_SCROLL: f64 = MAX_MAGNITUDE as f64 / 1000.0;

/// Reads one command's values into their place.
pub(super) fn read(values: &mut Values<'_, '_>, document: &mut Document) {
    if let Some((_, reader)) = COMMANDS.iter().find(|(name, _)| *name == values.key) {
        reader(values, document);
    }
}
