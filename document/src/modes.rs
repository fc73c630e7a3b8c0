//! From one way of giving a value to another.

use emberlane::effect::{Formula, Function, Stage, Term, Type};
use emberlane_common::{Diagnostics, Limits};
use emberlane_native::keys::{self, Role};

use crate::{Control, Document, Error, Field, Mode, Path, Result, Value};
use crate::{curve::number_or_list, edit::title, references::mentions_in};

impl Document {
    /// Gives a value in another of its [modes](Field::modes), as near to what it was as that can be. A curve that
    /// becomes an expression moves to `[curves]`, where the expression calls it.
    pub fn set_mode(&mut self, path: &Path, mode: Mode) -> Result<()> {
        let field = self.existing(path)?;
        if !field.modes().contains(&mode) {
            return Err(Error::new(format_args!("`{}` cannot be given in that way", title(path))));
        }
        if field.mode() == Some(mode) {
            return Ok(());
        }
        let input = if field.key.stage == Some(Stage::Ribbon) { "u" } else { "t" };
        let call = |name: &str| format!("{}({input})", keys::spelt(name));
        let called = self.curves_in(path).pop();
        let called =
            called.filter(|curve| field.expression_text().map(str::trim) == Some(&call(&curve.name)));
        self.edit(format_args!("Set {}", title(path)), |this| {
            let mut numbers = this.typical(&field);
            let is_one = mode == Mode::Constant && field.modes().contains(&Mode::Axes);
            if let Some(width) = if is_one { Some(1) } else { field.width() } {
                numbers.resize(width, numbers[0]);
            }
            let constant = |numbers: &[f32]| match numbers {
                &[radians] if field.is_angle() => Value::degrees(radians.to_degrees()),
                _ => number_or_list(numbers),
            };
            // A range or a curve has no alpha.
            let part = constant(&numbers[..numbers.len().min(3)]);
            let point = |time: i32| Value::List(vec![time.into(), part.clone()]);
            let value = match (mode, &called) {
                (Mode::Constant, _) if field.is_condition() => {
                    Value::Flag(field.is_optional() || numbers[0] != 0.0)
                }
                (Mode::Constant, _) => constant(&numbers),
                (Mode::Axes, _) => constant(&numbers.repeat(3)[..3]),
                (Mode::Range, _) => vec![part.clone(); 2].into(),
                (Mode::Curve, Some(curve)) => curve.value().cloned().unwrap_or(Value::EMPTY),
                (Mode::Curve, None) => vec![point(0), point(1)].into(),
                (Mode::Expression, _) => {
                    // Degrees alone are a constant.
                    let text = this.as_expression(&field, &call)?;
                    if Value::from(&*text).as_number().is_some() { format!("({text})") } else { text }.into()
                }
            };
            this.set(path, value)?;
            // A curve that has come back from `[curves]` leaves no copy there.
            let unused =
                called.as_ref().filter(|curve| mode == Mode::Curve && this.first_reader(curve).is_none());
            this.write(unused.map(|curve| (curve.path.clone(), None)))
        })
    }

    /// The fields in `[curves]` that the expressions at `path` call.
    pub fn curves_in(&self, path: &Path) -> Vec<Field> {
        let (Ok(root), Some(field), mut names) = (self.root(), self.field(path), Vec::new()) else {
            return Vec::new();
        };
        field.walk(&mut |field| {
            for mention in mentions_in(field, root).into_iter().filter(|mention| mention.role == Role::Call) {
                names.extend((!names.contains(&mention.name)).then_some(mention.name));
            }
        });
        let curves = names.iter().filter_map(|name| self.field(&Path::from("curves").key(name)));
        curves.filter(|curve| curve.written.is_some()).collect()
    }

    /// Gives each curve in the value a name, for the expression to `call`.
    fn as_expression(&mut self, field: &Field, call: &dyn Fn(&str) -> String) -> Result<String> {
        match field.control() {
            Control::Curve(_) => {
                let row =
                    field.path.as_row().and_then(|(table, index)| self.root().ok()?.rows(table).get(index));
                let stem = format!("{}_{}", row.map_or("", Value::name), field.key.name);
                let stem = stem.replace(|it: char| !it.is_alphanumeric(), "_");
                let stem = stem.trim_start_matches(|it: char| !it.is_alphabetic());
                let name = self.free_name(stem, "_", |name| self.check_name(name, Role::Call).is_ok());
                self.write([(Path::from("curves").key(&name), field.value().cloned())])?;
                Ok(call(&name))
            }
            Control::Parts if field.expression().is_none() => {
                let parts = field.children().into_iter().map(|part| self.as_expression(&part, call));
                let parts = parts.collect::<Result<Vec<_>>>()?;
                Ok(format!("{}({})", if parts.len() == 4 { "rgba" } else { "vec" }, parts.join(", ")))
            }
            _ => Ok(field.expression().unwrap_or_else(|| "0".into())),
        }
    }

    /// A constant that stands for the value: the middle of a range, or the peak of a curve. It is never empty.
    pub(crate) fn typical(&self, field: &Field) -> Vec<f32> {
        let children = || Vec::from_iter(field.children().iter().map(|child| self.typical(child)));
        let size = |numbers: &[f32]| numbers.iter().map(|number| number.abs()).sum::<f32>();
        let numbers = match field.control() {
            Control::Flag(flag) => Some(vec![flag.into()]),
            Control::Number(number) => Some(vec![number]),
            Control::Vector(numbers) => Some(numbers),
            Control::Parts => Some(children().iter().map(|part| part[0]).collect()),
            Control::Range => children()
                .into_iter()
                .reduce(|min, max| min.iter().zip(max).map(|(min, max)| min.midpoint(max)).collect()),
            Control::Curve(curve) => {
                curve.points.into_iter().map(|point| point.value).max_by(|a, b| size(a).total_cmp(&size(b)))
            }
            Control::Expression(text) => self.worked_out(&text, &field.path),
            _ => None,
        };
        let default = || field.default()?.as_numbers().or(Some(vec![field.default()?.as_number()?]));
        let is_usable = |numbers: &Vec<f32>| !numbers.is_empty() && size(numbers).is_finite();
        numbers.filter(is_usable).or_else(default).filter(is_usable).unwrap_or_else(|| vec![1.0])
    }

    /// An expression at `path` for a particle halfway through its life, with each draw in the middle.
    fn worked_out(&self, expression: &str, path: &Path) -> Option<Vec<f32>> {
        let root = self.root().ok()?;
        let birth = self.pool_of(path).and_then(|pool| root.rows("pools").get(pool)?.get("birth"));
        // A birth's value knows only the attributes before it.
        let is_earlier =
            |(name, _): &&(String, Value)| !title(path).starts_with(&Path::from("birth").key(name));
        let mut birth =
            Vec::from_iter(birth.map_or(&[][..], Value::entries).iter().take_while(is_earlier).cloned());
        birth.push(("the value".into(), expression.into()));
        let pools = vec![Value::table([("birth", Value::Table(birth))])];
        let names = root
            .entries()
            .iter()
            .filter(|(key, _)| matches!(&**key, "version" | "curves" | "nodes" | "parameters"));
        let text = String::from_iter(names.map(|(key, value)| format!("{key} = {value}\n")));
        let (text, limits) = (format!("{text}pools = {}", Value::List(pools)), Limits::default());
        let effect =
            emberlane_native::parse("".as_ref(), text.as_bytes(), &limits, &mut Diagnostics::new(&limits))?;

        let (leaf, mut known) = (|term| Formula::new(term, []), Vec::<(&str, Formula)>::new());
        let half = || leaf(Term::Number(0.5));
        for assignment in &effect.pools.first()?.birth {
            let formula = assignment.value.fold(|term, arguments: Vec<Formula>| match term {
                Term::Between(_) => {
                    Formula::new(Term::Call(Function::Mix), arguments.into_iter().chain([half()]))
                }
                Term::Parameter(row) => {
                    leaf(Term::Number(effect.parameters.get(*row).map_or(0.0, |it| it.initial)))
                }
                Term::Attribute(name) => {
                    known.iter().find(|it| it.0 == name).map_or_else(half, |it| it.1.clone())
                }
                Term::Variable(_)
                | Term::Chance(_)
                | Term::Direction(_)
                | Term::Node(_)
                | Term::Parent(_) => half(),
                _ => Formula::new(term.clone(), arguments),
            })?;
            // Constants keep a chain of attributes from growing without bound.
            let constant = formula.evaluate().map(|(kind, value)| match kind {
                Type::Flag => Term::Flag(value.x != 0.0),
                Type::Number => Term::Number(value.x),
                _ => Term::Vector(value.truncate()),
            });
            known.extend(constant.map(|term| (&*assignment.name, leaf(term))));
        }
        match known.pop().filter(|last| last.0 == "the value")?.1.0[..] {
            [Term::Flag(flag)] => Some(vec![flag.into()]),
            [Term::Number(number)] => Some(vec![number]),
            [Term::Vector(vector)] => Some(vector.to_array().into()),
            _ => None,
        }
    }
}
