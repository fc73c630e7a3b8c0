//! The kernel, through its public API. It is one binary, because each one takes long to link.

#[path = "../support/mod.rs"]
#[allow(dead_code, reason = "the other test binaries use the rest")]
mod support;

mod bounds;
mod capacity;
mod carried;
mod clips;
mod collisions;
mod compile;
mod compile_parts;
mod converted_drawing;
mod custom;
mod cycles;
mod default_capacity;
mod determinism;
mod dressing;
mod emission;
mod expiry;
mod facings;
mod geometry;
mod guides;
mod life_cycle;
mod long_steps;
mod looks;
mod moves;
mod node_spaces;
mod nodes;
mod notices;
mod offload;
mod parameters;
mod prewarm;
#[cfg(feature = "profiling")]
mod profiling;
mod reference;
mod robustness;
mod shapes;
mod sorting;
mod space;
mod steering;
mod surfaces;
mod time;
mod upkeep;
mod view;
mod volleys;
mod wind;
