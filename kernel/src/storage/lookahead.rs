//! Fetches the next block while this one is worked on.

use core::cell::Cell;
use core::ops::Range;

use super::Vector;
use crate::base::prefetch;

/// The columns that are fetched before each operation. All of a block's at once would be more requests than the CPU
/// can hold.
const COLUMNS_AT_ONCE: usize = 3;

/// What is left to fetch of a block.
#[derive(Default)]
pub(crate) struct Lookahead {
    /// The address of the block's first vector in the next column.
    address: Cell<usize>,
    columns: Cell<usize>,
    /// The bytes from one column to the next, and those of the block in each.
    shape: Cell<[usize; 2]>,
}

impl Lookahead {
    /// Fetches what is left, and turns to some `vectors` of so many `columns`, which are `stride` apart in `memory`.
    #[inline]
    pub fn aim(&self, (memory, stride): (&[Vector], usize), vectors: Range<usize>, columns: usize) {
        self.finish();
        self.address.set(memory.as_ptr().wrapping_add(vectors.start).addr());
        self.shape.set([stride, vectors.len()].map(|vectors| vectors * size_of::<Vector>()));
        self.columns.set(columns);
    }

    #[inline]
    pub fn finish(&self) {
        while self.columns.get() > 0 {
            self.advance();
        }
    }

    /// Fetches the next few columns.
    #[inline(always)]
    pub fn advance(&self) {
        let count = self.columns.get().min(COLUMNS_AT_ONCE);
        if count == 0 {
            return;
        }
        let (first, [stride, bytes]) = (self.address.get(), self.shape.get());
        // Where fewer are left, the last is asked for again.
        let offsets: [_; COLUMNS_AT_ONCE] = core::array::from_fn(|column| column.min(count - 1) * stride);
        let mut line = first + bytes;
        while line > first {
            line -= size_of::<Vector>();
            offsets
                .iter()
                .for_each(|offset| prefetch::far(core::ptr::without_provenance::<u8>(line + offset)));
        }
        self.address.set(first + count * stride);
        self.columns.update(|columns| columns - count);
    }
}
