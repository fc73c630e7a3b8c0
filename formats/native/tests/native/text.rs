//! What the short forms mean, and what is written.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_6, TAU};

use emberlane::effect::*;
use emberlane::glam::Vec3;
use emberlane_common::{Code, Limits};
use emberlane_native::write;

use crate::errors::told;
use crate::support::{EXAMPLE, SAMPLE, assert_same, import, parsed};

fn pool(lines: &str) -> Pool {
    parsed(format!("version = 2\nparameters = ['heat']\n[[pools]]\n{lines}")).pools.remove(0)
}

fn emitter(lines: &str) -> Emitter {
    parsed(format!("version = 2\nparameters = ['heat']\n[[emitters]]\n{lines}")).emitters.remove(0)
}

#[test]
fn short_forms_mean_what_the_guide_says() {
    let (heat, points) = (|| Expr::parameter(0), [(0.0, 1.0), (0.5, 2.0), (1.0, 0.0)]);
    let three = "[[0, 1], [0.5, 2], [1, 0]]";
    assert_eq!(pool("life = [1, 'heat']").life, Some(Expr::rand_between(1.0, heat())));
    assert_eq!((pool("life = [2, 2]").life, pool("life = false").life), (Some(2.0.into()), None));
    assert_eq!(pool(&format!("drag = {three}")).drag, Expr::from(Curve::linear(points)));
    assert_eq!(pool(&format!("look.size = {three}")).look.size, Expr::from(Curve::linear(points)));
    let ranges = Expr::from(points.map(|(min, max)| Interval::new(min, max)));
    assert_eq!(pool(&format!("gravity = {three}")).gravity, ranges);
    let gradient = Curve::linear([(0.0, Vec3::X), (0.5, Vec3::Y), (1.0, Vec3::Z)]);
    assert_eq!(
        pool("gravity = [[0, [1, 0, 0]], [0.5, [0, 1, 0]], [1, [0, 0, 1]]]").gravity,
        Expr::from(gradient)
    );
    assert_eq!(pool("gravity = [[1, 0, 0], [0, 1, 0]]").gravity, Expr::rand_between(Vec3::X, Vec3::Y));
    let parts = Expr::vec(heat(), Interval::new(1.0, 2.0), Curve::linear(points));
    assert_eq!(pool(&format!("look.size = ['heat', [1, 2], {three}]")).look.size, parts);
    let mut looped = Curve::linear(points);
    looped.repeat = Repeat::Loop;
    assert_eq!(pool(&format!("wind = {{ keys = {three}, repeat = 'loop' }}")).wind, Expr::from(looped));
    assert_eq!(pool("step.kill = true").step.kill, true.into());

    assert_eq!(emitter("direction = [1, 0, 0]").direction, Direction::along(Vec3::X));
    assert_eq!(emitter("direction = 'up'").direction, Direction::along(Expr::up()));
    assert_eq!(emitter("direction = 'normal'").direction, Direction::Normal);
    assert_eq!(emitter("direction.cone.angle = '30°'").direction, Direction::cone(Vec3::Y, FRAC_PI_6));
    assert_eq!(
        emitter("shape.sphere.radius = 'heat'").shape,
        Shape::Sphere { radius: Span::new(heat(), heat()) }
    );
}

#[test]
fn assignments_keep_the_order_of_the_file() {
    let names = |all: &[Assignment]| String::from_iter(all.iter().map(|it| &*it.name));
    let dotted = pool("birth.z = 1\nstep.a = 'z'\nbirth.a = 'z'\nstep.force = 0\nstep.z = 2");
    assert_eq!([names(&dotted.birth), names(&dotted.step.attributes)], ["za", "az"]);
    assert_eq!(pool("[pools.birth]\nz = 1\na = 'z'\n[pools.step]\na = 'z'\nforce = 0\nz = 2"), dotted);
}

#[test]
fn a_field_that_cannot_vary_takes_a_constant_expression() {
    let pool = pool("capacity = '2 ^ 10'\nwrap = 'vec(1, 2, 3) * 2'\ndraw.near_distance = '2 * pi'");
    assert_eq!(
        (pool.capacity, pool.wrap, pool.draw.near_distance),
        (Some(1024), Vec3::new(2.0, 4.0, 6.0), TAU)
    );
}

#[test]
fn a_vector_parameter_is_a_row_and_a_track_for_each_part() {
    let effect = parsed(EXAMPLE);
    assert_eq!(effect.parameters[1..], Parameter::parts("goal", &[0.0, 3.0, 0.0]));
    let keys = vec![Key::with_segment(0.0, 0.0, Segment::Cubic(0.0, 0.0)), Key::new(1.0, 1.0)];
    assert_eq!(effect.clips[0].tracks[2..], [Track::Parameter(3, keys)]);
}

#[test]
fn an_effect_of_expressions_loads_and_is_written_as_it_was() {
    let (imported, diagnostics) = import("a.ember", EXAMPLE.as_bytes(), Limits::default());
    assert!(diagnostics.is_empty(), "{diagnostics:?}");
    assert_eq!(write(&imported.unwrap().effect), EXAMPLE);
}

#[test]
fn a_key_of_the_effect_that_has_slipped_under_the_curves_is_told_so() {
    let told = told("version = 2\n[curves]\nduration = 2", Limits::default());
    assert!(told[0].starts_with("wrong-type 3") && told[0].contains("above the first"), "{told:?}");
}

#[test]
fn the_short_forms_of_version_1_keep_their_meaning() {
    let effect = parsed(SAMPLE);
    assert_eq!((effect.seed, effect.authored), (Some(u64::MAX), Some(Authored::new(Axes::Y_UP, 100.0))));
    assert_eq!(effect.emitters[0].rate, Expr::parameter(0) * 2.0);
    assert_eq!((&effect.pools[3].life, effect.pools[1].capacity_limit), (&None, Some(64)));
    let old = parsed("version = 1\n[[emitters]]\ndirection.cone_by_angle.angle = '90 deg'\n[[pools]]");
    assert_eq!(old.emitters[0].direction, Direction::cone(Vec3::Y, FRAC_PI_2));
}

#[test]
fn the_old_keys_under_version_2_open_with_one_warning() {
    let keys = "\n[[emitters]]\nrate = 5\nrate_scale = 2\n[[pools]]\nlook.growth = 1";
    let (imported, told) = import("a.ember", format!("version = 2{keys}").as_bytes(), Limits::default());
    assert_same(&imported.unwrap().effect, &parsed(format!("version = 1{keys}")));
    let told = Vec::from_iter(told.iter().map(|it| (it.code.as_str(), it.position().unwrap().line)));
    assert_eq!(told, [("outdated", 4)]);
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

#[test]
fn a_missing_texture_that_is_no_sprites_picture_changes_nothing() {
    let text = "version = 2\ntextures = ['a.png', 'b.png', 'c.png', 'd.png']\nemitters = [{ rate = 1 }, { pool = 1, rate = 1 }]
        [[pools]]\ndraw = { geometry = 'ribbon', material = { texture = 0, lit = true, normal_map = 1, detail.texture = 2 } }
        [[pools]]\ndraw.material.detail = { texture = 3, mask = 0, distortion = 0.1 }";
    let (imported, warnings) = import("a.ember", text.as_bytes(), Limits::default());
    let texels = Vec::from_iter(imported.unwrap().images.iter().map(|image| image.pixels.to_vec()));
    assert_eq!(texels, [[255; 4], [128, 128, 255, 255], [255, 128, 128, 255], [128, 128, 255, 255]]);
    assert_eq!(warnings.len(), 4);
}
