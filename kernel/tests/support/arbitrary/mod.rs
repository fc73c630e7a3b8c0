//! Arbitrary effects. Most of their numbers are ordinary; the rest lie at the edges of what is legal.

mod dice;
mod expressions;
pub mod parts;

use std::fmt::Debug;

use emberlane::Effect;
use emberlane::effect::{
    Action, Axes, Burst, Collider, Curve, Direction, Emitter, Expr, Facing, FirstFrame, Flipbook, FrameRate,
    Geometry, Interval, Key, Link, Look, Order, Playback, Pool, Repeat, Response, Segment, Shape, Solid,
    Space, Trail, Trigger, Variable,
};
use emberlane::glam::Vec3;
use emberlane::limits::{MAX_CELLS, MAX_MAGNITUDE, MIN_MAGNITUDE, MIN_SECONDS};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::effects::{add_model, add_pool, link, scatter, sprite};
use super::with;
use crate::support::formulas::{attractor, changing, variable};

const POOLS: usize = 3;
const EDGES: [f32; 10] = [0.0, 0.0, 1.0, 1e-40, 1e-20, MIN_MAGNITUDE, 3e-9, 1e-5, 1e5, MAX_MAGNITUDE];

pub fn number() -> BoxedStrategy<f32> {
    let edge = (select(&EDGES[..]), select(vec![1.0, -1.0])).prop_map(|(edge, sign)| edge * sign);
    prop_oneof![2 => -4.0_f32..4.0, 1 => edge].boxed()
}

fn magnitude() -> impl Strategy<Value = f32> {
    number().prop_map(f32::abs)
}

fn seconds() -> impl Strategy<Value = f32> {
    magnitude().prop_map(|seconds| (seconds * 0.25).max(MIN_SECONDS))
}

pub fn vector() -> BoxedStrategy<Vec3> {
    let special = select(vec![Vec3::ZERO, Vec3::Y, Vec3::splat(MIN_MAGNITUDE), Vec3::splat(MAX_MAGNITUDE)]);
    prop_oneof![4 => [number(), number(), number()].prop_map(Vec3::from), 1 => special].boxed()
}

fn interval<S: Strategy<Value = f32>>(end: fn() -> S) -> impl Strategy<Value = Interval> {
    (end(), end()).prop_map(|(min, max)| Interval::new(min, max))
}

fn count() -> impl Strategy<Value = u32> {
    prop_oneof![8 => 0_u32..40, 1 => Just(u32::MAX)]
}

/// A curve of any form, with times and values from these strategies, and the clock that it is read at.
pub fn curve<T: Copy + Debug + 'static>(
    time: impl Strategy<Value = f32> + Clone + 'static,
    value: impl Strategy<Value = T> + Clone + 'static,
) -> BoxedStrategy<(Curve<T>, Variable)> {
    let cubic = (value.clone(), value.clone()).prop_map(|(first, second)| Segment::Cubic(first, second));
    let segment = prop_oneof![3 => Just(Segment::Linear), 1 => Just(Segment::Hold), 1 => cubic];
    let key =
        (time, value, segment).prop_map(|(time, value, segment)| Key::with_segment(time, value, segment));
    let keys = prop_oneof![4 => vec(key.clone(), 1..6), 1 => vec(key, 40..60)];
    let clock = select(vec![Variable::T, Variable::Age, Variable::Timeline]);
    (keys, clock, select(vec![Repeat::Hold, Repeat::Loop]))
        .prop_map(|(mut keys, clock, repeat)| {
            keys.sort_by(|a, b| a.time.total_cmp(&b.time));
            (with(Curve::new(keys), |curve| curve.repeat = repeat), clock)
        })
        .boxed()
}

fn flipbook(
    frames: impl Strategy<Value = u32>,
    cycles: impl Strategy<Value = f32>,
) -> impl Strategy<Value = Flipbook> {
    let playback = select(vec![Playback::Once, Playback::Loop, Playback::PingPong]);
    (frames, playback, cycles, any::<bool>()).prop_map(|(frames, playback, cycles, random_start)| {
        with(Flipbook::new(frames, playback), |book| {
            (book.rate, book.start) = (
                FrameRate::PerLife(cycles.into()),
                if random_start { FirstFrame::Random } else { FirstFrame::Same },
            )
        })
    })
}

fn shape() -> impl Strategy<Value = Shape> {
    prop_oneof![
        Just(Shape::Point),
        interval(magnitude).prop_map(|radius| Shape::Sphere { radius: radius.into() }),
        (vector(), interval(magnitude), number()).prop_map(|(axis, radius, length)| Shape::Cylinder {
            axis: axis.into(),
            radius: radius.into(),
            length: length.into()
        }),
        vector().prop_map(|half_extents| Shape::Box { half_extents: half_extents.into() }),
        (vector(), vector())
            .prop_map(|(inner, outer)| Shape::BoxFaces { inner: inner.into(), outer: outer.into() }),
        vec(vector(), 0..5).prop_map(Shape::Polyline),
    ]
}

fn emitter() -> impl Strategy<Value = Emitter> {
    let direction = prop_oneof![
        vector().prop_map(Direction::along),
        (vector(), number()).prop_map(|(axis, angle)| Direction::cone(axis, angle)),
        Just(Direction::Outward),
    ];
    let burst =
        (prop_oneof![Just(0.0), magnitude()], count()).prop_map(|(time, count)| Burst::new(time, count));
    let timing = (
        prop_oneof![magnitude(), 20.0_f32..400.0].prop_map(Into::into),
        vec(burst, 0..3),
        prop::bool::weighted(0.15),
    );
    (timing, shape(), direction, interval(number), number()).prop_map(
        |(timing, shape, direction, speed, inherit)| {
            with(Emitter::new(0), |emitter| {
                (emitter.rate, emitter.bursts, emitter.fill) = timing;
                (emitter.shape, emitter.direction) = (shape, direction);
                (emitter.speed, emitter.inherit_velocity) = (speed.into(), inherit);
            })
        },
    )
}

/// The forces that have operations of their own.
#[derive(Clone, Copy, Debug)]
pub enum Force {
    Constant(Vec3),
    Attractor { center: Vec3, strength: f32 },
    Waves { strength: f32, frequency: f32, rates: [Vec3; 2] },
}

impl Force {
    pub fn sum(forces: &[Self]) -> Expr<Vec3> {
        Expr::sum(forces.iter().map(|&force| match force {
            Self::Constant(acceleration) => acceleration.into(),
            Self::Attractor { center, strength } => attractor(center, strength),
            Self::Waves { strength, frequency, rates: [sine, cosine] } => {
                Expr::waves(strength, frequency, sine, cosine)
            }
        }))
    }
}

/// A force of any kind, made of values from these strategies.
pub fn force(number: BoxedStrategy<f32>, vector: BoxedStrategy<Vec3>) -> impl Strategy<Value = Force> {
    let pull =
        (vector.clone(), number.clone()).prop_map(|(center, strength)| Force::Attractor { center, strength });
    let waves = (number.clone(), number, [vector.clone(), vector.clone()])
        .prop_map(|(strength, frequency, rates)| Force::Waves { strength, frequency, rates });
    prop_oneof![vector.prop_map(Force::Constant), pull, waves]
}

pub fn solid() -> impl Strategy<Value = Solid> {
    prop_oneof![
        (vector(), vector()).prop_map(|(point, normal)| Solid::Plane { point, normal }),
        (vector(), magnitude()).prop_map(|(center, radius)| Solid::Sphere { center, radius }),
        (vector(), vector()).prop_map(|(center, half)| Solid::Box { center, half_extents: half.abs() }),
        (vector(), vector(), magnitude(), magnitude()).prop_map(|(center, axis, radius, half_height)| {
            Solid::Cylinder { center, axis, radius, half_height }
        }),
    ]
}

fn collider() -> impl Strategy<Value = Collider> {
    let bounce = number().prop_map(|share| Response::Bounce(share.into()));
    let response = prop_oneof![1 => Just(Response::Kill), 3 => bounce];
    (solid(), response, any::<bool>()).prop_map(|(solid, response, inverted)| {
        with(Collider::new(solid, response), |collider| collider.inverted = inverted)
    })
}

fn look() -> impl Strategy<Value = Look> {
    let curves = (curve(number(), number()), curve(number(), vector()), curve(number(), number()));
    let flipbook = option::of(flipbook(select(vec![1, 2, 6, MAX_CELLS]), magnitude()));
    let ranges = (interval(number), interval(number), interval(number));
    (ranges, option::weighted(0.8, curves), flipbook, any::<bool>()).prop_map(
        |((size, angle, spin), curves, flipbook, aligned)| {
            with(Look::default(), |look| {
                let heading = if aligned { Expr::heading() } else { 0.0.into() };
                (look.size, look.angle, look.flipbook) =
                    (size.into(), Expr::sum([changing(angle, spin), heading]), flipbook);
                if let Some((factor, color, alpha)) = curves {
                    look.size = (Expr::<f32>::from(size) * Expr::curve(factor.0, variable(factor.1))).into();
                    look.color = Expr::gradient(color.0, variable(color.1)).into();
                    look.alpha = Expr::curve(alpha.0, variable(alpha.1));
                }
            })
        },
    )
}

fn quad() -> impl Strategy<Value = Geometry> {
    let facing = select(vec![Facing::Camera, Facing::PlaneXy]);
    (facing, vector(), vector(), vector()).prop_map(|(facing, extent, pivot, shift)| {
        sprite(|sprite| {
            (sprite.facing, sprite.shift) = (facing, shift);
            (sprite.extent, sprite.pivot) = (extent.truncate(), pivot.truncate());
        })
    })
}

fn pool() -> impl Strategy<Value = Pool> {
    let existence = (0_u32..70, option::weighted(0.9, interval(seconds)));
    let motion = (
        vector().prop_map(Into::into),
        magnitude().prop_map(Into::into),
        vec(force(number(), vector()), 0..3).prop_map(|forces| Force::sum(&forces)),
        vec(collider(), 0..3),
    );
    let trail =
        option::weighted(0.3, (2_u32..6, seconds()).prop_map(|(points, span)| Trail::new(points, span)));
    let order = select(vec![Order::Unsorted, Order::BackToFront, Order::OldestFirst]);
    (existence, motion, look(), (quad(), trail, order)).prop_map(|((capacity, life), motion, look, draw)| {
        with(Pool::default(), |pool| {
            (pool.capacity, pool.life, pool.look) = (Some(capacity), life.map(Into::into), look);
            (pool.gravity, pool.drag, pool.step.force, pool.colliders) = motion;
            (pool.draw.geometry, pool.draw.trail, pool.draw.order) = draw;
        })
    })
}

fn any_link() -> impl Strategy<Value = Link> {
    let probability = prop_oneof![Just(1.0), number()];
    (0..POOLS, 0..POOLS, any::<bool>(), count(), number(), probability).prop_map(
        |(from, to, on_birth, count, inherit, probability)| {
            // Links on birth only lead onward, so they form no cycle.
            let trigger = if on_birth && from < to { Trigger::Birth } else { Trigger::Death };
            with(link(from, trigger, to, count, inherit), |link| link.probability = probability)
        },
    )
}

fn plain_effect() -> impl Strategy<Value = Effect> {
    let prewarm = prop_oneof![3 => Just(0.0), 1 => seconds()];
    let timing = (seconds(), any::<bool>(), prewarm, prop_oneof![Just(0.05), seconds()]);
    let frame = (select(vec![Space::World, Space::Local]), select(vec![Axes::Y_UP, Axes::SCREEN]));
    let tables = (vec((emitter(), pool()), 1..=POOLS), vec(any_link(), 0..4));
    (timing, frame, tables, option::weighted(0.2, vector())).prop_map(|(timing, (space, axes), (rows, links), tumble)| {
        with(Effect::default(), |effect| {
            (effect.duration, effect.looping, effect.prewarm, effect.max_substep) = timing;
            effect.axes = axes;
            for (index, (emitter, pool)) in rows.into_iter().enumerate() {
                effect.emitters.push(with(emitter, |emitter| emitter.pool = index));
                effect.pools.push(with(pool, |pool| pool.space = space));
            }
            let exists = |link: &Link| {
                matches!(link.action, Action::Emit { emitter, .. } if emitter.max(link.pool) < effect.pools.len())
            };
            effect.links = links.into_iter().filter(exists).collect();
            if let Some(tumble) = tumble {
                effect.pools[0].draw.geometry = add_model(effect, tumble);
            }
        })
    })
}

/// Three busy pools with ordinary numbers, in which a part has particles to act on.
fn tame_effect() -> Effect {
    with(Effect::default(), |effect| {
        for pool in 0..POOLS {
            add_pool(effect, 1.0);
            let (emitter, pool) = (&mut effect.emitters[pool], &mut effect.pools[pool]);
            scatter(emitter, 1.0, Interval::new(0.0, 5.0));
            (emitter.rate, emitter.bursts) = (100.0.into(), vec![Burst::new(0.0, 5)]);
            (pool.capacity, pool.life, pool.gravity) =
                (Some(40), Some(Interval::new(0.01, 0.3).into()), Vec3::NEG_Y.into());
        }
    })
}

/// An effect to add [`parts`] to.
pub fn base_effect() -> impl Strategy<Value = Effect> {
    prop_oneof![Just(tame_effect()), plain_effect()]
}

pub fn effect() -> impl Strategy<Value = Effect> {
    let part = (0..parts::PARTS.len(), any::<u32>()).no_shrink();
    let parts = prop_oneof![1 => Just(Vec::new()), 4 => vec(part, 0..40)];
    (base_effect(), parts).prop_map(|(effect, parts)| parts::add_parts(effect, &parts))
}
