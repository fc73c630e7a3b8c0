//! [`Looks`] as operations.

use super::{Interval, Layout, Looks, Plain, Rescale, Style, channel_scale};
use crate::offload::{Refusal, Writer};

impl Looks {
    pub fn write(&self, layout: &Layout, out: &mut Writer) -> Result<(), Refusal> {
        let Self { style, frames } = self;
        match style {
            Style::Plain(Plain { size, angle, spin, size_curve, rgb, alpha }) => {
                size_curve.write(Rescale::NONE, out);
                out.op("set_size").interval(*size).interval(Interval::ZERO);
                out.op("set_angle").interval(*angle).interval(*spin);
                rgb.write(channel_scale(layout.color), out);
                out.op("set_color");
                alpha.write(channel_scale(layout.color), out);
                out.op("set_alpha");
            }
            Style::Elaborate(elaborate) => elaborate.write(out)?,
        }
        if let Some(frames) = frames {
            frames.write(out);
        }
        Ok(())
    }

    /// The greatest size of a particle that is no older and no faster than this.
    pub fn largest(&self, age: f32, speed: f32) -> f32 {
        match &self.style {
            Style::Plain(plain) => plain.size.magnitude() * plain.size_curve.largest(),
            Style::Elaborate(elaborate) => elaborate.largest(age, speed),
        }
    }
}
