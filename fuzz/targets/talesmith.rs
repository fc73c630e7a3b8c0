//! The `talesmith` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(TALESMITH);
