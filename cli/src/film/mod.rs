//! What `render` works out by itself: when to look, from where, and against what.
//!
//! [`timing`] finds the stretch of time that is worth showing, and [`survey`] keeps some moments of
//! it. [`framing`] picks an [`angle`] and fits a camera around their [`outline`], or stands it among
//! [`weather`]. [`thumbnails`] decide the background and the best moment.

mod angle;
mod close_up;
mod course;
mod enclose;
mod framing;
mod outline;
mod silhouette;
mod subject;
mod survey;
mod thumbnails;
mod timing;
mod weather;

pub use framing::Framing;
pub use outline::overdraw;
pub use subject::Subject;
pub use survey::{Moment, spread, survey};
pub use thumbnails::{best_background, best_moment, is_blank, is_faint};
pub use timing::{Timing, ever_emits};
