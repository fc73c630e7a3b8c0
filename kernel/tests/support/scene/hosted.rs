//! The scene of what a host adds: terrain, a budget, levels of detail, sleep, tints and other axes.

use emberlane::effect::{Action, Axes, Burst, Interval, Link, Obstruction, Rebound, Surface, Trigger};
use emberlane::glam::{Affine3A, Vec3, Vec4};
use emberlane::{Budget, Effect, Handle, HeightField, Lod, Priority, World};

use super::{Script, pose};
use crate::support::digest::Digest;
use crate::support::effects::{burst, filled, fountain};
use crate::support::with;

pub const SCRIPT: Script = Script {
    cast,
    direct,
    pinned: Digest { state: 0x8470DE9897FA30BA, drawn: 0x294D491C075519F8, events: 0x0ED649947784933E },
};

/// Enough to make several jobs of the scene.
const BALLAST: u32 = 24_000;

fn cast() -> Vec<(Effect, usize)> {
    let hail = with(gravel(), |effect| {
        effect.convert(Axes::Z_UP, 0.3);
        effect.pools[0].surfaces[0].rebound = None;
        effect.pools[0].look.color = Vec3::splat(2.0).into();
        effect.links.push(Link::new(0, Trigger::Collision, Action::Report));
    });
    let rubble = with(gravel(), |effect| effect.emitters[0].bursts[0].count = 8000.0.into());
    vec![(burst(BALLAST, 0.42), 1), (rubble, 1), (gravel(), 7), (hail, 7), (filled(60, 0.2), 7)]
}

fn gravel() -> Effect {
    with(fountain(300.0), |effect| {
        effect.emitters[0].bursts.push(Burst::new(0.0, 40));
        effect.pools[0].life = Some(Interval::new(0.05, 0.4).into());
        effect.pools[0].surfaces.push(with(Surface::new(Obstruction::Ground), |surface| {
            (surface.rebound, surface.particle_radius, surface.reports) =
                (Some(Rebound::new(0.5)), 0.05.into(), true);
        }));
    })
}

fn direct(world: &mut World, instances: &[Handle], frame: u32) {
    match frame {
        0 => {
            let heights: Vec<_> = (0..16 * 16).map(|n| (n * n % 7) as f32 * 0.1).collect();
            let columns = [[0.6, 0.05, 0.0], [0.0, 1.0, 0.1], [0.0, 0.0, -0.7], [-4.0, -1.2, 5.0]];
            let field = HeightField::new(heights, 16, Affine3A::from_cols_array_2d(&columns)).unwrap();
            world.set_height_fields(&[field])
        }
        25 => world.set_budget(Budget::new(1100, u64::MAX)),
        33 => world.shift_origin(Vec3::new(-3.0, 0.5, 8.0)),
        _ => world.set_environment(with(world.environment(), |e| e.camera.x += 0.07)),
    }
    .unwrap();
    for (number, &instance) in instances.iter().enumerate().skip(2) {
        match (number % 7, frame) {
            (0, 0) => world.adjust(instance, |c| c.lod = Some(Lod::new(0.5, 3.0, 0.1))),
            (1, 4) => world.adjust(instance, |c| (c.size, c.tint) = (1.7, Vec4::new(0.3, 1.4, 0.7, 0.9))),
            (2, 0) => world.adjust(instance, |c| c.sleeps_unseen = true),
            (2, 6 | 30) => world.set_visible(instance, frame == 30),
            (3, 0) => world.adjust(instance, |c| c.priority = Priority::Low),
            (4, 28) => world.seek(instance, 0.21),
            (5, 2) => world.stop(instance),
            (0 | 1 | 6, _) => world.set_transform(instance, pose(number, frame)),
            _ => Ok(()),
        }
        .unwrap();
    }
}
