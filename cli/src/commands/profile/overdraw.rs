//! How often one copy of an effect paints the screen, when it is framed as `render` frames an animation.

use glam::UVec2;
use serde::{Deserialize, Serialize};

use super::replay::Run;
use crate::auto_framing::{Framing, FramingHints, Snapshot, evenly_spaced, most_layers, take_snapshots};
use crate::preview::{Coverage, Lens, Ribbons, triangle_count};
use crate::simulation::{Accelerator, Simulation};
use crate::{console::Failure, input::Input};

const SNAPSHOTS: usize = 24;
/// The side of the picture in which overdraw is counted, in pixels.
const SIDE: u32 = 512;
/// The smallest side that the picture shrinks to in order to stay within [`MOST_ROWS`].
const LEAST_SIDE: u32 = 32;
/// The most pixel rows to scan, over all triangles: about a second's work.
const MOST_ROWS: f64 = 4e7;

/// Overdraw in screens, each as many fragments as there are pixels. All but the mean are of the worst step.
#[derive(Default, Serialize, Deserialize)]
pub struct Overdraw {
    pub screens_mean: f64,
    pub screens_peak: f64,
    /// The share of the pixels that have any fragment.
    pub covered: f64,
    /// The fragments of the pixel that has the most.
    pub deepest: u64,
    pub pool_screens: Vec<f64>,
}

impl Overdraw {
    /// Counts overdraw in a sample of the timed frames that have particles. `None` if none has any, or their
    /// ribbons are too large.
    pub fn measure(run: &Run<'_>, framing: &Framing) -> Result<Option<Self>, Failure> {
        let steps = snapshot_steps(run);
        if steps.is_empty() {
            return Ok(None);
        }
        let Input { program, images, playback, .. } = &run.schedule.source.input;
        let (hints, mut playback) = (FramingHints::new(program.effect(), images), playback.clone());
        playback.accelerator = Accelerator::none();
        let mut snapshots_from = |camera| {
            playback.camera = camera;
            take_snapshots(Simulation::new(program, &playback, run.schedule.shared)?, &steps)
        };
        let mut snapshots = snapshots_from(Framing::initial_position(&hints))?;
        if !snapshots.iter().all(|it| Ribbons::all_fit(it.frame.view())) {
            return Ok(None);
        }
        let lens = framing.fit(&snapshots, &hints, UVec2::splat(SIDE));
        if hints.follows_camera {
            snapshots = snapshots_from(lens.camera.position)?;
        }
        let lens = downscaled(&snapshots, lens);
        let pools = program.effect().pools.len();
        let each =
            Vec::from_iter(snapshots.iter().map(|it| Self::of(Coverage::of(it.frame.view(), &lens, pools))));
        let screens_mean = each.iter().map(|snapshot| snapshot.screens_peak).sum::<f64>() / each.len() as f64;
        let worst = each.into_iter().max_by(|a, b| a.screens_peak.total_cmp(&b.screens_peak));
        Ok(worst.map(|worst| Self { screens_mean, ..worst }))
    }

    fn of(Coverage { layers, pools }: Coverage) -> Self {
        let screens = |fragments: u64| fragments as f64 / layers.len() as f64;
        let all = screens(pools.iter().sum());
        Self {
            screens_mean: all,
            screens_peak: all,
            covered: screens(layers.iter().filter(|&&layers| layers > 0).count() as u64),
            deepest: layers.iter().copied().max().unwrap_or(0),
            pool_screens: pools.into_iter().map(screens).collect(),
        }
    }
}

/// The steps to sample, rising. Snapshots never restart an effect, so all are from its first pass.
fn snapshot_steps(run: &Run<'_>) -> Vec<u32> {
    let (first, end) = (run.schedule.warm_up + 1, run.stats.finished_at.unwrap_or(u32::MAX));
    let active = (first..end).zip(&run.stats.frames).filter(|(_, frame)| frame.live > 0);
    // It may have been through once in the warm-up.
    let steps =
        if first < end { Vec::from_iter(active.map(|(step, _)| step)) } else { Vec::from_iter(1..end) };
    evenly_spaced(&steps, SNAPSHOTS).copied().filter(|_| run.stats.counts.peak_live > 0).collect()
}

/// The same view with fewer pixels, if there are many large triangles. Shares of it stay the same.
fn downscaled(snapshots: &[Snapshot], lens: Lens) -> Lens {
    let triangles: usize = snapshots.iter().map(|snapshot| triangle_count(snapshot.frame.view())).sum();
    let screens = f64::from(most_layers(snapshots, &lens)) * snapshots.len() as f64;
    // Triangles that are about as high as wide have the most rows between them when all are alike.
    let heights = (2.0 * triangles as f64 * screens).sqrt();
    lens.resized(UVec2::splat(((MOST_ROWS / heights.max(1.0)) as u32).clamp(LEAST_SIDE, SIDE)))
}
