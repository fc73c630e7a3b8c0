//! Size, angle and colour.

use emberlane::effect::{Look, Stretch};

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
