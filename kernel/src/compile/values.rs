//! Arithmetic, as a graph of values that folds, ranges and shares its nodes as they are made.
//!
//! No value is ever infinite, NaN or a denormal, which a host may flush to zero: a call whose range does not rule
//! those out is limited.

use alloc::{collections::BTreeMap, vec::Vec};
use core::cell::RefCell;
use core::ops::{Add, Div, Mul, Neg, Sub};

use glam::Vec3;

use super::Import;
use crate::base::{Channel, Interval, MAX_MAGNITUDE, MAX_STATE, MIN_MAGNITUDE, Portable, Simd, to_ticks};
use crate::effect::Curve;
use crate::ops::{
    AGES, Channels, CompiledCurve, Function, Input, Input3, Operand, Rescale, SNAPPED, Value, VectorFunction,
    period_of, ranges_of,
};
use crate::storage::{Attribute, Column, Temp};

/// No sum of a few thousand values up to this overflows.
const LARGEST: f32 = 1e33;

/// A value that only the lowering of a pool can find a column for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Leaf {
    /// One column of the kernel's own state.
    State(Attribute, usize),
    /// One part of the pool's attribute with this index.
    Declared(usize, usize),
    /// A parameter at the instant of a birth.
    AtBirth(usize),
    /// One part of what a parent hands down.
    Import(Import, usize),
    /// One of the numbers that a launch leaves for the rest of the birth: see [`LAUNCHED`].
    Launched(usize),
    /// One coordinate of the normal of the particle's last hit.
    Hit(usize),
}

/// The places among the [`Leaf::Launched`] of the shape's normal, the emitter's angle and the launch angle.
pub(crate) const LAUNCHED: ([usize; 3], usize, usize) = ([0, 1, 2], 3, 4);

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ValueNode<'a> {
    /// The bits of a float.
    Constant(u32),
    /// A column that the particles have already.
    Read(Operand),
    Leaf(Leaf),
    Input(Input),
    /// One coordinate of a vector input.
    InputPart(Input3, usize),
    /// Likewise, at the start of the sub-step.
    StartPart(Input3, usize),
    Call(Function, [usize; 4]),
    Vector(VectorFunction, [usize; 4]),
    /// A curve, at the time that a node gives.
    Curve(&'a Curve, usize),
    Gradient(&'a Curve<Vec3>, usize),
    /// One of the three results of a node.
    Part(usize, usize),
}

impl ValueNode<'_> {
    pub fn operands(&self) -> &[usize] {
        match self {
            Self::Call(_, arguments) | Self::Vector(_, arguments) => arguments,
            Self::Curve(_, operand) | Self::Gradient(_, operand) | Self::Part(operand, _) => {
                core::slice::from_ref(operand)
            }
            _ => &[],
        }
    }
}

/// What can make a value differ within a sub-step.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Never,
    /// A clip has keys for a parameter that it reads.
    Keyed,
    /// It reads a clock, or something that moves.
    Always,
}

#[derive(Clone, Copy)]
pub(crate) struct ValueEntry<'a> {
    pub node: ValueNode<'a>,
    pub range: Interval,
    /// It is never nearer to 0 than this, unless it is 0.
    least: f32,
    /// Whether it can differ between the particles of one instance.
    pub varies: bool,
    pub change: Change,
}

/// Each node comes after its operands. The first is the constant 0, which stands in for arguments that are not taken.
pub(crate) struct Values<'a> {
    pub entries: RefCell<Vec<ValueEntry<'a>>>,
    /// The nodes by a summary of each, which few share.
    known: RefCell<BTreeMap<[usize; 5], Vec<usize>>>,
}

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
        let graph = Self { entries: RefCell::default(), known: RefCell::default() };
        graph.add(ValueNode::Constant(0), Interval::ZERO, f32::INFINITY, Change::Never);
        graph
    }

    fn add(&self, node: ValueNode<'a>, range: Interval, least: f32, change: Change) -> usize {
        let summary = match node {
            ValueNode::Constant(bits) => [0, bits as usize, 0, 0, 0],
            ValueNode::Call(function, [a, b, c, d]) => [function as usize + 2, a, b, c, d],
            _ => [1, node.operands().first().copied().unwrap_or(0), 0, 0, 0],
        };
        let (entries, known) = (&mut *self.entries.borrow_mut(), &mut *self.known.borrow_mut());
        let alike = known.entry(summary).or_default();
        alike.iter().copied().find(|&index| entries[index].node == node).unwrap_or_else(|| {
            let operands = || node.operands().iter().map(|&it| entries[it]);
            let varies =
                matches!(node, ValueNode::Read(_) | ValueNode::Leaf(_)) || operands().any(|it| it.varies);
            let change = operands().map(|it| it.change).fold(change, Change::max);
            alike.push(entries.len());
            entries.push(ValueEntry { node, range, least, varies, change });
            entries.len() - 1
        })
    }

    /// A node whose value has been snapped.
    fn node(&'a self, node: ValueNode<'a>, range: Interval, change: Change) -> Val<'a> {
        let least =
            if matches!(node, ValueNode::Input(_) | ValueNode::InputPart(..) | ValueNode::StartPart(..)) {
                MIN_MAGNITUDE
            } else {
                SNAPPED
            };
        Val { graph: self, index: self.add(node, range, least, change) }
    }

    pub fn constant(&'a self, number: f32) -> Val<'a> {
        let least = if number == 0.0 { f32::INFINITY } else { number.abs() };
        let index =
            self.add(ValueNode::Constant(number.to_bits()), Interval::constant(number), least, Change::Never);
        Val { graph: self, index }
    }

    pub fn integer(&'a self, bits: u32) -> Val<'a> {
        self.node(ValueNode::Constant(bits), Interval::ANY, Change::Never)
    }

    pub fn column(&'a self, column: Column) -> Val<'a> {
        let node = ValueNode::Read(Operand::Column(column));
        match column {
            Column::AGE => self.node(node, AGES, Change::Always),
            Column::LIFE | Column::ID => self.node(node, Interval::ANY, Change::Never),
            _ if Column::VELOCITY.contains(&column) => {
                self.node(node, Interval::new(-1e24, 1e24), Change::Always)
            }
            _ => self.position(node),
        }
    }

    /// A position is not snapped, and between two clampings it can pass [`MAX_STATE`].
    fn position(&'a self, node: ValueNode<'a>) -> Val<'a> {
        Val {
            graph: self,
            index: self.add(node, Interval::new(-1e32, 1e32), f32::MIN_POSITIVE, Change::Always),
        }
    }

    /// A scratch column that holds one coordinate of a position.
    pub fn temp(&'a self, temp: Temp) -> Val<'a> {
        self.position(ValueNode::Read(Operand::Temp(temp)))
    }

    /// A scratch column that holds a part of the sub-step.
    pub fn seconds(&'a self, temp: Temp) -> Val<'a> {
        self.node(
            ValueNode::Read(Operand::Temp(temp)),
            Interval::new(0.0, MAX_MAGNITUDE * 4.0),
            Change::Always,
        )
    }

    pub fn leaf(&'a self, leaf: Leaf, range: Interval, change: Change) -> Val<'a> {
        self.node(ValueNode::Leaf(leaf), range, change)
    }

    pub fn input(&'a self, input: Input, change: Change) -> Val<'a> {
        let range = match input {
            Input::Parameter(_) | Input::Length(_) => PARAMETERS,
            Input::Phase { .. } => Interval::UNIT,
            _ => Interval::new(0.0, MAX_STATE),
        };
        self.node(ValueNode::Input(input), range, change)
    }

    pub fn input3(&'a self, input: Input3, change: Change) -> [Val<'a>; 3] {
        let range = if input == Input3::Ambient { Interval::UNIT } else { STATE };
        [0, 1, 2].map(|part| self.node(ValueNode::InputPart(input, part), range, change))
    }

    /// A point or an axis at the start of the sub-step.
    pub fn start3(&'a self, input: Input3) -> [Val<'a>; 3] {
        [0, 1, 2].map(|part| self.node(ValueNode::StartPart(input, part), STATE, Change::Always))
    }

    pub fn call<const N: usize>(&'a self, function: Function, arguments: [Val<'a>; N]) -> Val<'a> {
        let all: [_; 4] = core::array::from_fn(|n| arguments.get(n).copied().unwrap_or(self.constant(0.0)));
        let least = function.least(all.map(|it| it.entry().least));
        let value = if let [Some(a), Some(b), Some(c), Some(d)] = all.map(Val::as_constant) {
            self.constant(function.value([a, b, c, d]))
        } else if let Some(simpler) = self.simplified(function, all) {
            return simpler;
        } else {
            let range = function.range(all.map(Val::range));
            match ValueNode::Call(function, all.map(|it| it.index)) {
                _ if range.min == range.max => self.constant(range.min + 0.0),
                node => Val { graph: self, index: self.add(node, range, least, Change::Never) },
            }
        };
        let is_raw = matches!(
            function,
            Function::Add
                | Function::Sub
                | Function::Mul
                | Function::MulAdd
                | Function::Lerp
                | Function::Random
        );
        let is_safe = least > 0.0 && value.range().min >= -LARGEST && value.range().max <= LARGEST;
        if is_raw && !is_safe { value.with(Function::Limit, MAX_STATE) } else { value }
    }

    /// A cheaper way to say a call, if there is one.
    fn simplified(&'a self, function: Function, [a, b, c, d]: [Val<'a>; 4]) -> Option<Val<'a>> {
        let (is, [x, y]) =
            (|value: Val<'_>, number| value.as_constant() == Some(number), [a, b].map(Val::range));
        let is_snapped = a.entry().least >= SNAPPED;
        Some(match (function, a.as_call()) {
            (Function::Add | Function::Sub, _) if is(b, 0.0) => a,
            (Function::Add, _) if is(a, 0.0) => b,
            (Function::Add, _) => return self.product_and_sum(a, b).or_else(|| self.product_and_sum(b, a)),
            (Function::Mul | Function::Div, _) if is(b, 1.0) => a,
            (Function::Mul, _) if is(a, 1.0) => b,
            (Function::Mul, _) if b.entry().node == ValueNode::Input(Input::Scale) => return self.scaled(a),
            (Function::Lerp, _) if a == b => a,
            (Function::Progress, _)
                if is_snapped && is(b, 0.0) && is(c, 1.0) && x.min >= 0.0 && x.max <= 1.0 =>
            {
                a
            }
            (Function::Max, _) if x.min >= y.max => a,
            (Function::Min, _) if x.max <= y.min => a,
            (Function::Abs, _) if x.min >= 0.0 => a,
            (Function::Saturate, _) if x.min >= 0.0 && x.max <= 1.0 => a,
            (Function::Limit, _) if is_snapped && x.magnitude() <= y.min => a,
            (Function::Limit, Some((Function::Mul, [p, q, ..]))) => self.call(Function::MulLimit, [p, q, b]),
            (Function::Limit, Some((Function::MulLimit, [p, q, most, _]))) if most.range().min >= y.max => {
                self.call(Function::MulLimit, [p, q, b])
            }
            (Function::Limit, Some((Function::MulAdd, [p, q, r, _]))) if is(b, MAX_STATE) => {
                self.call(Function::MulAddLimit, [p, q, r])
            }
            (Function::Limit, _) if x.magnitude() <= y.min => self.call(Function::Snap, [a]),
            (Function::Snap, _) if is_snapped || x.min >= MIN_MAGNITUDE || x.max <= -MIN_MAGNITUDE => a,
            (Function::IfBelow, _) if x.max < y.min || c == d => c,
            (Function::IfBelow, _) if x.min >= y.max => d,
            _ => return None,
        })
    }

    /// A `product` and a further `term` as one call, unless the product can be hoisted by itself.
    fn product_and_sum(&'a self, product: Val<'a>, term: Val<'a>) -> Option<Val<'a>> {
        let ([a, b], is_limited) = product.as_product().filter(|_| product.entry().varies)?;
        // Only a product that cannot reach the limit gives the same sum without it.
        let reaches = Function::Mul.range([a, b, a, b].map(Val::range)).magnitude() > MAX_STATE;
        let is_plain = !is_limited || (!reaches && term.range().magnitude() <= MAX_STATE / 2.0);
        (is_plain || term.range().magnitude() <= MAX_MAGNITUDE)
            .then(|| self.call(Function::MulAdd, [a, b, term]))
    }

    /// A plain value times the instance's scale, which is one input.
    fn scaled(&'a self, value: Val<'a>) -> Option<Val<'a>> {
        Some(self.input(Input::Length(value.as_value()?), value.entry().change))
    }

    /// The three results of a function of a vector and a number.
    pub fn vector(
        &'a self,
        function: VectorFunction,
        [x, y, z]: [Val<'a>; 3],
        number: Val<'a>,
    ) -> [Val<'a>; 3] {
        let arguments = [x, y, z, number];
        if let [Some(x), Some(y), Some(z), Some(number)] = arguments.map(Val::as_constant) {
            return function.value([x, y, z, number]).map(|part| self.constant(part));
        }
        let range = function.range(arguments.map(Val::range));
        self.parts(ValueNode::Vector(function, arguments.map(|it| it.index)), [range; 3])
    }

    fn parts(&'a self, node: ValueNode<'a>, ranges: [Interval; 3]) -> [Val<'a>; 3] {
        let all = self.node(node, Interval::ANY, Change::Never).index;
        [0, 1, 2].map(|part| self.node(ValueNode::Part(all, part), ranges[part], Change::Never))
    }

    /// What an `id` draws between two values.
    pub fn random(&'a self, id: Val<'a>, channel: Channel, min: Val<'a>, max: Val<'a>) -> Val<'a> {
        if min == max {
            min
        } else {
            self.call(Function::Random, [id, self.integer(channel.multiplier()), min, max])
        }
    }

    /// What an `id` draws from 0 to below 1.
    pub fn chance(&'a self, id: Val<'a>, channel: Channel) -> Val<'a> {
        self.call(Function::Chance, [id, self.integer(channel.multiplier())])
    }

    pub fn curve(&'a self, curve: &'a Curve, time: Val<'a>) -> Val<'a> {
        let ([range], time) = (ranges_of(&curve.keys), time.clock_of(curve));
        match time.folded(curve) {
            Some([value]) => value,
            None => self.node(ValueNode::Curve(curve, time.index), range, Change::Never),
        }
    }

    pub fn gradient(&'a self, curve: &'a Curve<Vec3>, time: Val<'a>) -> [Val<'a>; 3] {
        let time = time.clock_of(curve);
        time.folded(curve)
            .unwrap_or_else(|| self.parts(ValueNode::Gradient(curve, time.index), ranges_of(&curve.keys)))
    }
}

/// All that a parameter can be, with rounding between two keys.
pub(crate) const PARAMETERS: Interval = Interval::new(-1.001 * MAX_MAGNITUDE, 1.001 * MAX_MAGNITUDE);

/// All that a clamped value can be.
pub(crate) const STATE: Interval = Interval::new(-MAX_STATE, MAX_STATE);

impl<'a> Val<'a> {
    pub fn entry(self) -> ValueEntry<'a> {
        self.graph.entries.borrow()[self.index]
    }

    /// Another node of its graph.
    pub fn at(self, index: usize) -> Self {
        Self { index, ..self }
    }

    pub fn range(self) -> Interval {
        self.entry().range
    }

    pub fn as_constant(self) -> Option<f32> {
        if let ValueNode::Constant(bits) = self.entry().node { Some(f32::from_bits(bits)) } else { None }
    }

    pub fn as_value(self) -> Option<Value> {
        match self.entry().node {
            ValueNode::Input(Input::Parameter(index)) => Some(Value::Parameter(index)),
            _ => self.as_constant().filter(|it| it.abs() <= MAX_MAGNITUDE).map(Value::Constant),
        }
    }

    pub fn as_call(self) -> Option<(Function, [Self; 4])> {
        let ValueNode::Call(function, arguments) = self.entry().node else { return None };
        Some((function, arguments.map(|index| self.at(index))))
    }

    /// Its factors if it is a product, and whether that has been limited to [`MAX_STATE`].
    pub fn as_product(self) -> Option<([Self; 2], bool)> {
        match self.as_call()? {
            (Function::Mul, [a, b, ..]) => Some(([a, b], false)),
            (Function::MulLimit, [a, b, most, _]) if most.as_constant() == Some(MAX_STATE) => {
                Some(([a, b], true))
            }
            _ => None,
        }
    }

    /// Its ends, if it is a constant or a particle's draw on this `channel` between two.
    pub fn as_drawn(self, channel: Channel) -> Option<Interval> {
        let (id, multiplier) = (self.graph.column(Column::ID), self.graph.integer(channel.multiplier()));
        let ends = match self.as_call() {
            Some((Function::Random, [a, b, min, max])) if [a, b] == [id, multiplier] => [min, max],
            _ => [self; 2],
        };
        let [min, max] = ends.map(|end| {
            end.as_constant().filter(|it| *it == 0.0 || (MIN_MAGNITUDE..=MAX_MAGNITUDE).contains(&it.abs()))
        });
        Some(Interval::new(min?, max?))
    }

    /// The same clock for a curve. A timeline is wrapped while it is still an integer, so an old one loses nothing.
    fn clock_of<T>(self, curve: &Curve<T>) -> Self {
        match period_of(curve) {
            Some(period) if self.is_timeline() => {
                self.graph.input(Input::Timeline { period: to_ticks(period).max(1) }, Change::Always)
            }
            _ => self,
        }
    }

    fn is_timeline(self) -> bool {
        matches!(self.entry().node, ValueNode::Input(Input::Timeline { .. }))
    }

    /// A curve, compiled to be read at this clock.
    pub fn compile<T: Channels<N>, const N: usize>(
        self,
        curve: &Curve<T>,
        rescale: Rescale,
    ) -> CompiledCurve<N> {
        CompiledCurve::new(curve, rescale, self.range(), self.is_timeline())
    }

    /// A curve's channels at this clock, if they are constants.
    fn folded<T: Channels<N> + PartialEq, const N: usize>(self, curve: &Curve<T>) -> Option<[Self; N]> {
        let at =
            |time| self.compile(curve, Rescale::NONE).at(Portable.splat(time)).map(|it| it.to_array()[0]);
        let values = curve.as_plain().map(T::channels).or_else(|| self.as_constant().map(at))?;
        Some(values.map(|value| self.graph.constant(value)))
    }

    /// A function of it alone.
    pub fn then(self, function: Function) -> Self {
        self.graph.call(function, [self])
    }

    /// A function of it and a constant.
    pub fn with(self, function: Function, constant: f32) -> Self {
        self.graph.call(function, [self, self.graph.constant(constant)])
    }

    /// A function of it and another value.
    pub fn and(self, function: Function, other: Self) -> Self {
        self.graph.call(function, [self, other])
    }

    /// 1 where it is below `other`, and otherwise 0.
    pub fn below(self, other: Self) -> Self {
        self.graph.call(Function::IfBelow, [self, other, self.graph.constant(1.0), self.graph.constant(0.0)])
    }

    /// `set` where this flag is 1, and otherwise `clear`.
    pub fn select(self, set: Self, clear: Self) -> Self {
        let [zero, one] = [0.0, 1.0].map(|it| self.graph.constant(it));
        let arguments = match self.as_call() {
            Some((Function::IfBelow, [a, b, c, d])) if [c, d] == [one, zero] => [a, b, set, clear],
            Some((Function::IfBelow, [a, b, c, d])) if [c, d] == [zero, one] => [a, b, clear, set],
            _ => [zero, self, set, clear],
        };
        self.graph.call(Function::IfBelow, arguments)
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Val<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.and(Function::$operator, other)
            }
        }

        impl $operator<f32> for Val<'_> {
            type Output = Self;

            fn $method(self, constant: f32) -> Self {
                self.with(Function::$operator, constant)
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Val<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}
