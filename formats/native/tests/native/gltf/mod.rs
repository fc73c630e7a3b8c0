//! Meshes from glTF files.

mod damage;
mod fixture;
mod geometry;
mod materials;
mod naming;
