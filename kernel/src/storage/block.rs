//! What an operation sees: a few hundred particles, as registers.

use core::cell::Cell;
use core::ops::Range;

use super::{Column, LANES, Table, Temp, Vector};
use crate::base::{Floats, Ints, Mask, Simd, Vec3s, prefetch};

/// The most vectors in a block: few enough that it stays in L1 from the first operation to the last.
pub(crate) const MAX_BLOCK_VECTORS: usize = 24;

/// The vectors in a job's scratch memory: 40 KiB. Very many columns or inputs make blocks shorter.
pub(crate) const SCRATCH_VECTORS: usize = 640;
/// How far ahead to prefetch: two blocks. At one, the lines are still on their way when they are needed.
pub(crate) const PREFETCH_VECTORS: usize = 2 * MAX_BLOCK_VECTORS;

/// A range of a table's vectors, with scratch columns of the same length.
///
/// The lanes are `Cell`s, so an operation can hold any columns at once without `unsafe`. Some lanes hold no
/// live particle; operations work on them too, and nothing reads the result.
pub(crate) struct Block<'a, S: Simd> {
    pub simd: S,
    registers: usize,
    /// Bytes back from a lane to the one that it prefetches.
    lead: i32,
    stored: Cells<'a, S>,
    scratch: Cells<'a, S>,
}

struct Cells<'a, S: Simd> {
    cells: &'a [Cell<S::Stored>],
    stride: usize,
}

impl<'a, S: Simd> Cells<'a, S> {
    #[inline(always)]
    fn new(table: &'a mut Table<'_>, first_vector: usize) -> Self {
        let registers = bytemuck::cast_slice_mut(&mut table.vectors[first_vector..]);
        Self {
            cells: Cell::from_mut(registers).as_slice_of_cells(),
            stride: table.stride * (LANES / S::WIDTH),
        }
    }
}

impl<'a, S: Simd> Block<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        stored: &'a mut Table<'_>,
        vectors: Range<usize>,
        scratch: &'a mut Table<'_>,
    ) -> Self {
        Self {
            simd,
            registers: vectors.len() * (LANES / S::WIDTH),
            lead: 0,
            stored: Cells::new(stored, vectors.start),
            scratch: Cells::new(scratch, 0),
        }
    }

    /// This block, set to prefetch the lanes so many `vectors` before its own.
    #[inline(always)]
    pub fn leading(self, vectors: usize) -> Self {
        Self { lead: (vectors * size_of::<Vector>()) as i32, ..self }
    }

    /// The indices to loop over. They run backward, as the blocks do, so that each column is one
    /// unbroken stream for the CPU's prefetcher.
    #[inline(always)]
    pub fn registers(&self) -> impl Iterator<Item = usize> + use<S> {
        // Given `(0..n).rev()`, LLVM keeps a moving pointer for every column and runs out of
        // registers. It cannot see through a byte that wraps, so it keeps one index for all.
        let (count, mut index) = (self.registers, self.registers as u8);
        core::iter::from_fn(
            #[inline(always)]
            move || {
                index = index.wrapping_sub(1);
                (usize::from(index) < count).then_some(usize::from(index))
            },
        )
    }

    /// The registers that hold any of these lanes.
    #[inline(always)]
    pub fn registers_of(&self, lanes: &Range<usize>) -> Range<usize> {
        lanes.start / S::WIDTH..lanes.end.div_ceil(S::WIDTH).min(self.registers)
    }

    /// One column of `table`. Cutting all to one length lets the compiler drop the loops' bounds checks.
    #[inline(always)]
    fn lanes(&self, table: &Cells<'a, S>, index: usize) -> Lanes<'a, S> {
        Lanes {
            simd: self.simd,
            lead: self.lead,
            cells: &table.cells[index * table.stride..][..self.registers],
        }
    }

    #[inline(always)]
    pub fn column(&self, column: Column) -> Lanes<'a, S> {
        self.lanes(&self.stored, column.0)
    }

    #[inline(always)]
    pub fn temp(&self, temp: Temp) -> Lanes<'a, S> {
        self.lanes(&self.scratch, temp.0)
    }

    /// One register of all the scratch columns.
    #[inline(always)]
    pub fn row(&self, register: usize) -> Row<'a, S> {
        Row(
            Lanes { simd: self.simd, lead: self.lead, cells: &self.scratch.cells[register..] },
            self.scratch.stride,
        )
    }

    #[inline(always)]
    pub fn read(&self, temp: Temp, register: usize) -> Floats<S> {
        self.row(register).read(temp)
    }

    /// One register of a stored column, with one bounds check.
    #[inline(always)]
    pub fn load(&self, column: Column, register: usize) -> Floats<S> {
        Lanes { simd: self.simd, lead: self.lead, cells: self.stored.cells }
            .get(column.0 * self.stored.stride + register)
    }

    /// One lane of all the stored columns, and of all the scratch ones.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> [Lane<'a, S>; 2] {
        let (register, lane) = (lane / S::WIDTH, lane % S::WIDTH);
        let of = |table: &Cells<'a, S>| Lane { cells: &table.cells[register..], stride: table.stride, lane };
        [of(&self.stored), of(&self.scratch)]
    }

    #[inline(always)]
    pub fn read3(&self, temps: [Temp; 3], register: usize) -> Vec3s<S> {
        self.row(register).read3(temps)
    }

    #[inline(always)]
    pub fn column3(&self, [x, y, z]: [Column; 3]) -> Lanes3<'a, S> {
        Lanes3 { x: self.column(x), y: self.column(y), z: self.column(z) }
    }

    #[inline(always)]
    pub fn temp3(&self, [x, y, z]: [Temp; 3]) -> Lanes3<'a, S> {
        Lanes3 { x: self.temp(x), y: self.temp(y), z: self.temp(z) }
    }
}

/// One register of a block's scratch columns, and the distance between two of them. In a loop that picks columns as it
/// goes, a read takes one bounds check where [`Block::temp`] takes three.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a, S: Simd>(Lanes<'a, S>, usize);

impl<S: Simd> Row<'_, S> {
    #[inline(always)]
    pub fn read(self, temp: Temp) -> Floats<S> {
        self.0.get(temp.0 * self.1)
    }

    #[inline(always)]
    pub fn read3(self, [x, y, z]: [Temp; 3]) -> Vec3s<S> {
        Vec3s::new(self.read(x), self.read(y), self.read(z))
    }
}

/// One lane of some columns, indexed by column.
pub(crate) struct Lane<'a, S: Simd> {
    cells: &'a [Cell<S::Stored>],
    stride: usize,
    lane: usize,
}

impl<S: Simd> Lane<'_, S> {
    #[inline(always)]
    pub fn get(&self, column: usize) -> u32 {
        S::lane(&self.cells[column * self.stride], self.lane).to_bits()
    }

    #[inline(always)]
    pub fn set(&self, column: usize, bits: u32) {
        S::set_lane(&self.cells[column * self.stride], self.lane, f32::from_bits(bits));
    }
}

/// One column of a block, indexed by register.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a, S: Simd> {
    simd: S,
    lead: i32,
    cells: &'a [Cell<S::Stored>],
}

impl<S: Simd> Lanes<'_, S> {
    #[inline(always)]
    pub fn get(self, register: usize) -> Floats<S> {
        Floats::new(self.simd, self.simd.load(self.cells[register].get()))
    }

    #[inline(always)]
    pub fn set(self, register: usize, value: Floats<S>) {
        self.cells[register].set(self.simd.store(value.register));
    }

    /// Starts to fetch the lanes that two blocks later will be in this register's place.
    ///
    /// Each pass does this for a few columns, so memory stays busy while the passes compute.
    #[inline(always)]
    pub fn prefetch(self, register: usize) {
        // In 32 bits, so that LLVM works it out once for all columns and keeps no second pointer for each.
        let offset = ((register * size_of::<S::Stored>()) as i32).wrapping_sub(self.lead);
        prefetch::far(self.cells.as_ptr().wrapping_byte_offset(offset as isize));
    }

    /// Brings the next block's lanes from L2 into L1, for a pass that leaves that path idle.
    #[inline(always)]
    pub fn prefetch_near(self, register: usize) {
        // Narrow registers make the arithmetic slow enough for L2, and would ask for each line twice.
        if S::WIDTH == LANES {
            let lanes = self.cells.as_ptr().wrapping_add(register);
            prefetch::near(lanes.wrapping_byte_sub(MAX_BLOCK_VECTORS * size_of::<Vector>()));
        }
    }

    /// Sets the lanes in `mask`, and leaves the others as they are.
    #[inline(always)]
    pub fn set_where(self, register: usize, mask: Mask<S>, value: Floats<S>) {
        self.set(register, mask.select(value, self.get(register)));
    }

    #[inline(always)]
    pub fn get_ints(self, register: usize) -> Ints<S> {
        self.get(register).to_bits()
    }

    #[inline(always)]
    pub fn set_ints(self, register: usize, value: Ints<S>) {
        self.set(register, Floats::from_bits(value));
    }
}

/// Three columns that hold a vector.
#[derive(Clone, Copy)]
pub(crate) struct Lanes3<'a, S: Simd> {
    pub x: Lanes<'a, S>,
    pub y: Lanes<'a, S>,
    pub z: Lanes<'a, S>,
}

impl<S: Simd> Lanes3<'_, S> {
    #[inline(always)]
    pub fn get(self, register: usize) -> Vec3s<S> {
        Vec3s::new(self.x.get(register), self.y.get(register), self.z.get(register))
    }

    #[inline(always)]
    pub fn set(self, register: usize, value: Vec3s<S>) {
        self.x.set(register, value.x);
        self.y.set(register, value.y);
        self.z.set(register, value.z);
    }

    #[inline(always)]
    pub fn prefetch(self, register: usize) {
        self.x.prefetch(register);
        self.y.prefetch(register);
        self.z.prefetch(register);
    }

    /// Sets the lanes in `mask`, and leaves the others as they are.
    #[inline(always)]
    pub fn set_where(self, register: usize, mask: Mask<S>, value: Vec3s<S>) {
        self.set(register, Vec3s::select(mask, value, self.get(register)));
    }
}
