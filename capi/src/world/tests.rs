//! Steps that outlast a call, and the host's hooks. Unlike the C programs, these can run under Miri.

use std::ffi::c_void;
use std::ptr::{self, null};
use std::sync::Barrier;
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering};
use std::vec::Vec;
use std::{slice, thread, vec};

use emberlane::effect::{Burst, Emitter, Obstruction, Pool, Surface};
use emberlane::{Effect, Spawn};

use super::hooks::{EmberJobFn, EmberSweeps};
use super::instance::ember_instance_spawn;
use super::rollback::{ember_world_load, ember_world_save};
use super::*;
use crate::boundary::Def;
use crate::program::{EmberProgram, ember_program_destroy, ember_program_load_baked};
use crate::tests::{new_world, output};

/// Enough for a job of its own.
const PARTICLES: u32 = if cfg!(miri) { 20 } else { 8000 };
const JOBS: u32 = 4;
const FRAME: f32 = 1.0 / 60.0;

/// One burst of particles that run into the host's solids.
pub fn burst(count: u32) -> Effect {
    let (mut effect, mut emitter, mut pool) = (Effect::default(), Emitter::new(0), Pool::default());
    emitter.bursts.push(Burst::new(0.0, count));
    pool.surfaces.push(Surface::new(Obstruction::Solids(1)));
    (effect.emitters, effect.pools, effect.looping) = (vec![emitter], vec![pool], false);
    effect
}

/// Spawns programs that share no page.
fn crowd(world: EmberWorld) -> EmberWorld {
    for _ in 0..JOBS {
        let program = emberlane::Program::compile(&burst(PARTICLES)).unwrap();
        world.write(|world| Ok(world.spawn(&program, Spawn::default())?)).unwrap();
    }
    world
}

fn hash_and_destroy(world: EmberWorld) -> u64 {
    let hash = output(|out| ember_world_state_hash(world, out));
    assert_eq!(ember_world_destroy(world), EmberStatus::Ok);
    hash
}

fn hash_after_a_step(world: EmberWorld) -> u64 {
    assert_eq!(ember_world_step(world, FRAME, 0), EmberStatus::Ok);
    hash_and_destroy(world)
}

#[test]
fn the_hosts_threads_run_a_step_that_has_begun() {
    let world = crowd(new_world());
    let jobs = output(|out| ember_world_begin(world, FRAME, 0, out));
    assert_eq!((jobs, ember_world_destroy(world)), (JOBS, EmberStatus::Busy));
    thread::scope(|scope| {
        for first in [0, 2] {
            let run = move |job| assert_eq!(ember_world_run_job(world, job), EmberStatus::Ok);
            scope.spawn(move || (first..jobs).for_each(run));
        }
    });
    assert_eq!(ember_world_finish(world), EmberStatus::Ok);
    assert_eq!(hash_and_destroy(world), hash_after_a_step(crowd(new_world())));
}

#[test]
fn a_step_waits_for_a_reader_and_keeps_out_the_next() {
    let (world, reading) = (crowd(new_world()), &Barrier::new(2));
    thread::scope(|scope| {
        let reader = scope.spawn(move || {
            world.read(|held| {
                reading.wait();
                while world.read(|_| Ok(())).is_ok() {
                    thread::yield_now();
                }
                Ok(held.time())
            })
        });
        reading.wait();
        assert_eq!(ember_world_step(world, FRAME, 0), EmberStatus::Ok);
        assert_eq!(reader.join().unwrap().unwrap(), 0.0);
    });
    assert_eq!(hash_and_destroy(world), hash_after_a_step(crowd(new_world())));
}

/// Gives each job a thread, and counts them in `user`.
unsafe extern "C" fn run_jobs(user: *mut c_void, count: u32, job: EmberJobFn, context: *mut c_void) {
    let context = AtomicPtr::new(context);
    // SAFETY: `user` is a counter that outlasts the world.
    unsafe { &*user.cast::<AtomicU32>() }.fetch_add(count, Ordering::Relaxed);
    // SAFETY: it gets its context back before we return.
    let run = &|index| unsafe { job.unwrap()(context.load(Ordering::Relaxed), index) };
    thread::scope(|scope| (0..count).for_each(|index| _ = scope.spawn(move || run(index))));
}

/// Finds no contact, and counts the sweeps in `user`.
unsafe extern "C" fn sweep(user: *mut c_void, sweeps: *const EmberSweeps) {
    // SAFETY: `user` is a counter that outlasts the world, and each column has `count` numbers.
    unsafe {
        let EmberSweeps { count, fraction, .. } = *sweeps;
        slice::from_raw_parts_mut(fraction, count as usize).fill(1.0);
        (*user.cast::<AtomicU32>()).fetch_add(count, Ordering::Relaxed);
    }
}

#[test]
fn a_step_calls_the_hosts_job_system_and_collision_world() {
    let counters = [0, 0].map(AtomicU32::new);
    let [run_jobs_user, sweep_user] =
        counters.each_ref().map(|counter| ptr::from_ref(counter).cast_mut().cast());
    let def = EmberWorldDef {
        size: size_of::<EmberWorldDef>() as u32,
        run_jobs: Some(run_jobs),
        run_jobs_user,
        sweep: Some(sweep),
        sweep_user,
        ..Def::defaults()
    };
    // SAFETY: the def is whole, and its hooks are as the header says.
    let world = crowd(output(|out| unsafe { ember_world_create(&def, out) }));
    assert_eq!(hash_after_a_step(world), hash_after_a_step(crowd(new_world())));
    assert_eq!(counters.map(AtomicU32::into_inner), [JOBS, JOBS * PARTICLES]);
}

/// Copies the bytes into the `Vec` at `user`.
unsafe extern "C" fn keep(user: *mut c_void, bytes: *const u8, length: usize) {
    // SAFETY: the caller lends us both.
    unsafe { (*user.cast::<Vec<u8>>()).extend(slice::from_raw_parts(bytes, length)) }
}

#[test]
fn a_baked_effect_and_a_save_cross_the_boundary() {
    let (baked, mut save) = (emberlane_native::bake(&burst(3)), Vec::<u8>::new());
    // The later world has a tag, which its save starts with.
    let (other, world) = (new_world(), new_world());
    // SAFETY: null defs are allowed, and each array has the length that is given.
    unsafe {
        let program: EmberProgram =
            output(|out| ember_program_load_baked(baked.as_ptr(), baked.len(), null(), out));
        output(|out| ember_instance_spawn(world, program, null(), out));
        assert_eq!(ember_world_save(world, Some(keep), (&raw mut save).cast()), EmberStatus::Ok);
        for byte in 0..16 {
            save[byte] ^= 1;
            assert_eq!(ember_world_load(other, save.as_ptr(), save.len(), &program, 1), EmberStatus::BadSave);
            save[byte] ^= 1;
        }
        assert_eq!(ember_world_load(other, save.as_ptr(), save.len(), &program, 1), EmberStatus::Ok);
        let mut in_rust = emberlane::World::new();
        in_rust.load(&save, &[emberlane::Program::compile(&burst(3)).unwrap()]).unwrap();
        assert_eq!(in_rust.instances().count(), 1);
        assert_eq!(ember_program_destroy(program), EmberStatus::Ok);
    }
    assert_eq!(hash_after_a_step(other), hash_after_a_step(world));
}
