//! All the decisions behind a picture, from the flags or else from the effect.

use std::collections::BTreeSet;

use emberlane::Program;

use super::options::{Product, Render};
use crate::console::{Failure, diagnostics};
use crate::film::{Framing, Moment, Setting, Subject, Timing, best_moment, ever_emits, is_blank, survey};
use crate::preview::{Lens, Preview};
use crate::simulation::{Simulation, Staging};
use crate::{args::Shared, input::Input};

/// What to draw and how.
pub struct Shot {
    pub staging: Staging,
    /// The step of each picture, in the order in which they are shown.
    pub steps: Vec<u32>,
    /// Some of those steps, already simulated. A still has its one.
    pub moments: Vec<Moment>,
    pub lens: Lens,
    pub background: [u8; 3],
}

impl Render {
    pub(super) fn plan(
        &self,
        product: Product,
        Input { program, images, staging, .. }: &Input,
        preview: &Preview,
        shared: &Shared,
    ) -> Result<Shot, Failure> {
        let (subject, mut staging) = (Subject::new(program.effect(), images), staging.clone());
        staging.camera = Framing::first_place(&subject);
        staging.improvise(program.effect(), |staging| ever_emits(program, staging, shared))?;
        let survey_at = |steps: &[u32], staging: &Staging| {
            let rising = Vec::from_iter(BTreeSet::from_iter(steps.iter().copied()));
            survey(Simulation::new(program, staging, shared)?, &rising)
        };
        let mut steps = self.steps(product, program, &staging, shared)?;
        let mut moments = survey_at(&steps, &staging)?;

        let setting_for = |moments: &[Moment], background| {
            Setting::new(&self.framing, moments, &subject, preview, self.size(product), background)
        };
        let mut setting = setting_for(&moments, self.background);
        if product == Product::Still && steps.len() > 1 {
            moments =
                vec![moments.swap_remove(best_moment(preview, &moments, &setting.lens, setting.background))];
            steps = vec![moments[0].step];
            setting = setting_for(&moments, Some(setting.background));
        }
        let Setting { lens, background, is_close_up } = setting;
        if is_close_up {
            diagnostics::print_note(
                "showing a part, since the particles are specks in the whole; see --zoom",
            );
        }
        if subject.follows_camera && staging.camera != lens.camera.position {
            staging.camera = lens.camera.position;
            moments = survey_at(&steps, &staging)?;
        }
        let final_lens = self.within_budget(product, steps.len(), &moments, preview, lens)?;
        if moments.iter().all(|moment| moment.frame.view().items().next().is_none()) {
            let when = if self.time.is_empty() { "" } else { " at that time" };
            diagnostics::print_warning(&format!("the effect has no live particles to show{when}"));
        } else if is_blank(preview, &moments, &lens, background) {
            diagnostics::print_warning("the effect has live particles, but nothing of them shows");
        }
        Ok(Shot { staging, steps, moments, lens: final_lens, background })
    }

    /// The step of each picture, or for a still those to choose from. There is at least one.
    fn steps(
        &self,
        product: Product,
        program: &Program,
        staging: &Staging,
        shared: &Shared,
    ) -> Result<Vec<u32>, Failure> {
        if self.time.len() > 1 || (product == Product::Still && self.time.len() == 1) {
            return self.time.iter().map(|&time| shared.steps_in(time)).collect();
        }
        let (start, duration) = match (self.time.first(), self.duration) {
            (Some(&start), Some(duration)) => (start, duration),
            (start, duration) => {
                let Timing { show, busy } = Timing::of(program, staging, shared)?;
                if product == Product::Still {
                    return Ok(if busy.is_empty() { vec![0] } else { busy });
                }
                let seconds = |steps: u32| f64::from(steps) * shared.dt;
                (
                    start.copied().unwrap_or(seconds(show.start)),
                    duration.unwrap_or(seconds(show.end - show.start)),
                )
            }
        };
        let (count, interval, first) = match product {
            // Cells show the middles of equal parts, since an effect's two ends are often empty.
            Product::Sheet { cells } => (cells, duration / f64::from(cells), 0.5),
            _ => (self.frames_in(duration)?, 1.0 / self.fps, 0.0),
        };
        (0..count).map(|index| shared.steps_in(start + (f64::from(index) + first) * interval)).collect()
    }
}
