//! The flags for exposure, tone mapping, bloom and the floor.

use clap::Args;
use emberlane::effect::Axes;

use super::{FramingHints, thumbnails::DARK};
use crate::args::values::{self, FloorHeight};
use crate::input::PreviewProperties;
use crate::preview::{Finish, Floor, Lens, ToneMap};

/// What the user can say about the light of a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Args)]
#[command(next_help_heading = "Light")]
pub struct StagingOptions {
    /// Brightens all but the background; each stop doubles the light [default: 0]
    #[arg(long, value_name = "STOPS", allow_hyphen_values = true, value_parser = values::exposure)]
    pub exposure: Option<f64>,
    /// How colours above 1 are shown [default: filmic if the effect has any, or else none]
    #[arg(long, value_name = "NAME")]
    pub tone_map: Option<ToneMap>,
    /// The glow around what is very bright; 0 is none [default: 0.35 if the effect's colours pass 1, or else 0]
    #[arg(long, value_name = "STRENGTH", allow_hyphen_values = true, value_parser = values::bloom)]
    pub bloom: Option<f64>,
    /// Adds a dark floor, on which lights and refraction show, at height 0 or this one; `none` removes it
    #[arg(long, value_name = "HEIGHT", num_args = 0..=1, default_missing_value = "0")]
    #[arg(allow_negative_numbers = true, value_parser = values::floor)]
    pub floor: Option<FloorHeight>,
}

impl From<PreviewProperties> for StagingOptions {
    fn from(PreviewProperties { exposure, bloom, floor, .. }: PreviewProperties) -> Self {
        Self { exposure, tone_map: None, bloom, floor: Some(FloorHeight(floor)) }
    }
}

impl StagingOptions {
    /// These options, with those of `other` for what they leave open.
    pub fn or(self, other: Self) -> Self {
        Self {
            exposure: self.exposure.or(other.exposure),
            tone_map: self.tone_map.or(other.tone_map),
            bloom: self.bloom.or(other.bloom),
            floor: self.floor.or(other.floor),
        }
    }

    /// The height of the floor, if one is asked for.
    pub fn floor_height(&self) -> Option<f32> {
        self.floor?.0
    }

    /// The background that the file asks for, or that suits the floor.
    pub fn background(&self, hints: &FramingHints) -> Option<[u8; 3]> {
        hints.properties.background.or((self.floor_height().is_some() && !hints.axes.flat).then_some(DARK))
    }

    /// `glows` tells whether the effect's colours pass 1. It is asked only if that matters.
    pub fn finish(&self, glows: impl FnOnce() -> bool) -> Finish {
        let is_open = self.tone_map.is_none() || self.bloom.is_none();
        let usual = if is_open && glows() { Finish::GLOWING } else { Finish::default() };
        Finish {
            exposure: self.exposure.unwrap_or(0.0) as f32,
            tone_map: self.tone_map.unwrap_or(usual.tone_map),
            bloom: self.bloom.map_or(usual.bloom, |bloom| bloom as f32),
        }
    }

    /// The floor for a lens that is aimed at a point this far ahead. A 2D effect has none.
    pub fn floor(&self, axes: &Axes, lens: &Lens, distance: f32) -> Option<Floor> {
        self.floor_height().filter(|_| !axes.flat).map(|height| Floor::new(axes.up, height, lens, distance))
    }
}
