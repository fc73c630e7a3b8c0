//! An [`Elaborate`] look as operations.

use super::{Elaborate, Side};
use crate::offload::{Live, Refusal, Writer};

impl Elaborate {
    pub fn write(&self, out: &mut Writer) -> Result<(), Refusal> {
        #[rustfmt::skip]
        let Self {
            width, height, largest, stretch, angle, spin, angle_curve, rgb, alpha, tints, takes_ambient,
            slopes: None, bolt: None, dials: _,
        } = self else {
            return Err(Refusal::Unsupported("ramps"));
        };
        width.write("set_size", out);
        if let Some(height) = height {
            height.write("set_height", out);
        }
        out.op("set_angle").interval(*angle).interval(*spin);
        angle_curve.write(out);
        out.op("add_angle");
        if let Some(stretch) = stretch {
            out.op("stretch").number(stretch.base).number(stretch.per_speed);
        }
        out.op("limit_size").number(*largest);
        rgb.write(out);
        out.op("set_color");
        alpha.write(out);
        out.op("set_alpha");
        out.op("tint").numbers(&tints[0].to_array()).numbers(&tints[1].to_array());
        if *takes_ambient {
            out.op("light").live(Live::Ambient, &[3]);
        }
        Ok(())
    }

    pub fn largest(&self, age: f32, speed: f32) -> f32 {
        let stretch = self.stretch.map_or(1.0, |it| (it.base.abs() + it.per_speed.abs() * speed).max(1.0));
        let height = self.height.as_ref().map_or(0.0, |side| side.largest(age));
        (self.width.largest(age) * stretch).max(height).min(self.largest)
    }
}

impl Side {
    fn write(&self, name: &'static str, out: &mut Writer) {
        self.curve.write(out);
        out.op(name).interval(self.size).interval(self.growth);
    }

    fn largest(&self, age: f32) -> f32 {
        (self.size.magnitude() + self.growth.magnitude() * age) * self.curve.largest()
    }
}
