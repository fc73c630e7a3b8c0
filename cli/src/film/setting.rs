//! The camera and the background together, since each bears on the other.

use glam::UVec2;

use super::thumbnails::{best_background, is_faint};
use super::{Framing, Moment, Subject, outline::overdraw};
use crate::preview::{Lens, Preview};

/// The [work](Preview::work) that the pictures behind one choice may take, in seconds.
const WORK_OF_A_TRIAL: f64 = 0.5;
/// A close-up that covers the picture more times over than this shows nothing more.
const MOST_CLOSE_LAYERS: f32 = 1000.0;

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
    ) -> Self {
        let with = |lens: Lens, is_close_up| {
            let background = background.unwrap_or_else(|| best_background(preview, moments, &lens));
            Self { lens, background, is_close_up }
        };
        let whole = with(framing.fit(moments, subject, size), false);
        let close_up = framing.close_up(moments, subject, &whole.lens);
        match close_up.filter(|lens| most_layers(moments, lens) <= MOST_CLOSE_LAYERS) {
            Some(lens) if is_faint(preview, moments, &whole.lens, whole.background) => with(lens, true),
            _ => whole,
        }
    }
}

/// How many times over the fullest of `moments` covers the picture.
pub fn most_layers(moments: &[Moment], lens: &Lens) -> f32 {
    moments.iter().map(|moment| overdraw(moment.frame.view(), lens)).fold(0.0, f32::max)
}

/// The [work](Preview::work) of drawing each of `moments` once, in seconds.
pub fn work_of<'a>(preview: &Preview, moments: impl Iterator<Item = &'a Moment>, lens: &Lens) -> f64 {
    moments.map(|moment| preview.work(moment.frame.view(), lens)).sum()
}

/// The same view, with fewer pixels if drawing `moments` is more work than a choice is worth.
pub fn affordable<'a>(
    preview: &Preview,
    moments: impl Iterator<Item = &'a Moment> + Clone,
    lens: Lens,
) -> Lens {
    let work = |lens: &Lens| work_of(preview, moments.clone(), lens);
    let all = work(&lens);
    if all <= WORK_OF_A_TRIAL {
        return lens;
    }
    // Fewer pixels save nothing of what the triangles themselves take.
    let filling = all - work(&lens.resized(UVec2::ONE));
    let share = (WORK_OF_A_TRIAL / filling.max(WORK_OF_A_TRIAL)).sqrt() as f32;
    lens.resized((lens.size.as_vec2() * share).ceil().as_uvec2())
}
