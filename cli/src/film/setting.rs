//! The camera and the background together, since each bears on the other.

use glam::UVec2;

use super::thumbnails::{best_background, is_faint};
use super::{Framing, Moment, Subject, outline::overdraw};
use crate::failure::Failure;
use crate::preview::{Lens, Preview};

/// Most samples that one picture may shade, which take about a minute on one core.
const MAX_SHADED_SAMPLES: f32 = 1e10;

/// The camera for some moments, and what is behind them.
pub struct Setting {
    pub lens: Lens,
    pub background: [u8; 3],
    pub is_close_up: bool,
}

impl Setting {
    /// For a picture of `size` pixels. The background is chosen unless it is given.
    pub fn new(
        framing: &Framing,
        moments: &[Moment],
        subject: &Subject,
        preview: &Preview,
        size: UVec2,
        background: Option<[u8; 3]>,
    ) -> Result<Self, Failure> {
        let with = |lens: Lens, is_close_up| {
            // Before any thumbnail is drawn, since those could take too long as well.
            check_cost(most_layers(moments, &lens), &lens)?;
            let background = background.unwrap_or_else(|| best_background(preview, moments, &lens));
            Ok::<_, Failure>(Self { lens, background, is_close_up })
        };
        let whole = with(framing.fit(moments, subject, size), false)?;
        match framing.close_up(moments, subject, &whole.lens) {
            Some(lens) if is_faint(preview, moments, &whole.lens, whole.background) => {
                with(lens, true).or(Ok(whole))
            }
            _ => Ok(whole),
        }
    }
}

/// How many times over the fullest of `moments` covers the picture.
pub fn most_layers(moments: &[Moment], lens: &Lens) -> f32 {
    moments.iter().map(|moment| overdraw(moment.frame.view(), lens)).fold(0.0, f32::max)
}

/// Fails if that many layers would take unreasonably long to draw.
pub fn check_cost(layers: f32, lens: &Lens) -> Result<(), Failure> {
    if layers * lens.samples().element_product() as f32 > MAX_SHADED_SAMPLES {
        return Err(Failure::Error(format!(
            "the particles cover the picture {layers:.0} times over, which is too much to draw; lower --size"
        )));
    }
    Ok(())
}
