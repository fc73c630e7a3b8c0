//! What an effect's coordinates mean.

use glam::Vec3;

/// An effect's coordinate system. The simulation is the same in all of them; drawing reads it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Axes {
    /// The unit vector that points up.
    pub up: Vec3,
    /// Which way Z points, given X and Y.
    pub handedness: Handedness,
    /// A 2D effect: seen along Z with X to the right, without perspective. Z is still simulated.
    pub flat: bool,
    /// The unit of length.
    pub units: Units,
}

impl Axes {
    /// 3D, right-handed, Y up, in metres.
    pub const Y_UP: Self =
        Self { up: Vec3::Y, handedness: Handedness::Right, flat: false, units: Units::Metres };
    /// 3D, right-handed, Z up, in metres.
    pub const Z_UP: Self = Self { up: Vec3::Z, ..Self::Y_UP };
    /// 2D, X right and Y down, in pixels.
    pub const SCREEN: Self =
        Self { up: Vec3::NEG_Y, handedness: Handedness::Right, flat: true, units: Units::Pixels };
}

/// The handedness of a coordinate system.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Handedness {
    /// With X right and Y up, Z points at the viewer.
    Right,
    /// With X right and Y up, Z points away.
    Left,
}

/// A unit of length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Units {
    /// Metres, or a 3D engine's nameless world unit.
    Metres,
    /// Screen pixels at a zoom of 1.
    Pixels,
}
