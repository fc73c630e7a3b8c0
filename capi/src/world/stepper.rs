//! A world together with the [`Step`] that borrows it, from `ember_world_begin` to `ember_world_finish`.

use alloc::boxed::Box;
use core::mem::ManuallyDrop;
use core::ptr::NonNull;

use emberlane::{Step, World};

use super::Labels;
use super::hooks::Hooks;
use crate::boundary::{EmberStatus, Kind, Outcome, fail};
use crate::program::names::no_such;

pub struct Stepper {
    /// While there is one, it has the only reference to the world. It is never dropped, since that would run it.
    step: Option<ManuallyDrop<Step<'static>>>,
    /// Boxes, as raw pointers so that moving a stepper does not assert that nothing borrows from them.
    world: NonNull<World>,
    hooks: NonNull<Hooks>,
    labels: Labels,
}

const _: () = {
    const fn is_shared<T: Send + Sync>() {}
    is_shared::<(World, Hooks, Labels, Step<'static>)>();
};
// SAFETY: it owns what it points to, all of which is `Send` and `Sync`, as checked above.
unsafe impl Send for Stepper {}
// SAFETY: likewise.
unsafe impl Sync for Stepper {}

impl Kind for Stepper {
    const NOUN: &'static str = "world";
    const WAITS: bool = true;

    fn is_in_step(&self) -> bool {
        self.step.is_some() && !self.hooks().is_spoilt()
    }
}

impl Stepper {
    pub fn new(world: World, hooks: Hooks, labels: Labels) -> Self {
        Self {
            step: None,
            world: Box::leak(Box::new(world)).into(),
            hooks: Box::leak(Box::new(hooks)).into(),
            labels,
        }
    }

    fn hooks(&self) -> &Hooks {
        // SAFETY: they last as long as we do, and are only ever shared.
        unsafe { self.hooks.as_ref() }
    }

    fn check_unspoilt(&self) -> Outcome {
        if self.hooks().is_spoilt() {
            return Err(fail(EmberStatus::Internal, "the world was spoilt by a bug in one of its jobs"));
        }
        Ok(())
    }

    fn check_idle(&self) -> Outcome {
        self.check_unspoilt()?;
        match self.step {
            Some(_) => Err(fail(EmberStatus::Busy, "the world is in a step, until `ember_world_finish`")),
            None => Ok(()),
        }
    }

    pub fn may_be_dropped(&self) -> Outcome {
        if self.hooks().is_spoilt() { Ok(()) } else { self.check_idle() }
    }

    pub fn world(&self) -> Outcome<(&World, &Labels)> {
        // SAFETY: there is no step, so the reference follows from ours.
        self.check_idle().map(|()| (unsafe { self.world.as_ref() }, &self.labels))
    }

    pub fn world_mut(&mut self) -> Outcome<(&mut World, &mut Labels)> {
        // SAFETY: likewise.
        self.check_idle().map(|()| (unsafe { self.world.as_mut() }, &mut self.labels))
    }

    pub fn step(&mut self, dt: f32, draws: bool) -> Outcome {
        let jobs = self.begin(dt, draws)? as u32;
        // Left to `finish`, these would have no zones of their own.
        if self.hooks().has_zones() && (jobs == 1 || !self.hooks().has_executor()) {
            (0..jobs).try_for_each(|job| self.run_job(job))?;
        }
        self.finish()
    }

    /// Returns the number of jobs.
    pub fn begin(&mut self, dt: f32, draws: bool) -> Outcome<usize> {
        self.check_idle()?;
        // SAFETY: there is no step, and only the new one keeps these references. It is used while we last.
        let (world, hooks) = unsafe { (self.world.as_mut(), self.hooks.as_ref()) };
        let step = hooks
            .zone(c"emberlane plan", move || if draws { world.begin(dt) } else { world.begin_undrawn(dt) });
        let step = if hooks.has_collision() { step.against(hooks) } else { step };
        Ok(self.step.insert(ManuallyDrop::new(step)).jobs())
    }

    pub fn run_job(&self, job: u32) -> Outcome {
        let step = self.step.as_ref().ok_or_else(not_begun)?;
        if job as usize >= step.jobs() {
            return Err(no_such("job", job, step.jobs()));
        }
        self.hooks().job(|| step.run_job(job as usize));
        self.check_unspoilt()
    }

    pub fn finish(&mut self) -> Outcome {
        self.check_unspoilt()?;
        let step = ManuallyDrop::into_inner(self.step.take().ok_or_else(not_begun)?);
        let hooks = self.hooks();
        hooks.zone(c"emberlane finish", || {
            if hooks.has_executor() { step.finish_on(hooks) } else { step.finish() }
        });
        self.check_unspoilt()
    }
}

fn not_begun() -> crate::boundary::status::Failed {
    fail(EmberStatus::OutOfOrder, "no step has begun")
}

impl Drop for Stepper {
    fn drop(&mut self) {
        self.step = None;
        // SAFETY: they are the boxes of `new`, and nothing borrows from them any more.
        drop(unsafe { (Box::from_raw(self.world.as_ptr()), Box::from_raw(self.hooks.as_ptr())) });
    }
}
