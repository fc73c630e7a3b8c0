// Materials with any of the steps of docs/shading.md, and those that end in a function of the host's.

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(perspective, centroid) color: vec4f,
    // The place in a sprite or else the texture coordinates, then a ribbon's `u`.
    @location(1) local_along: vec3f,
    // Small numbers keep its derivatives precise, far from the world's origin.
    @location(2) from_camera: vec3f,
    @location(3) normal: vec3f,
    // The kernel's `Shading`, which changes along a ribbon. First the erosion, the softness, the edge's width and the
    // additive share.
    @location(4) @interpolate(perspective, centroid) erosion_additive: vec4f,
    @location(5) @interpolate(perspective, centroid) edge_refraction: vec4f,
    // The offset, the mask and the distortion.
    @location(6) detail: vec4f,
    @location(7) custom: vec4f,
    // The alpha cutoff, the soft depth, the winding and the near fade.
    @location(8) @interpolate(flat, either) material: vec4f,
    // The roundness across and up, the translucency and the rim.
    @location(9) @interpolate(flat, either) surface: vec4f,
    @location(10) @interpolate(flat, either) cell: vec4f,
    @location(11) @interpolate(flat, either) next_cell: vec4f,
    // The detail's tiling, the share of the next frame, and the most that a channel can hold.
    @location(12) @interpolate(flat, either) tiling_share_brightest: vec4f,
}

// What a function of the host's gets. `Shader` documents it.
struct Fragment {
    color: vec4f,
    custom: vec4f,
    uv: vec2f,
    local: vec2f,
    along: f32,
    position: vec3f,
    normal: vec3f,
    eye: vec3f,
    pixel: vec2f,
    depth: f32,
    scene_depth: f32,
}

@group(2) @binding(2) var detail_image: texture_2d<f32>;
@group(2) @binding(3) var detail_sampler: sampler;
@group(2) @binding(4) var normal_image: texture_2d<f32>;
@group(2) @binding(5) var normal_sampler: sampler;

fn varyings(material: Material, corner: Corner) -> Varyings {
    return Varyings(
        view.view_projection * vec4(corner.position, 1.0),
        corner.color,
        vec3(corner.local, corner.along),
        corner.position - view.position,
        corner.normal,
        corner.shading[0],
        corner.shading[1],
        corner.shading[2],
        corner.shading[3],
        vec4(material.alpha_cutoff, material.soft_depth, corner.winding, material.near_fade),
        vec4(material.roundness, material.translucency, material.rim),
        corner.cell,
        corner.next_cell,
        vec4(material.tiling, corner.frame_share, material.brightest),
    );
}

fn particle_varyings(particle: Particle, corner: Corner) -> Varyings {
    var shaded = corner;
    shaded.shading = shading_of(particle);
    if BLENDS_FRAMES && has_column(particle.run, NEXT_FRAME) {
        let next = word_at(particle.run, particle.lane, NEXT_FRAME, 0u);
        shaded.next_cell = cell_corners(particle, cell_at(particle.pool, next));
        shaded.frame_share = float_at(particle.run, particle.lane, NEXT_FRAME, 1u);
    }
    return varyings(particle.pool.material, shaded);
}

// A texture at one `place` in the present frame and in the next, which changes by `steps` from pixel to pixel.
fn sample_frames(
    texture: texture_2d<f32>,
    filtering: sampler,
    has_mipmaps: bool,
    in: Varyings,
    place: vec2f,
    steps: mat2x2f,
) -> vec4f {
    if !SHOWS_CELLS {
        let uv = in.cell.xy + place * (in.cell.zw - in.cell.xy);
        return textureSampleGrad(texture, filtering, uv, steps[0], steps[1]);
    }
    let present = sample_cell(texture, filtering, has_mipmaps, in.cell, place, steps);
    if !BLENDS_FRAMES {
        return present;
    }
    let next = sample_cell(texture, filtering, has_mipmaps, in.next_cell, place, steps);
    return mix(present, next, in.tiling_share_brightest.z);
}

fn sample_cell(
    texture: texture_2d<f32>,
    filtering: sampler,
    has_mipmaps: bool,
    cell: vec4f,
    place: vec2f,
    steps: mat2x2f,
) -> vec4f {
    let size = cell.zw - cell.xy;
    let uv_steps = mat2x2(steps[0] * size, steps[1] * size);
    return sample_within(texture, filtering, has_mipmaps, cell, cell.xy + place * size, uv_steps);
}

@fragment
fn fragment_main(in: Varyings, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    let local = in.local_along.xy;
    let steps = mat2x2(dpdx(local), dpdy(local));
    let is_outside = is_anticlockwise == (in.material.z > 0.0);
    let position = view.position + in.from_camera;
    let depth = dot(in.from_camera, view.forward);
    let eye = -normalize_or(select(in.from_camera, view.forward, view.is_orthographic != 0u), view.forward);

    var place = local;
    var mask = 1.0;
    if HAS_DETAIL {
        let tiling = in.tiling_share_brightest.xy;
        let at = local * tiling - in.detail.xy;
        let detail = textureSampleGrad(detail_image, detail_sampler, at, steps[0] * tiling, steps[1] * tiling);
        place += (2.0 * detail.rg - 1.0) * in.detail.w;
        mask = mix(1.0, detail.r, saturate(in.detail.z));
    }
    let texel = sample_frames(image, image_sampler, HAS_MIPMAPS, in, place, steps);
    var color = in.color * texel;

    var lean = vec3(0.0, 0.0, 1.0);
    if HAS_NORMAL_MAP {
        lean = 2.0 * sample_frames(normal_image, normal_sampler, NORMALS_HAVE_MIPMAPS, in, place, steps).xyz - 1.0;
    }
    lean += vec3(in.surface.xy * vec2(2.0 * local.x - 1.0, 1.0 - 2.0 * local.y), 0.0);
    let moves = mat2x3(dpdx(in.from_camera), dpdy(in.from_camera));
    let normal = bent_normal(lean, select(-in.normal, in.normal, is_outside), eye, moves, steps);

    // What a straight colour is multiplied by, to be held as `color` is.
    let weight = select(1.0, color.a, PREMULTIPLIES);
    if IS_LIT {
        let most = in.tiling_share_brightest.w * select(weight, in.color.a, CAN_GLOW);
        color = vec4(min(color.rgb * light_at(position, normal, in.surface.z), vec3(most)), color.a);
    }

    // Discarding waits until the end, since the host's function may take derivatives.
    var is_gone = false;
    var fade = mask;
    if ERODES {
        let erosion = in.erosion_additive;
        let left = texel.a * mask - erosion.x;
        is_gone = left <= 0.0;
        fade = saturate(left / erosion.y) / max(texel.a, 1e-20);
        if erosion.z > 0.0 {
            let share = saturate(1.0 - left / erosion.z) * min(erosion.x / erosion.z, 1.0);
            color = vec4(mix(color.rgb, in.edge_refraction.rgb * weight, share), color.a);
        }
    }
    is_gone |= HAS_CUTOFF && color.a * fade < in.material.x;
    if HAS_RIM {
        fade *= pow(max(1.0 - abs(dot(normal, eye)), 1e-20), in.surface.w);
    }
    if in.material.w > 0.0 {
        fade *= smoothstep(0.5 * in.material.w, in.material.w, depth);
    }
    fade *= softness_at(in.clip.xy, depth, in.material.y);
    color *= vec4(vec3(select(1.0, fade, PREMULTIPLIES)), fade);

    if REFRACTS {
        let sideways = view.right * dot(normal, view.right) + view.up * dot(normal, view.up);
        let scene = scene_color_at(in.clip.xy, position, sideways * (-in.edge_refraction.w * color.a));
        color *= vec4(from_target(scene), 1.0);
    }

    let uv = in.cell.xy + place * (in.cell.zw - in.cell.xy);
    let behind = scene_depth_at(in.clip.xy);
    let along = in.local_along.z;
    color = shade(Fragment(color, in.custom, uv, local, along, position, normal, eye, in.clip.xy, depth, behind));
    if HIDES_BACKS && !is_outside {
        discard;
    }
    if SHOWS_OVERDRAW {
        return vec4(view.overdraw_step, 0.0);
    }
    if is_gone || (DISCARDS_CLEAR && all(color <= vec4(0.0))) {
        discard;
    }
    return for_target(color, saturate(in.erosion_additive.w));
}
