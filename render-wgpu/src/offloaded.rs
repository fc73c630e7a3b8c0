//! What the renderer asks of pools that are simulated on its device, which takes the feature `simulate`.
#![cfg_attr(not(feature = "simulate"), expect(unused_variables))]

use emberlane::draw::{Camera, Item};

use crate::Error;
use crate::gpu::Gpu;
use crate::records::ColumnIndices;
#[cfg(feature = "simulate")]
use crate::simulation::Resident;

/// A buffer that holds runs already.
pub(crate) struct Held {
    pub words: wgpu::Buffer,
    pub columns: ColumnIndices,
    /// The word at which each starts, and its length.
    pub runs: Vec<(u32, u32)>,
}

/// Sends the GPU the sub-steps that lead up to an offloaded item, and says where its particles are.
pub(crate) fn catch_up(gpu: &Gpu, item: &Item<'_>) -> Result<Vec<Held>, Error> {
    #[cfg(feature = "simulate")]
    if let Some((resident, mark)) = Resident::of(item, &gpu.device) {
        resident.catch_up(mark);
        return Ok(resident.held(item));
    }
    Err(Error::offloaded(item))
}

/// Fills the gaps that were left for a sorted item in a view's `order`, from each of `entries` on.
pub(crate) fn sort(
    gpu: &Gpu,
    item: &Item<'_>,
    camera: &Camera,
    first_number: u32,
    order: &wgpu::Buffer,
    entries: &[usize],
) {
    #[cfg(feature = "simulate")]
    if let Some((resident, _)) = Resident::of(item, &gpu.device) {
        resident.sort(item, camera, first_number, order, entries);
    }
}
