//! Values that an emitter's modes do not read.
//!
//! The editor writes every module, and keeps what was set for another mode, so there these are no mistake.
//! In settings that were written by hand they warn. Either way the host gets them as properties. A module
//! that is switched off has none.

use std::sync::LazyLock;

use emberlane_common::{
    Code, Field, Span,
    json::{self, Json, ToJson},
};

use super::check::Check;
use crate::document::{
    Alignment, Burst, Direction, EmitFrom, Settings, Shape, ShapeKind, SheetMode, SimulationSpace,
};

static DEFAULTS: LazyLock<Json> = LazyLock::new(|| Settings::default().to_json());

/// A value that only some modes read: its path and place, whether these do, and what it needs.
type Row = (&'static str, Span, bool, &'static str);

/// The path and the JSON text of each that does not have its default. `is_point` says that the shape came to one.
pub(super) fn values(
    settings: &Settings,
    is_point: bool,
    check: &mut Check<'_>,
) -> Vec<(&'static str, String)> {
    let (written, warns) = (settings.to_json(), is_handwritten(settings));
    let changed = |path: &str| {
        let [own, default] = [&written, &DEFAULTS].map(|all| path.split('.').try_fold(all, Json::get));
        own.filter(|_| own != default)
    };
    let mut warn = |path: &str, span, needs| {
        if warns {
            let warning =
                check.report.warn(Code::NO_EFFECT, span, format_args!("`{path}` has no effect here"));
            warning.help(format_args!("it needs {needs}"));
        }
    };
    for (module, switch) in switches(settings) {
        if !**switch && !is_stated(switch.span) && changed(module).is_some() {
            warn(module, switch.span, "`\"enabled\": true`");
        }
    }
    for burst in settings.emission.bursts.iter().filter(|_| *settings.emission.enabled) {
        if *burst.cycles == 1 && burst.interval != Burst::default().interval {
            warn("interval", burst.interval.span, "a `cycles` other than 1");
        }
    }
    let unread = rows(settings, is_point).into_iter().filter(|(_, _, is_read, _)| !is_read);
    let values = unread.filter_map(|(path, span, _, needs)| {
        let value = json::print(changed(path)?).trim_end().to_owned();
        if !needs.is_empty() {
            warn(path, span, needs);
        }
        Some((path, value))
    });
    values.collect()
}

/// Whether a flag or a module is in the file. What is missing has the span of one brace.
fn is_stated(span: Span) -> bool {
    span.range().len() > 1
}

fn is_handwritten(settings: &Settings) -> bool {
    !switches(settings).iter().all(|(_, switch)| is_stated(switch.span))
}

/// The modules that are off by default.
fn switches(settings: &Settings) -> [(&'static str, &Field<bool>); 9] {
    [
        ("velocityOverLifetime", &settings.velocity_over_lifetime.enabled),
        ("forces", &settings.forces.enabled),
        ("drag", &settings.drag.enabled),
        ("noise", &settings.noise.enabled),
        ("colorOverLifetime", &settings.color_over_lifetime.enabled),
        ("sizeOverLifetime", &settings.size_over_lifetime.enabled),
        ("rotationOverLifetime", &settings.rotation_over_lifetime.enabled),
        ("textureSheet", &settings.texture_sheet.enabled),
        ("collision", &settings.collision.enabled),
    ]
}

/// A row that needs nothing does not warn: another does, or it is a fall-back.
fn rows(settings: &Settings, is_point: bool) -> Vec<Row> {
    const TURNING: &str = "a `renderer.alignment` of `rotation`";
    let Settings { emission, shape, initial, texture_sheet: sheet, collision, renderer, .. } = settings;
    let (drift, turn) = (&settings.velocity_over_lifetime, &settings.rotation_over_lifetime);
    let turns = *renderer.alignment == Alignment::Rotation;
    let is_in_world = *settings.simulation_space == SimulationSpace::World;
    let mut all = vec![
        ("prewarm", settings.prewarm.span, *settings.looping, "`looping`"),
        (
            "initial.inheritVelocity",
            initial.inherit_velocity.span,
            is_in_world,
            "a `simulationSpace` of `world`",
        ),
        ("initial.rotation", initial.rotation.span, turns, TURNING),
        ("initial.angularVelocity", initial.angular_velocity.span, turns, TURNING),
        ("initial.alignToDirection", initial.align_to_direction.span, turns, TURNING),
    ];
    if *emission.enabled
        && let Some(late) = emission.bursts.iter().find(|burst| *burst.time >= *settings.duration)
    {
        all.push(("emission.bursts", late.time.span, false, "a `time` before the end of `duration`"));
    }
    if *shape.enabled {
        all.extend(of_shape(shape, is_point));
    }
    if *drift.enabled {
        let moves = [drift.linear.x, drift.linear.y] != [0.0; 2];
        all.push((
            "velocityOverLifetime.linearOverLifetime",
            drift.linear_over_lifetime.span,
            moves,
            "a `linear`",
        ));
    }
    if *turn.enabled {
        all.extend([
            ("rotationOverLifetime.enabled", turn.enabled.span, turns, TURNING),
            ("rotationOverLifetime.angularVelocity", turn.angular_velocity.span, turns, ""),
            ("rotationOverLifetime.overLifetime", turn.over_lifetime.span, turns, ""),
        ]);
    }
    if *sheet.enabled {
        let by_life = *sheet.mode == SheetMode::OverLifetime;
        all.extend([
            ("textureSheet.cycles", sheet.cycles.span, by_life, "a `mode` of `overLifetime`"),
            (
                "textureSheet.framesPerSecond",
                sheet.frames_per_second.span,
                !by_life,
                "a `mode` of `framesPerSecond`",
            ),
        ]);
    }
    if *collision.enabled {
        const SURVIVING: &str = "`killOnCollision` to be false";
        let (rebounds, has_ground) = (!*collision.kill_on_collision, *collision.ground_plane);
        let has_surface = has_ground || *collision.world_colliders;
        all.extend([
            ("collision.enabled", collision.enabled.span, has_surface, "`groundPlane` or `worldColliders`"),
            ("collision.groundOffset", collision.ground_offset.span, has_ground, "`groundPlane`"),
            ("collision.groundAngle", collision.ground_angle.span, has_ground, "`groundPlane`"),
            (
                "collision.layerMask",
                collision.layer_mask.span,
                *collision.world_colliders,
                "`worldColliders`",
            ),
            ("collision.bounce", collision.bounce.span, rebounds, SURVIVING),
            ("collision.friction", collision.friction.span, rebounds, SURVIVING),
            ("collision.lifetimeLoss", collision.lifetime_loss.span, rebounds, SURVIVING),
        ]);
    }
    if *renderer.enabled {
        const STRETCHING: &str = "an `alignment` of `stretch`";
        let stretches = *renderer.alignment == Alignment::Stretch;
        all.extend([
            ("renderer.builtInTexture", renderer.built_in_texture.span, renderer.texture.is_none(), ""),
            ("renderer.stretchSpeedScale", renderer.stretch_speed_scale.span, stretches, STRETCHING),
            ("renderer.stretchLengthScale", renderer.stretch_length_scale.span, stretches, STRETCHING),
        ]);
    }
    all
}

#[rustfmt::skip]
fn of_shape(shape: &Shape, is_point: bool) -> [Row; 12] {
    use ShapeKind::{Circle, Cone, Line, Point, Polygon, Rectangle, Tile};
    let (kind, direction) = (*shape.kind, *shape.direction);
    let (is_natural, is_filled) = (direction == Direction::Shape, *shape.emit_from == EmitFrom::Volume);
    let acts_as_point = is_point && matches!(kind, Point | Tile | Polygon);
    let is_aimed = direction == Direction::Fixed || kind == Cone || acts_as_point && is_natural;
    [
        ("shape.emitFrom", shape.emit_from.span, matches!(kind, Rectangle | Circle | Tile | Polygon), "a `kind` with an area"),
        ("shape.radius", shape.radius.span, matches!(kind, Circle | Cone), "a `kind` of `circle` or `cone`"),
        ("shape.innerRadius", shape.inner_radius.span, kind == Circle && is_filled, "a `circle` that emits from its `volume`"),
        ("shape.arc", shape.arc.span, kind == Circle, "a `kind` of `circle`"),
        ("shape.size", shape.size.span, matches!(kind, Line | Rectangle), "a `kind` of `line` or `rectangle`"),
        ("shape.coneAngle", shape.cone_angle.span, kind == Cone && is_natural, "a `cone` with a `direction` of `shape`"),
        ("shape.tile", shape.tile.span, kind == Tile, "a `kind` of `tile`"),
        ("shape.cellSize", shape.cell_size.span, kind == Tile, "a `kind` of `tile`"),
        ("shape.points", shape.points.span, kind == Polygon, "a `kind` of `polygon`"),
        ("shape.rotation", shape.rotation.span, kind != Point || is_natural, "another `kind`, or a `direction` of `shape`"),
        ("shape.angle", shape.angle.span, is_aimed, "a `direction` of `fixed`"),
        ("shape.spread", shape.spread.span, direction != Direction::Random, "a `direction` other than `random`"),
    ]
}
