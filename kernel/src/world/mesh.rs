//! The host's own vertices for a mesh that an instance emits from.

use glam::Vec3;

use super::World;
use crate::base::{Handle, MAX_MAGNITUDE, WorldError, limited};
use crate::effect::Shape;

pub(super) const OFFLOADED: WorldError =
    WorldError::Conflict("an offloaded pool cannot emit from the host's mesh positions");

impl World {
    /// Moves the vertices of the `mesh` with this index for one instance's emitters, from the next step on, as a
    /// skinned character needs in each frame. Pools that draw the mesh still show it at rest.
    ///
    /// There is a position for each of the [mesh's](crate::effect::Mesh::positions), in the emitter's frame, with the
    /// world's axes and units. Without `normals`, a birth has the normal of its moved triangle. A triangle keeps the share
    /// of births that its area gives it at rest. Only a call that needs more room than before allocates.
    ///
    /// | Call | Does |
    /// |---|---|
    /// | [`restart`](World::restart), [`seek`](World::seek) | The vertices stay. |
    /// | [`checkpoint`](World::checkpoint), [`restore`](World::restore) | They are copied, like all other state. |
    /// | `save`, [`swap_program`](World::swap_program) | They are left out. The mesh is at rest until the next call. |
    ///
    /// # Errors
    /// If no emitter has the mesh as its shape, one that has feeds an [offloaded](crate::offload) pool, a length is
    /// wrong, or the memory is not there. Nothing has then changed.
    pub fn set_mesh_positions(
        &mut self,
        handle: Handle,
        mesh: usize,
        positions: &[Vec3],
        normals: Option<&[Vec3]>,
    ) -> Result<(), WorldError> {
        let (program, instance) = self.get(handle)?;
        let (effect, basis) = (program.effect(), program.compiled().basis);
        let at_rest = effect.meshes.get(mesh).ok_or(WorldError::OutOfRange("mesh"))?;
        let mut emitters =
            effect.emitters.iter().filter(|it| matches!(it.shape, Shape::Mesh(index) if index == mesh));
        if at_rest.triangles.is_empty() || emitters.clone().next().is_none() {
            return Err(WorldError::Conflict("no emitter emits from the mesh"));
        }
        if emitters.any(|emitter| instance.pools[emitter.pool].offloaded.is_some()) {
            return Err(OFFLOADED);
        }
        if positions.len() != at_rest.positions.len() || normals.is_some_and(|it| it.len() != positions.len())
        {
            return Err(WorldError::Conflict(
                "there must be one position, and one normal or none, for each of the mesh's vertices",
            ));
        }
        let normals = normals.unwrap_or_default();
        check(positions, "position of a vertex").and(check(normals, "normal of a vertex"))?;

        let deformed = &mut self.store.row(self.place_of(handle)?).instance.deformed;
        let ours = deformed.entry(mesh, positions.len() + normals.len(), &mut self.tracker)?;
        let (our_positions, our_normals) = ours.split_at_mut(positions.len());
        // A normal is turned into the effect's axes, but not scaled.
        for (ours, given, scale) in [(our_positions, positions, 1.0), (our_normals, normals, basis.scale)] {
            ours.iter_mut()
                .zip(given)
                .for_each(|(ours, &given)| *ours = limited(basis.own(given) * scale, MAX_MAGNITUDE));
        }
        Ok(())
    }

    /// Undoes [`World::set_mesh_positions`]. The memory stays for the next call, until a [trim](World::trim).
    pub fn reset_mesh_positions(&mut self, handle: Handle, mesh: usize) -> Result<(), WorldError> {
        self.program(handle)?.effect().meshes.get(mesh).ok_or(WorldError::OutOfRange("mesh"))?;
        self.get_mut(handle).map(|instance| instance.deformed.remove(mesh))
    }
}

fn check(vectors: &[Vec3], name: &'static str) -> Result<(), WorldError> {
    // With no early exit, the loop is vectorised.
    let is_valid = |is_valid, vector: &Vec3| {
        vector.to_array().iter().fold(is_valid, |all, it| all & (it.abs() <= MAX_MAGNITUDE))
    };
    if vectors.iter().fold(true, is_valid) { Ok(()) } else { Err(WorldError::OutOfRange(name)) }
}
