//! Reading files as a host would.

use std::path::Path;

use emberlane::Effect;
use emberlane_common::{Context, Diagnostic, Diagnostics, Format, Imported, Limits, MemorySource};
use emberlane_native::{Native, parse};

pub const SAMPLE: &str = include_str!("../samples/v1.ember");
pub const BAKED_SAMPLE: &[u8] = include_bytes!("../samples/v1.emberc");
pub const BARE_SAMPLE: &str = include_str!("../samples/v1-defaults.ember");

/// The effect in a text that has no fault. It need not compile.
#[track_caller]
pub fn parsed(text: impl AsRef<[u8]>) -> Effect {
    let limits = Limits::default();
    let mut diagnostics = Diagnostics::new(&limits);
    let effect = parse(Path::new("a.ember"), text.as_ref(), &limits, &mut diagnostics);
    let faults: Vec<_> = diagnostics.into_vec().iter().map(ToString::to_string).collect();
    assert!(faults.is_empty(), "{faults:?} in\n{}", String::from_utf8_lossy(text.as_ref()));
    effect.unwrap()
}

/// With no other files around.
pub fn import(name: &str, bytes: &[u8], limits: Limits) -> (Option<Imported>, Vec<Diagnostic>) {
    let source = MemorySource::default();
    let mut context = Context::new(&source, limits);
    let imported = Native.import(Path::new(name), bytes, &mut context);
    assert_eq!(imported.is_none(), context.diagnostics.has_error());
    (imported, context.diagnostics.into_vec())
}

/// Unlike `==`, this tells the two zeros apart, and does not trust `serde` to see every field.
#[track_caller]
pub fn assert_same(one: &Effect, other: &Effect) {
    assert_eq!(format!("{one:?}"), format!("{other:?}"));
    assert_eq!(one.fingerprint(), other.fingerprint());
}
