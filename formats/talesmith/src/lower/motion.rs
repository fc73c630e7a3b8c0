//! Forces, drag, velocity over lifetime and custom modules.

use emberlane::{
    effect::{Custom, Drift, Pool},
    glam::{Vec2, Vec3},
    limits::MAX_MODULES,
};
use emberlane_common::{Code, Quoted, json};

use super::{check::Check, curve::curve};
use crate::document::{CustomModule, Forces, Settings, VelocityOverLifetime};

/// The file names a module that only the host can supply.
const CUSTOM_MODULE: Code = Code::new("custom-module");

pub(super) fn lower(settings: &Settings, gravity: Vec2, pool: &mut Pool, check: &mut Check<'_>) {
    let Settings { forces, drag, velocity_over_lifetime, custom_modules, .. } = settings;
    if *forces.enabled {
        pool.gravity = acceleration(forces, gravity, check);
    }
    if *drag.enabled {
        pool.drag = check.unsigned(&drag.drag, Check::per_second).into();
        pool.drags_last = true;
    }
    if *velocity_over_lifetime.enabled {
        pool.drift = Some(drift(velocity_over_lifetime, check));
    }
    if check.report.fits(custom_modules, custom_modules.len(), MAX_MODULES, "modules") {
        pool.custom =
            custom_modules.iter().filter(|it| it.is_enabled()).map(|module| custom(module, check)).collect();
    }
}

/// Both parts keep to the world's axes in a local pool, as the kernel's gravity does.
fn acceleration(forces: &Forces, gravity: Vec2, check: &mut Check<'_>) -> Vec3 {
    let squared = check.time_scale * check.time_scale;
    let [x, y] =
        [(forces.acceleration.x, gravity.x), (forces.acceleration.y, gravity.y)].map(|(own, gravity)| {
            let pull = check
                .report
                .bounded(&forces.gravity_scale, f64::from(*forces.gravity_scale) * f64::from(gravity));
            check.report.bounded(&forces.acceleration, (f64::from(own) + f64::from(pull)) * squared)
        });
    Vec3::new(x, y, 0.0)
}

fn drift(module: &VelocityOverLifetime, check: &mut Check<'_>) -> Drift {
    let mut drift = Drift::default();
    drift.linear = check.vector(&module.linear, Check::per_second).extend(0.0);
    drift.linear_curve = curve(&module.linear_over_lifetime, check);
    drift.speed_curve = curve(&module.speed_multiplier, check);
    drift.radial = check.per_second(&module.radial);
    drift.orbital = check.per_second(&module.orbital);
    drift.keeps_heading = true;
    drift
}

fn custom(CustomModule { kind, data, .. }: &CustomModule, check: &mut Check<'_>) -> Custom {
    let message = format_args!("the custom module {} runs only if the host supplies it", Quoted(kind));
    check.report.warn(CUSTOM_MODULE, kind.span, message);
    Custom::new(kind.as_str(), json::print(&json::Json::object([], data)).trim_end())
}
