//! Arbitrary lists of operations, from pools with any mix of features. The kernel's own tests hold its side to scalar references.

use std::collections::BTreeSet;

use emberlane::Effect;
use emberlane::effect::*;
use emberlane::glam::{Affine3A, Quat, Vec3, Vec4};
use fastrand::Rng;

use super::field;
use super::twins::Twins;

use crate::support::with;

fn number(rng: &mut Rng, from: f32, to: f32) -> f32 {
    from + (to - from) * rng.f32()
}

fn range(rng: &mut Rng, from: f32, to: f32) -> Interval {
    Interval::new(number(rng, from, to), number(rng, from, to))
}

fn vector(rng: &mut Rng, reach: f32) -> Vec3 {
    [(); 3].map(|()| number(rng, -reach, reach)).into()
}

/// A constant, or the parameter that the test keeps changing from 0.2 to 1.
fn value(rng: &mut Rng) -> Value {
    if rng.bool() { Value::Parameter(0) } else { number(rng, 0.2, 1.0).into() }
}

/// Some have enough keys to be searched.
fn curve(rng: &mut Rng) -> Curve {
    let keys = rng.choice([2, 3, 6, 40]).unwrap();
    let curve = Curve::linear((0..keys).map(|key| (key as f32 / keys as f32, number(rng, 0.2, 1.0))));
    with(curve, |curve| curve.domain = rng.choice([Domain::Life, Domain::Age, Domain::Timeline]).unwrap())
}

const FEATURES: &[fn(&mut Emitter, &mut Pool, &mut Rng)] = &[
    |e, p, _| (e.fill, e.rate, p.capacity) = (false, 900.0.into(), None),
    |e, _, r| (e.shape_scale[1], e.scatter) = (value(r), number(r, 0.0, 1.0)),
    |e, _, r| (e.speed_offset, e.spread, e.velocity[0]) = (value(r), r.f32(), range(r, -2.0, 2.0)),
    |e, _, r| {
        (e.direction, e.inherit_velocity) = (Direction::cone_by_angle(vector(r, 1.0), value(r)), r.f32())
    },
    |_, p, r| p.space = r.choice([Space::Local, Space::Following]).unwrap(),
    |_, p, r| (p.drag, p.gravity_scale) = (value(r), value(r)),
    |_, p, r| {
        p.forces.push(Force::Attractor(Attractor::new(vector(r, 1.0) + Vec3::X * 9.0, number(r, -6.0, 6.0))))
    },
    |_, p, r| p.forces.push(Force::Random([(); 3].map(|()| range(r, -5.0, 5.0)))),
    |_, p, r| {
        p.forces.push(Force::Turbulence(with(
            Turbulence::new(vec![PlaneWave::new(vector(r, 4.0), vector(r, 1.0))]),
            |it| it.strength = curve(r),
        )))
    },
    |_, p, r| {
        p.drift = Some(with(Drift::default(), |it| {
            (it.linear, it.speed_curve, it.orbital, it.radial) = (vector(r, 1.0), curve(r), r.f32(), r.f32())
        }))
    },
    |_, p, r| {
        p.sways.push(with(Sway::new(vector(r, 0.5), with(curve(r), |it| it.domain = Domain::Age)), |it| {
            (it.tempo_range, it.amplitude_range) = (0.3, 0.4)
        }))
    },
    |_, p, _| p.wrap = Vec3::new(3.0, 0.0, 4.0),
    |_, p, r| {
        p.colliders.push(Collider::new(
            Solid::Plane { point: Vec3::NEG_Y * 1.5, normal: Vec3::Y + vector(r, 0.2) },
            if r.bool() { Response::Kill } else { Response::Bounce(0.5) },
        ))
    },
    |_, p, r| p.sink = Some(Sink::new(0, value(r))),
    |_, p, r| (p.look.growth, p.look.size_curve) = (range(r, 0.0, 1.0), curve(r)),
    |_, p, r| {
        p.look.height =
            Some(with(Extension::default(), |it| (it.size, it.curve) = (range(r, 0.1, 1.0), curve(r))))
    },
    |_, p, r| (p.look.turn_rate, p.look.turn_curve, p.look.spin) = (value(r), curve(r), range(r, -3.0, 3.0)),
    |_, p, r| {
        (p.look.takes_scale, p.look.takes_angle, p.look.align_to_launch) = (r.bool(), r.bool(), r.bool())
    },
    |_, p, r| (p.look.align_to_velocity, p.look.angle_curve) = (true, curve(r)),
    |_, p, r| p.look.stretch = Some(Stretch::new(1.0, r.f32())),
    |_, p, r| {
        (p.look.tints, p.look.takes_ambient) =
            ([(); 2].map(|()| Vec4::from([(); 4].map(|()| number(r, 0.2, 1.2)))), r.bool())
    },
    |_, p, r| {
        p.look.color = Curve::linear(
            (0..r.choice([3, 30]).unwrap()).map(|key| (key as f32 / 30.0, vector(r, 1.0).abs())),
        )
    },
    |_, p, r| {
        let mut ramp = || with(Ramp::new(value(r), value(r)), |it| it.middle = r.bool().then(|| value(r)));
        p.look.ramps = Some(with(Ramps::default(), |it| {
            (it.width, it.height, it.color) = (ramp(), ramp(), [(); 4].map(|()| ramp()))
        }));
    },
    |_, p, r| {
        p.draw.geometry = Geometry::Sprite(with(Sprite::default(), |it| it.columns = 9));
        p.look.flipbook =
            Some(with(Flipbook::new(7, r.choice([Playback::Loop, Playback::PingPong]).unwrap()), |it| {
                (it.pace, it.start) = (Pace::PerLife(2.3), FirstFrame::Random)
            }));
    },
    |_, p, r| {
        p.draw.geometry = Geometry::Sprite(with(Sprite::default(), |it| it.facing = Facing::streak(value(r))))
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
    assert!(seen.len() >= 20, "only {seen:?} were tried");
}
