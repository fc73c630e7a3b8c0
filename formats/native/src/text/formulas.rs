//! The expressions of a whole effect, and their short forms.
//!
//! An expression's form depends on its field, and its names on its pool, neither of which `serde` tells. So `read`
//! and `build` deal only in placeholders, each with an index into a list of items, and the work is done here.

use std::collections::HashMap;

use emberlane::Effect;
use emberlane::effect::{Curve, Formula, Function, Pool, Site, Stage, Term, Type, Variable};
use emberlane::glam::Vec3;
use emberlane_common::nearest;
use serde::Deserialize;

use super::defaults::{Model, Record};
use super::expression::{self, Placed, Scope, Spans};
use super::read::{File, Reader};
use super::{Entry, Error, Item, Kind, build, removed};

/// The fields in which a list of three points is a curve, and not three ranges.
pub(crate) const KEYED: [&str; 4] =
    ["look.size", "look.color", "draw.geometry.color", "draw.material.erosion.edge_color"];
/// The vector fields that one number makes sense for.
pub(crate) const UNIFORM: [&str; 5] =
    ["look.size", "draw.material.erosion.edge_color", "shape.half_extents", "shape.inner", "shape.outer"];

/// What the placeholder with this index is read from.
pub(super) fn placeholder(index: usize) -> Item {
    Item::list([Item::table([Entry::new("attribute", Item::text(index))])])
}

/// The index in what a placeholder is built into.
pub(super) fn index_of(placeholder: &Item) -> Option<usize> {
    placeholder.items().first()?.get("attribute")?.as_text()?.parse().ok()
}

/// What a value is read for.
#[derive(Clone, Copy)]
pub(super) struct Field {
    path: &'static str,
    wanted: Option<Type>,
    /// What a list of points runs over.
    input: Variable,
}

impl Field {
    /// One that takes any type.
    pub const ANY: Self = Self { path: "", wanted: None, input: Variable::T };
    const NUMBER: Self = Self { path: "", wanted: Some(Type::Number), input: Variable::T };

    fn of(site: Site) -> Self {
        let input = if site.stage == Stage::Ribbon { Variable::U } else { Variable::T };
        Self { path: site.field, wanted: site.wanted, input }
    }

    /// Whether it is a direction or a place, for which one number or two are likely a mistake.
    fn has_axes(self) -> bool {
        self.wanted == Some(Type::Vector) && !UNIFORM.contains(&self.path)
    }

    fn forms(self) -> &'static str {
        match self.wanted {
            Some(Type::Flag) => "`true`, `false` or an expression",
            Some(Type::Number) => "a number, `[min, max]`, a list of points or an expression",
            Some(Type::Color) => "`[r, g, b]`, a list of points or an expression",
            _ if self.has_axes() => "`[x, y, z]`, a list of points or an expression",
            _ => "a number, `[min, max]`, `[x, y, z]`, a list of points or an expression",
        }
    }

    /// Gives other help with the `error` in `text`, if that was not meant as an expression.
    fn explain(self, text: &str, error: Error) -> Error {
        const COLORS: [&str; 8] = ["black", "white", "red", "green", "blue", "yellow", "orange", "purple"];
        let help = match self.path {
            "direction" => removed::help("Direction", text).map(str::to_owned).or_else(|| {
                nearest(text, &["outward", "normal", "cone"]).map(|kind| format!("did you mean `{kind}`?"))
            }),
            "look.color" | "draw.geometry.color" | "draw.material.erosion.edge_color"
                if text.starts_with('#') || COLORS.contains(&text) =>
            {
                Some("a colour is `[r, g, b]`, where 1 is full".to_owned())
            }
            _ => None,
        };
        help.into_iter().fold(error, Error::instead)
    }

    /// Whether a list is the points of a curve. Two lists may also be vectors, and three may be ranges.
    fn is_curve(self, items: &[Item]) -> bool {
        let is_nested = |item: &Item| matches!(item.kind, Kind::List(_) | Kind::Table(_));
        let is_point =
            |item: &Item| item.items().first().is_some_and(is_scalar) || item.get("time").is_some();
        let is_plain =
            |item: &Item, length| item.items().len() == length && item.items().iter().all(is_scalar);
        let has_segment = |item: &Item| matches!(item.items()[2].as_text(), Some("hold" | "linear"));
        match (items, self.wanted) {
            (_, Some(Type::Flag)) => false,
            (_, Some(Type::Number)) => items.iter().all(is_nested),
            ([_, _], _) if items.iter().all(|it| is_plain(it, 3) && !has_segment(it)) => false,
            ([_, _, _], _) if !KEYED.contains(&self.path) && items.iter().all(|it| is_plain(it, 2)) => false,
            _ => items.iter().all(is_point),
        }
    }
}

fn is_scalar(item: &Item) -> bool {
    matches!(item.kind, Kind::Number(_) | Kind::Text(_))
}

impl<'a> Reader<'a> {
    /// Puts an expression in the place of each placeholder in the effect, which has been read from this item.
    pub fn fill(self, effect: &mut Effect) -> Result<Vec<Spans>, Error> {
        let mut scope = self.scope(&effect.pools)?;
        let (entries, mut all) = (self.file.formulas.take(), Ok(Vec::new()));
        effect.visit_formulas(|site, formula| {
            let (Ok(spans), [Term::Attribute(index)]) = (&mut all, &formula.0[..]) else { return };
            let Some(Entry { key, item, .. }) = index.parse().ok().and_then(|it: usize| entries.get(it))
            else {
                return;
            };
            scope.enter(site);
            match (Reader { item, key, file: self.file }).formula(Field::of(site), &mut scope) {
                Ok(placed) => {
                    *formula = placed.formula;
                    spans.push(placed.spans);
                }
                Err(error) => all = Err(error),
            }
        });
        all
    }

    /// The names of an effect that has these pools, and has been read from this item.
    pub fn scope(self, pools: &[Pool]) -> Result<Scope<'a>, Error> {
        let mut scope = Scope::new(self.file, pools);
        let Some(curves) = self.item.get("curves") else { return Ok(scope) };
        if !curves.is_table() {
            return Err(Error::wrong_type("curves", "a table", curves).help("its header is `[curves]`"));
        }
        for Entry { key, item, .. } in curves.entries() {
            let curve = Self { item, key, ..self }.curve().map_err(|error| {
                let effect = Record { model: Model::New, name: "Effect", variant: None };
                let help = "the effect's own keys go above the first `[header]`";
                if effect.defaults().is_some_and(|keys| keys.get(key).is_some()) {
                    error.instead(help)
                } else {
                    error
                }
            });
            scope.curves.insert(key.clone(), curve?);
        }
        Ok(scope)
    }

    fn curve(self) -> Result<Term, Error> {
        let points = self.item.get("keys").unwrap_or(self.item).items();
        let mut values = points.iter().filter_map(|point| point.get("value").or(point.items().get(1)));
        if let Some(color) = values.clone().find(|value| value.items().len() == 4) {
            return Err(Self { item: color, ..self }.four_numbers());
        }
        if values.any(|value| matches!(value.kind, Kind::List(_))) {
            Curve::<Vec3>::deserialize(self).map(Term::Gradient)
        } else {
            Curve::deserialize(self).map(Term::Curve)
        }
    }

    fn four_numbers(self) -> Error {
        self.wrong_type("3 numbers").help("a colour is `[r, g, b]`, and its alpha goes in `look.alpha`")
    }

    /// An expression in any of its forms.
    pub fn formula(self, field: Field, scope: &mut Scope<'_>) -> Result<Placed, Error> {
        let join = |term, arguments| Placed::new(term, arguments, self.item.span);
        let over_life = || join(self.curve()?, vec![join(Term::Variable(field.input), Vec::new())?]);
        let wrong_type = || self.wrong_type(field.forms());
        let items = match (&self.item.kind, self.item.as_float(), field.wanted) {
            (Kind::Text(text), ..) => {
                let parsed = expression::parse(text, self.item.span, scope);
                return parsed.map_err(|error| field.explain(text, error));
            }
            (&Kind::Flag(flag), _, None | Some(Type::Flag)) => return join(Term::Flag(flag), Vec::new()),
            (.., Some(Type::Flag)) => return Err(wrong_type()),
            (_, Some(number), _) if number == 0.0 || !field.has_axes() => {
                return join(Term::Number(number), Vec::new());
            }
            (Kind::Table(_), ..) if self.item.get("keys").is_some() => return over_life(),
            (Kind::List(items), ..) if field.is_curve(items) => return over_life(),
            _ => self.item.items(),
        };
        let (term, part) = match (items, field.wanted) {
            ([min, max], _) if is_scalar(min) && is_scalar(max) && !field.has_axes() => {
                (Term::Between(String::new()), Field::NUMBER)
            }
            ([min, max], None | Some(Type::Vector))
                if [min, max].iter().all(|end| end.items().len() == 3) =>
            {
                (Term::Between(String::new()), field)
            }
            ([_, _], Some(Type::Color)) => {
                return Err(wrong_type().help("a gradient is `[[0, [r, g, b]], [1, [r, g, b]]]`"));
            }
            (_, Some(Type::Number)) => return Err(wrong_type().hint_decimal_comma(2, self.item)),
            ([_, _, _], _) => (Term::Call(Function::Vec), Field::NUMBER),
            ([_, _, _, _], None) => (Term::Call(Function::Rgba), Field::NUMBER),
            ([_, _, _, _], Some(Type::Color)) => return Err(self.four_numbers()),
            _ => return Err(wrong_type().hint_decimal_comma(3, self.item)),
        };
        let parts = items.iter().map(|item| Self { item, ..self }.formula(part, scope));
        let mut parts = parts.collect::<Result<Vec<_>, _>>()?;
        match &parts[..] {
            [min, max] if min.formula.as_vector().is_some() && min.formula == max.formula => {
                Ok(parts.swap_remove(0))
            }
            _ => join(term, parts),
        }
    }
}

/// Puts a placeholder in the place of each expression. Returns their items, and the `[curves]` that those call.
pub(super) fn write_all(effect: &mut Effect, file: &File<'_>) -> (Vec<Item>, Vec<Entry>) {
    let scope = Scope::new(file, &effect.pools);
    let mut writer = Writer { scope, stem: String::new(), curves: Vec::new(), names: HashMap::new() };
    let pools = Vec::from_iter(effect.pools.iter().map(|pool| stem(&pool.name)));
    let mut items = Vec::new();
    effect.visit_formulas(|site, formula| {
        let key = site.field.rsplit('.').next().unwrap_or_default();
        let pool = pools.get(site.pool).filter(|name| !name.is_empty());
        writer.stem = pool.map_or_else(|| format!("{key}_curve"), |pool| format!("{pool}_{key}"));
        writer.scope.enter(site);
        let formula = std::mem::replace(formula, Formula(vec![Term::Attribute(items.len().to_string())]));
        items.push(writer.item(&formula, Field::of(site)));
    });
    (items, writer.curves)
}

/// As much of a name as can start that of a curve.
fn stem(name: &str) -> String {
    const LONGEST: usize = 24;
    let letters = name.chars().skip_while(|it| !it.is_ascii_alphabetic()).take(LONGEST);
    letters.map(|it| if it.is_ascii_alphanumeric() { it } else { '_' }).collect()
}

struct Writer<'a> {
    scope: Scope<'a>,
    /// What the next curve is named after.
    stem: String,
    curves: Vec<Entry>,
    /// The name of each curve, by its `Debug` form, which tells the two zeros apart.
    names: HashMap<String, String>,
}

impl Writer<'_> {
    /// The short form if that reads back as the same formula, and otherwise a string.
    fn item(&mut self, formula: &Formula, field: Field) -> Item {
        // A plain `false` would leave an optional flag out.
        let is_optional = field.path.starts_with("look.flip_") && formula.0 == [Term::Flag(false)];
        let short = self.short(formula).filter(|_| !is_optional).filter(|item| {
            let again = self.scope.file.reader(item).formula(field, &mut self.scope);
            again.is_ok_and(|again| again.formula == *formula)
        });
        short.unwrap_or_else(|| {
            let curves = formula.0.iter().filter_map(|term| self.name(term)).collect();
            Item::text(expression::print(formula, curves, &mut self.scope))
        })
    }

    fn short(&mut self, formula: &Formula) -> Option<Item> {
        let number = |&number: &f32| {
            expression::in_degrees(number).map_or_else(|| Item::number(build::digits(number)), Item::text)
        };
        Some(match &formula.0[..] {
            [Term::Number(only)] => number(only),
            [Term::Vector(vector)] => Item::list(vector.to_array().each_ref().map(number)),
            [Term::Flag(flag)] => Item::new(Kind::Flag(*flag)),
            [Term::Number(min), Term::Number(max), Term::Between(_)] => Item::list([min, max].map(number)),
            [Term::Variable(Variable::T | Variable::U), curve] => build::curve(curve)?,
            [Term::Parameter(_), Term::Parameter(_), Term::Parameter(_), _] => return None,
            [.., Term::Call(Function::Vec)] => {
                let mut parts = Vec::new();
                formula.fold(|term, arguments: Vec<usize>| {
                    let length = 1 + arguments.iter().sum::<usize>();
                    parts = if matches!(term, Term::Call(Function::Vec)) { arguments } else { Vec::new() };
                    length
                })?;
                let mut terms = formula.0.iter().cloned();
                let parts = parts.into_iter().map(|length| Formula(terms.by_ref().take(length).collect()));
                Item::list(Vec::from_iter(parts.map(|part| self.part(&part))))
            }
            _ => return None,
        })
    }

    /// One part of `[x, y, z]`, which is no such list itself.
    fn part(&mut self, formula: &Formula) -> Item {
        if formula.0.last() == Some(&Term::Call(Function::Vec)) {
            return Item::table([]);
        }
        self.item(formula, Field::NUMBER)
    }

    /// The name of a term that is a curve.
    fn name(&mut self, term: &Term) -> Option<String> {
        let item = build::curve(term)?;
        let name = self.names.entry(format!("{term:?}")).or_insert_with(|| {
            let numbered = (self.curves.len() + 1..).map(|number| format!("{}_{number}", self.stem));
            let name = [self.stem.clone()].into_iter().chain(numbered).find(|name| self.scope.is_free(name));
            let name = name.unwrap_or_default();
            self.scope.curves.insert(name.clone(), term.clone());
            self.curves.push(Entry::new(&name, item));
            name
        });
        Some(name.clone())
    }
}
