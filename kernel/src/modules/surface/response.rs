//! Which surfaces a move meets, and what each does to it.

use super::{Path, Surfaces, Wall};
use crate::effect::{Approach, Rebound};
use crate::limits::MAX_STATE;
use crate::modules::flight::{Flight, GRAZING, Impact, MAX_BEATS, Outcome, Round, precision};
use crate::modules::obstacle::{CRAWL, Contact};
use crate::random::{Channel, within};
use crate::simd::{Floats, Mask, Simd, Vec3s};
use crate::storage::{Block, Column};
use crate::world::Surroundings;

/// How far behind a surface a move may start and still cross it, for each unit from the origin.
const CROSSING_SLACK: f32 = 1e-4;

/// The contact that each lane reaches first, in the world.
#[derive(Clone, Copy)]
pub(in crate::modules) struct Found<S: Simd> {
    flight: Flight<S>,
    pub contact: Contact<S>,
    wall: Floats<S>,
    is_probed: Mask<S>,
}

impl Surfaces {
    /// The contact that each of `lanes` reaches first.
    #[inline(always)]
    pub(in crate::modules) fn find<S: Simd>(
        &self,
        at @ (block, i): (&Block<'_, S>, usize),
        inner: &Flight<S>,
        lanes: Mask<S>,
        round: Round,
        surroundings: &Surroundings,
    ) -> Found<S> {
        let (flight, contact) = (self.frame.outer_flight(block, i, *inner), Contact::none(block.simd));
        let mut far = precision(flight.end);
        if let Some(origin) = self.frame.origin {
            far = far.max(precision(block.read3(origin, i)));
        }
        let (size, mut slack) = (self.size(block, i), round.slack(far, contact.offset));
        if !round.is_first && self.frame.turning.is_some() {
            slack.buried = slack.buried + self.frame.round_trip_error(block, i, inner).length();
        }
        let mut found = Found { flight, contact, wall: contact.offset, is_probed: contact.hit };
        let Flight { start, end, start_velocity, seconds, .. } = flight;
        let path = Path { start, end, start_velocity, seconds };
        for (number, wall) in self.walls.iter().enumerate() {
            let (radius, parts) = (wall.radius(size), wall.place.parts(surroundings));
            let probe = wall.probe.filter(|_| round.probes);
            for part in 0..parts + usize::from(probe.is_some()) {
                let contact = match probe {
                    Some(probe) if part == parts => Some(probe.contact(block, i, &flight, slack)),
                    _ => wall.place.contact(part, at, (path, radius), slack, surroundings),
                };
                let Some(contact) = contact else { continue };
                let sooner = found
                    .contact
                    .take_sooner(contact, lanes & admits(wall.surface.approach, &flight, contact));
                found.wall = sooner.select(number as f32, found.wall);
                found.is_probed =
                    if part == parts { found.is_probed | sooner } else { found.is_probed & !sooner };
            }
        }
        found
    }

    /// Returns the lanes that die.
    #[inline(always)]
    pub(in crate::modules) fn answer<S: Simd>(
        &self,
        at @ (block, i): (&Block<'_, S>, usize),
        inner: &mut Flight<S>,
        Found { mut flight, contact, wall: walls, is_probed }: Found<S>,
        round: Round,
    ) -> Mask<S> {
        let (mut impact, mut dead) = (flight.impact(contact), Mask::none(block.simd));
        for (number, wall) in self.walls.iter().enumerate() {
            impact.contact.hit = contact.hit & (walls - number as f32).abs().below(0.5);
            if impact.contact.hit.bits() == 0 {
                continue;
            }
            if let Some(probe) = wall.probe.filter(|_| round.probes) {
                // Anywhere else on the plane might be in the scenery.
                impact.point =
                    Vec3s::select(impact.contact.hit & is_probed, probe.point(block, i), impact.point);
            }
            dead = dead | self.meet(wall, at, &mut flight, impact, round);
        }
        let (frame, mut answered) = (&self.frame, self.frame.inner_flight(block, i, flight));
        if frame.velocity.is_some() {
            // The frame has moved on since a death, and taken the place along.
            let since = frame.velocity_at(block, i, answered.end) * dead.select(flight.seconds, 0.0);
            answered.end = answered.end + frame.inner_vector(block, i, since);
        }
        inner.take(contact.hit, &answered);
        dead
    }

    /// Returns the lanes that die.
    #[inline(always)]
    fn meet<S: Simd>(
        &self,
        wall: &Wall,
        at @ (block, i): (&Block<'_, S>, usize),
        flight: &mut Flight<S>,
        mut impact: Impact<S>,
        round: Round,
    ) -> Mask<S> {
        let (Contact { hit, normal, .. }, surface) = (impact.contact, &wall.surface);
        let (mut killed, mut reported, mut last_velocity) = (hit, hit, impact.velocity);
        let mut worn_out = Mask::none(block.simd);
        if let Some(rebound @ Rebound { slide, least_speed, .. }) = surface.rebound {
            let (restitution, outward) = (wall.restitution.at(block, i), impact.velocity.dot(normal));
            killed = Mask::none(block.simd);
            if least_speed > 0.0 {
                let leaving = (impact.velocity - normal * outward) * slide - normal * (outward * restitution);
                last_velocity = Vec3s::select(outward.above(0.0), impact.velocity, leaving.tamed());
                killed = hit & (last_velocity.length().below(least_speed) | !restitution.above(0.0));
            }
            impact.contact.hit = hit & !killed;
            let shares = [restitution, block.simd.splat(slide), block.simd.splat(GRAZING)];
            let outcome = flight.rebound(&impact, shares, round.is_last);
            (reported, worn_out) = (killed | outcome.arrived, self.count_hits(at, flight, rebound, outcome));
        }
        if let Some(reports) = self.reports.filter(|_| surface.reports) {
            let point = impact.point - normal * wall.radius(self.size(block, i));
            block.temp3(reports.point).set_where(i, reported, point.tamed());
            block.temp3(reports.normal).set_where(i, reported, normal.snapped());
            block.temp3(reports.velocity).set_where(i, reported, impact.velocity);
        }
        if killed.bits() != 0 {
            flight.stop(killed, impact.point + normal * surface.clearance, last_velocity);
            flight.seconds = killed.select(impact.left, flight.seconds);
            self.moves.end_lives(block, i, killed, impact.left);
        }
        killed | worn_out
    }

    /// Wears the lanes that have hopped, and rubs and wears those that have settled at each beat since. Returns
    /// those that die of it.
    #[inline(always)]
    fn count_hits<S: Simd>(
        &self,
        (block, i): (&Block<'_, S>, usize),
        flight: &mut Flight<S>,
        Rebound { slide, wear, .. }: Rebound,
        Outcome { mut hopped, settled, .. }: Outcome<S>,
    ) -> Mask<S> {
        let mut dead = Mask::none(block.simd);
        let Some(since_beat) = self.since_beat else { return dead };
        let unflown = self.moves.unflown(block, i);
        let [beats, since_beat] = flight.beats(block.read(since_beat, i) - unflown);
        let mut beats = settled.select(beats, 0.0);
        for _ in 0..MAX_BEATS {
            let lying = beats.above(0.5) & !dead;
            if (lying | hopped).bits() == 0 {
                break;
            }
            beats = beats - 1.0;
            let ago = hopped.select(flight.seconds, since_beat + beats * self.moves.beat);
            flight.rub(lying, slide, ago);
            if wear > 0.0 {
                let (ages, life) = (block.column(Column::AGE), block.column(Column::LIFE).get(i));
                let (worn, added) = ((lying | hopped) & life.below(f32::INFINITY), life * wear.min(1.0));
                ages.set_where(i, worn, (ages.get(i) + added).limited(MAX_STATE));
                if let Some(turn) = self.turn {
                    let spun = within(self.spin, block.column(Column::ID).get_ints(i), Channel::Spin) * added;
                    block.column(turn).set_where(i, worn, (block.load(turn, i) - spun).limited(MAX_STATE));
                }
                if self.dies_of_age {
                    // It dies of this hit, or of age before the next.
                    let (overdue, next) =
                        (ages.get(i) - life - unflown, lying.select(ago - self.moves.beat, 0.0));
                    let (dies, unlived) = (worn & !overdue.below(next.max(0.0)), overdue.min(ago).snapped());
                    ages.set_where(i, dies, life + unlived + unflown);
                    flight.rewind(dies, unlived);
                    dead = dead | dies;
                }
            }
            hopped = Mask::none(block.simd);
        }
        dead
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
