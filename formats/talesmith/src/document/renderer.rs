//! How particles are drawn.

use super::Guid;
use crate::serial::{object, words};

object! {
    /// How particles are drawn.
    Renderer {
        /// Whether particles are drawn. If not, they are only simulated.
        "enabled" enabled: bool = true,
        /// An image among the assets.
        "texture" texture: Option<Guid> = None,
        /// The name of the part of `texture` to draw.
        "sprite" sprite: Option<String> = None,
        /// The image when there is no `texture`.
        "builtInTexture" built_in_texture: BuiltInTexture = BuiltInTexture::SoftCircle,
        /// How particles are blended.
        "blend" blend: Blend = Blend::Alpha,
        /// A higher layer is in front.
        "layer" layer: i32 = 400,
        /// The order within a layer. A higher one is in front.
        "sortOrder" sort_order: f32 = 0.0,
        /// Whether the emitter's Y is added to `sort_order`.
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
        /// Whether the module is on.
        "enabled" enabled: bool = false,
        /// Cells across the image.
        "columns" columns: i32 = 4,
        /// Cells down the image.
        "rows" rows: i32 = 4,
        /// How many cells are used. With 0, all are.
        "frameCount" frame_count: i32 = 0,
        /// Whether frames follow a particle's life fraction or its age.
        "mode" mode: SheetMode = SheetMode::OverLifetime,
        /// The frame rate, when frames follow age.
        "framesPerSecond" frames_per_second: f32 = 12.0,
        /// Passes through the frames in one life, when they follow the life fraction.
        "cycles" cycles: f32 = 1.0,
        /// Whether each particle starts at any frame.
        "randomStartFrame" random_start_frame: bool = false,
    }
}

words! {
    /// Whether a sheet's frames follow a particle's life fraction or its age.
    SheetMode { OverLifetime = "overLifetime", FramesPerSecond = "framesPerSecond" }
}
