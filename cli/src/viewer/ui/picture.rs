//! The picture, and what the pointer does in it.

use egui::{Align2, Color32, CursorIcon, FontId, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui};
use egui::{emath::GuiRounding, pos2, vec2};
use emberlane::effect::Units;
use glam::{UVec2, Vec2};

use super::{ACCENT, Controls};
use crate::viewer::{scene::Scene, session::Session};

/// The radius of the ring at the effect's origin, in points.
const RING_RADIUS: f32 = 7.0;
/// Points of scrolling that double the size of things.
const SCROLL_TO_DOUBLE: f32 = 200.0;
const CAPTION_COLOR: Color32 = Color32::from_gray(128);

/// Shows the picture, if there is one. Unless it `takes_drags`, the first button is left to what lies over it.
pub fn show(ui: &mut Ui, session: &mut Session, controls: &Controls, takes_drags: bool) -> Option<Response> {
    let area = ui.max_rect().round_to_pixels(ui.pixels_per_point());
    let pixels = (area.size() * ui.pixels_per_point()).round();
    session.size = UVec2::new(pixels.x as u32, pixels.y as u32).max(UVec2::ONE);
    let is_loading = session.is_loading();
    let Some(scene) = &mut session.scene else {
        caption(ui, area, Align2::CENTER_CENTER, if is_loading { "Loading…" } else { "" });
        return None;
    };
    if !area.is_positive() {
        return None;
    }
    let uv = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
    ui.painter().image(controls.picture, area, uv, Color32::WHITE);
    let picture = ui.interact(area, ui.id().with("picture"), Sense::DRAG);
    if takes_drags || !picture.dragged_by(PointerButton::Primary) {
        move_camera(ui, &picture, scene);
    }
    if !controls.has_panels {
        return Some(picture);
    }
    if controls.display.overdraw {
        caption(ui, area, Align2::LEFT_BOTTOM, "Layers: red 8, yellow 32, white 128");
    } else if controls.display.grid {
        let unit = if scene.effect().axes.units == Units::Pixels { "px" } else { "m" };
        let cell = scene.staging(&controls.display).floor.map_or(scene.orbit.grid_cell(), |floor| floor.cell);
        caption(ui, area, Align2::LEFT_BOTTOM, &format!("Grid: {cell} {unit}"));
    }
    if scene.timeline.is_seeking() {
        let done =
            u64::from(scene.timeline.simulation().steps()) * 100 / u64::from(scene.timeline.now().max(1));
        caption(ui, area, Align2::RIGHT_BOTTOM, &format!("Seeking: {}%", done.min(100)));
    }
    Some(picture)
}

fn move_camera(ui: &Ui, picture: &Response, scene: &mut Scene) {
    let area = picture.rect;
    let drag = in_heights(picture.drag_delta(), area);
    if !picture.dragged_by(PointerButton::Primary) {
        scene.orbit.slide(drag);
    } else if ui.input(|input| input.modifiers.command) {
        drag_effect(ui, drag, scene);
    } else if drag != Vec2::ZERO {
        scene.orbit.turn(drag);
    }
    if let Some(pointer) = picture.hover_pos() {
        let factor =
            ui.input(|input| (input.smooth_scroll_delta.y / SCROLL_TO_DOUBLE).exp2() * input.zoom_delta());
        scene.orbit.zoom(factor, in_heights(pointer - area.center(), area));
    }
}

/// The handle by which the effect is dragged.
pub fn ring(ui: &Ui, area: Rect, scene: &mut Scene) {
    let on_screen = |scene: &Scene| {
        let seen = scene.orbit.project(scene.timeline.position())? * area.height();
        Some(area.center() + vec2(seen.x, seen.y)).filter(|at| at.is_finite())
    };
    let Some(at) = on_screen(scene) else { return };
    let reach = Rect::from_center_size(at, egui::Vec2::splat(3.0 * RING_RADIUS));
    let handle = ui.interact(reach, ui.id().with("ring"), Sense::DRAG).on_hover_cursor(CursorIcon::Grab);
    drag_effect(ui, in_heights(handle.drag_delta(), area), scene);

    let (at, painter) = (on_screen(scene).unwrap_or(at), ui.painter_at(area));
    let strength = if handle.hovered() || handle.dragged() { 1.0 } else { 0.7 };
    painter.circle_stroke(
        at,
        RING_RADIUS - 0.75,
        Stroke::new(3.0, Color32::BLACK.gamma_multiply(0.6 * strength)),
    );
    painter.circle_stroke(at, RING_RADIUS, Stroke::new(1.5, ACCENT.gamma_multiply(strength)));
}

fn drag_effect(ui: &Ui, drag: Vec2, scene: &mut Scene) {
    if drag != Vec2::ZERO {
        let (orbit, from) = (scene.orbit, scene.timeline.position());
        let is_level = ui.input(|input| input.modifiers.shift);
        scene.move_by(if is_level { orbit.along_ground(drag, from) } else { orbit.across(drag, from) });
    }
}

fn in_heights(points: egui::Vec2, area: Rect) -> Vec2 {
    Vec2::new(points.x, points.y) / area.height()
}

fn caption(ui: &Ui, area: Rect, corner: Align2, text: &str) {
    let at = corner.pos_in_rect(&area.shrink(8.0));
    ui.painter_at(area).text(at, corner, text, FontId::proportional(12.0), CAPTION_COLOR);
}
