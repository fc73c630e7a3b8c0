//! Which surfaces a move meets, and what each does to it.

use glam::Vec3;

use super::{LEGS, Surfaces, Wall};
use crate::effect::{Approach, Rebound};
use crate::limits::MAX_STATE;
use crate::modules::flight::{BURIED, Flight, GRAZING, Impact, MAX_CONTACTS, ROUNDING, precision};
use crate::modules::integrate::Acceleration;
use crate::modules::obstacle::{CRAWL, Contact, Slack};
use crate::random::{Channel, within};
use crate::simd::{Floats, Mask, Simd, Vec3s, pass};
use crate::storage::{Block, Column, LaneSet};
use crate::world::Surroundings;

/// How far behind a surface a move may start and still cross it, for each unit from the origin.
const CROSSING_SLACK: f32 = 1e-4;

/// One register's flight through the world.
struct Sweep<S: Simd> {
    flight: Flight<S>,
    touched: Mask<S>,
    dead: Mask<S>,
    /// For a lane that a surface has killed, the seconds that were left of its move.
    unlived: Floats<S>,
}

impl Surfaces {
    /// Sweeps the `lanes`, in the `leg` of their move with this number if there are probes. Returns those
    /// that died, and the others that touched something.
    pub(super) fn respond<S: Simd>(
        &self,
        block: &Block<'_, S>,
        acceleration: Acceleration<'_, S>,
        lanes: LaneSet,
        leg: Option<usize>,
        surroundings: &Surroundings,
    ) -> (LaneSet, LaneSet) {
        pass!(block.simd, move || {
            let (simd, frame) = (block.simd, &self.frame);
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            let (mut dead, mut touched) = (LaneSet::default(), LaneSet::default());
            for i in block.registers() {
                if let Some(reports) = self.reports.filter(|_| leg.is_none_or(|leg| leg == 0)) {
                    block.temp3(reports.normal).set(i, simd.splat3(Vec3::ZERO));
                }
                let (flight, none) = (self.flight(block, i, acceleration, leg), Mask::none(simd));
                let mut sweep = Sweep { flight, touched: none, dead: none, unlived: simd.splat(0.0) };
                self.meet_all((block, i), &mut sweep, lanes.mask(simd, i), leg, surroundings);
                if sweep.touched.bits() == 0 {
                    continue;
                }
                let (flight, end) = (&sweep.flight, frame.inner_point(block, i, sweep.flight.end));
                // The frame has moved on since a death, and taken the place along.
                let since = frame.inner_vector(block, i, frame.velocity_at(block, i, end) * sweep.unlived);
                position.set_where(i, sweep.touched, (end + since).tamed());
                velocity.set_where(i, sweep.touched, frame.inner_vector(block, i, flight.velocity).tamed());
                dead.insert_among(&lanes, i, sweep.dead);
                touched.insert_among(&lanes, i, sweep.touched & !sweep.dead);
                if let Some(rest) = self.rest.filter(|_| leg.is_some()) {
                    rest.keep(block, i, flight);
                }
            }
            (dead, touched)
        })
    }

    /// Each lane meets the parts in the order in which it reaches them.
    #[inline(always)]
    fn meet_all<S: Simd>(
        &self,
        (block, i): (&Block<'_, S>, usize),
        sweep: &mut Sweep<S>,
        mut lanes: Mask<S>,
        leg: Option<usize>,
        surroundings: &Surroundings,
    ) {
        let (size, far, zero) = (self.size(block, i), precision(sweep.flight.end), block.simd.splat(0.0));
        for round in 1..=MAX_CONTACTS {
            let is_first = round == 1 && leg.is_none_or(|leg| leg == 0);
            let slack = Slack {
                buried: far * BURIED,
                skin: if is_first { zero } else { far * ROUNDING },
                margin: zero,
            };
            let (mut first, mut wall_number, mut parts_met) = (Contact::none(block.simd), zero, 0);
            let mut is_probed = first.hit;
            for (number, wall) in self.walls.iter().enumerate() {
                let (radius, parts) = (wall.radius(size), wall.place.parts(surroundings));
                // A probe has only seen the flight as it was before any contact.
                let probe = wall.probe.filter(|_| leg.is_some() && round == 1);
                for part in 0..parts + usize::from(probe.is_some()) {
                    let contact = match probe {
                        Some(probe) if part == parts => Some(probe.contact(block, i, &sweep.flight, slack)),
                        _ => {
                            wall.place.contact(part, (block, i), (&sweep.flight, radius), slack, surroundings)
                        }
                    };
                    let Some(contact) = contact else { continue };
                    parts_met += 1;
                    if (contact.hit & lanes).bits() != 0 {
                        let admitted = lanes & admits(wall.surface.approach, &sweep.flight, contact);
                        let sooner = first.take_sooner(contact, admitted);
                        wall_number = sooner.select(number as f32, wall_number);
                        is_probed = if part == parts { is_probed | sooner } else { is_probed & !sooner };
                    }
                }
            }
            if first.hit.bits() == 0 {
                return;
            }
            let (mut impact, is_last) =
                (sweep.flight.impact(first), round == MAX_CONTACTS || leg == Some(LEGS - 1));
            for (number, wall) in self.walls.iter().enumerate() {
                impact.contact.hit = first.hit & (wall_number - number as f32).abs().below(0.5);
                if impact.contact.hit.bits() != 0 {
                    if let Some(probe) = wall.probe.filter(|_| leg.is_some()) {
                        // Anywhere else on the plane might be in the scenery.
                        let lanes = impact.contact.hit & is_probed;
                        impact.point = Vec3s::select(lanes, probe.point(block, i), impact.point);
                    }
                    self.meet(wall, (block, i), sweep, impact, wall.radius(size), is_last);
                }
            }
            (sweep.touched, lanes) = (sweep.touched | first.hit, first.hit & !sweep.dead);
            if parts_met == 1 {
                return;
            }
        }
    }

    #[inline(always)]
    fn meet<S: Simd>(
        &self,
        wall: &Wall,
        (block, i): (&Block<'_, S>, usize),
        sweep: &mut Sweep<S>,
        mut impact: Impact<S>,
        radius: Floats<S>,
        is_last: bool,
    ) {
        let (Contact { hit, normal, .. }, surface) = (impact.contact, &wall.surface);
        let (mut killed, mut reported, mut last_velocity) = (hit, hit, impact.velocity);
        if let Some(Rebound { slide, least_speed, wear, .. }) = surface.rebound {
            let (restitution, outward) = (wall.restitution.at(block, i), impact.velocity.dot(normal));
            killed = Mask::none(block.simd);
            if least_speed > 0.0 {
                let leaving = (impact.velocity - normal * outward) * slide - normal * (outward * restitution);
                last_velocity = Vec3s::select(outward.above(0.0), impact.velocity, leaving.tamed());
                killed = hit & (last_velocity.length().below(least_speed) | !restitution.above(0.0));
            }
            impact.contact.hit = hit & !killed;
            let shares = [restitution, block.simd.splat(slide), block.simd.splat(GRAZING)];
            let outcome = sweep.flight.rebound(&impact, shares, is_last);
            reported = killed | outcome.arrived;
            if let Some(since_beat) = self.since_beat {
                let since_beat = block.read(since_beat, i);
                if slide != 1.0 {
                    sweep.flight.rub(outcome.settled, slide, since_beat);
                }
                if wear > 0.0 {
                    let hits = outcome
                        .settled
                        .select(sweep.flight.beats(since_beat), outcome.hopped.select(1.0, 0.0));
                    sweep.dead = sweep.dead | self.wear(block, i, (hits * wear).min(1.0));
                }
            }
        }
        if let Some(reports) = self.reports.filter(|_| surface.reports) {
            block.temp3(reports.point).set_where(i, reported, (impact.point - normal * radius).tamed());
            block.temp3(reports.normal).set_where(i, reported, normal.snapped());
            block.temp3(reports.velocity).set_where(i, reported, impact.velocity);
        }
        sweep.flight.stop(killed, impact.point + normal * surface.clearance, last_velocity);
        (sweep.dead, sweep.unlived) = (sweep.dead | killed, killed.select(impact.left, sweep.unlived));
        self.moves.end_lives(block, i, killed, impact.left);
    }

    /// Adds a `share` of each life to its age, and returns the lanes that die of that.
    #[inline(always)]
    fn wear<S: Simd>(&self, block: &Block<'_, S>, i: usize, share: Floats<S>) -> Mask<S> {
        let (age, life) = (block.column(Column::AGE), block.column(Column::LIFE).get(i));
        let (worn, added) = (share.above(0.0) & life.below(f32::INFINITY), life * share);
        age.set_where(i, worn, (age.get(i) + added).limited(MAX_STATE));
        if let Some(turn) = self.turn {
            let (turn, id) = (block.column(turn), block.column(Column::ID).get_ints(i));
            turn.set_where(
                i,
                worn,
                (turn.get(i) - within(self.spin, id, Channel::Spin) * added).limited(MAX_STATE),
            );
        }
        if self.dies_of_age { worn & !age.get(i).below(life) } else { Mask::none(block.simd) }
    }
}

#[inline(always)]
fn admits<S: Simd>(approach: Approach, flight: &Flight<S>, contact: Contact<S>) -> Mask<S> {
    let Contact { hit, normal, offset, rise, height, .. } = contact;
    let ends_behind = flight.end.dot(normal).below(offset);
    let closing = rise.max(0.0) / flight.seconds.max(CRAWL);
    match approach {
        Approach::Any => hit,
        Approach::Inward => {
            (ends_behind & flight.velocity.dot(normal).below(closing))
                | (height.below(0.0) & flight.start_velocity.dot(normal).below(closing))
        }
        Approach::Crossing => ends_behind & height.above((offset.abs() + 1.0) * -CROSSING_SLACK),
    }
}
