// A fragment's normal, and the light that reaches it.

// The unit normal that leans as a normal map would say. From one pixel to the next, across and down, the fragment
// `moves` in the world and `steps` in its image. Only a model has a normal of its `own`.
fn bent_normal(lean: vec3f, own: vec3f, eye: vec3f, moves: mat2x3f, steps: mat2x2f) -> vec3f {
    var normal = own;
    if !IS_MODEL {
        normal = cross(normalize_or(moves[0], view.right), normalize_or(moves[1], view.up));
        normal *= select(1.0, -1.0, dot(normal, eye) < 0.0);
    }
    normal = normalize_or(normal, eye);
    // The inverse of `steps`, but for a positive factor.
    let turn = sign(determinant(steps));
    let right = moves * vec2(steps[1].y, -steps[0].y) * turn;
    let up = moves * vec2(steps[1].x, -steps[0].x) * turn;
    return normalize_or(mat3x3(square_to(normal, right), square_to(normal, up), normal) * lean, normal);
}

fn square_to(normal: vec3f, vector: vec3f) -> vec3f {
    return normalize_or(vector - normal * dot(vector, normal), vec3(0.0));
}

fn light_at(position: vec3f, normal: vec3f, translucency: f32) -> vec3f {
    var sum = view.ambient + view.light * wrapped(dot(normal, view.toward_light), translucency);
    for (var index = 0u; index < view.light_count; index++) {
        let light = view.lights[index];
        let toward = (light.position - position) / light.radius;
        let left = max(1.0 - dot(toward, toward), 0.0);
        sum += light.color * (left * left * wrapped(dot(normal, normalize_or(toward, normal)), translucency));
    }
    return sum;
}

fn wrapped(cosine: f32, translucency: f32) -> f32 {
    return mix(max(cosine, 0.0), 0.5 * (cosine + 1.0), translucency);
}
