//! The `modoki` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(MODOKI);
