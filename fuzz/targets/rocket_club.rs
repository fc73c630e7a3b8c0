//! The `rocket_club` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(ROCKET_CLUB);
