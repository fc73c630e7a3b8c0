//! Where a surface is, and a move's contact with it.

use glam::Vec3;

use crate::modules::input::{Input, Inputs};
use crate::modules::obstacle::{Contact, Obstacle, Slack};
use crate::simd::{Floats, Simd, Vec3s};
use crate::storage::{Block, Temp};
use crate::world::Surroundings;

#[derive(Clone, Copy, Debug)]
pub(super) enum Place {
    Ground { up: Vec3, clock: WorldClock },
    Plane { node: [Temp; 3], velocity: [Temp; 3], normal: Vec3, distance: f32 },
    Solids { layers: u32, clock: WorldClock },
}

/// What finding a contact needs to know of a flight.
#[derive(Clone, Copy)]
pub(super) struct Path<S: Simd> {
    pub start: Vec3s<S>,
    pub end: Vec3s<S>,
    pub start_velocity: Vec3s<S>,
    pub seconds: Floats<S>,
}

/// Where an instance's sub-step lies in the step over which the host's scenery travels.
#[derive(Clone, Copy, Debug)]
pub(super) struct WorldClock {
    pace: Temp,
    ahead: Temp,
}

impl WorldClock {
    pub fn new(inputs: &mut Inputs) -> Self {
        Self { pace: inputs.request(Input::WorldPace), ahead: inputs.request(Input::WorldAhead) }
    }

    /// How far something with this `velocity` goes during a move, and how far it then has yet to go.
    #[inline(always)]
    fn ways<S: Simd>(self, block: &Block<'_, S>, i: usize, velocity: Vec3, path: Path<S>) -> [Vec3s<S>; 2] {
        let velocity = block.simd.splat3(velocity);
        [velocity * (block.read(self.pace, i) * path.seconds), velocity * block.read(self.ahead, i)]
    }
}

impl Place {
    #[inline(always)]
    pub fn parts(self, surroundings: &Surroundings) -> usize {
        if let Self::Solids { .. } = self { surroundings.solids.len() } else { 1 }
    }

    /// The contact of a ball with one part, or `None` if that part is not there.
    #[inline(always)]
    pub fn contact<S: Simd>(
        self,
        part: usize,
        (block, i): (&Block<'_, S>, usize),
        (path, radius): (Path<S>, Floats<S>),
        slack: Slack<S>,
        surroundings: &Surroundings,
    ) -> Option<Contact<S>> {
        let simd = block.simd;
        let (normal, offset, [way, ahead]) = match self {
            Self::Ground { up, clock } => {
                let height = simd.splat(surroundings.level_ground()?.dot(up));
                (up, height, clock.ways(block, i, surroundings.ground.velocity, path))
            }
            Self::Plane { node, velocity, normal, distance } => {
                let offset = block.read3(node, i).dot(simd.splat3(normal)) - distance;
                (normal, offset, [block.read3(velocity, i) * path.seconds, simd.splat3(Vec3::ZERO)])
            }
            Self::Solids { layers, clock } => {
                let body = Some(&surroundings.solids[part]).filter(|body| body.layers & layers != 0)?;
                let [way, ahead] = clock.ways(block, i, body.travel.velocity, path);
                match &body.obstacle {
                    Obstacle::HalfSpace(plane) => {
                        let offset = plane.offset + plane.normal.dot(surroundings.solids_origin);
                        (plane.normal, simd.splat(offset), [way, ahead])
                    }
                    Obstacle::Convex(solid) => {
                        let origin = simd.splat3(surroundings.solids_origin) - ahead;
                        let (start, end) = (path.start + way - origin, path.end - origin);
                        let contact = solid.contact(start, end, path.start_velocity, radius, slack);
                        let (offset, rise) =
                            (contact.offset + contact.normal.dot(origin), contact.normal.dot(way));
                        return Some(Contact { offset, rise, ..contact });
                    }
                    Obstacle::Hollow(_) => return None,
                }
            }
        };
        let normal = simd.splat3(normal);
        let (offset, rise) = (offset - ahead.dot(normal) + radius, way.dot(normal));
        Some(Contact::with_plane(normal, [offset, rise], [path.start, path.end], slack))
    }
}
