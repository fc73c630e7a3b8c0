//! A curve of colours as a bar, with a marker under it for each key.

use egui::{Color32, Mesh, Pos2, Rect, Sense, Shape, Stroke, Ui, pos2, vec2};
use emberlane::effect::ColorSpace;

use super::{Keys, steady};
use crate::viewer::panels::color::{intensity, on_screen};
use crate::viewer::panels::number::{digits, rounded};
use crate::viewer::panels::widgets::{ACCENT, Slot};

/// The heights of the bar and of the markers, in points.
const BAR: f32 = 34.0;
const MARKER: f32 = 17.0;
const SAMPLES: usize = 96;

fn samples(keys: &Keys, (first, last): (f32, f32)) -> impl Iterator<Item = (f32, Vec<f32>)> {
    let shares = (0..=SAMPLES).map(|step| step as f32 / SAMPLES as f32);
    shares.map(move |share| (share, keys.curve.at(first + (last - first) * share)))
}

pub fn paint(ui: &Ui, rect: Rect, keys: &Keys, times: (f32, f32), space: ColorSpace) {
    let mut mesh = Mesh::default();
    for (share, color) in samples(keys, times) {
        let next = mesh.vertices.len() as u32;
        [0.0, 1.0]
            .into_iter()
            .for_each(|y| mesh.colored_vertex(rect.lerp_inside(vec2(share, y)), on_screen(&color, space)));
        if next > 0 {
            mesh.indices.extend([next - 2, next - 1, next, next - 1, next, next + 1]);
        }
    }
    ui.painter().add(mesh);
}

/// A screen cannot show how far above 1 the colours are, so a line does.
fn paint_intensity(ui: &Ui, bar: Rect, keys: &Keys, times: (f32, f32)) {
    let peak = keys.curve.points.iter().map(|point| intensity(&point.value)).fold(1.0, f32::max);
    if peak > 1.0 {
        let inner = bar.shrink2(vec2(0.0, 4.0));
        let place = |(share, color): (f32, Vec<f32>)| {
            inner.lerp_inside(vec2(share, (peak - intensity(&color)) / (peak - 1.0)))
        };
        let line = Vec::from_iter(samples(keys, times).map(place));
        for stroke in [Stroke::new(2.5, Color32::from_black_alpha(90)), Stroke::new(1.0, Color32::WHITE)] {
            ui.painter_at(bar).add(Shape::line(line.clone(), stroke));
        }
    }
}

pub fn show(ui: &mut Ui, name: &str, keys: &mut Keys, space: ColorSpace) {
    let times = steady(ui, ui.id().with("bounds"), (keys.first_time(), keys.last_time()));
    let rect = ui.allocate_space(vec2(ui.available_width(), BAR + MARKER + 2.0)).1.shrink2(vec2(7.0, 0.0));
    let (slot, bar) = (Slot { rect, id: ui.id(), name: name.to_owned() }, rect.with_max_y(rect.top() + BAR));
    let response = slot.at(rect, "gradient").sense(ui, Sense::CLICK);
    paint(ui, bar, keys, times, space);
    paint_intensity(ui, bar, keys, times);

    let (time_at, mut removed) = (|at: Pos2| Keys::time_at((at.x - bar.left()) / bar.width(), times), None);
    for index in 0..keys.curve.points.len() {
        let point = keys.curve.points[index].clone();
        let tip =
            pos2(bar.left() + bar.width() * (point.time - times.0) / (times.1 - times.0), bar.bottom() + 1.0);
        let key = slot.at(rect, &format!("key {}", index + 1));
        let (response, to) = keys.grip(ui, &key, index, tip + vec2(0.0, 0.55 * MARKER));
        if let Some(to) = to {
            keys.set_time(index, time_at(to));
        }
        let outline = match (index == keys.selected, response.hovered()) {
            (true, _) => Stroke::new(2.0, Color32::WHITE),
            (_, true) => Stroke::new(1.5, ACCENT),
            _ => Stroke::new(1.0, Color32::from_gray(130)),
        };
        let corners = [(0.0, 0.0), (5.5, 6.0), (5.5, MARKER - 1.0), (-5.5, MARKER - 1.0), (-5.5, 6.0)];
        let corners = corners.map(|(x, y)| tip + vec2(x, y));
        ui.painter().add(Shape::convex_polygon(corners.into(), on_screen(&point.value, space), outline));
        let parts = Vec::from_iter(point.value.iter().map(|&part| digits(part.into())));
        removed = removed.or(response.on_hover_text(parts.join(", ")).secondary_clicked().then_some(index));
    }
    if let Some(index) = removed {
        keys.remove(index);
    }
    if let Some(time) = response.interact_pointer_pos().filter(|_| response.double_clicked()).map(time_at) {
        keys.add(time, keys.curve.at(time).into_iter().map(|part| rounded(part, 3)).collect());
    }
}
