//! A folder of effects, to a folder of `.ember` files.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use emberlane_formats::{LoadOptions, format_of_name};

use super::{Convert, is_text};
use crate::console::{Failure, counted, diagnostics, plain, print_line};
use crate::input::search::effects_at;

impl Convert {
    /// Writes each effect at its own path under the output, and goes on past those that fail. It replaces no file, since
    /// one from an earlier run may have been edited.
    pub(super) fn write_folder(&self, options: &LoadOptions) -> Result<(), Failure> {
        if self.output.is_file() || (!self.output.is_dir() && format_of_name(&self.output).is_some()) {
            let output = self.output.display();
            return Err(Failure::Usage(format!(
                "a folder is converted to a folder, and {output} names a file"
            )));
        }
        let (mut written, mut kept, mut failed, mut taken) = (0, 0, 0, HashSet::new());
        let earlier = self
            .output
            .canonicalize()
            .ok()
            .filter(|it| self.file.canonicalize().is_ok_and(|own| !own.starts_with(it)));
        for found in effects_at(&self.file, options, &mut 0) {
            let Ok(file) = found.map_err(|error| diagnostics::print(&[error])) else {
                failed += 1;
                continue;
            };
            // The output may lie inside the input.
            if earlier
                .as_ref()
                .is_some_and(|output| file.canonicalize().is_ok_and(|it| it.starts_with(output)))
            {
                continue;
            }
            let output = self.output_for(&file, &mut taken);
            if output.symlink_metadata().is_ok() {
                kept += 1;
                continue;
            }
            let one = Self { file, output, keep_texture_names: self.keep_texture_names };
            let folder = fs::create_dir_all(one.output.parent().unwrap_or(&self.output));
            match folder.map_err(|error| one.failure(error)).and_then(|()| one.write_native(options)) {
                Ok(()) => written += 1,
                Err(failure) => {
                    failure.report();
                    failed += 1;
                }
            }
        }
        if kept > 0 {
            let count = counted(kept, "effect");
            diagnostics::print_note(&format!(
                "skipped {count} whose output is there already; delete one to convert it again"
            ));
        }
        let failures = if failed > 0 { format!("; {failed} failed") } else { String::new() };
        let output = plain(&self.output.to_string_lossy());
        let printed = print_line(&format!("wrote {} to {output}{failures}", counted(written, "effect")));
        if failed > 0 { Err(Failure::Diagnosed) } else { printed }
    }

    /// `NAME.ember`, or if that is `taken`, the whole name with more and more after it.
    fn output_for(&self, file: &Path, taken: &mut HashSet<String>) -> PathBuf {
        let whole = self.output.join(file.strip_prefix(&self.file).unwrap_or(file));
        let stem = whole.with_extension("");
        let stem =
            if stem.extension().is_some_and(|it| it == "particle") { stem.with_extension("") } else { stem };
        let mut output = if is_text(&whole) { whole.clone() } else { stem.with_added_extension("ember") };
        let mut longer = whole;
        // Some file systems ignore letter case.
        while !taken.insert(output.to_string_lossy().to_lowercase()) {
            longer.add_extension("ember");
            output = longer.clone();
        }
        output
    }
}
