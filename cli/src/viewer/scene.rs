//! A version of an effect as it plays, and the camera on it.

use std::sync::Arc;

use emberlane::{Effect, limits::MAX_MAGNITUDE};
use glam::{UVec2, Vec3};

use super::{load::Version, orbit::Orbit, timeline::Timeline, ui::DisplayOptions};
use crate::console::{Failure, plain};
use crate::{args::Shared, input::Input, preview::Staging, simulation::Action};

pub struct Scene {
    pub version: Version,
    pub timeline: Timeline,
    pub orbit: Orbit,
}

impl Scene {
    pub fn new(version: Version, shared: &Arc<Shared>) -> Result<Self, Failure> {
        let orbit = Orbit::new(version.overview.lens, version.overview.axes);
        Ok(Self { timeline: start(&version, &orbit, Vec3::ZERO, shared)?, orbit, version })
    }

    /// The scene for a reloaded `version`, with this scene's camera and place, and its moment up to `latest`.
    pub fn followed_by(&self, version: Version, shared: &Arc<Shared>, latest: u32) -> Result<Self, Failure> {
        let (orbit, place) = match version.is_reframed {
            true => (Orbit::new(version.overview.lens, version.overview.axes), Vec3::ZERO),
            false => (self.orbit, self.timeline.place()),
        };
        let mut timeline = start(&version, &orbit, place, shared)?;
        timeline.follow(&self.timeline, latest);
        Ok(Self { version, timeline, orbit })
    }

    pub fn effect(&self) -> &Effect {
        self.version.input.program.effect()
    }

    /// What the flags and the effect choose, but for what the user has since changed.
    pub fn staging(&self, display: &DisplayOptions) -> Staging {
        let (Version { overview, glows, .. }, orbit) = (&self.version, &self.orbit);
        let options = display.staging.or(self.version.staging);
        Staging {
            background: display.background.unwrap_or(overview.background),
            floor: options.floor(&overview.axes, &orbit.lens(UVec2::ONE), orbit.distance()),
            finish: options.finish(|| *glows),
        }
    }

    /// A pool's label, or its index if it has none.
    pub fn pool_name(&self, pool: usize) -> String {
        let name = &self.effect().pools[pool].name;
        if name.is_empty() { format!("pool {pool}") } else { plain(name) }
    }

    /// Whether `input` is the very effect that is playing, and is set going in the same way.
    pub fn plays(&self, input: &Input) -> bool {
        let (old, new) = (&self.version.input.playback, &input.playback);
        self.effect() == input.program.effect()
            && self.version.input.images == input.images
            && (old.clip, old.velocity, &old.parameters) == (new.clip, new.velocity, &new.parameters)
            && (&old.bindings, &old.emits, &old.signals) == (&new.bindings, &new.emits, &new.signals)
    }

    /// Takes what another load of the same effect has found, and its camera if that is a new one.
    pub fn take_survey(&mut self, other: &Version) {
        let Version { overview, glows, follows_camera, .. } = &mut self.version;
        (*overview, *glows, *follows_camera) = (other.overview, other.glows, other.follows_camera);
        if other.is_reframed {
            let mut lens = other.overview.lens;
            lens.camera.position += self.timeline.place();
            self.orbit = Orbit::new(lens, other.overview.axes);
        }
    }

    pub fn reset(&mut self, shared: &Arc<Shared>) -> Result<(), Failure> {
        self.timeline = start(&self.version, &self.orbit, Vec3::ZERO, shared)?;
        Ok(())
    }

    pub fn move_by(&mut self, offset: Vec3) {
        self.timeline.act(Action::Move(within_reach(self.timeline.place() + offset)));
    }

    /// Goes on with a seek, or else plays for `seconds`.
    pub fn advance(
        &mut self,
        seconds: Option<f64>,
        repeats: bool,
        is_late: impl FnMut() -> bool,
    ) -> Result<(), Failure> {
        let Some(seconds) = seconds.filter(|_| !self.timeline.is_seeking()) else {
            return self.timeline.catch_up(is_late);
        };
        let camera = within_reach(self.orbit.position());
        if self.version.follows_camera && camera != self.timeline.simulation().world().environment().camera {
            self.timeline.act(Action::MoveCamera(camera));
        }
        self.timeline.play(seconds, is_late)?;
        if repeats && self.timeline.is_over() { self.timeline.restart() } else { Ok(()) }
    }
}

fn start(version: &Version, orbit: &Orbit, place: Vec3, shared: &Arc<Shared>) -> Result<Timeline, Failure> {
    let mut playback = version.input.playback.clone();
    playback.origin = place;
    if version.follows_camera {
        playback.camera = orbit.position();
    }
    Timeline::new(&version.input.program, playback, shared, version.overview.length)
}

fn within_reach(point: Vec3) -> Vec3 {
    point.clamp(Vec3::splat(-MAX_MAGNITUDE), Vec3::splat(MAX_MAGNITUDE))
}
