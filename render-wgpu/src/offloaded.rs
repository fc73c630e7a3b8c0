//! What the renderer asks of pools that are simulated on its device, which takes the feature `simulate`.
#![cfg_attr(not(feature = "simulate"), expect(unused_variables))]

use emberlane::draw::{Camera, Item};

use crate::Error;
use crate::gpu::Gpu;
use crate::records::ColumnIndices;
#[cfg(feature = "simulate")]
use crate::simulation::{Resident, Shared};

/// A buffer that holds runs already.
pub(crate) struct Held {
    pub words: wgpu::Buffer,
    pub columns: ColumnIndices,
    /// The word at which each starts, and its length.
    pub runs: Vec<(u32, u32)>,
}

/// The simulators that have been found to be of the renderer's device, which is too slow to ask in each frame.
#[derive(Default)]
pub(crate) struct Simulators(#[cfg(feature = "simulate")] Vec<std::sync::Weak<Shared>>);

impl Simulators {
    /// Sends the GPU the sub-steps that lead up to an offloaded item, and says where its particles are.
    pub fn catch_up(&mut self, gpu: &Gpu, item: &Item<'_>) -> Result<Vec<Held>, Error> {
        #[cfg(feature = "simulate")]
        if let Some((resident, mark)) = Resident::of(item) {
            let simulator = std::sync::Arc::downgrade(&resident.simulator);
            if !self.0.iter().any(|known| known.ptr_eq(&simulator)) {
                if !resident.is_on(&gpu.device) {
                    return Err(Error::offloaded(item));
                }
                self.0.retain(|known| known.strong_count() > 0);
                self.0.push(simulator);
            }
            resident.catch_up(mark);
            return Ok(resident.held(item));
        }
        Err(Error::offloaded(item))
    }
}

/// Fills the gaps that were left for a sorted item in a view's `order`, from each of `entries` on. The item
/// has been [caught up](Simulators::catch_up).
pub(crate) fn sort(
    item: &Item<'_>,
    camera: &Camera,
    first_number: u32,
    order: &wgpu::Buffer,
    entries: &[usize],
) {
    #[cfg(feature = "simulate")]
    if let Some((resident, _)) = Resident::of(item) {
        resident.sort(item, camera, first_number, order, entries);
    }
}
