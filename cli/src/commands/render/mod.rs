//! `emberlane render`

#[cfg(all(test, feature = "gpu"))]
mod agreement;
mod budget;
mod options;
mod painter;
mod shot;

use std::fmt::Display;

use emberlane::CompileOptions;
use image::RgbImage;

use crate::console::{Failure, Progress, counted, plain, print_line};
use crate::film::{affordable, spread};
use crate::input::{Input, drops};
use crate::output::{Animation, Output, Palette, Sheet, encode_png};
use crate::{args::Shared, preview::Preview, simulation::Simulation};
use options::Product;
pub use options::Render;
use painter::Painter;
use shot::Shot;

/// Frames that an animation's palette is learned from.
const PALETTE_FRAMES: usize = 16;
/// They are drawn no larger than this many pixels on a side.
const PALETTE_FRAME_SIDE: u32 = 320;

/// A shot, with all that it takes to draw it.
struct Studio<'a> {
    shot: Shot,
    painter: Painter<'a>,
    preview: &'a Preview<'a>,
    input: &'a Input,
    shared: &'a Shared,
}

impl Render {
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        let product = self.product()?;
        let output = Output::check(&self.output)?;
        let backend = self.backend.choose(shared.simulate)?;
        let input = Input::open(&self.file, shared, &CompileOptions::default())?;
        output.spare(&input.read)?;
        let preview = Preview::new(input.program.effect(), &input.images);
        let mut shot = self.plan(product, &input, &preview, shared)?;
        let painter = backend.painter(&input, &preview, &shot.lens)?;
        shot.staging.accelerator = painter.accelerator(shared.simulate);
        shot.staging.accelerator.note_fallbacks(&input.program);
        let work = if shot.staging.accelerator.takes(&input.program) { "simulated and drawn " } else { "" };
        let mut studio = Studio { painter, preview: &preview, shot, input: &input, shared };

        output.write(&match product {
            Product::Still => studio.still()?,
            Product::Sheet { cells } => studio.sheet(self.sheet(cells))?,
            Product::Animation => studio.animation(self.fps, self.colors)?,
        })?;
        let (path, summary) = (self.output.to_string_lossy(), studio.summary(product));
        print_line(&plain(&format!("{path}: {summary}, {work}by {}", studio.painter.name())))
    }
}

impl Studio<'_> {
    fn still(&mut self) -> Result<Vec<u8>, Failure> {
        let Shot { moments, lens, background, staging, .. } = &self.shot;
        let picture = if staging.accelerator.takes(&self.input.program) {
            let mut simulation = Simulation::new(&self.input.program, staging, self.shared)?;
            simulation.advance_to(moments[0].step)?;
            self.painter.draw(simulation.world().view(), lens, *background)
        } else {
            self.painter.draw(moments[0].frame.view(), lens, *background)
        };
        drops::report(self.input, moments[0].stats, moments[0].frame.view());
        encode_png(&picture?).map_err(cannot_encode)
    }

    fn sheet(&mut self, sheet: Sheet) -> Result<Vec<u8>, Failure> {
        let mut page = sheet.blank();
        self.draw_each(|index, picture| {
            sheet.paste(&mut page, index, picture);
            Ok(())
        })?;
        encode_png(&page).map_err(cannot_encode)
    }

    fn animation(&mut self, fps: f64, colors: u8) -> Result<Vec<u8>, Failure> {
        let Shot { moments, lens, background, .. } = &self.shot;
        let shrink = lens.size.max_element().div_ceil(PALETTE_FRAME_SIDE);
        let small = lens.resized(lens.size.map(|side| side.div_ceil(shrink)));
        let small = affordable(self.preview, spread(moments, PALETTE_FRAMES), small);
        let samples = spread(moments, PALETTE_FRAMES)
            .map(|moment| self.painter.draw(moment.frame.view(), &small, *background))
            .collect::<Result<Vec<_>, _>>()?;
        let palette = Palette::new(samples.into_iter(), *background, colors);

        let mut animation = Animation::new(lens.size, fps, palette).map_err(cannot_encode)?;
        self.draw_each(|_, picture| animation.push(picture).map_err(cannot_encode))?;
        animation.finish().map_err(cannot_encode)
    }

    /// Plays the effect, and gives `take` each picture with its index, in order of time.
    fn draw_each(
        &mut self,
        mut take: impl FnMut(u32, &RgbImage) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let Shot { steps, lens, background, .. } = &self.shot;
        let mut schedule: Vec<_> = steps.iter().copied().zip(0..).collect();
        schedule.sort_unstable();
        let mut simulation = Simulation::new(&self.input.program, &self.shot.staging, self.shared)?;
        let mut progress = Progress::new("drawing", schedule.len() as u64);
        for (step, index) in schedule {
            simulation.advance_to(step)?;
            take(index, &self.painter.draw(simulation.world().view(), lens, *background)?)?;
            progress.tick();
        }
        drop(progress);
        drops::report(self.input, simulation.stats(), simulation.world().view());
        Ok(())
    }

    /// What was drawn, with the times that were chosen.
    fn summary(&self, product: Product) -> String {
        let Shot { steps, lens, .. } = &self.shot;
        let size = format!("{}x{}", lens.size.x, lens.size.y);
        let times: Vec<_> =
            steps.iter().map(|&step| format!("{:.3}", f64::from(step) * self.shared.dt)).collect();
        match product {
            Product::Still => format!("{size} at {} s", times[0]),
            Product::Sheet { .. } => {
                format!("{} of {size} at {} s", counted(times.len(), "cell"), times.join(", "))
            }
            Product::Animation => format!("{} of {size} from {} s", counted(times.len(), "frame"), times[0]),
        }
    }
}

fn cannot_encode(error: impl Display) -> Failure {
    Failure::Error(format!("cannot encode the picture: {error}"))
}
