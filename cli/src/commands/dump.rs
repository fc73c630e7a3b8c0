//! `emberlane dump`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use emberlane::CompileOptions;
use emberlane::draw::{Frame, Item, ParticleIndex};
use rayon::prelude::*;

use crate::args::{Shared, Simulate, values};
use crate::console::{Failure, print_line};
use crate::input::{Input, drops};
use crate::simulation::{Accelerator, Simulation};

const HEADER: &str = "time,pool,x,y,z,vx,vy,vz,age,width,height,angle,r,g,b,a,frame";
/// Runs of columns that are turned into text side by side. It bounds the text held at once.
const RUNS_AT_ONCE: usize = 16;

#[derive(Debug, Args)]
pub struct Dump {
    /// The effect
    file: PathBuf,
    /// Seconds after any prewarm, in any order
    #[arg(long, required = true, value_name = "T[,T...]", value_delimiter = ',')]
    #[arg(allow_hyphen_values = true, value_parser = values::time)]
    time: Vec<f64>,
}

impl Dump {
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        let mut times = self.time.clone();
        times.sort_by(f64::total_cmp);
        times.dedup();
        let steps = times.iter().map(|&time| shared.steps_in(time)).collect::<Result<Vec<_>, _>>()?;

        let mut options = CompileOptions::default();
        options.float_colors = true;
        let mut input = Input::open(&self.file, shared, &options)?;
        if shared.simulate == Simulate::Gpu {
            input.playback.accelerator = Accelerator::find(shared.simulate, &input.program);
            input.playback.accelerator.note_fallbacks(&input.program);
        }
        input.playback.note_idle_emitters(&input.program);
        let mut simulation = Simulation::new(&input.program, &input.playback, shared)?;
        print_line(HEADER)?;
        for (time, steps) in times.into_iter().zip(steps) {
            simulation.advance_to(steps)?;
            let view = simulation.world().view();
            let read_back = input.playback.accelerator.read_back(view)?;
            for item in read_back.as_ref().map_or(view, Frame::view).items() {
                print_rows(time, &item).map_err(Failure::of_stdout)?;
            }
        }
        drops::report(&input, simulation.stats(), simulation.world().view());
        Ok(())
    }
}

fn print_rows(time: f64, item: &Item<'_>) -> io::Result<()> {
    let prefix = format!("{time},{},", item.pool());
    let runs: Vec<_> = (0..).zip(item.runs().map(|columns| columns.len() as u32)).collect();
    for runs in runs.chunks(RUNS_AT_ONCE) {
        let texts: Vec<_> = runs.par_iter().map(|&(run, len)| rows(&prefix, item, run, len)).collect();
        texts.iter().try_for_each(|text| io::stdout().write_all(text.as_bytes()))?;
    }
    Ok(())
}

fn rows(prefix: &str, item: &Item<'_>, run: u32, len: u32) -> String {
    let (mut text, mut float, mut integer) = (String::new(), zmij::Buffer::new(), itoa::Buffer::new());
    for particle in (0..len).filter_map(|lane| item.particle(ParticleIndex { run, lane })) {
        let ([x, y, z], [vx, vy, vz]) = (particle.position.to_array(), particle.velocity.to_array());
        let ([width, height], [r, g, b, a]) =
            (item.drawn_size(&particle).to_array(), particle.color.to_array());
        text += prefix;
        for value in [x, y, z, vx, vy, vz, particle.age, width, height, particle.angle, r, g, b, a] {
            // The fewest digits that read back as the same `f32`.
            text += float.format(value);
            text.push(',');
        }
        text += integer.format(particle.frame);
        text.push('\n');
    }
    text
}
