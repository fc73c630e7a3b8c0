//! The kernel, through its public API. It is one binary, because each one takes long to link.

#[path = "../support/mod.rs"]
#[allow(dead_code, reason = "the other test binaries use the rest")]
mod support;

mod bounds;
mod capacity;
mod collisions;
mod compile;
mod determinism;
mod emission;
mod geometry;
mod life_cycle;
mod looks;
mod prewarm;
mod reference;
mod robustness;
mod sorting;
mod space;
mod time;
mod view;
