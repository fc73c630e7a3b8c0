//! Follows births through the links, to find the room that each pool needs and the effect's memory.

use alloc::{vec, vec::Vec};

use super::{Amount, Amounts, Animation, Change, CompiledPool, Graph, Life, RateBound};
use crate::base::{EVENT_SECONDS, Interval, MAX_STATE, length};
use crate::effect::{Action, Cycle, Effect, Expiry, Key, Segment, Track, Trigger};

/// Seconds. A particle that is kept up is replaced at most twice in a sub-step, here at 240 a second.
const QUICKEST_REPLACEMENT: f32 = 1.0 / 480.0;

/// The seconds of births that a pool gets room for when the host makes its particles immortal.
const LASTING: f32 = 600.0;
/// Bounds the events that are reserved for one lane of a pool whose lives are very short.
const MOST_TURNOVER: f64 = 64.0;
/// Units a second. A host that moves an instance or binds a node faster than this makes room as it does.
const USUAL_SPEED: f64 = 50.0;

/// What the host has done that adds births, or has particles live longer.
#[derive(Clone, Copy)]
pub(crate) struct HostLoad<'a> {
    /// The highest [`Controls::rate`](crate::Controls::rate).
    pub rate: f32,
    /// The highest [`Controls::bursts`](crate::Controls::bursts).
    pub bursts: f32,
    /// For each parameter, the values that it has been given. It may be empty.
    pub parameters: &'a [Interval],
}

impl HostLoad<'_> {
    pub const NONE: Self = Self { rate: 1.0, bursts: 1.0, parameters: &[] };
}

pub(crate) struct Flow {
    /// For each pool, the most live particles, whatever its limit. It may be infinite.
    pub needs: Vec<f64>,
    /// For each pool, the most that enter or leave it in [`EVENT_SECONDS`]. It may be infinite.
    traffic: Vec<f64>,
    /// For each pool, its shortest life.
    lives: Vec<f32>,
    /// For each link, the most live particles that it gives one parent.
    pub children: Vec<u32>,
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

/// A product in which none of infinitely many is none.
fn times(a: f64, b: f64) -> f64 {
    if a > 0.0 && b > 0.0 { a * b } else { 0.0 }
}

impl Births {
    const UNBOUNDED: Self = Self { at_once: f64::INFINITY, per_second: 0.0, ever: f64::INFINITY };

    fn endless(at_once: f64, per_second: f64) -> Self {
        Self { at_once, per_second, ever: f64::INFINITY }
    }

    fn within(self, seconds: f64) -> f64 {
        self.ever.min(self.at_once + times(self.per_second, seconds))
    }

    fn add(&mut self, other: Self, count: f64) {
        self.at_once += times(other.at_once, count);
        self.per_second += times(other.per_second, count);
        self.ever += times(other.ever, count);
    }
}

struct Estimator<'a> {
    effect: &'a Effect,
    pools: &'a [CompiledPool],
    animation: &'a Animation,
    amounts: &'a Amounts,
    drive: HostLoad<'a>,
    /// For each node and then for the instance, the speed that emitters by distance have room for.
    speeds: Vec<f64>,
    /// For each signal, how often it is raised.
    signals: Vec<Births>,
}

impl Flow {
    /// Follows an effect's births. Its links on birth must form no cycle.
    pub fn of(
        effect: &Effect,
        pools: &[CompiledPool],
        graph: &Graph,
        (animation, amounts): (&Animation, &Amounts),
        drive: HostLoad<'_>,
    ) -> Self {
        let signals = animation
            .bounds_of_signals(effect)
            .into_iter()
            .map(|cues| Births::endless(cues.at_once, cues.per_second));
        let estimator = Estimator {
            effect,
            pools,
            animation,
            amounts,
            drive,
            speeds: top_speeds(effect),
            signals: signals.collect(),
        };

        let mut incoming = vec![Births::default(); effect.pools.len()];
        for (index, emitter) in effect.emitters.iter().enumerate().filter(|&(index, _)| !graph.carried[index])
        {
            incoming[emitter.pool].add(estimator.scheduled(index, false), 1.0);
            incoming[emitter.pool].add(estimator.kept(index), 1.0);
        }
        // The pools that the order leaves out lie on or after a cycle, and stay unbounded.
        let mut births = vec![Births::UNBOUNDED; effect.pools.len()];
        let mut inherited_memory = vec![0.0_f32; effect.pools.len()];
        let mut memories = vec![f32::INFINITY; effect.pools.len()];
        let order = graph.parents_first(effect, |_| true);
        for &pool in &order {
            births[pool] = incoming[pool];
            memories[pool] = inherited_memory[pool] + estimator.longest_life(pool);
            for &link in &graph.watchers[pool] {
                let Some(child) = effect.links[link].destination(effect) else { continue };
                incoming[child].add(estimator.linked(link, births[pool]), 1.0);
                inherited_memory[child] = inherited_memory[child].max(memories[pool]);
            }
        }

        let mut needs: Vec<_> =
            births.iter().enumerate().map(|(pool, births)| births.within(estimator.stay(pool))).collect();
        for (index, (emitter, amounts)) in effect.emitters.iter().zip(&amounts.emitters).enumerate() {
            // However fast they are replaced, no more than so many are alive.
            let is_alone = graph.emitters[emitter.pool].len() == 1 && graph.feeders[emitter.pool].is_empty();
            if let Some(count) = amounts.keep.filter(|_| is_alone) {
                let others = estimator.scheduled(index, false).within(estimator.stay(emitter.pool));
                needs[emitter.pool] = libm::floor(estimator.most(count, MAX_STATE).max(0.0)) + others;
            }
        }
        for family in graph.families.values() {
            // A particle that keeps its age is counted already in the pool that it came from.
            let keeps_age =
                |&link: &usize| matches!(effect.links[link].action, Action::Move { keeps_age: true, .. });
            let is_counted =
                |pool: usize| graph.emitters[pool].is_empty() && graph.feeders[pool].iter().all(keeps_age);
            let sum = family.iter().filter(|&&pool| !is_counted(pool)).map(|&pool| needs[pool]).sum();
            let shared = family.iter().map(|&pool| needs[pool]).fold(sum, f64::max);
            family.iter().for_each(|&pool| needs[pool] = shared);
        }
        needs.iter_mut().for_each(|need| *need = libm::ceil(*need));
        let traffic =
            |(pool, births): (_, &Births)| births.within(estimator.stay(pool) + f64::from(EVENT_SECONDS));
        Self {
            needs,
            traffic: births.iter().enumerate().map(traffic).collect(),
            lives: (0..pools.len()).map(|pool| estimator.shortest_life(pool)).collect(),
            children: (0..effect.links.len()).map(|link| estimator.children(link)).collect(),
            parents_first: order,
            memory: memories.into_iter().fold(0.0, f32::max),
        }
    }

    /// The particles that one lane of a pool with this `capacity` can have in [`EVENT_SECONDS`]. It is at least 2.
    pub fn turnover(&self, pool: usize, capacity: u32) -> u32 {
        let by_life = 1.0 + f64::from(EVENT_SECONDS) / f64::from(self.lives[pool]);
        let by_births = self.traffic[pool] / f64::from(capacity.max(1));
        libm::ceil(by_life.min(by_births)).clamp(2.0, MOST_TURNOVER) as u32
    }
}

/// For each parameter, the values that the host can give it without needing more than the default room.
pub(crate) fn covered_values(effect: &Effect, amounts: &Amounts) -> Vec<Interval> {
    let mut covered = vec![Interval::new(f32::MIN, f32::MAX); effect.parameters.len()];
    let keeps = amounts.emitters.iter().any(|emitter| emitter.keep.is_some());
    let counts = amounts.emitters.iter().flat_map(|it| {
        [it.rate, it.scale, it.by_distance, it.on_signal].into_iter().chain(it.keep).chain(it.bursts.clone())
    });
    let lives = amounts.lives.iter().filter_map(|life| {
        if let Life::Computed(life) | Life::Shared(life) = *life { Some((life, true)) } else { None }
    });
    for (amount, is_life) in
        counts.chain(amounts.births.iter().copied()).map(|count| (count, false)).chain(lives)
    {
        for index in amounts.parameters(amount) {
            let initial = effect.parameters[index].initial;
            // A formula may fall as a parameter rises. A shorter life has kept particles replaced more often, and a negative one never ends.
            let least = match amount {
                Amount::Formula(_) => initial,
                _ if is_life => {
                    if keeps {
                        initial
                    } else {
                        initial.min(0.0)
                    }
                }
                _ => f32::MIN,
            };
            covered[index] = Interval::new(covered[index].min.max(least), initial);
        }
    }
    covered
}

impl Estimator<'_> {
    /// All that a parameter has been, by the effect's doing or the host's.
    fn parameter(&self, index: usize) -> Interval {
        let own = self.animation.range(index);
        self.drive
            .parameters
            .get(index)
            .map_or(own, |given| Interval::new(own.min.min(given.min), own.max.max(given.max)))
    }

    fn range(&self, amount: Amount, seconds: f32) -> Interval {
        self.amounts.range(amount, seconds, &|index| self.parameter(index))
    }

    fn longest_life(&self, pool: usize) -> f32 {
        match self.amounts.lives[pool] {
            _ if self.effect.pools[pool].expiry != Expiry::Die => f32::INFINITY,
            Life::Shared(life)
                if self.amounts.range(life, MAX_STATE, &|index| self.animation.range(index)).min < 0.0 =>
            {
                f32::INFINITY
            }
            Life::Shared(life) if self.range(life, MAX_STATE).min < 0.0 => {
                self.range(life, MAX_STATE).max.max(LASTING)
            }
            Life::Shared(life) => self.range(life, MAX_STATE).max,
            _ => self.amounts.life_limits(pool, &|index| self.parameter(index)).max,
        }
    }

    fn shortest_life(&self, index: usize) -> f32 {
        let pool = &self.effect.pools[index];
        match self.amounts.lives[index] {
            _ if self.pools[index].code.kills() && pool.family.is_none() => 0.0,
            _ if pool.expiry != Expiry::Die => f32::INFINITY,
            Life::Shared(life) if self.range(life, MAX_STATE).max < 0.0 => f32::INFINITY,
            Life::Shared(life) => self.range(life, MAX_STATE).min.max(0.0),
            _ => self.amounts.life_limits(index, &|index| self.parameter(index)).min,
        }
    }

    /// A birth holds its lane for the whole of the sub-step in which it dies.
    fn stay(&self, pool: usize) -> f64 {
        f64::from(self.longest_life(pool) + self.effect.max_substep)
    }

    fn most(&self, amount: Amount, seconds: f32) -> f64 {
        self.range(amount, seconds).max.into()
    }

    /// The births that the emitter with this `index` makes by itself, but for a kept count's. One that `is_carried`
    /// takes a keyed rate as it is at each moment.
    fn scheduled(&self, index: usize, is_carried: bool) -> Births {
        let (effect, emitter, amounts) =
            (self.effect, &self.effect.emitters[index], &self.amounts.emitters[index]);
        if emitter.fill {
            return Births::UNBOUNDED;
        }
        let cycle = emitter.cycle.unwrap_or(Cycle::new(effect.duration, effect.looping));
        let duration = f64::from(cycle.duration);
        let end = if cycle.looping || is_carried {
            MAX_STATE
        } else {
            cycle.delay + cycle.duration + effect.max_substep
        };
        let ever = |in_one_pass: f64| if cycle.looping { f64::INFINITY } else { in_one_pass };
        let mut births = Births::default();

        // The host may raise a scale that starts low, so there is room for a scale of 1.
        let scale = if let Amount::Constant(scale) = amounts.scale {
            scale.into()
        } else {
            self.most(amounts.scale, end).max(1.0)
        };
        let (scale, peak) = (scale * f64::from(self.drive.rate), self.most(amounts.rate, end));
        let keyed = match amounts.rate {
            Amount::Keyed(rate) if !is_carried => {
                let (own, given) =
                    (self.animation.bound_of_rate(effect, rate), self.drive.parameters.get(rate));
                RateBound {
                    per_second: own.per_second.max(given.map_or(0.0, |given| given.max.into())),
                    ..own
                }
            }
            _ => RateBound { at_once: 0.0, per_second: peak },
        };
        if peak > 0.0 && scale > 0.0 {
            let by_peak =
                Births { at_once: 1.0, per_second: peak * scale, ever: ever(peak * scale * duration + 1.0) };
            let by_keys = Births {
                at_once: 1.0 + keyed.at_once * scale,
                per_second: keyed.per_second * scale,
                ..by_peak
            };
            let stay = self.stay(emitter.pool);
            births.add(if by_keys.within(stay) < by_peak.within(stay) { by_keys } else { by_peak }, 1.0);
        }
        if self.most(amounts.by_distance, end) > 0.0 {
            let speed = self.speeds[emitter.node.unwrap_or(effect.nodes.len())];
            let per_second = self.most(amounts.by_distance, end) * f64::from(self.drive.rate) * speed;
            let ever = ever(1.0 + per_second * (duration + f64::from(cycle.delay)));
            births.add(Births { at_once: 1.0, per_second, ever }, 1.0);
        }
        for (burst, &count) in emitter.bursts.iter().zip(&amounts.bursts) {
            let fit =
                if burst.firings > 1 { libm::ceil(duration / f64::from(burst.interval)) + 1.0 } else { 1.0 };
            let firings = fit.min(burst.firings.into());
            let per_pass = if cycle.looping { 1.0 / duration } else { 0.0 };
            let per_second =
                if firings > 1.0 { per_pass + 1.0 / f64::from(burst.interval) } else { per_pass };
            let at_once = if cycle.looping { firings.min(2.0) } else { firings.min(1.0) };
            let largest = libm::ceil(self.most(count, end.max(cycle.delay + burst.time)));
            births.add(
                Births { at_once, per_second, ever: ever(firings) },
                libm::ceil(largest * f64::from(self.drive.bursts)),
            );
        }
        if let Some(burst) = &emitter.on_signal {
            for &signal in &burst.signals {
                let cues = self.signals[signal];
                births.add(
                    Births { at_once: cues.at_once.max(1.0), ..cues },
                    libm::floor(self.most(amounts.on_signal, MAX_STATE)),
                );
            }
        }
        births
    }

    /// The births that keep up the count of the emitter with this `index`.
    fn kept(&self, index: usize) -> Births {
        let (mut births, pool) = (Births::default(), self.effect.emitters[index].pool);
        if let Some(count) = self.amounts.emitters[index].keep {
            let mut rounds =
                Births::endless(1.0, 1.0 / f64::from(self.shortest_life(pool).max(QUICKEST_REPLACEMENT)));
            rounds.add(self.renewals(count), 1.0);
            births.add(rounds, libm::floor(self.most(count, MAX_STATE)));
        }
        births
    }

    /// The times that a kept count changes, which replaces all its particles.
    fn renewals(&self, count: Amount) -> Births {
        let (mut most, Interval { min, max }) = (Births::endless(0.0, 0.0), self.range(count, MAX_STATE));
        match self.amounts.change(count) {
            Change::Never => return most,
            Change::Keyed => {}
            Change::Always => return Births::endless(1.0, 0.5 / f64::from(QUICKEST_REPLACEMENT)),
        }
        for clip in &self.effect.clips {
            let changes = clip.tracks.iter().map(|track| match track {
                Track::Parameter(index, keys) if count == Amount::Keyed(*index) => {
                    1.0 + keys
                        .windows(2)
                        .map(|pair| libm::ceilf((pair[1].value - pair[0].value).abs()))
                        .sum::<f32>()
                }
                Track::Parameter(index, keys)
                    if self.amounts.parameters(count).any(|read| read == *index) =>
                {
                    keys.len() as f32 * libm::ceilf(max - min).max(1.0)
                }
                _ => 0.0,
            });
            // There is at most one in a sub-step.
            let changes =
                f64::from(changes.sum::<f32>().min(1.0 + clip.duration * 0.5 / QUICKEST_REPLACEMENT));
            let passes =
                if clip.looping && clip.duration > 0.0 { 1.0 / f64::from(clip.duration) } else { 0.0 };
            most = Births::endless(most.at_once.max(changes), most.per_second.max(changes * passes));
        }
        most
    }

    /// The most live particles that the link with this `number` gives one parent.
    fn children(&self, number: usize) -> u32 {
        let link = &self.effect.links[number];
        let Action::Carry { emitter, head_start, .. } = link.action else {
            return libm::rint(self.most(self.amounts.births[number], MAX_STATE)) as u32;
        };
        let seconds =
            self.stay(self.effect.emitters[emitter].pool).min(self.stay(link.pool) + f64::from(head_start));
        libm::ceil(self.scheduled(emitter, true).within(seconds)) as u32
    }

    /// The births that the link with this `number` makes, given those of the pool that it watches.
    fn linked(&self, number: usize, parents: Births) -> Births {
        let (link, pool) = (&self.effect.links[number], self.effect.links[number].pool);
        // Any particles that are alive together can die together.
        let deaths = Births { at_once: parents.within(self.longest_life(pool).into()), ..parents };
        let mut births = Births::default();
        match link.action {
            Action::Emit { .. } => births.add(
                if link.trigger == Trigger::Birth { parents } else { deaths },
                self.children(number).into(),
            ),
            Action::Move { keeps_age, .. } => births = if keeps_age { parents } else { deaths },
            Action::Carry { emitter, head_start, .. } => {
                let own = self.scheduled(emitter, true);
                let alive = parents
                    .within(self.stay(pool))
                    .min(self.effect.pools[pool].capacity.map_or(f64::INFINITY, f64::from));
                let at_start = own.within(head_start.into());
                births.at_once = times(alive, at_start);
                births.per_second = times(alive, own.per_second) + times(parents.per_second, at_start);
                births.ever = times(parents.ever, own.within(self.stay(pool) + f64::from(head_start)));
            }
            Action::Notify { .. } | Action::Report => {}
        }
        births
    }
}

/// For each node and then for the instance: the usual speed, and the most that clips add. It is empty if
/// nothing is emitted by distance.
pub(crate) fn top_speeds(effect: &Effect) -> Vec<f64> {
    if effect.emitters.iter().all(|emitter| emitter.rate_by_distance == 0.0) {
        return Vec::new();
    }
    let mut speeds = vec![0.0_f64; effect.nodes.len() + 1];
    // Radians a second, or the share by which the scale changes.
    let mut turns = speeds.clone();
    let mut arms: Vec<_> = effect.nodes.iter().map(|node| length(node.position)).collect();
    for track in effect.clips.iter().flat_map(|clip| &clip.tracks) {
        let shortest = effect.max_substep;
        match *track {
            Track::Position(node, ref keys) => {
                speeds[node] = speeds[node].max(steepest(keys, shortest, |from, to| length(to - from)));
                arms[node] = keys.iter().map(|key| length(key.value)).fold(arms[node], f32::max);
            }
            Track::Rotation(node, ref keys) => {
                let angle = |from: glam::Quat, to: glam::Quat| {
                    let dot: f32 = from.to_array().into_iter().zip(to.to_array()).map(|(a, b)| a * b).sum();
                    2.0 * libm::acosf(dot.abs().min(1.0))
                };
                turns[node] = turns[node].max(steepest(keys, shortest, angle));
            }
            Track::Scale(node, ref keys) => {
                turns[node] = turns[node].max(steepest(keys, shortest, |from, to| (to - from).abs()));
            }
            Track::Parameter(..) => {}
        }
    }
    for (index, node) in effect.nodes.iter().enumerate() {
        if let Some(parent) = node.parent {
            speeds[index] += speeds[parent] + turns[parent] * f64::from(arms[index]);
            turns[index] += turns[parent];
        }
    }
    speeds.into_iter().map(|speed| USUAL_SPEED + speed).collect()
}

/// The most change in a second between two keys. A jump takes the `shortest` time.
fn steepest<T: Copy>(keys: &[Key<T>], shortest: f32, change: impl Fn(T, T) -> f32) -> f64 {
    let slopes = keys.windows(2).map(|pair| {
        let (from, to) = (&pair[0], &pair[1]);
        let way = match from.segment {
            Segment::Cubic(first, second) => {
                change(from.value, first) + change(first, second) + change(second, to.value)
            }
            _ => change(from.value, to.value),
        };
        f64::from(way) / f64::from((to.time - from.time).max(shortest))
    });
    slopes.fold(0.0, f64::max)
}
