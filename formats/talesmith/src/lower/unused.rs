//! Values that an emitter's modes do not read.
//!
//! The editor keeps what was set for another mode, so these are no mistake. The host gets them as
//! properties. A module that is switched off has none.

use std::sync::LazyLock;

use emberlane_common::json::{self, Json};

use crate::{
    document::{Alignment, Direction, EmitFrom, Settings, Shape, ShapeKind, SheetMode, SimulationSpace},
    serial::Serial,
};

static DEFAULTS: LazyLock<Json> = LazyLock::new(|| Settings::default().write());

/// The path and the JSON text of each that does not have its default.
pub(super) fn values(settings: &Settings) -> Vec<(&'static str, String)> {
    let written = settings.write();
    let unread = is_read(settings).into_iter().filter(|(_, is_read)| !is_read);
    let values = unread.filter_map(|(path, _)| {
        let [own, default] = [&written, &DEFAULTS].map(|all| path.split('.').try_fold(all, Json::get));
        Some((path, json::print(own.filter(|_| own != default)?).trim_end().to_owned()))
    });
    values.collect()
}

/// Each value that only some modes read, and whether these do.
fn is_read(settings: &Settings) -> Vec<(&'static str, bool)> {
    let Settings { emission, shape, texture_sheet: sheet, collision, renderer, .. } = settings;
    let turns = *renderer.alignment == Alignment::Rotation;
    let mut all = vec![
        ("prewarm", *settings.looping),
        ("initial.inheritVelocity", *settings.simulation_space == SimulationSpace::World),
        ("initial.rotation", turns),
        ("initial.angularVelocity", turns),
        ("initial.alignToDirection", turns),
    ];
    if *emission.enabled {
        all.push(("emission.bursts", emission.bursts.iter().all(|burst| *burst.time < *settings.duration)));
    }
    if *shape.enabled {
        all.extend(of_shape(shape));
    }
    if *settings.rotation_over_lifetime.enabled {
        all.extend([
            ("rotationOverLifetime.enabled", turns),
            ("rotationOverLifetime.angularVelocity", turns),
            ("rotationOverLifetime.overLifetime", turns),
        ]);
    }
    if *sheet.enabled {
        let by_life = *sheet.mode == SheetMode::OverLifetime;
        all.extend([("textureSheet.cycles", by_life), ("textureSheet.framesPerSecond", !by_life)]);
    }
    if *collision.enabled {
        let rebounds = !*collision.kill_on_collision;
        all.extend([
            ("collision.groundOffset", *collision.ground_plane),
            ("collision.groundAngle", *collision.ground_plane),
            ("collision.layerMask", *collision.world_colliders),
            ("collision.bounce", rebounds),
            ("collision.friction", rebounds),
            ("collision.lifetimeLoss", rebounds),
        ]);
    }
    if *renderer.enabled {
        let stretches = *renderer.alignment == Alignment::Stretch;
        all.extend([
            ("renderer.builtInTexture", renderer.texture.is_none()),
            ("renderer.stretchSpeedScale", stretches),
            ("renderer.stretchLengthScale", stretches),
        ]);
    }
    all
}

fn of_shape(shape: &Shape) -> [(&'static str, bool); 12] {
    use ShapeKind::{Circle, Cone, Line, Point, Polygon, Rectangle, Tile};
    let (kind, direction) = (*shape.kind, *shape.direction);
    let is_natural = direction == Direction::Shape;
    [
        ("shape.emitFrom", matches!(kind, Rectangle | Circle | Tile | Polygon)),
        ("shape.radius", matches!(kind, Circle | Cone)),
        ("shape.innerRadius", kind == Circle && *shape.emit_from == EmitFrom::Volume),
        ("shape.arc", kind == Circle),
        ("shape.size", matches!(kind, Line | Rectangle)),
        ("shape.coneAngle", kind == Cone && is_natural),
        ("shape.tile", kind == Tile),
        ("shape.cellSize", kind == Tile),
        ("shape.points", kind == Polygon),
        ("shape.rotation", kind != Point || is_natural),
        ("shape.angle", direction == Direction::Fixed || kind == Cone || kind == Point && is_natural),
        ("shape.spread", direction != Direction::Random),
    ]
}
