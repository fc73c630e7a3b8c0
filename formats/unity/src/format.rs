//! This crate as the loader sees it.

use std::{path::Path, sync::Arc};

use emberlane::Effect;
use emberlane::effect::{Axes, ColorSpace, Handedness};
use emberlane_common::{Code, Context, Format, Imported, SourceFile, Span, decode_start};
use memchr::memmem;

use crate::scene::Prefab;
use crate::yaml::{File, NotText};
use crate::{NO_SYSTEMS, Project, Scene, system};

const SCENE_SUFFIX: &str = ".unity";
pub(crate) const NOT_UNITY: &str = "it has none of Unity's objects, which start with `--- !u!`";

/// The Unity [`Format`].
#[derive(Clone, Copy, Debug)]
pub struct Unity;

impl Format for Unity {
    fn name(&self) -> &'static str {
        "unity"
    }

    /// Most prefabs and scenes have no particles.
    fn matches_name(&self, _: &str) -> bool {
        false
    }

    fn shares_name(&self, file_name: &str) -> bool {
        file_name.ends_with(".prefab") || file_name.ends_with(SCENE_SUFFIX)
    }

    fn matches_content(&self, bytes: &[u8]) -> bool {
        const SAMPLE_BYTES: usize = 256 << 10;
        decode_start(bytes, 64).starts_with("%YAML") && has_own_system(&decode_start(bytes, SAMPLE_BYTES))
    }

    fn import(&self, path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Imported> {
        let source = admit(path, bytes, context)?;
        let mut project = Project::new(context);
        let is_scene = path.to_string_lossy().to_lowercase().ends_with(SCENE_SUFFIX);
        let scene = Scene::read(&File::new(source.clone(), &project.reader), is_scene, &mut project);
        project.report_faults(&source).then_some(())?;
        project.settle_color_space(&scene);

        let mut effect = Effect::default();
        effect.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        effect.axes = Axes::Y_UP;
        effect.axes.handedness = Handedness::Left;
        effect.color_space = if project.is_linear() { ColorSpace::Linear } else { ColorSpace::Srgb };
        if scene.systems.is_empty() {
            let message =
                "the effect is empty, as there is no particle system in this file or its nested prefabs";
            context.diagnostics.about(&source).warn(NO_SYSTEMS, Span::default(), message);
            return Some(Imported::new(effect, Vec::new()));
        }
        let system_of_pool = system::lower(&scene, &mut project, &mut effect);
        project.report_faults(&source).then_some(())?;
        let images = project.fill_tables(&mut effect);

        let place = |pool| scene.systems[system_of_pool.get(pool).copied().unwrap_or(0)].fields().place();
        let compiles = context.diagnostics.compiles(&effect, "lower `maxNumParticles`", place);
        compiles.then(|| Imported::new(effect, images))
    }
}

impl Unity {
    /// Whether a prefab or a scene is sure to have no particle system, of its own or in the prefabs that it nests. Such a
    /// file is no effect. One that cannot be read may be, so that a load says what is wrong with it.
    pub fn lacks_systems(path: &Path, bytes: &[u8], context: &mut Context<'_>) -> bool {
        let Some(source) = admit(path, bytes, context) else {
            // Other engines have prefabs too.
            return NotText::of(bytes).is_none()
                && !decode_start(bytes, 64).replace('\0', "").starts_with("%YAML");
        };
        if has_own_system(source.text().unwrap_or_default()) {
            return false;
        }
        let mut project = Project::new(context);
        let file = File::new(source.clone(), &project.reader);
        !Prefab::expand(&file, 0, &mut project).has_systems && project.report_faults(&source)
    }
}

/// The text of the effect's own file. `None` comes with an error.
fn admit(path: &Path, bytes: &[u8], context: &mut Context<'_>) -> Option<Arc<SourceFile>> {
    if let Some(form) = NotText::of(bytes) {
        let (file, message) = (SourceFile::without_text(path), form.message());
        context.diagnostics.about(&file).error(
            Code::UNREADABLE,
            None,
            format_args!("cannot read the file: {message}"),
        );
        return None;
    }
    let source = context.limits.admit_text(path, bytes, &mut context.diagnostics)?;
    if !has_objects(source.text()?) {
        let message = format_args!("this is no prefab or scene of Unity's: {NOT_UNITY}");
        context.diagnostics.about(&source).error(Code::SYNTAX, Span::default(), message);
        return None;
    }
    Some(source)
}

pub(crate) fn has_objects(text: &str) -> bool {
    memmem::find(text.as_bytes(), b"--- !u!").is_some()
}

fn has_own_system(text: &str) -> bool {
    let is_whole = |at: usize| !text[at + 1..].lines().next().unwrap_or_default().contains("stripped");
    memmem::find_iter(text.as_bytes(), "\n--- !u!198 ").any(is_whole)
}
