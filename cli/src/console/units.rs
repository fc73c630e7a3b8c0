//! Figures as people read them.

/// A time to three digits, in a unit that suits it.
pub fn duration(nanoseconds: f64) -> String {
    scaled(nanoseconds, 1e3, &["ns", "µs", "ms", "s"])
}

/// The least 1, 2 or 5 times a power of ten that is at least `rough`, for the marks along an axis.
pub fn round_step(rough: f64) -> f64 {
    let power = 10_f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= rough).unwrap_or(10.0 * power)
}

/// A size to three digits, in a binary unit that suits it. Below 1000 bytes it is exact.
pub fn bytes(count: f64) -> String {
    if count < 1000.0 { format!("{count:.0} B") } else { scaled(count, 1024.0, &["B", "KiB", "MiB", "GiB"]) }
}

/// A number to three digits, with at most two after the point.
pub fn number(value: f64) -> String {
    let decimals = [99.95, 9.995].iter().filter(|&&limit| value < limit).count();
    if value > 0.0 && value < 0.005 { "<0.01".into() } else { format!("{value:.decimals$}") }
}

/// A share of a whole, which may be nothing.
pub fn percent(part: f64, whole: f64) -> String {
    match if whole > 0.0 { 100.0 * part / whole } else { 0.0 } {
        share if share > 0.0 && share < 1.0 => "<1%".into(),
        share => format!("{share:.0}%"),
    }
}

fn scaled(value: f64, base: f64, units: &[&str]) -> String {
    match units {
        [_, larger @ ..] if value >= 999.5 && !larger.is_empty() => scaled(value / base, base, larger),
        _ => format!("{} {}", number(value), units[0]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_adds_a_digit() {
        let times = [0.0, 9.996, 99.96, 999.6, 12_340.0, 5e12].map(duration);
        assert_eq!(times, ["0.00 ns", "10.0 ns", "100 ns", "1.00 µs", "12.3 µs", "5000 s"]);
        assert_eq!(number(0.001), "<0.01");
        assert_eq!([999.0, 1024.0, 3_145_728.0].map(bytes), ["999 B", "1.00 KiB", "3.00 MiB"]);
        assert_eq!([percent(0.0, 0.0), percent(1.0, 500.0), percent(1.0, 3.0)], ["0%", "<1%", "33%"]);
    }
}
