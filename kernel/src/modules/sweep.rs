//! Answers the contacts of each move in the order in which it reaches them, with colliders and surfaces alike.

use glam::Vec3;

use super::collide::Colliders;
use super::flight::{Flight, MAX_CONTACTS, Moves, Round};
use super::input::Inputs;
use super::integrate::Acceleration;
use super::surface::Surfaces;
use super::{Context, HitColumns};
use crate::effect::Pool;
use crate::profile::Pass;
use crate::simd::{Mask, Simd, pass};
use crate::storage::{Block, Column, LaneSet, Layout, Temp};
use crate::world::Surroundings;

/// The times that probed scenery is asked about a particle in one sub-step. It stays where the last finds anything.
const LEGS: usize = 3;

#[derive(Debug)]
pub(super) struct Sweeper {
    pub colliders: Option<Colliders>,
    pub surfaces: Option<Surfaces>,
    moves: Moves,
    /// Only if a particle can go on to meet probed scenery after a contact.
    rest: Option<Rest>,
}

/// The work columns that hold what is left of a flight between two legs.
#[derive(Clone, Copy, Debug)]
struct Rest {
    start: [Temp; 3],
    start_velocity: [Temp; 3],
    support: [Temp; 3],
    seconds: Temp,
}

impl Sweeper {
    /// `None` if the pool runs into nothing. `up` is the effect's.
    pub fn new(pool: &Pool, layout: &Layout, up: Vec3, moves: Moves, inputs: &mut Inputs) -> Option<Self> {
        let colliders = (!pool.colliders.is_empty()).then(|| Colliders::new(&pool.colliders, moves, inputs));
        let surfaces = (!pool.surfaces.is_empty()).then(|| Surfaces::new(pool, layout, up, moves, inputs));
        let goes_on = colliders.is_some() || pool.surfaces.iter().any(|surface| surface.rebound.is_some());
        let rest = surfaces.as_ref().and_then(Surfaces::probe_columns).filter(|_| goes_on).map(|first| {
            let [start, start_velocity, support] = [0, 3, 6].map(|offset| inputs.work(first + offset));
            let [seconds] = inputs.work(first + 9);
            Rest { start, start_velocity, support, seconds }
        });
        (colliders.is_some() || surfaces.is_some()).then_some(Self { colliders, surfaces, moves, rest })
    }

    /// The scratch columns in which surfaces report their hits.
    pub fn reports(&self) -> Option<HitColumns> {
        self.surfaces.as_ref()?.reports
    }

    /// Corrects the particles whose move in this sub-step ran into something, and returns those that
    /// die of it. They have been aged already.
    #[inline(never)]
    pub fn collide<S: Simd>(
        &self,
        block: &Block<'_, S>,
        acceleration: Acceleration<'_, S>,
        live: LaneSet,
        context: &Context<'_>,
    ) -> LaneSet {
        let mut lanes = LaneSet::default();
        if let Some(colliders) = &self.colliders {
            lanes = colliders.suspects(block, live);
        }
        let Some(surfaces) = &self.surfaces else {
            let (dead, _) = self.respond(block, acceleration, lanes, None, context.surroundings);
            context.stopwatch.lap(Pass::Colliders);
            return dead;
        };
        if self.colliders.is_some() {
            context.stopwatch.lap(Pass::Colliders);
        }
        surfaces.forget_hits(block);
        let mut dead = LaneSet::default();
        if surfaces.probes(context) {
            lanes = live;
            for leg in 0..LEGS {
                surfaces.cast(
                    block,
                    (lanes, leg == 0),
                    context,
                    #[inline(always)]
                    |i| self.flight(block, i, acceleration, Some(leg)),
                );
                let (died, touched) =
                    self.respond(block, acceleration, lanes, Some(leg), context.surroundings);
                (dead, lanes) = (dead.with(died), touched);
                if lanes.is_empty() {
                    break;
                }
            }
        } else {
            lanes = lanes.with(surfaces.suspects(block, live, context.surroundings));
            (dead, _) = self.respond(block, acceleration, lanes, None, context.surroundings);
        }
        context.stopwatch.lap(Pass::Surfaces);
        dead
    }

    /// From the start of this `leg`.
    #[inline(always)]
    fn flight<S: Simd>(
        &self,
        block: &Block<'_, S>,
        i: usize,
        acceleration: Acceleration<'_, S>,
        leg: Option<usize>,
    ) -> Flight<S> {
        let mut flight = self.moves.flight(block, i, acceleration);
        if let (Some(rest), Some(1..)) = (self.rest, leg) {
            (flight.start, flight.seconds) = (block.read3(rest.start, i), block.read(rest.seconds, i));
            flight.start_velocity = block.read3(rest.start_velocity, i);
            flight.support = block.read3(rest.support, i);
        }
        flight
    }

    /// Sweeps the `lanes`, in the `leg` of their move with this number if there are probes. Returns those
    /// that died, and the others that need another leg.
    #[inline(never)]
    fn respond<S: Simd>(
        &self,
        block: &Block<'_, S>,
        acceleration: Acceleration<'_, S>,
        lanes: LaneSet,
        leg: Option<usize>,
        surroundings: &Surroundings,
    ) -> (LaneSet, LaneSet) {
        pass!(block.simd, move || {
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            let (mut dead, mut going_on) = (LaneSet::default(), LaneSet::default());
            lanes.for_each_register::<S>(
                #[inline(always)]
                |i| {
                    let mut flight = self.flight(block, i, acceleration, leg);
                    let own = lanes.mask(block.simd, i);
                    let (touched, died) = self.sweep((block, i), &mut flight, own, leg, surroundings);
                    let mut going = touched;
                    if let (Some(surfaces), Some(0), Some(_)) = (&self.surfaces, leg, self.rest) {
                        // The first probes reach past the move, and what they find there may hide what it hits.
                        going = going | (own & surfaces.probed(block, i));
                    }
                    if going.bits() == 0 {
                        return;
                    }
                    position.set_where(i, touched, flight.end.tamed());
                    velocity.set_where(i, touched, flight.velocity.tamed());
                    self.moves.cut_short(block, i, died, flight.seconds);
                    dead.insert_among(&lanes, i, died);
                    going_on.insert_among(&lanes, i, going & !died);
                    if let Some(rest) = self.rest.filter(|_| leg.is_some()) {
                        block.temp3(rest.start).set(i, flight.start);
                        block.temp3(rest.start_velocity).set(i, flight.start_velocity);
                        block.temp3(rest.support).set(i, flight.support);
                        block.temp(rest.seconds).set(i, flight.seconds);
                    }
                },
            );
            (dead, going_on)
        })
    }

    /// Returns the lanes that have touched anything, and those that have died. Their flights end where they
    /// died, with the seconds that were then left.
    #[inline(always)]
    fn sweep<S: Simd>(
        &self,
        at @ (block, _): (&Block<'_, S>, usize),
        flight: &mut Flight<S>,
        mut lanes: Mask<S>,
        leg: Option<usize>,
        surroundings: &Surroundings,
    ) -> (Mask<S>, Mask<S>) {
        let (mut touched, mut dead) = (Mask::none(block.simd), Mask::none(block.simd));
        let own_parts = self.colliders.as_ref().map_or(0, Colliders::parts);
        let parts = own_parts + self.surfaces.as_ref().map_or(0, |surfaces| surfaces.parts(surroundings));
        for number in 1..=MAX_CONTACTS {
            let round = Round {
                is_first: number == 1 && leg.is_none_or(|leg| leg == 0),
                is_last: number == MAX_CONTACTS || leg == Some(LEGS - 1),
                // A probe has only seen the flight as it was before any contact.
                probes: number == 1 && leg.is_some(),
            };
            let mut own = None;
            if let Some(colliders) = &self.colliders {
                own = Some((colliders, colliders.find(at, flight, lanes, round)));
            }
            let mut hit = Mask::none(block.simd);
            if let Some(surfaces) = &self.surfaces {
                let mut found = surfaces.find(at, flight, lanes, round, surroundings);
                if let Some((_, own)) = &mut own {
                    let is_sooner = !own.contact.hit | found.contact.fraction.below(own.contact.fraction);
                    found.contact.hit = found.contact.hit & is_sooner;
                    own.contact.hit = own.contact.hit & !found.contact.hit;
                }
                if found.contact.hit.bits() != 0 {
                    (hit, dead) = (found.contact.hit, dead | surfaces.answer(at, flight, found, round));
                }
            }
            if let Some((colliders, found)) = own
                && found.contact.hit.bits() != 0
            {
                (hit, dead) = (hit | found.contact.hit, dead | colliders.answer(at, flight, found, round));
            }
            (touched, lanes) = (touched | hit, hit & !dead);
            if lanes.bits() == 0 || parts <= 1 {
                break;
            }
        }
        (touched, dead)
    }
}
