//! Runs the `emberlane` program as a user would.

mod bad_input;
mod check;
mod convert;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod desktop;
mod drops;
mod dump;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod edit;
mod fixtures;
mod formats;
mod framing;
mod gpu;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod hands;
mod layers;
mod meshes;
mod output;
mod overdraw;
mod overwrite;
#[cfg(all(feature = "viewer", target_os = "linux"))]
mod play;
mod playback;
mod profile;
mod render;
mod sheets;
mod simulate;
#[cfg(feature = "gpu")]
mod skip;
mod staging;
mod starting;
mod support;
