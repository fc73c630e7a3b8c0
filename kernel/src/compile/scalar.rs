//! Expressions that are worked out one number at a time: for an instance, or for their range.

use alloc::{boxed::Box, vec, vec::Vec};

use glam::Vec4;

use super::{Animation, Change, Leaf, Names, Scope, Val, ValueNode, Values};
use crate::base::{Interval, MAX_STATE, Portable, Simd};
use crate::effect::validate::validate;
use crate::effect::{Assignment, Effect, Formula, Pool, Stage, Term, Type};
use crate::ops::{CompiledCurve, Function, Input, Input3, Operand, Rescale, VectorFunction};
use crate::storage::Column;

/// The most nodes that one is evaluated with, on the stack.
const MOST_NODES: usize = 256;

enum Node {
    Constant(f32),
    Input(Input),
    InputPart(Input3, usize),
    Id,
    /// Only its range is known.
    Unknown,
    Call(Function, [u8; 4]),
    Vector(VectorFunction, [u8; 4], usize),
    Curve(Box<CompiledCurve<1>>, u8),
    Gradient(Box<CompiledCurve<3>>, u8, usize),
}

/// The nodes that one value depends on, each after its operands and with all that it can be.
pub(crate) struct ScalarCode {
    nodes: Vec<(Node, Interval)>,
    /// The pool whose space its positions are in.
    pub pool: usize,
    pub change: Change,
    /// Whether it was small enough to keep. If not, it has only a range.
    pub is_whole: bool,
}

impl ScalarCode {
    pub fn new(value: Val<'_>, pool: usize) -> Self {
        let entries = value.graph.entries.borrow();
        let mut is_needed = vec![false; value.index + 1];
        is_needed[value.index] = true;
        for index in (0..=value.index).rev() {
            for &operand in entries[index].node.operands() {
                is_needed[operand] |= is_needed[index];
            }
        }
        let (change, is_whole) =
            (value.entry().change, is_needed.iter().filter(|&&it| it).count() <= MOST_NODES);
        if !is_whole {
            return Self { nodes: vec![(Node::Unknown, value.range())], pool, change, is_whole };
        }
        let (mut places, mut nodes) = (vec![0; is_needed.len()], Vec::new());
        for (index, entry) in
            entries.iter().enumerate().filter(|&(index, _)| is_needed.get(index) == Some(&true))
        {
            let node = match entry.node {
                ValueNode::Constant(bits) => Node::Constant(f32::from_bits(bits)),
                ValueNode::Read(Operand::Column(Column::ID)) => Node::Id,
                ValueNode::Leaf(Leaf::AtBirth(index)) => Node::Input(Input::Parameter(index)),
                ValueNode::Input(input) => Node::Input(input),
                ValueNode::InputPart(input, part) => Node::InputPart(input, part),
                ValueNode::Call(function, arguments) => Node::Call(function, arguments.map(|it| places[it])),
                ValueNode::Curve(curve, time) => {
                    Node::Curve(Box::new(value.at(time).compile(curve, Rescale::NONE)), places[time])
                }
                ValueNode::Part(all, part) => match entries[all].node {
                    ValueNode::Vector(function, arguments) => {
                        Node::Vector(function, arguments.map(|it| places[it]), part)
                    }
                    ValueNode::Gradient(curve, time) => Node::Gradient(
                        Box::new(value.at(time).compile(curve, Rescale::NONE)),
                        places[time],
                        part,
                    ),
                    _ => Node::Unknown,
                },
                _ => Node::Unknown,
            };
            places[index] = nodes.len() as u8;
            nodes.push((node, entry.range));
        }
        Self { nodes, pool, change, is_whole }
    }

    /// The parameters that it reads.
    pub fn parameters(&self) -> impl Iterator<Item = usize> {
        self.nodes.iter().filter_map(|(node, _)| match *node {
            Node::Input(input) => input.parameter(),
            _ => None,
        })
    }

    pub fn cost(&self) -> usize {
        self.nodes.len()
    }

    /// Its value, with random draws from `id`.
    pub fn value(
        &self,
        id: u32,
        scalar: &dyn Fn(Input) -> f32,
        vector: &dyn Fn(Input3) -> glam::Vec3,
    ) -> f32 {
        let mut values = [0.0; MOST_NODES];
        for (index, (node, _)) in self.nodes.iter().enumerate() {
            let of = |place: u8| values[usize::from(place)];
            values[index % MOST_NODES] = match *node {
                Node::Constant(number) => number,
                Node::Input(input) => scalar(input),
                Node::InputPart(input, part) => vector(input)[part],
                Node::Id => f32::from_bits(id),
                Node::Unknown => 0.0,
                Node::Call(function, arguments) => function.value(arguments.map(of)),
                Node::Vector(function, arguments, part) => function.value(arguments.map(of))[part],
                Node::Curve(ref curve, time) => curve.at(Portable.splat(of(time)))[0].to_array()[0],
                Node::Gradient(ref curve, time, part) => {
                    curve.at(Portable.splat(of(time)))[part].to_array()[0]
                }
            };
        }
        values[self.nodes.len() - 1].clamp(-MAX_STATE, MAX_STATE)
    }

    /// All that it can be up to a `time` and a `timeline` in seconds, while each parameter stays in its range.
    pub fn range(&self, [time, timeline]: [f32; 2], parameter: &dyn Fn(usize) -> Interval) -> Interval {
        let mut ranges = [Interval::ZERO; MOST_NODES];
        for (index, &(ref node, range)) in self.nodes.iter().enumerate() {
            let of = |place: u8| ranges[usize::from(place)];
            let narrow = match *node {
                Node::Input(Input::Parameter(index)) => parameter(index),
                Node::Input(Input::Time) => Interval::new(0.0, time),
                Node::Input(Input::Timeline { .. }) => Interval::new(0.0, timeline.min(time)),
                Node::Call(function, arguments) => function.range(arguments.map(of)),
                Node::Vector(function, arguments, _) => function.range(arguments.map(of)),
                _ => range,
            };
            ranges[index] = Interval::new(narrow.min.max(range.min), narrow.max.min(range.max));
        }
        ranges[self.nodes.len() - 1]
    }
}

impl Formula {
    /// Its type and its value, widened to four parts, if it reads nothing but constants. A flag is 0 or 1.
    pub fn evaluate(&self) -> Option<(Type, Vec4)> {
        let mut effect = Effect { pools: vec![Pool::default()], ..Effect::default() };
        effect.pools[0].birth.push(Assignment { name: "value".into(), value: self.clone() });
        let attributes = &validate(&mut effect).ok()?;
        let (graph, terms) = (&Values::new(), &effect.pools[0].birth[0].value.0);
        let names = Names { effect: &effect, attributes, shared: &[], takes_moves: &[], keyed: &[] };
        let value = Scope::new(graph, names, 0, Stage::Look, &[]).value(terms);
        let is_pure = !terms.iter().any(|term| matches!(term, Term::Variable(_)));
        let [x, y, z, w] = value.of.map(Val::as_constant);
        Some((value.kind, Vec4::new(x?, y?, z?, w?))).filter(|_| is_pure)
    }

    /// All that its first part can be in an `effect` whose parameters the host leaves alone. It is unbounded if the
    /// formula reads an attribute or is not valid.
    pub fn range(&self, effect: &Effect) -> Interval {
        let Effect { nodes, parameters, clips, .. } = effect;
        let (nodes, parameters, clips) = (nodes.clone(), parameters.clone(), clips.clone());
        let mut bare = Effect { nodes, parameters, clips, pools: vec![Pool::default()], ..Effect::default() };
        *bare.pools[0].look.color = self.clone();
        bare.signals.clone_from(&effect.signals);
        let Ok(attributes) = &validate(&mut bare) else { return Interval::ANY };
        let (graph, ranges) = (&Values::new(), Animation::ranges_of(&bare));
        let names = Names {
            effect: &bare,
            attributes,
            shared: &[],
            takes_moves: &[],
            keyed: &vec![false; ranges.len()],
        };
        let value = Scope::new(graph, names, 0, Stage::Look, &[]).number(&bare.pools[0].look.color);
        ScalarCode::new(value, 0).range([MAX_STATE; 2], &|index| ranges[index])
    }
}
