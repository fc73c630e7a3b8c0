//! A device, a canvas and small effects.

mod canvas;
pub mod effects;
pub mod host;
mod picture;
mod rig;

use std::path::{Path, PathBuf};

use emberlane::draw::Camera;
use emberlane::glam::Vec3;
use emberlane_formats::format_of_file;
use emberlane_wgpu::{Target, Viewpoint};

pub use canvas::Canvas;
pub use picture::Picture;
pub use rig::{AS_WEBGL2, Rig, skip};

/// Pixels along a side of most pictures.
pub const SIDE: u32 = 32;

pub fn with<T>(mut value: T, change: impl FnOnce(&mut T)) -> T {
    change(&mut value);
    value
}

/// Half floats, with depth.
pub fn float_target() -> Target {
    with(Target::new(wgpu::TextureFormat::Rgba16Float), |target| {
        target.depth = Some(wgpu::TextureFormat::Depth32Float)
    })
}

/// Looks at the origin from 50 units away. A unit is a pixel, and the depths run from 0 to 100.
pub fn looking(forward: Vec3, up: Vec3, target: Target) -> Viewpoint<'static> {
    let camera = Camera::orthographic(forward.normalize() * -50.0, forward, up, SIDE as f32, SIDE);
    Viewpoint::from_camera(camera, [SIDE; 2], 0.0..100.0, target)
}

/// With X to the right and Y up, so the origin is the top left corner of pixel (16, 16).
pub fn front() -> Viewpoint<'static> {
    looking(Vec3::NEG_Z, Vec3::Y, float_target())
}

/// The folder of the project's own effects.
pub fn gallery() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../effects")
}

pub fn effect_files(path: PathBuf) -> Vec<PathBuf> {
    match path.read_dir() {
        Ok(entries) => entries.flat_map(|entry| effect_files(entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(format_of_file(&path).unwrap().map(|_| path)),
    }
}
