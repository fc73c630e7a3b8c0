//! A pool's operations as text.

use alloc::{format, string::String, vec::Vec};

use super::{Code, Program, Translator};
use crate::ops::{Instruction, Op, Operand};
use crate::storage::{ColorColumns, Column, Temp};

impl Program {
    /// The columns, inputs and operations of the pool with this index, as a compiler lists them. Each operation has a
    /// line with its name, what it writes, and after `<-` what it reads. It is for people, and may change in any release.
    pub fn explain(&self, pool: usize) -> Option<String> {
        let code = &self.compiled().pools.get(pool)?.code;
        let (translator, names) = (Translator::new(code), Names::of(code));
        let all = |registers: &mut dyn Iterator<Item = Operand>| {
            let mut all = Vec::from_iter(registers.map(|register| names.of_vector(register).0));
            all.dedup();
            all.join(", ")
        };
        let registers = Vec::from_iter(translator.registers());
        let line = |Instruction { op, .. }: &Instruction| {
            let text = if let Op::Arithmetic(arithmetic) = op {
                arithmetic.formula(|operand| names.of_part(operand))
            } else {
                let (traced, detail) = (translator.operation(op), op.detail());
                let reads = all(&mut registers.iter().zip(traced.reads()).filter(|it| it.1).map(|it| *it.0));
                let writes = all(&mut traced.writes.iter().map(|&(register, _)| registers[register]));
                if detail.is_empty() {
                    format!("{writes} <- {reads}")
                } else {
                    format!("{writes} <- {reads}  [{detail}]")
                }
            };
            format!("  {:<16}{text}\n", Op::NAMES[op.kind()])
        };
        let list = |title: &str, list: &[Instruction]| match list {
            [] => String::new(),
            _ => format!("{title}\n{}", String::from_iter(list.iter().map(line))),
        };

        let mut text =
            format!("columns\n  {}\n", all(&mut registers[..code.layout.trail.start].iter().copied()));
        let scalars = code
            .inputs
            .scalars
            .iter()
            .map(|((input, when), temp)| format!("  t{:<15}{input:?}{}\n", temp.0, when.suffix()));
        let vectors = code
            .inputs
            .vectors
            .iter()
            .map(|((input, when), [temp, ..])| format!("  t{:<15}{input:?}{}\n", temp.0, when.suffix()));
        text.extend(
            (!code.inputs.is_empty()).then(|| "inputs\n".into()).into_iter().chain(scalars).chain(vectors),
        );
        text += &list("for each instance", &code.instance);
        text.extend(
            code.sources.iter().map(|it| list(&format!("launch by emitter {}", it.emitter), &it.launch)),
        );
        text.extend(
            [
                ("first fill", &code.stagger),
                ("birth", &code.birth),
                ("step", &code.step),
                ("look", &code.look),
            ]
            .map(|(title, ops)| list(title, ops)),
        );
        Some(text)
    }
}

/// Each named run of columns: its name, its first column and its width.
struct Names(Vec<(&'static str, Operand, usize)>);

impl Names {
    fn of(Code { layout, inputs, .. }: &Code) -> Self {
        let (color, channels) = match layout.color {
            ColorColumns::Rgba8(packed) => (packed, 1),
            ColorColumns::Float([red, ..]) => (red, 4),
        };
        let state = layout.tagged().map(|(tag, columns)| (tag, Some(Column(columns.start)), columns.len()));
        let drawn = [
            ("size", Some(layout.size), 1),
            ("height", layout.height, 1),
            ("angle", layout.angle, 1),
            ("frame", layout.frame, 1),
        ];
        let stored = state.chain(drawn).chain([(
            if channels == 1 { "rgba8" } else { "color" },
            Some(color),
            channels,
        )]);
        let fixed = [
            ("step", Temp::STEP, 1),
            ("flight", Temp::FLIGHT, 1),
            ("acceleration", Temp::ACCELERATION[0], 3),
            ("start", Temp::START[0], 3),
            ("weights", Temp::WEIGHTS[0], 4),
        ];
        let scratch = fixed.into_iter().chain(inputs.vectors.iter().map(|&(_, [first, ..])| ("", first, 3)));
        let stored = stored.filter_map(|(name, first, width)| Some((name, Operand::Column(first?), width)));
        Self(stored.chain(scratch.map(|(name, first, width)| (name, Operand::Temp(first), width))).collect())
    }

    /// The name of what an operand is part of, and which part it is if there are several.
    fn of_vector(&self, operand: Operand) -> (String, Option<usize>) {
        let found = self.0.iter().find_map(|&(name, first, width)| {
            let part = match (operand, first) {
                (Operand::Column(Column(index)), Operand::Column(Column(first)))
                | (Operand::Temp(Temp(index)), Operand::Temp(Temp(first))) => index.checked_sub(first)?,
                _ => return None,
            };
            (part < width).then_some((name, (width > 1).then_some(part)))
        });
        match (operand, found.unwrap_or_default()) {
            (Operand::Constant(number), _) => (format!("{number:?}"), None),
            (Operand::Temp(Temp(index)), ("", part)) => (format!("t{}", index - part.unwrap_or(0)), part),
            (_, (name, part)) => (name.into(), part),
        }
    }

    fn of_part(&self, operand: Operand) -> String {
        match self.of_vector(operand) {
            (name, Some(part)) => format!("{name}.{}", ["x", "y", "z", "w"][part]),
            (name, None) => name,
        }
    }
}
