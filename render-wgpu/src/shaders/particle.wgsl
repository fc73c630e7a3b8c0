// Gathers a particle from the columns, as `Item::particle` does.

struct Particle {
    run: Run,
    pool: Pool,
    lane: u32,
    // In the world.
    position: vec3f,
    // The factors on width and height.
    size: vec2f,
    angle: f32,
    // With straight alpha.
    color: vec4f,
}

fn column_index(run: Run, name: u32) -> u32 {
    return extractBits(run.columns[name / 4u], 8u * (name % 4u), 8u);
}

fn has_column(run: Run, name: u32) -> bool {
    return column_index(run, name) != ABSENT;
}

// `part` counts the columns after the first of that name.
fn word_at(run: Run, lane: u32, name: u32, part: u32) -> u32 {
    return words[run.start + (column_index(run, name) + part) * run.len + lane];
}

fn float_at(run: Run, lane: u32, name: u32, part: u32) -> f32 {
    return bitcast<f32>(word_at(run, lane, name, part));
}

fn float_or(run: Run, lane: u32, name: u32, otherwise: f32) -> f32 {
    if !has_column(run, name) {
        return otherwise;
    }
    return float_at(run, lane, name, 0u);
}

fn vector_at(run: Run, lane: u32, name: u32, part: u32) -> vec3f {
    return vec3(
        float_at(run, lane, name, part),
        float_at(run, lane, name, part + 1u),
        float_at(run, lane, name, part + 2u),
    );
}

fn vector_of(particle: Particle, name: u32) -> vec3f {
    return vector_at(particle.run, particle.lane, name, 0u);
}

fn axes_of(run: Run) -> mat3x3f {
    return mat3x3(run.x_axis, run.y_axis, run.z_axis);
}

fn to_world(run: Run, point: vec3f) -> vec3f {
    return axes_of(run) * point + run.origin;
}

fn position_of(number: u32) -> vec3f {
    let run = runs[number / LONGEST_RUN];
    let lane = number % LONGEST_RUN;
    var position = vector_at(run, lane, POSITION, 0u);
    if has_column(run, VELOCITY) {
        position += vector_at(run, lane, VELOCITY, 0u) * run.lead;
    }
    return to_world(run, position);
}

fn particle_of(number: u32) -> Particle {
    let run = runs[number / LONGEST_RUN];
    let lane = number % LONGEST_RUN;
    let width = float_at(run, lane, SIZE, 0u);
    var color: vec4f;
    if has_column(run, PACKED_COLOR) {
        color = unpack4x8unorm(word_at(run, lane, PACKED_COLOR, 0u));
    } else {
        color = vec4(vector_at(run, lane, FLOAT_COLOR, 0u), float_at(run, lane, FLOAT_COLOR, 3u));
    }
    let size = vec2(width, float_or(run, lane, HEIGHT, width));
    let angle = float_or(run, lane, ANGLE, 0.0);
    return Particle(run, pools[run.pool], lane, position_of(number), size, angle, color);
}

// The 16 numbers of `Item::shading`.
fn shading_of(particle: Particle) -> mat4x4f {
    let constants = particle.pool.constant_inputs;
    return mat4x4(
        four_inputs(particle, 0u, constants[0]),
        four_inputs(particle, 4u, constants[1]),
        four_inputs(particle, 8u, constants[2]),
        four_inputs(particle, 12u, constants[3]),
    );
}

fn four_inputs(particle: Particle, first: u32, constants: vec4f) -> vec4f {
    let varies = particle.pool.varying_inputs;
    var inputs = constants;
    for (var index = first; index < first + 4u; index++) {
        if extractBits(varies, index, 1u) == 1u {
            let before = countOneBits(extractBits(varies, 0u, index));
            inputs[index - first] = float_at(particle.run, particle.lane, SHADING, before);
        }
    }
    return inputs;
}

// The frame that it shows.
fn cell_of(particle: Particle) -> Cell {
    var frame = 0u;
    if has_column(particle.run, FRAME) {
        frame = word_at(particle.run, particle.lane, FRAME, 0u);
    }
    return cell_at(particle.pool, frame);
}

fn cell_at(pool: Pool, frame: u32) -> Cell {
    if frame < pool.cell_count {
        return cells[pool.first_cell + frame];
    }
    let grid = pool.grid;
    return Cell(vec2f(vec2(frame, frame / grid.x) % grid) / vec2f(grid), 1.0 / vec2f(grid), vec2(1.0));
}

// The texture coordinates of a sprite's top left and bottom right, as far as it has scrolled.
fn cell_corners(particle: Particle, cell: Cell) -> vec4f {
    let slid = fract(particle.pool.scroll * float_or(particle.run, particle.lane, AGE, 0.0));
    return cell.origin.xyxy + vec4(slid, slid + 1.0) * cell.size.xyxy;
}

// A sprite's width and height in world units.
fn drawn_size(particle: Particle, cell: Cell) -> vec2f {
    return particle.pool.extent * cell.extent * particle.size * particle.run.mean_scale;
}
