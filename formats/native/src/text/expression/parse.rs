//! From the text of an expression to a formula.

use std::ops::Range;

use emberlane::effect::{Fault, Formula, Function, Term};
use emberlane::limits::MAX_NESTING;
use emberlane_common::{Code, Quoted, Span};

use super::lex::{Class, Token};
use super::scope::{built_in, is_prefix, literal};
use super::{Binding, MAX_TEXT_BYTES, Placed, Scope, hints, infix, over_limit, places::Places};
use crate::text::Error;

/// Bounds the parser's stack. Each level of a formula may take an operator and a bracket, and a constant a few more.
const MAX_RECURSION: usize = 2 * MAX_NESTING + 8;

type Parsed = Result<Placed, Error>;

/// Reads the string at `span` of the file. Types are not checked. If all of it is a parameter's name, it is that name.
pub(in crate::text) fn parse(text: &str, span: Option<Span>, scope: &mut Scope<'_>) -> Parsed {
    if scope.is_parameter(text)
        && let Some(formula) = scope.value(text).map_err(|error| error.at(span))?
    {
        return Ok(Placed::named(formula, span));
    }
    parse_within(text, span, scope).map_err(|error| error.at(span))
}

/// Reads what may be only a part of a string.
pub(super) fn parse_within(text: &str, span: Option<Span>, scope: &mut Scope<'_>) -> Parsed {
    if text.len() > MAX_TEXT_BYTES {
        return Err(over_limit(format_args!("the expression has more than {MAX_TEXT_BYTES} bytes")));
    }
    let places = span.and_then(|span| Places::new(text, scope.file.source, span)).unwrap_or_default();
    let mut parser = Parser { text, places, scope, next: Token::at(text, 0), end: 0, recursion: 0 };
    let whole = parser.expression(Binding::Choice)?;
    if parser.next.class == Class::End { Ok(whole) } else { Err(parser.unexpected("an operator")) }
}

/// The radians in a number of degrees.
pub(in crate::text) fn degrees(number: f64) -> f32 {
    (number * (std::f64::consts::PI / 180.0)) as f32
}

struct Parser<'a, 's> {
    text: &'a str,
    places: Places,
    scope: &'a mut Scope<'s>,
    next: Token<'a>,
    /// Where the last token that was taken ends.
    end: usize,
    recursion: usize,
}

impl<'a> Parser<'a, '_> {
    fn take(&mut self) -> Token<'a> {
        self.end = self.next.range().end;
        std::mem::replace(&mut self.next, Token::at(self.text, self.end))
    }

    fn takes(&mut self, text: &str) -> bool {
        (self.next.text == text).then(|| self.take()).is_some()
    }

    fn takes_degrees(&mut self) -> bool {
        self.takes("deg") || self.takes("°")
    }

    fn expect(&mut self, sign: &str) -> Result<(), Error> {
        if self.takes(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    /// The token after the next, if the next is a dot.
    fn after_dot(&self) -> Option<Token<'a>> {
        (self.next.text == ".").then(|| Token::at(self.text, self.next.range().end))
    }

    fn at(&self, range: Range<usize>, error: Error) -> Error {
        error.at(self.places.of(range))
    }

    fn unexpected(&self, wanted: &str) -> Error {
        self.at(self.next.range(), hints::unexpected(self.text, self.next, wanted))
    }

    /// `term` of its `arguments`, which is the text from `start` up to here.
    fn join(&mut self, start: usize, term: Term, arguments: Vec<Placed>) -> Parsed {
        let span = self.places.of(start..self.end);
        self.scope.charge(&term).map_err(|error| error.at(span))?;
        Placed::new(term, arguments, span)
    }

    /// As much as has no operator that binds more loosely than `loosest`.
    fn expression(&mut self, loosest: Binding) -> Parsed {
        self.recursion += 1;
        if self.recursion > MAX_RECURSION {
            return Err(self.at(self.next.range(), over_limit(Fault::TooDeep)));
        }
        let start = self.next.start;
        let mut left = self.operand()?;
        while let Some((function, right)) = self.operator(loosest) {
            self.take();
            let right = self.expression(right)?;
            left = self.join(start, Term::Call(function), vec![left, right])?;
        }
        if loosest == Binding::Choice && self.takes("?") {
            let chosen = self.expression(loosest)?;
            self.expect(":")?;
            let other = self.expression(loosest)?;
            left = self.join(start, Term::Call(Function::Select), vec![left, chosen, other])?;
        }
        self.recursion -= 1;
        Ok(left)
    }

    /// The operator that is next, and how its right side has to bind.
    fn operator(&self, loosest: Binding) -> Option<(Function, Binding)> {
        Function::ALL.iter().find_map(|&function| {
            let (sign, own, right) = infix(function)?;
            (sign == self.next.text && own >= loosest).then_some((function, right))
        })
    }

    /// A value with what stands before and after it.
    fn operand(&mut self) -> Parsed {
        let start = self.next.start;
        if let "-" | "!" | "+" = self.next.text {
            let (sign, operand) = (self.take().text, self.expression(Binding::Prefix)?);
            return match sign {
                "-" => self.join(start, Term::Call(Function::Neg), vec![operand]),
                "!" => self.join(start, Term::Call(Function::Not), vec![operand]),
                _ => Ok(operand),
            };
        }
        let value = self.primary()?;
        self.suffixes(start, value)
    }

    fn suffixes(&mut self, start: usize, mut value: Placed) -> Parsed {
        loop {
            value = if self.takes_degrees() {
                if let Some(number) = value.formula.as_constant() {
                    self.join(start, Term::Number(degrees(number.into())), Vec::new())?
                } else {
                    let factor = self.join(start, Term::Number(degrees(1.0)), Vec::new())?;
                    self.join(start, Term::Call(Function::Mul), vec![value, factor])?
                }
            } else if self.takes(".") {
                let part = match self.next.text {
                    "x" | "r" => Function::X,
                    "y" | "g" => Function::Y,
                    "z" | "b" => Function::Z,
                    "a" => Function::Alpha,
                    "rgb" => Function::Rgb,
                    _ => return Err(self.unexpected("one of `x y z r g b a rgb`")),
                };
                self.take();
                self.join(start, Term::Call(part), vec![value])?
            } else {
                return Ok(value);
            };
        }
    }

    fn primary(&mut self) -> Parsed {
        let Token { class, text, start } = self.next;
        if self.takes("(") {
            let inner = self.expression(Binding::Choice)?;
            return self.expect(")").map(|()| inner);
        }
        let term = match (class, literal(text)) {
            (_, Some(term)) => {
                self.take();
                term
            }
            (Class::Number, _) => {
                self.take();
                // Degrees are rounded only once.
                let number = if self.takes_degrees() { text.parse().map(degrees) } else { text.parse() };
                Term::Number(number.unwrap_or(f32::NAN))
            }
            (Class::Word | Class::Name, _) => return self.name(),
            _ => return Err(self.unexpected("a value")),
        };
        self.join(start, term, Vec::new())
    }

    /// A name with the dots that belong to it, and any arguments.
    fn name(&mut self) -> Parsed {
        let first = self.take();
        if is_prefix(first.text) && self.takes(".") {
            if !matches!(self.next.class, Class::Word | Class::Name) {
                return Err(self.unexpected("a name"));
            }
            let second = self.take();
            return self.member(first, second);
        }
        if self.next.text == "(" {
            return self.call(first, true);
        }
        let is_long = |long: &str| self.scope.is_parameter(long) || built_in(long).is_some();
        let is_attribute = self.scope.attribute(first.text) == Some(true);
        let long = self.dotted(first).filter(|long| !is_attribute && is_long(long));
        let name = self.longest(first, long);
        let range = first.start..self.end;
        match self.scope.value(&name).map_err(|error| self.at(range.clone(), error))? {
            Some(formula) => self.value(first.start, formula),
            None => {
                let long = self.dotted(first).filter(|_| matches!(first.text, "shape" | "hit"));
                let name = self.longest(first, long);
                Err(self.at(first.start..self.end, hints::unknown_value(&name, self.scope)))
            }
        }
    }

    /// The name that the word just taken makes with a dot and another word, if those are next.
    fn dotted(&self, first: Token<'_>) -> Option<String> {
        let second = self.after_dot().filter(|second| [first.class, second.class] == [Class::Word; 2])?;
        Some(format!("{}.{}", first.text, second.text))
    }

    /// Takes the rest of a [dotted](Self::dotted) name, if there is one.
    fn longest(&mut self, first: Token<'_>, long: Option<String>) -> String {
        long.inspect(|_| _ = [self.take(), self.take()]).unwrap_or_else(|| first.content())
    }

    fn value(&mut self, start: usize, formula: Formula) -> Parsed {
        let span = self.places.of(start..self.end);
        formula.0.iter().try_for_each(|term| self.scope.charge(term)).map_err(|error| error.at(span))?;
        Ok(Placed::named(formula, span))
    }

    /// What `name` is after `this.`, `node.` or `parent.`.
    fn member(&mut self, prefix: Token<'_>, name: Token<'_>) -> Parsed {
        let term = match prefix.text {
            "node" => self.scope.rows.index("nodes", &name.content()).map(Term::Node),
            "parent" => {
                Ok(built_in(&format!("parent.{}", name.text)).unwrap_or(Term::Parent(name.content())))
            }
            _ if self.next.text == "(" => return self.call(name, false),
            _ => {
                let long = self.dotted(name).filter(|long| built_in(long).is_some());
                let name = self.longest(name, long);
                let message = format_args!("there is no built-in value named {}", Quoted(&name));
                let unknown = Error::new(Code::UNKNOWN_VALUE, message);
                built_in(&name).ok_or(unknown)
            }
        };
        let term = term.map_err(|error| self.at(name.start..self.end, error))?;
        self.join(prefix.start, term, Vec::new())
    }

    fn call(&mut self, callee: Token<'_>, may_be_curve: bool) -> Parsed {
        let name = callee.content();
        let is_curve = may_be_curve && self.scope.curves.contains_key(&name);
        let function = Function::ALL.iter().find(|function| function.name() == name);
        let is_random = !is_curve && matches!(&*name, "rand" | "rand_direction");
        if !is_curve && !is_random && function.is_none() {
            return self.row(callee);
        }
        let (arguments, draw) = self.arguments(is_random)?;
        let term = match (&*name, function, arguments.len()) {
            _ if is_curve => self.scope.curves[&name].clone(),
            (_, Some(&function), _) => Term::Call(function),
            ("rand", _, 0) => Term::Chance(draw),
            ("rand", ..) => Term::Between(draw),
            _ => Term::Direction(draw),
        };
        if term.arity() != arguments.len() {
            let range = callee.start..self.end;
            let error = hints::wrong_count(&name, &term, arguments.len(), &self.text[range.clone()]);
            return Err(self.at(range, error));
        }
        self.join(callee.start, term, arguments)
    }

    /// The values between brackets, and the name of a draw if one may come last.
    fn arguments(&mut self, is_random: bool) -> Result<(Vec<Placed>, String), Error> {
        let (mut arguments, mut draw) = (Vec::new(), String::new());
        self.expect("(")?;
        let mut has_more = self.next.text != ")";
        while has_more {
            if is_random && self.next.class == Class::Label {
                draw = self.take().content();
                break;
            }
            arguments.push(self.expression(Binding::Choice)?);
            has_more = self.takes(",");
        }
        self.expect(")").map(|()| (arguments, draw))
    }

    /// A parameter or a node by its index, as in `node(3)`.
    fn row(&mut self, callee: Token<'_>) -> Parsed {
        let term = match callee.text {
            "parameter" => Term::Parameter,
            "node" => Term::Node,
            _ => return Err(self.at(callee.range(), hints::unknown_function(&callee.content(), self.scope))),
        };
        self.expect("(")?;
        let index = self.next.text.parse().map_err(|_| self.unexpected("an index"))?;
        self.take();
        self.expect(")")?;
        self.join(callee.start, term(index), Vec::new())
    }
}
