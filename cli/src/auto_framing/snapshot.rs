//! Copies of a few frames of an effect, which can be studied without playing it again.

use emberlane::{Stats, draw::Frame};

use crate::{console::Failure, preview::triangle_count, simulation::Simulation};

const MOST_SNAPSHOTS: usize = 48;
/// A large effect gets fewer snapshots, down to this many, to stay within [`TRIANGLE_BUDGET`].
const FEWEST_SNAPSHOTS: usize = 2;
const TRIANGLE_BUDGET: usize = 3_000_000;

/// What there was to draw after some step.
pub struct Snapshot {
    pub step: u32,
    pub frame: Frame,
    pub stats: Stats,
}

/// Evenly spaced snapshots from among `steps`, which rise. Empty only if `steps` is.
pub fn take_snapshots(mut simulation: Simulation, steps: &[u32]) -> Result<Vec<Snapshot>, Failure> {
    let (mut snapshots, mut stride) = (Vec::new(), 1);
    for (number, &step) in (1..).zip(evenly_spaced(steps, MOST_SNAPSHOTS)) {
        if number % stride != 0 {
            continue;
        }
        simulation.advance_to(step)?;
        let mut frame = Frame::new();
        frame.copy_from(simulation.world().view());
        snapshots.push(Snapshot { step, frame, stats: simulation.stats() });

        let triangles: usize = snapshots.iter().map(|snapshot| triangle_count(snapshot.frame.view())).sum();
        if triangles > TRIANGLE_BUDGET && snapshots.len() >= 2 * FEWEST_SNAPSHOTS {
            // Dropping every other one, and going on at half the rate, keeps them even.
            snapshots = snapshots.into_iter().skip(1).step_by(2).collect();
            stride *= 2;
        }
    }
    Ok(snapshots)
}

/// The middles of `most` equal parts of `all`, or all of it if it is no longer than that.
pub fn evenly_spaced<T>(all: &[T], most: usize) -> impl Iterator<Item = &T> + Clone {
    let count = all.len().min(most);
    (0..count).map(move |part| &all[(2 * part + 1) * all.len() / (2 * count)])
}
