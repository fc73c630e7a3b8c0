//! An instance and its particles in a save. Scratch that the next step overwrites is left out.

use alloc::vec::Vec;
use core::num::NonZero;

use glam::Quat;

use super::pipe::{Pipe, Piped};
use crate::animation::{Player, Rig};
use crate::effect::{Expiry, Space};
use crate::limits::{MAX_CAPACITY, MAX_MAGNITUDE, MAX_OPENING, MAX_PREWARM_STEPS, MAX_STATE};
use crate::program::Compiled;
use crate::random::IdSequence;
use crate::storage::{Column, LANES, PAGE_LANES, Slab, Vector};
use crate::time::{LONGEST_STEP, Substeps, TICKS_PER_SECOND};
use crate::world::instance::PoolState;
use crate::world::{Controls, Instance, Lod, Path, Pose, Priority};

/// A cubic key can overshoot by rounding.
const MAX_KEYED: f32 = 2.0 * MAX_MAGNITUDE;
/// What a velocity and a position can reach between two clampings to [`MAX_STATE`].
const MAX_SPEED: f32 = 1e24;
const MAX_PLACE: f32 = 1e32;
/// What either may come to in the world, under any transform, for its bounds to be finite.
const MAX_IN_WORLD: f32 = 1e37;

impl Pipe<'_> {
    /// To read one, pass a default instance.
    pub fn instance(&mut self, instance: &mut Instance, program: &Compiled) -> Piped {
        if self.is_reading() {
            let effect = &program.effect;
            self.expect(
                effect.parameters.len() + effect.nodes.len() + effect.pools.len() + program.schedules.len(),
            )?;
            instance.carries.resize(program.schedules.len(), 0.0);
            instance.rig.furnish(program);
        }
        // Every field is named, so that a new one cannot be forgotten.
        #[rustfmt::skip]
        let Instance {
            seed, clock, started_at, owed, patience, dropped, replays, takes, stops_at, prewarm, queued, controls, detail,
            unseen, has_pending, emitting, placed, moved, filled, finished, drawn, restyled, frees_itself, warms,
            target, path, origin, carries, pending, outbox, rig,
            // These follow from the others, come with the particles, or last for one step.
            pace: _, asleep: _, has_lod: _, styled: _, rate: _, launch_speed: _, slabs: _, pools: _,
            step: _, substeps: _, prewarm_allowance: _, busy: _,
        } = instance;
        [seed, clock, started_at, owed, patience, dropped, &mut outbox.missed]
            .into_iter()
            .try_for_each(|word| self.u64(word))?;
        self.check("clock", started_at <= clock && (*owed).max(*patience) <= LONGEST_STEP)?;
        [replays, takes].into_iter().try_for_each(|word| self.u32(word))?;
        let mut end = stops_at.map_or(0, NonZero::get);
        self.u64(&mut end)?;
        *stops_at = NonZero::new(end);
        self.substeps(prewarm)?;
        self.substeps(queued)?;
        self.controls(controls)?;
        self.f32(detail)?;
        self.check("level of detail", (0.0..=1.0).contains(detail))?;
        self.flags([
            unseen,
            has_pending,
            emitting,
            placed,
            moved,
            filled,
            finished,
            drawn,
            restyled,
            frees_itself,
            warms,
        ])?;
        self.pose(target)?;
        self.path(path)?;
        for part in origin {
            self.f64(part)?;
            self.check("origin", part.abs() <= 1e30)?;
        }
        for carry in carries {
            self.f64(carry)?;
            self.check("progress toward a birth", (0.0..TICKS_PER_SECOND).contains(carry))?;
        }
        let requests = self.count(pending.len(), 4)?;
        self.check("request", requests == 0 || requests == program.effect.emitters.len())?;
        pending.resize(requests, 0);
        self.words(pending)?;
        self.rig(rig, program)
    }

    fn path(&mut self, path: &mut Path) -> Piped {
        self.pose(&mut path.to).map(|()| *path = Path::still(path.to))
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

    fn rig(&mut self, rig: &mut Rig, program: &Compiled) -> Piped {
        let Rig { values, joints, firings, player, jumped, rearranged, stale, moving, earlier: _, areas: _ } =
            rig;
        self.flags([jumped, rearranged, stale, moving])?;
        values.iter_mut().try_for_each(|value| self.floats("parameter", [value], MAX_KEYED))?;
        for joint in joints {
            let mut rotation = joint.rotation.to_array();
            self.floats("node", rotation.each_mut(), 1.001)?;
            joint.rotation = Quat::from_array(rotation);
            self.vector("node", &mut joint.position, MAX_KEYED)?;
            self.floats("node", [&mut joint.scale], MAX_KEYED)?;
            self.option(&mut joint.binding, Pose::default(), Self::pose)?;
            self.path(&mut joint.path)?;
        }
        for firing in firings {
            self.flags([&mut firing.by_host])?;
        }
        let Player { clip, time, running, next, closing } = player;
        let clips = &program.score.clips;
        self.option(clip, 0, |pipe, clip| pipe.index("clip", clip, clips.len()))?;
        self.option(next, 0, |pipe, next| pipe.index("clip", next, MAX_OPENING + 2))?;
        self.u64(time)?;
        self.flags([running, closing])?;
        self.check("clip", *time <= clip.map_or(0, |clip| clips[clip].duration))
    }

    /// One pool's state and slabs. `store` holds the slabs of all instances, and their particles.
    pub fn pool(
        &mut self,
        instance: &mut Instance,
        program: &Compiled,
        pool: usize,
        store: &mut Particles<'_>,
    ) -> Piped {
        if self.is_reading() {
            let first = instance.pools.last().map_or(0, |previous| previous.slabs.end);
            instance.pools.push(PoolState::new(IdSequence::of_pool(instance.seed, pool), first));
        }
        let state = &mut instance.pools[pool];
        [&mut state.serial, &mut state.upkept].into_iter().try_for_each(|word| self.u32(word))?;
        self.flags([&mut state.lapsed])?;
        let slabs = self.count(state.slabs.len(), 12)?;
        (state.slabs.end, state.capacity) = (state.slabs.start + slabs as u32, 0);
        for _ in 0..slabs {
            state.capacity += u32::from(self.slab(program, pool, store)?);
            self.check("capacity", state.capacity <= MAX_CAPACITY)?;
        }
        self.check("upkeep", state.upkept <= state.capacity)
    }

    /// Returns its capacity. Only the columns of state are saved, and of those only the live lanes.
    fn slab(
        &mut self,
        program: &Compiled,
        pool: usize,
        store: &mut Particles<'_>,
    ) -> Result<u16, super::SaveError> {
        if self.is_reading() {
            store.slabs.push(Slab::default());
        }
        let (slab, layout) = (&mut store.slabs[store.next_slab], &program.pools[pool].layout);
        [&mut slab.capacity, &mut slab.live].into_iter().try_for_each(|count| self.u16(count))?;
        self.u64(&mut slab.born)?;
        let (capacity, live) = (usize::from(slab.capacity), usize::from(slab.live));
        self.check("slab", (1..=PAGE_LANES).contains(&capacity) && live <= capacity && slab.born < 1 << 48)?;

        let (stride, columns) = (live.div_ceil(LANES), (0..layout.state_end).chain(layout.trail.clone()));
        let vectors = store.next_vector..store.next_vector + stride * layout.trail.end;
        self.expect(4 * live * columns.clone().count())?;
        if self.is_reading() {
            store.vectors.resize(vectors.end, Vector::ZERO);
        }
        (store.next_slab, store.next_vector) = (store.next_slab + 1, vectors.end);
        let words: &mut [u32] = bytemuck::cast_slice_mut(&mut store.vectors[vectors]);
        for column in columns {
            self.words(&mut words[column * stride * LANES..][..live])?;
        }
        let column = |column: Column| bytemuck::cast_slice(&words[column.0 * stride * LANES..][..live]);
        self.check("particle", !self.is_reading() || are_sound(program, pool, column)).map(|()| slab.capacity)
    }
}

/// A checkpoint's lists, and how far through them the pipe is.
pub(super) struct Particles<'a> {
    pub slabs: &'a mut Vec<Slab>,
    pub vectors: &'a mut Vec<Vector>,
    pub next_slab: usize,
    pub next_vector: usize,
}

/// Whether a step could have left these values, so that all that follows from them is finite.
fn are_sound<'a>(program: &Compiled, pool: usize, column: impl Fn(Column) -> &'a [f32]) -> bool {
    let (described, compiled) = (&program.effect.pools[pool], &program.pools[pool]);
    let (layout, lives) = (&compiled.layout, compiled.life_limits);
    let within = |which: Column, limit: f32| column(which).iter().all(|value| value.abs() <= limit);
    let places = layout.trail_samples().chain([Column::POSITION]).chain(layout.tail).chain(layout.birthplace);
    let is_driven = described.has_driven_life();
    let can_outlive = described.expiry != Expiry::Die || is_driven || !described.custom.is_empty();
    let shortest = if is_driven { 0.0 } else { lives.min };
    let mut spans = column(Column::AGE).iter().zip(column(Column::LIFE));
    let scale = program.basis.scale * if described.space == Space::Local { MAX_MAGNITUDE } else { 1.0 };
    let furthest = MAX_IN_WORLD / scale.max(1.0);
    places.flatten().all(|place| within(place, MAX_PLACE.min(furthest)))
        && Column::VELOCITY.into_iter().all(|part| within(part, MAX_SPEED.min(furthest)))
        && layout.axis.into_iter().flatten().all(|part| within(part, 1.001))
        && [layout.heading, layout.turn, layout.scale]
            .into_iter()
            .flatten()
            .all(|factor| within(factor, 2.0 * MAX_STATE))
        && spans.all(|(&age, &life)| {
            (0.0..=2.0 * MAX_STATE).contains(&age) && life >= shortest && (can_outlive || age <= life)
        })
}
