//! Makes an error of an allocation that Rust code cannot do without.
//!
//! A world's growth asks for memory in a way that can fail. Compiling, copying and drawing do not, and nothing can
//! stop them half way. So what the allocator refuses them comes from spare memory, and their result is then dropped.

use alloc::vec::Vec;
use core::alloc::Layout;
use core::ffi::c_void;
use core::ops::Range;
use core::ptr::{NonNull, null_mut};

use linked_list_allocator::Heap;
use spin::Once;

use super::platform::{RwLock, with_field, with_thread};
use super::{EmberStatus, Outcome, fail, given, guard};

struct Spare {
    addresses: Range<usize>,
    heap: RwLock<SharedHeap>,
}

struct SharedHeap(Heap);

// SAFETY: a `Heap` is `Send`, and this one is only ever reached through the lock's `write`.
unsafe impl Sync for SharedHeap {}

static SPARE: Once<Spare> = Once::new();

const LEAST_BYTES: usize = 4096;

/// Gives the library `size` bytes, at least 4096, for the rest of the process. When the allocator refuses a call that
/// cannot stop half way, that call gets to its end on these, undoes its work and returns `EMBER_STATUS_OUT_OF_MEMORY`.
/// If they run out as well, the process ends. docs/c-api.md says how many it takes. Call it once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_set_spare_memory(memory: *mut c_void, size: usize) -> EmberStatus {
    guard(|| {
        let start = given(NonNull::new(memory), "memory")?.addr().get();
        if !(LEAST_BYTES..=isize::MAX as usize).contains(&size) {
            return Err(fail(EmberStatus::InvalidArgument, format_args!("`size` cannot be {size}")));
        }
        let mut is_first = false;
        SPARE.call_once(|| {
            is_first = true;
            // SAFETY: the host has given us these bytes for good.
            let heap = SharedHeap(unsafe { Heap::new(memory.cast(), size) });
            Spare { addresses: start..start + size, heap: RwLock::new(heap) }
        });
        if is_first { Ok(()) } else { Err(fail(EmberStatus::OutOfOrder, "spare memory has been set")) }
    })
}

/// Memory in place of what the allocator has refused, or null.
#[cold]
pub(super) fn borrow(layout: Layout) -> *mut u8 {
    with_thread(|thread| {
        let Some(spare) = SPARE.get().filter(|_| layout.align() <= thread.borrows_up_to.get()) else {
            return null_mut();
        };
        thread.has_borrowed.set(true);
        spare.heap.write().0.allocate_first_fit(layout).map_or(null_mut(), NonNull::as_ptr)
    })
}

/// Frees `memory` if it is spare memory, and says whether it was.
///
/// # Safety
/// As for `GlobalAlloc::dealloc`.
pub(super) unsafe fn give_back(memory: *mut u8, layout: Layout) -> bool {
    let spare = SPARE.get().filter(|spare| spare.addresses.contains(&memory.addr()));
    // SAFETY: it lies in the heap, so `borrow` gave it, with this layout.
    spare
        .inspect(|spare| unsafe { spare.heap.write().0.deallocate(NonNull::new_unchecked(memory), layout) })
        .is_some()
}

/// Lets `call` use the spare memory, and says whether it did.
pub fn with_spare<R>(call: impl FnOnce() -> R) -> (R, bool) {
    let outer = with_thread(|thread| thread.has_borrowed.take());
    let result = with_field(|thread| &thread.borrows_up_to, usize::MAX, call);
    (result, with_thread(|thread| thread.has_borrowed.replace(outer)))
}

/// For a change of an instance's inputs. The kernel works out the room for those in small lists that it cannot do
/// without. Particle storage, which it can, is told from them by its alignment, and never comes from the spare memory.
pub fn with_spare_lists<R>(call: impl FnOnce() -> R) -> R {
    with_field(|thread| &thread.borrows_up_to, align_of::<u64>(), call)
}

pub fn out_of_memory<R>() -> Outcome<R> {
    Err(emberlane::WorldError::OutOfMemory.into())
}

/// What `make` makes, unless the allocator refuses any of it.
pub fn fallibly<R>(make: impl FnOnce() -> Outcome<R>) -> Outcome<R> {
    match with_spare(make) {
        (made, false) => made,
        (_, true) => out_of_memory(),
    }
}

/// Has `fill` change `target`. If the allocator refuses any of that, `target` is left empty.
pub fn refill<T: Default, R>(target: &mut T, fill: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
    let (outcome, has_borrowed) = with_spare(|| fill(target));
    if has_borrowed {
        *target = T::default();
        return out_of_memory();
    }
    outcome
}

/// Collects a list without any spare memory.
pub fn collect<T>(items: impl ExactSizeIterator<Item = Outcome<T>>) -> Outcome<Vec<T>> {
    let mut list = Vec::new();
    list.try_reserve_exact(items.len())?;
    for item in items {
        list.push(item?);
    }
    Ok(list)
}
