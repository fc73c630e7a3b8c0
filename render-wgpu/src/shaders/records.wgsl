// What the shaders read. `records.rs` has the same structs.
//
// The files in this folder make a module, with either `plain.wgsl` or else `rich.wgsl` and `light.wgsl`. To that
// `pipeline.rs` adds SceneDepth, QUADS_IN_A_GROUP, LONGEST_RUN, MOST_LIGHTS, `stored_depth` and `shade`.

// In place of a particle.
const NONE = 0xFFFFFFFFu;

struct PointLight {
    position: vec3f,
    radius: f32,
    color: vec3f,
}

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
    overdraw_step: vec3f,
    light_count: u32,
    lights: array<PointLight, MOST_LIGHTS>,
}

// The values of `Pool.facing`. Any other faces the camera.
const PLANE_XY = 1u;
const NODE_PLANE = 2u;
const LEVEL = 3u;
const UPRIGHT = 4u;
const ALONG_LAUNCH = 5u;
const STREAK = 6u;
const TIED_CHAIN = 7u;
const ALONG_VELOCITY = 8u;

struct Material {
    // Across and up.
    roundness: vec2f,
    tiling: vec2f,
    alpha_cutoff: f32,
    soft_depth: f32,
    // The most that a channel can hold in the effect's colour space.
    brightest: f32,
    near_fade: f32,
    translucency: f32,
    rim: f32,
    // Of the pool's mesh, at a size of 1.
    diameter: f32,
    // In pixels.
    trail_width: f32,
}

struct Pool {
    material: Material,
    // The world's up. For a plane it is the authored one, and for LEVEL in a left-handed world it is down.
    up: vec3f,
    facing: u32,
    // A unit vector at right angles to `up`.
    level: vec3f,
    dead_cosine: f32,
    shift: vec3f,
    near_distance: f32,
    tumble: vec3f,
    trail_points: u32,
    extent: vec2f,
    pivot: vec2f,
    scroll: vec2f,
    grid: vec2u,
    // Unit vectors in the pool's space. A particle's normal takes the place of this up.
    authored_right: vec3f,
    first_cell: u32,
    authored_up: vec3f,
    cell_count: u32,
    authored_back: vec3f,
    // The kernel's `ShadingInputs`.
    varying_inputs: u32,
    constant_inputs: mat4x4f,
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
    // The columns lie end to end in `words`, from this one on.
    start: u32,
    // A byte for each of the names below, which is the index of its first column, or ABSENT.
    columns: vec4u,
}

const ABSENT = 255u;

const POSITION = 0u;
const VELOCITY = 1u;
const SIZE = 2u;
const HEIGHT = 3u;
const ANGLE = 4u;
const PACKED_COLOR = 5u;
const FLOAT_COLOR = 6u;
const FRAME = 7u;
const AGE = 8u;
const ID = 9u;
const AXIS_OR_ROTATION = 10u;
const TAIL_OR_DEPTH = 11u;
const DIRECTION = 12u;
const NEXT_FRAME = 13u;
const SHADING = 14u;
const TRAIL = 15u;

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var scene_depth: SceneDepth;
@group(0) @binding(2) var scene_color: texture_2d<f32>;
@group(0) @binding(3) var nearest_texel: sampler;
// Particles in the order of drawing, each as run * LONGEST_RUN + lane.
@group(0) @binding(4) var<storage> order: array<u32>;

@group(1) @binding(0) var<storage> pools: array<Pool>;
@group(1) @binding(1) var<storage> cells: array<Cell>;
@group(1) @binding(2) var<storage> runs: array<Run>;
@group(1) @binding(3) var<storage> words: array<u32>;

@group(2) @binding(0) var image: texture_2d<f32>;
@group(2) @binding(1) var image_sampler: sampler;
