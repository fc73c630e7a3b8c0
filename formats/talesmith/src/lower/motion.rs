//! Forces, drag, velocity over lifetime and custom modules.

use emberlane::{
    effect::{self, Custom, Expr, Pool},
    glam::{Vec2, Vec3},
    limits::MAX_MODULES,
};
use emberlane_common::{Code, Quoted, json};

use super::{check::Check, curve::curve};
use crate::document::{CustomModule, Forces, Settings, VelocityOverLifetime};

/// The file names a module that only the host can supply.
const CUSTOM_MODULE: Code = Code::new("custom-module");

/// Sets all but the drift, which it returns.
pub(super) fn lower(
    settings: &Settings,
    gravity: Vec2,
    pool: &mut Pool,
    check: &mut Check<'_>,
) -> Option<Drift> {
    let Settings { forces, drag, velocity_over_lifetime, custom_modules, .. } = settings;
    if *forces.enabled {
        pool.gravity = acceleration(forces, gravity, check).into();
    }
    if *drag.enabled {
        pool.drag = check.unsigned(&drag.drag, Check::per_second).into();
        pool.drags_last = true;
    }
    let drift = velocity_over_lifetime.enabled.then(|| Drift::new(velocity_over_lifetime, check));
    if check.report.fits(custom_modules, custom_modules.len(), MAX_MODULES, "modules") {
        pool.custom =
            custom_modules.iter().filter(|it| it.is_enabled()).map(|module| custom(module, check)).collect();
    }
    drift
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

/// Velocity over lifetime.
#[derive(Clone)]
pub(super) struct Drift {
    /// Pixels a second.
    pub linear: Vec2,
    linear_factor: Expr,
    speed_factor: Expr,
    /// Pixels a second.
    pub radial: f32,
    /// Radians a second.
    pub orbital: f32,
}

impl Drift {
    fn new(module: &VelocityOverLifetime, check: &mut Check<'_>) -> Self {
        let linear = check.vector(&module.linear, Check::per_second);
        let linear_factor = curve(&module.linear_over_lifetime, check);
        Self {
            linear,
            linear_factor: if linear == Vec2::ZERO { 1.0.into() } else { linear_factor.into() },
            speed_factor: curve(&module.speed_multiplier, check).into(),
            radial: check.per_second(&module.radial),
            orbital: check.per_second(&module.orbital),
        }
    }

    pub fn into_row(self) -> effect::Drift {
        let mut drift = effect::Drift::default();
        drift.linear = Expr::product([self.linear.extend(0.0).into(), self.linear_factor.into()]);
        drift.speed_factor = self.speed_factor;
        (drift.radial, drift.orbital) = (self.radial.into(), self.orbital.into());
        drift.keeps_heading = true;
        drift
    }
}

fn custom(CustomModule { kind, data, .. }: &CustomModule, check: &mut Check<'_>) -> Custom {
    let message = format_args!("the custom module {} runs only if the host supplies it", Quoted(kind));
    check.report.warn(CUSTOM_MODULE, kind.span, message);
    Custom::new(kind.as_str(), json::print(&json::Json::object([], data)).trim_end())
}
