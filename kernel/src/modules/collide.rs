//! Sweeps moves against the effect's own solids.

#[path = "recipe/collide.rs"]
mod recipe;

use alloc::vec::Vec;

use super::flight::{BURIED, Flight, GRAZING, MAX_CONTACTS, Moves, ROUNDING, precision};
use super::frame::Frame;
use super::input::Inputs;
use super::integrate::Acceleration;
use super::obstacle::{Contact, Obstacle, Slack};
use crate::effect::{Collider, Response};
use crate::simd::{Floats, Mask, Simd, Vec3s, pass};
use crate::storage::{Block, Column, LaneSet};

/// A particle that meets a hollow wall at less than this many radians follows its curve, and does not hop.
const GRAZING_IN_HOLLOW: f32 = 0.05;
/// The error of a point that has been through a frame, for each unit between that and the origin.
const FRAME_ROUNDING: f32 = 2.0 * f32::EPSILON;

#[derive(Debug)]
pub(super) struct Colliders {
    obstacles: Vec<(Obstacle, Response)>,
    frame: Frame,
    moves: Moves,
}

impl Colliders {
    pub fn new(colliders: &[Collider], moves: Moves, inputs: &mut Inputs) -> Self {
        let obstacles = colliders.iter().flat_map(|collider| {
            Obstacle::parts_of(collider).into_iter().map(|part| (part, collider.response))
        });
        Self { obstacles: obstacles.collect(), frame: Frame::of_colliders(inputs), moves }
    }

    /// Corrects the particles whose move in this sub-step ran into something, and returns those that
    /// it kills. They have been aged already.
    #[inline(never)]
    pub fn collide<S: Simd>(
        &self,
        block: &Block<'_, S>,
        acceleration: Acceleration<'_, S>,
        live: LaneSet,
    ) -> LaneSet {
        let suspects = self.suspects(block, acceleration, live);
        pass!(block.simd, move || {
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            let (frame, mut dead) = (&self.frame, LaneSet::default());
            suspects.for_each_register::<S>(
                #[inline(always)]
                |i| {
                    let free = frame.inner_flight(block, i, self.moves.flight(block, i, acceleration));
                    let (mut flight, slack) = (free, self.slack(block, i, free.end));
                    let (touched, killed) = self.sweep(&mut flight, suspects.mask(block.simd, i), slack);
                    let (mut end, mut end_velocity) = (flight.end, flight.velocity);
                    if frame.axes.is_some() {
                        // Only the changes come back, so that a flattened instance flattens no particle.
                        let since = frame.velocity_at(block, i, end) * killed.select(flight.seconds, 0.0);
                        end = position.get(i) + frame.outer_vector(block, i, end - free.end) - since;
                        end_velocity =
                            velocity.get(i) + frame.outer_vector(block, i, end_velocity - free.velocity);
                    } else {
                        end = frame.outer_point(block, i, end);
                    }
                    position.set_where(i, touched, end.tamed());
                    velocity.set_where(i, touched, end_velocity.tamed());
                    self.moves.end_lives(block, i, killed, flight.seconds);
                    dead.insert_among(&live, i, killed);
                },
            );
            dead
        })
    }

    /// The lanes that may have hit something. Most registers have none, and which do is random, so
    /// finding them all first keeps that branch out of the loop that every register goes through.
    fn suspects<S: Simd>(
        &self,
        block: &Block<'_, S>,
        acceleration: Acceleration<'_, S>,
        live: LaneSet,
    ) -> LaneSet {
        pass!(block.simd, move || live.without(live.except(
            block.registers(),
            #[inline(always)]
            |i| {
                let mut flight = self.moves.flight(block, i, acceleration);
                [flight.start, flight.end] = self.frame.inner_ends(block, i, &flight);
                let (Flight { start, end, .. }, mut any) = (flight, Mask::none(block.simd));
                for (obstacle, _) in &self.obstacles {
                    any = any
                        | match obstacle {
                            Obstacle::HalfSpace(solid) => solid.contains(start) | solid.contains(end),
                            Obstacle::Hollow(round) => round.excludes(start) | round.excludes(end),
                            Obstacle::Convex(solid) => {
                                let slack = self.slack(block, i, end);
                                solid.contact(start, end, flight.start_velocity, slack.margin, slack).hit
                            }
                        };
                }
                any
            },
        )))
    }

    #[inline(always)]
    fn slack<S: Simd>(&self, block: &Block<'_, S>, i: usize, point: Vec3s<S>) -> Slack<S> {
        let far = match self.frame.origin {
            Some(origin) => precision(self.frame.inner_vector(block, i, block.read3(origin, i))) - 1.0,
            None => block.simd.splat(0.0),
        };
        let buried = (precision(point) + far) * BURIED;
        Slack { buried, skin: block.simd.splat(0.0), margin: (far * FRAME_ROUNDING).snapped() }
    }

    /// Answers each lane's contacts in the order in which it reaches them. Returns the lanes that have
    /// touched anything, and those that were killed, whose flights are left at their time of death.
    #[inline(always)]
    fn sweep<S: Simd>(
        &self,
        flight: &mut Flight<S>,
        mut lanes: Mask<S>,
        mut slack: Slack<S>,
    ) -> (Mask<S>, Mask<S>) {
        let simd = slack.skin.simd;
        let (mut touched, mut killed) = (Mask::none(simd), Mask::none(simd));
        for round in 1..=MAX_CONTACTS {
            let mut first = First::none(simd);
            for (number, (obstacle, response)) in self.obstacles.iter().enumerate() {
                first.consider(number, obstacle, *response, obstacle.contact(flight, slack), lanes);
            }
            if first.contact.hit.bits() == 0 {
                break;
            }
            let mut impact = flight.impact(first.contact);
            // One that starts in a solid dies there.
            let grave = Vec3s::select(first.contact.height.below(0.0), flight.start, impact.point);
            flight.stop(first.kills, grave, impact.velocity);
            flight.seconds = first.kills.select(impact.left, flight.seconds);
            (touched, killed) = (touched | first.contact.hit, killed | first.kills);

            lanes = first.contact.hit & !first.kills;
            impact.contact.hit = lanes;
            let shares = [first.restitution, simd.splat(1.0), first.grazing];
            let hopped = flight.rebound(&impact, shares, round == MAX_CONTACTS).hopped;
            let mut may_return = self.obstacles.len() > 1;
            for (number, (obstacle, _)) in self.obstacles.iter().enumerate() {
                let Obstacle::Hollow(round) = obstacle else { continue };
                round.hold_in(flight, lanes & !hopped & (first.number - number as f32).abs().below(0.5));
                may_return = true;
            }
            if !may_return {
                break;
            }
            slack.skin = slack.buried * (ROUNDING / BURIED);
        }
        (touched, killed)
    }
}

/// The contact that each lane reaches first, among those seen so far, with its obstacle's settings.
struct First<S: Simd> {
    contact: Contact<S>,
    number: Floats<S>,
    kills: Mask<S>,
    restitution: Floats<S>,
    grazing: Floats<S>,
}

impl<S: Simd> First<S> {
    #[inline(always)]
    fn none(simd: S) -> Self {
        let (zero, contact) = (simd.splat(0.0), Contact::none(simd));
        Self { contact, number: zero, kills: contact.hit, restitution: zero, grazing: zero }
    }

    #[inline(always)]
    fn consider(
        &mut self,
        number: usize,
        obstacle: &Obstacle,
        response: Response,
        contact: Contact<S>,
        lanes: Mask<S>,
    ) {
        let sooner = self.contact.take_sooner(contact, lanes);
        let grazing = if matches!(obstacle, Obstacle::Hollow(_)) { GRAZING_IN_HOLLOW } else { GRAZING };
        self.number = sooner.select(number as f32, self.number);
        self.grazing = sooner.select(grazing, self.grazing);
        match response {
            Response::Kill => self.kills = self.kills | sooner,
            Response::Bounce(restitution) => {
                self.kills = self.kills & !sooner;
                self.restitution = sooner.select(restitution, self.restitution);
            }
        }
    }
}
