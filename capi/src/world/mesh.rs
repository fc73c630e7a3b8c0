//! The host's own vertices for a mesh that an instance emits from.

use emberlane::glam::Vec3;

use super::{EmberInstance, EmberWorld};
use crate::boundary::{EmberStatus, slice};
use crate::math::EmberVec3;

const _: () =
    assert!(size_of::<EmberVec3>() == size_of::<Vec3>() && align_of::<EmberVec3>() == align_of::<Vec3>());

/// Moves the vertices of a mesh for one instance's emitters, from the next step on, as a skinned character needs in
/// each frame. `count` has to be the mesh's `vertex_count`. The vectors are copied, and are in the emitter's frame.
/// `normals` may be null, and then follow the triangles. A checkpoint holds them; a save and a swap do not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_instance_set_mesh_positions(
    world: EmberWorld,
    instance: EmberInstance,
    mesh: u32,
    positions: *const EmberVec3,
    normals: *const EmberVec3,
    count: usize,
) -> EmberStatus {
    instance.change(world, |world, handle| {
        // SAFETY: the header's rule for arrays. Both types are three floats.
        let vectors = |start: *const EmberVec3, name| unsafe { slice(start.cast::<Vec3>(), count, name) };
        let normals = (!normals.is_null()).then(|| vectors(normals, "normals")).transpose()?;
        Ok(world.set_mesh_positions(handle, mesh as usize, vectors(positions, "positions")?, normals)?)
    })
}

/// Undoes `ember_instance_set_mesh_positions`.
#[unsafe(no_mangle)]
pub extern "C" fn ember_instance_reset_mesh_positions(
    world: EmberWorld,
    instance: EmberInstance,
    mesh: u32,
) -> EmberStatus {
    instance.change(world, |world, handle| Ok(world.reset_mesh_positions(handle, mesh as usize)?))
}

#[cfg(test)]
mod tests {
    use std::ptr::null;
    use std::{vec, vec::Vec};

    use emberlane::effect::{Mesh, Shape};

    use super::*;
    use crate::program::{EmberProgram, ember_program_destroy, ember_program_load_baked};
    use crate::tests::{new_world, output};
    use crate::world::{ember_world_destroy, instance::ember_instance_spawn, tests::burst};

    #[test]
    fn particles_are_born_at_the_hosts_vertices() {
        let (mut effect, mut mesh) = (burst(3), Mesh::default());
        (mesh.positions, mesh.normals, mesh.triangles) =
            (Vec3::AXES.into(), Vec3::AXES.into(), vec![[0, 1, 2]]);
        (effect.meshes, effect.emitters[0].shape, effect.emitters[0].speed) =
            (vec![mesh], Shape::Mesh(0), 0.0.into());
        let (baked, world) = (emberlane_native::bake(&effect), new_world());
        let moved = [EmberVec3 { x: 1.0, y: 2.0, z: 3.0 }; 3];
        // SAFETY: null defs are allowed, and each array has the length that is given.
        unsafe {
            let program: EmberProgram =
                output(|out| ember_program_load_baked(baked.as_ptr(), baked.len(), null(), out));
            let instance = output(|out| ember_instance_spawn(world, program, null(), out));
            let set = |positions, normals, count| {
                ember_instance_set_mesh_positions(world, instance, 0, positions, normals, count)
            };
            assert_eq!(
                [set(null(), null(), 3), set(moved.as_ptr(), null(), 2)],
                [EmberStatus::NullPointer, EmberStatus::InvalidArgument]
            );
            assert_eq!(
                [set(moved.as_ptr(), moved.as_ptr(), 3), set(moved.as_ptr(), null(), 3)],
                [EmberStatus::Ok; 2]
            );
            let born = world.write(|world| {
                world.step(0.01);
                Ok(Vec::from_iter(
                    world.view().items().flat_map(|item| item.particles()).map(|it| it.position),
                ))
            });
            assert_eq!(born.unwrap(), [Vec3::new(1.0, 2.0, 3.0); 3]);
            let reset = |mesh| ember_instance_reset_mesh_positions(world, instance, mesh);
            assert_eq!([reset(0), reset(1)], [EmberStatus::Ok, EmberStatus::InvalidArgument]);
            assert_eq!([ember_program_destroy(program), ember_world_destroy(world)], [EmberStatus::Ok; 2]);
        }
    }
}
