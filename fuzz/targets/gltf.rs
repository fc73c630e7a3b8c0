//! The `gltf` target.
#![no_main]

emberlane_fuzz::libfuzzer_target!(GLTF);
