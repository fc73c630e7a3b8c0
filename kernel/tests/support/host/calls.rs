//! Every call that a game can make, with any argument.

use emberlane::effect::Solid;
use emberlane::glam::{Affine3A, Vec3};
use emberlane::limits::MAX_STEP_SECONDS;
use emberlane::{Budget, Effect, Lod, Priority};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use crate::support::{FRAME, arbitrary, with};

#[derive(Clone, Copy, Debug)]
pub enum Call {
    Step {
        dt: f32,
        drawn: bool,
    },
    Spawn {
        program: usize,
        transform: Affine3A,
        fire_and_forget: bool,
    },
    Reserve {
        program: usize,
        instances: usize,
    },
    /// This program for the other.
    Swap(usize),
    Unload(usize),
    Budget(Budget),
    /// The rows of a height field and its transform, or no height field.
    Terrain(Option<([Vec3; 3], Affine3A)>),
    /// Whether later steps are lent a collision query.
    Query(bool),
    ShiftOrigin(Vec3),
    Trim,
    Surround {
        wind: Vec3,
        camera: Vec3,
        ground: Option<Vec3>,
    },
    Solids([Solid; 2]),
    /// Its middle, and its radius, speed and seconds.
    Blast(Vec3, Vec3),
    /// On one of the instances that were ever spawned, removed ones included.
    On(usize, InstanceCall),
}

#[derive(Clone, Copy, Debug)]
pub enum InstanceCall {
    Move(Affine3A),
    Teleport(Affine3A),
    Control(Vec3),
    Style {
        size: f32,
        tint: Vec3,
    },
    Pause(bool),
    Rank(Priority),
    Thin(Option<Lod>),
    /// Lets it sleep and hides it, or shows it.
    Sleep(bool),
    Seek(f32),
    Release,
    Grow {
        pool: usize,
        capacity: u32,
    },
    Play(usize),
    Signal(usize),
    Emit {
        emitter: usize,
        count: u32,
    },
    Set {
        parameter: usize,
        value: f32,
    },
    Bind {
        node: usize,
        transform: Option<Affine3A>,
    },
    Show(bool),
    RemoveParticle(usize),
    Stop,
    Clear,
    Restart,
    Remove,
}

fn vector() -> impl Strategy<Value = Vec3> {
    let illegal = select(vec![f32::NAN, f32::INFINITY, f32::MIN, 2e9]).prop_map(|y| Vec3::ONE.with_y(y));
    prop_oneof![20 => arbitrary::vector(), 1 => illegal]
}

fn transform() -> impl Strategy<Value = Affine3A> {
    prop_oneof![
        vector().prop_map(Affine3A::from_translation),
        vector().prop_map(Affine3A::from_scale),
        [vector(), vector(), vector(), vector()]
            .prop_map(|columns| Affine3A::from_cols_array_2d(&columns.map(Into::into))),
    ]
}

fn spawn() -> impl Strategy<Value = Call> {
    (0_usize..2, transform(), prop::bool::weighted(0.2))
        .prop_map(|(program, transform, fire_and_forget)| Call::Spawn { program, transform, fire_and_forget })
}

fn controls() -> BoxedStrategy<InstanceCall> {
    let factors = || prop_oneof![1 => vector(), 3 => vector().prop_map(Vec3::abs)];
    let sound = factors().prop_map(|v| Lod::new(v.x.min(v.y), v.x.max(v.y), (v.z * 0.25).min(1.0)));
    let lod = prop_oneof![5 => sound, 1 => vector().prop_map(|v| Lod::new(v.x, v.y, v.z))];
    prop_oneof![
        2 => (factors(), factors()).prop_map(|(size, tint)| InstanceCall::Style { size: size.y, tint }),
        1 => any::<bool>().prop_map(InstanceCall::Pause),
        1 => select(vec![Priority::Low, Priority::Normal, Priority::High]).prop_map(InstanceCall::Rank),
        2 => option::weighted(0.9, lod).prop_map(InstanceCall::Thin),
        3 => any::<bool>().prop_map(InstanceCall::Sleep),
        1 => prop_oneof![20 => 0.0_f32..0.5, 1 => vector().prop_map(|v| v.y)].prop_map(InstanceCall::Seek),
        1 => Just(InstanceCall::Release),
    ]
    .boxed()
}

fn housekeeping() -> BoxedStrategy<Call> {
    let limit = |most: u64| prop_oneof![2 => 0..most, 1 => Just(u64::MAX)];
    let share = prop_oneof![8 => 0.0_f32..=1.0, 1 => select(vec![0.0, 1e-40, -1.0, 2.0, f32::NAN])];
    let budget = (limit(150), limit(200_000), share).prop_map(|(particles, bytes, share)| {
        Call::Budget(with(Budget::new(particles, bytes), |budget| budget.low_share = share))
    });
    prop_oneof![
        4 => budget,
        2 => (0_usize..2, select(vec![0, 1, 3, usize::MAX]))
            .prop_map(|(program, instances)| Call::Reserve { program, instances }),
        3 => (0_usize..2).prop_map(Call::Swap),
        1 => (0_usize..2).prop_map(Call::Unload),
    ]
    .boxed()
}

fn scenery() -> BoxedStrategy<Call> {
    let underfoot =
        Affine3A::from_cols_array_2d(&[[3.0, 0.0, 0.0], [0.0, 0.2, 0.0], [0.0, 0.0, 3.0], [-3.0, 0.0, -3.0]]);
    let field = ([vector(), vector(), vector()], prop_oneof![Just(underfoot), transform()]);
    prop_oneof![2 => option::weighted(0.9, field).prop_map(Call::Terrain), 1 => any::<bool>().prop_map(Call::Query)]
        .boxed()
}

/// Some of the rows do not exist.
fn direction() -> BoxedStrategy<InstanceCall> {
    let (row, count) = (|| 0_usize..4, prop_oneof![4 => 0_u32..50, 1 => Just(u32::MAX)]);
    prop_oneof![
        1 => row().prop_map(InstanceCall::Play),
        1 => row().prop_map(InstanceCall::Signal),
        1 => (row(), count).prop_map(|(emitter, count)| InstanceCall::Emit { emitter, count }),
        2 => (row(), vector()).prop_map(|(parameter, value)| InstanceCall::Set { parameter, value: value.y }),
        2 => (row(), option::weighted(0.8, transform())).prop_map(|(node, transform)| InstanceCall::Bind { node, transform }),
        1 => any::<bool>().prop_map(InstanceCall::Show),
        1 => (0_usize..100).prop_map(InstanceCall::RemoveParticle),
    ]
    .boxed()
}

fn surroundings() -> BoxedStrategy<Call> {
    prop_oneof![
        (vector(), vector(), option::of(vector())).prop_map(|(wind, camera, ground)| Call::Surround {
            wind,
            camera,
            ground
        }),
        (arbitrary::solid(), arbitrary::solid()).prop_map(|solids| Call::Solids(solids.into())),
        (vector(), vector()).prop_map(|(center, blast)| Call::Blast(center, blast.abs())),
    ]
    .boxed()
}

pub fn call() -> impl Strategy<Value = Call> {
    let odd = vec![0.0, -1.0, f32::NAN, f32::INFINITY, 1e-40, 2e-9, 1e-6, 100.0, MAX_STEP_SECONDS, f32::MAX];
    let dt = prop_oneof![3 => Just(FRAME), 2 => 0.0_f32..0.3, 1 => select(odd)];
    let capacity = prop_oneof![4 => 0_u32..150, 1 => Just(u32::MAX)];
    let on_instance = prop_oneof![
        3 => transform().prop_map(InstanceCall::Move),
        1 => transform().prop_map(InstanceCall::Teleport),
        2 => prop_oneof![vector(), vector().prop_map(Vec3::abs)].prop_map(InstanceCall::Control),
        1 => (0_usize..4, capacity).prop_map(|(pool, capacity)| InstanceCall::Grow { pool, capacity }),
        3 => select(vec![InstanceCall::Stop, InstanceCall::Clear, InstanceCall::Restart, InstanceCall::Remove]),
    ];
    prop_oneof![
        22 => (dt, prop::bool::weighted(0.85)).prop_map(|(dt, drawn)| Call::Step { dt, drawn }),
        8 => (0_usize..8, on_instance).prop_map(|(instance, call)| Call::On(instance, call)),
        6 => (0_usize..8, direction()).prop_map(|(instance, call)| Call::On(instance, call)),
        6 => (0_usize..8, controls()).prop_map(|(instance, call)| Call::On(instance, call)),
        3 => surroundings(),
        3 => scenery(),
        2 => housekeeping(),
        3 => spawn(),
        1 => vector().prop_map(Call::ShiftOrigin),
        1 => Just(Call::Trim),
    ]
}

/// Some effects, and what a game does with them.
pub fn game() -> impl Strategy<Value = (Vec<Effect>, Vec<Call>)> {
    let calls = (spawn(), vec(call(), 1..60)).prop_map(|(first, rest)| [vec![first], rest].concat());
    (vec(arbitrary::effect(), 1..3), calls)
}
