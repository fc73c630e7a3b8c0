//! What particles hand down through links.
//!
//! A watched pool works out its exports for a whole block, and logs a particle's with its record as cargo. The link pass
//! turns that into the imports of the pool that it feeds, which reach the newborns' operations as scratch columns.

use alloc::{collections::BTreeSet, vec, vec::Vec};

use super::{Amount, Amounts, Graph, Names};
use crate::effect::{Action, Effect, Function, Pool, Space, Stage, Term, Type, Variable};

/// What a newborn can know of its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Import {
    Position,
    Velocity,
    Normal,
    Color,
    Size,
    /// The attribute with this index among [`Names::shared`].
    Attribute(usize),
    /// Whether the particle has been moved here with that attribute.
    Has(usize),
    /// Whether the particle has been moved here.
    Moved,
    /// Whether it has a parent at all.
    Parent,
}

impl Import {
    /// What it is for a particle with no parent.
    pub fn default(self) -> f32 {
        f32::from(matches!(self, Self::Color | Self::Size))
    }
}

/// A number that a watched pool works out for its links.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Export {
    Part(Import, usize),
    /// The `if` of the link with this index.
    Condition(usize),
    /// The number of children of the link with this index.
    Count(usize),
}

/// Where the link pass finds one part of an import.
#[derive(Clone, Copy)]
pub(crate) enum Delivery {
    Constant(f32),
    Position(usize),
    Velocity(usize),
    /// One coordinate of the normal that starts at a place in the cargo.
    Normal(usize, usize),
    Cargo(usize),
}

/// What a link needs besides its own row.
pub(crate) struct Route {
    /// The places in the cargo of its condition and its count, unless those are constant.
    pub condition: Option<usize>,
    pub count: Option<usize>,
    /// The most particles that one occasion puts into a pool at once.
    pub births: u32,
    /// One for each import of the pool that it feeds.
    pub deliveries: Vec<Delivery>,
    /// The pool that it feeds, if that is in another space.
    pub crosses_to: Option<usize>,
}

pub(crate) struct Cargo {
    /// For each pool, the parts of imports that its births read, in order.
    pub imports: Vec<Vec<(Import, usize)>>,
    /// For each pool, its cargo, in order.
    pub exports: Vec<Vec<Export>>,
}

/// For each pool, the variables and parents' attributes that its births read.
pub(crate) fn inherited(effect: &mut Effect) -> Vec<Vec<Term>> {
    let mut all = vec![Vec::new(); effect.pools.len()];
    effect.visit_formulas(|site, formula| {
        let is_launch = matches!(site.stage, Stage::Shape | Stage::Launch);
        for term in formula.0.iter().filter(|_| is_launch || matches!(site.stage, Stage::Life | Stage::Birth))
        {
            // A launch reads each point from where the parent is.
            let is_point = matches!(
                term,
                Term::Node(_) | Term::Variable(Variable::Camera) | Term::Call(Function::Placed)
            );
            let term = if is_launch && is_point { &Term::Variable(Variable::ParentPosition) } else { term };
            if matches!(term, Term::Variable(_) | Term::Parent(_)) && !all[site.pool].contains(term) {
                all[site.pool].push(term.clone());
            }
        }
    });
    all
}

impl Cargo {
    pub fn new(names: Names<'_>, graph: &Graph, amounts: &Amounts, inherited: &[Vec<Term>]) -> Self {
        let attribute = |name: &str| {
            let index = names.shared_index(name);
            (Import::Attribute(index), names.shared[index].1)
        };
        let imports = Vec::from_iter(inherited.iter().enumerate().map(|(pool, terms)| {
            let mut all = BTreeSet::from_iter(terms.iter().filter_map(|term| match term {
                Term::Variable(Variable::ParentPosition) => Some((Import::Position, Type::Vector)),
                Term::Variable(Variable::ParentVelocity) => Some((Import::Velocity, Type::Vector)),
                Term::Variable(Variable::HitNormal) => Some((Import::Normal, Type::Vector)),
                Term::Variable(Variable::ParentColor) => Some((Import::Color, Type::Color)),
                Term::Variable(Variable::ParentSize) => Some((Import::Size, Type::Number)),
                Term::Parent(name) => Some(attribute(name)),
                _ => None,
            }));
            if all.contains(&(Import::Position, Type::Vector)) {
                all.insert((Import::Parent, Type::Flag));
            }
            let Pool { birth, draw, .. } = &names.effect.pools[pool];
            if names.takes_moves[pool] && (!birth.is_empty() || draw.between().is_some()) {
                all.insert((Import::Moved, Type::Flag));
                for known in &names.attributes[pool] {
                    all.extend([
                        attribute(&known.name),
                        (Import::Has(names.shared_index(&known.name)), Type::Flag),
                    ]);
                }
            }
            Vec::from_iter(
                all.into_iter().flat_map(|(import, kind)| (0..kind.width()).map(move |part| (import, part))),
            )
        }));
        let exports = graph.watchers.iter().enumerate().map(|(pool, watchers)| {
            let mut all = BTreeSet::new();
            for (number, link) in watchers.iter().map(|&number| (number, &names.effect.links[number])) {
                all.extend((link.condition != true.into()).then_some(Export::Condition(number)));
                all.extend(
                    (!matches!(amounts.births[number], Amount::Constant(_))).then_some(Export::Count(number)),
                );
                let wanted = link.destination(names.effect).into_iter().flat_map(|child| &imports[child]);
                all.extend(
                    wanted
                        .filter(|(import, _)| exports(names, pool, *import))
                        .map(|&(import, part)| Export::Part(import, part)),
                );
            }
            Vec::from_iter(all)
        });
        Self { exports: exports.collect(), imports }
    }

    /// `births` is the most of the link with this `number`.
    pub fn route(&self, names: Names<'_>, number: usize, births: u32) -> Route {
        let (effect, link) = (names.effect, &names.effect.links[number]);
        let (child, is_move) = (link.destination(effect), matches!(link.action, Action::Move { .. }));
        let place = |export| self.exports[link.pool].binary_search(&export).ok();
        let delivery = |&(import, part): &(Import, usize)| match (import, place(Export::Part(import, part))) {
            (Import::Position, _) => Delivery::Position(part),
            (Import::Velocity, _) => Delivery::Velocity(part),
            (Import::Normal, Some(place)) => Delivery::Normal(place - part, part),
            (Import::Has(index), _) => {
                Delivery::Constant(f32::from(is_move && exports(names, link.pool, Import::Attribute(index))))
            }
            (Import::Parent, _) => Delivery::Constant(1.0),
            (Import::Moved, _) => Delivery::Constant(f32::from(is_move)),
            (_, place) => place.map_or(Delivery::Constant(import.default()), Delivery::Cargo),
        };
        let space = |pool: &Pool| (pool.space, pool.node.filter(|_| pool.space != Space::World));
        Route {
            condition: place(Export::Condition(number)),
            count: place(Export::Count(number)),
            births,
            deliveries: child.into_iter().flat_map(|child| &self.imports[child]).map(delivery).collect(),
            crosses_to: child.filter(|&child| space(&effect.pools[child]) != space(&effect.pools[link.pool])),
        }
    }
}

/// Whether a pool's cargo has an import, if a child wants it. A record has the position and the velocity anyway.
fn exports(names: Names<'_>, pool: usize, import: Import) -> bool {
    match import {
        Import::Normal | Import::Color | Import::Size => true,
        Import::Attribute(index) => {
            names.attributes[pool].iter().any(|known| known.name == names.shared[index].0)
        }
        Import::Position | Import::Velocity | Import::Has(_) | Import::Moved | Import::Parent => false,
    }
}
