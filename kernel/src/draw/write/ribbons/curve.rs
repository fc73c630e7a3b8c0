//! A smooth curve through a ribbon's knots.
//!
//! It is a Catmull-Rom spline with the chords for its parameter. No tangent is longer than its segment, so it makes no
//! loops, and a segment that shrinks to nothing fades from its neighbours' shapes.
//! [`Item::bounds`](crate::draw::Item::bounds) allows for how far it can swing out.

use glam::{Vec3A, Vec4};

use super::{Across, Four, LONGEST_SQUARED, Style};

/// The way along one segment, for the position and for the line from base to tip. Both are bent by the same weights, so
/// each edge of a blade follows a spline too.
#[derive(Clone, Copy, Default)]
struct Chord {
    way: Vec4,
    turn: Vec4,
    length: f32,
}

/// Fills `places` with the points of each segment of some knots, and the rest of it with the last knot. It does the same for
/// `surfaces`, if the style has any.
#[inline(always)]
pub(super) fn subdivide(
    style: &Style<'_>,
    [knots, spans]: [&[Four]; 2],
    [places, surfaces]: [&mut [Four]; 2],
) {
    let (steps, last, is_between) = (style.steps(), knots.len() - 1, style.across == Across::Nodes);
    let chord = {
        #[inline(always)]
        |knot: usize| {
            let xyz = |of: &[Four]| {
                (Vec4::from(of[last.min(knot + 1)]) - Vec4::from(of[knot])) * Vec4::ONE.with_w(0.0)
            };
            let (way, turn) = (xyz(knots), if is_between { xyz(spans) } else { Vec4::ZERO });
            let squared = Vec3A::from_vec4(way * way + turn * turn * 0.25).element_sum();
            Chord {
                way,
                turn,
                length: libm::sqrtf(if squared < LONGEST_SQUARED { squared } else { LONGEST_SQUARED }),
            }
        }
    };
    let (mut before, mut own) = (Chord::default(), chord(0));
    for knot in 0..last {
        let after = chord(knot + 1);
        let [early, late] =
            [before, after].map(|other| own.length / (own.length + other.length + f32::MIN_POSITIVE));
        // How the tangent at each end differs from the chord.
        let bends =
            |[before, own, after]: [Vec4; 3]| [(before + own) * early - own, (own + after) * late - own];
        cubic(&knots[knot..], bends([before.way, own.way, after.way]), &mut places[knot * steps..][..steps]);
        if style.has_surfaces() {
            cubic(
                &spans[knot..],
                bends([before.turn, own.turn, after.turn]),
                &mut surfaces[knot * steps..][..steps],
            );
        }
        (before, own) = (own, after);
    }
    places[last * steps..].fill(knots[last]);
    if style.has_surfaces() {
        surfaces[last * steps..].fill(spans[last]);
    }
}

/// Fills `points` with even steps from the first of `knots` toward the second.
#[inline(always)]
fn cubic(knots: &[Four], [leaving, arriving]: [Vec4; 2], points: &mut [Four]) {
    let (from, step) = (Vec4::from(knots[0]), Vec4::splat(1.0 / points.len() as u8 as f32));
    let (way, bend, mut t) = (Vec4::from(knots[1]) - from, leaving + arriving, step);
    points[0] = knots[0];
    for point in &mut points[1..] {
        *point = (from + (way + (leaving - bend * t) * (Vec4::ONE - t)) * t).into();
        t += step;
    }
}

/// Like [`subdivide`], for numbers that change evenly from one knot to the next.
#[inline(always)]
pub(super) fn blend(steps: usize, knots: &[Four], points: &mut [Four]) {
    let (segments, rest) = points.split_at_mut((knots.len() - 1) * steps);
    let share = 1.0 / steps as f32;
    for (knot, pair) in knots.windows(2).enumerate() {
        let (mut value, step) = (Vec4::from(pair[0]), (Vec4::from(pair[1]) - Vec4::from(pair[0])) * share);
        for point in &mut segments[knot * steps..][..steps] {
            (*point, value) = (value.into(), value + step);
        }
    }
    rest.fill(knots[knots.len() - 1]);
}
