// From samples to a picture, by the rules of `preview::finish` and `preview::bloom`.

struct Settings {
    // Samples along each side of a pixel.
    side: f32,
    // 1 if the samples are linear light.
    is_linear: f32,
    // 1 if there is any exposure, tone mapping or bloom.
    is_finished: f32,
    is_filmic: f32,
    gain: f32,
    knee: f32,
    bloom: f32,
    // For `widen`: the factors on the level and on the blur of the smaller one.
    @align(16) weights: vec2f,
    // The texels of the pass's target.
    size: vec2f,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var blurred: texture_2d<f32>;

// Averages each pixel's samples and encodes the result, which is the only rounding to bytes.
@fragment fn resolve(in: Fragment) -> @location(0) vec4f {
    var glow = vec3f();
    if settings.bloom > 0.0 {
        glow = tap(blurred, in.pixel.xy, vec2f()) * settings.bloom;
    }
    let side = u32(settings.side);
    var sum = vec3f();
    for (var index = 0u; index < side * side; index++) {
        let at = vec2u(in.pixel.xy) * side + vec2u(index % side, index / side);
        if settings.is_finished == 1.0 {
            sum += tone_mapped(exposed(at) + glow);
        } else {
            sum += stored(at);
        }
    }
    let mean = saturate(sum / f32(side * side));
    return vec4f(select(mean, encode(mean), settings.is_linear == 1.0 || settings.is_finished == 1.0), 1.0);
}

// Subtractive particles can take a float below zero.
fn stored(at: vec2u) -> vec3f {
    return max(textureLoad(source, at, 0).rgb, vec3f());
}

fn exposed(at: vec2u) -> vec3f {
    let sample = stored(at);
    return min(select(decode(sample), sample, settings.is_linear == 1.0) * settings.gain, vec3f(65504.0));
}

fn peak_of(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn tone_mapped(color: vec3f) -> vec3f {
    let peak = peak_of(color);
    let over = peak - settings.knee;
    if settings.is_filmic == 0.0 || over <= 0.0 {
        return color;
    }
    return mix(shoulder(color + 0.02 * over), color * (shoulder(vec3f(peak)) / peak), 2.0 / (4.0 + over));
}

fn shoulder(light: vec3f) -> vec3f {
    let over = light - settings.knee;
    let room = 1.0 - settings.knee;
    return select(light, settings.knee + room * over / (over + room), over > vec3f());
}

// The first level of the bloom: the mean of what glows, with each sample weighted by the area that it shares.
@fragment fn gather(in: Fragment) -> @location(0) vec4f {
    // In these units a sample is `texels` long, and a texel is `samples` long.
    let texels = vec2u(settings.size);
    let samples = textureDimensions(source);
    let start = vec2u(in.pixel.xy) * samples;
    let end = start + samples;
    var sum = vec3f();
    for (var y = start.y / texels.y; y * texels.y < end.y; y++) {
        for (var x = start.x / texels.x; x * texels.x < end.x; x++) {
            let at = vec2u(x, y);
            let share = vec2f(min(end, (at + 1u) * texels) - max(start, at * texels)) / vec2f(samples);
            let color = exposed(at);
            let over = max(peak_of(color) - settings.knee, 0.0);
            sum += color * (min(over * over / (over + 1.0), 64.0) / (over + settings.knee) * share.x * share.y);
        }
    }
    return vec4f(sum, 1.0);
}

@fragment fn halve(in: Fragment) -> @location(0) vec4f {
    var sum = 4.0 * tent(source, in.pixel.xy, 2.0);
    for (var corner = 0u; corner < 4u; corner++) {
        sum += tap(source, in.pixel.xy, vec2f(vec2u(corner % 2u, corner / 2u)) * 2.0 - 1.0);
    }
    return vec4f(sum / 8.0, 1.0);
}

@fragment fn widen(in: Fragment) -> @location(0) vec4f {
    let level = textureLoad(source, vec2u(in.pixel.xy), 0).rgb;
    return vec4f(level * settings.weights.x + tent(blurred, in.pixel.xy, 1.0) * settings.weights.y, 1.0);
}

// Three by three taps that are so many texels `apart`, weighted 1, 2, 1 each way.
fn tent(level: texture_2d<f32>, pixel: vec2f, apart: f32) -> vec3f {
    var sum = vec3f();
    for (var index = 0u; index < 9u; index++) {
        let offset = vec2f(vec2u(index % 3u, index / 3u)) - 1.0;
        sum += tap(level, pixel, offset * apart) * ((2.0 - abs(offset.x)) * (2.0 - abs(offset.y)));
    }
    return sum / 16.0;
}

// The bilinear colour at so many texels from a pixel of the target. Not every device can filter 32-bit floats.
fn tap(level: texture_2d<f32>, pixel: vec2f, offset: vec2f) -> vec3f {
    let size = textureDimensions(level);
    let at = clamp(pixel / settings.size * vec2f(size) - 0.5 + offset, vec2f(), vec2f(size - 1u));
    let low = vec2u(at);
    let high = min(low + 1u, size - 1u);
    let top = mix(textureLoad(level, low, 0), textureLoad(level, vec2u(high.x, low.y), 0), fract(at.x));
    let bottom = mix(textureLoad(level, vec2u(low.x, high.y), 0), textureLoad(level, high, 0), fract(at.x));
    return mix(top, bottom, fract(at.y)).rgb;
}
