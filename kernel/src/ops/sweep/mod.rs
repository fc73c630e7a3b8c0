//! The collision sweep. It answers the contacts of each move in the order in which it reaches them, whatever
//! they are with: the effect's colliders, the host's world, or a sink.

mod flight;
mod group;
mod pack;
mod probe;
mod response;
mod target;

use alloc::{format, string::String, vec::Vec};

use glam::Vec3;

use crate::base::{Mask, Simd, Vec3s, pass};
use crate::ops::{BlockState, Operation, Ranges};
use crate::scenery::{Contact, Scenery};
use crate::storage::{Block, Column, LaneSet, Temp};
pub(crate) use flight::*;
pub(crate) use group::*;
pub(crate) use pack::*;
pub(crate) use probe::*;
pub(crate) use response::*;
pub(crate) use target::*;

/// The times that probed scenery is asked about a particle in one sub-step. It stays where the last finds anything.
const LEGS: usize = 3;

/// Corrects the particles whose move ran into something, and notes those that die of it. They have been aged already.
pub(crate) struct Sweep {
    /// The targets, by their space. Of two contacts at one instant, that with the earlier target counts.
    pub groups: Vec<TargetGroup>,
    pub moves: Moves,
    /// Where each lane's last normal goes, in the pool's space, if an expression reads it.
    pub normal: Option<[Temp; 3]>,
    pub hits: Option<HitColumns>,
    /// Where flights wait between legs, if a particle can go on to meet probed scenery after a contact.
    pub rest: Option<RestOfFlight>,
    pub packing: Packing,
}

/// The work columns that hold what is left of a flight between two legs.
#[derive(Clone, Copy)]
pub(crate) struct RestOfFlight {
    pub start: [Temp; 3],
    pub start_velocity: [Temp; 3],
    pub support: [Temp; 3],
    pub seconds: Temp,
}

impl Operation for Sweep {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, state: &mut BlockState<'_>) {
        let (context, mut lanes) = (state.context, LaneSet::default());
        for normal in [self.hits.map(|hits| hits.normal), self.normal] {
            let Some(normal) = normal else { continue };
            for i in block.registers() {
                block.temp3(normal).set(i, block.simd.splat3(Vec3::ZERO));
            }
        }
        if Probe::is_needed(context) && self.probes().next().is_some() {
            return self.run_in_legs(block, state);
        }
        for group in &self.groups {
            lanes = lanes.with(group.suspects(self, block, state.live, context.scenery));
        }
        block.simd.skip_unflagged();
        if lanes.is_empty() {
            return;
        }
        let respond = |block: &Block<'_, S>, lanes| self.respond(block, lanes, None, context.scenery).0;
        let packs = self.packing.pays::<S>(lanes);
        state.dead = state.dead.with(if packs {
            self.packing.run(block, lanes, respond)
        } else {
            respond(block, lanes)
        });
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.collider_origin = self.groups[0].steady_origin(ranges);
    }

    fn detail(&self) -> String {
        let targets = self.targets().map(|target| {
            let body = match target.body {
                TargetBody::Obstacles(_) => "collider",
                TargetBody::Ball { .. } => "ball",
                TargetBody::Ground { .. } => "ground",
                TargetBody::Plane { .. } => "plane",
                TargetBody::Solids { .. } => "solids",
            };
            format!("{body}: {}", Vec::from_iter(target.responses.iter().map(ContactOp::name)).join(", "))
        });
        Vec::from_iter(targets).join("; ")
    }

    fn cost(&self) -> usize {
        self.groups.iter().map(|group| group.targets.len() * if group.is_in_world { 4 } else { 2 }).sum()
    }

    fn is_exact(&self) -> bool {
        false
    }

    fn host_data(&self) -> Option<&'static str> {
        self.groups.iter().any(|group| group.is_in_world).then_some("world, which it collides with")
    }
}

impl Sweep {
    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.groups.iter().flat_map(|group| &group.targets)
    }

    fn probes(&self) -> impl Iterator<Item = (&TargetGroup, &Target, Probe)> {
        self.groups.iter().flat_map(|group| {
            group.targets.iter().filter_map(move |target| Some((group, target, target.probe?)))
        })
    }

    /// Asks the probes about every move, answers what they find, and asks again about what is left of it.
    #[inline(never)]
    fn run_in_legs<S: Simd>(&self, block: &Block<'_, S>, state: &mut BlockState<'_>) {
        let mut lanes = state.live;
        for leg in 0..LEGS {
            for (group, target, probe) in self.probes() {
                // A particle that lies on the scenery is a little off it, and a short step would not get there.
                let reach = if leg == 0 { 4.0 * probe.skin } else { 0.0 };
                probe.cast(
                    block,
                    state.context,
                    #[inline(always)]
                    |i| {
                        let Flight { start, end, acceleration: pull, .. } =
                            group.frame.outer_flight(block, i, self.flight(block, i, Some(leg)));
                        let to = end + pull * (precision(end) * reach / pull.length());
                        ProbeRays {
                            lanes: lanes.mask(block.simd, i),
                            from: start,
                            to,
                            radius: target.radius.at(block, i),
                        }
                    },
                );
            }
            let (died, going_on) = self.respond(block, lanes, Some(leg), state.context.scenery);
            (state.dead, lanes) = (state.dead.with(died), going_on);
            if lanes.is_empty() {
                break;
            }
        }
    }

    /// One register's flight from the start of this `leg`.
    #[inline(always)]
    fn flight<S: Simd>(&self, block: &Block<'_, S>, i: usize, leg: Option<usize>) -> Flight<S> {
        let mut flight = self.moves.flight(block, i);
        if let (Some(rest), Some(1..)) = (&self.rest, leg) {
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
        lanes: LaneSet,
        leg: Option<usize>,
        scenery: &Scenery,
    ) -> (LaneSet, LaneSet) {
        // A move can meet a hollow wall again.
        let again =
            |target: &Target| usize::from(matches!(target.responses[..], [_, ContactOp::FollowWall(_)]));
        let parts: usize = self.targets().map(|target| target.parts(scenery) + again(target)).sum();
        pass!(block.simd, move || {
            let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
            let (mut dead, mut going_on) = (LaneSet::default(), LaneSet::default());
            lanes.for_each_register::<S>(
                #[inline(always)]
                |i| {
                    let (mut flight, own) = (self.flight(block, i, leg), lanes.mask(block.simd, i));
                    let (mut touched, mut died, mut open) =
                        (Mask::none(block.simd), Mask::none(block.simd), own);
                    for number in 1..=MAX_CONTACTS {
                        let iteration = Iteration {
                            is_first: number == 1 && leg.is_none_or(|leg| leg == 0),
                            is_last: number == MAX_CONTACTS || leg == Some(LEGS - 1),
                            // A probe has only seen the flight as it was before any contact.
                            probes: number == 1 && leg.is_some(),
                        };
                        let (hit, killed) =
                            self.answer_next((block, i), &mut flight, open, iteration, scenery);
                        (touched, died, open) = (touched | hit, died | killed, hit & !killed);
                        if parts <= 1 || open.bits() == 0 {
                            break;
                        }
                    }
                    let mut going = touched;
                    if leg == Some(0) && self.rest.is_some() {
                        // The first probes reach past the move, and what they find there may hide what it hits.
                        for (_, _, probe) in self.probes() {
                            going = going | (own & probe.has_contact(block, i));
                        }
                    }
                    if going.bits() == 0 {
                        return;
                    }
                    position.set_where(i, touched, flight.end.clamped());
                    velocity.set_where(i, touched, flight.velocity.clamped());
                    self.moves.cut_short(block, i, died, flight.seconds);
                    dead.insert_among(&lanes, i, died);
                    if let (Some(rest), Some(_)) = (&self.rest, leg) {
                        going_on.insert_among(&lanes, i, going & !died);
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

    /// Answers the contact that each of `lanes` reaches first. Returns those that had one, and those that died of it.
    #[inline(always)]
    fn answer_next<S: Simd>(
        &self,
        at @ (block, i): (&Block<'_, S>, usize),
        own: &mut Flight<S>,
        lanes: Mask<S>,
        iteration: Iteration,
        scenery: &Scenery,
    ) -> (Mask<S>, Mask<S>) {
        let (mut first, mut flight) = (Contact::none(block.simd), *own);
        // For each lane, the number of the target that it meets, and whether a probe has found that.
        let (mut met, mut is_probed, mut number) = (first.offset, first.hit, 0.0);
        for group in &self.groups {
            flight = group.enter(at, own);
            let mut slack = group.slack(at, flight.end, iteration);
            if !iteration.is_first && group.frame.turning.is_some() {
                slack.buried = slack.buried + group.round_trip_error(at, own, &flight);
            }
            for target in &group.targets {
                let (parts, probe) =
                    (target.parts(scenery), target.probe.as_ref().filter(|_| iteration.probes));
                number += 1.0;
                for part in 0..parts + usize::from(probe.is_some()) {
                    let contact = match probe {
                        Some(probe) if part == parts => Some(probe.contact(block, i, &flight, slack)),
                        _ => target.contact(part, at, flight.chord(), slack, scenery),
                    };
                    let Some(contact) = contact else { continue };
                    let sooner = first.take_sooner(contact, lanes & target.admits(&flight, contact));
                    met = sooner.select(number, met);
                    is_probed = if part == parts { is_probed | sooner } else { is_probed & !sooner };
                }
            }
        }
        let mut dead = Mask::none(block.simd);
        // Backward, since the flight is still in the last group's space.
        for (later, group) in self.groups.iter().rev().enumerate() {
            let before = number - group.targets.len() as f32;
            let ours = met.above(before + 0.5) & met.below(number + 0.5);
            number = before;
            if ours.bits() == 0 {
                continue;
            }
            if later > 0 {
                flight = group.enter(at, own);
            }
            let (mut impact, unanswered) = (flight.impact(first), [flight.end, flight.velocity]);
            for (index, target) in group.targets.iter().enumerate() {
                impact.contact.hit = (met - (before + 1.0 + index as f32)).abs().below(0.5);
                if impact.contact.hit.bits() == 0 {
                    continue;
                }
                if let Some(probe) = target.probe.as_ref().filter(|_| iteration.probes) {
                    // Anywhere else on the plane might be in the scenery.
                    impact.point =
                        Vec3s::select(impact.contact.hit & is_probed, probe.point(block, i), impact.point);
                }
                dead = dead | self.meet(target, at, &mut flight, impact, iteration.is_last);
            }
            if let Some(normal) = self.normal {
                block.temp3(normal).set_where(i, ours, group.own_normal(at, first.normal));
            }
            own.take(ours, &group.leave(at, own, unanswered, &flight, dead));
        }
        (first.hit, dead)
    }
}
