//! From a path to a program.

use std::path::Path;

use emberlane::{CompileOptions, Program};
use emberlane_formats::{Code, Diagnostic, Image, LoadError, Loaded, Severity, SourceFile};

use crate::{args::Shared, diagnostics, failure::Failure, staging::Staging};

/// The file loads, but the kernel refuses the effect.
const DOES_NOT_COMPILE: Code = Code::new("does-not-compile");

/// An effect that is ready to play and draw.
pub struct Input {
    /// The name of the file's format.
    pub format: &'static str,
    pub program: Program,
    /// The pixels of each of the effect's textures.
    pub images: Vec<Image>,
    pub staging: Staging,
}

impl Input {
    /// Loads and compiles a file, and prints its diagnostics.
    pub fn open(path: &Path, shared: &Shared, options: &CompileOptions) -> Result<Self, Failure> {
        let (input, diagnostics) = Self::load(path, shared, options);
        diagnostics::print(&diagnostics);
        input.ok_or(Failure::Diagnosed)
    }

    /// Loads and compiles a file. There is an input unless one of the diagnostics is an error.
    pub fn load(path: &Path, shared: &Shared, options: &CompileOptions) -> (Option<Self>, Vec<Diagnostic>) {
        Self::compile(path, emberlane_formats::load(path, &shared.load_options()), shared, options)
    }

    /// The second half of [`load`](Self::load).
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
        let (code, message) = match (compiled, Staging::new(&loaded.effect, shared)) {
            (Err(error), _) | (_, Err(error)) => error,
            (Ok(program), Ok(staging)) => {
                let input = Self { format: loaded.format, program, images: loaded.images, staging };
                return (Some(input), loaded.diagnostics);
            }
        };
        loaded.diagnostics.push(error_about(path, code, message));
        (None, loaded.diagnostics)
    }
}

/// An error about a whole file or folder.
pub fn error_about(path: &Path, code: Code, message: String) -> Diagnostic {
    Diagnostic::new(Severity::Error, code, SourceFile::without_text(path), None, message)
}
