//! A copy of a view, for a render thread or with the particles of offloaded pools.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use glam::Vec2;

use super::item::{Header, Runs};
use super::{Columns, Item, View};
use crate::compile::Program;
use crate::effect::{Geometry, Order};
use crate::sim::{OffloadedView, Runner};
use crate::storage::{Column, LANES, Vector};

/// Owns a copy of what a [`View`] shows, so that one thread can draw while another steps.
///
/// Keep a frame or two and copy into them in turn: they reuse their memory.
#[derive(Default)]
pub struct Frame {
    pub(super) items: Vec<Copied>,
    pub(super) runs: Vec<Range<usize>>,
    pub(super) vectors: Vec<Vector>,
}

/// What a frame keeps of one item.
pub(super) struct Copied {
    program: Program,
    header: Header,
    /// Indices into the frame's runs.
    runs: Range<usize>,
    /// A bit for each column of state that has been left out.
    omitted: u32,
    offloaded: Option<OffloadedView>,
}

impl Frame {
    /// An empty frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the frame's contents with the live particles of `view`.
    pub fn copy_from(&mut self, view: View<'_>) {
        self.clear();
        view.items().for_each(|item| self.push(&item, unread_columns(&item, None)));
    }

    /// Like [`Frame::copy_from`], but copies only what it takes to draw the items that `is_wanted` passes, such as
    /// those that a camera [may see](super::ViewOptions::may_see).
    ///
    /// Pools that draw nothing are left out. Velocities, ages, lives and ids read as 0, except where drawing the pool
    /// takes them, and attributes may. Set `advances` to keep the velocities that [`View::advanced`] needs.
    pub fn copy_drawn(
        &mut self,
        view: View<'_>,
        advances: bool,
        mut is_wanted: impl FnMut(&Item<'_>) -> bool,
    ) {
        self.clear();
        for item in view.items().filter(|item| item.shows() && is_wanted(item)) {
            self.push(&item, unread_columns(&item, Some(advances || item.lead() != 0.0)));
        }
    }

    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.runs.clear();
        self.vectors.clear();
    }

    fn push(&mut self, item: &Item<'_>, omitted: u32) {
        let first_run = self.runs.len();
        for columns in item.runs() {
            let start = self.vectors.len() * LANES;
            self.runs.push(start..start + columns.len);
            let padded = Columns { len: columns.len.next_multiple_of(LANES), ..columns };
            for column in
                (0..columns.layout.trail.end).filter(|&column| column >= 32 || omitted >> column & 1 == 0)
            {
                self.vectors.extend_from_slice(padded.get(Column(column)));
            }
        }
        let offloaded = if let Runs::Offloaded(shown) = item.runs { Some(shown.clone()) } else { None };
        let (program, runs) = (item.program.clone(), first_run..self.runs.len());
        let has_velocity = omitted >> Column::VELOCITY[0].0 & 1 == 0;
        let header =
            Header { playback: if has_velocity { item.header.playback } else { 0.0 }, ..item.header };
        self.items.push(Copied { program, header, runs, omitted, offloaded });
    }

    /// A view of what was copied.
    pub fn view(&self) -> View<'_> {
        View::of_frame(self)
    }

    #[inline]
    pub(super) fn item(&self, index: usize) -> Option<Item<'_>> {
        let &Copied { ref program, header, ref runs, omitted, ref offloaded } = self.items.get(index)?;
        let copied = Runs::Copied { vectors: &self.vectors, runs: &self.runs[runs.clone()], omitted };
        Some(Item { program, header, runs: offloaded.as_ref().map_or(copied, Runs::Offloaded) })
    }

    fn push_read(&mut self, item: &Item<'_>, words: &[u32]) {
        let (columns, first_run) = (item.program.pool(item.pool()).code.layout.trail.end, self.runs.len());
        for run in words.chunks(columns * Columns::MAX_LEN) {
            let column = |index: usize| &run[index * (run.len() / columns)..][..run.len() / columns];
            let lives = column(Column::LIFE.0);
            let live =
                |index| column(index).iter().zip(lives).filter(|(_, life)| f32::from_bits(**life) >= 0.0);
            let (start, len) = (self.vectors.len() * LANES, live(0).count());
            self.runs.push(start..start + len);
            for index in 0..columns {
                let first = self.vectors.len();
                self.vectors.resize(first + len.div_ceil(LANES), Vector::ZERO);
                let lanes: &mut [u32] = bytemuck::cast_slice_mut(&mut self.vectors[first..]);
                lanes.iter_mut().zip(live(index)).for_each(|(lane, (&word, _))| *lane = word);
            }
        }
        let len = self.runs[first_run..].iter().map(ExactSizeIterator::len).sum();
        if len > 0 {
            let header = Header { len, ..item.header };
            let (program, runs) = (item.program.clone(), first_run..self.runs.len());
            self.items.push(Copied { program, header, runs, omitted: 0, offloaded: None });
        }
    }
}

/// A bit for each of an item's first 32 columns that is state which no host can read. If it is only to be drawn, with
/// or without `velocities`, there is also one for each that drawing does not read.
fn unread_columns(item: &Item<'_>, velocities: Option<bool>) -> u32 {
    let (layout, draw) = (&item.program.pool(item.pool()).code.layout, item.draw());
    let is_chain = draw.is_chain();
    let is_sorted = is_chain || item.passes().iter().any(|pass| pass.is_sorted);
    let (scrolls, has_random_axis) = match draw.geometry {
        Geometry::Sprite(sprite) => (sprite.scroll != Vec2::ZERO, false),
        Geometry::Model(model) => (false, model.random_axis),
        _ => (false, false),
    };
    let by_life = is_sorted && matches!(draw.order, Order::MostSpentFirst | Order::LeastSpentFirst);
    let singles = [
        (Column::AGE, is_sorted || scrolls),
        (Column::LIFE, by_life || (is_chain && draw.ribbon().is_some())),
        (Column::ID, is_sorted || has_random_axis),
    ];
    let singles = singles.map(|(column, is_drawn)| (is_drawn || velocities.is_none()).then_some(column));
    let vectors = [
        Some(Column::POSITION),
        velocities.unwrap_or(true).then_some(Column::VELOCITY),
        layout.axis(),
        layout.tail(),
    ];
    let read = singles
        .into_iter()
        .chain([layout.number(), layout.strand(), layout.distance()])
        .flatten()
        .chain(vectors.into_iter().flatten().flatten());
    let declared = layout.declared.iter().flat_map(|it| it.columns()).filter(|_| velocities.is_none());
    let bit = |column: usize| if column < 32 { 1 << column } else { 0 };
    let state = u32::MAX >> 32_usize.saturating_sub(layout.state_end);
    read.map(usize::from).chain(declared).fold(state, |unread, column| unread & !bit(column))
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("items", &self.items.len()).finish_non_exhaustive()
    }
}

/// The runner of an offloaded item, and what it returned for the sub-step that the item shows.
pub fn runner_of<'a>(item: &Item<'a>) -> Option<(&'a dyn Runner, u64)> {
    if let Runs::Offloaded(shown) = item.runs { Some((&*shown.runner, shown.mark)) } else { None }
}

/// Like [`Frame::copy_from`], but each offloaded item gets the particles that `read` returns for it.
///
/// The particles are runs of [`Columns::MAX_LEN`] lanes, the last of which may be shorter. Each has the
/// [recipe's columns](crate::offload::Recipe::columns) end to end. A lane whose life is below 0 is free.
///
/// # Errors
/// The first error that `read` returns. The frame then has the items before that one.
pub fn copy_view<E>(
    view: View<'_>,
    frame: &mut Frame,
    mut read: impl FnMut(&Item<'_>) -> Result<Vec<u32>, E>,
) -> Result<(), E> {
    frame.clear();
    for item in view.items() {
        if item.is_offloaded() {
            frame.push_read(&item, &read(&item)?)
        } else {
            frame.push(&item, unread_columns(&item, None))
        }
    }
    Ok(())
}
