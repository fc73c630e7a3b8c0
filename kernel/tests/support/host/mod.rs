//! A careless game: it makes any call, with any argument, in any order.

mod calls;

use emberlane::effect::Blast;
use emberlane::glam::Vec3;
use emberlane::{Effect, Handle, HeightField, Program, SimdLevel, Spawn, World, WorldError};

pub use calls::*;

use super::invariants::assert_sound;
use super::physics::Nonsense;
use super::rig::{items_of, world_with};
use super::{modules, with};

pub struct Host {
    pub world: World,
    pub spawned: Vec<Handle>,
    pub programs: Vec<Program>,
    /// For each of `spawned`.
    fates: Vec<Fate>,
    has_query: bool,
}

/// What the game expects of a handle.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    FreesItself,
    Removed,
}

impl Host {
    /// Effects that `compile` refuses are left out.
    pub fn new(effects: &[Effect], level: SimdLevel) -> Self {
        // A save tells programs apart by their effects alone.
        let named =
            effects.iter().zip('a'..).map(|(effect, name)| with(effect.clone(), |e| e.name.push(name)));
        Self {
            world: world_with(|config| config.simd = Some(level)),
            spawned: Vec::new(),
            programs: named
                .filter_map(|effect| Program::compile_with(&effect, &modules::options()).ok())
                .collect(),
            fates: Vec::new(),
            has_query: false,
        }
    }

    /// Takes over all that `other` knows outside its world.
    pub fn recall(&mut self, other: &Self) {
        (self.spawned, self.fates, self.has_query) =
            (other.spawned.clone(), other.fates.clone(), other.has_query);
    }

    pub fn call(&mut self, call: Call) -> Result<(), WorldError> {
        let program = |number: usize| self.programs[number % self.programs.len()].clone();
        match call {
            _ if self.programs.is_empty() => {}
            Call::Step { dt, drawn } => self.step(dt, drawn),
            Call::Spawn { program: number, transform, fire_and_forget } => {
                let spawn =
                    with(Spawn::with_transform(transform), |spawn| spawn.fire_and_forget = fire_and_forget);
                self.spawned.push(self.world.spawn(&program(number), spawn)?);
                self.fates.push(if fire_and_forget { Fate::FreesItself } else { Fate::Kept });
            }
            Call::Reserve { program: number, instances } => {
                self.world.reserve(&program(number), instances)?
            }
            Call::Swap(number) => _ = self.world.swap_program(&program(number), &program(number + 1))?,
            Call::Unload(number) => {
                let program = program(number);
                self.expect_removal(|world, handle, _| world.program(handle) == Ok(&program));
                self.world.unload(&program);
            }
            Call::Budget(budget) => self.world.set_budget(budget)?,
            Call::Terrain(None) => self.world.set_height_fields(&[])?,
            Call::Terrain(Some((rows, transform))) => {
                let field = HeightField::new(rows.map(|row| row.to_array()).concat(), 3, transform)?;
                self.world.set_height_fields(&[field.on_layers(2)])?;
            }
            Call::Query(lent) => self.has_query = lent,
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
            Call::On(..) if self.spawned.is_empty() => {}
            Call::On(instance, call) => {
                let instance = instance % self.spawned.len();
                let outcome = call_on(&mut self.world, self.spawned[instance], call);
                let was_removed = self.fates[instance] == Fate::Removed;
                assert!(outcome.is_err() || !was_removed, "{call:?} accepted a stale handle");
                assert!(outcome != Err(WorldError::StaleHandle) || was_removed, "{call:?} lost an instance");
                outcome?;
                match call {
                    InstanceCall::Remove => self.fates[instance] = Fate::Removed,
                    InstanceCall::Release => self.fates[instance] = Fate::FreesItself,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Also checks that the world is sound afterward, and unchanged if the call was refused.
    pub fn call_and_check(&mut self, call: Call) -> Result<(), WorldError> {
        let (before, outcome) = (self.world.state_hash(), self.call(call));
        match (outcome, call) {
            // Pools may have grown part of the way.
            (Ok(()), _) | (Err(WorldError::OverBudget { .. }), Call::On(..)) => {}
            (Err(error), _) => {
                assert_eq!(self.world.state_hash(), before, "{call:?} changed the world despite: {error}")
            }
        }
        assert_sound(&self.world);
        outcome
    }

    /// For a test that then steps the world itself.
    pub fn expect_step(&mut self) {
        self.expect_removal(|world, handle, fate| {
            fate == Fate::FreesItself && world.is_finished(handle) == Ok(true)
        });
    }

    fn step(&mut self, dt: f32, drawn: bool) {
        self.expect_step();
        let step = if drawn { self.world.begin(dt) } else { self.world.begin_undrawn(dt) };
        if self.has_query { step.against(&Nonsense) } else { step }.finish();
    }

    fn expect_removal(&mut self, is_doomed: impl Fn(&World, Handle, Fate) -> bool) {
        for (&handle, fate) in self.spawned.iter().zip(&mut self.fates) {
            if is_doomed(&self.world, handle, *fate) {
                *fate = Fate::Removed;
            }
        }
    }
}

fn call_on(world: &mut World, handle: Handle, call: InstanceCall) -> Result<(), WorldError> {
    match call {
        InstanceCall::Move(transform) => world.set_transform(handle, transform),
        InstanceCall::Teleport(transform) => world.teleport(handle, transform),
        InstanceCall::Control(values) => world.adjust(handle, |c| {
            (c.rate, c.speed, c.playback) = values.into();
            c.bursts = values.y.abs();
        }),
        InstanceCall::Style { size, tint } => {
            world.adjust(handle, |c| (c.size, c.tint) = (size, tint.extend(tint.x)))
        }
        InstanceCall::Pause(paused) => world.adjust(handle, |c| c.paused = paused),
        InstanceCall::Rank(priority) => world.adjust(handle, |c| c.priority = priority),
        InstanceCall::Thin(lod) => world.adjust(handle, |c| c.lod = lod),
        InstanceCall::Sleep(sleeps) => {
            world.adjust(handle, |c| c.sleeps_unseen = true).and_then(|()| world.set_visible(handle, !sleeps))
        }
        InstanceCall::Seek(seconds) => world.seek(handle, seconds),
        InstanceCall::Grow { pool, capacity } => world.grow(handle, pool, capacity),
        InstanceCall::Play(clip) => world.play(handle, clip),
        InstanceCall::Signal(signal) => world.signal(handle, signal),
        InstanceCall::Emit { emitter, count } => world.emit(handle, emitter, count),
        InstanceCall::Set { parameter, value } => world.set_parameter(handle, parameter, value),
        InstanceCall::Bind { node, transform } => world.bind_node(handle, node, transform),
        InstanceCall::Show(visible) => world.set_visible(handle, visible),
        InstanceCall::RemoveParticle(number) => {
            let particles =
                items_of(world, handle).flat_map(|item| item.particles().map(move |p| (item.pool(), p.id)));
            let (pool, id) = particles.take(number + 1).last().unwrap_or((0, 0));
            world.remove_particle(handle, pool, id).map(drop)
        }
        InstanceCall::Stop => world.stop(handle),
        InstanceCall::Release => world.release(handle),
        InstanceCall::Clear => world.clear(handle),
        InstanceCall::Restart => world.restart(handle),
        InstanceCall::Remove => world.remove(handle),
    }
}
