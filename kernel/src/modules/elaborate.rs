//! The size, angle and colour of a look that has more than the plain loop covers: one pass for each.

#[path = "recipe/elaborate.rs"]
mod recipe;

use glam::{Vec3, Vec4};

use super::color::{ColorLanes, channel_scale};
use super::drift::seen_velocity;
use super::guide::AlongBolt;
use super::input::Inputs;
use super::ramp::Slopes;
use super::sampled::{Dials, Sampled};
use super::scalar::Scalar;
use crate::effect::{Expiry, Guide, Interval, Pool, Stretch, Value};
use crate::limits::MAX_STATE;
use crate::random::{Channel, uniform, within};
use crate::simd::math::atan2;
use crate::simd::{Floats, Ints, Mask, Simd, pass};
use crate::storage::{Block, Column, Layout};

/// Up to this speed a stretched particle is drawn as it is.
const RESTING_SPEED: f32 = 1e-4;

#[derive(Debug)]
pub(super) struct Elaborate {
    dials: Dials,
    bolt: Option<AlongBolt>,
    width: Side,
    height: Option<Side>,
    largest: f32,
    stretch: Option<Stretch>,
    angle: Interval,
    spin: Interval,
    angle_curve: Sampled<1>,
    rgb: Sampled<3>,
    alpha: Sampled<1>,
    tints: [Vec4; 2],
    takes_ambient: bool,
    slopes: Option<Slopes>,
}

#[derive(Debug)]
struct Side {
    size: Interval,
    growth: Interval,
    curve: Sampled<1>,
}

impl Elaborate {
    pub fn is_needed(pool: &Pool, layout: &Layout) -> bool {
        let look = &pool.look;
        let fraction_is_plain = pool.expiry == Expiry::Die
            && !matches!(pool.shared_life, Some(Value::Parameter(_) | Value::Constant(0.0)))
            && !matches!(pool.guide, Some(Guide::Bolt(_)))
            && pool.custom.is_empty();
        !fraction_is_plain
            || layout.height.or(layout.turn).or(layout.scale).is_some()
            || look.growth != Interval::ZERO
            || look.angle_curve.as_constant() != Some(0.0)
            || look.tints.map(|tint| tint.to_array()) != [[1.0; 4]; 2]
            || look.takes_ambient
            || look.ramps.is_some()
    }

    pub fn new(pool: &Pool, layout: &Layout, largest: f32, inputs: &mut Inputs) -> Self {
        let look = &pool.look;
        let number = layout.number.filter(|_| matches!(pool.guide, Some(Guide::Bolt(_))));
        Self {
            dials: Dials::new(inputs),
            bolt: number.map(|number| AlongBolt::new(number, inputs)),
            width: Side {
                size: look.size,
                growth: look.growth,
                curve: Sampled::new(&look.size_curve, 0, inputs),
            },
            height: look.height.as_ref().map(|height| Side {
                size: height.size,
                growth: height.growth,
                curve: Sampled::new(&height.curve, 1, inputs),
            }),
            largest,
            stretch: look.stretch,
            angle: look.angle,
            spin: look.spin,
            angle_curve: Sampled::new(&look.angle_curve, 0, inputs),
            rgb: Sampled::new(&look.color, 0, inputs),
            alpha: Sampled::new(&look.alpha, 3, inputs),
            tints: look.tints,
            takes_ambient: look.takes_ambient,
            slopes: look.ramps.as_ref().map(|ramps| Slopes::new(ramps, inputs)),
        }
    }

    #[inline(never)]
    pub fn draw<S: Simd>(&self, block: &Block<'_, S>, layout: &Layout, ambient: Vec3) {
        self.dials.set(block);
        if let Some(bolt) = self.bolt {
            pass!(block.simd, move || {
                for i in block.registers() {
                    block.temp(self.dials.life_fraction).set(i, bolt.fraction(block, i));
                }
            });
        }
        self.sizes(block, layout);
        if let Some(angle) = layout.angle {
            self.angles(block, layout, angle);
        }
        self.colors(block, layout, if self.takes_ambient { ambient } else { Vec3::ONE });
    }

    fn sizes<S: Simd>(&self, block: &Block<'_, S>, layout: &Layout) {
        let [width_curve] = self.width.curve.sample(block);
        let height = self.height.as_ref().map(|side| (side, side.curve.sample(block)[0]));
        pass!(block.simd, move || {
            let (ids, ages) = (block.column(Column::ID), block.column(Column::AGE));
            for i in block.registers() {
                ids.prefetch(i);
                block.column(layout.size).prefetch(i);
                let (id, age) = (ids.get_ints(i), ages.get(i));
                let mut wide =
                    self.width.at(id, age, [Channel::Size, Channel::Growth]) * width_curve.at(block, i);
                let mut high = match height {
                    Some((side, curve)) => {
                        side.at(id, age, [Channel::Height, Channel::HeightGrowth]) * curve.at(block, i)
                    }
                    None => wide,
                };
                if let Some(slopes) = &self.slopes {
                    let fraction =
                        slopes.sized_at.map_or(Scalar::Column(self.dials.life_fraction), Scalar::Constant);
                    let between = slopes.between(block, i, fraction.at(block, i));
                    let across = slopes.width.at(block, i, between).max(0.0);
                    let down = slopes
                        .height
                        .is_set(block, i)
                        .select(slopes.height.at(block, i, between).max(0.0), across);
                    (wide, high) = (wide * across, high * down);
                }
                if let Some(scale) = layout.scale {
                    block.column(scale).prefetch(i);
                    (wide, high) = (wide * block.column(scale).get(i), high * block.column(scale).get(i));
                }
                if let Some(stretch) = self.stretch {
                    let (moving, speed) = speed_of(seen_velocity(block, i, layout.drift));
                    wide = moving.select(wide * (speed * stretch.per_speed + stretch.base), wide);
                }
                block.column(layout.size).set(i, wide.limited(self.largest));
                if let Some(column) = layout.height {
                    block.column(column).prefetch(i);
                    block.column(column).set(i, high.limited(self.largest));
                }
            }
        });
    }

    fn angles<S: Simd>(&self, block: &Block<'_, S>, layout: &Layout, column: Column) {
        let [curve] = self.angle_curve.sample(block);
        pass!(block.simd, move || {
            let (ids, ages, angles) =
                (block.column(Column::ID), block.column(Column::AGE), block.column(column));
            for i in block.registers() {
                angles.prefetch(i);
                if self.stretch.is_some() {
                    let [x, y] = seen_velocity(block, i, layout.drift);
                    let (x, y) = (x.limited(MAX_STATE), y.limited(MAX_STATE));
                    angles.set(i, speed_of([x, y]).0.select(atan2(y, x).snapped(), 0.0));
                    continue;
                }
                let id = ids.get_ints(i);
                let spun = within(self.spin, id, Channel::Spin) * ages.get(i);
                let mut angle = within(self.angle, id, Channel::Angle) + spun + curve.at(block, i);
                for kept in [layout.heading, layout.turn] {
                    let Some(kept) = kept else { continue };
                    block.column(kept).prefetch(i);
                    angle = angle + block.column(kept).get(i);
                }
                angles.set(i, angle.limited(MAX_STATE));
            }
        });
    }

    fn colors<S: Simd>(&self, block: &Block<'_, S>, layout: &Layout, ambient: Vec3) {
        let ([r, g, b], [a]) = (self.rgb.sample(block), self.alpha.sample(block));
        let light = ambient.extend(1.0).to_array();
        let [from, to] =
            self.tints.map(|tint| core::array::from_fn::<_, 4, _>(|channel| tint[channel] * light[channel]));
        let scale = channel_scale(layout.color);
        pass!(block.simd, move || {
            let (ids, colors) = (block.column(Column::ID), ColorLanes::new(block, layout.color));
            for i in block.registers() {
                let mix = uniform(ids.get_ints(i), Channel::Tint);
                let mut rgba = [r.at(block, i), g.at(block, i), b.at(block, i), a.at(block, i)];
                if let Some(slopes) = &self.slopes {
                    let between = slopes.between(block, i, block.temp(self.dials.life_fraction).get(i));
                    for (value, slope) in rgba.iter_mut().zip(&slopes.color) {
                        *value = *value * slope.at(block, i, between).saturated();
                    }
                }
                for (channel, value) in rgba.iter_mut().enumerate() {
                    let tinted = *value * (mix * (to[channel] - from[channel]) + from[channel]);
                    *value = tinted.snapped() * scale.gain + scale.bias;
                }
                let [r, g, b, a] = rgba;
                colors.set(i, [r, g, b], a);
            }
        });
    }
}

impl Side {
    #[inline(always)]
    fn at<S: Simd>(&self, id: Ints<S>, age: Floats<S>, [size, growth]: [Channel; 2]) -> Floats<S> {
        (within(self.size, id, size) + within(self.growth, id, growth) * age).limited(MAX_STATE)
    }
}

/// The speed in the XY plane, and the lanes in which it counts as moving.
#[inline(always)]
fn speed_of<S: Simd>([x, y]: [Floats<S>; 2]) -> (Mask<S>, Floats<S>) {
    let (x, y) = (x.limited(MAX_STATE), y.limited(MAX_STATE));
    let speed = (x * x + y * y).sqrt();
    (speed.above(RESTING_SPEED), speed)
}
