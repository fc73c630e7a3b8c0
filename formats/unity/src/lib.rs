//! The particle systems of Unity's text prefabs and scenes, from Unity 5 to Unity 6.
//!
//! `yaml` reads the files, `scene` expands their nested prefabs and places the systems, `project` finds the materials,
//! textures and meshes, and `system` turns each system into pools and emitters. To load a file, use `emberlane-formats`.
#![forbid(unsafe_code)]

mod format;
mod project;
mod scene;
mod system;
mod yaml;

use emberlane_common::Code;

pub use format::Unity;
use project::{Material, Project, decode_srgb};
use scene::{Scene, System};
use yaml::Value;

/// Something cannot be carried over as it is, and is left out or replaced by the best guess.
pub const LOST: Code = Code::new("approximated");
/// A prefab or a scene has no particle system, and so is an empty effect.
pub const NO_SYSTEMS: Code = Code::new("no-systems");
/// A prefab nests itself, or a Transform is its own ancestor.
pub const CYCLE: Code = Code::new("cycle");
