//! From a path to a program.

pub mod drops;
mod properties;
pub mod search;

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use emberlane::{CompileOptions, Program};
use emberlane_formats::{
    Code, Diagnostic, Image, LoadError, LoadOptions, Loaded, Severity, SourceFile, load_observed,
};

use crate::console::{Failure, diagnostics};
use crate::{args::Shared, simulation::PlaybackOptions};
pub use properties::PreviewProperties;

/// The file loads, but the kernel refuses the effect.
const DOES_NOT_COMPILE: Code = Code::new("does-not-compile");
/// A property that says how to show the effect has a value that its flag would refuse.
const BAD_PREVIEW_PROPERTY: Code = Code::new("bad-preview-property");

/// An effect that is ready to play and draw.
pub struct Input {
    /// The name of the file's format.
    pub format: &'static str,
    pub program: Program,
    /// The pixels of each of the effect's textures.
    pub images: Vec<Image>,
    pub playback: PlaybackOptions,
    /// The files that [`open`](Self::open) has read or looked for.
    pub read: Vec<PathBuf>,
}

impl Input {
    /// Loads and compiles a file, and prints its diagnostics.
    pub fn open(path: &Path, shared: &Shared, options: &CompileOptions) -> Result<Self, Failure> {
        Self::open_with(path, &shared.load_options(), shared, options)
    }

    /// The same, with `loading` that several files may share.
    pub fn open_with(
        path: &Path,
        loading: &LoadOptions,
        shared: &Shared,
        options: &CompileOptions,
    ) -> Result<Self, Failure> {
        let (loaded, read) = load_listing_reads(path, loading);
        let (input, diagnostics) = Self::compile(path, loaded, shared, options);
        diagnostics::print(&diagnostics);
        input.map(|input| Self { read, ..input }).ok_or(Failure::Diagnosed)
    }

    /// Compiles what was loaded from `path`. There is an input unless one of the diagnostics is an error.
    pub fn compile(
        path: &Path,
        loaded: Result<Loaded, LoadError>,
        shared: &Shared,
        options: &CompileOptions,
    ) -> (Option<Self>, Vec<Diagnostic>) {
        let mut loaded = match loaded {
            Ok(loaded) => loaded,
            Err(error) => return (None, error.diagnostics),
        };
        let compiled = Program::compile_with(&loaded.effect, options)
            .map_err(|error| (DOES_NOT_COMPILE, error.to_string()));
        let (code, message) = match (compiled, PlaybackOptions::new(&loaded.effect, shared)) {
            (Err(error), _) | (_, Err(error)) => error,
            (Ok(program), Ok(playback)) => {
                let Loaded { format, images, mut diagnostics, .. } = loaded;
                diagnostics.extend(PreviewProperties::of(program.effect()).1.into_iter().map(|fault| {
                    let file = SourceFile::without_text(path);
                    Diagnostic::new(Severity::Warning, BAD_PREVIEW_PROPERTY, file, None, fault)
                }));
                return (Some(Self { format, program, images, playback, read: Vec::new() }), diagnostics);
            }
        };
        loaded.diagnostics.push(error_about(path, code, message));
        (None, loaded.diagnostics)
    }
}

/// A load, and the paths of all that it has read or looked for.
pub fn load_listing_reads(path: &Path, options: &LoadOptions) -> (Result<Loaded, LoadError>, Vec<PathBuf>) {
    let read = RefCell::new(Vec::new());
    (load_observed(path, options, &|path| read.borrow_mut().push(path.into())), read.into_inner())
}

/// An error about a whole file or folder.
pub fn error_about(path: &Path, code: Code, message: String) -> Diagnostic {
    Diagnostic::new(Severity::Error, code, SourceFile::without_text(path), None, message)
}
