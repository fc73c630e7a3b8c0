//! Handing a pool over, and taking it back.

use alloc::{boxed::Box, sync::Arc};

use super::World;
use crate::base::{Handle, MAX_CAPACITY, WorldError};
use crate::compile::Recipe;
use crate::sim::{Offloaded, RequestedRoom, Runner};

/// Has `runner` hold the recipe's pool of an instance, with `capacity` lanes, from the next step on. The
/// instance must have been [spawned](crate::Spawn::capacities) with a capacity of 0 for that pool.
///
/// The world cannot see those particles, so no count, budget, hash or checkpoint has them:
///
/// | Call | Does |
/// |---|---|
/// | [`stop`](World::stop) | It finishes when the longest life that the pool can draw has passed. |
/// | [`restore`](World::restore) | The pool is empty, and one that is kept full fills anew in the next step. This and `checkpoint` allocate. |
/// | [`swap_program`](World::swap_program) | The new program's pools are all the world's. |
/// | `save` | A world that loads it has the pool as its own, and empty. |
/// | [`grow`](World::grow), and calls that make room for their births | Ask for a [larger runner](Runner::grown). |
/// | [`emit`](World::emit) | In a pool that is kept full, the births are dropped and counted. |
///
/// # Errors
/// If the recipe is another program's, the pool has room or a runner, it emits from a mesh whose
/// [vertices the host has set](World::set_mesh_positions), or `capacity` is out of range.
pub fn attach(
    world: &mut World,
    handle: Handle,
    recipe: &Recipe,
    capacity: u32,
    runner: Arc<dyn Runner>,
) -> Result<(), WorldError> {
    if *world.get(handle)?.0 != recipe.0.program {
        return Err(WorldError::Conflict("the recipe is another program's"));
    }
    let instance = world.get_mut(handle)?;
    if recipe
        .compiled()
        .code
        .sources
        .iter()
        .filter_map(|source| source.mesh.as_ref())
        .any(|mesh| instance.deformed.has(mesh.index))
    {
        return Err(super::mesh::OFFLOADED);
    }
    let pool = &mut instance.pools[recipe.0.pool];
    if pool.capacity > 0 || pool.offloaded.is_some() {
        return Err(WorldError::Conflict("the pool has room or a runner already"));
    }
    if !(1..=MAX_CAPACITY).contains(&capacity) {
        return Err(WorldError::OutOfRange("capacity"));
    }
    let program = recipe.0.program.compiled();
    pool.offloaded = Some(Box::new(Offloaded::new(recipe, capacity, runner)));
    let is_exact = capacity != recipe.compiled().capacity;
    pool.requested = RequestedRoom { capacity: if is_exact { capacity } else { 0 }, is_exact };
    let place = world.place_of(handle)?;
    world.store.table_mut(place).has_outsized = true;
    let instance = world.store.row(place).instance;
    instance.offloaded_pools += 1;
    // Its controls may have asked for more room from the start.
    let need = if is_exact { 0 } else { instance.host_ranges.need(recipe.0.pool, program) };
    world.grow_for(place, recipe.0.pool, need, true)
}

impl World {
    /// Takes back an instance's offloaded pools, as when a device is lost. Their particles go, and those that
    /// are kept full fill anew in the next step.
    ///
    /// # Errors
    /// As for [`World::grow`]. The pool at fault is then the world's, with the room that it could get.
    pub fn recall(&mut self, handle: Handle) -> Result<(), WorldError> {
        for pool in 0..self.get(handle)?.1.pools.len() {
            let instance = self.get_mut(handle)?;
            if let Some(offloaded) = instance.pools[pool].offloaded.take() {
                (instance.filled, instance.offloaded_pools) = (false, instance.offloaded_pools - 1);
                self.grow(handle, pool, offloaded.capacity)?;
            }
        }
        Ok(())
    }
}
