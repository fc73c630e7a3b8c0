// Follows each sample's line of sight to the floor, by the rules of `preview::floor`. Places are along the floor's
// axes, from its centre.

struct Light {
    position: vec3f,
    radius: f32,
    color: vec3f,
}

struct Floor {
    eye: vec3f,
    is_orthographic: f32,
    forward: vec3f,
    // At a depth of 1, or everywhere if orthographic.
    sample_size: f32,
    // From the middle of the picture to its edges.
    right: vec3f,
    near: f32,
    up: vec3f,
    far: f32,
    backlight: vec3f,
    unlit: f32,
    // Clip-space z and w at the camera, then what each unit of depth adds to them.
    depth_terms: vec4f,
    // The centre's place from the origin, through which the lines pass.
    centre: vec2f,
    cell: f32,
    reach: f32,
    is_linear: f32,
    light_count: f32,
    lights: array<Light, 16>,
}

struct Sample {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// Half the width of a line, in cells.
const LINE = 0.015;

@group(0) @binding(0) var<uniform> plane: Floor;

@fragment fn fragment(in: Fragment) -> Sample {
    let aside = plane.right * in.place.x + plane.up * in.place.y;
    let origin = plane.eye + aside * plane.is_orthographic;
    let way = plane.forward + aside * (1.0 - plane.is_orthographic);
    let depth = origin.z / -way.z;
    if !(-way.z > 1e-6 && (depth > 0.0 || plane.is_orthographic == 1.0)) {
        discard;
    }
    let point = vec3f((origin + way * depth).xy, 0.0);
    let left = max(1.0 - dot(point, point) / (plane.reach * plane.reach), 0.0);

    let sample_size = plane.sample_size * mix(depth, 1.0, plane.is_orthographic);
    let blur = max(sample_size / (plane.cell * max(-normalize(way).z, 0.05)), LINE);
    let cells = (point.xy + plane.centre) / plane.cell;
    let gaps = abs(cells - round(cells));
    let line = max(1.0 - min(gaps.x, gaps.y) / blur, 0.0) * LINE / blur;

    var light = vec3f(plane.unlit);
    for (var index = 0u; index < u32(plane.light_count); index++) {
        let toward = (plane.lights[index].position - point) / plane.lights[index].radius;
        let within = max(1.0 - dot(toward, toward), 0.0);
        light += plane.lights[index].color * (0.08 * within * within * max(toward.z, 0.0) / max(length(toward), 1e-20));
    }
    let color = mix(plane.backlight, light * (1.0 + 1.5 * line), left * left);
    let clip = plane.depth_terms.xy + plane.depth_terms.zw * clamp(depth, plane.near, plane.far);
    return Sample(vec4f(select(encode(color), color, plane.is_linear == 1.0), 1.0), saturate(clip.x / clip.y));
}
