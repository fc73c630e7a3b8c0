// One sub-step of one lane, as `emberlane::offload::Substep` defines it.
//
// The files from here to `look.wgsl` make one module. To it `source.rs` adds the constants, and the
// functions `birth`, `flight` and `look`, which call a recipe's operations. Those all work on `p`.

// A sum of steps can fall short by this share of one.
const AGE_ROUNDING = 1.0 / 256.0;

// `backlog.rs` writes it.
struct Substep {
    shift: vec3f,
    seconds: f32,
    flags: u32,
    first_id: u32,
    id_stride: u32,
    filled_lanes: u32,
    values: array<vec4f, VALUE_ROWS>,
}

// The lanes that one buffer holds.
struct Chunk {
    first_lane: u32,
    lanes: u32,
}

struct Particle {
    position: vec3f,
    velocity: vec3f,
    age: f32,
    // Below 0 in a free lane.
    life: f32,
    id: u32,
    heading: f32,
    // What rounding has taken from the position and the age.
    residuals: vec4f,

    // The part of this sub-step that it lives through.
    seconds: f32,
    is_newborn: bool,
    is_killed: bool,

    size: vec2f,
    angle: f32,
    color: vec4f,
    frame: u32,
}

@group(0) @binding(0) var<uniform> substep: Substep;
@group(0) @binding(1) var<uniform> chunk: Chunk;
@group(0) @binding(2) var<storage> table: array<vec4f>;
// The births that have been numbered one by one.
@group(0) @binding(3) var<storage, read_write> numbered: atomic<u32>;
// Runs of LONGEST_RUN lanes, each with its columns end to end, which is how the renderer reads them.
@group(0) @binding(4) var<storage, read_write> words: array<u32>;

var<private> p: Particle;
// The lane's word in the first column of its run, and the words from one column to the next.
var<private> origin_word: u32;
var<private> stride: u32;

// X counts the lanes of a run, and Y the runs.
@compute @workgroup_size(WORKGROUP_SIZE)
fn advance(@builtin(global_invocation_id) at: vec3u) {
    let lanes_before = at.y * LONGEST_RUN;
    if lanes_before + at.x >= chunk.lanes {
        return;
    }
    origin_word = lanes_before * COLUMN_COUNT + at.x;
    stride = min(chunk.lanes - lanes_before, LONGEST_RUN);
    read_state();
    let is_alive = live_through(chunk.first_lane + lanes_before + at.x);
    write_state(is_alive);
    if has(DRAWS) {
        // What has no size and no alpha is not seen.
        if is_alive {
            look();
        }
        write_look();
    }
}

fn has(flag: u32) -> bool {
    return (substep.flags & flag) != 0u;
}

// Returns whether the lane has a particle at the end. It may have three in turn: the one that it had,
// its replacement, and one that fills the gap. The loop lets them share one copy of the code.
fn live_through(lane: u32) -> bool {
    var is_alive = p.life >= 0.0 && !has(STARTS_EMPTY);
    var flies = is_alive && substep.seconds > 0.0;
    p.position += substep.shift;
    p.seconds = substep.seconds;
    while flies || (!is_alive && lane < substep.filled_lanes) {
        if !is_alive {
            if !flies {
                p.id = substep.first_id + next_number(lane) * substep.id_stride;
                p.seconds = 0.0;
            }
            be_born();
        }
        if !flies {
            hold();
            return true;
        }
        flight();
        is_alive = !p.is_killed && p.age + p.seconds * AGE_ROUNDING < p.life;
        flies = !is_alive && !p.is_newborn && has(REPLACES);
        if flies {
            p.id += GOLDEN;
            p.seconds = clamp(p.age - p.life, 0.0, p.seconds);
        }
    }
    return is_alive;
}

// A pool that fills from empty is numbered by lane, so that millions do not queue for one counter.
fn next_number(lane: u32) -> u32 {
    if has(STARTS_EMPTY) {
        return atomicLoad(&numbered) + lane;
    }
    return atomicAdd(&numbered, 1u);
}

// Starts a particle from the seed in `p.id`.
fn be_born() {
    p.id = hash(p.id);
    p.age = 0.0;
    p.heading = 0.0;
    p.residuals = vec4(0.0);
    p.is_newborn = true;
    p.is_killed = false;
    birth();
    p.position = tamed(p.position);
    p.velocity = tamed(p.velocity);
}

// For a newborn that does not fly.
fn hold() {
    if has(STAGGERS) {
        p.age = p.life * chance(DRAW_STAGGER);
    }
    if HEADING != NONE {
        keep_heading();
    }
}

fn read_state() {
    p.position = read_vector(POSITION);
    p.velocity = read_vector(VELOCITY);
    p.age = read_float(AGE);
    p.life = read_float(LIFE);
    p.id = words[word_in(ID)];
    if HEADING != NONE {
        p.heading = read_float(HEADING);
    }
    if RESIDUALS != NONE {
        p.residuals = read_four(RESIDUALS);
    }
}

fn write_state(is_alive: bool) {
    write_vector(POSITION, p.position);
    write_vector(VELOCITY, p.velocity);
    write_float(AGE, p.age);
    write_float(HEADING, p.heading);
    write_four(RESIDUALS, p.residuals);
    if p.is_newborn || !is_alive {
        write_float(LIFE, select(-1.0, p.life, is_alive));
        write_word(ID, p.id);
    }
}

fn write_look() {
    write_float(SIZE, p.size.x);
    write_float(HEIGHT, p.size.y);
    write_float(ANGLE, p.angle);
    write_word(PACKED_COLOR, pack4x8unorm(p.color));
    write_four(FLOAT_COLOR, p.color);
    write_word(FRAME, p.frame);
}

fn word_in(column: u32) -> u32 {
    return origin_word + column * stride;
}

fn read_float(column: u32) -> f32 {
    return bitcast<f32>(words[word_in(column)]);
}

fn read_vector(column: u32) -> vec3f {
    return vec3(read_float(column), read_float(column + 1u), read_float(column + 2u));
}

fn read_four(column: u32) -> vec4f {
    return vec4(read_vector(column), read_float(column + 3u));
}

fn write_word(column: u32, value: u32) {
    if column != NONE {
        words[word_in(column)] = value;
    }
}

fn write_float(column: u32, value: f32) {
    write_word(column, bitcast<u32>(value));
}

fn write_vector(column: u32, vector: vec3f) {
    write_float(column, vector.x);
    write_float(column + 1u, vector.y);
    write_float(column + 2u, vector.z);
}

fn write_four(column: u32, values: vec4f) {
    if column != NONE {
        write_vector(column, values.xyz);
        write_float(column + 3u, values.w);
    }
}
