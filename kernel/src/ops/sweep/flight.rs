//! What a contact does to the rest of a sub-step, whatever was hit.
//!
//! Motion is linear in the velocity, so a hit needs no second integration: its change of velocity is
//! flown for the time that is left, and added to the free move.
//!
//! A hop that would be over within two beats is not made. The particle lies on the surface instead, and
//! that counts as one hit at each beat of its instance's clock. So no count of hits depends on the step.

use glam::Vec3;

use crate::base::{Floats, Mask, Simd, Vec3s, decay};
use crate::ops::{Acceleration, BEAT_ROUNDING, Operand};
use crate::scenery::{CRAWL, Chord, Contact, Slack};
use crate::storage::{Block, Column, Temp};

/// The contacts that a particle answers in one sub-step. It stays where the last of them is.
pub(crate) const MAX_CONTACTS: usize = 4;
/// The beats of one sub-step that count as hits.
pub(crate) const MAX_BEATS: usize = 64;
/// How far behind a surface rounding can leave a particle that lies on it, for each unit from the origin.
const ROUNDING: f32 = 4e-6;
/// How far behind a surface a move has to start to count as starting in the solid, for each unit from the origin.
const BURIED: f32 = 1e-5;
/// An approach that is less than this share of the speed comes of rounding.
pub(crate) const GRAZING: f32 = 1e-5;

/// What the rounding error of a point grows with.
#[inline(always)]
pub(crate) fn precision<S: Simd>(point: Vec3s<S>) -> Floats<S> {
    point.x.abs().max(point.y.abs()).max(point.z.abs()) + 1.0
}

/// One turn at finding and answering each lane's next contact.
#[derive(Clone, Copy)]
pub(crate) struct Iteration {
    /// Whether it is the first turn, in which alone the least depth counts. Later it may come of an earlier answer's rounding.
    pub is_first: bool,
    pub is_last: bool,
    /// Whether the probes have contacts for the flights.
    pub probes: bool,
}

impl Iteration {
    /// The tolerances for points whose [`precision`] is `far`.
    #[inline(always)]
    pub fn slack<S: Simd>(self, far: Floats<S>, margin: Floats<S>) -> Slack<S> {
        let skin = far * if self.is_first { 0.0 } else { ROUNDING };
        Slack { buried: far * BURIED, skin, margin }
    }
}

/// Where a pool's sweeps find the move that has just been made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moves {
    pub start: [Temp; 3],
    pub start_velocity: [Temp; 3],
    pub seconds: Temp,
    pub acceleration: Acceleration,
    pub drag: Operand,
    /// The factor of a drift on the way that the velocity takes a particle.
    pub speed_factor: Operand,
    /// Seconds in a beat. `lead` is that of [`Inputs`](crate::ops::Inputs::lead).
    pub beat: f32,
    pub lead: f32,
}

impl Moves {
    /// The scratch columns that a flight is read from.
    pub fn temps(&self) -> impl Iterator<Item = Temp> {
        let temp = |operand| if let Operand::Temp(temp) = operand { Some(temp) } else { None };
        let vectors = [Some(self.start), Some(self.start_velocity), self.acceleration.temps()];
        let numbers = [Some(Temp::STEP), Some(self.seconds), temp(self.drag), temp(self.speed_factor)];
        vectors.into_iter().flatten().flatten().chain(numbers.into_iter().flatten())
    }

    /// One register's whole move, in the pool's space.
    #[inline(always)]
    pub fn flight<S: Simd>(&self, block: &Block<'_, S>, i: usize) -> Flight<S> {
        Flight {
            start: block.read3(self.start, i),
            end: block.column3(Column::POSITION).get(i),
            start_velocity: block.read3(self.start_velocity, i),
            velocity: block.column3(Column::VELOCITY).get(i),
            seconds: block.read(self.seconds, i),
            support: block.simd.splat3(Vec3::ZERO),
            acceleration: self.acceleration.at(block, i),
            drag: self.drag.at(block, i).max(0.0),
            speed_factor: self.speed_factor.at(block, i),
            beat: self.beat,
            lead: self.lead,
        }
    }

    /// Ends the lives of those `killed`, with `left` seconds of their move to go. They have been aged already.
    #[inline(always)]
    pub fn end_lives<S: Simd>(&self, block: &Block<'_, S>, i: usize, killed: Mask<S>, left: Floats<S>) {
        let seconds = (block.read(self.seconds, i) - left).max(0.0).snapped();
        block.column(Column::LIFE).set_where(i, killed, -age_at(block, i, seconds));
    }

    /// Takes the seconds that were `left` off the moves of the `dead`, if links will look at them.
    #[inline(always)]
    pub fn cut_short<S: Simd>(&self, block: &Block<'_, S>, i: usize, dead: Mask<S>, left: Floats<S>) {
        if self.seconds.0 == Temp::FLIGHT.0 {
            let flight = block.temp(Temp::FLIGHT);
            flight.set_where(i, dead, (flight.get(i) - left).max(0.0).snapped());
        }
    }

    /// Seconds from the end of each move to that of the sub-step.
    #[inline(always)]
    pub fn unflown<S: Simd>(&self, block: &Block<'_, S>, i: usize) -> Floats<S> {
        block.read(Temp::STEP, i) - block.read(self.seconds, i)
    }
}

/// The age that particles which have been aged already had `seconds` into their sub-step.
#[inline(always)]
pub(crate) fn age_at<S: Simd>(block: &Block<'_, S>, i: usize, seconds: Floats<S>) -> Floats<S> {
    let (age, life) = (block.column(Column::AGE).get(i), block.column(Column::LIFE).get(i));
    let step = block.temp(Temp::STEP).get(i);
    let then = age - (step - seconds);
    // A life that ran out in this sub-step ended first. One that ran out earlier is being outlived.
    life.below(age - step).select(then, then.min(life)).max(0.0)
}

/// One register's move, from its last contact to the end of the sub-step.
#[derive(Clone, Copy)]
pub(crate) struct Flight<S: Simd> {
    pub start: Vec3s<S>,
    pub end: Vec3s<S>,
    pub start_velocity: Vec3s<S>,
    pub velocity: Vec3s<S>,
    pub seconds: Floats<S>,
    /// The normal of the surface that it lies on, or 0.
    pub support: Vec3s<S>,
    pub acceleration: Vec3s<S>,
    drag: Floats<S>,
    speed_factor: Floats<S>,
    beat: f32,
    lead: f32,
}

/// A flight at the instant of a contact.
#[derive(Clone, Copy)]
pub(crate) struct Impact<S: Simd> {
    pub contact: Contact<S>,
    /// The point of contact, on the surface.
    pub point: Vec3s<S>,
    pub velocity: Vec3s<S>,
    /// Seconds from the contact to the end of the flight.
    pub left: Floats<S>,
}

/// How the lanes of an [`Impact`] went on.
#[derive(Clone, Copy)]
pub(crate) struct Outcome<S: Simd> {
    /// The lanes that came from the air, and were not just pressed against the surface.
    pub arrived: Mask<S>,
    pub hopped: Mask<S>,
    /// The lanes that have come to lie on the surface, and lay on nothing else.
    pub settled: Mask<S>,
}

impl<S: Simd> Flight<S> {
    /// Finds the instant on the parabola that has the flight's ends and its change of velocity.
    #[inline(always)]
    pub fn impact(&self, contact: Contact<S>) -> Impact<S> {
        let Contact { normal, offset, rise, height, .. } = contact;
        let (change, decay) = (self.velocity - self.start_velocity, self.drag * self.seconds);
        // Strong drag is done with its change early in the flight, and so bends it less.
        let bend = (change * (self.seconds * self.speed_factor * 2.0 / (decay + 4.0))).clamped();
        let (depth, curve) = (offset - self.end.dot(normal), bend.dot(normal));
        let slope = -(height + depth + curve);
        let root = (slope * slope - curve * height * 4.0).max(1e-24).sqrt();
        let rises = slope.above(0.0);
        let share = rises.select(slope + root, height * 2.0) / rises.select(curve * -2.0, root - slope);
        let share = (depth.above(0.0) & !height.below(0.0)).select(share.saturated(), contact.fraction);
        let share = share.snapped();

        let (rest, bulge) = (-share + 1.0, share * (-share + 1.0));
        let point = self.start.lerp(self.end, share) - bend * bulge;
        Impact {
            contact,
            point: (point + normal * (offset - rise * rest - point.dot(normal))).clamped(),
            velocity: (self.start_velocity + change * (share + bulge * decay.min(2.0) * 0.5)).clamped(),
            left: (self.seconds * rest).snapped(),
        }
    }

    #[inline(always)]
    pub fn chord(&self) -> Chord<S> {
        Chord { start: self.start, end: self.end, start_velocity: self.start_velocity, seconds: self.seconds }
    }

    /// Becomes `other` in some `lanes`.
    #[inline(always)]
    pub fn take(&mut self, lanes: Mask<S>, other: &Self) {
        self.stop(lanes, other.end, other.velocity);
        self.start = Vec3s::select(lanes, other.start, self.start);
        self.start_velocity = Vec3s::select(lanes, other.start_velocity, self.start_velocity);
        self.seconds = lanes.select(other.seconds, self.seconds);
        self.support = Vec3s::select(lanes, other.support, self.support);
    }

    /// Ends the flight of some `lanes` at `point`.
    #[inline(always)]
    pub fn stop(&mut self, lanes: Mask<S>, point: Vec3s<S>, velocity: Vec3s<S>) {
        self.end = Vec3s::select(lanes, point, self.end);
        self.velocity = Vec3s::select(lanes, velocity, self.velocity);
    }

    /// Turns back the lanes of an impact. One that hops keeps `restitution` of its approach and `slide` of its
    /// speed along the surface. An approach of less than `grazing` times the speed makes no hop.
    #[inline(always)]
    pub fn rebound(
        &mut self,
        impact: &Impact<S>,
        [restitution, slide, grazing]: [Floats<S>; 3],
        is_last: bool,
    ) -> Outcome<S> {
        let Impact { contact: Contact { hit, normal, offset, height, .. }, point, velocity, left } = *impact;
        let (approach, press) = (-velocity.dot(normal), (-self.acceleration.dot(normal)).max(0.0));
        let least = press * self.beat;
        let arrived = hit & approach.above(least + velocity.length() * grazing);
        let leaving = (restitution * (approach + press * self.lead)).snapped();
        let hopped = arrived & !leaving.below(least);
        let leaving = hopped.select(leaving, 0.0);
        let rubbed = (velocity + normal * approach) * hopped.select(slide - 1.0, 0.0);
        // In a groove, the way out of this surface has to keep to the one that it lies on.
        let out = normal - self.support * normal.dot(self.support).min(0.0);
        let out = out * (normal.x.simd.splat(1.0) / out.dot(normal).max(1e-3));
        let change = (Vec3s::select(hopped, normal, out) * (approach.max(0.0) + leaving) + rubbed).clamped();

        let [kept, mean, _] = decay(self.drag * left);
        let end = self.end + change * (mean * left * self.speed_factor) - normal * height.min(0.0);
        let end_velocity = self.velocity + change * kept;
        let depth = offset - end.dot(normal);
        let touches = depth.above(precision(end) * -ROUNDING);
        let sinking = touches.select((-end_velocity.dot(normal) - leaving).max(0.0), 0.0);
        let lies = hit & touches & !hopped;
        let settled = lies & !self.support.has_direction();

        self.stop(hit, (end + out * depth.max(0.0)).clamped(), (end_velocity + out * sinking).clamped());
        self.start = Vec3s::select(hit, point, self.start);
        self.start_velocity = Vec3s::select(hit, (velocity + change).clamped(), self.start_velocity);
        self.seconds = hit.select(left, self.seconds);
        self.support = Vec3s::select(settled, normal, self.support);
        if is_last {
            self.stop(hit, point, self.start_velocity);
            self.seconds = hit.select(0.0, self.seconds);
        }
        Outcome { arrived, hopped, settled }
    }

    /// For a flight that ends `since_beat` seconds after any beat, the number of beats in it, and the seconds
    /// since the last.
    #[inline(always)]
    pub fn beats(&self, since_beat: Floats<S>) -> [Floats<S>; 2] {
        let since = since_beat - (since_beat * (1.0 / self.beat) + BEAT_ROUNDING).floor() * self.beat;
        let beats = -((since - self.seconds) * (1.0 / self.beat) + BEAT_ROUNDING).floor().min(0.0);
        [beats, since.max(0.0).snapped()]
    }

    /// Has those of `lanes` that are pressed onto their support keep `slide` of their speed, `ago` seconds
    /// before the end.
    #[inline(always)]
    pub fn rub(&mut self, lanes: Mask<S>, slide: f32, ago: Floats<S>) {
        let (normal, slowing) = (self.support, self.drag * ago * 0.5);
        let is_still = self.velocity.dot(normal).below(self.velocity.length() * GRAZING + CRAWL);
        let then = self.velocity - self.acceleration * (ago / (slowing + 1.0));
        let lost = ((then - normal * then.dot(normal)) * (1.0 - slide)).clamped();
        let end = self.end - lost * (ago * self.speed_factor * (slowing.min(1.0) + 1.0));
        let lanes = lanes & is_still & self.acceleration.dot(normal).below(0.0);
        self.stop(lanes, end.clamped(), (self.velocity - lost).clamped());
    }

    /// Takes the end of some `lanes` back by so many `seconds`, at which they die.
    #[inline(always)]
    pub fn rewind(&mut self, lanes: Mask<S>, seconds: Floats<S>) {
        let share = (seconds / self.seconds.max(CRAWL)).saturated().snapped();
        let then = self.velocity.lerp(self.start_velocity, share);
        let end = self.end - (self.velocity + then) * (seconds * self.speed_factor * 0.5);
        self.stop(lanes, Vec3s::select(share.below(1.0), end, self.start).clamped(), then.clamped());
        self.seconds = lanes.select(seconds, self.seconds);
    }
}
