//! The flags for what a file leaves to its host.

use clap::{Args, ValueEnum};
use emberlane_formats::{Choices, Cloud, Dimensions};
use glam::Vec2;

use super::values;

/// Each of these is for one format, and the others ignore it.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Options for one format")]
pub struct ChoiceFlags {
    /// Modoki: plays the effect in 2D or 3D, whatever its file says
    #[arg(long, global = true)]
    space: Option<Space>,

    /// Aurora: gravity pulls toward a target's mirror image through the emitter
    #[arg(long, global = true)]
    mirrored_targets: bool,

    /// Aurora: gravity pulls toward a target itself, as by default
    #[arg(long, global = true, conflicts_with = "mirrored_targets")]
    unmirrored_targets: bool,

    /// Talesmith: gravity in pixels a second squared, with Y down [default: the scene's, or 0,980]
    #[arg(long, global = true, value_name = "X,Y", allow_hyphen_values = true)]
    #[arg(value_parser = values::flat_vector)]
    gravity: Option<Vec2>,

    /// Rocket Club: an image without alpha gets its brightness as alpha
    #[arg(long, global = true)]
    brightness_as_alpha: bool,

    /// Fission: particles are born at the opaque pixels of this image
    #[arg(long, global = true, value_name = "IMAGE")]
    cloud: Option<String>,

    /// Fission: those pixels are used in order of colour, and not at random
    #[arg(long, global = true)]
    cloud_in_order: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Space {
    #[value(name = "2d")]
    Two,
    #[value(name = "3d")]
    Three,
}

impl ChoiceFlags {
    pub fn to_choices(&self) -> Choices {
        let mut choices = Choices::default();
        choices.dimensions = self.space.map(|space| match space {
            Space::Two => Dimensions::Two,
            Space::Three => Dimensions::Three,
        });
        choices.mirrored_targets = self.mirrored_targets;
        choices.unmirrored_targets = self.unmirrored_targets;
        choices.gravity = self.gravity;
        choices.brightness_as_alpha = self.brightness_as_alpha;
        choices.cloud = self.cloud.clone().map(Cloud::Image);
        choices.cloud_in_order = self.cloud_in_order;
        choices
    }
}
