//! Version 1: a fingerprint for each program, and then each slot with its instance.
//!
//! It has no names, tags or lengths of lists, as its program gave those. An effect whose fingerprint has
//! changed, by an edit or a corrected importer, is therefore recognised by how the bytes read against each
//! program.

mod columns;
mod evidence;
mod search;

use alloc::{collections::BTreeMap, format, vec::Vec};

use super::SaveError;
use super::adopt::Loader;
use super::choice::{Candidates, Choice, choose};
use super::pipe::{Pipe, Piped};
use crate::compile::Program;
use evidence::{Evidence, replay_errors};
use search::{Following, Reading};

/// The most instances of one effect that are read against all its candidates.
const MOST_COMPARED: usize = 8;
/// The most candidates that one load replays, where nothing else tells them apart.
const MOST_REPLAYS: usize = 64;

/// One of the save's effects.
struct Sought<'a> {
    /// The program that has the effect's fingerprint, replaces that, or has it as its key.
    named: Option<usize>,
    candidates: Candidates<Evidence>,
    instances: usize,
    /// The bytes from the effect's first instance on.
    first: Option<(&'a [u8], Following)>,
}

pub(super) fn read(pipe: &mut Pipe<'_>, programs: &[Program], loader: &mut Loader<'_>) -> Piped {
    let mut prints = Vec::new();
    pipe.list(&mut prints, 8, Pipe::u64)?;
    let slots = pipe.count(0, 5)?;
    let known: Vec<_> = programs.iter().map(|program| program.effect().fingerprint()).collect();
    let chosen = recognise(Pipe::In(pipe.left()), slots, &prints, (programs, &known), loader.memory_left())?;

    for slot in 0..slots {
        let (mut generation, mut number) = (0, None);
        pipe.slot(&mut generation, &mut number, prints.len())?;
        let Some(print) = number.map(|number| prints[number]) else {
            loader.add_free(generation)?;
            continue;
        };
        let (index, following) =
            (chosen[&print], Following { slots: slots - slot - 1, programs: prints.len() });
        let (program, changed) = (&programs[index], known[index] != print);
        let unread = if changed { SaveError::MissingProgram(print) } else { SaveError::Invalid("instance") };
        let reading = Reading::nearest(pipe.left(), program.compiled(), following).ok_or(unread)?;
        let fit = reading.fit(program.compiled(), changed);
        fit.holds(&reading.saved).then_some(()).ok_or(unread)?;
        loader.add(generation, program, &reading.saved, &fit)?;
        *pipe = Pipe::In(reading.left);
    }
    Ok(())
}

/// The index of each fingerprint's program. Replays may take `room` bytes.
fn recognise(
    mut pipe: Pipe<'_>,
    slots: usize,
    prints: &[u64],
    (programs, known): (&[Program], &[u64]),
    room: usize,
) -> Result<BTreeMap<u64, usize>, SaveError> {
    let mut others: BTreeMap<_, _> = known.iter().copied().zip(0..known.len()).rev().collect();
    let mut sought = BTreeMap::new();
    for &print in prints {
        sought.entry(print).or_insert_with(|| {
            let key = format!("{print:016x}");
            let is_named =
                |program: &Program| program.key() == key || program.effect().replaces == Some(print);
            let named = others.remove(&print).or_else(|| programs.iter().position(is_named));
            Sought { named, candidates: Candidates::new(), instances: 0, first: None }
        });
        // Each needs a program of its own, which bounds the work.
        if sought.len() > programs.len() {
            let unnamed = sought.iter().find(|(_, effect)| effect.named.is_none());
            return Err(SaveError::MissingProgram(unnamed.map_or(print, |(&print, _)| print)));
        }
    }
    if let Some(named) = sought.iter().map(|(&print, effect)| Some((print, effect.named?))).collect() {
        return Ok(named);
    }
    sought.values().filter_map(|effect| effect.named).for_each(|index| _ = others.remove(&known[index]));

    for slot in 0..slots {
        let mut number = None;
        pipe.slot(&mut 0, &mut number, prints.len())?;
        let Some((print, Some(effect))) =
            number.map(|number| (prints[number], sought.get_mut(&prints[number])))
        else {
            continue;
        };
        if effect.instances == 0 {
            let indices = others.values().copied().filter(|_| effect.named.is_none()).chain(effect.named);
            effect.candidates = indices.map(|index| (index, Evidence::default())).collect();
        }
        let following = Following { slots: slots - slot - 1, programs: prints.len() };
        pipe = Pipe::In(
            effect.compare(pipe.left(), programs, following).ok_or(SaveError::MissingProgram(print))?,
        );
    }

    for effect in sought.values_mut() {
        effect.candidates.retain(|_, evidence| effect.named.is_some() || evidence.is_tolerable());
    }
    let decide = |sought: &BTreeMap<_, Sought<'_>>| {
        choose(sought.values().map(|effect| effect.candidates.clone()).collect(), Evidence::beats)
    };
    let (mut choices, mut replays) = (decide(&sought), 0..MOST_REPLAYS);
    for (effect, _) in sought.values_mut().zip(&choices).filter(|(_, choice)| **choice == Choice::Ambiguous) {
        let Some((bytes, following)) = effect.first else { continue };
        for ((&index, evidence), _) in effect.candidates.iter_mut().zip(&mut replays) {
            let reading = Reading::nearest(bytes, programs[index].compiled(), following);
            evidence.motion = reading.and_then(|reading| replay_errors(&reading, &programs[index], room));
        }
    }
    if replays.start > 0 {
        choices = decide(&sought);
    }
    let settle = |((&print, effect), choice): ((_, &Sought<'_>), _)| match (effect.named, choice) {
        (Some(index), _) | (None, Choice::Program(index)) => Ok((print, index)),
        (None, Choice::Missing) => Err(SaveError::MissingProgram(print)),
        (None, Choice::Ambiguous) => Err(SaveError::AmbiguousProgram(print)),
    };
    sought.iter().zip(choices).map(settle).collect()
}

impl<'a> Sought<'a> {
    /// Weighs the candidates against the instance that `bytes` start with, and returns the bytes after it.
    fn compare(&mut self, bytes: &'a [u8], programs: &[Program], following: Following) -> Option<&'a [u8]> {
        self.instances += 1;
        self.first.get_or_insert((bytes, following));
        let read =
            |index: usize, is_loose| Reading::of(bytes, programs[index].compiled(), following, is_loose);
        if self.instances > MOST_COMPARED {
            let first = |is_loose| self.candidates.keys().find_map(|&index| read(index, is_loose));
            return first(false).or_else(|| first(true)).map(|reading| reading.left);
        }
        let mut compared = BTreeMap::<usize, (Evidence, &[u8])>::new();
        for is_loose in [false, true] {
            // The loose search is slow, and finds nothing that could beat such a candidate.
            if self.instances == 1 && compared.values().any(|(evidence, _)| evidence.total() == 0) {
                break;
            }
            for &index in self.candidates.keys() {
                let reading = (!compared.contains_key(&index)).then(|| read(index, is_loose)).flatten();
                compared.extend(reading.and_then(|reading| {
                    Some((index, (Evidence::of(&reading, programs[index].compiled())?, reading.left)))
                }));
            }
        }
        let &(_, left) =
            compared.values().min_by_key(|(evidence, _)| (!evidence.is_tolerable(), evidence.total()))?;
        self.candidates.retain(|index, evidence| {
            let same_end = compared.get(index).filter(|(_, end)| end.len() == left.len());
            same_end.map(|(more, _)| evidence.add(more)).is_some()
        });
        Some(left)
    }
}
