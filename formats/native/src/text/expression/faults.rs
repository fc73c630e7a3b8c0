//! What is said about an expression that the kernel refuses.

use emberlane::Effect;
use emberlane::effect::{Assignment, Fault, FormulaError, Function, Site, Stage, Term, Type, Variable};
use emberlane_common::{Code, Quoted};

use super::Spans;
use crate::text::defaults::{Model, Record};
use crate::text::{Error, Item, misplaced};

/// Checks the types of the expressions, and what they read. `spans` has their places in `tree`, as they are visited.
pub(in crate::text) fn check(effect: &mut Effect, spans: &[Spans], tree: &Item) -> Result<(), Error> {
    let Err(FormulaError { site, formula, term: index, fault, .. }) = effect.check_formulas() else {
        return Ok(());
    };
    let (mut terms, mut before) = (Vec::new(), 0..formula);
    effect.visit_formulas(|_, visited| {
        if before.next().is_none() && terms.is_empty() {
            terms.clone_from(&visited.0);
        }
    });
    let name = site.assignment.map(|index| {
        let pool = &effect.pools[site.row];
        &*(if site.stage == Stage::Birth { &pool.birth } else { &pool.step.attributes })[index].name
    });
    let key = name.map_or(site.field.to_owned(), |name| format!("{}.{name}", site.field));
    let key_span = || {
        let table = tree.get("pools")?.items().get(site.row)?.get(site.field)?;
        table.entries().iter().find(|entry| Some(&*entry.key) == name)?.key_span
    };
    let error = match (fault, terms.get(index)) {
        (Fault::WrongType { wanted, found }, _) => {
            wrong_type((index + 1 == terms.len()).then_some(&key), wanted, found)
        }
        (Fault::NotKnown(stage), Some(term)) => not_known(term, &key, stage),
        (Fault::NoSuchName, Some(term)) => no_such_name(term, effect),
        (Fault::Undeclared, _) => undeclared(name.unwrap_or_default(), site, effect).at(key_span()),
        (Fault::TooManyAttributes, _) => Error::new(Code::OVER_LIMIT, fault).at(key_span()),
        (Fault::NotConstant, _) => Error::new(Code::WRONG_TYPE, fault).help("write a number, or use `sin`"),
        _ => Error::new(Code::OVER_LIMIT, fault),
    };
    let span = spans.get(formula).and_then(|spans| *spans.get(index)?);
    Err(error.at(span).at(tree.locate(Some((site.table, site.row)), site.field)))
}

/// The whole value of `key` has the wrong type, or else an argument has.
pub(in crate::text) fn wrong_type(key: Option<&str>, wanted: Type, found: Type) -> Error {
    let message = match key {
        Some(key) => format!("{} takes {wanted}, not {found}", Quoted(key)),
        None => Fault::WrongType { wanted, found }.to_string(),
    };
    Error::new(Code::WRONG_TYPE, message).help(match (wanted, found) {
        (_, Type::Flag) => "choose a value with `condition ? 1 : 0`",
        (Type::Flag, _) => "compare a number, as in `x > 0`",
        _ if key.is_some_and(|key| key.starts_with("step.") && !is_step_key(&key[5..])) => {
            "an attribute keeps the type that `birth` gives it"
        }
        (Type::Number, Type::Vector) => "take a part such as `.y`, or its `length(...)`",
        (Type::Number, _) => "take a part such as `.r` or `.a`",
        _ => "leave out its alpha with `.rgb`",
    })
}

fn step_keys<'a>() -> impl Iterator<Item = &'a str> {
    let defaults = Record { model: Model::New, name: "Step", variant: None }.defaults();
    defaults.into_iter().flat_map(Item::entries).map(|entry| &*entry.key)
}

fn is_step_key(name: &str) -> bool {
    step_keys().any(|key| key == name)
}

fn not_known(term: &Term, key: &str, stage: Stage) -> Error {
    let (name, needs) = match term {
        Term::Variable(variable) => (Quoted(variable.name()).to_string(), *variable),
        Term::Call(Function::Placed) => ("`placed`".to_owned(), Variable::Time),
        Term::Call(function) => (Quoted(function.name()).to_string(), Variable::Position),
        Term::Attribute(name) => (Quoted(name).to_string(), Variable::Life),
        Term::Parent(name) => (Quoted(&format!("parent.{name}")).to_string(), Variable::ParentPosition),
        Term::Node(_) => ("a node".to_owned(), Variable::Time),
        Term::Chance(_) | Term::Between(_) | Term::Direction(_) => ("a draw".to_owned(), Variable::Age),
        _ => ("a parameter".to_owned(), Variable::Time),
    };
    let when = if stage == Stage::Offset { "from the particle's age" } else { stage.describe() };
    let message = format_args!("{name} cannot be read in {}, which is worked out {when}", Quoted(key));
    let error = Error::new(Code::UNKNOWN_VALUE, message);
    match (stage, needs) {
        (Stage::Offset, _) => {
            error.help("an offset reads only `age`, `life`, `t` and draws; use `step.force`")
        }
        (Stage::Ribbon, _) => {
            error.help("it reads only `u`; put the rest in `look.size` or `look.color`, which multiply it")
        }
        (_, Variable::U) => {
            error.help("only the `width`, `color` and `alpha` of `draw.geometry.ribbon` can read it")
        }
        (_, Variable::ShapePoint) => {
            error.help("the emitter's `position` reads it; in a pool, read `position`")
        }
        (_, Variable::Ambient | Variable::ApparentVelocity | Variable::Heading) => {
            error.help("only the look's size, angle, rotation, colour and frames can read it")
        }
        (Stage::Instance | Stage::Shape | Stage::Launch, Variable::T | Variable::Age) => error
            .help("`time` and `timeline` are the instance's seconds; a curve over them goes in `[curves]`"),
        (Stage::Instance, _) => error.help("it can read `time`, `timeline`, parameters and nodes"),
        (Stage::Shape | Stage::Launch | Stage::Life, _) => error
            .help("set `birth.position`, `birth.velocity` or `birth.life` in the pool, which can read it"),
        _ => {
            let name = name.trim_matches('`');
            error
                .help(format_args!("keep it in an attribute with `birth.kept = \"{name}\"`, and read `kept`"))
        }
    }
}

fn no_such_name(term: &Term, effect: &Effect) -> Error {
    let error = |message: &dyn std::fmt::Display| Error::new(Code::UNKNOWN_VALUE, message);
    match term {
        Term::Attribute(name) => error(&format_args!("{} is not set yet", Quoted(name)))
            .help("`birth` is worked out in the order of the file, so set it on an earlier line"),
        Term::Parent(name) => {
            let attributes = effect.pools.iter().flat_map(|pool| names(&pool.birth)).filter(|it| it != name);
            let known =
                Vec::from_iter(["position", "velocity", "color", "size"].into_iter().chain(attributes));
            error(&format_args!("no pool that is linked to this one has the attribute {}", Quoted(name)))
                .suggest(name, &known)
                .otherwise("declare it in the `birth` of the parent's pool")
        }
        Term::Node(index) => error(&format_args!("`nodes` has no row {index}")),
        Term::Parameter(index) => error(&format_args!("`parameters` has no row {index}")),
        _ => error(&Fault::NoSuchName),
    }
}

fn undeclared(name: &str, site: Site, effect: &Effect) -> Error {
    let known = Vec::from_iter(step_keys().chain(names(&effect.pools[site.row].birth)));
    let message = format_args!("{} is no key of `step`, and no attribute of the pool", Quoted(name));
    let error = Error::new(Code::UNKNOWN_KEY, message).suggest(name, &known);
    let help = misplaced::help(Model::New, name, &known);
    help.into_iter().fold(error, Error::help).otherwise(format_args!("declare it with `birth.{name} = 0`"))
}

fn names(assignments: &[Assignment]) -> impl Iterator<Item = &str> {
    assignments.iter().map(|assignment| &*assignment.name)
}
