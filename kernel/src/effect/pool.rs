//! Particles that share behaviour and look.

use alloc::{string::String, vec::Vec};

use glam::Vec3;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Assignment, Collider, Draw, Drift, Expr, Guide, Look, Sink, Surface};

/// A kind of particle: how it moves and looks. Each pool is one set of columns.
///
/// # A sub-step
///
/// A particle goes through the `custom` modules, is accelerated by gravity and `step.force`, slowed by `drag`,
/// and moved: by its velocity, by `drift` and by the `wind`. That move is swept against `colliders`,
/// `surfaces` and `sink`. Then `offset` and `wrap` act on its position. Each field of [`step`](Step) says where it comes in.
///
/// # Beats
///
/// What an engine with a fixed step would do in each step happens here at each beat of the instance's clock,
/// whatever the frame rate. A beat is 1/60 s, or the effect's [`engine_step`](super::Effect::engine_step).
///
/// # Fields that go together
///
/// | Subject | Rule |
/// |---|---|
/// | Room | `capacity` stands as it is. Without it, the compiler works one out, the host's requests may grow it, and `capacity_limit` caps both. A `family` shares the room. |
/// | Life | `step.life` takes the place of `life`. `expiry` matters only where a life ends. Unless it is [`Expiry::Die`], nothing dies of age, so a steady stream needs a capacity. |
/// | Place | `space` ties the pool to `node`, and the emitters of a local pool must stand in that node. In world space, `node` is only the middle of a `drift`, the origin that `custom` modules see, and what [`Draw::ranks_by_y`] reads. |
/// | Guides | A `guide` sets the position outright, so the compiler refuses it beside `gravity`, `drag`, `step.force`, `step.velocity`, `step.position`, `drift`, `wind`, `colliders`, `surfaces` or `sink`. A [`Guide::Bolt`] needs an emitter with a [kept count](super::Emitter::keep). |
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Pool {
    /// The name by which a text and tools call the pool.
    pub name: String,
    /// Most live particles in one instance. With `None` it is worked out from the emitters.
    pub capacity: Option<u32>,
    /// Caps the capacity that is worked out without a `capacity`, even if nothing else limits it.
    pub capacity_limit: Option<u32>,
    /// Pools of one family share their room: none takes a birth while they have as many particles
    /// between them as its capacity. A particle that a link moves is always taken if it fits.
    pub family: Option<u32>,
    /// The frame that the particles live in. In world space, `colliders` are in the instance's
    /// frame and waves are placed where it started, unless the effect is [`pinned`](super::Effect::pinned).
    pub space: Space,
    /// Index of the node that `space` is tied to.
    pub node: Option<usize>,
    /// Seconds from birth to death, at least a microsecond. With `None`, particles never die of age.
    pub life: Option<Expr>,
    /// What happens at the end of a life.
    pub expiry: Expiry,
    /// Whether a stopped instance removes these particles whenever they would never die of age.
    pub ends_with_emission: bool,
    /// Acceleration in units a second squared, along the world's axes in every space.
    pub gravity: Expr<Vec3>,
    /// Air resistance, as a rate a second of at least 0. Velocity decays as e^(−`drag` × seconds).
    pub drag: Expr,
    /// Whether the terminal speed is that of an engine which adds a [beat](#beats)'s whole acceleration
    /// before its drag, and so a little lower. If not, the two act together, exactly.
    pub drags_last: bool,
    /// Whether a particle feels no gravity, force or drag until its first [beat](#beats), as in some engines.
    pub starts_unforced: bool,
    /// What is set at a birth, in order: `position`, `velocity` or `life`. Any other name declares an attribute, which is
    /// a value that each particle keeps, and a column that the host can read.
    pub birth: Vec<Assignment>,
    /// What is worked out in each sub-step.
    pub step: Step,
    /// Movement besides the velocity's.
    pub drift: Option<Drift>,
    /// The fraction of the host's [wind](crate::Environment::wind), and of blasts, that moves the particles.
    /// It never enters their velocity.
    pub wind: Expr,
    /// An oscillation: an offset on the position, in units, that forces and colliders do not see.
    pub offset: Expr<Vec3>,
    /// The size in units of a box around the camera, along the pool's axes. A particle that leaves by one side
    /// comes in by the other. An axis with a size of 0 does not wrap.
    pub wrap: Vec3,
    /// Places the particles instead of moving them.
    pub guide: Option<Guide>,
    /// The game's own [modules](crate::Module), in the order in which they run.
    pub custom: Vec<Custom>,
    /// The effect's own solids. A particle hits them in the order in which it reaches them.
    pub colliders: Vec<Collider>,
    /// What particles run into in the host's world.
    pub surfaces: Vec<Surface>,
    /// The most hits that `surfaces` [report](Surface::reports) in a [beat](#beats). `None` is no limit.
    pub hits_per_beat: Option<u32>,
    /// A ball in which particles die.
    pub sink: Option<Sink>,
    /// Size, angle, colour and flipbook frame.
    pub look: Look,
    /// How a renderer shows the particles.
    pub draw: Draw,
}

impl Default for Pool {
    /// White world-space sprites of size 1 that drift for a second.
    fn default() -> Self {
        Self {
            name: String::new(),
            capacity: None,
            capacity_limit: None,
            family: None,
            space: Space::World,
            node: None,
            life: Some(1.0.into()),
            expiry: Expiry::Die,
            ends_with_emission: false,
            gravity: Vec3::ZERO.into(),
            drag: 0.0.into(),
            drags_last: false,
            starts_unforced: false,
            birth: Vec::new(),
            step: Step::default(),
            drift: None,
            wind: 0.0.into(),
            offset: Vec3::ZERO.into(),
            wrap: Vec3::ZERO,
            guide: None,
            custom: Vec::new(),
            colliders: Vec::new(),
            surfaces: Vec::new(),
            hits_per_beat: None,
            sink: None,
            look: Look::default(),
            draw: Draw::default(),
        }
    }
}

/// The expressions of a sub-step, in the order in which they are worked out.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Step {
    /// One life in seconds for all the pool's particles, so that a change acts on live ones. While it is negative they never expire.
    pub life: Option<Expr>,
    /// An acceleration in the pool's space, in units a second squared. It is read in the middle of the sub-step.
    pub force: Expr<Vec3>,
    /// The new velocity in units a second, after forces and drag. The particle moves with it.
    pub velocity: Option<Expr<Vec3>>,
    /// The new position in units, after the move. Collisions stop the particle on its way there.
    pub position: Option<Expr<Vec3>>,
    /// New values for attributes, after collisions and in order.
    pub attributes: Vec<Assignment>,
    /// Whether the particle dies now. Links see that as a death of age.
    pub kill: Expr<bool>,
}

impl Default for Step {
    /// A step that changes nothing.
    fn default() -> Self {
        let (force, kill) = (Vec3::ZERO.into(), false.into());
        Self { life: None, force, velocity: None, position: None, attributes: Vec::new(), kill }
    }
}

/// The frame that a pool is simulated in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Space {
    /// The emitter's frame acts once, at birth, on position and velocity.
    #[default]
    World,
    /// The frame of the pool's node acts when drawing, on positions and sizes alike.
    Local,
    /// Like world space, but the origin moves with the pool's node.
    Following,
}

/// What happens when a particle's age reaches its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Expiry {
    /// The particle dies.
    Die,
    /// The particle goes on moving and ageing at a life fraction of 1.
    Hold,
    /// The particle's age goes back to 0.
    Repeat,
    /// The particle stops moving and ageing, and stays drawn. It no longer keeps its instance from finishing.
    Freeze,
}

/// Names a module that the host may [supply](crate::CompileOptions::modules). Without one it does nothing.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Custom {
    /// The module's type.
    pub kind: String,
    /// The module's settings, in a form that it knows.
    pub data: String,
}

impl Custom {
    /// A module of type `kind` with these settings.
    pub fn new(kind: impl Into<String>, data: impl Into<String>) -> Self {
        Self { kind: kind.into(), data: data.into() }
    }
}
