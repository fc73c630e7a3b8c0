// The operations that sweep a move against colliders. A `meet_` finds the contact, and `kill` or
// `bounce` answers it. The kernel's `obstacle.rs` and `collide.rs` explain the formulas.

// Stands in for a speed of zero.
const CRAWL = 1e-20;
// Seconds: enough to break a tie between faces.
const LOOK_AHEAD = 1e-4;

// The move, as seen from the colliders' origin.
struct Sweep {
    start: vec3f,
    end: vec3f,
    seconds: f32,
    is_touched: bool,
}

// A plane that touches a solid, which lies where `dot(point, normal) < offset`.
struct Contact {
    is_hit: bool,
    normal: vec3f,
    offset: f32,
    fraction: f32,
}

// What is known of a convex solid, from the bounds that have been seen so far.
struct Solid {
    buries_start: bool,
    // Of the face in `contact`: the fraction at which the move enters it, or minus its depth.
    rank: f32,
    exit: f32,
}

var<private> sweep: Sweep;
var<private> contact: Contact;
var<private> solid: Solid;

fn begin_sweep(origin: vec3f) {
    let end = p.position - origin;
    sweep = Sweep(end - p.velocity * p.seconds, end, p.seconds, false);
}

fn end_sweep(origin: vec3f) {
    p.position = select(p.position, tamed(sweep.end + origin), sweep.is_touched);
    p.velocity = tamed(p.velocity);
    if p.is_killed {
        p.life = max(min(p.age - (p.seconds - sweep.seconds), p.life), 0.0);
    }
}

fn kill() {
    if contact.is_hit {
        let reached = between(sweep.start, sweep.end, contact.fraction);
        let rounding = select(0.0, contact.offset - dot(reached, contact.normal), contact.fraction > 0.0);
        sweep.end = reached + contact.normal * rounding;
        sweep.seconds *= contact.fraction;
        sweep.is_touched = true;
        p.is_killed = true;
    }
}

fn bounce(restitution: f32) {
    contact.is_hit = contact.is_hit && !p.is_killed;
    if contact.is_hit {
        let normal = contact.normal;
        let approach = max(-dot(p.velocity, normal), 0.0);
        // One that was lying on the surface gets nothing back, or it would shiver for ever.
        let arrives = approach > dot(gained, normal) * -2.0;
        sweep.end += normal * max(contact.offset - dot(sweep.end, normal), 0.0);
        sweep.is_touched = true;
        p.velocity += normal * (approach * select(1.0, 1.0 + restitution, arrives));
    }
}

// Sliding along the tangent of a curved wall leads back into it.
fn confine(center: vec3f, axis: vec3f, radius: f32) {
    if contact.is_hit {
        let radial = across(sweep.end - center, axis);
        sweep.end -= radial * max(1.0 - radius / length_of(radial), 0.0);
    }
}

fn meet_plane(normal: vec3f, offset: f32) {
    let height = max(dot(sweep.start, normal) - offset, 0.0);
    let depth = offset - dot(sweep.end, normal);
    contact = Contact(depth > 0.0, normal, offset, height / max(height + depth, CRAWL));
}

// A round is an endless cylinder, or a sphere if its axis is zero. This one is solid on the outside.
fn meet_hollow(center: vec3f, axis: vec3f, radius: f32) {
    let at_end = across(sweep.end - center, axis);
    contact.is_hit = dot(at_end, at_end) > radius * radius;
    if contact.is_hit {
        let radial = across(sweep.start - center, axis);
        let travel = across(sweep.end - sweep.start, axis);
        let span = round_span(radial, travel, radius);
        let fraction = select(0.0, saturate(span.y), span.x < span.y && span.x < 1.0);
        let normal = normalize_or(radial + travel * fraction, UP);
        contact = Contact(true, -normal, -(dot(normal, center) + radius), fraction);
    }
}

// A convex solid is the space inside some bounds. Each is given to a `bury_`, and then each to a `clip_`.
fn begin_solid() {
    solid = Solid(true, -ENDLESS, ENDLESS);
}

fn bury_in_round(center: vec3f, axis: vec3f, radius: f32, skin: f32) {
    let place = max(max(abs(center.x), abs(center.y)), abs(center.z));
    let is_deep = length_of(across(sweep.start - center, axis)) < radius - skin * (1.0 + radius + place);
    solid.buries_start = solid.buries_start && is_deep;
}

fn bury_in_band(axis: vec3f, middle: f32, half_width: f32, skin: f32) {
    let is_deep = abs(dot(sweep.start, axis) - middle) < half_width - skin * (1.0 + half_width + abs(middle));
    solid.buries_start = solid.buries_start && is_deep;
}

fn clip_to_round(center: vec3f, axis: vec3f, radius: f32, has_caps: f32) {
    let radial = across(clipped_start() - center, axis);
    let travel = across(clipped_travel(), axis);
    var span = round_span(radial, travel, radius);
    span.y = select(-ENDLESS, span.y, span.x < span.y);
    // On a cylinder's axis no side of the wall is nearest, so a cap has to win.
    let depth = select(radius - length_of(radial), ENDLESS, has_caps != 0.0 && !has_direction(radial));
    let normal = normalize_or(radial + travel * max(span.x, 0.0), UP);
    consider(span, depth, normal, dot(normal, center) + radius);
}

fn clip_to_band(axis: vec3f, middle: f32, half_width: f32) {
    let from_middle = dot(clipped_start(), axis) - middle;
    let along = dot(clipped_travel(), axis);
    let to_middle = select(-from_middle, from_middle, along < 0.0);
    let span = vec2(to_middle - half_width, to_middle + half_width) / max(abs(along), CRAWL);
    let side = select(1.0, -1.0, from_middle < 0.0);
    consider(span, half_width - abs(from_middle), axis * side, side * middle + half_width);
}

fn meet_solid() {
    let fraction = max(solid.rank, 0.0);
    contact.is_hit = solid.exit >= fraction && dot(sweep.end, contact.normal) < contact.offset;
    contact.fraction = min(fraction, 1.0);
}

// A move from within enters nowhere, so only its end counts, or where a newborn is about to be.
fn clipped_start() -> vec3f {
    let ahead = sweep.end + p.velocity * select(LOOK_AHEAD, 0.0, has_direction(sweep.end - sweep.start));
    return select(sweep.start, ahead, solid.buries_start);
}

fn clipped_travel() -> vec3f {
    return select(sweep.end - sweep.start, vec3(0.0), solid.buries_start);
}

fn consider(span: vec2f, depth: f32, normal: vec3f, offset: f32) {
    let rank = select(max(span.x, 0.0), -depth, depth > 0.0);
    if rank > solid.rank {
        solid.rank = rank;
        contact.normal = normal;
        contact.offset = offset;
    }
    solid.exit = min(solid.exit, span.y);
}

fn across(vector: vec3f, axis: vec3f) -> vec3f {
    return vector - axis * dot(vector, axis);
}

// The fractions of `travel` at which its line enters and leaves. They are equal if it misses.
fn round_span(radial: vec3f, travel: vec3f, radius: f32) -> vec2f {
    let per_unit = 1.0 / length_of(travel);
    let heading = travel * per_unit;
    let to_nearest = -dot(radial, heading);
    let nearest = radial + heading * to_nearest;
    let half_chord = sqrt(max(radius * radius - dot(nearest, nearest), 0.0));
    return vec2(to_nearest - half_chord, to_nearest + half_chord) * per_unit;
}
