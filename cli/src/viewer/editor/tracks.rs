//! The editor's timeline: a ruler with the loop range, and a track for each emitter with its bursts.

use std::ops::Range;

use egui::{Align2, Color32, CursorIcon, DragValue, FontId, Id, Pos2, Rangef, Rect, Response, RichText};
use egui::{
    ScrollArea, Sense, Shape, Stroke, TextStyle, TextWrapMode, Ui, WidgetInfo, WidgetText, WidgetType, pos2,
    vec2,
};
use emberlane::Effect;
use emberlane::effect::{Cycle, Emitter};
use emberlane_document::{Document, Path, Row, Value};

use crate::auto_framing::Lifecycle;
use crate::console::plain;
use crate::console::units::round_step;
use crate::viewer::{scene::Scene, session::Session, ui::ACCENT};

/// The seconds of an endless effect that are shown, unless it takes longer to fill out.
const ENDLESS_LENGTH: f32 = 8.0;
/// The seconds that are shown after an effect's end.
const MARGIN: f32 = 0.5;
const LONGEST: f32 = 600.0;
const NAME_WIDTH: f32 = 120.0;
const RULER_HEIGHT: f32 = 22.0;
const TRACK_HEIGHT: f32 = 18.0;
/// Further tracks are scrolled to. The height is fixed, so that a new emitter does not resize the picture.
const TRACKS_IN_SIGHT: f32 = 5.0;
/// The most passes of a timeline, and the most firings of a burst in each, that are drawn.
const MOST_REPEATS: u32 = 64;
const RATE_COLOR: Color32 = Color32::from_rgb(74, 104, 140);
const PLAYHEAD_COLOR: Color32 = Color32::from_gray(235);

pub struct Tracks {
    /// The seconds that are shown.
    length: f32,
    /// Whether the user has set the length. If not, it follows the effect's.
    is_length_set: bool,
    /// The seconds that repeat. The end is infinite while it keeps to the end of the timeline.
    looped: Range<f32>,
    /// The time that the burst which is being dragged had at first.
    grabbed: f32,
}

impl Default for Tracks {
    fn default() -> Self {
        Self { length: ENDLESS_LENGTH, is_length_set: false, looped: 0.0..f32::INFINITY, grabbed: 0.0 }
    }
}

/// Between seconds as they are played, and points across the window.
#[derive(Clone, Copy)]
struct Scale {
    across: Rangef,
    length: f32,
}

impl Scale {
    fn x(self, seconds: f32) -> f32 {
        self.across.min + seconds.clamp(0.0, self.length) / self.length * self.across.span()
    }

    fn seconds(self, x: f32) -> f32 {
        (x - self.across.min) / self.across.span() * self.length
    }
}

/// An emitter's own time, against the seconds that are played.
struct Clock {
    cycle: Cycle,
    /// Its seconds in one that is played.
    pace: f32,
    /// The time on its timeline at which the effect appears.
    start: f32,
}

impl Clock {
    fn of(effect: &Effect, emitter: &Emitter) -> Self {
        let cycle = emitter.cycle.unwrap_or(Cycle::new(effect.duration, effect.looping));
        let start = effect.prewarm * emitter.time_scale + emitter.prewarm - cycle.delay;
        Self { cycle, pace: (effect.speed * emitter.time_scale).max(1e-6), start }
    }

    /// The played second at which each pass begins, from the one that is under way at first.
    fn passes(&self, length: f32) -> impl Iterator<Item = f32> {
        let repeats = self.cycle.looping && self.cycle.duration > 0.0;
        let first = if repeats { (self.start / self.cycle.duration).floor().max(0.0) } else { 0.0 };
        let begin = move |pass| ((first + pass as f32) * self.cycle.duration - self.start) / self.pace;
        (0..if repeats { MOST_REPEATS } else { 1 }).map(begin).take_while(move |&begin| begin < length)
    }

    /// The nearest time that a burst can have, in hundredths of a second.
    fn burst_time(&self, time: f32) -> Value {
        let last = if self.cycle.looping { (self.cycle.duration - 0.01).max(0.0) } else { f32::MAX };
        Value::rounded(time.clamp(0.0, last), 2)
    }
}

impl Tracks {
    /// The steps of `dt` seconds that repeat. There is at least one.
    pub fn loop_range(&self, dt: f64) -> Range<u32> {
        let steps = |seconds: f32| (f64::from(seconds.min(self.length)) / dt).round() as u32;
        let end = steps(self.looped.end).max(1);
        steps(self.looped.start).min(end - 1)..end
    }

    /// The present moment and the timeline's length, from the right.
    pub fn length_field(&mut self, ui: &mut Ui, session: &Session) {
        let field =
            DragValue::new(&mut self.length).range(0.1..=LONGEST).speed(0.05).max_decimals(1).suffix(" s");
        self.is_length_set |= ui.add(field).on_hover_text("The length of the timeline").changed();
        let now = session.scene.as_ref().map_or(0, |scene| scene.timeline.now());
        ui.label(RichText::new(format!("{:.2} of", f64::from(now) * session.shared.dt)).monospace());
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        session: &mut Session,
        document: &mut Document,
        selection: &mut Path,
    ) {
        // The scale must not shift under the pointer.
        if let Some(scene) = &session.scene
            && !(self.is_length_set || ui.input(|input| input.pointer.any_down()))
        {
            self.length = natural_length(scene, session.shared.dt);
        }
        let height = RULER_HEIGHT + TRACKS_IN_SIGHT * TRACK_HEIGHT;
        let (_, whole) = ui.allocate_space(vec2(ui.available_width(), height));
        let across = Rangef::new(whole.left() + NAME_WIDTH, whole.right() - 16.0);
        if across.span() < 1.0 {
            return;
        }
        let (scale, (ruler, body)) =
            (Scale { across, length: self.length }, whole.split_top_bottom_at_y(whole.top() + RULER_HEIGHT));
        let field = Rect::from_x_y_ranges(across, whole.y_range());
        ui.painter().rect_filled(field, 2.0, ui.visuals().extreme_bg_color);
        ticks(ui, field, scale);
        self.ruler(ui, Rect::from_x_y_ranges(across, ruler.y_range()), scale, session);

        let Some(scene) = &session.scene else { return };
        let rows = document.rows("emitters");
        ScrollArea::vertical().auto_shrink(false).show(
            &mut ui.new_child(egui::UiBuilder::new().max_rect(body)),
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for (row, emitter) in rows.iter().zip(&scene.effect().emitters) {
                    let track = Track { row, emitter, clock: Clock::of(scene.effect(), emitter), scale };
                    track.show(ui, &mut self.grabbed, document, selection);
                }
            },
        );
        for (from, to) in [(0.0, self.looped.start), (self.looped.end, self.length)] {
            let outside = Rect::from_x_y_ranges(scale.x(from)..=scale.x(to), body.y_range());
            ui.painter().rect_filled(outside, 0.0, Color32::from_black_alpha(150));
        }
        let x = scale.x((f64::from(scene.timeline.now()) * session.shared.dt) as f32);
        ui.painter().vline(x, whole.y_range(), Stroke::new(1.5, PLAYHEAD_COLOR));
    }

    fn ruler(&mut self, ui: &Ui, area: Rect, scale: Scale, session: &mut Session) {
        let ruler = control(ui, area, ui.id().with("ruler"), "Ruler");
        if let Some(pointer) = ruler.interact_pointer_pos() {
            let steps = f64::from(scale.seconds(pointer.x).clamp(0.0, self.length)) / session.shared.dt;
            session.pause_at(|_| steps.round() as u32);
        }
        let (length, least) = (self.length, 0.02 * self.length);
        let grip = |name: &str, seconds: f32| {
            let at =
                Rect::from_center_size(pos2(scale.x(seconds), area.center().y), vec2(10.0, area.height()));
            let grip =
                control(ui, at, ui.id().with(name), name).on_hover_cursor(CursorIcon::ResizeHorizontal);
            let color = if grip.hovered() || grip.dragged() { Color32::WHITE } else { ACCENT };
            ui.painter().rect_filled(at.shrink2(vec2(2.5, 0.0)), 2.0, color);
            let pointer = grip.interact_pointer_pos().filter(|_| grip.dragged());
            grip.on_hover_text(format!("{name}: {:.2} s", seconds.min(length)));
            pointer.map(|pointer| scale.seconds(pointer.x))
        };
        if let Some(start) = grip("Loop start", self.looped.start) {
            self.looped.start = start.min(self.looped.end.min(length) - least).max(0.0);
        }
        if let Some(end) = grip("Loop end", self.looped.end) {
            self.looped.end = if end < length { end.max(self.looped.start + least) } else { f32::INFINITY };
        }
        if self.looped.start >= length {
            self.looped = 0.0..f32::INFINITY;
        }
        let band = scale.x(self.looped.start)..=scale.x(self.looped.end);
        ui.painter().hline(band, area.top() + 1.0, Stroke::new(2.0, ACCENT));
        let (at, font) = (pos2(area.left() - NAME_WIDTH + 4.0, area.center().y), FontId::proportional(12.0));
        ui.painter().text(at, Align2::LEFT_CENTER, "Seconds", font, ui.visuals().weak_text_color());
    }
}

struct Track<'a> {
    row: &'a Row,
    emitter: &'a Emitter,
    clock: Clock,
    scale: Scale,
}

impl Track<'_> {
    fn show(&self, ui: &mut Ui, grabbed: &mut f32, document: &mut Document, selection: &mut Path) {
        let (Self { row, emitter, clock, scale }, label) = (self, plain(&self.row.label));
        let (id, area) = ui.allocate_space(vec2(ui.available_width(), TRACK_HEIGHT));
        if !ui.is_rect_visible(area) {
            return;
        }
        let track = control(ui, area, id, &format!("{label} track"));
        if *selection == row.path {
            ui.painter().rect_filled(area, 2.0, ui.visuals().selection.bg_fill.gamma_multiply(0.35));
        }
        let name = WidgetText::from(RichText::new(&label).size(12.0));
        let name = name.into_galley(ui, Some(TextWrapMode::Truncate), NAME_WIDTH - 12.0, TextStyle::Body);
        let at = area.left_center() + vec2(4.0, -name.size().y / 2.0);
        ui.painter().galley(at, name, ui.visuals().text_color());
        if track.clicked() {
            *selection = row.path.clone();
        }
        // It plays without its bursts, so a new one could not be seen.
        if row.is_muted {
            let (at, font) = (pos2(scale.across.min + 4.0, area.center().y), FontId::proportional(12.0));
            ui.painter().text(at, Align2::LEFT_CENTER, "muted", font, ui.visuals().weak_text_color());
            return;
        }
        let pointer =
            track.interact_pointer_pos().filter(|at| track.double_clicked() && at.x >= scale.across.min);
        if let Some(seconds) = pointer.map(|at| scale.seconds(at.x)) {
            let begin = clock.passes(seconds).last().unwrap_or(seconds);
            if let Ok(burst) = document.push(&row.path.key("bursts")) {
                _ = document.set(&burst.key("time"), clock.burst_time((seconds - begin) * clock.pace));
            }
        }

        let flows = emitter.rate.as_constant() != Some(0.0) || emitter.keep.is_some() || emitter.fill;
        for (pass, begin) in clock.passes(scale.length).enumerate() {
            let end = begin + clock.cycle.duration / clock.pace;
            let end = if pass + 1 == MOST_REPEATS as usize { scale.length } else { end };
            let span = Rect::from_x_y_ranges(scale.x(begin)..=scale.x(end), area.y_range());
            let (inset, color) = if flows { (5.0, RATE_COLOR) } else { (8.0, Color32::from_gray(58)) };
            ui.painter().rect_filled(span.shrink2(vec2(0.5, inset)), 1.5, color);
            for index in 0..emitter.bursts.len() {
                let id = id.with((pass, index));
                let Some(handle) = self.burst(ui, index, begin, area.center().y, id) else { continue };
                if handle.clicked() || handle.drag_started() {
                    (*selection, *grabbed) = (row.path.clone(), emitter.bursts[index].time);
                }
                let ends = ui.input(|input| input.pointer.press_origin()).zip(handle.interact_pointer_pos());
                if let Some((from, to)) = ends.filter(|_| handle.dragged()) {
                    let time = *grabbed + (scale.seconds(to.x) - scale.seconds(from.x)) * clock.pace;
                    _ = document
                        .set(&row.path.key("bursts").index(index).key("time"), clock.burst_time(time));
                }
            }
        }
    }

    /// Draws a burst in the pass that starts at `begin`, and gives its handle if that is in sight.
    fn burst(&self, ui: &Ui, index: usize, begin: f32, y: f32, id: Id) -> Option<Response> {
        let (Self { clock, scale, .. }, burst) = (self, &self.emitter.bursts[index]);
        let played = |firing: u32| begin + (burst.time + firing as f32 * burst.interval) / clock.pace;
        let is_shown = |seconds: &f32| (0.0..=scale.length).contains(seconds);
        let end = begin + clock.cycle.duration / clock.pace;
        let later = (1..burst.firings.min(MOST_REPEATS)).map(played).filter(|&seconds| seconds < end);
        for seconds in later.filter(is_shown) {
            ui.painter().add(diamond(pos2(scale.x(seconds), y), 3.5, ACCENT.gamma_multiply(0.6)));
        }
        if !is_shown(&played(0)) && !ui.ctx().is_being_dragged(id) {
            return None;
        }
        let at = pos2(scale.x(played(0)), y);
        let name = format!("{} burst {}", plain(&self.row.label), index + 1);
        let handle = control(ui, Rect::from_center_size(at, vec2(14.0, TRACK_HEIGHT)), id, &name);
        ui.painter().add(diamond(
            at,
            6.5,
            if handle.hovered() || handle.dragged() { Color32::WHITE } else { ACCENT },
        ));
        let count = burst.count.as_constant().map_or("A burst".into(), |count| format!("{count} particles"));
        let handle = handle.on_hover_cursor(CursorIcon::ResizeHorizontal);
        Some(handle.on_hover_text(format!("{count} at {} s", burst.time)))
    }
}

/// The seconds that show all of an effect, or enough of an endless one.
fn natural_length(scene: &Scene, dt: f64) -> f32 {
    let (input, effect) = (&scene.version.input, scene.effect());
    let surveyed = (f64::from(scene.version.overview.length) * dt) as f32;
    let seconds = match Lifecycle::of(&input.program, &input.playback) {
        Lifecycle::Looping { .. } if input.playback.velocity.is_none() => surveyed.max(ENDLESS_LENGTH),
        _ if scene.version.overview.is_guess => ENDLESS_LENGTH,
        _ => surveyed.max(effect.duration / effect.speed.max(0.01)) + MARGIN,
    };
    ((seconds * 2.0).ceil() / 2.0).min(LONGEST)
}

/// Lines and numbers at round times, far enough apart to be read.
fn ticks(ui: &Ui, area: Rect, scale: Scale) {
    let step = round_step(f64::from(48.0 / scale.across.span() * scale.length)) as f32;
    let (painter, decimals) = (ui.painter_at(area), (-step.log10().floor()).max(0.0) as usize);
    for seconds in (0..).map(|tick| tick as f32 * step).take_while(|&it| it < scale.length - 0.3 * step) {
        let (x, font) = (scale.x(seconds), FontId::proportional(11.0));
        painter.vline(x, area.y_range(), Stroke::new(1.0, Color32::from_gray(40)));
        let at = pos2(x + 6.0, area.top() + 0.55 * RULER_HEIGHT);
        painter.text(
            at,
            Align2::LEFT_CENTER,
            format!("{seconds:.decimals$}"),
            font,
            ui.visuals().text_color(),
        );
    }
}

/// An area for the pointer alone. If it could take the keyboard, Space would no longer pause.
fn control(ui: &Ui, area: Rect, id: Id, name: &str) -> Response {
    let response = ui.interact(area, id, Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
    response
}

fn diamond(at: Pos2, radius: f32, color: Color32) -> Shape {
    let corners = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)].map(|(x, y)| at + vec2(x, y) * radius);
    Shape::convex_polygon(corners.into(), color, Stroke::new(1.0, Color32::BLACK))
}
