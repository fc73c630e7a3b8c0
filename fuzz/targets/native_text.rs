//! The `native_text` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(NATIVE_TEXT);
