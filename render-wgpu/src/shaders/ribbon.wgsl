// Chains and trails, as `Item::chain` and `Item::ribbon` define them.
//
// Where a chain or a trail stands still or points at the camera, it keeps its last direction. A vertex cannot
// carry that over from its neighbour, so it looks back for it.

// It bounds the work on a ribbon that never moves.
const LOOK_BACK = 64u;

// A chain is a stretch of `order` between two NONEs. Each entry draws the quad from itself to the next.
@vertex
fn chain_vertex(@builtin(instance_index) group: u32, @builtin(vertex_index) index: u32) -> Varyings {
    let entry = group * QUADS_IN_A_GROUP + index / 4u;
    if order[entry] == NONE || order[entry + 1u] == NONE {
        return hidden();
    }
    let newer = particle_of(order[entry]);
    let older = particle_of(order[entry + 1u]);
    // One loop for both edges, so that two quads work out the edge that they share in the very same way.
    var edges: array<mat2x3f, 2>;
    for (var end = 0u; end < 2u; end++) {
        edges[end] = chain_edge(entry + end);
    }
    let quad = Quad(edges[0][0], edges[0][1], edges[1][1], edges[1][0], newer.color, older.color);
    let cell = cell_corners(newer, cell_of(newer));
    return particle_varyings(newer, quad_corner(newer.pool.material, quad, cell, 1.0, index % 4u));
}

// The left and right ends of the line across a chain.
fn chain_edge(entry: u32) -> mat2x3f {
    var across = view.right;
    for (var at = entry; order[at] != NONE && entry - at < LOOK_BACK; at--) {
        let point = chain_point(at);
        let newer = chain_point(select(at - 1u, at, order[at - 1u] == NONE));
        let older = chain_point(select(at + 1u, at, order[at + 1u] == NONE));
        let along = normalize_or(newer - point, vec3(0.0)) + normalize_or(point - older, vec3(0.0));
        let normal = cross(line_of_sight(point), along) * view.handedness;
        if has_direction(normal) {
            across = normalize(normal);
            break;
        }
    }
    let particle = particle_of(order[entry]);
    let side = across * (0.5 * drawn_size(particle, cell_of(particle)).x);
    let middle = chain_point(entry);
    return mat2x3(middle - side, middle + side);
}

fn chain_point(entry: u32) -> vec3f {
    let run = runs[order[entry] / LONGEST_RUN];
    if pools[run.pool].facing == TIED_CHAIN {
        if order[entry - 1u] == NONE {
            return run.first_node;
        }
        if order[entry + 1u] == NONE {
            return run.second_node;
        }
    }
    return position_of(order[entry]);
}

// Each instance is one particle's strip.
@vertex
fn trail_vertex(@builtin(instance_index) entry: u32, @builtin(vertex_index) index: u32) -> Varyings {
    let particle = particle_of(order[entry]);
    let last = particle.pool.trail_points - 1u;
    let point = index / 2u;

    var across = view.up;
    for (var back = 0u; back <= min(point, LOOK_BACK); back++) {
        let at = point - back;
        let along = trail_point(particle, min(at + 1u, last)) - trail_point(particle, max(at, 1u) - 1u);
        let normal = cross(along, line_of_sight(trail_point(particle, at))) * view.handedness;
        if has_direction(normal) {
            across = normalize(normal);
            break;
        }
    }

    let middle = trail_point(particle, point);
    let material = particle.pool.material;
    let width = material.trail_width * pixel_size_at(middle);
    let wider = widening(width, middle);
    let color = vec4(particle.color.rgb, particle.color.a * (1.0 - f32(point) / f32(last)));
    let position = middle + across * (select(0.5, -0.5, index % 2u == 1u) * width * wider);
    return varyings(material, corner_at(position, vec2(0.0), held(material, color) / wider));
}

fn trail_point(particle: Particle, point: u32) -> vec3f {
    if point == 0u {
        return particle.position;
    }
    let run = particle.run;
    let older = vector_at(run, particle.lane, TRAIL, 3u * point);
    let newer = vector_at(run, particle.lane, TRAIL, 3u * (point - 1u));
    return to_world(run, older + (newer - older) * run.trail_phase);
}
