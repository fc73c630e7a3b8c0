//! An effect that is converted to other axes, in a world whose inputs are converted by hand.

use emberlane::effect::{
    Action, Axes, Blast, Handedness, Interval, Link, Obstruction, Rebound, SignalBurst, Solid, Space,
    Surface, Trigger,
};
use emberlane::glam::{Affine3A, Mat3, Quat, Vec3};
use emberlane::{Effect, Event, EventKind, HeightField, Lod};

use crate::support::check::assert_near;
use crate::support::effects::{add_node, add_pool, fountain};
use crate::support::formulas::{draw, pull};
use crate::support::physics::Floor;
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

/// Pool 0 meets the ground, solids, a plane, wind, blasts and a bound node. Pool 1 wraps around the camera.
fn original(space: Space) -> Effect {
    with(fountain(150.0), |effect| {
        let target = add_node(effect, None, Vec3::X);
        add_node(effect, None, Vec3::new(1.0, 2.0, 3.0));
        let wall = Obstruction::plane(Some(target), Vec3::new(-1.0, 0.2, 0.3), 0.5);
        let rebound = with(Rebound::new(0.5), |rebound| rebound.least_speed = 1.5);
        let pool = &mut effect.pools[0];
        (pool.space, pool.wind, pool.look.size) = (space, 0.8.into(), Interval::new(0.1, 0.3).into());
        pool.step.force = pull(target, 2.0, space);
        for obstruction in [Obstruction::Ground, Obstruction::Solids(1), wall] {
            pool.surfaces.push(with(Surface::new(obstruction), |surface| {
                (surface.particle_radius, surface.clearance, surface.reports) =
                    (draw(Interval::new(0.1, 0.3), "size") * 0.5, 0.05, true);
                surface.rebound = Some(rebound.clone()).filter(|_| obstruction != wall);
            }));
        }
        effect.links = [Trigger::Birth, Trigger::Death].map(|when| Link::new(0, when, Action::Report)).into();

        let dust = add_pool(effect, 1.0);
        effect.pools[dust].wrap = Vec3::new(1.0, 2.0, 3.0);
        effect.signals.push("bang".into());
        let volley =
            with(SignalBurst::new(vec![0], 5.0), |volley| volley.blast = Some(Blast::new(4.0, 3.0, 0.2)));
        effect.emitters[dust].on_signal = Some(volley);
    })
}

/// What the game does before a frame, in a world that `map` leads to from the original's.
fn direct(rig: &mut Rig, frame: u32, map: Mat3) {
    let (scale, basis) = (map.x_axis.length(), Affine3A::from_mat3(map));
    let pose = |angle: f32, place: Vec3| {
        let turn = Quat::from_axis_angle(Vec3::new(0.6, 0.0, 0.8), angle);
        basis
            * Affine3A::from_scale_rotation_translation(Vec3::new(1.2, 0.9, 1.0), turn, place)
            * basis.inverse()
    };
    let (time, Rig { world, handle }) = (frame as f32 * FRAME, rig);
    let (handle, offset) = (*handle, Vec3::new(2.0, -1.0, 3.0));
    let shifted = |point: Vec3| if frame > 30 { point + offset } else { point };
    world.set_transform(handle, pose(time, shifted(Vec3::new(time, 1.0, -time)))).unwrap();
    world.bind_node(handle, 0, Some(pose(0.3, shifted(Vec3::new(2.0, time, 1.0))))).unwrap();
    match frame {
        0 => {
            world.adjust(handle, |controls| controls.lod = Some(Lod::new(scale, 9.0 * scale, 0.2))).unwrap();
            let ball = Solid::Sphere { center: map * Vec3::new(-1.5, 1.0, 1.0), radius: 0.7 * scale };
            let block = Solid::Box {
                center: map * Vec3::new(0.0, 1.0, -3.0),
                half_extents: (map * Vec3::new(2.0, 1.0, 0.5)).abs(),
            };
            world.set_solids(&[(ball, 1), (block, 1)]).unwrap();
            world.set_environment(with(world.environment(), |environment| {
                (environment.wind, environment.camera) =
                    (map * Vec3::new(0.5, 0.2, -1.0), map * Vec3::new(3.0, 2.0, 1.1));
                environment.ground = Some(map * Vec3::new(5.0, -0.4, 5.0));
            }))
        }
        10 => world.signal(handle, "bang"),
        20 => world.blast(map * Vec3::Y, Blast::new(3.0 * scale, 2.0 * scale, 0.1)),
        24 => {
            let field = basis
                * Affine3A::from_translation(Vec3::new(-3.0, -0.9, -3.0))
                * Affine3A::from_scale(Vec3::new(9.0, 1.0, 9.0));
            world.set_height_fields(&[HeightField::new([0.0, 0.5, 0.3, 0.1], 2, field).unwrap().on_layers(0)])
        }
        30 => world.shift_origin(map * offset),
        _ => Ok(()),
    }
    .unwrap();
    world.step(FRAME);
}

/// Its position, any velocity, and any normal or numbers of a blast as a vector that has no unit.
fn measures(event: &Event, map: Mat3) -> [Vec3; 3] {
    let (back, scale) = (map.inverse(), map.x_axis.length());
    let [velocity, other] = match event.kind {
        EventKind::Hit { velocity, normal, .. } => [velocity, back * normal * scale],
        EventKind::Birth { velocity, .. } | EventKind::Death { velocity, .. } => [velocity, Vec3::ZERO],
        EventKind::Blast(blast) => {
            [Vec3::ZERO, Vec3::new(blast.radius / scale, blast.speed / scale, blast.seconds)]
        }
        _ => [Vec3::ZERO; 2],
    };
    [back * event.position, back * velocity, other]
}

#[test]
fn particles_events_and_nodes_follow_the_original_to_rounding() {
    let left = with(Axes::Z_UP, |axes| axes.handedness = Handedness::Left);
    let conversions = [
        (Axes::Z_UP, 100.0, Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y) * 100.0),
        (left, 0.3, Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y) * 0.3),
    ];
    for ((axes, scale, map), space) in conversions
        .into_iter()
        .flat_map(|each| [Space::World, Space::Local, Space::Following].map(|space| (each, space)))
    {
        let mut expected = Rig::new(&original(space));
        let mut rig = Rig::new(&with(original(space), |effect| effect.convert(axes, scale)));
        let (back, mut hits) = (map.inverse(), 0);
        for frame in 0..50 {
            direct(&mut expected, frame, Mat3::IDENTITY);
            direct(&mut rig, frame, map);
            for pool in [0, 1] {
                assert_eq!(rig.pool(pool).len(), expected.pool(pool).len(), "{space:?}, frame {frame}");
                for (ours, theirs) in rig.pool(pool).into_iter().zip(expected.pool(pool)) {
                    assert_near(back * ours.position, theirs.position, 2e-3);
                    assert_near(back * ours.velocity, theirs.velocity, 5e-3);
                }
            }
            assert_eq!(rig.world.events().len(), expected.world.events().len(), "{space:?}, frame {frame}");
            for (ours, theirs) in rig.world.events().iter().zip(expected.world.events()) {
                assert_eq!(ours.id, theirs.id);
                let pairs = measures(ours, map).into_iter().zip(measures(theirs, Mat3::IDENTITY));
                pairs.for_each(|(ours, theirs)| assert_near(ours, theirs, 5e-3));
                hits += u32::from(matches!(ours.kind, EventKind::Hit { .. }));
            }
            let frames = |rig: &Rig| [rig.node(0), rig.node(1), rig.world.transform(rig.handle).unwrap()];
            for (ours, theirs) in frames(&rig).into_iter().zip(frames(&expected)) {
                assert!(
                    (Affine3A::from_mat3(back) * ours * Affine3A::from_mat3(map)).abs_diff_eq(theirs, 1e-4)
                );
            }
        }
        assert!(hits > 20 && !rig.pool(1).is_empty(), "{hits}");
    }
}

#[test]
fn the_host_is_asked_in_its_own_axes_and_units() {
    let effect = with(fountain(300.0), |effect| {
        effect.pools[0].gravity = (Vec3::NEG_Z * 9.8).into();
        effect.pools[0].surfaces.push(with(Surface::new(Obstruction::Solids(1)), |surface| {
            (surface.particle_radius, surface.rebound) = (0.25.into(), Some(Rebound::new(0.0)));
        }));
        effect.axes = Axes::Z_UP;
        effect.convert(Axes::Y_UP, 100.0);
    });
    let mut rig = Rig::new(&effect);
    (0..60).for_each(|_| rig.world.begin(FRAME).against(&Floor(-150.0)).finish());
    let lowest = rig.particles().iter().map(|particle| particle.position.y).fold(0.0, f32::min);
    assert_near(lowest, -125.0, 0.01);
}
