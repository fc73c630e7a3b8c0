//! Another Rust static library in the same game. With `--cfg own_allocator` it has a global allocator too.

#[cfg(own_allocator)]
#[global_allocator]
static ALLOCATOR: std::alloc::System = std::alloc::System;

/// Allocates so many bytes, carries them through a panic, and counts them.
#[unsafe(no_mangle)]
pub extern "C" fn neighbour_count(bytes: usize) -> usize {
    let thrown = std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(vec![1_u8; bytes])));
    thrown.unwrap_err().downcast::<Vec<u8>>().map_or(0, |list| list.len())
}
