//! Settings of emitters and links that do nothing.

use emberlane::effect::{
    Action, Burst, Direction, Emitter, Expiry, Facing, Geometry, Link, Pool, Response, Shape, Surface,
    Trigger, Variable,
};
use emberlane_common::Code;

use super::{Row, changed, has_life};

pub(super) fn of_emitter(emitter: &Emitter, row: &mut Row<'_, '_>) {
    let (plain, pool) = (Emitter::new(0), &row.effect.pools[emitter.pool]);
    // In version 1 a `speed_scale` of 0 may have cancelled a speed that is there.
    let is_at_rest = emitter.speed == 0.0 && !(row.is_old && row.item.get("speed").is_some());
    // Importers state a plain direction for particles at rest too.
    if is_at_rest && matches!(emitter.direction, Direction::Cone { .. }) && !shows_launch(pool) {
        row.needs(["direction"], "speed");
    }
    if pool.guide.is_some() {
        let launch = changed!(emitter, plain; speed, velocity, inherit_velocity);
        row.ignores(launch, "on particles that a guide places", "remove the pool's `guide`");
    }
    match &emitter.shape {
        Shape::Points { points, .. } | Shape::Polyline(points) if points.is_empty() => {
            row.ignores(["shape"], "with no points", "list some");
        }
        Shape::Triangles(triangles) if triangles.is_empty() => {
            row.ignores(["shape"], "with no triangles", "list some")
        }
        _ => {}
    }
    if emitter.on_signal.as_ref().is_some_and(|burst| burst.signals.is_empty()) {
        row.needs(["on_signal"], "on_signal.signals");
    }
    if emitter.keep.as_ref().and_then(|count| count.as_constant()).is_some_and(|count| count < 1.0) {
        row.ignores(["keep"], "below 1", "raise it");
    }
    let duration = emitter.cycle.map_or(row.effect.duration, |cycle| cycle.duration);
    for (index, burst) in emitter.bursts.iter().enumerate() {
        of_burst(burst, &format!("bursts.{index}"), duration, row);
    }
}

fn of_burst(burst: &Burst, path: &str, duration: f32, row: &mut Row<'_, '_>) {
    row.share(&format!("{path}.probability"), burst.probability);
    if burst.time > duration {
        let message = format_args!("this burst comes after the timeline's {duration} s");
        row.warn(Code::NO_EFFECT, &format!("{path}.time"), message, "lower `time`, or raise `duration`");
    }
    if burst.count == 0.0 || burst.firings == 0 || burst.probability <= 0.0 {
        let help = "raise its `count`, `firings` or `probability` above 0, or remove it";
        row.warn(Code::NO_EFFECT, path, "this burst makes nothing", help);
    } else if burst.firings == 1 && burst.interval != Burst::new(0.0, 1).interval {
        row.needs([format!("{path}.interval")], "firings");
    } else if burst.firings > 1 && burst.time + burst.interval >= duration {
        let reason = format!("when the second would come after the timeline's {duration} s");
        row.ignores([format!("{path}.firings")], &reason, "lower `interval`, raise `duration`");
    }
}

/// Whether a particle's look follows the direction in which it leaves, even at no speed.
fn shows_launch(pool: &Pool) -> bool {
    let mut values = pool.birth.iter().map(|assignment| &assignment.value).chain(pool.life.as_deref());
    values.any(|value| value.reads(Variable::LaunchAngle))
        || matches!(pool.draw.geometry, Geometry::Sprite(sprite) if matches!(sprite.facing, Facing::AlongLaunch { .. }))
}

pub(super) fn of_link(link: &Link, row: &mut Row<'_, '_>) {
    row.share("probability", link.probability);
    let pool = &row.effect.pools[link.pool];
    let kills = |surface: &Surface| surface.rebound.as_ref().is_none_or(|rebound| rebound.least_speed > 0.0);
    let collides = pool.colliders.iter().any(|collider| collider.response == Response::Kill)
        || pool.surfaces.iter().any(kills);
    let is_killed = pool.step.kill != false.into() || pool.sink.is_some() || !pool.custom.is_empty();
    let times_out = (has_life(pool) && pool.expiry == Expiry::Die) || is_killed;
    let (why, help) = match link.trigger {
        _ if link.probability <= 0.0 => ("its `probability` is 0", "raise that"),
        _ if matches!(&link.action, Action::Emit { count, .. } if *count == 0.0) => {
            ("its `count` is 0", "raise that")
        }
        _ if link.condition == false.into() => ("its `if` is false", "remove that"),
        Trigger::Collision if !collides => (
            "no particle of its pool dies in a collision",
            "give the pool a collider with `response = \"kill\"`, or a surface with no `rebound`",
        ),
        Trigger::TimeOut | Trigger::Death if !(times_out || (collides && link.trigger == Trigger::Death)) => {
            ("no particle of its pool dies of age", "give the pool a `life`, with `expiry = \"die\"`")
        }
        _ => return,
    };
    row.warn(Code::NO_EFFECT, "trigger", format_args!("this link never acts, since {why}"), help);
}
