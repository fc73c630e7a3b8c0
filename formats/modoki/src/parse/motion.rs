//! `gravity`, `forces`, `noise` and `collision`.

use emberlane_common::{
    Code, DECIMAL_COMMA_HELP,
    json::{Json, Value},
};

use super::object::{FromObject, Object, ReadKeys};
use crate::document::{ColliderShape, Collision, Field, Force, Noise};

pub(super) fn gravity(effect: &mut Object<'_, '_>) -> Field<[f64; 3]> {
    const KEY: &str = "gravity";
    let Some(json) = effect.take(KEY) else { return effect.absent(KEY, [0.0, -2.0, 0.0]) };
    let mut component = |item: Option<&Json>, name: &str| {
        item.and_then(Json::as_f64).filter(|number| number.is_finite()).unwrap_or_else(|| {
            let span = item.unwrap_or(&json).span;
            effect.report.warn(
                Code::REPAIRED,
                span,
                format_args!("`{KEY}` has no number for {name}; using 0"),
            );
            0.0
        })
    };
    let vector = match &json.value {
        Value::Null => [0.0; 3],
        // `[0,-9,8,0]` must not pass for (0, -9, 8).
        Value::Array(items) if items.len() > 3 => {
            let message = format_args!("`{KEY}` needs 3 numbers, not {}", items.len());
            effect.report.error(Code::WRONG_TYPE, json.span, message).help(DECIMAL_COMMA_HELP);
            [0.0; 3]
        }
        Value::Array(items) => std::array::from_fn(|axis| component(items.get(axis), ["x", "y", "z"][axis])),
        // Subtracting from 0 keeps a gravity of 0 from being written as -0.
        _ => [0.0, 0.0 - component(Some(&json), "its strength"), 0.0],
    };
    if matches!(&json.value, Value::Array(items) if items.len() <= 3) {
        Json::check_commas(json.span, effect.report);
    }
    Field::new(vector, KEY, json.span)
}

impl FromObject for Force {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        let [x, y, z, strength] = ["x", "y", "z", "strength"].map(|key| object.required(key));
        Self { kind: object.required("type"), x, y, z, strength, unknown: object.finish() }
    }
}

impl FromObject for Noise {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        Self {
            strength: object.optional("strength"),
            frequency: object.optional("frequency"),
            scroll_speed: object.optional("scrollSpeed"),
            unknown: object.finish(),
        }
    }
}

impl FromObject for Collision {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        let shape = object.optional("shape");
        let mut plane_normal = object.optional("planeNormal");
        let mut plane_point = object.optional("planePoint");
        let mut plane_y = object.optional("planeY");
        if shape.is_none() {
            let height = plane_y.take().unwrap_or(object.absent("planeY", 0.0));
            let message = "`collision` has no `shape`, so it is the old form: a floor at `planeY`";
            object.report.warn(Code::REPAIRED, object.brace, message).help("say `\"shape\": \"plane\"`");
            for lost in [plane_normal, plane_point].iter().flatten() {
                let message = format_args!("`{}` is overwritten in a `collision` with no `shape`", lost.key);
                object.report.warn(Code::REPAIRED, lost.span, message);
            }
            plane_normal = Some(object.absent("planeNormal", [0.0, 1.0, 0.0]));
            plane_point = Some(height.with([0.0, *height, 0.0]));
        }
        Self {
            mode: object.required("mode"),
            bounce: object.optional("bounce"),
            shape: shape.unwrap_or(object.absent("shape", ColliderShape::Plane)),
            invert: object.optional("invert"),
            plane_normal,
            plane_point,
            plane_y,
            center: object.optional("center"),
            axis: object.optional("axis"),
            radius: object.optional("radius"),
            width: object.optional("width"),
            height: object.optional("height"),
            depth: object.optional("depth"),
            unknown: object.finish(),
        }
    }
}
