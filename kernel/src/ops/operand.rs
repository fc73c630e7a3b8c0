//! A number that an operation reads without knowing whether it varies, and the ranges of such numbers.

use glam::Vec3;

use crate::base::{Floats, Interval, Simd, Vec3s};
use crate::storage::{Block, Column, Lanes, Temp};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Operand {
    Constant(f32),
    /// An instance's value, or an earlier operation's result.
    Temp(Temp),
    Column(Column),
}

/// An [`Operand`] in one block. The choice is the same for every register, so it is always predicted.
#[derive(Clone, Copy)]
pub(crate) enum OperandLanes<'a, S: Simd> {
    Constant(Floats<S>),
    Varying(Lanes<'a, S>),
}

impl Operand {
    #[inline(always)]
    pub fn of<'a, S: Simd>(self, block: &Block<'a, S>) -> OperandLanes<'a, S> {
        match self {
            Self::Constant(value) => OperandLanes::Constant(block.simd.splat(value)),
            Self::Temp(temp) => OperandLanes::Varying(block.temp(temp)),
            Self::Column(column) => OperandLanes::Varying(block.column(column)),
        }
    }

    /// For a loop that reads too many to keep them all at hand.
    #[inline(always)]
    pub fn at<S: Simd>(self, block: &Block<'_, S>, register: usize) -> Floats<S> {
        match self {
            Self::Constant(value) => block.simd.splat(value),
            Self::Temp(temp) => block.read(temp, register),
            Self::Column(column) => block.load(column, register),
        }
    }

    #[inline(always)]
    pub fn vector_at<S: Simd>([x, y, z]: [Self; 3], block: &Block<'_, S>, register: usize) -> Vec3s<S> {
        Vec3s::new(x.at(block, register), y.at(block, register), z.at(block, register))
    }
}

impl<S: Simd> OperandLanes<'_, S> {
    #[inline(always)]
    pub fn get(self, register: usize) -> Floats<S> {
        match self {
            Self::Constant(value) => value,
            Self::Varying(lanes) => lanes.get(register),
        }
    }
}

/// What is known of a pool's particles without looking at them. [`Operation::bound`] fills it in.
pub(crate) struct Ranges {
    temps: [Interval; Self::TEMPS],
    columns: [Interval; 48],
    /// How far from its emitter's origin a particle starts, before the emitter's frame acts.
    pub radius: f32,
    /// How fast a particle starts, before the emitter's frame acts.
    pub speed: f32,
    /// The greatest length of the sum of the forces.
    pub acceleration: f32,
    /// How far a particle can be from where its velocity has taken it.
    pub offset: f32,
    /// The origin of the colliders' frame, unless that moves or has other axes than the pool.
    pub collider_origin: Option<Vec3>,
}

impl Ranges {
    /// The most scratch columns that it can follow.
    pub const TEMPS: usize = 128;
    pub const UNKNOWN: Self = Self {
        temps: [Interval::ANY; Self::TEMPS],
        columns: [Interval::ANY; 48],
        radius: 0.0,
        speed: 0.0,
        acceleration: 0.0,
        offset: 0.0,
        collider_origin: Some(Vec3::ZERO),
    };

    pub fn of(&self, operand: Operand) -> Interval {
        match operand {
            Operand::Constant(value) => Interval::constant(value),
            Operand::Temp(temp) => self.temps[temp.0],
            Operand::Column(column) => self.columns[column.0],
        }
    }

    pub fn set(&mut self, operand: Operand, range: Interval) {
        match operand {
            Operand::Constant(_) => {}
            Operand::Temp(temp) => self.temps[temp.0] = range,
            Operand::Column(column) => self.columns[column.0] = range,
        }
    }

    pub fn magnitude(&self, operand: Operand) -> f32 {
        self.of(operand).magnitude()
    }

    /// The value of a vector that belongs to the instance.
    pub fn input(&self, temps: [Temp; 3]) -> Vec3 {
        temps.map(|temp| self.temps[temp.0].min).into()
    }
}
