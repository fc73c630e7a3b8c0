//! What a sub-step costs, in moves of a plain particle. It is an estimate that no platform changes.

use super::{Compiled, CompiledPool};
use crate::effect::{Action, Effect};
use crate::storage::Temp;
use crate::time::{Substeps, Ticks};

/// What a birth costs besides its first move, in moves.
pub(crate) const BIRTH_WORK: u64 = 8;

/// A prewarm that costs more, which is about a second, is not worth playing from its start.
const MOST_PREWARM_WORK: u64 = 1 << 30;

impl Compiled {
    pub fn prewarm_in_steps_of(&self, step: Ticks) -> Substeps {
        let whole = Substeps::of_prewarm(self.prewarm, step, self.cadence);
        if whole.rest == 0 {
            return whole;
        }
        let pools = self.pools.iter().zip(&self.particle_work);
        let each: u64 = pools.map(|(pool, work)| u64::from(pool.capacity) * work).sum();
        let work = each.saturating_mul(whole.rest / whole.length);
        if work > MOST_PREWARM_WORK { whole.leaping(self.cadence) } else { whole }
    }
}

/// For each of an effect's pools, the cost of one particle.
pub(super) fn of_particles(effect: &Effect, pools: &[CompiledPool]) -> alloc::vec::Vec<u64> {
    let each = effect.pools.iter().zip(pools).map(|(pool, compiled)| {
        let links = compiled.watchers.iter().map(|&link| match effect.links[link].action {
            Action::Carry { emitter, .. } => 16 * (1 + effect.emitters[emitter].bursts.len()),
            _ => 1,
        });
        let inputs = compiled.inputs.temps() - Temp::FIRST_INPUT;
        let modules = 2 * (pool.forces.len() + pool.sways.len() + pool.colliders.len())
            + 4 * (pool.surfaces.len() + pool.custom.len() + usize::from(pool.guide.is_some()));
        (1 + modules + inputs / 4 + compiled.layout.trail.len() / 16 + links.sum::<usize>()) as u64
    });
    each.collect()
}

/// The cost of an instance that has no particles.
pub(super) fn of_instance(effect: &Effect, schedules: usize) -> u64 {
    let tracks = effect.clips.iter().map(|clip| clip.tracks.len()).max().unwrap_or(0);
    (100 + 30 * (effect.nodes.len() + tracks)
        + 10 * (schedules + effect.links.len())
        + effect.parameters.len()) as u64
}
