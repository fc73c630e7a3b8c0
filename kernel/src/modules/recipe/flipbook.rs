//! [`Frames`] as operations.

use super::{Clock, FirstFrame, Frames, Playback, Scalar};
use crate::offload::{Live, Writer};

impl Frames {
    pub fn write(&self, out: &mut Writer) {
        let Self { first, last, last_cell, playback, ref clock, start, frame: _, number: _ } = *self;
        Scalar::write([first, last], Live::NOW, out.op("open_flipbook")).number(last_cell);
        out.flag(playback == Playback::PingPong);
        match *clock {
            Clock::PerLife(passes) => _ = out.op("flip_by_life").number(passes),
            Clock::PerSecond(rate) => _ = Scalar::write([rate], Live::NOW, out.op("flip_by_age")),
            Clock::Keyed(ref curve) => {
                curve.write(out);
                out.op("flip_by_curve");
            }
        }
        out.op("set_frame").flag(playback != Playback::Once).flag(playback == Playback::PingPong);
        out.flag(start == FirstFrame::Random);
    }
}
