//! What only shows when a system's values are seen together.

use emberlane::limits::{MAX_CAPACITY, MAX_CELLS, MAX_MAGNITUDE, MIN_SECONDS};
use emberlane_common::{Code, Field, Report};

use super::transitions::{exits, is_timed, life_of, stages_of};
use crate::document::{DEATH, Emitter, Stage, System};

/// Warns about values that are changed or not used. `None` comes with an error.
pub(super) fn system(system: &System, report: &mut Report<'_>) -> Option<()> {
    let (rows, columns) = (system.texture.rows, system.texture.columns);
    let cells = u64::from(*rows) * u64::from(*columns);
    if cells > u64::from(MAX_CELLS) {
        let message = format_args!("`rows` × `columns` is {cells} cells, and the limit is {MAX_CELLS}");
        report.error(Code::OVER_LIMIT, if *rows > *columns { rows.span } else { columns.span }, message);
    }
    let stage_cells = system.stages.iter().flat_map(|stage| stage.cells);
    for [first, last] in system.emitters.iter().map(|emitter| emitter.cells).chain(stage_cells) {
        // One key alone stands for both ends.
        let ends = [Some(first), (last.key != first.key).then_some(last)];
        for cell in ends.into_iter().flatten().filter(|cell| u64::from(cell.value) >= cells) {
            let message = format_args!("`{}` is past the image's last cell; using {}", cell.key, cells - 1);
            report
                .warn(Code::REPAIRED, cell.span, message)
                .help("set `rows` and `columns` under `[texture]`");
        }
    }

    let mut reached = Vec::new();
    for source in &system.emitters {
        let stages = stages_of(source, system);
        emitter(source, stages.iter().map(|&index| &system.stages[index]), report);
        check_default_capacity(source, system, report);
        reached.extend(stages);
    }
    let entered: Vec<_> = reached.iter().flat_map(|&index| exits(&system.stages[index])).collect();
    for (index, source) in system.stages.iter().enumerate() {
        if reached.contains(&index) {
            stage(source, entered.iter().any(|&(_, next)| next == index), report);
        } else {
            let message = format_args!("no particle ever reaches stage {}", index + 1);
            report
                .warn(Code::NO_EFFECT, source.name.span, message)
                .help("name it in a `stage`, `stageOnTimeOut` or `stageOnCollision`");
        }
    }
    (!report.has_error()).then_some(())
}

fn emitter<'a>(emitter: &Emitter, stages: impl Iterator<Item = &'a Stage> + Clone, report: &mut Report<'_>) {
    if *emitter.stage == DEATH {
        report.warn(Code::NO_EFFECT, emitter.stage.span, "stage 0 is death, so this emitter makes nothing");
    }
    if *emitter.stage != DEATH && stages.clone().all(|stage| stage.cells.is_some()) {
        for cell in emitter.cells.iter().filter(|cell| cell.value != 0) {
            let message = format_args!("`{}` has no effect: each stage plays cells of its own", cell.key);
            report.warn(Code::NO_EFFECT, cell.span, message);
        }
    }
    if *emitter.max_particles > MAX_CAPACITY {
        let message = format_args!("`maxParticles` is past the limit of {MAX_CAPACITY}");
        report.error(Code::OVER_LIMIT, emitter.max_particles.span, message);
    }
    for range in emitter.position.iter().chain(&emitter.velocity) {
        range.ends.iter().for_each(|end| product(end, *range.scale, report));
    }
    let growth = stages.flat_map(|stage| stage.radius).fold(1.0, |most, factor| factor.abs().max(most));
    emitter.radius.ends.iter().for_each(|end| product(end, 2.0 * *emitter.radius.scale * growth, report));
    product(&emitter.spawn_rate, *emitter.start_rate, report);
}

/// Only a cap that the file states may drop births without a word.
fn check_default_capacity(emitter: &Emitter, system: &System, report: &mut Report<'_>) {
    let (room, rate) = (emitter.max_particles, *emitter.spawn_rate * emitter.start_rate.max(1.0));
    if !emitter.states_max_particles && rate * life_of(emitter, system) > *room as f32 {
        let message =
            format_args!("this emitter can have over {} particles; births past that are dropped", *room);
        report.warn(Code::OVER_LIMIT, room.span, message).help("set `maxParticles`");
    }
}

fn stage(stage: &Stage, is_changed_into: bool, report: &mut Report<'_>) {
    product(&stage.gravity, super::stage::GRAVITY, report);
    let mut unused = |key: &str, span, reason: &str| {
        report.warn(Code::NO_EFFECT, span, format_args!("`{key}` has no effect: {reason}"));
    };
    for factor in stage.velocity_factors.iter().filter(|factor| factor.value != 1.0 && !is_changed_into) {
        unused(factor.key, factor.span, "it does not act at birth, and no stage leads to this one");
    }
    if !is_timed(stage) {
        const REASON: &str = "this stage never times out";
        if *stage.on_time_out != DEATH {
            unused(stage.on_time_out.key, stage.on_time_out.span, REASON);
        }
        for [_, end] in
            [stage.opacity, stage.radius].iter().filter(|[start, end]| end != start && **end != 1.0)
        {
            unused(end.key, end.span, REASON);
        }
        if let Some([_, end]) = stage.cells.filter(|[start, end]| end != start) {
            unused(end.key, end.span, REASON);
        }
    } else if *stage.life_time < MIN_SECONDS {
        let message = format_args!("`lifeTime` is below {MIN_SECONDS}; using that");
        report.warn(Code::REPAIRED, stage.life_time.span, message);
    }
}

fn product(field: &Field<f32>, factor: f32, report: &mut Report<'_>) {
    let product = **field * factor;
    if product.abs() > MAX_MAGNITUDE {
        let message = format_args!(
            "with its factors, `{}` comes to {product:e}, and the limit is ±{MAX_MAGNITUDE:e}",
            field.key
        );
        report.error(Code::OUT_OF_RANGE, field.span, message);
    }
}
