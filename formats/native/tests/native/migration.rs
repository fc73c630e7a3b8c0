//! Effects of version 1 play as they did, and are refused as they were.

use emberlane::{CompileOptions, Program, Spawn, World, glam::Vec3};
use emberlane_common::Limits;
use emberlane_native::write;

use crate::support::{SAMPLE, import, parsed};

pub const COMBINATIONS: &str = include_str!("../samples/v1-combinations.ember");

/// `v1-particles.csv` has two particles of each pool, as the last build with the old model dumped them.
#[test]
fn particles_are_where_they_were_and_look_as_they_did() {
    let rows = Vec::from_iter(include_str!("../samples/v1-particles.csv").lines().skip(1));
    assert!(rows.len() > 25);
    for row in rows {
        let (file, numbers) = row.split_once(',').unwrap();
        let numbers = Vec::from_iter(numbers.split(',').map(|number| number.parse::<f32>().unwrap()));
        let [seconds, pool, count, expected @ ..] = &numbers[..] else { panic!("{row}") };
        let text = match file {
            "v1.ember" => SAMPLE,
            "v2.ember" => include_str!("../samples/v2.ember"),
            _ => COMBINATIONS,
        };
        let (mut options, mut world) = (CompileOptions::default(), World::new());
        options.float_colors = true;
        let effect = import(file, text.as_bytes(), Limits::default()).0.unwrap().effect;
        world
            .spawn(&Program::compile_with(&effect, &options).unwrap(), Spawn::at(Vec3::ZERO).seeded(1))
            .unwrap();
        (0..(seconds * 60.0).round() as u32).for_each(|_| world.step(1.0 / 60.0));

        let item = world.view().items().find(|item| item.pool() == *pool as usize).unwrap();
        let found = Vec::from_iter(item.particles().map(|it| {
            let (motion, size) = ([it.position, it.velocity].map(<[f32; 3]>::from), item.drawn_size(&it));
            [
                motion.as_flattened(),
                &[it.age, size.x, size.y, it.angle],
                &it.color.to_array(),
                &[it.frame as f32],
            ]
            .concat()
        }));
        let is_near = |(a, b): (&f32, &f32)| (a - b).abs() <= 1e-4 * a.abs().max(1.0);
        assert_eq!(found.len(), *count as usize, "{row}");
        assert!(
            found.iter().any(|values| expected.iter().zip(values).all(is_near)),
            "{row} is not in {found:?}"
        );
    }
}

#[test]
fn expressions_have_no_idle_terms() {
    for (table, old, new) in [
        ("emitters", "speed = [1, 2], speed_scale = 2, speed_offset = 1", "speed = [3, 5]"),
        ("emitters", "shape = 'box', shape_scale = [1, 2, 3]", "shape.box.half_extents = [1, 2, 3]"),
        ("emitters", "shape_offset = [1, 2, 3]", "position = [1, 2, 3]"),
        ("emitters", "upkeep = { count = 3, gate = 1 }", "keep = 3"),
        ("pools", "gravity = [0, -4, 0], gravity_scale = 0.5", "gravity = [0, -2, 0]"),
        ("pools", "life = [1, 2], shortest_life = 0.5", "life = [1, 2]"),
        ("emitters", "bursts = [{ count = 1, extra = -3 }]", "bursts = [{ count = \"rand() * 0.25\" }]"),
        ("pools", "look.size_curve = [[0, 1], [1, 0]]", "look.size = [[0, 1], [1, 0]]"),
        ("pools", "look.ramps.color = [1, 1, 1, [1, 0]]", "look.alpha = [[0, 1], [1, 0]]"),
        (
            "pools",
            "look = { size = [1, 2], growth = [3, 4] }",
            "look.size = \"rand(1, 2) + rand(3, 4) * age\"",
        ),
        ("pools", "look.spin = [3, 4]", "look.angle = \"rand(3, 4, 'spin') * age\""),
    ] {
        let text = write(&parsed(format!("version = 1\n{table} = [{{ {old} }}]")));
        assert_eq!(text.split_once("]]\n").unwrap().1.trim_end(), new);
    }
}

fn compiles(emitter: &str, pool: &str) -> bool {
    let text = format!(
        "version = 1\nparameters = ['p']\nnodes = ['n']\nemitters = [{{ {emitter} }}]\npools = [{{ capacity = 9, {pool} }}]"
    );
    Program::compile(&parsed(text)).is_ok()
}

#[test]
fn what_was_at_the_limits_still_compiles() {
    let most = |item: &str| format!("[{}]", [item; 32].join(", "));
    let wave = "{ amplitude = [1, 0, 0], frequency = [0, 1, 0] }";
    let noise = |waves| format!("{{ turbulence = {{ waves = {waves}, strength = [[0, 1], [1, 0]] }} }}");
    let sway = "{ axis = [1, 0, 0], curve = [[0, 0], [1, 1]], amplitude_range = 1e9, tempo_range = 1e9 }";
    let ramp = "['p', 'p', 1e9]";
    for pool in [
        format!("forces = {}", most("{ random = [[0, 1], [0, 1], [0, 1]] }")),
        format!("forces = {}", most("{ constant = [1e9, 0, 0] }")),
        format!("forces = {}", most(&noise(format!("[{wave}]")))),
        format!("forces = [{{ pull.node = 0 }}, {}]", noise(most(wave))),
        format!("sways = {}", most(sway)),
        format!(
            "look = {{ stretch = {{}}, ramps = {{ stops = ['p', 'p', 'p'], width = {ramp}, height = ['p', 1, 'p'], \
             color = [{ramp}, {ramp}, {ramp}, {ramp}] }} }}"
        ),
        "gravity = [0, 1e9, 0], gravity_scale = 1e9, life = [-1, 0], shortest_life = 1".into(),
        "shared_life = 0, look.flipbook = { first = -1, last = -2 }".into(),
        "gravity = [0, 1, 0], gravity_scale = 0, guide.bezier = { from = 0, to = 0 }".into(),
    ] {
        assert!(compiles("rate = 1", &pool), "{pool}");
    }
    for emitter in [
        "bursts = [{ count = 4294967295, extra = [1e9, 1e9] }, { count = 4294967295, extra = [0, 1] }]",
        "bursts = [{ extra = -5 }, { count = 0, extra = [-5, -1] }], upkeep.count = -1, volley.count = -1",
        "rate = 1e9, rate_scale = 1e9, speed = 1e9, speed_scale = 1e9, speed_offset = 1e9",
        "shape.box.half_extents = [1e9, 1, -1], shape_scale = [1e9, 1, 1], scatter = -1e9",
        "direction.cone_by_angle = { axis = [1e9, 1e9, 1e9], angle = -1 }, spread = 1",
    ] {
        assert!(compiles(emitter, ""), "{emitter}");
    }
}

#[test]
fn what_was_an_error_still_is() {
    for pool in [
        "life = [0, 1]",
        "shortest_life = -1",
        "gravity = [0, 1, 0], gravity_scale = nan",
        "surfaces = [{ radius = -1 }]",
        "forces = [{ pull.node = 1 }]",
        "sways = [{ axis = [1, 0, 0], curve = { keys = [[0, 0], [1, 1]], domain = 'timeline' } }]",
        "look.size_curve = []",
        "look.alpha = [[1, 0], [0, 1]]",
        "look.ramps.width = { first.parameter = 1, last = 1 }",
    ] {
        assert!(!compiles("rate = 1", pool), "{pool}");
    }
    for emitter in
        ["pool = 1", "rate = 'p', rate_scale = -1", "rate = -1, rate_scale = 'p'", "speed_offset = inf"]
    {
        assert!(!compiles(emitter, ""), "{emitter}");
    }
}
