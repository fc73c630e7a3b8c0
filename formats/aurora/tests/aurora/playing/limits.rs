use emberlane::{
    Program, Spawn,
    glam::Vec3,
    limits::{MAX_ANIMATED, MAX_KEYS, MAX_ROWS},
};
use emberlane_common::testing::Outcome;
use emberlane_common::{
    Code,
    testing::{Player, assert_near, is_finite},
};

use super::text::{Text, cloud, emitter, nodes, single};

fn many(count: usize, kind: &str, fields: &str) -> Text {
    (0..count).fold(nodes(""), |model, index| model.node(&format!("{kind} n{index}"), fields))
}

fn capacities(model: &Text) -> Vec<u32> {
    Program::compile(&model.effect()).unwrap().capacities().collect()
}

#[test]
fn absurd_numbers_are_clamped_with_a_warning_and_play() {
    let model = single("position 1e30 0 0;mass -1e20")
        .keyed("velocitykey;0 0;1e15 1;scalebezierkey;0 1 0 3e38;1 1 0 0");
    let warnings =
        ["position", "mass", "velocitykey", "scalebezierkey"].map(|marked| (Code::OUT_OF_RANGE, marked));
    let mut player = Player::new(&model.warned(&warnings).effect);
    assert_eq!(player.at(0.5).only("e").position.x, 1e9);
    assert!(is_finite(&player.world));
}

#[test]
fn pools_are_sized_from_the_keys() {
    let burst = emitter("birthrate 0;lifeExp 512").keyed("birthratekey;0 100;0.4 0");
    assert!((20..100).contains(&capacities(&burst)[0]), "{:?}", capacities(&burst));
    assert!((30..40).contains(&capacities(&emitter("birthrate 15;lifeExp 2"))[0]));
}

#[test]
fn immortal_particles_that_keep_coming_get_ten_minutes_of_room_and_a_warning() {
    let looped = emitter("update Explosion;birthrate 3").animation("duration", "length 1;event 0 detonate");
    for model in [emitter("birthrate 10"), emitter("birthrate 10;spawntype 1"), looped] {
        let outcome = model.import_whole(|_| {});
        assert_eq!(outcome.found(), [(Code::OVER_LIMIT, "lifeExp")]);
        assert!(outcome.diagnostics[0].help.is_some());
    }
    let mut player = emitter("birthrate 10").play();
    (0..300).for_each(|_| player.world.step(1.0));
    assert_eq!(player.count(), 3000);
}

#[test]
fn a_pool_that_the_kernel_can_size_has_no_limit_and_no_warning() {
    let models = [
        emitter("birthrate 15;lifeExp 2;bounce 1"),
        emitter("birthrate 1000;lifeExp 512"),
        emitter("birthrate 0").keyed("birthratekey;0 100;2 0"),
        cloud(""),
    ];
    for model in models {
        let pools = model.import_whole(|_| {}).clean().effect.pools;
        assert!(pools.iter().all(|pool| (pool.capacity, pool.capacity_limit) == (None, None)));
    }
    let mut player = emitter("update Explosion;birthrate 5").play();
    for _ in 0..100 {
        player.signal("detonate");
        player.world.step(0.01);
    }
    assert_eq!(player.count(), 500);
}

#[test]
fn births_by_the_metre_have_room_for_a_fast_missile() {
    let mut player = emitter("birthrate 10;spawntype 1;lifeExp 2").play().moving(Vec3::X * 240.0);
    assert_near(player.at(3.0).count(), 4800.0, 2.0);
}

#[test]
fn an_emitter_that_cannot_have_its_particles_warns() {
    for fields in ["birthrate 1e8", "birthrate 1e4;spawntype 1"] {
        let model = emitter(&format!("{fields};lifeExp 9"));
        let effect = model.warned(&[(Code::OVER_LIMIT, "birthrate")]).effect;
        assert_eq!(Program::compile(&effect).unwrap().capacities().next(), Some(1 << 21));
    }
}

#[test]
fn a_forgotten_effect_is_freed_after_its_animation() {
    let effect = emitter("birthrate 10;lifeExp 1").animation("duration", "length 2").effect();
    assert_eq!(effect.duration, 2.0);
    let spawn = Spawn::default().fire_and_forget();
    let mut player = Player::spawned(&Program::compile(&effect).unwrap(), spawn).with_step(0.1);
    player.at(3.5);
    assert!(player.world.stats(player.handle).is_err());
}

#[test]
fn five_hundred_endless_emitters_fit_in_an_instance_and_leave_a_small_one_whole() {
    let endless = "birthrate 5000;lifeExp -1;bounce 1;render Motion_Blur;texture dot;particleRot 1";
    let mut model = many(500, "emitter", endless).node("emitter small", "birthrate 1;lifeExp -1");
    model.limits.diagnostics = 501;
    let capacities = capacities(&model);
    assert!(capacities.iter().sum::<u32>() <= 1 << 21);
    assert!(capacities[..1000].iter().all(|&capacity| capacity > 2000) && capacities[1000] == 600);
}

#[test]
fn five_hundred_emitters_can_key_their_whole_look() {
    let keys = "birthrate 9;colorStart 0 0 0;colorEnd 0 0 0;alphaStart 0;alphaEnd 0;sizeStart 1;sizeEnd 1";
    let keys: String = (0..500).map(|index| format!("node emitter n{index};{keys};endnode;")).collect();
    assert_eq!(many(500, "emitter", "lifeExp 2").animation("impact", &keys).play().at(1.05).count(), 4500);
}

#[test]
fn tables_that_overflow_are_located_errors() {
    Program::compile(&many(MAX_ANIMATED, "dummy", "").effect()).unwrap();
    many(MAX_ANIMATED + 1, "dummy", "").assert_over_limit("n65536");
    many(MAX_ROWS / 2 + 1, "emitter", "splat 1").assert_over_limit("n2048");
    (0..=MAX_ROWS)
        .fold(emitter(""), |model, index| model.animation(&format!("a{index}"), ""))
        .assert_over_limit("a4096");
    let events: String = (0..=MAX_ROWS).map(|index| format!("event 0 e{index};")).collect();
    emitter("").animation("a", &events).assert_over_limit("e4096");
    emitter("").keyed(&format!("masskey{}", ";0 1".repeat(MAX_KEYS + 1))).assert_over_limit("masskey");
}

#[test]
fn keys_and_chunk_vertices_share_one_budget() {
    let mut keyed = emitter("").keyed(&format!("colorEndkey{}", ";0 0 0 0".repeat(10)));
    keyed.limits.values = 29;
    keyed.assert_over_limit("colorEndkey");
    keyed.limits.values = 30;
    keyed.effect();

    let chunk =
        nodes(&format!("node trimesh heavy;verts;0 0 0;faces{};endnode", ";0 0 0 0 0 0 0 0".repeat(9)));
    keyed.node("emitter f", "chunk bit").model("bit", &chunk).assert_over_limit("heavy");
}

#[test]
fn a_chain_of_supermodels_is_cut_by_length_and_by_memory() {
    let link = |index: usize| {
        many(20, "dummy", "")
            .header(&format!("setsupermodel m s{}", index + 1))
            .animation(&format!("a{index}"), "")
    };
    let mut model = (1..40).fold(link(0), |model, index| model.model(&format!("s{index}"), &link(index)));
    assert_eq!(model.warned(&[(Code::OVER_LIMIT, "s33")]).effect.clips.len(), 33);

    model.limits.model_bytes = 40_000;
    let Outcome { value, diagnostics } = model.import_with(|_| {});
    assert!((3..20).contains(&value.unwrap().effect.clips.len()));
    assert_eq!(diagnostics.iter().map(|warning| warning.code).collect::<Vec<_>>(), [Code::OVER_LIMIT]);
}
