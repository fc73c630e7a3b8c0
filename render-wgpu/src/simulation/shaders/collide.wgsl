// The operations that find a move's contact with a collider. Each `meet_` leaves one in `contact`. The kernel's
// `obstacle` module explains the formulas.

// Stands in for a speed of zero.
const CRAWL = 1e-20;
// Seconds: enough to break a tie between faces.
const LOOK_AHEAD = 1e-4;

// Distances that keep rounding from making a contact.
struct Slack {
    buried: f32,
    skin: f32,
    margin: f32,
}

// A plane that touches a solid, which lies where `dot(point, normal) < offset`.
struct Contact {
    is_hit: bool,
    normal: vec3f,
    offset: f32,
    // Of the start, over the plane. It is negative only if the move starts in the solid.
    height: f32,
    fraction: f32,
}

// What is known of a convex solid, from the bounds that have been seen so far.
struct Solid {
    buries_start: bool,
    // Of the face in `contact`: the fraction at which the move enters it, or minus its depth.
    rank: f32,
    exit: f32,
}

var<private> slack: Slack;
var<private> contact: Contact;
var<private> solid: Solid;

fn meet_plane(normal: vec3f, offset: f32) {
    let height = dot(way.start, normal) - offset;
    let depth = offset - dot(way.end, normal);
    let is_buried = height < -slack.buried;
    let clear = max(height, 0.0);
    let fraction = clear / max(clear + depth, CRAWL);
    contact = Contact(is_buried || depth > slack.skin, normal, offset, select(clear, height, is_buried), fraction);
}

// A round is an endless cylinder, or a sphere if its axis is zero. This one is solid on the outside.
fn meet_hollow(center: vec3f, axis: vec3f, radius: f32) {
    let radial = across(way.start - center, axis);
    let is_buried = length_of(radial) > radius + slack.buried;
    contact.is_hit = is_buried || length_of(across(way.end - center, axis)) > radius + slack.skin;
    if contact.is_hit {
        let travel = across(way.end - way.start, axis);
        let span = round_span(radial, travel, radius);
        let fraction = select(0.0, saturate(span.y), span.x < span.y && span.x < 1.0 && !is_buried);
        let normal = normalize_or(radial + travel * fraction, UP);
        let offset = dot(normal, center) + radius;
        let height = offset - dot(way.start, normal);
        contact = Contact(true, -normal, -offset, select(max(height, 0.0), height, is_buried), fraction);
    }
}

// A convex solid is the space inside some bounds. Each is given to a `start_in_`, and then each to a `clip_`.
fn begin_solid() {
    solid = Solid(true, -ENDLESS, ENDLESS);
}

fn start_in_round(center: vec3f, axis: vec3f, radius: f32) {
    let is_deep = length_of(across(way.start - center, axis)) < slack.margin - slack.buried + radius;
    solid.buries_start = solid.buries_start && is_deep;
}

fn start_in_band(axis: vec3f, middle: f32, half_width: f32) {
    let is_deep = abs(dot(way.start, axis) - middle) < slack.margin - slack.buried + half_width;
    solid.buries_start = solid.buries_start && is_deep;
}

fn clip_to_round(center: vec3f, axis: vec3f, own_radius: f32, has_caps: f32) {
    let radius = own_radius + slack.margin;
    let radial = across(clipped_start() - center, axis);
    let travel = across(clipped_travel(), axis);
    var span = round_span(radial, travel, radius);
    span.y = select(-ENDLESS, span.y, span.x < span.y);
    // On a cylinder's axis no side of the wall is nearest, so a cap has to win.
    let depth = select(radius - length_of(radial), ENDLESS, has_caps != 0.0 && !has_direction(radial));
    let normal = normalize_or(radial + travel * max(span.x, 0.0), UP);
    consider(span, depth, normal, dot(normal, center) + radius);
}

fn clip_to_band(axis: vec3f, middle: f32, own_half_width: f32) {
    let half_width = own_half_width + slack.margin;
    let from_middle = dot(clipped_start(), axis) - middle;
    let along = dot(clipped_travel(), axis);
    let to_middle = select(-from_middle, from_middle, along < 0.0);
    let span = vec2(to_middle - half_width, to_middle + half_width) / max(abs(along), CRAWL);
    let side = select(1.0, -1.0, from_middle < 0.0);
    consider(span, half_width - abs(from_middle), axis * side, side * middle + half_width);
}

fn meet_solid() {
    let fraction = max(solid.rank, 0.0);
    let enters = solid.exit >= fraction && contact.offset - dot(way.end, contact.normal) > slack.skin;
    let height = dot(way.start, contact.normal) - contact.offset;
    contact.is_hit = solid.buries_start || enters;
    contact.height = select(max(height, 0.0), height, solid.buries_start);
    contact.fraction = select(min(fraction, 1.0), 0.0, solid.buries_start);
}

// A move from within leaves by the face that is nearest to where it is about to be.
fn clipped_start() -> vec3f {
    return way.start + way.start_velocity * select(0.0, LOOK_AHEAD, solid.buries_start);
}

fn clipped_travel() -> vec3f {
    return select(way.end - way.start, vec3(0.0), solid.buries_start);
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
