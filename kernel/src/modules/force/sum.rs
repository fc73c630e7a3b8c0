//! All the accelerations of a pool, gravity included.

use alloc::vec::Vec;

use glam::Vec3;

use super::Passes;
use super::field::{Field, sum_fields};
use super::kind::Setup;
use crate::effect::{Pool, Space};
use crate::modules::input::{Input3, Inputs};
use crate::modules::sampled::Midway;
use crate::numbers::in_range;
use crate::offload::{Refusal, Writer};
use crate::random::GOLDEN;
use crate::simd::Simd;
use crate::storage::{Block, Table, Temp};

#[derive(Debug)]
pub(in crate::modules) struct Forces {
    /// The sum of those that never vary.
    pub constant: Vec3,
    midway: Midway,
    fields: Vec<Field>,
    passes: Passes,
}

impl Forces {
    pub fn new(pool: &Pool, flight: Temp, inputs: &mut Inputs) -> Self {
        let midway = Midway::before_move(flight, inputs);
        let mut setup = Setup { inputs, midway, salt: 0, constant: Vec3::ZERO, fields: Vec::new() };
        add_gravity(pool, &mut setup);
        let mut passes = Passes::default();
        for force in &pool.forces {
            setup.salt = setup.salt.wrapping_add(GOLDEN);
            passes.compile(force, &mut setup);
        }
        Self { constant: setup.constant, midway, fields: setup.fields, passes }
    }

    pub fn vary(&self) -> bool {
        !(self.fields.is_empty() && self.passes.is_empty())
    }

    /// Sets the acceleration columns.
    #[inline(never)]
    pub fn sum<S: Simd>(&self, block: &Block<'_, S>) {
        sum_fields(block, self.constant, &self.fields, self.midway);
        self.passes.add(block);
    }

    pub fn write(&self, out: &mut Writer) -> Result<(), Refusal> {
        out.op("go_midway").number(self.midway.shift);
        out.op("push").vector(self.constant);
        self.fields.iter().for_each(|field| field.write(out));
        self.passes.write(out)
    }

    /// The greatest length of their sum in this sub-step.
    pub fn strongest(&self, inputs: &Table<'_>) -> f32 {
        let fields: f32 = self.fields.iter().map(|field| field.strongest(inputs)).sum();
        self.constant.length() + fields + self.passes.strongest()
    }
}

fn add_gravity(pool: &Pool, setup: &mut Setup<'_>) {
    let (gravity, factor) = (pool.gravity, pool.gravity_scale);
    let mut uniform = |input| setup.fields.push(Field::Uniform(setup.inputs.request3(input)));
    match factor.as_constant() {
        _ if gravity == Vec3::ZERO || factor == 0.0 => {}
        _ if pool.gravity_takes_scale => uniform(Input3::ScaledVector(gravity, factor)),
        Some(factor) if pool.space != Space::Local => setup.constant = (gravity * factor).map(in_range),
        _ => uniform(Input3::WorldVector(gravity, factor)),
    }
}
