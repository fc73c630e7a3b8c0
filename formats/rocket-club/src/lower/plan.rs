//! The systems that a PLAN names.

use std::collections::HashMap;

use emberlane_common::{AssetPath, Code, Context, Field, Quoted};

use super::Lowering;
use crate::document::{Content, Plan, System};
use crate::{parse, references::asset_name};

/// A PLAN is named where a particle file belongs.
const NESTED_PLAN: Code = Code::new("nested-plan");

impl Lowering {
    pub(super) fn add_plan(&mut self, plan: &Plan, folder: &AssetPath, context: &mut Context<'_>) {
        self.effect.name.clone_from(&plan.name);
        let mut systems = HashMap::new();
        for (index, name) in plan.systems.iter().enumerate() {
            let found = systems.entry(name.to_lowercase()).or_insert_with(|| {
                let (system, folder) = read_system(name, plan, folder, context)?;
                self.prepare(&system, &folder, context).map(|draw| (system, draw))
            });
            if let Some((system, draw)) = found
                && self.add_emitters(system, &format!("particle{index}."), draw, context).is_none()
            {
                return;
            }
        }
    }
}

/// A particle file and its folder. One that cannot be found is only a warning.
fn read_system(
    name: &Field<String>,
    plan: &Plan,
    folder: &AssetPath,
    context: &mut Context<'_>,
) -> Option<(Box<System>, AssetPath)> {
    let Context { assets, diagnostics, limits, .. } = context;
    let file = asset_name::read(name, asset_name::PARTICLES, folder, assets);
    let file = match file.and_then(|file| assets.admit_text(file)) {
        Ok(file) => file,
        Err(cause) => {
            let message = format_args!("leaving out the system {}: {cause}", Quoted(name));
            diagnostics.about(&plan.origin.0).warn(
                Code::MISSING_ASSET.or_over_limit(&cause),
                name.span,
                message,
            );
            return None;
        }
    };
    match parse(assets.source().display_path(&file.path), &file.bytes, limits, diagnostics)?.content {
        Content::System(system) => Some((system, file.path.parent())),
        Content::Plan(_) => {
            let outer = plan.origin.0.path().file_name().unwrap_or_default().to_string_lossy();
            let message = format_args!("a PLAN cannot play a PLAN: {} -> {}", Quoted(&outer), Quoted(name));
            diagnostics.about(&plan.origin.0).error(NESTED_PLAN, name.span, message);
            None
        }
    }
}
