// Texture, cutoff, softness and colour space. A pipeline keeps only the steps that it needs.

override IS_MODEL: bool;
override SHOWS_CELLS: bool;
override HAS_CUTOFF: bool;
// What cannot be seen must not write depth.
override DISCARDS_CLEAR: bool;
override IS_SOFT: bool;
// From an sRGB effect to a linear target, and the other way round.
override DECODES: bool;
override ENCODES: bool;
override SHOWS_OVERDRAW: bool;

@fragment
fn shade(in: Varyings, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    var color = in.color;
    if SHOWS_CELLS {
        color *= sample_within(in.cell, in.uv_depth.xy);
    } else {
        color *= textureSample(image, image_sampler, in.uv_depth.xy);
    }
    // One draw can hold mirrored models and plain ones, so the pipeline cannot cull their backs.
    if IS_MODEL && is_anticlockwise != (in.material.z > 0.0) {
        discard;
    }
    if SHOWS_OVERDRAW {
        return view.overdraw_step;
    }
    if HAS_CUTOFF && color.a < in.material.x {
        discard;
    }
    if IS_SOFT && view.depth_span > 0.0 {
        color *= smoothstep(0.0, in.material.y * view.depth_span, scene_depth_at(in.clip.xy) - in.uv_depth.z);
    }
    if DISCARDS_CLEAR && color.a <= 0.0 {
        discard;
    }
    if !PREMULTIPLIES {
        color.a = 1.0;
    }
    if DECODES || ENCODES {
        let straight = max(color.rgb, vec3(0.0)) / max(color.a, 1e-20);
        color = vec4(select(encode(straight), decode(straight), DECODES) * color.a, color.a);
    }
    return color;
}

// How far the scene is in front of the camera.
fn scene_depth_at(pixel: vec2f) -> f32 {
    var stored = view.far_depth;
    if view.has_scene_depth != 0u {
        stored = textureLoad(scene_depth, vec2u(pixel), 0).r;
    }
    let terms = view.depth_terms;
    let divisor = stored * terms.w - terms.z;
    // It is 0 at a far plane that lies at infinity.
    return select((terms.x - stored * terms.y) / divisor, 1e30, abs(divisor) < 1e-30);
}

fn decode(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, encoded <= vec3(0.04045));
}

fn encode(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
}
