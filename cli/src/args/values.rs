//! Parsers for flags' values. Each refuses NaN and whatever is out of range.

use emberlane::glam::Vec3;

/// Largest coordinate or speed.
const MAX_COORDINATE: f64 = 1e6;
/// Latest time, in seconds: 30 days.
const MAX_SECONDS: f64 = 2_592_000.0;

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

/// Any 64-bit integer, with or without a sign.
pub fn seed(text: &str) -> Result<u64, String> {
    let signed = |_| text.parse().map(i64::cast_unsigned);
    text.parse().or_else(signed).map_err(|_| "expected a whole number that fits in 64 bits".into())
}

/// `X,Y,Z`.
pub fn vector(text: &str) -> Result<Vec3, String> {
    let parts: Vec<_> = text.split(',').collect();
    let [x, y, z] = parts[..] else { return Err("expected three numbers, as in 1,0,-2.5".into()) };
    let coordinate = |part| within(-MAX_COORDINATE, MAX_COORDINATE)(part).map(|number| number as f32);
    Ok(Vec3::new(coordinate(x)?, coordinate(y)?, coordinate(z)?))
}
