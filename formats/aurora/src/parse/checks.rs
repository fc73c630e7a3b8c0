//! The diagnostics, the memory budget and the rules that both encodings share.

use std::fmt::Display;

use emberlane_common::{Code, Limits, Quoted, Report, Span};

use crate::document::{Field, Mode};

/// The parse cannot go on. The reason has been reported.
#[derive(Debug)]
pub(super) struct Failed;

pub(super) type Parsed<T = ()> = Result<T, Failed>;

pub(super) struct Checks<'a> {
    pub report: Report<'a>,
    memory_limit: u64,
    memory_used: &'a mut u64,
}

impl<'a> Checks<'a> {
    pub fn new(report: Report<'a>, limits: &Limits, memory_used: &'a mut u64) -> Self {
        Self { report, memory_limit: limits.model_bytes, memory_used }
    }

    #[cold]
    pub fn fail(&mut self, code: Code, span: Span, message: impl Display) -> Failed {
        self.report.error(code, span, message);
        Failed
    }

    /// Takes room for `count` values of `T` out of the budget, before they are allocated.
    pub fn reserve<T>(&mut self, count: usize, span: Span) -> Parsed {
        *self.memory_used =
            self.memory_used.saturating_add((count as u64).saturating_mul(size_of::<T>() as u64));
        let limit = self.memory_limit;
        if *self.memory_used > limit {
            let message = format_args!("the model needs more memory than the limit of {limit} bytes");
            return Err(self.fail(Code::OVER_LIMIT, span, message));
        }
        Ok(())
    }

    /// The mode that `word` names, or else the default.
    pub fn mode<T: Mode>(&mut self, key: &str, word: &str, span: Span) -> Field<T> {
        let mode = T::from_word(word).unwrap_or_else(|| {
            let message =
                format_args!("`{key}` has no mode {}; using `{}`", Quoted(word), T::default().spelling());
            self.report.warn(Code::UNKNOWN_VALUE, span, message).suggest(word, T::NAMES);
            T::default()
        });
        Field::bare(mode, span)
    }
}
