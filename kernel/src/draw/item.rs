//! One pool of one instance.

use core::fmt;
use core::ops::Range;

use glam::{Affine3A, Vec3, Vec4};

use super::Columns;
use crate::base::Handle;
use crate::compile::Program;
use crate::effect::{Draw, Facing};
use crate::ops::TrailPhase;
use crate::sim::{OffloadedView, Page, SlabRef};
use crate::storage::{Column, Extent, LANES, Vector};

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
    /// The instance's position in the world.
    pub anchor: Vec3,
    /// The pool's rank, with the Y of its node if that counts.
    pub rank: f32,
    /// In the world: the X and Y axes of a sprite's node, or the ends of a chain.
    pub from_nodes: [Vec3; 2],
    pub trail: TrailPhase,
    pub playback: f32,
    pub lead: f32,
}

#[derive(Clone, Copy)]
pub(super) enum Runs<'a> {
    Slabs {
        pages: &'a [Page],
        slabs: &'a [SlabRef],
    },
    /// A frame's copy. Each run is a table, whose range starts at its first word and is as long as the run.
    Copied {
        vectors: &'a [Vector],
        runs: &'a [Range<usize>],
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
    /// The factor on a sprite's height, which for most pools is `size`.
    pub height: f32,
    /// The particle's angle, in radians.
    pub angle: f32,
    /// Straight-alpha RGBA in the effect's colour space.
    pub color: Vec4,
    /// The flipbook frame.
    pub frame: u32,
}

impl<'a> Item<'a> {
    /// The instance that the item belongs to.
    pub fn instance(&self) -> Handle {
        self.header.instance
    }

    /// The instance's program, whose effect has the textures, meshes, axes and colour space.
    pub fn program(&self) -> &'a Program {
        self.program
    }

    /// The index of the pool in the effect.
    pub fn pool(&self) -> usize {
        self.header.pool
    }

    /// The pool's geometry, material and order.
    pub fn draw(&self) -> &'a Draw {
        self.program.compiled().draw(self.header.pool)
    }

    /// The transform from the columns' space to the world. For a world-space pool it is the identity,
    /// unless the effect has been [converted](crate::Effect::convert).
    pub fn transform(&self) -> Affine3A {
        self.header.transform
    }

    /// The X and Y axes of the node in whose plane the sprites lie, in the world and of any length.
    pub fn node_plane(&self) -> Option<[Vec3; 2]> {
        matches!(self.draw().facing(), Some(Facing::NodePlane(_))).then_some(self.header.from_nodes)
    }

    /// Where a chain starts and ends in the world, if it is tied to nodes.
    pub fn chain_ends(&self) -> Option<[Vec3; 2]> {
        matches!(self.draw().facing(), Some(Facing::Chain { ends: Some(_) }))
            .then_some(self.header.from_nodes)
    }

    /// Seconds of velocity to add to each position in the columns of an [advanced](super::View::advanced)
    /// view.
    pub fn lead(&self) -> f32 {
        self.header.lead
    }

    /// The number of particles, which is at least 1. See also [`Item::is_offloaded`].
    pub fn count(&self) -> usize {
        self.header.len
    }

    /// Whether the pool is [offloaded](crate::offload). The item then has no runs, and counts its capacity.
    pub fn is_offloaded(&self) -> bool {
        matches!(self.runs, Runs::Offloaded(_))
    }

    /// The particles as columns: one run for each 8192 of capacity, some of which may be empty.
    pub fn runs(&self) -> impl ExactSizeIterator<Item = Columns<'a>> + use<'a> {
        let item = *self;
        (0..self.run_count()).map(move |run| item.run(run))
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

    pub(super) fn columns_at(&self, ParticleIndex { run, lane }: ParticleIndex) -> Option<Columns<'a>> {
        let columns = ((run as usize) < self.run_count()).then(|| self.run(run as usize));
        columns.filter(|columns| (lane as usize) < columns.len)
    }

    fn gather(&self, columns: &Columns<'_>, index: ParticleIndex) -> Particle {
        let (lane, transform) = (index.lane as usize, self.header.transform);
        let velocity = columns.vec3(Column::VELOCITY, lane);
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
            angle: columns.angle().map_or(0.0, |angles| angles[lane]),
            color: columns.color().get(lane),
            frame: columns.frame().map_or(0, |frames| frames[lane]),
        }
    }

    fn run_count(&self) -> usize {
        match self.runs {
            Runs::Slabs { slabs, .. } => slabs.len(),
            Runs::Copied { runs, .. } => runs.len(),
            Runs::Offloaded(_) => 0,
        }
    }

    pub(super) fn run(&self, run: usize) -> Columns<'a> {
        let (vectors, lanes, stride) = match self.runs {
            Runs::Slabs { pages, slabs } => {
                let page = &pages[slabs[run].page as usize];
                (&page.vectors[..], page.live_lanes(slabs[run].slab.into()), page.stride * LANES)
            }
            Runs::Copied { vectors, runs } => {
                (vectors, runs[run].clone(), runs[run].len().next_multiple_of(LANES))
            }
            Runs::Offloaded(_) => (&[][..], 0..0, 0),
        };
        let words = &bytemuck::cast_slice(vectors)[lanes.start..];
        Columns { layout: &self.program.pool(self.header.pool).code.layout, words, stride, len: lanes.len() }
    }
}

impl fmt::Debug for Item<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Header { instance, pool, len, .. } = self.header;
        write!(f, "Item {{ instance: {instance:?}, pool: {pool}, count: {len} }}")
    }
}
