//! `emberlane convert`

use std::path::PathBuf;

use clap::Args;
use emberlane_formats::{format_of_file, format_of_name, normalize};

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
        if !self.keeps_format() {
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

    /// Whether the output's name suits the input. A bad input passes, to be reported when it is read.
    fn keeps_format(&self) -> bool {
        let extensions = self.file.extension().zip(self.output.extension());
        let keeps_extension = extensions.is_some_and(|(from, to)| from.eq_ignore_ascii_case(to));
        let Some(wanted) = format_of_name(&self.output) else { return keeps_extension };
        // One format's extensions stand for different kinds of file, such as a preset and a scene.
        if format_of_name(&self.file).is_some() && !keeps_extension {
            return false;
        }
        format_of_file(&self.file).ok().flatten().is_none_or(|format| format == wanted)
    }
}
