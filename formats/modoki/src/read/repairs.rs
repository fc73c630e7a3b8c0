//! The keys whose values Modoki's loader replaces or upgrades.

use emberlane_common::{
    Code, DECIMAL_COMMA_HELP, Dimensions, Field, Report,
    json::{Json, Object, Value},
};

use super::or;
use crate::document::{ColliderShape, Collision};

pub(crate) fn version(effect: &mut Object<'_, '_>, key: &'static str) -> Field<Json> {
    let version = or(effect, key, Json::number(1.0));
    if version.as_f64() != Some(1.0) {
        let message = "`version` is not 1; reading the file as if it were";
        effect.report.warn(Code::UNKNOWN_VERSION, version.span, message);
    }
    version
}

pub(crate) fn space(effect: &mut Object<'_, '_>, key: &'static str) -> Field<Dimensions> {
    let json = or(effect, key, Json::from("3d"));
    let word = json.as_str().unwrap_or_default();
    if !matches!(word, "2d" | "3d") {
        json.warn_unknown_word(key, &["2d", "3d"], "3d", effect.report);
    }
    json.with(if word == "2d" { Dimensions::Two } else { Dimensions::Three })
}

pub(crate) fn duration(effect: &mut Object<'_, '_>, key: &'static str) -> Field<f64> {
    const STARTER: f64 = 5.0;
    let json = or(effect, key, Json::number(STARTER));
    json.with(json.as_f64().filter(|seconds| seconds.is_finite() && *seconds > 0.0).unwrap_or_else(|| {
        let message = format_args!("`duration` is not a positive number; using {STARTER}");
        effect.report.warn(Code::REPAIRED, json.span, message);
        STARTER
    }))
}

pub(crate) fn max_particles(effect: &mut Object<'_, '_>, key: &'static str) -> Field<u32> {
    whole_number(or(effect, key, 1000.0), 1e6, effect.report).map_value(|count| count as u32)
}

pub(crate) fn tile_count(render: &mut Object<'_, '_>, key: &'static str) -> Option<Field<f64>> {
    Some(whole_number(render.optional(key)?, f64::MAX, render.report))
}

/// Rounds a count down and clamps it to between 1 and `most`, with a warning if that changes it.
fn whole_number(count: Field<f64>, most: f64, report: &mut Report<'_>) -> Field<f64> {
    let whole = libm::floor(*count).clamp(1.0, most);
    if whole != *count {
        let fault = match *count {
            ..1.0 => "is below 1",
            count if count > most => "is more than Modoki allows",
            _ => "is not a whole number",
        };
        report.warn(Code::REPAIRED, count.span, format_args!("`{}` {fault}; using {whole}", count.key));
    }
    count.with(whole)
}

/// Reads a vector, or the old form: a number that pulls down.
pub(crate) fn gravity(effect: &mut Object<'_, '_>, key: &'static str, starter: [f64; 3]) -> Field<[f64; 3]> {
    let Some(json) = effect.take(key) else { return effect.absent(key, starter) };
    let mut component = |item: Option<&Json>, name: &str| {
        item.and_then(Json::as_f64).filter(|number| number.is_finite()).unwrap_or_else(|| {
            let span = item.unwrap_or(&json).span;
            let message = format_args!("`{key}` has no number for {name}; using 0");
            effect.report.warn(Code::REPAIRED, span, message);
            0.0
        })
    };
    let vector = match &json.value {
        Value::Null => [0.0; 3],
        // `[0,-9,8,0]` must not pass for (0, -9, 8).
        Value::Array(items) if items.len() > 3 => {
            let message = format_args!("`{key}` needs 3 numbers, not {}", items.len());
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
    Field::new(vector, key, json.span)
}

/// Reads a polyline's corners, and drops with a warning those that are not pairs of numbers.
pub(crate) fn polyline_points(shape: &mut Object<'_, '_>, key: &'static str) -> Option<Field<Vec<[f64; 2]>>> {
    let items = shape.optional::<Vec<Json>>(key)?;
    let finite = |json: &Json| json.as_f64().filter(|number| number.is_finite());
    let points = items.iter().filter_map(|item| {
        if let [x, y] = item.items()
            && let (Some(x), Some(y)) = (finite(x), finite(y))
        {
            return Some([x, y]);
        }
        shape.report.warn(Code::REPAIRED, item.span, "this point is not a pair of numbers; dropping it");
        Json::check_commas(item.span, shape.report);
        None
    });
    Some(items.with(points.collect()))
}

pub(crate) fn collider_shape(collision: &mut Object<'_, '_>, key: &'static str) -> Field<ColliderShape> {
    collision.optional(key).unwrap_or(collision.absent(key, ColliderShape::Plane))
}

/// Turns a `collision` with no `shape`, which is the old form, into a floor at `planeY`.
pub(crate) fn upgrade_old_collision(collision: &mut Collision, object: &mut Object<'_, '_>) {
    if collision.shape.span != object.brace {
        return;
    }
    let height = collision.plane_y.take().unwrap_or(object.absent("planeY", 0.0));
    let message = "`collision` has no `shape`, so it is the old form: a floor at `planeY`";
    object.report.warn(Code::REPAIRED, object.brace, message).help("say `\"shape\": \"plane\"`");
    for lost in [collision.plane_normal, collision.plane_point].iter().flatten() {
        let message = format_args!("`{}` is overwritten in a `collision` with no `shape`", lost.key);
        object.report.warn(Code::REPAIRED, lost.span, message);
    }
    collision.plane_normal = Some(object.absent("planeNormal", [0.0, 1.0, 0.0]));
    collision.plane_point = Some(height.with([0.0, *height, 0.0]));
}
