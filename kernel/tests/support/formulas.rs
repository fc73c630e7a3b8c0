//! Expressions that many tests need, in the forms that importers give them.

use std::f32::consts::TAU;

use emberlane::effect::{Curve, Direction, Expr, Formula, Interval, Look, Pool, Space, Term, Variable};
use emberlane::glam::{Vec3, Vec4};

/// Any variable, as a type that the caller vouches for.
pub fn variable<T>(variable: Variable) -> Expr<T> {
    Expr::new(Formula(vec![Term::Variable(variable)]))
}

/// The particle's draw with this name, between two ends.
pub fn draw(ends: Interval, name: &str) -> Expr {
    Expr::from(ends).named(name)
}

/// Starts at `start`, and gains `rate` each second.
pub fn changing(start: impl Into<Expr>, rate: impl Into<Expr>) -> Expr {
    Expr::sum([start.into(), rate.into() * Expr::age()])
}

/// The size of a sprite that has a height of its own.
pub fn oblong(width: impl Into<Expr>, height: impl Into<Expr>) -> Expr<Vec3> {
    Expr::vec(width, height, 1.0)
}

/// One mix of two colours for each particle.
pub fn tint([first, second]: [Vec4; 2]) -> Expr<Vec4> {
    Expr::<Vec4>::from(first).mix(second, Expr::rand().named("tint"))
}

/// Straight lines over the life between the first and last of three stops, by way of any `middle`.
pub fn ramp([start, halfway, end]: [Expr; 3], first: Expr, middle: Option<Expr>, last: Expr) -> Expr {
    let Some(middle) = middle else { return Expr::t().remap(start, end, first, last) };
    let early = Expr::t().remap(start, halfway.clone(), first, middle.clone());
    Expr::select(Expr::t().less(halfway.clone()), early, Expr::t().remap(halfway, end, middle, last))
}

/// Points a sprite the way that it moves in the XY plane, and multiplies its width by `base` + `per_speed` × speed.
pub fn stretch(look: &mut Look, size: impl Into<Expr>, base: f32, per_speed: f32) {
    let (velocity, size) = (Expr::apparent_velocity, size.into().named("size"));
    let speed = || (velocity() * Vec3::new(1.0, 1.0, 0.0)).length();
    let stretched = size.clone() * (speed() * per_speed + base);
    look.size = oblong(Expr::select(speed().greater(1e-4), stretched, size.clone()), size);
    look.angle = Expr::select(speed().greater(1e-4), velocity().y().atan2(velocity().x()), 0.0);
}

pub fn add_force(pool: &mut Pool, force: impl Into<Expr<Vec3>>) {
    pool.step.force = Expr::sum([pool.step.force.clone(), force.into()]);
}

/// A pull toward a point of the effect's own.
pub fn attractor(center: Vec3, strength: f32) -> Expr<Vec3> {
    Expr::attract(Expr::placed(center), strength)
}

/// A pull toward a node, which scales with the instance in a pool of this space.
pub fn pull(node: usize, strength: impl Into<Expr>, space: Space) -> Expr<Vec3> {
    let scale = if space == Space::Local { 1.0.into() } else { Expr::instance_scale() };
    Expr::attract(Expr::node(node), Expr::product([strength.into(), scale]))
}

/// Waves that stand still.
pub fn still_waves(strength: f32, frequency: f32) -> Expr<Vec3> {
    Expr::waves(strength, frequency, Vec3::ZERO, Vec3::ZERO)
}

pub fn plane_wave(amplitude: Vec3, frequency: Vec3, rate: f32, phase: f32) -> Expr<Vec3> {
    Expr::<Vec3>::from(amplitude) * Expr::wave(frequency, rate, phase)
}

/// A constant force that each particle draws, each axis by itself.
pub fn random_force([x, y, z]: [Interval; 3]) -> Expr<Vec3> {
    Expr::vec(draw(x, "x_1"), draw(y, "y_1"), draw(z, "z_1"))
}

/// A pool's `number`th offset, from 1. Its amplitude and its tempo each vary by up to a share of themselves.
pub fn sway(number: usize, axis: Vec3, curve: Curve, amplitude: f32, tempo: f32) -> Expr<Vec3> {
    let factor =
        |share: f32, name| draw(Interval::new(1.0 - share, 1.0 + share), &format!("{name}_{number}"));
    let clock = Expr::age() * factor(tempo, "life").max(0.05);
    Expr::<Vec3>::from(axis) * (Expr::curve(curve, clock) * factor(amplitude, "size"))
}

/// A uniform point of a disc in the XY plane.
pub fn in_disc(radius: f32) -> Expr<Vec3> {
    let distance = Expr::rand().named("scatter_a").sqrt() * radius;
    Expr::vec(distance, 0.0, 0.0).rotate(Vec3::Z, Expr::rand().named("scatter_b") * TAU)
}

/// In the XY plane, at an angle that the draw with this name picks.
pub fn fan(Interval { min, max }: Interval, draw: &str) -> Direction {
    Direction::Along(
        Expr::<Vec3>::from(Vec3::X)
            .rotate(Vec3::Z, Expr::<f32>::from(min).mix(max, Expr::rand().named(draw))),
    )
}

/// `axis`, turned about Z by up to half of `angle` either way.
pub fn spread(axis: impl Into<Expr<Vec3>>, angle: f32) -> Direction {
    Direction::Along(axis.into().rotate(Vec3::Z, (Expr::rand().named("spread") - 0.5) * angle))
}
