//! What a scene can multiply: the memory of an instance, and of the effect itself.

use emberlane::{
    effect::{Emitter, Force, Pool, Shape},
    limits::MAX_INSTANCE_BYTES,
};
use emberlane_common::{Code, Field, Limits, Report, Span};

use super::check::Check;

/// A generous estimate of the kernel's storage for one particle, in bytes.
const PARTICLE_BYTES: u64 = 128;
/// Talesmith takes any number, and some authors write the largest for "no limit".
const MOST_PARTICLES: i32 = 1 << 22;
/// How many bytes of a custom module's text count as one value.
const TEXT_BYTES: usize = 8;

pub(super) fn capacity(max_particles: &Field<i32>, check: &mut Check<'_>) -> u32 {
    if **max_particles > MOST_PARTICLES {
        let message = format_args!("`maxParticles` is above our limit; using {MOST_PARTICLES}");
        check.report.warn(Code::OVER_LIMIT, max_particles.span, message);
    }
    check.at_least(max_particles, 0).min(MOST_PARTICLES).cast_unsigned()
}

/// Running totals over an effect's emitters.
#[derive(Default)]
pub(super) struct Budget {
    particles: u64,
    values: usize,
}

impl Budget {
    /// Counts an emitter. If that passes a limit, it reports an error at `span` and returns `None`.
    pub fn add(
        &mut self,
        (pool, emitter): &(Pool, Emitter),
        limits: &Limits,
        span: Span,
        report: &mut Report<'_>,
    ) -> Option<()> {
        self.particles += u64::from(pool.capacity.unwrap_or(0));
        self.values += values(pool, emitter);
        let most_particles = MAX_INSTANCE_BYTES / PARTICLE_BYTES;
        if self.particles > most_particles {
            let message = format_args!(
                "the emitters' `maxParticles` add up to more than the limit of {most_particles}"
            );
            report.error(Code::OVER_LIMIT, span, message);
            return None;
        }
        if self.values > limits.values {
            let message =
                format_args!("the effect has more than the limit of {} keys and points", limits.values);
            report.error(Code::OVER_LIMIT, span, message);
            return None;
        }
        Some(())
    }
}

fn values(pool: &Pool, emitter: &Emitter) -> usize {
    let look = &pool.look;
    let noise = pool.forces.iter().filter_map(|force| match force {
        Force::Turbulence(turbulence) => Some(&turbulence.strength),
        _ => None,
    });
    let drift = pool.drift.iter().flat_map(|drift| [&drift.linear_curve, &drift.speed_curve]);
    let curves = [&look.size_curve, &look.turn_curve, &look.alpha].into_iter().chain(noise).chain(drift);
    let keys = look.color.keys.len() + curves.map(|curve| curve.keys.len()).sum::<usize>();
    let points = match &emitter.shape {
        Shape::Polyline(points) => points.len(),
        Shape::Triangles(triangles) => 3 * triangles.len(),
        _ => 0,
    };
    let text: usize = pool.custom.iter().map(|module| module.kind.len() + module.data.len()).sum();
    keys + points + emitter.bursts.len() + pool.draw.cells.len() + text / TEXT_BYTES
}
