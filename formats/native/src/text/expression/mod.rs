//! The language of expressions: between a string and a [`Formula`].

mod faults;
mod hints;
pub(crate) mod lex;
mod parse;
mod places;
mod print;
pub(crate) mod scope;

use emberlane::effect::{Fault, Formula, Function, Term};
use emberlane::limits::{MAX_NESTING, MAX_TERMS};
use emberlane_common::{Code, Span};

use super::Error;
pub(super) use faults::{check, wrong_type};
pub(super) use parse::{degrees, parse};
pub(super) use print::{in_degrees, print};
pub(super) use scope::Scope;

/// Most bytes in the text of one expression.
const MAX_TEXT_BYTES: usize = 32 << 10;

/// The place in the file of the value that ends with each term of a formula.
pub(super) type Spans = Vec<Option<Span>>;

/// A formula that has been read from a file.
pub(super) struct Placed {
    pub formula: Formula,
    pub spans: Spans,
    depth: usize,
}

impl Placed {
    /// `term` of its `arguments`, unless that is past the kernel's limits.
    pub fn new(term: Term, arguments: Vec<Self>, span: Option<Span>) -> Result<Self, Error> {
        let is_chain = matches!(term, Term::Call(Function::Add | Function::Mul));
        let (mut spans, mut depth, mut formulas) = (Vec::new(), 0, Vec::new());
        for argument in arguments {
            let continues = is_chain && formulas.is_empty() && argument.formula.0.last() == Some(&term);
            depth = depth.max(argument.depth + usize::from(!continues));
            if spans.is_empty() {
                spans = argument.spans;
            } else {
                spans.extend(argument.spans);
            }
            formulas.push(argument.formula);
        }
        let formula = Formula::new(term, formulas);
        let length = formula.0.len();
        if length > MAX_TERMS || depth > MAX_NESTING {
            return Err(
                over_limit(if depth > MAX_NESTING { Fault::TooDeep } else { Fault::TooLong }).at(span)
            );
        }
        // Constants may have been folded into one term.
        spans.truncate(length - 1);
        spans.push(span);
        Ok(Self { formula, spans, depth: if length == 1 { 0 } else { depth } })
    }

    /// What one name stands for.
    fn named(formula: Formula, span: Option<Span>) -> Self {
        let length = formula.0.len();
        Self { formula, spans: vec![span; length], depth: usize::from(length > 1) }
    }
}

fn over_limit(message: impl std::fmt::Display) -> Error {
    Error::new(Code::OVER_LIMIT, message).help("keep parts of it in `birth` or `step` attributes")
}

/// How tightly an operator binds, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Choice,
    Or,
    And,
    Equality,
    Comparison,
    Sum,
    Product,
    Prefix,
    Power,
    Primary,
}

/// Each operator that stands between two values: its sign, how it binds, and how its right side has to.
fn infix(function: Function) -> Option<(&'static str, Binding, Binding)> {
    use Function::*;
    let (own, right) = match function {
        Or => (Binding::Or, Binding::And),
        And => (Binding::And, Binding::Equality),
        Equal | NotEqual => (Binding::Equality, Binding::Comparison),
        Less | LessOrEqual | Greater | GreaterOrEqual => (Binding::Comparison, Binding::Sum),
        Add | Sub => (Binding::Sum, Binding::Product),
        Mul | Div | Rem => (Binding::Product, Binding::Prefix),
        Pow => return Some(("^", Binding::Power, Binding::Prefix)),
        _ => return None,
    };
    Some((function.name(), own, right))
}
