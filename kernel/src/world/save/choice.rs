//! Which program is which saved effect, where names and fingerprints do not settle it.

use alloc::{collections::BTreeMap, vec, vec::Vec};

/// The programs that one saved effect may be, by their indices, each with what speaks against it.
pub(super) type Candidates<Evidence> = BTreeMap<usize, Evidence>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Choice {
    Program(usize),
    Missing,
    Ambiguous,
}

/// Gives each saved effect the program that clearly `beats` its other candidates, and to which no other
/// effect has as good a claim. A program that is taken is no other effect's candidate.
pub(super) fn choose<Evidence>(
    mut effects: Vec<Candidates<Evidence>>,
    beats: impl Fn(&Evidence, &Evidence) -> bool,
) -> Vec<Choice> {
    let favourite = |candidates: &Candidates<Evidence>| {
        let (&best, evidence) =
            candidates.iter().reduce(|best, next| if beats(next.1, best.1) { next } else { best })?;
        candidates.iter().all(|(&other, theirs)| other == best || beats(evidence, theirs)).then_some(best)
    };
    let mut choices = vec![Choice::Missing; effects.len()];
    let mut favourites: Vec<_> = effects.iter().map(favourite).collect();
    let mut has_changed = true;
    while core::mem::take(&mut has_changed) {
        for effect in 0..effects.len() {
            let Some(program) = favourites[effect] else { continue };
            let ours = &effects[effect][&program];
            let is_contested =
                effects.iter().zip(&favourites).enumerate().any(|(other, (candidates, first))| {
                    candidates.get(&program).filter(|_| other != effect).is_some_and(|theirs| {
                        beats(theirs, ours) || (*first == Some(program) && !beats(ours, theirs))
                    })
                });
            if is_contested {
                continue;
            }
            (choices[effect], favourites[effect], has_changed) = (Choice::Program(program), None, true);
            effects[effect].clear();
            for (candidates, first) in effects.iter_mut().zip(&mut favourites) {
                if candidates.remove(&program).is_some() {
                    *first = favourite(candidates);
                }
            }
        }
    }
    let undecided = choices.iter_mut().zip(&effects).filter(|(_, candidates)| !candidates.is_empty());
    undecided.for_each(|(choice, _)| *choice = Choice::Ambiguous);
    choices
}
