//! The checks on one number, index or curve, and on nodes and clips.

use alloc::vec::Vec;

use glam::{Quat, Vec2, Vec3, Vec4};

use super::Checked;
use crate::base::{Interval, MAX_ANIMATED, MAX_KEYS, MAX_MAGNITUDE, MAX_ROWS, snap};
use crate::effect::validate::{Problem, Row};
use crate::effect::{Clip, Formula, Key, Node, Segment, Span, Term, Track};

/// Something that is made of floats.
pub(crate) trait Numbers {
    fn each(&mut self, visit: &mut impl FnMut(&mut f32) -> Checked) -> Checked;
}

impl Numbers for f32 {
    fn each(&mut self, visit: &mut impl FnMut(&mut f32) -> Checked) -> Checked {
        visit(self)
    }
}

impl Numbers for Interval {
    fn each(&mut self, visit: &mut impl FnMut(&mut f32) -> Checked) -> Checked {
        visit(&mut self.min).and_then(|()| visit(&mut self.max))
    }
}

macro_rules! through_items {
    ($($list:ty),*) => {$(
        impl<T: Numbers> Numbers for $list {
            fn each(&mut self, visit: &mut impl FnMut(&mut f32) -> Checked) -> Checked {
                self.iter_mut().try_for_each(|item| item.each(visit))
            }
        }
    )*};
}
through_items!([T; 2], [T; 3], [T; 4], Option<T>, Vec<T>);

macro_rules! through_arrays {
    ($($vector:ident),*) => {$(
        impl Numbers for $vector {
            fn each(&mut self, visit: &mut impl FnMut(&mut f32) -> Checked) -> Checked {
                let mut parts = self.to_array();
                parts.each(visit).map(|()| *self = Self::from_array(parts))
            }
        }
    )*};
}
through_arrays!(Vec2, Vec3, Vec4, Quat);

/// The lengths of the tables that any row may point into.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub nodes: usize,
    pub parameters: usize,
    pub signals: usize,
    pub textures: usize,
    pub meshes: usize,
}

/// Checks the fields of one row.
#[derive(Clone, Copy)]
pub(crate) struct Checker {
    pub(super) row: Row,
    pub(super) counts: Counts,
}

impl Checker {
    pub fn require(self, holds: bool, field: &'static str, problem: Problem) -> Checked {
        if holds { Ok(()) } else { Err(self.row.error(field, problem)) }
    }

    /// Requires that a field goes with the others, and gives the `reason` if it does not.
    pub fn agrees(self, holds: bool, field: &'static str, reason: &'static str) -> Checked {
        self.require(holds, field, Problem::Conflict(reason))
    }

    pub fn numbers(self, field: &'static str, numbers: &mut impl Numbers) -> Checked {
        self.at_least(field, numbers, -MAX_MAGNITUDE)
    }

    pub fn at_least(self, field: &'static str, numbers: &mut impl Numbers, min: f32) -> Checked {
        self.within(field, numbers, min, MAX_MAGNITUDE)
    }

    pub fn within(self, field: &'static str, numbers: &mut impl Numbers, min: f32, max: f32) -> Checked {
        numbers.each(&mut |number| {
            self.require(number.abs() <= MAX_MAGNITUDE, field, Problem::NotFinite(*number))?;
            *number = snap(*number);
            let range = Problem::OutOfRange { value: (*number).into(), min: min.into(), max: max.into() };
            self.require((min..=max).contains(number), field, range)
        })
    }

    /// Checks the constants of an expression.
    pub fn formula(self, field: &'static str, formula: &mut Formula) -> Checked {
        formula.0.iter_mut().try_for_each(|term| match term {
            Term::Number(number) => self.numbers(field, number),
            Term::Vector(vector) => self.numbers(field, vector),
            Term::Curve(curve) => self.keys(field, &mut curve.keys),
            Term::Gradient(curve) => self.keys(field, &mut curve.keys),
            _ => Ok(()),
        })
    }

    /// Checks a plain number or range. Any other expression is clamped when it is worked out.
    pub fn plain_at_least(self, field: &'static str, formula: &Formula, min: f32) -> Checked {
        self.at_least(field, &mut formula.as_interval(), min)
    }

    pub fn radii(self, field: &'static str, Span { min, max }: &Span) -> Checked {
        self.plain_at_least(field, min, 0.0).and(self.plain_at_least(field, max, 0.0))
    }

    pub fn count(self, field: &'static str, count: usize, min: usize, max: usize) -> Checked {
        let range = Problem::OutOfRange { value: count as f64, min: min as f64, max: max as f64 };
        self.require((min..=max).contains(&count), field, range)
    }

    pub fn index(self, field: &'static str, index: usize, rows: usize) -> Checked {
        self.require(index < rows, field, Problem::NoSuchRow(index))
    }

    pub fn nodes(self, field: &'static str, nodes: impl IntoIterator<Item = usize>) -> Checked {
        nodes.into_iter().try_for_each(|node| self.index(field, node, self.counts.nodes))
    }

    pub fn keys<T: Numbers>(self, field: &'static str, keys: &mut [Key<T>]) -> Checked {
        self.count(field, keys.len(), 1, MAX_KEYS)?;
        for key in &mut *keys {
            self.numbers(field, &mut key.time)?;
            self.numbers(field, &mut key.value)?;
            if let Segment::Cubic(first, second) = &mut key.segment {
                self.numbers(field, first)?;
                self.numbers(field, second)?;
            }
        }
        self.require(keys.is_sorted_by(|a, b| a.time <= b.time), field, Problem::Unsorted)
    }

    pub fn tree_node(self, node: &mut Node, index: usize) -> Checked {
        self.agrees(node.parent.is_none_or(|parent| parent < index), "parent", "it must be an earlier node")?;
        self.numbers("position", &mut node.position)?;
        self.numbers("rotation", &mut node.rotation)?;
        self.numbers("scale", &mut node.scale)
    }

    pub fn clip(self, clip: &mut Clip) -> Checked {
        self.at_least("duration", &mut clip.duration, 0.0)?;
        self.numbers("transition", &mut clip.transition)?;
        self.count("cues", clip.cues.len(), 0, MAX_ROWS)?;
        for cue in &mut clip.cues {
            self.within("cues.time", &mut cue.time, 0.0, clip.duration)?;
            self.index("cues.signal", cue.signal, self.counts.signals)?;
        }
        self.require(clip.cues.is_sorted_by(|a, b| a.time <= b.time), "cues", Problem::Unsorted)?;
        self.count("tracks", clip.tracks.len(), 0, MAX_ANIMATED)?;
        clip.tracks.iter_mut().try_for_each(|track| match track {
            Track::Parameter(index, keys) => {
                self.index("tracks", *index, self.counts.parameters).and(self.keys("tracks", keys))
            }
            Track::Position(node, keys) => self.nodes("tracks", [*node]).and(self.keys("tracks", keys)),
            Track::Rotation(node, keys) => self.nodes("tracks", [*node]).and(self.keys("tracks", keys)),
            Track::Scale(node, keys) => self.nodes("tracks", [*node]).and(self.keys("tracks", keys)),
        })
    }
}
