//! The kernel and the loader of baked effects.
#![expect(unsafe_code, reason = "for the export")]

use std::hint::black_box;

#[unsafe(no_mangle)]
extern "C" fn play(frames: u32) -> u64 {
    emberlane_bare::play_baked(black_box(&[]), frames, |columns| _ = black_box(columns)).unwrap_or(0)
}
