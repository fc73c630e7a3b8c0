//! What the viewer's user can do to a simulation of one copy while it runs.

use glam::{Affine3A, Vec3};

use super::{Simulation, refused};
use crate::console::Failure;

/// A change to a running simulation, which takes effect in the next step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Action {
    /// Takes the effect to a place, from which any steady motion then counts.
    Move(Vec3),
    MoveCamera(Vec3),
    Set {
        parameter: usize,
        value: f32,
    },
    Signal(usize),
    Emit {
        emitter: usize,
        count: u32,
    },
}

impl Simulation {
    pub fn act(&mut self, action: Action) -> Result<(), Failure> {
        let (world, (handle, start)) = (&mut self.world, &mut self.copies[0]);
        let done = match action {
            Action::Move(place) => {
                *start = place;
                world.set_transform(*handle, Affine3A::from_translation(place))
            }
            Action::MoveCamera(place) => {
                let mut environment = world.environment();
                environment.camera = place;
                world.set_environment(environment)
            }
            Action::Set { parameter, value } => world.set_parameter(*handle, parameter, value),
            Action::Signal(signal) => world.signal(*handle, signal),
            Action::Emit { emitter, count } => world.emit(*handle, emitter, count),
        };
        done.map_err(refused)
    }

    /// From the effect's own axes in a node, or with `None` in the instance, to the world.
    pub fn frame(&self, node: Option<usize>) -> Affine3A {
        let (world, handle) = (&self.world, self.copies[0].0);
        let frame = node.map_or_else(|| world.transform(handle), |node| world.node_transform(handle, node));
        let basis = world.program(handle).map(|program| program.effect().basis());
        frame.unwrap_or_default() * Affine3A::from_mat3(basis.unwrap_or_default())
    }

    pub fn parameter(&self, row: usize) -> f32 {
        self.world.parameter(self.copies[0].0, row).unwrap_or_default()
    }
}
