//! The types of expressions and attributes, and what each expression may read.

use alloc::{string::String, vec, vec::Vec};
use core::fmt;

use super::{Declarations, Formula, Function, Signature, Site, Stage, Term, Type, Variable};
use crate::base::{MAX_ATTRIBUTES, MAX_NESTING, MAX_TERMS};
use crate::effect::{Action, Effect};

/// A parent's attribute can give a child's its type, through this many links in a row.
const MOST_GENERATIONS: usize = 32;

/// An attribute of a pool.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Declared {
    pub name: String,
    pub kind: Type,
    /// The index of the assignment that declares it.
    pub assignment: usize,
}

/// What is wrong with a term of an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// The terms do not make one value.
    Malformed,
    /// The expression has more than [`MAX_TERMS`] terms.
    TooLong,
    /// The term is nested more than [`MAX_NESTING`] deep.
    TooDeep,
    /// The value that ends with this term has the wrong type.
    WrongType {
        /// The type that is taken there.
        wanted: Type,
        /// The value's type.
        found: Type,
    },
    /// The term is not known at the expression's stage.
    NotKnown(Stage),
    /// The term names no parameter, node or attribute. At a birth, only earlier attributes are known.
    NoSuchName,
    /// The value that ends with this term has to be a plain constant.
    NotConstant,
    /// The assignment is in a step, and the pool's birth does not declare its name.
    Undeclared,
    /// The assignment declares a name for the second time, or more than [`MAX_ATTRIBUTES`].
    TooManyAttributes,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => f.write_str("the terms do not make one value"),
            Self::TooLong => write!(f, "the expression has more than {MAX_TERMS} terms"),
            Self::TooDeep => write!(f, "the expression is nested more than {MAX_NESTING} deep"),
            Self::WrongType { wanted, found } => write!(f, "{found} stands where {wanted} is wanted"),
            Self::NotKnown(stage) => write!(f, "it reads a value that is not known {}", stage.describe()),
            Self::NoSuchName => f.write_str("it reads a parameter, a node or an attribute that is not there"),
            Self::NotConstant => f.write_str("the arguments of a wave must be plain constants"),
            Self::Undeclared => f.write_str("a step can set only the attributes that `birth` declares"),
            Self::TooManyAttributes => write!(f, "a pool can declare {MAX_ATTRIBUTES} attributes, each once"),
        }
    }
}

/// The first thing that is wrong with an effect's expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormulaError {
    /// The expression's place.
    pub site: Site,
    /// The number of expressions that [`Effect::visit_formulas`] visits before this one.
    pub formula: usize,
    /// The index of the term that is at fault.
    pub term: usize,
    /// What is wrong with that term.
    pub fault: Fault,
}

impl Effect {
    /// Checks the expressions as [`Program::compile`](crate::Program::compile) does, and says just where a fault is.
    /// It changes nothing.
    ///
    /// # Errors
    /// If an expression has a wrong type, reads what it cannot, or is past the [`limits`](crate::limits).
    pub fn check_formulas(&mut self) -> Result<(), FormulaError> {
        declared(self).map(|_| ())
    }
}

/// Checks all expressions, and returns each pool's attributes.
pub(crate) fn declared(effect: &mut Effect) -> Result<Declarations, FormulaError> {
    let mut names = Names::of(effect);
    for _ in 0..MOST_GENERATIONS {
        if !names.infer(effect) {
            break;
        }
    }
    let targets = Vec::from_iter(effect.pools.iter().zip(&names.attributes).map(|(pool, attributes)| {
        let type_of = |name: &String| Some(attributes.iter().find(|known| known.name == *name)?.kind);
        Vec::from_iter(pool.step.attributes.iter().map(|assignment| type_of(&assignment.name)))
    }));
    let (mut first, mut formula) = (Ok(()), 0);
    effect.visit_formulas(|site, terms| {
        let whole = |fault| (terms.0.len().saturating_sub(1), fault);
        let checked = names.type_of(terms, site).and_then(|found| {
            let wanted = match (site.wanted, site.stage, site.assignment) {
                (None, Stage::Moved, Some(index)) => {
                    targets[site.pool][index].ok_or(whole(Fault::Undeclared))?
                }
                (None, ..) => {
                    let own =
                        names.attributes[site.pool].iter().find(|it| Some(it.assignment) == site.assignment);
                    own.ok_or(whole(Fault::TooManyAttributes))?.kind
                }
                (Some(wanted), ..) => wanted,
            };
            if wanted.accepts(found) { Ok(()) } else { Err(whole(Fault::WrongType { wanted, found })) }
        });
        first = first.and(checked.map_err(|(term, fault)| FormulaError { site, formula, term, fault }));
        formula += 1;
    });
    first.map(|()| names.attributes)
}

struct Names {
    attributes: Declarations,
    /// For each pool, the pools whose links feed it.
    parents: Vec<Vec<usize>>,
    parameters: usize,
    nodes: usize,
}

/// What is known of a part of an expression.
#[derive(Clone, Copy)]
struct Part {
    kind: Type,
    /// The index of its last term.
    end: usize,
    depth: usize,
}

type Checked<T> = Result<T, (usize, Fault)>;

impl Names {
    fn of(effect: &Effect) -> Self {
        let attributes = effect.pools.iter().map(|pool| {
            let mut all = Vec::<Declared>::new();
            for (assignment, it) in pool.birth.iter().enumerate().filter(|(_, it)| it.built_in().is_none()) {
                if all.len() < MAX_ATTRIBUTES && all.iter().all(|known| known.name != it.name) {
                    all.push(Declared { name: it.name.clone(), kind: Type::Number, assignment });
                }
            }
            all
        });
        let mut parents = vec![Vec::new(); effect.pools.len()];
        for link in effect.links.iter().filter(|link| link.pool < effect.pools.len()) {
            let child = match link.action {
                Action::Emit { emitter, .. } | Action::Carry { emitter, .. } => {
                    effect.emitters.get(emitter).map(|it| it.pool)
                }
                _ => link.destination(effect),
            };
            child.and_then(|child| parents.get_mut(child)).into_iter().for_each(|all| all.push(link.pool));
        }
        Self {
            attributes: attributes.collect(),
            parents,
            parameters: effect.parameters.len(),
            nodes: effect.nodes.len(),
        }
    }

    /// Gives each attribute the type that its expression has by now, and returns whether any has changed.
    fn infer(&mut self, effect: &Effect) -> bool {
        let mut has_changed = false;
        for (pool, row) in effect.pools.iter().enumerate() {
            for index in 0..self.attributes[pool].len() {
                let assignment = self.attributes[pool][index].assignment;
                let (table, field, stage) = ("pools", "birth", Stage::Birth);
                let site =
                    Site { table, row: pool, pool, field, assignment: Some(assignment), stage, wanted: None };
                if let Ok(kind) = self.type_of(&row.birth[assignment].value, site) {
                    has_changed |= core::mem::replace(&mut self.attributes[pool][index].kind, kind) != kind;
                }
            }
        }
        has_changed
    }

    fn type_of(&self, formula: &Formula, site: Site) -> Checked<Type> {
        if formula.0.len() > MAX_TERMS {
            return Err((MAX_TERMS, Fault::TooLong));
        }
        let mut stack = Vec::<Part>::new();
        for (end, term) in formula.0.iter().enumerate() {
            let first = stack.len().checked_sub(term.arity()).ok_or((end, Fault::Malformed))?;
            let arguments = &stack[first..];
            let kind = match term {
                Term::Call(function) => call(*function, arguments, &formula.0)?,
                Term::Between(_) => widest(arguments)?,
                Term::Curve(_) => fixed(arguments, &[Type::Number], Type::Number)?,
                Term::Gradient(_) => fixed(arguments, &[Type::Number], Type::Vector)?,
                _ => self.leaf(term, site).map_err(|fault| (end, fault))?,
            };
            let needs = match term {
                Term::Call(Function::Placed) => Variable::Time,
                Term::Between(_) | Term::Call(Function::Wave | Function::Waves)
                    if site.stage == Stage::Ribbon =>
                {
                    Variable::Time
                }
                Term::Call(function) if function.is_field() => Variable::Position,
                _ => Variable::Up,
            };
            // A chain such as `a + b + c` takes no brackets, however long it is.
            let continues = |(index, part): (usize, &Part)| {
                index == 0
                    && matches!(term, Term::Call(Function::Add | Function::Mul))
                    && formula.0[part.end] == *term
            };
            let depths = arguments.iter().enumerate().map(|it| it.1.depth + usize::from(!continues(it)));
            match depths.max().unwrap_or(0) {
                _ if !needs.is_known(site.stage) => return Err((end, Fault::NotKnown(site.stage))),
                depth if depth > MAX_NESTING => return Err((end, Fault::TooDeep)),
                depth => _ = stack.splice(first.., [Part { kind, end, depth }]),
            }
        }
        if let [only] = stack[..] { Ok(only.kind) } else { Err((0, Fault::Malformed)) }
    }

    fn leaf(&self, term: &Term, Site { pool, stage, assignment, .. }: Site) -> Result<Type, Fault> {
        let find =
            |pool: usize, name: &String| self.attributes.get(pool)?.iter().find(|known| known.name == *name);
        let (needs, found) = match term {
            Term::Variable(variable) => (*variable, Some(variable.result())),
            Term::Parameter(index) => (Variable::Time, (*index < self.parameters).then_some(Type::Number)),
            Term::Node(index) => (Variable::Time, (*index < self.nodes).then_some(Type::Vector)),
            Term::Attribute(name) => {
                let is_set = |known: &&Declared| stage != Stage::Birth || Some(known.assignment) < assignment;
                let needs = if stage == Stage::Offset { Variable::Time } else { Variable::Life };
                (needs, find(pool, name).filter(is_set).map(|known| known.kind))
            }
            Term::Parent(name) if stage == Stage::Link => {
                (Variable::Up, find(pool, name).map(|known| known.kind))
            }
            Term::Parent(name) => {
                let parents = self.parents.get(pool).into_iter().flatten();
                (Variable::ParentPosition, parents.filter_map(|&parent| Some(find(parent, name)?.kind)).max())
            }
            Term::Chance(_) | Term::Direction(_) if stage == Stage::Ribbon => (Variable::Age, None),
            Term::Flag(_) => return Ok(Type::Flag),
            Term::Vector(_) | Term::Direction(_) => return Ok(Type::Vector),
            _ => return Ok(Type::Number),
        };
        if needs.is_known(stage) { found.ok_or(Fault::NoSuchName) } else { Err(Fault::NotKnown(stage)) }
    }
}

fn call(function: Function, arguments: &[Part], terms: &[Term]) -> Checked<Type> {
    let varies = |part: &&Part| !matches!(terms[part.end], Term::Number(_) | Term::Vector(_));
    if let (Function::Wave | Function::Waves, Some(part)) = (function, arguments.iter().find(varies)) {
        return Err((part.end, Fault::NotConstant));
    }
    match function.signature() {
        Signature::Parts => widest(arguments),
        Signature::Choice if arguments[1].kind == Type::Flag => {
            fixed(arguments, &[Type::Flag; 3], Type::Flag)
        }
        Signature::Choice => fixed(arguments, &[Type::Flag], Type::Flag).and(widest(&arguments[1..])),
        Signature::Fixed(wanted, result) => fixed(arguments, wanted, result),
    }
}

fn fixed(arguments: &[Part], wanted: &[Type], result: Type) -> Checked<Type> {
    match arguments.iter().zip(wanted).find(|(part, wanted)| !wanted.accepts(part.kind)) {
        Some((part, &wanted)) => Err((part.end, Fault::WrongType { wanted, found: part.kind })),
        None => Ok(result),
    }
}

fn widest(arguments: &[Part]) -> Checked<Type> {
    let widest = arguments.iter().map(|part| part.kind).fold(Type::Number, Type::max);
    fixed(arguments, &[widest; 5], widest)
}
