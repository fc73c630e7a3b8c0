// What each pass over a whole target has.

// `place` runs from -1 to 1, rightward and upward.
struct Fragment {
    @builtin(position) pixel: vec4f,
    @location(0) place: vec2f,
}

// One triangle that is larger than the target.
@vertex fn vertex(@builtin(vertex_index) index: u32) -> Fragment {
    let place = vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0;
    return Fragment(vec4f(place, 0.0, 1.0), place);
}

fn decode(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3f(2.4)), encoded / 12.92, encoded <= vec3f(0.04045));
}

fn encode(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, 12.92 * light, light <= vec3f(0.0031308));
}
