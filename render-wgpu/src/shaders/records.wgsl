// What the shaders read. `records.rs` has the same structs.
//
// The files in this folder make one module, to which `pipeline.rs` adds SceneDepth, QUADS_IN_A_GROUP
// and LONGEST_RUN.

// In place of a column that is not there, or of a particle.
const NONE = 0xFFFFFFFFu;

struct View {
    view_projection: mat4x4f,
    // Clip-space z and w at the camera, then what each unit of depth adds to them.
    depth_terms: vec4f,
    position: vec3f,
    pixel_size: f32,
    right: vec3f,
    is_orthographic: u32,
    up: vec3f,
    // 1 for a right-handed camera and -1 for a left-handed one.
    handedness: f32,
    forward: vec3f,
    thinnest: f32,
    toward_light: vec3f,
    depth_span: f32,
    light: vec3f,
    // What the depth buffer holds at the far plane.
    far_depth: f32,
    ambient: vec3f,
    has_scene_depth: u32,
    overdraw_step: vec4f,
}

// The values of `Pool.facing`. Any other faces the camera.
const PLANE_XY = 1u;
const NODE_PLANE = 2u;
const LEVEL = 3u;
const UPRIGHT = 4u;
const ALONG_LAUNCH = 5u;
const STREAK = 6u;
const TIED_CHAIN = 7u;

struct Pool {
    // The world's up. For a plane it is the authored one, and for LEVEL in a left-handed world it is down.
    up: vec3f,
    facing: u32,
    // A unit vector at right angles to `up`.
    level: vec3f,
    dead_cosine: f32,
    shift: vec3f,
    near_distance: f32,
    tumble: vec3f,
    // Of its mesh, at a size of 1.
    diameter: f32,
    extent: vec2f,
    pivot: vec2f,
    scroll: vec2f,
    grid: vec2u,
    first_cell: u32,
    cell_count: u32,
    trail_points: u32,
    trail_width: f32,
    alpha_cutoff: f32,
    soft_depth: f32,
    // The most that a channel can hold in the effect's colour space.
    brightest: f32,
    is_lit: u32,
}

struct Cell {
    origin: vec2f,
    size: vec2f,
    extent: vec2f,
}

struct Run {
    x_axis: vec3f,
    mean_scale: f32,
    y_axis: vec3f,
    lead: f32,
    z_axis: vec3f,
    trail_phase: f32,
    origin: vec3f,
    pool: u32,
    // The two axes of a node's plane, or the two ends of a chain.
    first_node: vec3f,
    len: u32,
    second_node: vec3f,

    // Where each column starts in `words`, or NONE. The Y and Z of a vector follow its X.
    position: u32,
    velocity: u32,
    size: u32,
    height: u32,
    angle: u32,
    packed_color: u32,
    float_color: u32,
    frame: u32,
    age: u32,
    id: u32,
    // Only sprites have the first of each of these, and only models the second.
    axis_or_rotation: u32,
    tail_or_depth: u32,
    trail: u32,
}

@group(0) @binding(0) var<uniform> view: View;
// Particles in the order of drawing, each as run * LONGEST_RUN + lane.
@group(0) @binding(1) var<storage> order: array<u32>;
@group(0) @binding(2) var scene_depth: SceneDepth;

@group(1) @binding(0) var<storage> pools: array<Pool>;
@group(1) @binding(1) var<storage> cells: array<Cell>;
@group(1) @binding(2) var<storage> runs: array<Run>;
@group(1) @binding(3) var<storage> words: array<u32>;

@group(2) @binding(0) var image: texture_2d<f32>;
@group(2) @binding(1) var image_sampler: sampler;
