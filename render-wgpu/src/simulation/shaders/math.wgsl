// The kernel's hash and elementary functions. The polynomials are its own, since a GPU's `sin`, `exp`
// and `atan2` are allowed errors that would soon part a particle from its twin.
//
// WGSL promises nothing of NaN and infinity, so no formula here or in the other files makes either.

const TAU = 6.2831853;
const PI = 3.1415927;
// Stands in for infinity.
const ENDLESS = 1e38;
// A vector shorter than this has no direction.
const NEGLIGIBLE = 1e-12;
const UP = vec3(0.0, 1.0, 0.0);

fn hash(seed: u32) -> u32 {
    var bits = (seed ^ (seed >> 16u)) * MIX_A;
    bits = (bits ^ (bits >> 15u)) * MIX_B;
    return bits ^ (bits >> 16u);
}

// The particle's draw, from 0 to below 1.
fn chance(draw: u32) -> f32 {
    return f32((p.id * draw) >> 8u) / 16777216.0;
}

// Its draw from an interval.
fn within(interval: vec2f, draw: u32) -> f32 {
    let centred = f32(bitcast<i32>(p.id * draw));
    return centred * ((interval.y - interval.x) / 4294967296.0) + (interval.x + interval.y) * 0.5;
}

fn within_box(low: vec3f, high: vec3f, id: u32, draws: vec3u) -> vec3f {
    return vec3f(bitcast<vec3i>(id * draws)) * ((high - low) / 4294967296.0) + (low + high) * 0.5;
}

fn tamed(vector: vec3f) -> vec3f {
    return clamp(vector, vec3(-MAX_STATE), vec3(MAX_STATE));
}

// Unlike `mix`, it is exact if both ends are equal.
fn between(start: vec3f, end: vec3f, share: f32) -> vec3f {
    return start + (end - start) * share;
}

// It is safe to divide by.
fn length_of(vector: vec3f) -> f32 {
    return sqrt(max(dot(vector, vector), NEGLIGIBLE * NEGLIGIBLE));
}

fn has_direction(vector: vec3f) -> bool {
    return dot(vector, vector) > NEGLIGIBLE * NEGLIGIBLE;
}

fn normalize_or(vector: vec3f, otherwise: vec3f) -> vec3f {
    return select(otherwise, vector / length_of(vector), has_direction(vector));
}

// The sine, but for a factor that the operands have folded in.
fn rough_sin(turns: vec3f) -> vec3f {
    const TERMS = vec3(6.278635, -41.093704, 77.9301) / -56.085712;
    let x = turns - round(turns);
    let squared = x * x;
    return x * (((squared + TERMS.z) * squared + TERMS.y) * squared + TERMS.x);
}

fn cos_sin(turns: f32) -> vec2f {
    let x = (turns - round(turns)) * 0.5;
    let s = x * x;
    let sine = x * ((((39.536644 * s - 76.549774) * s + 81.601006) * s - 41.341656) * s + 6.283185);
    let cosine = (((56.340527 * s - 85.254) * s + 64.93522) * s - 19.739182) * s + 1.0;
    return vec2(cosine * cosine - sine * sine, sine * cosine * 2.0);
}

// Of a vector that is not zero.
fn angle_of(vector: vec2f) -> f32 {
    let sides = abs(vector);
    let slope = min(sides.x, sides.y) / max(sides.x, sides.y);
    let s = slope * slope;
    let high_terms = ((0.0068116016 * s - 0.033603653) * s + 0.079623036) * s - 0.13233308;
    let octant = slope * (((high_terms * s + 0.19807807) * s - 0.33317366) * s + 0.9999961);
    let quadrant = select(octant, PI / 2.0 - octant, sides.y > sides.x);
    let upper = select(quadrant, PI - quadrant, vector.x < 0.0);
    return select(upper, -upper, vector.y < 0.0);
}

// e^-x, its mean from 0 to x, and (1 - that) / x.
fn decay(x: f32) -> vec3f {
    let halvings = round(min(x, 40.0) * 1.442695);
    let r = min(x, 40.0) - halvings * 0.6931472;
    let high_terms = (r * (-1.0 / 5040.0) + 1.0 / 720.0) * r - 1.0 / 120.0;
    let moment_of_rest = ((high_terms * r + 1.0 / 24.0) * r - 1.0 / 6.0) * r + 0.5;
    let mean_of_rest = 1.0 - r * moment_of_rest;
    let value = (1.0 - r * mean_of_rest) * bitcast<f32>(u32(127.0 - halvings) << 23u);
    let mean = (1.0 - value) / max(x, 0.25);
    return vec3(value, select(vec2(mean, (1.0 - mean) / max(x, 0.25)), vec2(mean_of_rest, moment_of_rest), halvings < 0.5));
}

fn cube_root(share: f32) -> f32 {
    let x = max(share, 1e-24);
    var root = bitcast<f32>(bitcast<u32>(x) / 3u + 709958130u);
    root = (root * 2.0 + x / (root * root)) * (1.0 / 3.0);
    root = (root * 2.0 + x / (root * root)) * (1.0 / 3.0);
    return (root * 2.0 + x / (root * root)) * (1.0 / 3.0);
}

// The first row of the last of some entries that starts at or before `key`, or else of the first.
fn find(entries: vec2f, rows_each: u32, key: f32) -> u32 {
    var row = u32(entries.x);
    for (var left = u32(entries.y); left > 1u; left -= left / 2u) {
        let probe = row + left / 2u * rows_each;
        row = select(row, probe, table[probe].w <= key);
    }
    return row;
}

fn curve_at(pieces: vec2f, time: f32) -> vec3f {
    let row = find(pieces, 4u, time);
    let value = table[row];
    let slope = table[row + 1u];
    let x = (time - value.w) * slope.w;
    return ((table[row + 3u].xyz * x + table[row + 2u].xyz) * x + slope.xyz) * x + value.xyz;
}
