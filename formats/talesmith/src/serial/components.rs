//! The objects of `type` and `data`: custom modules, and the components of entities.

use emberlane::limits::MAX_ROWS;
use emberlane_common::{
    Code, Field, Report,
    json::{Json, Object, Value},
};

use super::{Serial, drop_odd_settings, field, object::required, with_unknown};
use crate::document::{Component, ComponentData, CustomModule, ParticleEmitter, Transform};

pub(crate) const TRANSFORM: &str = "Transform";
pub(crate) const PARTICLE_EMITTER: &str = "ParticleEmitter";

impl Serial for CustomModule {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let mut object = Object::open(json, key, report)?;
        let kind = required(&mut object, "type");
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

    fn write(&self) -> Json {
        with_unknown(
            [("type", self.kind.value.write()), ("data", with_unknown([], &self.data))],
            &self.unknown,
        )
    }
}

impl Serial for Component {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let known = json.get("type").and_then(|kind| known_type(kind, report));
        let mut object = Object::open(json, key, report)?;
        let Some(kind) = known else {
            // No key has been asked for, so none can look misspelt.
            return Some(Self {
                data: object.absent("data", ComponentData::Other),
                unknown: object.finish_partial(),
            });
        };
        let span = object.take("type")?.span;
        let (data, unknown) = match kind {
            TRANSFORM => (ComponentData::Transform(data::<Transform>(&mut object)), object.finish_partial()),
            _ => (ComponentData::ParticleEmitter(data::<ParticleEmitter>(&mut object)), object.finish()),
        };
        Some(Self { data: Field::new(data, kind, span), unknown })
    }

    fn write(&self) -> Json {
        let (kind, data) = match &*self.data {
            ComponentData::Transform(transform) => (TRANSFORM, transform.write()),
            ComponentData::ParticleEmitter(emitter) => (PARTICLE_EMITTER, emitter.write()),
            ComponentData::Other => return with_unknown([], &self.unknown),
        };
        with_unknown([("type", kind.into()), ("data", data)], &self.unknown)
    }
}

/// Refuses a scene with too many emitters, active or not, before each has become kilobytes of settings.
pub(super) fn count_emitters(scene: &Json, report: &mut Report<'_>) -> Option<()> {
    fn items<'a>(json: &'a Json, key: &str) -> &'a [Json] {
        if let Some(Json { value: Value::Array(items), .. }) = json.get(key) { items } else { &[] }
    }
    let components = items(scene, "entities").iter().flat_map(|entity| items(entity, "components"));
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

fn data<T: Serial + Default>(component: &mut Object<'_, '_>) -> Box<T> {
    Box::new(field(component, "data", || None::<T>).value.unwrap_or_default())
}

impl Serial for ParticleEmitter {
    fn read(mut json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        drop_odd_settings(&mut json, report);
        let mut object = Object::open(json, key, report)?;
        let preset = field(&mut object, "preset", || None);
        Some(Self { preset, settings: field(&mut object, "settings", || None), unknown: object.finish() })
    }

    fn write(&self) -> Json {
        let known = [("preset", self.preset.value.write()), ("settings", self.settings.value.write())];
        with_unknown(known.into_iter().filter(|(_, json)| json.value != Value::Null), &self.unknown)
    }
}
