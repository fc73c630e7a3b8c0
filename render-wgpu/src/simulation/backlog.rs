//! The sub-steps that a world has asked for and the GPU has not been sent, as `lane.wgsl` reads them.

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use emberlane::offload::{Births, Recipe, Substep};

/// The number of waiting sub-steps at which they are sent without waiting for a frame.
pub(super) const LONGEST_BACKLOG: usize = 64;

/// The bits of [`Header::flags`], with their names in the shader.
pub(super) const FLAGS: [(&str, u32); 4] =
    [("STARTS_EMPTY", 1), ("REPLACES", 2), ("STAGGERS", 4), ("DRAWS", DRAWS)];
const DRAWS: u32 = 8;

/// The part of a sub-step's record that comes before its values.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    shift: [f32; 3],
    seconds: f32,
    flags: u32,
    first_id: u32,
    id_stride: u32,
    filled_lanes: u32,
}

const HEADER_WORDS: usize = size_of::<Header>() / 4;

/// The length of a record's list of births. WGSL has no empty arrays.
pub(super) fn birth_slots(recipe: &Recipe) -> usize {
    recipe.most_births().max(1)
}

#[derive(Clone)]
pub(super) struct Backlog {
    /// The waiting sub-steps, as one record every `stride` words.
    words: Vec<u32>,
    record_words: usize,
    stride: usize,
    /// Sub-steps that have been sent so far.
    sent: u64,
    /// Serial numbers that fills from empty have taken. The shader counts the others.
    numbered: u32,
}

impl Backlog {
    pub fn new(recipe: &Recipe, limits: &wgpu::Limits) -> Self {
        let record_words = HEADER_WORDS
            + recipe.value_count().next_multiple_of(4)
            + birth_slots(recipe) * size_of::<Births>() / 4;
        let stride = record_words.next_multiple_of(limits.min_uniform_buffer_offset_alignment as usize / 4);
        Self { words: Vec::new(), record_words, stride, sent: 0, numbered: 0 }
    }

    pub fn record_bytes(&self) -> usize {
        4 * self.record_words
    }

    /// The bytes from one record to the next.
    pub fn stride(&self) -> usize {
        4 * self.stride
    }

    pub fn len(&self) -> usize {
        self.words.len() / self.stride
    }

    /// Adds a sub-step, and returns the number of sub-steps that there have been in all.
    pub fn push(&mut self, substep: &Substep<'_>) -> u64 {
        let &Substep {
            values,
            starts_empty,
            shift,
            seconds,
            replaces,
            filled_lanes,
            staggers,
            id_stride,
            ..
        } = substep;
        if substep.renumbers {
            self.numbered = 0;
        }
        let first_id = substep.first_id.wrapping_add(self.numbered.wrapping_mul(id_stride));
        if starts_empty {
            self.numbered = self.numbered.wrapping_add(filled_lanes);
        }
        let set = [starts_empty, replaces, staggers].into_iter().zip(FLAGS);
        let flags = set.map(|(is_set, (_, bit))| u32::from(is_set) * bit).sum();
        let header = Header { shift: shift.into(), seconds, flags, first_id, id_stride, filled_lanes };

        let end = self.words.len() + self.stride;
        self.words.extend(cast_slice::<u8, u32>(bytes_of(&header)).iter().chain(cast_slice(values)));
        self.words.resize(self.words.len().next_multiple_of(4), 0);
        self.words.extend(cast_slice::<_, u32>(substep.births));
        self.words.resize(end, 0);
        self.sent + self.len() as u64
    }

    /// Gives `send` the records up to sub-step `mark`, if any. Only the last fills the draw columns.
    pub fn take(&mut self, mark: u64, send: impl FnOnce(&[u8])) {
        let count = mark.saturating_sub(self.sent).min(self.len() as u64) as usize;
        let Some(last) = count.checked_sub(1) else { return };
        self.words[last * self.stride + std::mem::offset_of!(Header, flags) / 4] |= DRAWS;
        send(cast_slice(&self.words[..count * self.stride]));
        self.words.drain(..count * self.stride);
        self.sent += count as u64;
    }
}
