//! Going to a time in one instance.

use emberlane::{Config, Program, Spawn, WorldError};

use crate::support::check::for_all;
use crate::support::effects::stream;
use crate::support::rig::{Rig, SEED};
use crate::support::{FRAME, arbitrary, modules};

#[test]
fn any_effect_has_the_state_that_stepping_gives_from_before_or_after() {
    for_all(100, (arbitrary::effect(), 0_u32..40, 0_u32..40), |(mut effect, wanted, played)| {
        // A seek sets off no blasts, and is exact where a step is one sub-step.
        effect
            .emitters
            .iter_mut()
            .flat_map(|emitter| &mut emitter.on_signal)
            .for_each(|volley| volley.blast = None);
        (effect.speed, effect.max_substep) = (effect.speed.clamp(0.1, 2.9), 0.125);
        let Ok(program) = Program::compile_with(&effect, &modules::options()) else { return };
        let [mut rig, mut stepped] =
            [(); 2].map(|()| Rig::start(&program, &Config::default(), Spawn::default().seeded(SEED)));
        rig.run(played, FRAME).stop().step(FRAME).control(|controls| controls.paused = true);
        rig.call(|world, handle| world.seek(handle, wanted as f32 / 60.0)).step(FRAME);
        stepped.step(0.0).run(wanted, FRAME);
        for _ in 0..2 {
            assert_eq!(rig.world.state_hash(), stepped.world.state_hash());
            assert_eq!((rig.particles(), rig.stats().born), (stepped.particles(), stepped.stats().born));
            rig.control(|controls| controls.paused = false).step(0.1);
            stepped.step(0.1);
        }
    });
}

#[test]
fn a_far_time_shows_a_full_stream_and_a_bad_one_is_refused() {
    let mut rig = Rig::new(&stream(100.0, 1.0));
    assert!(rig.call(|world, handle| world.seek(handle, 1e6)).step(0.0).stats().live.abs_diff(100) <= 1);
    for seconds in [-1.0, f32::NAN, f32::INFINITY] {
        assert_eq!(rig.world.seek(rig.handle, seconds), Err(WorldError::OutOfRange("time")));
    }
    assert!(rig.stats().live > 0);
}
