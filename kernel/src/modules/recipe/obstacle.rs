//! An [`Obstacle`] as the operations that find a contact with it.

use super::{Band, Convex, HalfSpace, Obstacle, Round};
use crate::offload::Writer;

impl Obstacle {
    pub fn write(&self, out: &mut Writer) {
        match *self {
            Self::HalfSpace(HalfSpace { normal, offset }) => {
                _ = out.op("meet_plane").vector(normal).number(offset)
            }
            Self::Hollow(round) => _ = round.write(out.op("meet_hollow")),
            Self::Convex(convex) => convex.write(out),
        }
    }
}

impl Convex {
    fn write(&self, out: &mut Writer) {
        let Self { round, bands } = self;
        out.op("begin_solid");
        if let Some(round) = round {
            round.write(out.op("start_in_round"));
        }
        for band in bands.iter().flatten() {
            band.write(out.op("start_in_band"));
        }
        if let Some(round) = round {
            round.write(out.op("clip_to_round")).flag(bands[0].is_some());
        }
        for band in bands.iter().flatten() {
            band.write(out.op("clip_to_band"));
        }
        out.op("meet_solid");
    }
}

impl Round {
    pub fn write<'a>(&self, out: &'a mut Writer) -> &'a mut Writer {
        out.vector(self.center).vector(self.axis).number(self.radius)
    }
}

impl Band {
    fn write<'a>(&self, out: &'a mut Writer) -> &'a mut Writer {
        out.vector(self.axis).number(self.middle).number(self.half_width)
    }
}
