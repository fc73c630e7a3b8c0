//! A device for tests.

use super::{Gpu, find_adapter, instance};

#[path = "../../tests/program/skip.rs"]
mod skip;

/// Opens a device, or reports the test as skipped if the machine has none.
pub fn gpu() -> Option<Gpu> {
    let adapter = find_adapter(&instance(), None).or_else(|| skip::for_lack_of("a GPU adapter"))?;
    Some(Gpu::open(adapter).unwrap())
}
