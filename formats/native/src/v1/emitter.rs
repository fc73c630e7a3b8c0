//! An emitter's schedule, shape and launch.

use core::f32::consts::TAU;

use emberlane::effect::{self as new, Expr, Interval, SignalBurst};
use emberlane::glam::Vec3;
use emberlane::limits::{MAX_MAGNITUDE, MIN_MAGNITUDE};

use super::carry_over;
use super::model::{Burst, Direction, Emitter, Shape, Upkeep, Value};
use super::terms::{chance, draw, fits, mixed, product};

impl Emitter {
    pub fn upgrade(mut self) -> new::Emitter {
        let mut emitter = new::Emitter::new(self.pool);
        self.scale_box();
        (emitter.rate, emitter.position) = (self.rate(), self.position());
        (emitter.direction, emitter.speed) = (self.direction(), self.speed());
        (emitter.rate_by_distance, emitter.velocity) = (self.rate_by_distance.into(), self.velocity.into());
        emitter.bursts = self.bursts.iter().map(Burst::upgrade).collect();
        emitter.keep = self.upkeep.map(Upkeep::upgrade);
        emitter.on_signal = self.volley.map(|volley| {
            let mut burst = SignalBurst::new(volley.signals, volley.count);
            burst.blast = volley.blast;
            burst
        });
        emitter.shape = self.shape.upgrade();
        carry_over!(self => emitter: node, cycle, waits_for, fill, scales_velocity, inherit_velocity);
        emitter
    }

    /// A rate of 1 stays in front of its scale, since only the left side is integrated over its keys.
    fn rate(&self) -> Expr {
        let (rate, scale) = (Expr::<f32>::from(self.rate), Expr::<f32>::from(self.rate_scale));
        match (rate.as_constant(), scale.as_constant()) {
            (Some(..0.0), _) | (_, Some(1.0)) => rate,
            (_, Some(..=0.0)) => scale,
            (Some(0.0), _) => rate,
            (None, None) => rate.max(0.0) * scale.max(0.0),
            _ => rate * scale,
        }
    }

    /// Puts a constant scale into a box, unless the direction is taken from the unscaled point.
    fn scale_box(&mut self) {
        let looks_at_point = matches!(self.direction, Direction::Outward | Direction::Across);
        if let (Shape::Box { half_extents }, [Some(x), Some(y), Some(z)], false) =
            (&mut self.shape, self.shape_scale.map(Value::constant), looks_at_point)
            && let scaled = *half_extents * Vec3::new(x, y, z)
            && scaled.to_array().into_iter().all(fits)
        {
            (*half_extents, self.shape_scale) = (scaled, [Value::Constant(1.0); 3]);
        }
    }

    fn position(&self) -> Expr<Vec3> {
        let [scale, offset] = [self.shape_scale, self.shape_offset].map(|[x, y, z]| Expr::vec(x, y, z));
        let point = product([Expr::shape_point(), scale]);
        let scattered = (self.scatter != 0.0).then(|| {
            let distance = product([chance("scatter_a").sqrt(), self.scatter.into()]);
            Expr::vec(distance, 0.0, 0.0).rotate(Vec3::Z, Expr::<f32>::from(TAU) * chance("scatter_b"))
        });
        let point = (!matches!(self.shape, Shape::Point)).then_some(point);
        match Expr::sum([point, Some(offset), scattered].into_iter().flatten()) {
            origin if origin == 0.0 && matches!(self.shape, Shape::Point) => Expr::shape_point(),
            position => position,
        }
    }

    fn direction(&self) -> new::Direction {
        let is_polyline = matches!(self.shape, Shape::Polyline(_));
        let spread = product([chance("spread") - 0.5, self.spread.into()]);
        let turned = |direction: Expr<Vec3>, angle| new::Direction::along(direction.rotate(Vec3::Z, angle));
        let direction = match self.direction {
            Direction::Fan(Interval { min, max }) => {
                let angle = mixed([min, max], if is_polyline { "along" } else { "azimuth" });
                return turned(Vec3::X.into(), Expr::sum([angle, spread]));
            }
            Direction::Along(axis) if spread == 0.0 => return new::Direction::along(axis),
            Direction::ConeByAngle { axis, angle } if spread == 0.0 => {
                return new::Direction::cone(axis, angle);
            }
            Direction::Across if spread == 0.0 && is_polyline => return new::Direction::Normal,
            Direction::Outward | Direction::Across if spread == 0.0 => return new::Direction::Outward,
            Direction::Along(axis) => or_up(axis).into(),
            Direction::ConeByAngle { axis, angle } => in_cone(or_up(axis), angle),
            Direction::Across if is_polyline => Expr::shape_normal(),
            Direction::Outward | Direction::Across => {
                let (point, any) = (Expr::shape_point, Expr::rand_direction().named("direction"));
                let is_origin = matches!(self.shape, Shape::Point);
                if is_origin { any } else { Expr::select(point().length().greater(0.0), point(), any) }
            }
        };
        turned(direction, spread)
    }

    fn speed(&self) -> Expr {
        if let (Some(scale), Some(offset)) = (self.speed_scale.constant(), self.speed_offset.constant())
            && let [min, max] = [self.speed.min, self.speed.max].map(|end| end * scale + offset)
            && fits(min)
            && fits(max)
        {
            return Interval::new(min, max).into();
        }
        Expr::sum([product([self.speed.into(), self.speed_scale.into()]), self.speed_offset.into()])
    }
}

/// An axis of zero meant +Y, which it does not in `rotate`.
fn or_up(axis: Vec3) -> Vec3 {
    if axis.abs().cmplt(Vec3::splat(MIN_MAGNITUDE)).all() { Vec3::Y } else { axis }
}

/// The direction that a cone gives a particle: its axis, tilted and then turned about itself.
fn in_cone(axis: Vec3, angle: Value) -> Expr<Vec3> {
    let unit = axis.normalize_or(Vec3::Y);
    let hinge = unit.cross(unit.cross(if unit.z.abs() < 0.9 { Vec3::Z } else { Vec3::X })) + Vec3::ZERO;
    let tilt = match angle {
        Value::Constant(angle) => draw(Interval::new(0.0, angle), "tilt"),
        Value::Parameter(_) => chance("tilt") * angle,
    };
    Expr::<Vec3>::from(axis).rotate(hinge, tilt).rotate(axis, Expr::<f32>::from(TAU) * chance("azimuth"))
}

impl Burst {
    fn upgrade(&self) -> new::Burst {
        let (mut burst, Interval { min, max }) = (new::Burst::new(self.time, self.count), self.extra);
        burst.count = if min == max && min != 0.0 && self.count as f32 + min <= 0.5 {
            // It makes nothing, but a plain 0 would lose its place among the schedules, and the later ones their draws.
            Expr::rand() * 0.25
        } else if min == max && fits(min) {
            (self.count as f32 + min).clamp(0.0, MAX_MAGNITUDE).into()
        } else {
            Expr::sum([burst.count, mixed([min, max], "")])
        };
        carry_over!(self => burst: probability, firings, interval);
        burst
    }
}

impl Upkeep {
    fn upgrade(self) -> Expr {
        match self.gate {
            Value::Constant(gate) if gate >= self.threshold => self.count.into(),
            Value::Constant(gate) if gate < self.threshold => 0.0.into(),
            gate => Expr::select(Expr::<f32>::from(gate).greater_or_equal(self.threshold), self.count, 0.0),
        }
    }
}

impl Shape {
    fn upgrade(self) -> new::Shape {
        match self {
            Self::Point => new::Shape::Point,
            Self::Sphere { radius } => new::Shape::Sphere { radius: radius.into() },
            Self::Cylinder { axis, radius, length } => {
                new::Shape::Cylinder { axis: axis.into(), radius: radius.into(), length: length.into() }
            }
            Self::Box { half_extents } => new::Shape::Box { half_extents: half_extents.into() },
            Self::BoxFaces { inner, outer } => {
                new::Shape::BoxFaces { inner: inner.into(), outer: outer.into() }
            }
            Self::Polyline(points) => new::Shape::Polyline(points),
            Self::Sector { radius, angle } => new::Shape::Arc {
                axis: Vec3::Z.into(),
                radius: radius.into(),
                angle: angle.into(),
                steps: 0.0.into(),
            },
            Self::Triangles(triangles) => new::Shape::Triangles(triangles),
            Self::Points { points, in_turn } => new::Shape::Points { points, in_turn },
        }
    }
}
