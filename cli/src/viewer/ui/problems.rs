//! Errors and warnings, laid over the picture so that they do not resize it.

use egui::{CollapsingHeader, Color32, Frame, Label, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder};
use emberlane_formats::{Diagnostic, Severity};

use crate::console::{counted, diagnostics::to_text};
use crate::viewer::session::Session;

const ERROR: Color32 = Color32::from_rgb(255, 120, 110);
const WARNING: Color32 = Color32::from_rgb(240, 200, 90);
/// The most diagnostics that are shown in the window. All are on stderr.
const MOST_SHOWN: usize = 20;

/// Shows the session's diagnostics, and the `fault` that kept the last picture from being drawn.
/// Gives the one that the user clicks.
pub fn show<'a>(
    ui: &mut Ui,
    area: Rect,
    session: &'a Session,
    fault: Option<&str>,
) -> Option<&'a Diagnostic> {
    let of = |severity| Vec::from_iter(session.diagnostics.iter().filter(|found| found.severity == severity));
    let (errors, warnings) = (of(Severity::Error), of(Severity::Warning));
    let (title, color, shown) = match (errors.is_empty(), &session.scene, fault) {
        (false, None, _) => (counted(errors.len(), "error"), ERROR, errors),
        (false, Some(_), _) => {
            (format!("{}; this is the last good version", counted(errors.len(), "error")), ERROR, errors)
        }
        (true, Some(_), Some(fault)) => (format!("Cannot draw: {fault}"), ERROR, warnings),
        _ if warnings.is_empty() => return None,
        _ => (counted(warnings.len(), "warning"), WARNING, warnings),
    };
    let inside = area.shrink(8.0);
    if inside.size().min_elem() < 48.0 {
        return None;
    }
    let mut clicked = None;
    let frame =
        Frame::new().fill(Color32::from_rgba_unmultiplied(20, 20, 24, 235)).corner_radius(4).inner_margin(6);
    frame.show(&mut ui.new_child(UiBuilder::new().max_rect(inside)), |ui| {
        // Errors and warnings each remember whether they are unfolded.
        let header = CollapsingHeader::new(RichText::new(title).color(color)).id_salt(color);
        header.default_open(color == ERROR).show_unindented(ui, |ui| {
            ScrollArea::both().max_height(0.4 * inside.height()).show(ui, |ui| {
                for diagnostic in shown.iter().take(MOST_SHOWN) {
                    let text = to_text(diagnostic);
                    let (cause, snippet) = text.split_once('\n').unwrap_or((&text, ""));
                    if ui.add(Label::new(RichText::new(cause).strong()).wrap().sense(Sense::CLICK)).clicked()
                    {
                        clicked = Some(*diagnostic);
                    }
                    ui.add(Label::new(RichText::new(snippet).monospace()).extend());
                }
            });
        });
    });
    clicked
}
