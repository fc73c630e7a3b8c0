//! A [`Document`] to an [`Effect`].
//!
//! A file nests at most one other, so the files of an effect form a chain. Each is one row of the
//! pools and of the emitters, and the particles of each row carry the emitter of the next.

mod capacity;
mod chain;
mod collectable;
mod curves;
mod draw;
mod look;
mod motion;
mod schedule;
mod unused;

use emberlane::{
    Effect,
    effect::{Action, Axes, ColorSpace, Emitter, Link, Pool, Space, Trigger},
};
use emberlane_common::{Context, Imported};

use self::{capacity::Capacities, chain::File, schedule::Schedule};
use crate::{
    Document,
    document::{named, or_zero},
    references::cloud_points,
};

/// Lowers a document, with the images and particle files that it refers to among `context`'s assets.
///
/// Returns `None` if there is an error in `context`'s diagnostics.
pub fn lower(document: &Document, context: &mut Context<'_>) -> Option<Imported> {
    let files = chain::follow(document, context)?;
    let mut imported = Imported::new(Effect::default(), Vec::new());
    let effect = &mut imported.effect;
    effect.name = files[0].name();
    (effect.axes, effect.color_space) = (Axes::SCREEN, ColorSpace::Srgb);
    // Particles that follow their carrier have to be in its space.
    let space = if or_zero(&document.motion.linked) { Space::Local } else { Space::World };

    let mut capacities = Capacities::default();
    for file in &files {
        add_row(file, space, &mut capacities, &mut imported, context)?;
    }
    collectable::lower(document, &mut imported.effect, &mut context.diagnostics.about(&document.origin.0));
    if context.diagnostics.has_error() {
        return None;
    }
    let place = |row: usize| (files[row].document.file(), capacity::span(&files[row].document.emission));
    let remedy = "lower `maxParticles`; in nested files, each outer particle has its own inner ones";
    context.diagnostics.compiles(&imported.effect, remedy, place).then_some(imported)
}

fn add_row(
    file: &File<'_>,
    space: Space,
    capacities: &mut Capacities,
    imported: &mut Imported,
    context: &mut Context<'_>,
) -> Option<()> {
    let (document, row) = (&*file.document, imported.effect.pools.len());
    let (mut pool, mut emitter) = (Pool::default(), Emitter::new(row));
    (pool.name, pool.space, pool.look) = (file.name(), space, look::lower(&document.appearance));
    draw::lower(file, &mut pool, imported, context)?;

    let cloud = if row == 0 { cloud_points(&document.origin, &file.search, context)? } else { Vec::new() };
    let (effect, report) = (&mut imported.effect, &mut context.diagnostics.about(&document.origin.0));
    let schedule = Schedule::new(&document.emission, cloud.len(), row > 0, report);
    capacities.set(&mut pool, schedule, &document.emission, report);
    motion::lower(&document.motion, &mut pool, &mut emitter);
    unused::report(document, row > 0, report);

    if row == 0 {
        let in_turn = context.choices.cloud_in_order || or_zero(&document.emission.pulse);
        motion::use_host_shape(&document.motion, cloud, in_turn, &mut emitter, effect);
    }
    schedule.add_row(pool, emitter, or_zero(&document.motion.linked), effect);
    if let Some(sound) = named(&document.content.sound) {
        let path = sound.replace('\\', "/");
        let signal = effect.signal(&path).unwrap_or_else(|| {
            effect.signals.push(path);
            effect.signals.len() - 1
        });
        effect.links.push(Link::new(row, Trigger::Birth, Action::notify(signal)));
    }
    Some(())
}
