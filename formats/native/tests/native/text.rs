//! What the short forms mean, and what is written.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_6};

use emberlane::effect::*;
use emberlane::glam::Vec3;
use emberlane_common::{Code, Limits};
use emberlane_native::write;

use crate::support::{SAMPLE, assert_same, import, parsed};

#[test]
fn short_forms_mean_what_the_guide_says() {
    let effect = parsed(SAMPLE);
    let (emitter, smoke) = (&effect.emitters[0], &effect.pools[2].look);
    assert_eq!((effect.seed, effect.authored), (Some(u64::MAX), Some(Authored::new(Axes::Y_UP, 100.0))));
    assert_eq!((emitter.rate, emitter.shape_offset[1]), (Value::Parameter(0), Value::Parameter(1)));
    assert_eq!(
        emitter.velocity,
        [Interval::new(-1.0, 1.0), Interval::constant(0.0), Interval::constant(0.5)]
    );
    assert_eq!(emitter.direction, Direction::cone_by_angle(Vec3::new(0.0, 1.0, 1.0), FRAC_PI_6.into()));
    assert_eq!(effect.emitters[2].direction, Direction::Fan(Interval::new(0.0, FRAC_PI_2)));
    assert_eq!(smoke.turn_curve, Curve::linear([(0.0, 1.0), (1.0, 0.0)]));
    assert_eq!(
        (&smoke.alpha, smoke.size_curve.keys[0].segment),
        (&Curve::constant(0.5), Segment::Cubic(1.0, 1.0))
    );
    assert_eq!(effect.pools[6].look.color, Curve::constant(Vec3::X));
    assert_eq!(smoke.ramps.unwrap().height.middle, Some(3.0.into()));
    assert_eq!((effect.pools[3].life, effect.pools[1].capacity_limit), (None, Some(64)));
}

#[test]
fn rows_are_called_by_name() {
    let effect = parsed(SAMPLE);
    assert_eq!((&effect.opening[..], effect.closing), (&[0, 1][..], Some(1)));
    assert_eq!((effect.emitters[3].pool, effect.emitters[3].waits_for), (3, Some(1)));
    assert_eq!(effect.meshes[0].parts[0].texture, Some(1));
    assert!(matches!(effect.clips[0].tracks[1], Track::Position(1, _)));
    assert!(matches!(effect.links[1].action, Action::Carry { emitter: 2, .. }));
    assert_eq!(effect.links[3].action, Action::notify(1));
}

#[test]
fn the_writer_is_as_brief_as_an_author() {
    let text = r#"version = 2
axes = "screen"
parameters = [{ name = "heat", initial = 30 }]
textures = ["smoke.png"]

[[emitters]]
name = "smoke"
pool = "smoke"
rate = "heat"
shape.sphere.radius = [0, 0.25]
speed = [1, 2]

[[emitters]]
pool = 2
shape = "box"

[[pools]]
name = "smoke"
life = false
look.size = 0.1
look.color = [1, 0.5, -0.0]
look.alpha = [[0, 1], [1, 0]]
draw.material = { texture = "smoke.png", blend = "additive" }

[[pools]]
name = "twin"

[[pools]]
name = "twin"

[[links]]
pool = 1
trigger = "death"
action.emit.emitter = "smoke"
"#;
    assert_eq!(write(&parsed(text)), text);
}

#[test]
fn any_editors_encoding_and_line_ends_will_do() {
    let windows = format!("\u{feff}{}", SAMPLE.replace('\n', "\r\n"));
    let utf_16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_same(&parsed(&windows), &parsed(SAMPLE));
    assert_same(&parsed(&utf_16), &parsed(SAMPLE));
}

#[test]
fn a_whole_number_is_read_in_any_spelling_unless_that_may_be_rounded() {
    let seed = |digits| {
        let text = format!("version = 1.0\nseed = {digits}");
        import("a.ember", text.as_bytes(), Limits::default()).0.and_then(|imported| imported.effect.seed)
    };
    assert_eq!(["+1000", "1000.0", "1e3", "1_000"].map(seed), [Some(1000); 4]);
    assert_eq!(["0.5", "-1.0", "9007199254740993.0", "inf", "nan"].map(seed), [None; 5]);
}

#[test]
fn a_missing_texture_is_a_warning_and_a_disc_in_each_cell() {
    let text = "version = 1\ntextures = ['a.png']\n[[pools]]\n\
        draw = { material.texture = 'a.png', geometry.sprite = { columns = 3, rows = 2 } }";
    let (imported, warnings) = import("a.ember", text.as_bytes(), Limits::default());
    let image = &imported.unwrap().images[0];
    assert_eq!((image.width, image.height), (3 * 64, 2 * 64));
    assert_eq!((warnings[0].code, warnings[0].position().unwrap().line), (Code::MISSING_ASSET, 2));
}
