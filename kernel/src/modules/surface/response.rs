//! Which surfaces a move meets, and what each does to it.

use glam::Vec3;

use super::{Move, SLACK, Surfaces, Wall};
use crate::effect::Approach;
use crate::limits::MAX_STATE;
use crate::modules::collide::end_lives;
use crate::modules::obstacle::Contact;
use crate::random::{Channel, within};
use crate::simd::{Floats, Mask, Simd, Vec3s, pass};
use crate::storage::{Block, Column, LaneSet, Temp};
use crate::world::Surroundings;

impl Surfaces {
    pub(super) fn respond<S: Simd>(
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
