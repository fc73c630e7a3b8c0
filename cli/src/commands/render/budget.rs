//! Holding a command's pictures to a bounded amount of work.

use super::options::{OutputKind, Render};
use crate::auto_framing::{Snapshot, most_layers, work_of};
use crate::console::{Failure, diagnostics};
use crate::preview::{Lens, Preview};

/// The [work](Preview::work) that all the pictures may take, in seconds.
const MOST_WORK: f64 = 12.0;
/// Seconds that each pixel adds to [`MOST_WORK`], so that an ordinary effect can be drawn large and long.
const WORK_FOR_A_PIXEL: f64 = 60e-9;
/// Above this much overdraw an effect is large soft sprites, which gain nothing from supersampling.
const HEAVY_OVERDRAW: f32 = 16.0;
/// The sixteenths of the default size that are tried, in turn.
const SIXTEENTHS: [u32; 7] = [14, 12, 10, 8, 6, 5, 4];

impl Render {
    /// The lens for so many `pictures`, which `snapshots` stand for. What the flags leave open is lowered to
    /// fit the budget, and a picture that still does not is refused.
    pub(super) fn within_budget(
        &self,
        kind: OutputKind,
        pictures: usize,
        snapshots: &[Snapshot],
        preview: &Preview,
        lens: Lens,
        has_floor: bool,
    ) -> Result<Lens, Failure> {
        let pixels = f64::from(lens.size.element_product()) * pictures as f64;
        let excess = |lens: &Lens| {
            let work = work_of(preview, snapshots.iter(), lens, has_floor);
            work / snapshots.len() as f64 * pictures as f64 / (MOST_WORK + WORK_FOR_A_PIXEL * pixels)
        };
        let layers = most_layers(snapshots, &lens);
        let is_cheap = layers < HEAVY_OVERDRAW && self.fits(kind, 2);
        let best = Lens { supersample: self.supersample.unwrap_or(if is_cheap { 2 } else { 1 }), ..lens };
        if self.no_work_limit || excess(&best) <= 1.0 {
            return Ok(best);
        }
        let plain = Lens { supersample: self.supersample.unwrap_or(1), ..lens };
        let times_over = excess(&plain);
        if times_over <= 1.0 {
            return Ok(plain);
        }
        let mut smaller = SIXTEENTHS.iter().map(|&share| plain.resized(plain.size * share / 16));
        if self.size.is_none()
            && let Some(lens) = smaller.find(|lens| excess(lens) <= 1.0)
        {
            diagnostics::print_note(&format!(
                "drawing at --size {}, since the particles cover the picture {layers:.0} times over; \
                 see --no-work-limit",
                lens.size.x
            ));
            return Ok(lens);
        }
        let size = if plain.supersample > 1 { "--size, --supersample" } else { "--size" };
        let count = match kind {
            OutputKind::Still => "",
            OutputKind::Sheet { .. } => ", the cells of the --sheet",
            OutputKind::Animation => ", --duration, --fps",
        };
        Err(Failure::Error(format!(
            "that is too much to draw, at {times_over:.1} times the limit on work; lower {size}{count} or the \
             particles' number or size, or pass --no-work-limit"
        )))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{commands::render::parse, input::Input};

    #[test]
    fn the_default_size_is_lowered_to_fit_unless_the_limit_is_lifted() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.ember");
        let rows = "emitters = [{ rate = 2000, speed = 0.1 }]\npools = [{ look.alpha = 0.5 }]";
        std::fs::write(&file, format!("version = 1\n{rows}")).unwrap();
        for (flag, side) in [("--seed=1", 160), ("--no-work-limit", 512)] {
            let (render, shared) = parse(&file, &format!("--background=black {flag}"));
            let input = Input::open(&file, &shared, &Default::default()).unwrap();
            let preview = Preview::new(input.program.effect(), &input.images);
            let plan = render.plan(OutputKind::Animation, &input, &preview, &shared).unwrap();
            assert_eq!((plan.steps.len(), plan.lens.samples().x), (60, side));
        }
    }
}
