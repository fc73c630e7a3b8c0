//! What a contact does to a particle, as a short list of operations.

use crate::base::{MAX_STATE, Mask, Simd, Vec3s};
use crate::ops::{Flight, Impact, MAX_BEATS, Operand, Outcome, Sweep, Target, age_at};
use crate::scenery::{Contact, RoundBound};
use crate::storage::{Block, Column, Temp};

/// One part of the answer to a contact.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ContactOp {
    /// Keeps particles from bouncing that would leave at less than this speed.
    StopSlow { least_speed: f32, restitution: Operand, slide: f32 },
    /// Turns particles back: see [`Flight::rebound`].
    Bounce { restitution: Operand, slide: f32, grazing: f32 },
    /// Bends particles that lie on a hollow wall back onto it, with all their energy.
    FollowWall(RoundBound),
    /// Slows particles that lie on the surface at each beat, and has each hit use up some of the life.
    Friction(Friction),
    /// Notes for the host the particles that have arrived or been stopped.
    Report(HitColumns),
    /// Kills particles that have not bounced, this far off the surface. With `None`, one that starts in a solid dies there.
    Kill { clearance: Option<f32> },
    /// Ends particles where they are, as if of age.
    Absorb,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Friction {
    /// The share of its speed along the surface that a particle keeps in each hit.
    pub slide: f32,
    /// The share of its life that each hit adds to its age.
    pub life_loss: f32,
    pub since_beat: Temp,
    pub dies_of_age: bool,
}

/// The scratch columns of each lane's last hit. The normal is 0 in a lane without one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HitColumns {
    pub point: [Temp; 3],
    pub normal: [Temp; 3],
    pub velocity: [Temp; 3],
}

impl ContactOp {
    pub fn name(&self) -> &'static str {
        match self {
            Self::StopSlow { .. } => "stop_slow",
            Self::Bounce { .. } => "bounce",
            Self::FollowWall(_) => "follow_wall",
            Self::Friction(_) => "friction",
            Self::Report(_) => "report",
            Self::Kill { .. } => "kill",
            Self::Absorb => "absorb",
        }
    }
}

impl Sweep {
    /// Runs a target's responses on the lanes of an impact. Returns those that die, whose flights end there.
    #[inline(always)]
    pub(crate) fn meet<S: Simd>(
        &self,
        target: &Target,
        at @ (block, i): (&Block<'_, S>, usize),
        flight: &mut Flight<S>,
        mut impact: Impact<S>,
        is_last: bool,
    ) -> Mask<S> {
        let (Contact { hit, normal, height, fraction, .. }, simd) = (impact.contact, block.simd);
        let (none, mut last_velocity) = (Mask::none(simd), impact.velocity);
        let (mut stopped, mut slow, mut dead) = (hit, none, none);
        let mut outcome = Outcome { arrived: none, hopped: none, settled: none };
        for response in &target.responses {
            match *response {
                ContactOp::StopSlow { least_speed, restitution, slide } => {
                    let (restitution, outward) = (restitution.at(block, i), impact.velocity.dot(normal));
                    let leaving =
                        (impact.velocity - normal * outward) * slide - normal * (outward * restitution);
                    last_velocity = Vec3s::select(outward.above(0.0), impact.velocity, leaving.clamped());
                    slow = hit & (last_velocity.length().below(least_speed) | !restitution.above(0.0));
                }
                ContactOp::Bounce { restitution, slide, grazing } => {
                    (impact.contact.hit, stopped) = (hit & !slow, slow);
                    outcome = flight.rebound(
                        &impact,
                        [restitution.at(block, i), simd.splat(slide), simd.splat(grazing)],
                        is_last,
                    );
                }
                ContactOp::FollowWall(ref wall) => follow_wall(wall, flight, hit & !outcome.hopped),
                ContactOp::Friction(friction) => dead = dead | self.count_hits(at, flight, friction, outcome),
                ContactOp::Report(columns) => {
                    let (point, reported) =
                        (impact.point - normal * target.radius.at(block, i), stopped | outcome.arrived);
                    block.temp3(columns.point).set_where(i, reported, point.clamped());
                    block.temp3(columns.normal).set_where(i, reported, normal.snapped());
                    block.temp3(columns.velocity).set_where(i, reported, impact.velocity);
                }
                ContactOp::Kill { clearance } if stopped.bits() != 0 => {
                    let place = match clearance {
                        Some(clearance) => impact.point + normal * clearance,
                        None => Vec3s::select(height.below(0.0), flight.start, impact.point),
                    };
                    flight.stop(stopped, place, last_velocity);
                    (flight.seconds, dead) = (stopped.select(impact.left, flight.seconds), dead | stopped);
                    self.moves.end_lives(block, i, stopped, impact.left);
                }
                ContactOp::Kill { .. } => {}
                ContactOp::Absorb => {
                    let (earlier, flown) =
                        (block.read(self.moves.seconds, i) - flight.seconds, flight.seconds * fraction);
                    block.column(Column::LIFE).set_where(
                        i,
                        hit,
                        age_at(block, i, (earlier + flown).snapped()),
                    );
                    flight.stop(
                        hit,
                        flight.start.lerp(flight.end, fraction),
                        flight.start_velocity.lerp(flight.velocity, fraction),
                    );
                    (flight.seconds, dead) = (hit.select(flight.seconds - flown, flight.seconds), hit);
                }
            }
        }
        dead
    }

    /// Ages the lanes that have hopped, and slows and ages those that have settled at each beat since. Returns
    /// those that die of it.
    #[inline(always)]
    fn count_hits<S: Simd>(
        &self,
        (block, i): (&Block<'_, S>, usize),
        flight: &mut Flight<S>,
        Friction { slide, life_loss, since_beat, dies_of_age }: Friction,
        Outcome { mut hopped, settled, .. }: Outcome<S>,
    ) -> Mask<S> {
        let mut dead = Mask::none(block.simd);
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
            if life_loss > 0.0 {
                let (ages, life) = (block.column(Column::AGE), block.column(Column::LIFE).get(i));
                let (aged, added) = ((lying | hopped) & life.below(f32::INFINITY), life * life_loss.min(1.0));
                ages.set_where(i, aged, (ages.get(i) + added).limited(MAX_STATE));
                if dies_of_age {
                    // It dies of this hit, or of age before the next.
                    let (overdue, next) =
                        (ages.get(i) - life - unflown, lying.select(ago - self.moves.beat, 0.0));
                    let (dies, unlived) = (aged & !overdue.below(next.max(0.0)), overdue.min(ago).snapped());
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
fn follow_wall<S: Simd>(wall: &RoundBound, flight: &mut Flight<S>, lanes: Mask<S>) {
    let (radial, velocity) = (wall.radial(flight.end), flight.velocity);
    let (distance, normal) = (radial.length(), wall.tangent(radial).0);
    let way = normal * (-distance + wall.radius);
    let along = velocity - normal * velocity.dot(normal).max(0.0);
    let speed = (velocity.dot(velocity) + flight.acceleration.dot(way) * 2.0).max(1e-24).sqrt();
    let velocity = (along * (speed / along.length()).min(2.0)).clamped();
    flight.stop(lanes & distance.above(wall.radius), (flight.end + way).clamped(), velocity);
}
