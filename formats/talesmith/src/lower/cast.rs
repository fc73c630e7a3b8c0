//! Which settings a file plays, and where.

use std::{borrow::Cow, collections::HashMap};

use emberlane::{glam::Vec2, limits::MAX_ROWS};
use emberlane_common::{Code, Context, Field, Origin, Span};

use super::{
    check::Check,
    scene::{Hierarchy, Placement, Sourced, Stage},
};
use crate::{
    document::{ComponentData, Content, Document, Environment, Guid, ParticleEmitter, Settings},
    references::{Allowance, Finder, Kind, read_document},
};

/// Most characters of a name that label a pool. An entity's may be copied thousands of times.
const LONGEST_NAME: usize = 256;

/// A file's emitters.
pub(super) struct Cast<'a> {
    pub name: String,
    /// Pixels a second squared, unless the host chooses otherwise.
    pub gravity: Vec2,
    pub parts: Vec<Part<'a>>,
    pub roles: Vec<Role>,
    /// `None` for one that is missing.
    part_of_preset: HashMap<Guid, Option<usize>>,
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
    pub placement: Option<Placement>,
    /// Where the outermost file asks for it.
    pub span: Span,
}

impl<'a> Cast<'a> {
    /// `None` comes with an error.
    pub fn of(
        document: &'a Document,
        stage: &'a Stage<'a>,
        allowance: &mut Allowance,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Option<Self> {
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
        let mut cast =
            Self { name, gravity, parts: Vec::new(), roles: Vec::new(), part_of_preset: HashMap::new() };
        match &document.content {
            Content::Preset(preset) => {
                let part = cast.add_part(Cow::Borrowed(&preset.settings), origin);
                let span = preset.settings.max_particles.span;
                cast.roles.push(Role { part, name: label(&preset.name), placement: None, span });
            }
            Content::Scene(_) => cast.add_scene(stage, origin, allowance, finder, context)?,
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
        stage: &'a Stage<'a>,
        scene: &Origin,
        allowance: &mut Allowance,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Option<()> {
        let (mut hierarchy, mut part_of_component) =
            (Hierarchy::new(stage), vec![None; stage.components.len()]);
        for (index, actor) in stage.actors.iter().enumerate().filter(|(_, actor)| actor.is_active) {
            for &row in &actor.components {
                let Sourced { component, origin } = &stage.components[row];
                let ComponentData::ParticleEmitter(emitter) = &*component.data else { continue };
                let placement = hierarchy.placement(index, &mut context.diagnostics)?;
                if !placement.is_active {
                    continue;
                }
                let span = actor.copied_at.unwrap_or(component.data.span);
                if self.roles.len() == MAX_ROWS {
                    let message = format_args!("the scene has more than the limit of {MAX_ROWS} emitters");
                    context.diagnostics.about(&scene.0).error(Code::OVER_LIMIT, span, message);
                    return None;
                }
                let part = match part_of_component[row] {
                    Some(part) => part,
                    None => self.add_emitter(emitter, origin, allowance, finder, context)?,
                };
                part_of_component[row] = Some(part);
                self.roles.push(Role { part, name: label(actor.name), placement: Some(placement), span });
            }
        }
        Some(())
    }

    /// The part that it plays: its preset, or else its own settings.
    fn add_emitter(
        &mut self,
        ParticleEmitter { preset, settings, .. }: &'a ParticleEmitter,
        origin: &Origin,
        allowance: &mut Allowance,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Option<usize> {
        if let Some(guid) = **preset
            && let Some(part) = self.add_preset((preset.with(guid), origin), allowance, finder, context)?
        {
            if settings.as_ref().is_some_and(|settings| *settings != Settings::default()) {
                let report = &mut context.diagnostics.about(&origin.0);
                let warning =
                    report.warn(Code::NO_EFFECT, settings.span, "`settings` has no effect beside `preset`");
                warning.help("change the preset, or remove `preset` to play these");
            }
            return Some(part);
        }
        Some(self.add_part(settings.as_ref().map_or_else(Cow::default, Cow::Borrowed), origin))
    }

    /// The outer `None` comes with an error, and the inner with a warning that the preset is missing.
    fn add_preset(
        &mut self,
        (guid, owner): (Field<Guid>, &Origin),
        allowance: &mut Allowance,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Option<Option<usize>> {
        if let Some(&part) = self.part_of_preset.get(&guid) {
            return Some(part);
        }
        let part = match read_document(Kind::Preset, (guid, owner), allowance, finder, context)? {
            Ok(Document { content: Content::Preset(preset), origin }) => {
                Some(self.add_part(Cow::Owned(preset.settings.value), &origin))
            }
            Ok(_) => None,
            Err(cause) => {
                let message = format_args!("playing the inline settings for the preset `{}`: {cause}", *guid);
                let code = Code::MISSING_ASSET.or_over_limit(&cause);
                context.diagnostics.about(&owner.0).warn(code, guid.span, message);
                None
            }
        };
        self.part_of_preset.insert(*guid, part);
        Some(part)
    }
}

fn label(name: &str) -> String {
    name.chars().take(LONGEST_NAME).collect()
}
