//! Solids that lie inside several bounds. A path is clipped against each in turn, as in Ericson,
//! *Real-Time Collision Detection*, section 5.3.

use glam::Vec3;

use super::round::RoundBound;
use super::{CRAWL, Contact, Overlap, Slack};
use crate::base::{Floats, Mask, Simd, Vec3s};

/// Seconds to look ahead along a path from within: enough to break a tie between faces.
const LOOK_AHEAD: f32 = 1e-4;

/// The space between two parallel planes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band {
    pub axis: Vec3,
    pub middle: f32,
    pub half_width: f32,
}

/// The space inside all of some bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex {
    pub round: Option<RoundBound>,
    pub bands: [Option<Band>; 3],
}

/// The face that a path meets, among the bounds seen so far.
struct Choice<S: Simd> {
    /// For a bound that the path starts outside, the fraction at which it enters; for the others,
    /// minus its depth. The highest is thus the last to be entered, or failing that the nearest.
    rank: Floats<S>,
    normal: Vec3s<S>,
    offset: Floats<S>,
    exit: Floats<S>,
}

impl<S: Simd> Choice<S> {
    #[inline(always)]
    fn consider(&mut self, span: Overlap<S>, depth: Floats<S>, (normal, offset): (Vec3s<S>, Floats<S>)) {
        let rank = depth.above(0.0).select(-depth, span.entry.max(0.0));
        let better = rank.above(self.rank);
        self.rank = better.select(rank, self.rank);
        self.normal = Vec3s::select(better, normal, self.normal);
        self.offset = better.select(offset, self.offset);
        self.exit = self.exit.min(span.exit);
    }
}

impl Convex {
    /// Whether `point` is in the solid whose faces all lie `margin` further out.
    #[inline(always)]
    fn buries<S: Simd>(&self, point: Vec3s<S>, margin: Floats<S>) -> Mask<S> {
        let mut buried = !Mask::none(point.x.simd);
        if let Some(round) = &self.round {
            buried = round.radial(point).length().below(margin + round.radius);
        }
        for band in self.bands.iter().flatten() {
            let from_middle = point.dot(point.x.simd.splat3(band.axis)) - band.middle;
            buried = buried & from_middle.abs().below(margin + band.half_width);
        }
        buried
    }

    /// The contact with the solid whose faces all lie `margin` further out.
    #[inline(always)]
    pub fn contact<S: Simd>(
        &self,
        start: Vec3s<S>,
        end: Vec3s<S>,
        start_velocity: Vec3s<S>,
        margin: Floats<S>,
        slack: Slack<S>,
    ) -> Contact<S> {
        // A path from within leaves by the face that is nearest to where it is about to be. Going by
        // the start would send all that an emitter at the centre makes out through the same face.
        let (origin, buried) = (start, self.buries(start, margin - slack.buried));
        let (simd, start) = (start.x.simd, Vec3s::select(buried, start + start_velocity * LOOK_AHEAD, start));
        let travel = Vec3s::select(buried, simd.splat3(Vec3::ZERO), end - start);
        let endless = simd.splat(f32::INFINITY);
        let mut choice = Choice { rank: -endless, normal: start, offset: endless, exit: endless };

        if let Some(round) = &self.round {
            let (radial, travel) = (round.radial(start), round.across(travel));
            let mut span = round.span(radial, travel, margin + round.radius);
            span.exit = span.entry.below(span.exit).select(span.exit, -endless);
            let mut depth = -radial.length() + (margin + round.radius);
            if self.bands[0].is_some() {
                // On a cylinder's axis no side of the wall is nearest, so a cap has to win.
                depth = radial.has_direction().select(depth, endless);
            }
            let (normal, offset) = round.tangent(radial + travel * span.entry.max(0.0));
            choice.consider(span, depth, (normal, offset + margin));
        }
        for band in self.bands.iter().flatten() {
            let (axis, half_width) = (simd.splat3(band.axis), margin + band.half_width);
            let (from_middle, along) = (start.dot(axis) - band.middle, travel.dot(axis));
            let to_middle = along.below(0.0).select(from_middle, -from_middle);
            let speed = along.abs().max(CRAWL);
            let span =
                Overlap { entry: (to_middle - half_width) / speed, exit: (to_middle + half_width) / speed };
            let side = from_middle.below(0.0).select(-1.0, 1.0);
            let depth = -from_middle.abs() + half_width;
            choice.consider(span, depth, (axis * side, side * band.middle + half_width));
        }

        let Choice { rank, normal, offset, exit } = choice;
        let fraction = rank.max(0.0);
        // Far from a thin solid, entry and exit can round to one value, and it still stops the path.
        let enters = !exit.below(fraction) & (offset - end.dot(normal)).above(slack.skin);
        let height = origin.dot(normal) - offset;
        let (height, fraction) =
            (buried.select(height, height.max(0.0)), buried.select(0.0, fraction.min(1.0)));
        Contact { hit: buried | enters, normal, offset, rise: simd.splat(0.0), height, fraction }
    }
}
