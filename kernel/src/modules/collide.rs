//! What a hit does to a particle.

#[path = "recipe/collide.rs"]
mod recipe;

use alloc::vec::Vec;

use glam::Vec3;

use super::input::{Input3, Inputs};
use super::motion::Motion;
use super::obstacle::{Contact, Obstacle};
use crate::effect::{Collider, Response};
use crate::simd::{Floats, Mask, Simd, Vec3s, pass};
use crate::storage::{Block, Column, LaneSet, Temp};

#[derive(Debug)]
pub(super) struct Colliders {
    obstacles: Vec<(Obstacle, Response)>,
    /// Where the obstacles' origin is, after the host has shifted the world's.
    origin: [Temp; 3],
    /// Whether more than the velocity moves particles, so that the start of a move has to be looked up.
    drifts: bool,
}

impl Colliders {
    pub fn new(colliders: &[Collider], drifts: bool, inputs: &mut Inputs) -> Self {
        let obstacles = colliders.iter().flat_map(|collider| {
            Obstacle::parts_of(collider).into_iter().map(|part| (part, collider.response))
        });
        Self { obstacles: obstacles.collect(), drifts, origin: inputs.request3(Input3::Point(Vec3::ZERO)) }
    }

    /// Where a move that ends at `end`, as seen from the origin, began.
    #[inline(always)]
    fn start<S: Simd>(&self, block: &Block<'_, S>, i: usize, end: Vec3s<S>, travel: Vec3s<S>) -> Vec3s<S> {
        if self.drifts {
            block.temp3(Temp::START).get(i) - block.temp3(self.origin).get(i)
        } else {
            end - travel
        }
    }

    /// Corrects the particles whose move in this sub-step ran into something, and returns those that
    /// it kills. They have been aged already.
    pub fn collide<S: Simd>(&self, block: &Block<'_, S>, motion: &Motion, live: LaneSet) -> LaneSet {
        pass!(block.simd, move || {
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            let (origin, flight) = (block.temp3(self.origin), block.temp(motion.flight()));
            // Most registers hit nothing, and which do is random. Finding them all first keeps that
            // branch out of the loop that every register goes through.
            let mut clear = live;
            for (obstacle, _) in &self.obstacles {
                let all = block.registers();
                clear = match *obstacle {
                    Obstacle::HalfSpace(solid) => clear.except(
                        all,
                        #[inline(always)]
                        |i| solid.contains(position.get(i) - origin.get(i)),
                    ),
                    Obstacle::Hollow(round) => clear.except(
                        all,
                        #[inline(always)]
                        |i| round.excludes(position.get(i) - origin.get(i)),
                    ),
                    Obstacle::Convex(ref solid) => clear.except(
                        all,
                        #[inline(always)]
                        |i| {
                            let end = position.get(i) - origin.get(i);
                            let velocity = velocity.get(i);
                            solid
                                .contact(
                                    self.start(block, i, end, velocity * flight.get(i)),
                                    end,
                                    velocity,
                                    block.simd.splat(0.0),
                                )
                                .hit
                        },
                    ),
                };
            }

            let (acceleration, gain) = (motion.acceleration(block), block.temp(Temp::GAIN));
            let mut killed = LaneSet::default();
            live.without(clear).for_each_register::<S>(
                #[inline(always)]
                |i| {
                    let end = position.get(i) - origin.get(i);
                    let mut path = Path::new(
                        [self.start(block, i, end, velocity.get(i) * flight.get(i)), end],
                        velocity.get(i),
                        flight.get(i),
                        acceleration.get(i) * gain.get(i),
                    );
                    for (obstacle, response) in &self.obstacles {
                        path.meet(obstacle, *response);
                    }
                    position.set_where(i, path.touched, (path.end + origin.get(i)).tamed());
                    velocity.set_where(i, path.touched, path.velocity.tamed());
                    end_lives(block, i, path.killed, path.seconds);
                    killed.insert_among(&live, i, path.killed);
                },
            );
            killed
        })
    }
}

/// The age that particles which have been aged already had `seconds` into their sub-step.
#[inline(always)]
pub(super) fn age_at<S: Simd>(block: &Block<'_, S>, i: usize, seconds: Floats<S>) -> Floats<S> {
    let (age, life) = (block.column(Column::AGE).get(i), block.column(Column::LIFE).get(i));
    let step = block.temp(Temp::STEP).get(i);
    let then = age - (step - seconds);
    // A life that ran out in this sub-step ended first. One that ran out earlier is being outlived.
    life.below(age - step).select(then, then.min(life)).max(0.0)
}

/// Marks particles as `killed` in a collision, `seconds` into their sub-step.
#[inline(always)]
pub(super) fn end_lives<S: Simd>(block: &Block<'_, S>, i: usize, killed: Mask<S>, seconds: Floats<S>) {
    block.column(Column::LIFE).set_where(i, killed, -age_at(block, i, seconds));
}

/// One register's move, as obstacles change it. Lanes that hit nothing are never changed.
struct Path<S: Simd> {
    start: Vec3s<S>,
    end: Vec3s<S>,
    velocity: Vec3s<S>,
    /// The time from `start` to `end`.
    seconds: Floats<S>,
    /// The part of the velocity that this sub-step's acceleration gave.
    gained: Vec3s<S>,
    touched: Mask<S>,
    killed: Mask<S>,
}

impl<S: Simd> Path<S> {
    #[inline(always)]
    fn new([start, end]: [Vec3s<S>; 2], velocity: Vec3s<S>, seconds: Floats<S>, gained: Vec3s<S>) -> Self {
        let none = Mask::none(seconds.simd);
        Self { start, end, velocity, seconds, gained, touched: none, killed: none }
    }

    #[inline(always)]
    fn meet(&mut self, obstacle: &Obstacle, response: Response) {
        let mut contact = match obstacle {
            Obstacle::HalfSpace(solid) => solid.contact(self.start, self.end),
            Obstacle::Hollow(round) => round.contact_from_inside(self.start, self.end),
            Obstacle::Convex(solid) => {
                solid.contact(self.start, self.end, self.velocity, self.seconds.simd.splat(0.0))
            }
        };
        self.touched = self.touched | contact.hit;
        match response {
            Response::Kill => self.stop(contact),
            Response::Bounce(restitution) => {
                contact.hit = contact.hit & !self.killed;
                self.bounce(contact, restitution);
                if let Obstacle::Hollow(round) = obstacle {
                    // Sliding along the tangent of a curved wall leads back into it.
                    self.end = Vec3s::select(contact.hit, round.confine(self.end), self.end);
                }
            }
        }
    }

    #[inline(always)]
    fn stop(&mut self, Contact { hit, normal, offset, fraction }: Contact<S>) {
        let reached = self.start.lerp(self.end, fraction);
        let rounding = fraction.above(0.0).select(offset - reached.dot(normal), 0.0);
        self.end = Vec3s::select(hit, reached + normal * rounding, self.end);
        self.seconds = hit.select((self.seconds * fraction).snapped(), self.seconds);
        self.killed = self.killed | hit;
    }

    #[inline(always)]
    fn bounce(&mut self, Contact { hit, normal, offset, .. }: Contact<S>, restitution: f32) {
        let depth = (offset - self.end.dot(normal)).max(0.0);
        let approach = (-self.velocity.dot(normal)).max(0.0);
        // If this sub-step alone gave it most of its approach, the particle was lying on the
        // surface. Giving any of that back would make it shiver for ever.
        let arrives = approach.above(self.gained.dot(normal) * -2.0);
        let change = approach * arrives.select(1.0 + restitution, 1.0);
        self.end = Vec3s::select(hit, self.end + normal * depth, self.end);
        self.velocity = Vec3s::select(hit, self.velocity + normal * change, self.velocity);
    }
}
