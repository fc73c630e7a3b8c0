//! `emberlane dump`

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use emberlane::draw::{Columns, Frame, Item, ParticleIndex};
use emberlane::{CompileOptions, Program};
use rayon::prelude::*;

use crate::args::{Shared, Simulate, values};
use crate::console::{Failure, plain, print_line};
use crate::input::{Input, drops};
use crate::named::suffixes;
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
    /// Adds a column for each part of each attribute that the effect declares
    #[arg(long)]
    attributes: bool,
    /// Also prints the pools that only draw another's particles again, such as the trails of a Unity system
    #[arg(long)]
    all_pools: bool,
}

/// The columns that follow the usual ones.
#[derive(Default)]
struct Attributes {
    /// Their names, each after a comma.
    header: String,
    /// The place of each name among them.
    places: BTreeMap<String, usize>,
}

impl Attributes {
    fn of(program: &Program) -> Self {
        let mut all = Self::default();
        for (name, ..) in (0..program.effect().pools.len()).flat_map(|pool| parts(program, pool)) {
            if !all.places.contains_key(&name) {
                let text = plain(&name);
                let needs_quotes = text.contains([',', '"']);
                all.header.push(',');
                all.header += &if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text };
                all.places.insert(name, all.places.len());
            }
        }
        all
    }

    /// What one of `item`'s runs has for each of them.
    fn columns<'a>(&self, item: &Item<'_>, run: Columns<'a>) -> Vec<Option<&'a [f32]>> {
        let mut columns = vec![None; self.places.len()];
        for (name, index, part) in parts(item.program(), item.pool()) {
            if let Some(&place) = self.places.get(&name) {
                columns[place] = Some(run.attribute(index, part));
            }
        }
        columns
    }
}

/// For each number that a pool's attributes have: its name, the index of its attribute, and its place in that.
fn parts(program: &Program, pool: usize) -> impl Iterator<Item = (String, usize, usize)> {
    program.attributes(pool).enumerate().flat_map(|(index, (name, kind))| {
        suffixes(kind).iter().enumerate().map(move |(part, suffix)| ([name, suffix].concat(), index, part))
    })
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
        let attributes = if self.attributes { Attributes::of(&input.program) } else { Attributes::default() };
        print_line(&[HEADER, &attributes.header].concat())?;
        for (time, steps) in times.into_iter().zip(steps) {
            simulation.advance_to(steps)?;
            let view = simulation.world().view();
            let read_back = input.playback.accelerator.read_back(view)?;
            let items = read_back.as_ref().map_or(view, Frame::view).items();
            for item in items.filter(|item| self.all_pools || !repeats_another(item)) {
                print_rows(time, &item, &attributes).map_err(Failure::of_stdout)?;
            }
        }
        drops::report(&input, simulation.stats(), simulation.world().view());
        Ok(())
    }
}

fn repeats_another(item: &Item<'_>) -> bool {
    let effect = item.program().effect();
    let pool = effect.pools[item.pool()].name.as_str();
    effect.properties.iter().any(|(name, _)| name.strip_suffix(".repeats") == Some(pool))
}

fn print_rows(time: f64, item: &Item<'_>, attributes: &Attributes) -> io::Result<()> {
    let prefix = format!("{time},{},", item.pool());
    let runs: Vec<_> = (0..).zip(item.runs()).collect();
    for runs in runs.chunks(RUNS_AT_ONCE) {
        let texts: Vec<_> = runs
            .par_iter()
            .map(|&(run, columns)| rows(&prefix, item, run, &attributes.columns(item, columns)))
            .collect();
        texts.iter().try_for_each(|text| io::stdout().write_all(text.as_bytes()))?;
    }
    Ok(())
}

fn rows(prefix: &str, item: &Item<'_>, run: u32, attributes: &[Option<&[f32]>]) -> String {
    let (mut text, mut float, mut integer) = (String::new(), zmij::Buffer::new(), itoa::Buffer::new());
    for particle in (0..).map_while(|lane| item.particle(ParticleIndex { run, lane })) {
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
        for column in attributes {
            text.push(',');
            text += column.map_or("", |column| float.format(column[particle.index.lane as usize]));
        }
        text.push('\n');
    }
    text
}
