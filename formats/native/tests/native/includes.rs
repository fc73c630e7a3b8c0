//! One file that plays others.

use std::path::Path;

use emberlane::{Effect, Program, Spawn, World, glam::Vec3};
use emberlane_common::{
    AssetPath, Code, Context, Diagnostic, Diagnostics, Format, Imported, Limits, MemorySource,
};
use emberlane_native::{Native, bake, parse, write};

use crate::support::{SAMPLE, assert_same, parsed};

const FIRE: &str = "version = 2
parameters = [{ name = 'heat', initial = 1 }, { name = 'tint', initial = [1, 1, 1] }, 'lift']
emitters = [{ rate = '10 * heat' }]
pools = [{ name = 'flames', capacity = 50, gravity = 'up * lift', look.color = 'tint' }]";

/// Imports `fx/a.ember`, which has these lines after its version.
fn import(text: &str, files: &[(&str, &[u8])]) -> (Option<Imported>, Vec<Diagnostic>) {
    let text = format!("version = 2\n{text}");
    let own = MemorySource::default().with("fx/a.ember", &*text).with("fx/fire.ember", FIRE);
    let source = files.iter().fold(own, |source, &(path, bytes)| source.with(path, bytes));
    let mut context = Context::new(&source, Limits::default());
    context.location = AssetPath::new("fx/a.ember");
    let imported = Native.import(Path::new("fx/a.ember"), text.as_bytes(), &mut context);
    assert_eq!(imported.is_none(), context.diagnostics.has_error());
    (imported, context.diagnostics.into_vec())
}

#[track_caller]
fn merged(text: &str, inner: &str) -> Effect {
    let (imported, diagnostics) = import(text, &[("fx/b.ember", inner.as_bytes())]);
    let effect = imported.unwrap_or_else(|| panic!("{diagnostics:?}")).effect;
    assert_eq!(write(&parsed(write(&effect))), write(&effect));
    effect
}

/// Each error, as its file, line and message.
fn errors(text: &str, files: &[(&str, &[u8])]) -> Vec<String> {
    let (imported, diagnostics) = import(text, files);
    assert!(imported.is_none(), "{text}");
    diagnostics.iter().map(ToString::to_string).collect()
}

#[test]
fn parameters_are_set_or_stay_under_the_includes_name() {
    let effect = merged(
        "parameters = ['warm']\nincludes = [\n'fire.ember',\n\
         { file = 'fire.ember', name = 'left', parameters = { heat = 'warm * 2', tint = [1, 0.5, 0] } },\n\
         { file = 'fire.ember', parameters = { heat = 3, tint = 0.5, lift = 1 } }]",
        "",
    );
    let expected = "version = 2
        parameters = ['warm', { name = 'fire.heat', initial = 1 }, { name = 'fire.tint', initial = [1, 1, 1] }, 'fire.lift', 'left.lift']
        emitters = [{ rate = '10 * fire.heat' }, { pool = 1, rate = '10 * (warm * 2)' }, { pool = 2, rate = '10 * 3' }]
        pools = [
            { name = 'fire.flames', capacity = 50, gravity = 'up * fire.lift', look.color = 'fire.tint' },
            { name = 'left.flames', capacity = 50, gravity = 'up * left.lift', look.color = [1, 0.5, 0] },
            { name = 'fire_2.flames', capacity = 50, gravity = 'up * 1', look.color = [0.5, 0.5, 0.5] },
        ]";
    assert_same(&effect, &parsed(expected));
}

#[test]
fn includes_nest_and_may_be_baked() {
    let middle = b"version = 2\nincludes = ['fire.emberc']";
    let files = [("fx/b.ember", &middle[..]), ("fire.emberc", &bake(&parsed(FIRE)))];
    let (imported, warnings) = import("includes = [{ file = 'b.ember', parameters.fire.heat = 2 }]", &files);
    let effect = imported.unwrap().effect;
    assert_eq!(
        (&*effect.pools[0].name, effect.parameter("b.fire.lift"), warnings.len()),
        ("b.fire.flames", Some(3), 0)
    );
}

/// An effect with a row in every table before the sample's, so that an index which is not shifted names the wrong one.
#[test]
fn every_index_is_shifted() {
    let own = "parameters = ['p']\nsignals = ['s']\nnodes = ['n']\nclips = [{ name = 'c' }]\ntextures = ['t.png']\n\
               meshes = [{}]\npools = [{ name = 'own', family = 1 }]\nemitters = [{}]\nincludes = ['b.ember']\n";
    for inner in [SAMPLE, include_str!("../samples/v2-expressions.ember")] {
        let mut inner = parsed(inner);
        let plain = Effect::default();
        (inner.axes, inner.authored, inner.color_space) = (plain.axes, None, plain.color_space);
        (inner.duration, inner.looping, inner.prewarm, inner.speed) = (1.0, true, 0.0, 1.0);
        inner.pools.last_mut().unwrap().name = "last".into();
        let text = write(&merged(own, &write(&inner))).replace("b.", "").replace("b_", "").replace('`', "");
        let packed = text.replace([' ', '\n'], "");
        // The text calls rows by their names, but for meshes.
        for line in write(&inner)
            .lines()
            .skip_while(|line| !line.starts_with("[["))
            .filter(|line| line.contains(" = "))
        {
            let shifts = [
                ("mesh = 0", "mesh = 1"),
                ("model = { ", "model = { mesh = 1, "),
                ("geometry = \"model\"", "geometry.model.mesh = 1"),
                ("family = 7", "family = 2"),
            ];
            let line = shifts.iter().fold(line.to_owned(), |line, (from, to)| line.replace(from, to));
            let line = line.replace(' ', "");
            assert!(packed.contains(line.trim_end_matches([',', ']'])), "{line} is not in\n{text}");
        }
        assert!(text.contains(&format!("opening = [\"{}\"", inner.clips[0].name)));
    }
}

/// The places and sizes of the particles after some steps of 1/64 s, from the lowest. No sample has a draw.
fn played(effect: &Effect, at: Vec3, steps: usize) -> Vec<[f32; 4]> {
    let mut world = World::new();
    world.spawn(&Program::compile(effect).unwrap(), Spawn::at(at)).unwrap();
    (0..steps).for_each(|_| world.step(1.0 / 64.0));
    let particles = world.view().items().flat_map(|item| item.particles());
    let mut all = Vec::from_iter(particles.map(|it| it.position.extend(it.size).to_array()));
    all.sort_by(|a, b| a[1].total_cmp(&b[1]));
    all
}

#[test]
fn an_included_effect_plays_as_it_would_alone_at_its_place_and_time() {
    let rows = "duration = 0.7\nemitters = [{ bursts = [{ time = 0.1 }], rate = 3.1, velocity = [1, 2, 0] }]\n\
                [[pools]]\nstep.force = 'attract(placed(vec(0, 9, 0)), 1)'\nlook.size = 'timeline + 10 * time'\n";
    let wall =
        "colliders = [{ solid.plane = { point = [0.5, 0, 0], normal = [-1, 0, 0] }, response.bounce = 1 }]";
    for (settings, pool, place, waits) in [
        ("", wall, "position = [4, 0, 0]", 0),
        ("looping = false", "", "node = 'n', position = [1, 0, 0], delay = 0.5", 32),
        ("speed = 2", "space = 'local'", "position = [4, 0, 0], delay = 0.25", 16),
        ("speed = 0.5\nprewarm = 0.5", "", "position = [4, 0, 0]", 0),
    ] {
        let inner = format!("version = 2\n{settings}\n{rows}{pool}");
        let outer = format!(
            "nodes = [{{ name = 'n', position = [3, 0, 0] }}]\nincludes = [{{ file = 'b.ember', {place} }}]"
        );
        let alone = played(&parsed(&inner), Vec3::X * 4.0, 60);
        let included = played(&merged(&outer, &inner), Vec3::ZERO, 60 + waits);
        let is_near =
            alone.iter().flatten().zip(included.iter().flatten()).all(|(a, b)| (a - b).abs() < 0.01);
        assert!(
            alone.len() > 1 && alone.len() == included.len() && is_near,
            "{settings}: {alone:?} {included:?}"
        );
    }
}

#[test]
fn textures_are_found_from_their_own_files_and_shared() {
    let png = include_bytes!("../../../tests/samples/effects/textures/glow.png");
    let inner = b"version = 2\ntextures = ['own.png', '../art/dot.png',\n'gone.png']";
    let files = [("parts/b.ember", &inner[..]), ("parts/own.png", png), ("art/dot.png", png)];
    let (imported, warnings) =
        import("textures = ['/art/dot.png']\nincludes = ['../parts/b.ember', 'parts/b.ember']", &files);
    let Imported { effect, images, .. } = imported.unwrap();
    let found =
        Vec::from_iter(effect.textures.iter().zip(images).map(|(it, image)| (&*it.name, image.is_stand_in)));
    assert_eq!(found, [("/art/dot.png", false), ("../parts/own.png", false), ("gone.png", true)]);
    assert!(warnings.len() == 1 && warnings[0].to_string().starts_with("parts/b.ember:3:"), "{warnings:?}");
}

#[test]
fn a_mistake_in_an_include_has_its_line_and_cause() {
    for (keys, cause) in [
        ("nmae = 'a'", "unknown key `nmae`"),
        ("name = 'fire'", "an earlier include has the name"),
        ("node = 'torch'", "`nodes` has no row"),
        ("position = [1, 2]", "three numbers"),
        ("delay = -1", "at least 0"),
        ("parameters = [1]", "takes a table"),
        ("parameters.heta = 1", "has no parameter named `heta`"),
        ("parameters.heat = [1, 2, 3]", "takes a number, not a vector"),
        ("parameters.heat = true", "takes a number, not a flag"),
        ("parameters.heat = [1, 2]", "draws a random number"),
        ("parameters.heat = 'age'", "not known for the whole instance"),
        ("parameters.heat = 'warm'", "warm"),
        ("parameters.heat = 1e20", "fails at emitters[0].rate"),
    ] {
        let errors = errors(&format!("includes = ['fire.ember',\n{{ file = 'fire.ember', {keys} }}]"), &[]);
        assert!(errors[0].starts_with("fx/a.ember:3:") && errors[0].contains(cause), "{errors:?}");
    }
    for (list, cause) in [
        ("'fire.ember'", "takes a list"),
        ("[{}]", "`file`"),
        ("['../../b.ember']", "outside"),
        ("['c']", "no such"),
    ] {
        assert!(errors(&format!("includes = {list}"), &[])[0].contains(cause), "{list}");
    }
    let errors =
        errors("includes = ['b.ember']", &[("fx/b.ember", b"version = 2\n\npools = [{ drag = -1 }]")]);
    let has = |start| errors.iter().any(|error| error.starts_with(start));
    assert!(has("fx/b.ember:3:") && has("fx/a.ember:2:"), "{errors:?}");
}

#[test]
fn what_cannot_carry_over_is_not_dropped_in_silence() {
    let clip = "parameters = ['p']\nclips = [{ tracks = [{ parameter = ['p', [[0, 1]]] }] }]\nopening = [0]";
    for (inner, keys, cause) in [
        ("axes = 'z_up'", "", "`axes`"),
        ("color_space = 'srgb'", "", "`color_space`"),
        ("engine_step = 0.02", "", "`engine_step`"),
        ("pinned = true\npools = [{ colliders = [{}] }]", "", "`pinned`"),
        ("pools = [{ colliders = [{}] }]", "node = 0", "cannot follow a node"),
        ("prewarm = 1", "delay = 1", "cannot wait"),
        ("clips = [{}]\nclosing = 0", "", "another `closing`"),
        (clip, "delay = 1", "its `opening`"),
        (clip, "parameters.p = 1", "a clip of the included file keys it"),
        ("seed = 4", "", "`seed`"),
    ] {
        let outer = format!(
            "nodes = ['n']\nclips = [{{}}]\nclosing = 0\nincludes = [{{ file = 'b.ember', {keys} }}]"
        );
        let (imported, all) = import(&outer, &[("fx/b.ember", format!("version = 2\n{inner}").as_bytes())]);
        let is_told = all
            .iter()
            .map(ToString::to_string)
            .any(|it| it.starts_with("fx/a.ember:5:") && it.contains(cause));
        assert!(is_told && imported.is_some() == (cause == "`seed`"), "{inner}: {all:?}");
    }
}

#[test]
fn cycles_and_explosions_are_refused() {
    let cycle = errors("includes = ['b.ember']", &[("fx/b.ember", b"version = 2\nincludes = ['./A.ember']")]);
    assert!(
        cycle
            .iter()
            .any(|error| error.starts_with("fx/b.ember:2:") && error.contains("would include itself"))
    );

    let twice = |level| format!("version = 2\nincludes = ['{level}', './{level}']");
    let squared = |level| {
        format!(
            "version = 2\nparameters = ['p']\nincludes = [{{ file = '{level}', parameters.p = 'p * p + p' }}]"
        )
    };
    let once = |level| format!("version = 2\nincludes = ['{level}']");
    let last = "version = 2\nparameters = ['p']\npools = [{ drag = 'p' }]";
    for (text, levels) in [(&twice as &dyn Fn(usize) -> String, 40), (&squared, 40), (&once, 70)] {
        let texts = Vec::from_iter((0..levels).map(|level| (level.to_string(), text(level + 1))));
        let mut files = Vec::from_iter(texts.iter().map(|(name, text)| (&**name, text.as_bytes())));
        let name = levels.to_string();
        files.push((&name, last.as_bytes()));
        let (imported, all) = import("includes = ['0']", &files);
        let is_limit = |it: &Diagnostic| it.code == Code::OVER_LIMIT || it.message.contains("terms");
        assert!(imported.is_none() && all.iter().any(is_limit), "{}", text(0));
    }
}

#[test]
fn a_text_alone_cannot_include() {
    let (limits, text) = (Limits::default(), b"version = 2\nincludes = ['fire.ember']");
    let mut diagnostics = Diagnostics::new(&limits);
    assert_eq!(parse(Path::new("a.ember"), text, &limits, &mut diagnostics), None);
    assert!(diagnostics.into_vec()[0].to_string().starts_with("a.ember:2:"));
}

#[test]
fn a_parameter_reads_the_clock_of_the_file_that_sets_it() {
    let inner = "version = 2\nspeed = 2\nparameters = ['k']\nemitters = [{ bursts = [{}] }]\npools = [{ look.size = 'k' }]";
    let effect = merged("includes = [{ file = 'b.ember', parameters.k = 'time' }]", inner);
    assert_eq!(played(&effect, Vec3::ZERO, 16)[0][3], 0.25);
}

#[test]
fn a_prewarm_may_not_run_the_outer_opening_ahead() {
    let outer = "clips = [{}]\nopening = [0]\nincludes = [{ file = 'b.ember' }]";
    let errors = errors(outer, &[("fx/b.ember", b"version = 2\nprewarm = 1")]);
    assert!(errors[0].starts_with("fx/a.ember:4:") && errors[0].contains("`opening` ahead"), "{errors:?}");
}

#[test]
fn a_part_keeps_its_own_second_textures_and_blade() {
    let effect = merged(
        "textures = ['outer.png']\nnodes = ['hand']\nincludes = ['b.ember']",
        "version = 2\ntextures = ['bumps.png', 'noise.png']\nnodes = ['base', 'tip']\nemitters = [{ rate = 9 }]\n[[pools]]
        draw.geometry.ribbon.path.between = ['base', 'tip']
        draw.material = { lit = true, normal_map = 'bumps.png', detail.texture = 'noise.png' }",
    );
    assert_eq!(effect.pools[0].draw.material.textures(), [None, Some(2), Some(1)]);
    assert!(write(&effect).contains(r#"["b.base", "b.tip"]"#), "{}", write(&effect));
}

#[test]
fn a_pool_that_only_moves_feed_reads_the_outer_clock_at_its_sources_scale() {
    let effect = merged(
        "includes = [{ file = 'b.ember', parameters.girth = 'time' }]",
        "version = 2\nparameters = ['girth']\nemitters = [{ rate = 9, time_scale = 2 }]
        pools = [{ look.size = 'girth' }, { look.size = 'girth' }]
        links = [{ trigger = 'death', action.move.pool = 1 }]",
    );
    assert_eq!(write(&effect).matches(r#"size = "time / 2""#).count(), 2, "{}", write(&effect));
}
