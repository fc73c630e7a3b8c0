//! One system on its way to a pool and an emitter. Each of Unity's modules adds its part from a file of its own.

use emberlane::{
    effect::{Assignment, Cycle, Emitter, Expr, Node, Pool, Space, Term, Variable},
    glam::{Vec3, Vec4},
    limits::MIN_SECONDS,
};

use super::{
    children::Parent,
    frame::Frame,
    min_max::{Color, MinMax},
    tidy::{folded, rounded},
    twins::Twin,
};
use crate::{LOST, Project, Scene, System, Value};

/// Seconds by which a system's clock is put ahead, so that what is due at the start of a cycle or a step is not taken
/// for the end of the last.
pub(super) const CLOCK_LEAD: f32 = 0.001;

/// The modules that need what only Unity's scene or shaders have.
const UNSUPPORTED: [(&str, &str); 3] = [
    ("ExternalForcesModule", "external forces are left out, as they are the scene's"),
    ("TriggerModule", "triggers are left out, as their volumes are the scene's"),
    ("CustomDataModule", "custom data is left out, as only its own shader reads it"),
];

/// What makes a system emit.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Its own clock.
    Own,
    /// Only the host.
    Idle,
    /// Each particle of its parent, while that lives. Its pool gets the births of its rates, of its bursts, or of both.
    Carried { rates: bool, bursts: bool },
    /// An event in the life of a particle of its parent.
    Fired,
}

pub(super) struct Builder<'a> {
    pub scene: &'a Scene,
    pub system: &'a System,
    /// The `InitialModule`.
    pub main: Value<'a>,
    pub role: Role,
    pub parent: Option<Parent>,
    pub frame: Frame,
    pub cycle: Cycle,
    pub pool: Pool,
    pub emitter: Emitter,
    pub twins: Vec<Twin>,
    /// The material's place in Unity's order of drawing.
    pub queue: i32,
    /// The share of its life that a particle has lived, which is the kernel's `t` unless a module bends it.
    pub t: Expr,
    /// Whether a particle is kept, if the emitter makes more than are wanted.
    pub is_wanted: Option<Expr<bool>>,
    /// The seconds of the longest life, and of the mean one.
    pub lives: [f32; 2],
    /// The seconds in which its rates and bursts would reach the cap, if no particle died.
    pub fill_time: f32,
    /// Metres a second that few particles exceed.
    pub top_speed: f32,
    /// What is added to the velocity at a birth, in the pool's space.
    pub kicks: Vec<Expr<Vec3>>,
    /// The particle's size before any scale.
    pub size: [Expr; 3],
    /// The particle's colour before its material's.
    pub color: Color,
    /// The factor on that colour in the pool's look.
    pub tint: Vec4,
    /// About the radians by which the particle is turned about Z.
    pub angle: Expr,
}

impl<'a> Builder<'a> {
    pub fn build(
        (scene, system): (&'a Scene, &'a System),
        (role, parent): (Role, Option<Parent>),
        nodes: &mut Vec<Node>,
        project: &mut Project<'_, '_>,
    ) -> Self {
        let fields = system.fields();
        let duration = parent.and_then(|it| it.duration).unwrap_or(fields.get("lengthInSec").number_or(5.0));
        let mut this = Self {
            scene,
            system,
            main: fields.get("InitialModule"),
            role,
            parent,
            frame: Frame::of(system, nodes),
            cycle: Cycle::new(rounded(duration).max(MIN_SECONDS), fields.get("looping").flag()),
            pool: Pool::default(),
            emitter: Emitter::new(0),
            twins: Vec::new(),
            queue: 0,
            t: Expr::t(),
            is_wanted: None,
            lives: [0.0; 2],
            fill_time: 0.0,
            top_speed: 0.0,
            kicks: Vec::new(),
            size: [1.0, 1.0, 1.0].map(Expr::from),
            color: Color::constant(Vec4::ONE),
            tint: Vec4::ONE,
            angle: 0.0.into(),
        };
        this.pool.name.clone_from(&system.name);
        this.emitter.node = this.frame.node;
        if this.frame.is_local {
            (this.pool.space, this.pool.node) = (Space::Local, this.frame.node);
        }
        this.add_emission(project);
        this.add_life(project);
        this.add_launch(project);
        this.add_size();
        this.add_color(project);
        this.add_motion();
        this.add_collision(project);
        this.add_drawing(nodes, project);
        for (module, loss) in UNSUPPORTED {
            system.module(module).into_iter().for_each(|module| this.lose(project, module, loss));
        }
        this
    }

    /// Warns that something of the system does not carry over.
    pub fn lose(&self, project: &mut Project<'_, '_>, at: Value<'_>, loss: &str) {
        project.warn(at, LOST, format_args!("in `{}`, {loss}", self.system.name));
    }

    pub fn prewarms(&self) -> bool {
        self.role == Role::Own && self.cycle.looping && self.system.fields().get("prewarm").flag()
    }

    /// The system's own seconds. Those of a carried one can be read only at a birth.
    pub fn clock(&self) -> Expr {
        let is_carried = matches!(self.role, Role::Carried { .. });
        (if is_carried { Expr::parent("elapsed") } else { Expr::time() }) - self.cycle.delay
    }

    /// The share of its cycle that the system has run.
    pub fn phase(&self) -> Expr {
        let duration = self.cycle.duration;
        match self.role {
            Role::Fired | Role::Idle => 0.0.into(),
            _ if self.parent.is_some_and(|it| it.duration.is_some()) => Expr::parent("spent"),
            _ if !self.cycle.looping => self.clock() / duration,
            _ if self.emitter.bursts.is_empty() => (self.clock() / duration).fract(),
            _ => ((self.clock() + CLOCK_LEAD) / duration).fract(),
        }
    }

    /// A number of the main module, which runs over the system's cycle.
    pub fn start(&self, key: &str, default: f32, draw: &str) -> Expr {
        MinMax::read(self.main.get(key), default).at(&self.phase(), draw)
    }

    /// Declares an attribute, and returns what reads it.
    pub fn declare<T>(&mut self, name: &str, value: Expr<T>) -> Expr<T> {
        if self.pool.birth.iter().all(|known| known.name != name) {
            self.pool.birth.push(Assignment::new(name, value));
        }
        Expr::attribute(name)
    }

    /// Sets an attribute in each sub-step.
    pub fn update<T>(&mut self, name: &str, value: Expr<T>) {
        if self.pool.step.attributes.iter().all(|known| known.name != name) {
            self.pool.step.attributes.push(Assignment::new(name, value));
        }
    }

    /// A value as it was at the particle's birth. It takes an attribute only if it reads the time or the parent.
    pub fn kept<T>(&mut self, name: &str, value: Expr<T>) -> Expr<T> {
        use Variable::{ParentColor, ParentVelocity, Time};
        let passes = |term: &Term| {
            matches!(term, Term::Parent(_) | Term::Variable(Time | ParentColor | ParentVelocity))
        };
        let value = folded(value);
        if value.0.iter().any(passes) { self.declare(name, value) } else { value }
    }

    /// Likewise for three numbers, which share one attribute.
    pub fn kept3(&mut self, name: &str, parts: [Expr; 3]) -> [Expr; 3] {
        let [x, y, z] = parts.clone();
        match self.kept(name, Expr::vec(x, y, z)) {
            whole if whole == Expr::attribute(name) => [whole.clone().x(), whole.clone().y(), whole.z()],
            _ => parts,
        }
    }

    /// The place of the particle's speed within a module's range, from 0 to 1.
    pub fn share_of_speed(&self, range: Value<'_>) -> Expr {
        let scale = self.frame.speed_scale();
        let [low, high] = [range.get("x").number_or(0.0), range.get("y").number_or(1.0)];
        Expr::speed().remap(low * scale, high * scale, 0.0, 1.0)
    }

    /// A vector of three of a module's numbers over the particle's life.
    pub fn over_life(&self, parts: &[MinMax; 3], draw: &str) -> Expr<Vec3> {
        let [x, y, z] =
            [0, 1, 2].map(|axis| parts[axis].at(&self.t, &format!("{draw}{}", ["x", "y", "z"][axis])));
        folded(Expr::vec(x, y, z))
    }
}
