//! What the names in an expression stand for.

use alloc::{string::String, vec::Vec};
use core::array::from_fn;

use glam::Vec3;

use super::Triple;
use crate::base::{Channel, Interval, MAX_STATE, MIN_SECONDS, Ticks, unit_axis};
use crate::compile::{Change, Import, LAUNCHED, Leaf, PARAMETERS, STATE, Val, Values};
use crate::effect::{
    Assignment, Declarations, Effect, Expiry, Formula, Pool, Space, Stage, Term, Type, Variable,
};
use crate::ops::{Function, Input, Input3, Midway, SIGNED_UNIT};
use crate::storage::{Attribute, Column, Temp};

/// Radians of a direction in a plane.
const ANGLES: Interval = Interval::new(-3.2, 3.2);

/// What all of an effect's expressions are read with.
#[derive(Clone, Copy)]
pub(crate) struct Names<'a> {
    /// The effect, with a name for each draw.
    pub effect: &'a Effect,
    pub attributes: &'a Declarations,
    /// The name of every attribute in order, each with the widest type that any pool gives it.
    pub shared: &'a [(String, Type)],
    /// For each parameter, whether a clip has keys for it.
    pub keyed: &'a [bool],
    /// For each pool, whether a link moves particles to it.
    pub takes_moves: &'a [bool],
}

impl Names<'_> {
    pub fn shared_index(&self, name: &str) -> usize {
        self.shared.partition_point(|(known, _)| **known < *name)
    }
}

/// A value of any type, widened to four parts.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub kind: Type,
    pub of: [Val<'a>; 4],
}

impl<'a> Parts<'a> {
    /// A value of this `kind`, given each of its own parts.
    pub fn new(kind: Type, mut part: impl FnMut(usize) -> Val<'a>) -> Self {
        let first = part(0);
        let of = from_fn(|index| match index {
            1.. if index < kind.width() => part(index),
            3 => first.graph.constant(1.0),
            _ => first,
        });
        Self { kind, of }
    }

    pub fn flag(value: Val<'a>) -> Self {
        Self::new(Type::Flag, |_| value)
    }

    pub fn number(self) -> Val<'a> {
        self.of[0]
    }

    pub fn vector(self) -> Triple<'a> {
        Triple([self.of[0], self.of[1], self.of[2]])
    }
}

impl<'a> From<Val<'a>> for Parts<'a> {
    fn from(value: Val<'a>) -> Self {
        Self::new(Type::Number, |_| value)
    }
}

impl<'a> From<Triple<'a>> for Parts<'a> {
    fn from(vector: Triple<'a>) -> Self {
        Self::new(Type::Vector, |axis| vector.0[axis])
    }
}

/// One particle of one pool, at one stage.
#[derive(Clone)]
pub(crate) struct Scope<'a> {
    pub graph: &'a Values<'a>,
    pub names: Names<'a>,
    pub index: usize,
    pub pool: &'a Pool,
    pub stage: Stage,
    pub age: Val<'a>,
    /// The life as its column has it, which may be infinite or negative.
    pub life: Val<'a>,
    /// The life fraction, if it does not follow from the age.
    pub fraction: Option<Val<'a>>,
    pub dt: Val<'a>,
    pub position: Triple<'a>,
    pub velocity: Triple<'a>,
    pub attributes: Vec<Parts<'a>>,
    /// In a launch, the emitter's node, and whether a link fires it.
    pub emitter: Option<(Option<usize>, bool)>,
    /// In a launch, the shape's normal.
    pub normal: Option<Triple<'a>>,
    /// Whether nodes and frames are read at the start of the sub-step.
    pub is_at_start: bool,
}

impl<'a> Scope<'a> {
    /// The particle as its columns have it. `ranges` has those of its attributes, as far as they are known.
    pub fn new(
        graph: &'a Values<'a>,
        names: Names<'a>,
        index: usize,
        stage: Stage,
        ranges: &[[Interval; 4]],
    ) -> Self {
        let pool = &names.effect.pools[index];
        let attributes = names.attributes[index].iter().enumerate().map(|(number, it)| {
            let changes = pool.step.attributes.iter().any(|assignment| assignment.name == it.name);
            let range = |part: usize| ranges.get(number).map_or(STATE, |ranges| ranges[part]);
            let change = if changes { Change::Always } else { Change::Never };
            Parts::new(it.kind, |part| graph.leaf(Leaf::Declared(number, part), range(part), change))
        });
        let is_birth = matches!(stage, Stage::Shape | Stage::Launch | Stage::Life | Stage::Birth);
        Self {
            graph,
            names,
            index,
            pool,
            stage,
            age: if is_birth { graph.constant(0.0) } else { graph.column(Column::AGE) },
            life: graph.column(Column::LIFE),
            fraction: None,
            dt: graph.input(Input::Step, Change::Always),
            position: Triple(Column::POSITION.map(|column| graph.column(column))),
            velocity: Triple(Column::VELOCITY.map(|column| graph.column(column))),
            attributes: attributes.collect(),
            emitter: None,
            normal: None,
            is_at_start: false,
        }
    }

    /// The particle in the middle of its move.
    pub fn midway(mut self, Midway { flight, shift, has_aged }: Midway) -> Self {
        let (graph, flight) = (self.graph, self.graph.seconds(flight));
        let aged = if has_aged { graph.seconds(Temp::STEP) } else { graph.constant(0.0) };
        self.age = graph.call(Function::AgeMidway, [self.age, flight, graph.constant(shift), aged]);
        let ahead = flight * 0.5 + shift - aged;
        self.position = self
            .velocity
            .zip(self.position, |speed, at| graph.call(Function::MulAddLimit, [speed, ahead, at]));
        self.dt = flight;
        self
    }

    /// The particle as it is, or as it was when it died of age.
    pub fn at_death(mut self) -> Self {
        if self.pool.expiry == Expiry::Die {
            self.age = self.age.and(Function::Min, self.life.then(Function::Abs)).with(Function::Max, 0.0);
        }
        self
    }

    /// The newborn after its pool's `life` and `birth`, and its life if either sets that. A particle that a link has
    /// moved here keeps its place, its velocity and the attributes that it had.
    pub fn born(mut self) -> (Self, Option<Val<'a>>) {
        let (pool, names) = (self.pool, self.names);
        let takes_moves = names.takes_moves.get(self.index) == Some(&true);
        let had = |this: &Self, import| {
            if takes_moves { this.import(import, Type::Flag).number() } else { this.graph.constant(0.0) }
        };
        if let Some([middle, _]) = self.line() {
            self.position = Triple::select(had(&self, Import::Moved), self.position, self.position + middle);
        }
        let mut life = pool.life.as_ref().map(|life| self.number(life));
        self.stage = Stage::Birth;
        for Assignment { name, value } in &pool.birth {
            let endless = self.graph.constant(MAX_STATE);
            self.life = match pool.step.life.as_ref().map(|shared| self.number(shared)) {
                Some(shared) => shared.below(self.graph.constant(0.0)).select(endless, shared),
                None => life.map_or(endless, |life| life.with(Function::Max, MIN_SECONDS)),
            };
            let value = self.value(&value.0);
            match (&**name, names.attributes[self.index].iter().position(|it| it.name == *name)) {
                (_, Some(index)) => {
                    let shared = names.shared_index(name);
                    let (kept, is_kept) =
                        (self.import(Import::Attribute(shared), value.kind), had(&self, Import::Has(shared)));
                    self.attributes[index] = Parts::new(value.kind, |part| {
                        is_kept.select(kept.of[part], value.of[part]).with(Function::Limit, MAX_STATE)
                    });
                }
                ("position", _) => {
                    self.position = Triple::select(had(&self, Import::Moved), self.position, value.vector())
                }
                ("velocity", _) => {
                    self.velocity = Triple::select(had(&self, Import::Moved), self.velocity, value.vector())
                }
                _ => life = Some(value.number()),
            }
        }
        (self, life)
    }

    fn is_birth(&self) -> bool {
        matches!(self.stage, Stage::Shape | Stage::Launch | Stage::Life | Stage::Birth)
    }

    pub fn number(&self, formula: &'a Formula) -> Val<'a> {
        self.value(&formula.0).number()
    }

    pub fn vector(&self, formula: &'a Formula) -> Triple<'a> {
        self.value(&formula.0).vector()
    }

    /// The value of some terms that have been checked.
    pub fn value(&self, terms: &'a [Term]) -> Parts<'a> {
        let mut stack = Vec::new();
        for term in terms {
            let first = stack.len() - term.arity();
            let value = self.term(term, &stack[first..]);
            stack.splice(first.., [value]);
        }
        stack[0]
    }

    fn term(&self, term: &'a Term, arguments: &[Parts<'a>]) -> Parts<'a> {
        let graph = self.graph;
        match term {
            Term::Number(number) => graph.constant(*number).into(),
            Term::Vector(vector) => Triple::constant(graph, *vector).into(),
            Term::Flag(flag) => Parts::flag(graph.constant(f32::from(*flag))),
            Term::Variable(variable) => self.variable(*variable),
            Term::Parameter(index) => {
                let change = if self.names.keyed[*index] { Change::Keyed } else { Change::Never };
                match self.is_birth() {
                    true => graph.leaf(Leaf::AtBirth(*index), PARAMETERS, change).into(),
                    false => graph.input(Input::Parameter(*index), change).into(),
                }
            }
            Term::Node(index) => self.located(|this| this.node(Some(*index))).into(),
            Term::Parent(name) if self.stage != Stage::Link => {
                let index = self.names.shared_index(name);
                self.import(Import::Attribute(index), self.names.shared[index].1)
            }
            Term::Attribute(name) | Term::Parent(name) => {
                self.attribute(name).unwrap_or(graph.constant(0.0).into())
            }
            Term::Chance(name) => {
                let (id, channel) = self.draw(name, 0);
                graph.chance(id, channel).into()
            }
            Term::Between(name) => Parts::new(arguments[0].kind.max(arguments[1].kind), |part| {
                let (id, channel) = self.draw(name, part);
                graph.random(id, channel, arguments[0].of[part], arguments[1].of[part])
            }),
            Term::Direction(name) => {
                // It takes two channels of an id, which must differ for each channel that a name can have.
                let id = match self.draw(name, 0) {
                    (id, Channel::Tilt) => id,
                    (id, channel) => id.and(Function::Rehash, graph.integer(channel.multiplier())),
                };
                Triple::any_direction(id, Channel::Tilt, Channel::Azimuth).into()
            }
            Term::Curve(curve) => graph.curve(curve, arguments[0].number()).into(),
            Term::Gradient(curve) => Triple(graph.gradient(curve, arguments[0].number())).into(),
            Term::Call(function) => self.call(*function, arguments),
        }
    }

    pub fn attribute(&self, name: &str) -> Option<Parts<'a>> {
        Some(self.attributes[self.names.attributes[self.index].iter().position(|it| it.name == name)?])
    }

    /// The id and the channel of one part of a draw. The parts of a draw whose name starts with a star differ.
    fn draw(&self, name: &str, part: usize) -> (Val<'a>, Channel) {
        let (channel, salt) = Channel::named(name.strip_prefix('*').unwrap_or(name));
        let own = (part > 0 && name.starts_with('*')).then_some(part as u32);
        let rehash = |id: Val<'a>, salt| id.and(Function::Rehash, self.graph.integer(salt));
        (salt.into_iter().chain(own).fold(self.graph.column(Column::ID), rehash), channel)
    }

    pub fn import(&self, import: Import, kind: Type) -> Parts<'a> {
        let range = if import == Import::Normal { SIGNED_UNIT } else { STATE };
        Parts::new(kind, |part| self.graph.leaf(Leaf::Import(import, part), range, Change::Never))
    }

    pub fn life_fraction(&self) -> Val<'a> {
        match self.age.as_constant() {
            Some(_) => self.age,
            None => self.fraction.unwrap_or_else(|| self.age.and(Function::LifeFraction, self.life)),
        }
    }

    /// One column of the kernel's own state.
    pub fn state(&self, attribute: Attribute, part: usize) -> Val<'a> {
        let (range, change) = match attribute {
            Attribute::Number => (Interval::ANY, Change::Never),
            Attribute::Scale => (Interval::new(0.0, 2.0 * MAX_STATE), Change::Never),
            _ => (Interval::new(-2.0 * MAX_STATE, 2.0 * MAX_STATE), Change::Always),
        };
        self.graph.leaf(Leaf::State(attribute, part), range, change)
    }

    pub fn variable(&self, variable: Variable) -> Parts<'a> {
        let (graph, pool, is_own) = (self.graph, self.pool, self.stage == Stage::Link);
        let launched = |index, range| graph.leaf(Leaf::Launched(index), range, Change::Never);
        let imported = |import| self.import(import, Type::Vector).vector();
        let look = || Self { stage: Stage::Look, ..self.clone() };
        match variable {
            Variable::Time if self.is_birth() => {
                (graph.input(Input::Time, Change::Always) - graph.seconds(Temp::STEP)).into()
            }
            Variable::Time => graph.input(Input::Time, Change::Always).into(),
            Variable::Timeline => {
                let (now, effect) =
                    (graph.input(Input::Timeline { period: Ticks::MAX }, Change::Always), self.names.effect);
                match now - graph.seconds(Temp::STEP) {
                    _ if !self.is_birth() => now.into(),
                    then if effect.looping => then.with(Function::Rem, effect.duration).into(),
                    then => then.into(),
                }
            }
            // A ribbon's expressions are tabulated, with `u` in the place of the time.
            Variable::U => graph.input(Input::Time, Change::Always).with(Function::Min, 1.0).into(),
            Variable::Dt => self.dt.into(),
            Variable::Up => self
                .direction(Triple::constant(graph, unit_axis(self.names.effect.authored_axes().up)))
                .into(),
            Variable::Camera => self.located(|this| this.input3(Input3::Camera, Change::Always)).into(),
            Variable::InstanceScale => graph.input(Input::Scale, Change::Never).into(),
            Variable::Ambient => Triple(graph.input3(Input3::Ambient, Change::Never)).into(),
            Variable::Age => self.age.into(),
            Variable::Life => self.life.then(Function::Abs).with(Function::Limit, MAX_STATE).into(),
            Variable::T => self.life_fraction().into(),
            Variable::Position | Variable::ShapePoint => self.position.into(),
            Variable::Velocity => self.velocity.into(),
            Variable::Speed => self.velocity.length().into(),
            Variable::Index => self.state(Attribute::Number, 0).then(Function::Count).into(),
            Variable::BirthScale if pool.space == Space::Local => graph.constant(1.0).into(),
            Variable::BirthScale => self.state(Attribute::Scale, 0).into(),
            Variable::ApparentVelocity => Parts::new(Type::Vector, |axis| match self.velocity.0[axis] {
                own if axis < 2 && shows_drift(pool) => {
                    (own + self.state(Attribute::Drift, axis)).with(Function::Limit, MAX_STATE)
                }
                own => own,
            }),
            Variable::Heading => self.state(Attribute::Heading, 0).into(),
            Variable::ShapeNormal => {
                self.normal.unwrap_or_else(|| Triple(LAUNCHED.0.map(|it| launched(it, SIGNED_UNIT)))).into()
            }
            Variable::EmitterAngle if pool.space == Space::Local => graph.constant(0.0).into(),
            Variable::EmitterAngle => launched(LAUNCHED.1, ANGLES).into(),
            Variable::LaunchAngle => launched(LAUNCHED.2, ANGLES).into(),
            Variable::ParentPosition if is_own => self.position.into(),
            Variable::ParentPosition => self.point(imported(Import::Position)).into(),
            Variable::ParentVelocity if is_own => self.velocity.into(),
            Variable::ParentVelocity => self.direction(imported(Import::Velocity)).into(),
            Variable::ParentColor if is_own => look().color(),
            Variable::ParentColor => self.import(Import::Color, Type::Color),
            Variable::ParentSize if is_own => look().number(&pool.look.size).into(),
            Variable::ParentSize => self.import(Import::Size, Type::Number),
            Variable::HitNormal if self.is_birth() => self.direction(imported(Import::Normal)).into(),
            Variable::HitNormal if pool.colliders.is_empty() && pool.surfaces.is_empty() => {
                Triple::constant(graph, Vec3::ZERO).into()
            }
            Variable::HitNormal => {
                Parts::new(Type::Vector, |axis| graph.leaf(Leaf::Hit(axis), SIGNED_UNIT, Change::Always))
            }
        }
    }

    /// The look's colour, with its alpha.
    pub fn color(&self) -> Parts<'a> {
        let [r, g, b, a] = self.value(&self.pool.look.color.0).of;
        Parts { kind: Type::Color, of: [r, g, b, a * self.number(&self.pool.look.alpha)] }
    }

    /// A vector of the pool's space, in the emitter's frame if this is a launch.
    fn direction(&self, vector: Triple<'a>) -> Triple<'a> {
        let Some((node, _)) = self.emitter.filter(|_| self.pool.space != Space::Local) else { return vector };
        vector.along([0, 1, 2].map(|axis| self.input3(Input3::AxisInNode(node, axis), Change::Never)))
    }

    /// Likewise a point. An emitter stands in the middle of a ribbon between nodes, or else at a parent that fires it.
    fn point(&self, point: Triple<'a>) -> Triple<'a> {
        let Some((node, is_fired)) = self.emitter else { return point };
        if let Some([base, tip]) = self.ends() {
            return self.direction(point - (base + tip) * self.graph.constant(0.5));
        }
        let mut origin = self.node(node);
        if is_fired {
            let has_parent = self.import(Import::Parent, Type::Flag).number();
            origin = Triple::select(has_parent, self.import(Import::Position, Type::Vector).vector(), origin);
        }
        self.direction(point - origin)
    }

    pub fn input3(&self, input: Input3, change: Change) -> Triple<'a> {
        Triple(if self.is_at_start { self.graph.start3(input) } else { self.graph.input3(input, change) })
    }

    fn node(&self, node: Option<usize>) -> Triple<'a> {
        self.input3(Input3::Node(node), Change::Always)
    }

    /// A point that is `read` in the pool's space, as this stage sees it.
    pub fn located(&self, read: impl Fn(&Self) -> Triple<'a>) -> Triple<'a> {
        self.at_instant(|this| this.point(read(this)))
    }

    /// What is `read` of nodes and frames. A birth gets it as of its own instant, between the sub-step's two ends.
    fn at_instant(&self, read: impl Fn(&Self) -> Triple<'a>) -> Triple<'a> {
        let (graph, end) = (self.graph, read(self));
        if !self.is_birth() {
            return end;
        }
        let step = graph.input(Input::Step, Change::Always);
        let back = graph.call(Function::Progress, [graph.seconds(Temp::STEP), graph.constant(0.0), step]);
        let start = read(&Self { is_at_start: true, ..self.clone() });
        end.zip(start, |end, start| graph.call(Function::Lerp, [end, start, back]))
    }

    /// The base and the tip, if the pool is a ribbon between two nodes.
    fn ends(&self) -> Option<[Triple<'a>; 2]> {
        Some(self.pool.draw.between()?.map(|node| self.node(Some(node))))
    }

    /// For a newborn in such a pool: the middle of the two, and the way from the base to the tip.
    pub fn line(&self) -> Option<[Triple<'a>; 2]> {
        let [base, tip] = self.pool.draw.between()?.map(|node| self.at_instant(|this| this.node(Some(node))));
        Some([(base + tip) * self.graph.constant(0.5), tip - base])
    }
}

/// Whether a pool has drift or wind that counts toward its particles' heading.
pub(crate) fn shows_drift(pool: &Pool) -> bool {
    pool.wind != 0.0 || pool.drift.as_ref().is_some_and(|drift| !drift.keeps_heading)
}
