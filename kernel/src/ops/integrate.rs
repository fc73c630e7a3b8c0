//! Moves and ages a block.
//!
//! Velocity and position follow v′ = a − drag·v exactly, with `a` as it is in the middle of the
//! sub-step. Both are then weighted sums of the old velocity and `a`, and the weights depend only on
//! the sub-step's length and the drag.

use alloc::{format, string::String};

use glam::Vec3;

use super::{BlockState, Operand, Operation, Ranges, share_within};
use crate::base::{Floats, Mask, Portable, Simd, Vec3s, decay, length, pass};
use crate::storage::{Block, Column, LaneSet, Lanes, Lanes3, Temp};

/// Two instants that are closer than this share of a beat are the same.
pub(crate) const BEAT_ROUNDING: f32 = 1e-5;
/// A sum of steps can fall short by this share of one. A life of a whole number of them must not then last one more.
const AGE_ROUNDING: f32 = 1.0 / 256.0;

/// Where the sum of the forces is.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Acceleration {
    Constant(Vec3),
    /// The only force is in these columns.
    Input([Temp; 3]),
    /// Earlier operations have left it in [`Temp::ACCELERATION`].
    Summed,
}

impl Acceleration {
    /// Its columns, unless it is constant.
    #[inline(always)]
    pub fn temps(self) -> Option<[Temp; 3]> {
        match self {
            Self::Constant(_) => None,
            Self::Input(temps) => Some(temps),
            Self::Summed => Some(Temp::ACCELERATION),
        }
    }

    #[inline(always)]
    pub fn at<S: Simd>(self, block: &Block<'_, S>, i: usize) -> Vec3s<S> {
        match self {
            Self::Constant(constant) => block.simd.splat3(constant),
            Self::Input(temps) => block.read3(temps, i),
            Self::Summed => block.read3(Temp::ACCELERATION, i),
        }
    }
}

/// Moves and ages the particles, and notes those whose time is up.
pub(crate) struct Integrate {
    pub acceleration: Acceleration,
    pub weights: Weights,
    /// Whether the weights differ between lanes of equal steps. If not, they are hoisted out of the list.
    pub drag_varies: bool,
    /// For particles that live so long that a float would round their steps away: what the position and the age have lost.
    pub residuals: Option<[Column; 4]>,
    pub dies_of_age: bool,
    /// The most speed. A particle that passes it makes its move at that speed. There is none with `residuals`.
    pub limit: Option<Operand>,
}

impl Operation for Integrate {
    #[inline(always)]
    fn run<S: Simd>(&self, block: &Block<'_, S>, state: &mut BlockState<'_>) {
        let unforced =
            self.weights.since_beat.filter(|&since_beat| self.weights.has_unforced(block, since_beat));
        let weighs = self.drag_varies || unforced.is_some();
        if weighs {
            self.weights.fill(block, unforced);
        }
        let (live, is_even) = (&state.live, state.is_even && !weighs);
        let expired = match (self.limit, self.residuals, self.acceleration) {
            (Some(most), _, varying @ (Acceleration::Input(_) | Acceleration::Summed)) if is_even => {
                pass!(block.simd, move || {
                    let (weights, varying) =
                        (shared_weights(block), block.temp3(varying.temps().unwrap_or(Temp::ACCELERATION)));
                    limited(
                        block,
                        live,
                        most,
                        self.weights.flight,
                        #[inline(always)]
                        |i| Push::new(weights, varying.get(i)),
                    )
                })
            }
            (Some(most), _, acceleration) => pass!(block.simd, move || {
                limited(
                    block,
                    live,
                    most,
                    self.weights.flight,
                    #[inline(always)]
                    |i| Push::new(weights(block, if is_even { 0 } else { i }), acceleration.at(block, i)),
                )
            }),
            (_, Some(residuals), Acceleration::Constant(constant)) if is_even => {
                pass!(block.simd, move || {
                    let push = Push::new(shared_weights(block), block.simd.splat3(constant));
                    compensated(
                        block,
                        live,
                        residuals,
                        #[inline(always)]
                        |_| push,
                    )
                })
            }
            (_, Some(residuals), acceleration) => pass!(block.simd, move || {
                compensated(
                    block,
                    live,
                    residuals,
                    #[inline(always)]
                    |i| Push::new(weights(block, if is_even { 0 } else { i }), acceleration.at(block, i)),
                )
            }),
            (_, None, Acceleration::Constant(constant)) if is_even => coast(block, live, constant),
            (_, None, varying) if is_even => {
                pass!(block.simd, move || integrate_evenly(block, live, varying))
            }
            (_, None, acceleration) => pass!(block.simd, move || integrate(block, live, acceleration)),
        };
        if state.is_even && unforced.is_some() && !self.drag_varies {
            // The next block counts on the weights that all steps of this length have.
            self.weights.fill(block, None);
        }
        if self.dies_of_age {
            state.dead = expired;
        }
    }

    fn bound(&self, ranges: &mut Ranges) {
        ranges.acceleration += match self.acceleration {
            Acceleration::Constant(constant) => length(constant),
            Acceleration::Input(temps) => ranges.length(temps.map(Operand::Temp)),
            Acceleration::Summed => 0.0,
        };
        if self.limit.is_some() {
            ranges.offset = f32::INFINITY;
        }
    }

    fn is_exact(&self) -> bool {
        self.limit.is_none()
    }

    fn detail(&self) -> String {
        let Acceleration::Constant(constant) = self.acceleration else { return String::new() };
        format!("acceleration: {constant}")
    }

    fn cost(&self) -> usize {
        if let Acceleration::Input(_) = self.acceleration { 2 } else { 0 }
    }
}

/// [`integrate`] with Kahan's summation of the position and the age.
#[inline(always)]
fn compensated<S: Simd>(
    block: &Block<'_, S>,
    live: &LaneSet,
    [x, y, z, age]: [Column; 4],
    push: impl Fn(usize) -> Push<S>,
) -> LaneSet {
    let (body, step) = (Body::new(block), block.temp(Temp::STEP));
    let (residuals, age_residual) = (block.column3([x, y, z]), block.column(age));
    live.except(
        block.registers(),
        #[inline(always)]
        |i| {
            let (push, velocity) = (push(i), body.velocity.get(i));
            let (from, way) = (body.position.get(i), velocity * push.reach + push.fallen + residuals.get(i));
            body.velocity.set(i, (velocity * push.damping + push.gained).snapped());
            body.position.set(i, from + way);
            residuals.set(i, from.lost_in_adding(way).snapped());
            let seconds = step.get(i) + age_residual.get(i);
            let added = seconds.max(0.0);
            age_residual
                .set(i, seconds.below(0.0).select(seconds, body.age.get(i).lost_in_adding(added)).snapped());
            body.age(i, added)
        },
    )
}

/// Returns those of the `live` lanes whose time is up.
#[inline(always)]
fn integrate<S: Simd>(block: &Block<'_, S>, live: &LaneSet, acceleration: Acceleration) -> LaneSet {
    let (body, step) = (Body::new(block), block.temp(Temp::STEP));
    let varying = block.temp3(acceleration.temps().unwrap_or(Temp::ACCELERATION));
    // With the choice inside the loop, there are not enough registers for all the columns.
    match acceleration {
        Acceleration::Constant(value) => live.except(
            block.registers(),
            #[inline(always)]
            |i| body.advance(i, Push::new(weights(block, i), block.simd.splat3(value)), step.get(i)),
        ),
        _ => live.except(
            block.registers(),
            #[inline(always)]
            |i| body.advance(i, Push::new(weights(block, i), varying.get(i)), step.get(i)),
        ),
    }
}

/// [`integrate`] for a block whose lanes all have the same step and drag, and whose forces vary.
#[inline(always)]
fn integrate_evenly<S: Simd>(block: &Block<'_, S>, live: &LaneSet, varying: Acceleration) -> LaneSet {
    let (body, step, weights) = (Body::new(block), block.read(Temp::STEP, 0), shared_weights(block));
    let acceleration = block.temp3(varying.temps().unwrap_or(Temp::ACCELERATION));
    live.except(
        block.registers(),
        #[inline(always)]
        |i| body.advance(i, Push::new(weights, acceleration.get(i)), step),
    )
}

/// [`integrate`] with a speed limit, which saves a copy of the positions and a second loop.
#[inline(always)]
fn limited<S: Simd>(
    block: &Block<'_, S>,
    live: &LaneSet,
    most: Operand,
    flight: Temp,
    push: impl Fn(usize) -> Push<S>,
) -> LaneSet {
    let (body, step, flight, most) =
        (Body::new(block), block.temp(Temp::STEP), block.temp(flight), most.of(block));
    live.except(
        block.registers(),
        #[inline(always)]
        |i| {
            body.position.prefetch(i);
            body.velocity.prefetch(i);
            let (push, start, old) = (push(i), body.position.get(i), body.velocity.get(i));
            let free = (old * push.damping + push.gained).snapped();
            let share = share_within(free, most.get(i));
            let velocity = (free * share).snapped();
            let way =
                Vec3s::select(share.below(1.0), velocity * flight.get(i), old * push.reach + push.fallen);
            body.position.set(i, start + way);
            body.velocity.set(i, velocity);
            body.age(i, step.get(i))
        },
    )
}

/// [`integrate`] for the usual block, whose lanes are all pushed alike.
#[inline(always)]
fn coast<S: Simd>(block: &Block<'_, S>, live: &LaneSet, acceleration: Vec3) -> LaneSet {
    let (body, step) = (Body::new(block), block.read(Temp::STEP, 0));
    let push = Push::new(shared_weights(block), block.simd.splat3(acceleration));
    live.except(
        block.registers(),
        #[inline(always)]
        |i| body.advance(i, push, step),
    )
}

#[inline(always)]
fn weights<S: Simd>(block: &Block<'_, S>, i: usize) -> [Floats<S>; 4] {
    let [damping, gain, reach, fall] = Temp::WEIGHTS;
    [block.temp(damping).get(i), block.temp(gain).get(i), block.temp(reach).get(i), block.temp(fall).get(i)]
}

#[inline(always)]
fn shared_weights<S: Simd>(block: &Block<'_, S>) -> [Floats<S>; 4] {
    let [damping, gain, reach, fall] = Temp::WEIGHTS;
    [block.read(damping, 0), block.read(gain, 0), block.read(reach, 0), block.read(fall, 0)]
}

/// All that the integrator's weights follow from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Weights {
    pub drag: Operand,
    pub flight: Temp,
    /// Seconds in the step of the engine that the effect was made for.
    pub beat: f32,
    /// Whether the engine moves a particle with the velocity from the end of its step.
    pub leads: bool,
    /// Whether the engine adds a whole step's acceleration before its drag.
    pub drags_last: bool,
    /// For a pool that starts unforced, the seconds since the last beat.
    pub since_beat: Option<Temp>,
    /// What [`Weights::of_engine`] gives, if the drag is constant.
    pub steady: Option<[f32; 3]>,
}

impl Weights {
    /// Folds what follows from a constant drag alone.
    pub fn folded(self) -> Self {
        let Operand::Constant(drag) = self.drag else { return self };
        Self {
            steady: Some(self.of_engine(Portable.splat(drag).max(0.0)).map(|it| it.to_array()[0])),
            ..self
        }
    }

    /// Fills the columns of [`Temp::WEIGHTS`]. With `since_beat`, newborns coast up to their first beat.
    pub fn fill<S: Simd>(&self, block: &Block<'_, S>, since_beat: Option<Temp>) {
        pass!(block.simd, move || {
            let (simd, flight) = (block.simd, block.temp(self.flight));
            let [damping, gain, reach, fall] = Temp::WEIGHTS;
            let columns = [block.temp(damping), block.temp(gain), block.temp(reach), block.temp(fall)];
            for i in block.registers() {
                let drag = self.drag.at(block, i).max(0.0);
                let [reach_share, gain_share, lead] = match self.steady {
                    Some([reach, gain, lead]) => [simd.splat(reach), simd.splat(gain), simd.splat(lead)],
                    None => self.of_engine(drag),
                };
                let unforced = match since_beat {
                    Some(since_beat) => self.unforced(block, i, since_beat).min(flight.get(i)),
                    None => block.simd.splat(0.0),
                };
                let seconds = flight.get(i) - unforced;
                let [kept, mean, moment] = match self.drag {
                    Operand::Constant(0.0) => [simd.splat(1.0), simd.splat(1.0), simd.splat(0.5)],
                    _ => decay(seconds * drag),
                };
                let gain = seconds * mean;
                let fall = seconds * seconds * moment + lead * gain;
                let weights = [kept, gain * gain_share, gain * reach_share + unforced, fall * gain_share];
                for (column, weight) in columns.iter().zip(weights) {
                    column.set(i, weight.snapped());
                }
            }
        });
    }

    /// Whether any lane has yet to reach the first beat of its life.
    pub fn has_unforced<S: Simd>(&self, block: &Block<'_, S>, since_beat: Temp) -> bool {
        pass!(block.simd, move || {
            let mut any = Mask::none(block.simd);
            for i in block.registers() {
                any = any | self.unforced(block, i, since_beat).above(0.0);
            }
            any.bits() != 0
        })
    }

    /// Seconds from the start of each lane's sub-step to the first beat of its life, or 0 if that is past.
    #[inline(always)]
    fn unforced<S: Simd>(&self, block: &Block<'_, S>, i: usize, since_beat: Temp) -> Floats<S> {
        let since = block.read(since_beat, i) - block.read(Temp::STEP, i);
        let since = since - (since * (1.0 / self.beat) + BEAT_ROUNDING).floor() * self.beat;
        let is_newborn = block.load(Column::AGE, i).below(since + BEAT_ROUNDING * self.beat);
        is_newborn.select(-since + self.beat, 0.0)
    }

    /// What makes steps of any length add up to the engine's own: the shares of the old velocity's way and
    /// of the acceleration that it keeps, and the seconds of each change of velocity that it adds to the way.
    #[inline(always)]
    fn of_engine<S: Simd>(&self, drag: Floats<S>) -> [Floats<S>; 3] {
        let (one, zero) = (drag.simd.splat(1.0), drag.simd.splat(0.0));
        if !self.leads && !self.drags_last {
            return [one, one, zero];
        }
        let [kept, mean, moment] = decay(drag * self.beat);
        // Any less would multiply small velocities into denormals.
        let share = (kept / mean).max(1e-6);
        let (reach, lead) = if self.leads { (share, (one - moment / mean) * self.beat) } else { (one, zero) };
        [reach, if self.drags_last { share } else { one }, lead]
    }
}

/// What one sub-step does to a register.
#[derive(Clone, Copy)]
struct Push<S: Simd> {
    damping: Floats<S>,
    gained: Vec3s<S>,
    reach: Floats<S>,
    fallen: Vec3s<S>,
}

impl<S: Simd> Push<S> {
    #[inline(always)]
    fn new([damping, gain, reach, fall]: [Floats<S>; 4], acceleration: Vec3s<S>) -> Self {
        Self { damping, gained: acceleration * gain, reach, fallen: (acceleration * fall).snapped() }
    }
}

/// The columns that every step changes, and the life that ends it.
struct Body<'a, S: Simd> {
    position: Lanes3<'a, S>,
    velocity: Lanes3<'a, S>,
    age: Lanes<'a, S>,
    life: Lanes<'a, S>,
}

impl<'a, S: Simd> Body<'a, S> {
    #[inline(always)]
    fn new(block: &Block<'a, S>) -> Self {
        let (position, velocity) = (block.column3(Column::POSITION), block.column3(Column::VELOCITY));
        Self { position, velocity, age: block.column(Column::AGE), life: block.column(Column::LIFE) }
    }

    /// Returns the lanes that live on.
    #[inline(always)]
    fn advance(&self, i: usize, push: Push<S>, seconds: Floats<S>) -> Mask<S> {
        self.position.prefetch(i);
        self.velocity.prefetch(i);
        // One axis after another needs the fewest registers.
        let (Lanes3 { x, y, z }, Lanes3 { x: vx, y: vy, z: vz }) = (self.position, self.velocity);
        let Push { damping, gained, reach, fallen } = push;
        for (position, velocity, gained, fallen) in
            [(x, vx, gained.x, fallen.x), (y, vy, gained.y, fallen.y), (z, vz, gained.z, fallen.z)]
        {
            let old = velocity.get(i);
            position.set(i, position.get(i) + (old * reach + fallen));
            velocity.set(i, (old * damping + gained).snapped());
        }
        self.age(i, seconds)
    }

    /// Returns the lanes that live on.
    #[inline(always)]
    fn age(&self, i: usize, seconds: Floats<S>) -> Mask<S> {
        let (age, life) = (self.age.get(i) + seconds, self.life.get(i));
        self.age.set(i, age);
        (age + seconds * AGE_ROUNDING).below(life)
    }
}
