//! `emberlane render`

mod backend;
mod budget;
mod options;
#[cfg(all(test, feature = "gpu"))]
mod parity;
mod plan;

use std::fmt::Display;

use emberlane::CompileOptions;
use image::RgbImage;

use crate::auto_framing::{downscaled, evenly_spaced};
use crate::console::{Failure, Progress, counted, plain, print_line};
use crate::input::{Input, drops};
use crate::output::{Animation, Output, Palette, Sheet, encode_png};
use crate::{args::Shared, preview::Preview, simulation::Simulation};
use backend::Renderer;
use options::OutputKind;
pub use options::Render;
use plan::RenderPlan;

/// Frames that an animation's palette is learned from.
const PALETTE_FRAMES: usize = 16;
/// The longest side, in pixels, of the frames that a palette is learned from.
const PALETTE_FRAME_SIDE: u32 = 320;

/// A plan, with all that it takes to draw it.
struct RenderJob<'a> {
    plan: RenderPlan,
    renderer: Renderer<'a>,
    preview: &'a Preview<'a>,
    input: &'a Input,
    shared: &'a Shared,
}

impl Render {
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        let kind = self.output_kind()?;
        let output = Output::check(&self.output)?;
        let backend = self.backend.choose(shared.simulate)?;
        let input = Input::open(&self.file, shared, &CompileOptions::default())?;
        output.refuse_overwrite(&input.read)?;
        let preview = Preview::new(input.program.effect(), &input.images);
        let mut plan = self.plan(kind, &input, &preview, shared)?;
        let renderer = backend.renderer(&input, &preview, &plan.lens)?;
        plan.playback.accelerator = renderer.accelerator(shared.simulate);
        plan.playback.accelerator.note_fallbacks(&input.program);
        let work = if plan.playback.accelerator.takes(&input.program) { "simulated and drawn " } else { "" };
        let mut job = RenderJob { renderer, preview: &preview, plan, input: &input, shared };

        output.write(&match kind {
            OutputKind::Still => job.still()?,
            OutputKind::Sheet { cells } => job.sheet(self.sheet(cells))?,
            OutputKind::Animation => job.animation(self.fps, self.colors)?,
        })?;
        let (path, summary) = (self.output.to_string_lossy(), job.summary(kind));
        print_line(&plain(&format!("{path}: {summary}, {work}by {}", job.renderer.name())))
    }
}

impl RenderJob<'_> {
    fn still(&mut self) -> Result<Vec<u8>, Failure> {
        let RenderPlan { snapshots, lens, staging, playback, .. } = &self.plan;
        let picture = if playback.accelerator.takes(&self.input.program) {
            let mut simulation = Simulation::new(&self.input.program, playback, self.shared)?;
            simulation.advance_to(snapshots[0].step)?;
            self.renderer.draw(simulation.world().view(), lens, *staging)
        } else {
            self.renderer.draw(snapshots[0].frame.view(), lens, *staging)
        };
        drops::report(self.input, snapshots[0].stats, snapshots[0].frame.view());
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
        let RenderPlan { snapshots, lens, staging, .. } = &self.plan;
        let shrink = lens.size.max_element().div_ceil(PALETTE_FRAME_SIDE);
        let small = lens.resized(lens.size.map(|side| side.div_ceil(shrink)));
        let chosen = evenly_spaced(snapshots, PALETTE_FRAMES);
        let small = downscaled(self.preview, chosen.clone(), small, staging.floor.is_some());
        let samples = chosen
            .map(|snapshot| self.renderer.draw(snapshot.frame.view(), &small, *staging))
            .collect::<Result<Vec<_>, _>>()?;
        let palette = Palette::new(samples.into_iter(), staging.background, colors);

        let mut animation = Animation::new(lens.size, fps, palette).map_err(cannot_encode)?;
        self.draw_each(|_, picture| animation.push(picture).map_err(cannot_encode))?;
        animation.finish().map_err(cannot_encode)
    }

    /// Plays the effect, and gives `take` each picture with its index, in order of time.
    fn draw_each(
        &mut self,
        mut take: impl FnMut(u32, &RgbImage) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let RenderPlan { steps, lens, staging, .. } = &self.plan;
        let mut schedule: Vec<_> = steps.iter().copied().zip(0..).collect();
        schedule.sort_unstable();
        let mut simulation = Simulation::new(&self.input.program, &self.plan.playback, self.shared)?;
        let mut progress = Progress::new("drawing", schedule.len() as u64);
        for (step, index) in schedule {
            simulation.advance_to(step)?;
            take(index, &self.renderer.draw(simulation.world().view(), lens, *staging)?)?;
            progress.tick();
        }
        drop(progress);
        drops::report(self.input, simulation.stats(), simulation.world().view());
        Ok(())
    }

    /// What was drawn, with the times that were chosen.
    fn summary(&self, kind: OutputKind) -> String {
        let RenderPlan { steps, lens, .. } = &self.plan;
        let size = format!("{}x{}", lens.size.x, lens.size.y);
        let times: Vec<_> =
            steps.iter().map(|&step| format!("{:.3}", f64::from(step) * self.shared.dt)).collect();
        match kind {
            OutputKind::Still => format!("{size} at {} s", times[0]),
            OutputKind::Sheet { .. } => {
                format!("{} of {size} at {} s", counted(times.len(), "cell"), times.join(", "))
            }
            OutputKind::Animation => {
                format!("{} of {size} from {} s", counted(times.len(), "frame"), times[0])
            }
        }
    }
}

/// The flags of `emberlane render FILE -o a.png`, followed by the words of `flags`.
#[cfg(test)]
fn parse(file: &std::path::Path, flags: &str) -> (Render, Shared) {
    let words = ["", "render", file.to_str().unwrap(), "-oa.png"].into_iter().chain(flags.split_whitespace());
    let super::Cli { command, shared } = clap::Parser::parse_from(words);
    let super::Command::Render(render) = command else { unreachable!() };
    (render, shared)
}

fn cannot_encode(error: impl Display) -> Failure {
    Failure::Error(format!("cannot encode the picture: {error}"))
}
