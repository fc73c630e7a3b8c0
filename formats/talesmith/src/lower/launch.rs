//! A particle's starting point and velocity, as expressions.

use std::f32::consts::TAU;

use emberlane::{
    effect::{Direction, Emitter, Expr, Interval, Shape},
    glam::{Vec2, Vec3},
};

/// Where particles start and how they leave, in the emitter's frame.
#[derive(Clone)]
pub(super) struct Launch {
    pub shape: Shape,
    /// Multiplies the point of the shape, once the direction has been taken from it.
    pub scale: Vec2,
    /// Is added to the point after `scale`, in pixels.
    pub offset: Vec2,
    /// The radius in pixels of a disc, a uniform point of which is added.
    pub scatter: f32,
    pub aim: Aim,
    /// Turns the direction by up to half of this either way, in radians.
    pub spread: f32,
    /// Pixels a second.
    pub speed: Interval,
}

/// Which way particles leave.
#[derive(Clone, Copy)]
pub(super) enum Aim {
    Along(Vec2),
    /// From the origin through the point of the shape.
    Outward,
    /// Square to a polyline.
    Across,
    /// At radians that run evenly from one end to the other along a polyline. With another shape they are drawn.
    Fan(Interval),
}

impl Launch {
    /// From the origin, at rest.
    pub fn new(aim: Aim) -> Self {
        let speed = Interval::constant(0.0);
        Self {
            shape: Shape::Point,
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            scatter: 0.0,
            aim,
            spread: 0.0,
            speed,
        }
    }

    pub fn apply(self, emitter: &mut Emitter) {
        (emitter.position, emitter.direction) = (self.position(), self.direction());
        (emitter.shape, emitter.speed) = (self.shape, self.speed.into());
    }

    fn position(&self) -> Expr<Vec3> {
        let scale = if self.shape == Shape::Point { Vec3::ONE } else { self.scale.extend(1.0) };
        let point =
            Expr::sum([Expr::product([Expr::shape_point(), scale.into()]), self.offset.extend(0.0).into()]);
        if self.scatter == 0.0 {
            return point;
        }
        let distance = draw("scatter_a").sqrt() * self.scatter;
        point + Expr::vec(distance, 0.0, 0.0).rotate(Vec3::Z, draw("scatter_b") * TAU)
    }

    fn direction(&self) -> Direction {
        let spread = if self.spread == 0.0 { 0.0.into() } else { (draw("spread") - 0.5) * self.spread };
        let (axis, angle) = match self.aim {
            Aim::Along(axis) if self.spread == 0.0 => return Direction::along(axis.extend(0.0)),
            Aim::Outward if self.spread == 0.0 => return Direction::Outward,
            Aim::Across if self.spread == 0.0 => return Direction::Normal,
            Aim::Along(axis) => (axis.extend(0.0).into(), spread),
            Aim::Outward => (Expr::shape_point(), spread),
            Aim::Across => (Expr::shape_normal(), spread),
            Aim::Fan(Interval { min, max }) => {
                let share = draw(if matches!(self.shape, Shape::Polyline(_)) { "along" } else { "azimuth" });
                let fan = if min == max { min.into() } else { Expr::<f32>::from(min).mix(max, share) };
                (Vec3::X.into(), Expr::sum([fan, spread]))
            }
        };
        Direction::Along(axis.rotate(Vec3::Z, angle))
    }
}

fn draw(name: &str) -> Expr {
    Expr::rand().named(name)
}
