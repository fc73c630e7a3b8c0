//! The scene with nodes, clips, parameters, surroundings, guides, moves and carried emitters.

use emberlane::effect::*;
use emberlane::glam::{Quat, Vec2, Vec3, Vec4};
use emberlane::{Effect, Handle, World};

use super::plain::{curves, mixed_curve};
use super::{Script, pose};
use crate::support::digest::Digest;
use crate::support::effects::{
    add_carried, add_children, add_pool, add_stage, burst, fountain, scatter, sprite, stream,
};
use crate::support::formulas::{
    changing, draw, fan, in_disc, oblong, plane_wave, pull, ramp, random_force, spread, stretch, sway, tint,
};
use crate::support::modules::LIFT;
use crate::support::with;

pub const SCRIPT: Script = Script {
    cast,
    direct,
    pinned: Digest { state: 0xE05F62F21D4ACE1D, drawn: 0xB694095BECDBEDBC, events: 0xAD61FF0299F09023 },
};

const ARM: usize = 0;
const HAND: usize = 1;
const TARGET: usize = 2;
const EYE: usize = 3;

/// Keyed.
fn rate() -> Expr {
    Expr::parameter(0)
}

/// A keyed factor near 1.
fn swell() -> Expr {
    Expr::parameter(1)
}

/// The host sets it.
fn dial() -> Expr {
    Expr::parameter(2)
}

fn cast() -> Vec<(Effect, usize)> {
    let cast = [
        (downpour(), 1),
        (swarm(), 1),
        (gallery(Space::World), 3),
        (gallery(Space::Local), 3),
        (gallery(Space::Following), 3),
        (spell(), 14),
        (rocket(), 11),
    ];
    cast.into_iter().map(|(effect, copies)| (with(effect, animate), copies)).collect()
}

fn direct(world: &mut World, instances: &[Handle], frame: u32) {
    let time = frame as f32 / 40.0;
    let environment = with(world.environment(), |environment| {
        (environment.wind, environment.ambient) =
            (Vec3::new(2.0 - time, 0.0, 0.5), Vec3::new(1.0, 0.75, 0.5));
        (environment.camera, environment.ground) = (Vec3::new(time, 1.0, 2.0), Some(Vec3::NEG_Y));
    });
    world.set_environment(environment).unwrap();
    for (number, &instance) in instances.iter().enumerate() {
        match (number % 11, frame) {
            (1 | 2, 12) => world.set_parameter(instance, 2, 0.25),
            (3, 5..30) => world.bind_node(instance, TARGET, Some(pose(number + 3, frame))),
            (3, 30) => world.bind_node(instance, TARGET, None),
            (4, 14) => world.stop(instance),
            (5, 22) => world.play(instance, 0),
            (5 | 6, 37) => world.signal(instance, 0),
            (7, 41) => world.emit(instance, 0, 40),
            (8, 10 | 19) => world.set_visible(instance, frame == 19),
            (9, 27) => world.restart(instance),
            (10, 15) => world.teleport(instance, pose(number, 100)),
            _ if number % 2 == 0 => world.set_transform(instance, pose(number, frame)),
            _ => Ok(()),
        }
        .unwrap();
    }
    let center = Vec3::new(0.5, -0.5, 0.0);
    let solids = [
        (Solid::Sphere { center, radius: 0.5 }, 1),
        (Solid::Box { center: -center, half_extents: Vec3::splat(0.3) }, 3),
        (Solid::Cylinder { center: Vec3::X * 2.0, axis: Vec3::ONE, radius: 0.4, half_height: 1.0 }, 2),
        (Solid::Plane { point: Vec3::Z * 2.0, normal: Vec3::NEG_Z }, 2),
    ];
    match frame {
        2 => world.set_solids(&solids),
        17 => world.blast(center, Blast::new(4.0, 6.0, 0.2)),
        33 => world.shift_origin(Vec3::new(-0.75, 0.125, 0.5)),
        _ => Ok(()),
    }
    .unwrap();
}

/// Gives an effect the nodes, parameters and clips that all of the cast have.
fn animate(effect: &mut Effect) {
    let node = |parent, position| with(Node::new("", parent), |node| node.position = position);
    effect.nodes = vec![
        node(None, Vec3::Y * 0.25),
        node(Some(ARM), Vec3::X * 0.5),
        node(None, Vec3::new(1.0, 1.0, -0.5)),
    ];
    effect.nodes.push(with(Node::new("", None), |node| node.at_camera = true));
    effect.parameters = [100.0, 1.0, 0.6].map(|initial| Parameter::new("", initial)).into();
    effect.signals = vec![String::new(); 2];

    let eased = Key::with_segment(0.0, 0.5, Segment::Cubic(2.0, 0.1));
    let turns = [
        (0.0, Quat::IDENTITY),
        (0.1, Quat::from_xyzw(0.5, -1.0, 2.0, -1.0)),
        (0.2, Quat::from_xyzw(0.0, 1.0, 0.0, 3.0)),
    ];
    let clip = |duration, looping| {
        with(Clip::new("", duration), |clip| {
            clip.looping = looping;
            clip.cues = vec![Cue::new(0.0, 0), Cue::new(duration * 0.4, 1), Cue::new(duration, 0)];
            clip.tracks = vec![
                Track::Parameter(0, vec![Key::new(0.0, -50.0), Key::new(duration, 400.0)]),
                Track::Parameter(1, vec![eased, Key::new(duration, 1.25)]),
                Track::Position(
                    TARGET,
                    vec![Key::new(0.0, Vec3::Y), Key::new(duration, Vec3::new(1.5, 0.0, 1.0))],
                ),
                Track::Rotation(ARM, turns.map(|(time, turn)| Key::new(time, turn)).into()),
                Track::Scale(ARM, vec![eased, Key::new(duration, 2.0)]),
            ];
        })
    };
    effect.clips = vec![clip(0.15, false), clip(0.23, true), clip(0.1, false)];
    (effect.opening, effect.closing, effect.pauses_unseen) = (vec![0, 1], Some(2), true);
}

fn surface(obstruction: Obstruction, rebound: Option<Rebound>) -> Surface {
    with(Surface::new(obstruction), |surface| {
        (surface.rebound, surface.particle_radius, surface.clearance, surface.reports) =
            (rebound, 0.1.into(), 0.01, true);
    })
}

/// Several pages of rain in the wind, which a move turns into puddles.
fn downpour() -> Effect {
    with(fountain(40_000.0), |effect| {
        effect.emitters[0].bursts.push(Burst::new(0.0, 20_000));
        let pool = &mut effect.pools[0];
        (pool.life, pool.wind, pool.family) = (Some(Interval::new(0.1, 0.6).into()), 0.8.into(), Some(0));
        pool.surfaces = vec![
            surface(Obstruction::Solids(1), Some(Rebound::new(dial()))),
            surface(Obstruction::Ground, None),
        ];
        let puddles = add_stage(effect, 0, Trigger::Collision, 0.2);
        (effect.pools[puddles].family, effect.pools[puddles].look.size) =
            (Some(0), changing(1.0, Interval::new(0.5, 2.0)).into());
    })
}

/// Several pages of carriers, and of children that follow them.
fn swarm() -> Effect {
    with(burst(9000, 1.0), |effect| {
        scatter(&mut effect.emitters[0], 1.0, Interval::new(0.0, 2.0));
        effect.pools[0].life = Some(Interval::new(0.4, 2.0).into());
        let halo = add_carried(effect, 0, 6.0, 0.25, true);
        scatter(&mut effect.emitters[halo], 0.1, Interval::new(0.0, 0.5));
    })
}

/// Twelve pools, which take turns with the ways to be born, to move and to look.
fn gallery(space: Space) -> Effect {
    with(Effect::default(), |effect| {
        (effect.duration, effect.prewarm, effect.speed) = (0.4, 0.1, 1.25);
        for n in 0..12 {
            add_pool(effect, 1.0);
            let (emitter, pool) = (&mut effect.emitters[n], &mut effect.pools[n]);
            let node = [None, Some(ARM), Some(HAND), Some(HAND), Some(EYE)][n % 5];
            (emitter.node, pool.node, pool.space) = (node, node, space);
            (pool.life, pool.capacity_limit) = (Some(Interval::new(0.2, 0.7).into()), Some(150));
            launch(emitter, n);
            steer(pool, n);
            dress(pool, n);
        }
    })
}

fn launch(emitter: &mut Emitter, n: usize) {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::new(0.0, 1.0, 0.5), Vec3::NEG_ONE];
    let shapes = [
        Shape::Arc {
            axis: Vec3::Z.into(),
            radius: Span::new(0.25, 1.0),
            angle: Span::new(1.0, 4.0),
            steps: 0.0.into(),
        },
        Shape::Triangles(corners.windows(3).map(|three| three.try_into().unwrap()).collect()),
        Shape::Points { points: corners.into(), in_turn: n % 8 == 2 },
        Shape::Polyline(corners.into()),
    ];
    let directions = [
        Direction::cone(Vec3::Z, swell()),
        fan(Interval::new(-1.0, 2.5), "along"),
        spread(Expr::shape_normal(), 0.5),
    ];
    (emitter.shape, emitter.direction) = (shapes[n % 4].clone(), directions[n % 3].clone());
    emitter.position =
        Expr::shape_point() * Expr::vec(swell(), 1.0, 1.0) + Expr::vec(0.0, dial(), 0.0) + in_disc(0.1);
    emitter.speed = Expr::<f32>::from(Interval::new(-1.0, 4.0)) * swell() + dial();
    (emitter.velocity, emitter.scales_velocity) = (Expr::vec(0.0, Interval::new(-3.0, 0.0), 0.0), n < 6);
    (emitter.rate, emitter.inherit_velocity) = (rate() * dial().max(0.0), 0.1);
    match n % 4 {
        0 => emitter.rate_by_distance = 10.0.into(),
        1 => emitter.on_signal = Some(SignalBurst::new(vec![0, 1], 7.0)),
        2 => emitter.cycle = Some(with(Cycle::new(0.3, true), |cycle| cycle.delay = 0.05)),
        _ => emitter.bursts.push(with(Burst::new(0.02, 5), |burst| {
            (burst.count, burst.probability, burst.firings, burst.interval) =
                (Interval::new(3.0, 11.0).into(), 0.7, 4, 0.06);
        })),
    }
}

fn steer(pool: &mut Pool, n: usize) {
    let curves = curves();
    let wave = plane_wave(Vec3::new(4.0, 0.0, 2.0), Vec3::Y * 3.0, 2.0, 0.7);
    let forces = [
        random_force([Interval::new(-4.0, 4.0); 3]),
        pull(TARGET, swell(), pool.space),
        (wave.clone() + wave) * curves[1].clone(),
    ];
    let scale = if n < 4 { Expr::instance_scale() } else { 1.0.into() };
    pool.gravity = Expr::product([(Vec3::NEG_Y * 9.8).into(), swell().into(), scale.into()]);
    (pool.drag, pool.step.force) = (dial(), Expr::sum(forces.into_iter().take(n % 4)));
    let worn = with(Rebound::new(dial()), |rebound| {
        (rebound.slide, rebound.least_speed, rebound.life_loss) = (0.8, 0.3, 0.1)
    });
    let plane = Obstruction::plane(Some(ARM), Vec3::new(0.3, 1.0, 0.0), 0.5);
    let wall = surface(
        [Obstruction::Ground, plane, Obstruction::Solids(3)][n % 3],
        n.is_multiple_of(2).then_some(worn),
    );
    pool.surfaces =
        vec![with(wall, |wall| wall.approach = [Approach::Crossing, Approach::Inward, Approach::Any][n / 4])];
    match n % 6 {
        0 => pool.sink = Some(Sink::new(TARGET, dial())),
        1 => {
            pool.offset = sway(1, Vec3::X, with(mixed_curve(), |curve| curve.repeat = Repeat::Loop), 0.5, 0.3)
        }
        2 => {
            pool.drift = Some(with(Drift::default(), |drift| {
                (drift.radial, drift.orbital) = (0.5.into(), 2.0.into());
                (drift.linear, drift.speed_factor) =
                    (Expr::<Vec3>::from(Vec3::Z) * curves[2].clone(), curves[4].clone());
            }))
        }
        3 => (pool.wrap, pool.wind) = (Vec3::new(2.0, 0.0, 3.0), 1.0.into()),
        4 => pool.custom.push(Custom::new(LIFT, "12")),
        _ => pool.step.life = Some(dial()),
    }
    pool.expiry = [Expiry::Die, Expiry::Hold, Expiry::Die, Expiry::Repeat, Expiry::Freeze][n % 5];
    pool.ends_with_emission = n > 6;
}

fn dress(pool: &mut Pool, n: usize) {
    let (curves, look) = (curves(), &mut pool.look);
    let stops = || [0.0.into(), dial(), 1.0.into()];
    let mut width = changing(draw(Interval::new(0.1, 0.4), "size"), draw(Interval::new(-0.2, 0.5), "growth"));
    if n % 4 < 2 {
        width = width * ramp(stops(), 1.0.into(), Some(swell()), 1.0.into()).max(0.0);
        look.alpha = ramp(stops(), 1.0.into(), None, dial()).clamp(0.0, 1.0);
    }
    if n.is_multiple_of(2) {
        width = width * Expr::birth_scale();
    }
    look.size =
        if n.is_multiple_of(3) { oblong(width.clone(), curves[5].clone()) } else { width.clone().into() };
    (look.spin, look.angle, look.lag) = (swell() * curves[n % 6].clone(), curves[1].clone(), dial());
    if n % 3 == 1 {
        pool.birth.push(Assignment::new("turn", Expr::launch_angle() + Expr::emitter_angle()));
        look.angle = look.angle.clone() + Expr::<f32>::attribute("turn");
    }
    if n % 5 == 2 {
        stretch(look, width, 1.0, 0.3);
    }
    let light = if n % 2 == 1 { Expr::ambient() } else { 1.0.into() };
    look.color = Expr::product([
        tint([Vec4::new(1.0, 0.5, 0.25, 1.0), Vec4::splat(0.5 + (n % 2) as f32)]),
        light.into(),
    ]);
    look.flipbook = Some(with(Flipbook::new(6, [Playback::Loop, Playback::PingPong][n % 2]), |book| {
        book.rate = [
            FrameRate::PerSecond(20.0.into()),
            FrameRate::PerSecond(rate()),
            FrameRate::Played(Curve::linear([(0.0, 0.0), (1.0, 9.0)]).into()),
        ][n % 3]
            .clone();
        (book.first, book.start) = (swell(), [FirstFrame::InTurn, FirstFrame::Random][n / 6]);
    }));
    let facings = [
        Facing::NodePlane(HAND),
        Facing::Level,
        Facing::Upright,
        Facing::along_launch(0.2),
        Facing::Streak,
        Facing::chain(Some([HAND, TARGET])),
        Facing::Camera,
    ];
    pool.draw.geometry = sprite(|sprite| {
        (sprite.facing, sprite.columns, sprite.rows, sprite.scroll) = (facings[n % 7], 3, 2, Vec2::X)
    });
    pool.draw.trail = (n % 6 == 1).then_some(Trail::new(4, 0.1));
}

/// An arc, a bolt that is kept up, sparks that wait for a target, and a triggered burst with a blast.
fn spell() -> Effect {
    with(stream(80.0, 0.4), |effect| {
        scatter(&mut effect.emitters[0], 0.2, Interval::constant(0.0));
        effect.pools[0].guide = Some(Guide::Bezier(with(Bezier::new(HAND, TARGET), |arc| {
            (arc.departure, arc.arrival) = (swell(), dial())
        })));
        effect.links.push(Link::new(0, Trigger::TimeOut, Action::notify(1)));

        let [bolt, sparks, shock] = [0.3, 0.2, 0.3].map(|life| add_pool(effect, life));
        effect.emitters[bolt].keep = Some(Expr::select(dial().greater_or_equal(0.5), 9.0, 0.0));
        effect.pools[bolt].guide = Some(Guide::Bolt(with(Bolt::new(HAND, TARGET), |bolt| {
            (bolt.radius, bolt.roughness, bolt.period) = (dial(), swell(), 0.05.into());
        })));
        let waiting = &mut effect.emitters[sparks];
        (waiting.rate, waiting.node, waiting.waits_for) = (rate(), Some(TARGET), Some(TARGET));
        scatter(&mut effect.emitters[shock], 0.0, Interval::new(1.0, 2.0));
        effect.emitters[shock].on_signal = Some(with(SignalBurst::new(vec![0], rate()), |volley| {
            volley.blast = Some(Blast::new(1.5, 0.5, 0.1))
        }));
    })
}

/// Rockets whose smoke carries sparks, and which go round a cycle of two stages.
fn rocket() -> Effect {
    with(fountain(20.0), |effect| {
        (effect.pools[0].life, effect.pools[0].look.spin) = (Some(Interval::new(0.1, 0.3).into()), swell());
        let smoke = add_carried(effect, 0, 60.0, 0.2, false);
        effect.links[0].action = Action::carry(smoke, false, 8, 0.05);
        effect.emitters[smoke].inherit_velocity = 0.3;
        let sparks = add_carried(effect, smoke, 20.0, 0.1, true);
        effect.emitters[sparks].bursts.push(Burst::new(0.03, 2));
        scatter(&mut effect.emitters[sparks], 0.05, Interval::new(0.0, 1.0));

        let rising = add_stage(effect, 0, Trigger::Death, 0.07);
        let falling = add_stage(effect, rising, Trigger::TimeOut, 0.03);
        let back = Action::move_to(rising, Vec3::new(0.5, -1.0, 1.0), false);
        effect.links.push(with(Link::new(falling, Trigger::Death, back), |link| link.probability = 0.8));
        add_children(effect, falling, Trigger::Birth, 2, 0.1);
        effect.pools.iter_mut().for_each(|pool| pool.capacity_limit = Some(400));
    })
}
