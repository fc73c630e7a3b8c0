//! A smooth curve through a ribbon's knots.
//!
//! It is a Catmull-Rom spline with the chords for its parameter. No tangent is longer than its segment, so it makes no
//! loops, and a segment that shrinks to nothing fades from its neighbours' shapes. [`Item::bounds`](crate::draw::Item::bounds)
//! allows for how far it can swing out.

use glam::{Vec3A, Vec4};

use super::{Across, LONGEST_SQUARED, Point, Style};

/// The way along one segment, for the position and for the line from base to tip. Both are bent by the same weights, so
/// each edge of a blade follows a spline too.
#[derive(Clone, Copy, Default)]
struct Chord {
    ways: [Vec4; 2],
    length: f32,
}

impl Chord {
    #[inline(always)]
    fn new(style: &Style<'_>, from: &Point, to: &Point) -> Self {
        let way = |from: [f32; 4], to: [f32; 4]| (Vec4::from(to) - Vec4::from(from)).with_w(0.0);
        let turn = if style.across == Across::Nodes { way(from.surface, to.surface) } else { Vec4::ZERO };
        let way = way(from.place, to.place);
        let squared = Vec3A::from_vec4(way * way + turn * turn * 0.25).element_sum();
        Self { ways: [way, turn], length: libm::sqrtf(squared.min(LONGEST_SQUARED)) }
    }

    /// How the tangent at the knot that it shares with `other` differs from this chord.
    #[inline(always)]
    fn bend(&self, other: &Self) -> [Vec4; 2] {
        let share = self.length / (self.length + other.length).max(f32::MIN_POSITIVE);
        [0, 1].map(|part| (self.ways[part] + other.ways[part]) * share - self.ways[part])
    }
}

/// Fills `curve` with the points of each segment of `knots`, and the rest of it with the last knot.
pub(super) fn subdivide(style: &Style<'_>, knots: &[Point], curve: &mut [Point]) {
    let steps = style.ribbon.subdivisions as usize;
    let (segments, rest) = curve.split_at_mut((knots.len() - 1) * steps);
    let mut chords = knots.windows(2).map(|pair| Chord::new(style, &pair[0], &pair[1]));
    let (mut before, mut own, step) =
        (Chord::default(), chords.next().unwrap_or_default(), 1.0 / steps as f32);
    for (pair, points) in knots.windows(2).zip(segments.chunks_exact_mut(steps)) {
        let after = chords.next().unwrap_or_default();
        let (leaving, arriving, mut t) = (own.bend(&before), own.bend(&after), 0.0);
        points[0] = pair[0];
        for point in &mut points[1..] {
            t += step;
            let (straight, early, late) =
                (pair[0].lerp(&pair[1], t), t * (1.0 - t) * (1.0 - t), t * t * (1.0 - t));
            let bent = |at: [f32; 4], part: usize| {
                (Vec4::from(at) + leaving[part] * early - arriving[part] * late).into()
            };
            *point = Point { place: bent(straight.place, 0), surface: bent(straight.surface, 1), ..straight };
        }
        (before, own) = (own, after);
    }
    rest.fill(knots[knots.len() - 1]);
}
