//! `emberlane play`

use std::path::PathBuf;

use clap::Args;
use glam::UVec2;

use crate::args::{Shared, values};
use crate::auto_framing::{Framing, StagingOptions};
use crate::console::Failure;

#[derive(Clone, Debug, Args)]
pub struct Play {
    /// An effect, or a folder of them
    #[arg(value_name = "FILE|FOLDER")]
    path: PathBuf,
    /// The window's size
    #[arg(long, value_name = "W[xH]", default_value = "1200x720", allow_hyphen_values = true)]
    #[arg(value_parser = values::size)]
    size: UVec2,
    #[command(flatten)]
    view: ViewFlags,
}

/// What `play` and `edit` show first.
#[derive(Clone, Debug, Args)]
pub struct ViewFlags {
    /// Starts paused at this moment
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = values::time)]
    time: Option<f64>,
    /// black, white, or a hex colour [default: dark, or light if the effect needs it]
    #[arg(long, value_name = "COLOR", value_parser = values::color)]
    background: Option<[u8; 3]>,
    #[command(flatten)]
    framing: Framing,
    #[command(flatten)]
    staging: StagingOptions,
}

impl Play {
    #[cfg(feature = "viewer")]
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        crate::viewer::play(&self.path, &self.view.options(self.size), shared)
    }

    #[cfg(not(feature = "viewer"))]
    pub fn run(&self, _: &Shared) -> Result<(), Failure> {
        Err(no_viewer())
    }
}

#[cfg(feature = "viewer")]
impl ViewFlags {
    pub fn options(&self, size: UVec2) -> crate::viewer::Options {
        let Self { time, background, framing, staging } = self.clone();
        crate::viewer::Options { time, size, background, framing, staging }
    }
}

#[cfg(not(feature = "viewer"))]
pub fn no_viewer() -> Failure {
    let message =
        "this program was built without the feature `viewer`; `emberlane render` still draws pictures";
    Failure::Usage(message.into())
}
