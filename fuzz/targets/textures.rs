//! The `textures` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(TEXTURES);
