//! Collisions with things in the world: the ground, planes at nodes, and the host's solids.

use alloc::vec::Vec;

use glam::Vec3;

use super::collide::end_lives;
use super::frame::PoolFrame;
use super::input::{Input3, Inputs};
use super::obstacle::{Contact, Obstacle};
use super::scalar::Scalar;
use super::unit_axis;
use crate::effect::{Approach, Expiry, Interval, Obstruction, Pool, Surface, Value};
use crate::limits::MAX_STATE;
use crate::random::{Channel, within};
use crate::simd::{Floats, Mask, Simd, Vec3s, pass};
use crate::storage::{Block, Column, LaneSet, Layout, Temp};
use crate::world::Surroundings;

/// How far behind a surface rounding can leave a particle that lies on it, for each unit from the origin.
const SLACK: f32 = 1e-4;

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
        let walls = pool.surfaces.iter().map(|&surface| Wall {
            surface,
            place: match surface.obstruction {
                Obstruction::Ground => Place::Ground { up: unit_axis(up) },
                Obstruction::Plane { node, normal, distance } => Place::Plane {
                    node: inputs.request3(Input3::NodeInWorld(node)),
                    normal: unit_axis(normal),
                    distance,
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
    pub fn collide<S: Simd>(
        &self,
        block: &Block<'_, S>,
        live: LaneSet,
        surroundings: &Surroundings,
    ) -> LaneSet {
        pass!(block.simd, move || {
            let (simd, frame) = (block.simd, &self.frame);
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            let (id, start) = (block.column(Column::ID), block.temp3(Temp::START));
            let mut dead = LaneSet::default();
            for i in block.registers() {
                let mut path = Move {
                    start: frame.world_point(block, i, start.get(i)),
                    end: frame.world_point(block, i, position.get(i)),
                    velocity: frame.world_vector(block, i, velocity.get(i)),
                    flying: live.mask(simd, i),
                    touched: Mask::none(simd),
                };
                let mut size = within(self.size, id.get_ints(i), Channel::Size).abs();
                if let Some(scale) = self.scale {
                    size = size * block.column(scale).get(i);
                }
                if let Some(reports) = self.reports {
                    block.temp3(reports.normal).set(i, simd.splat3(Vec3::ZERO));
                }
                self.meet_all(block, i, &mut path, size, surroundings);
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
        size: Floats<S>,
        surroundings: &Surroundings,
    ) {
        let (mut soonest, mut first) = (block.simd.splat(f32::INFINITY), block.simd.splat(-1.0));
        for round in [Round::Find, Round::First, Round::Others] {
            let mut number = 0.0;
            for wall in &self.walls {
                let radius = (size * wall.surface.radius).limited(MAX_STATE);
                for part in 0..wall.place.parts(surroundings) {
                    let Some(mut contact) = wall.place.contact(part, block, i, path, radius, surroundings)
                    else {
                        continue;
                    };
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
            Self::Ground { up } => (up, simd.splat(surroundings.environment.ground?.dot(up))),
            Self::Plane { node, normal, distance } => {
                (normal, block.read3(node, i).dot(simd.splat3(normal)) - distance)
            }
            Self::Solids { layers } => match surroundings.solids[part] {
                (Obstacle::HalfSpace(plane), on) if on & layers != 0 => {
                    (plane.normal, simd.splat(plane.offset + plane.normal.dot(surroundings.solids_origin)))
                }
                (Obstacle::Convex(ref solid), on) if on & layers != 0 => {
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
