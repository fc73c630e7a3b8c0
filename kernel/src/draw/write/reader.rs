//! A run's particles as registers, in the world.

use core::{f32::consts::TAU, ops::Range};

use glam::Vec2;

use super::rows::load;
use crate::base::{Floats, GREATEST_HALF, Simd, Vec3s, prefetch};
use crate::draw::{Camera, Columns, Item};
use crate::effect::{ColorSpace, Sprite};
use crate::storage::{ColorColumns, Column};

/// 2⁻¹¹². A float times this has the exponent of the half float with its value.
const HALF_EXPONENT: f32 = f32::from_bits(15 << 23);
/// The same, with about half of a half float's last place added, so that cutting off the rest rounds.
const TO_HALF: f32 = HALF_EXPONENT * (1.0 + 1.0 / 3072.0);
/// The least half float that is not denormal.
const LEAST_HALF: f32 = 1.0 / 16384.0;

/// What a loop reads for every particle is held by value, and cut to one length, so that none of it is fetched or
/// checked again.
#[derive(Clone, Copy)]
pub(super) struct Reader<'a, S: Simd> {
    pub simd: S,
    pub item: &'a Item<'a>,
    pub columns: Columns<'a>,
    position: [&'a [S::Stored]; 3],
    size: [&'a [S::Stored]; 2],
    angle: Option<&'a [S::Stored]>,
    packed_color: Option<&'a [S::Stored]>,
    /// Whether the positions are where the particles are drawn.
    is_placed: bool,
}

/// A sprite's frames.
#[derive(Clone, Copy)]
pub(super) struct Sheet<'a> {
    /// The origin, size and extent of each frame, unless they are a grid.
    pub own: &'a [[f32; 6]],
    pub columns: f32,
    /// The size of one cell of the grid.
    pub cell: Vec2,
    pub scroll: Option<Vec2>,
    pub frame: Option<Column>,
}

/// The frame that each particle shows.
pub(super) struct Cells<S: Simd> {
    /// The left, top, right and bottom in the texture.
    pub uvs: [Floats<S>; 4],
    /// The factors on the sprite's width and height, unless they are 1.
    pub extent: Option<[Floats<S>; 2]>,
}

impl<'a, S: Simd> Reader<'a, S> {
    /// `columns` has particles.
    #[inline(always)]
    pub fn new(simd: S, item: &'a Item<'a>, columns: Columns<'a>) -> Self {
        let (layout, [x, y, z]) = (columns.layout, Column::POSITION);
        let get = {
            #[inline(always)]
            |column| registers::<S>(&columns, column)
        };
        Self {
            simd,
            item,
            columns,
            position: [get(x), get(y), get(z)],
            size: [get(layout.size), get(layout.height.unwrap_or(layout.size))],
            angle: if let Some(angle) = layout.angle { Some(get(angle)) } else { None },
            packed_color: if let ColorColumns::Rgba8(packed) = layout.color {
                Some(get(packed))
            } else {
                None
            },
            is_placed: item.header.is_in_world && item.lead() == 0.0,
        }
    }

    #[inline(always)]
    pub fn registers(&self) -> Range<usize> {
        0..self.position[0].len()
    }

    /// The number of particles in a register.
    #[inline(always)]
    pub fn lanes(&self, i: usize) -> usize {
        (self.columns.len - i * S::WIDTH).min(S::WIDTH)
    }

    #[inline(always)]
    fn load(&self, column: &[S::Stored], i: usize) -> Floats<S> {
        Floats::new(self.simd, self.simd.load(column[i]))
    }

    #[inline(always)]
    pub fn get(&self, column: Column, i: usize) -> Floats<S> {
        load(self.simd, &self.columns.words[self.columns.start_of(column) + i * S::WIDTH..])
    }

    #[inline(always)]
    pub fn get3(&self, [x, y, z]: [Column; 3], i: usize) -> Vec3s<S> {
        Vec3s::new(self.get(x, i), self.get(y, i), self.get(z, i))
    }

    /// Starts to fetch a register of a column, which may be past the run's end.
    #[inline(always)]
    pub fn prefetch(&self, column: Column, i: usize) {
        prefetch::far(self.columns.words.as_ptr().wrapping_add(self.columns.start_of(column) + i * S::WIDTH));
    }

    /// The angle in turns, unless the pool's particles never turn.
    #[inline(always)]
    pub fn turns(&self, i: usize) -> Option<Floats<S>> {
        Some(self.load(self.angle?, i) * (1.0 / TAU))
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
        let ([x, y, z], lead) = (self.position, || self.item.lead());
        let position = Vec3s::new(self.load(x, i), self.load(y, i), self.load(z, i));
        if self.is_placed {
            return position;
        }
        self.in_world(if lead() == 0.0 {
            position
        } else {
            position + self.get3(Column::VELOCITY, i) * lead()
        })
    }

    /// The factors on the width and the height.
    #[inline(always)]
    pub fn size(&self, i: usize) -> [Floats<S>; 2] {
        [self.load(self.size[0], i), self.load(self.size[1], i)]
    }

    /// Red, green, blue and alpha as they are stored.
    #[inline(always)]
    pub fn color(&self, i: usize) -> [Floats<S>; 4] {
        match self.columns.layout.color {
            ColorColumns::Rgba8(packed) => unpacked(self.get(packed, i), 1.0),
            ColorColumns::Float([r, g, b, a]) => {
                [self.get(r, i), self.get(g, i), self.get(b, i), self.get(a, i)]
            }
        }
    }

    /// The colour as half floats, in two words.
    #[inline(always)]
    pub fn half_color(&self, i: usize) -> [Floats<S>; 2] {
        let Some(packed) = self.packed_color else { return as_halves(self.item, self.color(i)) };
        let [r, g, b, a] = unpacked(self.load(packed, i), TO_HALF);
        [halves(r, g), halves(b, a)]
    }

    /// The second word of a half-float colour, with its alpha times `fade`, which is from 0 to 1.
    #[inline(always)]
    pub fn faded(word: Floats<S>, fade: Floats<S>) -> Floats<S> {
        let alpha = Floats::from_bits((word.to_bits() >> 16) << 13) * (1.0 / HALF_EXPONENT);
        let faded = halves(word.simd.splat(0.0), within(alpha * fade, 1.0) * TO_HALF);
        Floats::from_bits((word.to_bits() & 0xFFFF) ^ faded.to_bits())
    }

    #[inline(always)]
    pub fn sheet(&self, sprite: &Sprite) -> Sheet<'a> {
        let (own, grid) = (
            &self.item.program.pool(self.item.pool()).cells,
            Vec2::new(sprite.columns as f32, sprite.rows as f32),
        );
        let scroll = Some(sprite.scroll).filter(|&scroll| scroll != Vec2::ZERO);
        Sheet { own, columns: grid.x, cell: grid.recip(), scroll, frame: self.columns.layout.frame }
    }

    #[inline(always)]
    pub fn cells(&self, sheet: &Sheet<'_>, i: usize) -> Cells<S> {
        let (simd, zero) = (self.simd, self.simd.splat(0.0));
        let (mut u, mut v, mut width, mut height, mut extent) =
            (zero, zero, simd.splat(sheet.cell.x), simd.splat(sheet.cell.y), None);
        if !sheet.own.is_empty() {
            let row = simd.pick(
                sheet.own,
                if let Some(frame) = sheet.frame { self.get(frame, i) } else { zero }.to_bits(),
            );
            (u, v, width, height, extent) = (row[0], row[1], row[2], row[3], Some([row[4], row[5]]));
        } else if let Some(frame) = sheet.frame {
            let frame = self.get(frame, i).to_bits().to_floats();
            let row = ((frame + 0.5) * width - 0.5).round() + 0.0;
            (u, v) = ((frame - row * sheet.columns) * width, row * height);
        }
        if let Some(scroll) = sheet.scroll {
            let (x, y) = (self.get(Column::AGE, i) * scroll.x, self.get(Column::AGE, i) * scroll.y);
            (u, v) = (u + (x - x.floor()) * width, v + (y - y.floor()) * height);
        }
        Cells { uvs: [u, v, u + width, v + height], extent }
    }
}

/// The registers that hold a run's particles in one column.
#[inline(always)]
fn registers<'a, S: Simd>(run: &Columns<'a>, column: Column) -> &'a [S::Stored] {
    &bytemuck::cast_slice(run.words)[run.start_of(column) / S::WIDTH..][..run.len.div_ceil(S::WIDTH)]
}

/// The channels of packed colours, in which `full` stands for 255.
#[inline(always)]
fn unpacked<S: Simd>(packed: Floats<S>, full: f32) -> [Floats<S>; 4] {
    let (bytes, unit) = (packed.to_bits(), full / 255.0);
    let (r, g, b, a) = (bytes & 0xFF, (bytes >> 8) & 0xFF, (bytes >> 16) & 0xFF, bytes >> 24);
    [r.to_floats() * unit, g.to_floats() * unit, b.to_floats() * unit, a.to_floats() * unit]
}

/// A colour within what the effect's colour space and a half float hold.
#[inline(always)]
pub(super) fn clamped<S: Simd>(item: &Item<'_>, [r, g, b, a]: [Floats<S>; 4]) -> [Floats<S>; 4] {
    let is_linear = item.program.compiled().settings.color_space == ColorSpace::Linear;
    let most = if is_linear { GREATEST_HALF } else { 1.0 };
    [within(r, most), within(g, most), within(b, most), within(a, 1.0)]
}

/// A colour, [`clamped`] and as half floats in two words.
#[inline(always)]
pub(super) fn as_halves<S: Simd>(item: &Item<'_>, color: [Floats<S>; 4]) -> [Floats<S>; 2] {
    let [r, g, b, a] = clamped(item, color);
    [halves(r * TO_HALF, g * TO_HALF), halves(b * TO_HALF, a * TO_HALF)]
}

/// `value` up to `most`, or 0 if a half float would not hold it in full.
#[inline(always)]
fn within<S: Simd>(value: Floats<S>, most: f32) -> Floats<S> {
    value.below(LEAST_HALF).select(0.0, value.min(most))
}

/// Two numbers that have been multiplied by [`TO_HALF`], as half floats in one word.
#[inline(always)]
fn halves<S: Simd>(low: Floats<S>, high: Floats<S>) -> Floats<S> {
    Floats::from_bits((low.to_bits() >> 13) ^ ((high.to_bits() << 3) & 0xFFFF_0000))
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
