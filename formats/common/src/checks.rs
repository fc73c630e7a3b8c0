//! What importers say about their fields, in the same words.

use std::{fmt::Display, sync::Arc};

use emberlane::limits::{MAX_CAPACITY, MAX_INSTANCE_BYTES, MAX_MAGNITUDE};
use emberlane::{Analysis, CompileError, Effect, Problem};

use crate::{Code, Diagnostics, Field, Report, SourceFile, Span};

impl Diagnostics {
    /// Whether `effect` compiles. Numbers that pass one by one can be too much together, as a huge speed
    /// at a huge scale is. If so this adds an error, at the `place` of a pool's row.
    ///
    /// If an instance is too large, that is the pool that tips it over, and `remedy` tells
    /// an author which keys to change.
    pub fn compiles<'f>(
        &mut self,
        effect: &Effect,
        remedy: &str,
        place: impl FnOnce(usize) -> (&'f Arc<SourceFile>, Span),
    ) -> bool {
        let (row, message) = match Analysis::of(effect).map(|analysis| excess(&analysis)) {
            Ok(None) => return true,
            Ok(Some(excess)) => excess,
            Err(CompileError { row: Some((_, row)), field: "capacity", .. }) => (row, too_many()),
            Err(error) => {
                let row = match error.row {
                    Some(("pools", row)) => row,
                    Some(("emitters", row)) => effect.emitters[row].pool,
                    _ => 0,
                };
                let (file, span) = place(row);
                let message = format_args!("the effect is past what can be simulated: {error}");
                let code =
                    if error.problem == Problem::TooComplex { Code::OVER_LIMIT } else { Code::OUT_OF_RANGE };
                self.about(file).error(code, span, message);
                return false;
            }
        };
        let (file, span) = place(row);
        self.about(file).error(Code::OVER_LIMIT, span, message).help(remedy);
        false
    }
}

/// The first pool that an instance has no room for, and why.
fn excess(analysis: &Analysis) -> Option<(usize, String)> {
    let mut bytes = 0;
    analysis.pools.iter().enumerate().find_map(|(row, pool)| {
        bytes += pool.bytes();
        if pool.capacity.is_none() {
            Some((row, too_many()))
        } else if bytes > MAX_INSTANCE_BYTES {
            let (needed, limit) = (analysis.bytes().div_ceil(1 << 20), MAX_INSTANCE_BYTES >> 20);
            Some((row, format!("one instance would need {needed} MiB, and the limit is {limit}")))
        } else {
            None
        }
    })
}

fn too_many() -> String {
    format!("a pool would need room for more than the limit of {MAX_CAPACITY} particles")
}

impl Report<'_> {
    /// A `value` that comes from `field`, if the kernel accepts it. If not, this adds an error and
    /// returns a stand-in, so that the caller can go on and find the others.
    pub fn bounded<T>(&mut self, field: &Field<T>, value: f64) -> f32 {
        if value.abs() <= f64::from(MAX_MAGNITUDE) {
            return value as f32;
        }
        // As an `f32` it shows the digits that the file has, and not those that widening adds.
        let shown =
            if (value as f32).is_finite() { format!("{:e}", value as f32) } else { format!("{value:.3e}") };
        let message = format_args!("`{}` comes to {shown}, and the limit is ±{MAX_MAGNITUDE:e}", field.key);
        self.error(Code::OUT_OF_RANGE, field.span, message);
        1.0
    }

    /// Whether `count` of what `field` holds is within `limit`. If not, this adds an error.
    pub fn fits<T>(&mut self, field: &Field<T>, count: usize, limit: usize, what: &str) -> bool {
        if count > limit {
            let message = format_args!("`{}` comes to {count} {what}, and the limit is {limit}", field.key);
            self.error(Code::OVER_LIMIT, field.span, message);
        }
        count <= limit
    }

    /// Warns that a field's value is replaced. The message is the field's key followed by `fault`.
    pub fn repaired<T>(&mut self, field: &Field<T>, fault: impl Display) {
        self.warn(Code::REPAIRED, field.span, format_args!("`{}` {fault}", field.key));
    }
}
