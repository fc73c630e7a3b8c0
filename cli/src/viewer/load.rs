//! All that is done to get a file ready to play. Only an edit is quick enough for the window's thread.

use std::cell::RefCell;
use std::{path::PathBuf, sync::Arc};

use emberlane::{CompileOptions, Effect, effect::Axes};
use emberlane_formats::{Code, Diagnostic, LoadError, Loaded, load_observed};
use glam::{UVec2, Vec3};

use super::{Options, watcher::Watcher};
use crate::auto_framing::{
    Framing, FramingHints, StagingOptions, Timing, ViewSetup, ever_emits, glows, most_layers, take_snapshots,
};
use crate::input::{Input, PreviewProperties, error_about};
use crate::preview::{Lens, Preview};
use crate::simulation::{PlaybackOptions, Simulation};
use crate::{args::Shared, console::Failure};

/// The file is good, but the effect is too much for this machine or these flags.
pub const CANNOT_PLAY: Code = Code::new("cannot-play");

/// The most fragments in a frame, beyond which the device could stall.
const MOST_FRAGMENTS: f32 = 1e10;

/// Which of an effect's animations to play.
#[derive(Clone, PartialEq)]
pub enum ClipChoice {
    AsFlagged,
    Opening,
    /// The animation of this name, or the opening if an edit removes it.
    Named(String),
}

/// An effect as the editor has it, which stands in for its file.
pub type Draft = Result<Arc<Loaded>, LoadError>;

pub struct Request {
    pub file: PathBuf,
    pub draft: Option<Draft>,
    pub clip: ClipChoice,
    /// The size of the picture to frame the effect for, in pixels.
    pub size: UVec2,
    /// The previous version's overview. Keeping it makes a reload quick, and holds the camera still.
    pub overview: Option<Overview>,
    pub options: Arc<Options>,
    pub shared: Arc<Shared>,
}

/// What `render` would choose for an animation of the effect.
#[derive(Clone, Copy)]
pub struct Overview {
    pub lens: Lens,
    pub axes: Axes,
    pub background: [u8; 3],
    /// The step at which the framed range of time ends.
    pub length: u32,
    /// Whether the effect had no particles to frame.
    pub is_guess: bool,
}

/// A version of an effect that loaded.
pub struct Version {
    pub input: Input,
    pub overview: Overview,
    /// Whether the overview is a new one.
    pub is_reframed: bool,
    /// Whether the effect has to be told where the camera is.
    pub follows_camera: bool,
    /// Whether the effect's colours pass 1.
    pub glows: bool,
    /// What the flags and the file ask for.
    pub staging: StagingOptions,
}

pub struct Outcome {
    /// The loaded effect, unless a diagnostic is an error.
    pub version: Option<Version>,
    pub diagnostics: Vec<Diagnostic>,
    /// Watches every path that the load read or looked for.
    pub watcher: Watcher,
}

impl Request {
    /// Loads the effect, and plays it through to see how it is best shown.
    pub fn run(self) -> Outcome {
        self.load(|input| self.survey(input))
    }

    /// Loads the effect, and takes what a survey would find from the version `before`.
    pub fn run_after(self, before: &Version) -> Outcome {
        self.load(|input| Ok(self.assume(input, before)))
    }

    fn load(&self, prepare: impl FnOnce(Input) -> Result<Version, Failure>) -> Outcome {
        let watcher = RefCell::new(Watcher::default());
        let loaded = match &self.draft {
            Some(draft) => draft.clone().map(Arc::unwrap_or_clone),
            None => {
                load_observed(&self.file, &self.shared.load_options(), &|path| watcher.borrow_mut().add(path))
            }
        };
        let (input, mut diagnostics) =
            Input::compile(&self.file, loaded, &self.shared, &CompileOptions::default());
        let version = input.map(prepare).transpose().unwrap_or_else(|failure| {
            diagnostics.push(error_about(&self.file, CANNOT_PLAY, failure.into_message()));
            None
        });
        Outcome { version, diagnostics, watcher: watcher.into_inner() }
    }

    fn choose_clip(&self, effect: &Effect, playback: &mut PlaybackOptions) {
        playback.clip = match &self.clip {
            ClipChoice::AsFlagged => playback.clip,
            ClipChoice::Opening => None,
            ClipChoice::Named(name) => effect.clips.iter().position(|clip| clip.name == *name),
        };
    }

    fn assume(&self, mut input: Input, before: &Version) -> Version {
        let (effect, playback) = (input.program.effect(), &mut input.playback);
        self.choose_clip(effect, playback);
        // The triggers call rows by their indices.
        let rows = |it: &Effect| [it.emitters.len(), it.nodes.len(), it.signals.len(), it.clips.len()];
        if rows(effect) == rows(before.input.program.effect()) {
            let PlaybackOptions { seed, parameters, .. } = playback.clone();
            *playback = PlaybackOptions { seed, parameters, ..before.input.playback.clone() };
        }
        self.place_targets(effect, playback);
        let staging = self.options.staging.or(PreviewProperties::of(effect).0.into());
        Version { input, is_reframed: false, staging, ..*before }
    }

    /// Binds the targets that a draft waits for where it puts them, so that they can be dragged.
    fn place_targets(&self, effect: &Effect, playback: &mut PlaybackOptions) {
        for (node, place) in &mut playback.bindings {
            let node = &effect.nodes[*node];
            if self.draft.is_some() && self.shared.bind.is_empty() && node.position != Vec3::ZERO {
                *place = effect.basis() * node.position;
            }
        }
    }

    fn survey(&self, mut input: Input) -> Result<Version, Failure> {
        let Input { program, images, playback, .. } = &mut input;
        let effect = program.effect();
        self.choose_clip(effect, playback);
        let hints = FramingHints::new(effect, images);
        playback.camera = Framing::initial_position(&hints);
        playback.auto_trigger(program, |playback| ever_emits(program, playback, &self.shared))?;
        self.place_targets(effect, playback);
        let (glows, staging) =
            (glows(program, playback, &self.shared), self.options.staging.or(hints.properties.into()));

        let kept = self.overview.filter(|old| old.axes == effect.axes && !old.is_guess);
        let mut overview = kept.map_or_else(|| self.overview_of(&input, &hints), Ok)?;
        // The editor's timeline is as long as the effect.
        if kept.is_some() && self.draft.is_some() {
            overview.length = Timing::of(&input.program, &input.playback, &self.shared)?.range.end;
        }
        Ok(Version {
            input,
            overview,
            is_reframed: kept.is_none(),
            follows_camera: hints.follows_camera,
            glows,
            staging,
        })
    }

    fn overview_of(
        &self,
        Input { program, images, playback, .. }: &Input,
        hints: &FramingHints,
    ) -> Result<Overview, Failure> {
        let Timing { range, active } = Timing::of(program, playback, &self.shared)?;
        let snapshots = take_snapshots(Simulation::new(program, playback, &self.shared)?, &active)?;
        let (Options { framing, background, staging, .. }, preview) =
            (&*self.options, Preview::new(program.effect(), images));
        let background = background.or(staging.or(hints.properties.into()).background(hints));
        let ViewSetup { lens, background, .. } =
            ViewSetup::new(framing, &snapshots, hints, &preview, self.size, background);
        let layers = most_layers(&snapshots, &lens);
        if layers * lens.size.element_product() as f32 > MOST_FRAGMENTS {
            return Err(Failure::Error(format!(
                "the particles cover the picture {layers:.0} times over, which is too much to draw; lower --size"
            )));
        }
        Ok(Overview { lens, axes: hints.axes, background, length: range.end, is_guess: active.is_empty() })
    }
}
