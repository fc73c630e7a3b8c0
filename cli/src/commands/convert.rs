//! `emberlane convert`

use std::path::PathBuf;

use clap::Args;
use emberlane_formats::{is_effect_path, normalize};

use crate::{args::Shared, diagnostics, failure::Failure, output::Output};

#[derive(Debug, Args)]
pub struct Convert {
    /// The effect
    file: PathBuf,
    /// Where to write it, which may be the same file
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

impl Convert {
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        let extensions = self.file.extension().zip(self.output.extension());
        if !is_effect_path(&self.output)
            && !extensions.is_some_and(|(from, to)| from.eq_ignore_ascii_case(to))
        {
            return Err(Failure::Usage(format!(
                "cannot convert to {}: an effect can only be written in its own format, so keep its extension",
                self.output.display()
            )));
        }
        let output = Output::check(&self.output)?;
        let normalized = normalize(&self.file, &shared.load_options()).map_err(|error| {
            diagnostics::print(&error.diagnostics);
            Failure::Diagnosed
        })?;
        diagnostics::print(&normalized.diagnostics);
        output.write(&normalized.bytes)
    }
}
