//! The lock on an object behind a handle.
//!
//! A call that cannot have an object at once is refused, which turns a data race or a call from a hook into an error.
//! Two rules keep a thread that only looks at a world from making its step fail: a change waits for those who read, and
//! from a step's beginning to its end all other calls are refused without touching the lock.

use core::cell::UnsafeCell;
use core::sync::atomic::{AtomicU32, Ordering};

use super::platform::{pause, with_field, with_thread};
use super::status::Failed;
use super::{EmberStatus, Outcome, fail};

/// A kind of object that has handles.
pub trait Kind {
    const NOUN: &'static str;
    /// Whether a change waits for readers. Were it true of two kinds, calls that take both could wait for each other.
    const WAITS: bool = false;

    /// Whether a step has begun and not finished.
    fn is_in_step(&self) -> bool {
        false
    }
}

/// Who asks for an object.
#[derive(Clone, Copy, PartialEq)]
pub enum Caller {
    Ordinary,
    /// One who may have it in a step: a job, or the call that finishes the step.
    Step,
}

/// Someone changes the object, or waits to.
const WRITING: u32 = 1 << 31;
const IN_STEP: u32 = 1 << 30;
/// A change has panicked.
const SPOILT: u32 = 1 << 29;
/// The bits that count readers.
const READERS: u32 = SPOILT - 1;

pub struct Object<T> {
    state: AtomicU32,
    /// With the number of times that it has been open to change. `None` once it is destroyed.
    value: UnsafeCell<Option<(T, u64)>>,
}

// SAFETY: `state` gives the value either to any number of readers or to one writer.
unsafe impl<T: Send + Sync> Sync for Object<T> {}

struct Reading<'a>(&'a AtomicU32);

impl Drop for Reading<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::Release);
    }
}

/// Leaves the state as its second field.
struct Writing<'a>(&'a AtomicU32, u32);

impl Drop for Writing<'_> {
    fn drop(&mut self) {
        self.0.store(self.1, Ordering::Release);
    }
}

impl<T: Kind> Object<T> {
    pub fn new(value: T) -> Self {
        Self { state: AtomicU32::new(0), value: UnsafeCell::new(Some((value, 0))) }
    }

    /// `call` also gets a revision, which stays the same only while nothing can have changed the object.
    pub fn read<R>(&self, caller: Caller, call: impl FnOnce(&T, u64) -> Outcome<R>) -> Outcome<R> {
        let barred = caller.barred_by() | SPOILT;
        self.enter(|state| (state & barred == 0).then_some(state + 1))?;
        let _reading = Reading(&self.state);
        // SAFETY: nobody writes while we are counted as a reader.
        let (value, revision) = unsafe { &*self.value.get() }.as_ref().ok_or_else(gone::<T>)?;
        with_field(|thread| &thread.is_reading, true, || call(value, *revision))
    }

    pub fn write<R>(&self, caller: Caller, call: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
        self.exclusively(caller.barred_by() | SPOILT, |held, _| {
            let (value, revision) = held.as_mut().ok_or_else(gone::<T>)?;
            *revision += 1;
            call(value)
        })
    }

    /// Takes the value out for good, if `allow` agrees or a panic has spoilt it.
    pub fn take(&self, allow: impl FnOnce(&T) -> Outcome) -> Outcome<T> {
        self.exclusively(WRITING, |held, is_spoilt| {
            held.as_ref().filter(|_| !is_spoilt).map_or(Ok(()), |(value, _)| allow(value))?;
            held.take().map(|(value, _)| value).ok_or_else(gone::<T>)
        })
    }

    /// `call` is also told whether the value is spoilt.
    fn exclusively<R>(
        &self,
        barred: u32,
        call: impl FnOnce(&mut Option<(T, u64)>, bool) -> Outcome<R>,
    ) -> Outcome<R> {
        // A step's readers are its jobs, and to finish it before they have returned is a mistake.
        let may_wait =
            |state| T::WAITS && state & IN_STEP == 0 && !with_thread(|thread| thread.is_reading.get());
        let is_free = |state| state & barred == 0 && (state & READERS == 0 || may_wait(state));
        let before = self.enter(|state| is_free(state).then_some(state | WRITING))?;
        let mut rounds = 0_u32;
        while self.state.load(Ordering::Acquire) & READERS != 0 {
            pause(rounds);
            rounds = rounds.saturating_add(1);
        }

        let mut writing = Writing(&self.state, SPOILT);
        // SAFETY: the readers have left, and `WRITING` keeps everyone else out.
        let held = unsafe { &mut *self.value.get() };
        let outcome = call(held, before & SPOILT != 0);
        let is_in_step = held.as_ref().is_some_and(|(value, _)| value.is_in_step());
        writing.1 = if is_in_step { IN_STEP } else { 0 };
        outcome
    }

    /// Changes the state, unless `change` refuses, and returns what it was.
    fn enter(&self, change: impl FnMut(u32) -> Option<u32>) -> Outcome<u32> {
        self.state.fetch_update(Ordering::Acquire, Ordering::Relaxed, change).map_err(|state| {
            let (status, cause) = if state & SPOILT != 0 {
                (EmberStatus::Internal, "was spoilt by an earlier bug")
            } else if state & (IN_STEP | WRITING) == IN_STEP {
                (EmberStatus::Busy, "is in a step, until its jobs have returned and `ember_world_finish` has")
            } else {
                (EmberStatus::Busy, "is in use by another call")
            };
            fail(status, format_args!("the {} {cause}", T::NOUN))
        })
    }
}

impl Caller {
    fn barred_by(self) -> u32 {
        if self == Self::Step { WRITING } else { WRITING | IN_STEP }
    }
}

pub fn gone<T: Kind>() -> Failed {
    fail(EmberStatus::StaleHandle, format_args!("the {} has been destroyed, or never existed", T::NOUN))
}
