//! What a world tells its host after a step.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use emberlane::{Event, EventKind, World};

use super::{EmberInstance, EmberWorld, Labels};
use crate::EMBER_NONE;
use crate::boundary::{EmberStatus, Outcome, Sized, guard, put};
use crate::math::EmberVec3;

/// What an event is. Skip the kinds that you do not know, since a later library may have more.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmberEventKind {
    /// None of the others.
    Other = 0,
    /// The instance's last particle has died and its emitters are spent.
    Finished = 1,
    /// A cue or a link has raised `signal`, such as a sound.
    Signal = 2,
    /// A volley has set off a blast.
    Blast = 3,
    /// A particle has hit a surface that reports.
    Hit = 4,
    /// A particle has entered a pool with a link that reports it.
    Birth = 5,
    /// Likewise, one has died.
    Death = 6,
}

/// Something that happened in a step. A field that its kind does not have is 0, or `EMBER_NONE` for an index.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberEvent {
    /// The same when a step is run again after a restore. Keep the recent ones, so as not to play a sound twice.
    pub id: u64,
    pub instance: EmberInstance,
    pub kind: EmberEventKind,
    /// In the world: where the particle or the blast was, or else the instance.
    pub position: EmberVec3,
    /// Signal: its index.
    pub signal: u32,
    /// Hit, birth and death: the index of the particle's pool.
    pub pool: u32,
    /// Hit, birth and death: the particle's id.
    pub particle: u32,
    /// Hit, birth and death: its velocity, before any hit.
    pub velocity: EmberVec3,
    /// Hit: the surface's, at unit length.
    pub normal: EmberVec3,
    /// Blast: the distance at which it has fallen to nothing.
    pub blast_radius: f32,
    /// Blast: its speed at the middle.
    pub blast_speed: f32,
    /// Blast: how long it blows.
    pub blast_seconds: f32,
    /// Death: whether it was in a collision, and not of age.
    pub collided: bool,
    /// The host's own pointer for the instance.
    pub user: *mut c_void,
}

impl EmberEvent {
    fn new(event: &Event, labels: &Labels) -> Self {
        let plain = Self {
            id: event.id,
            instance: labels.instance(event.instance),
            kind: EmberEventKind::Other,
            position: event.position.into(),
            signal: EMBER_NONE,
            pool: EMBER_NONE,
            particle: 0,
            velocity: EmberVec3::default(),
            normal: EmberVec3::default(),
            blast_radius: 0.0,
            blast_speed: 0.0,
            blast_seconds: 0.0,
            collided: false,
            user: labels.user(event.instance),
        };
        let of_particle = |kind, pool: usize, particle, velocity: emberlane::glam::Vec3| Self {
            kind,
            pool: pool as u32,
            particle,
            velocity: velocity.into(),
            ..plain
        };
        match event.kind {
            EventKind::Finished => Self { kind: EmberEventKind::Finished, ..plain },
            EventKind::Signal { signal, .. } => {
                Self { kind: EmberEventKind::Signal, signal: signal as u32, ..plain }
            }
            EventKind::Blast(blast) => Self {
                kind: EmberEventKind::Blast,
                blast_radius: blast.radius,
                blast_speed: blast.speed,
                blast_seconds: blast.seconds,
                ..plain
            },
            EventKind::Hit { pool, particle, velocity, normal, .. } => {
                Self { normal: normal.into(), ..of_particle(EmberEventKind::Hit, pool, particle, velocity) }
            }
            EventKind::Birth { pool, particle, velocity, .. } => {
                of_particle(EmberEventKind::Birth, pool, particle, velocity)
            }
            EventKind::Death { pool, particle, velocity, collided, .. } => {
                Self { collided, ..of_particle(EmberEventKind::Death, pool, particle, velocity) }
            }
            _ => plain,
        }
    }
}

/// Writes up to `capacity` of the last step's events to `out`, from number `first` on, and sets `count` to the
/// number written. `size` is that of one event. Their order does not depend on threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_events(
    world: EmberWorld,
    first: u32,
    out: *mut EmberEvent,
    size: usize,
    capacity: u32,
    count: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    // SAFETY: the header's rules for sized outputs and arrays.
    guard(|| unsafe { world.write_list((World::events, EmberEvent::new), first, out, size, capacity, count) })
}

impl EmberWorld {
    /// Writes up to `capacity` items of a `list`, from number `first` on, and sets `count` to the number written.
    ///
    /// # Safety
    /// `out` is null, or has `size` bytes for each of `capacity` items.
    pub(super) unsafe fn write_list<Item, T: Copy>(
        self,
        (list, convert): (impl Fn(&World) -> &[Item], impl Fn(&Item, &Labels) -> T),
        first: u32,
        out: *mut T,
        size: usize,
        capacity: u32,
        count: Option<&mut MaybeUninit<u32>>,
    ) -> Outcome {
        // SAFETY: the caller's promise.
        let out = (capacity > 0).then(|| unsafe { Sized::new(out, size) }).transpose()?;
        self.read_labelled(|world, labels| {
            let items = list(world).iter().skip(first as usize).take(capacity as usize);
            put(count, items.len() as u32)?;
            out.map_or(Ok(()), |out| out.write_all(items.map(|item| convert(item, labels))))
        })
    }
}
