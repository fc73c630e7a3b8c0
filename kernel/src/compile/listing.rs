//! A pool's operations as text.

use alloc::{format, string::String, vec::Vec};

use super::{Code, Program, Translator};

use crate::ops::{Input, Input3, Instruction, Op, Operand, Value, When};
use crate::storage::{ColorColumns, Column, Temp};

impl Program {
    /// The columns, inputs and operations of the pool with this index, as a compiler lists them. Each operation has a
    /// line with its name, what it writes, and after `<-` what it reads. It is for people, and may change in any release.
    pub fn explain(&self, pool: usize) -> Option<String> {
        let code = &self.compiled().pools.get(pool)?.code;
        let (translator, names) = (Translator::new(code), Names::of(code));
        let registers = Vec::from_iter(translator.registers());
        let line = |Instruction { op, .. }: &Instruction| {
            let text = if let Op::Arithmetic(arithmetic) = op {
                arithmetic.formula(|operand| names.of_part(operand))
            } else {
                let traced = translator.operation(op);
                let reads =
                    names.list(registers.iter().zip(traced.reads()).filter(|it| it.1).map(|it| *it.0));
                let writes = names.list(traced.writes.iter().map(|&(register, _)| registers[register]));
                let unless_empty = |part: String, [before, after]: [&str; 2]| {
                    if part.is_empty() { part } else { format!("{before}{part}{after}") }
                };
                writes + &unless_empty(reads, [" <- ", ""]) + &unless_empty(op.detail(), ["  (", ")"])
            };
            format!("  {:<16}{text}\n", Op::NAMES[op.kind()])
        };

        let mut text =
            format!("columns\n  {}", names.list(registers[..code.layout.trail.start].iter().copied()));
        match code.layout.trail.len() / 3 {
            0 => text += "\n",
            points => text += &format!(", {points} past positions\n"),
        }
        let mut section = |title: &str, lines: String| {
            text.extend((!lines.is_empty()).then(|| format!("{title}\n{lines}")));
        };
        let scalars = code.inputs.scalars.iter().map(|&((input, when), it)| (it.0, describe(input), when));
        let vectors =
            code.inputs.vectors.iter().map(|&((input, when), it)| (it[0].0, describe3(input), when));
        let mut inputs = Vec::from_iter(scalars.chain(vectors));
        inputs.sort_by_key(|&(temp, ..)| temp);
        let input = |(temp, meaning, when): (usize, String, When)| {
            format!(
                "  t{temp:<15}{meaning}{}\n",
                ["", ", midway", ", its change in a second", ", at the start"][when as usize]
            )
        };
        section("inputs", inputs.into_iter().map(input).collect());
        section("for each instance", code.instance.iter().map(line).collect());
        let parameters = code
            .parameters
            .iter()
            .map(|&(index, temp)| input((temp.0, describe(Input::Parameter(index)), When::End)));
        let imports =
            code.imports.iter().map(|(temp, _)| input((temp.0, "from the parent".into(), When::End)));
        section("at each birth", parameters.chain(imports).collect());
        for source in &code.sources {
            section(
                &format!("launch by emitter {}", source.emitter),
                source.launch.iter().map(line).collect(),
            );
        }
        let lists = [
            ("assignments", &code.assign),
            ("first fill", &code.stagger),
            ("birth", &code.birth),
            ("step", &code.step),
            ("look", &code.look),
            ("for links", &code.export),
        ];
        lists.into_iter().for_each(|(title, list)| section(title, list.iter().map(line).collect()));
        Some(text)
    }
}

fn describe_value(value: Value) -> String {
    match value {
        Value::Constant(number) => format!("{number}"),
        Value::Parameter(index) => format!("parameter {index}"),
    }
}

fn describe(input: Input) -> String {
    match input {
        Input::Constant(number) => format!("{number}"),
        Input::Time => "time".into(),
        Input::Step => "length of the sub-step".into(),
        Input::Scale => "scale of the instance".into(),
        Input::Timeline { .. } => "time along the timeline".into(),
        Input::Phase { .. } => "phase of a wave".into(),
        Input::Parameter(index) => describe_value(Value::Parameter(index)),
        Input::Length(length) => describe_value(length) + ", times the scale",
        Input::KeptCount => "number of particles to keep".into(),
        Input::Warm => "0 in a prewarm, else 1".into(),
        Input::Epoch { period } => format!("periods of {} so far", describe_value(period)),
        Input::SinceBeat => "time since the last beat".into(),
        Input::WorldRate => "rate of the world's clock".into(),
        Input::WorldAhead => "time to the end of the world's step".into(),
    }
}

fn describe3(input: Input3) -> String {
    let node = |node: Option<usize>| node.map_or("the instance".into(), |node| format!("node {node}"));
    match input {
        Input3::Point(point) => format!("the point {point}"),
        Input3::WorldVector(vector, by) => format!("{vector} in the world, times {}", describe_value(by)),
        Input3::ScaledVector(vector, by) => describe3(Input3::WorldVector(vector, by)) + " and the scale",
        Input3::Node(index) => format!("origin of {}", node(index)),
        Input3::NodeInWorld(index) => format!("origin of {}, in the world", node(index)),
        Input3::AlongNode(index, by) => format!("z axis of node {index}, times {}", describe_value(by)),
        Input3::AxisInWorld(axis) => format!("{} axis of the pool, in the world", AXES[axis]),
        Input3::InstanceAxis(axis) => format!("{} axis of the instance", AXES[axis]),
        Input3::AxisInInstance(axis) => format!("{} axis of the pool, in the instance", AXES[axis]),
        Input3::AxisInNode(index, axis) => format!("{} axis of the pool, in {}", AXES[axis], node(index)),
        Input3::Camera => "position of the camera".into(),
        Input3::Ambient => "ambient colour".into(),
    }
}

const AXES: [&str; 4] = ["x", "y", "z", "w"];

/// Each named run of columns: its name, its first column and its width.
struct Names<'a>(Vec<(&'a str, Operand, usize)>);

impl<'a> Names<'a> {
    fn of(Code { layout, inputs, .. }: &'a Code) -> Self {
        let (color, channels) = match layout.color {
            ColorColumns::Rgba8(packed) => (packed, 1),
            ColorColumns::Float([red, ..]) => (red, 4),
        };
        let state = layout.tagged().map(|(tag, columns)| (tag, Some(Column(columns.start)), columns.len()));
        let drawn = [
            ("size", Some(layout.size), 1),
            ("height", layout.height, 1),
            ("depth", layout.depth, 1),
            ("angle", layout.angle, 1),
            ("rotation", layout.rotation.map(|[x, ..]| x), 3),
            ("frame", layout.frame, 1),
            ("next_frame", layout.next_frame.map(|[frame, _]| frame), 2),
            ("direction", layout.direction.map(|[x, ..]| x), 3),
        ];
        let shading = layout.shading.iter().map(|it| ("shading", Some(Column(it.1.start)), it.1.len()));
        let declared = layout.declared.iter().map(|it| (&*it.name, Some(it.first), it.kind.width()));
        let stored = state.chain(declared).chain(drawn).chain(shading).chain([(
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
            (Operand::Constant(number), _) if number.abs() >= 1e6 => (format!("{number:.1e}"), None),
            (Operand::Constant(number), _) => (format!("{number:?}"), None),
            (Operand::Temp(Temp(index)), ("", part)) => (format!("t{}", index - part.unwrap_or(0)), part),
            (_, (name, part)) => (name.into(), part),
        }
    }

    fn list(&self, operands: impl Iterator<Item = Operand>) -> String {
        let mut names = Vec::from_iter(operands.map(|operand| self.of_vector(operand).0));
        names.dedup();
        names.join(", ")
    }

    fn of_part(&self, operand: Operand) -> String {
        match self.of_vector(operand) {
            (name, Some(part)) if name == "color" => format!("color.{}", ["r", "g", "b", "a"][part]),
            (name, Some(part)) if name == "shading" => format!("shading.{part}"),
            (name, Some(part)) => format!("{name}.{}", AXES[part]),
            (name, None) => name,
        }
    }
}
