//! Contacts with the effect's own solids.

#[path = "recipe/collide.rs"]
mod recipe;

use alloc::vec::Vec;

use super::flight::{Flight, GRAZING, Moves, Round, precision};
use super::frame::Frame;
use super::input::Inputs;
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

    /// The number of things that a move can meet in turn. It can meet a hollow wall again.
    pub fn parts(&self) -> usize {
        self.obstacles.len() + usize::from(matches!(self.obstacles[..], [(Obstacle::Hollow(_), _)]))
    }

    /// The lanes that may have hit something. Most registers have none, and which do is random, so
    /// finding them all first keeps that branch out of the loop that every register goes through.
    pub fn suspects<S: Simd>(&self, block: &Block<'_, S>, live: LaneSet) -> LaneSet {
        let position = block.column3(Column::POSITION);
        match self.frame {
            Frame { axes: Some(_), .. } => pass!(block.simd, move || self.suspects_among(
                block,
                live,
                #[inline(always)]
                |i| {
                    let ends = [block.read3(self.moves.start, i), position.get(i)];
                    self.frame.inner_ends(block, i, ends, block.read(self.moves.seconds, i))
                },
            )),
            _ => pass!(block.simd, move || {
                let (start, origin) =
                    (block.temp3(self.moves.start), self.frame.origin.map(|it| block.temp3(it)));
                let position = block.column3(Column::POSITION);
                self.suspects_among(
                    block,
                    live,
                    #[inline(always)]
                    |i| match origin {
                        Some(origin) => [start.get(i) - origin.get(i), position.get(i) - origin.get(i)],
                        None => [start.get(i), position.get(i)],
                    },
                )
            }),
        }
    }

    /// `ends` gives those of a register's move in the colliders' frame.
    #[inline(always)]
    fn suspects_among<S: Simd>(
        &self,
        block: &Block<'_, S>,
        live: LaneSet,
        ends: impl Fn(usize) -> [Vec3s<S>; 2],
    ) -> LaneSet {
        let mut clear = live;
        for (obstacle, _) in &self.obstacles {
            clear = match *obstacle {
                Obstacle::HalfSpace(solid) => clear.except(
                    block.registers(),
                    #[inline(always)]
                    |i| {
                        let [start, end] = ends(i);
                        solid.contains(start) | solid.contains(end)
                    },
                ),
                Obstacle::Hollow(round) => clear.except(
                    block.registers(),
                    #[inline(always)]
                    |i| {
                        let [start, end] = ends(i);
                        round.excludes(start) | round.excludes(end)
                    },
                ),
                Obstacle::Convex(ref solid) => clear.except(
                    block.registers(),
                    #[inline(always)]
                    |i| {
                        let [start, end] = ends(i);
                        let slack = self.slack(
                            (block, i),
                            end,
                            Round { is_first: true, is_last: false, probes: false },
                        );
                        // The velocity only picks a face.
                        solid.contact(start, end, end - start, slack.margin, slack).hit
                    },
                ),
            };
        }
        live.without(clear)
    }

    #[inline(always)]
    fn slack<S: Simd>(&self, (block, i): (&Block<'_, S>, usize), point: Vec3s<S>, round: Round) -> Slack<S> {
        let far = match self.frame.origin {
            Some(origin) => precision(self.frame.inner_vector(block, i, block.read3(origin, i))) - 1.0,
            None => block.simd.splat(0.0),
        };
        round.slack(precision(point) + far, (far * FRAME_ROUNDING).snapped())
    }

    /// The contact that each of `lanes` reaches first.
    #[inline(always)]
    pub fn find<S: Simd>(
        &self,
        at @ (block, i): (&Block<'_, S>, usize),
        flight: &Flight<S>,
        lanes: Mask<S>,
        round: Round,
    ) -> Found<S> {
        let (flight, contact) = (self.frame.inner_flight(block, i, *flight), Contact::none(block.simd));
        let (mut slack, zero) = (self.slack(at, flight.end, round), contact.offset);
        if !round.is_first && self.frame.turning.is_some() {
            let error = self.frame.round_trip_error(block, i, &flight);
            slack.buried = slack.buried + self.frame.inner_vector(block, i, error).length();
        }
        let mut found =
            Found { flight, contact, number: zero, kills: contact.hit, restitution: zero, grazing: zero };
        for (number, (obstacle, response)) in self.obstacles.iter().enumerate() {
            let sooner = found.contact.take_sooner(obstacle.contact(&flight, slack), lanes);
            found.number = sooner.select(number as f32, found.number);
            found.grazing = sooner.select(grazing(obstacle), found.grazing);
            match *response {
                Response::Kill => found.kills = found.kills | sooner,
                Response::Bounce(restitution) => {
                    found.kills = found.kills & !sooner;
                    found.restitution = sooner.select(restitution, found.restitution);
                }
            }
        }
        found
    }

    /// Returns the lanes that it kills.
    #[inline(always)]
    pub fn answer<S: Simd>(
        &self,
        (block, i): (&Block<'_, S>, usize),
        outer: &mut Flight<S>,
        found: Found<S>,
        round: Round,
    ) -> Mask<S> {
        let (Found { mut flight, contact, number, restitution, grazing, .. }, frame) = (found, &self.frame);
        let (mut impact, killed) = (flight.impact(contact), contact.hit & found.kills);
        impact.contact.hit = contact.hit & !killed;
        if impact.contact.hit.bits() != 0 {
            let shares = [restitution, block.simd.splat(1.0), grazing];
            let lying = impact.contact.hit & !flight.rebound(&impact, shares, round.is_last).hopped;
            for (index, (obstacle, _)) in self.obstacles.iter().enumerate() {
                if let Obstacle::Hollow(round) = obstacle {
                    round.hold_in(&mut flight, lying & (number - index as f32).abs().below(0.5));
                }
            }
        }
        if killed.bits() != 0 {
            // One that starts in a solid dies there.
            let grave = Vec3s::select(contact.height.below(0.0), flight.start, impact.point);
            flight.stop(killed, grave, impact.velocity);
            flight.seconds = killed.select(impact.left, flight.seconds);
            self.moves.end_lives(block, i, killed, impact.left);
        }

        let mut answered = frame.outer_flight(block, i, flight);
        if frame.axes.is_some() {
            // Only the changes come back, so that a flattened instance flattens no particle.
            let since = frame.velocity_at(block, i, flight.end) * killed.select(flight.seconds, 0.0);
            answered.end = outer.end + frame.outer_vector(block, i, flight.end - found.flight.end) - since;
            answered.velocity =
                outer.velocity + frame.outer_vector(block, i, flight.velocity - found.flight.velocity);
        }
        outer.take(contact.hit, &answered);
        killed
    }
}

fn grazing(obstacle: &Obstacle) -> f32 {
    if matches!(obstacle, Obstacle::Hollow(_)) { GRAZING_IN_HOLLOW } else { GRAZING }
}

/// The contact that each lane reaches first, with its obstacle's settings, in the colliders' frame.
#[derive(Clone, Copy)]
pub(super) struct Found<S: Simd> {
    flight: Flight<S>,
    pub contact: Contact<S>,
    number: Floats<S>,
    kills: Mask<S>,
    restitution: Floats<S>,
    grazing: Floats<S>,
}
