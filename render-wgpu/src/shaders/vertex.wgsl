// What the vertex shaders share.

// All that a vertex can pass on. `varyings` takes what its fragments need.
struct Corner {
    // In the world.
    position: vec3f,
    color: vec4f,
    uv: vec2f,
    // The place in a sprite, or else `uv`.
    local: vec2f,
    // Opposite corners of the part of the texture that a sprite may read.
    cell: vec4f,
    // The same for the frame that it fades into, and the share of the way there.
    next_cell: vec4f,
    frame_share: f32,
    // 1 or -1, for whether the outside of a model is anticlockwise.
    winding: f32,
    normal: vec3f,
    along: f32,
    shading: mat4x4f,
}

// Of anything but a sprite.
fn corner_at(position: vec3f, uv: vec2f, color: vec4f) -> Corner {
    let whole = vec4(0.0, 0.0, 1.0, 1.0);
    return Corner(position, color, uv, uv, whole, whole, 0.0, 1.0, vec3(0.0), 0.0, mat4x4f());
}

// Triangles of these have no area.
fn nowhere() -> Corner {
    return Corner();
}

// The same, for a vertex that has no particle.
fn hidden() -> Varyings {
    var out: Varyings;
    out.clip.w = 1.0;
    return out;
}

// A straight-alpha colour, clamped and in the form in which it is interpolated.
fn held(material: Material, straight: vec4f) -> vec4f {
    let color = clamp(straight, vec4(0.0), vec4(vec3(material.brightest), 1.0));
    return select(color, vec4(color.rgb * color.a, color.a), PREMULTIPLIES);
}

fn depth_of(point: vec3f) -> f32 {
    return dot(point - view.position, view.forward);
}

fn line_of_sight(point: vec3f) -> vec3f {
    return select(point - view.position, view.forward, view.is_orthographic != 0u);
}

fn pixel_size_at(point: vec3f) -> f32 {
    return view.pixel_size * select(abs(depth_of(point)), 1.0, view.is_orthographic != 0u);
}

// The factor that makes `extent` too thick to slip between pixels. Colours are divided by it.
fn widening(extent: f32, at: vec3f) -> f32 {
    return select(1.0, clamp(view.thinnest * pixel_size_at(at) / max(extent, 1e-20), 1.0, 1e15), CAN_FADE);
}

fn has_direction(vector: vec3f) -> bool {
    let square = dot(vector, vector);
    return square > 1e-37 && square < 1e38;
}

fn normalize_or(vector: vec3f, otherwise: vec3f) -> vec3f {
    if has_direction(vector) {
        return normalize(vector);
    }
    return otherwise;
}
