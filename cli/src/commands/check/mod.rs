//! `emberlane check`

mod explain;

use std::path::PathBuf;

use clap::Args;
use emberlane::CompileOptions;
use emberlane_formats::{Diagnostic, Severity, load};
use serde::Serialize;

use crate::args::Shared;
use crate::console::{Failure, counted, diagnostics, listed, plain, print_json, print_line};
use crate::input::{Input, search::effects_at};
use crate::simulation::{Accelerator, Placement};
use explain::{Explanation, Parameter};

#[derive(Debug, Args)]
pub struct Check {
    /// Effect files, or folders to search for them
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// Fails on warnings too
    #[arg(long)]
    strict: bool,
    /// Lists the parameters, and each pool's room, memory, attributes and operations, and whether a GPU could run it
    #[arg(long)]
    explain: bool,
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
    parameters: Vec<Parameter>,
    simulation: Vec<Placement>,
    /// Whether the file or the user has asked for the GPU.
    #[serde(skip)]
    wants_gpu: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    explain: Option<Vec<Explanation>>,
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
        let (mut report, options) = (Report::default(), shared.batch_load_options());
        let found: Vec<_> =
            self.paths.iter().flat_map(|path| effects_at(path, &options, &mut report.skipped)).collect();
        for found in found {
            let (path, (input, diagnostics)) = match &found {
                Ok(path) => (
                    path.as_path(),
                    Input::compile(path, load(path, &options), shared, &CompileOptions::default()),
                ),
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
                parameters: input.iter().flat_map(|input| Parameter::all(input.program.effect())).collect(),
                simulation: input.as_ref().map_or(Vec::new(), |Input { program, .. }| {
                    Accelerator::find(shared.simulate, program).placements(program)
                }),
                wants_gpu: input.as_ref().is_some_and(|input| shared.simulate.wants_gpu(&input.program)),
                explain: self
                    .explain
                    .then(|| input.iter().flat_map(|it| Explanation::all(&it.program)).collect()),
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

impl Report {
    fn summary(&self) -> String {
        let verdict = |file: &FileReport| {
            let animations = match file.animations.is_empty() {
                true => String::new(),
                false => format!("{:6} animations: {}\n", "", listed(&file.animations)),
            };
            let parameters = file.parameters.iter().filter(|_| file.explain.is_some());
            let parameters = String::from_iter(parameters.map(|it| format!("{:6} parameter {it}\n", "")));
            let placements = file.simulation.iter().filter(|_| file.wants_gpu);
            let placements = String::from_iter(placements.map(|placement| format!("{:6} {placement}\n", "")));
            let pools = String::from_iter(file.explain.iter().flatten().map(|pool| format!("\n{pool}")));
            let gap = if pools.is_empty() { "" } else { "\n" };
            format!(
                "{:6} {}\n{animations}{parameters}{placements}{pools}{gap}",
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
