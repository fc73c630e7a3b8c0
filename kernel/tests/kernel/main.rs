//! The kernel, through its public API. It is one binary, because each one takes long to link.

#[path = "../support/mod.rs"]
#[allow(dead_code, reason = "the other test binaries use the rest")]
mod support;

mod analysis;
mod bounds;
mod budgets;
mod capacity;
mod carried;
mod claims;
mod clips;
mod collisions;
mod compile;
mod compile_parts;
mod converted;
mod converted_drawing;
mod custom;
mod cycles;
mod default_capacity;
mod deformed;
mod detail;
mod determinism;
mod draw_list;
mod dressing;
mod emission;
mod events;
mod expiry;
mod facings;
mod frame_rate;
mod geometry;
mod guides;
mod layers;
mod life_cycle;
mod lights;
mod listings;
mod long_steps;
mod looks;
mod materials;
mod moves;
mod node_spaces;
mod nodes;
mod notices;
mod offload;
mod parameters;
mod placement;
mod prewarm;
#[cfg(feature = "profiling")]
mod profiling;
mod query;
mod reference;
mod reload;
mod ribbon_geometry;
mod ribbon_paths;
mod robustness;
mod rollback;
mod room;
#[cfg(feature = "serde")]
mod saves;
#[cfg(feature = "serde")]
mod saves_edited;
mod seeking;
mod shapes;
mod sleep;
mod sorting;
mod space;
mod steering;
mod style;
mod surfaces;
mod tables;
mod terrain;
mod time;
mod transient;
mod unread_nodes;
mod upkeep;
mod vertices;
mod view;
mod volleys;
mod wind;
