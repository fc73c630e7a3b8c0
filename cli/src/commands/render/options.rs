//! The flags of `emberlane render`, and what they add up to.

use std::path::PathBuf;

use clap::{Args, value_parser};
use glam::UVec2;

use super::backend::Backend;
use crate::auto_framing::{Framing, StagingOptions};
use crate::{args::values, console::Failure, output::Sheet};

const MAX_CELLS: u32 = 256;
const MAX_FRAMES: f64 = 3000.0;
/// Most samples in a picture, and pixels in a sheet.
const MAX_SAMPLES: u64 = 1 << 25;
/// Most pixels in all of an animation's frames.
const MAX_ANIMATION_PIXELS: f64 = 1e9;

#[derive(Debug, Args)]
pub struct Render {
    /// The effect
    pub(super) file: PathBuf,
    /// A .png for a still or a contact sheet, or a .gif for an animation
    #[arg(short, long, value_name = "OUT")]
    pub(super) output: PathBuf,
    /// The moment of a still, the start of an animation or sheet, or several moments for a sheet
    /// [default: where the effect shows best]
    #[arg(long, value_name = "T[,T...]", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true, value_parser = values::time)]
    pub(super) time: Vec<f64>,
    /// Makes a contact sheet of N evenly spaced moments [default: 12]
    #[arg(long, value_name = "N", num_args = 0..=1, default_missing_value = "12", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_CELLS)))]
    sheet: Option<u32>,
    /// Cells in a row of a sheet [default: for a square grid]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=i64::from(MAX_CELLS)))]
    columns: Option<u32>,
    /// Seconds that an animation or sheet covers [default: whole loops, or until the effect ends]
    #[arg(long, value_name = "S", allow_hyphen_values = true, value_parser = values::within(0.001, 3600.0))]
    pub(super) duration: Option<f64>,
    /// Frames a second in an animation
    #[arg(long, value_name = "N", default_value = "30", allow_hyphen_values = true)]
    #[arg(value_parser = values::within(0.1, 50.0))]
    pub(super) fps: f64,
    /// Pixels in a picture, or in one cell of a sheet [default: 512, or 256 in a sheet]
    #[arg(long, value_name = "W[xH]", allow_hyphen_values = true, value_parser = values::size)]
    pub(super) size: Option<UVec2>,
    /// black, white, or a hex colour [default: dark, or light if the effect needs it]
    #[arg(long, value_name = "COLOR", value_parser = values::color)]
    pub(super) background: Option<[u8; 3]>,
    /// Samples along each side of a pixel [default: 2, or 1 under heavy overdraw]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = value_parser!(u32).range(1..=4))]
    pub(super) supersample: Option<u32>,
    /// Colours in an animation; fewer make a smaller file
    #[arg(long, value_name = "N", default_value_t = 255, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u8).range(32..))]
    pub(super) colors: u8,
    /// Draws the pictures in full, however long that takes
    #[arg(long)]
    pub(super) no_work_limit: bool,
    /// What draws the pictures
    #[arg(long, default_value = "auto")]
    pub(super) backend: Backend,
    #[command(flatten)]
    pub(super) framing: Framing,
    #[command(flatten)]
    pub(super) staging: StagingOptions,
}

/// The kind of file that `render` writes.
#[derive(Clone, Copy, PartialEq)]
pub enum OutputKind {
    Still,
    Sheet { cells: u32 },
    Animation,
}

impl Render {
    /// What the flags ask for, if they agree with each other.
    pub(super) fn output_kind(&self) -> Result<OutputKind, Failure> {
        let refuse = |message: &str| Err(Failure::Usage(message.into()));
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        let kind = match (extension.to_str(), self.time.len(), self.sheet) {
            (Some("png"), 0 | 1, None) => OutputKind::Still,
            (Some("png"), 0 | 1, Some(cells)) => OutputKind::Sheet { cells },
            (Some("png"), times, _) if times <= MAX_CELLS as usize => {
                OutputKind::Sheet { cells: times as u32 }
            }
            (Some("png"), ..) => return refuse(&format!("a sheet has at most {MAX_CELLS} cells")),
            (Some("gif"), 0 | 1, None) => OutputKind::Animation,
            (Some("gif"), ..) => {
                return refuse("a contact sheet must be a .png; a .gif takes one --time, its start");
            }
            _ => return refuse(&format!("{} must end in .png or .gif", self.output.display())),
        };
        if self.duration.is_some() && (kind == OutputKind::Still || self.time.len() > 1) {
            return refuse("--duration needs a .gif, or --sheet with at most one --time");
        }
        if !self.fits(kind, self.supersample.unwrap_or(1)) {
            return refuse(&format!("the picture would have more than {MAX_SAMPLES} samples; lower --size"));
        }
        Ok(kind)
    }

    /// The pixels of one picture.
    pub(super) fn size(&self, kind: OutputKind) -> UVec2 {
        self.size.unwrap_or(UVec2::splat(if matches!(kind, OutputKind::Sheet { .. }) { 256 } else { 512 }))
    }

    pub(super) fn sheet(&self, cells: u32) -> Sheet {
        Sheet::new(self.size(OutputKind::Sheet { cells }), cells, self.columns)
    }

    /// Whether the pictures stay within the limit on memory.
    pub(super) fn fits(&self, kind: OutputKind, supersample: u32) -> bool {
        let page = if let OutputKind::Sheet { cells } = kind { self.sheet(cells).size() } else { UVec2::ONE };
        [self.size(kind) * supersample, page]
            .iter()
            .all(|size| size.as_u64vec2().element_product() <= MAX_SAMPLES)
    }

    /// The frames in an animation of this many seconds.
    pub(super) fn frames_in(&self, seconds: f64) -> Result<u32, Failure> {
        let frames = (seconds * self.fps).round().max(1.0);
        let pixels = f64::from(self.size(OutputKind::Animation).element_product());
        let most = MAX_FRAMES.min((MAX_ANIMATION_PIXELS / pixels).floor());
        if frames > most {
            return Err(Failure::Usage(format!(
                "that is {frames} frames, and the limit at this size is {most}; lower --duration, --fps or --size"
            )));
        }
        Ok(frames as u32)
    }
}
