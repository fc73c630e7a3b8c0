// What the vertex shaders share.

// False only for the opaque mode, which shows the colour of what is clear.
override PREMULTIPLIES: bool;
// Whether less alpha means less of an effect on the picture, in proportion.
override CAN_FADE: bool;

const TAU = 6.2831853;

struct Varyings {
    @builtin(position) clip: vec4f,
    // With several samples, the middle of a pixel can lie outside the triangle, where alpha is below 0.
    @location(0) @interpolate(perspective, centroid) color: vec4f,
    // The texture coordinates, then the depth in front of the camera.
    @location(1) uv_depth: vec3f,
    // The alpha cutoff, the soft depth, and 1 or -1 for whether the outside of a model is anticlockwise.
    @location(2) @interpolate(flat, either) material: vec3f,
    // Opposite corners of the part of the texture that a sprite may read.
    @location(3) @interpolate(flat, either) cell: vec4f,
}

// Triangles of these have no area.
fn hidden() -> Varyings {
    return Varyings(vec4(0.0, 0.0, 0.0, 1.0), vec4(0.0), vec3(0.0), vec3(0.0), vec4(0.0));
}

fn vertex(pool: Pool, position: vec3f, uv: vec2f, color: vec4f) -> Varyings {
    let material = vec3(pool.alpha_cutoff, pool.soft_depth, 1.0);
    let clip = view.view_projection * vec4(position, 1.0);
    return Varyings(clip, color, vec3(uv, depth_of(position)), material, vec4(0.0, 0.0, 1.0, 1.0));
}

// A straight-alpha colour, clamped and in the form in which it is interpolated.
fn held(pool: Pool, straight: vec4f) -> vec4f {
    let color = clamp(straight, vec4(0.0), vec4(vec3(pool.brightest), 1.0));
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

// GPUs promise nothing of `sin` and `cos` beyond half a turn.
fn cos_sin(angle: f32) -> vec2f {
    let within_a_turn = angle - TAU * round(angle / TAU);
    return vec2(cos(within_a_turn), sin(within_a_turn));
}
