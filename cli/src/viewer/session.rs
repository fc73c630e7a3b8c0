//! All that the viewer knows and does, apart from showing it.

use std::path::{Path, PathBuf};
use std::{ops::Range, sync::Arc};

use emberlane::effect::Parameter;
use emberlane_formats::{Code, Diagnostic, Severity, SourceFile};
use glam::UVec2;

use super::load::{CANNOT_PLAY, ClipChoice, Draft, Outcome, Overview, Request, Version};
use super::worker::{Task, Worker, collect};
use super::{Options, prop::Prop, scene::Scene, watcher::Watcher};
use crate::input::{Input, drops, error_about};
use crate::simulation::{Accelerator, Action};
use crate::{args::Shared, console::Failure};

const BIRTHS_DROPPED: Code = Code::new("births-dropped");
/// A draft is surveyed once it has stood for this many calls of [`Session::watch`].
const POLLS_BEFORE_SURVEY: u8 = 3;
/// The most frames that an edit waits for a seek, so that one which is far too heavy can be undone at once.
const LONGEST_WAIT: u32 = 20;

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
    /// The steps that repeat, in place of the whole effect.
    pub loop_range: Option<Range<u32>>,
    /// A model that stands in the scene.
    pub prop: Option<Prop>,
    /// The pixels of the picture, which effects are framed for.
    pub size: UVec2,
    pub shared: Arc<Shared>,
    /// The accelerator for each version that is loaded from now on.
    pub accelerator: Accelerator,
    options: Arc<Options>,
    file: PathBuf,
    draft: Option<Draft>,
    /// The frames for which the scene has been behind the draft or the settings, if it is.
    stale_for: Option<u32>,
    /// Whether the scene has been made from an edit since time last passed.
    is_fresh: bool,
    /// The calls of [`watch`](Self::watch) that are left until an edit is surveyed.
    polls_until_survey: Option<u8>,
    /// The values that the user has given a draft's parameters. Each lasts until its parameter is edited.
    settings: Vec<(Parameter, f32)>,
    clip: ClipChoice,
    /// Whether the diagnostics have changed since they were last taken.
    has_new_diagnostics: bool,
    watcher: Watcher,
    worker: Worker,
    /// Whether the next update starts a load, when the picture's size is known.
    is_load_wanted: bool,
    loading: Option<Task<Outcome>>,
    /// The reason for the load that is wanted or under way.
    reason: Reason,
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
            loop_range: None,
            prop: None,
            size: options.size,
            shared: Arc::new(shared.clone()),
            accelerator: Accelerator::none(),
            options: Arc::new(options.clone()),
            file: file.into(),
            draft: None,
            stale_for: None,
            is_fresh: false,
            polls_until_survey: None,
            settings: Vec::new(),
            clip: ClipChoice::AsFlagged,
            has_new_diagnostics: false,
            watcher: Watcher::default(),
            worker: Worker::new()?,
            is_load_wanted: true,
            loading: None,
            reason: Reason::Opened,
        })
    }

    pub fn file(&self) -> &Path {
        &self.file
    }

    pub fn is_loading(&self) -> bool {
        self.is_load_wanted || self.loading.is_some()
    }

    /// Whether the next frame will differ even if the user does nothing.
    pub fn is_busy(&self) -> bool {
        self.is_loading()
            || self.stale_for.is_some()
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
        self.settings.clear();
        self.choose_clip(ClipChoice::AsFlagged);
    }

    /// Plays `draft` in place of `file`. The next [`load`](Self::load) shows it at the same moment and seed.
    pub fn set_draft(&mut self, file: &Path, draft: Draft) {
        (self.file, self.draft) = (file.into(), Some(draft));
        self.refresh();
    }

    /// Sets a parameter as a game would. A paused draft is played again with it, so that it shows.
    pub fn set_parameter(&mut self, parameter: usize, value: f32) {
        let Some(scene) = &mut self.scene else { return };
        scene.timeline.act(Action::Set { parameter, value });
        if self.draft.is_some() {
            let parameter = scene.effect().parameters[parameter].clone();
            self.settings.retain(|(other, _)| other.name != parameter.name);
            self.settings.push((parameter, value));
            if self.is_paused {
                self.refresh();
            }
        }
    }

    fn refresh(&mut self) {
        if self.scene.is_none() {
            self.want(Reason::Opened);
        } else if self.is_loading() && self.reason != Reason::Changed {
            self.want(self.reason);
        } else {
            (self.stale_for, self.is_load_wanted, self.loading) = (self.stale_for.or(Some(0)), false, None);
        }
    }

    fn want(&mut self, reason: Reason) {
        (self.reason, self.is_load_wanted, self.loading) = (reason, true, None);
        (self.stale_for, self.polls_until_survey) = (None, None);
    }

    /// Plays an animation from the start, framed anew.
    pub fn choose_clip(&mut self, clip: ClipChoice) {
        (self.clip, self.is_paused) = (clip, false);
        self.want(Reason::Opened);
    }

    /// Fits the camera to the effect as it is now, and to the picture's present size.
    pub fn reframe(&mut self) {
        if !self.is_loading() || self.reason == Reason::Changed {
            self.want(Reason::Reframed);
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
        if !std::mem::take(&mut self.settings).is_empty() {
            self.refresh();
        }
    }

    /// Looks at the files that the effect came from. Call it a few times a second.
    pub fn watch(&mut self) {
        self.polls_until_survey = self.polls_until_survey.map(|polls| polls.saturating_sub(1));
        let is_survey_due = self.polls_until_survey == Some(0) && self.stale_for.is_none();
        if !self.is_loading() && (is_survey_due || self.watcher.poll()) {
            self.want(Reason::Changed);
        }
    }

    /// Shows an edit, starts a load that is wanted, and takes in one that is done.
    pub fn load(&mut self, upload: Upload<'_>) {
        // An edit waits for the last one's seek, or a drag would never come to a picture.
        self.stale_for = self.stale_for.map(|frames| frames + 1).filter(|_| self.scene.is_some());
        let is_due = |scene: &&Scene| {
            self.stale_for.is_some_and(|it| it > LONGEST_WAIT || !scene.timeline.is_seeking())
        };
        if let Some(scene) = self.scene.as_ref().filter(is_due) {
            let outcome = self.request(None).run_after(&scene.version);
            (self.stale_for, self.polls_until_survey) = (None, Some(POLLS_BEFORE_SURVEY));
            self.take_in(outcome, Reason::Changed, upload);
        } else if std::mem::take(&mut self.is_load_wanted) {
            let kept = self.scene.as_ref().filter(|_| self.reason == Reason::Changed);
            let request = self.request(kept.map(|scene| scene.version.overview));
            self.loading = Some(self.worker.start(move || request.run()));
        } else if let Some(outcome) = collect(&mut self.loading) {
            self.take_in(outcome, self.reason, upload);
        }
    }

    fn request(&self, overview: Option<Overview>) -> Request {
        Request {
            file: self.file.clone(),
            draft: self.draft.clone(),
            clip: self.clip.clone(),
            size: self.size,
            overview,
            options: self.options.clone(),
            shared: self.shared.clone(),
        }
    }

    fn take_in(&mut self, outcome: Outcome, reason: Reason, upload: Upload<'_>) {
        let Outcome { version, mut diagnostics, watcher } = outcome;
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
        let (range, is_fresh) = (self.loop_range.clone(), std::mem::take(&mut self.is_fresh));
        self.attempt(|scene| {
            if let Some((seconds, range)) = seconds.zip(range.as_ref()) {
                if repeats && scene.timeline.now() >= range.end {
                    scene.timeline.restart()?;
                    scene.timeline.seek(range.start);
                } else if is_fresh {
                    // Time stands still in a seek, and a drag is one seek after another.
                    scene.timeline.skip(seconds);
                }
            }
            scene.advance(seconds, repeats && range.is_none(), is_late)
        });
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
        let Input { program, playback, .. } = &mut version.input;
        let row = |parameter: &Parameter| program.effect().parameters.iter().position(|it| it == parameter);
        self.settings.retain(|(parameter, _)| row(parameter).is_some());
        playback.parameters.extend(self.settings.iter().filter_map(|(it, value)| Some((row(it)?, *value))));

        // An endless effect may have run for an hour, and looks the same after its first loops.
        let end = self.loop_range.as_ref().map_or(version.overview.length, |range| range.end);
        let latest = if self.is_paused { u32::MAX } else { end };
        let before = self.scene.as_mut().filter(|_| reason != Reason::Opened);
        let scene = match before {
            // An editor's scratch file, or a save with no change, must not disturb the run.
            Some(scene) if scene.plays(&version.input) => {
                scene.take_survey(&version);
                return Ok(());
            }
            Some(scene) => scene.followed_by(version, &self.shared, latest)?,
            None => {
                let mut scene = Scene::new(version, &self.shared)?;
                let start = self.options.time.filter(|_| self.is_paused).unwrap_or(0.0);
                scene.timeline.seek(self.shared.steps_in(start)?);
                scene
            }
        };
        upload(&scene.version.input).map_err(Failure::Error)?;
        self.accelerator.note_fallbacks(&scene.version.input.program);
        (self.scene, self.is_fresh) = (Some(scene), true);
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
