//! What each particle's draw columns hold. None of it feeds back into motion.

use glam::{Vec3, Vec4};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Expr;

/// The size, angle, colour and flipbook frame of a pool's particles.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Look {
    /// The factor on the geometry: one number, or a width, a height and a model's depth. A negative one mirrors it.
    pub size: Expr<Vec3>,
    /// Radians by which a sprite is turned in its plane, or a model by its `tumble`.
    pub angle: Expr,
    /// Radians a second at which the particle turns. They add up, step by step, on top of `angle`.
    pub spin: Expr,
    /// Radians about its own X, Y and Z, as Rx · Ry · Rz, before its angle turns it. A sprite's X is its right, and Y its top.
    pub rotation: Expr<Vec3>,
    /// Red, green and blue in the effect's colour space. 1 is full, and more is allowed.
    pub color: Expr<Vec4>,
    /// Opacity from 0 to 1. It multiplies the alpha of `color`, and not its red, green or blue.
    pub alpha: Expr,
    /// Seconds by which a streak's tail is behind in steady flight. The tail starts at the birthplace.
    pub lag: Expr,
    /// Steps through the cells of the sprite's sheet. Without one, the frame is 0.
    pub flipbook: Option<Flipbook>,
    /// The way that a sprite or a ribbon faces in place of the camera, or that a model's up points, in the pool's space.
    #[cfg_attr(feature = "serde", serde(default))]
    pub normal: Option<Expr<Vec3>>,
    /// Whether the geometry is mirrored from left to right, about its pivot.
    #[cfg_attr(feature = "serde", serde(default))]
    pub flip_x: Option<Expr<bool>>,
    /// Whether the geometry is mirrored from top to bottom, about its pivot.
    #[cfg_attr(feature = "serde", serde(default))]
    pub flip_y: Option<Expr<bool>>,
}

impl Default for Look {
    /// Opaque white, size 1, unturned.
    fn default() -> Self {
        Self {
            size: 1.0.into(),
            angle: 0.0.into(),
            spin: 0.0.into(),
            rotation: Vec3::ZERO.into(),
            color: Vec3::ONE.into(),
            alpha: 1.0.into(),
            lag: 0.1.into(),
            flipbook: None,
            normal: None,
            flip_x: None,
            flip_y: None,
        }
    }
}

/// Plays a run of frames. Frames past the sprite's last cell count as that cell.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Flipbook {
    /// The first frame, rounded down, and at least 0.
    pub first: Expr,
    /// The last frame, rounded down, and at least `first`.
    pub last: Expr,
    /// The order in which the frames play.
    pub playback: Playback,
    /// How fast the frames play.
    pub rate: FrameRate,
    /// The frame at which each particle starts, wrapping round.
    pub start: FirstFrame,
}

impl Flipbook {
    /// One pass over a life, through this many frames from 0.
    pub fn new(frames: u32, playback: Playback) -> Self {
        let (last, rate) = ((frames as f32 - 1.0).into(), FrameRate::PerLife(1.0.into()));
        Self { first: 0.0.into(), last, playback, rate, start: FirstFrame::Same }
    }
}

/// The speed of a [`Flipbook`].
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum FrameRate {
    /// Passes in one life, at least 0. It may be a fraction.
    PerLife(Expr),
    /// Frames for each second of age, at least 0.
    PerSecond(Expr),
    /// The number of frames that have been played so far, rounded down.
    Played(Expr),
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
