use std::collections::{BTreeSet, HashMap};

use emberlane::draw::Particle;

use crate::support::{ONE, Player, assert_near, play};

/// Born at 1 s, 1.01 m up, it reaches the ground at 1.505 s.
const FALLING: &str = "minPosY=1.01 maxPosY=1.01 minVelX=1 maxVelX=1 minVelY=-2 maxVelY=-2";

/// The pool that the only particle is in, and the particle.
#[track_caller]
fn staged(player: &Player) -> (usize, Particle) {
    (player.world.view().items().find(|item| item.count() > 0).unwrap().pool(), player.single())
}

#[test]
fn opacity_and_radius_are_linear_and_gravity_is_a_multiple_of_the_earths() {
    let stage = "[stage1] lifeTime=2 gravity=-0.5 startOpacity=0.8 endOpacity=0 startRadius=1 endRadius=5";
    let particle = play(&format!("{ONE} radiusScale=0.25 {stage}")).at(1.5).single();
    assert_near([particle.color.w, particle.size, particle.velocity.y], [0.6, 1.0, 9.81 / 4.0], 1e-3);
}

#[test]
fn the_time_left_over_at_a_time_out_is_spent_in_the_next_stage() {
    let stages = "[stage1] lifeTime=0.253 stageOnTimeOut=2 [stage2] deltaVelX=-3";
    let (pool, particle) = staged(play(&format!("{ONE} minVelX=1 maxVelX=1 {stages}")).at(1.26));
    assert_eq!(pool, 1);
    assert_near([particle.age, particle.position.x, particle.velocity.x], [0.007, 0.232, -3.0], 1e-4);
}

#[test]
fn a_cycle_goes_on_and_velocity_factors_act_at_each_change_but_not_at_birth() {
    let stages = "[stage1] lifeTime=0.5 stageOnTimeOut=2 deltaVelX=2 [stage2] lifeTime=0.5 stageOnTimeOut=1";
    let mut player = play(&format!("{ONE} minVelX=1 maxVelX=1 {stages}"));
    let seen =
        [1.2, 1.7, 2.2, 2.7, 3.2].map(|time| staged(player.at(time))).map(|(pool, it)| (pool, it.velocity.x));
    assert_eq!(seen, [(0, 1.0), (1, 1.0), (0, 2.0), (1, 2.0), (0, 4.0)]);
}

#[test]
fn a_stage_without_a_life_time_keeps_its_start_values() {
    for life in [0, -1] {
        let mut player = play(&format!("{ONE} [stage1] lifeTime={life} startOpacity=0.5 startRadius=3"));
        let particle = player.at(30.0).single();
        assert_near([particle.age, particle.color.w, particle.size], [29.0, 0.5, 6.0], 0.01);
    }
}

#[test]
fn a_collision_puts_the_particle_on_the_ground_and_changes_its_stage() {
    let bounced = |factor: f32| {
        let stages = format!("[stage1] stageOnCollision=2 [stage2] deltaVelX=10 deltaVelY={factor}");
        play(&format!("{ONE} {FALLING} {stages}")).at(1.6).single()
    };
    assert_near(bounced(-0.5).velocity, [10.0, 1.0, 0.0], 1e-5);
    assert_near(bounced(-0.5).position, [0.505 + 0.95, 0.095, 0.0], 1e-3);
    assert_eq!(bounced(0.0).position.y, 0.0);
}

#[test]
fn the_ground_kills_for_stage_0_and_is_not_there_without_the_key() {
    assert!(play(&format!("{ONE} {FALLING} [stage1] stageOnCollision=0")).at(1.6).particles().is_empty());
    assert_near(
        play(&format!("{ONE} {FALLING} [stage1]")).at(1.6).single().position,
        [0.6, -0.19, 0.0],
        1e-3,
    );
}

#[test]
fn below_the_ground_only_a_particle_that_moves_down_collides_and_at_once() {
    let from_below = |speed: i32| {
        let start = format!("minPosY=-5 maxPosY=-5 minVelY={speed} maxVelY={speed}");
        let mut player = play(&format!("{ONE} {start} [stage1] stageOnCollision=2 [stage2] deltaVelY=0"));
        let (pool, particle) = staged(player.at(1.02));
        (pool, particle.position.y.round())
    };
    assert_eq!([-1, 0, 1].map(from_below), [(1, 0.0), (0, -5.0), (0, -5.0)]);
}

#[test]
fn the_ground_is_the_hosts() {
    let mut player = play(&format!("{ONE} {FALLING} [stage1] stageOnCollision=2 [stage2] deltaVelY=0"));
    player.change_environment(|it| it.ground = Some([0.0, 0.75, 0.0].into()));
    assert_near(player.at(1.3).single().position, [0.3, 0.75, 0.0], 1e-3);
}

#[test]
fn a_stage_that_bounces_into_itself_comes_to_rest_alive() {
    let mut player = play(&format!("{ONE} {FALLING} [stage1] gravity=1 stageOnCollision=1 deltaVelY=-0.5"));
    let id = player.at(1.1).single().id;
    let particle = player.at(6.0).single();
    assert!(particle.id == id && particle.position.y.abs() < 0.01, "{particle:?}");
}

#[test]
fn radius_and_cell_are_kept_across_stages() {
    let mut player = play(
        "[texture] rows=2 columns=4 [emitter0] spawnRate=1000 maxParticles=100 maxRadius=3 minCell=2 maxCell=5 \
         [stage1] stageOnTimeOut=2 [stage2] lifeTime=0",
    );
    let mut looks_at = |time, stage: usize| -> HashMap<_, _> {
        let particles = player.at(time).pool(stage).into_iter();
        particles.map(|particle| (particle.id, (particle.size, particle.frame))).collect()
    };
    let first = looks_at(0.5, 0);
    assert_eq!((first.len(), &first), (100, &looks_at(1.5, 1)));
    assert_eq!(first.values().map(|look| look.1).collect::<BTreeSet<_>>(), (2..=5).collect());
}

#[test]
fn cells_play_for_equal_times_either_way_and_then_the_particles_own_returns() {
    let frames = |cells: &str| {
        let stages = format!("[stage1] lifeTime=0.6 stageOnTimeOut=2 {cells} [stage2]");
        let mut player = play(&format!("[texture] columns=8 {ONE} minCell=7 maxCell=7 {stages}"));
        [1.01, 1.19, 1.21, 1.39, 1.41, 1.59, 1.61].map(|time| player.at(time).single().frame)
    };
    assert_eq!(frames("startCell=2 endCell=4"), [2, 2, 3, 3, 4, 4, 7]);
    assert_eq!(frames("startCell=4 endCell=2"), [4, 4, 3, 3, 2, 2, 7]);
    assert_eq!(frames("startCell=0"), [0, 0, 0, 0, 0, 0, 7]);
    assert_eq!(frames("endCell=5"), [5, 5, 5, 5, 5, 5, 7]);
}
