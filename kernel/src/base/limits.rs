//! What `compile` accepts and what one step will do. Every limit is far above real effects.

/// Largest magnitude of any number in an effect, a transform or a control.
pub const MAX_MAGNITUDE: f32 = 1e9;
/// Numbers of a smaller magnitude count as 0, which keeps denormals out of the simulation.
pub const MIN_MAGNITUDE: f32 = 1e-9;
/// Shortest life, loop and sub-step, in seconds.
pub const MIN_SECONDS: f32 = 1e-6;
/// Most particles in one pool of one instance.
pub const MAX_CAPACITY: u32 = 1 << 24;
/// Most bytes of particle storage in one instance at its default capacities.
pub const MAX_INSTANCE_BYTES: u64 = 1 << 30;
/// Most emitters, pools, links and clips in an effect, bursts in an emitter, and cues in a clip.
pub const MAX_ROWS: usize = 4096;
/// Most nodes, parameters and signals in an effect, and most tracks in a clip.
pub const MAX_ANIMATED: usize = 1 << 16;
/// Most clips in an effect's opening.
pub const MAX_OPENING: usize = 16;
/// Most keys in a curve or a track, and points or triangles in a shape other than a list of points.
pub const MAX_KEYS: usize = 1 << 16;
/// Most colliders, surfaces and custom modules in one pool, of each.
pub const MAX_MODULES: usize = 32;
/// Most cells in a sprite sheet.
pub const MAX_CELLS: u32 = 1 << 16;
/// Most points in a trail.
pub const MAX_TRAIL_POINTS: u32 = 1024;

/// The most segments of a ribbon from one point of its path to the next.
pub const MAX_SUBDIVISIONS: u32 = 16;
/// Largest coordinate of a position or a velocity. They are clamped to it at birth, at each collision and
/// once in 74 days of an instance's time. Nothing can overflow in between, so all output is finite. It is
/// also the furthest that geometry may reach from its particle.
pub const MAX_STATE: f32 = 1e15;
/// The most time that one step adds to an instance's clock, in seconds: about 48 days.
pub const MAX_STEP_SECONDS: f32 = 4_194_304.0;
/// Most sub-steps in a step; past that they get longer. Each may be cut once more where a clip ends.
pub const MAX_SUBSTEPS: u32 = 64;
/// Most steps in a prewarm. Past that, the steps get longer.
pub const MAX_PREWARM_STEPS: u32 = 2048;
/// Most generations of linked births from one event in a sub-step. Later ones are dropped and counted.
pub const MAX_LINK_HOPS: u32 = 16;
/// Most events in a step from one instance. Below that, all that [`EVENT_SECONDS`] can bring fit.
pub const MAX_EVENTS: u32 = 1 << 22;
/// The longest step, in an instance's own seconds, whose events are sure to have room.
pub const EVENT_SECONDS: f32 = 2.0;
/// Seconds after which a stopped instance that frees itself ends, even if particles are left. An effect
/// whose lives are all finite, and add up to more, gets that sum instead.
pub const MAX_LINGER_SECONDS: f32 = 60.0;
/// Most samples along one side of a height field.
pub const MAX_HEIGHT_FIELD_SIDE: u32 = 1 << 15;

/// Most terms in one expression: its values, operators and calls.
pub const MAX_TERMS: usize = 2048;

/// Most levels of operators and calls within each other in one expression. A chain of sums or of products is one level.
pub const MAX_NESTING: usize = 64;

/// Most attributes that one pool declares.
pub const MAX_ATTRIBUTES: usize = 16;

/// Most operations that all of an effect's expressions compile to.
pub const MAX_OPERATIONS: usize = 1 << 19;
