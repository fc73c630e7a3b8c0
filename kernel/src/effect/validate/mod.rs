//! Checks every number and index of an effect once, so that nothing later has to.

mod checker;
mod error;
mod rows;

use crate::base::{MAX_ANIMATED, MAX_OPENING, MAX_ROWS, MIN_SECONDS};
use crate::effect::{Declarations, Effect, FormulaError, Solid, declared};
use checker::{Checker, Counts};
pub(crate) use error::Row;
pub use error::{CompileError, Problem};

pub(crate) type Checked = Result<(), CompileError>;

/// Checks a whole effect, and replaces each negligible number with 0. Returns each pool's attributes.
pub(crate) fn validate(effect: &mut Effect) -> Result<Declarations, CompileError> {
    let counts = Counts {
        nodes: effect.nodes.len(),
        parameters: effect.parameters.len(),
        signals: effect.signals.len(),
        textures: effect.textures.len(),
        meshes: effect.meshes.len(),
    };
    let (top, of) =
        (Checker { row: Row(None), counts }, |table, index| Checker { row: Row::of(table, index), counts });
    top.at_least("duration", &mut effect.duration, MIN_SECONDS)?;
    top.at_least("prewarm", &mut effect.prewarm, 0.0)?;
    top.at_least("prewarm_step", &mut effect.prewarm_step, MIN_SECONDS)?;
    top.at_least("max_substep", &mut effect.max_substep, MIN_SECONDS)?;
    top.within("engine_step", &mut effect.engine_step, MIN_SECONDS, 1.0)?;
    top.at_least("speed", &mut effect.speed, 0.0)?;
    top.numbers("axes.up", &mut effect.axes.up)?;
    if let Some(authored) = &mut effect.authored {
        top.numbers("authored.axes.up", &mut authored.axes.up)?;
        top.within("authored.scale", &mut authored.scale, 1e-4, 1e4)?;
    }
    for (table, rows, most) in [
        ("emitters", effect.emitters.len(), MAX_ROWS),
        ("pools", effect.pools.len(), MAX_ROWS),
        ("links", effect.links.len(), MAX_ROWS),
        ("clips", effect.clips.len(), MAX_ROWS),
        ("nodes", effect.nodes.len(), MAX_ANIMATED),
        ("parameters", effect.parameters.len(), MAX_ANIMATED),
        ("signals", effect.signals.len(), MAX_ANIMATED),
        ("opening", effect.opening.len(), MAX_OPENING),
    ] {
        top.count(table, rows, 0, most)?;
    }
    effect.opening.iter().try_for_each(|&clip| top.index("opening", clip, effect.clips.len()))?;
    effect.closing.iter().try_for_each(|&clip| top.index("closing", clip, effect.clips.len()))?;

    for (index, parameter) in effect.parameters.iter_mut().enumerate() {
        of("parameters", index).numbers("initial", &mut parameter.initial)?;
    }
    for (index, node) in effect.nodes.iter_mut().enumerate() {
        of("nodes", index).tree_node(node, index)?;
    }
    for (index, clip) in effect.clips.iter_mut().enumerate() {
        of("clips", index).clip(clip)?;
    }
    for (index, mesh) in effect.meshes.iter_mut().enumerate() {
        of("meshes", index).mesh(mesh)?;
    }
    let mut constants = Ok(());
    effect.visit_formulas(|site, formula| {
        constants = constants.and_then(|()| of(site.table, site.row).formula(site.field, formula))
    });
    constants?;
    for (index, pool) in effect.pools.iter_mut().enumerate() {
        of("pools", index).pool(pool)?;
    }
    for (index, emitter) in effect.emitters.iter_mut().enumerate() {
        of("emitters", index).emitter(emitter, &effect.pools)?;
    }
    let mut time_scales = alloc::vec![None; effect.pools.len()];
    for (index, emitter) in effect.emitters.iter().enumerate() {
        let is_shared = *time_scales[emitter.pool].get_or_insert(emitter.time_scale) == emitter.time_scale;
        of("emitters", index).agrees(
            is_shared,
            "time_scale",
            "all emitters of one pool must have the same",
        )?;
    }
    for (index, link) in effect.links.iter_mut().enumerate() {
        of("links", index).link(link, &effect.emitters, &effect.pools)?;
    }
    declared(effect).map_err(|FormulaError { site, fault, .. }| {
        Row::of(site.table, site.row).error(site.field, Problem::Expression(fault))
    })
}

/// Checks a solid of the host's as those of an effect are checked.
pub(crate) fn validated(mut solid: Solid) -> Option<Solid> {
    Checker { row: Row(None), counts: Counts::default() }.solid(&mut solid).ok().map(|()| solid)
}
