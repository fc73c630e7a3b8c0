//! The kernel alone. The compiler cannot see into the effect, so it keeps every module.
#![expect(unsafe_code, reason = "for the export")]

use std::hint::black_box;

#[unsafe(no_mangle)]
extern "C" fn play(frames: u32) -> u64 {
    let effect = black_box(emberlane::Effect::default());
    emberlane_bare::play(&effect, frames, |columns| _ = black_box(columns)).unwrap_or(0)
}
