//! Arbitrary lists of operations, from pools with any mix of features. The kernel's own tests hold its side to scalar references.

use std::collections::BTreeSet;

use emberlane::Effect;
use emberlane::effect::*;
use emberlane::glam::{Affine3A, Quat, Vec3, Vec4};
use fastrand::Rng;

use super::field;
use super::twins::Twins;

use crate::support::effects::{between, stretch, tints};
use crate::support::with;

fn number(rng: &mut Rng, from: f32, to: f32) -> f32 {
    from + (to - from) * rng.f32()
}

fn range(rng: &mut Rng, from: f32, to: f32) -> Expr {
    Interval::new(number(rng, from, to), number(rng, from, to)).into()
}

fn vector(rng: &mut Rng, reach: f32) -> Vec3 {
    [(); 3].map(|()| number(rng, -reach, reach)).into()
}

/// A constant, or the parameter that the test keeps changing from 0.2 to 1.
fn value(rng: &mut Rng) -> Expr {
    if rng.bool() { Expr::parameter(0) } else { number(rng, 0.2, 1.0).into() }
}

/// Some have enough keys to be searched.
fn curve(rng: &mut Rng) -> Expr {
    let clock = rng.choice([Expr::t, Expr::age, Expr::timeline]).unwrap();
    curve_over(rng, clock())
}

fn curve_over(rng: &mut Rng, clock: Expr) -> Expr {
    let keys = rng.choice([2, 3, 6, 40]).unwrap();
    Expr::curve(Curve::linear((0..keys).map(|key| (key as f32 / keys as f32, number(rng, 0.2, 1.0)))), clock)
}

fn ramp(rng: &mut Rng) -> Expr {
    Expr::t().remap(0.0, 1.0, value(rng), value(rng))
}

fn add<T: Numeric>(sum: &mut Expr<T>, term: impl Into<Expr<T>>) {
    *sum = Expr::sum([sum.clone(), term.into()]);
}

fn multiply<T: Numeric>(product: &mut Expr<T>, factor: impl Into<Expr<T>>) {
    *product = Expr::product([product.clone(), factor.into()]);
}

const FEATURES: &[fn(&mut Emitter, &mut Pool, &mut Rng)] = &[
    |e, p, _| (e.fill, e.rate, p.capacity) = (false, 900.0.into(), None),
    |e, _, r| {
        e.position = Expr::shape_point() * Expr::vec(1.0, value(r), 1.0) + Expr::rand_direction() * r.f32()
    },
    |e, _, r| (e.speed, e.velocity) = (e.speed.clone() + value(r), Expr::vec(range(r, -2.0, 2.0), 0.0, 0.0)),
    |e, _, r| (e.direction, e.inherit_velocity) = (Direction::cone(vector(r, 1.0), value(r)), r.f32()),
    |_, p, r| p.space = r.choice([Space::Local, Space::Following]).unwrap(),
    |_, p, r| (p.drag, p.gravity) = (value(r), p.gravity.clone() * value(r)),
    |_, p, r| {
        let center = Expr::placed(vector(r, 1.0) + Vec3::X * 9.0);
        add(&mut p.step.force, Expr::attract(center, number(r, -6.0, 6.0)))
    },
    |_, p, r| {
        add(&mut p.step.force, Expr::vec(range(r, -5.0, 5.0), range(r, -5.0, 5.0), range(r, -5.0, 5.0)))
    },
    |_, p, r| {
        let wave = Expr::<Vec3>::from(vector(r, 4.0)) * Expr::wave(vector(r, 1.0), 0.0, 0.0);
        add(&mut p.step.force, wave * curve(r))
    },
    |_, p, r| add(&mut p.step.force, Expr::curl(Expr::position() * r.f32(), Expr::time()) * value(r)),
    |_, p, r| p.step.velocity = Some(Expr::velocity().limit(value(r) * 4.0)),
    |_, p, r| p.step.kill = Expr::position().y().less(value(r) - 3.0),
    |_, p, r| {
        p.drift = Some(with(Drift::default(), |it| {
            (it.linear, it.speed_factor) = (vector(r, 1.0).into(), curve(r));
            (it.orbital, it.radial) = (r.f32().into(), r.f32().into())
        }))
    },
    |_, p, r| {
        let sway = curve_over(r, Expr::age() * between(0.7, 1.3)) * between(0.6, 1.4);
        add(&mut p.offset, Expr::<Vec3>::from(vector(r, 0.5)) * sway)
    },
    |_, p, _| p.wrap = Vec3::new(3.0, 0.0, 4.0),
    |_, p, r| {
        p.colliders.push(Collider::new(
            Solid::Plane { point: Vec3::NEG_Y * 1.5, normal: Vec3::Y + vector(r, 0.2) },
            if r.bool() { Response::Kill } else { Response::Bounce(0.5.into()) },
        ))
    },
    |_, p, r| p.sink = Some(Sink::new(0, value(r))),
    |_, p, r| p.look.size = ((between(0.1, 0.3) + range(r, 0.0, 1.0) * Expr::age()) * curve(r)).into(),
    |_, p, r| p.look.size = Expr::vec(between(0.1, 0.3), range(r, 0.1, 1.0) * curve(r), 1.0),
    |_, p, r| (p.look.spin, p.look.angle) = (value(r) * curve(r), range(r, -3.0, 3.0) * Expr::age()),
    |_, p, _| {
        p.birth = vec![Assignment::new("turn", Expr::launch_angle() + Expr::emitter_angle())];
        add(&mut p.look.angle, Expr::attribute("turn"));
        multiply(&mut p.look.size, Expr::birth_scale())
    },
    |_, p, r| p.look.angle = curve(r) + Expr::heading(),
    |_, p, r| stretch(&mut p.look, 1.0, r.f32()),
    |_, p, r| {
        let [one, other] = [(); 2].map(|()| Vec4::from([(); 4].map(|()| number(r, 0.2, 1.2))));
        multiply(&mut p.look.color, tints(one, other) * if r.bool() { Expr::ambient() } else { 1.0.into() })
    },
    |_, p, r| {
        let keys = (0..r.choice([3, 30]).unwrap()).map(|key| (key as f32 / 30.0, vector(r, 1.0).abs()));
        p.look.color = Curve::linear(keys).into()
    },
    |_, p, r| {
        multiply(&mut p.look.size, Expr::vec(ramp(r), ramp(r), 1.0));
        multiply(&mut p.look.color, Expr::rgba(ramp(r), ramp(r), ramp(r), ramp(r)))
    },
    |_, p, r| {
        p.draw.geometry = Geometry::Sprite(with(Sprite::default(), |it| it.columns = 9));
        p.look.flipbook =
            Some(with(Flipbook::new(7, r.choice([Playback::Loop, Playback::PingPong]).unwrap()), |it| {
                (it.rate, it.start) = (FrameRate::PerLife(2.3.into()), FirstFrame::Random)
            }));
    },
    |_, p, r| {
        p.draw.geometry = Geometry::Sprite(with(Sprite::default(), |it| it.facing = Facing::Streak));
        p.look.lag = value(r)
    },
];

fn arbitrary(rng: &mut Rng) -> Effect {
    with(field(1200), |effect| {
        effect.parameters.push(Parameter::new("gain", 0.2));
        effect.nodes.push(with(Node::new("target", None), |node| node.position = vector(rng, 1.5)));
        for _ in 0..rng.usize(2..9) {
            FEATURES[rng.usize(..FEATURES.len())](&mut effect.emitters[0], &mut effect.pools[0], rng);
        }
    })
}

#[test]
fn any_mix_of_operations_follows_its_twin() {
    let Some(mut twins) = Twins::new() else { return };
    let mut seen = BTreeSet::new();
    for seed in 0..40 {
        twins.start(&arbitrary(&mut Rng::with_seed(seed))).steer(|world, handle, time| {
            let (scale, turn) = (Vec3::splat(1.0 + 0.3 * time), Quat::from_rotation_z(0.4 * time));
            world.set_parameter(handle, 0, 0.2 + 0.8 * time)?;
            world
                .set_transform(handle, Affine3A::from_scale_rotation_translation(scale, turn, Vec3::X * time))
        });
        let listing = twins.program.as_ref().unwrap().explain(0).unwrap();
        let operations = Vec::from_iter(
            listing
                .lines()
                .filter(|line| line.contains(" <- "))
                .filter_map(|line| line.split_whitespace().next()),
        );
        twins.expect_alike(&format!("seed {seed}, {operations:?}"));
        seen.extend(operations.into_iter().map(String::from));
    }
    assert!(seen.len() >= 19, "only {seen:?} were tried");
}
