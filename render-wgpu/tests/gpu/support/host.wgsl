struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec4f,
    @location(1) color: vec4f,
}

@vertex
fn place(@location(0) clip: vec4f, @location(1) uv: vec4f, @location(2) color: vec4f) -> Varyings {
    return Varyings(clip, uv, color);
}

@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let gradient = saturate(2.0 * in.uv.xy - 0.5);
    return in.color * select(vec4(1.0), vec4(gradient, 1.0, 1.0), in.uv.z > 0.5);
}
