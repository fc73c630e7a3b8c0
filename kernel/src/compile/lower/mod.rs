//! From one pool's fields to its lists of operations.
//!
//! A pool has an [`Attribute`]'s columns if an operation asks for them. Where they lie depends on all the others, so
//! a pool that asks for any is lowered a second time, knowing them all.

mod birth;
mod collision;
mod look;
mod motion;

use alloc::{boxed::Box, vec, vec::Vec};

use crate::base::{Pass, prefetch, to_ticks};
use crate::compile::{Val, ValueEntry, ValueNode};
use crate::effect::{Basis, Cycle, Effect, Pool};
use crate::ops::{
    Arithmetic, CompiledCurve, Function, Inputs, Instruction, Op, Operand, Rescale, Sample, Sweep, Weights,
    When,
};
use crate::storage::{Attribute, Attributes, Consecutive, Layout, Temp};
pub(crate) use birth::*;
pub(crate) use motion::*;

/// What the rest of an effect asks of one of its pools.
#[derive(Clone, Copy)]
pub(crate) struct Role<'a> {
    pub index: usize,
    pub emitters: &'a [usize],
    /// Whether links want to know where its particles die.
    pub is_watched: bool,
    /// Whether each death is replaced at its own instant.
    pub is_replaced: bool,
    /// The attributes that links read or write.
    pub attributes: &'a [Attribute],
    pub float_colors: bool,
    /// The size past which its geometry would reach too far.
    pub largest_size: f32,
}

/// All that is done to the particles of a pool, with the columns that it is done in.
pub(crate) struct Code {
    pub layout: Layout,
    pub inputs: Inputs,
    /// Works out what is the same for all of an instance's particles. It runs whenever the inputs have been filled.
    pub instance: Vec<Instruction>,
    /// The source of each of the pool's emitters, in their order.
    pub sources: Vec<Source>,
    /// Starts the life of a particle that a link has moved here, in place of a source.
    pub arrive: Vec<Instruction>,
    /// Puts a newborn at a random point of its life.
    pub stagger: Vec<Instruction>,
    /// Completes a newborn that has its place and age.
    pub birth: Vec<Instruction>,
    /// The integrator's weights, if they follow from the length of the step alone.
    pub weights: Option<Weights>,
    pub step: Vec<Instruction>,
    /// Sets what `step` would, for a newborn that does not move in its first sub-step.
    pub hold: Vec<Instruction>,
    pub look: Vec<Instruction>,
    /// The scratch columns that say how far each particle with a trail has jumped.
    pub jumps: Option<[Temp; 3]>,
}

impl Code {
    pub(super) fn new(effect: &Effect, role: Role<'_>) -> Self {
        let (pool, mut used) = (&effect.pools[role.index], Attributes::default());
        role.attributes.iter().for_each(|&attribute| used[attribute as usize] = true);
        loop {
            let inputs = Inputs {
                pool: role.index,
                space: pool.space,
                node: pool.node,
                basis: Basis::of(effect),
                is_pinned: effect.pinned,
                timeline: Cycle::new(effect.duration, effect.looping).timeline(),
                engine_step: effect.engine_step.map(to_ticks),
                ..Inputs::default()
            };
            let (layout, pass, [instance, list]) = (Layout::new(used), Pass::Look, Default::default());
            let mut lowering = Lowering { effect, pool, role, layout, used, inputs, instance, list, pass };
            let look = lowering.look();
            lowering
                .layout
                .add_trail(pool.draw.trail.map_or(0, |trail| trail.points as usize), role.is_replaced);
            let MotionLists { birth, weights, step, hold, jumps } = lowering.motion();
            let sources = role.emitters.iter().map(|&emitter| lowering.source(emitter)).collect();
            let (arrive, stagger) = (lowering.arrive(), lowering.stagger());
            if lowering.used == used {
                let Lowering { layout, inputs, instance, .. } = lowering;
                return Self {
                    layout,
                    inputs,
                    instance,
                    sources,
                    arrive,
                    stagger,
                    birth,
                    weights,
                    step,
                    hold,
                    look,
                    jumps,
                };
            }
            used = lowering.used;
        }
    }

    /// Starts to fetch the lists that a job runs.
    pub fn prefetch(&self) {
        [&self.step, &self.look, &self.birth].into_iter().for_each(|list| prefetch::whole(&list[..]));
        prefetch::whole(&self.inputs.scalars[..]);
        prefetch::whole(&self.inputs.vectors[..]);
        prefetch::whole(&self.sources[..]);
    }

    pub fn sweep(&self) -> Option<&Sweep> {
        self.step.iter().find_map(|it| if let Op::Sweep(sweep) = &it.op { Some(&**sweep) } else { None })
    }
}

struct Lowering<'a> {
    effect: &'a Effect,
    pool: &'a Pool,
    role: Role<'a>,
    layout: Layout,
    used: Attributes,
    inputs: Inputs,
    instance: Vec<Instruction>,
    /// The list that is being written, and the pass that new operations count in.
    list: Vec<Instruction>,
    pass: Pass,
}

impl Lowering<'_> {
    /// The columns of an attribute, which the pool is to have.
    fn attribute<T: Consecutive>(&mut self, attribute: Attribute) -> T {
        self.used[attribute as usize] = true;
        T::from_first(self.layout.attributes[attribute as usize].unwrap_or(self.layout.size))
    }

    fn push(&mut self, op: Op) {
        self.list.push(Instruction { op, pass: self.pass });
    }

    /// The operations that `write` pushes.
    fn list(&mut self, pass: Pass, write: impl FnOnce(&mut Self)) -> Vec<Instruction> {
        self.pass = pass;
        write(self);
        core::mem::take(&mut self.list)
    }

    /// All the inputs that `request` asks for are read in the middle of the sub-step, and not at its end.
    fn midway<T>(&mut self, request: impl FnOnce(&mut Self) -> T) -> T {
        self.inputs.when = When::Midway;
        let requested = request(self);
        self.inputs.when = When::End;
        requested
    }

    /// Works out a value for the next operation to read.
    fn operand(&mut self, value: Val<'_>) -> Operand {
        self.emit(&[(value, None)])[0]
    }

    fn assign(&mut self, place: Operand, value: Val<'_>) {
        self.emit(&[(value, Some(place))]);
    }

    /// Pushes the operations for some values of one graph, and for no node that those do not need. Each value goes to its
    /// place, if it has one. Returns where they are.
    fn emit(&mut self, outputs: &[(Val<'_>, Option<Operand>)]) -> Vec<Operand> {
        let entries = outputs[0].0.graph.0.borrow();
        let mut readers = vec![0_usize; entries.len()];
        outputs.iter().for_each(|(value, _)| readers[value.index] += 1);
        for (index, entry) in entries.iter().enumerate().rev() {
            if readers[index] > 0 {
                entry.node.operands().iter().for_each(|&operand| readers[operand] += 1);
            }
        }

        // A work column is free again after its last reader. What is hoisted has to last, and gets its own.
        let (mut free, mut taken) = (Vec::new(), 0);
        let mut places = vec![[Operand::Constant(0.0); 3]; entries.len()];
        for (index, &ValueEntry { node, varies, .. }) in entries.iter().enumerate() {
            if readers[index] == 0 {
                continue;
            }
            for &operand in node.operands() {
                readers[operand] -= 1;
                let is_spent = readers[operand] == 0 && !matches!(node, ValueNode::Channel(..));
                if let (true, Operand::Temp(temp)) = (is_spent, places[operand][0]) {
                    free.extend(Some(temp).filter(|temp| self.inputs.work.contains(temp)));
                }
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
                ValueNode::Constant(bits) => (None, [Operand::Constant(f32::from_bits(bits)); 3]),
                ValueNode::Read(operand) => (None, [operand; 3]),
                ValueNode::Input(input) => (None, [Operand::Temp(inputs.request(input)); 3]),
                ValueNode::InputPart(input, part) => (None, [Operand::Temp(inputs.request3(input)[part]); 3]),
                ValueNode::Channel(gradient, channel) => (None, [places[gradient][channel]; 3]),
                ValueNode::Call(function, arguments) => {
                    let wanted =
                        outputs.iter().find(|(value, _)| value.index == index && varies).and_then(|it| it.1);
                    let result = wanted.unwrap_or_else(|| Operand::Temp(column(inputs)));
                    (
                        Some(Op::Arithmetic(Arithmetic {
                            function,
                            arguments: arguments.map(place),
                            result,
                        })),
                        [result; 3],
                    )
                }
                ValueNode::Curve(curve, time) => {
                    let (curve, result) = (CompiledCurve::new(curve, Rescale::NONE), column(inputs));
                    (
                        Some(Op::Curve(Box::new(Sample { curve, time: place(time), results: [result] }))),
                        [Operand::Temp(result); 3],
                    )
                }
                ValueNode::Gradient(curve, time) => {
                    let (curve, results) =
                        (CompiledCurve::new(curve, Rescale::NONE), [(); 3].map(|()| column(inputs)));
                    (
                        Some(Op::Gradient(Box::new(Sample { curve, time: place(time), results }))),
                        results.map(Operand::Temp),
                    )
                }
            };
            places[index] = results;
            let (list, pass) =
                if varies { (&mut self.list, self.pass) } else { (&mut self.instance, Pass::Inputs) };
            list.extend(op.map(|op| Instruction { op, pass }));
        }

        let deliver = |&(value, wanted): &(Val<'_>, Option<Operand>)| {
            let (found, unused) = (places[value.index][0], Operand::Constant(0.0));
            if let Some(result) = wanted.filter(|&wanted| wanted != found) {
                self.push(Op::Arithmetic(Arithmetic {
                    function: Function::Copy,
                    arguments: [found, unused, unused, unused],
                    result,
                }));
            }
            wanted.unwrap_or(found)
        };
        outputs.iter().map(deliver).collect()
    }
}

#[cfg(test)]
#[path = "../../../tests/unit/formulas.rs"]
mod tests;
