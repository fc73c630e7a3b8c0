//! The `effects` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(EFFECTS);
