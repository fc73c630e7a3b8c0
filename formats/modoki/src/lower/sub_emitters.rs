//! Other effects, as further pools that links fire.

use std::collections::HashMap;

use emberlane::{
    effect::{Action, Emitter, Link, Pool, Trigger},
    limits::MAX_ROWS,
};
use emberlane_common::{AssetPath, Budget, Code, Quoted};

use super::{Lowering, check::Check};
use crate::{
    document::{self, Document, Field, SubEmitter},
    parse,
    references::Kind,
};

/// The effects that a parent refers to. Each is read and lowered once, however often it is named.
struct Children<'a> {
    parent: &'a Document,
    /// The parent is first, since it may name itself.
    lowered: Vec<(Pool, Emitter)>,
    /// `None` for a file with an error.
    index_of_path: HashMap<AssetPath, Option<usize>>,
    index_of_reference: HashMap<&'a str, usize>,
}

impl Lowering<'_, '_> {
    /// Gives each entry a pool, an idle emitter and a link. `own` is the parent's pool and emitter.
    pub(super) fn add_sub_emitters(
        &mut self,
        parent: &Document,
        own: (Pool, Emitter),
        mut budget: Budget,
    ) -> Option<()> {
        let Some(entries) = &parent.sub_emitters else { return Some(()) };
        self.check(parent).report.fits(entries, entries.len(), MAX_ROWS - 1, "entries").then_some(())?;
        let mut children = Children {
            parent,
            lowered: vec![own],
            index_of_path: self.context.location.clone().map(|path| (path, Some(0))).into_iter().collect(),
            index_of_reference: parent
                .id
                .iter()
                .filter(|id| !id.is_empty())
                .map(|id| (id.as_str(), 0))
                .collect(),
        };
        for entry in entries.iter() {
            let Some(trigger) = trigger(entry) else { continue };
            let Some(index) = self.child(&entry.effect, &mut children) else { continue };
            let (child, limits) = (&children.lowered[index], self.context.limits);
            let row = self.effect.pools.len();
            let mut check = self.check(parent);
            budget.add_values(child, &limits, entry.effect.span, &mut check.report)?;
            let link = link(entry, trigger, row, &mut check);

            let (pool, mut emitter) = child.clone();
            emitter.pool = row;
            self.effect.pools.push(pool);
            self.effect.emitters.push(emitter);
            self.effect.links.push(link);
            self.places.push(entry.effect.span);
        }
        Some(())
    }

    /// The index in `children` of the effect that `reference` names. `None` comes with a diagnostic.
    fn child<'a>(&mut self, reference: &'a Field<String>, children: &mut Children<'a>) -> Option<usize> {
        if let Some(&index) = children.index_of_reference.get(reference.as_str()) {
            return Some(index);
        }
        let folder = self.own_folder();
        let assets = &mut self.context.assets;
        let file = self.finder.read(Kind::Effect, reference, &folder, assets);
        let file = match file.and_then(|file| assets.admit_text(file)) {
            Ok(file) => file,
            Err(cause) => {
                let message = format_args!("skipping the effect {}: {cause}", Quoted(reference));
                self.check(children.parent).report.warn(
                    Code::MISSING_ASSET.or_over_limit(&cause),
                    reference.span,
                    message,
                );
                return None;
            }
        };
        let index = (*children.index_of_path.entry(file.path).or_insert_with_key(|path| {
            let shown = self.context.assets.source().display_path(path);
            let document = parse(shown, &file.bytes, &self.context.limits, &mut self.context.diagnostics)?;
            children.lowered.push(self.particles(&document, &path.parent())?);
            Some(children.lowered.len() - 1)
        }))?;
        children.index_of_reference.insert(reference, index);
        Some(index)
    }
}

fn trigger(entry: &SubEmitter) -> Option<Trigger> {
    match *entry.trigger {
        document::Trigger::Birth => Some(Trigger::Birth),
        document::Trigger::Death => Some(Trigger::Death),
        document::Trigger::Unknown(_) => None,
    }
}

fn link(entry: &SubEmitter, trigger: Trigger, emitter: usize, check: &mut Check<'_>) -> Link {
    let count = entry.count.map_or(8, |count| check.whole(&count, 1.0));
    let inherit_velocity = check.number_or(&entry.inherit_velocity, 0.0);
    let mut link = Link::new(0, trigger, Action::emit(emitter, count, inherit_velocity));
    if let Some(chance) = &entry.probability {
        if **chance > 1.0 {
            check.report.repaired(chance, "is above 1; using 1");
        }
        link.probability = check.at_least(&chance.with(chance.min(1.0)), 0.0);
    }
    link
}
