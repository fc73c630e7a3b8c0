//! A run's particles as registers, in the world.

use glam::Vec2;

use crate::base::{Floats, Simd, Vec3s};
use crate::draw::{Camera, Columns, Item};
use crate::effect::{ColorSpace, Sprite};
use crate::storage::{ColorColumns, Column};

/// 2⁻¹¹². A float times this has the exponent of the half float with its value.
const TO_HALF: f32 = f32::from_bits(15 << 23);
/// The range of the half floats that are not denormal.
const LEAST_HALF: f32 = 1.0 / 16384.0;
const GREATEST_HALF: f32 = 65504.0;

pub(super) struct Reader<'a, S: Simd> {
    pub simd: S,
    pub item: &'a Item<'a>,
    pub columns: Columns<'a>,
    registers: &'a [S::Stored],
}

/// The frame that each particle shows.
pub(super) struct Cells<S: Simd> {
    /// The left, top, right and bottom in the texture.
    pub uvs: [Floats<S>; 4],
    /// The factors on the sprite's width and height.
    pub extent: [Floats<S>; 2],
}

impl<'a, S: Simd> Reader<'a, S> {
    #[inline]
    pub fn new(simd: S, item: &'a Item<'a>, run: usize) -> Self {
        let columns = item.run(run);
        Self {
            simd,
            item,
            columns,
            registers: if columns.is_empty() { &[] } else { bytemuck::cast_slice(columns.words) },
        }
    }

    /// Each register's index, and the number of particles in it.
    #[inline(always)]
    pub fn registers(&self) -> impl Iterator<Item = (usize, usize)> + use<S> {
        let len = self.columns.len;
        (0..len.div_ceil(S::WIDTH)).map(move |i| (i, (len - i * S::WIDTH).min(S::WIDTH)))
    }

    #[inline(always)]
    pub fn get(&self, column: Column, i: usize) -> Floats<S> {
        Floats::new(self.simd, self.simd.load(self.registers[self.columns.start_of(column) / S::WIDTH + i]))
    }

    #[inline(always)]
    pub fn get3(&self, [x, y, z]: [Column; 3], i: usize) -> Vec3s<S> {
        Vec3s::new(self.get(x, i), self.get(y, i), self.get(z, i))
    }

    /// The axes of the pool's space.
    #[inline(always)]
    pub fn axes(&self) -> [Vec3s<S>; 3] {
        let (simd, axes) = (self.simd, &self.item.header.transform.matrix3);
        [simd.splat3(axes.x_axis.into()), simd.splat3(axes.y_axis.into()), simd.splat3(axes.z_axis.into())]
    }

    #[inline(always)]
    pub fn in_world(&self, point: Vec3s<S>) -> Vec3s<S> {
        let header = &self.item.header;
        if header.is_in_world {
            point
        } else {
            point.along(self.axes()) + self.simd.splat3(header.transform.translation.into())
        }
    }

    #[inline(always)]
    pub fn position(&self, i: usize) -> Vec3s<S> {
        let (position, lead) = (self.get3(Column::POSITION, i), self.item.lead());
        self.in_world(if lead == 0.0 { position } else { position + self.get3(Column::VELOCITY, i) * lead })
    }

    /// The factors on the width and the height.
    #[inline(always)]
    pub fn size(&self, i: usize) -> [Floats<S>; 2] {
        let layout = self.columns.layout;
        [self.get(layout.size, i), self.get(layout.height.unwrap_or(layout.size), i)]
    }

    /// Red, green, blue and alpha as they are stored, times `scale`.
    #[inline(always)]
    pub fn color(&self, i: usize, scale: f32) -> [Floats<S>; 4] {
        match self.columns.layout.color {
            ColorColumns::Rgba8(column) => {
                let (bytes, unit) = (self.get(column, i).to_bits(), scale / 255.0);
                let (r, g, b, a) = (bytes & 0xFF, (bytes >> 8) & 0xFF, (bytes >> 16) & 0xFF, bytes >> 24);
                [r.to_floats() * unit, g.to_floats() * unit, b.to_floats() * unit, a.to_floats() * unit]
            }
            ColorColumns::Float([r, g, b, a]) => [
                self.get(r, i) * scale,
                self.get(g, i) * scale,
                self.get(b, i) * scale,
                self.get(a, i) * scale,
            ],
        }
    }

    /// A colour within what the effect's colour space and a half float hold.
    #[inline(always)]
    pub fn clamped(&self, [r, g, b, a]: [Floats<S>; 4]) -> [Floats<S>; 4] {
        let is_linear = self.item.program.compiled().settings.color_space == ColorSpace::Linear;
        let most = if is_linear { GREATEST_HALF } else { 1.0 };
        [within(r, most), within(g, most), within(b, most), within(a, 1.0)]
    }

    /// The colour as half floats, in two words.
    #[inline(always)]
    pub fn half_color(&self, i: usize) -> [Floats<S>; 2] {
        let [r, g, b, a] = if let ColorColumns::Rgba8(_) = self.columns.layout.color {
            self.color(i, TO_HALF)
        } else {
            let [r, g, b, a] = self.clamped(self.color(i, 1.0));
            [r * TO_HALF, g * TO_HALF, b * TO_HALF, a * TO_HALF]
        };
        [halves(r, g), halves(b, a)]
    }

    /// The second word of a half-float colour, with its alpha times `fade`, which is from 0 to 1.
    #[inline(always)]
    pub fn faded(word: Floats<S>, fade: Floats<S>) -> Floats<S> {
        let alpha = Floats::from_bits((word.to_bits() >> 16) << 13) * (1.0 / TO_HALF);
        let faded = halves(word.simd.splat(0.0), within(alpha * fade, 1.0) * TO_HALF);
        Floats::from_bits((word.to_bits() & 0xFFFF) ^ faded.to_bits())
    }

    #[inline(always)]
    pub fn cells(&self, sprite: &Sprite, i: usize) -> Cells<S> {
        let (simd, own, frame) =
            (self.simd, &self.item.program.pool(self.item.pool()).cells, self.columns.layout.frame);
        let (zero, one) = (simd.splat(0.0), simd.splat(1.0));
        let (across, down) = (1.0 / sprite.columns as f32, 1.0 / sprite.rows as f32);
        let [mut u, mut v, width, height, wide, high] = match (frame, own.first()) {
            (None, None) => [zero, zero, simd.splat(across), simd.splat(down), one, one],
            (Some(frame), None) => {
                let frame = self.get(frame, i).to_bits().to_floats();
                let row = ((frame + 0.5) * across - 0.5).round();
                [
                    (frame - row * sprite.columns as f32) * across,
                    row * down,
                    simd.splat(across),
                    simd.splat(down),
                    one,
                    one,
                ]
            }
            (Some(frame), Some(_)) => simd.pick(own, self.get(frame, i).to_bits()),
            (None, Some(&[u, v, width, height, wide, high])) => [
                simd.splat(u),
                simd.splat(v),
                simd.splat(width),
                simd.splat(height),
                simd.splat(wide),
                simd.splat(high),
            ],
        };
        if sprite.scroll != Vec2::ZERO {
            let (x, y) =
                (self.get(Column::AGE, i) * sprite.scroll.x, self.get(Column::AGE, i) * sprite.scroll.y);
            (u, v) = (u + (x - x.floor()) * width, v + (y - y.floor()) * height);
        }
        Cells { uvs: [u, v, u + width, v + height], extent: [wide, high] }
    }
}

/// `value` up to `most`, or 0 if a half float would not hold it in full.
#[inline(always)]
fn within<S: Simd>(value: Floats<S>, most: f32) -> Floats<S> {
    value.below(LEAST_HALF).select(0.0, value.min(most))
}

/// Two numbers that have been multiplied by [`TO_HALF`], rounded to half floats in one word.
#[inline(always)]
fn halves<S: Simd>(low: Floats<S>, high: Floats<S>) -> Floats<S> {
    Floats::from_bits(((low.to_bits() + 0x1000) >> 13) ^ (((high.to_bits() + 0x1000) << 3) & 0xFFFF_0000))
}

impl Camera {
    /// [`Camera::line_of_sight`] in each lane.
    #[inline(always)]
    pub(super) fn lines_of_sight<S: Simd>(&self, points: Vec3s<S>) -> Vec3s<S> {
        let simd = points.x.simd;
        if self.orthographic { simd.splat3(self.forward) } else { points - simd.splat3(self.position) }
    }

    /// [`Camera::right_of`] in each lane, or `otherwise` where there is none.
    #[inline(always)]
    pub(super) fn rights_of<S: Simd>(
        &self,
        points: Vec3s<S>,
        tops: Vec3s<S>,
        otherwise: Vec3s<S>,
    ) -> Vec3s<S> {
        (self.lines_of_sight(points).cross(tops) * self.handedness()).normalize_or(otherwise)
    }
}
