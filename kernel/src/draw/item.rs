//! One pool of one instance.

use core::fmt;
use core::ops::Range;

use glam::{Affine3A, Vec3, Vec4};

use super::{Columns, Primitive, Shading};
use crate::base::{Handle, fold};
use crate::compile::{DrawPass, Program};
use crate::effect::{Draw, Facing};
use crate::ops::TrailPhase;
use crate::sim::{OffloadedView, Pages, SlabRef};
use crate::storage::{Column, Extent, LANES, Layout, Vector};

/// The live particles of one pool of one instance, with all that is needed to draw them.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub(super) program: &'a Program,
    pub(super) header: Header,
    pub(super) runs: Runs<'a>,
}

/// The part of an item that borrows nothing.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub instance: Handle,
    pub pool: usize,
    pub len: usize,
    pub extent: Extent,
    pub transform: Affine3A,
    /// Whether `transform` is known to be the identity.
    pub is_in_world: bool,
    /// The instance's position in the world.
    pub anchor: Vec3,
    /// The pool's rank, with the Y of its node if that counts.
    pub rank: f32,
    /// In the world: the X and Y axes of a sprite's node, the ends of a chain, or the nodes that a ribbon lies between.
    pub from_nodes: [Vec3; 2],
    pub trail: TrailPhase,
    pub playback: f32,
    pub lead: f32,
}

#[derive(Clone, Copy)]
pub(super) enum Runs<'a> {
    /// The usual case, in which reading the particles takes no look at the world's pages.
    One(Columns<'a>),
    Slabs {
        pages: &'a Pages,
        slabs: &'a [SlabRef],
    },
    /// A frame's copy. Each run is a table, whose range starts at its first word and is as long as the run.
    Copied {
        vectors: &'a [Vector],
        runs: &'a [Range<usize>],
        omitted: u32,
    },
    Offloaded(&'a OffloadedView),
}

/// The place of a particle in one [`Item`]. It holds until the next step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ParticleIndex {
    /// The index of the particle's run in [`Item::runs`].
    pub run: u32,
    /// The particle's index in the slices of its run.
    pub lane: u32,
}

/// One particle's columns gathered together, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Particle {
    /// The particle's place in its item.
    pub index: ParticleIndex,
    /// A random number that stays with the particle: see [`Columns::id`].
    pub id: u32,
    /// Where the particle is drawn, in world space.
    pub position: Vec3,
    /// The velocity in units a second. For a local pool, the instance's own motion is not part of it.
    pub velocity: Vec3,
    /// Seconds since birth.
    pub age: f32,
    /// The age at which the particle's life ends, in seconds.
    pub life: f32,
    /// The factor on the geometry, before the item's transform.
    pub size: f32,
    /// The factor on a sprite's height or a model's Y, which for most pools is `size`.
    pub height: f32,
    /// The factor on a model's Z, which for most pools is `size`.
    pub depth: f32,
    /// The particle's angle, in radians.
    pub angle: f32,
    /// Radians about the geometry's own X, Y and Z, as Rx · Ry · Rz, before `angle` turns it.
    pub rotation: Vec3,
    /// Straight-alpha RGBA in the effect's colour space.
    pub color: Vec4,
    /// The flipbook frame.
    pub frame: u32,
    /// The frame that `frame` fades into, if the material blends frames. Otherwise it is `frame`.
    pub next_frame: u32,
    /// The share of the way to `next_frame`, from 0 to 1.
    pub frame_share: f32,
}

impl Particle {
    /// The factors on a model's X, Y and Z: `size`, `height` and `depth`.
    #[inline]
    pub fn scale(&self) -> Vec3 {
        Vec3::new(self.size, self.height, self.depth)
    }
}

impl<'a> Item<'a> {
    /// The instance that the item belongs to.
    #[inline]
    pub fn instance(&self) -> Handle {
        self.header.instance
    }

    /// The instance's program, whose effect has the textures, meshes, axes and colour space.
    #[inline]
    pub fn program(&self) -> &'a Program {
        self.program
    }

    /// The index of the pool in the effect.
    #[inline]
    pub fn pool(&self) -> usize {
        self.header.pool
    }

    /// The pool's geometry, material and order.
    #[inline]
    pub fn draw(&self) -> &'a Draw {
        self.program.compiled().draw(self.header.pool)
    }

    /// The ways in which its particles are drawn, in order. A pool that is hidden or is lights has none, but for a trail.
    pub fn passes(&self) -> &'a [DrawPass] {
        self.program.passes(self.header.pool)
    }

    /// A key for [`DrawList::fill`](super::DrawList::fill) that is equal for passes with the same material, sampling
    /// and mesh. `texture` gives a number that stands for the pixels of the effect's texture with an index, such as
    /// their [`content_id`](super::content_id).
    #[inline]
    pub fn batch_key(&self, pass: &DrawPass, texture: impl FnMut(usize) -> u64) -> u64 {
        let key = pass.material.textures().into_iter().flatten().map(texture).fold(pass.state, fold);
        let Primitive::Models { mesh, ref triangles, .. } = pass.primitive else { return key };
        [self.program.id(), mesh, triangles.start].into_iter().fold(key, |key, word| fold(key, word as u64))
    }

    /// The transform from the columns' space to the world. For a world-space pool it is the identity,
    /// unless the effect has been [converted](crate::Effect::convert).
    #[inline]
    pub fn transform(&self) -> Affine3A {
        self.header.transform
    }

    /// The X and Y axes of the node in whose plane the sprites lie, in the world and of any length.
    #[inline]
    pub fn node_plane(&self) -> Option<[Vec3; 2]> {
        matches!(self.draw().facing(), Some(Facing::NodePlane(_))).then_some(self.header.from_nodes)
    }

    /// Where a chain starts and ends in the world, if it is tied to nodes.
    #[inline]
    pub fn chain_ends(&self) -> Option<[Vec3; 2]> {
        matches!(self.draw().facing(), Some(Facing::Chain { ends: Some(_) }))
            .then_some(self.header.from_nodes)
    }

    /// Seconds of velocity to add to each position in the columns of an [advanced](super::View::advanced)
    /// view.
    #[inline]
    pub fn lead(&self) -> f32 {
        self.header.lead
    }

    /// The number of particles, which is at least 1. See also [`Item::is_offloaded`].
    #[inline]
    pub fn count(&self) -> usize {
        self.header.len
    }

    /// Whether the pool is [offloaded](crate::offload). The item then has no runs, and counts its capacity.
    #[inline]
    pub fn is_offloaded(&self) -> bool {
        matches!(self.runs, Runs::Offloaded(_))
    }

    /// The particles as columns: one run for each 8192 of capacity, some of which may be empty.
    #[inline]
    pub fn runs(&self) -> impl ExactSizeIterator<Item = Columns<'a>> + use<'a> {
        let (runs, layout) = (self.runs, &self.program.pool(self.header.pool).code.layout);
        (0..self.run_count()).map(move |run| runs.get(run, layout))
    }

    /// The particles one by one, in the order of the columns.
    pub fn particles(&self) -> impl Iterator<Item = Particle> + use<'a> {
        let item = *self;
        self.runs().zip(0..).flat_map(move |(columns, run)| {
            (0..columns.len as u32).map(move |lane| item.gather(&columns, ParticleIndex { run, lane }))
        })
    }

    /// The particle at `index`, if there is one.
    pub fn particle(&self, index: ParticleIndex) -> Option<Particle> {
        self.columns_at(index).map(|columns| self.gather(&columns, index))
    }

    /// What the material's expressions give for one of the item's particles.
    pub fn shading(&self, particle: &Particle) -> Shading {
        let (Some(inputs), Some(run)) = (self.program.shading(self.pool()), self.columns_at(particle.index))
        else {
            return Shading::default();
        };
        let mut numbers: [f32; 16] = bytemuck::cast(inputs.constants);
        for (index, column) in (0..16).filter(|index| inputs.varying >> index & 1 == 1).zip(run.shading()) {
            numbers[index] = column[particle.index.lane as usize];
        }
        bytemuck::cast(numbers)
    }

    pub(super) fn columns_at(&self, ParticleIndex { run, lane }: ParticleIndex) -> Option<Columns<'a>> {
        let columns = ((run as usize) < self.run_count()).then(|| self.run(run as usize));
        columns.filter(|columns| (lane as usize) < columns.len)
    }

    fn gather(&self, columns: &Columns<'_>, index: ParticleIndex) -> Particle {
        let (lane, transform) = (index.lane as usize, self.header.transform);
        let (velocity, frame) =
            (columns.vec3(Column::VELOCITY, lane), columns.frame().map_or(0, |it| it[lane]));
        let (next_frame, frame_share) =
            columns.next_frame().map_or((frame, 0.0), |(next, shares)| (next[lane], shares[lane]));
        Particle {
            index,
            id: columns.id()[lane],
            position: transform
                .transform_point3(columns.vec3(Column::POSITION, lane) + velocity * self.lead()),
            velocity: transform.transform_vector3(velocity),
            age: columns.age()[lane],
            life: columns.life()[lane],
            size: columns.size()[lane],
            height: columns.height().unwrap_or(columns.size())[lane],
            depth: columns.depth().unwrap_or(columns.size())[lane],
            angle: columns.angle().map_or(0.0, |angles| angles[lane]),
            rotation: columns.rotation().map_or(Vec3::ZERO, |axes| axes.map(|angles| angles[lane]).into()),
            color: columns.color().get(lane),
            frame,
            next_frame,
            frame_share,
        }
    }

    #[inline]
    fn run_count(&self) -> usize {
        match self.runs {
            Runs::One(_) => 1,
            Runs::Slabs { slabs, .. } => slabs.len(),
            Runs::Copied { runs, .. } => runs.len(),
            Runs::Offloaded(_) => 0,
        }
    }

    #[inline]
    pub(super) fn run(&self, run: usize) -> Columns<'a> {
        self.runs.get(run, &self.program.pool(self.header.pool).code.layout)
    }
}

impl<'a> Runs<'a> {
    #[inline]
    fn get(self, run: usize, layout: &'a Layout) -> Columns<'a> {
        match self {
            Runs::One(columns) => columns,
            Runs::Slabs { pages, slabs } => slab_columns(pages, slabs[run], layout),
            Runs::Copied { vectors, runs, omitted } => {
                let (words, len) = (&bytemuck::cast_slice(vectors)[runs[run].start..], runs[run].len());
                Columns { layout, words, stride: len.next_multiple_of(LANES), len, omitted }
            }
            Runs::Offloaded(_) => Columns { layout, words: &[], stride: 0, len: 0, omitted: 0 },
        }
    }
}

#[inline]
pub(super) fn slab_columns<'a>(pages: &'a Pages, at: SlabRef, layout: &'a Layout) -> Columns<'a> {
    let page = &*pages[at.page as usize];
    let lanes = page.live_lanes(at.slab.into());
    let words = &bytemuck::cast_slice(&page.vectors)[lanes.start..];
    Columns { layout, words, stride: page.stride * LANES, len: lanes.len(), omitted: 0 }
}

impl fmt::Debug for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Header { instance, pool, len, .. } = self.header;
        write!(f, "Item {{ instance: {instance:?}, pool: {pool}, count: {len} }}")
    }
}
