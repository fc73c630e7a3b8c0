//! A controller's values: one at rest, or many over time.

use std::{ops::Deref, slice};

use emberlane_common::{Span, sort_by_time};

use super::Controller;

/// The numbers of one controller. Those past its [`width`](Controller::width) are 0.
pub type Value = [f32; 4];

/// A value at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Key {
    /// Seconds from the start of the animation.
    pub time: f32,
    /// The value at `time`.
    pub value: Value,
    /// The Bezier control point before the key, relative to `value`. It is 0 in a linear track.
    pub in_handle: Value,
    /// The Bezier control point after the key, relative to `value`. It is 0 in a linear track.
    pub out_handle: Value,
}

/// How a track runs from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// In a straight line, or along the shorter arc for an orientation.
    Linear,
    /// Along a cubic through the keys' handles.
    Bezier,
}

/// The keys of one controller on one node. A rest value is a track with one key, at time 0.
#[derive(Clone, Debug)]
pub struct Track {
    /// The quantity that the track sets.
    pub controller: Controller,
    /// How the value runs between keys.
    pub interpolation: Interpolation,
    /// The track's keyword, or its controller record in a binary model.
    pub span: Span,
    keys: Keys,
}

/// Most tracks are rest values, and an allocation for each would dominate parsing.
#[derive(Clone, Debug)]
enum Keys {
    One(Key),
    Many(Vec<Key>),
}

impl Track {
    pub(crate) fn constant(controller: Controller, value: Value, span: Span) -> Self {
        let keys = Keys::One(Key { value, ..Key::default() });
        Self { controller, interpolation: Interpolation::Linear, span, keys }
    }

    /// Sorts the keys. Without any there is no track.
    pub(crate) fn keyed(
        controller: Controller,
        interpolation: Interpolation,
        mut keys: Vec<Key>,
        span: Span,
    ) -> Option<Self> {
        sort_by_time(&mut keys, |key| key.time);
        let keys = match keys[..] {
            [] => return None,
            [key] => Keys::One(key),
            _ => Keys::Many(keys),
        };
        Some(Self { controller, interpolation, span, keys })
    }

    /// At least one key, in order of time. Keys with equal times keep the file's order.
    pub fn keys(&self) -> &[Key] {
        match &self.keys {
            Keys::One(key) => slice::from_ref(key),
            Keys::Many(keys) => keys,
        }
    }

    /// The value of the earliest key.
    pub fn first_value(&self) -> Value {
        self.keys()[0].value
    }
}

impl PartialEq for Track {
    fn eq(&self, other: &Self) -> bool {
        (self.controller, self.interpolation, self.keys())
            == (other.controller, other.interpolation, other.keys())
    }
}

/// A node's tracks: at most one for each controller, in the order of [`Controller::ALL`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tracks(pub(crate) Vec<Track>);

impl Tracks {
    /// The track of `controller`, if the file has one.
    pub fn get(&self, controller: Controller) -> Option<&Track> {
        self.0.binary_search_by_key(&controller, |track| track.controller).ok().map(|index| &self.0[index])
    }
}

impl Deref for Tracks {
    type Target = [Track];

    fn deref(&self) -> &[Track] {
        &self.0
    }
}
