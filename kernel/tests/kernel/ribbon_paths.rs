//! What the simulation gives ribbons: the line between two nodes, distances in tiles, and round ways.

use std::f32::consts::{FRAC_PI_4, TAU};

use emberlane::draw::{ParticleIndex, Sorter};
use emberlane::effect::*;
use emberlane::glam::{Affine3A, Quat, Vec3};
use emberlane::offload::{Recipe, Refusal};
use emberlane::{Checkpoint, Effect, World};

use crate::support::check::assert_near;
use crate::support::effects::{
    add_carried, add_children, add_node, add_opening, add_stage, aim, burst, keys, ribbon, scatter, shot,
    stream,
};
use crate::support::rig::{Rig, compile, items_of};
use crate::support::{FRAME, with};

const SLOW_FRAME: f32 = 1.0 / 15.0;
const BASE: Vec3 = Vec3::new(0.5, 0.0, 0.0);
const TIP: Vec3 = Vec3::new(2.0, 0.0, 0.0);

/// A ribbon between nodes 0 and 1.
fn blade(tile: Option<f32>) -> Effect {
    with(stream(600.0, 2.0), |effect| {
        let nodes = [BASE, TIP].map(|position| add_node(effect, None, position));
        effect.pools[0].draw.geometry = ribbon(RibbonPath::Between(nodes), tile);
        effect.pools[0].look.size = 1.0.into();
    })
}

fn chain(rate: f32, life: f32, tile: f32) -> Effect {
    with(stream(rate, life), |effect| effect.pools[0].draw.geometry = ribbon(RibbonPath::Chain, Some(tile)))
}

/// The age, the base and the tip of each line of the first pool, in the world.
fn lines(rig: &Rig) -> Vec<(f32, [Vec3; 2])> {
    let item = rig.item();
    let runs = Vec::from_iter(item.runs());
    let lines = item.particles().map(|particle| {
        let ParticleIndex { run, lane } = particle.index;
        let across = Vec3::from(runs[run as usize].direction().unwrap().map(|column| column[lane as usize]));
        let half = item.transform().transform_vector3(across.normalize() * particle.size / 2.0);
        (particle.age, [particle.position - half, particle.position + half])
    });
    lines.collect()
}

#[test]
fn a_birth_reads_nodes_and_placed_points_at_its_own_instant() {
    let velocity = Vec3::new(60.0, 0.0, -30.0);
    for point in [Expr::node(0), Expr::placed(TIP), Expr::placed(Expr::shape_normal() * 0.0 + TIP)] {
        let mut rig = Rig::new(&with(stream(600.0, 1.0), |effect| {
            add_node(effect, None, TIP);
            effect.pools[0].birth.push(Assignment::new("position", point));
        }));
        rig.step(0.0).move_to(velocity * 0.04).step(0.04);
        assert!(rig.particles().len() > 20);
        rig.particles()
            .iter()
            .for_each(|it| assert_near(it.position, TIP + velocity * (0.04 - it.age), 1e-4));
    }
}

#[test]
fn a_launch_from_a_fast_emitter_finds_what_stands_still_in_the_world() {
    let target = Vec3::new(1.0, 2.0, 3.0);
    for point in [Expr::node(0), Expr::camera()] {
        let effect = with(stream(600.0, 1.0), |effect| {
            add_node(effect, None, Vec3::ZERO);
            effect.emitters[0].position = point;
        });
        let mut rig = Rig::new(&effect);
        rig.bind(0, target).surround(|it| it.camera = target).step(0.0).move_to(Vec3::X * 5.0).step(FRAME);
        assert!(rig.particles().len() > 8);
        rig.particles().iter().for_each(|it| assert_near(it.position, target, 1e-5));
        assert!(Recipe::new(&compile(&effect), 0).is_ok(), "a GPU runs the same operations");
    }
}

#[test]
fn each_particle_stays_on_the_line_of_its_birth_in_any_space_and_axes() {
    let velocities = [Vec3::Y * 30.0, Vec3::new(10.0, 60.0, 5.0)];
    for space in [Space::World, Space::Following, Space::Local] {
        for (axes, scale) in [(Axes::Y_UP, 1.0), (Axes::Z_UP, 0.1)] {
            let mut effect = with(blade(None), |effect| effect.pools[0].space = space);
            effect.convert(axes, scale);
            let placed = Affine3A::from_scale_rotation_translation(
                Vec3::splat(2.0),
                Quat::from_rotation_y(1.0),
                Vec3::ONE,
            );
            let mut rig = Rig::placed(&effect, placed);
            rig.bind(0, BASE).bind(1, TIP).step(1e-3);
            rig.bind(0, BASE + velocities[0] * 0.04).bind(1, TIP + velocities[1] * 0.04).step(0.04);
            assert_eq!(lines(&rig).len(), 24);
            for (age, [base, tip]) in lines(&rig) {
                assert_near(base, BASE + velocities[0] * (0.04 - age), 1e-4);
                assert_near(tip, TIP + velocities[1] * (0.04 - age), 1e-4);
            }
        }
    }
}

#[test]
fn the_emitter_offsets_and_launches_the_line_and_the_look_scales_it() {
    let mut rig = Rig::new(&with(blade(None), |effect| {
        effect.emitters[0].node = Some(1);
        effect.emitters[0].position = Vec3::Z.into();
        aim(&mut effect.emitters[0], Vec3::Y * 3.0);
        effect.pools[0].look.size = (Expr::age() + 0.5).into();
    }));
    for particle in rig.step(0.5).particles() {
        assert_near(particle.position, (BASE + TIP) / 2.0 + Vec3::Z + Vec3::Y * 3.0 * particle.age, 1e-5);
        assert_near(particle.size, (particle.age + 0.5) * BASE.distance(TIP), 1e-5);
    }
}

#[test]
fn a_child_is_born_on_the_line_and_a_moved_particle_keeps_its_place() {
    let mut rig = Rig::new(&with(shot(Vec3::Y, Vec3::ZERO), |effect| {
        effect.pools[0].life = Some(0.1.into());
        let nodes = [BASE, TIP].map(|position| add_node(effect, None, position));
        for pool in
            [add_children(effect, 0, Trigger::Death, 1, 1.0), add_stage(effect, 0, Trigger::Death, 1.0)]
        {
            effect.pools[pool].draw.geometry = ribbon(RibbonPath::Between(nodes), None);
        }
    }));
    rig.step(0.2);
    assert_eq!([1, 2].map(|pool| rig.only_in(pool).position), [(BASE + TIP) / 2.0, Vec3::Y]);
}

#[test]
fn the_columns_are_listed_and_counted_but_are_no_attributes_and_stay_off_a_gpu() {
    let [plain, stretched, tiled] =
        [stream(600.0, 2.0), blade(None), blade(Some(1.0))].map(|it| compile(&it));
    let listing = tiled.explain(0).unwrap();
    let columns = "position, velocity, age, life, id, number, span, distance, size, rgba8, direction";
    assert_eq!(listing.lines().nth(1).map(str::trim), Some(columns));
    assert!(listing.contains("origin of node 1, at the start"), "{listing}");
    assert_eq!(tiled.attributes(0).len(), 0);
    assert!(tiled.capacities().eq(plain.capacities()));
    assert_eq!([&plain, &stretched, &tiled].map(|it| it.analysis().pools[0].particle_bytes), [44, 72, 92]);

    let trail =
        with(stream(9.0, 1.0), |it| it.pools[0].draw.geometry = ribbon(RibbonPath::trail(4, 1.0), None));
    let refusals =
        [stretched, compile(&chain(9.0, 1.0, 1.0)), compile(&trail)].map(|it| Recipe::new(&it, 0).err());
    assert_eq!(refusals, ["a chain", "a chain", "a trail"].map(|it| Some(Refusal::Has(it))));
}

/// The position and the distance of each particle of each of a pool's chains, from head to tail.
fn chains(rig: &Rig, pool: usize) -> Vec<Vec<(Vec3, f32)>> {
    let item = items_of(&rig.world, rig.handle).find(|item| item.pool() == pool).unwrap();
    let runs = Vec::from_iter(item.runs());
    let point = |ParticleIndex { run, lane }| {
        let (run, lane) = (runs[run as usize], lane as usize);
        (Vec3::from(run.position().map(|column| column[lane])), run.distance().unwrap()[lane])
    };
    Sorter::new().chains(&item).map(|chain| chain.map(point).collect()).collect()
}

/// Checks that each segment of particles that stand still has as many tiles as its length, and counts the segments.
#[track_caller]
fn measured_segments(rig: &Rig, pool: usize, tile: f32) -> usize {
    let chains = chains(rig, pool);
    let pairs = chains.iter().flat_map(|chain| chain.windows(2));
    for pair in pairs.clone() {
        let [(head, later), (tail, earlier)] = [pair[0], pair[1]];
        assert!((0.0..256.0).contains(&later), "{later}");
        assert_near((later - earlier).rem_euclid(256.0), head.distance(tail) / tile, 1e-3);
    }
    pairs.count()
}

fn on_circle(radians: f32) -> Vec3 {
    Quat::from_rotation_z(radians) * TIP
}

#[test]
fn a_chains_distances_follow_its_length_and_never_change() {
    let mut rig = Rig::new(&chain(200.0, 0.5, 0.05));
    let mut known = std::collections::HashMap::new();
    for frame in 0..120 {
        rig.move_to(on_circle(frame as f32 * 0.1)).step([FRAME, 0.001, 0.07][frame % 3]);
        measured_segments(&rig, 0, 0.05);
        for run in rig.item().runs() {
            for (&id, &distance) in run.id().iter().zip(run.distance().unwrap()) {
                assert_eq!(*known.entry(id).or_insert(distance), distance);
            }
        }
    }
    assert!(known.values().any(|&distance| distance > 250.0), "it has wrapped");
}

#[test]
fn bursts_and_pools_of_several_slabs_are_measured_in_the_order_of_drawing() {
    let mut rig = Rig::new(&with(chain(3000.0, 0.2, 0.5), |effect| {
        effect.emitters[0]
            .bursts
            .push(with(Burst::new(0.02, 9000), |it| (it.firings, it.interval) = (2, 0.1)));
        scatter(&mut effect.emitters[0], 1.0, Interval::constant(0.0));
    }));
    assert!(measured_segments(rig.run(9, FRAME), 0, 0.5) > 18_000);
    assert!(rig.item().runs().len() > 2);
    assert!(measured_segments(rig.run(6, FRAME), 0, 0.5) > 9000);
}

#[test]
fn each_strand_is_measured_by_itself_and_so_are_particles_that_a_link_moves() {
    let mut rig = Rig::new(&with(burst(40, 9.0), |effect| {
        scatter(&mut effect.emitters[0], 1.0, Interval::new(1.0, 9.0));
        let smoke = add_carried(effect, 0, 150.0, 0.2, false);
        for (pool, tile) in [(smoke, 0.25), (add_stage(effect, smoke, Trigger::Death, 0.2), 2.0)] {
            effect.pools[pool].draw.geometry = ribbon(RibbonPath::Chain, Some(tile));
        }
    }));
    rig.run(40, FRAME);
    for (pool, tile) in [(1, 0.25), (2, 2.0)] {
        assert_eq!(chains(&rig, pool).len(), 40);
        assert!(measured_segments(&rig, pool, tile) > 40 * 25);
    }
}

#[test]
fn a_shift_of_the_origin_and_a_reload_leave_no_seam() {
    let (old, new) = (compile(&chain(200.0, 1.0, 0.5)), compile(&chain(200.0, 1.0, 0.1)));
    let mut rig = Rig::start(&old, &Default::default(), Default::default());
    rig.step(FRAME).move_to(Vec3::X).step(0.1).call(|world, _| world.shift_origin(Vec3::Y * 50.0));
    assert!(measured_segments(rig.move_to(Vec3::new(2.0, 50.0, 0.0)).step(0.1), 0, 0.5) > 40);
    assert_near(chains(&rig, 0)[0][0].1, 4.0, 0.11);
    rig.world.swap_program(&old, &new).unwrap();
    assert!(measured_segments(rig.step(FRAME).move_to(Vec3::Y * 50.0).step(0.1), 0, 0.1) > 20);
}

#[test]
fn a_trails_distance_is_that_of_its_newest_sample_at_any_frame_rate_and_time_scale() {
    for (steps, time_scale) in [(20, 1.0), (60, 1.0), (240, 1.0), (60, 2.0)] {
        let mut rig = Rig::new(&with(shot(Vec3::ONE, Vec3::X * 3.0), |effect| {
            effect.pools[0].draw.geometry = ribbon(RibbonPath::trail(9, 0.4), Some(0.01));
            effect.emitters[0].time_scale = time_scale;
        }));
        rig.run(steps, 1.0 / steps as f32 / time_scale).step(0.02 / time_scale);
        let (item, run) = (rig.item(), rig.item().runs().next().unwrap());
        // The newest sample is 3 units out, which is 300 tiles.
        assert_near(run.distance().unwrap()[0], 300.0 - 256.0, 0.01);
        let tail = item.trail(&rig.only()).last().unwrap();
        assert_near(rig.only().position.distance(tail), 3.0 * 0.4, 1e-3);
    }
}

/// The ways in which a game can swing a blade about the origin.
#[derive(Clone, Copy, Debug)]
enum Drive {
    Instance,
    Bones,
    Points,
}

fn swing(rig: &mut Rig, drive: Drive, turn: Quat) {
    let turn = Affine3A::from_quat(turn);
    for (node, position) in [BASE, TIP].into_iter().enumerate() {
        match drive {
            Drive::Instance => rig.call(|world, handle| world.set_transform(handle, turn)),
            Drive::Bones => rig.call(|world, handle| {
                world.bind_node(handle, node, Some(turn * Affine3A::from_translation(position)))
            }),
            Drive::Points => rig.bind(node, turn.transform_point3(position)),
        };
    }
}

/// The furthest that any of `points` is from the circle of the tip about `axis`, as a share of its radius.
fn off_circle(points: impl Iterator<Item = Vec3>, axis: Vec3) -> f32 {
    let (center, radius) = (axis * axis.dot(TIP), TIP.reject_from(axis).length());
    let off = |point: Vec3| (point.reject_from(axis).normalize() * radius + center).distance(point) / radius;
    points.map(off).reduce(f32::max).unwrap()
}

#[test]
fn a_blade_that_swings_45_degrees_a_frame_sweeps_a_circle() {
    for drive in [Drive::Instance, Drive::Bones, Drive::Points] {
        for axis in [Vec3::Z, Vec3::ONE.normalize()] {
            let mut rig = Rig::new(&blade(None));
            // It starts from rest, speeds up and slows down.
            for eighths in [0.0, 0.0, 1.0, 2.0, 2.5, 3.5, 4.5, 4.7] {
                swing(&mut rig, drive, Quat::from_axis_angle(axis, eighths * FRAC_PI_4));
                rig.step(SLOW_FRAME);
            }
            // Points alone cannot tell how the first move of all curves.
            let oldest = if let Drive::Points = drive { 5.0 * SLOW_FRAME } else { 1.0 };
            let tips = lines(&rig).into_iter().filter(|it| it.0 < oldest).map(|(_, [_, tip])| tip);
            let off = off_circle(tips, axis);
            assert!(off < 0.006, "{drive:?} about {axis} is off by {off}");
        }
    }
}

#[test]
fn an_instance_that_flies_in_a_circle_leaves_one_only_if_it_has_a_ribbon() {
    let [round, straight] = [chain(600.0, 0.5, 1.0), stream(600.0, 0.5)].map(|effect| {
        let mut rig = Rig::new(&effect);
        (0..12).for_each(|frame| _ = rig.move_to(on_circle(frame as f32 * FRAC_PI_4)).step(SLOW_FRAME));
        off_circle(rig.particles().iter().map(|particle| particle.position), Vec3::Z)
    });
    assert!(round < 0.006, "{round}");
    assert_near(straight, 1.0 - (FRAC_PI_4 / 2.0).cos(), 1e-3);
}

#[test]
fn a_clip_that_swings_the_nodes_sweeps_a_circle_too() {
    let mut rig = Rig::new(&with(stream(600.0, 2.0), |effect| {
        let arm = add_node(effect, None, Vec3::ZERO);
        let nodes = [BASE, TIP].map(|position| add_node(effect, Some(arm), position));
        (effect.pools[0].draw.geometry, effect.pools[0].look.size) =
            (ribbon(RibbonPath::Between(nodes), None), 1.0.into());
        let turns =
            (0..5).map(|key| (key as f32 * 2.0 * SLOW_FRAME, Quat::from_rotation_z(key as f32 * TAU / 4.0)));
        add_opening(effect, 1.0, vec![Track::Rotation(arm, keys(turns))]);
    }));
    let off = off_circle(lines(rig.run(8, SLOW_FRAME)).into_iter().map(|(_, [_, tip])| tip), Vec3::Z);
    assert!(off < 0.01, "{off}");
}

#[test]
fn a_way_is_straight_after_a_stop_a_corner_or_a_teleport_and_ends_where_the_host_says() {
    let from = on_circle(2.0 * FRAC_PI_4);
    let (onward, back) = (on_circle(3.0 * FRAC_PI_4), on_circle(FRAC_PI_4));
    let cases = [
        ("stop", from),
        ("reversal", back),
        ("corner", from + Vec3::Z),
        ("rest", onward),
        ("teleport", onward),
    ];
    for (case, to) in cases {
        for is_bound in [false, true] {
            let mut rig = Rig::new(&with(chain(600.0, SLOW_FRAME * 0.99, 1.0), |effect| {
                effect.emitters[0].node = Some(add_node(effect, None, Vec3::ZERO));
            }));
            let go = |rig: &mut Rig, to| {
                _ = if is_bound { rig.bind(0, to) } else { rig.move_to(to) }.step(SLOW_FRAME)
            };
            (0..3).for_each(|frame| go(&mut rig, on_circle(frame as f32 * FRAC_PI_4)));
            match case {
                "rest" => _ = rig.step(SLOW_FRAME),
                "teleport" => _ = rig.call(|world, it| world.teleport(it, world.transform(it)?)),
                _ => {}
            }
            // A teleport takes bound nodes straight to their next places.
            let from = if case == "teleport" && is_bound { to } else { from };
            go(&mut rig, to);
            assert_eq!(Vec3::from(rig.node(0).translation), to);
            rig.particles()
                .iter()
                .for_each(|it| assert_near(it.position, to.lerp(from, it.age / SLOW_FRAME), 1e-4));
        }
    }
}

#[test]
fn a_swing_goes_on_bit_for_bit_after_a_step_of_0_a_restore_or_a_load() {
    let program = compile(&blade(Some(0.3)));
    let play = |interrupt: &dyn Fn(&mut World)| {
        let mut rig = Rig::start(&program, &Default::default(), Default::default());
        for frame in 0..5 {
            swing(&mut rig, Drive::Points, Quat::from_rotation_z(frame as f32 * FRAC_PI_4));
            interrupt(&mut rig.move_to(on_circle(frame as f32)).world);
            rig.step(SLOW_FRAME);
        }
        rig.world.state_hash()
    };
    let restore = |world: &mut World| {
        let checkpoint = with(Checkpoint::new(), |checkpoint| world.checkpoint(checkpoint));
        world.step(0.1);
        world.restore(&checkpoint).unwrap();
    };
    let unbroken = play(&|_| {});
    assert_eq!([play(&|world| world.step(0.0)), play(&restore)], [unbroken; 2]);
    #[cfg(feature = "serde")]
    assert_eq!(play(&|world| world.load(&world.save(), std::slice::from_ref(&program)).unwrap()), unbroken);
}

#[test]
fn an_emitter_by_distance_gets_room_for_the_whole_arc() {
    let mut rig =
        Rig::new(&with(chain(0.0, 9.0, 1.0), |effect| effect.emitters[0].rate_by_distance = 100.0.into()));
    (0..7).for_each(|frame| _ = rig.move_to(on_circle(frame as f32 * TAU / 6.0)).step(SLOW_FRAME));
    // One chord, and then five arcs.
    assert_near(rig.stats().live as f32, 100.0 * TIP.x * (1.0 + 5.0 * TAU / 6.0), 5.0);
    assert_eq!(rig.stats().dropped, 0);
}

#[cfg(feature = "serde")]
#[test]
fn a_save_of_version_2_opens_without_the_latest_moves() {
    let (program, way) = (compile(&chain(100.0, 1.0, 1.0)), Vec3::new(1.25, 2.5, 5.0));
    let mut rig = Rig::start(&program, &Default::default(), Default::default());
    let mut save = rig.step(FRAME).move_to(way).step(0.1).world.save();
    // The list of that one move is all that version 3 adds.
    let list = [1, way.x.to_bits(), way.y.to_bits(), way.z.to_bits()].map(u32::to_le_bytes).concat();
    let at = save.windows(list.len()).position(|bytes| bytes == list).unwrap();
    save.drain(at..at + list.len());
    save[8] = 2;
    crate::support::forgery::reseal(&mut save);
    let loaded = with(World::new(), |world| world.load(&save, &[program]).unwrap());
    assert_eq!(loaded.state_hash(), rig.world.state_hash());
}
