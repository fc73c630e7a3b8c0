//! Between text and a [`Document`]. Each type's reading and writing stand side by side.

mod components;
mod curves;
mod declare;
mod values;

use std::{path::Path, sync::Arc};

use emberlane_common::{
    Code, Diagnostics, Limits, Origin, Quoted, Report, SourceFile,
    json::{self, FromJson, Json, Member, ToJson, Value},
};

pub(crate) use self::{
    components::{PARTICLE_EMITTER, TRANSFORM, inline_settings, known_type},
    declare::{object, read_word, words},
};
use crate::{
    document::{Content, Document, Preset, Scene},
    format::{PRESET_SUFFIX, SCENE_SUFFIXES},
};

/// The newest version that we read, and the one that we write.
const VERSION: f64 = 1.0;

/// Parses a preset, a scene or a prefab. It does no I/O: `path` labels diagnostics, and its extension
/// tells the kind of file. With another extension, a file that has `entities` is a scene.
///
/// Returns `None` if it added an error to `diagnostics`.
pub fn parse(
    path: impl AsRef<Path>,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<Document> {
    let (file, json) = parse_json(path.as_ref(), bytes, limits, diagnostics)?;
    read_document(file, json, diagnostics)
}

/// Parses a file as far as JSON. Scenes and prefabs may have comments, and presets may not.
pub(crate) fn parse_json(
    path: &Path,
    bytes: &[u8],
    limits: &Limits,
    diagnostics: &mut Diagnostics,
) -> Option<(Arc<SourceFile>, Json)> {
    let parse = if has_suffix(path, &SCENE_SUFFIXES) { json::parse_commented_file } else { json::parse_file };
    parse(path, bytes, limits, diagnostics)
}

/// Reads a document from the JSON of `file`. `None` comes with an error.
pub(crate) fn read_document(
    file: Arc<SourceFile>,
    mut json: Json,
    diagnostics: &mut Diagnostics,
) -> Option<Document> {
    let report = &mut diagnostics.about(&file);
    take_version(&mut json, report)?;
    let content = if is_scene(file.path(), &json) {
        if let (Some(settings), None) = (json.get("settings"), json.get("entities")) {
            let message = "`settings` has no effect in a scene or a prefab";
            report
                .warn(Code::NO_EFFECT, settings.span, message)
                .help("a preset's name ends in `.tparticles`");
        }
        components::count_emitters(&json, report)?;
        Content::Scene(Scene::from_json(json, "scene", report)?.into())
    } else {
        if json.get("settings").is_some_and(|settings| !are_settings(settings, report)) {
            remove(&mut json, "settings");
        }
        Content::Preset(Preset::from_json(json, "preset", report)?.into())
    };
    (!report.has_error()).then(|| Document { content, origin: Origin(file.clone()) })
}

/// Writes a document as strict JSON in Talesmith's current form, which parses back to an equal one.
///
/// Known keys come in a fixed order, and then each object's unknown ones. Under those, and in a custom
/// module's data, numbers keep their digits.
pub fn write(document: &Document) -> String {
    let mut json = match &document.content {
        Content::Preset(preset) => preset.to_json(),
        Content::Scene(scene) => scene.to_json(),
    };
    if let Value::Object(members) = &mut json.value {
        members.insert(0, Member::new("version", Json::number(VERSION)));
    }
    json::print(&json)
}

fn is_scene(path: &Path, file: &Json) -> bool {
    has_suffix(path, &SCENE_SUFFIXES) || !has_suffix(path, &[PRESET_SUFFIX]) && file.get("entities").is_some()
}

/// Whether `path` ends, in any letter case, with one of the lower-case `suffixes`.
pub(crate) fn has_suffix(path: &Path, suffixes: &[&str]) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    suffixes.iter().any(|suffix| name.ends_with(suffix))
}

/// Nothing else in a newer file is looked at, since any of it may have changed its meaning.
fn take_version(file: &mut Json, report: &mut Report<'_>) -> Option<()> {
    let Some(version) = remove(file, "version") else { return Some(()) };
    if let Value::Number(digits) = &version.value
        && version.as_f64() > Some(VERSION)
    {
        let message = format_args!(
            "the file is of a newer version, {}; the newest that we read is {VERSION}",
            Quoted(digits)
        );
        report.error(Code::UNKNOWN_VERSION, version.span, message);
        return None;
    }
    Option::<i32>::from_json(version, "version", report).map(drop)
}

/// Whether `settings` is an object. Any other value stands for the defaults, with a warning unless `null`.
fn are_settings(settings: &Json, report: &mut Report<'_>) -> bool {
    if !matches!(settings.value, Value::Object(_) | Value::Null) {
        let message = format_args!("`settings` is {}, not an object; using the defaults", settings.kind());
        report.warn(Code::REPAIRED, settings.span, message);
    }
    matches!(settings.value, Value::Object(_))
}

fn remove(object: &mut Json, key: &str) -> Option<Json> {
    let Value::Object(members) = &mut object.value else { return None };
    let index = members.iter().position(|member| member.key == key)?;
    Some(members.remove(index).value)
}
