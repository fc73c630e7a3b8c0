//! Gravity and the force, as one acceleration. The usual terms of their sum share one loop.

use alloc::{boxed::Box, vec::Vec};
use core::f32::consts::TAU;

use glam::Vec3;

use super::Lowering;
use crate::base::{ROUGH_SIN_SCALE, in_range};
use crate::compile::{Change, Scope, Triple, Val};
use crate::effect::{Function as Call, Space, Term, Variable, chain, split};
use crate::ops::{
    Acceleration, CURL_CENTER, CURL_RATES, CurlForce, Field, Forces, Function, Input, Input3, Midway, Op,
    Operand, TurbulentForce, Value, wave_phases,
};

/// The sum of the forces so far.
struct Sum<'g> {
    constant: Vec3,
    fields: Vec<Field>,
    /// The amplitude and the phase of some waves, and a factor on them all.
    turbulence: Vec<(Vec<(Vec3, Input)>, Val<'g>)>,
    /// The operands of each [`CurlForce`], in order.
    curls: Vec<[Val<'g>; 8]>,
    /// All that has no loop of its own.
    rest: Triple<'g>,
}

impl Lowering<'_> {
    /// A sum that is a constant or an input costs no operation.
    pub(super) fn forces<'g>(&mut self, scope: &Scope<'g>, midway: Midway) -> Acceleration {
        let nothing = Triple::constant(scope.graph, Vec3::ZERO);
        let mut sum = Sum {
            constant: Vec3::ZERO,
            fields: Vec::new(),
            turbulence: Vec::new(),
            curls: Vec::new(),
            rest: nothing,
        };
        self.gravity(scope, &mut sum);
        for term in chain(&scope.pool.step.force.0, Call::Add) {
            self.force(scope, term, &mut sum);
        }
        let Sum { mut constant, mut fields, turbulence, curls, rest } = sum;
        if rest != nothing {
            let total = rest + Triple::constant(scope.graph, core::mem::take(&mut constant));
            total.0.into_iter().for_each(|part| self.moves_by(part));
            fields.push(Field::Given(self.temps(total.0)));
        }
        let mut total = match fields[..] {
            [] if turbulence.is_empty() => Acceleration::Constant(constant),
            [Field::Given(temps)] if turbulence.is_empty() && constant == Vec3::ZERO => {
                Acceleration::Input(temps)
            }
            _ => {
                self.push(Op::Forces(Forces { constant, fields, midway }));
                Acceleration::Summed
            }
        };
        for (waves, strength) in turbulence {
            let waves = waves.into_iter().map(|(amplitude, phase)| {
                (amplitude * ROUGH_SIN_SCALE, phase.turns_per_unit(), self.inputs.request(phase))
            });
            let (waves, [strength]) = (waves.collect(), self.lasting([strength]));
            self.push(Op::Turbulence(TurbulentForce { waves, strength, midway }));
        }
        for values in curls {
            let [strength, scale, x, y, z, clocks @ ..] = self.temps(values);
            let rest = total.temps().unwrap_or_else(|| self.temps(Triple::constant(scope.graph, constant).0));
            self.push(Op::Curl(Box::new(CurlForce {
                rest,
                strength,
                scale,
                shift: [x, y, z],
                clocks,
                midway,
            })));
            total = Acceleration::Summed;
        }
        total
    }

    /// A constant vector times a plain number, and perhaps the instance's scale, is one input.
    fn gravity<'g>(&mut self, scope: &Scope<'g>, sum: &mut Sum<'g>) {
        let (graph, whole, is_local) =
            (scope.graph, scope.vector(&scope.pool.gravity), scope.pool.space == Space::Local);
        let mut factors = chain(&scope.pool.gravity.0, Call::Mul);
        let takes_scale = factors.len() > 1
            && factors.pop_if(|last| **last == [Term::Variable(Variable::InstanceScale)]).is_some();
        let plain = match (whole.as_constant(), &factors[..]) {
            (Some(Vec3::ZERO), _) => return,
            (Some(whole), _) => Some((whole, Value::ONE)),
            (None, [vector]) => scope.value(vector).vector().as_constant().map(|vector| (vector, Value::ONE)),
            (None, [vector, factor]) if !matches!(factor, [Term::Vector(_)]) && factor.len() == 1 => {
                scope.value(vector).vector().as_constant().zip(scope.value(factor).number().as_value())
            }
            _ => None,
        };
        whole.0.into_iter().for_each(|part| self.moves_by(part));
        let in_pool = |axis| Triple(graph.input3(Input3::WorldVector(axis, Value::ONE), Change::Never));
        match plain.map(|(vector, factor)| (vector.map(in_range), factor)) {
            Some((vector, factor)) if takes_scale => {
                sum.fields.push(Field::Given(self.inputs.request3(Input3::ScaledVector(vector, factor))))
            }
            Some((vector, Value::ONE)) if !is_local => sum.constant = vector,
            Some((vector, factor)) => {
                sum.fields.push(Field::Given(self.inputs.request3(Input3::WorldVector(vector, factor))))
            }
            None => sum.rest = if is_local { whole.along(Vec3::AXES.map(in_pool)) } else { whole },
        }
    }

    fn force<'g>(&mut self, scope: &Scope<'g>, terms: &'g [Term], sum: &mut Sum<'g>) {
        let (value, (last, arguments)) = (scope.value(terms).vector(), split(terms));
        let (argument, one) = (|index: usize| scope.value(arguments[index]), scope.graph.constant(1.0));
        let is_shared = |vector: Triple<'_>| vector.0.iter().all(|part| !part.entry().varies);
        match last {
            _ if value.as_constant().is_some() => {
                sum.constant += value.as_constant().unwrap_or_default().map(in_range)
            }
            Term::Call(Call::Attract) if is_shared(argument(0).vector()) => {
                let center = self.temps(argument(0).vector().0);
                sum.fields.push(match self.lasting([argument(1).number()]) {
                    [Operand::Temp(strength)] => Field::Pull { center, strength },
                    _ => Field::Attractor {
                        center,
                        strength: argument(1).number().as_constant().map_or(0.0, in_range),
                    },
                });
            }
            Term::Call(Call::Waves) => {
                let [strength, frequency, sines, cosines] =
                    [0, 1, 2, 3].map(|it| argument(it).vector().as_constant().unwrap_or_default());
                let [sines, cosines] = wave_phases(frequency.x, sines, cosines)
                    .map(|all| all.map(|phase| self.inputs.request(phase)));
                sum.fields.push(Field::Waves {
                    strength: strength.x,
                    turns_per_unit: frequency.x / TAU,
                    sines,
                    cosines,
                });
            }
            _ => match (waves(terms), sum.turbulence.last_mut()) {
                (Some(more), Some((waves, strength))) if *strength == one => waves.extend(more),
                (Some(waves), _) => sum.turbulence.push((waves, one)),
                (None, _) => match (last, arguments.first().and_then(|first| waves(first))) {
                    (Term::Call(Call::Mul), Some(waves)) if argument(1).kind.width() == 1 => {
                        sum.turbulence.push((waves, argument(1).number()))
                    }
                    _ => match curl(scope, terms) {
                        Some(curl) => sum.curls.push(curl),
                        None => sum.rest = sum.rest + value,
                    },
                },
            },
        }
    }
}

/// The one factor of a product that is a vector, and the product of the others.
fn factors<'g>(scope: &Scope<'g>, terms: &'g [Term]) -> Option<(&'g [Term], Val<'g>)> {
    let (mut vectors, mut product) = (Vec::new(), scope.graph.constant(1.0));
    for factor in chain(terms, Call::Mul) {
        match scope.value(factor) {
            value if value.kind.width() == 1 => product = product * value.number(),
            _ => vectors.push(factor),
        }
    }
    (vectors.len() == 1).then(|| (vectors[0], product))
}

/// One of [`Sum::curls`], if the terms are a multiple of a curl at a scaled and shifted position.
fn curl<'g>(scope: &Scope<'g>, terms: &'g [Term]) -> Option<[Val<'g>; 8]> {
    let (vector, strength) = factors(scope, terms)?;
    let (Term::Call(Call::Curl), arguments) = split(vector) else { return None };
    let (mut point, mut scale) = (arguments[0], scope.graph.constant(1.0));
    let mut shift = Triple::constant(scope.graph, -CURL_CENTER);
    loop {
        let (vector, factor) = factors(scope, point)?;
        scale = scale * factor;
        match split(vector) {
            (Term::Variable(Variable::Position), _) => break,
            (Term::Call(sign @ (Call::Add | Call::Sub)), sides) => {
                let added = scope.value(sides[1]).vector() * scale;
                (point, shift) = (sides[0], if *sign == Call::Add { shift + added } else { shift - added });
            }
            _ => return None,
        }
    }
    let ([x, y, z], time) = (shift.0, scope.value(arguments[1]).number());
    let [a, b, c] = CURL_RATES.map(|rate| (time * rate).then(Function::Fract));
    Some([strength, scale, x, y, z, a, b, c])
}

/// The amplitude and the phase of each wave, if the terms are a sum of nothing but those.
fn waves(terms: &[Term]) -> Option<Vec<(Vec3, Input)>> {
    let each = chain(terms, Call::Add).into_iter().map(|wave| match *wave {
        [
            Term::Vector(amplitude),
            Term::Vector(frequency),
            Term::Number(rate),
            Term::Number(phase),
            Term::Call(Call::Wave),
            Term::Call(Call::Mul),
        ] => Some((amplitude, Input::phase(frequency, rate, phase))),
        _ => None,
    });
    each.collect()
}
