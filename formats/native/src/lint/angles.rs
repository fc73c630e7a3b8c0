//! Degrees where radians are read.

use emberlane::effect::{Direction, Emitter, Facing, Force, Geometry, Interval, Node, Pool, Shape, Value};
use emberlane_common::Code;

use super::{Row, follow};
use crate::text::Item;

const DEGREES: Code = Code::new("degrees");

/// Whether a number of radians is far likelier to be one of degrees.
type Test = fn(f32) -> bool;
/// For an angle that means nothing more past half a turn.
const TILT: Test = |angle| angle.abs() >= 4.0;
/// For an angle of which several turns may be meant, but not as a round number of radians.
const ANGLE: Test = |angle| angle.abs() >= 7.0 && angle % 0.5 == 0.0;
/// For a rate of turn, which is suspect as a round number from seven turns a second.
const RATE: Test = |rate| rate.abs() >= 45.0 && rate % 5.0 == 0.0;

pub(super) fn of_emitter(emitter: &Emitter, row: &mut Row<'_, '_>) {
    row.radians("spread", [emitter.spread], |angle| angle.abs() >= 7.0);
    match emitter.direction {
        Direction::ConeByAngle { angle, .. } => {
            row.driven_radians("direction.cone_by_angle.angle", angle, TILT)
        }
        Direction::Fan(angles) => row.radians("direction.fan", ends(angles), ANGLE),
        _ => {}
    }
    if let Shape::Sector { angle, .. } = emitter.shape {
        row.radians("shape.sector.angle", ends(angle), ANGLE);
    }
}

pub(super) fn of_pool(pool: &Pool, row: &mut Row<'_, '_>) {
    let look = &pool.look;
    row.radians("look.angle", ends(look.angle), ANGLE);
    row.radians("look.angle_curve", look.angle_curve.keys.iter().map(|key| key.value), ANGLE);
    row.radians("look.spin", ends(look.spin), RATE);
    row.driven_radians("look.turn_rate", look.turn_rate, RATE);
    row.radians("drift.orbital", pool.drift.as_ref().map(|drift| drift.orbital), RATE);
    if let Geometry::Sprite(sprite) = pool.draw.geometry
        && let Facing::AlongLaunch { dead_angle, .. } = sprite.facing
    {
        // From a right angle on, it hides the sprite from every side.
        row.radians("draw.geometry.sprite.facing.along_launch.dead_angle", [dead_angle], |angle| {
            angle >= 2.0
        });
    }
    for (index, force) in pool.forces.iter().enumerate() {
        let Force::Turbulence(turbulence) = force else { continue };
        for (number, wave) in turbulence.waves.iter().enumerate() {
            row.radians(&format!("forces.{index}.turbulence.waves.{number}.phase"), [wave.phase], ANGLE);
        }
    }
}

pub(super) fn of_node(node: &Node, row: &mut Row<'_, '_>) {
    if node.rotation.to_array().into_iter().any(ANGLE) {
        let help = "for an angle θ about a unit axis, write the axis times sin(θ/2), and then cos(θ/2)";
        row.warn(DEGREES, "rotation", "`rotation` is a quaternion, but seems to hold degrees", help);
    }
}

fn ends(interval: Interval) -> [f32; 2] {
    [interval.min, interval.max]
}

impl Row<'_, '_> {
    fn radians(&mut self, path: &str, angles: impl IntoIterator<Item = f32>, seems_degrees: Test) {
        if let Some(angle) = angles.into_iter().find(|&angle| seems_degrees(angle)) {
            self.warn_if_bare(follow(self.item, path).0, path, angle, &format!("write `\"{angle} deg\"`"));
        }
    }

    fn driven_radians(&mut self, path: &str, value: Value, seems_degrees: Test) {
        let Value::Parameter(index) = value else {
            return self.radians(path, value.as_constant(), seems_degrees);
        };
        let angle = self.effect.parameters[index].initial;
        if seems_degrees(angle) {
            let item = follow(self.tree, &format!("parameters.{index}.initial")).0;
            self.warn_if_bare(item, path, angle, &format!("write `\"{angle} deg\"`, and set it in radians"));
        }
    }

    /// An angle that `item` gives in degrees is meant, however large.
    fn warn_if_bare(&mut self, item: &Item, path: &str, angle: f32, help: &str) {
        if let Some(number) = item.find(&|item| item.as_float() == Some(angle)) {
            let (key, degrees) = (path.rsplit('.').next().unwrap_or(path), angle.to_degrees());
            let message = format_args!("`{key}` is in radians, so {angle} is {degrees:.0} degrees");
            self.report.warn(DEGREES, number.span, message).help(format_args!("for degrees, {help}"));
        }
    }
}
