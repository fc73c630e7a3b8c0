//! A file as it was written: one emitter, in pixels, seconds and degrees. A key that is missing is 0.

use emberlane_common::{Field, Origin};

/// A parsed `.plist` or `.pex` file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Document {
    /// The file that the spans point into.
    pub origin: Origin,
    /// The engine whose rules it plays by, which follows from its syntax.
    pub engine: Engine,
    /// The most live particles, before its fraction is cut off.
    pub max_particles: Field<f64>,
    /// Births a second. Unless it is positive, the rate is that which keeps the pool about full.
    pub emission_rate: Field<f64>,
    /// Seconds of emission. A negative number is endless.
    pub duration: Field<f64>,
    /// Seconds from a particle's birth to its death.
    pub lifespan: Varied,
    /// The X and Y at which the emitter stood on the editor's screen.
    pub source_position: [Field<f64>; 2],
    /// Whether live particles come along when the emitter moves.
    pub is_grouped: bool,
    /// Whether the motion is flipped, as `yCoordFlipped` −1 asks.
    pub is_flipped: bool,
    /// Degrees from +X toward +Y: of the launch, or of the starting point on the circle.
    pub angle: Varied,
    /// How the particles move.
    pub mode: Mode,
    /// A particle's width in pixels.
    pub size: Ramp,
    /// A particle's red, green, blue and straight alpha, in sRGB from 0 to 1.
    pub color: [Ramp; 4],
    /// Degrees by which a particle is turned, clockwise on the screen.
    pub rotation: Ramp,
    /// The factors on the particle and on the target. One that is missing or unknown is `None`.
    pub blend: [Field<Option<Factor>>; 2],
    /// The image's file name, which may be empty or have folders.
    pub texture_name: Field<String>,
    /// The embedded image, which may be empty.
    pub texture_data: Field<Embedded>,
}

/// The engine that plays a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    /// cocos2d-x, for a property list. Y is up.
    Cocos,
    /// Starling, for a `.pex`. Y is down.
    Starling,
}

/// A number that each particle draws evenly, from up to `variance` below `value` to as far above it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Varied {
    /// The middle of the range.
    pub value: Field<f64>,
    /// Half of the range's width. It may be negative.
    pub variance: Field<f64>,
}

/// A number that runs evenly from one draw to another over a particle's life.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp {
    /// The number at the particle's birth.
    pub start: Varied,
    /// The number at the particle's death.
    pub finish: Varied,
}

/// How particles move.
#[derive(Clone, Debug, PartialEq)]
pub enum Mode {
    /// They are launched, and then accelerated.
    Gravity(Gravity),
    /// They go round the emitter.
    Radius(Radius),
}

/// The keys of [`Mode::Gravity`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gravity {
    /// Half the width and height of the box in which particles start, in pixels.
    pub half_extents: [Field<f64>; 2],
    /// The launch speed, in pixels a second.
    pub speed: Varied,
    /// The acceleration along X and Y, in pixels a second squared.
    pub gravity: [Field<f64>; 2],
    /// The acceleration away from where the emitter was at the particle's birth, in pixels a second squared.
    pub radial: Varied,
    /// The acceleration round that place, from +X toward +Y, in pixels a second squared.
    pub tangential: Varied,
    /// Whether a particle's image starts with its right along the launch velocity.
    pub rotation_is_direction: bool,
}

/// The keys of [`Mode::Radius`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Radius {
    /// Pixels from the middle. The file calls the start `maxRadius` and the finish `minRadius`.
    pub radius: Ramp,
    /// Degrees a second round the middle, from +X toward +Y.
    pub turning: Varied,
}

/// An image inside the file, which may be compressed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Embedded {
    /// Its bytes as base64 text.
    Base64(String),
    /// Its bytes, from the `data` of a binary list.
    Bytes(Vec<u8>),
}

/// One of OpenGL's blend factors, whose number it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Factor {
    /// Nothing.
    Zero = 0,
    /// All.
    One = 1,
    /// The particle's colour.
    SourceColor = 768,
    /// 1 minus the particle's colour.
    OneMinusSourceColor,
    /// The particle's alpha.
    SourceAlpha,
    /// 1 minus the particle's alpha.
    OneMinusSourceAlpha,
    /// The target's alpha.
    DestinationAlpha,
    /// 1 minus the target's alpha.
    OneMinusDestinationAlpha,
    /// The target's colour.
    DestinationColor,
    /// 1 minus the target's colour.
    OneMinusDestinationColor,
}

impl Factor {
    /// Each factor, with the name that a file may have in place of its number.
    pub const NAMES: [(Self, &'static str); 10] = [
        (Self::Zero, "ZERO"),
        (Self::One, "ONE"),
        (Self::SourceColor, "SOURCE_COLOR"),
        (Self::OneMinusSourceColor, "ONE_MINUS_SOURCE_COLOR"),
        (Self::SourceAlpha, "SOURCE_ALPHA"),
        (Self::OneMinusSourceAlpha, "ONE_MINUS_SOURCE_ALPHA"),
        (Self::DestinationAlpha, "DESTINATION_ALPHA"),
        (Self::OneMinusDestinationAlpha, "ONE_MINUS_DESTINATION_ALPHA"),
        (Self::DestinationColor, "DESTINATION_COLOR"),
        (Self::OneMinusDestinationColor, "ONE_MINUS_DESTINATION_COLOR"),
    ];
}
