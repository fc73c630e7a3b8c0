//! The viewer behind `emberlane play` and `emberlane edit`. `docs/viewer.md` and `docs/editor.md` are its manuals.
//!
//! A [`session`] has a [`worker`] [`load`] a file, and again whenever its [`watcher`] sees a change.
//! The last good version is the [`scene`]: a [`timeline`] with an [`action_log`] of what the user did, and
//! an [`orbit`] camera. None of that needs a display. The [`window`] draws it, and the [`ui`] steers it.
//!
//! The [`editor`] has a document in the file's place. It and its [`panels`] change that, and hand the session each
//! new version as a draft.

mod action_log;
mod editor;
mod library;
mod load;
mod orbit;
mod panels;
mod prop;
mod scene;
mod session;
mod step_profiler;
#[cfg(test)]
mod tests;
mod timeline;
mod ui;
mod watcher;
mod window;
mod worker;

use std::path::Path;

use emberlane::CompileOptions;

use crate::auto_framing::{Framing, StagingOptions};
use crate::{args::Shared, console::Failure, input::Input};
use editor::Editor;
use library::{Library, tidy};
use session::Session;

/// How the viewer starts, as the flags say.
#[derive(Clone)]
pub struct Options {
    pub time: Option<f64>,
    pub size: glam::UVec2,
    pub background: Option<[u8; 3]>,
    pub framing: Framing,
    pub staging: StagingOptions,
}

/// What the window is for.
enum Mode {
    Play(Library),
    Edit(Box<Editor>),
}

/// Plays the effect or the folder at `path`, until the user closes the window.
pub fn play(path: &Path, options: &Options, shared: &Shared) -> Result<(), Failure> {
    shared.steps_in(options.time.unwrap_or(0.0))?;
    let (library, file) = if path.is_dir() {
        let library = Library::under(path)?;
        let none = || Failure::Error(format!("there are no effect files in {}", path.display()));
        let first = library.effects.first().ok_or_else(none)?.clone();
        (library, first)
    } else {
        // A broken file can be mended while the window is open, but a mistyped name cannot.
        if !path.is_file() {
            Input::open(path, shared, &CompileOptions::default())?;
        }
        (Library::beside(path)?, tidy(path))
    };
    window::run(Session::new(&file, options, shared)?, Mode::Play(library), options.size)
}

/// Edits `file`, beside a glTF `model` if there is one, until the user closes the window.
pub fn edit(file: &Path, model: Option<&Path>, options: &Options, shared: &Shared) -> Result<(), Failure> {
    shared.steps_in(options.time.unwrap_or(0.0))?;
    let mut session = Session::new(file, options, shared)?;
    session.prop = model.map(prop::Prop::load).transpose().map_err(Failure::Error)?;
    let journals = emberlane_document::journal_folder();
    let editor = Editor::open(file, journals, &mut session).map_err(Failure::Error)?;
    window::run(session, Mode::Edit(Box::new(editor)), options.size)
}
