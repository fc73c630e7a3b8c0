//! The flags for the host's axes and units.

use clap::{Args, ValueEnum};
use emberlane::effect;
use emberlane_formats::Conversion;
use glam::Vec3;

use super::values;

/// Whatever is not given stays as the file has it.
#[derive(Clone, Debug, Args)]
#[command(next_help_heading = "Options for other axes than the file's")]
pub struct AxesFlags {
    /// The axis that points up
    #[arg(long, global = true, value_name = "AXIS", allow_hyphen_values = true, ignore_case = true)]
    up: Option<Axis>,

    /// With X right and Y up, a right-handed Z points at the viewer
    #[arg(long, global = true, value_name = "HAND")]
    handedness: Option<Handedness>,

    /// New units in one of the file's: 100 takes metres to centimetres
    #[arg(long, global = true, value_name = "FACTOR", allow_hyphen_values = true)]
    #[arg(value_parser = values::within(1e-4, 1e4))]
    scale: Option<f64>,

    /// What the new unit is called; only --scale changes numbers
    #[arg(long, global = true)]
    units: Option<Units>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Axis {
    X,
    Y,
    Z,
    #[value(name = "-x")]
    MinusX,
    #[value(name = "-y")]
    MinusY,
    #[value(name = "-z")]
    MinusZ,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Handedness {
    Right,
    Left,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Units {
    #[value(alias = "meters")]
    Metres,
    Pixels,
}

impl AxesFlags {
    pub fn to_conversion(&self) -> Conversion {
        let mut conversion = Conversion::default();
        conversion.up = self.up.map(|axis| match axis {
            Axis::X => Vec3::X,
            Axis::Y => Vec3::Y,
            Axis::Z => Vec3::Z,
            Axis::MinusX => Vec3::NEG_X,
            Axis::MinusY => Vec3::NEG_Y,
            Axis::MinusZ => Vec3::NEG_Z,
        });
        conversion.handedness = self.handedness.map(|handedness| match handedness {
            Handedness::Right => effect::Handedness::Right,
            Handedness::Left => effect::Handedness::Left,
        });
        conversion.units = self.units.map(|units| match units {
            Units::Metres => effect::Units::Metres,
            Units::Pixels => effect::Units::Pixels,
        });
        conversion.scale = self.scale.map(|scale| scale as f32);
        conversion
    }
}
