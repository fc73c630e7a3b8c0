//! The host's controls and budget, and room for the births that controls, parameters and moves cause.
//!
//! No call here fails for lack of room. What the budget or the memory refuses is dropped and counted.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use super::World;
use super::growth::Occasion;
use crate::base::{Handle, Interval, Pose, WorldError, clamped, length};
use crate::compile::{Amount, Compiled, HostLoad, Program};
use crate::scenery::Scenery;
use crate::sim::{Budget, Controls, HostRanges, Instance};

/// The number of entries in [`HostRanges::reach`] before the parameters: the rate and burst factors.
pub(super) const FACTORS: usize = 2;

impl HostRanges {
    /// Works out the needs of a `reach` that has a range for each factor and parameter.
    pub fn new(reach: Vec<Interval>, program: &Compiled) -> Self {
        let load = HostLoad { rate: reach[0].max, bursts: reach[1].max, parameters: &reach[FACTORS..] };
        Self { needs: program.needs(load).collect(), reach }
    }

    fn reach_at(&self, place: usize, program: &Compiled) -> Interval {
        let default =
            || place.checked_sub(FACTORS).map_or(Interval::new(0.0, 1.0), |index| program.covered[index]);
        self.reach.get(place).copied().unwrap_or_else(default)
    }

    /// The most live particles that the instance gives a pool by itself.
    pub fn need(&self, pool: usize, program: &Compiled) -> u32 {
        let stated = program.effect.pools[pool].capacity;
        let limit = program.effect.pools[pool].capacity_limit.unwrap_or(u32::MAX);
        stated.or(self.needs.get(pool).map(|&need| need.min(limit))).unwrap_or(program.pools[pool].capacity)
    }

    /// The most live particles that a link gives one parent.
    pub fn children(&self, link: usize, program: &Compiled) -> u32 {
        self.needs.get(program.pools.len() + link).copied().unwrap_or(program.children[link])
    }
}

impl World {
    /// Makes room for an instance's controls and for the present values of these `parameters`.
    pub(super) fn grow_for_inputs(&mut self, handle: Handle, parameters: Range<usize>) {
        let Ok((program, instance)) = self.get(handle) else { return };
        let (compiled, Instance { controls, rig, host_ranges, .. }) = (program.compiled(), instance);
        let parameters = parameters.map(|index| (FACTORS + index, rig.values[index]));
        let values = [(0, controls.rate), (1, controls.bursts)].into_iter().chain(parameters);
        let is_covered = |(place, value): (usize, f32)| {
            let Interval { min, max } = host_ranges.reach_at(place, compiled);
            (min..=max).contains(&value)
        };
        if !compiled.can_grow || values.clone().all(is_covered) {
            return;
        }
        let mut reach: Vec<_> =
            (0..FACTORS + rig.values.len()).map(|place| host_ranges.reach_at(place, compiled)).collect();
        for (place, value) in values {
            reach[place] = Interval::new(reach[place].min.min(value), reach[place].max.max(value));
        }
        // If it fails the reach stays, so that the next call tries again.
        _ = self.grow_for_ranges(handle, &HostRanges::new(reach, compiled));
    }

    /// Makes room for an instance's controls and for all of its parameters that no clip keys.
    pub(super) fn grow_for_all_inputs(&mut self, handle: Handle) {
        let Ok(program) = self.program(handle).cloned() else { return };
        let is_keyed = |index: usize| program.compiled().animation.keys(index);
        let parameters = program.effect().parameters.len();
        let runs = (0..parameters).filter(|&index| !is_keyed(index)).map(|index| index..index + 1);
        runs.chain(core::iter::once(0..0)).for_each(|run| self.grow_for_inputs(handle, run));
    }

    fn grow_for_ranges(&mut self, handle: Handle, host_ranges: &HostRanges) -> Result<(), WorldError> {
        let (place, program) = (self.place_of(handle)?, self.program(handle)?.clone());
        let ours = &mut self.store.row(place).instance.host_ranges;
        self.tracker.reserve_exact(&mut ours.reach, host_ranges.reach.len())?;
        self.tracker.reserve_exact(&mut ours.needs, host_ranges.needs.len())?;
        let mut outcome = Ok(());
        for pool in 0..program.effect().pools.len() {
            let (_, instance, pages) = self.store.get(place);
            let [before, after] = [&instance.host_ranges, host_ranges]
                .map(|host_ranges| host_ranges.need(pool, program.compiled()));
            if after > before && !instance.pools[pool].requested.is_exact {
                // Those that the host has asked for by name come on top.
                let emitters = program.effect().emitters.iter().zip(&instance.pending);
                let pending = emitters.filter(|(emitter, _)| emitter.pool == pool).map(|(_, &count)| count);
                let taken = pending.fold(instance.live_in(&[pool], pages), u32::saturating_add);
                let wanted = after.saturating_add(taken.saturating_sub(before));
                outcome = outcome.and(self.grow_for(place, pool, wanted, true));
            }
        }
        outcome.map(|()| self.store.row(place).instance.host_ranges.copy_from(host_ranges))
    }

    /// Makes room for the births along the way that an instance or its nodes will take in the next step.
    #[inline]
    pub(super) fn grow_for_travel(&mut self, handle: Handle) {
        if self.program(handle).is_ok_and(|program| program.compiled().grows_with_travel) {
            _ = self.make_room(handle, Occasion::Travel);
        }
    }

    /// Makes room for the births along the paths of the nodes that move with the camera.
    pub(super) fn grow_for_camera_travel(&mut self) {
        let follows = |program: &Program| {
            program.compiled().grows_with_travel && program.compiled().animation.sees_camera
        };
        if self.registry.entries.iter().any(|entry| follows(&entry.program)) {
            for position in 0..self.slots.len() {
                let handle = self.slots[position].handle;
                if self.program(handle).is_ok_and(follows) {
                    self.grow_for_travel(handle);
                }
            }
        }
    }

    /// An instance's present controls.
    pub fn controls(&self, handle: Handle) -> Result<Controls, WorldError> {
        Ok(self.get(handle)?.1.controls)
    }

    /// Replaces an instance's controls. Live particles keep their age, place and velocity. A pool whose
    /// capacity nobody has stated grows for a higher `rate` or `bursts`, as far as the budget and the memory
    /// allow.
    pub fn set_controls(&mut self, handle: Handle, controls: Controls) -> Result<(), WorldError> {
        let controls = controls.checked()?;
        self.with_program(handle, |instance, _| {
            if (controls.size, controls.tint) != (instance.controls.size, instance.controls.tint) {
                instance.outdate();
            }
            instance.controls = controls;
        })?;
        self.grow_for_inputs(handle, 0..0);
        Ok(())
    }

    /// Changes some controls, as in `world.adjust(fire, |controls| controls.paused = true)`.
    pub fn adjust(&mut self, handle: Handle, change: impl FnOnce(&mut Controls)) -> Result<(), WorldError> {
        let mut controls = self.controls(handle)?;
        change(&mut controls);
        self.set_controls(handle, controls)
    }

    /// The budget that the host has last set.
    pub fn budget(&self) -> Budget {
        self.state.budget
    }

    /// Changes the budget from now on. If more is in use than it allows, that stays until it ends by itself.
    pub fn set_budget(&mut self, budget: Budget) -> Result<(), WorldError> {
        if !budget.is_valid() {
            return Err(WorldError::OutOfRange("share of the budget"));
        }
        self.state.budget = budget;
        Ok(())
    }

    /// The live particles of all instances, which [`Budget::particles`] limits.
    pub fn live(&self) -> u64 {
        self.store.live()
    }

    /// The bytes of particle storage in all instances, which [`Budget::bytes`] limits.
    pub fn particle_bytes(&self) -> u64 {
        self.store.taken_bytes()
    }

    /// All the bytes that the world holds, spare ones included, which
    /// [`Config::memory_limit`](super::Config::memory_limit) limits. Programs and height fields are not
    /// counted.
    pub fn bytes(&self) -> usize {
        self.tracker.used()
    }
}

/// The births that an emitter with a rate by distance owes for the host's moves since the last step.
pub(super) fn travel_births(instance: &Instance, index: usize, program: &Compiled, scenery: &Scenery) -> u32 {
    let (emitter, rate) = (&program.emitters[index], program.amounts.emitters[index].by_distance);
    let keyed =
        if let Amount::Keyed(parameter) = rate { program.animation.range(parameter).max } else { 0.0 };
    let rate =
        instance.amount(rate, program, scenery, instance.draws_of(index)).max(keyed) * instance.controls.rate;
    let camera = program.basis.own(scenery.environment.camera);
    // A sleeping or paused instance emits nothing along its path.
    if rate <= 0.0 || !instance.is_emitting() || instance.is_asleep() || instance.time_scale == 0.0 {
        return 0;
    }
    let mut ancestry = core::iter::successors(emitter.node, |&node| program.effect.nodes[node].parent);
    let bound = ancestry.find_map(|node| {
        let joint = &instance.rig.nodes.joints[node];
        Some((joint.path.to, joint.held(&program.effect.nodes[node], camera)?))
    });
    let (from, to): (Pose, Pose) = bound.unwrap_or((instance.path.to, instance.target));
    let arm = from.local_vector(instance.path_of(emitter.node).to.origin - from.origin);
    let swing: Vec3 = to.world_vector(arm) - from.world_vector(arm);
    // A turn's arc is up to π/2 times its chord.
    let bulge = if program.has_ribbons { 1.6 } else { 1.0 };
    let way = bulge * length(clamped(to.origin - from.origin)) + 1.6 * length(clamped(swing));
    libm::ceilf(rate * way * 1.001) as u32
}
