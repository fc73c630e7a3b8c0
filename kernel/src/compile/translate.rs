//! Runs operations on the [`Tracer`], to find what they read and write and to give their WGSL.

use alloc::{format, string::String, vec, vec::Vec};
use core::cell::RefCell;

use glam::Vec3;

use super::Code;
use crate::base::{Simd, Stopwatch, Trace, Traced, Tracer, Type};
use crate::ops::{BlockState, Context, Op, Operand};
use crate::scenery::Scenery;
use crate::storage::{Block, Column, Table, Temp, Vector};

/// A pool's columns as one lane's registers: the stored ones up to the trail, and then the scratch ones.
pub(crate) struct Translator<'a> {
    code: &'a Code,
    /// Its first values are the pool's inputs, each at the index of its scratch column.
    pub trace: RefCell<Trace>,
}

/// What some vector code has done to a lane.
pub(crate) struct Translation {
    /// The first ones read the registers, in their order.
    instructions: Vec<Traced>,
    guard: Option<u32>,
    /// Each register that has changed, with the instruction that gives its new value.
    pub writes: Vec<(usize, u32)>,
}

impl<'a> Translator<'a> {
    pub fn new(code: &'a Code) -> Self {
        let translator = Self { code, trace: RefCell::default() };
        translator.reserve(code.inputs.temps());
        translator
    }

    /// Sets aside so many values, and returns the index of the first.
    pub fn reserve(&self, count: usize) -> usize {
        let values = &mut self.trace.borrow_mut().values;
        values.resize(values.len() + count, 0.0);
        values.len() - count
    }

    pub fn registers(&self) -> impl Iterator<Item = Operand> + use<> {
        let columns = (0..self.code.layout.trail.start).map(|index| Operand::Column(Column(index)));
        columns.chain((0..self.code.inputs.temps()).map(|index| Operand::Temp(Temp(index))))
    }

    pub fn operation(&self, op: &Op) -> Translation {
        self.translate(|block, state| op.run(block, state))
    }

    pub fn translate(&self, run: impl FnOnce(&Block<'_, Tracer<'_>>, &mut BlockState<'_>)) -> Translation {
        let (tracer, inputs) = (Tracer(&self.trace), Vec::from_iter(self.code.inputs.columns()));
        let read = |(index, register)| match register {
            Operand::Temp(temp) if inputs.contains(&temp) => tracer.value(temp.0).register,
            _ => tracer.write(&format!("r[{index}]"), &[], Type::Int),
        };
        let mut lanes: Vec<Vector> =
            self.registers().enumerate().map(|it| bytemuck::cast(tracer.store(read(it)))).collect();

        // With no wind at all, the operation for it would do nothing.
        let mut scenery = Scenery::default();
        scenery.environment.wind = Vec3::X;
        let context = Context { scenery: &scenery, collision: None, stopwatch: &Stopwatch::idle() };
        let (stored, scratch) = lanes.split_at_mut(self.code.layout.trail.start);
        let (stored, scratch) =
            (&mut Table { vectors: stored, stride: 1 }, &mut Table { vectors: scratch, stride: 1 });
        let mut state = BlockState::new(&context);
        state.live.add(0..1);
        run(&Block::new(tracer, stored, 0..1, scratch), &mut state);

        let values = lanes.into_iter().map(|vector| tracer.load(bytemuck::cast(vector))).enumerate();
        let (instructions, guard) = self.trace.borrow_mut().finish();
        Translation {
            instructions,
            guard,
            writes: values.filter(|&(index, value)| value as usize != index).collect(),
        }
    }
}

impl Translation {
    /// For each instruction, whether any of `results` depends on it.
    fn needed_by(&self, results: impl Iterator<Item = u32>) -> Vec<bool> {
        let mut needed = vec![false; self.instructions.len()];
        results.for_each(|result| needed[result as usize] = true);
        for (index, instruction) in self.instructions.iter().enumerate().rev() {
            if needed[index] {
                instruction.operands.iter().for_each(|&(operand, _)| needed[operand as usize] = true);
            }
        }
        needed
    }

    /// For each register, and then for more, whether what is written depends on it.
    pub fn reads(&self) -> Vec<bool> {
        self.needed_by(self.writes.iter().map(|&(_, value)| value))
    }

    /// One compound statement, under a comment with its `name`.
    pub fn wgsl(&self, name: &str) -> String {
        let operand = |index: u32, wanted| match (self.instructions[index as usize].result, wanted) {
            (Type::Int, Type::Float) => format!("bitcast<f32>(v{index})"),
            (Type::Float, Type::Int) => format!("bitcast<u32>(v{index})"),
            _ => format!("v{index}"),
        };
        let statements = |is_wanted: &dyn Fn(usize) -> bool| -> String {
            let wanted = self.instructions.iter().enumerate().filter(|&(index, _)| is_wanted(index));
            let statement = |(index, Traced { text, operands, .. }): (usize, &Traced)| {
                let fill = |text: String, &(index, wanted): &(u32, Type)| {
                    text.replacen('#', &operand(index, wanted), 1)
                };
                format!("let v{index} = {};\n", operands.iter().fold(text.clone(), fill))
            };
            wanted.map(statement).collect()
        };
        let (for_guard, for_writes) = (self.needed_by(self.guard.into_iter()), self.reads());
        let stores = self
            .writes
            .iter()
            .map(|&(register, value)| format!("r[{register}] = {};\n", operand(value, Type::Int)));
        let body = statements(&|index| for_writes[index] && !for_guard[index]) + &String::from_iter(stores);
        match self.guard {
            Some(guard) => format!(
                "{{ // {name}\n{}if v{guard} {{\n{body}}}\n}}\n",
                statements(&|index| for_guard[index])
            ),
            None => format!("{{ // {name}\n{body}}}\n"),
        }
    }
}
