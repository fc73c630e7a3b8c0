//! The ways that particles take through a system's stages.

use std::iter;

use emberlane::effect::Trigger;

use crate::document::{DEATH, Emitter, Stage, System};

/// Whether a stage ever times out.
pub(super) fn is_timed(stage: &Stage) -> bool {
    *stage.life_time > 0.0
}

/// The changes of stage that can end `stage`, each with the index of the next.
pub(super) fn exits(stage: &Stage) -> impl Iterator<Item = (Trigger, usize)> {
    let time_out = is_timed(stage).then_some((Trigger::TimeOut, *stage.on_time_out));
    let collision = stage.on_collision.map(|next| (Trigger::Collision, *next));
    time_out.into_iter().chain(collision).filter_map(|(trigger, next)| Some((trigger, index_of(next)?)))
}

/// The indices of the stages that an emitter's particles can reach, from the one that they enter.
pub(super) fn stages_of(emitter: &Emitter, system: &System) -> Vec<usize> {
    let mut reached = Vec::from_iter(index_of(*emitter.stage));
    let mut visited = 0;
    while let Some(&stage) = reached.get(visited) {
        for (_, next) in exits(&system.stages[stage]) {
            if !reached.contains(&next) {
                reached.push(next);
            }
        }
        visited += 1;
    }
    reached
}

/// Seconds for which an emitter's particles live, if none reaches the ground. It may be infinite.
pub(super) fn life_of(emitter: &Emitter, system: &System) -> f32 {
    let stage = |number: u32| index_of(number).map(|index| &system.stages[index]);
    let mut route = iter::successors(stage(*emitter.stage), |last| stage(*last.on_time_out));
    let seconds = |stage: &Stage| if is_timed(stage) { *stage.life_time } else { f32::INFINITY };
    let life = route.by_ref().take(system.stages.len()).map(seconds).sum();
    // A route that is longer than that is a cycle.
    if route.next().is_some() { f32::INFINITY } else { life }
}

fn index_of(stage_number: u32) -> Option<usize> {
    (stage_number != DEATH).then(|| stage_number as usize - 1)
}
