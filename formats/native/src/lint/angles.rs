//! Degrees where radians are read.

use emberlane::effect::{Direction, Emitter, Facing, Formula, Geometry, Node, Pool, Shape, Term};
use emberlane_common::Code;

use super::{Row, follow, plain_numbers};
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
    if let Direction::Cone { angle, .. } = &emitter.direction {
        row.angle("direction.cone.angle", angle, TILT);
    }
    if let Shape::Arc { angle, .. } = &emitter.shape {
        row.radians(
            "shape.arc.angle",
            [&angle.min, &angle.max].into_iter().flat_map(|end| end.as_constant()),
            ANGLE,
        );
    }
}

pub(super) fn of_pool(pool: &Pool, row: &mut Row<'_, '_>) {
    row.angle("look.angle", &pool.look.angle, ANGLE);
    row.angle("look.spin", &pool.look.spin, RATE);
    row.angle("look.rotation", &pool.look.rotation, ANGLE);
    pool.drift.iter().for_each(|drift| row.angle("drift.orbital", &drift.orbital, RATE));
    if let Geometry::Sprite(sprite) = pool.draw.geometry
        && let Facing::AlongLaunch { dead_angle, .. } = sprite.facing
    {
        // From a right angle on, it hides the sprite from every side.
        row.radians("draw.geometry.sprite.facing.along_launch.dead_angle", [dead_angle], |angle| {
            angle >= 2.0
        });
    }
}

pub(super) fn of_node(node: &Node, row: &mut Row<'_, '_>) {
    if node.rotation.to_array().into_iter().any(ANGLE) {
        let help = "for an angle θ about a unit axis, write the axis times sin(θ/2), and then cos(θ/2)";
        row.warn(DEGREES, "rotation", "`rotation` is a quaternion, but seems to hold degrees", help);
    }
}

impl Row<'_, '_> {
    fn radians(&mut self, path: &str, angles: impl IntoIterator<Item = f32>, seems_degrees: Test) {
        if let Some(angle) = angles.into_iter().find(|&angle| seems_degrees(angle)) {
            self.warn_if_bare(follow(self.item, path).0, path, angle, &format!("write `\"{angle} deg\"`"));
        }
    }

    fn angle(&mut self, path: &str, formula: &Formula, seems_degrees: Test) {
        let [Term::Parameter(index)] = formula.0[..] else {
            return self.radians(path, plain_numbers(formula), seems_degrees);
        };
        let (name, angle) = (&*self.effect.parameters[index].name, self.effect.parameters[index].initial);
        let mut rows = self.tree.get("parameters").into_iter().flat_map(Item::items);
        if seems_degrees(angle)
            && let Some(item) = rows.find(|row| row.get("name").and_then(Item::as_text) == Some(name))
        {
            self.warn_if_bare(item, path, angle, &format!("write `\"{angle} deg\"`, and set it in radians"));
        }
    }

    /// An angle that `item` gives in degrees is meant, however large.
    fn warn_if_bare(&mut self, item: &Item, path: &str, angle: f32, help: &str) {
        let digits = angle.abs().to_string();
        let is_in = |text: &str| text.contains(&digits) && !text.contains("deg") && !text.contains('°');
        if let Some(number) =
            item.find(&|item| item.as_float() == Some(angle) || item.as_text().is_some_and(is_in))
        {
            let (key, degrees) = (path.rsplit('.').next().unwrap_or(path), angle.to_degrees());
            let message = format_args!("`{key}` is in radians, so {angle} is {degrees:.0} degrees");
            self.report.warn(DEGREES, number.span, message).help(format_args!("for degrees, {help}"));
        }
    }
}
