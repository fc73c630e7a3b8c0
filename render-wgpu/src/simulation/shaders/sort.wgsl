// Puts a pool's particles in the order of drawing, with Batcher's bitonic sort.
//
// In this form every comparison moves the lesser entry to the lower place, so entries past the end
// can be taken as greatest and need not exist. `sort.rs` adds the constants, and has the same struct.

struct Round {
    // A particle's sort value is the dot product of this with its position, plus its terms for age and life.
    toward: vec3f,
    // Seconds of velocity to add to the position.
    lead: f32,
    per_age: f32,
    per_life_fraction: f32,
    lanes: u32,
    // The particle number of lane 0.
    first_number: u32,
    columns: u32,
    // Entries are put in order within stretches of this many, whose two halves are in order already.
    stretch: u32,
    // The first comparisons are within groups of this many.
    group: u32,
}

@group(0) @binding(0) var<uniform> job: Round;
@group(0) @binding(1) var<storage> words: array<u32>;
@group(0) @binding(2) var<storage, read_write> keys: array<u32>;
@group(0) @binding(3) var<storage, read_write> numbers: array<u32>;

const LAST = vec2(0xFFFFFFFFu);

// One block's entries, each a key and a particle number.
var<workgroup> block: array<vec2u, BLOCK>;

// Makes the entries. The particle with the highest value gets the lowest key.
@compute @workgroup_size(WORKGROUP_SIZE)
fn measure(@builtin(workgroup_id) at: vec3u, @builtin(local_invocation_index) thread: u32) {
    let end = min((at.x + 1u) * BLOCK, job.lanes);
    for (var lane = at.x * BLOCK + thread; lane < end; lane += WORKGROUP_SIZE) {
        let position = vector_at(POSITION, lane) + vector_at(VELOCITY, lane) * job.lead;
        let age = float_at(AGE, lane);
        let spent = min(age / max(float_at(LIFE, lane), 1e-12), 1.0);
        let value = dot(position, job.toward) + age * job.per_age + spent * job.per_life_fraction;
        let bits = bitcast<u32>(value);
        put(lane, vec2(select(bits, bits ^ 0x7FFFFFFFu, bits < 0x80000000u), job.first_number + lane));
    }
}

// One round of comparisons, for a group that is larger than a block.
@compute @workgroup_size(WORKGROUP_SIZE)
fn merge_far(@builtin(workgroup_id) at: vec3u, @builtin(local_invocation_index) thread: u32) {
    for (var pair = thread; pair < BLOCK / 2u; pair += WORKGROUP_SIZE) {
        let places = places_of(at.x * (BLOCK / 2u) + pair, job.stretch, job.group);
        if places.y < job.lanes {
            let low = entry_at(places.x);
            let high = entry_at(places.y);
            if comes_before(high, low) {
                put(places.x, high);
                put(places.y, low);
            }
        }
    }
}

// All the remaining rounds of a merge, for as long as they stay within a block.
@compute @workgroup_size(WORKGROUP_SIZE)
fn merge_near(@builtin(workgroup_id) at: vec3u, @builtin(local_invocation_index) thread: u32) {
    let first = at.x * BLOCK;
    for (var place = thread; place < BLOCK; place += WORKGROUP_SIZE) {
        block[place] = select(LAST, entry_at(min(first + place, job.lanes - 1u)), first + place < job.lanes);
    }
    for (var stretch = job.stretch; stretch <= max(job.stretch, BLOCK); stretch *= 2u) {
        for (var group = min(stretch, BLOCK); group > 1u; group /= 2u) {
            workgroupBarrier();
            for (var pair = thread; pair < BLOCK / 2u; pair += WORKGROUP_SIZE) {
                let places = places_of(pair, stretch, group);
                let low = block[places.x];
                let high = block[places.y];
                if comes_before(high, low) {
                    block[places.x] = high;
                    block[places.y] = low;
                }
            }
        }
    }
    workgroupBarrier();
    for (var place = thread; place < BLOCK && first + place < job.lanes; place += WORKGROUP_SIZE) {
        put(first + place, block[place]);
    }
}

// A stretch's first round pairs places that mirror each other, and the rest those half a group apart.
fn places_of(pair: u32, stretch: u32, group: u32) -> vec2u {
    let into_group = pair & (group / 2u - 1u);
    let low = 2u * pair - into_group;
    return vec2(low, low ^ select(group / 2u, group - 1u, group == stretch));
}

// Ties go by lane, so they fall the same way in every frame.
fn comes_before(a: vec2u, b: vec2u) -> bool {
    return a.x < b.x || (a.x == b.x && a.y < b.y);
}

fn entry_at(place: u32) -> vec2u {
    return vec2(keys[place], numbers[place]);
}

fn put(place: u32, entry: vec2u) {
    keys[place] = entry.x;
    numbers[place] = entry.y;
}

fn float_at(column: u32, lane: u32) -> f32 {
    let lanes_before = lane - lane % LONGEST_RUN;
    let stride = min(job.lanes - lanes_before, LONGEST_RUN);
    return bitcast<f32>(words[lanes_before * job.columns + column * stride + lane % LONGEST_RUN]);
}

fn vector_at(column: u32, lane: u32) -> vec3f {
    return vec3(float_at(column, lane), float_at(column + 1u, lane), float_at(column + 2u, lane));
}
