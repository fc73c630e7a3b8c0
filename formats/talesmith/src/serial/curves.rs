//! Curves and gradients.

use emberlane_common::{
    Report,
    json::{FromJson, Json, Member, Object, ToJson, Value, Word},
    sort_by_time,
};

use super::declare::find_word;
use crate::document::{Color, Curve, CurveKey, Gradient, Interpolation, Stop};

impl FromJson for Curve {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        match json.value {
            Value::Number(_) => f32::from_json(json, key, report).map(Self::constant),
            Value::Array(_) | Value::Object(_) => {
                let (keys, unknown) = read_list(json, key, "keys", |key: &CurveKey| key.time, report)?;
                Some(Self { keys, unknown })
            }
            _ => json.wrong_type(key, "a number or a list of keys", report),
        }
    }
}

impl ToJson for Curve {
    fn to_json(&self) -> Json {
        write_list(self.keys.to_json(), "keys", &self.unknown)
    }
}

impl FromJson for Gradient {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        match json.value {
            Value::String(_) => Color::from_json(json, key, report).map(Self::solid),
            Value::Array(_) | Value::Object(_) => {
                let (stops, unknown) = read_list(json, key, "stops", |stop: &Stop| stop.position, report)?;
                Some(Self { stops, unknown })
            }
            _ => json.wrong_type(key, "a colour or a list of stops", report),
        }
    }
}

impl ToJson for Gradient {
    fn to_json(&self) -> Json {
        write_list(self.stops.to_json(), "stops", &self.unknown)
    }
}

/// Reads and sorts a list, which old files wrap in an object under `wrapper`.
fn read_list<T: FromJson>(
    json: Json,
    key: &'static str,
    wrapper: &'static str,
    time: fn(&T) -> f32,
    report: &mut Report<'_>,
) -> Option<(Vec<T>, Vec<Member>)> {
    let (mut list, unknown) = if matches!(json.value, Value::Object(_)) {
        let mut object = Object::open(json, key, report)?;
        (object.or_else(wrapper, Vec::new).value, object.finish())
    } else {
        (Vec::from_json(json, key, report)?, Vec::new())
    };
    sort_by_time(&mut list, time);
    Some((list, unknown))
}

/// Only the old form has room for unknown keys.
fn write_list(list: Json, wrapper: &'static str, unknown: &[Member]) -> Json {
    if unknown.is_empty() { list } else { Json::object([(wrapper, list)], unknown) }
}

impl FromJson for CurveKey {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let mut object = Object::open(json, key, report)?;
        let [time, value] = ["time", "value"].map(|key| object.required::<f32>(key));
        let [in_tangent, out_tangent] = ["inTangent", "outTangent"].map(|key| *object.or_else(key, || 0.0));
        let interpolation = interpolation(&mut object);
        let unknown = object.finish();
        Some(Self { time: *time?, value: *value?, in_tangent, out_tangent, interpolation, unknown })
    }
}

impl ToJson for CurveKey {
    fn to_json(&self) -> Json {
        let known = [
            Some(("time", self.time.to_json())),
            Some(("value", self.value.to_json())),
            (self.in_tangent != 0.0).then(|| ("inTangent", self.in_tangent.to_json())),
            (self.out_tangent != 0.0).then(|| ("outTangent", self.out_tangent.to_json())),
            (self.interpolation != Interpolation::Smooth)
                .then(|| ("interpolation", self.interpolation.to_json())),
        ];
        Json::object(known.into_iter().flatten(), &self.unknown)
    }
}

/// Reads a key's `interpolation`. Unlike other words it has no index, and an unknown one is not an error.
fn interpolation(object: &mut Object<'_, '_>) -> Interpolation {
    let word = object.or_else("interpolation", || Interpolation::Smooth.word().to_owned());
    find_word(&word).unwrap_or_else(|| {
        let json = Json { span: word.span, value: Value::String(word.value) };
        json.warn_unknown_word(word.key, Interpolation::WORDS, "smooth", object.report);
        Interpolation::Smooth
    })
}

impl FromJson for Stop {
    fn from_json(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let mut object = Object::open(json, key, report)?;
        let (position, color) = (object.required("position"), object.required("color"));
        let unknown = object.finish();
        Some(Self { position: position?.value, color: color?.value, unknown })
    }
}

impl ToJson for Stop {
    fn to_json(&self) -> Json {
        Json::object([("position", self.position.to_json()), ("color", self.color.to_json())], &self.unknown)
    }
}
