// Follows each pixel's line of sight to the plane z = 0. Lengths are in cells.

struct Grid {
    eye: vec3f,
    is_orthographic: f32,
    forward: vec3f,
    // From the middle of the picture to its edges.
    right: vec3f,
    up: vec3f,
    // It fades out at `reach` from here.
    focus: vec3f,
    reach: f32,
    color: vec3f,
}

@group(0) @binding(0) var<uniform> grid: Grid;

// How much of a pixel is on a line through whole numbers. Lines that crowd together fade.
fn ruled(at: vec2f, pixel: vec2f) -> f32 {
    let on_line = saturate(1.0 - abs(at - round(at)) / pixel) * saturate(1.0 - 6.0 * pixel);
    return max(on_line.x, on_line.y);
}

@fragment fn fragment(in: Fragment) -> @location(0) vec4f {
    let aside = grid.right * in.place.x + grid.up * in.place.y;
    let origin = grid.eye + aside * grid.is_orthographic;
    let direction = grid.forward + aside * (1.0 - grid.is_orthographic);
    let distance = -origin.z / direction.z;
    let at = origin.xy + direction.xy * distance;
    let pixel = max(fwidth(at), vec2f(1e-6));

    let fade = 1.0 - length(at - grid.focus.xy) / grid.reach;
    // Written so that a line of sight along the plane, whose numbers are not finite, also fails.
    if !(fade > 0.0 && (distance > 0.0 || grid.is_orthographic == 1.0)) {
        discard;
    }
    let on_axis = saturate(1.2 - abs(at) / pixel);
    let strength = max(max(0.45 * ruled(at, pixel), 0.7 * ruled(at / 10.0, pixel / 10.0)), max(on_axis.x, on_axis.y));
    return vec4f(grid.color, strength * fade * fade);
}
