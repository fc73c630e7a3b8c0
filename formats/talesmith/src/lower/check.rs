//! From a file's numbers to those that the kernel accepts, with a located diagnostic if not.

use std::fmt::Display;

use emberlane::{effect::Interval, glam::Vec2};
use emberlane_common::{Code, Field, Report};

use crate::document::{Range, Vector};

/// An angle looks as if it were in degrees.
const DEGREES: Code = Code::new("degrees");

/// Converts one emitter's values. After an error it returns a stand-in, so that lowering goes on and
/// finds the others.
pub(super) struct Check<'a> {
    pub report: Report<'a>,
    /// The emitter's seconds in one of the effect's. It is 1 unless a scene's emitters differ in speed.
    pub time_scale: f64,
}

/// One of [`Check`]'s conversions, chosen by the quantity's unit.
pub(super) type Unit<'a> = fn(&mut Check<'a>, &Field<f32>) -> f32;

impl<'a> Check<'a> {
    pub fn new(report: Report<'a>) -> Self {
        Self { report, time_scale: 1.0 }
    }

    /// A quantity with no time in its unit.
    pub fn number(&mut self, field: &Field<f32>) -> f32 {
        self.report.bounded(field, f64::from(**field))
    }

    pub fn seconds(&mut self, field: &Field<f32>) -> f32 {
        self.report.bounded(field, f64::from(**field) / self.time_scale)
    }

    pub fn per_second(&mut self, field: &Field<f32>) -> f32 {
        self.report.bounded(field, f64::from(**field) * self.time_scale)
    }

    /// Warns of an angle that is past a whole turn and is a round number, as degrees are.
    pub fn radians(&mut self, field: &Field<f32>) {
        /// Authors round a whole turn up as far as this.
        const TURN: f32 = 7.0;
        if field.abs() > TURN && **field % 0.5 == 0.0 {
            let message =
                format_args!("`{}` is in radians, so {} is more than a whole turn", field.key, **field);
            let help = format_args!("for that many degrees, write {:.4}", field.to_radians());
            self.report.warn(DEGREES, field.span, message).help(help);
        }
    }

    pub fn range(&mut self, field: &Field<Range>, unit: Unit<'a>) -> Interval {
        let min = unit(self, &field.with(field.min));
        // One error is enough for a constant.
        Interval::new(min, if field.max == field.min { min } else { unit(self, &field.with(field.max)) })
    }

    pub fn vector(&mut self, field: &Field<Vector>, unit: Unit<'a>) -> Vec2 {
        Vec2::from([field.x, field.y].map(|component| unit(self, &field.with(component))))
    }

    /// Raises a number to `least`, with a warning.
    pub fn at_least<T: Copy + PartialOrd + Display>(&mut self, field: &Field<T>, least: T) -> Field<T> {
        if **field < least {
            self.report.repaired(field, format_args!("is below {least}; using {least}"));
            return field.with(least);
        }
        *field
    }

    /// A quantity that is raised to 0.
    pub fn unsigned(&mut self, field: &Field<f32>, unit: Unit<'a>) -> f32 {
        let field = self.at_least(field, 0.0);
        unit(self, &field)
    }
}
