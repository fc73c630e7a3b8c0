//! The editor of a curve's keys. It shows them on a [`graph`], or colours on a [`gradient`].

mod gradient;
mod graph;

use egui::{CursorIcon, Id, Key, Modifiers, Popup, Pos2, Rect, Response, Sense, Ui, Vec2};
use emberlane::effect::Stage;
use emberlane_document::{Curve, Field, Point, Segment};

use super::number::{self, Measure, rounded};
use super::widgets::{LINE, Slot};
use super::{Editor, color, hints};

/// Times, each with its value.
type Points<T> = &'static [(f32, T)];

/// The shapes to start from, as times and shares of the curve's peak.
const SHAPES: [(&str, Points<f32>); 5] = [
    ("Fall", &[(0.0, 1.0), (1.0, 0.0)]),
    ("Rise", &[(0.0, 0.0), (1.0, 1.0)]),
    ("Rise and fall", &[(0.0, 0.0), (0.2, 1.0), (1.0, 0.0)]),
    ("Hold, then fall", &[(0.0, 1.0), (0.7, 1.0), (1.0, 0.0)]),
    ("Fade in and out", &[(0.0, 0.0), (0.15, 1.0), (0.7, 1.0), (1.0, 0.0)]),
];
/// The gradients to start from, in linear light.
const GRADIENTS: [(&str, Points<[f32; 3]>); 4] = [
    ("Fire", &[(0.0, [4.0, 2.4, 0.7]), (0.35, [2.4, 0.6, 0.05]), (1.0, [0.3, 0.02, 0.0])]),
    ("Smoke", &[(0.0, [0.5, 0.48, 0.45]), (1.0, [0.08, 0.08, 0.09])]),
    ("Frost", &[(0.0, [2.5, 3.5, 4.0]), (0.4, [0.3, 1.2, 3.0]), (1.0, [0.02, 0.1, 0.8])]),
    ("Magic", &[(0.0, [1.0, 3.0, 4.0]), (0.5, [1.5, 0.3, 4.0]), (1.0, [2.0, 0.05, 0.6])]),
];
/// The width and height of the square in which a key is grabbed, in points.
const GRIP: f32 = 14.0;

/// A curve in the course of one frame's editing.
struct Keys {
    curve: Curve,
    selected: usize,
    /// Whether a key was pressed, added or removed.
    is_touched: bool,
    /// The last time that is shown, unless a key is later.
    end: f32,
}

impl Keys {
    fn last_time(&self) -> f32 {
        self.curve.points.last().map_or(self.end, |last| last.time.max(self.end))
    }

    fn first_time(&self) -> f32 {
        self.curve.points.first().map_or(0.0, |first| first.time.min(0.0))
    }

    fn select(&mut self, index: usize) {
        (self.selected, self.is_touched) = (index, true);
    }

    /// Moves a key in time, as far as its neighbours.
    fn set_time(&mut self, index: usize, time: f32) {
        let time_of = |index: Option<usize>| Some(self.curve.points.get(index?)?.time);
        let (before, after) = (time_of(index.checked_sub(1)), time_of(Some(index + 1)));
        self.curve.points[index].time = time.max(before.unwrap_or(f32::MIN)).min(after.unwrap_or(f32::MAX));
    }

    /// Gives a key another value, and takes the handles on both sides along.
    fn set_value(&mut self, index: usize, value: Vec<f32>) {
        let points = &mut self.curve.points;
        let old = std::mem::replace(&mut points[index].value, value.clone());
        let shift = |handle: &mut Vec<f32>| {
            let moves = value.iter().zip(&old).map(|(new, old)| new - old);
            handle.iter_mut().zip(moves).for_each(|(part, by)| *part = rounded(*part + by, 5));
        };
        if let Segment::Cubic(leaving, _) = &mut points[index].segment {
            shift(leaving);
        }
        if let Some(Point { segment: Segment::Cubic(_, arriving), .. }) = points[..index].last_mut() {
            shift(arriving);
        }
    }

    fn add(&mut self, time: f32, value: Vec<f32>) {
        let index = self.curve.points.partition_point(|point| point.time <= time);
        self.curve.points.insert(index, Point { time, value, segment: Segment::Linear });
        if let Some(before) = index.checked_sub(1) {
            let kind = segment_name(&self.curve.points[before].segment);
            if kind != SEGMENTS[0] {
                [before, index].into_iter().for_each(|index| self.set_segment(index, kind));
            }
        }
        self.select(index);
    }

    /// A curve keeps its last key.
    fn remove(&mut self, index: usize) {
        if self.curve.points.len() > 1 {
            self.curve.points.remove(index);
            self.select(index.min(self.curve.points.len() - 1));
        }
    }

    /// `kind` is one of [`SEGMENTS`].
    fn set_segment(&mut self, index: usize, kind: &str) {
        let points = &mut self.curve.points;
        points[index].segment = match (kind, points.get(index + 1)) {
            ("Smooth", Some(next)) => Segment::Cubic(points[index].value.clone(), next.value.clone()),
            ("Hold", Some(_)) => Segment::Hold,
            _ => Segment::Linear,
        };
    }

    /// The time at a share of the way across, rounded to what the pointer can mean.
    fn time_at(share: f32, (first, last): (f32, f32)) -> f32 {
        rounded(first + share.clamp(0.0, 1.0) * (last - first), decimals(last - first))
    }

    /// Like [`grip`], for a key, which a press selects.
    fn grip(&mut self, ui: &Ui, slot: &Slot, index: usize, at: Pos2) -> (Response, Option<Pos2>) {
        let (response, to) = grip(ui, slot, at);
        if response.is_pointer_button_down_on() || response.clicked() {
            self.select(index);
        }
        (response, to)
    }
}

/// Whether its numbers are within the kernel's limit, and its handles as wide as its values.
pub fn can_be_drawn(curve: &Curve) -> bool {
    let mut numbers = curve.points.iter().flat_map(|point| values(point).chain([point.time]));
    let fits = |point: &Point| match &point.segment {
        Segment::Cubic(first, second) => [first.len(), second.len()] == [curve.width(); 2],
        _ => true,
    };
    numbers.all(|number| number.abs() <= emberlane::limits::MAX_MAGNITUDE) && curve.points.iter().all(fits)
}

/// Each part of a key's value, and of its handles.
fn values(point: &Point) -> impl Iterator<Item = f32> {
    let handles =
        if let Segment::Cubic(first, second) = &point.segment { [&first[..], second] } else { [&[][..]; 2] };
    point.value.iter().chain(handles.into_iter().flatten()).copied()
}

const SEGMENTS: [&str; 3] = ["Straight", "Smooth", "Hold"];

fn segment_name(segment: &Segment) -> &'static str {
    match segment {
        Segment::Linear => SEGMENTS[0],
        Segment::Cubic(..) => SEGMENTS[1],
        Segment::Hold => SEGMENTS[2],
    }
}

/// The decimals that tell a hundred or more places apart within `span`.
fn decimals(span: f32) -> i32 {
    (2.0 - (1.5 * span).log10().floor()).clamp(0.0, 8.0) as i32
}

/// Senses the pointer on something at `at`. While that is dragged, gives where it is to be.
fn grip(ui: &Ui, slot: &Slot, at: Pos2) -> (Response, Option<Pos2>) {
    let slot = Slot { rect: Rect::from_center_size(at, Vec2::splat(GRIP)), ..slot.clone() };
    let response = slot.sense(ui, Sense::CLICK | Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
    if response.drag_started() {
        let pressed = ui.input(|input| input.pointer.press_origin()).unwrap_or(at);
        ui.data_mut(|data| data.insert_temp(slot.id, at - pressed));
    }
    let offset = ui.data(|data| data.get_temp::<Vec2>(slot.id)).unwrap_or_default();
    let to = response.interact_pointer_pos().filter(|_| response.dragged_by(egui::PointerButton::Primary));
    (response, to.map(|to| to + offset))
}

/// `fitting`, or while a button is held what it was before, so that a drag does not move its own ground.
fn steady<T: Clone + Send + Sync + 'static>(ui: &Ui, id: Id, fitting: T) -> T {
    if ui.input(|input| !input.pointer.any_down()) {
        ui.data_mut(|data| data.insert_temp(id, fitting.clone()));
    }
    ui.data(|data| data.get_temp(id)).unwrap_or(fitting)
}

impl Editor<'_> {
    /// Whether the curve is shown as colours. The user can choose, as one in `[curves]` may be used for anything.
    fn is_gradient(&mut self, field: &Field, curve: &Curve) -> bool {
        let could_be =
            field.is_named() && curve.points.iter().flat_map(|it| &it.value).all(|&part| part >= 0.0);
        curve.width() == 3
            && *self
                .panels
                .folds
                .entry(Id::new((&field.path, "gradient")))
                .or_insert(field.is_color() || could_be)
    }

    fn keys_of(&self, field: &Field, curve: Curve) -> Keys {
        let clip = field.path.as_row().filter(|row| row.0 == "clips").and_then(|(table, index)| {
            self.document
                .field(&emberlane_document::Path::row(table, index).key("duration"))?
                .value()?
                .as_number()
        });
        let selected =
            self.panels.curve_key.as_ref().filter(|key| key.0 == field.path).map_or(0, |key| key.1);
        let selected = selected.min(curve.points.len() - 1);
        Keys { curve, selected, is_touched: false, end: clip.filter(|&end| end > 0.0).unwrap_or(1.0) }
    }

    /// A small picture of the curve. Returns whether it is clicked.
    pub(super) fn curve_thumbnail(&mut self, ui: &Ui, slot: &Slot, field: &Field, curve: &Curve) -> bool {
        let (response, keys) = (slot.sense(ui, Sense::click()), self.keys_of(field, curve.clone()));
        if self.is_gradient(field, curve) {
            gradient::paint(ui, slot.rect, &keys, (keys.first_time(), keys.last_time()), self.color_space());
        } else {
            graph::thumbnail(ui, slot.rect, &keys);
        }
        let outline = ui.style().interact(&response).bg_stroke;
        ui.painter().rect_stroke(slot.rect, 2, outline, egui::StrokeKind::Inside);
        response.on_hover_text("Click to show or hide its keys").clicked()
    }

    pub(super) fn curve(&mut self, ui: &mut Ui, field: &Field, curve: Curve) {
        let (is_gradient, mut keys) = (self.is_gradient(field, &curve), self.keys_of(field, curve.clone()));
        let name = hints::within_row(&field.path);
        let scale = if field.is_angle() { 1f32.to_degrees() } else { 1.0 };
        let input = match field.key.stage {
            Some(Stage::Ribbon) => "Along the ribbon",
            Some(_) => "Over the life",
            None if field.is_named() => "Over its input",
            None => "Over the clip",
        };
        if is_gradient {
            gradient::show(ui, &name, &mut keys, self.color_space());
        } else {
            graph::show(ui, &name, &mut keys, scale);
        }
        let is_active = self.panels.curve_key.as_ref().is_some_and(|key| key.0 == field.path);
        if is_active
            && !ui.egui_wants_keyboard_input()
            && ui.input_mut(|it| it.consume_key(Modifiers::NONE, Key::Delete))
        {
            keys.remove(keys.selected);
        }

        let mut line = Slot::line(ui, ui.id().with("key"), &name);
        self.curve_menu(ui, &line.right(LINE, "menu"), field, &mut keys, is_gradient);
        if line.right(LINE, "remove key").icon_button(ui, "🗑", "Remove the key (Delete)").clicked() {
            keys.remove(keys.selected);
        }
        self.key_fields(ui, line, field, &mut keys, is_gradient);
        let hint = format!("{input}. Double-click adds a key, right-click removes one.");
        ui.add(egui::Label::new(egui::RichText::new(hint).size(10.5).weak()).truncate());
        ui.add_space(2.0);

        if keys.is_touched {
            self.panels.curve_key = Some((field.path.clone(), keys.selected));
        }
        if keys.curve != curve {
            self.set(&field.path, keys.curve);
        }
    }

    /// The time, the value and the segment of the selected key.
    fn key_fields(&mut self, ui: &mut Ui, mut line: Slot, field: &Field, keys: &mut Keys, is_gradient: bool) {
        let (index, Point { time, mut value, segment }) =
            (keys.selected, keys.curve.points[keys.selected].clone());
        line.left(14.0, "at").text(ui, "At", ui.visuals().text_color());
        if let Some(time) = number::field(
            ui,
            &line.left(42.0, "time"),
            time.into(),
            &Measure { usual: 0.5, ..Measure::PLAIN },
        ) {
            keys.set_time(index, time as f32);
        }
        if index + 1 < keys.curve.points.len() {
            let list = line.right(76.0, "segment").drop_down(ui, segment_name(&segment), |ui| {
                for kind in SEGMENTS {
                    if ui.selectable_label(kind == segment_name(&segment), kind).clicked() {
                        keys.set_segment(index, kind);
                    }
                }
            });
            list.on_hover_text("The way to the next key");
        }
        let (slot, scale) = (line.named("value"), if field.is_angle() { 1f32.to_degrees() } else { 1.0 });
        if is_gradient {
            if color::swatch(ui, &slot, &mut value, self.color_space()) {
                keys.set_value(index, value);
            }
            return;
        }
        let mut shown = Vec::from_iter(value.iter().map(|part| part * scale));
        if number::fields(ui, &slot, &mut shown, &self.measure(field)) {
            keys.set_value(index, shown.iter().map(|part| part / scale).collect());
        }
    }

    fn curve_menu(&mut self, ui: &Ui, slot: &Slot, field: &Field, keys: &mut Keys, is_gradient: bool) {
        let button = slot.icon_button(ui, "☰", "Ready-made shapes, and options");
        Popup::menu(&button).align(egui::RectAlign::BOTTOM_END).show(|ui| {
            let (end, points) = (keys.end, &mut keys.curve.points);
            let point =
                |time: f32, value| Point { time: rounded(time * end, 4), value, segment: Segment::Linear };
            let size = |value: &Vec<f32>| value.iter().map(|part| part.abs()).sum::<f32>();
            let peak = points
                .iter()
                .map(|it| it.value.clone())
                .max_by(|a, b| size(a).total_cmp(&size(b)))
                .unwrap_or_default();
            let peak = if size(&peak) > 0.0 { peak } else { vec![1.0; peak.len()] };
            for (title, shape) in SHAPES.into_iter().filter(|_| !is_gradient) {
                if ui.button(title).clicked() {
                    let scaled = |share: f32| peak.iter().map(|part| part * share).collect();
                    *points = shape.iter().map(|&(time, share)| point(time, scaled(share))).collect();
                }
            }
            for (title, colors) in GRADIENTS.into_iter().filter(|_| is_gradient || field.is_named()) {
                if ui.button(format!("{title} colours")).clicked() {
                    *points = colors.iter().map(|&(time, color)| point(time, color.into())).collect();
                }
            }
            keys.selected = keys.selected.min(points.len() - 1);
            ui.separator();
            for (title, kind) in [("Make all smooth", SEGMENTS[1]), ("Make all straight", SEGMENTS[0])] {
                if ui.button(title).clicked() {
                    (0..keys.curve.points.len()).for_each(|index| keys.set_segment(index, kind));
                }
            }
            // A clip's track is only a list of keys.
            if field.key.stage.is_some() || field.is_named() {
                ui.checkbox(&mut keys.curve.loops, "Repeat after the last key");
            }
            let mut shows_colors = is_gradient;
            if keys.curve.width() == 3 && ui.checkbox(&mut shows_colors, "Show as colours").changed() {
                self.panels.folds.insert(Id::new((&field.path, "gradient")), shows_colors);
            }
        });
    }
}
