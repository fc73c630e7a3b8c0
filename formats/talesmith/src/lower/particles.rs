//! One emitter's settings, as the rows that they become.

use emberlane::{
    effect::{Emitter, Pool, Space},
    glam::Vec2,
};
use emberlane_common::{Code, Field, draw_at_least};

use super::{
    check::Check,
    clock::Timing,
    collision, emission,
    launch::Launch,
    look::{self, Size},
    motion::{self, Drift},
    noise::Turbulence,
    shape,
};
use crate::document::{Range, Settings, SimulationSpace};

/// The shortest life that Talesmith gives a particle, in seconds.
const SHORTEST_LIFE: f32 = 0.001;
/// Talesmith takes any number, and some authors write the largest for "no limit".
const MOST_PARTICLES: i32 = 1 << 22;

/// A pool and its emitter. What an entity's scale changes is still in plain numbers, outside the two.
#[derive(Clone)]
pub(super) struct Particles {
    pub pool: Pool,
    emitter: Emitter,
    pub launch: Launch,
    pub drift: Option<Drift>,
    pub turbulence: Option<Turbulence>,
    /// A particle's radius in a collision, as a share of its size at birth.
    radius_share: f32,
    pub size: Size,
    /// Whether no particle is turned within the emitter's frame.
    pub is_upright: bool,
}

impl Particles {
    /// All that settings mean, but for drawing.
    pub fn new(settings: &Settings, timing: Timing, gravity: Vec2, check: &mut Check<'_>) -> Self {
        let (mut pool, mut emitter) = (Pool::default(), Emitter::new(0));
        let initial = &settings.initial;
        pool.capacity = Some(capacity(&settings.max_particles, check));
        pool.space = match *settings.simulation_space {
            SimulationSpace::World => Space::World,
            SimulationSpace::Local => Space::Local,
        };
        let shortest_life = (f64::from(SHORTEST_LIFE) / timing.time_scale) as f32;
        pool.life = Some(draw_at_least(check.range(&initial.lifetime, Check::seconds), shortest_life));

        check_angles(settings, check);
        emission::lower(settings, timing, &mut emitter, check);
        let mut launch = shape::lower(&settings.shape, check);
        launch.speed = check.range(&initial.speed, Check::per_second);
        emitter.scales_velocity = false;
        if pool.space == Space::World {
            emitter.inherit_velocity = check.unsigned(&initial.inherit_velocity, Check::number);
        }

        let drift = motion::lower(settings, gravity, &mut pool, check);
        let turbulence = Turbulence::new(&settings.noise, timing, check);
        pool.starts_unforced = true;
        let radius_share = collision::lower(&settings.collision, &mut pool, check);
        let size = look::lower(settings, &mut pool, check);
        let is_upright = size.stretch.is_none() && !look::set_rotation(settings, &mut pool, check);
        Self { pool, emitter, launch, drift, turbulence, radius_share, size, is_upright }
    }

    pub fn into_rows(self) -> (Pool, Emitter) {
        let Self { mut pool, mut emitter, launch, drift, turbulence, radius_share, size, .. } = self;
        launch.apply(&mut emitter);
        pool.drift = drift.map(Drift::into_row);
        if let Some(turbulence) = turbulence {
            pool.step.force = turbulence.into_force();
        }
        for surface in &mut pool.surfaces {
            surface.particle_radius = size.radius(radius_share, pool.space);
        }
        pool.look.size = size.into_expr(pool.space);
        (pool, emitter)
    }
}

fn check_angles(Settings { shape, initial, collision, .. }: &Settings, check: &mut Check<'_>) {
    let Range { min, max, .. } = *initial.rotation;
    let rotation = initial.rotation.with(if min.abs() > max.abs() { min } else { max });
    for angle in [
        shape.arc,
        shape.cone_angle,
        shape.rotation,
        shape.angle,
        shape.spread,
        rotation,
        collision.ground_angle,
    ] {
        check.radians(&angle);
    }
}

fn capacity(max_particles: &Field<i32>, check: &mut Check<'_>) -> u32 {
    if **max_particles > MOST_PARTICLES {
        let message = format_args!("`maxParticles` is above our limit; using {MOST_PARTICLES}");
        check.report.warn(Code::OVER_LIMIT, max_particles.span, message);
    }
    check.at_least(max_particles, 0).min(MOST_PARTICLES).cast_unsigned()
}
