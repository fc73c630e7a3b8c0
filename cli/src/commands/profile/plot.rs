//! Frame times and live particles, as an SVG chart.

use std::slice::from_ref;

use super::figures::series;
use super::replay::{Frame, Run};
use super::{report::Report, table::shortened};
use crate::console::units::{duration, round_step};

const WIDTH: f64 = 960.0;
const HEIGHT: f64 = 590.0;
const LEFT: f64 = 72.0;
const RIGHT: f64 = WIDTH - 28.0;
const PANEL_HEIGHT: f64 = 190.0;
/// Line colours: the first for the total, and the others for the costliest of several effects.
const COLORS: [&str; 5] = ["#d9480f", "#1c7ed6", "#2f9e44", "#9c36b5", "#868e96"];
/// A longer run is drawn as the lowest and highest value in each of so many columns, so no spike is lost.
const MOST_COLUMNS: usize = 860;

/// The chart so far.
struct Svg(String);

struct Panel {
    title: &'static str,
    top: f64,
    value: fn(f64, &Frame) -> f64,
    /// The vertical axis's units, each a thousand times the last.
    units: &'static [&'static str],
    /// A level to mark, and its label.
    mark: Option<(f64, String)>,
}

/// The chart of `runs`, with a line at the `budget` for a frame, in nanoseconds.
pub fn svg(report: &Report, runs: &[Run<'_>], budget: Option<f64>) -> String {
    let mut lines = vec![("all".to_owned(), runs)];
    let mut svg = Svg(String::new());
    let title = match runs {
        [only] => shortened(&only.schedule.source.file, 90),
        _ => format!("{} effects together", runs.len()),
    };
    svg.text(LEFT, 28.0, "start", r#"font-size="16" font-weight="bold""#, &title);
    let times = report.total.frame_ns;
    let [median, p99, worst] = [times.median, times.p99, times.worst].map(duration);
    svg.text(LEFT, 48.0, "start", "", &format!("{median} p50, {p99} p99, {worst} worst"));

    if runs.len() > 1 {
        let mut ranked = Vec::from_iter(runs.iter().zip(&report.effects));
        ranked.sort_by(|a, b| b.1.figures.frame_ns.mean.total_cmp(&a.1.figures.frame_ns.mean));
        lines.extend(ranked.into_iter().map(|(run, effect)| (shortened(&effect.file, 26), from_ref(run))));
        for (index, ((name, _), color)) in lines.iter().zip(COLORS).enumerate() {
            let x = LEFT + (index as f64 * 200.0 - 140.0).max(0.0);
            svg.line([x, x + 14.0], [HEIGHT - 18.0; 2], &format!(r#"stroke="{color}" stroke-width="3""#));
            svg.text(x + 19.0, HEIGHT - 14.0, "start", "", name);
        }
    }
    // A budget far above the frames would flatten them.
    let budget = budget.filter(|&budget| budget <= 4.0 * times.worst);
    let mark = budget.map(|budget| (budget, format!("budget {}", duration(budget))));
    let panels = [
        Panel {
            title: "Frame time",
            top: 84.0,
            value: |time, _| time,
            units: &[" ns", " µs", " ms", " s"],
            mark,
        },
        Panel {
            title: "Live particles",
            top: 332.0,
            value: |_, frame| frame.live as f64,
            units: &["", "k", "M"],
            mark: None,
        },
    ];
    for panel in panels {
        panel.draw(
            &mut svg,
            &Vec::from_iter(lines.iter().zip(COLORS).map(|((_, runs), _)| series(runs, panel.value))),
        );
    }
    svg.text((LEFT + RIGHT) / 2.0, 558.0, "middle", "", "frame");
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{HEIGHT}\" viewBox=\"0 0 {WIDTH} {HEIGHT}\" \
         font-family=\"sans-serif\" font-size=\"12\" fill=\"#343a40\">\n\
         <rect width=\"{WIDTH}\" height=\"{HEIGHT}\" fill=\"#fff\"/>\n{}</svg>\n",
        svg.0
    )
}

impl Panel {
    /// Draws the axes and `lines`, of which the first must be the highest.
    fn draw(&self, svg: &mut Svg, lines: &[Vec<f64>]) {
        let highest =
            lines[0].iter().copied().chain(self.mark.as_ref().map(|mark| mark.0)).fold(1.0, f64::max);
        let (step, last) = (tick(highest / 5.0), (lines[0].len() - 1).max(1) as f64);
        let (ticks, bottom) = ((highest / step).ceil(), self.top + PANEL_HEIGHT);
        let x = |frame: f64| LEFT + (RIGHT - LEFT) * frame / last;
        let y = |value: f64| bottom - PANEL_HEIGHT * value / (ticks * step);

        svg.text(LEFT, self.top - 10.0, "start", r#"font-weight="bold""#, self.title);
        let unit = ((step.log10() / 3.0 + 1e-9) as usize).min(self.units.len() - 1);
        for value in (0..=ticks as u32).map(|index| f64::from(index) * step) {
            svg.line([LEFT, RIGHT], [y(value); 2], r##"stroke="#dee2e6""##);
            let name = if value > 0.0 { self.units[unit] } else { "" };
            let label = format!("{}{name}", value / 1e3_f64.powi(unit as i32));
            svg.text(LEFT - 8.0, y(value) + 4.0, "end", "", &label);
        }
        for frame in (0..=last as u32).step_by(tick(last / 10.0) as usize) {
            svg.line([x(frame.into()); 2], [bottom, bottom + 4.0], r##"stroke="#adb5bd""##);
            svg.text(x(frame.into()), bottom + 17.0, "middle", "", &frame.to_string());
        }
        for (values, color) in lines.iter().zip(COLORS).rev() {
            let points =
                outline(values).into_iter().map(|(frame, value)| format!("{:.1},{:.1} ", x(frame), y(value)));
            svg.0 += &format!(
                "<polyline fill=\"none\" stroke=\"{color}\" stroke-width=\"1.5\" stroke-linejoin=\"round\" points=\"{}\"/>\n",
                String::from_iter(points).trim_end()
            );
        }
        if let Some((level, label)) = &self.mark {
            svg.line([LEFT, RIGHT], [y(*level); 2], r##"stroke="#343a40" stroke-dasharray="6 4""##);
            svg.text(RIGHT, y(*level) - 5.0, "end", "", label);
        }
    }
}

impl Svg {
    fn line(&mut self, [x1, x2]: [f64; 2], [y1, y2]: [f64; 2], style: &str) {
        self.0 += &format!("<line x1=\"{x1:.1}\" y1=\"{y1:.1}\" x2=\"{x2:.1}\" y2=\"{y2:.1}\" {style}/>\n");
    }

    /// Adds a label. `text` must have no control characters, which XML cannot hold.
    fn text(&mut self, x: f64, y: f64, anchor: &str, style: &str, text: &str) {
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        self.0 +=
            &format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\" {style}>{text}</text>\n");
    }
}

/// The least whole 1, 2 or 5 with zeros after it that is at least `rough`.
fn tick(rough: f64) -> f64 {
    round_step(rough.max(1.0))
}

/// Frames and values to draw a line through. One frame alone is a level line.
fn outline(values: &[f64]) -> Vec<(f64, f64)> {
    if let &[only] = values {
        return vec![(0.0, only), (1.0, only)];
    }
    let points = Vec::from_iter(values.iter().enumerate().map(|(frame, &value)| (frame as f64, value)));
    let extremes = points.chunks(points.len().div_ceil(MOST_COLUMNS)).flat_map(|column| {
        let by_value = |a: &&(f64, f64), b: &&(f64, f64)| a.1.total_cmp(&b.1);
        column.iter().min_by(by_value).into_iter().chain(column.iter().max_by(by_value))
    });
    let mut kept = Vec::from_iter(extremes.copied());
    kept.sort_by(|a, b| a.0.total_cmp(&b.0));
    kept.dedup();
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_spike() {
        let points =
            outline(&Vec::from_iter((0..100_000).map(|frame| if frame == 54_321 { 9.0 } else { 1.0 })));
        assert!(points.len() <= 2 * MOST_COLUMNS && points.contains(&(54_321.0, 9.0)));
    }

    #[test]
    fn ticks_are_round_and_whole() {
        assert_eq!([0.1, 1.0, 1.1, 49.0, 51.0, 1000.0].map(tick), [1.0, 1.0, 2.0, 50.0, 100.0, 1000.0]);
    }
}
