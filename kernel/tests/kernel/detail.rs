//! Less emission further from the camera.

use emberlane::effect::Trigger;
use emberlane::glam::Vec3;
use emberlane::{Effect, Lod, WorldError};

use crate::support::effects::{add_children, burst, filled, stream};
use crate::support::rig::Rig;
use crate::support::{FRAME, with};

fn seen_from(distance: f32, least: f32, effect: &Effect) -> Rig {
    with(Rig::new(effect), |rig| {
        rig.control(|controls| controls.lod = Some(Lod::new(10.0, 30.0, least))).move_to(Vec3::X * 100.0);
        rig.surround(|environment| environment.camera = Vec3::new(100.0, 0.6 * distance, 0.8 * distance));
    })
}

#[test]
fn rates_bursts_and_fills_fall_in_a_straight_line() {
    for (distance, expected) in [(0.0, 200), (10.0, 200), (15.0, 160), (20.0, 120), (30.0, 40), (1e6, 40)] {
        for effect in [stream(200.0, 9.0), burst(200, 9.0), filled(200, 0.3)] {
            let stats = seen_from(distance, 0.2, &effect).run(60, FRAME).stats();
            assert!(stats.live.abs_diff(expected) <= 1 && stats.dropped == 0, "{stats:?} at {distance}");
        }
    }
}

#[test]
fn a_lone_rocket_and_all_its_children_survive_unless_the_least_share_is_0() {
    let effect = with(burst(1, 9.0), |effect| _ = add_children(effect, 0, Trigger::Birth, 50, 9.0));
    assert_eq!([0.01, 0.0].map(|least| seen_from(99.0, least, &effect).step(FRAME).stats().live), [51, 0]);
}

#[test]
fn a_full_pool_thins_out_as_it_dies_and_fills_up_when_the_camera_is_back() {
    let mut rig = seen_from(0.0, 0.25, &filled(200, 1.0));
    rig.step(FRAME).surround(|environment| environment.camera = Vec3::ZERO);
    assert!((180..200).contains(&rig.run(2, FRAME).stats().live));
    assert_eq!(rig.run(60, FRAME).stats().live, 50);
    assert_eq!(rig.control(|controls| controls.lod = None).step(FRAME).stats().live, 200);
}

#[test]
fn a_bad_level_of_detail_is_refused() {
    let Rig { mut world, handle } = Rig::new(&burst(1, 1.0));
    for [near, far, least] in [[2.0, 1.0, 0.5], [-1.0, 1.0, 0.5], [1.0, 2.0, 1.5], [1.0, f32::NAN, 0.5]] {
        let outcome = world.adjust(handle, |controls| controls.lod = Some(Lod::new(near, far, least)));
        assert_eq!(outcome, Err(WorldError::OutOfRange("level of detail")));
    }
}
