//! Collisions with things in the world: the ground, planes at nodes, and the host's scenery.

mod place;
mod response;

use alloc::vec::Vec;

use glam::Vec3;

use super::Context;
use super::flight::{Flight, Moves, precision};
use super::frame::Frame;
use super::input::{Input, Input3, Inputs};
use super::integrate::Acceleration;
use super::probe::{Probe, Sweep};
use super::scalar::Scalar;
use crate::effect::{Expiry, Interval, Obstruction, Pool, Rebound, Surface, Value};
use crate::limits::MAX_STATE;
use crate::numbers::unit_axis;
use crate::random::{Channel, within};
use crate::simd::{Floats, Simd};
use crate::storage::{Block, Column, LaneSet, Layout, Temp};
use place::{Place, WorldClock};

/// The times that probed scenery is asked about a particle in one sub-step. It stays where the last finds anything.
const LEGS: usize = 3;

/// The scratch columns of each lane's last hit. The normal is 0 in a lane without one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HitColumns {
    pub point: [Temp; 3],
    pub normal: [Temp; 3],
    pub velocity: [Temp; 3],
}

#[derive(Debug)]
pub(super) struct Surfaces {
    walls: Vec<Wall>,
    frame: Frame,
    moves: Moves,
    /// Only if a particle can go on after a contact with probed scenery.
    rest: Option<Rest>,
    /// Only if lying on a surface slows or wears particles.
    since_beat: Option<Temp>,
    size: Interval,
    scale: Option<Column>,
    spin: Interval,
    turn: Option<Column>,
    dies_of_age: bool,
    pub reports: Option<HitColumns>,
}

#[derive(Debug)]
struct Wall {
    surface: Surface,
    place: Place,
    probe: Option<Probe>,
    restitution: Scalar,
}

/// The work columns that hold what is left of a flight between two legs, in the world.
#[derive(Clone, Copy, Debug)]
struct Rest {
    start: [Temp; 3],
    start_velocity: [Temp; 3],
    support: [Temp; 3],
    seconds: Temp,
}

impl Rest {
    fn new(first: usize, inputs: &mut Inputs) -> Self {
        let [start, start_velocity, support] = [0, 3, 6].map(|offset| inputs.work(first + offset));
        let [seconds] = inputs.work(first + 9);
        Self { start, start_velocity, support, seconds }
    }

    #[inline(always)]
    fn keep<S: Simd>(self, block: &Block<'_, S>, i: usize, flight: &Flight<S>) {
        block.temp3(self.start).set(i, flight.start);
        block.temp3(self.start_velocity).set(i, flight.start_velocity);
        block.temp3(self.support).set(i, flight.support);
        block.temp(self.seconds).set(i, flight.seconds);
    }
}

impl Surfaces {
    pub fn new(pool: &Pool, layout: &Layout, up: Vec3, moves: Moves, inputs: &mut Inputs) -> Self {
        let basis = inputs.basis;
        let walls = pool.surfaces.iter().enumerate().map(|(number, &surface)| Wall {
            surface: Surface {
                radius: surface.radius * basis.scale,
                clearance: surface.clearance * basis.scale,
                rebound: surface
                    .rebound
                    .map(|own| Rebound { least_speed: own.least_speed * basis.scale, ..own }),
                ..surface
            },
            probe: Probe::new(&surface, number, inputs),
            place: match surface.obstruction {
                Obstruction::Ground => Place::Ground { up: unit_axis(up), clock: WorldClock::new(inputs) },
                Obstruction::Plane { node, normal, distance } => Place::Plane {
                    node: inputs.request3(Input3::NodeInWorld(node)),
                    velocity: inputs.rate_of(Input3::NodeInWorld(node)),
                    normal: basis.in_world(unit_axis(normal)) / basis.scale,
                    distance: distance * basis.scale,
                },
                Obstruction::Solids(layers) => Place::Solids { layers, clock: WorldClock::new(inputs) },
            },
            restitution: inputs.scalar(surface.rebound.map_or(Value::ZERO, |rebound| rebound.restitution)),
        });
        let walls: Vec<_> = walls.collect();
        let mut rebounds = pool.surfaces.iter().filter_map(|surface| surface.rebound);
        let goes_on = rebounds.clone().next().is_some() && walls.iter().any(|wall| wall.probe.is_some());
        let counts_hits = rebounds.any(|rebound| rebound.slide != 1.0 || rebound.wear > 0.0);
        Self {
            rest: goes_on.then(|| Rest::new(Probe::COLUMNS * walls.len(), inputs)),
            since_beat: counts_hits.then(|| inputs.request(Input::SinceBeat)),
            walls,
            frame: Frame::of_pool(true, inputs),
            moves,
            size: pool.look.size,
            scale: layout.scale,
            spin: pool.look.spin,
            turn: layout.turn,
            dies_of_age: pool.expiry == Expiry::Die,
            reports: pool.surfaces.iter().any(|surface| surface.reports).then(|| HitColumns {
                point: inputs.reserve(),
                normal: inputs.reserve(),
                velocity: inputs.reserve(),
            }),
        }
    }

    /// Corrects the particles whose move ran into something, and returns those that die of it.
    pub fn collide<S: Simd>(
        &self,
        block: &Block<'_, S>,
        acceleration: Acceleration<'_, S>,
        live: LaneSet,
        context: &Context<'_>,
    ) -> LaneSet {
        if !Probe::is_needed(context) || self.walls.iter().all(|wall| wall.probe.is_none()) {
            return self.respond(block, acceleration, live, None, context.surroundings).0;
        }
        let (mut dead, mut lanes) = (LaneSet::default(), live);
        for leg in 0..LEGS {
            for (wall, probe) in self.walls.iter().filter_map(|wall| Some((wall, wall.probe?))) {
                // A particle that lies on the scenery is a little off it, and a short step would not get there.
                let reach = if leg == 0 { 4.0 * probe.skin } else { 0.0 };
                probe.cast(
                    block,
                    context,
                    #[inline(always)]
                    |i| {
                        let Flight { start, end, acceleration: pull, .. } =
                            self.flight(block, i, acceleration, Some(leg));
                        let to = end + pull * (precision(end) * reach / pull.length());
                        let radius = wall.radius(self.size(block, i));
                        Sweep { lanes: lanes.mask(block.simd, i), from: start, to, radius }
                    },
                );
            }
            let (died, touched) = self.respond(block, acceleration, lanes, Some(leg), context.surroundings);
            (dead, lanes) = (dead.with(died), touched);
            if lanes.is_empty() {
                break;
            }
        }
        dead
    }

    /// In the world, from the start of this `leg`.
    #[inline(always)]
    fn flight<S: Simd>(
        &self,
        block: &Block<'_, S>,
        i: usize,
        acceleration: Acceleration<'_, S>,
        leg: Option<usize>,
    ) -> Flight<S> {
        let mut flight = self.frame.outer_flight(block, i, self.moves.flight(block, i, acceleration));
        if let (Some(rest), Some(1..)) = (self.rest, leg) {
            (flight.start, flight.seconds) = (block.read3(rest.start, i), block.read(rest.seconds, i));
            flight.start_velocity = block.read3(rest.start_velocity, i);
            flight.support = block.read3(rest.support, i);
        }
        flight
    }

    /// The size at birth.
    #[inline(always)]
    fn size<S: Simd>(&self, block: &Block<'_, S>, i: usize) -> Floats<S> {
        let size = within(self.size, block.column(Column::ID).get_ints(i), Channel::Size).abs();
        match self.scale {
            Some(scale) => size * block.column(scale).get(i),
            None => size,
        }
    }
}

impl Wall {
    #[inline(always)]
    fn radius<S: Simd>(&self, size: Floats<S>) -> Floats<S> {
        (size * self.surface.radius).limited(MAX_STATE)
    }
}
