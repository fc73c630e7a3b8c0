//! What stages and systems multiply: an effect's rows, and the memory of an instance.

use emberlane::Effect;
use emberlane::limits::{MAX_INSTANCE_BYTES, MAX_ROWS};
use emberlane_common::{Code, Report, Span};

/// A generous estimate of the kernel's storage for one particle, and for one link's record of it.
const RECORD_BYTES: u64 = 104;

/// A running total over an effect's pools and links.
#[derive(Default)]
pub(super) struct Budget {
    pools: usize,
    links: usize,
    instance_bytes: u64,
}

impl Budget {
    /// Counts the rows that are new. If that passes a limit, it reports an error at `span` and
    /// returns `None`.
    pub fn update(&mut self, effect: &Effect, span: Span, report: &mut Report<'_>) -> Option<()> {
        let linked = effect.links[self.links..].iter().map(|link| &effect.pools[link.pool]);
        let pools = effect.pools[self.pools..].iter().chain(linked);
        self.instance_bytes +=
            pools.filter_map(|pool| pool.capacity).map(u64::from).sum::<u64>() * RECORD_BYTES;
        (self.pools, self.links) = (effect.pools.len(), effect.links.len());

        if self.instance_bytes > MAX_INSTANCE_BYTES {
            let (needed, limit) = (self.instance_bytes.div_ceil(1 << 20), MAX_INSTANCE_BYTES >> 20);
            let message =
                format_args!("one instance would need about {needed} MiB, and the limit is {limit}");
            report.error(Code::OVER_LIMIT, span, message).help("lower `maxParticles`");
            return None;
        }
        if self.pools.max(self.links) > MAX_ROWS {
            let message =
                format_args!("the emitters' stages, or their changes, are past the limit of {MAX_ROWS}");
            report.error(Code::OVER_LIMIT, span, message);
            return None;
        }
        Some(())
    }
}
