//! What references multiply: the memory of an instance, and of the effect itself.
//!
//! Compiling an effect finds the exact figure, but by then no line of the file is known.

use emberlane::{
    effect::{Emitter, Force, Pool, Shape},
    limits::MAX_INSTANCE_BYTES,
};

use crate::{Code, Limits, Report, Span};

/// Generous estimates of the kernel's storage, in bytes: for a particle, for a point of its trail,
/// and for the records of it that a kind of trigger keeps.
const PARTICLE_BYTES: u64 = 128;
const TRAIL_POINT_BYTES: u64 = 12;
const TRIGGER_BYTES: u64 = 104;
/// How many bytes of a custom module's text count as one value.
const TEXT_BYTES: usize = 8;

/// Running totals over an effect's pools. Past a limit, each call reports an error and returns `None`.
#[derive(Debug)]
pub struct Budget {
    remedy: &'static str,
    instance_bytes: u64,
    values: usize,
}

impl Budget {
    /// An empty budget. `remedy` tells an author which keys to change if an instance is too large.
    pub const fn new(remedy: &'static str) -> Self {
        Self { remedy, instance_bytes: 0, values: 0 }
    }

    /// Counts the particles of a pool that has links on this many kinds of trigger.
    pub fn add_particles(
        &mut self,
        pool: &Pool,
        triggers: usize,
        span: Span,
        report: &mut Report<'_>,
    ) -> Option<()> {
        let trail_points = pool.draw.trail.map_or(0, |trail| u64::from(trail.points));
        // Hits are recorded like a trigger.
        let triggers = triggers + usize::from(pool.surfaces.iter().any(|surface| surface.reports));
        let each = PARTICLE_BYTES + trail_points * TRAIL_POINT_BYTES + triggers as u64 * TRIGGER_BYTES;
        let bytes = u64::from(pool.capacity.unwrap_or(0)).saturating_mul(each);
        self.instance_bytes = self.instance_bytes.saturating_add(bytes);
        if self.instance_bytes > MAX_INSTANCE_BYTES {
            let (needed, limit) = (self.instance_bytes.div_ceil(1 << 20), MAX_INSTANCE_BYTES >> 20);
            let message =
                format_args!("one instance would need about {needed} MiB, and the limit is {limit}");
            report.error(Code::OVER_LIMIT, span, message).help(self.remedy);
            return None;
        }
        Some(())
    }

    /// Counts the keys and points of a pool and its emitter, before they are copied into the effect.
    pub fn add_values(
        &mut self,
        (pool, emitter): &(Pool, Emitter),
        limits: &Limits,
        span: Span,
        report: &mut Report<'_>,
    ) -> Option<()> {
        self.values += values(pool, emitter);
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
