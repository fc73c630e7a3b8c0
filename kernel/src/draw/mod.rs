//! What to draw, defined once for every renderer.
//!
//! A [`View`] lists [`Item`]s: one pool of one instance each, with its material, transform and bounds. A [`DrawList`]
//! culls them for one camera, puts them in order and merges them into [`Batch`]es. A renderer then has a [`Writer`]
//! put finished vertices into its buffers, or uploads the items' [`Columns`] as they are.
//!
//! [`Item::quad`], [`Item::chain`], [`Item::model_transform`] and [`Item::ribbon`] define the geometry, one particle
//! at a time, and a [`Sorter`] gives the order within an item.

mod bounds;
mod camera;
mod chains;
mod columns;
pub(crate) mod frame;
mod geometry;
mod item;
mod light;
mod list;
mod overlap;
mod radix;
mod sort;
mod view;
mod write;

pub use bounds::Bounds;

pub use camera::{Camera, Frustum};
pub use columns::{Colors, Columns};
pub use frame::Frame;

pub use crate::compile::{DrawPass, Primitive};
pub use crate::storage::{Shading, ShadingInputs};
pub use geometry::{Quad, RibbonEdge};
pub use item::{Item, Particle, ParticleIndex};
pub use light::Light;
pub use list::{Batch, Counts, DrawJob, DrawList, Entry, ViewOptions, content_id};
pub use sort::{SortKey, Sorter};
pub use view::View;
pub(crate) use view::item_of;
pub use write::{Buffers, ModelRecord, SpriteRecord, Vertex, VertexShading, Writer};
