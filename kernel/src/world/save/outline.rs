//! What a save from version 2 on says of each program, so that its rows can be found again after an edit.

use alloc::{collections::BTreeMap, string::String, vec, vec::Vec};

use super::adopt::{Fit, Pairs};
use super::particles::{Tagged, columns_of, in_a_row};
use super::pipe::{Pipe, Piped};
use crate::compile::Program;
use crate::effect::fingerprint::word_of;
use crate::effect::{Emitter, Pool};

/// The most tags in a saved pool: far more than any pool has.
const MOST_TAGS: usize = 64;
/// The most columns under one tag: far more than any pool has.
const WIDEST: usize = 1 << 16;

/// A row of a table, as the hashes of its name and of its content.
#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    name: u64,
    pub content: u64,
}

#[derive(Default)]
pub(super) struct PoolOutline {
    row: Row,
    space: u64,
    capacity: u32,
    pub columns: Vec<Tagged>,
}

#[derive(Default)]
pub(super) struct Outline {
    pub key: String,
    pub fingerprint: u64,
    /// Sorted hashes of the parts of the emitters and pools. They tell apart effects that share a key.
    traits: Vec<u64>,
    schedules: Vec<Row>,
    emitters: Vec<Row>,
    /// The parameters. The content of each is the bits of its initial value.
    pub parameters: Vec<Row>,
    nodes: Vec<Row>,
    clips: Vec<Row>,
    pub pools: Vec<PoolOutline>,
}

impl Outline {
    pub fn of(program: &Program, fingerprint: u64) -> Self {
        let (effect, compiled, mut traits) = (program.effect(), program.compiled(), Vec::new());
        let named = |name: &String, content| Row { name: word_of(name), content };
        let emitters = effect.emitters.iter().map(|emitter| {
            let launch = Emitter { rate: 0.0.into(), bursts: Vec::new(), pool: 0, ..emitter.clone() };
            let parts = [word_of(&(&emitter.rate, &emitter.bursts)), word_of(&launch)];
            traits.extend(parts);
            named(&effect.pools[emitter.pool].name, word_of(&parts))
        });
        let emitters: Vec<_> = emitters.collect();
        let pools = effect.pools.iter().zip(&compiled.pools).map(|(pool, compiled)| {
            let Pool { name, look, draw, .. } = Pool::default();
            let motion = Pool { name, look, draw, ..pool.clone() };
            let parts = [word_of(&pool.look), word_of(&pool.draw), word_of(&motion)];
            traits.extend(parts);
            PoolOutline {
                row: named(&pool.name, word_of(&parts)),
                space: word_of(&pool.space),
                capacity: compiled.capacity,
                columns: columns_of(&compiled.code.layout),
            }
        });
        let pools = pools.collect();
        traits.sort_unstable();
        let schedules = compiled.schedules.iter().map(|schedule| {
            let emitter = emitters[usize::from(schedule.emitter)];
            Row { name: word_of(&(emitter.name, schedule.tag())), ..emitter }
        });
        let parameters =
            effect.parameters.iter().map(|known| named(&known.name, known.initial.to_bits().into()));
        Self {
            key: program.key().into(),
            fingerprint,
            traits,
            schedules: schedules.collect(),
            parameters: parameters.collect(),
            nodes: effect.nodes.iter().map(|node| named(&node.name, 0)).collect(),
            clips: effect.clips.iter().map(|clip| named(&clip.name, 0)).collect(),
            emitters,
            pools,
        }
    }

    /// The number of its traits that `today`'s effect lacks, and whether that is more than half.
    pub fn difference(&self, today: &Self) -> (usize, bool) {
        let lacking = self.traits.iter().filter(|known| today.traits.binary_search(known).is_err()).count();
        (lacking, 2 * lacking > self.traits.len())
    }

    pub fn fit(&self, today: &Self) -> Fit {
        let [saved, ours] =
            [self, today].map(|side| side.pools.iter().map(|pool| pool.row).collect::<Vec<_>>());
        let mut pools = pair(&saved, &ours, true);
        for (old, pool) in pools.iter_mut().zip(&today.pools) {
            old.take_if(|old| self.pools[*old].space != pool.space);
        }
        Fit {
            changed: self.fingerprint != today.fingerprint,
            schedules: pair(&self.schedules, &today.schedules, false),
            emitters: pair(&self.emitters, &today.emitters, true),
            parameters: pair(&self.parameters, &today.parameters, false),
            nodes: pair(&self.nodes, &today.nodes, false),
            clips: pair(&self.clips, &today.clips, false),
            pools,
            columns: self.pools.iter().map(|pool| pool.columns.clone()).collect(),
            capacities: self.pools.iter().map(|pool| pool.capacity).collect(),
        }
    }
}

/// Pairs the rows that are unchanged, then those that are only renamed if a table `has_content` enough to
/// tell, and then the edited ones by name. Edited namesakes pair in order, and only if they are as many as
/// before.
fn pair(saved: &[Row], today: &[Row], has_content: bool) -> Pairs {
    let (mut pairs, mut is_taken) = (vec![None; today.len()], vec![false; saved.len()]);
    for (by_name, by_content) in [(true, true), (!has_content, true), (true, false)] {
        let key = |row: &Row| (by_name.then_some(row.name), by_content.then_some(row.content));
        let mut groups = BTreeMap::<_, [Vec<usize>; 2]>::new();
        for (old, row) in saved.iter().enumerate().filter(|&(old, _)| !is_taken[old]) {
            groups.entry(key(row)).or_default()[0].push(old);
        }
        for (new, row) in today.iter().enumerate().filter(|&(new, _)| pairs[new].is_none()) {
            groups.entry(key(row)).or_default()[1].push(new);
        }
        for [olds, news] in groups.into_values().filter(|[olds, news]| by_content || olds.len() == news.len())
        {
            olds.into_iter().zip(news).for_each(|(old, new)| (pairs[new], is_taken[old]) = (Some(old), true));
        }
    }
    pairs
}

impl Pipe<'_> {
    pub fn outline(&mut self, outline: &mut Outline) -> Piped {
        let Outline { key, fingerprint, traits, schedules, emitters, parameters, nodes, clips, pools } =
            outline;
        self.text(key)?;
        self.u64(fingerprint)?;
        self.list(traits, 8, Self::u64)?;
        for table in [schedules, emitters, parameters, nodes, clips] {
            self.list(table, 16, Self::row)?;
        }
        self.list(pools, 32, |pipe, PoolOutline { row, space, capacity, columns }| {
            pipe.row(row)?;
            pipe.u64(space)?;
            pipe.u32(capacity)?;
            let mut widths: Vec<_> = columns.iter().map(|(tag, columns)| (*tag, columns.len())).collect();
            pipe.list(&mut widths, 12, |pipe, (tag, width)| {
                pipe.u64(tag).and_then(|()| pipe.index("column", width, WIDEST))
            })?;
            pipe.check("column", widths.len() <= MOST_TAGS).map(|()| *columns = in_a_row(widths.into_iter()))
        })
    }

    fn row(&mut self, Row { name, content }: &mut Row) -> Piped {
        self.u64(name).and_then(|()| self.u64(content))
    }
}
