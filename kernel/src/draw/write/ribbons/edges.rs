//! The two vertices at each point of a row of strips.
//!
//! An edge halves the angle between its segments as the camera sees them, so no segment is ever twisted. Where neither
//! has a direction, or the path turns straight back, the edge has no width.

use alloc::vec::Vec;

use glam::Vec3;

use super::points::{Points, Row, SLACK, blade_length, length};
use super::{Across, Style};
use crate::base::{Floats, Simd, Vec3s, pass};
use crate::compile::RibbonProfile;
use crate::draw::geometry::OPPOSITE;
use crate::draw::write::reader::as_halves;
use crate::draw::write::rows::{Rows, load, room};
use crate::draw::{Shading, VertexShading};

/// The square of the share of its coordinates below which a segment's direction is only rounding.
const NOISE: f32 = 1e-13;

/// What a row's points take from their neighbours.
#[derive(Debug, Default)]
pub(super) struct Measures {
    /// Each point's `u`.
    along: Vec<f32>,
    /// The length of each point's strip.
    totals: Vec<f32>,
    /// X, Y and Z of the unit vector toward the top, or 0 if there is none. It is first that of the segment that ends at
    /// each point, and then that of the point's edge.
    tops: [Vec<f32>; 3],
}

impl Measures {
    /// Writes the vertices of a row, which has an even number of points.
    #[inline(never)]
    pub fn write<S: Simd>(&mut self, simd: S, style: &Style<'_>, row: &Row, mut rows: Rows<'_>) {
        let (len, Self { along, totals, tops: [x, y, z] }) = (row.len(), self);
        let (along, totals) = (room(along, len + SLACK), room(totals, len + SLACK));
        let (x, y, z) = (room(x, len + SLACK), room(y, len + SLACK), room(z, len + SLACK));
        pass!(simd, move || {
            for first in (0..len.div_ceil(S::WIDTH)).map(|i| i * S::WIDTH) {
                let (lengths, top) = segments(simd, style, row, first);
                store(lengths, &mut along[first..]);
                store(top.x, &mut x[first + 1..]);
                store(top.y, &mut y[first + 1..]);
                store(top.z, &mut z[first + 1..]);
            }
            (x[0], y[0], z[0]) = (0.0, 0.0, 0.0);
            for strip in row.strips().filter(|strip| !strip.is_empty()) {
                (x[strip.end], y[strip.end], z[strip.end]) = (0.0, 0.0, 0.0);
                add_up(&mut along[strip.clone()]);
                let (total, mut first) =
                    (simd.splat(along[strip.end - 1]).max(f32::MIN_POSITIVE), strip.start);
                while first < strip.end {
                    store(total, &mut totals[first..]);
                    first += S::WIDTH;
                }
            }

            // Divisions are slow to finish. In a short loop of their own, those of several registers overlap.
            for first in (0..len.div_ceil(S::WIDTH)).map(|i| i * S::WIDTH) {
                store(load(simd, &along[first..]) / load(simd, &totals[first..]), &mut along[first..]);
                if style.across != Across::Nodes {
                    let sum = load3(simd, [x, y, z], first) + load3(simd, [x, y, z], first + 1);
                    let top =
                        sum * sum.dot(sum).above(OPPOSITE).select(simd.splat(1.0) / sum.dot(sum).sqrt(), 0.0);
                    store(top.x, &mut x[first..]);
                    store(top.y, &mut y[first..]);
                    store(top.z, &mut z[first..]);
                }
            }

            let edges = {
                #[inline(always)]
                |first: usize| {
                    edges(style, row, first, load(simd, &along[first..]), load3(simd, [x, y, z], first))
                }
            };
            let (zero, one) = (simd.splat(0.0), simd.splat(1.0));
            for i in 0..len.div_ceil(2 * S::WIDTH) {
                // Four vertices are a whole number of groups, so each lane takes an even edge and an odd one.
                let (mut a, mut b) = (edges(2 * i * S::WIDTH), edges((2 * i + 1) * S::WIDTH));
                for word in 0..a.len() {
                    (a[word].register, b[word].register) = simd.unzip(a[word].register, b[word].register);
                }
                let words = [
                    [a[0], a[1], a[2], a[6]],
                    [zero, a[7], a[8], a[3]],
                    [a[4], a[5], a[6], one],
                    [a[7], a[8], b[0], b[1]],
                    [b[2], b[6], zero, b[7]],
                    [b[8], b[3], b[4], b[5]],
                    [b[6], one, b[7], b[8]],
                ];
                rows.put(i, words);
            }
        });
    }

    /// Writes the shading of the vertices that were written last, for as many points as there are `inputs`.
    pub fn shade(
        &self,
        style: &Style<'_>,
        row: &Row,
        inputs: impl Iterator<Item = Shading>,
        shading: &mut [VertexShading],
    ) {
        for (point, (pair, inputs)) in shading.as_chunks_mut().0.iter_mut().zip(inputs).enumerate() {
            let (along, cell) = (self.along[point], [0.0, 0.0, 1.0, 1.0]);
            let x = if style.ribbon.tile.is_some() { row.surfaces[point][3] } else { along };
            let top =
                VertexShading { inputs, cell, next_cell: cell, local: [x, 0.0], frame_share: 0.0, along };
            *pair = [top, VertexShading { local: [x, 1.0], ..top }];
        }
    }
}

#[inline(always)]
fn load3<S: Simd>(simd: S, [x, y, z]: [&[f32]; 3], first: usize) -> Vec3s<S> {
    Vec3s::new(load(simd, &x[first..]), load(simd, &y[first..]), load(simd, &z[first..]))
}

#[inline(always)]
fn store<S: Simd>(values: Floats<S>, column: &mut [f32]) {
    column[..S::WIDTH].copy_from_slice(bytemuck::cast_slice(&[values.simd.store(values.register)]));
}

/// The lengths of the segments that start at a register of points, and the ways to their top edges.
#[inline(always)]
fn segments<S: Simd>(simd: S, style: &Style<'_>, row: &Row, first: usize) -> (Floats<S>, Vec3s<S>) {
    let (from, to) =
        (Points::read(simd, &row.places, first).vector, Points::read(simd, &row.places, first + 1).vector);
    let (way, none) = (to - from, simd.splat3(Vec3::ZERO));
    let sight = if style.across == Across::Camera {
        style.camera.lines_of_sight(from)
    } else {
        let (from, to) = (
            Points::read(simd, &row.surfaces, first).vector,
            Points::read(simd, &row.surfaces, first + 1).vector,
        );
        if style.across == Across::Nodes {
            return (blade_length(way, to - from), none);
        }
        none - from - to
    };
    let top = way.cross(sight);
    let size = top.dot(top);
    let has_direction =
        size.above((from.dot(from) + way.dot(way)) * NOISE * sight.dot(sight)) & size.below(f32::MAX);
    let top = top * (simd.splat(style.camera.handedness()) / size.sqrt());
    (length(way), Vec3s::select(has_direction, top, none))
}

/// Replaces each length with the sum of those before it. Pairs halve the chain of additions.
#[inline(always)]
fn add_up(lengths: &mut [f32]) {
    let ((pairs, rest), mut before) = (lengths.as_chunks_mut(), 0.0);
    for pair in pairs {
        let [first, second] = *pair;
        (*pair, before) = ([before, before + first], before + (first + second));
    }
    rest.fill(before);
}

/// The top vertex's position, the bottom one's, the texture's X and the two words of the colour.
#[inline(always)]
fn edges<S: Simd>(style: &Style<'_>, row: &Row, first: usize, u: Floats<S>, top: Vec3s<S>) -> [Floats<S>; 9] {
    let (simd, pivot) = (u.simd, style.ribbon.pivot);
    let Points { vector: mut at, number: size } = Points::read(simd, &row.places, first);
    let [r, g, b, a] = Points::read(simd, &row.colors, first).words();
    let [width, red, green, blue, alpha] = profile_at(style.profile, u);
    let across = if style.across == Across::Nodes {
        let span = Points::read(simd, &row.surfaces, first).vector;
        at = at + span * pivot;
        span * width
    } else {
        top * (size * width)
    };
    let x = if style.ribbon.tile.is_some() { Points::read(simd, &row.surfaces, first).number } else { u };
    let (top, bottom) = (at + across * (0.5 - pivot), at - across * (0.5 + pivot));
    let [rg, ba] = as_halves(style.item, [r * red, g * green, b * blue, a * alpha]);
    [top.x, top.y, top.z, bottom.x, bottom.y, bottom.z, x, rg, ba]
}

/// The width and the factors on the colour.
#[inline(always)]
fn profile_at<S: Simd>(profile: &RibbonProfile, u: Floats<S>) -> [Floats<S>; 5] {
    let (simd, steps) = (u.simd, u.saturated() * RibbonProfile::STEPS as f32);
    let step = steps.min(RibbonProfile::STEPS as f32 - 1.0).truncate();
    let (share, step) = (steps - step.to_floats(), Floats::from_bits(step).register);
    let mix = {
        #[inline(always)]
        |column: usize| {
            let [starts, changes] = &profile.columns[column];
            if profile.is_flat[column] {
                return simd.splat(starts[0]);
            }
            Floats::new(simd, simd.look_up(starts, step))
                + Floats::new(simd, simd.look_up(changes, step)) * share
        }
    };
    [mix(0), mix(1), mix(2), mix(3), mix(4)]
}
