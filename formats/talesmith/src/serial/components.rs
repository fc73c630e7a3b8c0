//! The objects of `type` and `data`: custom modules, and the components of entities.

use emberlane::limits::MAX_ROWS;
use emberlane_common::{
    Code, Field, Report,
    json::{FromJson, Json, Object, ToJson, Value},
};

use super::are_settings;
use crate::document::{Component, ComponentData, CustomModule, Settings};

pub(crate) const TRANSFORM: &str = "Transform";
pub(crate) const PARTICLE_EMITTER: &str = "ParticleEmitter";

impl FromJson for CustomModule {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let mut object = Object::open(json, key, report)?;
        let kind = object.required("type");
        let data = match object.take("data") {
            Some(Json { value: Value::Object(members), .. }) => members,
            Some(Json { value: Value::Null, .. }) | None => Vec::new(),
            Some(other) => {
                let message = format_args!("`data` is {}, not an object; using `{{}}`", other.kind());
                object.report.warn(Code::REPAIRED, other.span, message);
                Vec::new()
            }
        };
        let unknown = object.finish();
        Some(Self { kind: kind?, data, unknown })
    }
}

impl ToJson for CustomModule {
    fn to_json(&self) -> Json {
        Json::object(
            [("type", self.kind.value.to_json()), ("data", Json::object([], &self.data))],
            &self.unknown,
        )
    }
}

impl FromJson for Component {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let known = json.get("type").and_then(|kind| known_type(kind, report));
        let mut object = Object::open(json, key, report)?;
        object.is_partial = known != Some(PARTICLE_EMITTER);
        let Some(kind) = known else {
            // No key has been asked for, so none can look misspelt.
            return Some(Self {
                data: object.absent("data", ComponentData::Other),
                unknown: object.finish(),
            });
        };
        let span = object.take("type")?.span;
        let data = match kind {
            TRANSFORM => ComponentData::Transform(data(&mut object)),
            _ => ComponentData::ParticleEmitter(data(&mut object)),
        };
        Some(Self { data: Field::new(data, kind, span), unknown: object.finish() })
    }
}

impl ToJson for Component {
    fn to_json(&self) -> Json {
        let (kind, data) = match &*self.data {
            ComponentData::Transform(transform) => (TRANSFORM, transform.to_json()),
            ComponentData::ParticleEmitter(emitter) => (PARTICLE_EMITTER, emitter.to_json()),
            ComponentData::Other => return Json::object([], &self.unknown),
        };
        Json::object([("type", kind.into()), ("data", data)], &self.unknown)
    }
}

/// Refuses a scene with too many emitters, active or not, before each has become kilobytes of settings.
pub(super) fn count_emitters(scene: &Json, report: &mut Report<'_>) -> Option<()> {
    let entities = scene.get("entities").into_iter().flat_map(Json::items);
    let components = entities.filter_map(|entity| entity.get("components")).flat_map(Json::items);
    let kinds = components.filter_map(|component| component.get("type"));
    let Some(extra) = kinds.filter(|kind| kind.as_str() == Some(PARTICLE_EMITTER)).nth(MAX_ROWS) else {
        return Some(());
    };
    report.error(
        Code::OVER_LIMIT,
        extra.span,
        format_args!("the scene has more than the limit of {MAX_ROWS} emitters"),
    );
    None
}

/// Other types are the game's own, so only one that differs from ours in letter case gets a warning.
pub(crate) fn known_type(kind: &Json, report: &mut Report<'_>) -> Option<&'static str> {
    let word = kind.as_str()?;
    let known = [TRANSFORM, PARTICLE_EMITTER].into_iter().find(|known| known.eq_ignore_ascii_case(word))?;
    if known != word {
        let message = format_args!("`{word}` has the wrong letter case; ignoring this component");
        report.warn(Code::UNKNOWN_VALUE, kind.span, message).help(format_args!("write `{known}`"));
        return None;
    }
    Some(known)
}

fn data<T: FromJson + Default>(component: &mut Object<'_, '_>) -> Box<T> {
    Box::new(component.or_else("data", || None::<T>).value.unwrap_or_default())
}

/// Reads an emitter's inline settings. To Talesmith, those that are not an object are the defaults.
pub(crate) fn inline_settings(emitter: &mut Object<'_, '_>, key: &'static str) -> Field<Option<Settings>> {
    let json = emitter.take(key).filter(|json| are_settings(json, emitter.report));
    json.and_then(|json| emitter.read(json, key)).unwrap_or(emitter.absent(key, None))
}
