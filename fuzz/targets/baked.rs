//! The `baked` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(BAKED);
