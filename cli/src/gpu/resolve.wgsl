// Averages each pixel's samples and encodes the result, which is the only rounding to bytes.

struct Settings {
    // Samples along each side of a pixel.
    side: f32,
    // 1 if the samples are linear light.
    is_linear: f32,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var samples: texture_2d<f32>;

@fragment fn fragment(in: Fragment) -> @location(0) vec4f {
    let side = u32(settings.side);
    var sum = vec3f();
    for (var index = 0u; index < side * side; index++) {
        let at = vec2u(in.pixel.xy) * side + vec2u(index % side, index / side);
        // Subtractive particles can take a float below zero.
        sum += max(textureLoad(samples, at, 0).rgb, vec3f());
    }
    let mean = saturate(sum / f32(side * side));
    let encoded = select(1.055 * pow(mean, vec3f(1.0 / 2.4)) - 0.055, 12.92 * mean, mean <= vec3f(0.0031308));
    return vec4f(select(mean, encoded, settings.is_linear == 1.0), 1.0);
}
