//! What stands between a C caller and safe Rust.

pub mod allocator;
pub mod lock;
pub mod platform;
pub mod pointers;
pub mod registry;
pub mod spare;
pub mod status;

pub use lock::{Caller, Kind, Object};
pub use platform::RwLock;
pub use pointers::{Def, Sized, c_string, given, put, read, read_all, read_or, slice, text};
pub use registry::Registry;
pub use spare::{collect, fallibly, refill, with_spare_lists};
pub use status::{EmberStatus, Outcome, choose, fail, guard, guard_for};
