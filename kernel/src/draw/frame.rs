//! A copy of a view, for a render thread or with the particles of offloaded pools.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::item::{Header, Runs};
use super::{Columns, Item, View};
use crate::compile::Program;
use crate::sim::{OffloadedView, Runner};
use crate::storage::{Column, LANES, Vector};

/// Owns a copy of what a [`View`] shows, so that one thread can draw while another steps.
///
/// Keep a frame or two and copy into them in turn: they reuse their memory.
#[derive(Default)]
pub struct Frame {
    /// Each item's program, header and range of `runs`, and its runner if it is offloaded.
    pub(super) items: Vec<(Program, Header, Range<usize>, Option<OffloadedView>)>,
    pub(super) runs: Vec<Range<usize>>,
    pub(super) vectors: Vec<Vector>,
}

impl Frame {
    /// An empty frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the frame's contents with the live particles of `view`.
    pub fn copy_from(&mut self, view: View<'_>) {
        self.clear();
        view.items().for_each(|item| self.push(&item));
    }

    pub(super) fn clear(&mut self) {
        self.items.clear();
        self.runs.clear();
        self.vectors.clear();
    }

    pub(super) fn push(&mut self, item: &Item<'_>) {
        let first_run = self.runs.len();
        for columns in item.runs() {
            let start = self.vectors.len() * LANES;
            self.runs.push(start..start + columns.len);
            let padded = Columns { len: columns.len.next_multiple_of(LANES), ..columns };
            for column in 0..columns.layout.trail.end {
                self.vectors.extend_from_slice(padded.get(Column(column)));
            }
        }
        let shown = if let Runs::Offloaded(shown) = item.runs { Some(shown.clone()) } else { None };
        self.items.push((item.program.clone(), item.header, first_run..self.runs.len(), shown));
    }

    /// A view of what was copied.
    pub fn view(&self) -> View<'_> {
        View::of_frame(self)
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.items.iter().map(|(program, header, runs, shown)| Item {
            program,
            header: *header,
            runs: match shown {
                Some(shown) => Runs::Offloaded(shown),
                None => Runs::Copied { vectors: &self.vectors, runs: &self.runs[runs.clone()] },
            },
        })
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
            self.items.push((item.program.clone(), header, first_run..self.runs.len(), None));
        }
    }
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
        if item.is_offloaded() { frame.push_read(&item, &read(&item)?) } else { frame.push(&item) }
    }
    Ok(())
}
