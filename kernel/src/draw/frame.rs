//! A copy of a view, for a render thread.

use alloc::vec::Vec;
use core::ops::Range;

use super::item::{Header, Runs};
use super::{Item, View};
use crate::Program;
use crate::storage::{Column, LANES, Vector};

/// Owns a copy of what a [`View`] shows, so that one thread can draw while another steps.
///
/// Keep a frame or two and copy into them in turn: they reuse their memory.
#[derive(Default)]
pub struct Frame {
    /// With each item, its range of `runs`.
    items: Vec<(Program, Header, Range<usize>)>,
    runs: Vec<Range<usize>>,
    vectors: Vec<Vector>,
}

impl Frame {
    /// An empty frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the frame's contents with the live particles of `view`.
    pub fn copy_from(&mut self, view: View<'_>) {
        self.items.clear();
        self.runs.clear();
        self.vectors.clear();
        for item in view.items() {
            let first_run = self.runs.len();
            for columns in item.runs() {
                let start = self.vectors.len() * LANES;
                self.runs.push(start..start + columns.len);
                let padded = super::Columns { len: columns.len.next_multiple_of(LANES), ..columns };
                for column in 0..columns.layout.trail.end {
                    self.vectors.extend_from_slice(padded.get(Column(column)));
                }
            }
            self.items.push((item.program.clone(), item.header, first_run..self.runs.len()));
        }
    }

    /// What was copied.
    pub fn view(&self) -> View<'_> {
        View::of_frame(self)
    }

    pub(super) fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.items.iter().map(|(program, header, runs)| Item {
            program,
            header: *header,
            runs: Runs::Copied { vectors: &self.vectors, runs: &self.runs[runs.clone()] },
        })
    }
}
