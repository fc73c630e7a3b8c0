//! Whether an effect has colours that a display cannot show.

use emberlane::Program;
use emberlane::draw::{Camera, DrawPass, Item, ParticleIndex, Primitive};
use emberlane::effect::ColorSpace;
use glam::{Vec3, Vec4};

use super::Lifecycle;
use super::timing::{first_active_step, steps_in};
use crate::preview::{Ribbons, triangle_count};
use crate::simulation::{PlaybackOptions, Simulation};
use crate::{args::Shared, console::Failure};

/// Rounding can take a colour of 1 this far.
const WHITE: f32 = 1.002;
/// The most particles of an item that are looked at after a step.
const SAMPLE_SIZE: usize = 64;
/// The search ends when the particles and triangles of all its steps come to this many.
const MOST_WORK: u64 = 100_000_000;
/// What a ribbon's vertex counts as besides, since each is written and read.
const RIBBON_WORK: u64 = 16;

/// Whether the effect's colours pass 1 at any time until it ends or has looped. The moments that are drawn have no say.
pub fn glows(program: &Program, playback: &PlaybackOptions, shared: &Shared) -> bool {
    // What cannot be played is reported if it is to be drawn.
    program.effect().color_space == ColorSpace::Linear && search(program, playback, shared).unwrap_or(false)
}

fn search(program: &Program, playback: &PlaybackOptions, shared: &Shared) -> Result<bool, Failure> {
    let mut simulation = Simulation::new(program, playback, shared)?;
    if first_active_step(&mut simulation, shared)?.is_none() {
        return Ok(false);
    }
    let seconds = match Lifecycle::of(program, playback) {
        Lifecycle::OneShot { seconds } => seconds,
        Lifecycle::Looping { loops } => loops.end,
    };
    let mut work = 0;
    for _ in 0..steps_in(seconds, shared) {
        let view = simulation.world().view();
        if view.items().any(|item| passes_white(&item)) {
            return Ok(true);
        }
        let ribbons: u64 = view.items().map(|item| Ribbons::vertex_count(&item) as u64).sum();
        work += simulation.world().live() + triangle_count(view) as u64 + RIBBON_WORK * ribbons;
        if work > MOST_WORK || simulation.has_finished() {
            break;
        }
        simulation.step(true)?;
    }
    Ok(false)
}

fn passes_white(item: &Item<'_>) -> bool {
    let passes = |color: Vec4| color.w > 0.0 && color.truncate().max_element() > WHITE;
    let places = item
        .runs()
        .zip(0..)
        .flat_map(|(columns, run)| (0..columns.len() as u32).map(move |lane| ParticleIndex { run, lane }));
    let sample = places.step_by(item.count().div_ceil(SAMPLE_SIZE).max(1)).filter_map(|at| item.particle(at));
    let sample = Vec::from_iter(sample);
    let edge = |particle| {
        let inputs = item.shading(particle);
        Vec3::from(inputs.edge_color).extend(inputs.edge_width)
    };
    let shows = |pass: &DrawPass| match pass.primitive {
        Primitive::Ribbons => {
            let camera = Camera::orthographic(Vec3::ZERO, Vec3::NEG_Z, Vec3::Y, 1.0, 1);
            Ribbons::unshaded(item, pass, &camera).vertices.iter().map(Ribbons::color).any(passes)
        }
        Primitive::Models { color, .. } => sample.iter().any(|particle| passes(particle.color * color)),
        _ => sample.iter().any(|particle| passes(particle.color)),
    };
    item.passes().iter().any(shows)
        || sample.iter().map(edge).any(passes)
        || item.lights().take(SAMPLE_SIZE).any(|light| passes(Vec3::from(light.color).extend(1.0)))
}
