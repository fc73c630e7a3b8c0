//! Where a surface is, and a move's contact with it.

use glam::Vec3;

use super::Move;
use crate::modules::obstacle::{Contact, Obstacle};
use crate::simd::{Floats, Simd};
use crate::storage::{Block, Temp};
use crate::world::{Body, Surroundings};

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Ground { up: Vec3 },
    Plane { node: [Temp; 3], normal: Vec3, distance: f32 },
    Solids { layers: u32 },
}

impl Place {
    #[inline(always)]
    pub fn parts(self, surroundings: &Surroundings) -> usize {
        if let Self::Solids { .. } = self { surroundings.solids.len() } else { 1 }
    }

    /// The contact of a ball of `radius` with one part, or `None` if that part is not there.
    #[inline(always)]
    pub fn contact<S: Simd>(
        self,
        part: usize,
        block: &Block<'_, S>,
        i: usize,
        path: &Move<S>,
        radius: Floats<S>,
        surroundings: &Surroundings,
    ) -> Option<Contact<S>> {
        let simd = block.simd;
        let (normal, offset) = match self {
            Self::Ground { up } => (up, simd.splat(surroundings.level_ground()?.dot(up))),
            Self::Plane { node, normal, distance } => {
                (normal, block.read3(node, i).dot(simd.splat3(normal)) - distance)
            }
            Self::Solids { layers } => match surroundings.solids[part] {
                Body { obstacle: Obstacle::HalfSpace(plane), layers: on, .. } if on & layers != 0 => {
                    (plane.normal, simd.splat(plane.offset + plane.normal.dot(surroundings.solids_origin)))
                }
                Body { obstacle: Obstacle::Convex(ref solid), layers: on, .. } if on & layers != 0 => {
                    let origin = simd.splat3(surroundings.solids_origin);
                    let contact =
                        solid.contact(path.start - origin, path.end - origin, path.velocity, radius);
                    return Some(Contact { offset: contact.offset + contact.normal.dot(origin), ..contact });
                }
                _ => return None,
            },
        };
        Some(Contact::with_plane(simd.splat3(normal), offset + radius, path.start, path.end))
    }
}
