//! A host's own modules.

use emberlane::{Batch, CompileOptions, Module};

use super::with;

/// Its data is an upward acceleration.
pub const LIFT: &str = "lift";
/// It writes numbers that the kernel cannot use.
pub const VANDAL: &str = "vandal";

struct Lift(f32);

impl Module for Lift {
    fn step(&self, Batch { velocity: [_, up, _], step, .. }: Batch<'_>) {
        up.iter_mut().for_each(|speed| *speed += self.0 * step);
    }
}

struct Vandal;

impl Module for Vandal {
    fn born(&self, particles: Batch<'_>) {
        self.step(particles);
    }

    fn step(&self, Batch { position, velocity, age, id, .. }: Batch<'_>) {
        let junk = [f32::NAN, f32::INFINITY, f32::MIN, 1e-40, -1.0];
        for (column, shift) in position.into_iter().chain(velocity).chain([age]).zip((0..).step_by(4)) {
            for (value, id) in column.iter_mut().zip(id) {
                *value = junk.get((id >> shift) as usize % 16).copied().unwrap_or(*value);
            }
        }
    }
}

pub fn options() -> CompileOptions {
    with(CompileOptions::default(), |options| {
        options.modules.register(LIFT, |data| data.parse().ok().map(Lift));
        options.modules.register(VANDAL, |_| Some(Vandal));
    })
}
