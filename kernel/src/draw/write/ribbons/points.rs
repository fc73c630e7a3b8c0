//! The points of strips, in memory and in registers.

use alloc::vec::Vec;
use core::ops::Range;

use crate::base::{Floats, Simd, Vec3s};
use crate::draw::write::rows::{gather, load};

/// The points past a row's end that vector code may read.
pub(super) const SLACK: usize = 33;
/// Squared lengths are cut to this, so that sums of lengths stay finite.
pub(super) const LONGEST_SQUARED: f32 = 1e36;

pub(super) type Four = [f32; 4];

/// The points of some strips, end to end and in the world.
#[derive(Debug, Default)]
pub(super) struct Row {
    /// The position, and the factor on the width.
    pub places: Vec<Four>,
    pub colors: Vec<Four>,
    /// The normal of a flat ribbon or the way from base to tip, and then the X in a tiled texture. Others leave it unset.
    pub surfaces: Vec<Four>,
    /// Where each strip ends.
    pub ends: Vec<usize>,
}

impl Row {
    /// The places, colours and surfaces of some points, for which it grows.
    #[inline(always)]
    pub fn points(&mut self, first: usize, len: usize) -> [&mut [Four]; 3] {
        let Self { places, colors, surfaces, .. } = self;
        if places.len() < first + len + SLACK {
            for list in [&mut *places, colors, surfaces] {
                list.resize(first + len + SLACK, [0.0; 4]);
            }
        }
        [&mut places[first..][..len], &mut colors[first..][..len], &mut surfaces[first..][..len]]
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.ends.last().map_or(0, |&end| end)
    }

    #[inline(always)]
    pub fn strips(&self) -> impl Iterator<Item = Range<usize>> {
        self.ends.iter().scan(0, |start, &end| Some(core::mem::replace(start, end)..end))
    }
}

/// A register of places, colours or surfaces.
#[derive(Clone, Copy)]
pub(super) struct Points<S: Simd> {
    pub vector: Vec3s<S>,
    pub number: Floats<S>,
}

impl<S: Simd> Points<S> {
    #[inline(always)]
    pub fn new([x, y, z, number]: [Floats<S>; 4]) -> Self {
        Self { vector: Vec3s::new(x, y, z), number }
    }

    #[inline(always)]
    pub fn words(self) -> [Floats<S>; 4] {
        [self.vector.x, self.vector.y, self.vector.z, self.number]
    }

    /// Those of `list` from the one at `first`.
    #[inline(always)]
    pub fn read(simd: S, list: &[Four], first: usize) -> Self {
        let points = &list[first..][..S::WIDTH];
        // Only at this width is it cheaper to take whole registers apart.
        Self::new(if S::WIDTH == 16 {
            let whole = {
                #[inline(always)]
                |index: usize| load(simd, &points.as_flattened()[index * S::WIDTH..]).register
            };
            let ((xz, yw), (next_xz, next_yw)) =
                (simd.unzip(whole(0), whole(1)), simd.unzip(whole(2), whole(3)));
            let ((x, z), (y, w)) = (simd.unzip(xz, next_xz), simd.unzip(yw, next_yw));
            [Floats::new(simd, x), Floats::new(simd, y), Floats::new(simd, z), Floats::new(simd, w)]
        } else {
            gather(
                simd,
                #[inline(always)]
                |lane| points[lane],
            )
        })
    }
}

#[inline(always)]
pub(super) fn length<S: Simd>(way: Vec3s<S>) -> Floats<S> {
    way.dot(way).min(LONGEST_SQUARED).sqrt()
}

/// The root mean square of the ways of a blade's two edges, since it may `turn` about its middle.
#[inline(always)]
pub(super) fn blade_length<S: Simd>(way: Vec3s<S>, turn: Vec3s<S>) -> Floats<S> {
    (way.dot(way) + turn.dot(turn) * 0.25).min(LONGEST_SQUARED).sqrt()
}
