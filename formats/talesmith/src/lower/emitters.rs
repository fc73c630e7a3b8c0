//! Which settings a file plays, and where.

use std::{borrow::Cow, collections::HashMap};

use emberlane::{glam::Vec2, limits::MAX_ROWS};
use emberlane_common::{Code, Context, Field, Origin, Span};

use super::{
    check::Check,
    scene::{FileComponent, Hierarchy, Placement, SceneGraph},
};
use crate::{
    document::{ComponentData, Content, Document, Environment, Guid, ParticleEmitter, Settings},
    references::{Finder, Kind, Quota, read_document},
};

/// Most characters of a name that label a pool. An entity's may be copied thousands of times.
const LONGEST_NAME: usize = 256;

/// A file's emitters.
pub(super) struct Emitters<'a> {
    pub name: String,
    /// Pixels a second squared, unless the host chooses otherwise.
    pub gravity: Vec2,
    pub sources: Vec<Source<'a>>,
    pub entries: Vec<Entry>,
    /// The source of each preset that has been read, or `None` for one that is missing.
    source_of_preset: HashMap<Guid, Option<usize>>,
}

/// Settings that one or more emitters play, and the file that they are in.
pub(super) struct Source<'a> {
    pub settings: Cow<'a, Settings>,
    pub origin: Origin,
}

/// One emitter.
pub(super) struct Entry {
    /// Index into the sources.
    pub source: usize,
    pub name: String,
    /// The emitter's place in a scene.
    pub placement: Option<Placement>,
    /// Where the outermost file asks for the emitter.
    pub span: Span,
}

impl<'a> Emitters<'a> {
    /// Lists the emitters of a preset or a scene. `None` comes with an error.
    pub fn of(
        document: &'a Document,
        graph: &'a SceneGraph<'a>,
        quota: &mut Quota,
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
        let mut emitters = Self {
            name,
            gravity,
            sources: Vec::new(),
            entries: Vec::new(),
            source_of_preset: HashMap::new(),
        };
        match &document.content {
            Content::Preset(preset) => {
                let source = emitters.add_source(Cow::Borrowed(&preset.settings), origin);
                let span = preset.settings.max_particles.span;
                emitters.entries.push(Entry { source, name: label(&preset.name), placement: None, span });
            }
            Content::Scene(_) => emitters.add_scene(graph, origin, quota, finder, context)?,
        }
        (!context.diagnostics.has_error()).then_some(emitters)
    }

    /// The settings of each emitter.
    pub fn settings(&self) -> impl Iterator<Item = &Settings> {
        self.entries.iter().map(|entry| &*self.sources[entry.source].settings)
    }

    fn add_source(&mut self, settings: Cow<'a, Settings>, origin: &Origin) -> usize {
        self.sources.push(Source { settings, origin: origin.clone() });
        self.sources.len() - 1
    }

    fn add_scene(
        &mut self,
        graph: &'a SceneGraph<'a>,
        file: &Origin,
        quota: &mut Quota,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Option<()> {
        let (mut hierarchy, mut source_of_component) =
            (Hierarchy::new(graph), vec![None; graph.components.len()]);
        for (index, node) in graph.nodes.iter().enumerate().filter(|(_, node)| node.is_active) {
            for &row in &node.components {
                let FileComponent { component, origin } = &graph.components[row];
                let ComponentData::ParticleEmitter(emitter) = &*component.data else { continue };
                let placement = hierarchy.placement(index, &mut context.diagnostics)?;
                if !placement.is_active {
                    continue;
                }
                let span = node.copied_at.unwrap_or(component.data.span);
                if self.entries.len() == MAX_ROWS {
                    let message = format_args!("the scene has more than the limit of {MAX_ROWS} emitters");
                    context.diagnostics.about(&file.0).error(Code::OVER_LIMIT, span, message);
                    return None;
                }
                let source = match source_of_component[row] {
                    Some(source) => source,
                    None => self.add_emitter(emitter, origin, quota, finder, context)?,
                };
                source_of_component[row] = Some(source);
                self.entries.push(Entry { source, name: label(node.name), placement: Some(placement), span });
            }
        }
        Some(())
    }

    /// Adds the source that an emitter plays: its preset, or else its own settings.
    fn add_emitter(
        &mut self,
        ParticleEmitter { preset, settings, .. }: &'a ParticleEmitter,
        origin: &Origin,
        quota: &mut Quota,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Option<usize> {
        if let Some(guid) = **preset
            && let Some(source) = self.add_preset((preset.with(guid), origin), quota, finder, context)?
        {
            if settings.as_ref().is_some_and(|settings| *settings != Settings::default()) {
                let report = &mut context.diagnostics.about(&origin.0);
                let warning =
                    report.warn(Code::NO_EFFECT, settings.span, "`settings` has no effect beside `preset`");
                warning.help("change the preset, or remove `preset` to play these");
            }
            return Some(source);
        }
        Some(self.add_source(settings.as_ref().map_or_else(Cow::default, Cow::Borrowed), origin))
    }

    /// The outer `None` comes with an error, and the inner with a warning that the preset is missing.
    fn add_preset(
        &mut self,
        (guid, owner): (Field<Guid>, &Origin),
        quota: &mut Quota,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Option<Option<usize>> {
        if let Some(&source) = self.source_of_preset.get(&guid) {
            return Some(source);
        }
        let source = match read_document(Kind::Preset, (guid, owner), quota, finder, context)? {
            Ok(Document { content: Content::Preset(preset), origin }) => {
                Some(self.add_source(Cow::Owned(preset.settings.value), &origin))
            }
            Ok(_) => None,
            Err(cause) => {
                let message = format_args!("playing the inline settings for the preset `{}`: {cause}", *guid);
                let code = Code::MISSING_ASSET.or_over_limit(&cause);
                context.diagnostics.about(&owner.0).warn(code, guid.span, message);
                None
            }
        };
        self.source_of_preset.insert(*guid, source);
        Some(source)
    }
}

fn label(name: &str) -> String {
    name.chars().take(LONGEST_NAME).collect()
}
