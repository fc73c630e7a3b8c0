//! Modules that the host supplies.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};

use emberlane::effect::{Custom, Space};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Batch, CompileOptions, Config, Effect, Module, Problem, Program, Serial, Spawn, World};

use crate::support::check::assert_near;
use crate::support::effects::{add_gravestones, burst, shot, stream};
use crate::support::modules::{LIFT, options};
use crate::support::rig::Rig;
use crate::support::with;

/// A module made of one closure, which also sees newborns.
#[derive(Clone)]
struct Pass<F>(F);

impl<F: Fn(Batch<'_>) + Send + Sync> Module for Pass<F> {
    fn born(&self, particles: Batch<'_>) {
        self.0(particles);
    }

    fn step(&self, particles: Batch<'_>) {
        self.0(particles);
    }
}

/// At (0, 0, 1), with `pass` as the last module of the first pool.
fn start(mut effect: Effect, pass: impl Fn(Batch<'_>) + Clone + Send + Sync + 'static) -> Rig {
    effect.pools[0].custom.push(Custom::new("pass", ""));
    let options =
        with(options(), |options| options.modules.register("pass", move |_| Some(Pass(pass.clone()))));
    let spawn = Spawn::with_transform(Affine3A::from_translation(Vec3::Z));
    Rig::start(&Program::compile_with(&effect, &options).unwrap(), &Config::default(), spawn)
}

#[test]
fn a_module_sees_each_particle_once_at_birth_and_once_in_each_later_substep() {
    for (space, origin) in [(Space::World, Vec3::Z), (Space::Local, Vec3::ZERO)] {
        let seen = Arc::new(Mutex::new(Vec::new()));
        let log = seen.clone();
        let mut rig = start(with(burst(10_001, 8.0), |effect| effect.pools[0].space = space), move |batch| {
            assert!(batch.origin == origin && batch.position[2].iter().all(|&z| z == origin.z));
            assert!(batch.life.iter().all(|&life| life == 8.0));
            let moments = batch.age.iter().map(|&age| {
                [age, batch.step, batch.time as f32].map(|seconds| (seconds * 1e3).round() as u32)
            });
            log.lock().unwrap().extend(batch.id.iter().copied().zip(moments));
        });
        let ids = rig.step(0.15).by_id().into_keys();
        let expected =
            ids.flat_map(|id| [[0, 0, 50], [50, 50, 100], [100, 50, 150]].map(|moment| (id, moment)));
        assert!(with(seen.lock().unwrap().clone(), |seen| seen.sort()).into_iter().eq(expected), "{space:?}");
    }
}

#[test]
fn modules_run_in_order_and_before_the_forces() {
    let effect = with(shot(Vec3::ZERO, Vec3::ZERO), |effect| {
        (effect.pools[0].custom, effect.pools[0].gravity) =
            (vec![Custom::new(LIFT, "20"), Custom::new("unknown", "")], (Vec3::Y * 200.0).into());
    });
    let mut rig =
        start(effect, |Batch { velocity: [_, up, _], .. }| up.iter_mut().for_each(|speed| *speed *= 2.0));
    assert_near(rig.run(2, 0.05).only().velocity.y, (10.0 + 1.0) * 2.0 + 10.0, 1e-4);
}

#[test]
fn a_newborn_flies_on_from_what_the_module_made_of_it() {
    let mut rig = start(stream(100.0, 8.0), |Batch { velocity: [across, _, _], .. }| across.fill(3.0));
    assert_eq!(rig.step(0.1).stats().live, 10);
    rig.particles().iter().for_each(|particle| assert_near(particle.position.x, 3.0 * particle.age, 1e-5));
}

#[test]
fn raising_the_age_ends_a_life_and_fires_its_links() {
    let mut rig = start(with(burst(100, 8.0), |effect| _ = add_gravestones(effect, 0)), |batch| {
        batch
            .age
            .iter_mut()
            .zip(batch.id)
            .filter(|(age, id)| **age > 0.0 && *id % 2 == 0)
            .for_each(|(age, _)| *age = 100.0);
    });
    let (even, odd): (Vec<_>, Vec<_>) = rig.step(0.05).by_id().into_keys().partition(|id| id % 2 == 0);
    assert!(rig.step(0.05).by_id().into_keys().eq(odd));
    assert_eq!(rig.pool(1).len(), even.len());
    assert!(rig.pool(1).iter().all(|mark| mark.age <= 0.05));
}

#[test]
fn a_module_can_refuse_its_data_and_a_later_one_takes_its_name() {
    let effect = with(stream(1.0, 1.0), |effect| effect.pools[0].custom.push(Custom::new(LIFT, "up")));
    let error = Program::compile_with(&effect, &options()).unwrap_err();
    assert_eq!((error.row, error.field, error.problem), (Some(("pools", 0)), "custom", Problem::Refused));
    let lenient =
        with(options(), |options| options.modules.register(LIFT, |_| Some(Pass(|_: Batch<'_>| ()))));
    assert!(
        [lenient, CompileOptions::default()]
            .iter()
            .all(|options| Program::compile_with(&effect, options).is_ok())
    );
}

#[test]
fn a_panic_in_a_module_reaches_the_caller_and_does_not_end_the_process() {
    let ways: [fn(&mut World); 3] = [
        |world| world.step(0.01),
        |world| world.step_on(0.01, &Serial),
        |world| world.begin(0.01).run_job(0),
    ];
    for step in ways {
        // Enough for several jobs.
        let mut rig = start(burst(40_000, 1.0), |_| resume_unwind(Box::new("the host's")));
        let panic = catch_unwind(AssertUnwindSafe(|| step(&mut rig.world))).unwrap_err();
        assert_eq!(panic.downcast_ref(), Some(&"the host's"));
    }
}
