//! What each particle's draw columns hold. None of it feeds back into motion.

use glam::{Vec3, Vec4};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Curve, Value};
use crate::base::Interval;

/// The size, angle, colour and flipbook frame of a pool's particles.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Look {
    /// Size at birth. The geometry says what a size of 1 is; a negative size mirrors it.
    pub size: Interval,
    /// Is added to the size each second.
    pub growth: Interval,
    /// Multiplies `size` + `growth` × age.
    pub size_curve: Curve,
    /// A separate height. With one, `size` is only the width.
    pub height: Option<Extension>,
    /// Whether, outside a local pool, the mean length of the instance's axes at birth multiplies the size. In
    /// a flat effect Z does not count.
    pub takes_scale: bool,
    /// Angle at birth, in radians.
    pub angle: Interval,
    /// How fast the frames play.
    pub spin: Interval,
    /// Radians a second on top of `spin`. It adds up step by step, and so may change.
    pub turn_rate: Value,
    /// Multiplies `turn_rate`.
    pub turn_curve: Curve,
    /// Is added to the angle, in radians.
    pub angle_curve: Curve,
    /// Whether, outside a local pool, the angle at birth adds that of the emitter's X axis in the XY plane.
    pub takes_angle: bool,
    /// Whether the angle adds that of the launch direction in the emitter's XY plane, whatever the speed.
    pub align_to_launch: bool,
    /// Whether the angle adds the heading: atan2(vy, vx), with drift and wind. A particle at rest keeps its
    /// last heading, and one that has never moved has a heading of 0.
    pub align_to_velocity: bool,
    /// Lengthens a particle along its velocity, with drift and wind.
    pub stretch: Option<Stretch>,
    /// Red, green and blue in the effect's colour space. 1 is full, and more is allowed.
    pub color: Curve<Vec3>,
    /// Straight alpha: the colour is not multiplied by it.
    pub alpha: Curve,
    /// Each particle draws one mix of these two, which multiplies its red, green, blue and alpha.
    pub tints: [Vec4; 2],
    /// Whether the host's [ambient colour](crate::Environment::ambient) multiplies the colour.
    pub takes_ambient: bool,
    /// Factors on the size and colour that parameters can change.
    pub ramps: Option<Ramps>,
    /// Steps through the cells of the sprite's sheet. Without one, the frame is 0.
    pub flipbook: Option<Flipbook>,
}

impl Default for Look {
    /// Opaque white, size 1, unturned.
    fn default() -> Self {
        Self {
            size: Interval::constant(1.0),
            growth: Interval::constant(0.0),
            size_curve: Curve::constant(1.0),
            height: None,
            takes_scale: false,
            angle: Interval::constant(0.0),
            spin: Interval::constant(0.0),
            turn_rate: Value::ZERO,
            turn_curve: Curve::constant(1.0),
            angle_curve: Curve::constant(0.0),
            takes_angle: false,
            align_to_launch: false,
            align_to_velocity: false,
            stretch: None,
            color: Curve::constant(Vec3::ONE),
            alpha: Curve::constant(1.0),
            tints: [Vec4::ONE; 2],
            takes_ambient: false,
            ramps: None,
            flipbook: None,
        }
    }
}

/// A length that differs between particles and over time: (`size` + `growth` × age) × `curve`.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Extension {
    /// The length at birth.
    pub size: Interval,
    /// Is added to the length each second.
    pub growth: Interval,
    /// Multiplies `size` + `growth` × age.
    pub curve: Curve,
}

impl Default for Extension {
    /// A length that is always 1.
    fn default() -> Self {
        Self { size: Interval::constant(1.0), growth: Interval::constant(0.0), curve: Curve::constant(1.0) }
    }
}

/// Points a particle along its velocity in the XY plane, in place of any other angle, and multiplies
/// its width by `base` + `per_speed` × speed. Up to a speed of 0.0001 it is unturned and unstretched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Stretch {
    /// The factor on the width at a speed of 0.
    pub base: f32,
    /// What each unit a second of speed adds to the factor on the width.
    pub per_speed: f32,
}

impl Stretch {
    /// A stretch with these fields.
    pub const fn new(base: f32, per_speed: f32) -> Self {
        Self { base, per_speed }
    }
}

/// Factors over a particle's life that, unlike curves, parameters can change.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Ramps {
    /// The life fractions of the first, middle and last stops. The end values hold outside them.
    pub stops: [Value; 3],
    /// The factor on the width. A negative result counts as 0.
    pub width: Ramp,
    /// The factor on the height, at least 0. While its first and last values are both 0, `width` is used.
    pub height: Ramp,
    /// The life fraction at which `width` and `height` are read, in place of the particle's own.
    pub sized_at: Option<f32>,
    /// The factors on red, green, blue and alpha. The results are clamped to 0 to 1.
    pub color: [Ramp; 4],
}

impl Default for Ramps {
    /// Ramps that change nothing.
    fn default() -> Self {
        let (zero, one) = (Ramp::new(Value::ZERO, Value::ZERO), Ramp::new(Value::ONE, Value::ONE));
        let stops = [0.0, 0.5, 1.0].map(Value::Constant);
        Self { stops, width: one, height: zero, sized_at: None, color: [one; 4] }
    }
}

/// The values at the stops of [`Ramps`], with straight lines between them.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Ramp {
    /// The value at the first stop.
    pub first: Value,
    /// The value at the middle stop. With `None` the ramp runs straight from the first to the last.
    pub middle: Option<Value>,
    /// The value at the last stop.
    pub last: Value,
}

impl Ramp {
    /// A ramp with no middle stop.
    pub const fn new(first: Value, last: Value) -> Self {
        Self { first, middle: None, last }
    }
}

/// Plays a run of frames. Frames past the sprite's last cell count as that cell.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Flipbook {
    /// The first frame, rounded down, and at least 0.
    pub first: Value,
    /// The last frame, rounded down, and at least `first`.
    pub last: Value,
    /// The order in which the frames play.
    pub playback: Playback,
    /// How fast.
    pub pace: Pace,
    /// The frame at which each particle starts, wrapping round.
    pub start: FirstFrame,
}

impl Flipbook {
    /// One pass over a life, through this many frames from 0.
    pub const fn new(frames: u32, playback: Playback) -> Self {
        let last = Value::Constant(frames as f32 - 1.0);
        Self { first: Value::ZERO, last, playback, pace: Pace::PerLife(1.0), start: FirstFrame::Same }
    }
}

/// The order of a [`Flipbook`]'s frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Playback {
    /// First to last, then the last is held.
    Once,
    /// First to last, again and again.
    Loop,
    /// Forward and back, showing each end once in a pass.
    PingPong,
}

/// The speed of a [`Flipbook`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Pace {
    /// Passes in one life, at least 0. It may be a fraction.
    PerLife(f32),
    /// Frames for each second of age, at least 0.
    PerSecond(Value),
    /// The curve, rounded down, is the number of frames played so far.
    Keyed(Curve),
}

/// The frame at which a particle starts its [`Flipbook`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum FirstFrame {
    /// Every particle starts at the first frame.
    Same,
    /// Each particle starts at any frame, with equal chance.
    Random,
    /// Each particle starts one frame after the particle before it did.
    InTurn,
}
