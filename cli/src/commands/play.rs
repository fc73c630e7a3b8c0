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
    /// Starts paused at this moment
    #[arg(long, value_name = "T", allow_hyphen_values = true, value_parser = values::time)]
    time: Option<f64>,
    /// The window's size
    #[arg(long, value_name = "W[xH]", default_value = "1200x720", allow_hyphen_values = true)]
    #[arg(value_parser = values::size)]
    size: UVec2,
    /// black, white, or a hex colour [default: dark, or light if the effect needs it]
    #[arg(long, value_name = "COLOR", value_parser = values::color)]
    background: Option<[u8; 3]>,
    #[command(flatten)]
    pub framing: Framing,
    #[command(flatten)]
    staging: StagingOptions,
}

impl Play {
    #[cfg(feature = "viewer")]
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        let Self { path, time, size, background, framing, staging } = self.clone();
        crate::viewer::run(
            &path,
            &crate::viewer::Options { time, size, background, framing, staging },
            shared,
        )
    }

    #[cfg(not(feature = "viewer"))]
    pub fn run(&self, _: &Shared) -> Result<(), Failure> {
        let message =
            "this program was built without the feature `viewer`; `emberlane render` still draws pictures";
        Err(Failure::Usage(message.into()))
    }
}
