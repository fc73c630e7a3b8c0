//! From a file's axes and units to the host's.

use emberlane::Effect;
use emberlane::effect::{Axes, Handedness, Units};
use emberlane::glam::Vec3;

/// What a load [converts](Effect::convert) an effect to. Whatever is `None` stays as the file has it, so
/// the default changes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Conversion {
    /// The unit vector that points up.
    pub up: Option<Vec3>,
    /// Which way Z points, given X and Y.
    pub handedness: Option<Handedness>,
    /// Whether the world is 2D.
    pub flat: Option<bool>,
    /// The name of the unit of length. Only `scale` changes any number.
    pub units: Option<Units>,
    /// The host's units in one of the file's, from 10⁻⁴ to 10⁴: 100 takes metres to centimetres.
    pub scale: Option<f32>,
}

impl Conversion {
    /// To a world with these `axes`, in which one unit of the file is `scale` units.
    pub const fn to(axes: Axes, scale: f32) -> Self {
        let Axes { up, handedness, flat, units, .. } = axes;
        Self {
            up: Some(up),
            handedness: Some(handedness),
            flat: Some(flat),
            units: Some(units),
            scale: Some(scale),
        }
    }

    pub(crate) fn apply(&self, effect: &mut Effect) {
        if *self == Self::default() {
            return;
        }
        let mut axes = effect.axes;
        axes.up = self.up.unwrap_or(axes.up);
        axes.handedness = self.handedness.unwrap_or(axes.handedness);
        axes.flat = self.flat.unwrap_or(axes.flat);
        axes.units = self.units.unwrap_or(axes.units);
        effect.convert(axes, self.scale.unwrap_or(1.0));
    }
}
