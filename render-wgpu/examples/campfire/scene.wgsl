// Boxes in firelight.

@group(0) @binding(0) var<uniform> view_projection: mat4x4f;

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
}

// The middle and half the size.
fn box(number: u32) -> mat2x3f {
    if number == 0u {
        return mat2x3(vec3(0.0, -0.5, 0.0), vec3(30.0, 0.5, 30.0));
    }
    if number == 1u {
        return mat2x3(vec3(0.9, 1.1, 1.3), vec3(0.1, 1.1, 0.1));
    }
    let angle = f32(number) * 0.6283;
    return mat2x3(vec3(cos(angle), 0.0, sin(angle)) * 0.85, vec3(0.15, 0.14 + 0.04 * f32(number % 3u), 0.15));
}

@vertex
fn place(@builtin(instance_index) number: u32, @builtin(vertex_index) index: u32) -> Varyings {
    let face = index / 6u;
    let corner = array(0u, 1u, 2u, 2u, 1u, 3u)[index % 6u];
    let normal = vec3f(vec3(face / 2u) == vec3(0u, 1u, 2u)) * select(1.0, -1.0, face % 2u == 1u);
    let on_face = vec2f(vec2(corner % 2u, corner / 2u)) * 2.0 - 1.0;
    let on_cube = normal + normal.yzx * on_face.x + normal.zxy * on_face.y;
    let position = box(number)[0] + box(number)[1] * on_cube;
    return Varyings(view_projection * vec4(position, 1.0), position, normal);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let to_fire = vec3(0.0, 0.7, 0.0) - in.position;
    let fire = max(dot(in.normal, normalize(to_fire)), 0.0) / (0.5 + dot(to_fire, to_fire));
    return vec4(vec3(0.008, 0.01, 0.016) * (1.5 + in.normal.y * 0.5) + vec3(0.5, 0.2, 0.06) * fire, 1.0);
}
