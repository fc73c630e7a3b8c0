//! What stands between a C caller and safe Rust.

pub mod allocator;
pub mod pointers;
pub mod registry;
pub mod status;

pub use pointers::{Def, Sized, c_string, given, put, read, read_all, read_or, slice, text};
pub use registry::{Object, Registry};
pub use status::{EmberStatus, Outcome, choose, fail, guard};
