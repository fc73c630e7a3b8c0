//! A [`Track`] as operations, which leave its value for the next to use.

use super::{Clock, Rescale, Track};
use crate::modules::sampled::Sampled;
use crate::offload::Writer;

impl<const N: usize> Track<N> {
    /// `rescale` is what it was made with, and is taken out again.
    pub fn write(&self, rescale: Rescale, out: &mut Writer) {
        let Self { spline, clock, period, knee: _ } = self;
        match *clock {
            Clock::LifeFraction => out.op("read_life"),
            Clock::Age => out.op("read_age"),
            Clock::Input(temp) => out.op("read_timeline").inputs([temp]),
        };
        if let Some(period) = *period {
            out.op("repeat").number(period);
        }
        spline.write_unscaled(rescale, out.op("sample_curve"));
    }

    pub fn largest(&self) -> f32 {
        self.spline.largest()
    }
}

impl<const N: usize> Sampled<N> {
    pub fn write(&self, out: &mut Writer) {
        match self {
            Self::Constant(values) => {
                _ = out.op("sample_constant").numbers(&[0, 1, 2].map(|i| values[i % N]))
            }
            Self::Varying { track, .. } => track.write(Rescale::NONE, out),
        }
    }
}

impl Sampled<1> {
    pub fn largest(&self) -> f32 {
        match self {
            Self::Constant([value]) => value.abs(),
            Self::Varying { track, .. } => track.largest(),
        }
    }
}
