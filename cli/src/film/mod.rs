//! What `render` works out by itself: when to look, from where, and against what.
//!
//! [`timing`] finds the stretch of time that is worth showing, and [`survey`] keeps some moments of
//! it. [`framing`] fits a camera around their [`outline`], and [`thumbnails`] of them decide the
//! background and the best moment. Nothing here depends on the renderer that draws the result.

mod framing;
mod outline;
mod silhouette;
mod survey;
mod thumbnails;
mod timing;

pub use framing::Framing;
pub use outline::overdraw;
pub use silhouette::{Silhouette, silhouettes};
pub use survey::{Moment, spread, survey};
pub use thumbnails::{best_background, best_moment};
pub use timing::Timing;
