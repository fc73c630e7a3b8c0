//! An instance in a save, apart from its particles. Scratch that the next step overwrites is left out.

use alloc::vec::Vec;
use core::num::NonZero;

use glam::{Quat, Vec3};

use super::particles::SavedPool;
use super::pipe::{Pipe, Piped};
use crate::base::{
    LONGEST_STEP, MAX_MAGNITUDE, MAX_OPENING, MAX_PREWARM_STEPS, MAX_ROWS, Path, Pose, Substeps,
    TICKS_PER_SECOND,
};
use crate::compile::Compiled;
use crate::sim::{
    Calls, Controls, DrawState, Instance, LifeCycle, Lod, Placement, Player, Priority, Rig, Visibility,
};

/// The largest magnitude of an animated value. A cubic key can overshoot the limit by rounding.
const MAX_KEYED: f32 = 2.0 * MAX_MAGNITUDE;

/// An instance as it was saved. Its rows and pools are those of the effect of that time.
#[derive(Default)]
pub(super) struct Saved<'a> {
    /// The instance with empty lists, but for a stand-in for any pending births.
    pub head: Instance,
    pub rows: Rows,
    pub pools: Vec<SavedPool<'a>>,
}

/// What an instance has for each row of its effect's tables.
#[derive(Default)]
pub(super) struct Rows {
    pub progress: Vec<f64>,
    /// The number of births of each schedule. Version 1 lacks them.
    pub births: Vec<u32>,
    pub pending: Vec<u32>,
    /// The rig's `jumped`, `rearranged`, `stale` and `moving`.
    pub flags: [bool; 4],
    pub values: Vec<f32>,
    pub joints: Vec<SavedJoint>,
    /// For each emitter, whether the host has signalled it. Empty without triggered bursts.
    pub signalled: Vec<bool>,
    pub player: Player,
    /// The calls that are queued. Version 1 lacks them, and `reach` too.
    pub calls: Calls,
    pub reach: Vec<[f32; 2]>,
    /// With ribbons, the latest move of each node and then of the instance. Versions before 3 lack them.
    pub ways: Vec<Vec3>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct SavedJoint {
    pub local: (Quat, Vec3, f32),
    pub binding: Option<Pose>,
    pub pose: Pose,
}

impl Rows {
    pub fn of(
        Instance { progress, pending, rig, calls, host_ranges, .. }: &Instance,
        program: &Compiled,
    ) -> Self {
        let Rig { values, nodes, firings, player, earlier: _, areas: _, is_keyed: _ } = rig;
        let joints = (0..nodes.joints.len()).map(|node| nodes.joint(program, node)).map(|joint| SavedJoint {
            local: (joint.rotation, joint.position, joint.scale),
            binding: joint.binding,
            pose: joint.path.to,
        });
        Self {
            progress: progress.iter().map(|progress| progress.carry).collect(),
            births: progress.iter().map(|progress| progress.births).collect(),
            pending: pending.clone(),
            flags: [nodes.jumped, nodes.rearranged, nodes.stale, nodes.moving],
            values: values.clone(),
            joints: joints.collect(),
            signalled: firings.iter().map(|firing| firing.by_host).collect(),
            player: *player,
            calls: calls.unwrap_or_default(),
            reach: host_ranges.reach.iter().map(|values| [values.min, values.max]).collect(),
            ways: nodes.swings.iter().map(|swing| swing.way).collect(),
        }
    }
}

impl Pipe<'_> {
    /// What an instance has whatever it plays. Every version starts an instance with this.
    pub fn head(&mut self, instance: &mut Instance) -> Piped {
        let (mut emitting, mut finished) = (instance.is_emitting(), instance.is_finished());
        // Every field is named, so that a new one cannot be forgotten.
        #[rustfmt::skip]
        let Instance {
            seed, clock, started_at, sleep_debt, wake_after, dropped, restart_count, rewinds, stops_at, prewarm, queued, controls, detail,
            visibility, life_cycle, placement, draw_state, filled, frees_itself, is_prewarm_step, pending,
            target, path, origin, outbox,
            // These follow from the others, come with the rows or the particles, or last for one step.
            time_scale: _, has_lod: _, styled: _, rate: _, launch_speed: _, slabs: _, pools: _, offloaded_pools: _,
            step: _, substeps: _, prewarm_allowance: _, busy: _, progress: _, rig: _,
            late_work: _, planned_work: _, first_waiting: _, first_notice: _, index: _, generation: _,
            calls: _, host_ranges: _,
            // The host gives these again.
            deformed: _,
        } = instance;
        [seed, clock, started_at, sleep_debt, wake_after, dropped, &mut outbox.missed]
            .into_iter()
            .try_for_each(|word| self.u64(word))?;
        self.check("clock", started_at <= clock && (*sleep_debt).max(*wake_after) <= LONGEST_STEP)?;
        [restart_count, rewinds].into_iter().try_for_each(|word| self.u32(word))?;
        let mut end = stops_at.map_or(0, NonZero::get);
        self.u64(&mut end)?;
        *stops_at = NonZero::new(end);
        self.substeps(prewarm)?;
        self.substeps(queued)?;
        self.controls(controls)?;
        self.f32(detail)?;
        self.check("level of detail", (0.0..=1.0).contains(detail))?;
        // The stored form has a flag for each part of these states.
        let (mut unseen, mut has_pending) = (*visibility != Visibility::Seen, !pending.is_empty());
        let (mut placed, mut moved) = (*placement != Placement::New, *placement == Placement::Moved);
        let (mut drawn, mut outdated) =
            (*draw_state != DrawState::Missing, *draw_state == DrawState::Outdated);
        self.flags([&mut unseen, &mut has_pending, &mut emitting, &mut placed, &mut moved, filled])?;
        self.flags([&mut finished, &mut drawn, &mut outdated, frees_itself, is_prewarm_step])?;
        *visibility = if unseen { Visibility::Unseen } else { Visibility::Seen };
        *life_cycle = LifeCycle::new(emitting, finished);
        *placement = match (placed, moved) {
            (_, true) => Placement::Moved,
            (true, false) => Placement::Settled,
            (false, false) => Placement::New,
        };
        *draw_state = match (drawn, outdated) {
            (false, _) => DrawState::Missing,
            (true, true) => DrawState::Outdated,
            (true, false) => DrawState::Current,
        };
        // Until the rows come, any length stands for the flag.
        pending.resize(if has_pending { pending.len().max(1) } else { 0 }, 0);
        self.pose(target)?;
        self.pose(&mut path.to)?;
        *path = Path::still(path.to);
        for part in origin {
            self.f64(part)?;
            self.check("origin", part.abs() <= 1e30)?;
        }
        Ok(())
    }

    fn substeps(&mut self, Substeps { leap, rest, length }: &mut Substeps) -> Piped {
        [&mut *leap, rest, length].into_iter().try_for_each(|ticks| self.u64(ticks))?;
        let is_bounded = *rest <= length.saturating_mul(MAX_PREWARM_STEPS.into());
        self.check("prewarm", is_bounded && leap.saturating_add(*rest) <= LONGEST_STEP)
    }

    fn controls(&mut self, controls: &mut Controls) -> Piped {
        let Controls { rate, bursts, speed, playback, paused, size, tint, priority, lod, sleeps_unseen } =
            controls;
        let [r, g, b, a] = tint.as_mut();
        self.floats("control", [rate, bursts, speed, playback, size, r, g, b, a], MAX_MAGNITUDE)?;
        self.flags([paused, sleeps_unseen])?;
        let (priorities, mut level) = ([Priority::Low, Priority::Normal, Priority::High], *priority as usize);
        self.index("priority", &mut level, priorities.len())?;
        *priority = priorities[level];
        self.option(lod, Lod::new(0.0, 0.0, 0.0), |pipe, Lod { near, far, least }| {
            pipe.floats("control", [near, far, least], MAX_MAGNITUDE)
        })?;
        self.check("control", controls.checked() == Ok(*controls))
    }

    pub fn rows(&mut self, rows: &mut Rows) -> Piped {
        let Rows {
            progress,
            births,
            pending,
            flags,
            values,
            joints,
            signalled,
            player,
            calls,
            reach,
            ways: _,
        } = rows;
        self.list(progress, 8, Self::carry)?;
        self.list(births, 4, Self::u32)?;
        self.list(pending, 4, Self::u32)?;
        self.flags(flags.each_mut())?;
        self.list(values, 4, Self::value)?;
        self.list(joints, 81, Self::joint)?;
        self.list(signalled, 1, Self::flag)?;
        self.player(player)?;
        let Calls { clears, restarts, clip, stops } = calls;
        self.flags([clears, restarts, stops])?;
        let mut index = clip.map(usize::from);
        self.option(&mut index, 0, |pipe, clip| pipe.index("clip", clip, MAX_ROWS))?;
        *clip = index.map(|index| index as u16);
        self.list(reach, 8, |pipe, values| pipe.floats("parameter", values.each_mut(), f32::MAX))
    }

    pub fn ways(&mut self, ways: &mut Vec<Vec3>) -> Piped {
        self.list(ways, 12, |pipe, way| pipe.vector("move", way, 2.0 * MAX_MAGNITUDE))
    }

    pub fn flag(&mut self, flag: &mut bool) -> Piped {
        self.flags([flag])
    }

    pub fn carry(&mut self, carry: &mut f64) -> Piped {
        self.f64(carry)?;
        self.check("progress toward a birth", (0.0..TICKS_PER_SECOND).contains(carry))
    }

    pub fn value(&mut self, value: &mut f32) -> Piped {
        self.floats("parameter", [value], MAX_KEYED)
    }

    pub fn joint(&mut self, joint: &mut SavedJoint) -> Piped {
        let SavedJoint { local: (rotation, position, scale), binding, pose } = joint;
        let mut parts = rotation.to_array();
        self.floats("node", parts.each_mut(), 1.001)?;
        *rotation = Quat::from_array(parts);
        self.vector("node", position, MAX_KEYED)?;
        self.floats("node", [scale], MAX_KEYED)?;
        self.option(binding, Pose::default(), Self::pose)?;
        self.pose(pose)
    }

    pub fn player(&mut self, Player { clip, time, running, next, closing }: &mut Player) -> Piped {
        self.option(clip, 0, |pipe, clip| pipe.index("clip", clip, MAX_ROWS))?;
        self.option(next, 0, |pipe, next| pipe.index("clip", next, MAX_OPENING + 2))?;
        self.u64(time)?;
        self.flags([running, closing])
    }
}
