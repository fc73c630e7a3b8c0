//! Collisions with things in the world: the ground, planes at nodes, and the host's scenery.

mod place;
mod response;

use alloc::vec::Vec;

use glam::Vec3;

use super::Context;
use super::frame::PoolFrame;
use super::input::{Input3, Inputs};
use super::probe::{Probe, Sweep};
use super::scalar::Scalar;
use crate::effect::{Expiry, Interval, Obstruction, Pool, Rebound, Surface, Value};
use crate::limits::MAX_STATE;
use crate::numbers::unit_axis;
use crate::random::{Channel, within};
use crate::simd::{Floats, Mask, Simd, Vec3s, pass};
use crate::storage::{Block, Column, LaneSet, Layout, Temp};
use place::Place;

/// How far behind a surface rounding can leave a particle that lies on it, for each unit from the origin.
const SLACK: f32 = 1e-4;
/// How far off probed scenery a particle is left, likewise, so that its next sweep starts outside.
const SKIN: f32 = 4e-6;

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
    frame: PoolFrame,
    flight: Temp,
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

/// One register's move, in the world.
#[derive(Clone, Copy)]
struct Move<S: Simd> {
    start: Vec3s<S>,
    end: Vec3s<S>,
    velocity: Vec3s<S>,
    /// The live lanes that nothing has killed yet.
    flying: Mask<S>,
    touched: Mask<S>,
}

impl Surfaces {
    pub fn new(pool: &Pool, layout: &Layout, up: Vec3, flight: Temp, inputs: &mut Inputs) -> Self {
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
            probe: Probe::new(surface.obstruction, number, inputs),
            place: match surface.obstruction {
                Obstruction::Ground => Place::Ground { up: unit_axis(up) },
                Obstruction::Plane { node, normal, distance } => Place::Plane {
                    node: inputs.request3(Input3::NodeInWorld(node)),
                    normal: basis.in_world(unit_axis(normal)) / basis.scale,
                    distance: distance * basis.scale,
                },
                Obstruction::Solids(layers) => Place::Solids { layers },
            },
            restitution: inputs.scalar(surface.rebound.map_or(Value::ZERO, |rebound| rebound.restitution)),
        });
        Self {
            walls: walls.collect(),
            frame: PoolFrame::new(inputs),
            flight,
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
    pub fn collide<S: Simd>(&self, block: &Block<'_, S>, live: LaneSet, context: &Context<'_>) -> LaneSet {
        let probes = Probe::is_needed(context);
        let probed = || self.walls.iter().filter_map(|wall| Some((wall, wall.probe.filter(|_| probes)?)));
        for (wall, probe) in probed() {
            probe.cast(
                block,
                context,
                #[inline(always)]
                |i| Sweep {
                    lanes: live.mask(block.simd, i),
                    from: self.frame.world_point(block, i, block.read3(Temp::START, i)),
                    to: self.frame.world_point(block, i, block.column3(Column::POSITION).get(i)),
                    radius: wall.radius(self.size(block, i)),
                },
            );
        }
        let dead = self.respond(block, live, context.surroundings, probes);
        for (wall, probe) in probed().filter(|(wall, _)| wall.surface.rebound.is_some()) {
            self.end_slides(block, wall, probe, live.without(dead), context);
        }
        dead
    }

    /// A rebound slides along the plane of its contact, which may lead into the next face. This stops it there.
    fn end_slides<S: Simd>(
        &self,
        block: &Block<'_, S>,
        wall: &Wall,
        probe: Probe,
        live: LaneSet,
        context: &Context<'_>,
    ) {
        let (position, frame) = (block.column3(Column::POSITION), &self.frame);
        probe.cast(
            block,
            context,
            #[inline(always)]
            |i| {
                let (point, normal) = (block.read3(probe.point, i), block.read3(probe.normal, i));
                let end = frame.world_point(block, i, position.get(i));
                let is_on_plane = (end - point).dot(normal).abs().below(precision(end) * SLACK);
                let lanes = live.mask(block.simd, i) & normal.has_direction() & is_on_plane;
                let lift = normal * (precision(end) * SKIN);
                position.set_where(i, lanes, frame.own_point(block, i, end + lift).tamed());
                Sweep { lanes, from: point + lift, to: end + lift, radius: wall.radius(self.size(block, i)) }
            },
        );
        pass!(block.simd, move || {
            for i in block.registers() {
                let (point, normal) = (block.read3(probe.point, i), block.read3(probe.normal, i));
                let stop = frame.own_point(block, i, point + normal * (precision(point) * SKIN));
                position.set_where(i, normal.has_direction(), stop.tamed());
            }
        });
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

/// What the rounding error of a point grows with.
#[inline(always)]
fn precision<S: Simd>(point: Vec3s<S>) -> Floats<S> {
    point.x.abs().max(point.y.abs()).max(point.z.abs()) + 1.0
}
