//! The panel for what a game would do to the effect, and for how it is shown.

use egui::{CollapsingHeader, ComboBox, Label, Ui};

use super::{DisplayOptions, Meters, heading, light, parameters};
use crate::viewer::{load::ClipChoice, scene::Scene, session::Session};
use crate::{console::plain, named, simulation::Action};

/// Most rows of one of the effect's tables that get a control.
pub const MOST_ROWS: usize = 256;
/// The births that a click asks for, unless the effect says.
const DEFAULT_EMIT: u32 = 20;

pub fn show(ui: &mut Ui, session: &mut Session, display: &mut DisplayOptions, meters: &Meters) {
    view(ui, session, display);
    if let Some(scene) = &session.scene {
        ui.separator();
        meters.show(ui, scene);
        ui.separator();
        effect(ui, session);
    }
}

fn view(ui: &mut Ui, session: &mut Session, display: &mut DisplayOptions) {
    heading(ui, "View");
    ui.horizontal(|ui| {
        ui.checkbox(&mut display.grid, "Grid");
        ui.checkbox(&mut display.overdraw, "Overdraw");
        if ui.button("Frame").on_hover_text("Fit the camera to the effect (F)").clicked() {
            session.reframe();
        }
    });
    let Some(scene) = &session.scene else { return };
    ui.horizontal(|ui| {
        let mut color = display.background.unwrap_or(scene.version.overview.background);
        if ui.color_edit_button_srgb(&mut color).changed() {
            display.background = Some(color);
        }
        ui.label("Background");
        if display.background.is_some() && ui.button("Auto").clicked() {
            display.background = None;
        }
    });
    CollapsingHeader::new("Light").show_unindented(ui, |ui| light::show(ui, scene, display));
}

fn effect(ui: &mut Ui, session: &mut Session) {
    heading(ui, "Effect");
    cues(ui, session);
    if session.scene.as_ref().is_some_and(|scene| !scene.effect().parameters.is_empty()) {
        ui.collapsing("Parameters", |ui| parameters::show(ui, session));
    }
    act(session, |scene| emitters(ui, scene));
    session.scene.iter().for_each(|scene| attributes(ui, scene));
    if ui.button("Reset").on_hover_text("Restart at the origin, with the file's own parameters").clicked() {
        session.reset();
    }
}

/// The effect's animations and signals, if it has any.
pub fn cues(ui: &mut Ui, session: &mut Session) {
    if let Some(choice) = session.scene.as_ref().and_then(|scene| clips(ui, scene)) {
        session.choose_clip(choice);
    }
    act(session, |scene| signals(ui, scene));
}

/// Does what some controls ask for, and plays so that it shows.
fn act(session: &mut Session, controls: impl FnOnce(&Scene) -> Option<Action>) {
    if let Some(scene) = &mut session.scene
        && let Some(action) = controls(scene)
    {
        scene.timeline.act(action);
        session.is_paused = false;
    }
}

fn clips(ui: &mut Ui, scene: &Scene) -> Option<ClipChoice> {
    const OPENING: &str = "(default)";
    let (clips, playing) = (&scene.effect().clips, scene.version.input.playback.clip);
    if clips.is_empty() {
        return None;
    }
    let name = playing.map_or(OPENING.into(), |row| plain(&clips[row].name));
    let menu = ComboBox::from_label("Animation").width(120.0).truncate().selected_text(name);
    let choice = menu.show_ui(ui, |ui| {
        let mut choice =
            ui.selectable_label(playing.is_none(), OPENING).clicked().then_some(ClipChoice::Opening);
        for (row, clip) in clips.iter().enumerate().take(MOST_ROWS) {
            if ui.selectable_label(playing == Some(row), plain(&clip.name)).clicked() {
                choice = Some(ClipChoice::Named(clip.name.clone()));
            }
        }
        choice
    });
    choice.inner.flatten()
}

fn signals(ui: &mut Ui, scene: &Scene) -> Option<Action> {
    let effect = scene.effect();
    table(ui, "Signals", true, effect.signals.len(), |ui, row| {
        let button = egui::Button::new(plain(&effect.signals[row])).truncate();
        ui.add(button).clicked().then_some(Action::Signal(row))
    })
}

fn attributes(ui: &mut Ui, scene: &Scene) {
    let of_pool = |pool| scene.version.input.program.attributes(pool).map(move |attribute| (pool, attribute));
    let all = Vec::from_iter((0..scene.effect().pools.len()).flat_map(of_pool));
    table(ui, "Attributes", false, all.len(), |ui, row| {
        let (pool, (name, kind)) = all[row];
        ui.weak(named::type_name(kind));
        ui.add(Label::new(format!("{} in {}", plain(name), scene.pool_name(pool))).truncate());
        None
    });
}

fn emitters(ui: &mut Ui, scene: &Scene) -> Option<Action> {
    let (effect, requested) = (scene.effect(), &scene.version.input.playback.emits);
    let count = requested.first().map_or(DEFAULT_EMIT, |&(_, count)| count);
    table(ui, "Emitters", !requested.is_empty(), effect.emitters.len(), |ui, emitter| {
        let is_clicked = ui.button(format!("Emit {count}")).clicked();
        ui.add(Label::new(scene.pool_name(effect.emitters[emitter].pool)).truncate());
        is_clicked.then_some(Action::Emit { emitter, count })
    })
}

/// A section that folds, with a line for each row. It is left out if there are none.
fn table(
    ui: &mut Ui,
    title: &str,
    is_open: bool,
    rows: usize,
    mut line: impl FnMut(&mut Ui, usize) -> Option<Action>,
) -> Option<Action> {
    let lines = |ui: &mut Ui| {
        let action = (0..rows.min(MOST_ROWS))
            .fold(None, |action, row| ui.horizontal(|ui| line(ui, row)).inner.or(action));
        if rows > MOST_ROWS {
            ui.weak(format!("and {} more", rows - MOST_ROWS));
        }
        action
    };
    (rows > 0).then(|| CollapsingHeader::new(title).default_open(is_open).show(ui, lines))?.body_returned?
}
