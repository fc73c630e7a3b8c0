//! A force that each particle draws once.

use glam::Vec3;

use super::kind::{Kind, OwnPass, Setup};
use crate::effect::Interval;
use crate::offload::{Refusal, Writer};
use crate::program::{Checked, Checker};
use crate::random::{Channel, mix_lanes, within_box};
use crate::simd::{Simd, pass};
use crate::storage::{Block, Column, Temp};

impl Kind for [Interval; 3] {
    type Pass = Drawn;

    fn check(&mut self, checker: Checker) -> Checked {
        checker.numbers("forces", self)
    }

    fn compile(&self, setup: &mut Setup<'_>) -> Option<Drawn> {
        if self.iter().all(|axis| axis.min == axis.max) {
            setup.constant += Vec3::from(self.map(|axis| axis.min));
            return None;
        }
        Some(Drawn { range: *self, salt: setup.salt })
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Drawn {
    range: [Interval; 3],
    salt: u32,
}

impl OwnPass for Drawn {
    fn add<S: Simd>(&self, block: &Block<'_, S>) {
        let Self { range, salt } = *self;
        pass!(block.simd, move || {
            let (id, total) = (block.column(Column::ID), block.temp3(Temp::ACCELERATION));
            for i in block.registers() {
                let (id, channels) = (
                    mix_lanes(id.get_ints(i) + salt),
                    [Channel::VelocityX, Channel::VelocityY, Channel::VelocityZ],
                );
                total.set(i, total.get(i) + within_box(range, id, channels));
            }
        });
    }

    fn write(&self, out: &mut Writer) -> Result<(), Refusal> {
        // A float holds half of the bits exactly.
        out.op("push_at_random")
            .ranges(self.range)
            .numbers(&[(self.salt >> 16) as f32, (self.salt & 0xFFFF) as f32]);
        Ok(())
    }

    fn strongest(&self) -> f32 {
        Vec3::from(self.range.map(Interval::magnitude)).length()
    }
}
