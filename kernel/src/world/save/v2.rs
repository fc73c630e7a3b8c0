//! Versions 2 and 3: an [`Outline`] of each program, and then each slot with its instance. Version 3 adds the
//! instances' [`Rows::ways`].

use alloc::{collections::BTreeMap, vec::Vec};

use super::LoadOutcome;
use super::adopt::{Fit, Loader};
use super::choice::{Candidates, Choice, choose};
use super::instance::{Rows, Saved};
use super::outline::Outline;
use super::pipe::{Pipe, Piped};
use crate::compile::Program;
use crate::sim::Slot;
use crate::world::checkpoint::{Checkpoint, RowCopy};

/// Bounds the work on a save whose effects all share a key with all the programs.
const MOST_COMPARISONS: usize = 1 << 20;

pub(super) fn write(pipe: &mut Pipe<'_>, checkpoint: &mut Checkpoint) -> Piped {
    pipe.scene(checkpoint)?;
    pipe.travels(&mut checkpoint.scenery)?;
    let Checkpoint { slots, tables, slabs, vectors, free_slots, parked, .. } = checkpoint;
    // In the order in which the slots first play them. An effect that was compiled twice comes once.
    let (mut outlines, mut numbers, mut known) = (Vec::new(), BTreeMap::new(), BTreeMap::new());
    for program in slots.iter().filter_map(|slot| tables[slot.place?.table as usize].program.as_ref()) {
        numbers.entry(program.id()).or_insert_with(|| {
            let fingerprint = program.effect().fingerprint();
            *known.entry((program.key(), fingerprint)).or_insert_with(|| {
                outlines.push(Outline::of(program, fingerprint));
                outlines.len() - 1
            })
        });
    }
    pipe.list(&mut outlines, 0, Pipe::outline)?;

    let mut parked: Vec<_> = parked.iter().flat_map(|run| run.handles()).collect();
    let free = free_slots.iter().map(|&position| slots[position as usize].handle.index);
    let mut free: Vec<_> = parked.iter().map(|handle| handle.index).chain(free).collect();
    parked.sort_unstable_by_key(|handle| core::cmp::Reverse(handle.index));
    let mut slots = slots.iter_mut();
    for index in 0..pipe.count(slots.len() + parked.len(), 0)? {
        if let Some(mut handle) = parked.pop_if(|handle| handle.index as usize == index) {
            pipe.slot(&mut handle.generation, &mut None, 0)?;
            continue;
        }
        let Some(Slot { handle, place }) = slots.next() else { break };
        let playing = place.and_then(|place| {
            let table = &mut tables[place.table as usize];
            Some((table.program.as_ref()?, &mut table.rows[place.row as usize]))
        });
        pipe.slot(
            &mut handle.generation,
            &mut playing.as_ref().map(|(program, _)| numbers[&program.id()]),
            0,
        )?;
        let Some((program, RowCopy { instance, first })) = playing else { continue };
        let (mut slabs, mut vectors) = (&mut slabs[first.0..], &mut vectors[first.1..]);
        pipe.head(instance)?;
        let rows = &mut Rows::of(instance, program.compiled());
        pipe.rows(rows)?;
        pipe.ways(&mut rows.ways)?;
        for (state, pool) in instance.pools.iter_mut().zip(&program.compiled().pools) {
            let slabs = slabs.split_off_mut(..state.slabs.len()).unwrap_or_default();
            vectors = pipe.write_pool(state, &pool.code.layout, slabs, vectors)?;
            pipe.requested_room(&mut state.requested)?;
        }
    }
    pipe.list(&mut free, 0, Pipe::u32)
}

pub(super) fn read<const VERSION: u32>(
    pipe: &mut Pipe<'_>,
    programs: &[Program],
    loader: &mut Loader<'_>,
) -> Piped {
    pipe.travels(&mut loader.checkpoint.scenery)?;
    let mut outlines = Vec::new();
    pipe.list(&mut outlines, 40, Pipe::outline)?;
    let mut given = Given::new(programs);
    let choices = given.choose(&outlines);
    let mut fits: Vec<Option<Fit>> = outlines.iter().map(|_| None).collect();

    for _ in 0..pipe.count(0, 5)? {
        let (mut generation, mut number, mut saved) = (0, None, Saved::default());
        pipe.slot(&mut generation, &mut number, outlines.len())?;
        let Some(number) = number else {
            loader.add_free(generation)?;
            continue;
        };
        let outline = &outlines[number];
        pipe.head(&mut saved.head)?;
        pipe.rows(&mut saved.rows)?;
        if VERSION >= 3 {
            pipe.ways(&mut saved.rows.ways)?;
        }
        for pool in &outline.pools {
            let mut pool = pipe.read_pool(pool.columns.last().map_or(0, |(_, columns)| columns.end))?;
            pipe.requested_room(&mut pool.requested)?;
            saved.pools.push(pool);
        }
        match choices[number] {
            Choice::Missing => loader.add_lost(generation, &outline.key, LoadOutcome::Missing)?,
            Choice::Ambiguous => loader.add_lost(generation, &outline.key, LoadOutcome::Ambiguous)?,
            Choice::Program(index) => {
                let fit = fits[number].get_or_insert_with(|| outline.fit(given.outline(index)));
                // A parameter that nothing has changed follows an edit of its initial value.
                let initial = &given.outline(index).parameters;
                for (new, old) in fit.parameters.iter().enumerate().filter(|_| fit.changed) {
                    if let Some((old, value)) =
                        old.and_then(|old| Some((old, saved.rows.values.get_mut(old)?)))
                        && u64::from(value.to_bits()) == outline.parameters[old].content
                    {
                        *value = f32::from_bits(initial[new].content as u32);
                    }
                }
                loader.add(generation, &programs[index], &saved, fit)?;
            }
        }
    }
    Ok(())
}

/// The host's programs.
struct Given<'a> {
    programs: &'a [Program],
    fingerprints: Vec<u64>,
    outlines: BTreeMap<usize, Outline>,
}

impl<'a> Given<'a> {
    fn new(programs: &'a [Program]) -> Self {
        let fingerprints = programs.iter().map(|program| program.effect().fingerprint()).collect();
        Self { programs, fingerprints, outlines: BTreeMap::new() }
    }

    fn outline(&mut self, index: usize) -> &Outline {
        self.outlines
            .entry(index)
            .or_insert_with(|| Outline::of(&self.programs[index], self.fingerprints[index]))
    }

    /// Finds each saved effect's program by key and fingerprint, then by key, and then by fingerprint. A
    /// program with a key also answers to its effect's name, for the saves from before it had one.
    fn choose(&mut self, saved: &[Outline]) -> Vec<Choice> {
        let (mut by_key, mut by_print) = (BTreeMap::<&str, BTreeMap<u64, usize>>::new(), BTreeMap::new());
        for key_of in [|program: &'a Program| &*program.effect().name, Program::key] {
            for (index, program) in self.programs.iter().enumerate().rev() {
                by_key.entry(key_of(program)).or_default().insert(self.fingerprints[index], index);
                by_print.insert(self.fingerprints[index], index);
                if let Some(earlier) = program.effect().replaces {
                    by_key.entry(key_of(program)).or_default().insert(earlier, index);
                    by_print.insert(earlier, index);
                }
            }
        }
        let exact: Vec<_> = saved
            .iter()
            .map(|outline| by_key.get_mut(&*outline.key)?.get(&outline.fingerprint).copied())
            .collect();
        let mut is_taken = alloc::vec![false; self.programs.len()];
        exact.iter().flatten().for_each(|&index| is_taken[index] = true);

        let mut comparisons = 0;
        let candidates = saved.iter().zip(&exact).map(|(outline, exact)| {
            let namesakes =
                by_key.get(&*outline.key).filter(|_| exact.is_none() && comparisons < MOST_COMPARISONS);
            let mut namesakes: Vec<_> =
                namesakes.into_iter().flat_map(|known| known.values().copied()).collect();
            namesakes.sort_unstable();
            namesakes.dedup();
            comparisons += namesakes.len();
            if namesakes.iter().any(|&index| self.programs[index].key() == outline.key)
                && !outline.key.is_empty()
            {
                namesakes.retain(|&index| self.programs[index].key() == outline.key);
            }
            // A key that only one program has settles it. Otherwise the effects have to be alike.
            let is_unique = namesakes.len() == 1 && !outline.key.is_empty();
            let alike = namesakes.into_iter().filter(|&index| !is_taken[index]).filter_map(|index| {
                let (difference, is_large) = outline.difference(self.outline(index));
                (is_unique || !is_large).then_some((index, difference))
            });
            alike.collect::<Candidates<_>>()
        });
        let choices = choose(candidates.collect(), |one, other| one < other);
        let settle = |((choice, exact), outline): ((Choice, Option<usize>), &Outline)| {
            let renamed =
                by_print.get(&outline.fingerprint).filter(|_| !matches!(choice, Choice::Program(_)));
            exact.or(renamed.copied()).map_or(choice, Choice::Program)
        };
        choices.into_iter().zip(exact).zip(saved).map(settle).collect()
    }
}

impl Pipe<'_> {
    /// A slot's generation, and the number of its program among so many.
    pub fn slot(&mut self, generation: &mut u32, number: &mut Option<usize>, programs: usize) -> Piped {
        self.u32(generation)?;
        self.option(number, 0, |pipe, number| pipe.index("program", number, programs))
    }
}
