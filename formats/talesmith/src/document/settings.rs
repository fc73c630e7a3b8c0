//! A preset, and the settings of one emitter.

use super::{
    Collision, ColorOverLifetime, CustomModule, Drag, Emission, Forces, Initial, Noise, Renderer,
    RotationOverLifetime, Shape, SizeOverLifetime, TextureSheet, VelocityOverLifetime,
};
use crate::serial::{object, words};

object! {
    /// Named settings that emitters play by GUID.
    Preset {
        /// A label for tools.
        "name" name: String = "Particles".to_owned(),
        /// The emitter's settings.
        "settings" settings: Settings = Settings::default(),
    }
}

object! {
    /// All that one emitter does.
    Settings {
        /// The length of a cycle.
        "duration" duration: f32 = 5.0,
        /// Whether the cycle repeats.
        "looping" looping: bool = true,
        /// Whether a looping emitter starts one cycle in.
        "prewarm" prewarm: bool = false,
        /// Whether the emitter plays without being asked to.
        "playOnStart" play_on_start: bool = true,
        /// The wait before the first cycle.
        "startDelay" start_delay: f32 = 0.0,
        /// Multiplies time.
        "simulationSpeed" simulation_speed: f32 = 1.0,
        /// Whether particles move with the emitter.
        "simulationSpace" simulation_space: SimulationSpace = SimulationSpace::World,
        /// Most live particles.
        "maxParticles" max_particles: i32 = 1000,
        /// The random seed. Unless it is 0, every play is the same.
        "seed" seed: i32 = 0,
        /// Whether the emitter pauses out of view.
        "culling" culling: Culling = Culling::Automatic,
        /// When particles are born.
        "emission" emission: Emission = Emission::default(),
        /// Where particles start, and which way they leave.
        "shape" shape: Shape = Shape::default(),
        /// The values that particles draw at birth.
        "initial" initial: Initial = Initial::default(),
        /// Movement besides the velocity's.
        "velocityOverLifetime" velocity_over_lifetime: VelocityOverLifetime = VelocityOverLifetime::default(),
        /// Constant accelerations.
        "forces" forces: Forces = Forces::default(),
        /// Decay of velocity.
        "drag" drag: Drag = Drag::default(),
        /// A swirling acceleration.
        "noise" noise: Noise = Noise::default(),
        /// A factor on colour.
        "colorOverLifetime" color_over_lifetime: ColorOverLifetime = ColorOverLifetime::default(),
        /// A factor on size.
        "sizeOverLifetime" size_over_lifetime: SizeOverLifetime = SizeOverLifetime::default(),
        /// Spin on top of the initial one.
        "rotationOverLifetime" rotation_over_lifetime: RotationOverLifetime = RotationOverLifetime::default(),
        /// A flipbook.
        "textureSheet" texture_sheet: TextureSheet = TextureSheet::default(),
        /// What particles collide with.
        "collision" collision: Collision = Collision::default(),
        /// How particles are drawn.
        "renderer" renderer: Renderer = Renderer::default(),
        /// Plugins' modules, in the order in which they run.
        "customModules" custom_modules: Vec<CustomModule> = Vec::new(),
    }
}

words! {
    /// The frame that particles live in.
    SimulationSpace { World = "world", Local = "local" }
}

words! {
    /// Whether an emitter pauses out of view. With `automatic` it does if it loops.
    Culling {
        Automatic = "automatic", AlwaysSimulate = "alwaysSimulate", PauseWhenOffscreen = "pauseWhenOffscreen"
    }
}
