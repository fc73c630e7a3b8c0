//! Finds in a look's values what the one loop of [`FusedLook`](crate::ops::FusedLook) can do: draws, a spin and curves.

use alloc::{vec, vec::Vec};

use glam::Vec3;

use crate::base::{Channel, Interval, MAX_MAGNITUDE, MAX_STATE, snap};
use crate::compile::{Val, ValueNode};
use crate::effect::{Curve, Key, Repeat, Segment};
use crate::ops::Function;
use crate::storage::Column;

/// The most factors or terms that are looked through.
const MOST_PARTS: usize = 8;

/// A value as a curve, and what that is read at. A constant has no clock.
pub(super) struct Keyed<'a, T = f32> {
    pub curve: Curve<T>,
    pub clock: Option<Val<'a>>,
}

fn mapped<T: Copy, U>(curve: &Curve<T>, map: impl Fn(usize, usize, T) -> U) -> Curve<U> {
    let keys = curve.keys.iter().enumerate().map(|(index, key)| {
        let segment = match key.segment {
            Segment::Linear => Segment::Linear,
            Segment::Hold => Segment::Hold,
            Segment::Cubic(first, second) => Segment::Cubic(map(index, 1, first), map(index, 2, second)),
        };
        Key::with_segment(key.time, map(index, 0, key.value), segment)
    });
    Curve { keys: keys.collect(), repeat: curve.repeat }
}

impl<T> Keyed<'_, T> {
    /// Puts a short curve on a clock from 0 to 1, where it needs no pieces for the times outside its keys.
    fn over_a_share(mut self) -> Self {
        let (Some(mut clock), [first, .., last]) = (self.clock, &self.curve.keys[..]) else { return self };
        let (first, last, range) = (first.time, last.time, clock.range());
        let is_spread =
            self.curve.keys.windows(2).all(|pair| pair[1].time - pair[0].time > 1e-3 * (last - first));
        let is_line = |key: &Key<T>| matches!(key.segment, Segment::Linear);
        let is_short = self.curve.keys.len() <= 3 && self.curve.keys.iter().all(is_line) && is_spread;
        if is_short && self.curve.repeat != Repeat::Loop && (range.min < 0.0 || range.max > 1.0) {
            let mut ends = [first, last].map(|time| clock.graph.constant(time));
            if let Some((Function::Div, [inner, divisor, ..])) = clock.as_call()
                && divisor.as_constant().is_some_and(|it| (1e-6..=1e6).contains(&it))
            {
                (clock, ends) = (inner, ends.map(|end| end * divisor));
            }
            let graph = clock.graph;
            self.clock = Some(match (clock.as_call(), ends.map(Val::as_constant)) {
                (Some((Function::Length, [x, y, z, _])), [Some(0.0), Some(end @ 1e-6..=1e6)]) => {
                    graph.call(Function::LengthShare, [x, y, z, graph.constant(end.recip())])
                }
                _ => graph.call(Function::Progress, [clock, ends[0], ends[1]]),
            });
            self.curve.keys.iter_mut().for_each(|key| key.time = (key.time - first) / (last - first));
        }
        self
    }
}

impl<'a> Keyed<'a> {
    /// A constant, a curve or a share from 0 to 1, through any products and sums with constants.
    pub fn of(mut value: Val<'a>) -> Option<Self> {
        let (mut gain, mut bias) = (1.0, 0.0);
        if value.range().magnitude() > MAX_MAGNITUDE {
            return None;
        }
        while let Some((inner, times, plus)) = affine(value) {
            (value, gain, bias) = (inner, gain * times, gain * plus + bias);
        }
        let node_of = |index| value.at(index).entry().node;
        let (curve, clock) = match value.entry().node {
            ValueNode::Constant(bits) => (Curve::constant(f32::from_bits(bits)), None),
            ValueNode::Curve(curve, time) => (curve.clone(), Some(value.at(time))),
            ValueNode::Part(all, part) if matches!(node_of(all), ValueNode::Gradient(..)) => {
                let ValueNode::Gradient(curve, time) = node_of(all) else { return None };
                (mapped(curve, |_, _, color| color[part]), Some(value.at(time)))
            }
            _ if value.range().min >= 0.0 && value.range().max <= 1.0 => {
                (Curve::linear([(0.0, 0.0), (1.0, 1.0)]), Some(value))
            }
            _ => return None,
        };
        let curve = mapped(&curve, |_, _, number| snap(number * gain + bias));
        curve
            .keys
            .iter()
            .flat_map(|key| key.hull())
            .all(|it| it.abs() <= MAX_MAGNITUDE)
            .then(|| Self { curve, clock }.over_a_share())
    }
}

/// What a value is a constant times, plus a constant.
fn affine(value: Val<'_>) -> Option<(Val<'_>, f32, f32)> {
    let (function, arguments @ [a, b, c, _]) = value.as_call()?;
    let reaches_limit = value.range().magnitude() >= MAX_STATE;
    Some(match (function, arguments.map(Val::as_constant)) {
        _ if reaches_limit => return None,
        (Function::Snap, _) => (a, 1.0, 0.0),
        (Function::Add, [None, Some(plus), ..]) => (a, 1.0, plus),
        (Function::Add, [Some(plus), None, ..]) => (b, 1.0, plus),
        (Function::Sub, [None, Some(minus), ..]) => (a, 1.0, -minus),
        (Function::Sub, [Some(plus), None, ..]) => (b, -1.0, plus),
        (Function::Mul | Function::MulAdd | Function::MulAddLimit, [None, Some(times), Some(plus), _]) => {
            (a, times, plus)
        }
        (Function::Mul | Function::MulAdd | Function::MulAddLimit, [Some(times), None, Some(plus), _]) => {
            (b, times, plus)
        }
        (Function::MulLimit, [None, Some(times), Some(MAX_STATE), _]) => (a, times, 0.0),
        (Function::MulLimit, [Some(times), None, Some(MAX_STATE), _]) => (b, times, 0.0),
        (Function::Lerp, [Some(from), Some(to), None, _]) => (c, to - from, from),
        _ => return None,
    })
}

impl<'a> Keyed<'a, Vec3> {
    /// Three values that have one clock and the same keys, unless they are constant.
    pub fn of_three(values: [Val<'a>; 3]) -> Option<Self> {
        let [r, g, b] = values.map(Keyed::of);
        let all = [r?, g?, b?];
        let model = all.iter().find(|it| it.clock.is_some()).unwrap_or(&all[0]);
        let outline = |keyed: &Keyed<'a>| (keyed.clock, mapped(&keyed.curve, |_, _, _| ()));
        all.iter().all(|it| it.clock.is_none() || outline(it) == outline(model)).then(|| {
            let curve = mapped(&model.curve, |key, point, _| {
                Vec3::from(
                    all.each_ref()
                        .map(|it| it.curve.keys[if it.clock.is_some() { key } else { 0 }].hull()[point]),
                )
            });
            Self { curve, clock: model.clock }
        })
    }
}

/// The factors of a product or the terms of a sum, as `split` finds them.
fn flatten<'a>(value: Val<'a>, split: impl Fn(Val<'a>) -> Option<[Val<'a>; 2]>) -> Vec<Val<'a>> {
    let (mut open, mut parts) = (vec![value], Vec::new());
    while let Some(value) = open.pop() {
        match split(value).filter(|_| open.len() + parts.len() < MOST_PARTS) {
            Some([a, b]) => open.extend([b, a]),
            None => parts.push(value),
        }
    }
    parts
}

/// A size as a draw, times a curve, times all the rest.
pub(super) fn size(value: Val<'_>) -> (Interval, Keyed<'_>, Val<'_>) {
    let one = value.graph.constant(1.0);
    let (mut drawn, mut keyed, mut gain, mut rest) = (None, one, one, one);
    for factor in flatten(value, |it| Some(it.as_product()?.0)) {
        match factor.as_drawn(Channel::Size) {
            _ if factor.as_constant().is_some() => gain = gain * factor,
            Some(ends) if drawn.is_none() => drawn = Some(ends),
            _ if keyed == one && factor.entry().varies && Keyed::of(factor).is_some() => keyed = factor,
            _ => rest = rest * factor,
        }
    }
    if let (None, Some(ends)) = (drawn, gain.as_drawn(Channel::Size)) {
        (drawn, gain) = (Some(ends), one);
    }
    let (curve, rest) = match Keyed::of(keyed * gain) {
        Some(curve) => (curve, rest),
        None => (Keyed { curve: Curve::constant(1.0), clock: None }, rest * keyed * gain),
    };
    (drawn.unwrap_or(Interval::constant(1.0)), curve, rest)
}

/// An angle as a draw, plus a drawn spin times the age, plus all the rest.
pub(super) fn angle(value: Val<'_>) -> (Interval, Interval, Val<'_>) {
    let (graph, age) = (value.graph, value.graph.column(Column::AGE));
    let terms = flatten(value, |it| match it.as_call()? {
        (Function::Add, [a, b, ..]) => Some([a, b]),
        (Function::MulAdd | Function::MulAddLimit, [a, b, c, _]) => Some([c, a * b]),
        _ => None,
    });
    let (mut drawn, mut spin, mut rest) = (None, None, graph.constant(0.0));
    for term in terms {
        let rate = term
            .as_product()
            .and_then(|([a, b], _)| if b == age { Some(a) } else { (a == age).then_some(b) });
        match (term.as_drawn(Channel::Angle), rate.and_then(|rate| rate.as_drawn(Channel::Spin))) {
            (Some(ends), _) if drawn.is_none() => drawn = Some(ends),
            (_, Some(ends)) if spin.is_none() => spin = Some(ends),
            _ => rest = rest + term,
        }
    }
    (drawn.unwrap_or(Interval::ZERO), spin.unwrap_or(Interval::ZERO), rest)
}
