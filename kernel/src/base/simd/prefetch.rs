//! Hints to fetch a cache line ahead of its use. They change nothing but the speed, and only on x86-64.
#![cfg_attr(all(target_arch = "x86_64", target_feature = "sse"), expect(unsafe_code))]

const INTO_L1: i32 = 3;
const INTO_L2: i32 = 2;

/// Prefetches a line into L1. Any address will do.
#[inline(always)]
pub(crate) fn near<T>(address: *const T) {
    hint::<INTO_L1>(address.cast());
}

/// Prefetches a line into L2, which does not hold up the loads that are going on.
#[inline(always)]
pub(crate) fn far<T>(address: *const T) {
    hint::<INTO_L2>(address.cast());
}

/// Prefetches so many `lines` from `address` on into L2.
#[inline(always)]
pub(crate) fn lines<T>(address: *const T, lines: usize) {
    (0..lines).for_each(|line| far(address.wrapping_byte_add(64 * line)));
}

/// Prefetches a value into L2, or the first few kilobytes of a large one.
#[inline(always)]
pub(crate) fn whole<T: ?Sized>(value: &T) {
    let (start, bytes) = (core::ptr::from_ref(value).cast::<u8>(), size_of_val(value));
    if bytes > 0 {
        lines(start, (start.addr() % 64 + bytes.min(4096)).div_ceil(64));
    }
}

#[inline(always)]
fn hint<const LEVEL: i32>(_address: *const i8) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: the target has SSE, and a prefetch neither reads nor faults.
    unsafe {
        core::arch::x86_64::_mm_prefetch::<LEVEL>(_address)
    }
}
