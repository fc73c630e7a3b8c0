//! Collisions with things in the world: the ground, planes at nodes, and the host's scenery.

use alloc::vec::Vec;

use glam::Vec3;

use super::Context;
use super::collide::end_lives;
use super::frame::PoolFrame;
use super::input::{Input3, Inputs};
use super::obstacle::{Contact, Obstacle};
use super::probe::{Probe, Sweep};
use super::scalar::Scalar;
use super::unit_axis;
use crate::effect::{Approach, Expiry, Interval, Obstruction, Pool, Rebound, Surface, Value};
use crate::limits::MAX_STATE;
use crate::random::{Channel, within};
use crate::simd::{Floats, Mask, Simd, Vec3s, pass};
use crate::storage::{Block, Column, LaneSet, Layout, Temp};
use crate::world::{Body, Surroundings};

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

#[derive(Clone, Copy, Debug)]
enum Place {
    Ground { up: Vec3 },
    Plane { node: [Temp; 3], normal: Vec3, distance: f32 },
    Solids { layers: u32 },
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

    fn respond<S: Simd>(
        &self,
        block: &Block<'_, S>,
        live: LaneSet,
        surroundings: &Surroundings,
        probes: bool,
    ) -> LaneSet {
        pass!(block.simd, move || {
            let (simd, frame, start) = (block.simd, &self.frame, block.temp3(Temp::START));
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            let mut dead = LaneSet::default();
            for i in block.registers() {
                let mut path = Move {
                    start: frame.world_point(block, i, start.get(i)),
                    end: frame.world_point(block, i, position.get(i)),
                    velocity: frame.world_vector(block, i, velocity.get(i)),
                    flying: live.mask(simd, i),
                    touched: Mask::none(simd),
                };
                if let Some(reports) = self.reports {
                    block.temp3(reports.normal).set(i, simd.splat3(Vec3::ZERO));
                }
                self.meet_all(block, i, &mut path, surroundings, probes);
                if path.touched.bits() != 0 {
                    position.set_where(i, path.touched, frame.own_point(block, i, path.end).tamed());
                    velocity.set_where(i, path.touched, frame.own_vector(block, i, path.velocity).tamed());
                    dead.insert_among(&live, i, !path.flying);
                }
            }
            dead
        })
    }

    /// Each lane meets the part that it reaches first, and then the others in their order.
    #[inline(always)]
    fn meet_all<S: Simd>(
        &self,
        block: &Block<'_, S>,
        i: usize,
        path: &mut Move<S>,
        surroundings: &Surroundings,
        probes: bool,
    ) {
        let size = self.size(block, i);
        let (mut soonest, mut first) = (block.simd.splat(f32::INFINITY), block.simd.splat(-1.0));
        for round in [Round::Find, Round::First, Round::Others] {
            let mut number = 0.0;
            for wall in &self.walls {
                let (radius, parts) = (wall.radius(size), wall.place.parts(surroundings));
                for part in 0..parts + usize::from(probes) {
                    let contact = match wall.probe {
                        _ if part < parts => wall.place.contact(part, block, i, path, radius, surroundings),
                        Some(probe) => Some(probe.contact(block, i, path.start, path.end)),
                        None => None,
                    };
                    let Some(mut contact) = contact else { continue };
                    number += 1.0;
                    contact.hit = contact.hit & path.flying & admits(wall.surface.approach, path, contact);
                    if round == Round::Find {
                        let is_sooner = contact.hit & contact.fraction.below(soonest);
                        soonest = is_sooner.select(contact.fraction, soonest);
                        first = is_sooner.select(number, first);
                        continue;
                    }
                    let is_first = (first - number).abs().below(0.5);
                    contact.hit = contact.hit & if round == Round::First { is_first } else { !is_first };
                    if contact.hit.bits() != 0 {
                        self.meet(wall, block, i, path, contact, radius);
                    }
                }
            }
            if first.above(0.0).bits() == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    fn meet<S: Simd>(
        &self,
        wall: &Wall,
        block: &Block<'_, S>,
        i: usize,
        path: &mut Move<S>,
        contact: Contact<S>,
        radius: Floats<S>,
    ) {
        let (Contact { hit, normal, offset, fraction }, surface) = (contact, &wall.surface);
        let outward = path.velocity.dot(normal);
        path.touched = path.touched | hit;
        let reached = path.start.lerp(path.end, fraction);
        let reached = reached + normal * (offset - reached.dot(normal));
        if let Some(reports) = self.reports.filter(|_| surface.reports) {
            block.temp3(reports.point).set_where(i, hit, (reached - normal * radius).tamed());
            block.temp3(reports.normal).set_where(i, hit, normal.snapped());
            block.temp3(reports.velocity).set_where(i, hit, path.velocity);
        }

        let mut killed = hit;
        if let Some(rebound) = surface.rebound {
            let restitution = wall.restitution.at(block, i);
            let leaving =
                (path.velocity - normal * outward) * rebound.slide - normal * (outward * restitution);
            path.velocity = Vec3s::select(hit & outward.below(0.0), leaving.tamed(), path.velocity);
            path.end = Vec3s::select(hit, path.end + normal * (offset - path.end.dot(normal)), path.end);
            killed = Mask::none(block.simd);
            if rebound.least_speed > 0.0 {
                killed = hit & (path.velocity.length().below(rebound.least_speed) | !restitution.above(0.0));
            }
            if rebound.wear > 0.0 {
                let (age, life) = (block.column(Column::AGE), block.column(Column::LIFE).get(i));
                let worn = hit & !killed & life.below(f32::INFINITY);
                let added = life * rebound.wear.min(1.0);
                age.set_where(i, worn, (age.get(i) + added).limited(MAX_STATE));
                if let Some(turn) = self.turn {
                    let (turn, spin) = (
                        block.column(turn),
                        within(self.spin, block.column(Column::ID).get_ints(i), Channel::Spin),
                    );
                    turn.set_where(i, worn, (turn.get(i) - spin * added).limited(MAX_STATE));
                }
                if self.dies_of_age {
                    path.flying = path.flying & !(worn & !age.get(i).below(life));
                }
            }
        }
        path.end = Vec3s::select(killed, reached + normal * surface.clearance, path.end);
        path.flying = path.flying & !killed;
        end_lives(block, i, killed, (block.read(self.flight, i) * fraction).snapped());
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

#[derive(Clone, Copy, PartialEq)]
enum Round {
    Find,
    First,
    Others,
}

#[inline(always)]
fn admits<S: Simd>(
    approach: Approach,
    path: &Move<S>,
    Contact { hit, normal, offset, .. }: Contact<S>,
) -> Mask<S> {
    match approach {
        Approach::Any => hit,
        Approach::Inward => path.velocity.dot(normal).below(0.0),
        Approach::Crossing => path.start.dot(normal).above(offset - (offset.abs() + 1.0) * SLACK),
    }
}

impl Place {
    #[inline(always)]
    fn parts(self, surroundings: &Surroundings) -> usize {
        if let Self::Solids { .. } = self { surroundings.solids.len() } else { 1 }
    }

    /// The contact of a ball of `radius` with one part, or `None` if that part is not there.
    #[inline(always)]
    fn contact<S: Simd>(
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
