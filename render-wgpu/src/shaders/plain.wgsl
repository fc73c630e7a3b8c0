// Materials that have only a texture, a cutoff and softness.

struct Varyings {
    @builtin(position) clip: vec4f,
    // With several samples, the middle of a pixel can lie outside the triangle, where alpha is below 0.
    @location(0) @interpolate(perspective, centroid) color: vec4f,
    // The texture coordinates, then the depth in front of the camera.
    @location(1) uv_depth: vec3f,
    // The alpha cutoff, the soft depth and the winding.
    @location(2) @interpolate(flat, either) material: vec3f,
    @location(3) @interpolate(flat, either) cell: vec4f,
}

fn varyings(material: Material, corner: Corner) -> Varyings {
    return Varyings(
        view.view_projection * vec4(corner.position, 1.0),
        corner.color,
        vec3(corner.uv, depth_of(corner.position)),
        vec3(material.alpha_cutoff, material.soft_depth, corner.winding),
        corner.cell,
    );
}

fn particle_varyings(particle: Particle, corner: Corner) -> Varyings {
    return varyings(particle.pool.material, corner);
}

@fragment
fn fragment_main(in: Varyings, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    var color = in.color;
    let uv = in.uv_depth.xy;
    if SHOWS_CELLS {
        color *= sample_within(image, image_sampler, HAS_MIPMAPS, in.cell, uv, mat2x2(dpdx(uv), dpdy(uv)));
    } else {
        color *= textureSample(image, image_sampler, uv);
    }
    if HIDES_BACKS && is_anticlockwise != (in.material.z > 0.0) {
        discard;
    }
    if SHOWS_OVERDRAW {
        return vec4(view.overdraw_step, 0.0);
    }
    if HAS_CUTOFF && color.a < in.material.x {
        discard;
    }
    color *= softness_at(in.clip.xy, in.uv_depth.z, in.material.y);
    if DISCARDS_CLEAR && all(color <= vec4(0.0)) {
        discard;
    }
    return for_target(color, 0.0);
}
