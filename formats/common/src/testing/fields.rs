//! Proof that no field of a format is dropped silently.
//!
//! A row of a table is a piece of a file, in which `<a|b|c>` marks a value to change. Each mark takes
//! its choices in turn while the row's other marks keep their first.

use std::{
    cell::OnceCell,
    collections::{BTreeMap, BTreeSet},
    fmt::Debug,
};

use emberlane::Program;

use super::{
    Outcome,
    members::{Members, members},
    playthrough::Playthrough,
};
use crate::Image;

/// What the choices of a mark must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    /// Each plays in its own way: with other particles, quads, meshes, materials, pixels or events.
    Acts,
    /// For a row that is tried in several modes. Each is kept in the effect in all of them, if only as a
    /// property, and acts in at least one.
    ActsInSomeMode,
    /// All play alike, but the host reads something of its own from each, such as a name or a property.
    IsExposed,
    /// Each after the first adds a diagnostic that has a line.
    Warns,
    /// Each after the first acts, is exposed or warns.
    ActsOrWarns,
    /// All give one effect and no diagnostic, as the format's page has to say.
    Nothing,
}

/// What came of one choice.
#[derive(Debug)]
pub struct Trial {
    document: Option<Box<dyn Debug>>,
    compiled: Option<(Program, Vec<Image>)>,
    playthrough: OnceCell<Option<Playthrough>>,
    /// The messages of the diagnostics that have a line.
    messages: BTreeSet<String>,
}

impl Trial {
    /// `document` is the parsed form of the file that the row went into.
    #[track_caller]
    pub fn new(document: Outcome<impl Debug + 'static>, import: Outcome) -> Self {
        Self { document: document.value.map(|document| Box::new(document) as _), ..Self::of_import(import) }
    }

    /// For a row that went into a file that has no document, such as a sidecar.
    #[track_caller]
    pub fn of_import(Outcome { value, diagnostics }: Outcome) -> Self {
        let located = diagnostics.into_iter().filter(|diagnostic| diagnostic.position().is_some());
        Self {
            document: None,
            compiled: value.map(|it| (Program::compile(&it.effect).unwrap(), it.images)),
            playthrough: OnceCell::new(),
            messages: located.map(|diagnostic| diagnostic.message).collect(),
        }
    }

    fn played(&self) -> Option<Playthrough> {
        let play = || self.compiled.as_ref().map(|(program, images)| Playthrough::of(program, images));
        *self.playthrough.get_or_init(play)
    }

    fn plays_like(&self, other: &Self) -> bool {
        self.played().map(|played| played.shown) == other.played().map(|played| played.shown)
    }

    fn has_effect_of(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|it| it.compiled.as_ref().map(|it| (it.0.effect(), &it.1)));
        own == other
    }

    fn members(&self) -> Members {
        self.document.as_ref().map(|document| members(&format!("{document:#?}"))).unwrap_or_default()
    }
}

/// Runs a format's tables, and notes which members of its document they have changed.
#[derive(Debug, Default)]
#[must_use = "nothing fails before `finish`"]
pub struct Fields {
    rows: BTreeSet<String>,
    seen: BTreeSet<String>,
    changed: BTreeSet<String>,
    /// For each choice that has to act in some mode, whether it has.
    has_acted: BTreeMap<String, bool>,
    faults: Vec<String>,
}

impl Fields {
    /// Tries each mark of each line of `rows`. `load` makes a file of a row, and loads it.
    #[track_caller]
    pub fn check(&mut self, expect: Expect, load: impl Fn(&str) -> Trial, rows: &str) {
        for row in rows.lines().map(str::trim).filter(|row| !row.is_empty()) {
            // The marks are the odd pieces.
            let pieces: Vec<_> = row.split(['<', '>']).collect();
            assert!(pieces.len() >= 3 && row.contains('|'), "this row changes nothing: {row}");
            // Listing members is slow, and a row changes the same ones in every mode.
            let is_new = self.rows.insert(row.to_owned());
            for mark in (1..pieces.len()).step_by(2) {
                let texts: Vec<_> =
                    pieces[mark].split('|').map(|choice| spell(&pieces, mark, choice)).collect();
                let trials: Vec<_> = texts.iter().map(|text| load(text)).collect();
                for (index, trial) in trials.iter().enumerate().skip(1) {
                    if is_new {
                        self.note_changes(&trials[0].members(), &trial.members());
                    }
                    if expect == Expect::ActsInSomeMode {
                        let has_acted = self.has_acted.entry(format!("{}\n  to {}", texts[0], texts[index]));
                        let has_acted = has_acted.or_default();
                        *has_acted = *has_acted || holds(Expect::Acts, &trials[..index], trial);
                    }
                    if !holds(expect, &trials[..index], trial) {
                        let (before, after, messages) = (&texts[0], &texts[index], &trial.messages);
                        self.faults.push(format!("not {expect:?}: {before}\n  to {after}\n  {messages:?}"));
                    }
                }
            }
        }
    }

    /// Fails if a row did, or if the document has a member that no row changed: so a new field of the
    /// parser needs a row. `excused` names the members that no row can tell apart.
    #[track_caller]
    pub fn finish(mut self, excused: &[&str]) {
        let idle = self.has_acted.iter().filter(|(_, has_acted)| !**has_acted);
        self.faults.extend(idle.map(|(change, _)| format!("acts in no mode: {change}")));
        assert!(self.faults.is_empty(), "{}", self.faults.join("\n"));
        let unchanged: Vec<_> = self.seen.difference(&self.changed).collect();
        assert_eq!(unchanged, excused, "each member of the document needs a row");
    }

    /// A member that only came or went with its owner has not been tried by itself.
    fn note_changes(&mut self, before: &Members, after: &Members) {
        self.seen.extend(before.keys().chain(after.keys()).cloned());
        let changed = before.iter().filter(|&(name, values)| {
            after.get(name).is_some_and(|others| others.len() == values.len() && others != values)
        });
        self.changed.extend(changed.map(|(name, _)| name.clone()));
    }
}

/// The row with `choice` for one mark, and the first choice of each other.
fn spell(pieces: &[&str], mark: usize, choice: &str) -> String {
    let piece = |index: usize| match index % 2 {
        0 => pieces[index],
        _ if index == mark => choice,
        _ => pieces[index].split('|').next().unwrap_or_default(),
    };
    (0..pieces.len()).map(piece).collect()
}

fn holds(expect: Expect, earlier: &[Trial], trial: &Trial) -> bool {
    let first = &earlier[0];
    let differs = |is_like: fn(&Trial, &Trial) -> bool| {
        trial.compiled.is_some() && earlier.iter().all(|other| !is_like(trial, other))
    };
    let is_noticed = || differs(|trial, other| trial.played() == other.played());
    let warns = !trial.messages.is_subset(&first.messages);
    first.compiled.is_some()
        && match expect {
            Expect::Acts => differs(Trial::plays_like),
            Expect::ActsInSomeMode => differs(Trial::has_effect_of),
            Expect::IsExposed => trial.plays_like(first) && is_noticed(),
            Expect::Warns => warns,
            // An error here would more likely be a slip in the table.
            Expect::ActsOrWarns => warns && trial.compiled.is_some() || is_noticed(),
            Expect::Nothing => trial.has_effect_of(first) && trial.messages.is_empty(),
        }
}
