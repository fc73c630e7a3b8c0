//! Formulas, as a graph of values that folds, ranges and shares its nodes as they are made.
//!
//! No rule here changes a bit of a result, other than the sign of a zero, which the last node of a formula snaps.

use alloc::{vec, vec::Vec};
use core::cell::RefCell;
use core::ops::{Add, Mul, Sub};

use glam::Vec3;

use crate::base::{Channel, Interval, MAX_STATE, MIN_MAGNITUDE, Ticks, to_ticks};
use crate::effect::{Curve, Domain, Value};
use crate::ops::{AGES, Function, Input, Input3, Operand, period_of, ranges_of, with_rounding};
use crate::storage::{Column, Temp};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ValueNode<'a> {
    /// The bits of a float.
    Constant(u32),
    /// A column that the particles have already.
    Read(Operand),
    Input(Input),
    /// One coordinate of a vector input.
    InputPart(Input3, usize),
    Call(Function, [usize; 4]),
    /// A curve, at the time that a node gives.
    Curve(&'a Curve, usize),
    Gradient(&'a Curve<Vec3>, usize),
    /// One channel of a gradient's node.
    Channel(usize, usize),
}

impl ValueNode<'_> {
    pub fn operands(&self) -> &[usize] {
        match self {
            Self::Call(_, arguments) => arguments,
            Self::Curve(_, operand) | Self::Gradient(_, operand) | Self::Channel(operand, _) => {
                core::slice::from_ref(operand)
            }
            _ => &[],
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ValueEntry<'a> {
    pub node: ValueNode<'a>,
    pub range: Interval,
    /// Whether it can differ between the particles of one instance.
    pub varies: bool,
}

/// Each node comes after its operands. The first is the constant 0, which stands in for arguments that are not taken.
pub(crate) struct Values<'a>(pub RefCell<Vec<ValueEntry<'a>>>);

/// A node of a graph. Two that are made alike are equal.
#[derive(Clone, Copy)]
pub(crate) struct Val<'a> {
    pub graph: &'a Values<'a>,
    pub index: usize,
}

impl PartialEq for Val<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<'a> Values<'a> {
    pub fn new() -> Self {
        Self(RefCell::new(vec![ValueEntry {
            node: ValueNode::Constant(0),
            range: Interval::ZERO,
            varies: false,
        }]))
    }

    fn node(&'a self, node: ValueNode<'a>, range: Interval) -> Val<'a> {
        let entries = &mut *self.0.borrow_mut();
        let index = entries.iter().position(|entry| entry.node == node).unwrap_or_else(|| {
            let varies =
                matches!(node, ValueNode::Read(_)) || node.operands().iter().any(|&it| entries[it].varies);
            entries.push(ValueEntry { node, range, varies });
            entries.len() - 1
        });
        Val { graph: self, index }
    }

    pub fn constant(&'a self, number: f32) -> Val<'a> {
        self.node(ValueNode::Constant(number.to_bits()), Interval::constant(number))
    }

    pub fn integer(&'a self, bits: u32) -> Val<'a> {
        self.node(ValueNode::Constant(bits), Interval::ANY)
    }

    pub fn column(&'a self, column: Column) -> Val<'a> {
        self.node(
            ValueNode::Read(Operand::Column(column)),
            if column == Column::AGE { AGES } else { Interval::ANY },
        )
    }

    pub fn temp(&'a self, temp: Temp) -> Val<'a> {
        self.node(ValueNode::Read(Operand::Temp(temp)), Interval::ANY)
    }

    pub fn input(&'a self, input: Input) -> Val<'a> {
        self.node(ValueNode::Input(input), Interval::new(-MAX_STATE, MAX_STATE))
    }

    pub fn ambient(&'a self, channel: usize) -> Val<'a> {
        self.node(ValueNode::InputPart(Input3::Ambient, channel), Interval::UNIT)
    }

    pub fn value(&'a self, value: Value) -> Val<'a> {
        match value {
            Value::Constant(number) => self.constant(number),
            Value::Parameter(index) => self.input(Input::Parameter(index)),
        }
    }

    pub fn call<const N: usize>(&'a self, function: Function, arguments: [Val<'a>; N]) -> Val<'a> {
        let all: [_; 4] = core::array::from_fn(|n| arguments.get(n).copied().unwrap_or(self.constant(0.0)));
        if let [Some(a), Some(b), Some(c), Some(d)] = all.map(Val::as_constant) {
            return self.constant(function.value([a, b, c, d]));
        }
        let range = function.range(all.map(Val::range));
        if range.min == range.max {
            return self.constant(range.min + 0.0);
        }
        self.simplified(function, all)
            .unwrap_or_else(|| self.node(ValueNode::Call(function, all.map(|it| it.index)), range))
    }

    /// A cheaper way to say a call, if there is one.
    fn simplified(&'a self, function: Function, [a, b, c, d]: [Val<'a>; 4]) -> Option<Val<'a>> {
        let (is, [x, y]) =
            (|value: Val<'_>, number| value.as_constant() == Some(number), [a, b].map(Val::range));
        let is_snapped = matches!(
            a.entry().node,
            ValueNode::Call(
                Function::Snap | Function::Limit | Function::MulLimit | Function::LifeFraction,
                _
            )
        );
        Some(match function {
            Function::Add | Function::Sub if is(b, 0.0) => a,
            Function::Add if is(a, 0.0) => b,
            Function::Add => {
                return self.fused(Function::MulAdd, a, b).or_else(|| self.fused(Function::MulAdd, b, a));
            }
            Function::Mul if is(b, 1.0) => a,
            Function::Mul if is(a, 1.0) => b,
            Function::Lerp if a == b => a,
            Function::Progress if is_snapped && is(b, 0.0) && is(c, 1.0) && x.min >= 0.0 && x.max <= 1.0 => a,
            Function::Max if x.min >= y.max => a,
            Function::Min if x.max <= y.min => a,
            Function::Saturate if x.min >= 0.0 && x.max <= 1.0 => a,
            Function::Limit if x.magnitude() <= y.min => self.call(Function::Snap, [a]),
            Function::Limit => return self.fused(Function::MulLimit, a, b),
            Function::Snap if is_snapped || x.min >= MIN_MAGNITUDE || x.max <= -MIN_MAGNITUDE => a,
            Function::IfBelow if x.max < y.min || c == d => c,
            Function::IfBelow if x.min >= y.max => d,
            _ => return None,
        })
    }

    /// A `product` and a further `term` as one call of `function`, unless the product can be hoisted by itself.
    fn fused(&'a self, function: Function, product: Val<'a>, term: Val<'a>) -> Option<Val<'a>> {
        let ValueEntry { node: ValueNode::Call(Function::Mul, factors), varies: true, .. } = product.entry()
        else {
            return None;
        };
        let [a, b, ..] = factors.map(|index| Val { graph: self, index });
        Some(self.call(function, [a, b, term]))
    }

    /// What a particle with this `id` draws from `interval`.
    pub fn random(&'a self, id: Val<'a>, interval: Interval, channel: Channel) -> Val<'a> {
        let [min, max] = [interval.min, interval.max].map(|end| self.constant(end));
        if min == max {
            min
        } else {
            self.call(Function::Random, [id, self.integer(channel.multiplier()), min, max])
        }
    }

    /// A particle's draw from 0 to below 1.
    pub fn chance(&'a self, channel: Channel) -> Val<'a> {
        self.call(Function::Chance, [self.column(Column::ID), self.integer(channel.multiplier())])
    }

    /// The clocks of a particle that is `age` old.
    pub fn clocks(&'a self, age: Val<'a>) -> Clocks<'a> {
        Clocks { age, life_fraction: self.call(Function::LifeFraction, [age, self.column(Column::LIFE)]) }
    }
}

/// What a particle's curves are read at.
#[derive(Clone, Copy)]
pub(crate) struct Clocks<'a> {
    pub age: Val<'a>,
    pub life_fraction: Val<'a>,
}

impl<'a> Clocks<'a> {
    pub fn time_of<T>(self, curve: &Curve<T>) -> Val<'a> {
        match curve.domain {
            Domain::Life => self.life_fraction,
            Domain::Age => self.age,
            // The timeline is wrapped while it is still an integer, so an old clock loses nothing.
            Domain::Timeline => {
                let period = period_of(curve).map_or(Ticks::MAX, |period| to_ticks(period).max(1));
                self.age.graph.input(Input::Timeline { period })
            }
        }
    }

    pub fn curve(self, curve: &'a Curve) -> Val<'a> {
        let (graph, [range]) = (self.age.graph, ranges_of(&curve.keys));
        match curve.as_constant() {
            Some(value) => graph.constant(value),
            None => graph.node(ValueNode::Curve(curve, self.time_of(curve).index), range),
        }
    }

    pub fn gradient(self, curve: &'a Curve<Vec3>) -> [Val<'a>; 3] {
        let (graph, ranges) = (self.age.graph, ranges_of(&curve.keys));
        if let Some(value) = curve.as_constant() {
            return value.to_array().map(|channel| graph.constant(channel));
        }
        let all = graph.node(ValueNode::Gradient(curve, self.time_of(curve).index), Interval::ANY);
        [0, 1, 2].map(|channel| graph.node(ValueNode::Channel(all.index, channel), ranges[channel]))
    }
}

impl<'a> Val<'a> {
    pub fn entry(self) -> ValueEntry<'a> {
        self.graph.0.borrow()[self.index]
    }

    pub fn range(self) -> Interval {
        self.entry().range
    }

    pub fn as_constant(self) -> Option<f32> {
        if let ValueNode::Constant(bits) = self.entry().node { Some(f32::from_bits(bits)) } else { None }
    }

    /// The two ends and the share, if it is a blend of two constants by a share from 0 to 1.
    pub fn as_ramp(self) -> Option<([f32; 2], Self)> {
        let ValueNode::Call(Function::Lerp, arguments) = self.entry().node else { return None };
        let [from, to, share, _] = arguments.map(|index| Self { index, ..self });
        let is_share = share.range().min >= 0.0 && share.range().max <= 1.0;
        Some(([from.as_constant()?, to.as_constant()?], share)).filter(|_| is_share)
    }

    /// The same node, whose range takes in a bound that its operands' ranges do not show.
    pub fn known_below(self, most: f32) -> Self {
        let range = &mut self.graph.0.borrow_mut()[self.index].range;
        range.max = range.max.min(with_rounding(range.min, most).max);
        self
    }

    /// A function of it alone.
    pub fn then(self, function: Function) -> Self {
        self.graph.call(function, [self])
    }

    /// A function of it and a constant.
    pub fn with(self, function: Function, constant: f32) -> Self {
        self.graph.call(function, [self, self.graph.constant(constant)])
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Val<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.graph.call(Function::$operator, [self, other])
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul);
