// The operations of a birth. Between `aim_` and `launch`, the velocity holds a direction.

fn draw_life(interval: vec2f, shortest: f32) {
    p.life = max(within(interval, DRAW_LIFE), shortest);
}

fn start_at_origin() {
    p.position = vec3(0.0);
}

fn start_in_sphere(radius: f32, volume: vec2f) {
    p.position = any_direction(DRAW_A, DRAW_B) * (cube_root(within(volume, DRAW_C)) * radius);
}

fn start_in_cylinder(x: vec3f, y: vec3f, axis: vec3f, radius_squared: vec2f, along: vec2f) {
    let across = cos_sin(chance(DRAW_B)) * sqrt(max(within(radius_squared, DRAW_A), 0.0));
    p.position = mat3x3(x, y, axis) * vec3(across, within(along, DRAW_C));
}

fn start_in_box(half_extents: vec3f) {
    p.position = in_cube() * half_extents;
}

fn start_on_faces(inner: vec3f, outer: vec3f) {
    // The third coordinate picks the face, and the first two the point on it.
    let drawn = in_cube();
    let point = vec3(drawn.xy, select(1.0, -1.0, drawn.z < 0.0));
    let axis = abs(drawn.z) * 3.0;
    let on_cube = select(select(point, point.xzy, axis < 2.0), point.zxy, axis < 1.0);
    p.position = on_cube * between(inner, outer, chance(DRAW_D));
}

fn start_on_polyline(pieces: vec2f) {
    p.position = curve_at(pieces, chance(DRAW_A));
}

fn start_in_sector(radius_squared: vec2f, turns: vec2f) {
    p.position = vec3(cos_sin(within(turns, DRAW_B)) * sqrt(max(within(radius_squared, DRAW_A), 0.0)), 0.0);
}

fn start_in_triangles(triangles: vec2f) {
    let row = find(triangles, 3u, chance(DRAW_A));
    let corner = table[row].xyz;
    // The other half of the parallelogram folds onto this one.
    let drawn = vec2(chance(DRAW_B), chance(DRAW_C));
    let shares = select(drawn, 1.0 - drawn, drawn.x + drawn.y > 1.0);
    p.position = corner + mat2x3(table[row + 1u].xyz - corner, table[row + 2u].xyz - corner) * shares;
}

fn start_at_any_point(points: vec2f) {
    p.position = table[u32(points.x) + p.id % u32(points.y)].xyz;
}

fn aim_along(axis: vec3f) {
    p.velocity = axis;
}

fn aim_in_cone(x: vec3f, y: vec3f, axis: vec3f, tilt_turns: vec2f) {
    p.velocity = mat3x3(x, y, axis) * tilted(within(tilt_turns, DRAW_TILT));
}

fn aim_in_driven_cone(x: vec3f, y: vec3f, axis: vec3f, angle: f32, earlier_angle: f32) {
    let widest = angle + (earlier_angle - angle) * earliness();
    p.velocity = mat3x3(x, y, axis) * tilted(chance(DRAW_TILT) * (widest / TAU));
}

fn aim_outward() {
    p.velocity = normalize_or(p.position, any_direction(DRAW_TILT, DRAW_AZIMUTH));
}

fn aim_in_fan(turns: vec2f, follows_shape: f32) {
    let share = chance(select(DRAW_AZIMUTH, DRAW_A, follows_shape != 0.0));
    p.velocity = vec3(cos_sin(share * (turns.y - turns.x) + turns.x), 0.0);
}

fn aim_across(normals: vec2f) {
    p.velocity = curve_at(normals, chance(DRAW_A));
}

fn launch(speed: vec2f) {
    p.velocity *= within(speed, DRAW_SPEED);
}

fn reshape(scale: vec3f, earlier_scale: vec3f, offset: vec3f, earlier_offset: vec3f, scatter: f32) {
    let scaled = p.position * between(scale, earlier_scale, earliness());
    let scattered = cos_sin(chance(DRAW_SCATTER_B)) * (sqrt(chance(DRAW_SCATTER_A)) * scatter);
    p.position = tamed(scaled + between(offset, earlier_offset, earliness()) + vec3(scattered, 0.0));
}

// `terms` are a factor on the speed, and what is then added to it.
fn launch_in_detail(
    speed: vec2f, spread_turns: f32, low: vec3f, high: vec3f,
    terms: vec2f, earlier_terms: vec2f,
) {
    let turn = cos_sin((chance(DRAW_SPREAD) - 0.5) * spread_turns);
    let direction = vec3(mat2x2(turn, vec2(-turn.y, turn.x)) * p.velocity.xy, p.velocity.z);
    let then = terms + (earlier_terms - terms) * earliness();
    let added = within_box(low, high, p.id, vec3(DRAW_X, DRAW_Y, DRAW_Z));
    p.velocity = tamed(direction * (within(speed, DRAW_SPEED) * then.x + then.y) + added);
}

// Each of the next three takes a frame's axes and origin at the end of the step, those at its start, and
// its pace: the share of the way that a second covers, the share still ahead, and whether the axes change.

fn place(
    x: vec3f, y: vec3f, z: vec3f, end: vec3f,
    x0: vec3f, y0: vec3f, z0: vec3f, start: vec3f,
    pace: vec3f,
) {
    let axes = mat3x3(axis_then(x, x0, pace), axis_then(y, y0, pace), axis_then(z, z0, pace));
    p.position = axes * p.position + between(end, start, way_back(pace));
    p.velocity = axes * p.velocity;
}

// Only the frame's rotation acts on the velocity.
fn place_unscaled(
    x: vec3f, y: vec3f, z: vec3f, end: vec3f,
    x0: vec3f, y0: vec3f, z0: vec3f, start: vec3f,
    pace: vec3f,
) {
    let axes = mat3x3(axis_then(x, x0, pace), axis_then(y, y0, pace), axis_then(z, z0, pace));
    p.position = axes * p.position + between(end, start, way_back(pace));
    p.velocity = mat3x3(unit(axes[0]), unit(axes[1]), unit(axes[2])) * p.velocity;
}

fn leave_origin(
    x: vec3f, y: vec3f, z: vec3f, end: vec3f,
    x0: vec3f, y0: vec3f, z0: vec3f, start: vec3f,
    pace: vec3f,
) {
    p.position -= between(end, start, way_back(pace));
}

fn add_impetus(factor: f32, inherited: vec3f) {
    p.velocity = p.velocity * factor + inherited;
}

// 1 for a birth at the start of the sub-step, and 0 for one at its end.
fn earliness() -> f32 {
    return min(p.seconds / max(substep.seconds, NEGLIGIBLE), 1.0);
}

fn way_back(pace: vec3f) -> f32 {
    return min(p.seconds * pace.x + pace.y, 1.0);
}

fn axis_then(end: vec3f, start: vec3f, pace: vec3f) -> vec3f {
    // A straight line between two directions cuts the corner, so restore the length.
    let cut = between(end, start, way_back(pace));
    let wanted = length_of(end) + (length_of(start) - length_of(end)) * way_back(pace);
    return select(end, cut * (wanted / length_of(cut)), pace.z != 0.0);
}

fn unit(axis: vec3f) -> vec3f {
    return normalize_or(axis, axis);
}

fn in_cube() -> vec3f {
    return within_box(vec3(-1.0), vec3(1.0), p.id, vec3(DRAW_A, DRAW_B, DRAW_C));
}

fn any_direction(height: u32, azimuth: u32) -> vec3f {
    let y = within(vec2(-1.0, 1.0), height);
    let across = cos_sin(chance(azimuth)) * sqrt(max(1.0 - y * y, 0.0));
    return vec3(across.x, y, across.y);
}

// Away from Z by so many turns.
fn tilted(turns: f32) -> vec3f {
    let tilt = cos_sin(turns);
    return vec3(cos_sin(chance(DRAW_AZIMUTH)) * tilt.y, tilt.x);
}
