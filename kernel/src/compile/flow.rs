//! Follows births through the links, to find the room that each pool needs and the effect's memory.

use alloc::{vec, vec::Vec};

use super::{Animation, CompiledPool, Graph};
use crate::base::{EVENT_SECONDS, Interval, length};
use crate::effect::{
    Action, Cycle, Effect, Emitter, Expiry, Key, Link, Pool, Segment, Track, Trigger, Upkeep, Value,
};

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
        animation: &Animation,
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
            drive,
            speeds: top_speeds(effect),
            signals: signals.collect(),
        };

        let mut incoming = vec![Births::default(); effect.pools.len()];
        for (emitter, _) in effect.emitters.iter().zip(&graph.carried).filter(|(_, carried)| !**carried) {
            incoming[emitter.pool].add(estimator.scheduled(emitter), 1.0);
        }
        // The pools that the order leaves out lie on or after a cycle, and stay unbounded.
        let mut births = vec![Births::UNBOUNDED; effect.pools.len()];
        let mut inherited_memory = vec![0.0_f32; effect.pools.len()];
        let mut memories = vec![f32::INFINITY; effect.pools.len()];
        let order = graph.parents_first(effect, |_| true);
        for &pool in &order {
            births[pool] = incoming[pool];
            memories[pool] = inherited_memory[pool] + estimator.longest_life(&effect.pools[pool]);
            for link in graph.watchers[pool].iter().map(|&link| &effect.links[link]) {
                let Some(child) = link.destination(effect) else { continue };
                incoming[child].add(estimator.linked(link, births[pool]), 1.0);
                inherited_memory[child] = inherited_memory[child].max(memories[pool]);
            }
        }

        let mut needs: Vec<_> = effect
            .pools
            .iter()
            .zip(&births)
            .map(|(pool, births)| births.within(estimator.stay(pool)))
            .collect();
        for emitter in &effect.emitters {
            // However fast they are replaced, no more than so many are alive.
            if let Some(upkeep) = emitter
                .upkeep
                .filter(|_| graph.emitters[emitter.pool].len() == 1 && graph.feeders[emitter.pool].is_empty())
            {
                let others = estimator.scheduled(&Emitter { upkeep: None, ..emitter.clone() });
                needs[emitter.pool] = libm::floor(estimator.most(upkeep.count).max(0.0))
                    + others.within(estimator.stay(&effect.pools[emitter.pool]));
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
            traffic: effect.pools.iter().zip(&births).map(traffic).collect(),
            lives: (0..pools.len()).map(|pool| estimator.shortest_life(pool)).collect(),
            children: effect.links.iter().map(|link| estimator.children(link)).collect(),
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
pub(crate) fn covered_values(effect: &Effect) -> Vec<Interval> {
    let mut covered = vec![Interval::new(f32::MIN, f32::MAX); effect.parameters.len()];
    let has_upkeep = effect.emitters.iter().any(|emitter| emitter.upkeep.is_some());
    let amounts = effect.emitters.iter().flat_map(|emitter| {
        let counts =
            [emitter.upkeep.map(|upkeep| upkeep.count), emitter.volley.as_ref().map(|volley| volley.count)];
        [emitter.rate, emitter.rate_scale, emitter.rate_by_distance]
            .into_iter()
            .chain(counts.into_iter().flatten())
    });
    let lives = effect.pools.iter().filter_map(|pool| pool.shared_life).map(|life| (life, true));
    for (value, is_life) in amounts.map(|amount| (amount, false)).chain(lives) {
        let Value::Parameter(index) = value else { continue };
        let initial = effect.parameters[index].initial;
        covered[index].max = initial;
        if is_life {
            // A shorter life has an upkeep's particles replaced more often, and a negative one never ends.
            covered[index].min = if has_upkeep { initial } else { initial.min(0.0) };
        }
    }
    covered
}

impl Estimator<'_> {
    /// The values that the host has given, if it has given any.
    fn given(&self, value: Value) -> Option<Interval> {
        if let Value::Parameter(index) = value { self.drive.parameters.get(index).copied() } else { None }
    }

    fn range(&self, value: Value) -> Interval {
        let own = self.animation.range(value);
        self.given(value).map_or(own, |given| Interval::new(own.min.min(given.min), own.max.max(given.max)))
    }

    fn longest_life(&self, pool: &Pool) -> f32 {
        match pool.shared_life.map(|life| self.range(life)) {
            _ if pool.expiry != Expiry::Die => f32::INFINITY,
            _ if pool.shared_life.is_some_and(|life| self.animation.range(life).min < 0.0) => f32::INFINITY,
            Some(shared) if shared.min < 0.0 => shared.max.max(LASTING),
            Some(shared) => shared.max,
            None => pool.life_limits().max,
        }
    }

    fn shortest_life(&self, index: usize) -> f32 {
        let (pool, can_be_killed) = (&self.effect.pools[index], self.pools[index].code.sweep().is_some());
        match pool.shared_life.map(|life| self.range(life)) {
            _ if can_be_killed && pool.family.is_none() => 0.0,
            _ if pool.expiry != Expiry::Die => f32::INFINITY,
            Some(shared) if shared.max < 0.0 => f32::INFINITY,
            Some(shared) => shared.min.max(0.0),
            None => pool.life_limits().min,
        }
    }

    /// A birth holds its lane for the whole of the sub-step in which it dies.
    fn stay(&self, pool: &Pool) -> f64 {
        f64::from(self.longest_life(pool) + self.effect.max_substep)
    }

    fn most(&self, value: Value) -> f64 {
        self.range(value).max.into()
    }

    /// The births that an emitter makes by itself.
    fn scheduled(&self, emitter: &Emitter) -> Births {
        if emitter.fill {
            return Births::UNBOUNDED;
        }
        let (effect, pool) = (self.effect, &self.effect.pools[emitter.pool]);
        let cycle = emitter.cycle.unwrap_or(Cycle::new(effect.duration, effect.looping));
        let duration = f64::from(cycle.duration);
        let ever = |in_one_pass: f64| if cycle.looping { f64::INFINITY } else { in_one_pass };
        let mut births = Births::default();

        // The host may raise a scale that starts low, so there is room for a scale of 1.
        let scale =
            emitter.rate_scale.as_constant().map_or(self.most(emitter.rate_scale).max(1.0), f64::from);
        let scale = scale * f64::from(self.drive.rate);
        let (peak, mut keyed) = (self.most(emitter.rate), self.animation.bound_of_rate(effect, emitter.rate));
        keyed.per_second +=
            self.given(emitter.rate).map_or(0.0, |given| (f64::from(given.max) - keyed.per_second).max(0.0));
        if peak > 0.0 && scale > 0.0 {
            let by_peak =
                Births { at_once: 1.0, per_second: peak * scale, ever: ever(peak * scale * duration + 1.0) };
            let by_keys = Births {
                at_once: 1.0 + keyed.at_once * scale,
                per_second: keyed.per_second * scale,
                ..by_peak
            };
            let stay = self.stay(pool);
            births.add(if by_keys.within(stay) < by_peak.within(stay) { by_keys } else { by_peak }, 1.0);
        }
        if self.most(emitter.rate_by_distance) > 0.0 {
            let speed = self.speeds[emitter.node.unwrap_or(effect.nodes.len())];
            let per_second = self.most(emitter.rate_by_distance) * f64::from(self.drive.rate) * speed;
            let ever = ever(1.0 + per_second * (duration + f64::from(cycle.delay)));
            births.add(Births { at_once: 1.0, per_second, ever }, 1.0);
        }
        for burst in &emitter.bursts {
            let fit =
                if burst.firings > 1 { libm::ceil(duration / f64::from(burst.interval)) + 1.0 } else { 1.0 };
            let firings = fit.min(burst.firings.into());
            let per_pass = if cycle.looping { 1.0 / duration } else { 0.0 };
            let per_second =
                if firings > 1.0 { per_pass + 1.0 / f64::from(burst.interval) } else { per_pass };
            let at_once = if cycle.looping { firings.min(2.0) } else { firings.min(1.0) };
            let largest =
                libm::ceil(f64::from(burst.count) + f64::from(burst.extra.min.max(burst.extra.max)));
            births.add(
                Births { at_once, per_second, ever: ever(firings) },
                libm::ceil(largest * f64::from(self.drive.bursts)),
            );
        }
        if let Some(upkeep) = emitter.upkeep {
            let per_second = 1.0 / f64::from(self.shortest_life(emitter.pool).max(QUICKEST_REPLACEMENT));
            let mut rounds = Births::endless(1.0, per_second);
            rounds.add(self.renewals(upkeep), 1.0);
            births.add(rounds, libm::floor(self.most(upkeep.count)));
        }
        if let Some(volley) = &emitter.volley {
            for &signal in &volley.signals {
                let cues = self.signals[signal];
                births.add(
                    Births { at_once: cues.at_once.max(1.0), ..cues },
                    libm::floor(self.most(volley.count)),
                );
            }
        }
        births
    }

    /// The times that clips change an upkeep's number, which replaces all its particles.
    fn renewals(&self, upkeep: Upkeep) -> Births {
        let mut most = Births::endless(0.0, 0.0);
        if !self.animation.keys(upkeep.count) && !self.animation.keys(upkeep.gate) {
            return most;
        }
        for clip in &self.effect.clips {
            let changes = clip.tracks.iter().map(|track| match track {
                Track::Parameter(index, keys) if upkeep.count == Value::Parameter(*index) => {
                    1.0 + keys
                        .windows(2)
                        .map(|pair| libm::ceilf((pair[1].value - pair[0].value).abs()))
                        .sum::<f32>()
                }
                Track::Parameter(index, keys) if upkeep.gate == Value::Parameter(*index) => keys.len() as f32,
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

    /// The births that an emitter makes on one carrier, which takes a keyed rate as it is at each moment.
    fn carried(&self, emitter: usize) -> Births {
        let emitter = &self.effect.emitters[emitter];
        self.scheduled(&Emitter { rate: self.range(emitter.rate).max.into(), ..emitter.clone() })
    }

    fn children(&self, link: &Link) -> u32 {
        let Action::Carry { emitter, head_start, .. } = link.action else { return link.births() };
        let (own, emitter) = (self.carried(emitter), &self.effect.emitters[emitter]);
        let seconds = self
            .stay(&self.effect.pools[emitter.pool])
            .min(self.stay(&self.effect.pools[link.pool]) + f64::from(head_start));
        libm::ceil(own.within(seconds)) as u32
    }

    /// The births that a link makes, given those of the pool that it watches.
    fn linked(&self, link: &Link, parents: Births) -> Births {
        let pool = &self.effect.pools[link.pool];
        // Any particles that are alive together can die together.
        let deaths = Births { at_once: parents.within(self.longest_life(pool).into()), ..parents };
        let mut births = Births::default();
        match link.action {
            Action::Emit { count, .. } => {
                births.add(if link.trigger == Trigger::Birth { parents } else { deaths }, count.into())
            }
            Action::Move { keeps_age, .. } => births = if keeps_age { parents } else { deaths },
            Action::Carry { emitter, head_start, .. } => {
                let own = self.carried(emitter);
                let alive =
                    parents.within(self.stay(pool)).min(pool.capacity.map_or(f64::INFINITY, f64::from));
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
