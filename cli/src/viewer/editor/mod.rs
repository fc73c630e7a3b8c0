//! What `emberlane edit` adds to the viewer: a document, and the panels, [`gizmos`] and [`tracks`] that change it.
//!
//! None of those touches what plays. After each frame the session is handed the document's new version, if there is
//! one, so an undo or an edit from outside shows as any other edit does.

mod commands;
mod dialogs;
mod gizmos;
mod start;
mod tracks;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use egui::{Align2, CentralPanel, FontId, Frame, Panel, ScrollArea, Ui, Window};
use emberlane_document::{Document, Outside, Problem};
use emberlane_formats::Severity;

use super::ui::{
    Controls, NARROW, heading, inspector, keys, meters, parameters, picture, problems, transport,
};
use super::{panels::Panels, session::Session, watcher::Watcher};
use crate::console::plain;
use dialogs::Dialog;
use gizmos::Gizmos;
use start::Start;
use tracks::Tracks;

pub struct Editor {
    document: Document,
    /// The folder in which unsaved changes outlive a crash.
    journals: Option<PathBuf>,
    /// The revision of the document that the session has.
    shown: Option<u64>,
    /// Watches the other files that the document reads, which are `watched`.
    watcher: Watcher,
    watched: Vec<PathBuf>,
    panels: Panels,
    gizmos: Gizmos,
    tracks: Tracks,
    /// The choice of what a new file starts from, until it is made.
    start: Option<Start>,
    dialog: Option<Dialog>,
    /// A few words on the last thing that happened, until the next edit.
    status: String,
    /// Whether the viewer's own panel floats over the picture.
    shows_details: bool,
    is_asked_to_quit: bool,
    /// Whether a field had the keyboard in the last frame.
    is_typing: bool,
}

impl Editor {
    /// Opens a file, which need not exist yet, and has the session play it.
    pub fn open(file: &Path, journals: Option<PathBuf>, session: &mut Session) -> Result<Self, String> {
        let options = session.shared.load_options();
        let document = Document::open(file, &options, journals.as_deref()).map_err(|it| it.to_string())?;
        let is_blank = document.is_new() && !file.exists();
        let mut editor = Self {
            status: document.notice().unwrap_or_default().into(),
            document,
            journals,
            shown: None,
            watcher: Watcher::default(),
            watched: Vec::new(),
            panels: Panels::default(),
            gizmos: Gizmos::default(),
            tracks: Tracks::default(),
            start: is_blank.then(Start::default),
            dialog: None,
            shows_details: false,
            is_asked_to_quit: false,
            is_typing: false,
        };
        let is_error = |problem: &&Problem| problem.diagnostic.severity == Severity::Error;
        if let Some(error) = editor.document.problems().iter().find(is_error) {
            editor.panels.reveal(error.path.clone());
        }
        // The first file keeps the pause that `--time` asks for.
        if session.scene.is_some() {
            session.open(file);
        }
        editor.hand_over(session);
        Ok(editor)
    }

    pub fn is_modified(&self) -> bool {
        self.document.is_modified()
    }

    /// Quits in the next frame, or asks what is to become of the changes.
    pub fn ask_to_quit(&mut self) {
        self.is_asked_to_quit = true;
    }

    /// Keeps the journal, and takes in what has changed on disk. Says whether there is news to show.
    pub fn watch(&mut self) -> bool {
        // The next frame ends the typing first.
        if self.is_typing && self.document.is_changing_outside() {
            return true;
        }
        let (revision, had_conflict) = (self.document.revision(), self.document.conflict().is_some());
        if self.watcher.poll() {
            self.document.reload();
            self.watched.clear();
        }
        let status = match self.document.poll() {
            Ok(Outside::Reloaded) => "Loaded the file again, as it was changed outside".into(),
            Ok(Outside::Merged) => "Merged a change that was made outside".into(),
            Ok(Outside::Removed) => "The file is gone from the disk; saving brings it back".into(),
            Ok(_) => self.status.clone(),
            Err(error) => error.to_string(),
        };
        // A choice there would replace a file that has appeared since.
        self.start.take_if(|_| !self.document.is_new());
        std::mem::replace(&mut self.status, status) != self.status
            || revision != self.document.revision()
            || had_conflict != self.document.conflict().is_some()
    }

    /// Lays out the window, and does what the user asks.
    pub fn show(&mut self, ui: &mut Ui, controls: &mut Controls, session: &mut Session) {
        let (was_typing, revision) = (ui.ctx().egui_wants_keyboard_input(), self.document.revision());
        if ui.input(|input| input.pointer.any_pressed()) {
            self.document.finish_step();
        }
        // A field holds its own copy of a value, which it would write over a change from outside.
        if self.document.is_changing_outside() {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
        let is_asking = self.is_asking();
        let mut command = if is_asking { None } else { commands::shortcut(ui) };
        let frame = Frame::side_top_panel(ui.style()).inner_margin(8);
        if controls.has_panels {
            let bar = Panel::top("menu").frame(frame.inner_margin(egui::vec2(8.0, 4.0)));
            command = bar.show_inside(ui, |ui| self.menu_bar(ui, controls, session)).inner.or(command);
            self.side_panels(ui, frame, session);
            let previewed = self.document.revision();
            Panel::bottom("timeline").frame(frame).resizable(false).show_inside(ui, |ui| {
                transport::show(ui, session, |ui, session| self.tracks.length_field(ui, session));
                self.tracks.show(ui, session, &mut self.document, &mut self.panels.selection);
            });
            // To edit an effect is to choose it.
            self.start.take_if(|_| self.document.revision() != previewed);
        }
        CentralPanel::no_frame().show_inside(ui, |ui| self.picture(ui, controls, session));
        for file in ui.input(|input| input.raw.dropped_files.clone()).into_iter().filter_map(|it| it.path) {
            self.panels.drop_file(&mut self.document, &file);
            self.start = None;
        }
        if self.document.revision() != revision {
            self.status = self.document.notice().unwrap_or_default().into();
        }

        // A field may get the keyboard, or give it up, in the very frame that brings its letters.
        let is_typing = ui.ctx().egui_wants_keyboard_input();
        self.is_typing = ui.ctx().text_edit_focused();
        if !(was_typing || is_typing || is_asking) {
            keys::handle(ui, controls, session);
            self.gizmos.handle_keys(ui);
        }
        if !is_typing && !ui.input(|input| input.pointer.any_down()) {
            self.document.finish_step();
        }
        let closing = std::mem::take(&mut self.is_asked_to_quit).then_some(commands::Command::Quit);
        if let Some(command) = closing.or(command) {
            self.obey(command, controls, session);
            ui.ctx().request_repaint();
        }
        self.dialogs(ui.ctx(), controls, session);
        self.hand_over(session);
    }

    fn side_panels(&mut self, ui: &mut Ui, frame: Frame, session: &mut Session) {
        if let Some(start) = &mut self.start {
            let panel = Panel::left("start").frame(frame).resizable(false).exact_size(330.0);
            match panel.show_inside(ui, |ui| start.show(ui, &mut self.document, session)).inner {
                Ok(is_done) => _ = self.start.take_if(|_| is_done),
                Err(why) => self.dialog = Some(Dialog::Failure(why)),
            }
        } else if ui.available_width() >= NARROW {
            let left = Panel::left("outline").frame(Frame::new().fill(frame.fill));
            left.default_size(236.0).size_range(190.0..=400.0).show_inside(ui, |ui| {
                let most = 0.45 * ui.available_height();
                Panel::bottom("playing").frame(frame).resizable(false).show_inside(ui, |ui| {
                    let area = ScrollArea::vertical().max_height(most).min_scrolled_height(most);
                    area.show(ui, |ui| parameters_and_costs(ui, session));
                });
                let outline = CentralPanel::default().frame(frame);
                outline.show_inside(ui, |ui| self.panels.outline(ui, &mut self.document));
            });
            let right = Panel::right("inspector").frame(frame).default_size(390.0).size_range(320.0..=800.0);
            right.show_inside(ui, |ui| self.panels.inspector(ui, &mut self.document));
        }
    }

    fn picture(&mut self, ui: &mut Ui, controls: &mut Controls, session: &mut Session) {
        let area = ui.max_rect();
        let picture = picture::show(ui, session, controls, !self.gizmos.has_pointer());
        let picture = picture.filter(|_| controls.has_panels && self.start.is_none());
        if picture.is_some() && session.scene.as_ref().is_some_and(|it| it.effect().emitters.is_empty()) {
            let (at, font) = (area.lerp_inside([0.5, 0.2]), FontId::proportional(15.0));
            let hint = "Nothing emits yet. Begin with Add, at the top of the outline.";
            ui.painter_at(area).text(at, Align2::CENTER_CENTER, hint, font, ui.visuals().text_color());
        }
        self.gizmos.show(ui, picture.as_ref(), session, &mut self.document, &mut self.panels.selection);
        if let Some(clicked) = problems::show(ui, area, session, controls.meters.fault()) {
            let problems = self.document.problems();
            if let Some(problem) = problems.iter().find(|it| it.diagnostic.span == clicked.span) {
                self.panels.reveal(problem.path.clone());
            }
        }
        let details =
            Window::new("Details").default_pos(area.min + egui::vec2(8.0, 8.0)).default_width(236.0);
        details.open(&mut self.shows_details).collapsible(false).vscroll(true).show(ui.ctx(), |ui| {
            inspector::show(ui, session, &mut controls.display, &controls.meters);
        });
    }

    /// Gives the session the document's present version, if it has not got it.
    fn hand_over(&mut self, session: &mut Session) {
        let document = &self.document;
        if self.shown.replace(document.revision()) != Some(document.revision()) {
            let draft = document.loaded().map_err(Clone::clone);
            let draft = draft.map(|loaded| document.last_good().unwrap_or_else(|| Arc::new(loaded.clone())));
            session.set_draft(document.file(), draft);
        }
        if self.watched != document.reads() {
            (self.watcher, self.watched) = (Watcher::default(), document.reads().into());
            self.watched.iter().for_each(|path| self.watcher.add(path));
        }
        session.loop_range = session.scene.as_ref().map(|_| self.tracks.loop_range(session.shared.dt));
        if let Some((prop, scene)) = session.prop.as_mut().zip(session.scene.as_ref()) {
            prop.fit(scene.effect());
        }
    }

    fn file_name(&self) -> String {
        plain(&self.document.file().file_name().unwrap_or_default().to_string_lossy())
    }
}

fn parameters_and_costs(ui: &mut Ui, session: &mut Session) {
    if session.scene.as_ref().is_some_and(|scene| !scene.effect().parameters.is_empty()) {
        ui.horizontal(|ui| {
            heading(ui, "Parameters");
            let hint = "The sliders try values as a game would set them, and leave the file alone";
            if ui.small_button("Reset").on_hover_text(hint).clicked() {
                session.reset();
            }
        });
        parameters::show(ui, session);
        ui.separator();
    }
    if session.scene.as_ref().is_some_and(|it| it.effect().clips.len() + it.effect().signals.len() > 0) {
        inspector::cues(ui, session);
        ui.separator();
    }
    session.scene.iter().for_each(|scene| meters::pool_costs(ui, scene));
}
