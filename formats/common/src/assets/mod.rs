//! Reading the files that an effect refers to.

mod file_system;
mod image_cache;
mod index;
mod listing;
mod lookup;
mod memory;
mod path;
mod source;
mod walk;

pub use file_system::{FileSystem, read_regular_file};
pub use image_cache::ImageCache;
pub use index::AssetIndex;
pub use lookup::{Asset, Assets};
pub use memory::MemorySource;
pub use path::{AssetPath, fold_name};
pub use source::{AssetSource, Entry};
pub use walk::Walk;
