//! Reading files as a host would.

use std::path::Path;

use emberlane::Effect;
use emberlane_common::{Context, Diagnostic, Diagnostics, Format, Imported, Limits, MemorySource};
use emberlane_native::{Native, parse};

pub const SAMPLE: &str = include_str!("../samples/v1.ember");
pub const BAKED_SAMPLE: &[u8] = include_bytes!("../samples/v1.emberc");
pub const BARE_SAMPLE: &str = include_str!("../samples/v1-defaults.ember");

/// Sparks that home in on a target, in the form in which they are written.
pub const EXAMPLE: &str = r#"version = 2
parameters = [{ name = "power", initial = 0.5 }, { name = "goal", initial = [0, 3, 0] }]

[curves]
darts_color = [[0, [0.2, 0, 0]], [1, [6, 6, 4]]]

[[emitters]]
pool = "darts"
rate = "mix(10, 200, power)"
shape.sphere.radius = [0, "power"]
direction.cone.angle = "30 deg"
speed = [2, 4]

[[pools]]
name = "darts"
life = "1 + power * rand()"
birth.phase = "tau * rand()"
birth.closest = "distance(position, goal)"
step.force = "4 * curl(position * 0.8, time)"
step.velocity = "limit(turn_toward(velocity, goal - position, 170 deg * dt), 12)"
step.closest = "min(closest, distance(position, goal))"
step.kill = "closest < 0.2 || position.y > goal.y + 1"
look.size = "0.1 * (1 + 0.5 * sin(6 * age + phase))"
look.color = "darts_color(speed / 8)"

[[clips]]
name = "sweep"
tracks = [{ parameter = ["goal", [[0, [0, 3, 0], { cubic = [[1, 3, 0], [2, 3, 0]] }], [1, [3, 3, 1]]]] }]
"#;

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
