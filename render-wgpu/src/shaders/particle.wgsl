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

fn float_at(column: u32, lane: u32) -> f32 {
    return bitcast<f32>(words[column + lane]);
}

fn float_or(column: u32, lane: u32, otherwise: f32) -> f32 {
    if column == NONE {
        return otherwise;
    }
    return float_at(column, lane);
}

fn vector_at(column: u32, lane: u32, len: u32) -> vec3f {
    return vec3(float_at(column, lane), float_at(column + len, lane), float_at(column + 2u * len, lane));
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
    var position = vector_at(run.position, lane, run.len);
    if run.velocity != NONE {
        position += vector_at(run.velocity, lane, run.len) * run.lead;
    }
    return to_world(run, position);
}

fn particle_of(number: u32) -> Particle {
    let run = runs[number / LONGEST_RUN];
    let lane = number % LONGEST_RUN;
    let width = float_at(run.size, lane);
    var color = vec4(1.0);
    if run.packed_color != NONE {
        color = unpack4x8unorm(words[run.packed_color + lane]);
    } else if run.float_color != NONE {
        let alpha = float_at(run.float_color + 3u * run.len, lane);
        color = vec4(vector_at(run.float_color, lane, run.len), alpha);
    }
    let size = vec2(width, float_or(run.height, lane, width));
    let angle = float_or(run.angle, lane, 0.0);
    return Particle(run, pools[run.pool], lane, position_of(number), size, angle, color);
}

// The frame that it shows.
fn cell_of(particle: Particle) -> Cell {
    var frame = 0u;
    if particle.run.frame != NONE {
        frame = words[particle.run.frame + particle.lane];
    }
    if frame < particle.pool.cell_count {
        return cells[particle.pool.first_cell + frame];
    }
    let grid = particle.pool.grid;
    return Cell(vec2f(vec2(frame, frame / grid.x) % grid) / vec2f(grid), 1.0 / vec2f(grid), vec2(1.0));
}

// A sprite's width and height in world units.
fn drawn_size(particle: Particle, cell: Cell) -> vec2f {
    return particle.pool.extent * cell.extent * particle.size * particle.run.mean_scale;
}
