//! A curve as lines on a grid.

use egui::{Color32, FontId, Mesh, Pos2, Rect, Shape, Stroke, Ui, pos2, vec2};
use egui_plot::{AxisHints, Plot, PlotBounds, PlotPoint, PlotTransform};
use emberlane_document::Segment;

use super::{Keys, decimals, grip, steady};
use crate::console::units::round_step;
use crate::viewer::panels::number::{digits, rounded};
use crate::viewer::panels::widgets::{ACCENT, AXES, Slot};

/// In points.
const HEIGHT: f32 = 140.0;
/// The points on the screen from one sample of a curve to the next.
const PITCH: f32 = 2.0;

fn color(keys: &Keys, axis: usize) -> Color32 {
    if keys.curve.width() == 1 { ACCENT } else { AXES[axis] }
}

/// The least and the most that is shown, which take in 0, every key and every handle.
fn fit(keys: &Keys) -> (f32, f32) {
    let values = keys.curve.points.iter().flat_map(super::values);
    let (least, most) = values.fold((0f32, 0f32), |(least, most), value| (least.min(value), most.max(value)));
    if most - least < 1e-9 { (0.0, 1.0) } else { (least, most) }
}

/// Paints each axis of the curve from `first` to `last`, where `place` puts a time and a value.
fn lines(ui: &Ui, clip: Rect, keys: &Keys, (first, last): (f32, f32), place: impl Fn(f32, f32) -> Pos2) {
    let count = (clip.width() / PITCH).max(1.0) as usize;
    let mut times =
        Vec::from_iter((0..=count).map(|step| first + (last - first) * step as f32 / count as f32));
    times.extend(keys.curve.points.iter().flat_map(|point| [point.time.next_down(), point.time]));
    times.sort_by(f32::total_cmp);
    let (values, painter) =
        (Vec::from_iter(times.iter().map(|&time| keys.curve.at(time))), ui.painter_at(clip));
    for axis in (0..keys.curve.width()).rev() {
        let mut line =
            Vec::from_iter(times.iter().zip(&values).map(|(&time, value)| place(time, value[axis])));
        line.dedup_by(|a, b| a.distance(*b) < 0.5);
        if keys.curve.width() == 1 {
            let (mut area, zero) = (Mesh::default(), place(first, 0.0).y);
            for pair in line.windows(2) {
                let start = area.vertices.len() as u32;
                let corners = [pair[0], pair[1], pos2(pair[1].x, zero), pos2(pair[0].x, zero)];
                corners.into_iter().for_each(|at| area.colored_vertex(at, ACCENT.gamma_multiply(0.13)));
                area.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| start + corner));
            }
            painter.add(area);
        }
        painter.add(Shape::line(line, Stroke::new(1.5, color(keys, axis))));
    }
}

pub fn thumbnail(ui: &Ui, rect: Rect, keys: &Keys) {
    ui.painter().rect_filled(rect, 2, ui.visuals().extreme_bg_color);
    let ((least, most), (first, last), inner) =
        (fit(keys), (keys.first_time(), keys.last_time()), rect.shrink(3.0));
    let place = |time, value| {
        inner.lerp_inside(vec2((time - first) / (last - first), (most - value) / (most - least)))
    };
    lines(ui, rect, keys, (first, last), place);
}

/// `scale` is what the values are multiplied by for the user.
pub fn show(ui: &mut Ui, name: &str, keys: &mut Keys, scale: f32) {
    let (times, (least, most)) =
        steady(ui, ui.id().with("bounds"), ((keys.first_time(), keys.last_time()), fit(keys)));
    let (side, above) = (0.03 * (times.1 - times.0), 0.12 * (most - least));
    let corner = |time: f32, value: f32| [f64::from(time), f64::from(value) * f64::from(scale)];
    let bounds =
        PlotBounds::from_min_max(corner(times.0 - side, least - above), corner(times.1 + side, most + above));
    let (transform, response) = grid(ui, bounds);
    let slot = Slot { rect: *transform.frame(), id: ui.id(), name: name.to_owned() };
    let response = slot.named("graph").label(response);

    let place = |time, value| transform.position_from_point(&PlotPoint::from(corner(time, value)));
    let (left, right) = (place(times.0, 0.0).x, place(times.1, 0.0).x);
    let time_at = |at: Pos2| Keys::time_at((at.x - left) / (right - left), times);
    let value_at = |at: Pos2| {
        let value =
            rounded(transform.value_from_position(at).y as f32, decimals((most - least) * scale)) / scale;
        // A fade has to end at exactly 0, and usually starts at exactly 1.
        [0.0, 1.0]
            .into_iter()
            .find(|&mark| scale == 1.0 && (place(0.0, mark).y - at.y).abs() < 3.0)
            .unwrap_or(value)
    };
    lines(ui, slot.rect, keys, times, place);

    let (painter, width, mut removed) = (ui.painter_at(slot.rect), keys.curve.width(), None);
    for axis in (0..width).rev() {
        let (color, letter) = (color(keys, axis), if width == 1 { "" } else { ["x", "y", "z"][axis] });
        for index in 0..keys.curve.points.len() {
            let key = slot.named(&format!("key {} {letter}", index + 1));
            handles(ui, &key, keys, (index, axis), &place, &value_at);
            let mut value = keys.curve.points[index].value.clone();
            let at = place(keys.curve.points[index].time, value[axis]);
            let (response, to) = keys.grip(ui, &key, index, at);
            if let Some(to) = to {
                value[axis] = value_at(to);
                keys.set_time(index, time_at(to));
                keys.set_value(index, value);
            }
            removed = removed.or(response.secondary_clicked().then_some(index));
            let fill = if index == keys.selected { Color32::WHITE } else { ui.visuals().extreme_bg_color };
            painter.circle(at, if response.hovered() { 5.0 } else { 3.8 }, fill, Stroke::new(1.5, color));
        }
    }
    if let Some(index) = removed {
        keys.remove(index);
    }
    if let Some(at) = response.interact_pointer_pos().filter(|_| response.double_clicked()) {
        let mut value = keys.curve.at(time_at(at));
        value.iter_mut().for_each(|part| *part = if width == 1 { value_at(at) } else { rounded(*part, 4) });
        keys.add(time_at(at), value);
    }
}

fn grid(ui: &mut Ui, bounds: PlotBounds) -> (PlotTransform, egui::Response) {
    let labelled = |axis: AxisHints<'static>, spacing| {
        let axis = axis.formatter(|mark, _| digits(mark.value)).label_spacing(spacing..=spacing + 1.0);
        vec![
            axis.tick_label_font(FontId::proportional(10.0)).tick_label_color(ui.visuals().weak_text_color()),
        ]
    };
    let plot = Plot::new("graph")
        .height(HEIGHT)
        .custom_x_axes(labelled(AxisHints::new_x(), 22.0))
        .custom_y_axes(labelled(AxisHints::new_y().min_thickness(24.0), 14.0))
        .x_grid_spacer(|input| marks(input.bounds, 6.0))
        .y_grid_spacer(|input| marks(input.bounds, 5.0))
        .grid_color(Color32::from_gray(110))
        .show_x(false)
        .show_y(false)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .allow_axis_zoom_drag(false)
        .allow_double_click_reset(false)
        .sense(egui::Sense::CLICK);
    let shown = plot.show(ui, |plot| plot.set_plot_bounds(bounds));
    (shown.transform, shown.response)
}

/// At most `most` grid lines, at multiples of 1, 2 or 5 times a power of ten.
fn marks((first, last): (f64, f64), most: f64) -> Vec<egui_plot::GridMark> {
    let step_size = round_step((last - first) / most);
    let values = (0..=most as i32).map(|count| ((first / step_size).ceil() + f64::from(count)) * step_size);
    values.filter(|&value| value <= last).map(|value| egui_plot::GridMark { value, step_size }).collect()
}

/// The two control values of the smooth segment after a key, if that key or the next is selected.
fn handles(
    ui: &Ui,
    key: &Slot,
    keys: &mut Keys,
    (index, axis): (usize, usize),
    place: &impl Fn(f32, f32) -> Pos2,
    value_at: &impl Fn(Pos2) -> f32,
) {
    let (selected, color) = (keys.selected, color(keys, axis).gamma_multiply(0.7));
    let [from, to, ..] = &mut keys.curve.points[index..] else { return };
    let Segment::Cubic(first, second) = &mut from.segment else { return };
    let ends = [(from.time, from.value[axis], index), (to.time, to.value[axis], index + 1)];
    for (control, (third, (time, value, owner))) in
        [first, second].into_iter().zip([1.0, 2.0].into_iter().zip(ends))
    {
        if owner != selected {
            continue;
        }
        let at = place(ends[0].0 + (ends[1].0 - ends[0].0) * third / 3.0, control[axis]);
        let painter = ui.painter_at(key.rect);
        painter.line_segment([place(time, value), at], Stroke::new(1.0, color));
        painter.rect_filled(Rect::from_center_size(at, vec2(6.0, 6.0)), 1, color);
        if let (_, Some(to)) = grip(ui, &key.at(key.rect, &format!("handle {third}")), at) {
            control[axis] = value_at(to);
        }
    }
}
