//! What is read and written. All of it is checked before anything is timed.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use emberlane::CompileOptions;
use emberlane_formats::format_of_file;

use super::Profile;
use crate::console::{Failure, diagnostics, plain};
use crate::input::{Input, search::effects_at};
use crate::{args::Shared, output::Output, simulation::Accelerator};

/// An effect to profile.
pub struct Source {
    /// The effect's path, as plain text.
    pub file: String,
    pub input: Input,
}

pub struct Outputs {
    pub trace: Option<Output>,
    pub plot: Option<Output>,
}

impl Source {
    /// Opens each effect at `paths` once. One bad file fails all, since a total without it would mislead.
    pub fn open_all(paths: &[PathBuf], shared: &Shared) -> Result<Vec<Self>, Failure> {
        let (mut seen, mut opened) = (HashSet::new(), Vec::new());
        let options = shared.batch_load_options();
        for found in paths.iter().flat_map(|path| effects_at(path, &options, &mut 0)) {
            match found {
                Ok(path) if !seen.insert(identity(&path)) => {}
                Ok(path) => {
                    let input = Input::open_with(&path, &options, shared, &CompileOptions::default());
                    opened.push(input.map(|input| Self { file: plain(&path.to_string_lossy()), input }));
                }
                Err(error) => {
                    diagnostics::print(&[error]);
                    opened.push(Err(Failure::Diagnosed));
                }
            }
        }
        opened.into_iter().collect()
    }

    /// Requests preview emits, notes the emitters that stay idle, and finds a GPU if one is wanted.
    pub fn prepare(&mut self, shared: &Shared) {
        let Input { program, playback, .. } = &mut self.input;
        playback.request_preview_emits(program);
        playback.note_idle_emitters(program);
        playback.accelerator = Accelerator::find(shared.simulate, program);
    }
}

impl Outputs {
    pub fn check(profile: &Profile) -> Result<Self, Failure> {
        let check = |flag: &str, path: &Option<PathBuf>, extension: &str| {
            let Some(path) = path else { return Ok(None) };
            let refuse = |why: &str| Err(Failure::Usage(format!("{flag} {}: {why}", path.display())));
            // Whoever takes the flag for a switch gives it the first of the effects.
            if path.exists() && matches!(format_of_file(path), Ok(Some(_))) {
                refuse("that is an effect, and would be overwritten")
            } else if let Some(baseline) = &profile.baseline
                && Output::check(path)?.is(baseline)
            {
                refuse("that is the baseline, and would be overwritten")
            } else if !path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension)) {
                refuse(&format!("the name must end in .{extension}"))
            } else {
                Output::check(path).map(Some)
            }
        };
        Ok(Self {
            trace: check("--trace", &profile.trace, "json")?,
            plot: check("--plot", &profile.plot, "svg")?,
        })
    }

    /// Fails if the trace or the plot would replace a file that any of the effects needs.
    pub fn refuse_overwrite(&self, sources: &[Source]) -> Result<(), Failure> {
        let read = Vec::from_iter(sources.iter().flat_map(|source| source.input.read.clone()));
        self.trace.iter().chain(&self.plot).try_for_each(|output| output.refuse_overwrite(&read))
    }
}

/// A path that is the same for all names of one file.
fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
