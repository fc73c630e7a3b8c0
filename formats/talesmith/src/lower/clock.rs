//! What an effect has one of, and each Talesmith emitter its own: speed, prewarm, seed and culling.

use std::ops::RangeInclusive;

use emberlane::{Effect, limits::MIN_SECONDS};
use emberlane_common::{Code, Diagnostics, Field};

use super::{
    check::Check,
    emitters::{Emitters, Source},
};
use crate::document::{Culling, Settings};

/// Talesmith's longest step, in an emitter's own seconds.
const LONGEST_STEP: f64 = 1.0 / 30.0;
/// Talesmith's shortest cycle, in seconds.
const SHORTEST_CYCLE: f32 = 0.05;
/// The speeds that can be folded into an emitter's quantities, with its shortest times still simulable.
const TIME_SCALES: RangeInclusive<f32> = 0.001..=100.0;
/// How many particles a preview asks for, of an effect that makes none by itself.
const PREVIEW_BIRTHS: u32 = 48;

/// How one emitter's time maps to the effect's.
#[derive(Clone, Copy)]
pub(super) struct Timing {
    /// The emitter's seconds in one of the effect's.
    pub time_scale: f64,
    /// The emitter's cycle, in its own seconds.
    pub duration: Field<f32>,
    /// The effect's seconds before the emitter starts: the part of the prewarm that is not its own.
    pub wait: f64,
}

/// The time that all of an effect's emitters share.
pub(super) struct Clock {
    speed: f32,
    duration: f32,
    prewarm: f32,
    timings: Vec<Timing>,
}

impl Clock {
    /// A speed that all sources have is the effect's. If they differ, each has its quantities rescaled.
    /// `None` comes with an error.
    pub fn of(sources: &[Source<'_>], diagnostics: &mut Diagnostics) -> Option<Self> {
        let speed_of = |source: &Source<'_>| source.settings.simulation_speed.max(0.0);
        let speeds_agree = sources.iter().all(|source| speed_of(source) == speed_of(&sources[0]));
        let mut clock = Self { speed: 1.0, duration: SHORTEST_CYCLE, prewarm: 0.0, timings: Vec::new() };
        for Source { settings, origin } in sources {
            let check = &mut Check::new(diagnostics.about(&origin.0));
            let speed = check.unsigned(&settings.simulation_speed, Check::number);
            if speeds_agree {
                clock.speed = speed;
            } else {
                check.time_scale = time_scale(settings.simulation_speed.with(speed), check);
            }
            let duration = check.at_least(&settings.duration, SHORTEST_CYCLE);
            let seconds = check.seconds(&duration);
            let prewarm = if *settings.prewarm && *settings.looping { seconds } else { 0.0 };
            (clock.duration, clock.prewarm) = (clock.duration.max(seconds), clock.prewarm.max(prewarm));
            clock.timings.push(Timing { time_scale: check.time_scale, duration, wait: -f64::from(prewarm) });
        }
        clock.timings.iter_mut().for_each(|timing| timing.wait += f64::from(clock.prewarm));
        (!diagnostics.has_error()).then_some(clock)
    }

    pub fn timing(&self, source: usize) -> Timing {
        self.timings[source]
    }

    /// Fills in an effect that has its emitters.
    pub fn apply(&self, emitters: &Emitters<'_>, effect: &mut Effect) {
        let fastest = self.timings.iter().map(|timing| timing.time_scale).fold(1.0, f64::max);
        (effect.speed, effect.duration, effect.prewarm) = (self.speed, self.duration, self.prewarm);
        effect.max_substep = (LONGEST_STEP / fastest) as f32;
        effect.prewarm_step = Some(effect.max_substep);
        // Talesmith's paths depend on its step, and are taken as they are at 60 Hz.
        let frame = (self.speed / 60.0).max(MIN_SECONDS);
        effect.engine_step = Some((frame / (frame / effect.max_substep - 1e-3).ceil().max(1.0)).min(1.0));
        // Talesmith's noise is one field for all emitters.
        effect.pinned = true;
        effect.looping = emitters.settings().any(|settings| *settings.looping);
        effect.pauses_unseen = emitters.settings().all(pauses_unseen);
        let mut seeds = emitters.settings().map(|settings| settings.seed.cast_unsigned());
        effect.seed = seeds.find(|&seed| seed != 0).map(u64::from);

        let plays = emitters.settings().any(|settings| *settings.play_on_start);
        effect.properties.push(("play_on_start".to_owned(), plays.to_string()));
        for (index, _) in
            emitters.settings().enumerate().filter(|(_, settings)| *settings.play_on_start != plays)
        {
            effect.properties.push((format!("play_on_start.{index}"), false.to_string()));
        }
        let mut emitters = effect.emitters.iter();
        if emitters.len() > 0
            && emitters.all(|it| it.rate == 0.0 && it.rate_by_distance == 0.0 && it.bursts.is_empty())
        {
            effect.properties.push(("preview_emit".to_owned(), PREVIEW_BIRTHS.to_string()));
        }
    }
}

fn time_scale(speed: Field<f32>, check: &mut Check<'_>) -> f64 {
    let time_scale = speed.clamp(*TIME_SCALES.start(), *TIME_SCALES.end());
    if time_scale != *speed {
        let (least, most) = TIME_SCALES.into_inner();
        let message = format_args!(
            "where emitters differ in `simulationSpeed`, each is from {least} to {most}; using {time_scale}"
        );
        check.report.warn(Code::REPAIRED, speed.span, message);
    }
    f64::from(time_scale)
}

fn pauses_unseen(settings: &Settings) -> bool {
    match *settings.culling {
        Culling::Automatic => *settings.looping,
        Culling::AlwaysSimulate => false,
        Culling::PauseWhenOffscreen => true,
    }
}
