//! What sub-emitters can multiply: the memory of an instance, and of the effect itself.

use emberlane::{
    effect::{Emitter, Pool, Shape},
    limits::MAX_INSTANCE_BYTES,
};
use emberlane_common::{Code, Limits, Report, Span};

/// Generous estimates of the kernel's storage for one particle, in bytes.
const PARTICLE_BYTES: u64 = 80;
const TRAIL_POINT_BYTES: u64 = 12;
const TRIGGER_BYTES: u64 = 104;

/// Running totals over an effect's pools.
#[derive(Default)]
pub(super) struct Budget {
    instance_bytes: u64,
    values: usize,
}

impl Budget {
    /// Counts a pool that has links on this many kinds of trigger. If that passes a limit, it
    /// reports an error at `span` and returns `None`.
    pub fn add(
        &mut self,
        (pool, emitter): &(Pool, Emitter),
        triggers: u64,
        limits: &Limits,
        span: Span,
        report: &mut Report<'_>,
    ) -> Option<()> {
        let trail_points = pool.draw.trail.map_or(0, |trail| u64::from(trail.points));
        let each = PARTICLE_BYTES + trail_points * TRAIL_POINT_BYTES + triggers * TRIGGER_BYTES;
        self.instance_bytes += u64::from(pool.capacity.unwrap_or(0)) * each;
        if self.instance_bytes > MAX_INSTANCE_BYTES {
            let (needed, limit) = (self.instance_bytes.div_ceil(1 << 20), MAX_INSTANCE_BYTES >> 20);
            let message =
                format_args!("one instance would need about {needed} MiB, and the limit is {limit}");
            report.error(Code::OVER_LIMIT, span, message).help("lower `maxParticles` or `trail.segments`");
            return None;
        }

        let look = &pool.look;
        self.values += look.size_curve.keys.len() + look.color.keys.len() + look.alpha.keys.len();
        if let Shape::Polyline(points) = &emitter.shape {
            self.values += points.len();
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
