//! The vertices that the host has given an instance's meshes, and births from them.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec3;

use crate::base::{Simd, WorldError};
use crate::ops::{SampleShape, SourceMesh, face_normal};
use crate::storage::{Block, MemoryTracker};

/// One instance's replacements, in the effect's own axes. Nearly all instances have none.
#[derive(Default)]
pub(crate) struct Deformed {
    /// The index of each mesh, and its place in `vectors`.
    meshes: Vec<(usize, Range<usize>)>,
    /// For each mesh its positions, and then its normals if the host gave any.
    vectors: Vec<Vec3>,
}

impl Deformed {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.meshes.is_empty()
    }

    pub fn has(&self, mesh: usize) -> bool {
        self.place_of(mesh).is_some()
    }

    fn place_of(&self, mesh: usize) -> Option<Range<usize>> {
        self.meshes.iter().find(|known| known.0 == mesh).map(|known| known.1.clone())
    }

    /// Room for a mesh's `len` vectors, which the caller has to fill. An error changes nothing.
    pub fn entry(
        &mut self,
        mesh: usize,
        len: usize,
        tracker: &mut MemoryTracker,
    ) -> Result<&mut [Vec3], WorldError> {
        let before = self.place_of(mesh);
        if let Some(place) = before.clone().filter(|place| place.len() == len) {
            return Ok(&mut self.vectors[place]);
        }
        let (others, start) = (
            self.meshes.len() - usize::from(before.is_some()),
            self.vectors.len() - before.map_or(0, |it| it.len()),
        );
        tracker.reserve_exact(&mut self.meshes, others + 1)?;
        tracker.reserve_exact(&mut self.vectors, start + len)?;
        self.remove(mesh);
        self.meshes.push((mesh, start..start + len));
        self.vectors.resize(start + len, Vec3::ZERO);
        Ok(&mut self.vectors[start..])
    }

    /// The lists keep their memory.
    pub fn remove(&mut self, mesh: usize) {
        let Some(gone) = self.place_of(mesh) else { return };
        self.meshes.retain(|known| known.0 != mesh);
        for (_, later) in self.meshes.iter_mut().filter(|known| known.1.start >= gone.end) {
            *later = later.start - gone.len()..later.end - gone.len();
        }
        self.vectors.drain(gone);
    }

    /// Replaces what `op` has given these `lanes` from the `mesh` at rest.
    #[inline(always)]
    pub fn resample<S: Simd>(
        &self,
        mesh: &SourceMesh,
        op: &SampleShape,
        block: &Block<'_, S>,
        lanes: Range<usize>,
    ) {
        let Some(place) = self.place_of(mesh.index) else { return };
        let (positions, normals) = self.vectors[place].split_at(mesh.vertices);
        let corners = |vectors: &[Vec3], triangle: usize| {
            mesh.triangles[triangle].map(|vertex| vectors[vertex as usize])
        };
        op.resample(block, lanes, &|triangle| match (op.is_normal, normals) {
            (false, _) => corners(positions, triangle),
            (true, []) => [face_normal(corners(positions, triangle)); 3],
            (true, _) => corners(normals, triangle),
        });
    }

    #[inline]
    pub fn copy_from(&mut self, other: &Self) {
        if !(self.is_empty() && other.is_empty()) {
            self.meshes.clone_from(&other.meshes);
            self.vectors.clone_from(&other.vectors);
        }
    }

    /// Takes the memory for a copy of `other`.
    pub fn reserve_for(&mut self, other: &Self, tracker: &mut MemoryTracker) -> Result<(), WorldError> {
        tracker.reserve_exact(&mut self.meshes, other.meshes.len())?;
        tracker.reserve_exact(&mut self.vectors, other.vectors.len())
    }

    pub fn release(&mut self, tracker: &mut MemoryTracker) {
        tracker.release(&mut self.meshes);
        tracker.release(&mut self.vectors);
    }
}
