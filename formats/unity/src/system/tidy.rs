//! Makes expressions short enough to read, so that the modules can build theirs without special cases.

use std::collections::HashMap;

use emberlane::{
    Effect,
    effect::{Curve, Expr, Formula, Function, Term, Type},
    glam::{Mat3, Vec3},
    limits::{MAX_MAGNITUDE, MIN_SECONDS},
};

use super::curve::mapped;

/// A term and its arguments.
#[derive(Clone, PartialEq)]
struct Tree(Term, Vec<Tree>);

impl Tree {
    fn number(number: f32) -> Self {
        Self(Term::Number(number), Vec::new())
    }

    fn vector(vector: Vec3) -> Self {
        Self(Term::Vector(vector), Vec::new())
    }

    fn as_constant(&self) -> Option<Vec3> {
        match self.0 {
            Term::Number(number) => Some(Vec3::splat(number)),
            Term::Vector(vector) => Some(vector),
            _ => None,
        }
    }

    /// Whether it is sure to be one number, and no vector.
    fn is_number(&self) -> bool {
        use Function::{Curl, Length, Normalize, Placed, Rotate, Vec, X, Y, Z};
        match &self.0 {
            Term::Number(_) | Term::Curve(_) | Term::Chance(_) | Term::Call(Length | X | Y | Z) => true,
            Term::Variable(variable) => variable.result() == Type::Number,
            Term::Call(Curl | Normalize | Placed | Rotate | Vec) => false,
            Term::Call(_) | Term::Between(_) => self.1.iter().all(Self::is_number),
            _ => false,
        }
    }

    /// It times a constant, if its own constants can take that up.
    fn scaled(&self, factor: Vec3) -> Option<Self> {
        let (Self(term, arguments), is_even) = (self, factor == Vec3::splat(factor.x));
        let with = |term| Some(Self(term, arguments.clone()));
        let part = |index: usize, factor| arguments[index].scaled(factor);
        let of = |arguments| Some(Self(term.clone(), arguments));
        match term {
            _ if factor == Vec3::ONE => Some(self.clone()),
            Term::Number(number) if is_even => with(Term::Number(number * factor.x)),
            Term::Vector(vector) => with(Term::Vector(vector * factor)),
            Term::Curve(curve) if is_even => with(Term::Curve(mapped(curve, |it| it * factor.x))),
            Term::Gradient(curve) => with(Term::Gradient(mapped(curve, |it| it * factor))),
            Term::Between(_) => of(vec![part(0, factor)?, part(1, factor)?]),
            Term::Call(Function::Mix) => of(vec![part(0, factor)?, part(1, factor)?, arguments[2].clone()]),
            Term::Call(Function::Remap) => {
                of([&arguments[..3], &[part(3, factor)?, part(4, factor)?]].concat())
            }
            Term::Call(Function::Vec) => {
                of((0..3).map(|it| part(it, Vec3::splat(factor[it]))).collect::<Option<_>>()?)
            }
            Term::Call(Function::Mul) => (0..2).find_map(|index| {
                let mut factors = arguments.clone();
                factors[index] = part(index, factor)?;
                Some(Self::new(term.clone(), factors))
            }),
            _ => None,
        }
    }

    /// `term` of its `arguments`, with what is constant worked out.
    fn new(term: Term, arguments: Vec<Self>) -> Self {
        let Term::Call(function) = term else { return Self(term, arguments) };
        Self::folded(function, &arguments).unwrap_or(Self(term, arguments))
    }

    fn folded(function: Function, arguments: &[Self]) -> Option<Self> {
        use Function::*;
        let is_vector = arguments.iter().any(|it| matches!(it.0, Term::Vector(_)));
        let constant =
            |value: Vec3| Some(if is_vector { Self::vector(value) } else { Self::number(value.x) });
        let argument = |index: usize| Some(arguments[index].clone());
        match (function, [0, 1, 2].map(|index| arguments.get(index).and_then(Self::as_constant))) {
            (Add, [Some(a), Some(b), _]) => constant(a + b),
            (Sub, [Some(a), Some(b), _]) => constant(a - b),
            (Mul, [Some(a), Some(b), _]) => constant(a * b),
            (Div, [Some(a), Some(b), _]) if b.abs().min_element() > 0.0 => constant(a / b),
            (Abs, [Some(a), ..]) => constant(a.abs()),
            (Max, [Some(a), Some(b), _]) => constant(a.max(b)),
            (Vec, [Some(x), Some(y), Some(z)]) => Some(Self::vector(Vec3::new(x.x, y.x, z.x))),
            (Length, [Some(a), ..]) => Some(Self::number(a.length())),
            (Normalize, [Some(a), ..]) => Some(Self::vector(a.normalize_or_zero())),
            (Add | Sub, [_, Some(Vec3::ZERO), _]) | (Div, [_, Some(Vec3::ONE), _]) => argument(0),
            (Add, [Some(Vec3::ZERO), ..]) => argument(1),
            (Mul, [Some(Vec3::ZERO), ..] | [_, Some(Vec3::ZERO), _]) => constant(Vec3::ZERO),
            // An attribute has the type of its value, so that has to stay a vector.
            (Mul, _)
                if is_vector
                    && arguments.iter().any(Self::is_number)
                    && arguments.iter().any(|it| it.as_constant().is_none()) =>
            {
                None
            }
            (Mul, [Some(factor), ..]) => arguments[1].scaled(factor),
            (Mul, [_, Some(factor), _]) => arguments[0].scaled(factor),
            (Neg, _) => arguments[0].scaled(Vec3::NEG_ONE),
            (Mix, _) if arguments[0] == arguments[1] => argument(0),
            (Mix, [_, _, Some(Vec3::ZERO)]) => argument(0),
            (Mix, [_, _, Some(Vec3::ONE)]) => argument(1),
            (Mix, [Some(a), Some(b), Some(share)]) => constant(a + (b - a) * share),
            (Mix, [Some(_), Some(_), _]) if !is_vector => match &arguments[2].0 {
                Term::Chance(name) => Some(Self(Term::Between(name.clone()), arguments[..2].to_vec())),
                _ => None,
            },
            (Select, _) => match arguments[0].0 {
                Term::Flag(flag) => argument(if flag { 1 } else { 2 }),
                _ => None,
            },
            (And, _) => argument(1 - arguments.iter().position(|it| it.0 == Term::Flag(true))?),
            (Or, _) => argument(1 - arguments.iter().position(|it| it.0 == Term::Flag(false))?),
            (Rotate, [_, _, Some(Vec3::ZERO)] | [Some(Vec3::ZERO), ..]) => argument(0),
            (Rotate, [_, Some(axis), Some(angle)]) => {
                arguments[0].turned(Mat3::from_axis_angle(axis.try_normalize()?, angle.x))
            }
            _ => None,
        }
    }

    /// It turned, if it is a constant, or a list of parts that only change places and signs.
    fn turned(&self, turn: Mat3) -> Option<Self> {
        let rows = [0, 1, 2].map(|axis| turn.row(axis).map(snapped));
        if let Some(vector) = self.as_constant() {
            return Some(Self::vector(rows.map(|row| row.dot(vector)).into()));
        }
        let parts = rows.iter().map(|row| {
            let source = (0..3).find(|&axis| row[axis].abs() > 0.99999)?;
            (self.0 == Term::Call(Function::Vec))
                .then(|| self.1[source].scaled(Vec3::splat(row[source].signum())))?
        });
        Some(Self(self.0.clone(), parts.collect::<Option<_>>()?))
    }

    fn write(self, terms: &mut Vec<Term>) {
        self.1.into_iter().for_each(|argument| argument.write(terms));
        terms.push(self.0);
    }
}

fn fold(formula: &mut Formula) {
    if let Some(tree) = formula.fold(|term, arguments| Tree::new(term.clone(), arguments)) {
        formula.0.clear();
        tree.write(&mut formula.0);
    }
}

/// The same value, with what is constant worked out.
pub(super) fn folded<T>(mut expr: Expr<T>) -> Expr<T> {
    fold(&mut expr);
    expr
}

fn to_digits(number: f32, digits: usize) -> f32 {
    let number = if number.abs() >= 1e-9 { number.clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE) } else { 0.0 };
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// 0 for what a rotation leaves of one.
pub(super) fn snapped(number: f32) -> f32 {
    if number.abs() < 1e-5 { 0.0 } else { number }
}

/// A number that the kernel accepts, without the digits that arithmetic has added. Whole degrees stay whole.
pub(super) fn rounded(number: f32) -> f32 {
    let degrees = f64::from(number).to_degrees();
    let is_whole = (1.0..=1080.0).contains(&degrees.round().abs())
        && (degrees - degrees.round()).abs() < 3e-7 * degrees.abs()
        && to_digits(number, 5) != number;
    if is_whole { degrees.round().to_radians() as f32 } else { to_digits(number, 5) }
}

fn round_keys<T: Copy>(curve: &mut Curve<T>, round: impl Fn(T) -> T) {
    *curve = mapped(curve, round);
    curve.keys.iter_mut().for_each(|key| key.time = to_digits(key.time, 4));
}

/// The name of a term's draw, if it makes one.
pub(super) fn draw_of(term: &mut Term) -> Option<&mut String> {
    match term {
        Term::Chance(name) | Term::Between(name) | Term::Direction(name) => Some(name),
        _ => None,
    }
}

/// Folds and rounds every expression, and takes the names from draws that nothing shares.
pub(super) fn tidy(effect: &mut Effect) {
    let mut uses = HashMap::<(usize, String), usize>::new();
    effect.visit_formulas(|site, formula| {
        fold(formula);
        if site.wanted == Some(Type::Vector)
            && site.field != "look.size"
            && formula.as_constant() == Some(0.0)
        {
            formula.0 = vec![Term::Vector(Vec3::ZERO)];
        }
        for term in &mut formula.0 {
            match term {
                Term::Number(number) => *number = rounded(*number),
                Term::Vector(vector) => *vector = vector.map(rounded),
                Term::Curve(curve) => round_keys(curve, |it| to_digits(it, 4)),
                Term::Gradient(curve) => round_keys(curve, |color| color.map(|it| (it * 1e4).round() / 1e4)),
                _ => draw_of(term)
                    .into_iter()
                    .for_each(|it| *uses.entry((site.pool, it.clone())).or_default() += 1),
            }
        }
    });
    effect.visit_formulas(|site, formula| {
        // An unnamed draw takes the name of its field, which a named one beside it might have.
        if formula.0.iter_mut().filter_map(draw_of).all(|name| uses[&(site.pool, name.clone())] == 1) {
            formula.0.iter_mut().filter_map(draw_of).for_each(String::clear);
        }
        // The kernel refuses a plain number or range that is too low, though it takes any other value as the least.
        let least = match site.field {
            "life" => MIN_SECONDS,
            "drag" | "rate" | "rate_by_distance" | "surfaces.particle_radius" => 0.0,
            _ => return,
        };
        if formula.as_interval().is_some() {
            for term in &mut formula.0 {
                if let Term::Number(end) = term {
                    *end = end.max(least);
                }
            }
        }
    });
}
