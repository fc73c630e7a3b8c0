//! What `render`, `play` and `profile` choose by themselves: when to look, from where, and against what.
//!
//! [`timing`] finds the range of time that is worth showing, and [`snapshot`] copies some frames of it.
//! [`camera`] picks an [`angle`] and fits the view around their [`outline`], or stands inside an effect
//! that follows the camera. [`thumbnails`] decide the background and the best snapshot, and [`glow`] the defaults
//! of the [`staging_options`].

mod angle;
mod camera;
mod close_up;
mod enclose;
mod glow;
mod hints;
mod lifecycle;
mod outline;
mod silhouette;
mod snapshot;
mod staging_options;
mod thumbnails;
mod timing;
mod view_setup;

pub use camera::Framing;
pub use glow::glows;
pub use hints::FramingHints;
pub use lifecycle::Lifecycle;
pub use snapshot::{Snapshot, evenly_spaced, take_snapshots};
pub use staging_options::StagingOptions;
pub use thumbnails::{best_snapshot, is_blank};
pub use timing::{LONGEST_RANGE, Timing, ever_emits};
pub use view_setup::{ViewSetup, downscaled, most_layers, work_of};
