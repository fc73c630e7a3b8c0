//! The `saves` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(SAVES);
