//! Shapes, forces, colliders and nodes, drawn over the picture and dragged there.
//!
//! In each frame the effect that plays is described as a list of [`Marker`]s. Those of the selection show their wires
//! and their handles, and one of them has the arrows or the rings of the transform gizmo.

mod emitters;
mod marker;
mod paint;
mod pools;
mod reader;
mod shift;
mod sight;
mod wires;

use egui::{Color32, CursorIcon, Key, Mesh, Pos2, Rect, Response, Rgba, Sense, Stroke, Ui};
use egui::{epaint::Vertex, vec2};
use emberlane_document::{Document, Path, Value};
use glam::{Affine3A, Quat, Vec3};
use transform_gizmo_egui::math::Transform;
use transform_gizmo_egui::{Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoVisuals};

use crate::viewer::{session::Session, ui::keys::presses};
use marker::{Handle, Marker, Place, Turn};
use paint::{Label, dot, label_all, target, wires};
use reader::Reader;
use sight::Sight;

/// The length of the transform gizmo's arrows, in points.
const ARROW_LENGTH: f32 = 62.0;
const MODEL_COLOR: Color32 = Color32::from_gray(200);

#[derive(Clone, Copy, Default, PartialEq)]
enum Tool {
    #[default]
    Move,
    Turn,
    Hidden,
}

#[derive(Default)]
pub struct Gizmos {
    tool: Tool,
    gizmo: Gizmo,
    /// The key of the marker that was last clicked, and the selection that this made.
    clicked: Option<(Path, Path)>,
    /// The marker that the transform gizmo is dragging.
    drag: Option<Drag>,
    /// Where the handle that is being dragged was at first.
    grabbed: Vec3,
    has_pointer: bool,
    is_shown: bool,
}

/// A drag counts from its start, since the effect that plays may be a few frames behind the document.
struct Drag {
    marker: Marker,
    /// The expression that it moves, as it was written.
    text: String,
    /// The model's transform.
    model: Affine3A,
    now: Transform,
    /// Whether it has ever left its start. A click alone must not write out a default.
    has_moved: bool,
}

impl Gizmos {
    /// Whether the pointer is on the transform gizmo, so that a drag is not meant for the camera.
    pub fn has_pointer(&self) -> bool {
        self.has_pointer
    }

    pub fn tools(&mut self, ui: &mut Ui) {
        for (tool, name, hint) in [
            (Tool::Move, "Move", "Drag the selection by its arrows (W)"),
            (Tool::Turn, "Turn", "Turn the selection by its rings (E)"),
            (Tool::Hidden, "No gizmos", "Show the effect alone"),
        ] {
            ui.selectable_value(&mut self.tool, tool, name).on_hover_text(hint);
        }
    }

    pub fn handle_keys(&mut self, ui: &Ui) {
        for (key, tool) in [(Key::W, Tool::Move), (Key::E, Tool::Turn)] {
            self.tool = if presses(ui, key) > 0 { tool } else { self.tool };
        }
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        picture: Option<&Response>,
        session: &mut Session,
        document: &mut Document,
        selection: &mut Path,
    ) {
        // Under an error, the rows that play may not be the document's. But a drag that caused it can go on.
        let is_held = ui.input(|input| input.pointer.any_down());
        self.is_shown = self.tool != Tool::Hidden && (!session.has_errors() || (self.is_shown && is_held));
        self.has_pointer = false;
        let Some((picture, scene)) = picture.zip(session.scene.as_ref()).filter(|_| self.is_shown) else {
            return self.drag = None;
        };
        let sight = Sight::new(scene.orbit.lens(session.size), picture.rect);
        let (is_flat, cell) = (scene.effect().axes.flat, scene.orbit.grid_cell());
        let mut markers = Reader::new(scene).markers(document, selection);
        let model = session.prop.as_ref().map(|prop| prop.transform());
        markers.extend(session.prop.as_ref().map(|prop| Marker {
            // Its foot is where the emitters usually are.
            origin: prop.top(),
            place: Some(Place::Model),
            turn: Some(Turn::Model),
            ..Marker::new(selection.clone(), Path::from("model"), "model", MODEL_COLOR, Affine3A::IDENTITY)
        }));

        self.clicked.take_if(|(_, row)| row != selection);
        let is_clicked = |marker: &Marker| self.clicked.as_ref().is_some_and(|(key, _)| *key == marker.key);
        let is_movable = |marker: &Marker| marker.is_open && marker.place.is_some();
        let active = markers.iter().position(is_clicked).or_else(|| markers.iter().position(is_movable));
        let active_at = active.and_then(|index| sight.project(markers[index].frame, markers[index].origin));
        for (index, marker) in markers.iter().enumerate() {
            wires(ui, &sight, marker, active == Some(index));
        }
        // Of dots that coincide, the last takes the pointer. That should be one of the selection's.
        let (mut dots, mut labels) = (Vec::from_iter(&markers), Vec::new());
        dots.sort_by_key(|marker| marker.is_open);
        for marker in dots {
            if dot(ui, &sight, marker, active_at, &mut labels) {
                *selection = marker.row.clone();
                self.clicked = Some((marker.key.clone(), marker.row.clone()));
            }
        }

        label_all(ui, &sight, labels);

        let marker =
            self.drag.as_ref().map(|drag| &drag.marker).or(active.map(|index| &markers[index])).cloned();
        if let Some(marker) = marker.filter(|_| active_at.is_some() || self.drag.is_some()) {
            self.configure(ui, &sight, &marker, is_flat, cell);
            self.transform(ui, picture, marker, document, model.unwrap_or_default());
        }
        if let Some(drag) = &self.drag {
            if drag.has_moved {
                drag.apply(self.tool, &sight, document, session);
            }
            ui.ctx().request_repaint();
        } else {
            for marker in markers.iter().filter(|marker| marker.is_open) {
                marker.handles.iter().for_each(|handle| self.handle(ui, &sight, marker, handle, document));
            }
        }
    }

    fn configure(&mut self, ui: &Ui, sight: &Sight, marker: &Marker, is_flat: bool, cell: f32) {
        use GizmoMode::{
            RotateView, RotateX, RotateY, RotateZ, TranslateView, TranslateX, TranslateY, TranslateZ,
        };
        let turns = marker.turn.is_some() && (self.tool == Tool::Turn || marker.place.is_none());
        let modes = match (turns, marker.place.is_some(), is_flat) {
            (true, _, true) => RotateView.into(),
            (true, _, false) => RotateX | RotateY | RotateZ,
            (false, true, _) => {
                // An arrow that points at the camera would cover the middle, and leap at the least drag.
                let toward = sight.toward(marker.frame, marker.origin).abs().to_array();
                let arrows = [TranslateX, TranslateY, TranslateZ].into_iter().zip(toward);
                arrows
                    .filter(|&(_, share)| share < 0.9)
                    .map(|(arrow, _)| arrow)
                    .chain([TranslateView])
                    .collect()
            }
            (false, false, _) => Default::default(),
        };
        let [view, projection] = sight.matrices(marker.frame);
        self.gizmo.update_config(GizmoConfig {
            view_matrix: view.into(),
            projection_matrix: projection.into(),
            viewport: sight.area,
            modes,
            snapping: ui.input(|input| input.modifiers.command),
            snap_distance: 0.1 * cell / marker.frame.x_axis.length(),
            snap_angle: 15f32.to_radians(),
            pixels_per_point: ui.pixels_per_point(),
            visuals: GizmoVisuals {
                x_color: Color32::from_rgb(250, 90, 90),
                y_color: Color32::from_rgb(130, 225, 90),
                z_color: Color32::from_rgb(80, 150, 255),
                stroke_width: 3.0,
                gizmo_size: ARROW_LENGTH,
                inactive_alpha: 1.0,
                highlight_color: Some(Color32::from_rgb(255, 245, 130)),
                ..Default::default()
            },
            ..Default::default()
        });
    }

    /// Shows the transform gizmo, and follows its drag. The crate's own widget would take every drag from the camera.
    fn transform(
        &mut self,
        ui: &Ui,
        picture: &Response,
        marker: Marker,
        document: &Document,
        model: Affine3A,
    ) {
        let start =
            Transform { translation: marker.origin.to_array().map(f64::from).into(), ..Default::default() };
        let (is_pressed, is_down, has_moved, pointer) = ui.input(|input| {
            let (pointer, is_pressed) = (&input.pointer, input.pointer.primary_pressed());
            // In a slow frame the pointer may have gone far since the press.
            let at = pointer.press_origin().filter(|_| is_pressed).or(pointer.latest_pos());
            let has_moved = pointer.press_origin().is_some_and(|origin| Some(origin) != pointer.latest_pos());
            // And its last move may come with the release.
            let is_down = pointer.primary_down() || (pointer.primary_released() && self.drag.is_some());
            (is_pressed, is_down, has_moved, at.unwrap_or_default())
        });
        let interaction = GizmoInteraction {
            cursor_pos: pointer.into(),
            hovered: picture.hovered(),
            drag_started: is_pressed,
            dragging: is_down,
        };
        let target = self.drag.as_ref().map_or(start, |drag| drag.now);
        match (self.gizmo.update(interaction, &[target]), &mut self.drag) {
            (Some((_, moved)), Some(drag)) => {
                (drag.now, drag.has_moved) = (moved[0], drag.has_moved || has_moved);
            }
            (Some(_), None) => {
                let field =
                    marker.place.as_ref().and_then(Place::expression).and_then(|it| document.field(it));
                let text = field.and_then(|field| field.expression()).unwrap_or_default();
                self.drag = Some(Drag { marker, text, model, now: start, has_moved: false });
            }
            (None, _) => _ = self.drag.take_if(|_| !is_down),
        }
        self.has_pointer = self.gizmo.is_focused() || self.drag.is_some();

        let drawn = self.gizmo.draw();
        let vertex = |(at, [r, g, b, a]): ([f32; 2], [f32; 4])| Vertex {
            pos: at.into(),
            uv: Pos2::ZERO,
            color: Rgba::from_rgba_premultiplied(r, g, b, a).into(),
        };
        let vertices = drawn.vertices.into_iter().zip(drawn.colors).map(vertex).collect();
        ui.painter_at(picture.rect).add(Mesh { indices: drawn.indices, vertices, ..Default::default() });
    }

    fn handle(&mut self, ui: &Ui, sight: &Sight, marker: &Marker, handle: &Handle, document: &mut Document) {
        let Some(at) = sight.project(marker.frame, handle.at) else { return };
        let id = ui.id().with((&marker.key, &handle.name));
        let response = target(ui, sight, at, id, Sense::DRAG, format!("{} handle", handle.name));
        let is_lit = response.hovered() || response.dragged();
        let (fill, edge) =
            (if is_lit { Color32::WHITE } else { marker.color }, Stroke::new(1.0, Color32::BLACK));
        let square = Rect::from_center_size(at, vec2(8.0, 8.0));
        ui.painter_at(sight.area).rect(square, 1.5, fill, edge, egui::StrokeKind::Outside);
        if is_lit {
            label_all(ui, sight, vec![Label { at, text: handle.name.clone(), color: fill, is_lit }]);
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
        }
        if response.drag_started() {
            self.grabbed = handle.at;
        }
        let ends = ui.input(|input| input.pointer.press_origin()).zip(response.interact_pointer_pos());
        let Some((from, to)) = ends.filter(|(from, to)| response.dragged() && from != to) else { return };
        let reach = |pointer| sight.reach(marker.frame, pointer, self.grabbed, handle.line);
        if let Some((from, to)) = reach(from).zip(reach(to)) {
            let (key, value) =
                (handle.write)(self.grabbed + to - from, sight.decimals(marker.frame, self.grabbed));
            _ = document.set(&key, value);
        }
    }
}

impl Drag {
    /// Writes where the drag has got to. What the document refuses is left as it was.
    fn apply(&self, tool: Tool, sight: &Sight, document: &mut Document, session: &mut Session) {
        let Self { marker, text, model, now, .. } = self;
        let decimals = sight.decimals(marker.frame, marker.origin);
        let moved = Vec3::from(<[f64; 3]>::from(now.translation).map(|it| it as f32)) - marker.origin;
        let moved = moved.map(|it| shift::round(it, decimals));
        let turned = Quat::from_array(<[f64; 4]>::from(now.rotation).map(|it| it as f32));
        let numbers = |parts: &[f32]| Value::List(parts.iter().map(|&it| Value::rounded(it, 3)).collect());
        let mut place_model = |model| session.prop.iter_mut().for_each(|prop| prop.set_transform(model));
        let turn = marker.turn.as_ref().filter(|_| tool == Tool::Turn || marker.place.is_none());
        let edit = match (turn, &marker.place) {
            (Some(Turn::Axis(key, axis)), _) => (key, numbers(&(turned * *axis).to_array())),
            (Some(Turn::Rotation(key, rotation)), _) => (key, numbers(&(turned * *rotation).to_array())),
            (Some(Turn::Model), _) => {
                return place_model(Affine3A {
                    translation: model.translation,
                    ..Affine3A::from_quat(turned) * *model
                });
            }
            (None, Some(Place::Model)) => return place_model(Affine3A::from_translation(moved) * *model),
            (None, Some(Place::Vector(key))) => (key, (marker.origin + moved).into()),
            (None, Some(Place::Sum(key))) => (key, shift::value(text, moved)),
            (None, Some(Place::Center { key, function, nth })) => {
                let Some(text) = shift::center(text, function.name(), *nth, moved) else { return };
                (key, text.into())
            }
            (None, None) => return,
        };
        _ = document.set(edit.0, edit.1);
    }
}
