//! Where a straight path first enters a solid.
//!
//! Every answer is a plane that touches the solid at the point of contact, so that one response
//! serves all shapes.

mod convex;
mod round;

use alloc::{vec, vec::Vec};

use glam::Vec3;

use crate::base::{Floats, Mask, Simd, Vec3s, unit_axis};
use crate::effect::{Collider, Solid};
use convex::{Band, Convex};
pub(crate) use round::RoundBound;

/// Stands in for a speed of zero, so that a path along a face divides to a huge number, not NaN.
pub(crate) const CRAWL: f32 = 1e-20;

/// The least half-width of a solid: about a hundred times the rounding error of a coordinate near 1.
const THINNEST: f32 = 1e-5;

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
