// The operations that move a particle.

// Within this distance a pull fades to nothing.
const ATTRACTOR_CORE = 1e-4;
// Two instants that are closer than this share of a beat are the same.
const BEAT_ROUNDING = 1e-5;

// A particle's move, from its last contact to the end of the sub-step.
struct Flight {
    start: vec3f,
    end: vec3f,
    start_velocity: vec3f,
    velocity: vec3f,
    seconds: f32,
    // The normal of the surface that it lies on, or 0.
    support: vec3f,
    drag: f32,
}

var<private> acceleration: vec3f;
// Where forces are read.
var<private> midpoint: vec3f;
// The seconds of this sub-step in which it feels none.
var<private> unforced: f32;
var<private> way: Flight;

fn go_midway(shift: f32) {
    curve_lead = p.seconds * 0.5 + shift;
    midpoint = p.position + p.velocity * curve_lead;
    acceleration = vec3(0.0);
    unforced = 0.0;
}

fn push(vector: vec3f) {
    acceleration += vector;
}

fn pull(center: vec3f, strength: f32) {
    let toward = center - midpoint;
    acceleration += toward * (strength / sqrt(max(dot(toward, toward), ATTRACTOR_CORE * ATTRACTOR_CORE)));
}

fn swirl(strength: f32, turns_per_unit: f32, sines: vec3f, cosines: vec3f) {
    let turns = midpoint * turns_per_unit;
    acceleration += (rough_sin(turns.yzx + sines) + rough_sin(turns.zxy + cosines)) * strength;
}

// The salt comes as its high and its low 16 bits.
fn push_at_random(low: vec3f, high: vec3f, salt: vec2f) {
    let id = hash(p.id + (u32(salt.x) << 16u) + u32(salt.y));
    acceleration += within_box(low, high, id, vec3(DRAW_X, DRAW_Y, DRAW_Z));
}

// Its strength has just been sampled.
fn push_by_wave(amplitude: vec3f, turns_per_unit: vec3f, phase: f32) {
    let turns = clamp(dot(midpoint, turns_per_unit) + phase, -1e9, 1e9);
    acceleration = tamed(acceleration + amplitude * rough_sin(vec3(turns)) * sampled.x);
}

fn start_unforced(since_beat: f32, beat: f32) {
    var since = since_beat - p.seconds;
    since -= floor(since / beat + BEAT_ROUNDING) * beat;
    unforced = min(select(0.0, beat - since, p.age < since + BEAT_ROUNDING * beat), p.seconds);
}

// The kernel's `integrate.rs` explains the weights.
fn fly(given_drag: f32, beat: f32, leads: f32, drags_last: f32) {
    let drag = max(given_drag, 0.0);
    let engine = decay(drag * beat);
    let share = max(engine.x / engine.y, 1e-6);
    let lead = select(0.0, (1.0 - engine.z / engine.y) * beat, leads != 0.0);
    let seconds = p.seconds - unforced;
    let kept = decay(seconds * drag);
    let gain = seconds * kept.y;
    let reach = gain * select(1.0, share, leads != 0.0) + unforced;
    let pushed = acceleration * select(1.0, share, drags_last != 0.0);
    let moved = p.velocity * reach + pushed * (seconds * seconds * kept.z + lead * gain);
    let end = add_finely(vec4(p.position, p.age), vec4(moved, p.seconds));
    let velocity = p.velocity * kept.x + pushed * gain;
    way = Flight(p.position, tamed(end.xyz), p.velocity, tamed(velocity), p.seconds, vec3(0.0), drag);
    p.position = way.end;
    p.velocity = way.velocity;
    p.age = end.w;
    curve_lead = 0.0;
}

// Kahan's summation, in a pool whose particles live long.
fn add_finely(old: vec4f, change: vec4f) -> vec4f {
    if RESIDUALS == NONE {
        return old + change;
    }
    let wanted = change + p.residuals;
    let sum = opaque(old + vec4(wanted.xyz, max(wanted.w, 0.0)));
    p.residuals = wanted - opaque(sum - old);
    return sum;
}

// The same numbers, which a compiler cannot know, and so cannot cancel. No flag is that high.
fn opaque(numbers: vec4f) -> vec4f {
    return bitcast<vec4f>(bitcast<vec4u>(numbers) ^ vec4(substep.flags & 0x80000000u));
}

fn keep_heading() {
    if abs(p.velocity.x) + abs(p.velocity.y) > 1e-6 {
        p.heading = angle_of(p.velocity.xy);
    }
}
