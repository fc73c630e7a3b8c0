//! The editor's document, as the editor uses it.

mod assets;
mod fields;
mod outline;
mod outside;
mod playback;
mod random;
mod recovery;
mod saving;
mod support;
mod text;
