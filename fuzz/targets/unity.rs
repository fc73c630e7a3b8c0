//! The `unity` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(UNITY);
