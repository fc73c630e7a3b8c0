// One sub-step of one lane, as `emberlane::offload::Substep` defines it.
//
// To this `source.rs` adds the constants, the functions that read and write the columns, and the recipe's
// own WGSL, which has the registers `r` and each `run_` function.

// The share of one step by which rounding can leave an age short of the sum of its steps.
const AGE_ROUNDING = 1.0 / 256.0;
// What the seed of a replacement adds to the id of the particle that it replaces.
const GOLDEN = 0x9E3779B9u;

// Mirrors `emberlane::offload::Births`. Unused entries have a count of 0.
struct Births {
    source: u32,
    first_number: u32,
    count: u32,
    first_id: u32,
    id_stride: u32,
    together: u32,
    last: f32,
    interval: f32,
}

// One sub-step's record, as `backlog.rs` writes it.
struct Substep {
    shift: vec3f,
    seconds: f32,
    flags: u32,
    first_id: u32,
    id_stride: u32,
    filled_lanes: u32,
    values: array<vec4u, VALUE_ROWS>,
    births: array<Births, MOST_BIRTHS>,
}

// The lanes that one buffer holds.
struct Chunk {
    first_lane: u32,
    lanes: u32,
}

struct Counters {
    // In a pool that is kept full, the births numbered one by one. In any other, the dropped births.
    births: atomic<u32>,
    // The free lanes that have asked for one of this sub-step's births.
    tickets: atomic<u32>,
}

@group(0) @binding(0) var<uniform> substep: Substep;
@group(0) @binding(1) var<uniform> chunk: Chunk;
@group(0) @binding(2) var<storage> table: array<f32>;
@group(0) @binding(3) var<storage, read_write> counters: Counters;
// Runs of LONGEST_RUN lanes, each with its columns end to end, which is how the renderer reads them.
@group(0) @binding(4) var<storage, read_write> words: array<u32>;

// The lane's word in the first column of its run, and the words from one column to the next.
var<private> origin_word: u32;
var<private> stride: u32;
var<private> is_newborn: bool;
// The emitter of the lane's next birth, and the seconds of the sub-step that its particle lives through.
var<private> source: u32;
var<private> seconds: f32;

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
    run_instance();
    let is_alive = live_through(chunk.first_lane + lanes_before + at.x);
    if is_alive {
        write_motion();
    }
    // A life below 0 marks a free lane.
    if is_newborn || !is_alive {
        words[word_in(LIFE)] = select(bitcast<u32>(-1.0f), r[LIFE], is_alive);
        words[word_in(ID)] = r[ID];
    }
    if has(DRAWS) {
        // A free lane gets no size and no alpha, and so is not seen.
        if is_alive {
            run_look();
        }
        write_look();
    }
}

// Counts the births that found no lane. One invocation follows each sub-step with rates or bursts.
@compute @workgroup_size(1)
fn count_drops() {
    let due = births_due();
    atomicAdd(&counters.births, due - min(atomicExchange(&counters.tickets, 0u), due));
}

// Returns whether the lane has a particle at the end. It may have several in turn: the one that it had,
// its replacement, and one that fills the gap. The loop lets them share one copy of the code.
fn live_through(lane: u32) -> bool {
    var is_alive = bitcast<f32>(r[LIFE]) >= 0.0 && !has(STARTS_EMPTY);
    seconds = substep.seconds;
    var flies = (is_alive && seconds > 0.0) || (!is_alive && take_birth());
    shift_positions();
    while flies || (!is_alive && lane < substep.filled_lanes) {
        r[STEP] = bitcast<u32>(select(0.0, seconds, flies));
        if !is_alive {
            if !flies {
                r[ID] = substep.first_id + next_number(lane) * substep.id_stride;
            }
            run_launch(source);
            if !flies && has(STAGGERS) {
                run_stagger();
            }
            run_birth();
            is_newborn = true;
        }
        if !flies {
            run_hold();
            return true;
        }
        run_step();
        let age = bitcast<f32>(r[AGE]);
        let life = bitcast<f32>(r[LIFE]);
        is_alive = age + seconds * AGE_ROUNDING < life;
        flies = !is_alive && !is_newborn && has(REPLACES);
        if flies {
            r[ID] += GOLDEN;
            seconds = clamp(age - abs(life), 0.0, seconds);
        } else if !is_alive {
            flies = take_birth();
        }
    }
    return is_alive;
}

fn births_due() -> u32 {
    var due = 0u;
    for (var index = 0u; index < MOST_BIRTHS; index++) {
        due += substep.births[index].count;
    }
    return due;
}

// Gives the lane the seed of the next birth that is due, if there is one left.
fn take_birth() -> bool {
    // Reading first keeps the free lanes of a large pool from queueing for nothing.
    let due = births_due();
    if due == 0u || atomicLoad(&counters.tickets) >= due {
        return false;
    }
    var n = atomicAdd(&counters.tickets, 1u);
    for (var index = 0u; index < MOST_BIRTHS; index++) {
        let births = substep.births[index];
        if n < births.count {
            let number = births.first_number + n - atomicLoad(&counters.births);
            let by_number = substep.first_id + number * substep.id_stride;
            r[ID] = select(births.first_id + n * births.id_stride, by_number, births.id_stride == 0u);
            set_number(number);
            source = births.source;
            seconds = births.last + f32((births.count - 1u - n) / births.together) * births.interval;
            return true;
        }
        n -= births.count;
    }
    return false;
}

// A pool that fills from empty is numbered by lane, so that millions do not queue for one counter.
fn next_number(lane: u32) -> u32 {
    if has(STARTS_EMPTY) {
        return atomicLoad(&counters.births) + lane;
    }
    return atomicAdd(&counters.births, 1u);
}

fn has(flag: u32) -> bool {
    return (substep.flags & flag) != 0u;
}

fn value(index: u32) -> u32 {
    return substep.values[index / 4u][index % 4u];
}

fn word_in(column: u32) -> u32 {
    return origin_word + column * stride;
}
