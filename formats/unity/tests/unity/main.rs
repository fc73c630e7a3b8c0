//! Reading prefabs, scenes and the assets that they refer to. What each module does is tested in `systems`.

mod bad_input;
mod hierarchy;
mod materials;
mod meshes;
mod nesting;
mod properties;
mod support;
mod textures;
