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
    let size = vec3(particle.size, float_or(particle.run, particle.lane, TAIL_OR_DEPTH, particle.size.x));
    let largest = max(abs(size.x), max(abs(size.y), abs(size.z)));
    let wider = widening(pool.diameter * largest * particle.run.mean_scale, particle.position);
    let color = held(pool, particle.color * in.color) / (wider * wider);
    if CAN_FADE && color.a <= 0.0 {
        return hidden();
    }

    var axes = axes_of(particle.run);
    if has_column(particle.run, DIRECTION) {
        axes *= tilt_of(particle);
    }
    axes *= turn_of(particle);
    if has_column(particle.run, AXIS_OR_ROTATION) {
        axes *= about_axes(vector_of(particle, AXIS_OR_ROTATION));
    }
    // -1 if the mesh is mirrored.
    let winding = select(1.0, -1.0, determinant(axes) * sign(size.x) * sign(size.y) * sign(size.z) < 0.0);
    var corner = corner_at(particle.position + axes * (in.position * (size * wider)), in.uv, color);
    corner.winding = winding * view.handedness;
    // The inverse transpose, but for a factor. Unlike the inverse, it is there for a mesh that is flattened.
    let shape = size / max(largest, 1e-30);
    let cofactors = mat3x3(cross(axes[1], axes[2]), cross(axes[2], axes[0]), cross(axes[0], axes[1]));
    corner.normal = normalize_or(cofactors * (in.normal * shape.yzx * shape.zxy), vec3(0.0)) * winding;
    return particle_varyings(particle, corner);
}

fn turn_of(particle: Particle) -> mat3x3f {
    if has_column(particle.run, ID) {
        return turn_about(random_axis(word_at(particle.run, particle.lane, ID, 0u)), particle.angle);
    }
    return about_axes(particle.pool.tumble * particle.angle);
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
