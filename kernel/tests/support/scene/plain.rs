//! The scene of emitters, forces, colliders, curves and links, with nothing animated.

use emberlane::effect::{
    Burst, Collider, Curve, Direction, Expr, FirstFrame, Flipbook, FrameRate, Interval, Key, Playback,
    Repeat, Response, Segment, Shape, Solid, Space, Span, Trail, Trigger,
};
use emberlane::glam::Vec3;
use emberlane::{Effect, Handle, World};

use super::{Script, pose};
use crate::support::digest::Digest;
use crate::support::effects::{
    add_children, add_model, add_pool, burst, container, filled, floor, fountain, link, scatter, sprite,
};
use crate::support::formulas::{attractor, changing};
use crate::support::with;

pub const SCRIPT: Script = Script {
    cast,
    direct,
    pinned: Digest { state: 0x72FE70C954F4DA63, drawn: 0xDDA96CFA43D6BED2, events: 0xCA9AAFFA77D29DDA },
};

fn cast() -> Vec<(Effect, usize)> {
    vec![
        (storm(), 1),
        (gallery(Space::World), 2),
        (gallery(Space::Local), 2),
        (firework(), 12),
        (snow(), 6),
        (echo(), 3),
        (syrup(), 3),
        (fountain(25.0), 150),
    ]
}

fn direct(world: &mut World, instances: &[Handle], frame: u32) {
    for (number, &instance) in instances.iter().enumerate() {
        let controls = world.controls(instance).unwrap();
        match (number % 11, frame) {
            (1, 12) => world.set_controls(instance, with(controls, |c| (c.rate, c.speed) = (2.5, 0.5))),
            (2, 5) => world.set_controls(instance, with(controls, |c| c.playback = 1.75)),
            (3, 40) => world.stop(instance),
            (4, 25) => world.clear(instance),
            (5, 30) => world.restart(instance),
            (6, 15) => world.teleport(instance, pose(number, 100)),
            (7, 18) => world.grow(instance, 0, 300),
            _ if number % 2 == 0 => world.set_transform(instance, pose(number, frame)),
            _ => Ok(()),
        }
        .unwrap();
    }
    if frame == 33 {
        world.shift_origin(Vec3::new(-3.0, 0.5, 8.0)).unwrap();
    }
}

fn waves() -> Expr<Vec3> {
    Expr::waves(3.0, 1.7, Vec3::new(1.0, 1.3, 0.8), Vec3::new(-0.7, -1.0, -1.1))
}

/// One pool of several pages, whose deaths feed another.
pub fn storm() -> Effect {
    with(fountain(90_000.0), |effect| {
        effect.emitters[0].bursts.push(Burst::new(0.0, 20_000));
        effect.emitters[0].inherit_velocity = 0.5;
        let pool = &mut effect.pools[0];
        (pool.life, pool.drag) = (Some(Interval::new(0.1, 0.6).into()), 0.7.into());
        pool.step.force = waves() + attractor(Vec3::Y, 4.0);
        pool.colliders.push(floor(-1.5, Response::Bounce(0.6.into())));
        pool.look.alpha = Curve::linear([(0.0, 0.0), (0.2, 1.0), (1.0, 0.0)]).into();
        pool.look.color = Curve::linear([(0.0, Vec3::ONE), (1.0, Vec3::new(1.0, 0.3, 0.0))]).into();
        let splashes = add_children(effect, 0, Trigger::Death, 1, 0.2);
        effect.pools[splashes].capacity = Some(9000);
        effect.links[0].probability = 0.4;
    })
}

/// A pool for each solid on each side with each response. They take turns with shapes and curves.
fn gallery(space: Space) -> Effect {
    let (center, axis) = (Vec3::new(0.5, -0.25, 0.0), Vec3::new(1.0, 2.0, -0.5));
    let solids = [
        Solid::Plane { point: center, normal: axis },
        Solid::Sphere { center, radius: 1.25 },
        Solid::Box { center, half_extents: Vec3::new(1.5, 0.75, 1.0) },
        Solid::Cylinder { center, axis, radius: 1.25, half_height: 1.0 },
    ];
    let shapes = [
        Shape::Point,
        Shape::Sphere { radius: Span::new(0.5, 2.0) },
        Shape::Cylinder { axis: axis.into(), radius: Span::new(0.25, 2.0), length: 3.0.into() },
        Shape::Box { half_extents: Vec3::new(2.0, 1.5, 1.0).into() },
        Shape::BoxFaces { inner: Vec3::splat(0.5).into(), outer: Vec3::splat(2.0).into() },
        Shape::Polyline(vec![Vec3::NEG_X, Vec3::Y, Vec3::new(2.0, 0.0, 1.0)]),
        Shape::Polyline((0..40).map(|n| Vec3::new(n as f32 * 0.1 - 2.0, (n % 3) as f32, 0.0)).collect()),
    ];
    let directions = [Direction::along(axis), Direction::cone(axis, 2.0), Direction::Outward];
    let playbacks = [Playback::Once, Playback::Loop, Playback::PingPong];
    let curves = curves();

    let mut effect = with(Effect::default(), |effect| (effect.duration, effect.prewarm) = (0.4, 0.25));
    let model = add_model(&mut effect, Vec3::new(1.0, 0.73, 0.31));
    for n in 0..16 {
        add_pool(&mut effect, 1.0);
        let (emitter, pool) = (&mut effect.emitters[n], &mut effect.pools[n]);
        (emitter.rate, emitter.speed) = (150.0.into(), Interval::new(-1.0, 6.0).into());
        emitter.bursts.push(Burst::new(0.025 * n as f32, 20));
        (emitter.shape, emitter.direction) = (shapes[(n + 4) % 7].clone(), directions[n % 3].clone());

        (pool.space, pool.life) = (space, Some(Interval::new(0.2, 0.7).into()));
        (pool.gravity, pool.drag) = (Vec3::new(0.5, -9.8, 0.0).into(), ((n % 3) as f32).into());
        pool.step.force = Expr::sum([axis.into(), waves(), attractor(center, -3.0)].into_iter().take(n % 4));
        let response = if n / 4 % 2 == 0 { Response::Bounce(0.7.into()) } else { Response::Kill };
        pool.colliders.push(if n < 8 {
            Collider::new(solids[n % 4], response)
        } else {
            container(solids[n % 4], response)
        });

        let look = &mut pool.look;
        let heading = if n % 5 == 0 { Expr::heading() } else { 0.0.into() };
        look.angle = Expr::sum([changing(Interval::new(0.0, 6.0), Interval::new(-2.0, 2.0)), heading]);
        look.size = (Expr::<f32>::from(Interval::new(-0.1, 0.4)) * curves[n % 6].clone()).into();
        look.alpha = curves[(n + 2) % 6].clone();
        look.color = Curve::linear([(0.0, Vec3::new(1.0 + (n % 2) as f32, 0.5, 0.0)), (1.0, Vec3::Z)]).into();

        look.flipbook = Some(with(Flipbook::new(6, playbacks[n % 3]), |flipbook| {
            (flipbook.rate, flipbook.start) =
                (FrameRate::PerLife(2.5.into()), [FirstFrame::Random, FirstFrame::Same][n % 2]);
        }));
        let sheet = sprite(|sprite| (sprite.columns, sprite.rows, sprite.pivot.y) = (3, 2, -0.5));
        pool.draw.geometry = if n % 6 == 5 { model.clone() } else { sheet.clone() };
        pool.draw.trail = (n % 5 == 1).then_some(Trail::new(5, 0.1));
    }
    effect
}

/// Every kind of segment.
pub fn mixed_curve() -> Curve {
    Curve::new(vec![
        Key::with_segment(0.0, 0.2, Segment::Cubic(1.0, 0.0)),
        Key::with_segment(0.15, 0.9, Segment::Hold),
        Key::new(0.2, 0.4),
        Key::new(0.3, 1.0),
    ])
}

/// Every kind of segment, clock and repeat, a jump, and more keys than a scan takes.
pub fn curves() -> [Expr; 6] {
    [
        0.8.into(),
        Curve::linear([(0.0, 0.0), (0.5, 1.0), (0.5, 0.3), (1.0, 0.6)]).into(),
        Curve::linear((0..40).map(|n| (n as f32 / 39.0, (n * 7 % 10) as f32 / 10.0))).into(),
        Expr::curve(with(mixed_curve(), |curve| curve.repeat = Repeat::Loop), Expr::age()),
        Expr::curve(mixed_curve(), Expr::timeline()),
        mixed_curve().into(),
    ]
}

/// A one-shot with links on birth and death, two generations deep.
pub fn firework() -> Effect {
    with(burst(5, 1.0), |effect| {
        scatter(&mut effect.emitters[0], 0.2, Interval::new(4.0, 8.0));
        effect.pools[0].life = Some(Interval::new(0.1, 0.6).into());
        effect.pools[0].draw.trail = Some(Trail::new(8, 0.2));
        add_children(effect, 0, Trigger::Birth, 3, 0.3);
        let stars = add_pool(effect, 1.0);
        effect.links.push(link(0, Trigger::Death, stars, 30, 0.5));
        scatter(&mut effect.emitters[stars], 0.0, Interval::new(1.0, 3.0));
        effect.pools[stars].life = Some(Interval::new(0.005, 0.3).into());
        add_children(effect, stars, Trigger::Death, 2, 0.25);
    })
}

/// A pool that is kept full, and loses particles to age and to the ground.
fn snow() -> Effect {
    with(filled(200, 1.0), |effect| {
        scatter(&mut effect.emitters[0], 1.0, Interval::new(0.0, 2.0));
        let pool = &mut effect.pools[0];
        (pool.life, pool.gravity) = (Some(Interval::new(0.005, 0.5).into()), (Vec3::NEG_Y * 5.0).into());
        pool.colliders.push(floor(-0.6, Response::Kill));
        add_children(effect, 0, Trigger::Death, 1, 0.1);
        effect.pools[1].capacity = Some(64);
    })
}

/// Particles that double at death until their pool overflows.
fn echo() -> Effect {
    with(burst(3, 1.0), |effect| {
        scatter(&mut effect.emitters[0], 0.1, Interval::new(0.0, 1.0));
        (effect.pools[0].life, effect.pools[0].capacity) =
            (Some(Interval::new(0.001, 0.08).into()), Some(100));
        effect.links.push(link(0, Trigger::Death, 0, 2, 0.9));
    })
}

/// Drag so strong that an unguarded velocity would pass through the denormals within the scene.
pub fn syrup() -> Effect {
    with(burst(100, f32::INFINITY), |effect| {
        scatter(&mut effect.emitters[0], 0.0, Interval::new(0.5, 5.0));
        effect.pools[0].drag = 130.0.into();
        effect.pools[0].look.angle = Expr::heading();
    })
}
