//! Tells apart programs that differ only in their motion, by playing each as the saved instance played.

use alloc::collections::BTreeMap;

use glam::Vec3;

use super::search::Reading;
use crate::base::{clamped, length, to_seconds};
use crate::compile::Program;
use crate::effect::Space;
use crate::storage::Column;
use crate::world::{Config, Spawn, World};

/// How far the saved particles' positions and velocities are from those with the same ids in a replay, each
/// from 0 to 1. `None` if no ids match, or the replay would take over `room` bytes.
pub(super) fn errors(reading: &Reading<'_>, program: &Program, room: usize) -> Option<[f32; 2]> {
    let (head, compiled) = (&reading.saved.head, program.compiled());
    let mut world = World::with_config(&Config { memory_limit: room, ..Config::default() }).ok()?;
    let spawn = Spawn::with_transform(compiled.basis.world_pose(head.target).to_affine());
    let handle = world.spawn(program, Spawn { controls: head.controls, ..spawn.seeded(head.seed) }).ok()?;
    let seconds = to_seconds(head.clock.saturating_sub(compiled.prewarm)) / compiled.effect.speed;
    world.seek(handle, seconds).ok()?;
    world.begin_undrawn(0.0).finish();

    let (mut differences, mut sizes) = ([0.0; 2], [0.0; 2]);
    for (pool, old) in reading.fit(compiled, true).pools.into_iter().enumerate() {
        let mut replayed = BTreeMap::new();
        for at in world.get(handle).ok()?.1.slabs_of(pool) {
            let words =
                |column: Column| world.store.pages[at.page as usize].live_words(at.slab.into(), column.0);
            for (lane, &id) in words(Column::ID).iter().enumerate() {
                replayed.insert(id, motion(|column| words(column)[lane]));
            }
        }
        let origin = if compiled.pools[pool].space == Space::World { head.target.origin } else { Vec3::ZERO };
        for slab in old.iter().flat_map(|&old| &reading.saved.pools[old].slabs) {
            for (lane, id) in slab.words(Column::ID.0).enumerate() {
                let Some(ours) = replayed.get(&id) else { continue };
                let theirs = motion(|column| slab.words(column.0).nth(lane).unwrap_or(0));
                for (part, zero) in [origin, Vec3::ZERO].into_iter().enumerate() {
                    differences[part] += length(ours[part] - theirs[part]);
                    sizes[part] += length(ours[part] - zero) + length(theirs[part] - zero) + 1e-6;
                }
            }
        }
    }
    (sizes[0] > 0.0).then(|| [0, 1].map(|part| differences[part] / sizes[part]))
}

/// A particle's position and velocity.
fn motion(word: impl Fn(Column) -> u32) -> [Vec3; 2] {
    [Column::POSITION, Column::VELOCITY]
        .map(|columns| clamped(columns.map(|column| f32::from_bits(word(column))).into()))
}
