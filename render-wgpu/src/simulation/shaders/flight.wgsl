// The operations that move a particle.

// Within this distance a pull fades to nothing.
const ATTRACTOR_CORE = 1e-4;

var<private> acceleration: vec3f;
// The part of the velocity that this flight's acceleration gave.
var<private> gained: vec3f;

fn push(vector: vec3f) {
    acceleration += vector;
}

fn pull(center: vec3f, strength: f32) {
    let toward = center - p.position;
    acceleration += toward * (strength / sqrt(max(dot(toward, toward), ATTRACTOR_CORE * ATTRACTOR_CORE)));
}

fn swirl(strength: f32, turns_per_unit: f32, sines: vec3f, cosines: vec3f) {
    let turns = p.position * turns_per_unit;
    acceleration += (rough_sin(turns.yzx + sines) + rough_sin(turns.zxy + cosines)) * strength;
}

// The salt comes as its high and its low 16 bits.
fn push_at_random(low: vec3f, high: vec3f, salt: vec2f) {
    let id = hash(p.id + (u32(salt.x) << 16u) + u32(salt.y));
    acceleration += within_box(low, high, id, vec3(DRAW_X, DRAW_Y, DRAW_Z));
}

// Its strength has just been sampled.
fn push_by_wave(amplitude: vec3f, turns_per_unit: vec3f, phase: f32) {
    let turns = clamp(dot(p.position, turns_per_unit) + phase, -1e9, 1e9);
    acceleration = tamed(acceleration + amplitude * rough_sin(vec3(turns)) * sampled.x);
}

// Semi-implicit Euler, with exact drag.
fn integrate(drag: f32, drags_last: f32, starts_unforced: f32) {
    let seconds = select(p.seconds, 0.0, p.is_newborn && starts_unforced != 0.0);
    let kept = decay(seconds * max(drag, 0.0));
    gained = acceleration * (seconds * select(kept.y, kept.x, drags_last != 0.0));
    p.velocity = tamed(p.velocity * kept.x + gained);
    p.position = tamed(p.position + p.velocity * p.seconds);
    p.age += p.seconds;
}

fn keep_heading() {
    if abs(p.velocity.x) + abs(p.velocity.y) > 1e-6 {
        p.heading = angle_of(p.velocity.xy);
    }
}
