//! Which settings a file plays, and where.

use std::{borrow::Cow, collections::HashMap};

use emberlane::glam::Vec2;
use emberlane_common::{Code, Context, Field, Origin, Quoted, Report, Span};

use super::{check::Check, hierarchy::Hierarchy};
use crate::{
    document::{
        ComponentData, Content, Document, Entity, Environment, Guid, ParticleEmitter, Scene, Settings,
    },
    format::PRESET_SUFFIX,
    parse,
    references::Finder,
};

/// Most characters of a name that label a pool. An entity's may be copied thousands of times.
const LONGEST_NAME: usize = 256;
/// Turns the limit on values into one on the text of a scene's presets, which are all held at once.
const BYTES_PER_VALUE: usize = 16;

/// A file's emitters.
pub(super) struct Cast<'a> {
    pub name: String,
    /// Pixels a second squared, unless the host chooses otherwise.
    pub gravity: Vec2,
    pub parts: Vec<Part<'a>>,
    pub roles: Vec<Role>,
    preset_bytes: usize,
}

/// Settings that one or more emitters play, and the file that they are in.
pub(super) struct Part<'a> {
    pub settings: Cow<'a, Settings>,
    pub origin: Origin,
}

/// One emitter.
pub(super) struct Role {
    /// Index into the parts.
    pub part: usize,
    pub name: String,
    /// Its place in a scene.
    pub position: Option<Vec2>,
    /// Where the outermost file asks for it.
    pub span: Span,
}

impl<'a> Cast<'a> {
    /// `None` comes with an error.
    pub fn of(document: &'a Document, finder: &mut Finder, context: &mut Context<'_>) -> Option<Self> {
        let origin = &document.origin;
        let (name, environment) = match &document.content {
            Content::Preset(preset) => (preset.name.value.clone(), &Environment::default()),
            Content::Scene(scene) => (
                origin.0.path().file_stem().unwrap_or_default().to_string_lossy().into(),
                &*scene.environment,
            ),
        };
        let gravity =
            Check::new(context.diagnostics.about(&origin.0)).vector(&environment.gravity, Check::number);
        let mut cast = Self { name, gravity, parts: Vec::new(), roles: Vec::new(), preset_bytes: 0 };
        match &document.content {
            Content::Preset(preset) => {
                let part = cast.add_part(Cow::Borrowed(&preset.settings), origin);
                let span = preset.settings.max_particles.span;
                cast.roles.push(Role { part, name: label(&preset.name), position: None, span });
            }
            Content::Scene(scene) => cast.add_scene(scene, origin, finder, context)?,
        }
        (!context.diagnostics.has_error()).then_some(cast)
    }

    /// The settings of each emitter.
    pub fn settings(&self) -> impl Iterator<Item = &Settings> {
        self.roles.iter().map(|role| &*self.parts[role.part].settings)
    }

    fn add_part(&mut self, settings: Cow<'a, Settings>, origin: &Origin) -> usize {
        self.parts.push(Part { settings, origin: origin.clone() });
        self.parts.len() - 1
    }

    fn add_scene(
        &mut self,
        scene: &'a Scene,
        origin: &Origin,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Option<()> {
        let mut hierarchy = Hierarchy::new(&scene.entities);
        let mut part_of_preset = HashMap::new();
        let emitters = active_emitters(scene, &mut context.diagnostics.about(&origin.0));
        for (index, emitter) in emitters {
            warn_of_overridden_settings(&emitter, &mut context.diagnostics.about(&origin.0));
            let part = match (*emitter.preset, &*emitter.settings) {
                (Some(guid), _) => *part_of_preset
                    .entry(guid)
                    .or_insert_with(|| self.add_preset(emitter.preset.with(guid), origin, finder, context)),
                (None, Some(settings)) => Some(self.add_part(Cow::Borrowed(settings), origin)),
                (None, None) => Some(self.add_part(Cow::Owned(Settings::default()), origin)),
            };
            let position =
                hierarchy.position(index, &mut Check::new(context.diagnostics.about(&origin.0)))?;
            let name = label(scene.entities[index].name.as_deref().unwrap_or_default());
            self.roles.extend(part.map(|part| Role {
                part,
                name,
                position: Some(position),
                span: emitter.span,
            }));
        }
        Some(())
    }

    /// A preset that is not found is a warning, and one that does not parse is an error.
    fn add_preset(
        &mut self,
        guid: Field<Guid>,
        scene: &Origin,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Option<usize> {
        let file = finder.read(*guid, &mut context.assets);
        let cause = match file.and_then(|file| context.assets.admit_text(file)) {
            Ok(file) if file.path.as_str().to_lowercase().ends_with(PRESET_SUFFIX) => {
                self.preset_bytes += file.bytes.len();
                let limit = context.limits.values.saturating_mul(BYTES_PER_VALUE);
                if self.preset_bytes > limit {
                    let message =
                        format_args!("the scene's presets have more than the limit of {limit} bytes");
                    context.diagnostics.about(&scene.0).error(Code::OVER_LIMIT, guid.span, message);
                    return None;
                }
                let path = context.assets.source().display_path(&file.path);
                let Document { content, origin } =
                    parse(path, &file.bytes, &context.limits, &mut context.diagnostics)?;
                let Content::Preset(preset) = content else { return None };
                return Some(self.add_part(Cow::Owned(preset.settings.value), &origin));
            }
            Ok(file) => format!("{} is not a preset", Quoted(file.path.as_str())),
            Err(cause) => cause.to_string(),
        };
        let message = format_args!("skipping the emitters that play the preset `{}`: {cause}", *guid);
        context.diagnostics.about(&scene.0).warn(Code::MISSING_ASSET, guid.span, message);
        None
    }
}

/// Each with the index of its entity. `None` comes with an error.
fn active_emitters<'a>(
    scene: &'a Scene,
    report: &mut Report<'_>,
) -> Vec<(usize, Field<&'a ParticleEmitter>)> {
    let mut emitters = Vec::new();
    for (index, Entity { prefab, components, .. }) in
        scene.entities.iter().enumerate().filter(|(_, entity)| *entity.active)
    {
        if prefab.is_some() {
            let message = "`prefab` has no effect: only the components that are listed in this file play";
            report.warn(Code::NO_EFFECT, prefab.span, message);
        }
        emitters.extend(components.iter().filter_map(|component| match &*component.data {
            ComponentData::ParticleEmitter(emitter) => Some((index, component.data.with(&**emitter))),
            _ => None,
        }));
    }
    emitters
}

fn warn_of_overridden_settings(emitter: &ParticleEmitter, report: &mut Report<'_>) {
    let ParticleEmitter { preset, settings, .. } = emitter;
    if preset.is_some() && settings.as_ref().is_some_and(|settings| *settings != Settings::default()) {
        report.warn(Code::NO_EFFECT, settings.span, "`settings` has no effect beside `preset`");
    }
}

fn label(name: &str) -> String {
    name.chars().take(LONGEST_NAME).collect()
}
