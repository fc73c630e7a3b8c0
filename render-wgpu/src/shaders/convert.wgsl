// Between an effect's colour space and the target's.
//
// An sRGB effect is meant to be blended in encoded values. There a fragment adds more light to a bright pixel than to a
// dark one, which no one blend of light does. These numbers were fitted to real effects over dark, middling and light
// backgrounds, and docs/rendering.md has the errors that remain.

// The encoded colour from which one draw adds as much light. A fainter one adds less than that, as its 1.5th power.
const KNEE = 0.25;
// The light that a faint fragment adds in the first of a pair of draws, for each unit of its encoded colour.
const SLOPE_BEFORE_GAIN = 0.1;
// What the second of a pair adds to the pixel, as a share of it, for each unit of encoded colour.
const GAIN = 3.0;
// The encoded grey over which covering is right.
const USUAL_BACKGROUND = 0.3;
const LUMA = vec3(0.2126, 0.7152, 0.0722);

// What is to be blended, for a shaded colour with this `additive` share.
fn for_target(shaded: vec4f, additive: f32) -> vec4f {
    let alpha = select(1.0, shaded.a, PREMULTIPLIES);
    var color = shaded.rgb;
    // What refracts shows the target's own colours, which must come back as they were.
    if DECODES && !REFRACTS {
        return in_light(saturate(color), saturate(alpha), additive);
    }
    if DECODES || ENCODES {
        let weight = select(alpha, max(alpha, saturate(max(color.r, max(color.g, color.b)))), CAN_GLOW);
        let straight = max(color, vec3(0.0)) / max(weight, 1e-20);
        color = select(encode(straight), decode(straight), DECODES) * weight;
    }
    return vec4(color, alpha * select(1.0, 1.0 - additive, COVERS));
}

// What does to light nearly what this premultiplied colour would do to encoded values.
fn in_light(color: vec3f, alpha: f32, additive: f32) -> vec4f {
    if REPLACES {
        return vec4(decode(color), alpha);
    }
    if MULTIPLIES {
        return vec4(decode(color + 1.0 - alpha), 1.0);
    }
    if SCREENS {
        // Each channel is covered by white.
        return vec4(color + color * (1.0 - color) * bias(1.0), alpha);
    }
    if IS_PAIRED {
        // A target that stops at 1 takes no greater source either.
        let gain = saturate(GAIN * color);
        return vec4(select(mix(decode(color), color, SLOPE_BEFORE_GAIN) / (1.0 + gain), gain, IS_GAIN), alpha);
    }
    if !COVERS {
        return vec4(added(color), alpha);
    }
    // Any colour beyond the alpha is a glow.
    let covering = min(color, vec3(alpha));
    let straight = covering / max(alpha, 1e-20);
    let cover = alpha + alpha * (1.0 - alpha) * bias(dot(straight, LUMA));
    return mix(vec4(decode(straight) * cover + added(color - covering), cover), vec4(added(color), 0.0), additive);
}

fn added(color: vec3f) -> vec3f {
    return color * sqrt(saturate(color / KNEE));
}

// How much more a grey must cover in light than it does when encoded, in units of alpha * (1 - alpha). It follows from
// taking light for the square of the encoded value, so for black it holds over any background.
fn bias(grey: f32) -> f32 {
    return (USUAL_BACKGROUND - grey) / (USUAL_BACKGROUND + grey);
}

// A colour that was read from the target, in the effect's space.
fn from_target(color: vec3f) -> vec3f {
    return select(select(color, decode(color), ENCODES), encode(color), DECODES);
}

fn decode(encoded: vec3f) -> vec3f {
    return select(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, encoded <= vec3(0.04045));
}

fn encode(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
}
