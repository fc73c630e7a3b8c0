//! Size, angle and colour.

use std::ops::Mul;

use emberlane::{
    effect::{Assignment, Curve, Expr, Interval, Numeric, Pool, Segment, Space},
    glam::{Vec3, Vec4},
};
use emberlane_common::draw_with_rate;

use super::{
    check::Check,
    curve::{curve, gradient, rgba},
};
use crate::document::{Alignment, Renderer, Settings};

/// Up to this speed, in pixels a second, a particle is neither turned along its velocity nor stretched.
const RESTING_SPEED: f32 = 1e-4;
/// The attribute that keeps what a particle's birth adds to its angle.
const TURN: &str = "turn";

/// A particle's size over its life.
#[derive(Clone)]
pub(super) struct Size {
    /// Pixels.
    pub at_birth: Interval,
    factor: Expr,
    pub stretch: Option<Stretch>,
}

/// Multiplies the width of a particle that points along its velocity by `base` + `per_speed` × its speed.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stretch {
    base: f32,
    pub per_speed: f32,
}

impl Stretch {
    const NONE: Self = Self { base: 1.0, per_speed: 0.0 };
}

impl Size {
    /// This `share` of the size at birth, without its sign.
    pub fn radius(&self, share: f32, space: Space) -> Expr {
        if share == 0.0 {
            return 0.0.into();
        }
        let size = Expr::from(self.at_birth).named("size");
        let size = if self.at_birth.min.min(self.at_birth.max) < 0.0 { size.abs() } else { size };
        Expr::product([size, birth_scale(space), share.into()])
    }

    pub fn into_expr(self, space: Space) -> Expr<Vec3> {
        let size = Expr::product([self.at_birth.into(), self.factor, birth_scale(space)]).into();
        let Some(Stretch { base, per_speed }) = self.stretch.filter(|&it| it != Stretch::NONE) else {
            return size;
        };
        let factor = Expr::sum([flat_speed() * per_speed, base.into()]);
        Expr::product([size, Expr::vec(if_moving(factor, 1.0), 1.0, 1.0)])
    }
}

/// A curve stays within its keys' values and control values.
fn largest_size(at_birth: Interval, factor: &Curve) -> f64 {
    let factors = factor.keys.iter().flat_map(|key| match key.segment {
        Segment::Cubic(first, second) => [key.value, first, second],
        _ => [key.value; 3],
    });
    let factor = factors.map(f32::abs).fold(0.0, f32::max);
    f64::from(at_birth.min.abs().max(at_birth.max.abs())) * f64::from(factor)
}

/// Sets the colour, and the angle of particles that point along their velocity. It returns the size.
pub(super) fn lower(settings: &Settings, Pool { look, .. }: &mut Pool, check: &mut Check<'_>) -> Size {
    let Settings { initial, size_over_lifetime, color_over_lifetime, .. } = settings;
    let at_birth = check.range(&initial.size, Check::number);
    let mut size = Size { at_birth, factor: 1.0.into(), stretch: None };
    if *size_over_lifetime.enabled {
        let factor = curve(&size_over_lifetime.size, check);
        check.report.bounded(&initial.size, largest_size(at_birth, &factor));
        size.factor = factor.into();
    }

    let tints = [initial.color.from, initial.color.to].map(rgba);
    let (color, alpha) = match *color_over_lifetime.enabled {
        true => gradient(&color_over_lifetime.color, check),
        false => (Curve::constant(Vec3::ONE), Curve::constant(1.0)),
    };
    look.color = tinted(color, tints.map(Vec4::truncate)).into();
    look.alpha = tinted(alpha, tints.map(|tint| tint.w));

    size.stretch = stretch(&settings.renderer, check);
    if size.stretch.is_some() {
        look.angle = if_moving(Expr::apparent_velocity().y().atan2(Expr::apparent_velocity().x()), 0.0);
    }
    size
}

/// A curve of straight lines, times a particle's one mix of two tints.
fn tinted<T: Numeric + Copy + PartialEq + Mul<Output = T>>(mut curve: Curve<T>, [from, to]: [T; 2]) -> Expr<T>
where
    Expr<T>: From<T> + From<Curve<T>>,
{
    if from != to {
        return Expr::product([curve.into(), Expr::<T>::from(from).mix(to, Expr::rand().named("tint"))]);
    }
    curve.keys.iter_mut().for_each(|key| key.value = key.value * from);
    curve.into()
}

fn birth_scale(space: Space) -> Expr {
    if space == Space::Local { 1.0.into() } else { Expr::birth_scale() }
}

fn flat_speed() -> Expr {
    (Expr::apparent_velocity() * Vec3::new(1.0, 1.0, 0.0)).length()
}

fn if_moving(moving: Expr, at_rest: f32) -> Expr {
    Expr::select(flat_speed().greater(RESTING_SPEED), moving, at_rest)
}

fn stretch(renderer: &Renderer, check: &mut Check<'_>) -> Option<Stretch> {
    match *renderer.alignment {
        Alignment::Rotation => None,
        Alignment::Velocity => Some(Stretch::NONE),
        Alignment::Stretch => {
            let base = check.number(&renderer.stretch_length_scale);
            Some(Stretch { base, per_speed: check.seconds(&renderer.stretch_speed_scale) })
        }
    }
}

/// Sets the angle and the spin, in a pool that has its surfaces. Returns whether any particle is turned within the
/// emitter's frame.
pub(super) fn set_rotation(settings: &Settings, pool: &mut Pool, check: &mut Check<'_>) -> bool {
    let (Settings { initial, rotation_over_lifetime, .. }, look) = (settings, &mut pool.look);
    let angle = check.range(&initial.rotation, Check::number);
    let spin = check.range(&initial.angular_velocity, Check::per_second);
    if *rotation_over_lifetime.enabled {
        let rate = check.per_second(&rotation_over_lifetime.angular_velocity);
        let factor = curve(&rotation_over_lifetime.over_lifetime, check);
        if rate != 0.0 {
            look.spin = Expr::product([rate.into(), factor.into()]);
        }
    }
    // A hit makes the age jump, and the angle must not jump with it.
    if pool.surfaces.iter().flat_map(|surface| &surface.rebound).any(|rebound| rebound.life_loss > 0.0) {
        (look.angle, look.spin) =
            (angle.into(), Expr::sum([Expr::from(spin).named("spin"), look.spin.clone()]));
    } else {
        look.angle = draw_with_rate(angle, spin, "spin");
    }
    let is_turned = look.angle != 0.0 || look.spin != 0.0 || *initial.align_to_direction;

    let launch = initial.align_to_direction.then(Expr::launch_angle);
    let turn = Expr::sum(launch.into_iter().chain((pool.space != Space::Local).then(Expr::emitter_angle)));
    if turn != 0.0 {
        pool.birth.push(Assignment::new(TURN, turn));
        look.angle = Expr::sum([look.angle.clone(), Expr::attribute(TURN)]);
    }
    is_turned
}
