//! Draws the markers' wires, dots and names.

use egui::{Align2, Color32, FontId, Pos2, Rect, Response, Sense, Stroke, Ui, WidgetInfo, WidgetType, vec2};

use super::{marker::Marker, sight::Sight};

/// The side of the square in which a handle or a dot can be grabbed, in points.
const REACH: f32 = 14.0;

pub fn wires(ui: &Ui, sight: &Sight, marker: &Marker, is_active: bool) {
    let (painter, color) =
        (ui.painter_at(sight.area), marker.color.gamma_multiply(if is_active { 1.0 } else { 0.75 }));
    let lines = Vec::from_iter(marker.wires.iter().flat_map(|wire| sight.visible_runs(marker.frame, wire)));
    // The dark edge keeps them clear against bright particles.
    for stroke in [Stroke::new(3.0, Color32::from_black_alpha(70)), Stroke::new(1.25, color)] {
        painter.extend(lines.iter().map(|line| egui::Shape::line(line.clone(), stroke)));
    }
}

/// Marks the marker's origin, and says whether that is clicked. A dot under the transform gizmo gives way to it.
pub fn dot(
    ui: &Ui,
    sight: &Sight,
    marker: &Marker,
    active_at: Option<Pos2>,
    labels: &mut Vec<Label>,
) -> bool {
    let Some(at) = sight.project(marker.frame, marker.origin) else { return false };
    let is_covered = active_at.is_some_and(|active| active.distance(at) < REACH);
    let sense = if is_covered { Sense::hover() } else { Sense::CLICK };
    let response = target(ui, sight, at, ui.id().with(&marker.key), sense, format!("{} gizmo", marker.name));
    let is_lit = response.hovered() && !is_covered;
    let color = if is_lit { Color32::WHITE } else { marker.color };
    ui.painter_at(sight.area).circle(at, 3.0, color, Stroke::new(1.0, Color32::BLACK));
    if is_lit || marker.is_labelled {
        labels.push(Label { at, text: marker.name.clone(), color, is_lit });
    }
    response.clicked()
}

pub fn target(ui: &Ui, sight: &Sight, at: Pos2, id: egui::Id, sense: Sense, name: String) -> Response {
    let area = Rect::from_center_size(at, vec2(REACH, REACH)).intersect(sight.area);
    let response = ui.interact(area, id, sense);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, &name));
    response
}

pub struct Label {
    pub at: Pos2,
    pub text: String,
    pub color: Color32,
    /// Whether the pointer is on what it names.
    pub is_lit: bool,
}

/// Leaves out those that would overlap a lit one or a later one.
pub fn label_all(ui: &Ui, sight: &Sight, mut labels: Vec<Label>) {
    labels.sort_by_key(|label| label.is_lit);
    let (painter, mut taken) = (ui.painter_at(sight.area), Vec::<Rect>::new());
    for Label { at, text, color, .. } in labels.into_iter().rev() {
        let text = painter.layout_no_wrap(text, FontId::proportional(12.0), color);
        let area = Align2::LEFT_BOTTOM.anchor_size(at + vec2(12.0, -9.0), text.size());
        if !taken.iter().any(|other| other.intersects(area)) {
            painter.rect_filled(area.expand2(vec2(3.0, 1.0)), 3.0, Color32::from_black_alpha(170));
            painter.galley(area.min, text, color);
            taken.push(area);
        }
    }
}
