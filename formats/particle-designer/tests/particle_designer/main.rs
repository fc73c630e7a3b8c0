//! Imports small files of our own, plays them, and checks what the format's rules say of them.

mod blending;
mod emission;
mod hostile;
mod images;
mod look;
mod motion;
mod properties;
mod support;
mod syntax;
