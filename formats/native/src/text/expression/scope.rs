//! What the names in an expression stand for.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use emberlane::effect::{Formula, Function, Pool, Site, Stage, Term, Variable};
use emberlane_common::Code;

use crate::text::{Error, read::File, rows::Rows};

pub(super) const CONSTANTS: [(&str, f32); 2] = [("pi", PI), ("tau", TAU)];

/// The names that an expression can use. Attributes hide parameters, and those hide the built-in names.
pub(in crate::text) struct Scope<'a> {
    pub rows: &'a Rows<'a>,
    pub file: &'a File<'a>,
    /// Each is a [`Term::Curve`] or a [`Term::Gradient`].
    pub curves: BTreeMap<String, Term>,
    /// For each pool, its attributes, with the index of the assignment that declares each.
    attributes: Vec<BTreeMap<String, usize>>,
    pool: usize,
    /// How many of the pool's `birth` assignments have been made.
    assigned: usize,
}

impl<'a> Scope<'a> {
    pub fn new(file: &'a File<'a>, pools: &[Pool]) -> Self {
        let attributes = pools.iter().map(|pool| {
            let names = pool.birth.iter().map(|it| &it.name).zip(0..pool.birth.len()).rev();
            let declared =
                names.filter(|(name, _)| !matches!(name.as_str(), "position" | "velocity" | "life"));
            declared.map(|(name, index)| (name.clone(), index)).collect()
        });
        let (attributes, curves) = (attributes.collect(), BTreeMap::new());
        Self { rows: file.rows, file, curves, attributes, pool: 0, assigned: 0 }
    }

    /// Goes on to the expression at `site`.
    pub fn enter(&mut self, site: Site) {
        self.pool = site.pool;
        self.assigned = match site.stage {
            Stage::Instance | Stage::Shape | Stage::Launch | Stage::Life => 0,
            Stage::Birth => site.assignment.unwrap_or(0),
            _ => usize::MAX,
        };
    }

    /// Whether a new curve can have this name, and hide nothing.
    pub fn is_free(&self, name: &str) -> bool {
        !self.curves.contains_key(name) && functions().all(|known| known != name)
    }

    /// Counts a term against the limit. Each use of a curve is a copy of its keys.
    pub(super) fn charge(&self, term: &Term) -> Result<(), Error> {
        let keys = match term {
            Term::Curve(curve) => curve.keys.len(),
            Term::Gradient(curve) => curve.keys.len(),
            _ => 0,
        };
        let (terms, most) = (&self.file.terms, self.file.limits.values);
        terms.set(terms.get().saturating_add(1 + keys));
        if terms.get() <= most {
            return Ok(());
        }
        let message = format_args!("the file's expressions have more than {most} terms and keys");
        Err(Error::new(Code::OVER_LIMIT, message))
    }

    /// Whether the pool has this attribute, and if so whether it is set by now.
    pub(super) fn attribute(&self, name: &str) -> Option<bool> {
        Some(*self.attributes.get(self.pool)?.get(name)? < self.assigned)
    }

    pub(super) fn is_parameter(&self, name: &str) -> bool {
        self.rows.has("parameters", name) || self.rows.parts(name).is_some()
    }

    /// An error if several parameters have the name.
    pub(super) fn value(&self, name: &str) -> Result<Option<Formula>, Error> {
        let leaf = |term| Formula::new(term, []);
        let attribute = || leaf(Term::Attribute(name.to_owned()));
        Ok(if self.attribute(name) == Some(true) {
            Some(attribute())
        } else if self.rows.has("parameters", name) {
            let shared =
                |error: Error| error.instead("rename one, or give its index from 0, as in `parameter(3)`");
            Some(leaf(Term::Parameter(self.rows.index("parameters", name).map_err(shared)?)))
        } else if let Some(parts) = self.rows.parts(name) {
            let whole = if parts.len() == 3 { Function::Vec } else { Function::Rgba };
            Some(Formula::new(Term::Call(whole), parts.map(|part| leaf(Term::Parameter(part)))))
        } else {
            // The kernel says why an attribute cannot be read yet.
            built_in(name).map(leaf).or_else(|| self.attribute(name).map(|_| attribute()))
        })
    }

    /// The names of the values, for a suggestion.
    pub(super) fn values(&self) -> Vec<&str> {
        let attributes = self.attributes.get(self.pool).into_iter().flat_map(BTreeMap::keys);
        let wholes = self.rows.suggestions("parameters").into_iter();
        let parameters =
            wholes.flat_map(|name| [name.strip_suffix(".x").or(name.strip_suffix(".r")), Some(name)]);
        let built_in = Variable::ALL.iter().map(|it| it.name()).chain(CONSTANTS.map(|(name, _)| name));
        built_in.chain(parameters.flatten()).chain(attributes.map(String::as_str)).collect()
    }
}

pub(crate) fn built_in(name: &str) -> Option<Term> {
    let variable = Variable::ALL.iter().find(|it| it.name() == name).map(|&it| Term::Variable(it));
    variable.or_else(|| CONSTANTS.iter().find(|it| it.0 == name).map(|it| Term::Number(it.1)))
}

/// The value of a word that nothing can hide.
pub(crate) fn literal(word: &str) -> Option<Term> {
    match word {
        "true" | "false" => Some(Term::Flag(word == "true")),
        "inf" => Some(Term::Number(f32::INFINITY)),
        "nan" => Some(Term::Number(f32::NAN)),
        _ => None,
    }
}

/// Whether the word and a dot start the name of something else.
pub(crate) fn is_prefix(word: &str) -> bool {
    matches!(word, "this" | "node" | "parent")
}

/// The names that can be called, but for those of curves.
pub(crate) fn functions<'a>() -> impl Iterator<Item = &'a str> {
    let named = Function::ALL.iter().map(|it| it.name()).filter(|name| name.starts_with(char::is_alphabetic));
    named.chain(["rand", "rand_direction", "parameter", "node"])
}
