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
    var axes = axes_of(particle.run);
    if has_column(particle.run, DIRECTION) {
        axes *= tilt_of(particle);
    }
    axes *= turn_of(particle);
    if has_column(particle.run, AXIS_OR_ROTATION) {
        axes *= about_axes(vector_of(particle, AXIS_OR_ROTATION));
    }
    let size = vec3(particle.size, float_or(particle.run, particle.lane, TAIL_OR_DEPTH, particle.size.x));
    axes = mat3x3(axes[0] * size.x, axes[1] * size.y, axes[2] * size.z);
    let largest = max(abs(size.x), max(abs(size.y), abs(size.z))) * particle.run.mean_scale;
    let corner = model_corner(particle.pool.material, in, particle.position, axes, largest, particle.color * in.color);
    return particle_varyings(particle, corner);
}

// A vertex of a copy of a mesh, which is made larger if it is small. Its longest axis has the length `largest`.
fn model_corner(
    material: Material,
    in: ModelVertex,
    origin: vec3f,
    axes: mat3x3f,
    largest: f32,
    tint: vec4f,
) -> Corner {
    let wider = widening(material.diameter * largest, origin);
    let color = held(material, tint) / (wider * wider);
    if CAN_FADE && color.a <= 0.0 {
        return nowhere();
    }
    var corner = corner_at(origin + axes * (in.position * wider), in.uv, color);
    let shape = axes * (1.0 / max(largest, 1e-30));
    // The inverse transpose, but for a factor. Unlike the inverse, it is there for a mesh that is flattened.
    let cofactors = mat3x3(cross(shape[1], shape[2]), cross(shape[2], shape[0]), cross(shape[0], shape[1]));
    // -1 if the mesh is mirrored.
    let winding = select(1.0, -1.0, dot(shape[0], cofactors[0]) < 0.0);
    corner.winding = winding * view.handedness;
    corner.normal = normalize_or(cofactors * in.normal, vec3(0.0)) * winding;
    return corner;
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
