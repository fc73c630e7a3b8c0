//! Emitters in scenes and prefabs.

use emberlane::{
    Effect, Program,
    draw::Particle,
    glam::{Vec2, Vec3},
};
use emberlane_common::{Code, MemorySource};

use crate::support::*;

const GUID: &str = "00000000000000000000000000000abc";

fn entity(members: &str, position: &str, emitter: &str) -> String {
    let emitter = if emitter.is_empty() {
        String::new()
    } else {
        format!(r#", {{ "type": "ParticleEmitter", "data": {emitter} }}"#)
    };
    format!(
        r#"{{ {members}, "editor": {{}}, "components": [{{ "type": "Light2D", "data": {{ "radius": [] }} }},
        {{ "type": "Transform", "data": {{ "position": {position} }} }}{emitter}] }}"#
    )
}

fn scene(entities: &[String]) -> String {
    format!(r#"{{ "version": 1, "id": "a", "entities": [{}] }}"#, entities.join(","))
}

/// A scene with an emitter at the origin for each of these settings.
fn inline(settings: &[&str]) -> String {
    scene(
        &settings
            .iter()
            .map(|members| entity(r#""name": "a""#, "[0, 0]", &preset(members)))
            .collect::<Vec<_>>(),
    )
}

fn effect(text: String) -> Effect {
    import(SCENE, text).clean().effect
}

fn by_guid(copies: usize, name: &str, content: &str) -> Outcome {
    let data = format!(r#"{{ "preset": "{GUID}", "settings": {{}} }}"#);
    let assets = MemorySource::default()
        .with(name, content)
        .with(&format!("{name}.meta"), format!(r#"{{ "guid": "{GUID}" }}"#));
    import_with(SCENE, scene(&vec![entity(r#""name": "a""#, "[0, 0]", &data); copies]), &assets, |_| {})
}

#[test]
fn each_active_emitter_plays_at_the_sum_of_its_parents_positions() {
    let still = |space: &str| {
        preset(&format!(
            r#"{ONE}, "simulationSpace": "{space}", "initial": {{ "speed": 0 }},
            "collision": {{ "enabled": true, "groundOffset": -1, "radiusScale": 0 }}"#
        ))
    };
    let effect = effect(scene(&[
        entity(r#""name": "child", "parent": "b""#, "[1, 2]", &still("world")),
        entity(r#""id": "a", "name": "root", "parent": null"#, "[100, 200]", &still("local")),
        entity(r#""id": "b", "parent": "a""#, "[10, 20]", ""),
        entity(r#""active": false"#, "[0, 0]", "{}"),
    ]));
    assert_eq!((effect.node("child"), effect.node("root"), effect.pools.len()), (Some(0), Some(1), 2));
    let particles = Player::new(&effect).after(0.1).particles();
    assert_at(particles[0].position, [111.0, 221.0], 1e-3);
    assert_at(particles[1].position, [100.0, 199.0], 1e-3);
}

#[test]
fn gravity_is_the_scenes_unless_the_host_chooses() {
    let text = inline(&[r#""forces": { "enabled": true }"#]).replacen(
        '{',
        r#"{ "environment": { "gravity": [5, 6], "fog": 1 },"#,
        1,
    );
    let chosen =
        import_with(SCENE, &text, &MemorySource::default(), |it| it.choices.gravity = Some(Vec2::ONE));
    assert_eq!(chosen.clean().effect.pools[0].gravity.as_vector(), Some(Vec3::new(1.0, 1.0, 0.0)));
    assert_eq!(effect(text).pools[0].gravity.as_vector(), Some(Vec3::new(5.0, 6.0, 0.0)));
}

#[test]
fn a_preset_is_read_once_for_all_its_emitters() {
    let outcome = by_guid(2, "fx/a.tparticles", &preset(r#""maxParticles": 77, "duration": -1, "odd": 1"#));
    assert!(outcome.diagnostics.iter().all(|it| it.file.path().ends_with("a.tparticles")));
    let effect = outcome.with_warnings(&[(Code::REPAIRED, "-1"), (Code::UNKNOWN_KEY, r#""odd""#)]).effect;
    assert_eq!(effect.pools.iter().map(|pool| pool.capacity).collect::<Vec<_>>(), [Some(77); 2]);
    assert_eq!(effect.textures.len(), 1);
}

#[test]
fn inline_settings_stand_in_for_a_preset_that_is_not_found_and_a_broken_one_fails() {
    let quoted = format!("\"{GUID}\"");
    let missing = [(Code::MISSING_ASSET, quoted.as_str())];
    assert_eq!(by_guid(1, "a.tprefab", "{}").with_warnings(&missing).effect, effect(inline(&[""])));
    let data = format!(r#"{{ "preset": "{GUID}", "settings": {{ {ONE} }} }}"#);
    let imported = import(SCENE, scene(&[entity(r#""name": "a""#, "[3, 0]", &data)])).with_warnings(&missing);
    assert_near(Player::new(&imported.effect).after(0.5).single().position.x, 3.0, 1e-3);
    assert!(by_guid(1, "a.tparticles", "{").error().file.path().ends_with("a.tparticles"));
}

#[test]
fn copies_of_a_preset_cannot_multiply_past_the_limits() {
    let keys = vec![r#"{"time":0,"value":0},{"time":0,"value":1}"#; 500].join(",");
    for (copies, members) in [
        (4097, r#""maxParticles": 1"#.to_owned()),
        (40, r#""maxParticles": 1000000"#.to_owned()),
        (501, format!(r#""sizeOverLifetime": {{ "enabled": true, "size": [{keys}] }}"#)),
    ] {
        assert_eq!(by_guid(copies, "a.tparticles", &preset(&members)).error().code, Code::OVER_LIMIT);
    }
}

#[test]
fn what_is_ignored_of_an_emitters_component_warns() {
    let plain = inline(&[""]);
    for (from, to, code, marked, pools) in [
        ("ParticleEmitter", "particleEmitter", Code::UNKNOWN_VALUE, r#""particleEmitter""#, 0),
        ("Transform", "TRANSFORM", Code::UNKNOWN_VALUE, r#""TRANSFORM""#, 1),
        (r#"Emitter","#, r#"Emitter", "enabled": false,"#, Code::UNKNOWN_KEY, r#""enabled""#, 1),
    ] {
        let imported = import(SCENE, plain.replace(from, to)).with_warnings(&[(code, marked)]);
        assert_eq!(imported.effect.pools.len(), pools, "{to}");
    }
}

#[test]
fn a_preset_with_a_scenes_name_warns() {
    import(SCENE, r#"{ "settings": {} }"#).with_warnings(&[(Code::NO_EFFECT, "{}")]);
}

#[test]
fn faults_in_the_hierarchy_are_located() {
    let cycle = [
        entity(r#""id": "a", "parent": "b""#, "[0, 0]", "{}"),
        entity(r#""id": "b", "parent": "a""#, "[0, 0]", ""),
    ];
    assert_eq!(import(SCENE, scene(&cycle)).error().code, Code::new("parent-cycle"));
    let odd = entity(
        r#""parent": "gone", "prefab": {}, "activ": false"#,
        r#"[0, 0], "rotation": 90, "scale": [1, 1]"#,
        "{}",
    );
    import(SCENE, scene(&[odd])).with_warnings(&[
        (Code::REPAIRED, r#""gone""#),
        (Code::NO_EFFECT, "{"),
        (Code::UNKNOWN_KEY, r#""activ""#),
        (Code::new("degrees"), "90"),
    ]);
}

#[test]
fn an_emitter_plays_the_same_beside_one_of_another_speed_and_prewarm() {
    let busy = r#""simulationSpeed": 2, "duration": 0.5, "prewarm": true, "startDelay": 0.1,
        "emission": { "rateOverTime": 1.3, "bursts": [{ "time": 0.12, "count": 1, "cycles": 2, "interval": 0.2 }] },
        "initial": { "lifetime": 1.15, "speed": 50, "size": 4, "angularVelocity": 1 },
        "forces": { "enabled": true, "gravityScale": 0.1 }, "drag": { "enabled": true },
        "noise": { "enabled": true, "strength": 150, "scrollSpeed": 1 }, "rotationOverLifetime": { "enabled": true },
        "velocityOverLifetime": { "enabled": true, "linear": [20, 0], "radial": 9, "orbital": 0.5 },
        "textureSheet": { "enabled": true, "mode": "framesPerSecond", "framesPerSecond": 3 }"#;
    let stretched = format!(r#"{busy}, "renderer": {{ "alignment": "stretch" }}"#)
        .replace(r#", "angularVelocity": 1"#, "")
        .replace(r#""rotationOverLifetime": { "enabled": true },"#, "");
    let other = r#""duration": 1.5, "prewarm": true, "emission": { "enabled": false }"#;
    for members in [busy, &stretched] {
        let [alone, beside] = [inline(&[members]), inline(&[members, other])].map(|text| {
            let mut particles: Vec<Particle> = Player::new(&effect(text)).after(0.6).particles();
            particles.sort_by(|a, b| a.age.total_cmp(&b.age));
            particles
        });
        assert!(alone.len() == beside.len() && alone.len() > 4);
        for (alone, beside) in alone.iter().zip(beside) {
            assert_at(beside.position, alone.position.truncate().into(), 1.0);
            assert_near(beside.angle, alone.angle, 0.05);
            assert_near(beside.size, alone.size, 0.3);
            assert_eq!(beside.frame, alone.frame);
        }
    }
}

#[test]
fn a_scene_has_one_seed_pauses_only_as_a_whole_and_names_the_emitters_that_wait() {
    let effect = effect(inline(&["", r#""seed": 5, "culling": "alwaysSimulate", "playOnStart": false"#]));
    assert_eq!((effect.seed, effect.pauses_unseen), (Some(5), false));
    let properties =
        ["play_on_start", "play_on_start.0", "play_on_start.1"].map(|name| effect.property(name));
    assert_eq!(properties, [Some("true"), None, Some("false")]);
}

#[test]
fn the_largest_scene_that_loads_also_compiles() {
    let full = |capacity: u32| {
        format!(
            r#""maxParticles": {capacity}, "collision": {{ "enabled": true, "sendEvents": true }},
        "initial": {{ "color": {{ "from": "000", "to": "FFF" }} }}, "textureSheet": {{ "enabled": true }},
        "rotationOverLifetime": {{ "enabled": true }}, "velocityOverLifetime": {{ "enabled": true, "radial": 1 }}"#
        )
    };
    let each = Program::compile(&effect(inline(&[&full(1)]))).unwrap().analysis().bytes() as u32;
    let third = full((1 << 30) / 3 / each);
    assert_eq!(Program::compile(&effect(inline(&[&third, &third, &third]))).err(), None);
    assert_eq!(import(SCENE, inline(&[&third, &third, &third, &full(4)])).error().code, Code::OVER_LIMIT);
}

#[test]
fn an_inactive_ancestor_stops_an_emitter() {
    for (active, pools) in [(true, 1), (false, 0)] {
        let top = entity(&format!(r#""id": "a", "active": {active}"#), "[0, 0]", "");
        let [middle, leaf] = [(r#""id": "b", "parent": "a""#, ""), (r#""parent": "b""#, "{}")]
            .map(|(members, emitter)| entity(members, "[0, 0]", emitter));
        assert_eq!(effect(scene(&[leaf, middle, top])).pools.len(), pools);
    }
}

#[test]
fn scenes_and_prefabs_may_have_comments_and_trailing_commas_but_presets_may_not() {
    let text = "{ // a note\n \"version\": 1, /* more */ }";
    for path in [SCENE, "a.TPrefab"] {
        import(path, text).clean();
    }
    assert_eq!(import(PRESET, text).diagnostics.len(), 3);
}

#[test]
fn a_scene_that_is_fired_and_forgotten_goes_after_one_pass() {
    let once = r#""duration": 1, "initial": { "lifetime": 0.5 }, "emission": { "rateOverTime": 0, "bursts": [{ "count": 5000 }] }, "maxParticles": 5000"#;
    for (members, seconds) in [
        (once.to_owned(), 1.0),
        (format!(r#"{once}, "startDelay": 2"#), 3.0),
        (format!(r#"{once}, "simulationSpeed": 0.5"#), 2.0),
    ] {
        let program = Program::compile(&effect(inline(&[&members]))).unwrap();
        let mut player = Player::spawned(&program, emberlane::Spawn::default().fire_and_forget());
        player.after(seconds - 0.1);
        assert_eq!(player.world.stats(player.handle).unwrap().born, 5000, "{members}");
        assert!(
            player.after(0.2).particles().is_empty() && player.world.stats(player.handle).is_err(),
            "{members}"
        );
    }
}
