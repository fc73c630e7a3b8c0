// Models, as `Item::model_transform` defines them.

struct ModelVertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
}

@vertex
fn model_vertex(@builtin(instance_index) entry: u32, in: ModelVertex) -> Varyings {
    let particle = particle_of(order[entry]);
    let pool = particle.pool;
    let size = vec3(particle.size, float_or(particle.run.tail_or_depth, particle.lane, particle.size.x));
    let largest = max(abs(size.x), max(abs(size.y), abs(size.z)));
    let wider = widening(pool.diameter * largest * particle.run.mean_scale, particle.position);
    var color = held(pool, particle.color * in.color) / (wider * wider);
    if CAN_FADE && color.a <= 0.0 {
        return hidden();
    }

    var axes = axes_of(particle.run) * turn_of(particle);
    if particle.run.axis_or_rotation != NONE {
        axes *= about_axes(vector_at(particle.run.axis_or_rotation, particle.lane, particle.run.len));
    }
    // -1 if the mesh is mirrored.
    let winding = select(1.0, -1.0, determinant(axes) * sign(size.x) * sign(size.y) * sign(size.z) < 0.0);
    if pool.is_lit != 0u {
        // The inverse transpose, but for a factor. Unlike the inverse, it is there for a mesh that is flattened.
        let shape = size / max(largest, 1e-30);
        let cofactors = mat3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
        let normal = normalize_or(cofactors * (in.normal * shape.yzx * shape.zxy), vec3(0.0)) * winding;
        color *= vec4(view.ambient + view.light * max(dot(normal, view.toward_light), 0.0), 1.0);
    }
    var out = vertex(pool, particle.position + axes * (in.position * (size * wider)), in.uv, color);
    out.material.z = winding * view.handedness;
    return out;
}

fn turn_of(particle: Particle) -> mat3x3f {
    if particle.run.id != NONE {
        return turn_about(random_axis(words[particle.run.id + particle.lane]), particle.angle);
    }
    return about_axes(particle.pool.tumble * particle.angle);
}

// Rx * Ry * Rz.
fn about_axes(angles: vec3f) -> mat3x3f {
    return turn_about(vec3(1.0, 0.0, 0.0), angles.x)
        * turn_about(vec3(0.0, 1.0, 0.0), angles.y)
        * turn_about(vec3(0.0, 0.0, 1.0), angles.z);
}

// Rodrigues' formula.
fn turn_about(axis: vec3f, angle: f32) -> mat3x3f {
    let turn = cos_sin(angle);
    let along = axis * (1.0 - turn.x);
    let around = axis * turn.y;
    return mat3x3(
        along * axis.x + vec3(turn.x, around.z, -around.y),
        along * axis.y + vec3(-around.z, turn.x, around.x),
        along * axis.z + vec3(around.y, -around.x, turn.x),
    );
}

fn random_axis(id: u32) -> vec3f {
    let z = 2.0 * random_unit(id) - 1.0;
    return vec3(cos_sin(TAU * random_unit(~id)) * sqrt(1.0 - z * z), z);
}

// The kernel's hash, as a number from 0 to below 1.
fn random_unit(seed: u32) -> f32 {
    var bits = (seed ^ (seed >> 16u)) * 0x7FEB352Du;
    bits = (bits ^ (bits >> 15u)) * 0x846CA68Bu;
    return f32((bits ^ (bits >> 16u)) >> 8u) / 16777216.0;
}
