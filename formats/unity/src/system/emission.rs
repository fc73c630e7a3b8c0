//! When particles are born: the delay, rates and bursts.

use emberlane::effect::{Burst, Cycle, Expr};

use super::{
    builder::{Builder, CLOCK_LEAD, Role},
    min_max::{MinMax, between},
    tidy::rounded,
};
use crate::{Project, System, Value};

/// The shortest time between a burst's firings that Unity allows, in seconds.
const SHORTEST_INTERVAL: f32 = 0.0001;
/// The bursts that files before Unity 5.6 have keys for.
const OLD_BURSTS: usize = 4;
/// The firings of a cycle that are compared with each other's ends.
const COMPARED_FIRINGS: usize = 256;
/// Its multiples spread evenly from 0 to 1, however many are taken.
const GOLDEN: f32 = 0.618_034;

/// A system's emission module, in the forms of any version.
pub(super) struct Emission {
    pub by_time: MinMax,
    pub by_distance: MinMax,
    pub bursts: Vec<Volley>,
}

/// One of Unity's bursts.
pub(super) struct Volley {
    time: f32,
    pub count: MinMax,
    /// With 0 it fires until the cycle ends.
    cycles: i64,
    interval: f32,
    pub probability: f32,
}

impl Emission {
    pub fn of(system: &System) -> Self {
        let none = || MinMax::constant(0.0);
        let Some(module) = system.module("EmissionModule") else {
            return Self { by_time: none(), by_distance: none(), bursts: Vec::new() };
        };
        let rate = |key| MinMax::read(module.get(key), 0.0);
        let (by_time, by_distance) = match module.get("m_Type").integer() {
            _ if !module.get("rate").exists() => (rate("rateOverTime"), rate("rateOverDistance")),
            Some(1) => (none(), rate("rate")),
            _ => (rate("rate"), none()),
        };
        let count = module.get("m_BurstCount").integer().map_or(usize::MAX, |count| count.max(0) as usize);
        let bursts = if module.get("m_Bursts").exists() {
            module.get("m_Bursts").items().take(count).map(Volley::read).collect()
        } else {
            (0..OLD_BURSTS).take(count).filter_map(|index| Volley::read_old(module, index)).collect()
        };
        Self { by_time, by_distance, bursts }
    }

    /// Whether its rates can make any births.
    pub fn has_rates(&self) -> bool {
        self.by_time.bounds()[1] > 0.0 || self.by_distance.bounds()[1] > 0.0
    }

    /// Whether a carried emitter has to make more births than are wanted, since its rate cannot read its carrier.
    pub fn needs_thinning(&self) -> bool {
        !self.by_time.is_steady() || self.by_distance.bounds()[1] > 0.0
    }
}

impl Volley {
    fn read(burst: Value<'_>) -> Self {
        let least = burst.get("minCount").number_or(0.0);
        Self {
            time: burst.get("time").number_or(0.0).max(0.0),
            count: match burst.get("countCurve") {
                count if count.exists() => MinMax::read(count, 0.0),
                _ => MinMax::between(least, burst.get("maxCount").number_or(least)),
            },
            cycles: burst.get("cycleCount").integer_or(1),
            interval: burst.get("repeatInterval").number_or(0.01).max(SHORTEST_INTERVAL),
            probability: burst.get("probability").number_or(1.0).clamp(0.0, 1.0),
        }
    }

    fn read_old(module: Value<'_>, index: usize) -> Option<Self> {
        let number = |key: &str| module.get(&format!("{key}{index}")).number();
        let least = number("cnt")?;
        let count = MinMax::between(least, number("cntmax").unwrap_or(least));
        Some(Self { time: number("time")?.max(0.0), count, cycles: 1, interval: 1.0, probability: 1.0 })
    }

    /// The particles of one firing at this `phase` of the cycle.
    pub fn births(&self, phase: &Expr) -> Expr {
        if self.count.is_steady() {
            let [least, most] = self.count.bounds().map(|count| count.max(0.0).floor());
            return if least == most { least.into() } else { between(least, most + 1.0, "count").floor() };
        }
        let count = self.count.at(phase, "count");
        count.as_constant().map_or_else(|| count.clone().floor(), |count| count.max(0.0).floor().into())
    }

    /// The firings that come before the end of a cycle.
    fn firings(&self, duration: f32) -> u32 {
        let fit = ((duration - self.time) / self.interval - 1e-3).ceil().max(1.0);
        match self.cycles {
            _ if self.time >= duration || self.probability == 0.0 || self.count.bounds()[1] < 1.0 => 0,
            ..=0 => fit as u32,
            cycles => fit.min(cycles as f32) as u32,
        }
    }

    /// The mean of its births in a cycle.
    pub fn mean_births(&self, duration: f32) -> f32 {
        self.count.mean().max(0.0) * self.probability * self.firings(duration) as f32
    }
}

impl Builder<'_> {
    pub fn add_emission(&mut self, project: &mut Project<'_, '_>) {
        let (rates, bursts) = match self.role {
            Role::Own => (true, true),
            Role::Carried { rates, bursts } => (rates, bursts),
            Role::Idle | Role::Fired => return,
        };
        if !self.prewarms() {
            let key = self.system.fields().get("startDelay");
            let delay = MinMax::read(key, 0.0);
            self.cycle.delay = rounded(delay.mean_at(&0.0.into()).as_constant().unwrap_or(0.0).max(0.0));
            if delay.is_random() {
                self.lose(project, key, "the random delay is always its mean");
            }
        }
        let emission = Emission::of(self.system);
        emission.bursts.iter().filter(|_| bursts).for_each(|volley| self.add_burst(volley));
        if !rates {
            return;
        }
        // Unity draws a random rate anew in each step, which comes to its mean.
        let [by_time, by_distance] = [&emission.by_time, &emission.by_distance]
            .map(|rate| if rate.bounds()[1] > 0.0 { rate.mean_at(&self.phase()) } else { 0.0.into() });
        match self.parent.filter(|_| emission.needs_thinning()) {
            Some(parent) => {
                let [most_by_time, most_by_distance] =
                    [&emission.by_time, &emission.by_distance].map(|rate| rate.bounds()[1].max(0.0));
                let peak = most_by_time + most_by_distance * parent.top_speed;
                let wanted = by_time + by_distance * Expr::parent_velocity().length();
                self.is_wanted = Some(((Expr::index() * GOLDEN).fract() * peak).less(wanted));
                self.emitter.rate = peak.into();
            }
            None => (self.emitter.rate, self.emitter.rate_by_distance) = (by_time, by_distance),
        }
    }

    /// Whether its bursts have to come a moment early. One that is due as a step ends is born in the next step, but a life
    /// that ends then is over. So a glow that each burst renews would blink, and a prewarm would lack its last burst.
    pub fn bursts_need_lead(&self) -> bool {
        let (bursts, Cycle { duration, looping, .. }) = (&self.emitter.bursts, self.cycle);
        let firings = bursts.iter().flat_map(|it| (0..it.firings).map(|n| it.time + n as f32 * it.interval));
        let times = Vec::from_iter(firings.take(COMPARED_FIRINGS));
        let meets_firing = |end: f32| {
            let gap = |time: &f32| if looping { libm::remainderf(end - time, duration) } else { end - time };
            times.iter().any(|time| gap(time).abs() < CLOCK_LEAD / 2.0)
        };
        let life = self.pool.life.as_ref().and_then(|it| it.as_constant()).filter(|&life| life > CLOCK_LEAD);
        let is_renewed = |time: &f32| life.is_some_and(|life| meets_firing(time + life));
        self.role == Role::Own && times.iter().any(|time| self.prewarms() || is_renewed(time))
    }

    fn add_burst(&mut self, volley: &Volley) {
        let mut burst = Burst::new(rounded(volley.time), 0);
        (burst.firings, burst.probability) =
            (volley.firings(self.cycle.duration), rounded(volley.probability));
        let follows_clock = burst.firings > 1 && self.role == Role::Own;
        let phase = if follows_clock { self.phase() } else { (volley.time / self.cycle.duration).into() };
        burst.count = volley.births(&phase);
        if burst.firings > 1 {
            burst.interval = rounded(volley.interval);
        }
        if burst.firings > 0 && burst.count != 0.0 {
            self.emitter.bursts.push(burst);
        }
    }
}
