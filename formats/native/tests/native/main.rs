//! Both native forms, through the public API.

mod arbitrary;
mod baked;
mod errors;
mod expressions;
mod fingerprint;
#[cfg(feature = "gltf")]
mod gltf;
mod guide;
mod includes;
mod layout;
mod migration;
mod round_trip;
mod samples;
mod saves;
mod support;
mod text;
mod upgrade;
mod warnings;
