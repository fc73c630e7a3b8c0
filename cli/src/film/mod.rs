//! What `render` works out by itself: when to look, from where, and against what.
//!
//! [`timing`] finds the stretch of time that is worth showing, and [`survey`] keeps some moments of
//! it. [`framing`] picks an [`angle`] and fits a camera around their [`outline`], or stands it among
//! [`weather`]. [`thumbnails`] decide the background and the best moment. A [`setting`] is that
//! camera and that background.

mod angle;
mod close_up;
mod course;
mod enclose;
mod framing;
mod outline;
mod setting;
mod silhouette;
mod subject;
mod survey;
mod thumbnails;
mod timing;
mod weather;

pub use course::Course;
pub use framing::Framing;
pub use setting::{Setting, affordable, most_layers, work_of};
pub use subject::Subject;
pub use survey::{Moment, spread, survey};
pub use thumbnails::{best_moment, is_blank};
pub use timing::{LONGEST_SHOW, Timing, ever_emits};
