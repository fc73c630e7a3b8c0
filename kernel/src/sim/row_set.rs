//! Sets of a table's rows.

/// Some of the rows of an [`InstanceTable`](super::InstanceTable).
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct RowSet(u128);

impl RowSet {
    pub const CAPACITY: usize = u128::BITS as usize;

    #[inline]
    pub fn insert(&mut self, row: usize) {
        self.0 |= 1 << row;
    }

    pub fn remove(&mut self, row: usize) {
        self.0 &= !(1 << row);
    }

    #[inline]
    pub fn contains(self, row: usize) -> bool {
        self.0 >> row & 1 == 1
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// The first row that is not in the set.
    pub fn first_gap(self) -> usize {
        self.0.trailing_ones() as usize
    }

    /// The row after the last.
    #[inline]
    pub fn end(self) -> usize {
        Self::CAPACITY - self.0.leading_zeros() as usize
    }

    /// The rows in rising order.
    #[inline]
    pub fn rows(self) -> impl Iterator<Item = usize> + Clone {
        // In halves, as finding a bit of the whole takes three times the instructions.
        let (mut bits, mut later, mut first) = (self.0 as u64, (self.0 >> 64) as u64, 0);
        core::iter::from_fn(move || {
            if bits == 0 {
                (bits, first) = (Some(core::mem::take(&mut later)).filter(|&bits| bits != 0)?, 64);
            }
            let row = first + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(row)
        })
    }

    /// The rows for which `keep` is true.
    #[inline]
    pub fn filter(mut self, mut keep: impl FnMut(usize) -> bool) -> Self {
        self.rows().filter(|&row| !keep(row)).for_each(|row| self.remove(row));
        self
    }
}
