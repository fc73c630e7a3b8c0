//! Settings of emitters and links that do nothing.

use emberlane::effect::{
    Action, Burst, Direction, Emitter, Expiry, Facing, Geometry, Interval, Link, Pool, Response, Shape,
    Surface, Trigger,
};
use emberlane_common::Code;

use super::{Row, changed};

const NONE: Interval = Interval::constant(0.0);

pub(super) fn of_emitter(emitter: &Emitter, row: &mut Row<'_, '_>) {
    let (plain, pool) = (Emitter::new(0), &row.effect.pools[emitter.pool]);
    if emitter.rate == 0.0 {
        row.needs(changed!(emitter, plain; rate_scale), "rate");
    }
    if emitter.speed == NONE {
        row.needs(changed!(emitter, plain; speed_scale), "speed");
        if emitter.speed_offset == 0.0 && !shows_launch(pool) {
            // Importers state a plain direction for particles at rest too.
            let scatters = matches!(emitter.direction, Direction::ConeByAngle { .. } | Direction::Fan(_));
            row.needs(changed!(emitter, plain; spread).chain(scatters.then_some("direction")), "speed");
        }
    }
    if pool.guide.is_some() {
        let launch = changed!(emitter, plain; speed, speed_offset, velocity, inherit_velocity);
        row.ignores(launch, "on particles that a guide places", "remove the pool's `guide`");
    }
    match &emitter.shape {
        Shape::Point => row.needs(changed!(emitter, plain; shape_scale), "shape"),
        Shape::Points { points, .. } | Shape::Polyline(points) if points.is_empty() => {
            row.ignores(["shape"], "with no points", "list some");
        }
        Shape::Triangles(triangles) if triangles.is_empty() => {
            row.ignores(["shape"], "with no triangles", "list some")
        }
        _ => {}
    }
    if emitter.volley.as_ref().is_some_and(|volley| volley.signals.is_empty()) {
        row.needs(["volley"], "volley.signals");
    }
    if emitter
        .upkeep
        .is_some_and(|upkeep| upkeep.gate.as_constant().is_some_and(|gate| gate < upkeep.threshold))
    {
        row.ignores(
            ["upkeep"],
            "while its `gate` is below its `threshold`",
            "name a parameter as the `gate`",
        );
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
    if (burst.count == 0 && burst.extra == NONE) || burst.firings == 0 || burst.probability <= 0.0 {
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
    pool.look.align_to_launch
        || matches!(pool.draw.geometry, Geometry::Sprite(sprite) if matches!(sprite.facing, Facing::AlongLaunch { .. }))
}

pub(super) fn of_link(link: &Link, row: &mut Row<'_, '_>) {
    row.share("probability", link.probability);
    let pool = &row.effect.pools[link.pool];
    let kills = |surface: &Surface| surface.rebound.is_none_or(|rebound| rebound.least_speed > 0.0);
    let collides = pool.colliders.iter().any(|collider| collider.response == Response::Kill)
        || pool.surfaces.iter().any(kills);
    let has_life = pool.life.is_some() || pool.shared_life.is_some();
    let times_out =
        (has_life && pool.expiry == Expiry::Die) || pool.sink.is_some() || !pool.custom.is_empty();
    let (why, help) = match link.trigger {
        _ if link.probability <= 0.0 => ("its `probability` is 0", "raise that"),
        _ if matches!(link.action, Action::Emit { count: 0, .. }) => ("its `count` is 0", "raise that"),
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
