//! What to draw, defined once for every renderer.
//!
//! A [`View`] lists [`Item`]s: one pool of one instance each, with its material, transform and bounds. A fast
//! renderer uploads an item's [`Columns`] as they are. [`Item::quad`], [`Item::chain`],
//! [`Item::model_transform`] and [`Item::ribbon`] say what its shaders have to make of them, and a [`Sorter`]
//! gives the order. A simple renderer can just call those.

mod bounds;
mod camera;
mod columns;
pub(crate) mod frame;
mod geometry;
mod item;
mod radix;
mod sort;
mod view;

pub use bounds::Bounds;

pub use camera::{Camera, Frustum};
pub use columns::{Colors, Columns};
pub use frame::Frame;

pub use geometry::{Quad, RibbonEdge};
pub use item::{Item, Particle, ParticleIndex};
pub use sort::{SortKey, Sorter};
pub use view::View;
pub(crate) use view::items_of;
