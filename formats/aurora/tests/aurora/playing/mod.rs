//! What a model does once it is lowered, mostly as measured on its particles.

mod animations;
mod any_model;
mod births;
mod chunks;
mod cookbook;
mod drawing;
mod files;
mod ground;
mod host;
mod limits;
mod look;
mod motion;
mod targets;
pub mod text;
