//! The things that a move can meet, and its contact with each.

use alloc::vec::Vec;

use glam::Vec3;

use crate::base::{Floats, Mask, Simd, Vec3s};
use crate::effect::Approach;
use crate::ops::{ContactOp, Flight, Input, Inputs, Operand, Probe};
use crate::scenery::{CRAWL, Chord, Contact, Obstacle, Scenery, Slack};
use crate::storage::{Block, Temp};

/// How far behind a surface a move may start and still cross it, for each unit from the origin.
const CROSSING_SLACK: f32 = 1e-4;

/// Something to run into, and what that does.
pub(crate) struct Target {
    pub body: TargetBody,
    /// A particle's radius, in the units of the target's space.
    pub radius: Operand,
    pub approach: Approach,
    /// Finds the parts of it that only the host knows.
    pub probe: Option<Probe>,
    /// The operations that act, in this order, on each particle that meets the target.
    pub responses: Vec<ContactOp>,
}

/// The shape of a [`Target`], in the space of its group.
pub(crate) enum TargetBody {
    /// The parts of one of the effect's colliders.
    Obstacles(Vec<Obstacle>),
    /// A ball that moves with a node. Its contacts have no plane, so they can only absorb.
    Ball {
        center: [Temp; 3],
        velocity: [Temp; 3],
        radius: Temp,
    },
    Ground {
        up: Vec3,
        clock: WorldClock,
    },
    Plane {
        node: [Temp; 3],
        velocity: [Temp; 3],
        normal: Vec3,
        distance: f32,
    },
    /// The host's solids that are on any of these layers.
    Solids {
        layers: u32,
        clock: WorldClock,
    },
}

/// Where an instance's sub-step lies in the step over which the host's scenery travels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorldClock {
    rate: Temp,
    ahead: Temp,
}

impl WorldClock {
    pub fn new(inputs: &mut Inputs) -> Self {
        Self { rate: inputs.request(Input::WorldRate), ahead: inputs.request(Input::WorldAhead) }
    }

    /// How far something with this `velocity` goes during a move, and how far it then has yet to go.
    #[inline(always)]
    fn ways<S: Simd>(self, block: &Block<'_, S>, i: usize, velocity: Vec3, chord: Chord<S>) -> [Vec3s<S>; 2] {
        let velocity = block.simd.splat3(velocity);
        [velocity * (block.read(self.rate, i) * chord.seconds), velocity * block.read(self.ahead, i)]
    }
}

impl Target {
    #[inline(always)]
    pub fn parts(&self, scenery: &Scenery) -> usize {
        match &self.body {
            TargetBody::Obstacles(parts) => parts.len(),
            TargetBody::Solids { .. } => scenery.solids.len(),
            _ => 1,
        }
    }

    /// The contact of a move with one part, or `None` if that part is not there.
    #[inline(always)]
    pub fn contact<S: Simd>(
        &self,
        part: usize,
        (block, i): (&Block<'_, S>, usize),
        chord: Chord<S>,
        slack: Slack<S>,
        scenery: &Scenery,
    ) -> Option<Contact<S>> {
        let simd = block.simd;
        let (normal, offset, [way, ahead]) = match self.body {
            TargetBody::Obstacles(ref parts) => return Some(parts[part].contact(chord, slack)),
            TargetBody::Ball { center, velocity, radius } => {
                return Some(enter_ball(
                    chord,
                    block.read3(center, i),
                    block.read3(velocity, i),
                    block.read(radius, i),
                ));
            }
            TargetBody::Ground { up, clock } => {
                let height = simd.splat(scenery.level_ground()?.dot(up));
                (up, height, clock.ways(block, i, scenery.ground.velocity, chord))
            }
            TargetBody::Plane { node, velocity, normal, distance } => {
                let offset = block.read3(node, i).dot(simd.splat3(normal)) - distance;
                (normal, offset, [block.read3(velocity, i) * chord.seconds, simd.splat3(Vec3::ZERO)])
            }
            TargetBody::Solids { layers, clock } => {
                let body = Some(&scenery.solids[part]).filter(|body| body.layers & layers != 0)?;
                let [way, ahead] = clock.ways(block, i, body.travel.velocity, chord);
                match &body.obstacle {
                    Obstacle::HalfSpace(plane) => {
                        let offset = plane.offset + plane.normal.dot(scenery.solids_origin);
                        (plane.normal, simd.splat(offset), [way, ahead])
                    }
                    Obstacle::Convex(solid) => {
                        let origin = simd.splat3(scenery.solids_origin) - ahead;
                        let (start, end) = (chord.start + way - origin, chord.end - origin);
                        let contact =
                            solid.contact(start, end, chord.start_velocity, self.radius.at(block, i), slack);
                        let (offset, rise) =
                            (contact.offset + contact.normal.dot(origin), contact.normal.dot(way));
                        return Some(Contact { offset, rise, ..contact });
                    }
                    Obstacle::Hollow(_) => return None,
                }
            }
        };
        let normal = simd.splat3(normal);
        let (offset, rise) = (offset - ahead.dot(normal) + self.radius.at(block, i), way.dot(normal));
        Some(Contact::with_plane(normal, [offset, rise], [chord.start, chord.end], slack))
    }

    /// The lanes of a contact that it stops.
    #[inline(always)]
    pub fn admits<S: Simd>(&self, flight: &Flight<S>, contact: Contact<S>) -> Mask<S> {
        let Contact { hit, normal, offset, rise, height, .. } = contact;
        let ends_behind = flight.end.dot(normal).below(offset);
        match self.approach {
            Approach::Any => hit,
            Approach::Inward => {
                let closing = rise.max(0.0) / flight.seconds.max(CRAWL);
                (ends_behind & flight.velocity.dot(normal).below(closing))
                    | (height.below(0.0) & flight.start_velocity.dot(normal).below(closing))
            }
            Approach::Crossing => ends_behind & height.above((offset.abs() + 1.0) * -CROSSING_SLACK),
        }
    }
}

/// Where a move enters a ball that has reached `center` at its end.
#[inline(always)]
pub(crate) fn enter_ball<S: Simd>(
    chord: Chord<S>,
    center: Vec3s<S>,
    velocity: Vec3s<S>,
    radius: Floats<S>,
) -> Contact<S> {
    // As the ball sees the move.
    let travel = (chord.end - chord.start - velocity * chord.seconds).clamped();
    let (from, squared) = (chord.end - center - travel, travel.dot(travel).max(1e-24));
    let nearest = -from.dot(travel) / squared;
    let hit = (from + travel * nearest.saturated().snapped()).length().below(radius);
    if hit.bits() == 0 {
        return Contact::none(radius.simd);
    }
    let miss = (from + travel * nearest).length();
    let half_chord = ((radius * radius - miss * miss).max(1e-24) / squared).sqrt();
    Contact { hit, fraction: (nearest - half_chord).saturated().snapped(), ..Contact::none(radius.simd) }
}
