//! `emberlane check`

use std::path::{Path, PathBuf};

use clap::Args;
use emberlane::CompileOptions;
use emberlane_formats::{Code, Diagnostic, Severity, format_of_file};
use serde::Serialize;
use walkdir::WalkDir;

use super::{counted, print_json, print_line};
use crate::diagnostics::{self, plain};
use crate::input::{Input, error_about};
use crate::simulation::{Accelerator, Placement};
use crate::{args::Shared, failure::Failure, staging::listed};

const NO_EFFECTS: Code = Code::new("no-effects");

#[derive(Debug, Args)]
pub struct Check {
    /// Effect files, or folders to search for them
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Fails on warnings too
    #[arg(long)]
    strict: bool,
    /// Prints one JSON report, diagnostics included
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    ok: bool,
    errors: usize,
    warnings: usize,
    /// Files in folders that are not effects.
    skipped: usize,
    files: Vec<FileReport>,
}

#[derive(Serialize)]
struct FileReport {
    file: String,
    ok: bool,
    format: Option<&'static str>,
    animations: Vec<String>,
    simulation: Vec<Placement>,
    /// Whether the file or the user has asked for the GPU.
    #[serde(skip)]
    wants_gpu: bool,
    diagnostics: Vec<DiagnosticReport>,
}

#[derive(Serialize)]
struct DiagnosticReport {
    severity: String,
    code: &'static str,
    message: String,
    help: Option<String>,
    /// Not always the file that was checked: it may be one that that file refers to.
    file: String,
    line: Option<usize>,
    column: Option<usize>,
}

impl Check {
    pub fn run(&self, shared: &Shared) -> Result<(), Failure> {
        let mut report = Report::default();
        let found: Vec<_> =
            self.paths.iter().flat_map(|path| effects_at(path, &mut report.skipped)).collect();
        for found in found {
            let (path, (input, diagnostics)) = match &found {
                Ok(path) => (path.as_path(), Input::load(path, shared, &CompileOptions::default())),
                Err(error) => (error.file.path(), (None, vec![error.clone()])),
            };
            if !self.json {
                diagnostics::print(&diagnostics);
            }
            let errors = diagnostics.iter().filter(|found| found.severity == Severity::Error).count();
            report.errors += errors;
            report.warnings += diagnostics.len() - errors;
            report.files.push(FileReport {
                file: path.to_string_lossy().into(),
                ok: input.is_some() && (diagnostics.is_empty() || !self.strict),
                animations: input
                    .iter()
                    .flat_map(|input| &input.program.effect().clips)
                    .map(|clip| clip.name.clone())
                    .collect(),
                simulation: input.as_ref().map_or(Vec::new(), |Input { program, .. }| {
                    Accelerator::find(shared.simulate, program).placements(program)
                }),
                wants_gpu: input.as_ref().is_some_and(|input| shared.simulate.wants_gpu(&input.program)),
                format: input.map(|input| input.format),
                diagnostics: diagnostics.iter().map(DiagnosticReport::from).collect(),
            });
        }
        report.ok = report.files.iter().all(|file| file.ok);
        match if self.json { print_json(&report) } else { print_line(&report.summary()) } {
            // A reader that leaves early must not turn a failed check into a pass.
            Ok(()) | Err(Failure::ClosedPipe) if !report.ok => Err(Failure::Diagnosed),
            printed => printed,
        }
    }
}

/// `path` itself, or if it is a folder the effects under it, in order of name. Its other files are counted.
pub(super) fn effects_at(path: &Path, skipped: &mut usize) -> Vec<Result<PathBuf, Diagnostic>> {
    if !path.is_dir() {
        return vec![Ok(path.into())];
    }
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        // A file that cannot be read may be an effect, so it is left to the loader to report.
        Ok(entry) if matches!(format_of_file(entry.path()), Ok(None)) => {
            *skipped += 1;
            None
        }
        Ok(entry) => Some(Ok(entry.into_path())),
        Err(error) => {
            Some(Err(error_about(error.path().unwrap_or(path), Code::UNREADABLE, error.to_string())))
        }
    });
    let mut found: Vec<_> = entries.collect();
    if found.is_empty() {
        found.push(Err(error_about(path, NO_EFFECTS, "there are no effect files in this folder".into())));
    }
    found
}

impl Report {
    fn summary(&self) -> String {
        let verdict = |file: &FileReport| {
            let animations = match file.animations.is_empty() {
                true => String::new(),
                false => format!("{:6} animations: {}\n", "", plain(&listed(&file.animations))),
            };
            let placements = file.simulation.iter().filter(|_| file.wants_gpu);
            let placements = String::from_iter(placements.map(|placement| format!("{:6} {placement}\n", "")));
            format!(
                "{:6} {}\n{animations}{placements}",
                if file.ok { "ok" } else { "FAILED" },
                plain(&file.file)
            )
        };
        let skipped = match self.skipped {
            0 => String::new(),
            1 => "; skipped 1 file that is not an effect".into(),
            count => format!("; skipped {count} files that are not effects"),
        };
        format!(
            "{}{}, {}, {}{skipped}",
            self.files.iter().map(verdict).collect::<String>(),
            counted(self.files.len(), "file"),
            counted(self.errors, "error"),
            counted(self.warnings, "warning"),
        )
    }
}

impl From<&Diagnostic> for DiagnosticReport {
    fn from(diagnostic: &Diagnostic) -> Self {
        let position = diagnostic.position();
        Self {
            severity: diagnostic.severity.to_string(),
            code: diagnostic.code.as_str(),
            message: diagnostic.message.clone(),
            help: diagnostic.help.clone(),
            file: diagnostic.file.path().to_string_lossy().into(),
            line: position.map(|position| position.line),
            column: position.map(|position| position.column),
        }
    }
}
