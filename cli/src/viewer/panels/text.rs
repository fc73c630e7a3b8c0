//! The file as text, where any error can be mended.

use egui::{Align2, Frame, Id, Margin, Rect, ScrollArea, Sense, TextBuffer, TextEdit, Ui, pos2};
use egui::{text::CCursor, text_edit::TextEditOutput};

use super::widgets::{self, Slot};
use super::{Editor, syntax, typing};

/// The most problems that are listed. All are underlined.
const MOST_LISTED: usize = 3;
/// The width of the line numbers, in points.
const GUTTER: i8 = 32;

impl Editor<'_> {
    pub(super) fn text(&mut self, ui: &mut Ui) {
        let (id, mut text) = (Id::new("the file's text"), self.document.text().to_owned());
        typing::forget_when_idle(ui, id);
        self.problems.sort_by_key(|problem| !widgets::is_error(problem));
        // The places of a problem in an included file mean nothing here.
        let span = |it: &emberlane_document::Problem| {
            it.diagnostic.span.filter(|_| it.diagnostic.file.text() == Some(&text))
        };
        let spans = Vec::from_iter(self.problems.iter().map(span));
        let faults = self.problems.iter().zip(&spans);
        let faults = Vec::from_iter(
            faults.filter_map(|(it, &span)| Some((span?.start..span?.end, widgets::problem_color(it)))),
        );

        // Below the text, so that the lines stay put as errors come and go.
        let mut goal = None;
        let panel = egui::Panel::bottom("problems in the text")
            .frame(Frame::new().inner_margin(Margin { top: 4, ..Margin::ZERO }));
        panel.resizable(false).show_separator_line(false).show_inside(ui, |ui| {
            for (index, (problem, span)) in self.problems.iter().zip(&spans).take(MOST_LISTED).enumerate() {
                let line = span.and(problem.diagnostic.position()).map(|at| format!("Line {}: ", at.line));
                let rect = widgets::problem(ui, problem, &line.unwrap_or_default()).rect;
                let slot = Slot { rect, id: id.with(index), name: format!("problem {}", index + 1) };
                if slot.sense(ui, Sense::click()).on_hover_cursor(egui::CursorIcon::PointingHand).clicked() {
                    goal = span.and_then(|span| Some(text.get(..span.start)?.chars().count()));
                }
            }
            match self.problems.len() {
                0 => _ = ui.weak("The file has no errors."),
                count if count > MOST_LISTED => _ = ui.weak(format!("And {} more.", count - MOST_LISTED)),
                _ => {}
            }
        });
        // A file that opens with an error opens at that error.
        let is_new = !std::mem::replace(&mut self.panels.has_shown_text, true);
        let first = faults.first().and_then(|fault| Some(text.get(..fault.0.start)?.chars().count()));
        let shown = goal.or(first.filter(|_| is_new));

        let area = ScrollArea::vertical().id_salt(id).auto_shrink(false);
        Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(3).show(ui, |ui| {
            area.show(ui, |ui| {
                let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width| {
                    syntax::highlight(ui, text.as_str(), &faults, width)
                };
                let output = TextEdit::multiline(&mut text)
                    .id(id)
                    .code_editor()
                    .font(syntax::font())
                    .frame(Frame::new().inner_margin(Margin { left: GUTTER, ..Margin::same(4) }))
                    .desired_width(f32::INFINITY)
                    .min_size(ui.available_size())
                    .layouter(&mut layouter)
                    .show(ui);
                ui.accesskit_node_builder(id, |node| node.set_label("file text"));
                line_numbers(ui, &output);
                if let Some(index) = shown {
                    let place = output.galley.pos_from_cursor(CCursor::new(index));
                    ui.scroll_to_rect(
                        place.translate(output.galley_pos.to_vec2()),
                        Some(egui::Align::Center),
                    );
                }
            })
        });
        if let Some(index) = goal {
            typing::select(ui, id, index, index);
            ui.memory_mut(|memory| memory.request_focus(id));
        }
        if text != self.document.text() {
            self.document.set_text(&text);
        }
    }
}

fn line_numbers(ui: &Ui, output: &TextEditOutput) {
    let (rows, origin) = (&output.galley.rows, output.galley_pos);
    let starts =
        rows.iter().enumerate().filter(|&(index, _)| index == 0 || rows[index - 1].ends_with_newline);
    for (line, (_, row)) in starts.enumerate() {
        let at = pos2(origin.x - 8.0, origin.y + row.pos.y);
        if ui.is_rect_visible(Rect::from_min_size(at, row.size)) {
            ui.painter().text(
                at,
                Align2::RIGHT_TOP,
                line + 1,
                syntax::font(),
                ui.visuals().weak_text_color().gamma_multiply(0.7),
            );
        }
    }
}
