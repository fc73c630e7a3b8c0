//! A smooth curve through a ribbon's knots.
//!
//! It is a Catmull-Rom spline with the chords for its parameter. No tangent is longer than its segment, so it makes no
//! loops, and a segment that shrinks to nothing fades from its neighbours' shapes.
//! [`Item::bounds`](crate::draw::Item::bounds) allows for how far it can swing out.

use glam::{Vec3, Vec4};

use super::points::{Four, Points, Row, blade_length, length};
use super::{Across, Style};
use crate::base::{Floats, Simd, Vec3s, pass};
use crate::draw::write::rows::transpose_some;

/// One segment in each lane. The vector of its points follows the curve, and their number changes evenly.
pub(super) struct Cubic<S: Simd> {
    from: Points<S>,
    to: Points<S>,
    /// How the tangent at each end differs from the chord.
    bends: [Vec3s<S>; 2],
}

impl<S: Simd> Cubic<S> {
    #[inline(always)]
    pub fn straight(from: Points<S>, to: Points<S>) -> Self {
        Self { from, to, bends: [from.number.simd.splat3(Vec3::ZERO); 2] }
    }

    /// Joins the middle two `knots`, given the `lengths` of all three [`chords`].
    #[inline(always)]
    pub fn new(knots: [Points<S>; 4], lengths: [Floats<S>; 3]) -> Self {
        let [before, own, after] = chords(knots);
        let early = lengths[1] / (lengths[1] + lengths[0] + f32::MIN_POSITIVE);
        let late = lengths[1] / (lengths[1] + lengths[2] + f32::MIN_POSITIVE);
        Self {
            from: knots[1],
            to: knots[2],
            bends: [(before + own) * early - own, (own + after) * late - own],
        }
    }

    /// Writes the starts of so many even `steps` along the segments of some `lanes`, whose points are `stride` apart.
    #[inline(always)]
    pub fn write(&self, steps: usize, lanes: usize, points: &mut [Four], stride: usize) {
        let (&Self { from, to, bends: [leaving, arriving] }, share) = (self, 1.0 / steps as f32);
        for step in 0..steps {
            let t = step as f32 * share;
            let way = to.vector - from.vector + (leaving - (leaving + arriving) * t) * (1.0 - t);
            let number = from.number + (to.number - from.number) * t;
            let words = Points { vector: from.vector + way * t, number }.words();
            transpose_some(words, lanes, &mut points[step..], stride);
        }
    }
}

#[inline(always)]
pub(super) fn chords<S: Simd>([a, b, c, d]: [Points<S>; 4]) -> [Vec3s<S>; 3] {
    [b.vector - a.vector, c.vector - b.vector, d.vector - c.vector]
}

/// Adds a strip to `row` that passes through the `count` points of `knots` after its first, which is spare.
#[inline(never)]
pub(super) fn subdivide<S: Simd>(simd: S, style: &Style<'_>, knots: &mut Row, count: usize, row: &mut Row) {
    for list in knots.points(0, count + 2) {
        (list[0], list[count + 1]) = (list[1], list[count]);
    }
    let (steps, knots) = (style.steps(), &*knots);
    let [places, colors, surfaces] = row.points(row.len(), (count + S::WIDTH) * steps);
    pass!(simd, move || {
        for first in (0..(count - 1).div_ceil(S::WIDTH)).map(|i| i * S::WIDTH) {
            let read = {
                #[inline(always)]
                |list: &[Four], knot: usize| Points::read(simd, list, first + knot)
            };
            let around = {
                #[inline(always)]
                |list: &[Four]| [read(list, 0), read(list, 1), read(list, 2), read(list, 3)]
            };
            let (path, at, lanes) = (around(&knots.places), first * steps, count - 1 - first);
            let [before, own, after] = chords(path);
            let lengths = if style.across == Across::Nodes {
                // The line from base to tip is bent by the same weights, so each edge of a blade is a spline too.
                let spans = around(&knots.surfaces);
                let [a, b, c] = chords(spans);
                let lengths = [blade_length(before, a), blade_length(own, b), blade_length(after, c)];
                Cubic::new(spans, lengths).write(steps, lanes, &mut surfaces[at..], steps);
                lengths
            } else {
                [length(before), length(own), length(after)]
            };
            Cubic::new(path, lengths).write(steps, lanes, &mut places[at..], steps);
        }
        blend(steps, &knots.colors[1..=count], colors);
        if style.has_surfaces() && style.across != Across::Nodes {
            blend(steps, &knots.surfaces[1..=count], surfaces);
        }
        let last = (count - 1) * steps;
        (places[last], colors[last], surfaces[last]) =
            (knots.places[count], knots.colors[count], knots.surfaces[count]);
    });
}

/// Fills `points` with so many even `steps` from each of `knots` toward the next.
#[inline(always)]
fn blend(steps: usize, knots: &[Four], points: &mut [Four]) {
    let share = 1.0 / steps as f32;
    for (knot, pair) in knots.windows(2).enumerate() {
        let (mut value, step) = (Vec4::from(pair[0]), (Vec4::from(pair[1]) - Vec4::from(pair[0])) * share);
        for point in &mut points[knot * steps..][..steps] {
            (*point, value) = (value.into(), value + step);
        }
    }
}
