//! What a sub-step costs, in moves of a plain particle. It is an estimate that no platform changes.

use super::{Code, Compiled, CompiledPool};
use crate::base::{Substeps, Ticks};
use crate::effect::{Action, Effect};

/// What a birth costs besides its first move, in moves.
pub(crate) const BIRTH_WORK: u64 = 8;

/// A prewarm that costs more, which is about a second, is not worth playing from its start.
const MOST_PREWARM_WORK: u64 = 1 << 30;

impl Compiled {
    pub fn prewarm_in_steps_of(&self, step: Ticks) -> Substeps {
        let whole = Substeps::of_prewarm(self.prewarm, step, self.substep_limits);
        if whole.rest == 0 {
            return whole;
        }
        let pools = self.pools.iter().zip(&self.particle_work);
        let each: u64 = pools.map(|(pool, work)| u64::from(pool.capacity) * work).sum();
        let work = each.saturating_mul(whole.rest / whole.length);
        if work > MOST_PREWARM_WORK { whole.leaping(self.substep_limits) } else { whole }
    }
}

/// For each of an effect's pools, the cost of one particle.
pub(crate) fn particle_work(effect: &Effect, pools: &[CompiledPool]) -> alloc::vec::Vec<u64> {
    let each = effect.pools.iter().zip(pools).map(|(pool, compiled)| {
        let links = compiled.watchers.iter().map(|&link| match effect.links[link].action {
            Action::Carry { emitter, .. } => 16 * (1 + effect.emitters[emitter].bursts.len()),
            _ => 1,
        });
        let Code { step, inputs, layout, .. } = &compiled.code;
        let operations =
            step.iter().map(|instruction| instruction.op.cost()).sum::<usize>() + 4 * pool.custom.len();
        (1 + operations + inputs.reserved / 4 + layout.trail.len() / 16 + links.sum::<usize>()) as u64
    });
    each.collect()
}

/// The cost of an instance that has no particles.
pub(crate) fn instance_work(effect: &Effect, schedules: usize) -> u64 {
    let tracks = effect.clips.iter().map(|clip| clip.tracks.len()).max().unwrap_or(0);
    (100 + 30 * (effect.nodes.len() + tracks)
        + 10 * (schedules + effect.links.len())
        + effect.parameters.len()) as u64
}
