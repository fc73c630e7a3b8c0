//! Why an effect does not compile.

use core::fmt;

use crate::base::{MAX_INSTANCE_BYTES, MAX_MAGNITUDE};
use crate::effect::Fault;

/// The first thing that is wrong with an effect.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CompileError {
    /// The table and row, such as `("pools", 2)`. `None` for a field of the effect itself.
    pub row: Option<(&'static str, usize)>,
    /// The field, such as `"look.size"`.
    pub field: &'static str,
    /// What is wrong with the field.
    pub problem: Problem,
}

/// What is wrong with a field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Problem {
    /// The number is NaN, or beyond [`MAX_MAGNITUDE`].
    NotFinite(f32),
    /// The number or count lies outside these limits.
    #[non_exhaustive]
    OutOfRange {
        /// The number or count that was found.
        value: f64,
        /// The least value that is allowed.
        min: f64,
        /// The greatest value that is allowed.
        max: f64,
    },
    /// The index names no row.
    NoSuchRow(usize),
    /// Keys or cues are not in order of time.
    Unsorted,
    /// A link whose children follow their carrier leads from one space to another.
    MixedSpaces,
    /// Births set off births without end.
    BirthCycle,
    /// Two emitters of one pool each have `fill` or a kept count.
    FilledTwice,
    /// The field does not go with another, for this reason.
    Conflict(&'static str),
    /// An expression has this fault. [`Effect::check_formulas`](crate::Effect::check_formulas) says at which term.
    Expression(Fault),
    /// The expressions need more operations, or more values at once, than a step has room for.
    TooComplex,
    /// The host's module has refused the data.
    Refused,
    /// Nothing limits the number of live particles, so the pool has to state a capacity.
    NeedsCapacity,
    /// An instance would need this many bytes, which is more than [`MAX_INSTANCE_BYTES`].
    TooLarge(u64),
}

impl fmt::Display for CompileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((table, row)) = self.row {
            write!(f, "{table}[{row}].")?;
        }
        write!(f, "{}: ", self.field)?;
        match self.problem {
            Problem::NotFinite(value) => write!(f, "{value:e} is not a number within ±{MAX_MAGNITUDE:e}"),
            Problem::OutOfRange { value, min, max } if min == max => write!(f, "there are {value}, but {min} are needed"),
            Problem::OutOfRange { value, min, max } => {
                write!(f, "{} is not from {} to {}", value as f32, min as f32, max as f32)
            }
            Problem::NoSuchRow(index) => write!(f, "there is no row {index}"),
            Problem::Unsorted => f.write_str("the keys are not in order of time"),
            Problem::MixedSpaces => f.write_str("the two pools are in different spaces"),
            Problem::BirthCycle => f.write_str("links that fire on birth form a cycle"),
            Problem::FilledTwice => f.write_str("another emitter already keeps this pool full"),
            Problem::Conflict(reason) => f.write_str(reason),
            Problem::Expression(fault) => fault.fmt(f),
            Problem::TooComplex => {
                f.write_str("the expressions are too large; simplify them, or share them out over more pools")
            }
            Problem::Refused => f.write_str("the host's module does not accept the data"),
            Problem::NeedsCapacity => f.write_str(
                "nothing limits the live particles, so give it, or bound the pool's life and each rate and count that feeds it",
            ),
            Problem::TooLarge(bytes) => {
                let (needed, limit) = (bytes >> 20, MAX_INSTANCE_BYTES >> 20);
                write!(f, "an instance would need {needed} MiB; the limit is {limit} MiB")
            }
        }
    }
}

impl core::error::Error for CompileError {}

/// A table and a row in it, or the effect itself.
#[derive(Clone, Copy)]
pub(crate) struct Row(pub Option<(&'static str, usize)>);

impl Row {
    pub fn of(table: &'static str, index: usize) -> Self {
        Self(Some((table, index)))
    }

    pub fn error(self, field: &'static str, problem: Problem) -> CompileError {
        CompileError { row: self.0, field, problem }
    }
}
