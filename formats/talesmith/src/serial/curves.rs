//! Curves and gradients.

use emberlane_common::{
    Code, Report,
    json::{Json, Member, Object, Value},
    sort_by_time,
};

use super::{Serial, Word, field, object::required, with_unknown};
use crate::document::{Color, Curve, CurveKey, Gradient, Interpolation, Stop};

impl Serial for Curve {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        match json.value {
            Value::Number(_) => f32::read(json, key, report).map(Self::constant),
            Value::Array(_) | Value::Object(_) => {
                let (keys, unknown) = read_list(json, key, "keys", |key: &CurveKey| key.time, report)?;
                Some(Self { keys, unknown })
            }
            _ => json.wrong_type(key, "a number or a list of keys", report),
        }
    }

    fn write(&self) -> Json {
        write_list(self.keys.write(), "keys", &self.unknown)
    }
}

impl Serial for Gradient {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        match json.value {
            Value::String(_) => Color::read(json, key, report).map(Self::solid),
            Value::Array(_) | Value::Object(_) => {
                let (stops, unknown) = read_list(json, key, "stops", |stop: &Stop| stop.position, report)?;
                Some(Self { stops, unknown })
            }
            _ => json.wrong_type(key, "a colour or a list of stops", report),
        }
    }

    fn write(&self) -> Json {
        write_list(self.stops.write(), "stops", &self.unknown)
    }
}

/// Reads and sorts a list, which old files wrap in an object under `wrapper`.
fn read_list<T: Serial>(
    json: Json,
    key: &'static str,
    wrapper: &'static str,
    time: fn(&T) -> f32,
    report: &mut Report<'_>,
) -> Option<(Vec<T>, Vec<Member>)> {
    let (mut list, unknown) = if matches!(json.value, Value::Object(_)) {
        let mut object = Object::open(json, key, report)?;
        (field(&mut object, wrapper, Vec::new).value, object.finish())
    } else {
        (Vec::read(json, key, report)?, Vec::new())
    };
    sort_by_time(&mut list, time);
    Some((list, unknown))
}

/// Only the old form has room for unknown keys.
fn write_list(list: Json, wrapper: &'static str, unknown: &[Member]) -> Json {
    if unknown.is_empty() { list } else { with_unknown([(wrapper, list)], unknown) }
}

impl Serial for CurveKey {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let mut object = Object::open(json, key, report)?;
        let [time, value] = ["time", "value"].map(|key| required::<f32>(&mut object, key));
        let [in_tangent, out_tangent] =
            ["inTangent", "outTangent"].map(|key| *field(&mut object, key, || 0.0));
        let interpolation = interpolation(&mut object);
        let unknown = object.finish();
        Some(Self { time: *time?, value: *value?, in_tangent, out_tangent, interpolation, unknown })
    }

    fn write(&self) -> Json {
        let known = [
            Some(("time", self.time.write())),
            Some(("value", self.value.write())),
            (self.in_tangent != 0.0).then(|| ("inTangent", self.in_tangent.write())),
            (self.out_tangent != 0.0).then(|| ("outTangent", self.out_tangent.write())),
            (self.interpolation != Interpolation::Smooth)
                .then(|| ("interpolation", self.interpolation.write())),
        ];
        with_unknown(known.into_iter().flatten(), &self.unknown)
    }
}

/// Unlike other words it has no index, and an unknown one is not an error.
fn interpolation(object: &mut Object<'_, '_>) -> Interpolation {
    let word = field(object, "interpolation", || Interpolation::Smooth.word().to_owned());
    Interpolation::from_word(&word).unwrap_or_else(|| {
        object
            .report
            .warn(Code::UNKNOWN_VALUE, word.span, "this is not a known `interpolation`; using `smooth`")
            .suggest(&word, Interpolation::WORDS);
        Interpolation::Smooth
    })
}

impl Serial for Stop {
    fn read(json: Json, key: &'static str, report: &mut Report<'_>) -> Option<Self> {
        let mut object = Object::open(json, key, report)?;
        let (position, color) = (required(&mut object, "position"), required(&mut object, "color"));
        let unknown = object.finish();
        Some(Self { position: position?.value, color: color?.value, unknown })
    }

    fn write(&self) -> Json {
        with_unknown([("position", self.position.write()), ("color", self.color.write())], &self.unknown)
    }
}
