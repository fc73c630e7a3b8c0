//! The lane abstraction that every operation is written over.
//!
//! [`Simd`] lists the only instructions that the simulation may use. Each is defined to the bit by
//! IEEE 754 or by this file, which is why all back ends agree. There is deliberately no fused
//! multiply-add, approximate reciprocal or horizontal sum.

#[cfg(all(feature = "dispatch", target_arch = "x86_64"))]
mod dispatch;
mod lanes;
mod level;
mod math;
mod portable;
pub(crate) mod prefetch;
mod trace;
mod vec3;

use core::cell::Cell;

use bytemuck::Pod;

pub(crate) use lanes::{Floats, Ints, Mask};
pub use level::SimdLevel;
pub(crate) use level::{Backend, with_simd};
pub(crate) use math::*;
pub(crate) use portable::Portable;
pub(crate) use trace::*;
pub(crate) use vec3::Vec3s;

/// Calls a closure that is compiled for `$simd`'s instruction set. Only code that is inlined into
/// it gets those instructions, hence `#[inline(always)]` on all the vector code that it calls.
macro_rules! pass {
    ($simd:expr, $($closure:tt)+) => {
        $simd.run(#[inline(always)] $($closure)+)
    };
}
pub(crate) use pass;

/// An instruction set. Holding a value proves that the CPU has it.
pub(crate) trait Simd: Copy {
    /// Lanes in a register: 8 or 16.
    const WIDTH: usize;
    /// A register's lanes as they lie in memory.
    type Stored: Pod;
    /// `WIDTH` lanes of 32 bits, read as floats or as integers.
    type Register: Copy;
    /// One flag for each lane.
    type Flags: Copy;

    /// Calls `pass` with this instruction set enabled. Use [`pass!`], which adds the attribute it needs.
    fn run<R>(self, pass: impl FnOnce() -> R) -> R;

    fn load(self, stored: Self::Stored) -> Self::Register;
    fn store(self, a: Self::Register) -> Self::Stored;
    fn broadcast(self, value: f32) -> Self::Register;

    /// Reads one lane of a register in memory.
    #[inline(always)]
    fn lane(stored: &Cell<Self::Stored>, lane: usize) -> f32 {
        bytemuck::cast_slice(&[stored.get()])[lane]
    }

    /// Writes one lane of a register in memory.
    #[inline(always)]
    fn set_lane(stored: &Cell<Self::Stored>, lane: usize, value: f32) {
        let mut all = [stored.get()];
        bytemuck::cast_slice_mut(&mut all)[lane] = value;
        stored.set(all[0]);
    }

    fn add(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn sub(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn mul(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn div(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn sqrt(self, a: Self::Register) -> Self::Register;
    /// `if a < b { a } else { b }`, also for NaN and signed zeros.
    fn min(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// `if a > b { a } else { b }`, also for NaN and signed zeros.
    fn max(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// The nearest whole number, ties to even. Callers must not depend on the sign of a zero.
    fn round(self, a: Self::Register) -> Self::Register;

    fn and(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn xor(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn shift_left(self, a: Self::Register, bits: u32) -> Self::Register;
    fn shift_right(self, a: Self::Register, bits: u32) -> Self::Register;
    fn wrapping_add(self, a: Self::Register, b: Self::Register) -> Self::Register;
    fn wrapping_mul(self, a: Self::Register, b: Self::Register) -> Self::Register;
    /// Converts signed integers to floats.
    fn int_to_float(self, a: Self::Register) -> Self::Register;
    /// Truncates floats from 0 to below 2³¹ to integers.
    fn float_to_int(self, a: Self::Register) -> Self::Register;

    fn less(self, a: Self::Register, b: Self::Register) -> Self::Flags;
    /// Whether `a` and `b` have any set bit in common.
    fn overlap(self, a: Self::Register, b: Self::Register) -> Self::Flags;
    fn select(self, flags: Self::Flags, set: Self::Register, clear: Self::Register) -> Self::Register;
    fn both(self, a: Self::Flags, b: Self::Flags) -> Self::Flags;
    fn either(self, a: Self::Flags, b: Self::Flags) -> Self::Flags;
    fn invert(self, a: Self::Flags) -> Self::Flags;
    /// The flags as a bit mask, with lane 0 in bit 0.
    fn bits(self, flags: Self::Flags) -> u32;

    /// The even lanes of `a` then `b`, and the odd lanes of `a` then `b`.
    fn unzip(self, a: Self::Register, b: Self::Register) -> (Self::Register, Self::Register);

    /// Within each four lanes: the first two of `a` and `b` in turn, and the last two.
    fn zip(self, a: Self::Register, b: Self::Register) -> (Self::Register, Self::Register);

    /// The even groups of four lanes of `a` then `b`, and the odd ones.
    #[inline(always)]
    fn unzip_fours(self, a: Self::Register, b: Self::Register) -> (Self::Register, Self::Register) {
        let (both, mut halves) = ([self.store(a), self.store(b)], [self.store(a); 2]);
        let (from, into) =
            (bytemuck::cast_slice::<_, [u32; 4]>(&both), bytemuck::cast_slice_mut(&mut halves));
        for (index, &four) in from.iter().enumerate() {
            into[index / 2 + index % 2 * (Self::WIDTH / 4)] = four;
        }
        (self.load(halves[0]), self.load(halves[1]))
    }

    /// For each lane, the number of `table` at its index, modulo 64.
    #[inline(always)]
    fn look_up(self, table: &[f32; 64], indices: Self::Register) -> Self::Register {
        let mut lanes = [self.store(indices)];
        for lane in bytemuck::cast_slice_mut::<_, u32>(&mut lanes) {
            *lane = table[*lane as usize % 64].to_bits();
        }
        self.load(lanes[0])
    }

    /// Returns `a`, hiding its terms from the GPU's compiler so that it cannot cancel against them.
    #[inline(always)]
    fn opaque(self, a: Self::Register) -> Self::Register {
        a
    }

    /// Promises that the rest of an operation changes no lane outside the flags whose [`Simd::bits`] it has
    /// read. The CPU skips such registers by itself, and this lets a GPU branch.
    #[inline(always)]
    fn skip_unflagged(self) {}

    /// For each lane, the last of `rows` whose first number is at most its `key`, or else the first row.
    #[inline(always)]
    fn search<const N: usize>(self, rows: &[[f32; N]], key: Floats<Self>) -> [Floats<Self>; N] {
        let keys = key.to_array();
        gather(self, &rows_at(rows, &|lane| rows[1..].partition_point(|row| row[0] <= keys[lane])))
    }

    /// For each lane, the row at its `index`, modulo their number.
    #[inline(always)]
    fn pick<const N: usize>(self, rows: &[[f32; N]], index: Ints<Self>) -> [Floats<Self>; N] {
        let indices = Floats::from_bits(index).to_array();
        gather(self, &rows_at(rows, &|lane| indices[lane].to_bits() as usize % rows.len()))
    }

    /// `value` in every lane.
    #[inline(always)]
    fn splat(self, value: f32) -> Floats<Self> {
        Floats::new(self, self.broadcast(value))
    }

    /// `value` in every lane.
    #[inline(always)]
    fn splat_int(self, value: u32) -> Ints<Self> {
        self.splat(f32::from_bits(value)).to_bits()
    }

    /// `value` in every lane.
    #[inline(always)]
    fn splat3(self, value: glam::Vec3) -> Vec3s<Self> {
        Vec3s::new(self.splat(value.x), self.splat(value.y), self.splat(value.z))
    }

    /// The first `WIDTH` of `values`.
    #[inline(always)]
    fn lanes(self, values: &[f32; 16]) -> Floats<Self> {
        let bytes = bytemuck::cast_slice(&values[..Self::WIDTH]);
        Floats::new(self, self.load(bytemuck::pod_read_unaligned(bytes)))
    }

    /// Each lane's number, and a half.
    #[inline(always)]
    fn lane_middles(self) -> Floats<Self> {
        self.lanes(&[0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5, 11.5, 12.5, 13.5, 14.5, 15.5])
    }

    /// Selects the lanes of register number `register` that lie in `range`, which counts lanes.
    #[inline(always)]
    fn lanes_in(self, register: usize, range: &core::ops::Range<usize>) -> Mask<Self> {
        let (first, middles) = ((register * Self::WIDTH) as i32, self.lane_middles());
        middles.above((range.start as i32 - first) as f32) & middles.below((range.end as i32 - first) as f32)
    }
}

/// The rows that 16 lanes ask for, by column. They are read one by one, as not every back end can gather.
#[inline(never)]
fn rows_at<const N: usize>(rows: &[[f32; N]], index: &impl Fn(usize) -> usize) -> [[f32; 16]; N] {
    let mut columns = [[0.0; 16]; N];
    for lane in 0..16 {
        for (column, &number) in columns.iter_mut().zip(&rows[index(lane)]) {
            column[lane] = number;
        }
    }
    columns
}

#[inline(always)]
fn gather<S: Simd, const N: usize>(simd: S, columns: &[[f32; 16]; N]) -> [Floats<S>; N] {
    let mut registers = [simd.splat(0.0); N];
    for (register, column) in registers.iter_mut().zip(columns) {
        *register = simd.lanes(column);
    }
    registers
}
