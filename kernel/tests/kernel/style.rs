//! The host's size and tint.

use emberlane::Spawn;
use emberlane::effect::Interval;
use emberlane::glam::{Vec3, Vec4};

use crate::support::check::assert_near;
use crate::support::digest::draw_hash;
use crate::support::effects::fountain;
use crate::support::rig::{Rig, SEED, compile, items_of};
use crate::support::{FRAME, with};

const TINT: Vec4 = Vec4::new(0.5, 4.0, 0.0, 0.25);

#[test]
fn they_multiply_old_and_new_particles_once_and_leave_the_state_and_the_neighbours_alone() {
    // The first colour is packed, and so stops at 1.
    for (color, most, tolerance) in [(Vec3::new(1.0, 0.6, 0.8), 1.0, 0.006), (Vec3::splat(3.0), 99.0, 0.0)] {
        let program = compile(&with(fountain(100.0), |effect| {
            (effect.pools[0].look.color, effect.pools[0].look.size) =
                (color.into(), Interval::new(0.5, 2.0).into());
        }));
        for (mut rig, mut plain) in Rig::on_every_level(&program).zip(Rig::on_every_level(&program)) {
            let [neighbour, _] = [&mut rig, &mut plain]
                .map(|rig| rig.world.spawn(&program, Spawn::default().seeded(SEED)).unwrap());
            rig.step(0.2).control(|controls| (controls.size, controls.tint) = (3.0, TINT));
            plain.step(0.2);
            for dt in [0.0, 0.0, FRAME, 0.3] {
                for (ours, theirs) in rig.step(dt).particles().into_iter().zip(plain.step(dt).particles()) {
                    assert_eq!(ours.size, theirs.size * 3.0);
                    assert_near(ours.color, (theirs.color * TINT).min(Vec4::splat(most)), tolerance);
                }
                assert_eq!(rig.world.state_hash(), plain.world.state_hash());
                assert_eq!(
                    draw_hash(items_of(&rig.world, neighbour)),
                    draw_hash(items_of(&plain.world, neighbour))
                );
            }
            rig.control(|controls| (controls.size, controls.tint, controls.paused) = (1.0, Vec4::ONE, true));
            assert_eq!(rig.step(FRAME).particles(), plain.particles(), "a paused one changes too");
        }
    }
}
