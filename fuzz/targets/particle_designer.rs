//! The `particle_designer` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(PARTICLE_DESIGNER);
