//! What one camera sees, in order and in as few batches as will give that picture.

use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::{Add, Range, Sub};

use glam::{Mat4, Vec3};

use super::overlap::{Footprint, Tiles};
use super::{Bounds, Camera, DrawPass, Frustum, Item, Light, Primitive, SortKey};
use crate::base::fold;

/// How far back a draw looks for a batch with its key. It keeps the listing linear.
const MOST_CANDIDATES: usize = 8;

/// A number that stands for an image's pixels, for [`Item::batch_key`]. Work it out once, when the image is loaded.
pub fn content_id(width: u32, pixels: &[u8]) -> u64 {
    let (words, rest) = pixels.as_chunks();
    let words =
        words.iter().map(|&word| u64::from_le_bytes(word)).chain(rest.iter().map(|&byte| byte.into()));
    words.fold(fold(width.into(), pixels.len() as u64), fold)
}

/// What a [`DrawList`] is filled for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ViewOptions<'a> {
    /// What sprites face, and what everything is sorted for.
    pub camera: Camera,
    /// The pixels by which the renderer may widen any geometry. It starts as 0.
    pub margin: f32,
    /// The places of the host's own draws among the items, in rising order. No batch reaches across one.
    pub breaks: &'a [SortKey],
    /// Each item's section, by its index, for a host that places the items among its own draws itself. It replaces
    /// the `breaks`, and layers and ranks then count only within a section. An item that has none is left out.
    pub sections: Option<&'a [Option<u32>]>,
    /// Whether each sprite is one [`SpriteRecord`](super::SpriteRecord), in place of four vertices and six indices.
    pub sprite_records: bool,
    projection: Option<(Mat4, Frustum)>,
}

impl ViewOptions<'_> {
    /// `view_projection` takes the world to clip space, with depth from 0 to 1. Without it nothing is culled, and
    /// there are more batches, since any two items might overlap.
    pub fn new(camera: Camera, view_projection: Option<Mat4>) -> Self {
        let projection = view_projection.map(|matrix| (matrix, Frustum::new(matrix)));
        Self { camera, margin: 0.0, breaks: &[], sections: None, sprite_records: false, projection }
    }

    /// Whether any of an item may show.
    pub fn may_see(&self, item: &Item<'_>) -> bool {
        self.footprint(item).is_some()
    }

    /// The section that the host has given the item with this index, or 0 if it gives none.
    #[inline]
    fn given_section(&self, index: u32) -> Option<u32> {
        self.sections.map_or(Some(0), |sections| *sections.get(index as usize)?)
    }

    #[inline]
    fn footprint(&self, item: &Item<'_>) -> Option<Footprint> {
        let Some((matrix, frustum)) = &self.projection else { return Some(Footprint::ONE_TILE) };
        // Bounds leave out what is measured in pixels.
        let (Bounds { min, max }, trail) = (item.bounds(), item.draw().trail.as_ref());
        let pixels = self.margin.max(0.0) + trail.map_or(0.0, |trail| trail.pixel_width);
        let margin =
            pixels * self.camera.pixel_size_at(Vec3::select(self.camera.forward.cmpge(Vec3::ZERO), max, min));
        let bounds = Bounds { min: min - margin, max: max + margin };
        frustum.may_see(bounds).then(|| Footprint::of(bounds, matrix))
    }
}

/// A number of each thing that a [`Writer`](super::Writer) writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// The number of vertices.
    pub vertices: usize,
    /// The number of indices, three for each triangle.
    pub indices: usize,
    /// The number of sprite records.
    pub sprites: usize,
    /// The number of model records.
    pub models: usize,
    /// The number of shading records: one for each vertex or record of a pass that [is shaded](DrawPass::is_shaded).
    pub shading: usize,
}

impl Counts {
    /// What so many particles of an item take in one pass.
    #[inline]
    pub(super) fn of(item: &Item<'_>, pass: &DrawPass, particles: usize, sprite_records: bool) -> Self {
        let (none, each) = (Self::default(), |count: u32| particles.saturating_mul(count as usize));
        let quads = |quads: usize| Self { vertices: 4 * quads, indices: 6 * quads, ..none };
        let plain = match pass.primitive {
            _ if item.is_offloaded() => none,
            Primitive::Sprites if sprite_records => Self { sprites: particles, ..none },
            Primitive::Sprites => quads(particles),
            Primitive::Chain => quads(item.most_chain_quads()),
            Primitive::Trails { points } => {
                Self { vertices: each(4 * points.div_ceil(2)), indices: each(6 * (points - 1)), ..none }
            }
            Primitive::Models { .. } => Self { models: particles, ..none },
            Primitive::Ribbons => item.ribbon_counts(particles),
        };
        Self {
            shading: if pass.is_shaded() { plain.vertices + plain.sprites + plain.models } else { 0 },
            ..plain
        }
    }

    /// The room that [`Writer::write_pass`](super::Writer::write_pass) takes for one pass of a whole item.
    pub fn of_pass(item: &Item<'_>, pass: &DrawPass) -> Self {
        Self::of(item, pass, item.count(), false)
    }

    /// About the bytes of all of them, in units of 4.
    fn work(self) -> u64 {
        let records = 16 * (self.sprites as u64 + self.models as u64) + 28 * self.shading as u64;
        7 * self.vertices as u64 + self.indices as u64 + records
    }

    #[inline]
    fn zip(self, other: Self, with: fn(usize, usize) -> usize) -> Self {
        let (vertices, indices) = (with(self.vertices, other.vertices), with(self.indices, other.indices));
        Self {
            vertices,
            indices,
            sprites: with(self.sprites, other.sprites),
            models: with(self.models, other.models),
            shading: with(self.shading, other.shading),
        }
    }
}

impl Add for Counts {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, usize::saturating_add)
    }
}

impl Sub for Counts {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.zip(other, usize::saturating_sub)
    }
}

/// One pass of one item.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// Index into the items that the list was filled from.
    pub item: usize,
    /// Index into that item's [passes](Item::passes).
    pub pass: usize,
    /// What all the entries before it take.
    pub(super) start: Counts,
}

/// Entries that one draw call can take. The first has the material of all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Batch {
    /// The number of the view's [breaks](ViewOptions::breaks) that come before it, or the
    /// [section](ViewOptions::sections) that its items were given.
    pub section: usize,
    /// Indices into [`DrawList::entries`].
    pub entries: Range<usize>,
    /// Where its part of each buffer starts.
    pub first: Counts,
    /// The length of its part of each buffer. It has indices, or sprite records, or model records.
    pub count: Counts,
    /// The batch before it that has the same key.
    earlier: Option<u32>,
}

/// A share of the writing of a list. No two jobs write to the same place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawJob {
    /// Where its part of each buffer starts.
    pub first: Counts,
    /// The length of its part of each buffer.
    pub count: Counts,
    /// The entry and the run of it at which the job starts, and those at which the next one does.
    pub(super) runs: Range<(usize, usize)>,
}

/// The items that one camera sees, culled, ordered and merged into batches. Keep one for each view, since it reuses
/// its memory.
///
/// Items are drawn in the order of their [keys](Item::sort_key), except where that cannot show: where they do not
/// overlap on the screen, or have a blend mode that gives the same result in any order.
#[derive(Debug)]
pub struct DrawList {
    pub(super) camera: Camera,
    pub(super) sprite_records: bool,
    entries: Vec<Entry>,
    batches: Vec<Batch>,
    lights: Vec<Light>,
    total: Counts,
    /// For each item in view, its packed sort key above its index.
    order: Vec<u128>,
    footprints: Vec<Footprint>,
    tiles: Tiles,
    /// The entries in the order of their keys, each with its batch and its size.
    placed: Vec<(u32, Entry)>,
    /// The last batch of each key.
    latest: BTreeMap<u64, u32>,
}

impl Default for DrawList {
    fn default() -> Self {
        Self::new()
    }
}

impl DrawList {
    /// A list that draws nothing.
    pub fn new() -> Self {
        let camera = Camera::orthographic(Vec3::ZERO, Vec3::NEG_Z, Vec3::Y, 1.0, 1);
        let (entries, batches, lights, total, order, footprints, tiles, placed, latest) = Default::default();
        Self {
            camera,
            sprite_records: false,
            entries,
            batches,
            lights,
            total,
            order,
            footprints,
            tiles,
            placed,
            latest,
        }
    }

    /// Lists those of `items` that the camera may see. They may come from several worlds or frames.
    ///
    /// `key` gets an entry's item, and its indices. Entries with equal keys may share a batch. [`Item::batch_key`]
    /// gives one that suits most renderers.
    pub fn fill(
        &mut self,
        items: &[Item<'_>],
        options: &ViewOptions<'_>,
        mut key: impl FnMut(&Item<'_>, Entry) -> u64,
    ) {
        self.sort(items, options);
        self.merge(items, options, &mut key);
        self.lay_out();
    }

    fn sort(&mut self, items: &[Item<'_>], options: &ViewOptions<'_>) {
        (self.camera, self.sprite_records) = (options.camera, options.sprite_records);
        self.order.clear();
        self.footprints.clear();
        self.lights.clear();
        for (item, index) in items.iter().zip(0_u32..) {
            let shows = item.shows() && options.given_section(index).is_some();
            let footprint = if shows { options.footprint(item) } else { None };
            if footprint.is_some() {
                if item.is_lights() {
                    self.lights.extend(item.lights());
                }
                self.order.push(item.sort_key(&options.camera).packed() | u128::from(index));
            }
            self.footprints.push(footprint.unwrap_or(Footprint::ONE_TILE));
        }
        Light::rank(&mut self.lights, &options.camera);
        let section = |key: u128| options.given_section(key as u32);
        match options.sections {
            Some(_) => self.order.sort_unstable_by_key(|&key| (section(key), key)),
            None => self.order.sort_unstable(),
        }
        let owner = |item: &Item<'_>| (item.instance(), item.pool());
        // The items of one view come in this order already.
        if !items.is_sorted_by_key(owner) {
            for ties in self.order.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
                ties.sort_unstable_by_key(|&key| (section(key), owner(&items[key as u32 as usize]), key));
            }
        }
    }

    /// Adds each entry to the earliest batch with its key that it can join, or else to a new one.
    fn merge(
        &mut self,
        items: &[Item<'_>],
        options: &ViewOptions<'_>,
        key: &mut dyn FnMut(&Item<'_>, Entry) -> u64,
    ) {
        let Self { batches, placed, latest, tiles, .. } = self;
        tiles.clear(options.projection.is_some());
        batches.clear();
        placed.clear();
        // The keys stay from one frame to the next, so that a steady one allocates nothing.
        latest.retain(|_, batch| core::mem::replace(batch, u32::MAX) != u32::MAX);
        let (mut section, mut first_of_section) = (0, 0);
        let mut previous: Option<(_, Footprint, u32)> = None;
        for index in self.order.iter().map(|&key| key as u32 as usize) {
            let item = &items[index];
            let is_passed = |place: &&SortKey| **place <= item.sort_key(&options.camera);
            let own_section = match options.sections {
                Some(sections) => sections[index].unwrap_or(0) as usize,
                None => section + options.breaks[section..].iter().take_while(is_passed).count(),
            };
            if own_section != section {
                (section, first_of_section) = (own_section, batches.len() as u32);
            }
            for (number, pass) in item.passes().iter().enumerate() {
                let entry = Entry {
                    item: index,
                    pass: number,
                    start: Counts::of(item, pass, item.count(), options.sprite_records),
                };
                let buffer = match pass.primitive {
                    Primitive::Models { .. } => 1,
                    Primitive::Sprites if options.sprite_records => 2,
                    _ => 0,
                };
                let key = key(item, entry).wrapping_mul(3).wrapping_add(buffer);
                let (kind, own) = ((key, pass.commuting_blend(), section), &self.footprints[index]);
                // Like draws that follow each other in one place count as one, so a crowd marks its tiles once.
                let like = previous.as_ref().filter(|(before, ..)| *before == kind);
                let footprint = like.and_then(|(_, marked, _)| own.joined(marked)).unwrap_or(own.clone());
                // A draw that commutes with none is in a class of its own.
                let class = pass.commuting_blend().map_or(!(placed.len() as i32), |blend| blend as i32);
                let batch = match like {
                    Some((_, marked, batch)) if *marked == footprint => *batch,
                    _ => tiles.draw(&footprint, class, |floor| {
                        let latest = latest.entry(key).or_insert(u32::MAX);
                        batch_from(floor.max(first_of_section), latest, section, batches)
                    }),
                };
                let joined = &mut batches[batch as usize];
                (joined.entries.end, joined.count) = (joined.entries.end + 1, joined.count + entry.start);
                placed.push((batch, entry));
                previous = Some((kind, footprint, batch));
            }
        }
    }

    /// Puts the entries in the order of their batches, and gives each its place in the buffers.
    fn lay_out(&mut self) {
        let mut entries = 0;
        self.total = Counts::default();
        for batch in &mut self.batches {
            let len = batch.entries.end;
            (batch.entries, batch.first) = (entries..entries, self.total);
            (entries, self.total) = (entries + len, self.total + core::mem::take(&mut batch.count));
        }
        self.entries.resize(entries, Entry::default());
        for &(batch, entry) in &self.placed {
            let batch = &mut self.batches[batch as usize];
            self.entries[batch.entries.end] = Entry { start: batch.first + batch.count, ..entry };
            (batch.entries.end, batch.count) = (batch.entries.end + 1, batch.count + entry.start);
        }
    }

    /// The draw calls, in order.
    #[inline]
    pub fn batches(&self) -> &[Batch] {
        &self.batches
    }

    /// The passes of the items in view, batch by batch.
    #[inline]
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The lights of the items that may reach into the view. The [first few](Light::MOST_SHADING) are those that add the most.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// The room that the whole list takes in each buffer.
    pub fn total(&self) -> Counts {
        self.total
    }

    /// One of so many `jobs` of about equal size, which together write the whole list. `items` are those that it was
    /// filled from. A job whose `index` is too high writes nothing.
    pub fn job(&self, items: &[Item<'_>], index: usize, jobs: usize) -> DrawJob {
        let [(start, first), (end, after)] = [index, index.saturating_add(1)].map(|index| {
            if index >= jobs {
                return ((self.entries.len(), 0), self.total);
            }
            self.cut(items, (u128::from(self.total.work()) * index as u128 / jobs as u128) as u64)
        });
        DrawJob { first, count: after - first, runs: start..end }
    }

    /// The last entry and run before which there is no more than this much `work`, and what comes before those.
    fn cut(&self, items: &[Item<'_>], work: u64) -> ((usize, usize), Counts) {
        let Some(index) = self.entries.partition_point(|entry| entry.start.work() < work).checked_sub(1)
        else {
            return ((0, 0), Counts::default());
        };
        let Entry { item, pass, mut start } = self.entries[index];
        let (item, mut run) = (&items[item], 0);
        let pass = &item.passes()[pass];
        // The order of an item's particles can only be found for all of them at once.
        for columns in item.runs().filter(|_| !pass.is_sorted && !pass.is_joined) {
            let after = start + Counts::of(item, pass, columns.len(), self.sprite_records);
            if after.work() > work {
                break;
            }
            (start, run) = (after, run + 1);
        }
        ((index, run), start)
    }
}

/// The earliest batch from `floor` on that has some key, or else a new one. `latest` is the last with that key, if any.
#[inline]
fn batch_from(floor: u32, latest: &mut u32, section: usize, batches: &mut Vec<Batch>) -> u32 {
    let earlier = Some(*latest).filter(|&batch| batch != u32::MAX);
    let candidates = core::iter::successors(earlier, |&batch| batches[batch as usize].earlier);
    candidates.take(MOST_CANDIDATES).take_while(|&batch| batch >= floor).last().unwrap_or_else(|| {
        let (first, count) = Default::default();
        *latest = batches.len() as u32;
        batches.push(Batch { section, entries: 0..0, first, count, earlier });
        *latest
    })
}
