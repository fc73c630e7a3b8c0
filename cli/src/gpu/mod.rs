//! Drawing with `emberlane-wgpu`, for `render` and for the viewer.
//!
//! A [`Gpu`] is an open device. A [`Canvas`] holds the textures that particles are blended in, puts the
//! [`floor`] under them, and gives the picture its [`finish`]. [`GpuPreview`] reads that back, and so can stand in for
//! the CPU's preview.
//! A [`Compute`] simulates on it.

mod canvas;
mod compute;
mod device;
mod finish;
mod floor;
mod fullscreen;
mod preview;
#[cfg(test)]
pub mod testing;
mod texture;

pub use canvas::Canvas;
pub use compute::Compute;
pub use device::{Gpu, add_effect, find_adapter, instance, may_have_hardware};
pub use preview::GpuPreview;
#[cfg(feature = "viewer")]
pub use {fullscreen::FullscreenPass, texture::attachment};
