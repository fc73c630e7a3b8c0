//! Draws emberlane's particles into a wgpu render pass. The host keeps its window, device and loop.
//!
//! A [`Renderer`] copies the kernel's columns to the GPU and fills a [`DrawList`] for each
//! [`Viewpoint`]. Vertex shaders make sprites, chains, trails and models of the columns. Ribbons
//! go up as vertices, and so does everything on a device whose vertex shaders cannot read storage buffers, as
//! under WebGL2. A [`Shader`] of the host's can have the last word on a pool's colours.
//!
//! ```
//! use emberlane::{Program, World, draw::Camera};
//! use emberlane_wgpu::{DrawList, Error, Image, Renderer, Target, Viewpoint};
//!
//! fn load(renderer: &mut Renderer, program: &Program, rgba: &[u8]) -> Result<(), Error> {
//!     renderer.add_program(program, &[Image::new(64, 64, rgba)])
//! }
//!
//! fn draw(
//!     renderer: &mut Renderer,
//!     list: &mut DrawList,
//!     world: &World,
//!     camera: Camera,
//!     pass: &mut wgpu::RenderPass<'_>,
//! ) -> Result<(), Error> {
//!     let target = Target::new(wgpu::TextureFormat::Bgra8UnormSrgb);
//!     let viewpoint = Viewpoint::from_camera(camera, [1280, 720], 0.1..100.0, target);
//!     renderer.prepare(world.view().items(), &mut [(list, &viewpoint)])?;
//!     list.draw(pass);
//!     Ok(())
//! }
//! ```
//!
//! The crate turns on none of wgpu's backends: the host chooses those. Its one feature, `simulate`, is off by
//! default, and adds a `Simulator` that steps dense pools in compute shaders.

#![warn(missing_debug_implementations)]

mod batch;
mod buffer;
mod device;
mod error;
mod finished;
mod gpu;
mod library;
mod list;
mod mesh;
mod mipmaps;
mod offloaded;
mod particles;
mod pipeline;
mod records;
mod renderer;
mod shader;
#[cfg(feature = "simulate")]
mod simulation;
mod style;
mod target;
mod texture;
mod timer;
mod viewpoint;

pub use error::Error;
pub use list::DrawList;
pub use renderer::{Renderer, Stats};
pub use shader::Shader;
#[cfg(feature = "simulate")]
pub use simulation::{Ineligible, Simulator};
pub use target::Target;
pub use texture::Image;
pub use timer::Timer;
pub use viewpoint::{Light, OVERDRAW_STEP, Viewpoint};
pub use wgpu;
