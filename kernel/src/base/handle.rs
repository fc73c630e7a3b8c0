//! The handle of an instance.

/// Names an instance in the [`World`](crate::World) that spawned it. Once that instance has been
/// removed the handle is stale for good, even when another takes its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub(crate) index: u32,
    pub(crate) generation: u32,
}

impl Handle {
    /// The handle as one number that is never 0, for a saved game or another language.
    pub const fn to_bits(self) -> u64 {
        ((self.generation as u64) << 32) | self.index.wrapping_add(1) as u64
    }

    /// The reverse of [`Handle::to_bits`]. A number that names no instance gives a stale handle.
    pub const fn from_bits(bits: u64) -> Self {
        Self { index: (bits as u32).wrapping_sub(1), generation: (bits >> 32) as u32 }
    }
}
