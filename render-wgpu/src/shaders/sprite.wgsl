// Sprites, as `Item::quad` defines them.

// Its corners are named as those of the image.
struct Quad {
    top_left: vec3f,
    top_right: vec3f,
    bottom_right: vec3f,
    bottom_left: vec3f,
    top_color: vec4f,
    bottom_color: vec4f,
}

fn middle_of(quad: Quad) -> vec3f {
    return 0.5 * (quad.top_left + quad.bottom_right);
}

@vertex
fn sprite_vertex(@builtin(instance_index) group: u32, @builtin(vertex_index) index: u32) -> Varyings {
    var number: u32;
    if IS_SORTED {
        number = order[group * QUADS_IN_A_GROUP + index / 4u];
    } else {
        number = order[group] + index / 4u;
    }
    if number == NONE || number % LONGEST_RUN >= runs[number / LONGEST_RUN].len {
        return hidden();
    }

    let particle = particle_of(number);
    if distance(particle.position, view.position) < particle.pool.near_distance || is_end_on(particle) {
        return hidden();
    }
    let cell = cell_of(particle);
    var quad: Quad;
    if particle.pool.facing == STREAK {
        quad = streak(particle, cell);
    } else {
        quad = sprite(particle, cell);
    }
    let taller = widening(distance(quad.top_left, quad.bottom_left), middle_of(quad));
    let corner = quad_corner(particle.pool.material, quad, cell_corners(particle, cell), taller, index % 4u);
    return particle_varyings(particle, corner);
}

fn sprite(particle: Particle, cell: Cell) -> Quad {
    let pool = particle.pool;
    let axes = sprite_axes(particle);
    let anchor = particle.position + axes_of(particle.run) * (pool.shift * particle.size.x);
    let low = (-0.5 * cell.extent - pool.pivot) * pool.extent * particle.size;
    let high = (0.5 * cell.extent - pool.pivot) * pool.extent * particle.size;
    return Quad(
        anchor + axes * vec2(low.x, high.y),
        anchor + axes * high,
        anchor + axes * vec2(high.x, low.y),
        anchor + axes * low,
        particle.color,
        particle.color,
    );
}

// The directions of the image's right and top, each as long as one unit of size.
fn sprite_axes(particle: Particle) -> mat2x3f {
    let run = particle.run;
    let up = particle.pool.up;
    let scale = run.mean_scale;
    var plane = mat2x3(view.right, view.up) * scale;
    var top = 1.0;
    switch particle.pool.facing {
        case PLANE_XY: {
            plane = mat2x3(run.x_axis, run.y_axis);
            top = select(1.0, -1.0, up.y < 0.0);
        }
        case NODE_PLANE: {
            let x = normalize_or(run.first_node, vec3(0.0));
            plane = mat2x3(x, normalize_or(run.second_node, vec3(0.0))) * scale;
            top = select(1.0, -1.0, up.y < 0.0);
        }
        case LEVEL: {
            plane = mat2x3(particle.pool.level, cross(up, particle.pool.level)) * scale;
        }
        case UPRIGHT: {
            let x = normalize_or(view.right - up * dot(view.right, up), particle.pool.level);
            plane = mat2x3(x, up) * scale;
        }
        case ALONG_LAUNCH, ALONG_VELOCITY: {
            let axis = long_axis(particle);
            let right = cross(unit_sight(particle), axis) * view.handedness;
            plane = mat2x3(normalize_or(right, view.right), axis) * scale;
            if particle.pool.facing == ALONG_LAUNCH {
                return plane;
            }
        }
        default: {}
    }
    if has_column(run, DIRECTION) && particle.pool.facing != ALONG_VELOCITY {
        plane = axes_of(run) * tilt_of(particle) * mat2x3(particle.pool.authored_right, particle.pool.authored_back);
        top = 1.0;
    }
    let turn = cos_sin(particle.angle);
    plane = mat2x3(plane * turn, plane * vec2(-turn.y, turn.x) * top);
    if !has_column(run, AXIS_OR_ROTATION) {
        return plane;
    }
    let front = normalize_or(cross(plane[0], plane[1]), vec3(0.0)) * (scale * view.handedness);
    let turned = mat3x3(plane[0], plane[1], front) * about_axes(vector_of(particle, AXIS_OR_ROTATION));
    return mat2x3(turned[0], turned[1]);
}

fn long_axis(particle: Particle) -> vec3f {
    let axis = vector_of(particle, select(AXIS_OR_ROTATION, DIRECTION, has_column(particle.run, DIRECTION)));
    return normalize_or(axes_of(particle.run) * axis, particle.pool.up);
}

fn unit_sight(particle: Particle) -> vec3f {
    return normalize_or(line_of_sight(particle.position), view.forward);
}

fn is_end_on(particle: Particle) -> bool {
    if particle.pool.facing != ALONG_LAUNCH {
        return false;
    }
    return abs(dot(long_axis(particle), unit_sight(particle))) > particle.pool.dead_cosine;
}

fn streak(particle: Particle, cell: Cell) -> Quad {
    let size = drawn_size(particle, cell);
    let head = particle.position;
    let tail = to_world(particle.run, vector_of(particle, TAIL_OR_DEPTH));
    let along = normalize_or(head - tail, view.up);
    let side = normalize_or(cross(line_of_sight(head), along) * view.handedness, view.right) * (size.x * 0.5);
    let front = head + along * (size.y * 0.25);
    let back = tail - along * (size.y * 0.25);

    var faded = particle.color;
    if distance(front, back) > abs(size.x) {
        faded.a *= abs(size.x) / distance(front, back);
    }
    return Quad(front - side, front + side, back + side, back - side, particle.color, faded);
}

// One corner, counted clockwise from the top left, of a quad that is made `taller`, and wider if it is thin.
fn quad_corner(material: Material, quad: Quad, cell: vec4f, taller: f32, corner: u32) -> Corner {
    let top = quad.top_right - quad.top_left;
    let bottom = quad.bottom_right - quad.bottom_left;
    let wider = widening(max(length(top), length(bottom)), middle_of(quad));
    if CAN_FADE && max(quad.top_color.a, quad.bottom_color.a) <= 0.0 {
        return nowhere();
    }

    let is_right = corner == 1u || corner == 2u;
    let is_bottom = corner >= 2u;
    let in_cell = vec2(f32(is_right), f32(is_bottom));
    // Choosing a corner, and not working it out, keeps the edges that a chain's quads share equal to the bit.
    let position = select(
        select(quad.top_left, quad.top_right, is_right),
        select(quad.bottom_left, quad.bottom_right, is_right),
        is_bottom,
    );
    let margins = (in_cell - 0.5) * (vec2(wider, taller) - 1.0);
    let margin = mat2x3(select(top, bottom, is_bottom), quad.bottom_left - quad.top_left) * margins;

    let color = held(material, select(quad.top_color, quad.bottom_color, is_bottom)) / (wider * taller);
    var out = corner_at(position + margin, select(cell.xy, cell.zw, vec2(is_right, is_bottom)), color);
    out.local = in_cell;
    out.cell = cell;
    out.next_cell = cell;
    return out;
}
