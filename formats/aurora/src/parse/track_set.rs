//! Collecting one node's tracks.

use std::mem;

use emberlane_common::{Code, Span};

use super::checks::{Checks, Parsed};
use crate::document::{Controller, Interpolation, Key, Track, Tracks};

/// The two parts of a model that hold nodes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Section {
    Geometry,
    Animation,
}

/// A slot for each controller, so that the last repeat wins and the tracks come out in order. It is
/// reused from node to node.
pub(super) struct TrackSet {
    slots: Vec<Option<Track>>,
    /// A bit for each slot in use, since most nodes use few.
    filled: u64,
}

const _: () = assert!(Controller::ALL.len() <= u64::BITS as usize);

impl TrackSet {
    pub fn new() -> Self {
        Self { slots: vec![None; Controller::ALL.len()], filled: 0 }
    }

    pub fn insert(&mut self, track: Track) {
        let slot = track.controller as usize;
        self.slots[slot] = Some(track);
        self.filled |= 1 << slot;
    }

    /// Adds a list of keys, of which the geometry keeps only the earliest. An empty list changes nothing.
    pub fn insert_keys(&mut self, list: KeyList, section: Section, checks: &mut Checks<'_>) {
        let KeyList { controller, mut interpolation, mut keys, span } = list;
        if controller == Controller::Orientation && interpolation == Interpolation::Bezier && !keys.is_empty()
        {
            let message = "an orientation takes the shorter arc between keys; ignoring its Bezier handles";
            checks.report.warn(Code::NO_EFFECT, span, message);
            interpolation = Interpolation::Linear;
            keys.iter_mut().for_each(|key| *key = Key { time: key.time, value: key.value, ..Key::default() });
        }
        let Some(track) = Track::keyed(controller, interpolation, keys, span) else { return };
        if section == Section::Animation {
            return self.insert(track);
        }
        if track.keys().len() > 1 {
            let message =
                format_args!("`{}` has keys outside an animation; using the first", controller.name());
            checks.report.warn(Code::NO_EFFECT, span, message);
        }
        self.insert(Track::constant(controller, track.first_value(), span));
    }

    /// The tracks of the node at `span`. The set is then empty.
    pub fn take(&mut self, span: Span, checks: &mut Checks<'_>) -> Parsed<Tracks> {
        let mut filled = mem::take(&mut self.filled);
        let count = filled.count_ones() as usize;
        checks.reserve::<Track>(count, span)?;
        let mut tracks = Vec::with_capacity(count);
        while filled != 0 {
            tracks.extend(self.slots[filled.trailing_zeros() as usize].take());
            filled &= filled - 1;
        }
        Ok(Tracks(tracks))
    }
}

/// Keys as a file lists them: in any order, and perhaps none.
pub(super) struct KeyList {
    pub controller: Controller,
    pub interpolation: Interpolation,
    pub keys: Vec<Key>,
    pub span: Span,
}
