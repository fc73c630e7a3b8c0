//! Effects that have already run when they appear.

use std::sync::atomic::{AtomicU32, Ordering};

use emberlane::effect::{Obstruction, Surface};
use emberlane::glam::Vec3;
use emberlane::limits::MAX_MAGNITUDE;
use emberlane::{Collision, Config, Effect, Spawn, Sweeps, World};

use crate::support::check::assert_near;
use crate::support::digest::Digest;
use crate::support::effects::{burst, filled, fountain, stream};
use crate::support::rig::{Rig, SEED, compile};
use crate::support::scene::{pose, whole_cast};
use crate::support::{FRAME, with};

fn start(effect: &Effect, prewarm: f32, configure: impl FnOnce(&mut Config)) -> Rig {
    let program = compile(&with(effect.clone(), |effect| effect.prewarm = prewarm));
    Rig::start(&program, &with(Config::default(), configure), Spawn::with_transform(pose(4, 9)).seeded(SEED))
}

#[test]
fn a_prewarm_gives_the_bits_that_stepping_gives() {
    for (mut effect, _) in whole_cast() {
        // A prewarm is not sped up, tells the host nothing, and takes none of the time in which a blast blows.
        effect.speed = 1.0;
        // An emitter's own prewarm would be cut into the steps of each host.
        effect.emitters.iter_mut().for_each(|emitter| emitter.prewarm = 0.0);
        effect
            .emitters
            .iter_mut()
            .flat_map(|emitter| &mut emitter.on_signal)
            .for_each(|volley| volley.blast = None);
        let bits = |rig: &Rig| Digest { events: 0, ..Digest::of(&rig.world) };
        for (steps, dt) in [(24, FRAME), (5, 0.08)] {
            let mut warmed = start(&effect, 0.4, |config| config.prewarm_step = dt);
            let mut stepped = start(&effect, 0.0, |_| ());
            assert_eq!(bits(warmed.step(0.0)), bits(stepped.run(steps, dt)));
            assert!(warmed.stats().live > 0);
        }
    }
}

#[test]
fn the_first_step_comes_on_top_of_the_prewarm() {
    let [mut warmed, mut stepped] = [0.5, 0.0].map(|prewarm| start(&fountain(200.0), prewarm, |_| ()));
    assert_eq!(Digest::of(&warmed.step(FRAME).world), Digest::of(&stepped.run(31, FRAME).world));
}

#[test]
fn a_prewarm_runs_where_the_instance_is_now() {
    let mut rig = start(&stream(100.0, 0.5), 1.0, |_| ());
    for place in [Vec3::X * 30.0, Vec3::Y * -8.0] {
        let particles = rig.restart().move_to(place).step(FRAME).particles();
        assert!(particles.len() >= 49 && particles.iter().all(|particle| particle.position == place));
    }
}

#[test]
fn a_spread_out_prewarm_is_hidden_until_it_has_the_same_bits() {
    let effect = fountain(200.0);
    let mut spread = start(&effect, 1.0, |config| config.prewarm_steps_per_frame = 7);
    for frame in 1..=8 {
        assert_eq!(spread.step(FRAME).stats().born, frame * 7 * 200 / 60);
        assert_eq!(spread.world.view().items().count(), 0);
        assert_eq!(spread.world.bounds(spread.handle), Ok(None));
    }
    let at_once = Digest::of(&start(&effect, 1.0, |_| ()).step(FRAME).world);
    assert_eq!(Digest::of(&spread.step(FRAME).world), at_once);
}

#[test]
fn an_endless_prewarm_is_cut_short_and_ends_in_the_steady_state() {
    let stats = start(&stream(100.0, 1.0), MAX_MAGNITUDE, |_| ()).step(0.0).stats();
    assert!(stats.live.abs_diff(100) <= 1 && stats.born < 1000, "{stats:?}");
}

#[test]
fn an_effects_own_prewarm_step_takes_the_place_of_the_hosts() {
    let effect = with(fountain(200.0), |effect| effect.prewarm_step = Some(0.04));
    let mut warmed = start(&effect, 0.4, |config| config.prewarm_step = 0.01);
    let mut stepped = start(&effect, 0.0, |_| ());
    assert_eq!(Digest::of(&warmed.step(0.0).world), Digest::of(&stepped.run(10, 0.04).world));
}

#[test]
fn a_prewarm_or_a_seek_past_the_bound_on_work_spreads_over_frames_to_the_same_bits() {
    for (prewarm, seek) in [(2.0, 0.0), (0.0, 2.0)] {
        let [(at_once, 1), (spread, frames)] = [Config::default().work_per_step, 20_000].map(|work| {
            let mut rig = start(&fountain(2000.0), prewarm, |config| config.work_per_step = work);
            rig.call(|world, handle| world.seek(handle, seek));
            let handle = rig.handle;
            let frames = (1..).find(|_| rig.step(0.0).world.is_warming(handle) == Ok(false)).unwrap();
            (Digest::of(&rig.world), frames)
        }) else {
            panic!("an ordinary prewarm has been spread");
        };
        assert!(spread == at_once && (5..20).contains(&frames), "{frames}");
    }
}

#[test]
fn a_very_costly_prewarm_plays_only_what_can_still_be_seen() {
    let mut rig = start(&filled(1_000_000, 0.5), 30.0, |_| ());
    let handle = rig.handle;
    assert_eq!(rig.step(0.0).world.is_warming(handle), Ok(false));
    let particles = rig.particles();
    let young = particles.iter().filter(|particle| particle.age < 0.25).count();
    assert!(particles.len() == 1_000_000 && young.abs_diff(500_000) < 20_000, "{young}");
}

#[test]
fn the_default_bound_holds_for_all_instances_together() {
    let program = compile(&with(filled(100_000, 1.0), |effect| effect.prewarm = 30.0));
    let mut world = World::new();
    let handles = [(); 4].map(|()| world.spawn(&program, Spawn::default()).unwrap());
    world.step(FRAME);
    for handle in handles {
        // Each is born again once a second, and would have 30 of those.
        assert!(world.is_warming(handle) == Ok(true) && world.stats(handle).unwrap().born < 1_500_000);
    }
}

#[test]
fn a_long_step_past_the_bound_is_coarser_and_loses_no_time() {
    let [fine, coarse] = [u64::MAX, 1].map(|work| {
        let moves = Counter(AtomicU32::new(0));
        let effect =
            with(burst(1, 9.0), |effect| effect.pools[0].surfaces.push(Surface::new(Obstruction::Solids(1))));
        let mut rig = start(&effect, 0.0, |config| config.work_per_step = work);
        rig.world.begin(3.0).against(&moves).finish();
        assert_near(rig.only().age, 3.0, 1e-4);
        moves.0.into_inner()
    });
    assert!(fine >= 60 && coarse == 2, "{fine} and {coarse}");
}

/// Counts the sub-steps that ask it.
struct Counter(AtomicU32);

impl Collision for Counter {
    fn sweep(&self, _: Sweeps<'_>) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}
