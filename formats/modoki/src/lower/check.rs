//! From a file's `f64`s to numbers that the kernel accepts, with a located diagnostic if not.

use std::fmt::Display;

use emberlane::{effect::Interval, glam::Vec3};
use emberlane_common::{Code, Report};

use crate::document::{Field, Range};

/// Converts one document's values. After an error it returns a stand-in, so that lowering goes on
/// and finds the others.
pub(super) struct Check<'a> {
    pub report: Report<'a>,
}

impl Check<'_> {
    pub fn number(&mut self, field: &Field<f64>) -> f32 {
        self.report.bounded(field, field.value)
    }

    pub fn number_or(&mut self, field: &Option<Field<f64>>, default: f32) -> f32 {
        field.as_ref().map_or(default, |field| self.number(field))
    }

    /// A number that is raised to `least` if it is below.
    pub fn at_least(&mut self, field: &Field<f64>, least: f64) -> f32 {
        if **field < least {
            self.report.repaired(field, format_args!("is below {least}; using {least}"));
            return least as f32;
        }
        self.number(field)
    }

    /// A whole number of at least `least`.
    pub fn whole(&mut self, field: &Field<f64>, least: f64) -> u32 {
        let floor = libm::floor(**field);
        if floor >= least && floor != **field {
            self.report.repaired(field, format_args!("is not a whole number; using {floor}"));
        }
        self.at_least(&field.with(floor), least) as u32
    }

    /// A radius or a length, which loses its sign.
    pub fn length(&mut self, field: &Field<f64>) -> f32 {
        if **field < 0.0 {
            self.report.repaired(field, "is negative; dropping the sign");
        }
        self.number(field).abs()
    }

    pub fn length_or(&mut self, field: &Option<Field<f64>>, default: f32) -> f32 {
        field.as_ref().map_or(default, |field| self.length(field))
    }

    pub fn vector(&mut self, field: &Field<[f64; 3]>) -> Vec3 {
        Vec3::from_array(field.map(|component| self.number(&field.with(component))))
    }

    pub fn half_extents(&mut self, field: &Field<[f64; 3]>) -> Vec3 {
        if field.iter().any(|&component| component < 0.0) {
            self.report.repaired(field, "has a negative part; dropping the sign");
        }
        self.vector(&field.with(field.map(f64::abs)))
    }

    /// A unit vector, which is +Y if it is missing or zero.
    pub fn direction(&mut self, field: &Option<Field<[f64; 3]>>) -> Vec3 {
        let Some(field) = field else { return Vec3::Y };
        let largest = field.iter().fold(0.0, |largest, component| component.abs().max(largest));
        if largest == 0.0 {
            self.report.repaired(field, "has no length; using +Y");
            return Vec3::Y;
        }
        // Scaling first keeps the squares from overflowing or vanishing.
        let [x, y, z] = field.map(|component| component / largest);
        let length = libm::sqrt(x * x + y * y + z * z);
        self.vector(&field.with([x / length, y / length, z / length]))
    }

    pub fn interval(&mut self, range: &Range) -> Interval {
        Interval::new(self.number(&range.min), self.number(&range.max))
    }

    pub fn radians(&mut self, degrees: &Field<f64>) -> f32 {
        self.number(&degrees.with(degrees.to_radians()))
    }

    /// Warns that a field is not read. `reason` goes on from "has no effect".
    pub fn no_effect<T>(&mut self, field: &Field<T>, reason: impl Display) {
        self.report.warn(Code::NO_EFFECT, field.span, format_args!("`{}` has no effect {reason}", field.key));
    }

    /// Warns that a field is not read, unless it is missing or has its default, and so asks for nothing.
    pub fn unread<'f, T: PartialEq + 'f>(
        &mut self,
        field: impl Into<Option<&'f Field<T>>>,
        default: T,
        reason: &str,
    ) {
        if let Some(field) = field.into().filter(|field| field.value != default) {
            self.no_effect(field, reason);
        }
    }
}

/// A flag that is off when missing.
pub(super) fn is_set(flag: &Option<Field<bool>>) -> bool {
    flag.is_some_and(|flag| *flag)
}

/// A list that is empty when missing.
pub(super) fn items<T>(list: &Option<Field<Vec<T>>>) -> &[T] {
    list.as_ref().map_or(&[], |list| &list.value)
}
