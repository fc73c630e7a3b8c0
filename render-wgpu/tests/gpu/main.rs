//! Draws on a real device, such as Mesa's lavapipe, and reads the pictures back.
//!
//! Without an adapter each test says that it was skipped, or fails if `EMBERLANE_REQUIRE_GPU` is set.
//! wgpu panics on a validation error, so any of those fails its test.

mod batching;
mod blending;
mod color_spaces;
mod depth;
mod facing;
mod frames;
mod geometry;
mod lighting;
mod limits;
mod materials;
mod models;
mod ribbons;
mod shaders;
#[cfg(feature = "simulate")]
mod simulation;
mod support;
mod textures;
mod webgl2;
