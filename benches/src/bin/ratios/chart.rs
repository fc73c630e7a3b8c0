//! The headline as a bar chart.

use std::fmt::Write;

const SERIES: [(&str, &str); 3] =
    [("scalar loop", "#8c959f"), ("emberlane", "#e8590c"), ("only reading and writing 52 bytes", "#4a90d9")];
const WIDTH: usize = 680;
const LEFT: usize = 120;
const BAR: usize = 17;

/// An SVG with a group of bars for each workload, whose times are in the order of [`SERIES`].
pub fn svg(groups: &[(&str, [f64; 3])]) -> String {
    let longest = groups.iter().flat_map(|(_, times)| times).copied().fold(f64::MIN_POSITIVE, f64::max);
    let height = 66 + groups.len() * 4 * BAR;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" width=\"{WIDTH}\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">\n\
         <rect width=\"{WIDTH}\" height=\"{height}\" rx=\"6\" fill=\"#fff\"/>\n\
         <text x=\"16\" y=\"24\" font-weight=\"bold\">Nanoseconds a particle for a whole frame, on one core (less is better)</text>\n"
    );
    for (series, (name, color)) in SERIES.into_iter().enumerate() {
        let x = LEFT + series * 120;
        _ = writeln!(
            svg,
            r#"<rect x="{x}" y="37" width="12" height="12" fill="{color}"/><text x="{}" y="48">{name}</text>"#,
            x + 17
        );
    }
    for (group, (name, times)) in groups.iter().enumerate() {
        let top = 64 + group * 4 * BAR;
        _ = writeln!(svg, r#"<text x="16" y="{}">{name}</text>"#, top + 2 * BAR - 5);
        for (series, (time, (_, color))) in times.iter().zip(SERIES).enumerate() {
            let (y, length) =
                (top + series * BAR, (time / longest * (WIDTH - LEFT - 60) as f64).round() as usize);
            _ = write!(
                svg,
                r#"<rect x="{LEFT}" y="{y}" width="{length}" height="{}" fill="{color}"/>"#,
                BAR - 2
            );
            _ = writeln!(svg, r#"<text x="{}" y="{}">{time:.2}</text>"#, LEFT + length + 6, y + BAR - 5);
        }
    }
    svg + "</svg>\n"
}
