//! The small pieces that the panels are laid out with.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align, Align2, Color32, ComboBox, FontId, Frame, Id, Label, Layout, Rect, Response, RichText};
use egui::{Sense, Shape, Stroke, TextFormat, TextStyle, Ui, UiBuilder, WidgetInfo, WidgetType, vec2};
use emberlane_document::Problem;
use emberlane_formats::Severity;

pub const ACCENT: Color32 = Color32::from_rgb(255, 160, 64);
pub const ERROR: Color32 = Color32::from_rgb(255, 120, 110);
pub const WARNING: Color32 = Color32::from_rgb(240, 200, 90);
/// The colours of X, Y, Z and a fourth part.
pub const AXES: [Color32; 4] = [
    Color32::from_rgb(232, 98, 92),
    Color32::from_rgb(124, 200, 92),
    Color32::from_rgb(92, 150, 245),
    Color32::from_gray(190),
];
/// The height of a line of controls, and the width of an icon, in points.
pub const LINE: f32 = 20.0;
/// Points between two controls of a line.
const GAP: f32 = 3.0;

/// The place for a control.
#[derive(Clone)]
pub struct Slot {
    pub rect: Rect,
    /// It stays the same when lines come and go above, so that a drag or the keyboard is not lost.
    pub id: Id,
    /// What a screen reader calls the control.
    pub name: String,
}

impl Slot {
    /// Takes the next line of `ui`.
    pub fn line(ui: &mut Ui, id: Id, name: impl Into<String>) -> Self {
        Self { rect: ui.allocate_space(vec2(ui.available_width(), LINE)).1, id, name: name.into() }
    }

    /// Another control's slot, whose name is this one's and `word`.
    pub fn at(&self, rect: Rect, word: &str) -> Self {
        Self { rect, id: self.id.with(word), name: format!("{} {word}", self.name).trim().to_owned() }
    }

    /// The same place, with `word` after its name.
    pub fn named(&self, word: &str) -> Self {
        self.at(self.rect, word)
    }

    /// Cuts a slot off the left end.
    pub fn left(&mut self, width: f32, word: &str) -> Self {
        let cut = (self.rect.left() + width).min(self.rect.right());
        let part = self.at(self.rect.with_max_x(cut), word);
        self.rect.min.x = (cut + GAP).min(self.rect.right());
        part
    }

    /// Cuts a slot off the right end.
    pub fn right(&mut self, width: f32, word: &str) -> Self {
        let cut = (self.rect.right() - width).max(self.rect.left());
        let part = self.at(self.rect.with_min_x(cut), word);
        self.rect.max.x = (cut - GAP).max(self.rect.left());
        part
    }

    /// One of `count` equal parts.
    pub fn column(&self, index: usize, count: usize) -> Rect {
        let pitch = (self.rect.width() + GAP) / count as f32;
        let left = self.rect.left() + pitch * index as f32;
        Rect::from_x_y_ranges(left..=left + (pitch - GAP).max(0.0), self.rect.y_range())
    }

    /// A `Ui` whose one widget fills the slot.
    pub fn ui(&self, ui: &mut Ui) -> Ui {
        let layout = Layout::top_down_justified(Align::Center);
        let mut inner = ui.new_child(UiBuilder::new().id(self.id).max_rect(self.rect).layout(layout));
        inner.shrink_clip_rect(Rect::from_x_y_ranges(
            self.rect.expand(1.0).x_range(),
            ui.clip_rect().y_range(),
        ));
        inner.spacing_mut().interact_size = self.rect.size();
        inner
    }

    /// Gives a widget the slot's name.
    pub fn label(&self, response: Response) -> Response {
        response.ctx.accesskit_node_builder(response.id, |node| node.set_label(self.name.as_str()));
        response
    }

    /// Senses the pointer, for a control that is painted by hand.
    pub fn sense(&self, ui: &Ui, sense: Sense) -> Response {
        let response = ui.interact(self.rect, self.id.with("sense"), sense);
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &self.name));
        response
    }

    /// A button that has a background only under the pointer.
    pub fn flat_button(&self, ui: &Ui) -> Response {
        let response = self.sense(ui, Sense::click());
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(self.rect, 3, ui.visuals().widgets.inactive.weak_bg_fill);
        }
        response
    }

    /// A button that is only faint words.
    pub fn link(mut self, ui: &Ui, text: &str) -> Response {
        let response = self.flat_button(ui);
        self.rect.min.x += 4.0;
        self.text(
            ui,
            text,
            if response.hovered() { ACCENT } else { ui.visuals().text_color().gamma_multiply(0.7) },
        );
        response
    }

    pub fn icon_button(&self, ui: &Ui, glyph: &str, help: &str) -> Response {
        let response = self.flat_button(ui);
        self.glyph(ui, glyph, icon_color(ui, &response));
        response.on_hover_text(help)
    }

    pub fn glyph(&self, ui: &Ui, glyph: &str, color: Color32) {
        ui.painter().text(
            self.rect.center(),
            Align2::CENTER_CENTER,
            glyph,
            FontId::proportional(12.5),
            color,
        );
    }

    /// Paints one line of text, cut short if need be. Returns its width.
    pub fn text(&self, ui: &Ui, text: &str, color: Color32) -> f32 {
        let mut job =
            LayoutJob::simple_singleline(text.to_owned(), TextStyle::Body.resolve(ui.style()), color);
        job.wrap = TextWrapping::truncate_at_width(self.rect.width());
        let galley = ui.painter().layout_job(job);
        let size = galley.size();
        ui.painter().galley(self.rect.left_center() - vec2(0.0, 0.5 * size.y), galley, color);
        size.x
    }

    /// Paints the triangle of something that folds.
    pub fn triangle(&self, ui: &Ui, is_open: bool) {
        self.tinted_triangle(ui, is_open, ui.visuals().text_color());
    }

    pub fn tinted_triangle(&self, ui: &Ui, is_open: bool, color: Color32) {
        let corners = [vec2(-2.0, -3.5), vec2(3.0, 0.0), vec2(-2.0, 3.5)];
        let corners = corners.map(|it| self.rect.center() + if is_open { vec2(-it.y, it.x) } else { it });
        ui.painter().add(Shape::convex_polygon(corners.into(), color, Stroke::NONE));
    }

    pub fn drop_down(
        &self,
        ui: &mut Ui,
        chosen: impl Into<RichText>,
        items: impl FnOnce(&mut Ui),
    ) -> Response {
        let list = ComboBox::from_id_salt("list").width(self.rect.width()).height(420.0).truncate();
        self.label(list.selected_text(chosen.into()).show_ui(&mut self.ui(ui), items).response)
    }
}

pub fn icon_color(ui: &Ui, response: &Response) -> Color32 {
    if response.hovered() {
        ui.visuals().strong_text_color()
    } else {
        ui.visuals().text_color().gamma_multiply(0.8)
    }
}

/// A paragraph in which `code` is set apart, as in the meanings of keys and in messages.
pub fn prose(ui: &mut Ui, text: &str, color: Color32) -> Response {
    let mut job = LayoutJob::default();
    for (index, piece) in text.split('`').enumerate() {
        let style = if index % 2 == 0 { TextStyle::Body } else { TextStyle::Monospace };
        let mut font = style.resolve(ui.style());
        font.size -= (index % 2) as f32;
        job.append(piece, 0.0, TextFormat { valign: Align::Center, ..TextFormat::simple(font, color) });
    }
    ui.add(Label::new(job).wrap())
}

pub fn is_error(problem: &Problem) -> bool {
    problem.diagnostic.severity == Severity::Error
}

pub fn problem_color(problem: &Problem) -> Color32 {
    if is_error(problem) { ERROR } else { WARNING }
}

/// A box with a problem's message and its cure.
pub fn problem(ui: &mut Ui, problem: &Problem, prefix: &str) -> Response {
    let (color, diagnostic) = (problem_color(problem), &problem.diagnostic);
    let frame = Frame::new().fill(color.gamma_multiply(0.1)).corner_radius(3).inner_margin(vec2(6.0, 4.0));
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 1.0;
        prose(ui, &format!("{prefix}{}", diagnostic.message), color);
        diagnostic.help.iter().for_each(|help| _ = prose(ui, help, ui.visuals().text_color()));
    });
    shown.response
}
