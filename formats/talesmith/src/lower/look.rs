//! Size, angle and colour.

use emberlane::effect::{Look, Segment, Stretch};

use super::{
    check::Check,
    curve::{curve, gradient, rgba},
};
use crate::document::{Alignment, Renderer, Settings};

pub(super) fn lower(settings: &Settings, check: &mut Check<'_>) -> Look {
    let Settings { initial, size_over_lifetime, color_over_lifetime, .. } = settings;
    let mut look = Look::default();
    look.size = check.range(&initial.size, Check::number);
    look.takes_scale = true;
    if *size_over_lifetime.enabled {
        look.size_curve = curve(&size_over_lifetime.size, check);
        check.report.bounded(&initial.size, largest_size(&look));
    }
    look.tints = [initial.color.from, initial.color.to].map(rgba);
    if *color_over_lifetime.enabled {
        (look.color, look.alpha) = gradient(&color_over_lifetime.color, check);
    }
    look.stretch = stretch(&settings.renderer, check);
    if look.stretch.is_none() {
        set_rotation(settings, &mut look, check);
    }
    look
}

/// A curve stays within its keys' values and control values.
fn largest_size(look: &Look) -> f64 {
    let factors = look.size_curve.keys.iter().flat_map(|key| match key.segment {
        Segment::Cubic(first, second) => [key.value, first, second],
        _ => [key.value; 3],
    });
    let factor = factors.map(f32::abs).fold(0.0, f32::max);
    f64::from(look.size.min.abs().max(look.size.max.abs())) * f64::from(factor)
}

fn stretch(renderer: &Renderer, check: &mut Check<'_>) -> Option<Stretch> {
    match *renderer.alignment {
        Alignment::Rotation => None,
        Alignment::Velocity => Some(Stretch::new(1.0, 0.0)),
        Alignment::Stretch => {
            let base = check.number(&renderer.stretch_length_scale);
            Some(Stretch::new(base, check.seconds(&renderer.stretch_speed_scale)))
        }
    }
}

fn set_rotation(
    Settings { initial, rotation_over_lifetime, .. }: &Settings,
    look: &mut Look,
    check: &mut Check<'_>,
) {
    look.angle = check.range(&initial.rotation, Check::number);
    look.spin = check.range(&initial.angular_velocity, Check::per_second);
    look.takes_angle = true;
    look.align_to_launch = *initial.align_to_direction;
    if *rotation_over_lifetime.enabled {
        look.turn_rate = check.per_second(&rotation_over_lifetime.angular_velocity).into();
        look.turn_curve = curve(&rotation_over_lifetime.over_lifetime, check);
    }
}
