//! How particles are drawn.

use super::Guid;
use crate::serial::{object, words};

object! {
    /// How particles are drawn.
    Renderer {
        /// If not, they are only simulated.
        "enabled" enabled: bool = true,
        /// An image among the assets.
        "texture" texture: Option<Guid> = None,
        /// A named part of it.
        "sprite" sprite: Option<String> = None,
        /// The image when there is no `texture`.
        "builtInTexture" built_in_texture: BuiltInTexture = BuiltInTexture::SoftCircle,
        /// How they meet what is behind them.
        "blend" blend: Blend = Blend::Alpha,
        /// A higher layer is in front.
        "layer" layer: i32 = 400,
        /// And so is a higher order within a layer.
        "sortOrder" sort_order: f32 = 0.0,
        /// Whether the emitter's Y is added to that.
        "sortByEmitterY" sort_by_emitter_y: bool = false,
        /// The order of one emitter's particles.
        "sortMode" sort_mode: SortMode = SortMode::None,
        /// What turns a particle.
        "alignment" alignment: Alignment = Alignment::Rotation,
        /// What each pixel a second adds to the stretch.
        "stretchSpeedScale" stretch_speed_scale: f32 = 0.05,
        /// The stretch without speed.
        "stretchLengthScale" stretch_length_scale: f32 = 1.0,
    }
}

words! {
    /// An image that needs no file.
    BuiltInTexture {
        SoftCircle = "softCircle", Glow = "glow", Disc = "disc", Smoke = "smoke", Sparkle = "sparkle",
        Streak = "streak", Square = "square"
    }
}

words! {
    /// How particles meet what is behind them.
    Blend { Alpha = "alpha", Additive = "additive", Multiply = "multiply", Opaque = "opaque" }
}

words! {
    /// The order of one emitter's particles. Old and young go by life fraction.
    SortMode {
        None = "none", OldestInFront = "oldestInFront", YoungestInFront = "youngestInFront", ByY = "byY"
    }
}

words! {
    /// What turns a particle.
    Alignment { Rotation = "rotation", Velocity = "velocity", Stretch = "stretch" }
}

object! {
    /// Plays the cells of the image in turn.
    TextureSheet {
        /// Whether it acts.
        "enabled" enabled: bool = false,
        /// Cells across.
        "columns" columns: i32 = 4,
        /// Cells down.
        "rows" rows: i32 = 4,
        /// How many are used. With 0, all are.
        "frameCount" frame_count: i32 = 0,
        /// What sets the pace.
        "mode" mode: SheetMode = SheetMode::OverLifetime,
        /// The pace by age.
        "framesPerSecond" frames_per_second: f32 = 12.0,
        /// The passes in one life.
        "cycles" cycles: f32 = 1.0,
        /// Whether each particle starts at any frame.
        "randomStartFrame" random_start_frame: bool = false,
    }
}

words! {
    /// What sets a sheet's pace.
    SheetMode { OverLifetime = "overLifetime", FramesPerSecond = "framesPerSecond" }
}
