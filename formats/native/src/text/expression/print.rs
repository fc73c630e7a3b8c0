//! From a formula to the text of an expression, with no more brackets than it needs.

use emberlane::effect::{Formula, Function, Term};

use super::lex::{is_word, quoted};
use super::parse::{parse, parse_within};
use super::scope::{CONSTANTS, built_in, is_prefix};
use super::{Binding, Scope, degrees, infix};
use crate::text::{build::digits, rows::LONGEST_NAME};

/// `curves` has the name in `scope` of each of the formula's curves, in order. A malformed formula has no text.
pub(in crate::text) fn print(formula: &Formula, curves: Vec<String>, scope: &mut Scope<'_>) -> String {
    let mut printer = Printer { scope, curves: curves.into_iter() };
    let whole = formula.fold(|term, arguments| printer.term(term, arguments));
    let mut text = whole.map(|whole| whole.text).unwrap_or_default();
    // A whole string that is a parameter's name needs no backticks, and cannot mean anything else.
    let is_it =
        |text: &str, scope: &mut Scope<'_>| parse(text, None, scope).is_ok_and(|it| it.formula == *formula);
    let bare = text.strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    if let Some(bare) = bare.filter(|bare| scope.is_parameter(bare) && is_it(bare, scope)) {
        return bare.to_owned();
    }
    while scope.is_parameter(&text) && !is_it(&text, scope) {
        text = format!("({text})");
    }
    text
}

/// A number of radians as whole degrees, if it is exactly that and they are shorter.
pub(in crate::text) fn in_degrees(number: f32) -> Option<String> {
    let whole = f64::from(number).to_degrees().round();
    let text = (whole.abs() <= 1080.0 && degrees(whole) == number).then(|| format!("{whole} deg"))?;
    (text.len() <= digits(number).len()).then_some(text)
}

struct Printed {
    text: String,
    binding: Binding,
    /// The parameter that it is.
    parameter: Option<usize>,
}

impl Printed {
    fn new(text: String, binding: Binding) -> Self {
        Self { text, binding, parameter: None }
    }

    /// Its text, where it has to bind at least this tightly.
    fn within(self, binding: Binding) -> String {
        if self.binding < binding { format!("({})", self.text) } else { self.text }
    }
}

struct Printer<'a, 's> {
    scope: &'a mut Scope<'s>,
    curves: std::vec::IntoIter<String>,
}

impl<'s> Printer<'_, 's> {
    fn row(&self, table: &str, index: usize) -> Option<&'s str> {
        self.scope.rows.name(table, index as u64).filter(|name| name.len() <= LONGEST_NAME)
    }

    fn term(&mut self, term: &Term, arguments: Vec<Printed>) -> Printed {
        let leaf = || Formula::new(term.clone(), []);
        let draw = |name: &str| (!name.is_empty()).then(|| quoted(name, "'"));
        let text = match term {
            Term::Number(number) => return self.number(*number),
            Term::Call(function) => return self.function(*function, arguments),
            Term::Vector(vector) => call("vec", vector.to_array().map(|part| self.number(part)).into(), None),
            Term::Flag(flag) => flag.to_string(),
            Term::Variable(variable) if self.means(variable.name(), &leaf()) => variable.name().to_owned(),
            Term::Variable(variable) => format!("this.{}", variable.name()),
            &Term::Parameter(index) => {
                let name = self.row("parameters", index);
                let text = name.and_then(|name| self.spell(name, &leaf()));
                let text = text.unwrap_or_else(|| format!("parameter({index})"));
                return Printed { text, binding: Binding::Primary, parameter: Some(index) };
            }
            &Term::Node(index) => match self.row("nodes", index) {
                Some(name) => member("node", name),
                None => format!("node({index})"),
            },
            Term::Attribute(name) => self.spell(name, &leaf()).unwrap_or_else(|| quoted(name, "`")),
            Term::Parent(name) => member("parent", name),
            Term::Chance(name) | Term::Between(name) => call("rand", arguments, draw(name)),
            Term::Direction(name) => call("rand_direction", arguments, draw(name)),
            _ => call(&self.curves.next().unwrap_or_default(), arguments, None),
        };
        Printed::new(text, Binding::Primary)
    }

    fn number(&mut self, number: f32) -> Printed {
        let constant = CONSTANTS.into_iter().find(|&(name, value)| {
            value == number.abs() && self.means(name, &Formula::new(Term::Number(value), []))
        });
        let text = constant.map(|(name, _)| name.to_owned()).or_else(|| in_degrees(number.abs()));
        let text = text.unwrap_or_else(|| digits(number.abs()));
        if number.is_sign_negative() {
            Printed::new(format!("-{text}"), Binding::Prefix)
        } else {
            Printed::new(text, Binding::Primary)
        }
    }

    fn function(&mut self, function: Function, arguments: Vec<Printed>) -> Printed {
        let name = function.name();
        if let Some(whole) = self.whole_parameter(function, &arguments) {
            return Printed::new(whole, Binding::Primary);
        }
        if name.starts_with(char::is_alphabetic) && infix(function).is_none() {
            return Printed::new(call(name, arguments, None), Binding::Primary);
        }
        let mut arguments = arguments.into_iter();
        let mut next = |binding| arguments.next().map(|it| it.within(binding)).unwrap_or_default();
        match (function, infix(function)) {
            (_, Some((sign, own, right))) => {
                let left = next(if own == Binding::Power { Binding::Primary } else { own });
                Printed::new(left + " " + sign + " " + &next(right), own)
            }
            (Function::Select, _) => {
                let [condition, chosen, other] = [Binding::Or, Binding::Or, Binding::Choice].map(next);
                Printed::new(format!("{condition} ? {chosen} : {other}"), Binding::Choice)
            }
            (Function::Neg | Function::Not, _) => {
                Printed::new(name.to_owned() + &next(Binding::Prefix), Binding::Prefix)
            }
            _ => {
                let whole = next(Binding::Primary);
                let part = format!("{whole}{name}");
                // `target.x` would be a parameter itself, and not a part of one.
                let is_name = is_word(&whole) && self.scope.is_parameter(&part);
                Printed::new(if is_name { format!("({whole}){name}") } else { part }, Binding::Primary)
            }
        }
    }

    /// The name of the vector or the colour whose parts `function` puts together.
    fn whole_parameter(&mut self, function: Function, parts: &[Printed]) -> Option<String> {
        let parts = parts.iter().map(|part| part.parameter).collect::<Option<Vec<_>>>()?;
        let first = self.row("parameters", *parts.first()?)?;
        let name = first.strip_suffix(".x").or(first.strip_suffix(".r"))?;
        self.scope.rows.parts(name).filter(|known| known.clone().eq(parts.iter().copied()))?;
        let parts = parts.into_iter().map(|part| Formula::new(Term::Parameter(part), []));
        self.spell(name, &Formula::new(Term::Call(function), parts))
    }

    /// How to write a name so that it means `formula`, unless something hides it.
    fn spell(&mut self, name: &str, formula: &Formula) -> Option<String> {
        let (first, second) = name.split_once('.').unwrap_or((name, name));
        let bare = (is_word(first) && is_word(second) && !is_prefix(first)).then(|| name.to_owned());
        bare.into_iter().chain([quoted(name, "`")]).find(|text| self.means(text, formula))
    }

    fn means(&mut self, text: &str, formula: &Formula) -> bool {
        parse_within(text, None, self.scope).is_ok_and(|parsed| parsed.formula == *formula)
    }
}

fn call(name: &str, arguments: Vec<Printed>, draw: Option<String>) -> String {
    format!("{name}({})", Vec::from_iter(arguments.into_iter().map(|it| it.text).chain(draw)).join(", "))
}

fn member(prefix: &str, name: &str) -> String {
    let bare = format!("{prefix}.{name}");
    if is_word(name) && built_in(&bare).is_none() { bare } else { format!("{prefix}.{}", quoted(name, "`")) }
}
