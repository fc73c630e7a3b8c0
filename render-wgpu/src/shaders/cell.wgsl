// Keeps a sprite's samples within its cell of a sheet. The preview's `cell.rs` has the same rules.

// An edge that is within this many texels of a texel's edge lies on it.
const CELL_SLACK = 0.01;
// A sample of a mipmap draws on the image for up to this many times the mipmap's scale, each way.
const MIPMAP_REACH = 2.5;

// The colour at `uv`, with nothing in it from outside the cell that has these opposite corners. `steps` has
// what `uv` changes by from one pixel to the next, across and down.
fn sample_within(
    texture: texture_2d<f32>,
    filtering: sampler,
    has_mipmaps: bool,
    corners: vec4f,
    uv: vec2f,
    steps: mat2x2f,
) -> vec4f {
    let size = textureDimensions(texture);
    let whole = vec2f(size);
    let start = min(corners.xy, corners.zw) * whole;
    let end = max(corners.xy, corners.zw) * whole;
    // Along any other axis, the texture's own wrapping rules.
    let is_part = (start >= vec2(-CELL_SLACK)) & (end <= whole + CELL_SLACK) & (end - start < whole - CELL_SLACK);
    // The texel in its middle counts, even if it is not whole.
    let middle = clamp(floor(0.5 * (start + end)), vec2(0.0), whole - 1.0);
    let low = min(ceil(start - CELL_SLACK), middle);
    let high = max(floor(end + CELL_SLACK), middle + 1.0);

    // A mipmap serves if the cell's edges are those of its texels, or else far enough from them.
    let edges = vec2u(low) | vec2u(high) | size;
    let aligned = exponent_of(vec2f(edges & (~edges + 1u)));
    let texel = uv * whole;
    let distant = exponent_of(max(min(texel - low, high - texel) / MIPMAP_REACH, vec2(1.0)));
    let smallest = exponent_of(vec2(select(1.0, max(whole.x, whole.y), has_mipmaps)));
    let last = select(smallest, min(max(aligned, distant), smallest), is_part);
    let across = steps[0] * whole;
    let down = steps[1] * whole;
    let wanted = 0.5 * log2(max(max(dot(across, across), dot(down, down)), 1.0));
    let level = min(wanted, min(last.x, last.y));

    let cell = vec4(low, high) / whole.xyxy;
    var color = sample_level(texture, filtering, cell, is_part, uv, u32(level));
    if fract(level) > 0.0 {
        color = mix(color, sample_level(texture, filtering, cell, is_part, uv, u32(level) + 1u), fract(level));
    }
    return color;
}

// The logarithm to base 2, rounded down. `log2` is not exact, and GLSL ES 3.00 cannot count bits.
fn exponent_of(positive: vec2f) -> vec2f {
    return vec2f(bitcast<vec2u>(positive) >> vec2(23u)) - 127.0;
}

fn sample_level(
    texture: texture_2d<f32>,
    filtering: sampler,
    cell: vec4f,
    is_part: vec2<bool>,
    uv: vec2f,
    level: u32,
) -> vec4f {
    let half_texel = 0.5 / vec2f(max(textureDimensions(texture) >> vec2(level), vec2(1u)));
    let inside = min(max(uv, cell.xy + half_texel), cell.zw - half_texel);
    return textureSampleLevel(texture, filtering, select(uv, inside, is_part), f32(level));
}
