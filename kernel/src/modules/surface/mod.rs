//! Collisions with things in the world: the ground, planes at nodes, and the host's scenery.

mod place;
mod response;

use alloc::vec::Vec;

use glam::Vec3;

use super::Context;
use super::flight::{Flight, Moves, precision};
use super::frame::Frame;
use super::input::{Input, Input3, Inputs};
use super::obstacle::Slack;
use super::probe::{Probe, Sweep};
use super::scalar::Scalar;
use crate::effect::{Expiry, Interval, Obstruction, Pool, Rebound, Surface, Value};
use crate::limits::MAX_STATE;
use crate::numbers::unit_axis;
use crate::random::{Channel, within};
use crate::simd::{Floats, Mask, Simd, pass};
use crate::storage::{Block, Column, LaneSet, Layout, Temp};
use crate::world::Surroundings;
use place::{Path, Place, WorldClock};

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
        let counts_hits = rebounds.any(|rebound| rebound.slide != 1.0 || rebound.wear > 0.0);
        Self {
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

    /// The number of work columns that its probes take, if it has any.
    pub fn probe_columns(&self) -> Option<usize> {
        self.walls.iter().any(|wall| wall.probe.is_some()).then_some(Probe::COLUMNS * self.walls.len())
    }

    /// Whether they have anything to find.
    pub fn probes(&self, context: &Context<'_>) -> bool {
        Probe::is_needed(context) && self.probe_columns().is_some()
    }

    /// The number of things that a move can meet in turn, besides what probes find.
    pub fn parts(&self, surroundings: &Surroundings) -> usize {
        self.walls.iter().map(|wall| wall.place.parts(surroundings)).sum()
    }

    pub fn forget_hits<S: Simd>(&self, block: &Block<'_, S>) {
        let Some(reports) = self.reports else { return };
        pass!(block.simd, move || {
            for i in block.registers() {
                block.temp3(reports.normal).set(i, block.simd.splat3(Vec3::ZERO));
            }
        });
    }

    /// The lanes that may have hit something, but for probed scenery.
    pub fn suspects<S: Simd>(
        &self,
        block: &Block<'_, S>,
        live: LaneSet,
        surroundings: &Surroundings,
    ) -> LaneSet {
        pass!(block.simd, move || {
            let (starts, ends) = (block.temp3(self.moves.start), block.column3(Column::POSITION));
            let (zero, flights) = (block.simd.splat(0.0), block.temp(self.moves.seconds));
            let slack = Slack { buried: zero, skin: zero, margin: zero };
            let has_radius = self.walls.iter().any(|wall| wall.surface.radius != 0.0);
            live.without(live.except(
                block.registers(),
                #[inline(always)]
                |i| {
                    let (seconds, size) =
                        (flights.get(i), if has_radius { self.size(block, i) } else { zero });
                    let [start, end] = self.frame.outer_ends(block, i, [starts.get(i), ends.get(i)], seconds);
                    // The velocity only picks a face.
                    let (path, mut any) =
                        (Path { start, end, start_velocity: end - start, seconds }, Mask::none(block.simd));
                    for wall in &self.walls {
                        let radius = wall.radius(size);
                        for part in 0..wall.place.parts(surroundings) {
                            if let Some(contact) =
                                wall.place.contact(part, (block, i), (path, radius), slack, surroundings)
                            {
                                any = any | contact.hit;
                            }
                        }
                    }
                    any
                },
            ))
        })
    }

    /// Has the probes find the contacts of some `lanes`, which are on the `first` leg of their flights or not.
    pub fn cast<S: Simd>(
        &self,
        block: &Block<'_, S>,
        (lanes, is_first): (LaneSet, bool),
        context: &Context<'_>,
        flight: impl Fn(usize) -> Flight<S>,
    ) {
        for (wall, probe) in self.walls.iter().filter_map(|wall| Some((wall, wall.probe?))) {
            // A particle that lies on the scenery is a little off it, and a short step would not get there.
            let reach = if is_first { 4.0 * probe.skin } else { 0.0 };
            probe.cast(
                block,
                context,
                #[inline(always)]
                |i| {
                    let Flight { start, end, acceleration: pull, .. } =
                        self.frame.outer_flight(block, i, flight(i));
                    let to = end + pull * (precision(end) * reach / pull.length());
                    Sweep {
                        lanes: lanes.mask(block.simd, i),
                        from: start,
                        to,
                        radius: wall.radius(self.size(block, i)),
                    }
                },
            );
        }
    }

    /// The lanes for which a probe has found anything.
    #[inline(always)]
    pub fn probed<S: Simd>(&self, block: &Block<'_, S>, i: usize) -> Mask<S> {
        let mut any = Mask::none(block.simd);
        for probe in self.walls.iter().filter_map(|wall| wall.probe) {
            any = any | probe.has_contact(block, i);
        }
        any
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
