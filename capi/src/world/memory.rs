//! Budgets, reserving ahead, and changing the programs under a running world.

use emberlane::Budget;

use super::EmberWorld;
use crate::boundary::{Def, EmberStatus, Sized, guard, read, with_spare_lists};
use crate::program::EmberProgram;

/// Limits on all instances together. Nothing that lives is taken away: what would go past a limit is refused, and
/// lower priorities meet it sooner. Both are counted alike on every platform.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberBudget {
    /// Set by `ember_world_budget`.
    pub size: u32,
    /// Low priority gets no more once this share of a limit is in use. From 0 to 1.
    pub low_share: f32,
    /// Likewise for normal priority. High priority may use all.
    pub normal_share: f32,
    /// The most live particles, or `UINT64_MAX`. Births past it are dropped and counted.
    pub particles: u64,
    /// The most bytes of particle storage, or `UINT64_MAX`. Past it, spawning and growing fail.
    pub bytes: u64,
}

// SAFETY: it starts with its size, and has only numbers.
unsafe impl Def for EmberBudget {
    fn defaults() -> Self {
        Budget::default().into()
    }
}

impl From<Budget> for EmberBudget {
    fn from(Budget { particles, bytes, low_share, normal_share, .. }: Budget) -> Self {
        Self { size: 0, low_share, normal_share, particles, bytes }
    }
}

/// The present budget, ready to be changed and passed back. A new world has no limits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_budget(
    world: EmberWorld,
    out: *mut EmberBudget,
    size: usize,
) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| world.read(|world| unsafe { Sized::new(out, size) }?.write_def(world.budget().into())))
}

/// Changes it from now on. If more is in use than it allows, that stays until it ends by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_set_budget(
    world: EmberWorld,
    budget: *const EmberBudget,
) -> EmberStatus {
    guard(|| {
        world.write(|world| {
            // SAFETY: the header's rule for defs.
            let given = unsafe { read(budget, world.budget().into(), "budget") }?;
            let mut budget = Budget::new(given.particles, given.bytes);
            (budget.low_share, budget.normal_share) = (given.low_share, given.normal_share);
            Ok(world.set_budget(budget)?)
        })
    })
}

/// Takes the memory for so many instances of a program at once, in place of any earlier number. Spawning those
/// allocates nothing.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_reserve(
    world: EmberWorld,
    program: EmberProgram,
    instances: u32,
) -> EmberStatus {
    guard(|| {
        world.write_labelled(|world, labels| {
            let program = program.get()?;
            world.reserve(&program, instances as usize)?;
            labels.reserve(&program, instances, world.instances().count())
        })
    })
}

/// Frees the memory that is neither used nor reserved.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_trim(world: EmberWorld) -> EmberStatus {
    guard(|| {
        world.write(|world| {
            world.trim();
            Ok(())
        })
    })
}

/// Has every instance of `from` play `to` from its start, for a hot reload, and unloads `from`. Handles, transforms,
/// seeds and controls stay, and so do bound nodes, changed parameters and the room given to pools, by name.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_swap_program(
    world: EmberWorld,
    from: EmberProgram,
    to: EmberProgram,
) -> EmberStatus {
    guard(|| {
        world.write_labelled(|world, labels| {
            let (from, to) = (from.get()?, to.get()?);
            with_spare_lists(|| world.swap_program(&from, &to))?;
            labels.swap_program(&from, &to);
            Ok(())
        })
    })
}

/// Removes every instance of a program, and frees their memory and any that is reserved.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_unload(world: EmberWorld, program: EmberProgram) -> EmberStatus {
    guard(|| {
        world.write_labelled(|world, labels| {
            let program = program.get()?;
            world.unload(&program);
            labels.unload(&program, world);
            Ok(())
        })
    })
}
