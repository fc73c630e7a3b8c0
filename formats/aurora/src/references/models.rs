//! Other models: supermodels and chunks.

use std::{collections::HashSet, io};

use emberlane_common::{Asset, AssetError, Code, Context, Diagnostics, Quoted, Severity};

use super::AssetCache;
use crate::{Document, parse::parse_sharing_memory};

/// The game's own chains have fewer than ten.
const MOST_SUPERMODELS: usize = 32;

impl AssetCache {
    /// The chain of supermodels above `model`, nearest first, as far as it can be followed.
    pub fn supermodels(&mut self, model: &Document, context: &mut Context<'_>) -> Vec<Document> {
        let mut chain = Vec::new();
        // Supermodels are found by their files' names, which need not be those that they give themselves.
        let own_name = model.file().path().file_stem().unwrap_or_default();
        let mut names = HashSet::from([own_name.to_string_lossy().to_lowercase()]);
        loop {
            let heir = chain.last().unwrap_or(model);
            let Some(name) = &heir.supermodel else { return chain };
            let refusal = |code, cause: &str| Err(AssetError::new(code, io::Error::other(cause)));
            let found = if !names.insert(name.value.clone()) {
                refusal(Code::REPAIRED, "the chain of supermodels leads back to it")
            } else if chain.len() == MOST_SUPERMODELS {
                refusal(Code::OVER_LIMIT, &format!("a chain may have {MOST_SUPERMODELS} supermodels"))
            } else {
                self.model(name, context)
            };
            match found {
                Ok(supermodel) => chain.push(supermodel),
                Err(error) => {
                    let message = format_args!("ignoring the supermodel {}: {error}", Quoted(name));
                    context.diagnostics.about(heir.file()).warn(error.code, name.span, message);
                    return chain;
                }
            }
        }
    }

    /// Parses `NAME.mdl`. Its warnings go to the context, but not its error, which would fail the load.
    pub(super) fn model(&mut self, name: &str, context: &mut Context<'_>) -> Result<Document, AssetError> {
        let Asset { path, bytes, .. } = self.finder.model(name, &mut context.assets)?;
        let path = context.assets.source().display_path(&path);
        let mut limits = context.limits;
        // This leaves the context room for the line that counts the rest.
        limits.diagnostics = limits.diagnostics.saturating_sub(1);
        let mut diagnostics = Diagnostics::new(&limits);
        let mut model_bytes = self.model_bytes;
        let document = parse_sharing_memory(&path, &bytes, &limits, &mut model_bytes, &mut diagnostics);
        let diagnostics = diagnostics.into_vec();

        let Some(document) = document else {
            let error = diagnostics.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
            let code = error.map(|error| error.code).filter(|&code| code == Code::OVER_LIMIT);
            let cause = io::Error::other(error.map(ToString::to_string).unwrap_or_default());
            return Err(AssetError::new(code.unwrap_or(Code::DAMAGED_ASSET), cause));
        };
        self.model_bytes = model_bytes;
        let mut report = context.diagnostics.about(document.file());
        for warning in diagnostics {
            let added = report.warn(warning.code, warning.span, warning.message);
            if let Some(help) = warning.help {
                added.help(help);
            }
        }
        Ok(document)
    }
}
