//! The objects behind handles.
//!
//! A handle is a number that is never given out twice, so no use of a stale one can reach freed memory.
//! Nothing waits for an object: a call that cannot have it at once is refused, which turns a data race or a call
//! from a callback into an error.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock, TryLockError};

use super::status::Failed;
use super::{EmberStatus, Outcome, fail};

/// Shared by all kinds of object, so that a handle of one kind is stale as any other.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

pub struct Registry<T> {
    noun: &'static str,
    objects: RwLock<BTreeMap<u64, Arc<Object<T>>>>,
}

pub struct Object<T> {
    noun: &'static str,
    /// With the number of times that it has been open to change. `None` once it is destroyed.
    state: RwLock<Option<(T, u64)>>,
}

impl<T> Registry<T> {
    pub const fn new(noun: &'static str) -> Self {
        Self { noun, objects: RwLock::new(BTreeMap::new()) }
    }

    pub fn add(&self, value: T) -> u64 {
        let object = Arc::new(Object { noun: self.noun, state: RwLock::new(Some((value, 0))) });
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        self.objects.write().unwrap_or_else(PoisonError::into_inner).insert(id, object);
        id
    }

    pub fn get(&self, id: u64) -> Outcome<Arc<Object<T>>> {
        let objects = self.objects.read().unwrap_or_else(PoisonError::into_inner);
        objects.get(&id).cloned().ok_or_else(|| gone(self.noun))
    }

    pub fn read<R>(&self, id: u64, call: impl FnOnce(&T) -> Outcome<R>) -> Outcome<R> {
        self.get(id)?.read(|value, _| call(value))
    }

    pub fn write<R>(&self, id: u64, call: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
        let object = self.get(id)?;
        let mut state = object.state.try_write().map_err(|error| object.refusal(&error))?;
        let (value, revision) = state.as_mut().ok_or_else(|| gone(self.noun))?;
        *revision += 1;
        call(value)
    }

    /// Takes an object out, if `allow` agrees or a panic has spoilt it. The caller drops it, with no lock held.
    pub fn remove(&self, id: u64, allow: impl FnOnce(&T) -> Outcome) -> Outcome<T> {
        let object = self.get(id)?;
        let mut state = match object.state.try_write() {
            Ok(state) => state.as_ref().map_or(Ok(()), |(value, _)| allow(value)).map(|()| state)?,
            Err(TryLockError::Poisoned(spoilt)) => spoilt.into_inner(),
            Err(error) => return Err(object.refusal(&error)),
        };
        let (value, _) = state.take().ok_or_else(|| gone(self.noun))?;
        remove_from(&self.objects, id);
        Ok(value)
    }

    pub fn destroy(&self, id: u64) -> Outcome {
        self.remove(id, |_| Ok(())).map(drop)
    }
}

/// An empty map keeps a node, which a host that counts its memory at exit would take for a leak.
pub fn remove_from<K: Ord, V>(map: &RwLock<BTreeMap<K, V>>, key: K) {
    let mut map = map.write().unwrap_or_else(PoisonError::into_inner);
    map.remove(&key);
    if map.is_empty() {
        *map = BTreeMap::new();
    }
}

impl<T> Object<T> {
    /// `call` also gets a revision, which stays the same only while nothing can have changed the object.
    pub fn read<R>(&self, call: impl FnOnce(&T, u64) -> Outcome<R>) -> Outcome<R> {
        let state = self.state.try_read().map_err(|error| self.refusal(&error))?;
        let (value, revision) = state.as_ref().ok_or_else(|| gone(self.noun))?;
        call(value, *revision)
    }

    fn refusal<G>(&self, error: &TryLockError<G>) -> Failed {
        let (status, cause) = match error {
            TryLockError::WouldBlock => (EmberStatus::Busy, "is in use by another call"),
            TryLockError::Poisoned(_) => (EmberStatus::Internal, "was spoilt by an earlier bug"),
        };
        fail(status, format_args!("the {} {cause}", self.noun))
    }
}

fn gone(noun: &str) -> Failed {
    fail(EmberStatus::StaleHandle, format_args!("the {noun} has been destroyed, or never existed"))
}
