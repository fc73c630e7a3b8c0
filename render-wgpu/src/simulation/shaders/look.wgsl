// The operations that read curves, and those that make the draw columns.

// A `read_` sets the time, a `sample_` the value, and the operation after that uses it.
var<private> curve_time: f32;
var<private> sampled: vec3f;
// Seconds that are added to the age, for the curves of forces.
var<private> curve_lead: f32;

struct Flipbook {
    first: f32,
    count: f32,
    // The frames in one pass.
    period: f32,
    played: f32,
}

var<private> flipbook: Flipbook;

fn life_fraction() -> f32 {
    return min(max(p.age + curve_lead, 0.0) / max(p.life, NEGLIGIBLE), 1.0);
}

fn read_life() {
    curve_time = life_fraction();
}

fn read_age() {
    curve_time = max(p.age + curve_lead, 0.0);
}

fn read_timeline(seconds: f32) {
    curve_time = seconds;
}

fn repeat(period: f32) {
    curve_time = max(curve_time - floor(curve_time / period) * period, 0.0);
}

fn sample_curve(pieces: vec2f) {
    sampled = curve_at(pieces, curve_time);
}

fn sample_constant(value: vec3f) {
    sampled = value;
}

fn set_size(size: vec2f, growth: vec2f) {
    p.size = vec2(grown(within(size, DRAW_SIZE), within(growth, DRAW_GROWTH)));
}

fn set_height(size: vec2f, growth: vec2f) {
    p.size.y = grown(within(size, DRAW_HEIGHT), within(growth, DRAW_HEIGHT_GROWTH));
}

fn grown(size: f32, growth: f32) -> f32 {
    return clamp(size + growth * p.age, -MAX_STATE, MAX_STATE) * sampled.x;
}

fn limit_size(largest: f32) {
    p.size = clamp(p.size, vec2(-largest), vec2(largest));
}

fn set_angle(angle: vec2f, spin: vec2f) {
    p.angle = within(angle, DRAW_ANGLE) + within(spin, DRAW_SPIN) * p.age + p.heading;
}

fn add_angle() {
    p.angle += sampled.x;
}

fn stretch(base: f32, per_speed: f32) {
    let speed = sqrt(dot(p.velocity.xy, p.velocity.xy));
    p.angle = 0.0;
    if speed > 1e-4 {
        let factor = clamp(speed * per_speed + base, -MAX_STATE, MAX_STATE);
        p.size.x = clamp(p.size.x, -MAX_STATE, MAX_STATE) * factor;
        p.angle = angle_of(p.velocity.xy);
    }
}

fn set_color() {
    p.color = vec4(sampled, 1.0);
}

fn set_alpha() {
    p.color.a = sampled.x;
}

fn tint(one: vec4f, other: vec4f) {
    p.color *= one + (other - one) * chance(DRAW_TINT);
}

fn light(ambient: vec3f) {
    p.color *= vec4(ambient, 1.0);
}

fn restyle(size: f32, factors: vec4f, largest: f32) {
    p.size = clamp(p.size * size, vec2(-largest), vec2(largest));
    p.color = clamp(p.color, vec4(-1e27), vec4(1e27)) * factors;
}

fn open_flipbook(ends: vec2f, last_cell: f32, goes_back: f32) {
    let first = floor(clamp(ends.x, 0.0, last_cell));
    let count = floor(clamp(ends.y, first, last_cell)) - first + 1.0;
    flipbook = Flipbook(first, count, select(count, count * 2.0 - 2.0, goes_back != 0.0), 0.0);
}

fn flip_by_life(passes: f32) {
    flipbook.played = life_fraction() * (flipbook.period * passes);
}

fn flip_by_age(rate: f32) {
    flipbook.played = p.age * rate;
}

fn flip_by_curve() {
    flipbook.played = sampled.x;
}

// In integers, since a GPU's quotient of two whole numbers need not be exact.
fn set_frame(repeats: f32, goes_back: f32, starts_anywhere: f32) {
    let count = u32(flipbook.count);
    let period = max(u32(flipbook.period), 1u);
    let played = u32(clamp(flipbook.played, 0.0, 4e9));
    var shown = select(min(played, count - 1u), played % period, repeats != 0.0);
    if goes_back != 0.0 {
        shown = min(shown, period - shown);
    }
    if starts_anywhere != 0.0 {
        shown = (shown + u32(chance(DRAW_FRAME) * flipbook.count)) % count;
    }
    p.frame = u32(flipbook.first) + shown;
}
