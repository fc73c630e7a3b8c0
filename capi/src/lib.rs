//! The C ABI. `include/emberlane.h` is generated from this crate, and the comments on exported items are its text.
//!
//! [`boundary`] has all that makes a call from C safe to answer: it catches panics, looks handles up, and turns
//! pointers into references. Elsewhere `unsafe` hands that module the header's promises, or calls the host
//! back, except in `world::stepper` and `draw::items`, which each keep a borrow from one call to the next.
//!
//! To keep old programs working, a struct grows only past the end of its old size, and by fields whose defaults
//! change nothing. An enum grows only at its end. No function's signature ever changes.
#![no_std]
#![expect(unsafe_code, reason = "every export needs it")]
#![allow(clippy::missing_safety_doc, reason = "the header states the rules for pointers once, at its top")]

extern crate alloc;
#[cfg(any(test, feature = "import"))]
extern crate std;

mod boundary;
mod draw;
mod math;
mod program;
#[cfg(test)]
mod tests;
mod world;

/// The header's revision. It rises whenever something is added.
pub const EMBER_ABI_VERSION: u32 = 4;

/// In place of an index: there is none.
pub const EMBER_NONE: u32 = 0xFFFF_FFFF;

/// The library's `EMBER_ABI_VERSION`. A program works with any library whose number is at least its header's.
#[unsafe(no_mangle)]
pub extern "C" fn ember_abi_version() -> u32 {
    EMBER_ABI_VERSION
}

fn index_or_none(index: Option<usize>) -> u32 {
    index.map_or(EMBER_NONE, |index| index as u32)
}
