//! Exposure and tone mapping: from the light of a sample to what a display can show.

use clap::ValueEnum;
use glam::Vec3;

/// The most that a half float holds. A sample is cut to it, so that no infinity is spread about.
const BRIGHTEST: f32 = 65504.0;
/// The share of the light past the knee that spills into all channels, so that any colour ends in white.
const SPILL: f32 = 0.02;

/// How light that a display cannot show is brought within its range.
#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum ToneMap {
    /// Highlights roll off, and the hottest go to white
    Filmic,
    /// Each channel is cut off at 1
    #[default]
    None,
}

/// What is done to a picture after it is drawn. The default does nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Finish {
    /// In stops: each one doubles the light.
    pub exposure: f32,
    pub tone_map: ToneMap,
    /// The share of the brightest light that is added again as a glow.
    pub bloom: f32,
}

impl Finish {
    /// The default for an effect whose colours pass 1.
    pub const GLOWING: Self = Self { exposure: 0.0, tone_map: ToneMap::Filmic, bloom: 0.35 };

    /// The factor on all light.
    pub fn gain(&self) -> f32 {
        self.exposure.exp2()
    }
}

/// A sample's linear light, times `gain`.
pub(super) fn expose(light: Vec3, gain: f32) -> Vec3 {
    (light * gain).max(Vec3::ZERO).min(Vec3::splat(BRIGHTEST))
}

/// Leaves a colour alone if no channel passes `knee`, and brings any other below 1.
///
/// A shoulder on each channel turns orange to yellow and then white, as film does. One on the brightest channel alone
/// keeps the hue. This mixes the two, and less of the second as the light grows.
pub(super) fn filmic(color: Vec3, knee: f32) -> Vec3 {
    let peak = color.max_element();
    let over = peak - knee;
    if over <= 0.0 {
        return color;
    }
    let shoulder =
        |x: f32| if x > knee { knee + (1.0 - knee) * (x - knee) / (x - knee + (1.0 - knee)) } else { x };
    (color + SPILL * over).map(shoulder).lerp(color * (shoulder(peak) / peak), 2.0 / (4.0 + over))
}
