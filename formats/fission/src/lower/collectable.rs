//! What [`Collectables`](crate::Collectables) finds in an effect.

use emberlane::{Effect, effect::Parameter};
use emberlane_common::{Code, Report};

use crate::{
    Document,
    document::named,
    host::{KIND_PROPERTY, REMAINING_PARAMETER},
};

/// A parameter is an `f32`, which cannot count down by one from higher than this.
const LARGEST_COUNT: u32 = 1 << f32::MANTISSA_DIGITS;

pub(super) fn lower(document: &Document, effect: &mut Effect, report: &mut Report<'_>) {
    if let Some(kind) = named(&document.collectable_type) {
        effect.properties.push((KIND_PROPERTY.to_owned(), kind.value.clone()));
    }
    let Some(count) = document.collectable.filter(|count| count.value > 0) else { return };
    if *count > LARGEST_COUNT {
        let message = format_args!("`collectable` is past the limit; using {LARGEST_COUNT}");
        report.warn(Code::REPAIRED, count.span, message);
    }
    effect.parameters.push(Parameter::new(REMAINING_PARAMETER, count.value.min(LARGEST_COUNT) as f32));
}
