//! A particle file as it is written: pixels with Y down, degrees and milliseconds.

use std::sync::Arc;

pub use emberlane_common::Field;
use emberlane_common::{Origin, SourceFile};

/// The value of a command, or `None` if the file does not have it.
pub type Setting<T> = Option<Field<T>>;

/// One particle file. Of two commands that set one thing, it holds the later.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Document {
    /// What the particles show, carry and sound like.
    pub content: Content,
    /// When particles are born, and how long they last.
    pub emission: Emission,
    /// Where particles start and how they move.
    pub motion: Motion,
    /// The particles' colour, size and angle.
    pub appearance: Appearance,
    /// `collectable`: how many particles the player may collect.
    pub collectable: Setting<u32>,
    /// `collectableType`: a label for the host.
    pub collectable_type: Setting<String>,
    pub(crate) origin: Origin,
}

impl Document {
    /// The file that the spans point into.
    pub fn file(&self) -> &Arc<SourceFile> {
        &self.origin.0
    }
}

/// The files that a particle file refers to. An empty path or list names none.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Content {
    /// `imageFileName`
    pub images: Setting<Vec<Field<String>>>,
    /// `animFileName`
    pub animation: Setting<String>,
    /// `particleFileName`
    pub nested: Setting<String>,
    /// `sfxFileName`
    pub sound: Setting<String>,
}

/// Births and lives.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Emission {
    /// `pulse`: whether each emission fills every free slot.
    pub pulse: Setting<bool>,
    /// `maxParticles`: the number of slots.
    pub max_particles: Setting<u32>,
    /// `emitSpeed`: emissions a second, at least 0.
    pub speed: Setting<f64>,
    /// `emitterLifeMs`: 0 is for ever.
    pub emitter_life_ms: Setting<i32>,
    /// `particleLifeMs`: 0 is for ever, and a negative life ends in a freeze.
    pub particle_life_ms: Setting<i32>,
    /// `prerun`: milliseconds that the emitter has run when it first appears.
    pub prerun_ms: Setting<u32>,
}

/// Places and speeds. Pairs are X and Y.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// `linkToEmitter`: whether live particles move with their emitter.
    pub linked: Setting<bool>,
    /// `emitPosXY`, in pixels.
    pub position: Setting<[Spread; 2]>,
    /// `velocityXY`, in pixels a second.
    pub velocity: Setting<[Spread; 2]>,
    /// `velocityDeltaXY`, in pixels a second squared.
    pub acceleration: Setting<[Spread; 2]>,
    /// `oscillationX` and `oscillationY`
    pub oscillation: [Setting<Oscillation>; 2],
}

/// How a particle is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Appearance {
    /// `alphaMode`
    pub alpha_mode: Setting<AlphaMode>,
    /// `colour`
    pub color: Setting<Rgba>,
    /// `colourGraph`
    pub color_graph: Setting<Graph<Rgba>>,
    /// `pivot`, in the image's pixels.
    pub pivot: Setting<[f64; 2]>,
    /// `velocityUV`, in images a millisecond.
    pub uv_velocity: Setting<[f64; 2]>,
    /// `scale`, `scaleDelta` and `scaleParam`, or their aliases with `X`.
    pub scale_x: Quantity,
    /// `scaleY`, `scaleYDelta` and `scaleYParam`. With none of them, Y has the scale of X.
    pub scale_y: Quantity,
    /// `angle`, `angleDelta` and `angleParam`, in degrees anticlockwise.
    pub angle: Quantity,
}

/// A number that changes as a particle ages.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Quantity {
    /// The value at birth.
    pub start: Setting<Spread>,
    /// What each second adds to the value.
    pub delta: Setting<Spread>,
    /// The value by age, in place of `start` and `delta`.
    pub graph: Setting<Graph<f64>>,
}

/// A number that each particle draws once, from `center` − `range` to `center` + `range`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spread {
    /// The mean.
    pub center: f64,
    /// The greatest distance from `center`, at least 0.
    pub range: f64,
}

/// Straight lines from value to value over a particle's age, again and again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Graph<T> {
    /// The value at birth.
    pub initial: T,
    /// Each later value, and the milliseconds that it takes to get there. Their sum is positive.
    pub legs: Vec<(T, f64)>,
}

/// A repeating offset along one axis.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Oscillation {
    /// The offset in pixels. It starts at 0, whatever the file says.
    pub graph: Graph<f64>,
    /// The first number of `rndRangeOT`, at least 0: how far particles differ in amplitude.
    pub amplitude_range: f64,
    /// The second number of `rndRangeOT`, at least 0: how far particles differ in tempo.
    pub tempo_range: f64,
}

/// Red, green, blue and straight alpha.
pub type Rgba = [u8; 4];

/// How a particle meets what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum AlphaMode {
    /// The particle overwrites what is behind it.
    None,
    /// Alpha blending.
    #[default]
    Normal,
    /// The particle's colour times its alpha is added.
    Add,
    /// The particle's colour times its alpha is subtracted.
    Subtract,
}

/// A setting's value, or the zero of its type, which is the default of most commands.
pub(crate) fn or_zero<T: Copy + Default>(setting: &Setting<T>) -> T {
    setting.map(|field| field.value).unwrap_or_default()
}

/// A path or a label, unless it is empty.
pub(crate) fn named(setting: &Setting<String>) -> Option<&Field<String>> {
    setting.as_ref().filter(|text| !text.is_empty())
}
