//! What `render` works out by itself: when to look, from where, and against what.
//!
//! [`timing`] finds the stretch of time that is worth showing, and [`take_snapshots`] keeps some moments of
//! it. [`framing`] picks an [`angle`] and fits a camera around their [`outline`], or stands it among
//! [`weather`]. [`thumbnails`] decide the background and the best moment. A [`setup`] is that
//! camera and that background.

mod angle;
mod camera;
mod close_up;
mod enclose;
mod hints;
mod lifecycle;
mod outline;
mod silhouette;
mod snapshot;
mod thumbnails;
mod timing;
mod view_setup;

pub use camera::Framing;
pub use hints::FramingHints;
pub use lifecycle::Lifecycle;
pub use snapshot::{Snapshot, evenly_spaced, take_snapshots};
pub use thumbnails::{best_snapshot, is_blank};
pub use timing::{LONGEST_RANGE, Timing, ever_emits};
pub use view_setup::{ViewSetup, downscaled, most_layers, work_of};
