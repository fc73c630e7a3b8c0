//! Arbitrary expressions that have the right type and read only what is known where they stand.

use emberlane::Effect;
use emberlane::effect::{Action, Formula, Function, Site, Stage, Term, Type, Variable};

use super::dice::Dice;

/// Each type, and the name of an attribute that has it.
pub const ATTRIBUTES: [(Type, &str); 4] =
    [(Type::Flag, "lit"), (Type::Number, "heat"), (Type::Vector, "home"), (Type::Color, "hue")];

/// The types of `function`'s arguments where it gives a `result`, if it can.
fn arguments_of(function: Function, result: Type, d: &mut Dice) -> Option<Vec<Type>> {
    use Function::*;
    use Type::{Color, Flag, Number, Vector};
    let (arguments, gives): (&[Type], Type) = match function {
        Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual => (&[Number; 2], Flag),
        And | Or => (&[Flag; 2], Flag),
        Not => (&[Flag], Flag),
        X | Y | Z | Alpha => (&[Color], Number),
        Rgb => (&[Color], Vector),
        Vec => (&[Number; 3], Vector),
        Rgba => (&[Number; 4], Color),
        Length => (&[Vector], Number),
        Distance | Dot => (&[Vector; 2], Number),
        Normalize | Placed => (&[Vector], Vector),
        Cross => (&[Vector; 2], Vector),
        Rotate | TurnToward | Vortex => (&[Vector, Vector, Number], Vector),
        Limit | Curl | Attract => (&[Vector, Number], Vector),
        Noise => (&[Vector, Number], Number),
        Wave => (&[Vector, Number, Number], Number),
        Waves => (&[Number, Number, Vector, Vector], Vector),
        Select => return Some([&[Flag], &widening(result, 2, d)[..]].concat()),
        _ => return (result != Flag).then(|| widening(result, function.arguments().len(), d)),
    };
    (gives == result).then(|| arguments.iter().map(|&wanted| accepted(wanted, d)).collect())
}

/// A type that can stand where `wanted` is, and most often that one.
fn accepted(wanted: Type, d: &mut Dice) -> Type {
    let other = d.pick(ATTRIBUTES).0;
    if wanted.accepts(other) { other } else { wanted }
}

/// So many types, of which the widest is `widest`.
fn widening(widest: Type, count: usize, d: &mut Dice) -> Vec<Type> {
    let exact = d.below(count);
    (0..count).map(|n| if n == exact { widest } else { accepted(widest, d) }).collect()
}

/// What an expression can read.
pub struct Scope {
    stage: Stage,
    /// The attributes of the particle and of its parent.
    attributes: Vec<(Type, Term)>,
}

impl Scope {
    pub fn of(effect: &Effect, Site { pool, stage, assignment, .. }: Site) -> Self {
        let declared = |pool: usize, before: Option<usize>, term: fn(String) -> Term| {
            let birth = &effect.pools[pool].birth;
            let is_set = move |name| birth[..before.unwrap_or(birth.len())].iter().any(|it| it.name == name);
            ATTRIBUTES
                .into_iter()
                .filter(move |&(_, name)| is_set(name))
                .map(move |(kind, name)| (kind, term(name.into())))
        };
        let mut attributes = Vec::new();
        if Variable::Life.is_known(stage) && stage != Stage::Offset {
            attributes.extend(declared(pool, assignment.filter(|_| stage == Stage::Birth), Term::Attribute));
        }
        if stage == Stage::Link {
            attributes.extend(declared(pool, None, Term::Parent));
        } else if Variable::ParentPosition.is_known(stage) {
            let parents = effect.links.iter().filter(|link| match link.action {
                Action::Emit { emitter, .. } | Action::Carry { emitter, .. } => {
                    effect.emitters[emitter].pool == pool
                }
                Action::Move { pool: next, .. } => next == pool,
                _ => false,
            });
            attributes.extend(parents.flat_map(|link| declared(link.pool, None, Term::Parent)));
        }
        Self { stage, attributes }
    }

    /// An expression that can stand where `wanted` is.
    pub fn accepted(&self, wanted: Type, d: &mut Dice) -> Formula {
        self.formula(accepted(wanted, d), d.pick([0, 1, 1, 2, 3]), d)
    }

    /// An expression of just this type, with up to `depth` levels of calls.
    pub fn formula(&self, kind: Type, depth: u32, d: &mut Dice) -> Formula {
        let Some(below) = depth.checked_sub(1) else { return self.leaf(kind, d) };
        let (term, arguments) = match (kind, d.below(8)) {
            (Type::Number, 0) => (Term::Curve(d.curve(Dice::number)), vec![Type::Number]),
            (Type::Vector, 0) => (Term::Gradient(d.curve(Dice::vector)), vec![Type::Number]),
            (Type::Number | Type::Vector | Type::Color, 1) => (Term::Between(draw(d)), widening(kind, 2, d)),
            _ => self.call(kind, d),
        };
        let is_wave = matches!(term, Term::Call(Function::Wave | Function::Waves));
        let argument =
            |kind| if is_wave { constant(kind, d) } else { self.formula(kind, below * d.pick([0, 1, 1]), d) };
        Formula::new(term, Vec::from_iter(arguments.into_iter().map(argument)))
    }

    fn call(&self, kind: Type, d: &mut Dice) -> (Term, Vec<Type>) {
        loop {
            let function = Function::ALL[d.below(Function::ALL.len())];
            let needs = match function {
                Function::Attract | Function::Vortex | Function::Wave | Function::Waves => Variable::Position,
                Function::Placed => Variable::Time,
                _ => Variable::Up,
            };
            if let Some(arguments) = arguments_of(function, kind, d).filter(|_| needs.is_known(self.stage)) {
                return (Term::Call(function), arguments);
            }
        }
    }

    fn leaf(&self, kind: Type, d: &mut Dice) -> Formula {
        let variables = Variable::ALL.iter().filter(|it| it.is_known(self.stage));
        let mut choices = match d.below(8) {
            0..3 => variables.map(|&it| (it.result(), Term::Variable(it))).collect(),
            3 if Variable::Time.is_known(self.stage) => {
                vec![(Type::Number, Term::Parameter(d.row())), (Type::Vector, Term::Node(d.row()))]
            }
            4 => vec![(Type::Number, Term::Chance(draw(d))), (Type::Vector, Term::Direction(draw(d)))],
            5 | 6 => self.attributes.clone(),
            _ => Vec::new(),
        };
        choices.retain(|(found, _)| *found == kind);
        if choices.is_empty() {
            constant(kind, d)
        } else {
            Formula(vec![choices.swap_remove(d.below(choices.len())).1])
        }
    }
}

/// The name of a draw: its own, one that shapes and looks have too, or any other.
fn draw(d: &mut Dice) -> String {
    d.pick(["", "", "", "size", "along", "life_2", "luck"]).into()
}

fn constant(kind: Type, d: &mut Dice) -> Formula {
    Formula(match kind {
        Type::Flag => vec![Term::Flag(d.flag())],
        Type::Number => vec![Term::Number(d.number())],
        Type::Vector => vec![Term::Vector(d.vector())],
        Type::Color => {
            [&d.array::<_, 4>(|d| Term::Number(d.number()))[..], &[Term::Call(Function::Rgba)]].concat()
        }
    })
}

/// Puts arbitrary expressions at the sites that `is_chosen`, or adds them to what is there.
pub fn rewrite(effect: &mut Effect, d: &mut Dice, mut is_chosen: impl FnMut(Site, &mut Dice) -> bool) {
    let before = effect.clone();
    effect.visit_formulas(|site, formula| {
        if !is_chosen(site, d) {
            return;
        }
        let (scope, pool) = (Scope::of(&before, site), &before.pools[site.pool]);
        let assignments = if site.stage == Stage::Birth { &pool.birth } else { &pool.step.attributes };
        let declared =
            |index: usize| ATTRIBUTES.into_iter().find(|(_, name)| assignments[index].name == *name);
        *formula = match (site.wanted, site.assignment.and_then(declared)) {
            (Some(wanted), _) if wanted == Type::Flag || d.flag() => scope.accepted(wanted, d),
            (Some(wanted), _) => {
                let operator = Term::Call(d.pick([Function::Add, Function::Mul]));
                Formula::new(operator, [formula.clone(), scope.accepted(wanted, d)])
            }
            (None, Some((kind, _))) => scope.formula(kind, d.pick([0, 1, 2, 3]), d),
            (None, None) => return,
        };
    });
}
