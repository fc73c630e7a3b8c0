//! The questions that hold up the work: which file, what to do with changes, and whose edit stands.

use std::path::PathBuf;

use egui::{Align, Align2, Button, Context, Key, Layout, Modal, Modifiers, vec2};
use egui_file_dialog::{DialogState, FileDialog};
use emberlane_document::Keep;

use super::Editor;
use crate::console::plain;
use crate::viewer::{prop::Prop, session::Session, ui::Controls};

/// The most places of a conflict that are named.
const MOST_PLACES: usize = 8;

pub enum Dialog {
    /// The user is about to leave changes behind.
    Unsaved(Leave),
    File(Purpose, Box<FileDialog>),
    Failure(String),
}

/// Where the user goes from this document.
#[derive(Clone)]
pub enum Leave {
    Quit,
    Open(PathBuf),
}

/// What a file is chosen for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    New,
    Open,
    SaveAs,
    Model,
}

impl Editor {
    pub(super) fn is_asking(&self) -> bool {
        self.dialog.is_some() || self.document.recovery().is_some() || self.document.conflict().is_some()
    }

    pub(super) fn choose_file(&mut self, purpose: Purpose) {
        let file = std::path::absolute(self.document.file()).unwrap_or_default();
        let dialog = FileDialog::new().initial_directory(file.parent().unwrap_or(&file).into());
        let dialog = dialog.anchor(Align2::CENTER_CENTER, [0.0; 2]);
        let saving = |dialog: FileDialog| {
            dialog.add_save_extension("Effect", "ember").default_save_extension("Effect")
        };
        let mut dialog = match purpose {
            Purpose::New => {
                saving(dialog).title("New effect").default_file_name("new.ember").allow_file_overwrite(false)
            }
            Purpose::SaveAs => saving(dialog).title("Save as").default_file_name(&self.file_name()),
            Purpose::Open => dialog.title("Open an effect"),
            Purpose::Model => {
                let dialog = dialog.add_file_filter_extensions("glTF", vec!["glb", "gltf"]);
                dialog.default_file_filter("glTF").title("Stand a model in the scene")
            }
        };
        match purpose {
            Purpose::New | Purpose::SaveAs => dialog.save_file(),
            Purpose::Open | Purpose::Model => dialog.pick_file(),
        }
        self.dialog = Some(Dialog::File(purpose, Box::new(dialog)));
    }

    pub(super) fn ask_to_leave(&mut self, leave: Leave, controls: &mut Controls, session: &mut Session) {
        // A look through the gallery is no work to lose.
        if self.document.is_modified() && self.start.is_none() {
            self.dialog = Some(Dialog::Unsaved(leave));
        } else {
            self.leave(leave, controls, session);
        }
    }

    fn leave(&mut self, leave: Leave, controls: &mut Controls, session: &mut Session) {
        let next = match leave {
            Leave::Quit => None,
            Leave::Open(file) => match Self::open(&file, self.journals.clone(), session) {
                Ok(next) => Some(next),
                Err(why) => return self.dialog = Some(Dialog::Failure(why)),
            },
        };
        // Changes that have been offered back, with no answer, are kept for the next time.
        if self.document.recovery().is_none() {
            self.document.discard();
        }
        match next {
            Some(next) => *self = next,
            None => controls.quits = true,
        }
    }

    /// Shows the most pressing question, and acts on its answer.
    pub(super) fn dialogs(&mut self, context: &Context, controls: &mut Controls, session: &mut Session) {
        let name = self.file_name();
        match self.dialog.take() {
            Some(Dialog::Failure(why)) => {
                if ask(context, "That did not work", &why, &["OK"], Some(0)).is_none() {
                    self.dialog = Some(Dialog::Failure(why));
                }
            }
            Some(Dialog::Unsaved(leave)) => {
                let (title, answers) = (format!("Save {name}?"), ["Save", "Cancel", "Don't save"]);
                match ask(context, &title, "It has changes that are not saved.", &answers, Some(1)) {
                    None => self.dialog = Some(Dialog::Unsaved(leave)),
                    Some(0) if self.save(None) => self.leave(leave, controls, session),
                    Some(2) => self.leave(leave, controls, session),
                    Some(_) => {}
                }
            }
            Some(Dialog::File(purpose, mut dialog)) => {
                dialog.update(context);
                if let Some(file) = dialog.take_picked() {
                    self.use_file(purpose, file, controls, session);
                } else if *dialog.state() == DialogState::Open {
                    self.dialog = Some(Dialog::File(purpose, dialog));
                }
                if !matches!(self.dialog, Some(Dialog::File(..))) {
                    context.request_repaint();
                }
            }
            None if self.document.recovery().is_some() => self.offer_recovery(context, &name, session),
            None => self.settle_conflict(context, &name),
        }
    }

    fn use_file(&mut self, purpose: Purpose, file: PathBuf, controls: &mut Controls, session: &mut Session) {
        match purpose {
            Purpose::New | Purpose::Open => self.ask_to_leave(Leave::Open(file), controls, session),
            Purpose::SaveAs => _ = self.save(Some(&file)),
            Purpose::Model => match Prop::load(&file) {
                Ok(prop) => session.prop = Some(prop),
                Err(why) => self.dialog = Some(Dialog::Failure(why)),
            },
        }
    }

    fn offer_recovery(&mut self, context: &Context, name: &str, session: &mut Session) {
        let Some(recovery) = self.document.recovery() else { return };
        let ago = match recovery.time.elapsed().unwrap_or_default().as_secs() / 60 {
            0..2 => "a moment".into(),
            minutes @ 2..120 => format!("{minutes} minutes"),
            minutes @ 120..2880 => format!("{} hours", minutes / 60),
            minutes => format!("{} days", minutes / 1440),
        };
        let since = if recovery.file_has_changed {
            " The file has changed since, so the two are merged."
        } else {
            ""
        };
        let text = format!("The editor ended {ago} ago with changes to {name} that were not saved.{since}");
        match ask(context, "Recover your changes?", &text, &["Recover", "Discard"], None) {
            Some(0) => {
                self.document.recover();
                self.start = None;
                session.reframe();
            }
            Some(_) => self.document.discard_recovery(),
            None => {}
        }
    }

    fn settle_conflict(&mut self, context: &Context, name: &str) {
        let Some(conflict) = self.document.conflict() else { return };
        let places = conflict.places.iter().take(MOST_PLACES).map(|place| format!("\n    {}", plain(place)));
        let more = if conflict.places.len() > MOST_PLACES { "\n    and more" } else { "" };
        let outcome = match conflict.is_whole {
            true => "The two cannot be merged, so the one that you keep replaces all of the other.",
            false => "Whichever you keep there, the rest of both is merged.",
        };
        let text = format!(
            "Another program has changed what you have changed too:\n{}{more}\n\n{outcome}",
            String::from_iter(places)
        );
        let title = format!("{name} was changed outside");
        if let Some(answer) = ask(context, &title, &text, &["Keep mine", "Take the file's"], None) {
            self.document.resolve([Keep::Mine, Keep::Theirs][answer]);
        }
    }
}

/// Gives the index of the answer once there is one. The first is the usual one.
///
/// A question that the user has brought up has an answer `on_escape`, and Enter gives its first. One that comes by
/// itself takes no keys, since those may have been meant for a field.
fn ask(
    context: &Context,
    title: &str,
    text: &str,
    answers: &[&str],
    on_escape: Option<usize>,
) -> Option<usize> {
    let frame = egui::Frame::popup(&context.global_style()).inner_margin(18);
    let modal = Modal::new(title.to_owned().into()).frame(frame).show(context, |ui| {
        ui.set_width(380.0);
        ui.label(egui::RichText::new(title).heading().strong());
        ui.add_space(6.0);
        ui.label(text);
        ui.add_space(12.0);
        let row = vec2(ui.available_width(), 26.0);
        let buttons = ui.allocate_ui_with_layout(row, Layout::right_to_left(Align::Center), |ui| {
            answers.iter().enumerate().fold(None, |chosen, (index, &answer)| {
                let button = Button::new(answer).min_size(vec2(88.0, 26.0)).selected(index == 0);
                ui.add(button).clicked().then_some(index).or(chosen)
            })
        });
        buttons.inner
    });
    let is_pressed = |key| context.input_mut(|input| input.consume_key(Modifiers::NONE, key));
    let by_key =
        || if is_pressed(Key::Enter) { Some(0) } else { on_escape.filter(|_| is_pressed(Key::Escape)) };
    modal.inner.or_else(|| on_escape.and_then(|_| by_key())).inspect(|_| context.request_repaint())
}
