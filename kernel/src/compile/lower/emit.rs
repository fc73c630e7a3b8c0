//! From values of a graph to operations and columns.

use alloc::{boxed::Box, vec, vec::Vec};
use core::array::from_fn;

use super::Lowering;
use crate::base::{MAX_STATE, Pass};
use crate::compile::{Leaf, PARAMETERS, Val, ValueEntry, ValueNode};
use crate::ops::{
    Arithmetic, Function, Input, Inputs, Instruction, Op, Operand, Rescale, Sample, VectorMath, When,
};
use crate::storage::{Column, Temp};

const UNUSED: Operand = Operand::Constant(0.0);

impl Lowering<'_> {
    /// Works out values for the next operation to read.
    pub(super) fn operands<const N: usize>(&mut self, values: [Val<'_>; N]) -> [Operand; N] {
        let found = self.emit(&values.map(|value| (value, None)));
        from_fn(|index| found[index])
    }

    /// Works out values that last to the end of the list. They are limited as parameters are.
    pub(super) fn lasting<const N: usize>(&mut self, values: [Val<'_>; N]) -> [Operand; N] {
        self.lasting_within(values, PARAMETERS.max)
    }

    pub(super) fn lasting_within<const N: usize>(
        &mut self,
        values: [Val<'_>; N],
        limit: f32,
    ) -> [Operand; N] {
        let outputs = values
            .map(|value| value.with(Function::Limit, limit))
            .map(|value| (value, value.entry().varies.then(|| Operand::Temp(self.inputs.reserve::<1>()[0]))));
        let found = self.emit(&outputs);
        self.inputs.requested.extend(found.iter().filter_map(|operand| operand.as_temp()));
        from_fn(|index| found[index])
    }

    /// Likewise, for an operation that takes only scratch columns.
    pub(super) fn temps<const N: usize>(&mut self, values: [Val<'_>; N]) -> [Temp; N] {
        self.lasting_within(values, MAX_STATE).map(|operand| match operand {
            Operand::Constant(number) => self.inputs.request(Input::Constant(number)),
            _ => operand.as_temp().expect("what lasts is in no stored column"),
        })
    }

    /// Gives some places their values, all at once and within [`MAX_STATE`].
    pub(super) fn set(&mut self, outputs: &[(Val<'_>, Operand)]) {
        let changes = outputs.iter().filter(|(value, place)| value.entry().node != ValueNode::Read(*place));
        self.emit(&Vec::from_iter(
            changes.map(|&(value, place)| (value.with(Function::Limit, MAX_STATE), Some(place))),
        ));
    }

    pub(super) fn assign(&mut self, place: Operand, value: Val<'_>) {
        self.emit(&[(value, Some(place))]);
    }

    /// One of the scratch columns that a launch leaves for the rest of the birth.
    pub(super) fn launched(&mut self, index: usize) -> Temp {
        *self.launched[index].get_or_insert_with(|| self.inputs.reserve::<1>()[0])
    }

    /// Where a node's value is, if it takes no operation.
    fn source_of(&mut self, node: ValueNode<'_>) -> Option<Operand> {
        Some(match node {
            ValueNode::Constant(bits) => Operand::Constant(f32::from_bits(bits)),
            ValueNode::Read(operand) => operand,
            ValueNode::Input(input) => Operand::Temp(self.inputs.request(input)),
            ValueNode::InputPart(input, part) => Operand::Temp(self.inputs.request3(input)[part]),
            ValueNode::StartPart(input, part) => {
                Operand::Temp(self.inputs.request3_at(input, When::Start)[part])
            }
            ValueNode::Leaf(Leaf::State(attribute, part)) => {
                Operand::Column(Column(self.attribute::<Column>(attribute).0 + part))
            }
            ValueNode::Leaf(Leaf::Declared(index, part)) => {
                Operand::Column(Column(self.layout.declared[index].first.0 + part))
            }
            ValueNode::Leaf(Leaf::AtBirth(parameter)) => {
                let known = self.parameters.iter().find(|known| known.0 == parameter).map(|known| known.1);
                Operand::Temp(known.unwrap_or_else(|| {
                    let [temp] = self.inputs.reserve();
                    self.parameters.push((parameter, temp));
                    temp
                }))
            }
            ValueNode::Leaf(Leaf::Import(import, part)) => {
                match self.role.imports.binary_search(&(import, part)) {
                    Ok(index) => Operand::Temp(self.imports[index].0),
                    Err(_) => Operand::Temp(self.inputs.request(Input::Constant(import.default()))),
                }
            }
            ValueNode::Leaf(Leaf::Launched(index)) => Operand::Temp(self.launched(index)),
            ValueNode::Leaf(Leaf::Hit(axis)) => {
                Operand::Temp(self.hit.get_or_insert_with(|| self.inputs.reserve())[axis])
            }
            _ => return None,
        })
    }

    /// Pushes the operations for some values of one graph, and for no node that those do not need. Each value goes to its
    /// place, if it has one. Returns where they are.
    pub(super) fn emit(&mut self, outputs: &[(Val<'_>, Option<Operand>)]) -> Vec<Operand> {
        let Some(&(any, _)) = outputs.first() else { return Vec::new() };
        // A value that is in a place which is about to be written has to be taken out of it first.
        let outputs = Vec::from_iter(outputs.iter().map(|&(value, wanted)| {
            let source = self.source_of(value.entry().node).filter(|&source| Some(source) != wanted);
            let is_lost = source.is_some() && outputs.iter().any(|output| output.1 == source);
            (if is_lost { value.then(Function::Copy) } else { value }, wanted)
        }));
        let entries = any.graph.entries.borrow();
        let mut readers = vec![0_usize; entries.len()];
        outputs.iter().for_each(|(value, _)| readers[value.index] += 1);
        for (index, entry) in entries.iter().enumerate().rev() {
            if readers[index] > 0 {
                entry.node.operands().iter().for_each(|&operand| readers[operand] += 1);
            }
        }
        let (mut places, mut sources) = (vec![[UNUSED; 3]; entries.len()], Vec::new());
        for (index, entry) in entries.iter().enumerate().filter(|&(index, _)| readers[index] > 0) {
            if let Some(source) = self.source_of(entry.node) {
                places[index] = [source; 3];
                sources.extend(entry.varies.then_some((index, source)));
            }
        }
        // A work column is free again after its last reader. What is hoisted has to last, and gets its own.
        let (mut free, mut taken) = (Vec::new(), 0);
        for (index, &ValueEntry { node, varies, .. }) in entries.iter().enumerate() {
            if readers[index] == 0 || node.operands().is_empty() {
                continue;
            }
            for &operand in node.operands() {
                readers[operand] -= 1;
                let is_spent = readers[operand] == 0 && !matches!(node, ValueNode::Part(..));
                free.extend(
                    places[operand][0].as_temp().filter(|temp| is_spent && self.inputs.work.contains(temp)),
                );
            }
            let mut column = |inputs: &mut Inputs| match free.pop_if(|_| varies) {
                Some(temp) => temp,
                None if varies => {
                    taken += 1;
                    inputs.work::<1>(taken - 1)[0]
                }
                None => inputs.reserve::<1>()[0],
            };
            let (place, inputs) = (|operand: usize| places[operand][0], &mut self.inputs);
            let (op, results) = match node {
                ValueNode::Call(function, arguments) => {
                    let is_unread = |wanted: &Operand| {
                        sources.iter().all(|(node, source)| source != wanted || readers[*node] == 0)
                    };
                    let wanted =
                        outputs.iter().find(|(value, _)| value.index == index && varies).and_then(|it| it.1);
                    let result = wanted.filter(is_unread).unwrap_or_else(|| Operand::Temp(column(inputs)));
                    (
                        Op::Arithmetic(Arithmetic { function, arguments: arguments.map(place), result }),
                        [result; 3],
                    )
                }
                ValueNode::Vector(function, arguments) => {
                    let (arguments, results) = (arguments.map(place), from_fn(|_| column(inputs)));
                    (
                        Op::Vector(Box::new(VectorMath { function, arguments, results })),
                        results.map(Operand::Temp),
                    )
                }
                ValueNode::Curve(curve, time) => {
                    let (curve, result) = (any.at(time).compile(curve, Rescale::NONE), column(inputs));
                    (
                        Op::Curve(Box::new(Sample { curve, time: place(time), results: [result] })),
                        [Operand::Temp(result); 3],
                    )
                }
                ValueNode::Gradient(curve, time) => {
                    let (curve, results) =
                        (any.at(time).compile(curve, Rescale::NONE), from_fn(|_| column(inputs)));
                    (
                        Op::Gradient(Box::new(Sample { curve, time: place(time), results })),
                        results.map(Operand::Temp),
                    )
                }
                _ => {
                    let ValueNode::Part(all, part) = node else { continue };
                    places[index] = [places[all][part]; 3];
                    continue;
                }
            };
            (places[index], self.operations) = (results, self.operations + 1);
            let (list, pass) =
                if varies { (&mut self.list, self.pass) } else { (&mut self.instance, Pass::Inputs) };
            list.push(Instruction { op, pass });
        }
        let deliver = |&(value, wanted): &(Val<'_>, Option<Operand>)| {
            let found = places[value.index][0];
            if let Some(result) = wanted.filter(|&wanted| wanted != found) {
                self.push(Op::Arithmetic(Arithmetic {
                    function: Function::Copy,
                    arguments: [found, UNUSED, UNUSED, UNUSED],
                    result,
                }));
            }
            wanted.unwrap_or(found)
        };
        outputs.iter().map(deliver).collect()
    }
}
