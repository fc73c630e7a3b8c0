//! Gathers the few lanes of a block that have hit something into one vector.
//!
//! Answering a contact takes about a thousand instructions for a register, however few of its lanes have one.

use alloc::vec::Vec;

use crate::base::{Simd, pass};
use crate::storage::{Block, LANES, LaneSet, Table, Temp, Vector};

const MOST_COLUMNS: usize = 20;
const MOST_TEMPS: usize = 64;

/// What a sweep uses of a block.
pub(crate) struct Packing {
    /// The number of stored columns, from the first, that it may read or write.
    pub columns: usize,
    pub read: Vec<Temp>,
    pub written: Vec<Temp>,
}

impl Packing {
    /// Whether moving the `lanes` there and back costs less than the registers that it saves.
    #[inline(always)]
    pub fn pays<S: Simd>(&self, lanes: LaneSet) -> bool {
        let mut registers = 0;
        lanes.for_each_register::<S>(|_| registers += 1);
        registers >= 3
            && lanes.len() < 2 * registers
            && self.columns <= MOST_COLUMNS
            && self.read.iter().all(|temp| temp.0 < MOST_TEMPS)
    }

    /// Has `respond` work on blocks of nothing but the `lanes`, and returns those that it says have died.
    #[inline(never)]
    pub fn run<S: Simd>(
        &self,
        block: &Block<'_, S>,
        mut lanes: LaneSet,
        respond: impl Fn(&Block<'_, S>, LaneSet) -> LaneSet,
    ) -> LaneSet {
        pass!(block.simd, move || {
            let (mut columns, mut temps) = ([Vector::ZERO; MOST_COLUMNS], [Vector::ZERO; MOST_TEMPS]);
            let (mut dead, mut homes) = (LaneSet::default(), [0; LANES]);
            while !lanes.is_empty() {
                let mut count = 0;
                while count < LANES
                    && let Some(lane) = lanes.pop_below(usize::MAX)
                {
                    let ([stored, scratch], place) = (block.lane(lane), count % LANES);
                    for (column, packed) in columns[..self.columns].iter_mut().enumerate() {
                        packed.0[place] = stored.get(column);
                    }
                    for &Temp(temp) in &self.read {
                        temps[temp % MOST_TEMPS].0[place] = scratch.get(temp);
                    }
                    (homes[count], count) = (lane, count + 1);
                }
                let (stored, scratch) = (
                    &mut Table { vectors: &mut columns, stride: 1 },
                    &mut Table { vectors: &mut temps, stride: 1 },
                );
                let packed = LaneSet::first(count);
                respond(&Block::new(block.simd, stored, 0..1, scratch), packed)
                    .for_each_descending(|lane| dead.insert(homes[lane % LANES]));
                for (lane, &home) in homes[..count].iter().enumerate() {
                    let [stored, scratch] = block.lane(home);
                    for (column, packed) in columns[..self.columns].iter().enumerate() {
                        stored.set(column, packed.0[lane]);
                    }
                    for &Temp(temp) in &self.written {
                        scratch.set(temp, temps[temp].0[lane]);
                    }
                }
            }
            dead
        })
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;

    use super::*;
    use crate::base::Portable;
    use crate::storage::{Column, MAX_BLOCK_VECTORS};

    #[test]
    fn only_the_chosen_lanes_are_answered_and_each_goes_back_to_its_place() {
        let numbered = |columns: usize| -> Vec<Vector> {
            let words = Vec::from_iter((0..columns * MAX_BLOCK_VECTORS * LANES).map(|word| word as f32));
            words
                .chunks(LANES)
                .map(|lanes| bytemuck::pod_read_unaligned(bytemuck::cast_slice(lanes)))
                .collect()
        };
        let (mut columns, mut temps, stride) = (numbered(1), numbered(3), MAX_BLOCK_VECTORS);
        let (stored, scratch) =
            (&mut Table { vectors: &mut columns, stride }, &mut Table { vectors: &mut temps, stride });
        // They fill one vector and part of another.
        let (mut lanes, is_chosen) = (LaneSet::default(), |lane: usize| lane % 17 == 3);
        (0..stride * LANES).filter(|&lane| is_chosen(lane)).for_each(|lane| lanes.insert(lane));
        let packing = Packing { columns: 1, read: vec![Temp(1), Temp(2)], written: vec![Temp(2)] };
        assert!(packing.pays::<Portable>(lanes) && !packing.pays::<Portable>(LaneSet::first(100)));

        let dead = packing.run(&Block::new(Portable, stored, 0..stride, scratch), lanes, |block, lanes| {
            let dead = lanes.except(block.registers(), |i| block.load(Column(0), i).below(200.0));
            for i in block.registers() {
                block.temp(Temp(2)).set(i, -block.load(Column(0), i));
                block.column(Column(0)).set(i, block.read(Temp(1), i));
            }
            dead
        });
        for (lane, number) in (0..stride * LANES).zip((0..).map(|lane| lane as f32)) {
            let expected = if is_chosen(lane) { [384.0 + number, -number] } else { [number, 768.0 + number] };
            assert_eq!([stored.get(Column(0), lane), scratch.get(Temp(2), lane)], expected, "lane {lane}");
        }
        let mut died = Vec::new();
        dead.for_each_descending(|lane| died.push(lane));
        assert!(died.into_iter().eq((200..stride * LANES).rev().filter(|&lane| is_chosen(lane))));
    }
}
