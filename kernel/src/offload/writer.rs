//! What modules write their operations with.

use alloc::vec::Vec;

use glam::Vec3;

use super::Operation;
use crate::effect::Interval;
use crate::storage::{Table, Temp};
use crate::world::{Instance, Pose, Surroundings};

/// Operands that belong to an instance and a sub-step.
#[derive(Clone, Copy)]
pub(crate) enum Live {
    /// One lane of a scratch column: see [`Live::NOW`].
    Input(Temp, usize),
    /// The axes and origin of a node, or of the instance, at the end of the step and then at its start.
    Poses(Option<usize>),
    /// The `per_second`, `ahead` and `turns` of its path.
    Pace(Option<usize>),
    /// The host's factor on the launch speed, then the velocity that is inherited.
    Impetus,
    Ambient,
    /// The host's factor on the size, then its tint.
    Style,
}

#[derive(Default)]
pub(crate) struct Writer {
    pub(super) operations: Vec<Operation>,
    pub(super) values: Vec<f32>,
    /// Each with the index of its first value.
    pub(super) live: Vec<(usize, Live)>,
    pub(super) table: Vec<[f32; 4]>,
}

impl Writer {
    /// Begins an operation. The other methods add its operands.
    pub fn op(&mut self, name: &'static str) -> &mut Self {
        self.operations.push(Operation { name, operands: Vec::new() });
        self
    }

    pub fn numbers(&mut self, numbers: &[f32]) -> &mut Self {
        let first = self.values.len();
        self.values.extend(numbers);
        if let Some(operation) = self.operations.last_mut() {
            operation.operands.push(first..self.values.len());
        }
        self
    }

    pub fn number(&mut self, number: f32) -> &mut Self {
        self.numbers(&[number])
    }

    pub fn flag(&mut self, is_set: bool) -> &mut Self {
        self.number(is_set.into())
    }

    pub fn interval(&mut self, Interval { min, max }: Interval) -> &mut Self {
        self.numbers(&[min, max])
    }

    pub fn vector(&mut self, vector: Vec3) -> &mut Self {
        self.numbers(&vector.to_array())
    }

    pub fn frame(&mut self, [x, y, z]: [Vec3; 3]) -> &mut Self {
        self.vector(x).vector(y).vector(z)
    }

    /// The lowest corner, then the highest.
    pub fn ranges(&mut self, axes: [Interval; 3]) -> &mut Self {
        self.numbers(&axes.map(|axis| axis.min)).numbers(&axes.map(|axis| axis.max))
    }

    /// Makes `live` set the values from `offset` into the next operand.
    pub fn patch(&mut self, offset: usize, live: Live) -> &mut Self {
        self.live.push((self.values.len() + offset, live));
        self
    }

    /// Operands of these widths, which `live` sets.
    pub fn live(&mut self, live: Live, widths: &[usize]) -> &mut Self {
        widths.iter().fold(self.patch(0, live), |out, &width| out.numbers(&[0.0; 4][..width]))
    }

    pub fn inputs<const N: usize>(&mut self, temps: [Temp; N]) -> &mut Self {
        for (offset, temp) in temps.into_iter().enumerate() {
            self.patch(offset, Live::Input(temp, Live::NOW));
        }
        self.numbers(&[0.0; N])
    }

    /// Adds entries of `N` rows each to the table.
    pub fn entries<const N: usize>(&mut self, entries: impl IntoIterator<Item = [[f32; 4]; N]>) -> &mut Self {
        let first = self.table.len();
        self.table.extend(entries.into_iter().flatten());
        self.numbers(&[first as f32, ((self.table.len() - first) / N) as f32])
    }
}

impl Live {
    /// The lane that has the inputs at the end of the sub-step.
    pub const NOW: usize = 0;
    /// The one that has a launch's parameters at its start.
    pub const EARLIER: usize = 1;

    /// Sets the first of `values`.
    pub(super) fn write(
        self,
        values: &mut [f32],
        (inputs, impetus): (&Table<'_>, [f32; 4]),
        instance: &Instance,
        surroundings: &Surroundings,
    ) {
        let mut set = |numbers: &[f32]| values[..numbers.len()].copy_from_slice(numbers);
        match self {
            Self::Input(temp, lane) => set(&[inputs.column::<f32>(temp)[lane]]),
            Self::Poses(node) => {
                let columns = |Pose { axes: [x, y, z], origin }| [x, y, z, origin].map(Vec3::into);
                let path = instance.path_of(node);
                let poses: [[[f32; 3]; 4]; 2] = [path.to, path.from].map(columns);
                set(poses.as_flattened().as_flattened());
            }
            Self::Pace(node) => {
                let path = instance.path_of(node);
                let turns = path.is_moving() && path.turns;
                set(&[path.per_second, if path.is_moving() { path.ahead } else { 0.0 }, turns.into()]);
            }
            Self::Impetus => set(&impetus),
            Self::Style => {
                let (size, [r, g, b, a]) = (instance.controls.size, instance.controls.tint.to_array());
                set(&[size, r, g, b, a]);
            }
            Self::Ambient => set(&surroundings.environment.ambient.to_array()),
        }
    }
}
