//! Where a straight path first enters a solid.
//!
//! Every answer is a plane that touches the solid at the point of contact, so that one response
//! serves all shapes. The solid tests clip the path against each bound in turn, as in Ericson,
//! *Real-Time Collision Detection*, section 5.3.

#[path = "recipe/obstacle.rs"]
mod recipe;

use alloc::{vec, vec::Vec};

use glam::Vec3;

use super::unit_axis;
use crate::effect::{Collider, Solid};
use crate::simd::{Floats, Mask, Simd, Vec3s};

/// Stands in for a speed of zero, so that a path along a face divides to a huge number, not NaN.
const CRAWL: f32 = 1e-20;

/// About a hundred times the rounding error of a coordinate near 1.
const THINNEST: f32 = 1e-5;

/// Seconds: enough to break a tie between faces.
const LOOK_AHEAD: f32 = 1e-4;

/// What a path met.
#[derive(Clone, Copy)]
pub(super) struct Contact<S: Simd> {
    /// The other fields mean nothing in the lanes outside this.
    pub hit: Mask<S>,
    /// The solid lies where `point · normal < offset`.
    pub normal: Vec3s<S>,
    pub offset: Floats<S>,
    /// How far along the path, from 0 to 1. It is 0 if the path starts in the solid.
    pub fraction: Floats<S>,
}

/// The space behind a plane: `point · normal < offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfSpace {
    pub(super) normal: Vec3,
    pub(super) offset: f32,
}

/// The space between two parallel planes.
#[derive(Clone, Copy, Debug)]
struct Band {
    axis: Vec3,
    middle: f32,
    half_width: f32,
}

/// An endless cylinder along `axis`, or a sphere if that is zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Round {
    center: Vec3,
    axis: Vec3,
    radius: f32,
}

/// The space inside all of some bounds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex {
    round: Option<Round>,
    bands: [Option<Band>; 3],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    HalfSpace(HalfSpace),
    /// Solid on the outside.
    Hollow(Round),
    Convex(Convex),
}

impl Obstacle {
    /// Solid on the inside.
    pub fn new(solid: Solid) -> Self {
        let mut obstacle = Self::exactly(solid);
        if let Self::Convex(convex) = &mut obstacle {
            // Without some thickness, rounding would pick the side that a resting particle lies on.
            for band in convex.bands.iter_mut().flatten() {
                band.half_width = band.half_width.max(THINNEST * (1.0 + band.middle.abs()));
            }
        }
        obstacle
    }

    /// A container comes apart into its walls, each of which acts by itself.
    pub(super) fn parts_of(collider: &Collider) -> Vec<Self> {
        match (collider.inverted, Self::exactly(collider.solid)) {
            (true, Self::HalfSpace(HalfSpace { normal, offset })) => {
                vec![Self::HalfSpace(HalfSpace { normal: -normal, offset: -offset })]
            }
            (true, Self::Convex(convex)) => {
                let walls = convex.bands.iter().flatten().flat_map(|band| {
                    [1.0, -1.0].map(|side| HalfSpace {
                        normal: band.axis * side,
                        offset: band.middle * side - band.half_width,
                    })
                });
                convex.round.map(Self::Hollow).into_iter().chain(walls.map(Self::HalfSpace)).collect()
            }
            _ => vec![Self::new(collider.solid)],
        }
    }

    fn exactly(solid: Solid) -> Self {
        let band =
            |center: Vec3, axis: Vec3, half_width| Some(Band { axis, middle: center.dot(axis), half_width });
        Self::Convex(match solid {
            Solid::Plane { point, normal } => {
                let normal = unit_axis(normal);
                return Self::HalfSpace(HalfSpace { normal, offset: point.dot(normal) });
            }
            Solid::Sphere { center, radius } => {
                Convex { round: Some(Round { center, axis: Vec3::ZERO, radius }), bands: [None; 3] }
            }
            Solid::Box { center, half_extents } => {
                Convex { round: None, bands: [0, 1, 2].map(|i| band(center, Vec3::AXES[i], half_extents[i])) }
            }
            Solid::Cylinder { center, axis, radius, half_height } => {
                let axis = unit_axis(axis);
                Convex {
                    round: Some(Round { center, axis, radius }),
                    bands: [band(center, axis, half_height), None, None],
                }
            }
        })
    }
}

impl<S: Simd> Contact<S> {
    /// With the space behind a plane.
    #[inline(always)]
    pub fn with_plane(normal: Vec3s<S>, offset: Floats<S>, start: Vec3s<S>, end: Vec3s<S>) -> Self {
        let (height, depth) = ((start.dot(normal) - offset).max(0.0), offset - end.dot(normal));
        Self {
            hit: end.dot(normal).below(offset),
            normal,
            offset,
            fraction: height / (height + depth).max(CRAWL),
        }
    }
}

impl HalfSpace {
    #[inline(always)]
    pub fn contains<S: Simd>(&self, point: Vec3s<S>) -> Mask<S> {
        point.dot(point.x.simd.splat3(self.normal)).below(self.offset)
    }

    #[inline(always)]
    pub(super) fn contact<S: Simd>(&self, start: Vec3s<S>, end: Vec3s<S>) -> Contact<S> {
        let simd = start.x.simd;
        Contact::with_plane(simd.splat3(self.normal), simd.splat(self.offset), start, end)
    }
}

/// Where a path's line is inside one bound, in fractions of the path.
struct Span<S: Simd> {
    entry: Floats<S>,
    exit: Floats<S>,
}

impl Round {
    /// `vector` without its part along the axis.
    #[inline(always)]
    fn across<S: Simd>(&self, vector: Vec3s<S>) -> Vec3s<S> {
        let axis = vector.x.simd.splat3(self.axis);
        vector - axis * vector.dot(axis)
    }

    #[inline(always)]
    fn radial<S: Simd>(&self, point: Vec3s<S>) -> Vec3s<S> {
        self.across(point - point.x.simd.splat3(self.center))
    }

    /// For a path that starts at `radial` and moves by `travel`, both across the axis. For a line
    /// that misses, entry and exit are equal.
    #[inline(always)]
    fn span<S: Simd>(&self, radial: Vec3s<S>, travel: Vec3s<S>, radius: Floats<S>) -> Span<S> {
        let per_unit = radial.x.simd.splat(1.0) / travel.length();
        let heading = travel * per_unit;
        let to_nearest = -radial.dot(heading);
        // Measured at the nearest point, which stays accurate for a small solid and a long path.
        let nearest = radial + heading * to_nearest;
        let half_chord = (-nearest.dot(nearest) + radius * radius).max(0.0).sqrt();
        Span { entry: (to_nearest - half_chord) * per_unit, exit: (to_nearest + half_chord) * per_unit }
    }

    /// The outward normal and the offset of the tangent plane nearest to `radial`.
    #[inline(always)]
    fn tangent<S: Simd>(&self, radial: Vec3s<S>) -> (Vec3s<S>, Floats<S>) {
        let simd = radial.x.simd;
        let normal = radial.normalize_or(simd.splat3(Vec3::Y));
        (normal, normal.dot(simd.splat3(self.center)) + self.radius)
    }

    #[inline(always)]
    pub fn excludes<S: Simd>(&self, point: Vec3s<S>) -> Mask<S> {
        let radial = self.radial(point);
        radial.dot(radial).above(self.radius * self.radius)
    }

    /// The contact of a path that leaves.
    #[inline(always)]
    pub(super) fn contact_from_inside<S: Simd>(&self, start: Vec3s<S>, end: Vec3s<S>) -> Contact<S> {
        let (radial, travel) = (self.radial(start), self.across(end - start));
        let span = self.span(radial, travel, start.x.simd.splat(self.radius));
        let leaves = span.entry.below(span.exit) & span.entry.below(1.0);
        let fraction = leaves.select(span.exit.max(0.0).min(1.0), 0.0);
        let (normal, offset) = self.tangent(radial + travel * fraction);
        Contact { hit: self.excludes(end), normal: normal * -1.0, offset: -offset, fraction }
    }

    /// The nearest point that is not outside.
    #[inline(always)]
    pub fn confine<S: Simd>(&self, point: Vec3s<S>) -> Vec3s<S> {
        let radial = self.radial(point);
        let excess = (-(point.x.simd.splat(self.radius) / radial.length()) + 1.0).max(0.0);
        point - radial * excess
    }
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
    fn consider(&mut self, span: Span<S>, depth: Floats<S>, (normal, offset): (Vec3s<S>, Floats<S>)) {
        let rank = depth.above(0.0).select(-depth, span.entry.max(0.0));
        let better = rank.above(self.rank);
        self.rank = better.select(rank, self.rank);
        self.normal = Vec3s::select(better, normal, self.normal);
        self.offset = better.select(offset, self.offset);
        self.exit = self.exit.min(span.exit);
    }
}

impl Convex {
    /// Whether `point` is further inside than rounding could put a particle that lies on the surface.
    #[inline(always)]
    fn buries<S: Simd>(&self, point: Vec3s<S>, margin: Floats<S>) -> Mask<S> {
        let core = |size: f32, place: f32| size - 0.25 * THINNEST * (1.0 + size + place);
        let mut buried = !Mask::none(point.x.simd);
        if let Some(round) = &self.round {
            buried = round
                .radial(point)
                .length()
                .below(margin + core(round.radius, round.center.abs().max_element()));
        }
        for band in self.bands.iter().flatten() {
            let from_middle = point.dot(point.x.simd.splat3(band.axis)) - band.middle;
            buried = buried & from_middle.abs().below(margin + core(band.half_width, band.middle.abs()));
        }
        buried
    }

    /// With the solid whose faces all lie `margin` further out.
    #[inline(always)]
    pub(super) fn contact<S: Simd>(
        &self,
        start: Vec3s<S>,
        end: Vec3s<S>,
        velocity: Vec3s<S>,
        margin: Floats<S>,
    ) -> Contact<S> {
        // A path from within enters nowhere, so only its end counts, or for a newborn that has not
        // moved yet, where it is about to be. Going by the start would send all that an emitter at
        // the centre makes out through the same face.
        let ahead = Vec3s::select((end - start).has_direction(), end, end + velocity * LOOK_AHEAD);
        let buried = self.buries(start, margin);
        let (simd, start) = (start.x.simd, Vec3s::select(buried, ahead, start));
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
                Span { entry: (to_middle - half_width) / speed, exit: (to_middle + half_width) / speed };
            let side = from_middle.below(0.0).select(-1.0, 1.0);
            choice.consider(
                span,
                -from_middle.abs() + half_width,
                (axis * side, side * band.middle + half_width),
            );
        }

        let Choice { rank, normal, offset, exit } = choice;
        let fraction = rank.max(0.0);
        // Far from a thin solid, entry and exit can round to one value, and it still stops the path.
        let hit = !exit.below(fraction) & end.dot(normal).below(offset);
        Contact { hit, normal, offset, fraction: fraction.min(1.0) }
    }
}
