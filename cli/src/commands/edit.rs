//! `emberlane edit`

use std::path::PathBuf;

use clap::Args;
use glam::UVec2;

use super::play::ViewFlags;
use crate::args::{Shared, values};
use crate::console::Failure;

#[derive(Clone, Debug, Args)]
pub struct Edit {
    /// An effect of any format, or the name of a new .ember file
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// A glTF model to stand in the scene, for scale. It is no part of the effect
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// The window's size
    #[arg(long, value_name = "W[xH]", default_value = "1360x820", allow_hyphen_values = true)]
    #[arg(value_parser = values::size)]
    size: UVec2,
    #[command(flatten)]
    view: ViewFlags,
}

impl Edit {
    #[cfg(feature = "viewer")]
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        crate::viewer::edit(&self.file, self.model.as_deref(), &self.view.options(self.size), shared)
    }

    #[cfg(not(feature = "viewer"))]
    pub fn run(&self, _: &Shared) -> Result<(), Failure> {
        Err(super::play::no_viewer())
    }
}
