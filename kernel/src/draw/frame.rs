//! A copy of a view, for a render thread.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::item::{Header, Runs};
use super::{Item, View};
use crate::compile::Program;
use crate::sim::OffloadedView;
use crate::storage::{Column, LANES, Vector};

/// Owns a copy of what a [`View`] shows, so that one thread can draw while another steps.
///
/// Keep a frame or two and copy into them in turn: they reuse their memory.
#[derive(Default)]
pub struct Frame {
    /// With each item, its range of `runs`, and its runner if it is offloaded.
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
            let padded = super::Columns { len: columns.len.next_multiple_of(LANES), ..columns };
            for column in 0..columns.layout.trail.end {
                self.vectors.extend_from_slice(padded.get(Column(column)));
            }
        }
        let shown = if let Runs::Offloaded(shown) = item.runs { Some(shown.clone()) } else { None };
        self.items.push((item.program.clone(), item.header, first_run..self.runs.len(), shown));
    }

    /// What was copied.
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
}

impl fmt::Debug for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Frame").field("items", &self.items.len()).finish_non_exhaustive()
    }
}
