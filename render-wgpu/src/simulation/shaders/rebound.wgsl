// The operations that answer a move's contacts in the order in which it reaches them. Those from `while_in_contact`
// to `end_while` repeat for as long as the first returns true. The kernel's `flight.rs` and `sweep.rs` explain them.

const ROUNDING = 4e-6;
const BURIED = 1e-5;
const FRAME_ROUNDING = 2.3841858e-7;

// The colliders' space in the pool's.
struct Frame {
    origin: vec3f,
    velocity: vec3f,
    axes: mat3x3f,
    inverse: mat3x3f,
    turning: mat3x3f,
}

struct Sweep {
    // The flight as it would be with no contact.
    free: Flight,
    beat: f32,
    lead: f32,
    contacts_left: f32,
    has_begun: bool,
    is_touched: bool,
    // The soonest contact so far, and what its collider does.
    first: Contact,
    kills: bool,
    collider: f32,
    restitution: f32,
    grazing: f32,
    hopped: bool,
}

var<private> frame: Frame;
var<private> sweep: Sweep;

fn place_colliders(origin: vec3f, velocity: vec3f) {
    let same = mat3x3f(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    frame = Frame(origin, velocity, same, same, mat3x3f());
}

fn turn_colliders(
    x: vec3f, y: vec3f, z: vec3f,
    inverse_x: vec3f, inverse_y: vec3f, inverse_z: vec3f,
    turning_x: vec3f, turning_y: vec3f, turning_z: vec3f,
) {
    frame.axes = mat3x3(x, y, z);
    frame.inverse = mat3x3(inverse_x, inverse_y, inverse_z);
    frame.turning = mat3x3(turning_x, turning_y, turning_z);
}

fn begin_contacts(beat: f32, lead: f32) {
    let start = inner(way.start - frame.origin);
    way.start = start + inner(frame_velocity(start) * way.seconds);
    way.end = inner(way.end - frame.origin);
    way.start_velocity = inner(way.start_velocity);
    way.velocity = inner(way.velocity);
    acceleration = inner(acceleration);
    let far = rounding_scale(inner(frame.origin)) - 1.0;
    slack = Slack((rounding_scale(way.end) + far) * BURIED, 0.0, far * FRAME_ROUNDING);
    sweep = Sweep();
    sweep.free = way;
    sweep.beat = beat;
    sweep.lead = lead;
}

fn while_in_contact(most: f32) -> bool {
    let goes_on = !sweep.has_begun || (sweep.first.is_hit && !p.is_killed && sweep.contacts_left > 0.5);
    sweep.contacts_left = select(most, sweep.contacts_left, sweep.has_begun) - 1.0;
    sweep.has_begun = true;
    sweep.first.is_hit = false;
    return goes_on;
}

fn may_kill() {
    if take_if_sooner() {
        sweep.kills = true;
    }
}

fn may_bounce(collider: f32, restitution: f32, grazing: f32) {
    if take_if_sooner() {
        sweep.kills = false;
        sweep.collider = collider;
        sweep.restitution = restitution;
        sweep.grazing = grazing;
    }
}

fn answer_contact() {
    if !sweep.first.is_hit {
        return;
    }
    sweep.is_touched = true;
    let normal = sweep.first.normal;
    let height = sweep.first.height;
    let change = way.velocity - way.start_velocity;
    let slowing = way.drag * way.seconds;
    let bend = tamed(change * (way.seconds * 2.0 / (slowing + 4.0)));
    let depth = sweep.first.offset - dot(way.end, normal);
    let curve = dot(bend, normal);
    let slope = -(height + depth + curve);
    let root = sqrt(max(slope * slope - curve * height * 4.0, 1e-24));
    let on_arc = select(height * 2.0 / max(root - slope, CRAWL), (slope + root) / max(curve * -2.0, CRAWL), slope > 0.0);
    let share = select(sweep.first.fraction, saturate(on_arc), depth > 0.0 && height >= 0.0);
    let bulge = share * (1.0 - share);
    var point = between(way.start, way.end, share) - bend * bulge;
    point = tamed(point + normal * (sweep.first.offset - dot(point, normal)));
    let velocity = tamed(way.start_velocity + change * (share + bulge * min(slowing, 2.0) * 0.5));
    way.seconds *= 1.0 - share;
    if sweep.kills {
        way.end = select(point, way.start, height < 0.0);
        way.velocity = velocity;
        p.is_killed = true;
    } else {
        rebound(point, velocity);
    }
}

fn rebound(point: vec3f, velocity: vec3f) {
    let normal = sweep.first.normal;
    let approach = -dot(velocity, normal);
    let press = max(-dot(acceleration, normal), 0.0);
    let least = press * sweep.beat;
    let hop = sweep.restitution * (approach + press * sweep.lead);
    sweep.hopped = approach > least + length_of(velocity) * sweep.grazing && hop >= least;
    let leaving = select(0.0, hop, sweep.hopped);
    var out = normal - way.support * min(dot(normal, way.support), 0.0);
    out /= max(dot(out, normal), 1e-3);
    let change = tamed(select(out, normal, sweep.hopped) * (max(approach, 0.0) + leaving));

    let kept = decay(way.drag * way.seconds);
    let end = way.end + change * (kept.y * way.seconds) - normal * min(sweep.first.height, 0.0);
    let end_velocity = way.velocity + change * kept.x;
    let depth = sweep.first.offset - dot(end, normal);
    let touches = depth > rounding_scale(end) * -ROUNDING;
    let sinking = select(0.0, max(-dot(end_velocity, normal) - leaving, 0.0), touches);
    let is_last = sweep.contacts_left < 0.5;
    way.start = point;
    way.start_velocity = tamed(velocity + change);
    way.end = select(tamed(end + out * max(depth, 0.0)), point, is_last);
    way.velocity = select(tamed(end_velocity + out * sinking), way.start_velocity, is_last);
    way.support = select(way.support, normal, touches && !sweep.hopped && !has_direction(way.support));
}

// Bends a flight that has slid along a tangent back onto the wall, with all its energy.
fn hold_in(center: vec3f, axis: vec3f, radius: f32, collider: f32) {
    let radial = across(way.end - center, axis);
    let distance = length_of(radial);
    if sweep.first.is_hit && !sweep.kills && !sweep.hopped && sweep.collider == collider && distance > radius {
        let normal = normalize_or(radial, UP);
        let back = normal * (radius - distance);
        let along = way.velocity - normal * max(dot(way.velocity, normal), 0.0);
        let speed = sqrt(max(dot(way.velocity, way.velocity) + dot(acceleration, back) * 2.0, 1e-24));
        way.end = tamed(way.end + back);
        way.velocity = tamed(along * min(speed / length_of(along), 2.0));
    }
}

fn end_while() {
    slack.skin = slack.buried * (ROUNDING / BURIED);
}

fn end_contacts() {
    if sweep.is_touched {
        let since = frame_velocity(way.end) * select(0.0, way.seconds, p.is_killed);
        p.position = tamed(p.position + frame.axes * (way.end - sweep.free.end) - since);
        p.velocity = tamed(p.velocity + frame.axes * (way.velocity - sweep.free.velocity));
    }
    if p.is_killed {
        p.life = max(min(p.age - way.seconds, p.life), 0.0);
    }
}

fn take_if_sooner() -> bool {
    let is_sooner = contact.is_hit && (!sweep.first.is_hit || contact.fraction < sweep.first.fraction);
    if is_sooner {
        sweep.first = contact;
    }
    return is_sooner;
}

fn inner(vector: vec3f) -> vec3f {
    return tamed(frame.inverse * vector);
}

fn frame_velocity(point: vec3f) -> vec3f {
    return frame.velocity + tamed(frame.turning * point);
}

fn rounding_scale(point: vec3f) -> f32 {
    return max(max(abs(point.x), abs(point.y)), abs(point.z)) + 1.0;
}
