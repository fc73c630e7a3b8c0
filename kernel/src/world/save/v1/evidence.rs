//! How well a saved instance agrees with a program, and which of its rows are which.
//!
//! The bytes hold more than the lengths of tables: a life follows from a particle's id, a pool's births from
//! the clock, and its room from the effect.

use alloc::{collections::BTreeMap, vec, vec::Vec};

use glam::Vec3;

use super::super::adopt::{Fit, Pairs, rig_at};
use super::super::instance::SavedJoint;
use super::super::particles::SavedPool;
use super::columns;
use super::search::Reading;
use crate::base::{Channel, IdSequence, Interval, clamped, length, to_seconds};
use crate::compile::{Amount, Compiled, Life, Program};
use crate::effect::Space;
use crate::sim::Rig;
use crate::storage::Column;
use crate::world::{Config, Spawn, World};

/// The number of a pool's particles whose lives are compared.
const SAMPLE: usize = 16;

/// What an instance is compared in.
#[derive(Clone, Copy)]
enum Mark {
    /// The lengths of the tables, and the numbers of columns.
    Shape,
    Lives,
    /// Lives that are not exactly the effect's. Drawn lives seldom match exactly by chance.
    ExactLives,
    Births,
    Capacity,
    /// The nodes, the parameters, the clip and the seed.
    Rows,
}

/// What speaks for and against a program.
#[derive(Clone, Copy, Default)]
pub(super) struct Evidence {
    against: [u32; Mark::Rows as usize + 1],
    support: u32,
    /// The [errors](replay_errors) of a replay, if there has been one.
    pub motion: Option<[f32; 2]>,
}

impl Evidence {
    /// The evidence of one instance, or `None` if it cannot be of this program.
    pub fn of(reading: &Reading<'_>, program: &Compiled) -> Option<Self> {
        let (fit, effect, mut evidence) = (reading.fit(program, true), &program.effect, Self::default());
        let (head, rows) = (&reading.saved.head, &reading.saved.rows);
        fit.holds(&reading.saved).then_some(())?;
        if reading.saved.pools.is_empty() && !program.pools.is_empty() {
            // A save without pools gives no clue, so it can only be a program that no other effect takes.
            return Some(Self { against: [1 << 16; _], support: 1 << 20, motion: None });
        }
        let differences = [
            rows.progress.len().abs_diff(program.schedules.len()),
            (rows.signalled.len() != program.room.firings).into(),
            // An importer adds a parameter or a node to each emitter alike, so their number says little.
            (rows.values.len() != effect.parameters.len()).into(),
            (rows.joints.len() != effect.nodes.len()).into(),
            2 * reading.saved.pools.len().abs_diff(program.pools.len()),
        ];
        for (pool, old) in fit.pools.iter().enumerate().filter_map(|(pool, old)| Some((pool, (*old)?))) {
            evidence.add(&reading.compare_pool(old, program, pool));
            evidence.support += u32::from(differences == [0; 5]);
        }
        // Among other pools, some may well be near the saved ones.
        (differences[4] == 0 || evidence.against[Mark::ExactLives as usize] == 0).then_some(())?;
        evidence.against[Mark::Shape as usize] += differences.iter().sum::<usize>() as u32;

        let player = fit.player(rows.player, program);
        let rig = rig_at(player, program);
        let mut nodes =
            fit.nodes.iter().enumerate().filter_map(|(node, old)| Some((node, &rows.joints[(*old)?])));
        for agrees in [
            (player.clip, player.time) == (rows.player.clip, rows.player.time),
            rows.joints.len() != rig.nodes.joints.len()
                || nodes.all(|(node, saved)| is_placed_alike(saved, &rig, node)),
            rows.values.len() != rig.values.len() || are_permuted(&rows.values, &rig.values),
            effect.seed.is_none_or(|seed| seed == head.seed),
        ] {
            evidence.suspect(Mark::Rows, 1, agrees);
        }
        Some(evidence)
    }

    fn weigh(&mut self, mark: Mark, weight: u32, agrees: bool) {
        *if agrees { &mut self.support } else { &mut self.against[mark as usize] } += weight;
    }

    /// Counts only a disagreement, for a mark that unrelated effects often agree in.
    fn suspect(&mut self, mark: Mark, weight: u32, agrees: bool) {
        self.against[mark as usize] += if agrees { 0 } else { weight };
    }

    pub fn add(&mut self, other: &Self) {
        self.against.iter_mut().zip(other.against).for_each(|(ours, theirs)| *ours += theirs);
        self.support += other.support;
    }

    pub fn total(&self) -> u32 {
        self.against.iter().sum()
    }

    /// Whether an edit or a correction explains the differences. None changes both the tables and the lives.
    pub fn is_tolerable(&self) -> bool {
        let is_foreign = self.against[Mark::Shape as usize] > 0 && self.against[Mark::Lives as usize] > 0;
        self.total() == 0
            || (2 * self.support > self.total() && !(is_foreign && self.support <= self.total()))
    }

    /// Whether this is clearly the better match. What speaks against both, such as added room, is ignored.
    pub fn beats(&self, other: &Self) -> bool {
        let excess = |one: &Self, other: &Self| -> u32 {
            one.against.iter().zip(other.against).map(|(ours, theirs)| ours.saturating_sub(theirs)).sum()
        };
        let (ours, theirs) = (excess(self, other), excess(other, self));
        let is_closer =
            |one: [f32; 2], other: [f32; 2]| (0..2).any(|part| 3.0 * one[part] + 1e-3 < other[part]);
        let moves_alike = self
            .motion
            .zip(other.motion)
            .is_some_and(|(one, other)| is_closer(one, other) && !is_closer(other, one));
        theirs > 2 * ours || (ours <= 2 * theirs && moves_alike)
    }
}

impl Reading<'_> {
    /// Pairs the saved rows with the program's. `changed` says that it is not the very effect that was saved.
    pub fn fit(&self, program: &Compiled, changed: bool) -> Fit {
        let (effect, rows, pools) = (&program.effect, &self.saved.rows, &self.saved.pools);
        let in_place = |len: usize| (0..len).map(Some).collect::<Pairs>();
        let is_same = rows.progress.len() == program.schedules.len();
        let mut fit = Fit {
            changed,
            schedules: in_place(if is_same { rows.progress.len() } else { 0 }),
            emitters: in_place(effect.emitters.len()),
            parameters: in_place(effect.parameters.len()),
            clips: in_place(effect.clips.len()),
            pools: align(pools.len(), program.pools.len(), |old, new| {
                let evidence = self.compare_pool(old, program, new);
                i64::from(evidence.support) - i64::from(evidence.total())
                    + 16 * i64::from(pools[old].live() > 0)
            }),
            columns: vec![Vec::new(); pools.len()],
            ..Fit::default()
        };
        for (pool, old) in
            program.pools.iter().zip(&fit.pools).filter_map(|(pool, old)| Some((pool, (*old)?)))
        {
            fit.columns[old] = columns::identify(&pools[old], self.widths[old], &pool.code.layout);
        }
        let rig = rig_at(fit.player(rows.player, program), program);
        fit.nodes = align(rows.joints.len(), rig.nodes.joints.len(), |old, new| {
            is_placed_alike(&rows.joints[old], &rig, new).into()
        });
        if changed {
            fit.parameters = pair_parameters(&rows.values, &rig.values, program);
        }
        fit
    }

    fn compare_pool(&self, old: usize, program: &Compiled, pool: usize) -> Evidence {
        let (saved, compiled, mut evidence) =
            (&self.saved.pools[old], &program.pools[pool], Evidence::default());
        evidence.weigh(Mark::Capacity, 1, saved.capacity() == compiled.capacity);
        let is_as_wide = saved.live() == 0 || self.widths[old] == columns::width(&compiled.code.layout);
        evidence.suspect(Mark::Shape, 1, is_as_wide);
        if let Some(error) = error_in_lives(saved, program, pool) {
            evidence.weigh(Mark::Lives, 2, error < 0.1);
            evidence.suspect(Mark::ExactLives, 1, error < 1e-4);
            evidence.support +=
                u32::from(error < 1e-4 && compiled.life_limits.min < compiled.life_limits.max);
        }
        if let Some(births) = self.births(program, pool).filter(|&births| births > 0 || saved.serial > 0) {
            evidence.weigh(Mark::Births, 2, births.abs_diff(saved.serial.into()) <= 1);
        }
        evidence
    }

    /// The births that a pool of the program would have had by now, if only the clock decides them.
    fn births(&self, program: &Compiled, pool: usize) -> Option<u64> {
        let (head, effect) = (&self.saved.head, &program.effect);
        let is_untouched = (head.started_at, head.dropped, head.controls.rate, head.controls.bursts)
            == (0, 0, 1.0, 1.0)
            && head.is_emitting()
            && head.controls.lod.is_none();
        let is_fed = program.pools[pool].filler.is_some()
            || effect.links.iter().any(|link| link.destination(effect) == Some(pool));
        let dice = |number| IdSequence::of_pool(head.seed, pool).branch(number).branch(head.restart_count);
        let mut schedules =
            program.schedules.iter().zip(0..).filter(|(schedule, _)| usize::from(schedule.pool) == pool);
        (is_untouched && !is_fed && head.clock < 1 << 52).then_some(())?;
        schedules.try_fold(0, |sum: u64, (schedule, number)| {
            Some(sum.saturating_add(schedule.births_by(head.clock, dice(number))?))
        })
    }
}

/// The largest share by which a saved life differs from the one that the pool gives that particle.
fn error_in_lives(saved: &SavedPool<'_>, program: &Compiled, pool: usize) -> Option<f32> {
    let compiled = &program.pools[pool];
    let keyed = match compiled.life {
        Life::Shared(Amount::Keyed(life)) => Some(program.animation.range(life)),
        Life::Shared(Amount::Constant(life)) => Some(Interval::constant(life)),
        Life::Shared(_) | Life::Computed(_) => return None,
        Life::Drawn(..) | Life::Endless => None,
    };
    let particles =
        saved.slabs.iter().flat_map(|slab| slab.words(Column::ID.0).zip(slab.words(Column::LIFE.0)));
    let errors = particles.take(SAMPLE).map(|(id, life)| {
        let life = f32::from_bits(life);
        let expected = match (keyed, compiled.life) {
            (Some(range), _) if range.min < 0.0 && life == f32::INFINITY => life,
            (Some(range), _) => life.max(range.min).min(range.max),
            (None, Life::Drawn(span, _)) => {
                let draw = id.wrapping_mul(Channel::Life.multiplier()) as i32 as f32 / 4_294_967_296.0;
                ((span.min + span.max) / 2.0 + draw * (span.max - span.min)).max(compiled.life_limits.min)
            }
            (None, _) => f32::INFINITY,
        };
        if life == expected { 0.0 } else { ((life - expected).abs() / life.max(expected)).min(1.0) }
    });
    errors.reduce(f32::max)
}

fn is_near(one: f32, other: f32) -> bool {
    (one - other).abs() <= 1e-4 * (1.0 + other.abs())
}

fn is_placed_alike(saved: &SavedJoint, rig: &Rig, node: usize) -> bool {
    let ((rotation, position, scale), joint) = (saved.local, &rig.nodes.joints[node]);
    let theirs = rotation.to_array().into_iter().chain(position.to_array()).chain([scale]);
    let ours = joint.rotation.to_array().into_iter().chain(joint.position.to_array()).chain([joint.scale]);
    theirs.zip(ours).all(|(theirs, ours)| is_near(theirs, ours))
}

fn are_permuted(one: &[f32], other: &[f32]) -> bool {
    let [one, other] = [one, other].map(|values| {
        let mut sorted = values.to_vec();
        sorted.sort_unstable_by(f32::total_cmp);
        sorted
    });
    one.len() == other.len() && one.into_iter().zip(other).all(|(one, other)| is_near(one, other))
}

/// A parameter keeps the value at its place if the host may have set it, or if an earlier clip may have left
/// it. The others get what is `expected` of the effect, as importers add, reorder and convert them.
fn pair_parameters(saved: &[f32], expected: &[f32], program: &Compiled) -> Pairs {
    let is_reordered = are_permuted(saved, expected);
    let mut pairs = align(saved.len(), expected.len(), |old, new| is_near(saved[old], expected[new]).into());
    for (new, old) in pairs.iter_mut().enumerate() {
        let (range, is_keyed) = (program.animation.range(new), program.animation.keys(new));
        old.take_if(|&mut old| {
            let is_left = saved.len() == expected.len() && (range.min..=range.max).contains(&saved[old]);
            !is_near(saved[old], expected[new]) && (is_reordered || (is_keyed && !is_left))
        });
    }
    pairs
}

/// Pairs each row of the shorter list with one of the longer, in order, for the greatest total `likeness`.
fn align(saved: usize, today: usize, likeness: impl Fn(usize, usize) -> i64) -> Pairs {
    if saved == today {
        return (0..today).map(Some).collect();
    }
    let (rows, skips) = (saved.min(today), saved.abs_diff(today) + 1);
    let pair = |row: usize, skip: usize| if saved < today { (row, row + skip) } else { (row + skip, row) };
    // The best sum from each row on, if at least so many of the longer list have been skipped before it.
    let mut best = vec![vec![0; skips]; rows + 1];
    for row in (0..rows).rev() {
        for skip in (0..skips).rev() {
            let here = likeness(pair(row, skip).0, pair(row, skip).1) + best[row + 1][skip];
            best[row][skip] = best[row].get(skip + 1).map_or(here, |&later| later.max(here));
        }
    }
    let (mut pairs, mut skip) = (vec![None; today], 0);
    for row in 0..rows {
        while likeness(pair(row, skip).0, pair(row, skip).1) + best[row + 1][skip] < best[row][skip] {
            skip += 1;
        }
        pairs[pair(row, skip).1] = Some(pair(row, skip).0);
    }
    pairs
}

/// Plays a program as the saved instance played, to tell apart programs that differ only in their motion.
///
/// Returns how far the saved positions and velocities are from those of the replayed particles with the same
/// ids, each from 0 to 1. `None` if no ids match, or the replay would take over `room` bytes.
pub(super) fn replay_errors(reading: &Reading<'_>, program: &Program, room: usize) -> Option<[f32; 2]> {
    let (head, compiled) = (&reading.saved.head, program.compiled());
    let mut world = World::with_config(&Config { memory_limit: room, ..Config::default() }).ok()?;
    let spawn = Spawn::with_transform(compiled.basis.world_pose(head.target).to_affine());
    let handle = world.spawn(program, Spawn { controls: head.controls, ..spawn.seeded(head.seed) }).ok()?;
    let seconds = to_seconds(head.clock.saturating_sub(compiled.prewarm)) / compiled.effect.speed;
    world.seek(handle, seconds).ok()?;
    world.begin_undrawn(0.0).finish();

    let (mut differences, mut sizes) = ([0.0; 2], [0.0; 2]);
    for (pool, old) in reading.fit(compiled, true).pools.into_iter().enumerate() {
        let mut replayed = BTreeMap::new();
        let (_, instance, pages) = world.store.get(world.place_of(handle).ok()?);
        for at in instance.slabs_of(pool) {
            let words = |column: Column| pages[at.page as usize].live_words(at.slab.into(), column.0);
            for (lane, &id) in words(Column::ID).iter().enumerate() {
                replayed.insert(id, motion(|column| words(column)[lane]));
            }
        }
        let origin = if compiled.pools[pool].space == Space::World { head.target.origin } else { Vec3::ZERO };
        for slab in old.iter().flat_map(|&old| &reading.saved.pools[old].slabs) {
            for (lane, id) in slab.words(Column::ID.0).enumerate() {
                let Some(ours) = replayed.get(&id) else { continue };
                let theirs = motion(|column| slab.words(column.0).nth(lane).unwrap_or(0));
                for (part, zero) in [origin, Vec3::ZERO].into_iter().enumerate() {
                    differences[part] += length(ours[part] - theirs[part]);
                    sizes[part] += length(ours[part] - zero) + length(theirs[part] - zero) + 1e-6;
                }
            }
        }
    }
    (sizes[0] > 0.0).then(|| [0, 1].map(|part| differences[part] / sizes[part]))
}

/// A particle's position and velocity.
fn motion(word: impl Fn(Column) -> u32) -> [Vec3; 2] {
    [Column::POSITION, Column::VELOCITY]
        .map(|columns| clamped(columns.map(|column| f32::from_bits(word(column))).into()))
}
