//! Parsers for flags' values. Each refuses NaN and whatever is out of range.

use glam::{UVec2, Vec2, Vec3};

/// Largest coordinate or speed.
const MAX_COORDINATE: f64 = 1e6;
/// Longest side of a picture, in pixels.
const MAX_SIDE: u32 = 4096;
/// Latest time, in seconds: 30 days.
const MAX_SECONDS: f64 = 2_592_000.0;
/// The most that an exposure brightens or darkens, in stops.
pub const MAX_STOPS: f64 = 16.0;
/// The strongest bloom.
pub const MAX_BLOOM: f64 = 4.0;

/// The height of a floor, or that there is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FloorHeight(pub Option<f32>);

/// A parser for a number, or a fraction such as `1/60`, from `min` to `max`.
pub fn within(min: f64, max: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let parse = |part: &str| part.trim().parse::<f64>().ok();
        let (above, below) = text.split_once('/').unwrap_or((text, "1"));
        // Adding 0 turns -0 into 0.
        let number = parse(above).zip(parse(below)).map(|(above, below)| above / below + 0.0);
        number
            .filter(|number| (min..=max).contains(number))
            .ok_or_else(|| format!("expected a number from {min} to {max}"))
    }
}

/// Seconds since the effect started.
pub fn time(text: &str) -> Result<f64, String> {
    within(0.0, MAX_SECONDS)(text)
}

/// Degrees around an effect.
pub fn yaw(text: &str) -> Result<f64, String> {
    within(-360.0, 360.0)(text)
}

/// Degrees above an effect.
pub fn pitch(text: &str) -> Result<f64, String> {
    within(-90.0, 90.0)(text)
}

/// A picture's height in the world.
pub fn view_height(text: &str) -> Result<f64, String> {
    within(1e-6, 1e9)(text)
}

/// An exposure, in stops.
pub fn exposure(text: &str) -> Result<f64, String> {
    within(-MAX_STOPS, MAX_STOPS)(text)
}

/// The strength of bloom.
pub fn bloom(text: &str) -> Result<f64, String> {
    within(0.0, MAX_BLOOM)(text)
}

/// A height, or `none`.
pub fn floor(text: &str) -> Result<FloorHeight, String> {
    let height = (text != "none").then(|| number(text)).transpose();
    height.map(FloorHeight).map_err(|why| format!("{why} for its height, or `none`"))
}

/// Any 64-bit integer, with or without a sign.
pub fn seed(text: &str) -> Result<u64, String> {
    let signed = |_| text.parse().map(i64::cast_unsigned);
    text.parse().or_else(signed).map_err(|_| "expected a whole number that fits in 64 bits".into())
}

/// A number of either sign.
pub fn number(text: &str) -> Result<f32, String> {
    within(-MAX_COORDINATE, MAX_COORDINATE)(text).map(|number| number as f32)
}

/// Parses a number, `X,Y,Z` or `R,G,B,A`.
pub fn parameter(text: &str) -> Result<Vec<f32>, String> {
    let parts: Vec<_> = text.split(',').map(number).collect::<Result<_, _>>()?;
    if matches!(parts.len(), 1 | 3 | 4) {
        Ok(parts)
    } else {
        Err("expected one, three or four numbers".into())
    }
}

/// Parses `X,Y,Z`.
pub fn vector(text: &str) -> Result<Vec3, String> {
    numbers(text, "three numbers, as in 1,0,-2.5").map(Vec3::from_array)
}

/// Parses `X,Y`.
pub fn flat_vector(text: &str) -> Result<Vec2, String> {
    numbers(text, "two numbers, as in 0,-9.5").map(Vec2::from_array)
}

/// Parses `R,G,B`, each from 0 to 1.
pub fn light(text: &str) -> Result<Vec3, String> {
    let light = Vec3::from_array(numbers(text, "three numbers, as in 1,0.8,0.5")?);
    if light == light.saturate() { Ok(light) } else { Err("expected numbers from 0 to 1".into()) }
}

/// A parser for `NAME=VALUE`.
pub fn named<T>(
    value: fn(&str) -> Result<T, String>,
) -> impl Fn(&str) -> Result<(String, T), String> + Clone {
    move |text| {
        let (name, rest) = text.rsplit_once('=').ok_or("expected a name, `=` and a value")?;
        Ok((name.trim().into(), value(rest)?))
    }
}

fn numbers<const N: usize>(text: &str, expected: &str) -> Result<[f32; N], String> {
    let numbers: Vec<_> = text.split(',').map(number).collect::<Result<_, _>>()?;
    numbers.try_into().map_err(|_| format!("expected {expected}"))
}

/// Parses `WIDTHxHEIGHT`, or one number for a square.
pub fn size(text: &str) -> Result<UVec2, String> {
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    let side = |part: &str| part.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let size = side(width).zip(side(height)).map(UVec2::from);
    size.ok_or_else(|| format!("expected a size such as 512 or 640x360, with sides from 1 to {MAX_SIDE}"))
}

/// An sRGB colour: `black`, `white`, or three or six hex digits, with or without `#`.
pub fn color(text: &str) -> Result<[u8; 3], String> {
    let hex = match text {
        "black" => "000",
        "white" => "fff",
        _ => text.strip_prefix('#').unwrap_or(text),
    };
    let digits: Option<Vec<u8>> = hex.chars().map(|digit| Some(digit.to_digit(16)? as u8)).collect();
    match digits.as_deref() {
        Some(&[r, g, b]) => Ok([r * 17, g * 17, b * 17]),
        Some(&[r1, r0, g1, g0, b1, b0]) => Ok([r1 * 16 + r0, g1 * 16 + g0, b1 * 16 + b0]),
        _ => Err("expected black, white, or a hex colour such as #1a2b3c".into()),
    }
}

/// A number of bytes, with or without a unit.
pub fn bytes(text: &str) -> Result<u64, String> {
    let digits = text.trim_end_matches(char::is_alphabetic);
    let unit = match text[digits.len()..].to_lowercase().as_str() {
        "" | "b" => 1.0,
        "kb" => 1e3,
        "mb" => 1e6,
        "gb" => 1e9,
        "k" | "kib" => 1024.0,
        "m" | "mib" => 1024.0 * 1024.0,
        "g" | "gib" => 1024.0 * 1024.0 * 1024.0,
        _ => f64::NAN,
    };
    let bytes = digits.trim().parse::<f64>().ok().map(|number| number * unit);
    let bytes = bytes.filter(|bytes| bytes.is_finite() && *bytes >= 0.0);
    bytes
        .map(|bytes| bytes.round() as u64)
        .ok_or_else(|| "expected a size such as 65536, 500KiB or 1.5MB".into())
}

#[cfg(test)]
mod tests {
    use super::bytes;

    #[test]
    fn sizes_take_binary_and_decimal_units() {
        assert_eq!(["7", "2 KiB", "1.5mb", "1G"].map(bytes), [7, 2048, 1_500_000, 1 << 30].map(Ok));
        assert!(
            ["", "MiB", "-1", "inf", "NaN", "3 pints", "1,5MB", "1e999"]
                .iter()
                .all(|text| bytes(text).is_err())
        );
    }
}
