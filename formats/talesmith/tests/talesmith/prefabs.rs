//! Copies of prefabs.

use emberlane::{Effect, effect::Expr};
use emberlane_common::{Code, MemorySource};

use crate::support::*;

/// One still particle of size 10.
const PUFF: &str = r#"{ "type": "ParticleEmitter", "data": { "settings": { "initial": { "speed": 0, "size": 10 },
    "emission": { "rateOverTime": 0, "bursts": [{ "count": 1 }] } } } }"#;

fn at(x: i32) -> String {
    format!(r#"{{ "type": "Transform", "data": {{ "position": [{x}, 0] }} }}"#)
}

fn file(entities: &str) -> String {
    format!(r#"{{ "entities": [{entities}] }}"#)
}

/// The members of an entity that is a copy of the prefab with this number.
fn copy(prefab: usize, changes: &str) -> String {
    format!(r#""prefab": {{ "asset": "{prefab:032}", {changes} }}"#)
}

/// `top` at x = 1, with `tip` 10 further on. Each has a puff.
fn arm() -> String {
    format!(
        r#"{{ "id": "tip", "name": "tip", "parent": "top", "components": [{}, {PUFF}] }},
        {{ "id": "top", "name": "top", "components": [{}, {PUFF}] }}"#,
        at(10),
        at(1)
    )
}

/// The prefabs are numbered from 1.
fn with_prefabs(entities: &str, prefabs: &[String]) -> Outcome {
    let files = prefabs.iter().zip(1..).fold(MemorySource::default(), |files, (entities, number)| {
        let meta = format!(r#"{{ "guid": "{number:032}" }}"#);
        files.with(&format!("{number}.tprefab"), file(entities)).with(&format!("{number}.tprefab.meta"), meta)
    });
    import_with(SCENE, file(entities), &files, |_| {})
}

/// Each particle's x and size, in order.
fn puffs(effect: &Effect) -> Vec<(i32, i32)> {
    let particles = Player::new(effect).after(0.1).particles();
    let mut puffs =
        Vec::from_iter(particles.iter().map(|it| (it.position.x.round() as i32, it.size.round() as i32)));
    puffs.sort_unstable();
    puffs
}

fn set(entity: &str, component: &str, path: &str, value: &str) -> String {
    format!(
        r#""overrides": [{{ "entity": "{entity}", "component": "{component}", "path": "{path}", "value": {value} }}]"#
    )
}

#[test]
fn a_copy_stands_in_for_the_prefabs_root() {
    let plain = copy(1, "");
    for (entities, expected) in [
        (format!("{{ {plain} }}"), &[(1, 10), (11, 10)][..]),
        (format!(r#"{{ {plain}, "components": [{}] }}"#, at(50)), &[(50, 10), (60, 10)]),
        (format!(r#"{{ {plain}, "components": [{}] }}"#, PUFF.replace("10", "4")), &[(1, 4), (11, 10)]),
        (format!(r#"{{ {plain}, "active": false }}"#), &[]),
        (
            format!(r#"{{ {plain}, "parent": "a" }}, {{ "id": "a", "components": [{}] }}"#, at(100)),
            &[(101, 10), (111, 10)],
        ),
        (
            format!(r#"{{ {plain}, "id": "a" }}, {{ "parent": "a", "components": [{PUFF}] }}"#),
            &[(1, 10), (1, 10), (11, 10)],
        ),
        (
            format!(r#"{{ {plain} }}, {{ "parent": "tip", "components": [{PUFF}] }}"#),
            &[(1, 10), (11, 10), (11, 10)],
        ),
    ] {
        assert_eq!(puffs(&with_prefabs(&entities, &[arm()]).clean().effect), expected, "{entities}");
    }
    let named = with_prefabs(&format!(r#"{{ {plain}, "name": "left" }}"#), &[arm()]).clean().effect;
    assert_eq!((named.node("tip"), named.node("left")), (Some(0), Some(1)));
}

#[test]
fn overrides_and_removals_change_only_their_own_copy() {
    let emitter = |path, value| set("tip", "ParticleEmitter", path, value);
    for (changes, expected) in [
        (set("tip", "Transform", "position", "[20, 0]"), &[(1, 10), (21, 10)][..]),
        (set("top", "Transform", "scale.x", "3"), &[(1, 20), (31, 20)]),
        (set("", "Transform", "position.0", "5"), &[(5, 10), (15, 10)]),
        (emitter("settings.initial.size", "7"), &[(1, 10), (11, 7)]),
        (emitter("settings.emission.bursts.0.count", "2"), &[(1, 10), (11, 10), (11, 10)]),
        (set("gone", "Sprite", "a.b", "2"), &[(1, 10), (11, 10)]),
        (r#""removedComponents": [{ "entity": "tip", "component": "ParticleEmitter" }]"#.into(), &[(1, 10)]),
        (r#""removedComponents": ["Transform"]"#.into(), &[(0, 10), (10, 10)]),
    ] {
        let entities =
            format!(r#"{{ {} }}, {{ {}, "components": [{}] }}"#, copy(1, &changes), copy(1, ""), at(90));
        let expected = [expected, &[(90, 10), (100, 10)]].concat();
        assert_eq!(puffs(&with_prefabs(&entities, &[arm()]).clean().effect), expected, "{changes}");
    }
}

#[test]
fn an_override_within_absent_settings_leaves_the_other_defaults() {
    let bare = r#"{ "components": [{ "type": "ParticleEmitter" }] }"#.to_owned();
    let entity = format!("{{ {} }}", copy(1, &set("", "ParticleEmitter", "settings.initial.size.min", "2")));
    let size = with_prefabs(&entity, &[bare]).clean().effect.pools.remove(0).look.size;
    assert_eq!(size, Expr::rand_between(2.0, 16.0) * Expr::birth_scale());
}

#[test]
fn prefabs_nest_and_the_outermost_override_wins() {
    let size = |entity, size| set(entity, "ParticleEmitter", "settings.initial.size", size);
    let outer = format!(
        r#"{{ "id": "body" }}, {{ "id": "arm", "parent": "body", {}, "components": [{}] }}"#,
        copy(1, &size("tip", "7")),
        at(30)
    );
    for (changes, expected) in [
        (String::new(), [(130, 10), (140, 7)]),
        (size("tip", "5"), [(130, 10), (140, 5)]),
        (size("arm", "5"), [(130, 5), (140, 7)]),
    ] {
        let entity = format!(r#"{{ {}, "components": [{}] }}"#, copy(2, &changes), at(100));
        assert_eq!(puffs(&with_prefabs(&entity, &[arm(), outer.clone()]).clean().effect), expected);
    }
}

#[test]
fn a_change_that_cannot_be_made_is_reported_where_it_stands() {
    let emitter = |path, value| set("tip", "ParticleEmitter", path, value);
    for (changes, code, marked) in [
        (set("gone", "Transform", "rotation", "1"), Code::NO_EFFECT, r#""Transform""#),
        (set("tip", "transform", "rotation", "1"), Code::UNKNOWN_VALUE, r#""transform""#),
        (
            emitter("settings.emission.bursts.1.count", "1"),
            Code::NO_EFFECT,
            r#""settings.emission.bursts.1.count""#,
        ),
        (emitter("settings.loopin", "true"), Code::UNKNOWN_KEY, r#""settings.loopin""#),
        (emitter("settings.duration", "-1"), Code::REPAIRED, "-1"),
        (emitter("settings.duration", "[]"), Code::WRONG_TYPE, "[]"),
        (r#""overrides": [{}]"#.into(), Code::REPAIRED, "{"),
        (r#""removedComponents": [3]"#.into(), Code::REPAIRED, "3"),
    ] {
        let outcome = with_prefabs(&format!("{{ {} }}", copy(1, &changes)), &[arm()]);
        assert_eq!(outcome.found(), [(code, marked)]);
        assert!(outcome.diagnostics[0].file.path().ends_with(SCENE));
    }
}

#[test]
fn a_missing_prefab_warns_and_leaves_the_entitys_own_components() {
    let outcome = with_prefabs(&format!(r#"{{ {}, "components": [{PUFF}] }}"#, copy(1, "")), &[]);
    let effect = outcome.with_warnings(&[(Code::MISSING_ASSET, &format!("\"{:032}\"", 1))]).effect;
    assert_eq!(puffs(&effect), [(0, 10)]);
}

#[test]
fn a_cycle_is_an_error_and_copies_cannot_multiply_past_the_limits() {
    let copies = |prefab, count| vec![format!("{{ {} }}", copy(prefab, "")); count].join(",");
    let code = |prefabs: Vec<String>| with_prefabs(&copies(1, 1), &prefabs).error().code;
    assert_eq!(code(vec![copies(1, 1)]), Code::new("prefab-cycle"));
    assert_eq!(code(vec![copies(2, 1), copies(1, 1)]), Code::new("prefab-cycle"));
    let chain =
        |depth, count, last: String| (2..=depth).map(|next| copies(next, count)).chain([last]).collect();
    assert_eq!(code(chain(40, 2, "{}".into())), Code::OVER_LIMIT);
    assert_eq!(code(chain(13, 2, arm())), Code::OVER_LIMIT);
    assert_eq!(code(chain(65, 1, arm())), Code::OVER_LIMIT);
    assert_eq!(with_prefabs(&copies(1, 1), &chain(64, 1, arm())).clean().effect.pools.len(), 2);
}
