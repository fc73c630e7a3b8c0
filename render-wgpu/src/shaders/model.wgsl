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
    let size = particle.size.x;
    let wider = widening(pool.diameter * abs(size) * particle.run.mean_scale, particle.position);
    var color = held(pool, particle.color * in.color) / (wider * wider);
    if CAN_FADE && color.a <= 0.0 {
        return hidden();
    }

    let axes = axes_of(particle.run) * turn_of(particle);
    // -1 if the mesh is mirrored.
    let winding = select(1.0, -1.0, determinant(axes) * sign(size) < 0.0);
    if pool.is_lit != 0u {
        // The inverse transpose, but for a factor.
        let cofactors = mat3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
        let normal = normalize_or(cofactors * in.normal, vec3(0.0)) * winding;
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
    let angles = particle.pool.tumble * particle.angle;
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
