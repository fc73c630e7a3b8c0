//! All the decisions behind a picture, from the flags or else from the effect.

use std::collections::BTreeSet;

use emberlane::{Program, effect::Geometry};

use super::options::{OutputKind, Render};
use crate::auto_framing::{Framing, FramingHints, Snapshot, Timing, ViewSetup};
use crate::auto_framing::{best_snapshot, ever_emits, glows, is_blank, take_snapshots};
use crate::console::{Failure, diagnostics};
use crate::preview::{Lens, Preview, Staging};
use crate::simulation::{PlaybackOptions, Simulation};
use crate::{args::Shared, input::Input};

/// What to draw and how.
pub struct RenderPlan {
    pub playback: PlaybackOptions,
    /// The step of each picture, in the order in which they are shown.
    pub steps: Vec<u32>,
    /// Snapshots at some of `steps`. A still has exactly one.
    pub snapshots: Vec<Snapshot>,
    pub lens: Lens,
    pub staging: Staging,
}

impl Render {
    pub(super) fn plan(
        &self,
        kind: OutputKind,
        Input { program, images, playback, .. }: &Input,
        preview: &Preview,
        shared: &Shared,
    ) -> Result<RenderPlan, Failure> {
        let (hints, mut playback) = (FramingHints::new(program.effect(), images), playback.clone());
        playback.camera = Framing::initial_position(&hints);
        playback.auto_trigger(program, |playback| ever_emits(program, playback, shared))?;
        let options = self.staging.or(hints.properties.into());
        let finish = options.finish(|| glows(program, &playback, shared));
        let snapshots_at = |steps: &[u32], playback: &PlaybackOptions| {
            let rising = Vec::from_iter(BTreeSet::from_iter(steps.iter().copied()));
            take_snapshots(Simulation::new(program, playback, shared)?, &rising)
        };
        let mut steps = match hints.properties.time {
            Some(time) if kind == OutputKind::Still && self.time.is_empty() => vec![shared.steps_in(time)?],
            _ => self.steps(kind, program, &playback, shared)?,
        };
        let mut snapshots = snapshots_at(&steps, &playback)?;

        let setup_for = |snapshots: &[Snapshot], background| {
            ViewSetup::new(&self.framing, snapshots, &hints, preview, self.size(kind), background)
        };
        let mut setup = setup_for(&snapshots, self.background.or(options.background(&hints)));
        if kind == OutputKind::Still && steps.len() > 1 {
            let best = best_snapshot(preview, &snapshots, &setup.lens, setup.background);
            snapshots = vec![snapshots.swap_remove(best)];
            steps = vec![snapshots[0].step];
            setup = setup_for(&snapshots, Some(setup.background));
        }
        let ViewSetup { lens, background, is_close_up } = setup;
        if is_close_up {
            diagnostics::print_note(
                "showing a part, since the particles are specks in the whole; see --zoom",
            );
        }
        if hints.follows_camera && playback.camera != lens.camera.position {
            playback.camera = lens.camera.position;
            snapshots = snapshots_at(&steps, &playback)?;
        }
        let floor = options.floor(&hints.axes, &lens, Framing::focus_distance(&lens));
        if options.floor_height().is_some() && floor.is_none() {
            diagnostics::print_note("a 2D effect has no floor");
        }
        let final_lens = self.within_budget(kind, steps.len(), &snapshots, preview, lens, floor.is_some())?;
        let needs_scene = (program.effect().pools.iter())
            .any(|pool| pool.draw.geometry == Geometry::Light || pool.draw.material.refraction.is_some());
        if snapshots.iter().all(|snapshot| snapshot.frame.view().items().next().is_none()) {
            let when = if self.time.is_empty() { "" } else { " at that time" };
            diagnostics::print_warning(&format!("the effect has no live particles to show{when}"));
        } else if !(floor.is_some() && needs_scene) && is_blank(preview, &snapshots, &lens, background) {
            let hint = if needs_scene { "; lights and refraction show on a --floor" } else { "" };
            diagnostics::print_warning(&format!(
                "the effect has live particles, but nothing of them shows{hint}"
            ));
        }
        Ok(RenderPlan {
            playback,
            steps,
            snapshots,
            lens: final_lens,
            staging: Staging { background, floor, finish },
        })
    }

    /// The step of each picture, or for a still those to choose from. There is at least one.
    fn steps(
        &self,
        kind: OutputKind,
        program: &Program,
        playback: &PlaybackOptions,
        shared: &Shared,
    ) -> Result<Vec<u32>, Failure> {
        if self.time.len() > 1 || (kind == OutputKind::Still && self.time.len() == 1) {
            return self.time.iter().map(|&time| shared.steps_in(time)).collect();
        }
        let (start, duration) = match (self.time.first(), self.duration) {
            (Some(&start), Some(duration)) => (start, duration),
            (start, duration) => {
                let Timing { range, active } = Timing::of(program, playback, shared)?;
                if kind == OutputKind::Still {
                    return Ok(if active.is_empty() { vec![0] } else { active });
                }
                let seconds = |steps: u32| f64::from(steps) * shared.dt;
                let start = start.copied().unwrap_or(seconds(range.start));
                (start, duration.unwrap_or(seconds(range.end - range.start)))
            }
        };
        let (count, interval, first) = match kind {
            // Cells show the middles of equal parts, since an effect's two ends are often empty.
            OutputKind::Sheet { cells } => (cells, duration / f64::from(cells), 0.5),
            _ => (self.frames_in(duration)?, 1.0 / self.fps, 0.0),
        };
        (0..count).map(|index| shared.steps_in(start + (f64::from(index) + first) * interval)).collect()
    }
}
