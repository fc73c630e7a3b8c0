//! The `expression` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(EXPRESSION);
