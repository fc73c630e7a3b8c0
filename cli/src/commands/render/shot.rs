//! All the decisions behind a picture, from the flags or else from the effect.

use emberlane::Program;

use super::options::{Product, Render};
use crate::film::{Moment, Timing, best_background, best_moment, overdraw, silhouettes, survey};
use crate::preview::{Lens, Preview};
use crate::{args::Shared, diagnostics, failure::Failure, input::Input};

/// Above this much overdraw an effect is large soft sprites, which gain nothing from supersampling.
const HEAVY_OVERDRAW: f32 = 16.0;
/// Most samples that one picture may shade, which take about a minute on one core.
const MAX_SHADED_SAMPLES: f32 = 1e10;

/// What to draw and how.
pub struct Shot {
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
        Input { program, images, .. }: &Input,
        preview: &Preview,
        shared: &Shared,
    ) -> Result<Shot, Failure> {
        let mut steps = self.steps(product, program, shared)?;
        let mut rising = steps.clone();
        rising.sort_unstable();
        rising.dedup();
        let mut moments = survey(program, shared, &rising)?;
        if moments.iter().all(|moment| moment.frame.view().items().next().is_none()) {
            diagnostics::print_warning("the effect has no live particles to show at that time");
        }

        let silhouettes = silhouettes(program.effect(), images);
        let fit = |moments: &[Moment]| {
            self.framing.fit(moments, &silhouettes, &program.effect().axes, self.size(product))
        };
        let mut lens = fit(&moments);
        // Before any thumbnail is drawn, since those could take too long as well.
        let mut supersample = self.supersample_for(product, &moments, &lens)?;
        let background = self.background.unwrap_or_else(|| best_background(preview, &moments, &lens));
        if product == Product::Still && steps.len() > 1 {
            moments = vec![moments.swap_remove(best_moment(preview, &moments, &lens, background))];
            (steps, lens) = (vec![moments[0].step], fit(&moments));
            supersample = self.supersample_for(product, &moments, &lens)?;
        }
        Ok(Shot { steps, moments, lens: Lens { supersample, ..lens }, background })
    }

    /// The step of each picture, or for a still those to choose from. There is at least one.
    fn steps(&self, product: Product, program: &Program, shared: &Shared) -> Result<Vec<u32>, Failure> {
        if self.time.len() > 1 || (product == Product::Still && self.time.len() == 1) {
            return self.time.iter().map(|&time| shared.steps_in(time)).collect();
        }
        let (start, duration) = match (self.time.first(), self.duration) {
            (Some(&start), Some(duration)) => (start, duration),
            (start, duration) => {
                let Timing { show, busy } = Timing::of(program, shared)?;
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

    /// The samples along a pixel's side, unless drawing would take unreasonably long.
    fn supersample_for(&self, product: Product, moments: &[Moment], lens: &Lens) -> Result<u32, Failure> {
        let layers = moments.iter().map(|moment| overdraw(moment.frame.view(), lens)).fold(0.0, f32::max);
        let is_cheap = layers < HEAVY_OVERDRAW && self.fits(product, 2);
        let supersample = self.supersample.unwrap_or(if is_cheap { 2 } else { 1 });
        if layers * (lens.size * supersample).element_product() as f32 > MAX_SHADED_SAMPLES {
            return Err(Failure::Error(format!(
                "the particles cover the picture {layers:.0} times over, which is too much to draw; lower --size"
            )));
        }
        Ok(supersample)
    }
}
