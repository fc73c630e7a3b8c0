//! The objects behind handles.
//!
//! A handle is a number that is never given out twice, so no use of a stale one can reach freed memory.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;

use super::lock::{Caller, Kind, Object, gone};
use super::platform::RwLock;
use super::spare::{out_of_memory, with_spare};
use super::{Outcome, allocator};

/// Shared by all kinds of object, so that a handle of one kind is stale as any other. Not every target has a 64-bit
/// atomic.
static LAST_ID: RwLock<u64> = RwLock::new(0);

pub struct Registry<T>(RwLock<BTreeMap<u64, Arc<Object<T>>>>);

impl<T: Kind> Registry<T> {
    pub const fn new() -> Self {
        Self(RwLock::new(BTreeMap::new()))
    }

    /// Adds what `make` makes, which is told its number. If the allocator refuses any of it, it is dropped again.
    pub fn add(&self, make: impl FnOnce(u64) -> Outcome<T>) -> Outcome<u64> {
        allocator::check_set()?;
        let id = {
            let mut last = LAST_ID.write();
            *last += 1;
            *last
        };
        let (added, has_borrowed) = with_spare(|| {
            let object = Arc::new(Object::new(make(id)?));
            self.0.write().insert(id, object);
            Ok(id)
        });
        if has_borrowed {
            remove_from(&self.0, id);
            return out_of_memory();
        }
        added
    }

    pub fn get(&self, id: u64) -> Outcome<Arc<Object<T>>> {
        self.0.read().get(&id).cloned().ok_or_else(gone::<T>)
    }

    pub fn read<R>(&self, id: u64, call: impl FnOnce(&T) -> Outcome<R>) -> Outcome<R> {
        self.get(id)?.read(Caller::Ordinary, |value, _| call(value))
    }

    pub fn write<R>(&self, id: u64, call: impl FnOnce(&mut T) -> Outcome<R>) -> Outcome<R> {
        self.get(id)?.write(Caller::Ordinary, call)
    }

    /// Drops an object, with no lock held, if `allow` agrees or a panic has spoilt it.
    pub fn destroy_if(&self, id: u64, allow: impl FnOnce(&T) -> Outcome) -> Outcome {
        let _value = self.get(id)?.take(allow)?;
        remove_from(&self.0, id);
        Ok(())
    }

    pub fn destroy(&self, id: u64) -> Outcome {
        self.destroy_if(id, |_| Ok(()))
    }
}

/// An empty map keeps a node, which a host that counts its memory at exit would take for a leak.
pub fn remove_from<K: Ord, V>(map: &RwLock<BTreeMap<K, V>>, key: K) -> Option<V> {
    let mut map = map.write();
    let removed = map.remove(&key);
    if map.is_empty() {
        *map = BTreeMap::new();
    }
    removed
}
