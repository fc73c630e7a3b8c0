//! The rates, counts and lives that scheduling and capacities follow from.

use alloc::vec::Vec;

use super::{Change, Names, ScalarCode, Scope, Val, Values};
use crate::base::{Channel, Interval, MAX_STATE, MIN_SECONDS};
use crate::effect::validate::{CompileError, Problem, Row};
use crate::effect::{Action, Formula, Function as Call, Stage, Term, split};
use crate::ops::{Function, Value};

/// A number of an instance's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    Constant(f32),
    Parameter(usize),
    /// A parameter that a clip has keys for. As a rate, it is found from the area under those.
    Keyed(usize),
    /// The index of its code among the [`Amounts`].
    Formula(usize),
}

impl Amount {
    pub const ZERO: Self = Self::Constant(0.0);
    pub const ONE: Self = Self::Constant(1.0);
}

pub(crate) struct EmitterAmounts {
    /// Births a second are `rate` times `scale`, each of which counts as at least 0.
    pub rate: Amount,
    pub scale: Amount,
    pub by_distance: Amount,
    pub bursts: Vec<Amount>,
    pub keep: Option<Amount>,
    pub on_signal: Amount,
}

/// How long a pool's particles live.
#[derive(Clone, Copy)]
pub(crate) enum Life {
    Endless,
    /// Each draws from an interval, and lives for at least so many seconds.
    Drawn(Interval, f32),
    /// Each works it out at its birth. The amount has only a range.
    Computed(Amount),
    /// All have the instance's, which is endless while it is negative.
    Shared(Amount),
}

#[derive(Default)]
pub(crate) struct Amounts {
    pub formulas: Vec<ScalarCode>,
    pub emitters: Vec<EmitterAmounts>,
    pub lives: Vec<Life>,
    /// For each link, the particles that one occasion puts into a pool at once. A formula has only a range.
    pub births: Vec<Amount>,
    /// The seconds of the timeline, if it loops.
    period: Option<f32>,
}

impl Amounts {
    pub fn new(names: Names<'_>) -> Result<Self, CompileError> {
        let (effect, mut all) = (names.effect, Self::default());
        all.period = effect.looping.then_some(effect.duration);
        for (row, emitter) in effect.emitters.iter().enumerate() {
            let mut amount = |field, terms| {
                all.of_instance(names, emitter.pool, terms)
                    .ok_or(Row::of("emitters", row).error(field, Problem::TooComplex))
            };
            let (rate, scale) = factors(&emitter.rate);
            let amounts = EmitterAmounts {
                rate: amount("rate", rate)?,
                scale: scale.map_or(Ok(Amount::ONE), |scale| amount("rate", scale))?,
                by_distance: amount("rate_by_distance", &emitter.rate_by_distance.0)?,
                bursts: emitter
                    .bursts
                    .iter()
                    .map(|burst| amount("bursts.count", &burst.count.0))
                    .collect::<Result<_, _>>()?,
                keep: emitter.keep.as_ref().map(|count| amount("keep", &count.0)).transpose()?,
                on_signal: emitter
                    .on_signal
                    .as_ref()
                    .map_or(Ok(Amount::ZERO), |it| amount("on_signal.count", &it.count.0))?,
            };
            all.emitters.push(amounts);
        }
        for (row, pool) in effect.pools.iter().enumerate() {
            let life = match &pool.step.life {
                Some(life) => {
                    let too_complex = Row::of("pools", row).error("step.life", Problem::TooComplex);
                    Life::Shared(all.of_instance(names, row, &life.0).ok_or(too_complex)?)
                }
                None => all.own_life(names, row),
            };
            all.lives.push(life);
        }
        for link in &effect.links {
            let graph = &Values::new();
            let births = match &link.action {
                Action::Emit { count, .. } => {
                    all.add(Scope::new(graph, names, link.pool, Stage::Link, &[]).number(count), link.pool)
                }
                Action::Move { .. } => Amount::ONE,
                Action::Carry { .. } | Action::Notify { .. } | Action::Report => Amount::ZERO,
            };
            all.births.push(births);
        }
        Ok(all)
    }

    fn add(&mut self, value: Val<'_>, pool: usize) -> Amount {
        match value.as_value() {
            Some(Value::Constant(number)) => Amount::Constant(number),
            Some(Value::Parameter(index)) if value.entry().change == Change::Keyed => Amount::Keyed(index),
            Some(Value::Parameter(index)) => Amount::Parameter(index),
            None => {
                self.formulas.push(ScalarCode::new(value, pool));
                Amount::Formula(self.formulas.len() - 1)
            }
        }
    }

    /// `None` if it is too large to be worked out.
    fn of_instance<'a>(&mut self, names: Names<'a>, pool: usize, terms: &'a [Term]) -> Option<Amount> {
        let graph = &Values::new();
        let amount =
            self.add(Scope::new(graph, names, pool, Stage::Instance, &[]).value(terms).number(), pool);
        self.code(amount).is_none_or(|code| code.is_whole).then_some(amount)
    }

    fn own_life(&mut self, names: Names<'_>, pool: usize) -> Life {
        let graph = &Values::new();
        let scope = Scope::new(graph, names, pool, Stage::Life, &[]);
        let Some(life) = scope.born().1 else { return Life::Endless };
        let (drawn, least) = match life.as_call() {
            Some((Function::Max, [drawn, least, ..])) if least.as_constant().is_some() => {
                (drawn, least.range().min)
            }
            _ => (life, 0.0),
        };
        match drawn.as_drawn(Channel::Life) {
            Some(ends) => Life::Drawn(ends, ends.min.min(ends.max).max(least).max(MIN_SECONDS)),
            None => Life::Computed(self.add(life, pool)),
        }
    }

    pub fn code(&self, amount: Amount) -> Option<&ScalarCode> {
        if let Amount::Formula(index) = amount { Some(&self.formulas[index]) } else { None }
    }

    /// What can make it differ within a sub-step.
    pub fn change(&self, amount: Amount) -> Change {
        if let Amount::Keyed(_) = amount {
            Change::Keyed
        } else {
            self.code(amount).map_or(Change::Never, |code| code.change)
        }
    }

    /// The parameters that it reads.
    pub fn parameters(&self, amount: Amount) -> impl Iterator<Item = usize> {
        let own =
            if let Amount::Parameter(index) | Amount::Keyed(index) = amount { Some(index) } else { None };
        self.code(amount).into_iter().flat_map(ScalarCode::parameters).chain(own)
    }

    /// All that it can be up to so many `seconds`, while each parameter stays in its range.
    pub fn range(&self, amount: Amount, seconds: f32, parameter: &dyn Fn(usize) -> Interval) -> Interval {
        match amount {
            Amount::Constant(number) => Interval::constant(number),
            Amount::Parameter(index) | Amount::Keyed(index) => parameter(index),
            Amount::Formula(index) => {
                self.formulas[index].range([seconds, self.period.unwrap_or(seconds)], parameter)
            }
        }
    }

    /// The shortest and the longest life that a particle of a pool is born with. Both are infinite if it has none of its own.
    pub fn life_limits(&self, pool: usize, parameter: &dyn Fn(usize) -> Interval) -> Interval {
        let (Interval { min, max }, least) = match self.lives[pool] {
            Life::Drawn(ends, least) => (ends, least),
            Life::Computed(life) => (self.range(life, MAX_STATE, parameter), MIN_SECONDS),
            Life::Endless | Life::Shared(_) => return Interval::constant(f32::INFINITY),
        };
        Interval::new(min.min(max).max(least), min.max(max).max(least))
    }
}

/// The two factors of a rate, if it is a product of plain ones of which at most one can be negative. If not, the whole.
fn factors(rate: &Formula) -> (&[Term], Option<&[Term]>) {
    fn plain(terms: &[Term]) -> Option<(&[Term], bool)> {
        match terms {
            [Term::Number(number)] => Some((terms, *number >= 0.0)),
            [Term::Parameter(_)] => Some((terms, false)),
            [Term::Parameter(_), Term::Number(0.0), Term::Call(Call::Max)] => Some((&terms[..1], true)),
            _ => None,
        }
    }
    let (last, sides) = split(&rate.0);
    match (last, &Vec::from_iter(sides.into_iter().map(plain))[..]) {
        (Term::Call(Call::Mul), &[Some((rate, first)), Some((scale, second))]) if first || second => {
            (rate, Some(scale))
        }
        _ => (&rate.0, None),
    }
}
