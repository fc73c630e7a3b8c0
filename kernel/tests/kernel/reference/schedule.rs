//! The instants of birth. Times here are whole milliseconds, so that edges are exact.

use emberlane::effect::Burst;
use proptest::collection::vec;
use proptest::prelude::*;

use crate::support::check::{assert_near, for_all};
use crate::support::effects::stream;
use crate::support::rig::{Rig, compile};
use crate::support::with;

#[derive(Debug)]
struct Schedule {
    duration: u32,
    looping: bool,
    rate: u32,
    /// Each one's time and count.
    bursts: Vec<(u32, u32)>,
}

impl Schedule {
    /// The age in seconds of everything that has been born by `now`, oldest first.
    fn ages(&self, now: u32) -> Vec<f64> {
        let flowed = if self.looping { now } else { now.min(self.duration) };
        let mut instants: Vec<f64> = (1..=self.rate * flowed / 1000)
            .map(|birth| f64::from(birth * 1000) / f64::from(self.rate))
            .collect();
        for &(time, count) in &self.bursts {
            let firings =
                (time..now).step_by(self.duration as usize).take(if self.looping { usize::MAX } else { 1 });
            instants.extend(firings.flat_map(|firing| vec![f64::from(firing); count as usize]));
        }
        instants.sort_by(f64::total_cmp);
        instants.into_iter().map(|instant| (f64::from(now) - instant) / 1000.0).collect()
    }
}

fn seconds(milliseconds: u32) -> f32 {
    milliseconds as f32 / 1000.0
}

#[test]
fn rates_and_bursts_give_birth_at_their_own_instants() {
    // Multiples of ten often meet, which puts bursts on the edges of loops and steps.
    let time = |most: u32| prop_oneof![1..most, (1..most / 10).prop_map(|tens| tens * 10)];
    let bursts = vec((prop_oneof![Just(0), time(300)], 0_u32..6), 0..4);
    let schedules = (time(200), any::<bool>(), 0_u32..500, bursts)
        .prop_map(|(duration, looping, rate, bursts)| Schedule { duration, looping, rate, bursts });
    for_all(100, (schedules, vec(time(130), 1..10)), |(schedule, steps)| {
        let effect = with(stream(schedule.rate as f32, 2.0), |effect| {
            (effect.duration, effect.looping) = (seconds(schedule.duration), schedule.looping);
            effect.emitters[0].bursts =
                schedule.bursts.iter().map(|&(time, count)| Burst::new(seconds(time), count)).collect();
        });
        for mut rig in Rig::on_every_level(&compile(&effect)) {
            let mut now = 0;
            for &step in &steps {
                now += step;
                let (particles, ages) = (rig.step(seconds(step)).particles(), schedule.ages(now));
                assert_eq!(particles.len(), ages.len(), "at {now} ms");
                particles
                    .iter()
                    .zip(ages)
                    .for_each(|(particle, age)| assert_near(particle.age.into(), age, 2e-6));
            }
        }
    });
}
