//! Where a straight path first enters a solid.
//!
//! Every answer is a plane that touches the solid at the point of contact, so that one response
//! serves all shapes.

mod convex;
#[path = "../recipe/obstacle.rs"]
mod recipe;
mod round;

use alloc::{vec, vec::Vec};

use glam::Vec3;

use crate::effect::{Collider, Solid};
use crate::numbers::unit_axis;
use crate::simd::{Floats, Mask, Simd, Vec3s};
use convex::{Band, Convex};
use round::Round;

/// Stands in for a speed of zero, so that a path along a face divides to a huge number, not NaN.
const CRAWL: f32 = 1e-20;

/// About a hundred times the rounding error of a coordinate near 1.
const THINNEST: f32 = 1e-5;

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
