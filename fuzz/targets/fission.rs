//! The `fission` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(FISSION);
