//! After a step of many lifetimes, an effect with clips, stages or carriers looks as it always does.

use emberlane::Effect;
use emberlane::effect::{Cue, SignalBurst, Track, Trigger};

use crate::support::check::assert_near;
use crate::support::effects::{add_carried, add_opening, add_parameter, add_stage, keys, stream};
use crate::support::rig::Rig;
use crate::support::with;

/// Each pool ends with about these many particles, as it does after two seconds.
#[track_caller]
fn assert_steady(effect: &Effect, expected: &[f32]) {
    for seconds in [2.0, 1000.0, 1_000_000.0] {
        let mut rig = Rig::new(effect);
        rig.step(seconds);
        for (pool, &count) in expected.iter().enumerate() {
            assert_near(rig.pool(pool).len() as f32, count, f64::from(count) * 0.05);
        }
    }
}

#[test]
fn stages_have_their_share_of_the_particles() {
    assert_steady(
        &with(stream(200.0, 0.5), |effect| _ = add_stage(effect, 0, Trigger::Death, 0.25)),
        &[100.0, 50.0],
    );
}

#[test]
fn carriers_have_their_wakes() {
    for follow in [false, true] {
        assert_steady(
            &with(stream(100.0, 0.505), |effect| _ = add_carried(effect, 0, 20.0, 0.5, follow)),
            &[50.0, 500.0],
        );
    }
}

#[test]
fn a_kept_count_has_its_number() {
    assert_steady(&with(stream(0.0, 0.3), |effect| effect.emitters[0].keep = Some(7.0.into())), &[7.0]);
}

#[test]
fn a_looping_clip_has_the_births_of_its_last_passes() {
    let effect = with(stream(0.0, 0.5), |effect| {
        effect.signals.push(String::new());
        effect.emitters[0].rate = add_parameter(effect, 0.0);
        effect.emitters[0].on_signal = Some(SignalBurst::new(vec![0], 50.0));
        let clip = add_opening(effect, 0.25, vec![Track::Parameter(0, keys([(0.0, 0.0), (0.25, 400.0)]))]);
        (clip.looping, clip.cues) = (true, vec![Cue::new(0.1, 0)]);
    });
    assert_steady(&effect, &[100.0 + 100.0]);
}
