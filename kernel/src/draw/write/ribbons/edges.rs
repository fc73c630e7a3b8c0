//! The two vertices at each point of a row of strips.
//!
//! An edge halves the angle between its segments as the camera sees them, so no segment is ever twisted. Where neither
//! has a direction, or the path turns straight back, the edge has no width.

use alloc::vec::Vec;

use glam::Vec3;

use super::{Across, LONGEST_SQUARED, Point, SLACK, Style};
use crate::base::{Floats, Simd, Vec3s, pass};
use crate::compile::RibbonProfile;
use crate::draw::geometry::OPPOSITE;
use crate::draw::write::reader::as_halves;
use crate::draw::write::rows::{Rows, gather, room};
use crate::draw::{Shading, VertexShading};

/// The square of the share of its coordinates below which a segment's direction is only rounding.
const NOISE: f32 = 1e-13;

/// What a row's points take from their neighbours.
#[derive(Debug, Default)]
pub(super) struct Measures {
    /// Each point's `u`.
    along: Vec<f32>,
    /// X, Y and Z of the unit vector toward the top edge, for the segment that ends at each point. It is 0 if there is none.
    tops: [Vec<f32>; 3],
}

impl Measures {
    /// Writes the vertices of the strips that end at `ends`. `row` has [`SLACK`] after the last, which is even.
    #[inline(never)]
    pub fn write<S: Simd>(
        &mut self,
        simd: S,
        style: &Style<'_>,
        row: &[Point],
        ends: &[usize],
        mut rows: Rows<'_>,
    ) {
        let len = ends.last().map_or(0, |&end| end);
        let (along, mut tops) =
            (room(&mut self.along, len + SLACK), self.tops.each_mut().map(|it| room(it, len + SLACK)));
        pass!(simd, move || {
            for first in (0..len).step_by(S::WIDTH) {
                let (lengths, top) = segments(simd, style, &row[first..][..=S::WIDTH]);
                store(lengths, &mut along[first..]);
                store(top.x, &mut tops[0][first + 1..]);
                store(top.y, &mut tops[1][first + 1..]);
                store(top.z, &mut tops[2][first + 1..]);
            }
            let mut start = 0;
            for &end in ends {
                tops.iter_mut().for_each(|top| top[end] = 0.0);
                to_shares(&mut along[core::mem::replace(&mut start, end)..end]);
            }
            tops.iter_mut().for_each(|top| top[0] = 0.0);

            let edges = {
                #[inline(always)]
                |first: usize| {
                    let top = {
                        #[inline(always)]
                        |at: usize| {
                            Vec3s::new(
                                load(simd, &tops[0][at..]),
                                load(simd, &tops[1][at..]),
                                load(simd, &tops[2][at..]),
                            )
                        }
                    };
                    edges(
                        style,
                        &row[first..][..S::WIDTH],
                        load(simd, &along[first..]),
                        top(first) + top(first + 1),
                    )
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
        row: &[Point],
        inputs: impl Iterator<Item = Shading>,
        shading: &mut [VertexShading],
    ) {
        for ((pair, inputs), (point, &along)) in
            shading.as_chunks_mut().0.iter_mut().zip(inputs).zip(row.iter().zip(&self.along))
        {
            let x = if style.ribbon.tile.is_some() { point.surface[3] } else { along };
            let cell = [0.0, 0.0, 1.0, 1.0];
            *pair = [0.0, 1.0].map(|y| VertexShading {
                inputs,
                cell,
                next_cell: cell,
                local: [x, y],
                frame_share: 0.0,
                along,
            });
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, column: &[f32]) -> Floats<S> {
    Floats::new(simd, simd.load(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&column[..S::WIDTH]))))
}

#[inline(always)]
fn store<S: Simd>(values: Floats<S>, column: &mut [f32]) {
    column[..S::WIDTH].copy_from_slice(bytemuck::cast_slice(&[values.simd.store(values.register)]));
}

/// One `part` of a register of points, as a vector and a number.
#[inline(always)]
fn read<S: Simd>(simd: S, points: &[Point], part: impl Fn(&Point) -> [f32; 4]) -> (Vec3s<S>, Floats<S>) {
    let [x, y, z, w] = gather(
        simd,
        #[inline(always)]
        |lane| part(&points[lane]),
    );
    (Vec3s::new(x, y, z), w)
}

/// The lengths of the segments between a register of `points` and one more, and the ways to their top edges.
#[inline(always)]
fn segments<S: Simd>(simd: S, style: &Style<'_>, points: &[Point]) -> (Floats<S>, Vec3s<S>) {
    let (from, to) = (read(simd, points, |it| it.place).0, read(simd, &points[1..], |it| it.place).0);
    let (way, none) = (to - from, simd.splat3(Vec3::ZERO));
    let squared = way.dot(way);
    let sight = if style.across == Across::Camera {
        style.camera.lines_of_sight(from)
    } else {
        let (from, to) = (read(simd, points, |it| it.surface).0, read(simd, &points[1..], |it| it.surface).0);
        if style.across == Across::Nodes {
            // The root mean square of the two edges' lengths, since a blade may turn about its middle.
            return ((squared + (to - from).dot(to - from) * 0.25).min(LONGEST_SQUARED).sqrt(), none);
        }
        none - from - to
    };
    let top = way.cross(sight);
    let size = top.dot(top);
    let has_direction =
        size.above((from.dot(from) + squared) * NOISE * sight.dot(sight)) & size.below(f32::MAX);
    let top = top * (simd.splat(style.camera.handedness()) / size.sqrt());
    (squared.min(LONGEST_SQUARED).sqrt(), Vec3s::select(has_direction, top, none))
}

/// Turns the length after each point of a strip into the share of the strip that is before it.
#[inline(always)]
fn to_shares(strip: &mut [f32]) {
    let (mut before, mut total) = (0.0, 0.0);
    for length in &mut *strip {
        (total, before, *length) = (before, before + *length, before);
    }
    let total = total.max(f32::MIN_POSITIVE);
    strip.iter_mut().for_each(|before| *before /= total);
}

/// The top vertex's position, the bottom one's, the texture's X and the two words of the colour. `tops` is the sum of
/// those of the segments on both sides.
#[inline(always)]
fn edges<S: Simd>(style: &Style<'_>, points: &[Point], u: Floats<S>, tops: Vec3s<S>) -> [Floats<S>; 9] {
    let (simd, pivot) = (u.simd, style.ribbon.pivot);
    let ((mut at, size), [r, g, b, a]) = (
        read(simd, points, |it| it.place),
        gather(
            simd,
            #[inline(always)]
            |lane| points[lane].color,
        ),
    );
    let [width, red, green, blue, alpha] = profile_at(style.profile, u);
    let across = if style.across == Across::Nodes {
        let span = read(simd, points, |it| it.surface).0;
        at = at + span * pivot;
        span * width
    } else {
        let squared = tops.dot(tops);
        tops * squared.above(OPPOSITE).select(size * width / squared.sqrt(), 0.0)
    };
    let x = if style.ribbon.tile.is_some() { read(simd, points, |it| it.surface).1 } else { u };
    let (top, bottom) = (at + across * (0.5 - pivot), at - across * (0.5 + pivot));
    let [rg, ba] = as_halves(style.item, [r * red, g * green, b * blue, a * alpha]);
    [top.x, top.y, top.z, bottom.x, bottom.y, bottom.z, x, rg, ba]
}

/// The width and the factors on the colour.
#[inline(always)]
fn profile_at<S: Simd>(profile: &RibbonProfile, u: Floats<S>) -> [Floats<S>; 5] {
    const STEPS: usize = RibbonProfile::STEPS;
    let (simd, steps) = (u.simd, u.saturated() * STEPS as f32);
    let row = steps.min(STEPS as f32 - 1.0).truncate();
    let (share, rows, numbers) =
        (steps - row.to_floats(), Floats::from_bits(row).to_array(), profile.rows.as_flattened());
    let four = {
        #[inline(always)]
        |offset: usize| {
            gather(
                simd,
                #[inline(always)]
                |lane| {
                    let first = rows[lane].to_bits() as usize % STEPS * 5 + offset;
                    [numbers[first], numbers[first + 1], numbers[first + 2], numbers[first + 3]]
                },
            )
        }
    };
    // A row and the next are ten numbers, end to end.
    let ([width, r, g, b], [a, next_width, ..], [next_r, next_g, next_b, next_a]) =
        (four(0), four(4), four(6));
    let mix = {
        #[inline(always)]
        |from: Floats<S>, to: Floats<S>| from + (to - from) * share
    };
    [mix(width, next_width), mix(r, next_r), mix(g, next_g), mix(b, next_b), mix(a, next_a)]
}
