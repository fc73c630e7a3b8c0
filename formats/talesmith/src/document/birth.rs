//! When, where and how particles start.

use std::f32::consts::{FRAC_PI_2, TAU};

use super::{Color, ColorRange, Range, Vector};
use crate::serial::{object, words};

object! {
    /// When particles are born.
    Emission {
        /// Whether the emitter emits by itself. If not, there are only the births that the host asks for.
        "enabled" enabled: bool = true,
        /// Births a second.
        "rateOverTime" rate_over_time: f32 = 10.0,
        /// Births for each pixel that the emitter moves.
        "rateOverDistance" rate_over_distance: f32 = 0.0,
        /// Births at set moments of each cycle.
        "bursts" bursts: Vec<Burst> = Vec::new(),
    }
}

object! {
    /// Many births at once.
    Burst {
        /// The first firing's moment in the cycle.
        "time" time: f32 = 0.0,
        /// Births in each firing.
        "count" count: Range = Range::new(10.0, 10.0),
        /// The number of firings. With 0 they go on to the cycle's end.
        "cycles" cycles: i32 = 1,
        /// Seconds between firings.
        "interval" interval: f32 = 0.1,
        /// The chance of each firing, from 0 to 1.
        "probability" probability: f32 = 1.0,
    }
    // Even `{}` is a whole burst, and many times its size when it is written.
    max_items emberlane::limits::MAX_ROWS;
}

object! {
    /// Where particles start, and which way they leave.
    Shape {
        /// Whether the shape is used. If not, particles start at the emitter.
        "enabled" enabled: bool = true,
        /// The kind of region.
        "kind" kind: ShapeKind = ShapeKind::Point,
        /// Whether particles start inside the region or on its outline.
        "emitFrom" emit_from: EmitFrom = EmitFrom::Volume,
        /// A circle's radius, or half of a cone's base.
        "radius" radius: f32 = 16.0,
        /// The radius of the hole in a circle.
        "innerRadius" inner_radius: f32 = 0.0,
        /// The angle of the part of a circle that is used.
        "arc" arc: f32 = TAU,
        /// A rectangle's width and height. X is also a line's length.
        "size" size: Vector = Vector::new(32.0, 32.0),
        /// A cone's whole opening.
        "coneAngle" cone_angle: f32 = 0.5,
        /// A tile's outline.
        "tile" tile: Tile = Tile::HexPointyTop,
        /// A tile's width and height.
        "cellSize" cell_size: Vector = Vector::new(64.0, 64.0),
        /// A polygon's corners.
        "points" points: Vec<Vector> = Vec::new(),
        /// Moves the region.
        "offset" offset: Vector = Vector::new(0.0, 0.0),
        /// Turns the region, before `offset` moves it.
        "rotation" rotation: f32 = 0.0,
        /// What decides the way that particles leave.
        "direction" direction: Direction = Direction::Fixed,
        /// The fixed direction, and that of a point or a cone.
        "angle" angle: f32 = -FRAC_PI_2,
        /// The width of a random turn of the direction.
        "spread" spread: f32 = 0.0,
        /// The radius of a random move of the start.
        "randomizePosition" randomize_position: f32 = 0.0,
    }
}

words! {
    /// The region in which particles start.
    ShapeKind {
        Point = "point", Line = "line", Rectangle = "rectangle", Circle = "circle", Cone = "cone",
        Tile = "tile", Polygon = "polygon"
    }
}

words! {
    /// Which part of a region is used.
    EmitFrom { Volume = "volume", Edge = "edge" }
}

words! {
    /// The cell of a grid.
    Tile { HexPointyTop = "hexPointyTop", HexFlatTop = "hexFlatTop", Square = "square" }
}

words! {
    /// What decides the way that particles leave.
    Direction { Shape = "shape", Fixed = "fixed", Random = "random" }
}

object! {
    /// What each particle draws at birth.
    Initial {
        /// Seconds from birth to death.
        "lifetime" lifetime: Range = Range::new(1.0, 1.5),
        /// Speed, in pixels a second.
        "speed" speed: Range = Range::new(50.0, 100.0),
        /// The side of the particle's square.
        "size" size: Range = Range::new(8.0, 16.0),
        /// The particle's angle.
        "rotation" rotation: Range = Range::new(0.0, 0.0),
        /// Spin, in radians a second.
        "angularVelocity" angular_velocity: Range = Range::new(0.0, 0.0),
        /// The particle's tint.
        "color" color: ColorRange = ColorRange::constant(Color::WHITE),
        /// Whether the direction in which a particle leaves is added to its angle.
        "alignToDirection" align_to_direction: bool = false,
        /// The share of the emitter's velocity that a particle takes along.
        "inheritVelocity" inherit_velocity: f32 = 0.0,
    }
}
