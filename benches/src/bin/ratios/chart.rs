//! The headline as a bar chart.

use std::fmt::Write;

const WIDTH: usize = 680;
const LEFT: usize = 270;
const ROW: usize = 26;

pub struct Bar {
    label: String,
    nanoseconds: f64,
    color: &'static str,
}

impl Bar {
    pub fn ours(label: String, nanoseconds: f64) -> Self {
        Self { label, nanoseconds, color: "#e8590c" }
    }

    pub fn baseline(label: &str, nanoseconds: f64) -> Self {
        Self { label: label.into(), nanoseconds, color: "#8c959f" }
    }
}

pub fn svg(bars: &[Bar]) -> String {
    let longest = bars.iter().map(|bar| bar.nanoseconds).fold(f64::MIN_POSITIVE, f64::max);
    let height = 50 + bars.len() * ROW;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {height}\" width=\"{WIDTH}\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#1f2328\">\n\
         <rect width=\"{WIDTH}\" height=\"{height}\" rx=\"6\" fill=\"#fff\"/>\n\
         <text x=\"16\" y=\"24\" font-weight=\"bold\">Nanoseconds a particle for a whole step, on one core (less is better)</text>\n"
    );
    for (row, Bar { label, nanoseconds, color }) in bars.iter().enumerate() {
        let (y, length) =
            (40 + row * ROW, (nanoseconds / longest * (WIDTH - LEFT - 60) as f64).round() as usize);
        _ = write!(svg, r#"<text x="16" y="{}">{label}</text>"#, y + 14);
        _ = write!(svg, r#"<rect x="{LEFT}" y="{y}" width="{length}" height="{}" fill="{color}"/>"#, ROW - 7);
        _ = writeln!(svg, r#"<text x="{}" y="{}">{nanoseconds:.1}</text>"#, LEFT + length + 6, y + 14);
    }
    svg + "</svg>\n"
}
