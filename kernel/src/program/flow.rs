//! Follows births through the links, to find each pool's default capacity and the effect's memory.

use alloc::{vec, vec::Vec};

use super::validate::Row;
use super::{CompileError, Problem};
use crate::effect::{Effect, Link, Trigger};
use crate::limits::MAX_CAPACITY;

pub(super) struct Flow {
    pub capacities: Vec<u32>,
    /// The pools, each after all that feed it. Those on or after a cycle are left out.
    pub parents_first: Vec<usize>,
    /// Seconds for which a birth can matter, through all its descendants. It may be infinite.
    pub memory: f32,
}

/// At most `at_once + per_second × t` births in any `t` seconds, and at most `ever` in all.
#[derive(Clone, Copy, Default)]
struct Births {
    at_once: f64,
    per_second: f64,
    ever: f64,
}

impl Births {
    const UNBOUNDED: Self = Self { at_once: f64::INFINITY, per_second: 0.0, ever: f64::INFINITY };

    fn within(self, seconds: f64) -> f64 {
        let gradual = if self.per_second > 0.0 { self.per_second * seconds } else { 0.0 };
        self.ever.min(self.at_once + gradual)
    }

    fn add(&mut self, other: Self, times: f64) {
        if times > 0.0 {
            self.at_once += other.at_once * times;
            self.per_second += other.per_second * times;
            self.ever += other.ever * times;
        }
    }
}

impl Flow {
    pub fn of(effect: &Effect) -> Result<Self, CompileError> {
        if parents_first(effect, |link| link.trigger == Trigger::Birth).len() < effect.pools.len() {
            return Err(Row(None).error("links", Problem::BirthCycle));
        }
        let longest_life = |pool: usize| effect.pools[pool].life_limits().max;

        // The pools that the order leaves out lie on or after a cycle, and stay unbounded.
        let mut incoming = scheduled_births(effect);
        let mut births = vec![Births::UNBOUNDED; effect.pools.len()];
        let mut inherited_memory = vec![0.0_f32; effect.pools.len()];
        let mut memories = vec![f32::INFINITY; effect.pools.len()];
        let order = parents_first(effect, |_| true);
        for &pool in &order {
            births[pool] = incoming[pool];
            memories[pool] = inherited_memory[pool] + longest_life(pool);
            for link in effect.links.iter().filter(|link| link.pool == pool) {
                let (child, count) = link.children(effect);
                let mut occasions = births[pool];
                if link.trigger == Trigger::Death {
                    // Any particles that are alive together can die together.
                    occasions.at_once = occasions.within(longest_life(pool).into());
                }
                incoming[child].add(occasions, count.into());
                inherited_memory[child] = inherited_memory[child].max(memories[pool]);
            }
        }

        let capacity = |(index, pool): (usize, &crate::effect::Pool)| {
            // A birth holds its lane for the whole of the sub-step in which it dies.
            let most = libm::ceil(births[index].within(f64::from(longest_life(index) + effect.max_substep)));
            let derived = (most <= f64::from(MAX_CAPACITY)).then_some(most as u32);
            pool.capacity.or(derived).ok_or(Row::of("pools", index).error("capacity", Problem::NeedsCapacity))
        };
        let capacities = effect.pools.iter().enumerate().map(capacity).collect::<Result<_, _>>()?;
        Ok(Self { capacities, parents_first: order, memory: memories.into_iter().fold(0.0, f32::max) })
    }
}

fn scheduled_births(effect: &Effect) -> Vec<Births> {
    let duration = f64::from(effect.duration);
    let ever = |in_one_pass: f64| if effect.looping { f64::INFINITY } else { in_one_pass };
    let mut births = vec![Births::default(); effect.pools.len()];
    for emitter in &effect.emitters {
        let (pool, rate) = (&mut births[emitter.pool], f64::from(emitter.rate));
        if rate > 0.0 {
            pool.add(Births { at_once: 1.0, per_second: rate, ever: ever(rate * duration + 1.0) }, 1.0);
        }
        let per_second = if effect.looping { 1.0 / duration } else { 0.0 };
        for burst in &emitter.bursts {
            pool.add(Births { at_once: 1.0, per_second, ever: ever(1.0) }, burst.count.into());
        }
        if emitter.fill {
            *pool = Births::UNBOUNDED;
        }
    }
    births
}

/// The pools, each after all that feed it through a counted link (Kahn's algorithm).
fn parents_first(effect: &Effect, counts: impl Fn(&Link) -> bool) -> Vec<usize> {
    let links = || effect.links.iter().filter(|link| counts(link));
    let mut waiting_for = vec![0_usize; effect.pools.len()];
    links().for_each(|link| waiting_for[link.children(effect).0] += 1);
    let mut order: Vec<usize> = (0..effect.pools.len()).filter(|&pool| waiting_for[pool] == 0).collect();
    let mut next = 0;
    while let Some(&pool) = order.get(next) {
        for (child, _) in links().filter(|link| link.pool == pool).map(|link| link.children(effect)) {
            waiting_for[child] -= 1;
            if waiting_for[child] == 0 {
                order.push(child);
            }
        }
        next += 1;
    }
    order
}
