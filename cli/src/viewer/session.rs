//! All that the viewer knows and does, apart from showing it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use emberlane_formats::{Code, Diagnostic, Severity, SourceFile};
use glam::UVec2;

use super::load::{CANNOT_PLAY, ClipChoice, Outcome, Request, Version};
use super::worker::{Task, Worker, collect};
use super::{Options, scene::Scene, watcher::Watcher};
use crate::input::{Input, drops, error_about};
use crate::{args::Shared, console::Failure, simulation::Accelerator};

const BIRTHS_DROPPED: Code = Code::new("births-dropped");

/// Takes an effect's textures, or says why it cannot.
pub type Upload<'a> = &'a mut dyn FnMut(&Input) -> Result<(), String>;

pub struct Session {
    /// The last version of the file that loaded.
    pub scene: Option<Scene>,
    /// The diagnostics of the last load, good or bad.
    pub diagnostics: Vec<Diagnostic>,
    pub is_paused: bool,
    /// Seconds of the effect in a real second.
    pub speed: f64,
    /// Whether an effect that ends starts again.
    pub repeats: bool,
    /// The pixels of the picture, which effects are framed for.
    pub size: UVec2,
    pub shared: Arc<Shared>,
    /// The accelerator for each version that is loaded from now on.
    pub accelerator: Accelerator,
    options: Arc<Options>,
    file: PathBuf,
    clip: ClipChoice,
    /// Whether the diagnostics have changed since they were last taken.
    has_new_diagnostics: bool,
    watcher: Watcher,
    worker: Worker,
    /// A load that the next update starts, when the picture's size is known.
    wanted: Option<Reason>,
    loading: Option<Task<(Reason, Outcome)>>,
}

/// Why a file is loaded.
#[derive(Clone, Copy, PartialEq)]
enum Reason {
    /// The user chose a file or an animation, which plays from the start.
    Opened,
    Changed,
    /// The user asked for the camera to be fitted again.
    Reframed,
}

impl Session {
    pub fn new(file: &Path, options: &Options, shared: &Shared) -> Result<Self, Failure> {
        Ok(Self {
            scene: None,
            diagnostics: Vec::new(),
            is_paused: options.time.is_some(),
            speed: 1.0,
            repeats: true,
            size: options.size,
            shared: Arc::new(shared.clone()),
            accelerator: Accelerator::none(),
            options: Arc::new(options.clone()),
            file: file.into(),
            clip: ClipChoice::AsFlagged,
            has_new_diagnostics: false,
            watcher: Watcher::default(),
            worker: Worker::new()?,
            wanted: Some(Reason::Opened),
            loading: None,
        })
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn is_loading(&self) -> bool {
        self.wanted.is_some() || self.loading.is_some()
    }

    /// Whether the next frame will differ even if the user does nothing.
    pub fn is_busy(&self) -> bool {
        self.is_loading()
            || self.scene.as_ref().is_some_and(|scene| !self.is_paused || scene.timeline.is_seeking())
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|found| found.severity == Severity::Error)
    }

    /// The diagnostics, if they have changed since the last call.
    pub fn take_new_diagnostics(&mut self) -> &[Diagnostic] {
        if std::mem::take(&mut self.has_new_diagnostics) { &self.diagnostics } else { &[] }
    }

    pub fn open(&mut self, file: &Path) {
        (self.file, self.scene, self.diagnostics) = (file.into(), None, Vec::new());
        self.choose_clip(ClipChoice::AsFlagged);
    }

    /// Plays an animation from the start, framed anew.
    pub fn choose_clip(&mut self, clip: ClipChoice) {
        (self.clip, self.is_paused) = (clip, false);
        (self.wanted, self.loading) = (Some(Reason::Opened), None);
    }

    /// Fits the camera to the effect as it is now, and to the picture's present size.
    pub fn reframe(&mut self) {
        if !self.is_loading() {
            self.wanted = Some(Reason::Reframed);
        }
    }

    /// Pauses at a moment, given in steps.
    pub fn pause_at(&mut self, moment: impl FnOnce(u32) -> u32) {
        self.is_paused = true;
        if let Some(scene) = &mut self.scene {
            scene.timeline.seek(moment(scene.timeline.now()));
        }
    }

    pub fn restart(&mut self) {
        self.attempt(|scene| scene.timeline.restart());
    }

    /// Restarts with the effect at the origin and its parameters as they were loaded.
    pub fn reset(&mut self) {
        let shared = self.shared.clone();
        self.attempt(|scene| scene.reset(&shared));
    }

    /// Looks at the files that the effect came from. Call it a few times a second.
    pub fn watch(&mut self) {
        if !self.is_loading() && self.watcher.poll() {
            self.wanted = Some(Reason::Changed);
        }
    }

    /// Starts a load that is wanted, and takes in one that is done.
    pub fn load(&mut self, upload: Upload<'_>) {
        if let Some(reason) = self.wanted.take() {
            let kept = self.scene.as_ref().filter(|_| reason == Reason::Changed);
            let request = Request {
                file: self.file.clone(),
                clip: self.clip.clone(),
                size: self.size,
                overview: kept.map(|scene| scene.version.overview),
                options: self.options.clone(),
                shared: self.shared.clone(),
            };
            self.loading = Some(self.worker.start(move || (reason, request.run())));
        }
        let Some((reason, Outcome { version, mut diagnostics, watcher })) = collect(&mut self.loading) else {
            return;
        };
        if let Some(Err(failure)) = version.map(|version| self.adopt(version, reason, upload)) {
            diagnostics.push(error_about(&self.file, CANNOT_PLAY, failure.into_message()));
        }
        let texts = |all: &[Diagnostic]| Vec::from_iter(all.iter().map(Diagnostic::to_string));
        self.has_new_diagnostics |= texts(&diagnostics) != texts(&self.diagnostics);
        (self.diagnostics, self.watcher) = (diagnostics, watcher);
    }

    /// Lets `seconds` of real time pass, and works no longer than until it `is_late`.
    pub fn advance(&mut self, seconds: f64, is_late: impl FnMut() -> bool) {
        let (seconds, repeats) = ((!self.is_paused).then_some(seconds * self.speed), self.repeats);
        self.attempt(|scene| scene.advance(seconds, repeats, is_late));
        self.warn_of_drops();
    }

    /// Adds a warning if births were dropped, once for each load.
    fn warn_of_drops(&mut self) {
        let Some(scene) = &self.scene else { return };
        let simulation = scene.timeline.simulation();
        if !self.has_errors()
            && !self.diagnostics.iter().any(|earlier| earlier.code == BIRTHS_DROPPED)
            && let Some(message) =
                drops::of_instance(&scene.version.input, simulation.stats(), simulation.world().view())
        {
            let file = SourceFile::without_text(&self.file);
            self.diagnostics.push(Diagnostic::new(Severity::Warning, BIRTHS_DROPPED, file, None, message));
            self.has_new_diagnostics = true;
        }
    }

    fn adopt(&mut self, mut version: Version, reason: Reason, upload: Upload<'_>) -> Result<(), Failure> {
        version.input.playback.accelerator = self.accelerator.clone();
        let before = self.scene.as_mut().filter(|_| reason != Reason::Opened);
        let scene = match before {
            // An editor's scratch file, or a save with no change, must not disturb the run.
            Some(scene) if scene.plays(&version.input) => {
                scene.take_framing(&version);
                return Ok(());
            }
            Some(scene) => scene.followed_by(version, &self.shared, self.is_paused)?,
            None => {
                let mut scene = Scene::new(version, &self.shared)?;
                let start = self.options.time.filter(|_| self.is_paused).unwrap_or(0.0);
                scene.timeline.seek(self.shared.steps_in(start)?);
                scene
            }
        };
        upload(&scene.version.input).map_err(Failure::Error)?;
        self.accelerator.note_fallbacks(&scene.version.input.program);
        self.scene = Some(scene);
        Ok(())
    }

    /// Changes the scene. If the kernel refuses, the run is paused at its start and the user is told why.
    fn attempt(&mut self, change: impl FnOnce(&mut Scene) -> Result<(), Failure>) {
        let Some(scene) = &mut self.scene else { return };
        if let Err(failure) = change(scene) {
            if scene.reset(&self.shared).is_err() {
                self.scene = None;
            }
            self.is_paused = true;
            let error = error_about(&self.file, CANNOT_PLAY, failure.into_message());
            self.has_new_diagnostics = true;
            self.diagnostics.retain(|earlier| earlier.code != CANNOT_PLAY);
            self.diagnostics.push(error);
        }
    }
}
