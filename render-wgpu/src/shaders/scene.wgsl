// What fragments read of the host's scene.

// The factor on a fragment at this `depth`, which fades as it nears the scene.
fn softness_at(pixel: vec2f, depth: f32, soft_depth: f32) -> f32 {
    if IS_SOFT && view.depth_span > 0.0 {
        return smoothstep(0.0, soft_depth * view.depth_span, scene_depth_at(pixel) - depth);
    }
    return 1.0;
}

// How far the scene is in front of the camera.
fn scene_depth_at(pixel: vec2f) -> f32 {
    var stored = view.far_depth;
    if view.has_scene_depth != 0u {
        stored = stored_depth(pixel);
    }
    let terms = view.depth_terms;
    let divisor = stored * terms.w - terms.z;
    // It is 0 at a far plane that lies at infinity.
    return select((terms.x - stored * terms.y) / divisor, 1e30, abs(divisor) < 1e-30);
}

// The scene as it shows a `shift` away from the fragment at this `pixel` and `position`, at the same depth.
fn scene_color_at(pixel: vec2f, position: vec3f, shift: vec3f) -> vec3f {
    let size = vec2f(textureDimensions(scene_color));
    let moved = (view.view_projection * vec4(shift, 0.0)).xy / (view.view_projection * vec4(position, 1.0)).w;
    let at = clamp(pixel - 0.5 + moved * size * vec2(0.5, -0.5), vec2(0.0), size - 1.0);
    // Not every format can be filtered by a sampler.
    let low = vec2u(at);
    let high = min(low + 1u, vec2u(size) - 1u);
    let top = mix(scene_texel(low), scene_texel(vec2(high.x, low.y)), fract(at.x));
    let bottom = mix(scene_texel(vec2(low.x, high.y)), scene_texel(high), fract(at.x));
    return mix(top, bottom, fract(at.y));
}

fn scene_texel(at: vec2u) -> vec3f {
    return max(textureLoad(scene_color, at, 0).rgb, vec3(0.0));
}
