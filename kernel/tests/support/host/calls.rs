//! A careless game: it makes any call, with any argument, in any order.

use emberlane::effect::{Blast, Solid};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::limits::MAX_STEP_SECONDS;
use emberlane::{Controls, Effect, Handle, Program, SimdLevel, Spawn, World, WorldError};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;

use super::rig::{items_of, world_with};
use super::{FRAME, arbitrary, modules, with};

#[derive(Clone, Copy, Debug)]
pub enum Call {
    Step {
        dt: f32,
        drawn: bool,
    },
    Spawn {
        program: usize,
        transform: Affine3A,
    },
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
    Grow { pool: usize, capacity: u32 },
    Play(usize),
    Signal(usize),
    Emit { emitter: usize, count: u32 },
    Set { parameter: usize, value: f32 },
    Bind { node: usize, transform: Option<Affine3A> },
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
    (0_usize..2, transform()).prop_map(|(program, transform)| Call::Spawn { program, transform })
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

fn call() -> impl Strategy<Value = Call> {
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
        16 => (dt, prop::bool::weighted(0.85)).prop_map(|(dt, drawn)| Call::Step { dt, drawn }),
        8 => (0_usize..8, on_instance).prop_map(|(instance, call)| Call::On(instance, call)),
        6 => (0_usize..8, direction()).prop_map(|(instance, call)| Call::On(instance, call)),
        3 => surroundings(),
        3 => spawn(),
        1 => vector().prop_map(Call::ShiftOrigin),
        1 => Just(Call::Trim),
    ]
}

/// Some effects, and what a game does with them.
pub fn game() -> impl Strategy<Value = (Vec<Effect>, Vec<Call>)> {
    let calls = (spawn(), vec(call(), 1..50)).prop_map(|(first, rest)| [vec![first], rest].concat());
    (vec(arbitrary::effect(), 1..3), calls)
}

pub struct Host {
    pub world: World,
    pub spawned: Vec<Handle>,
    removed: Vec<Handle>,
    programs: Vec<Program>,
}

impl Host {
    /// Effects that `compile` refuses are left out.
    pub fn new(effects: &[Effect], level: SimdLevel) -> Self {
        Self {
            world: world_with(|config| config.simd = Some(level)),
            spawned: Vec::new(),
            removed: Vec::new(),
            programs: effects
                .iter()
                .filter_map(|effect| Program::compile_with(effect, &modules::options()).ok())
                .collect(),
        }
    }

    pub fn call(&mut self, call: Call) -> Result<(), WorldError> {
        match call {
            Call::Step { dt, drawn: true } => self.world.step(dt),
            Call::Step { dt, drawn: false } => self.world.begin_undrawn(dt).finish(),
            Call::Spawn { program, transform } if !self.programs.is_empty() => {
                let program = &self.programs[program % self.programs.len()];
                self.spawned.push(self.world.spawn(program, Spawn::with_transform(transform))?);
            }
            Call::ShiftOrigin(offset) => self.world.shift_origin(offset)?,
            Call::Trim => self.world.trim(),
            Call::Surround { wind, camera, ground } => {
                self.world.set_environment(with(self.world.environment(), |environment| {
                    (environment.wind, environment.camera, environment.ground) = (wind, camera, ground);
                    environment.ambient = wind.abs().min(Vec3::ONE);
                }))?
            }
            Call::Solids([first, second]) => self.world.set_solids(&[(first, 1), (second, 2)])?,
            Call::Blast(center, Vec3 { x, y, z }) => self.world.blast(center, Blast::new(x, y, z))?,
            Call::On(instance, call) if !self.spawned.is_empty() => {
                let handle = self.spawned[instance % self.spawned.len()];
                let was_removed = self.removed.contains(&handle);
                let outcome = self.call_on(handle, call);
                assert!(outcome.is_err() || !was_removed, "{call:?} accepted a stale handle");
                assert!(outcome != Err(WorldError::StaleHandle) || was_removed, "{call:?} lost an instance");
                outcome?;
            }
            Call::Spawn { .. } | Call::On(..) => {}
        }
        Ok(())
    }

    fn call_on(&mut self, handle: Handle, call: InstanceCall) -> Result<(), WorldError> {
        let world = &mut self.world;
        match call {
            InstanceCall::Move(transform) => world.set_transform(handle, transform),
            InstanceCall::Teleport(transform) => world.teleport(handle, transform),
            InstanceCall::Control(values) => world.set_controls(
                handle,
                with(Controls::default(), |c| {
                    (c.rate, c.speed, c.playback) = values.into();
                    c.bursts = values.y.abs();
                }),
            ),
            InstanceCall::Grow { pool, capacity } => world.grow(handle, pool, capacity),
            InstanceCall::Play(clip) => world.play(handle, clip),
            InstanceCall::Signal(signal) => world.signal(handle, signal),
            InstanceCall::Emit { emitter, count } => world.emit(handle, emitter, count),
            InstanceCall::Set { parameter, value } => world.set_parameter(handle, parameter, value),
            InstanceCall::Bind { node, transform } => world.bind_node(handle, node, transform),
            InstanceCall::Show(visible) => world.set_visible(handle, visible),
            InstanceCall::RemoveParticle(number) => {
                let particles = items_of(world, handle)
                    .flat_map(|item| item.particles().map(move |p| (item.pool(), p.id)));
                let (pool, id) = particles.take(number + 1).last().unwrap_or((0, 0));
                world.remove_particle(handle, pool, id).map(drop)
            }
            InstanceCall::Stop => world.stop(handle),
            InstanceCall::Clear => world.clear(handle),
            InstanceCall::Restart => world.restart(handle),
            InstanceCall::Remove => world.remove(handle).map(|()| self.removed.push(handle)),
        }
    }
}
