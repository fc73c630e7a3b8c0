//! An expression of any type, as a flat list. Nothing that reads one has to recurse.

use alloc::{string::String, vec, vec::Vec};

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Function, Variable};
use crate::base::Interval;
use crate::effect::Curve;

/// An expression without a Rust type. [`Expr`](super::Expr) is the way to build one.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
pub struct Formula(
    /// The terms, each after its arguments.
    pub Vec<Term>,
);

/// A value, or what is done to the values before it.
///
/// A random term has the name of its draw. Terms with one name share a draw, and each with an empty one has its own.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Term {
    /// A constant number.
    Number(f32),
    /// A constant vector.
    Vector(Vec3),
    /// A constant flag.
    Flag(bool),
    /// A value that the simulation gives.
    Variable(Variable),
    /// The parameter with this index.
    Parameter(usize),
    /// The position of the node with this index.
    Node(usize),
    /// The particle's attribute with this name.
    Attribute(String),
    /// The attribute with this name of the particle's parent. It is 0 if there is none.
    Parent(String),
    /// A draw from 0 to below 1.
    Chance(String),
    /// A draw between two arguments. Each part of a vector has its own, unless the draw has a name.
    Between(String),
    /// A draw of a unit vector.
    Direction(String),
    /// A curve's number at one argument.
    Curve(Curve),
    /// A curve's vector at one argument.
    Gradient(Curve<Vec3>),
    /// An operator or a function of its arguments.
    Call(Function),
}

impl Term {
    /// The number of its arguments.
    pub fn arity(&self) -> usize {
        match self {
            Self::Call(function) => function.arguments().len(),
            Self::Between(_) => 2,
            Self::Curve(_) | Self::Gradient(_) => 1,
            _ => 0,
        }
    }
}

impl Formula {
    /// `term` of its `arguments`. The negative of a constant and a vector of constants become constants.
    pub fn new(term: Term, arguments: impl IntoIterator<Item = Self>) -> Self {
        let mut terms = arguments.into_iter().map(|it| it.0).reduce(|mut all, more| {
            all.extend(more);
            all
        });
        Self(match (term, terms.get_or_insert_default().as_slice()) {
            (Term::Call(Function::Neg), &[Term::Number(x)]) => vec![Term::Number(-x)],
            (Term::Call(Function::Vec), &[Term::Number(x), Term::Number(y), Term::Number(z)]) => {
                vec![Term::Vector(Vec3::new(x, y, z))]
            }
            (term, _) => {
                terms.get_or_insert_default().push(term);
                terms.unwrap_or_default()
            }
        })
    }

    /// Gives each term to `visit` with what its arguments have come to, and returns what the last comes to.
    /// `None` if the terms do not make one value.
    pub fn fold<'a, T>(&'a self, mut visit: impl FnMut(&'a Term, Vec<T>) -> T) -> Option<T> {
        let mut stack = Vec::new();
        for term in &self.0 {
            let arguments = stack.split_off(stack.len().checked_sub(term.arity())?);
            stack.push(visit(term, arguments));
        }
        stack.pop().filter(|_| stack.is_empty())
    }

    /// Puts what `replace` gives in the place of each term that has no arguments, if it gives anything.
    pub fn substitute(&mut self, mut replace: impl FnMut(&Term) -> Option<Self>) {
        for term in core::mem::take(&mut self.0) {
            match if term.arity() == 0 { replace(&term) } else { None } {
                Some(other) => self.0.extend(other.0),
                None => self.0.push(term),
            }
        }
    }

    /// Whether any of its terms is `variable`.
    pub fn reads(&self, variable: Variable) -> bool {
        self.0.contains(&Term::Variable(variable))
    }

    /// Its number, if it is a plain one.
    pub fn as_constant(&self) -> Option<f32> {
        if let [Term::Number(number)] = self.0[..] { Some(number) } else { None }
    }

    /// Its vector, if it is a plain one or a plain number.
    pub fn as_vector(&self) -> Option<Vec3> {
        if let [Term::Vector(vector)] = self.0[..] {
            Some(vector)
        } else {
            self.as_constant().map(Vec3::splat)
        }
    }

    /// Its ends, if it is a plain number or its own draw between two.
    pub fn as_interval(&self) -> Option<Interval> {
        match &self.0[..] {
            &[Term::Number(min), Term::Number(max), Term::Between(ref name)] if name.is_empty() => {
                Some(Interval::new(min, max))
            }
            _ => self.as_constant().map(Interval::constant),
        }
    }
}

/// The last of some well-formed `terms`, and the terms of each of its arguments.
pub(crate) fn split(terms: &[Term]) -> (&Term, Vec<&[Term]>) {
    let (last, mut rest) = (&terms[terms.len() - 1], &terms[..terms.len() - 1]);
    let mut arguments = Vec::from_iter((0..last.arity()).map(|_| {
        let (mut start, mut missing) = (rest.len(), 1);
        while missing > 0 {
            start -= 1;
            missing = missing + rest[start].arity() - 1;
        }
        rest.split_off(start..).unwrap_or_default()
    }));
    arguments.reverse();
    (last, arguments)
}

/// The operands of a chain such as `a + b + c`, in order. Anything else is a chain of one.
pub(crate) fn chain(mut terms: &[Term], function: Function) -> Vec<&[Term]> {
    let mut operands = Vec::new();
    while terms.last() == Some(&Term::Call(function)) {
        let (_, sides) = split(terms);
        operands.push(sides[1]);
        terms = sides[0];
    }
    operands.push(terms);
    operands.reverse();
    operands
}
