//! The two modes of motion.
//!
//! Both measure from where the emitter was at a particle's birth. In a local pool that is the origin. In the world,
//! the attribute `arm` holds the way from there to the particle, which stays right when the host shifts its origin.

use emberlane::effect::{Assignment, Direction, Emitter, Expr, Interval, Pool, Shape, Space};
use emberlane::glam::Vec3;
use emberlane::limits::MIN_MAGNITUDE;
use emberlane_common::{Field, Report};

use super::FRAME_RATE;
use super::draws::{DEGREE, ZERO, ends, finish_of, kept, scale};
use crate::document::{Document, Gravity, Mode, Radius};

const ARM: &str = "arm";

/// Returns the effect's `engine_step`, if it needs one.
pub(super) fn lower(
    document: &Document,
    emitter: &mut Emitter,
    pool: &mut Pool,
    report: &mut Report<'_>,
) -> Option<f32> {
    let sign = if document.is_flipped { -1.0 } else { 1.0 };
    match &document.mode {
        Mode::Gravity(mode) => {
            launch(document, mode, sign, emitter, report);
            accelerate(mode, sign, pool, report);
        }
        Mode::Radius(mode) => circle(document, mode, sign, pool, report),
    }
    (pool.step.force != 0.0).then_some(FRAME_RATE.recip() as f32)
}

/// A flip moves a particle against its velocity, which is as if its speed and all its accelerations were negated.
fn launch(document: &Document, mode: &Gravity, sign: f64, emitter: &mut Emitter, report: &mut Report<'_>) {
    let half_extents = vector(&mode.half_extents, 1.0, report).abs();
    if half_extents != Vec3::ZERO {
        emitter.shape = Shape::Box { half_extents: half_extents.into() };
    }
    let (speed, angle) = (ends(&mode.speed, sign, report), ends(&document.angle, DEGREE, report));
    if speed == ZERO {
        return;
    }
    emitter.speed = speed.into();
    emitter.direction = Direction::along(if angle.min == angle.max {
        let (sin, cos) = libm::sincos(*document.angle.value * DEGREE);
        Vec3::new(cos as f32, sin as f32, 0.0)
            .map(|it| if it.abs() < MIN_MAGNITUDE { 0.0 } else { it })
            .into()
    } else {
        Expr::<Vec3>::from(Vec3::X).rotate(Vec3::Z, angle)
    });
    if mode.rotation_is_direction && !is_forward(mode) {
        // `launch_angle` shares the draw.
        emitter.speed = emitter.speed.clone().named("speed");
    }
}

/// The radians of a particle's launch velocity before any flip, from −π to π. It is known only at the birth.
pub(super) fn launch_angle(document: &Document, mode: &Gravity, report: &mut Report<'_>) -> Expr {
    if is_forward(mode) {
        return Expr::launch_angle();
    }
    // The emitter's draw, whose ends a flip has swapped.
    let speed = ends(&mode.speed, 1.0, report);
    let speed = if document.is_flipped { Interval::new(speed.max, speed.min) } else { speed };
    let part = |of_unit: Expr| Expr::from(speed).named("speed") * of_unit;
    part(Expr::launch_angle().sin()).atan2(part(Expr::launch_angle().cos()))
}

/// Whether every draw of the speed is positive.
fn is_forward(Gravity { speed, .. }: &Gravity) -> bool {
    *speed.value > speed.variance.abs()
}

fn accelerate(mode: &Gravity, sign: f64, pool: &mut Pool, report: &mut Report<'_>) {
    let gravity = vector(&mode.gravity, sign, report);
    let gravity = if gravity == Vec3::ZERO { gravity.into() } else { in_frame(gravity.into(), pool) };
    let [radial, tangential] = [&mode.radial, &mode.tangential].map(|it| ends(it, sign, report));
    if [radial, tangential] == [ZERO; 2] {
        pool.step.force = gravity;
        return;
    }
    let is_box = mode.half_extents.iter().any(|half| **half != 0.0);
    let outward = match pool.space {
        Space::Local => Expr::position(),
        _ if is_box => arm(Expr::position() - Expr::placed(0.0), pool),
        _ => arm(Vec3::ZERO.into(), pool),
    };
    let (outward, mut pulls) = (outward.normalize(), Vec::new());
    if radial != ZERO {
        pulls.push(Expr::<Vec3>::from(radial) * outward.clone());
    }
    if tangential != ZERO {
        let axis = match pool.space {
            Space::Local => Vec3::Z.into(),
            // A mirrored instance swirls the other way.
            _ => kept(
                "axis",
                in_frame(Vec3::X.into(), pool).cross(in_frame(Vec3::Y.into(), pool)).normalize(),
                pool,
            ),
        };
        pulls.push(Expr::<Vec3>::from(tangential) * axis.cross(outward));
    }
    pool.step.force = Expr::sum([gravity, Expr::product([Expr::sum(pulls), scale(pool).into()])]);
}

/// In each step a particle gets the velocity that takes it to its place on the circle.
fn circle(document: &Document, mode: &Radius, sign: f64, pool: &mut Pool, report: &mut Report<'_>) {
    let mut drawn =
        |name, ends: Interval| if ends.min == ends.max { ends.into() } else { kept(name, ends.into(), pool) };
    let start = drawn("start_radius", ends(&mode.radius.start, 1.0, report));
    let bearing = drawn("bearing", ends(&document.angle, sign * DEGREE, report));
    let finish = finish_of(&mode.radius, document).map(|it| Expr::from(ends(it, 1.0, report)));
    let radius =
        finish.filter(|it| *it != start).map_or(start.clone(), |it| start.clone().mix(it, Expr::t()));
    let angle = match ends(&mode.turning, sign * DEGREE, report) {
        ZERO => bearing.clone(),
        turning => Expr::sum([bearing.clone(), Expr::from(turning) * Expr::age()]),
    };
    // The engines put a particle opposite its angle.
    let [first, now] = [(start, bearing), (radius, angle)].map(|(radius, angle): (Expr, Expr)| {
        in_frame(Expr::<Vec3>::from(Vec3::NEG_X).rotate(Vec3::Z, angle) * radius, pool)
    });
    let (first, before) = match pool.space {
        Space::Local => (first, Expr::position()),
        _ => (Expr::position() + arm(first, pool), Expr::attribute(ARM)),
    };
    pool.birth.push(Assignment::new("position", first));
    pool.step.velocity = Some((now - before) / Expr::dt());
}

/// Declares the arm, which starts as `first` and moves with the particle.
fn arm(first: Expr<Vec3>, pool: &mut Pool) -> Expr<Vec3> {
    let arm = kept(ARM, first, pool);
    pool.step.attributes.push(Assignment::new(ARM, arm.clone() + Expr::velocity() * Expr::dt()));
    arm
}

/// A vector along the instance's axes, in the pool's space.
fn in_frame(vector: Expr<Vec3>, pool: &Pool) -> Expr<Vec3> {
    if pool.space == Space::Local { vector } else { Expr::placed(vector) - Expr::placed(0.0) }
}

fn vector(parts: &[Field<f64>; 2], factor: f64, report: &mut Report<'_>) -> Vec3 {
    let [x, y] = parts.map(|part| report.bounded(&part, *part * factor) + 0.0);
    Vec3::new(x, y, 0.0)
}
