//! The camera and the background together, since each bears on the other.

use glam::UVec2;

use super::thumbnails::{best_background, is_faint};
use super::{Framing, FramingHints, Snapshot, outline::overdraw};
use crate::preview::{Lens, Preview};

/// The [work](Preview::work) that the pictures behind one choice may take, in seconds.
const WORK_OF_A_TRIAL: f64 = 0.5;
/// A close-up that covers the picture more times over than this shows nothing more.
const MOST_CLOSE_LAYERS: f32 = 1000.0;

/// The camera and the background for some snapshots.
pub struct ViewSetup {
    pub lens: Lens,
    pub background: [u8; 3],
    pub is_close_up: bool,
}

impl ViewSetup {
    /// Fits the camera for a picture of `size` pixels, and chooses a background unless one is given.
    pub fn new(
        framing: &Framing,
        snapshots: &[Snapshot],
        hints: &FramingHints,
        preview: &Preview,
        size: UVec2,
        background: Option<[u8; 3]>,
    ) -> Self {
        let with = |lens: Lens, is_close_up| {
            let background = background.unwrap_or_else(|| best_background(preview, snapshots, &lens));
            Self { lens, background, is_close_up }
        };
        let whole = with(framing.fit(snapshots, hints, size), false);
        let close_up = framing.close_up(snapshots, hints, &whole.lens);
        match close_up.filter(|lens| most_layers(snapshots, lens) <= MOST_CLOSE_LAYERS) {
            Some(lens) if is_faint(preview, snapshots, &whole.lens, whole.background) => with(lens, true),
            _ => whole,
        }
    }
}

/// How many times over the fullest of `snapshots` covers the picture.
pub fn most_layers(snapshots: &[Snapshot], lens: &Lens) -> f32 {
    snapshots.iter().map(|snapshot| overdraw(snapshot.frame.view(), lens)).fold(0.0, f32::max)
}

/// The [work](Preview::work) of drawing each of `snapshots` once, in seconds.
pub fn work_of<'a>(
    preview: &Preview,
    snapshots: impl Iterator<Item = &'a Snapshot>,
    lens: &Lens,
    has_floor: bool,
) -> f64 {
    snapshots.map(|snapshot| preview.work(snapshot.frame.view(), lens, has_floor)).sum()
}

/// The same view, with fewer pixels if drawing `snapshots` is more work than a choice is worth.
pub fn downscaled<'a>(
    preview: &Preview,
    snapshots: impl Iterator<Item = &'a Snapshot> + Clone,
    lens: Lens,
    has_floor: bool,
) -> Lens {
    let work = |lens: &Lens| work_of(preview, snapshots.clone(), lens, has_floor);
    let all = work(&lens);
    if all <= WORK_OF_A_TRIAL {
        return lens;
    }
    // Fewer pixels save nothing of what the triangles themselves take.
    let filling = all - work(&lens.resized(UVec2::ONE));
    let share = (WORK_OF_A_TRIAL / filling.max(WORK_OF_A_TRIAL)).sqrt() as f32;
    lens.resized((lens.size.as_vec2() * share).ceil().as_uvec2())
}
