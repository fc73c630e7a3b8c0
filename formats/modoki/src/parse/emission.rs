//! `emission`, `shape` and `subEmitters`.

use emberlane_common::{
    Code,
    json::{Json, Value},
};

use super::object::{FromObject, Object, ReadKeys};
use crate::document::{Burst, Emission, Field, Shape, ShapeType, SubEmitter};

impl FromObject for Emission {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        Self {
            rate_over_time: object.or("rateOverTime", Self::STARTER_RATE),
            bursts: object.optional("bursts"),
            fill_pool: object.optional("fillPool"),
            unknown: object.finish(),
        }
    }
}

impl FromObject for Burst {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        Self { time: object.required("time"), count: object.required("count"), unknown: object.finish() }
    }
}

impl FromObject for Shape {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        Self {
            kind: object.or("type", ShapeType::Cone),
            angle: object.or("angle", Self::STARTER_ANGLE),
            radius: object.or("radius", Self::STARTER_RADIUS),
            radius_start: object.optional("radiusStart"),
            radius_end: object.optional("radiusEnd"),
            from_shell: object.optional("fromShell"),
            axis: object.optional("axis"),
            length: object.optional("length"),
            size: object.optional("size"),
            size_start: object.optional("sizeStart"),
            size_end: object.optional("sizeEnd"),
            points: polyline_points(&mut object),
            unknown: object.finish(),
        }
    }
}

fn polyline_points(shape: &mut Object<'_, '_>) -> Option<Field<Vec<[f64; 2]>>> {
    let items = shape.optional::<Vec<Json>>("points")?;
    let points = items.iter().filter_map(|item| {
        let point = finite_pair(item);
        if point.is_none() {
            shape.report.warn(Code::REPAIRED, item.span, "this point is not a pair of numbers; dropping it");
            Json::check_commas(item.span, shape.report);
        }
        point
    });
    Some(items.with(points.collect()))
}

fn finite_pair(json: &Json) -> Option<[f64; 2]> {
    let Value::Array(items) = &json.value else { return None };
    let [x, y] = items.as_slice() else { return None };
    Some([x.as_f64()?, y.as_f64()?]).filter(|pair| pair.iter().all(|number| number.is_finite()))
}

impl FromObject for SubEmitter {
    fn from_object(mut object: Object<'_, '_>) -> Self {
        Self {
            trigger: object.required("trigger"),
            effect: object.required("effect"),
            count: object.optional("count"),
            probability: object.optional("probability"),
            inherit_velocity: object.optional("inheritVelocity"),
            unknown: object.finish(),
        }
    }
}
