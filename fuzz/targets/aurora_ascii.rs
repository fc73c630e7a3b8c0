//! The `aurora_ascii` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(AURORA_ASCII);
