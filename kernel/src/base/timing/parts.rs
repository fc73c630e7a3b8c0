//! The parts of a step that are timed.

/// One of the three parts of each sub-step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// On the calling thread: making the jobs, and the clocks, clips and sharing out of births that no job does.
    Plan,
    /// On any thread: the whole sub-step of some small instances, or the particles of a run of pages.
    Job,
    /// On the calling thread: events, and the links and births that waited for deaths that no job does.
    Links,
}

/// A kind of work on a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pass {
    /// Advancing instances' clocks, clips and nodes. It is all charged to an effect's first pool.
    Plan,
    /// Spreading each instance's parameters, phases and places over its lanes.
    Inputs,
    /// Initialising new particles. Their first move counts with that of the older ones.
    Births,
    /// The host's [modules](crate::Module), and logging carriers' moves and hits for links.
    Custom,
    /// Attractors and noise.
    Forces,
    /// Gravity, drag, moving and ageing.
    Integrate,
    /// Drift, wind, oscillations, guides, wrapping, and streaks' tails.
    Steering,
    /// The effect's own colliders, and its sink.
    Colliders,
    /// The ground and the host's scenery, its collision query included.
    Surfaces,
    /// Sampling trails.
    Trails,
    /// Filling the holes that the dead leave.
    Deaths,
    /// Size, angle, colour and frame.
    Look,
    /// Boxes around the particles.
    Bounds,
    /// Acting on births and deaths, and moving followers. It is all charged to an effect's first pool.
    Links,
}

#[cfg(feature = "profiling")]
impl Phase {
    /// Every phase, in the order in which they run.
    pub const ALL: &[Self] = &[Self::Plan, Self::Job, Self::Links];

    /// The phase's name, in lower case.
    pub const fn name(self) -> &'static str {
        ["plan", "job", "links"][self as usize]
    }
}

#[cfg(feature = "profiling")]
impl Pass {
    /// Every pass, roughly in the order in which they run.
    #[rustfmt::skip]
    pub const ALL: &[Self] = &[
        Self::Plan, Self::Inputs, Self::Births, Self::Custom, Self::Forces, Self::Integrate, Self::Steering,
        Self::Colliders, Self::Surfaces, Self::Trails, Self::Deaths, Self::Look, Self::Bounds, Self::Links,
    ];

    /// The pass's name, in lower case.
    #[rustfmt::skip]
    pub const fn name(self) -> &'static str {
        [
            "plan", "inputs", "births", "custom", "forces", "integrate", "steering",
            "colliders", "surfaces", "trails", "deaths", "look", "bounds", "links",
        ][self as usize]
    }
}
