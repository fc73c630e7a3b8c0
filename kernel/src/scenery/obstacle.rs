//! Where a straight path first enters a solid.
//!
//! Every answer is a plane that touches the solid at the point of contact, so that one response
//! serves all shapes. A convex solid lies inside several bounds, and a path is clipped against each in turn,
//! as in Ericson, *Real-Time Collision Detection*, section 5.3.

use alloc::{vec, vec::Vec};

use glam::Vec3;

use crate::base::{Floats, Mask, Simd, Vec3s, unit_axis};
use crate::effect::{Collider, Solid};

/// Stands in for a speed of zero, so that a path along a face divides to a huge number, not NaN.
pub(crate) const CRAWL: f32 = 1e-20;

/// The least half-width of a solid: about a hundred times the rounding error of a coordinate near 1.
const THINNEST: f32 = 1e-5;
/// Seconds to look ahead along a path from within: enough to break a tie between faces.
const LOOK_AHEAD: f32 = 1e-4;

/// The straight line from the start of a move to its end.
#[derive(Clone, Copy)]
pub(crate) struct Chord<S: Simd> {
    pub start: Vec3s<S>,
    pub end: Vec3s<S>,
    /// The velocity at the start. It only picks the face by which a move from within a solid leaves.
    pub start_velocity: Vec3s<S>,
    pub seconds: Floats<S>,
}

/// What a path met.
#[derive(Clone, Copy)]
pub(crate) struct Contact<S: Simd> {
    /// The lanes whose paths hit. The other fields mean nothing in the rest.
    pub hit: Mask<S>,
    /// At the end of the path, the solid lies where `point · normal < offset`.
    pub normal: Vec3s<S>,
    pub offset: Floats<S>,
    /// What the solid's own motion has added to the offset since the start.
    pub rise: Floats<S>,
    /// The height of the path's start over the plane. It is negative only if that is in the solid.
    pub height: Floats<S>,
    /// The fraction of the path before the contact, from 0 to 1. It is 0 if the path starts in the solid.
    pub fraction: Floats<S>,
}

/// Distances that keep rounding from making a contact.
#[derive(Clone, Copy)]
pub(crate) struct Slack<S: Simd> {
    /// A path starts in a solid if it starts further in than this.
    pub buried: Floats<S>,
    /// A path ends in a solid if it ends further in than this.
    pub skin: Floats<S>,
    /// Colliders are this much larger, so that a thin one still has two sides.
    pub margin: Floats<S>,
}

/// The space behind a plane: `point · normal < offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HalfSpace {
    pub normal: Vec3,
    pub offset: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    HalfSpace(HalfSpace),
    /// A sphere or an endless cylinder that is solid on the outside.
    Hollow(RoundBound),
    Convex(Convex),
}

impl Obstacle {
    /// An obstacle that is solid on the inside.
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

    /// The obstacles of a collider. A container comes apart into its walls, each of which acts by itself.
    pub fn parts_of(collider: &Collider) -> Vec<Self> {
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

    #[inline(always)]
    pub fn contact<S: Simd>(&self, chord: Chord<S>, slack: Slack<S>) -> Contact<S> {
        let (Chord { start, end, .. }, simd) = (chord, slack.skin.simd);
        match self {
            Self::HalfSpace(HalfSpace { normal, offset }) => {
                let place = [simd.splat(*offset), simd.splat(0.0)];
                Contact::with_plane(simd.splat3(*normal), place, [start, end], slack)
            }
            Self::Hollow(round) => round.contact_from_inside(start, end, slack),
            Self::Convex(solid) => solid.contact(start, end, chord.start_velocity, slack.margin, slack),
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
                Convex { round: Some(RoundBound { center, axis: Vec3::ZERO, radius }), bands: [None; 3] }
            }
            Solid::Box { center, half_extents } => {
                Convex { round: None, bands: [0, 1, 2].map(|i| band(center, Vec3::AXES[i], half_extents[i])) }
            }
            Solid::Cylinder { center, axis, radius, half_height } => {
                let axis = unit_axis(axis);
                Convex {
                    round: Some(RoundBound { center, axis, radius }),
                    bands: [band(center, axis, half_height), None, None],
                }
            }
        })
    }
}

impl<S: Simd> Contact<S> {
    #[inline(always)]
    pub fn none(simd: S) -> Self {
        let (zero, normal) = (simd.splat(0.0), simd.splat3(Vec3::ZERO));
        Self { hit: Mask::none(simd), normal, offset: zero, rise: zero, height: zero, fraction: zero }
    }

    /// The contact with the space behind a plane.
    #[inline(always)]
    pub fn with_plane(
        normal: Vec3s<S>,
        [offset, rise]: [Floats<S>; 2],
        [start, end]: [Vec3s<S>; 2],
        slack: Slack<S>,
    ) -> Self {
        let (height, depth) = (start.dot(normal) - (offset - rise), offset - end.dot(normal));
        let (is_buried, clear) = (height.below(-slack.buried), height.max(0.0));
        let (height, fraction) = (is_buried.select(height, clear), clear / (clear + depth).max(CRAWL));
        Self { hit: is_buried | depth.above(slack.skin), normal, offset, rise, height, fraction }
    }

    /// Takes those of `other`'s hits in `lanes` that come before its own, and returns them.
    #[inline(always)]
    pub fn take_sooner(&mut self, other: Self, lanes: Mask<S>) -> Mask<S> {
        let sooner = lanes & other.hit & (!self.hit | other.fraction.below(self.fraction));
        *self = Self {
            hit: self.hit | sooner,
            normal: Vec3s::select(sooner, other.normal, self.normal),
            offset: sooner.select(other.offset, self.offset),
            rise: sooner.select(other.rise, self.rise),
            height: sooner.select(other.height, self.height),
            fraction: sooner.select(other.fraction, self.fraction),
        };
        sooner
    }
}

impl HalfSpace {
    #[inline(always)]
    pub fn contains<S: Simd>(&self, point: Vec3s<S>) -> Mask<S> {
        point.dot(point.x.simd.splat3(self.normal)).below(self.offset)
    }
}

/// Where a path's line is inside one bound, in fractions of the path.
pub(crate) struct Overlap<S: Simd> {
    entry: Floats<S>,
    exit: Floats<S>,
}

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

/// An endless cylinder along `axis`, or a sphere if that is zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RoundBound {
    pub center: Vec3,
    pub axis: Vec3,
    pub radius: f32,
}

impl RoundBound {
    /// `vector` without its part along the axis.
    #[inline(always)]
    pub fn across<S: Simd>(&self, vector: Vec3s<S>) -> Vec3s<S> {
        let axis = vector.x.simd.splat3(self.axis);
        vector - axis * vector.dot(axis)
    }

    #[inline(always)]
    pub fn radial<S: Simd>(&self, point: Vec3s<S>) -> Vec3s<S> {
        self.across(point - point.x.simd.splat3(self.center))
    }

    /// The overlap of a path that starts at `radial` and moves by `travel`, both across the axis. For a line
    /// that misses, entry and exit are equal.
    #[inline(always)]
    pub fn span<S: Simd>(&self, radial: Vec3s<S>, travel: Vec3s<S>, radius: Floats<S>) -> Overlap<S> {
        let per_unit = radial.x.simd.splat(1.0) / travel.length();
        let heading = travel * per_unit;
        let to_nearest = -radial.dot(heading);
        // Measured at the nearest point, which stays accurate for a small solid and a long path.
        let nearest = radial + heading * to_nearest;
        let half_chord = (-nearest.dot(nearest) + radius * radius).max(0.0).sqrt();
        Overlap { entry: (to_nearest - half_chord) * per_unit, exit: (to_nearest + half_chord) * per_unit }
    }

    /// The outward normal and the offset of the tangent plane nearest to `radial`.
    #[inline(always)]
    pub fn tangent<S: Simd>(&self, radial: Vec3s<S>) -> (Vec3s<S>, Floats<S>) {
        let simd = radial.x.simd;
        let normal = radial.normalize_or(simd.splat3(Vec3::Y));
        (normal, normal.dot(simd.splat3(self.center)) + self.radius)
    }

    #[inline(always)]
    pub fn excludes<S: Simd>(&self, point: Vec3s<S>) -> Mask<S> {
        let radial = self.radial(point);
        radial.dot(radial).above(self.radius * self.radius)
    }

    /// The contact of a path that leaves the bound.
    #[inline(always)]
    pub fn contact_from_inside<S: Simd>(
        &self,
        start: Vec3s<S>,
        end: Vec3s<S>,
        slack: Slack<S>,
    ) -> Contact<S> {
        let (radial, travel) = (self.radial(start), self.across(end - start));
        let span = self.span(radial, travel, start.x.simd.splat(self.radius));
        let leaves = span.entry.below(span.exit) & span.entry.below(1.0);
        let buried = radial.length().above(slack.buried + self.radius);
        let fraction = (leaves & !buried).select(span.exit.max(0.0).min(1.0), 0.0);
        let (normal, offset) = self.tangent(radial + travel * fraction);
        let hit = buried | self.radial(end).length().above(slack.skin + self.radius);
        let height = offset - start.dot(normal);
        let (height, rise) = (buried.select(height, height.max(0.0)), start.x.simd.splat(0.0));
        Contact { hit, normal: normal * -1.0, offset: -offset, rise, height, fraction }
    }
}
