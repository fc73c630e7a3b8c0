//! Hashes of what a renderer would get, to the bit.

use emberlane::draw::{Colors, Columns, Item};
use emberlane::{Event, EventKind, World};

/// FNV-1a over words. The standard hasher may change between releases, and these are pinned.
struct Hasher(u64);

impl Hasher {
    fn new() -> Self {
        Self(0xCBF2_9CE4_8422_2325)
    }

    fn words(&mut self, words: &[u32]) {
        for &word in words {
            self.0 = (self.0 ^ u64::from(word)).wrapping_mul(0x0100_0000_01B3).rotate_left(23);
        }
    }

    fn floats(&mut self, floats: &[f32]) {
        self.words(bytemuck::cast_slice(floats));
    }
}

/// Every column that a run has, as bits.
pub fn all_columns<'a>(run: &Columns<'a>) -> Vec<&'a [u32]> {
    let mut floats = [run.position(), run.velocity(), [run.age(), run.life(), run.size()]].concat();
    floats.extend(run.angle().into_iter().chain(run.height()));
    floats.extend(run.depth().into_iter().chain(run.rotation().into_iter().flatten()));
    floats.extend(run.axis().into_iter().chain(run.tail()).flatten());
    let mut words = vec![run.id()];
    words.extend(run.frame());
    match run.color() {
        Colors::Rgba8(packed) => words.push(packed),
        Colors::Float(channels) => floats.extend(channels),
        other => panic!("{other:?} is not covered"),
    }
    words.extend(floats.into_iter().map(bytemuck::cast_slice::<f32, u32>));
    words
}

/// Covers the columns in their order of lanes, the trails and the bounds, but not the handles.
pub fn draw_hash<'a>(items: impl Iterator<Item = Item<'a>>) -> u64 {
    let mut hasher = Hasher::new();
    for item in items {
        hasher.words(&[item.pool() as u32, item.count() as u32]);
        hasher.floats(item.bounds().min.as_ref());
        hasher.floats(item.bounds().max.as_ref());
        item.runs().flat_map(|run| all_columns(&run)).for_each(|column| hasher.words(column));
        if item.draw().trail.is_some() {
            item.particles()
                .flat_map(|particle| item.trail(&particle))
                .for_each(|at| hasher.floats(at.as_ref()));
        }
    }
    hasher.0
}

/// Covers their order and their numbers, but not the handles.
pub fn event_hash(events: &[Event]) -> u64 {
    let mut hasher = Hasher::new();
    for &Event { position, kind, .. } in events {
        let (words, vectors) = match kind {
            EventKind::Finished => ([0, 0], vec![]),
            EventKind::Signal { signal, .. } => ([1, signal as u32], vec![position]),
            EventKind::Blast(blast) => {
                ([2, 0], vec![position, [blast.radius, blast.speed, blast.seconds].into()])
            }
            EventKind::Hit { pool, normal, velocity, .. } => {
                ([3, pool as u32], vec![position, normal, velocity])
            }
            EventKind::Birth { pool, particle, velocity, .. } => {
                ([4 + 3 * pool as u32, particle], vec![position, velocity])
            }
            EventKind::Death { pool, particle, velocity, collided, .. } => {
                ([5 + u32::from(collided) + 3 * pool as u32, particle], vec![position, velocity])
            }
            other => panic!("{other:?} is not covered"),
        };
        hasher.words(&words);
        vectors.iter().for_each(|vector| hasher.floats(vector.as_ref()));
    }
    hasher.0
}

/// All that can be seen of a world.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Digest {
    pub state: u64,
    pub drawn: u64,
    pub events: u64,
}

impl Digest {
    pub fn of(world: &World) -> Self {
        Self {
            state: world.state_hash(),
            drawn: draw_hash(world.view().items()),
            events: event_hash(world.events()),
        }
    }
}

/// As source code, ready to be pinned.
impl std::fmt::Debug for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { state, drawn, events } = self;
        write!(f, "Digest {{ state: {state:#018X}, drawn: {drawn:#018X}, events: {events:#018X} }}")
    }
}
