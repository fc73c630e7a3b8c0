//! The language's operators and functions, in terms of the kernel's own.

use core::f32::consts::TAU;

use glam::Vec3;

use super::{Parts, Scope, Triple};
use crate::base::in_range;
use crate::compile::{Change, Val};
use crate::effect::{Function as Call, Space, Type};
use crate::ops::{Function, Input, Input3, VectorFunction, wave_phases};

impl<'a> Scope<'a> {
    pub(super) fn call(&self, function: Call, arguments: &[Parts<'a>]) -> Parts<'a> {
        let (graph, argument) = (self.graph, |index: usize| arguments[index.min(arguments.len() - 1)]);
        let ([a, b, c], [u, v]) =
            ([0, 1, 2].map(|it| argument(it).number()), [0, 1].map(|it| argument(it).vector()));
        let [zero, one] = [0.0, 1.0].map(|it| graph.constant(it));
        let constant = |index| argument(index).vector().as_constant().unwrap_or_default();
        match function {
            Call::Less => Parts::flag(a.below(b)),
            Call::LessOrEqual => Parts::flag(b.below(a).select(zero, one)),
            Call::Greater => Parts::flag(b.below(a)),
            Call::GreaterOrEqual => Parts::flag(a.below(b).select(zero, one)),
            Call::Equal => Parts::flag(a.below(b).select(zero, b.below(a).select(zero, one))),
            Call::NotEqual => Parts::flag(a.below(b).select(one, b.below(a))),
            Call::And => Parts::flag(a.select(b, zero)),
            Call::Or => Parts::flag(a.select(one, b)),
            Call::Not => Parts::flag(a.select(zero, one)),
            Call::Select => Parts::new(argument(1).kind.max(argument(2).kind), |part| {
                a.select(argument(1).of[part], argument(2).of[part])
            }),
            Call::X => a.into(),
            Call::Y => u.0[1].into(),
            Call::Z => u.0[2].into(),
            Call::Alpha => argument(0).of[3].into(),
            Call::Rgb => u.into(),
            Call::Vec => Triple([a, b, c]).into(),
            Call::Rgba => Parts::new(Type::Color, |part| argument(part).number()),
            Call::Length => u.length().into(),
            Call::Distance => (u - v).length().into(),
            Call::Normalize => u.normalize().into(),
            Call::Dot => u.dot(v).into(),
            Call::Cross => u.cross(v).into(),
            Call::Rotate => u.rotate(v, c).into(),
            Call::Limit => u.apply(VectorFunction::Limit, b).into(),
            Call::TurnToward => u.turn_toward(v, c).into(),
            Call::Noise => u.apply(VectorFunction::Noise, b).0[0].into(),
            Call::Curl => u.apply(VectorFunction::Curl, b).into(),
            Call::Attract => ((u - self.position).normalize() * b).into(),
            Call::Vortex => (v.cross(self.position - u).normalize() * c).into(),
            Call::Placed => self.located(|this| this.placed(u)).into(),
            Call::Wave => self.wave(Input::phase(constant(0), constant(1).x, constant(2).x)).into(),
            Call::Waves => {
                let [sines, cosines] = wave_phases(constant(1).x, constant(2), constant(3));
                Parts::new(Type::Vector, |axis| (self.wave(sines[axis]) + self.wave(cosines[axis])) * a)
            }
            _ => {
                let kind = arguments.iter().map(|it| it.kind).fold(Type::Number, Type::max);
                let is_operator =
                    matches!(function, Call::Add | Call::Sub | Call::Mul | Call::Div | Call::Rem | Call::Pow);
                Parts::new(kind, |part| match arguments {
                    &[colored, plain] | &[plain, colored]
                        if is_operator && part == 3 && plain.kind < kind =>
                    {
                        colored.of[3]
                    }
                    _ => {
                        // A share or a bound acts on the alpha too, and only what is mixed widens to an opaque colour.
                        let is_mixed =
                            |index| matches!((function, index), (Call::Mix, 0 | 1) | (Call::Remap, 3 | 4));
                        let part_of = |index| {
                            if argument(index).kind == Type::Number && !is_mixed(index) { 0 } else { part }
                        };
                        of_numbers(function, core::array::from_fn(|index| argument(index).of[part_of(index)]))
                    }
                })
            }
        }
    }

    fn placed(&self, point: Triple<'a>) -> Triple<'a> {
        let input = |input| self.input3(input, Change::Always);
        match point.as_constant() {
            Some(point) => input(Input3::Point(point.map(in_range))),
            None if self.pool.space != Space::World => point,
            None if self.names.effect.pinned => input(Input3::Point(Vec3::ZERO)) + point,
            None => {
                input(Input3::Point(Vec3::ZERO))
                    + point.along([0, 1, 2].map(|axis| input(Input3::InstanceAxis(axis))))
            }
        }
    }

    fn wave(&self, phase: Input) -> Val<'a> {
        let turns = self.position.dot(Triple::constant(self.graph, phase.turns_per_unit()));
        (turns + self.graph.input(phase, Change::Always)).then(Function::Wave)
    }
}

/// One part of a function that works on each part by itself.
fn of_numbers<'a>(function: Call, [a, b, c, d, e]: [Val<'a>; 5]) -> Val<'a> {
    let graph = a.graph;
    match function {
        Call::Add => a + b,
        Call::Sub => a - b,
        Call::Mul => a * b,
        Call::Div => a / b,
        Call::Rem => a.and(Function::Rem, b),
        Call::Pow => match b.as_constant() {
            Some(0.5) => a.then(Function::Sqrt),
            Some(power @ (1.0 | 2.0 | 3.0 | 4.0)) => (1..power as u32).fold(a, |product, _| product * a),
            _ => a.and(Function::Pow, b),
        },
        Call::Neg => -a,
        Call::Min => a.and(Function::Min, b),
        Call::Max => a.and(Function::Max, b),
        Call::Clamp if [b, c].map(Val::as_constant) == [Some(0.0), Some(1.0)] => a.then(Function::Saturate),
        Call::Clamp => a.and(Function::Min, c).and(Function::Max, b),
        Call::Mix => graph.call(Function::Lerp, [a, b, c]),
        Call::Remap => graph.call(Function::Lerp, [d, e, graph.call(Function::Progress, [a, b, c])]),
        Call::Smoothstep => graph.call(Function::Progress, [c, a, b]).then(Function::Ease),
        Call::Abs => a.then(Function::Abs),
        Call::Sign => a.then(Function::Sign),
        Call::Floor => a.then(Function::Floor),
        Call::Fract => a.then(Function::Fract),
        Call::Sqrt => a.then(Function::Sqrt),
        Call::Exp => a.then(Function::Exp),
        Call::Log => a.then(Function::Log),
        Call::Sin => a.with(Function::Sin, 1.0 / TAU),
        Call::Cos => a.with(Function::Cos, 1.0 / TAU),
        Call::Atan2 => b.and(Function::Angle, a),
        _ => unreachable!("{function:?} does not work on each part"),
    }
}
