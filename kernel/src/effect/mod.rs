//! The editable description of an effect: plain data, which importers fill in.
//!
//! An [`Effect`] is three tables. [`Emitter`]s say when and where particles appear, [`Pool`]s say
//! how they move and look, and [`Link`]s say what particles set off. An effect that is animated
//! also has [`Node`]s and [`Parameter`]s, which [`Clip`]s key. Their numbers are [`Expr`]essions.
//! Rows name each other by index. Times
//! are in seconds, angles in radians and lengths in the effect's own [`Axes`].
//!
//! Most types here may gain fields, so make one with its constructor or `default`, and then set what differs.
//! A [`Shape`] or a [`Solid`] is written out in full: their variants are geometric figures, and never grow.
//!
//! With the `serde` feature, the names of fields and variants are those of stored files. A field that is added later is
//! marked `serde(default)`, and its default is `None`, `false`, the number 0 or empty: old files then open whole, and old
//! effects keep their fingerprints. An [`Expr`] of 0 is none of those, so a later field of that type has to be an `Option`.

mod axes;
mod clip;
mod collider;
mod curve;
mod draw;
mod emitter;
mod expr;
#[cfg(feature = "serde")]
pub(crate) mod fingerprint;

mod link;
mod look;
mod material;
mod pool;
mod ribbon;
mod shape;
mod steering;
pub(crate) mod validate;

use alloc::{string::String, vec::Vec};

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

pub(crate) use axes::Basis;
pub use axes::{Authored, Axes, Handedness, Units};
pub use clip::{Clip, Cue, Node, Parameter, Track};
pub use collider::{Approach, Collider, Obstruction, Rebound, Response, Solid, Surface};
pub use curve::{Curve, Key, Repeat, Segment};
pub use draw::{Cell, Draw, Facing, Geometry, Mesh, MeshPart, Model, Order, Sprite, Trail};
pub use emitter::{Blast, Burst, Cycle, Emitter, SignalBurst};
pub use expr::{
    Assignment, Expr, Fault, Formula, FormulaError, Function, Numeric, Site, Stage, Term, Type, Variable,
};
pub(crate) use expr::{Declarations, chain, declared, split};
#[cfg(feature = "serde")]
#[doc(hidden)]
pub use fingerprint::word_of as fingerprint_of;
pub use link::{Action, Link, Trigger};
pub use look::{FirstFrame, Flipbook, FrameRate, Look, Playback};
pub use material::{Blend, ColorSpace, Detail, Erosion, Filter, Material, Texture, Wrap};
pub use pool::{Custom, Expiry, Pool, Space, Step};
pub use ribbon::{Ribbon, RibbonPath};
pub use shape::{Direction, Shape, Span};
pub use steering::{Bezier, Bolt, Drift, Guide, Sink};

pub use crate::base::Interval;

/// A whole effect. Start from [`Effect::default`] and set what differs.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Effect {
    /// A label for tools.
    pub name: String,
    /// The coordinate system of the effect's world.
    pub axes: Axes,
    /// The axes that the tables are written in, if they differ from `axes`. A [conversion](Effect::convert) sets this.
    pub authored: Option<Authored>,
    /// The colour space of the effect's colours.
    pub color_space: ColorSpace,
    /// Length of the timeline, in seconds.
    pub duration: f32,
    /// Whether the timeline repeats. If not, rates stop at `duration` and bursts fire once.
    pub looping: bool,
    /// Seconds that an instance has already run when it first appears.
    pub prewarm: f32,
    /// Seconds in one step of the prewarm, in place of the [host's](crate::Config::prewarm_step).
    pub prewarm_step: Option<f32>,
    /// Longest sub-step, in seconds. A longer step is cut into equal parts. Motion that cannot be solved
    /// exactly, such as that with contacts or varying forces, takes parts of up to 0.02 s, or of 0.4 of this
    /// if that is more.
    pub max_substep: f32,
    /// Seconds in the step of the engine that the effect was made for, if that moves particles with the
    /// velocity from the end of each step. They then take that engine's paths at any frame rate, in place of
    /// the exact ones. It is also the effect's [beat](Pool#beats).
    pub engine_step: Option<f32>,
    /// Whether the colliders, waves and `placed` points of its pools in world space are at the world's
    /// coordinates. If not, they are placed with the instance.
    pub pinned: bool,
    /// The time scale, which multiplies the length of each step, but not the prewarm. At least 0.
    pub speed: f32,
    /// The seed of instances that the host spawns without one. With `None` the world picks. With
    /// one, a restart repeats the same ids and random draws, except in pools of
    /// carriers, chains, or particles that take turns.
    pub seed: Option<u64>,
    /// Whether an instance stands still while the host [reports](crate::World::set_visible) it unseen.
    pub pauses_unseen: bool,
    /// Whether the author wants the effect simulated on a GPU. The host decides.
    pub prefers_gpu: bool,
    /// The [fingerprint](Effect::fingerprint) of an earlier form of this effect. A save that played that one finds this one.
    pub replaces: Option<u64>,
    /// When and where particles appear.
    pub emitters: Vec<Emitter>,
    /// How particles move and look.
    pub pools: Vec<Pool>,
    /// What particles set off.
    pub links: Vec<Link>,
    /// Named places within the instance, each after its parent.
    pub nodes: Vec<Node>,
    /// The numbers that the host and clips can change, and expressions read.
    pub parameters: Vec<Parameter>,
    /// The names of the signals that cues, links and the host raise.
    pub signals: Vec<String>,
    /// Animations of the nodes and parameters.
    pub clips: Vec<Clip>,
    /// Indices of the clips that an instance plays from its start, each when the one before it has ended.
    pub opening: Vec<usize>,
    /// Index of the clip that a [stopped](crate::World::stop) instance plays once before its emission ends.
    pub closing: Option<usize>,
    /// Names and values that only the host reads.
    pub properties: Vec<(String, String)>,
    /// The images that materials name. The host loads their pixels.
    pub textures: Vec<Texture>,
    /// The meshes that models and shapes name.
    pub meshes: Vec<Mesh>,
}

impl Default for Effect {
    /// An empty 3D effect that loops every second.
    fn default() -> Self {
        Self {
            name: String::new(),
            axes: Axes::Y_UP,
            authored: None,
            color_space: ColorSpace::Linear,
            duration: 1.0,
            looping: true,
            prewarm: 0.0,
            prewarm_step: None,
            max_substep: 0.05,
            engine_step: None,
            pinned: false,
            speed: 1.0,
            seed: None,
            pauses_unseen: false,
            prefers_gpu: false,
            replaces: None,
            emitters: Vec::new(),
            pools: Vec::new(),
            links: Vec::new(),
            nodes: Vec::new(),
            parameters: Vec::new(),
            signals: Vec::new(),
            clips: Vec::new(),
            opening: Vec::new(),
            closing: None,
            properties: Vec::new(),
            textures: Vec::new(),
            meshes: Vec::new(),
        }
    }
}

impl Effect {
    /// The index of the first node with this name.
    pub fn node(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }

    /// The index of the first parameter with this name.
    pub fn parameter(&self, name: &str) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.name == name)
    }

    /// The indices of the number, the vector or the colour among the parameters that has this name.
    pub fn parameter_parts(&self, name: &str) -> Option<core::ops::Range<usize>> {
        Parameter::SUFFIXES.into_iter().find_map(|suffixes| {
            let is_part =
                |(known, suffix): (&Parameter, &&str)| known.name.strip_suffix(suffix) == Some(name);
            let first = self
                .parameters
                .windows(suffixes.len())
                .position(|row| row.iter().zip(suffixes).all(is_part))?;
            Some(first..first + suffixes.len())
        })
    }

    /// The index of the first signal with this name.
    pub fn signal(&self, name: &str) -> Option<usize> {
        self.signals.iter().position(|signal| signal == name)
    }

    /// The index of the first clip with this name.
    pub fn clip(&self, name: &str) -> Option<usize> {
        self.clips.iter().position(|clip| clip.name == name)
    }

    /// For each pool, how many of its own seconds pass in one of the effect's. That is its emitters'
    /// [time scale](Emitter::time_scale), or with no emitter that of a pool which moves particles to it, or else 1.
    pub fn time_scales(&self) -> Vec<f32> {
        let mut scales = alloc::vec![None; self.pools.len()];
        for emitter in &self.emitters {
            scales.get_mut(emitter.pool).into_iter().for_each(|scale| *scale = Some(emitter.time_scale));
        }
        while let Some((pool, scale)) = self.links.iter().find_map(|link| match link.action {
            Action::Move { pool, .. } if scales.get(pool) == Some(&None) => {
                Some((pool, (*scales.get(link.pool)?)?))
            }
            _ => None,
        }) {
            scales[pool] = Some(scale);
        }
        scales.into_iter().map(|scale| scale.unwrap_or(1.0)).collect()
    }

    /// The value of the first property with this name.
    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }
}
