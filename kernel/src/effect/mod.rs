//! The editable description of an effect: plain data, which importers fill in.
//!
//! An [`Effect`] is three tables. [`Emitter`]s say when and where particles appear, [`Pool`]s say
//! how they move and look, and [`Link`]s fire emitters from particles. Rows name each other by
//! index. Times are in seconds, angles in radians and lengths in the effect's own [`Axes`].

mod axes;
mod collider;
mod curve;
mod draw;
mod emitter;
mod force;
mod link;
mod look;
mod pool;

use alloc::{string::String, vec::Vec};

pub use axes::{Axes, Handedness, Units};
pub use collider::{Collider, Response, Solid};
pub use curve::{Curve, Domain, Interval, Key, Repeat, Segment};
pub use draw::{
    Blend, ColorSpace, Draw, Facing, Filter, Geometry, Material, Mesh, Model, Order, Sprite, Texture, Trail,
    Wrap,
};
pub use emitter::{Burst, Direction, Emitter, Shape};
pub use force::{Attractor, Force, Waves};
pub use link::{Action, Link, Trigger};
pub use look::{Flipbook, Look, Playback};
pub use pool::{Pool, Space};

/// A whole effect. Start from [`Effect::default`] and set what differs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// A label for tools.
    pub name: String,
    /// What the effect's coordinates mean.
    pub axes: Axes,
    /// What its colours mean.
    pub color_space: ColorSpace,
    /// Length of the timeline, in seconds.
    pub duration: f32,
    /// Whether the timeline repeats. If not, rates stop at `duration` and bursts fire once.
    pub looping: bool,
    /// Seconds that an instance has already run when it first appears.
    pub prewarm: f32,
    /// Longest sub-step, in seconds. A longer step is cut into equal parts.
    pub max_substep: f32,
    /// The author would like this simulated on a GPU. The kernel only passes the wish on.
    pub prefers_gpu: bool,
    /// When and where particles appear.
    pub emitters: Vec<Emitter>,
    /// How particles move and look.
    pub pools: Vec<Pool>,
    /// What particles set off.
    pub links: Vec<Link>,
    /// The images that materials name. The kernel never reads pixels.
    pub textures: Vec<Texture>,
    /// The meshes that models name.
    pub meshes: Vec<Mesh>,
}

impl Default for Effect {
    /// An empty 3D effect that loops every second.
    fn default() -> Self {
        Self {
            name: String::new(),
            axes: Axes::Y_UP,
            color_space: ColorSpace::Linear,
            duration: 1.0,
            looping: true,
            prewarm: 0.0,
            max_substep: 0.05,
            prefers_gpu: false,
            emitters: Vec::new(),
            pools: Vec::new(),
            links: Vec::new(),
            textures: Vec::new(),
            meshes: Vec::new(),
        }
    }
}
