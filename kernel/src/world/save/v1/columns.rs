//! The columns of version 1, which has no tags for them.

use alloc::vec::Vec;

use super::super::particles::{SavedPool, Tagged, in_a_row};
use crate::effect::fingerprint::word_of;
use crate::storage::{Column, Layout};

/// The tags that every pool has, with their numbers of columns. This list and the next never change.
const ALWAYS: [(&str, usize); 5] = [("position", 3), ("velocity", 3), ("age", 1), ("life", 1), ("id", 1)];
/// The tags that a pool may have. They follow [`ALWAYS`] in this order, and then comes the trail.
#[rustfmt::skip]
const OPTIONAL: [(&str, usize); 9] = [
    ("heading", 1), ("turn", 1), ("scale", 1), ("number", 1), ("carrier", 1), ("moves", 1),
    ("birthplace", 3), ("axis", 3), ("tail", 3),
];

/// A bit for each of [`OPTIONAL`] that a pool has.
type Set = u32;

fn members(set: Set) -> impl Iterator<Item = (&'static str, usize)> + Clone {
    OPTIONAL.into_iter().zip(0..).filter(move |(_, bit)| set >> bit & 1 == 1).map(|(member, _)| member)
}

fn set_of(layout: &Layout) -> Set {
    // The turn that a particle took from its emitter is now an attribute.
    let tags = layout
        .tagged()
        .map(|(tag, _)| tag)
        .chain(layout.declared.iter().map(|it| &*it.name).filter(|&name| name == "turn"));
    tags.filter_map(|tag| OPTIONAL.iter().position(|known| known.0 == tag)).fold(0, |set, bit| set | 1 << bit)
}

fn width_of(set: Set) -> usize {
    Column::ALWAYS + members(set).map(|(_, width)| width).sum::<usize>()
}

/// The number of columns that version 1 has for such a pool.
pub(super) fn width(layout: &Layout) -> usize {
    width_of(set_of(layout)) + layout.trail.len()
}

/// The columns of a saved pool that has `width` of them and is to have today's `layout`. If they are not the
/// layout's own, they are the most similar that suit the values. Any that are left in doubt are left out.
pub(super) fn identify(saved: &SavedPool<'_>, width: usize, layout: &Layout) -> Vec<Tagged> {
    let expected = set_of(layout);
    let columns = |set: Set| {
        let trail = width.checked_sub(width_of(set)).filter(|trail| trail % 3 == 0 && *trail != 3)?;
        let tags = ALWAYS.into_iter().chain(members(set)).chain([("trail", trail)]);
        let columns = in_a_row(tags.clone().map(|(tag, width)| (word_of(tag), width)));
        let is_suited = tags.zip(&columns).all(|((tag, _), (_, columns))| suits(saved, tag, columns.start));
        is_suited.then_some(((set ^ expected).count_ones() + u32::from(trail != layout.trail.len()), columns))
    };
    if let Some((0, columns)) = columns(expected) {
        return columns;
    }
    let all: Vec<_> = (0..1 << OPTIONAL.len()).filter_map(columns).collect();
    let least = all.iter().map(|(difference, _)| *difference).min();
    let best =
        all.into_iter().filter(|(difference, _)| Some(*difference) == least).map(|(_, columns)| columns);
    best.reduce(|kept, other| kept.into_iter().filter(|tagged| other.contains(tagged)).collect())
        .unwrap_or_else(|| in_a_row(ALWAYS.into_iter().map(|(tag, width)| (word_of(tag), width))))
}

/// Whether the first particle's values from this column on could be those of `tag`.
fn suits(saved: &SavedPool<'_>, tag: &str, first: usize) -> bool {
    let Some(slab) = saved.slabs.iter().find(|saved| saved.slab.live > 0) else { return true };
    let float = |part: usize| slab.words(first + part).next().map_or(0.0, f32::from_bits);
    match tag {
        // A count reads as a denormal, which no float of a particle's is.
        "heading" | "turn" | "scale" => float(0).is_normal() || float(0) == 0.0,
        "axis" => ((0..3).map(|part| float(part) * float(part)).sum::<f32>() - 1.0).abs() < 0.01,
        _ => true,
    }
}
