//! An effect under construction, and the limits on it.

use std::{fmt::Display, sync::Arc};

use emberlane::{
    Effect,
    effect::{Axes, ColorSpace},
    limits::MAX_MAGNITUDE,
};
use emberlane_common::{Code, Context, SourceFile, Span};

use crate::document::{Document, Field};

/// Most characters of a node's name that go into the names derived from it, of which there can be many.
const LONGEST_LABEL: usize = 256;

/// A span in the model, in a supermodel or in a chunk.
#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    file: &'a Arc<SourceFile>,
    span: Span,
}

impl<'a> Place<'a> {
    pub fn new(document: &'a Document, span: Span) -> Self {
        Self { file: document.file(), span }
    }
}

/// An effect under construction. It still takes rows after an error, so only callers that loop have to check.
pub(crate) struct Builder<'a, 'c> {
    pub context: &'a mut Context<'c>,
    pub effect: Effect,
    /// Keys, cues, vertices and properties so far.
    values: usize,
    has_failed: bool,
}

impl<'a, 'c> Builder<'a, 'c> {
    pub fn new(name: &str, context: &'a mut Context<'c>) -> Self {
        let mut effect = Effect::default();
        effect.name = name.to_owned();
        (effect.axes, effect.color_space) = (Axes::Z_UP, ColorSpace::Srgb);
        Self { context, effect, values: 0, has_failed: false }
    }

    pub fn warn(&mut self, code: Code, place: Place<'_>, message: impl Display) {
        self.context.diagnostics.about(place.file).warn(code, place.span, message);
    }

    /// Warns, and says what to do about it.
    pub fn advise(&mut self, code: Code, place: Place<'_>, message: impl Display, help: &str) {
        self.context.diagnostics.about(place.file).warn(code, place.span, message).help(help);
    }

    /// Whether `count` of `what` is within `limit`, and all before it was. The first excess is an error.
    pub fn admit(&mut self, count: usize, limit: usize, what: &str, place: Place<'_>) -> bool {
        if count > limit && !self.has_failed {
            let message = format_args!("the model has more than the limit of {limit} {what}");
            self.context.diagnostics.about(place.file).error(Code::OVER_LIMIT, place.span, message);
            self.has_failed = true;
        }
        !self.has_failed
    }

    /// Counts values against the effect's budget, before they are made.
    pub fn spend(&mut self, values: usize, place: Place<'_>) -> bool {
        self.values = self.values.saturating_add(values);
        self.admit(self.values, self.context.limits.values, "keys, events, vertices and properties", place)
    }

    /// Warns once if any of `numbers` is one that [`clamp`] changes.
    pub fn check_range(
        &mut self,
        what: impl Display,
        mut numbers: impl Iterator<Item = f32>,
        place: Place<'_>,
    ) {
        if let Some(number) = numbers.find(|number| number.abs() > MAX_MAGNITUDE) {
            let message = format_args!("{what} comes to {number:e}; using the limit of ±{MAX_MAGNITUDE:e}");
            self.warn(Code::OUT_OF_RANGE, place, message);
        }
    }

    /// Clamps `numbers` in place, with one warning if that changes any.
    pub fn clamp_all<'n>(
        &mut self,
        what: &str,
        numbers: impl Iterator<Item = &'n mut f32>,
        place: Place<'_>,
    ) {
        let mut furthest = 0.0_f32;
        for number in numbers {
            furthest = if number.abs() > furthest.abs() { *number } else { furthest };
            *number = clamp(*number);
        }
        self.check_range(what, [furthest].into_iter(), place);
    }

    /// A length, a time or a rate, which cannot be negative.
    pub fn non_negative(&mut self, field: Field<f32>, document: &Document) -> f32 {
        let (keyword, place) = (field.key, Place::new(document, field.span));
        if *field < 0.0 {
            self.warn(Code::REPAIRED, place, format_args!("`{keyword}` is negative; using 0"));
            return 0.0;
        }
        self.check_range(format_args!("`{keyword}`"), [*field].into_iter(), place);
        clamp(*field)
    }

    /// Tells the host a value under the name `OWNER.FIELD`.
    pub fn expose(&mut self, owner: &str, field: &str, value: impl Display, place: Place<'_>) {
        if self.spend(1, place) {
            self.effect.properties.push((label(owner, field), value.to_string()));
        }
    }
}

/// The nearest number that the kernel accepts.
pub(super) fn clamp(number: f32) -> f32 {
    number.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE)
}

/// The name of something that belongs to a node or an animation.
pub(super) fn label(owner: &str, part: &str) -> String {
    format!("{owner:.LONGEST_LABEL$}.{part}")
}
