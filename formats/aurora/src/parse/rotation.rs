//! Orientations as unit quaternions. The arithmetic is in `f64`, where no square of an `f32` overflows.

use crate::document::{Controller, Value};

const IDENTITY: Value = Controller::Orientation.default_value();

/// The rotation about an axis of any length. A zero axis is no rotation.
pub(super) fn from_axis_angle(axis_angle: Value) -> Value {
    let [x, y, z, angle] = axis_angle.map(f64::from);
    let length = libm::sqrt(x * x + y * y + z * z);
    if length == 0.0 {
        return IDENTITY;
    }
    let (sin, cos) = libm::sincos(angle / 2.0);
    let scale = sin / length;
    [x * scale, y * scale, z * scale, cos].map(|part| part as f32)
}

/// A quaternion of unit length. One that has it to within rounding keeps its bits.
pub(super) fn normalized(quaternion: Value) -> Value {
    const ROUNDING: f64 = 1e-6;
    let parts = quaternion.map(f64::from);
    let length = libm::sqrt(parts.iter().map(|part| part * part).sum());
    if length == 0.0 {
        IDENTITY
    } else if (length - 1.0).abs() <= ROUNDING {
        quaternion
    } else {
        parts.map(|part| (part / length) as f32)
    }
}
