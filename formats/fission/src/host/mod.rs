//! What a host does with a playing instance.

mod area;
mod collectables;

pub use self::{area::set_parent_bounds, collectables::Collectables};

/// The parameters that hold the middle and half the size of the rectangle in which particles start.
pub(crate) const AREA_PARAMETERS: [&str; 4] = ["emitPosX", "emitPosY", "emitRangeX", "emitRangeY"];
/// The parameter that counts what is left to collect.
pub(crate) const REMAINING_PARAMETER: &str = "collectable";
/// The property that holds the file's `collectableType`.
pub(crate) const KIND_PROPERTY: &str = "collectableType";
