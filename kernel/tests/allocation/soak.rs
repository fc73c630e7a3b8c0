//! A day of play, in which instances come and go and effects are reloaded.

use emberlane::draw::Frame;
use emberlane::effect::Trigger;
use emberlane::{Checkpoint, Effect, Handle, Program, Spawn, World};

use crate::support::effects::{add_carried, add_children, add_stage, burst, fountain};
use crate::support::invariants::assert_sound;
use crate::support::rig::compile;
use crate::support::with;
use crate::{HELD, growth};

/// Each takes one sub-step. `EMBERLANE_SOAK_STEP` sets another length, in seconds.
const STEP_SECONDS: f32 = 2.0;
/// The most instances of one effect.
const SEATS: usize = 2;

fn cast() -> [Effect; 4] {
    let linked = |link: fn(&mut Effect) -> usize| with(burst(12, 3.0), |effect| _ = link(effect));
    [
        fountain(10.0),
        linked(|effect| add_children(effect, 0, Trigger::Death, 2, 3.0)),
        linked(|effect| add_stage(effect, 0, Trigger::TimeOut, 5.0)),
        linked(|effect| add_carried(effect, 0, 1.0, 2.0, true)),
    ]
    .map(|effect| with(effect, |effect| effect.max_substep = STEP_SECONDS))
}

struct Game {
    world: World,
    programs: [Program; 4],
    seats: [[Option<Handle>; SEATS]; 4],
    checkpoint: Checkpoint,
    frame: Frame,
    rng: fastrand::Rng,
    spawns: u32,
}

impl Game {
    /// Fills an empty seat, or ends its instance in one of the ways that there are.
    fn change_a_seat(&mut self) {
        let (world, effect) = (&mut self.world, self.rng.usize(..self.programs.len()));
        let seat = &mut self.seats[effect][self.rng.usize(..SEATS)];
        match (seat.filter(|&instance| world.stats(instance).is_ok()), self.rng.u8(..5)) {
            (None, way) => {
                let spawn = with(Spawn::default(), |spawn| spawn.fire_and_forget = way < 2);
                *seat = Some(world.spawn(&self.programs[effect], spawn).unwrap());
                self.spawns += 1;
            }
            (Some(instance), 0) => world.release(instance).unwrap(),
            (Some(instance), 1) => world.restart(instance).unwrap(),
            (Some(instance), 2) => world.grow(instance, 0, 100).unwrap(),
            (Some(instance), _) => world.remove(instance).unwrap(),
        }
    }

    /// Returns the most bytes that the thread held.
    fn play_an_hour(&mut self, step: f32) -> isize {
        let reloaded = self.rng.usize(..self.programs.len());
        let new = compile(self.programs[reloaded].effect());
        self.world.swap_program(&std::mem::replace(&mut self.programs[reloaded], new.clone()), &new).unwrap();
        let mut most = 0;
        for round in 0..(3600.0 / STEP_SECONDS) as u32 {
            self.change_a_seat();
            if round.is_multiple_of(30) {
                self.world.checkpoint(&mut self.checkpoint);
                self.world.step(step);
                self.world.restore(&self.checkpoint).unwrap();
            }
            (0..(STEP_SECONDS / step).round() as u32).for_each(|_| self.world.step(step));
            self.frame.copy_from(self.world.view());
            most = most.max(HELD.get());
        }
        assert_sound(&self.world);
        most
    }
}

#[test]
fn a_day_of_play_keeps_memory_flat() {
    let step = std::env::var("EMBERLANE_SOAK_STEP").map_or(STEP_SECONDS, |step| step.parse().unwrap());
    let (start, mut peaks) = (HELD.get(), [0; 24]);
    let left = growth(|| {
        let mut game = Game {
            world: World::new(),
            programs: cast().each_ref().map(compile),
            seats: Default::default(),
            checkpoint: Checkpoint::new(),
            frame: Frame::new(),
            rng: fastrand::Rng::with_seed(1),
            spawns: 0,
        };
        peaks.fill_with(|| game.play_an_hour(step) - start);
        assert!(game.world.time() > 86_399.0 && game.spawns > 10_000, "{} spawns", game.spawns);
    });
    // Room is kept for the most that has played since a reload, and that differs from hour to hour.
    let [early, late] = [&peaks[..12], &peaks[12..]].map(|hours| hours.iter().sum::<isize>() / 12);
    println!("the mean of the hourly peaks is {early} bytes, and then {late}: {peaks:?}");
    assert!(late <= early + early / 20);
    assert_eq!(left, 0);
}
