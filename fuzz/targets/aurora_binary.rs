//! The `aurora_binary` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(AURORA_BINARY);
