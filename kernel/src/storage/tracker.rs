//! The one place where a world takes memory.

use alloc::vec::Vec;

use crate::base::WorldError;

/// Spare items that are not worth moving a list for.
const SPARE: usize = 64;

#[derive(Debug)]
pub(crate) struct MemoryTracker {
    limit: usize,
    used: usize,
}

impl MemoryTracker {
    pub fn new(limit: usize) -> Self {
        Self { limit, used: 0 }
    }

    pub fn used(&self) -> usize {
        self.used
    }

    pub fn available(&self) -> usize {
        self.limit.saturating_sub(self.used)
    }

    /// Refuses a total that would be past the limit even if nothing else were held.
    pub fn allows(&self, total: u64) -> Result<(), WorldError> {
        let (needed, available) = (total.try_into().unwrap_or(usize::MAX), self.limit);
        if needed > available { Err(WorldError::OverMemoryLimit { needed, available }) } else { Ok(()) }
    }

    /// Gives `list` room for exactly `total` items, unless it has that already.
    #[inline]
    pub fn reserve_exact<T>(&mut self, list: &mut Vec<T>, total: usize) -> Result<(), WorldError> {
        if total <= list.capacity() { Ok(()) } else { self.grow(list, total) }
    }

    fn grow<T>(&mut self, list: &mut Vec<T>, total: usize) -> Result<(), WorldError> {
        let before = list.capacity();
        let needed = total.saturating_sub(before).saturating_mul(size_of::<T>());
        let available = self.available();
        if needed > available {
            return Err(WorldError::OverMemoryLimit { needed, available });
        }
        list.try_reserve_exact(total.saturating_sub(list.len())).map_err(|_| WorldError::OutOfMemory)?;
        self.used += (list.capacity() - before) * size_of::<T>();
        Ok(())
    }

    /// Gives `list` room for at least `total` items, with headroom for a list that keeps growing.
    #[inline]
    pub fn reserve<T>(&mut self, list: &mut Vec<T>, total: usize) -> Result<(), WorldError> {
        if total <= list.capacity() {
            return Ok(());
        }
        self.grow(list, total.max(list.capacity() * 3 / 2)).or_else(|_| self.grow(list, total))
    }

    /// Makes an empty `list` hold `len` copies of `item`.
    pub fn fill<T: Clone>(&mut self, list: &mut Vec<T>, len: usize, item: T) -> Result<(), WorldError> {
        self.reserve_exact(list, len).map(|()| list.resize(len, item))
    }

    /// Leaves `list` room for only its items or `total`, if it has far more and the allocator obliges.
    pub fn shrink<T>(&mut self, list: &mut Vec<T>, total: usize) {
        let (total, mut smaller) = (total.max(list.len()), Vec::new());
        if list.capacity() > 2 * total + SPARE && smaller.try_reserve_exact(total).is_ok() {
            self.used += smaller.capacity() * size_of::<T>();
            smaller.append(list);
            self.release(list);
            *list = smaller;
        }
    }

    /// Frees `list`.
    pub fn release<T>(&mut self, list: &mut Vec<T>) {
        self.used -= core::mem::take(list).capacity() * size_of::<T>();
    }
}

/// Makes `list` a copy of `items`. Most have no item or one, for which `memcpy` would be most of the cost.
#[inline(always)]
pub(crate) fn copy_list<T: Clone>(list: &mut Vec<T>, items: &[T]) {
    list.clear();
    match items {
        [] => {}
        [only] => list.push(only.clone()),
        _ => list.extend_from_slice(items),
    }
}

/// Makes `$ours` a copy of `$other`, in its own memory. Every field has to be named: as one that is a list, one that
/// has a `copy_from` of its own, one that is assigned, or one that is kept.
macro_rules! copy_fields {
    (
        $ours:expr, $other:expr;
        lists: $($list:ident),*; nested: $($nested:ident),*; plain: $($plain:ident),*; $(kept: $kept:ident;)?
    ) => {{
        let Self { $($list,)* $($nested,)* $($plain,)* $($kept: _)? } = $other;
        $($ours.$plain = *$plain;)*
        $($crate::storage::copy_list(&mut $ours.$list, $list);)*
        $($ours.$nested.copy_from($nested);)*
    }};
}
pub(crate) use copy_fields;
