//! Randomness without a stream. A particle's id is a hash of its instance's seed and its serial
//! number, or of its parent's id; each of its random values is a function of that id and a
//! [`Channel`]. So no thread, lane or neighbour can change a draw, and a value can be recomputed
//! where storing it would cost a column.

use super::{Floats, Interval, Ints, Simd, Vec3s};

/// 2³² ÷ φ: successive multiples are spread evenly.
pub(crate) const GOLDEN: u32 = 0x9E37_79B9;

/// The multipliers of Chris Wellons's `lowbias32`, a bijection on 32 bits.
pub(crate) const MIX: [u32; 2] = [0x7FEB_352D, 0x846C_A68B];

/// What a random value is for. The values of one particle are independent of each other.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Channel {
    // The first three are recomputed in every step.
    Size,
    Angle,
    Spin,
    Life,
    Speed,
    Tilt,
    Azimuth,
    ShapeA,
    ShapeB,
    ShapeC,
    ShapeD,
    Frame,
    Stagger,
    Spread,
    VelocityX,
    VelocityY,
    VelocityZ,
    ScatterA,
    ScatterB,
    Growth,
    Height,
    HeightGrowth,
    Tint,
}

impl Channel {
    /// Channel n is step n of a congruential generator that starts at the id. The multiplier is
    /// from Steele and Vigna, "Computationally easy, spectrally good multipliers" (2021).
    pub const fn multiplier(self) -> u32 {
        match self {
            // Angle and spin take lower bits of the id than decide the size, which needs only a shift.
            Self::Angle => 1 << 10,
            Self::Spin => 1 << 20,
            _ => 0x915F_77F5_u32.wrapping_pow(self as u32),
        }
    }

    /// The channel of a named draw, and what an id is rehashed with for it. Stored effects depend on these names.
    pub fn named(name: &str) -> (Self, Option<u32>) {
        use Channel::*;
        #[rustfmt::skip]
        const NAMES: [(&str, Channel); 20] = [
            ("size", Size), ("growth", Growth), ("height", Height), ("height_growth", HeightGrowth), ("angle", Angle),
            ("spin", Spin), ("tint", Tint), ("life", Life), ("speed", Speed), ("x", VelocityX), ("y", VelocityY),
            ("z", VelocityZ), ("spread", Spread), ("scatter_a", ScatterA), ("scatter_b", ScatterB), ("tilt", Tilt),
            ("azimuth", Azimuth), ("along", ShapeA), ("frame", Frame), ("direction", Tilt),
        ];
        let known = |name| NAMES.iter().find(|known| known.0 == name).map(|known| known.1);
        let numbered =
            name.rsplit_once('_').and_then(|(stem, number)| Some((known(stem)?, number.parse().ok()?)));
        match (known(name), numbered) {
            (Some(channel), _) => (channel, None),
            (_, Some((channel, number))) => (channel, Some(GOLDEN.wrapping_mul(number))),
            _ => (Size, Some(name.bytes().fold(GOLDEN, |hash, byte| mix(hash ^ u32::from(byte))))),
        }
    }
}

pub(crate) fn mix(mut x: u32) -> u32 {
    x = (x ^ (x >> 16)).wrapping_mul(MIX[0]);
    x = (x ^ (x >> 15)).wrapping_mul(MIX[1]);
    x ^ (x >> 16)
}

/// Adds a word to a 64-bit hash, with the finaliser of SplitMix64. Fingerprints and saves depend on it.
#[inline]
pub(crate) fn fold(hash: u64, word: u64) -> u64 {
    let mut x = (hash ^ word).wrapping_add(0x9E37_79B9_7F4A_7C15);
    x = (x ^ (x >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    x ^ (x >> 31)
}

/// [`mix`] in each lane.
#[inline(always)]
pub(crate) fn mix_lanes<S: Simd>(mut x: Ints<S>) -> Ints<S> {
    x = (x ^ (x >> 16)) * MIX[0];
    x = (x ^ (x >> 15)) * MIX[1];
    x ^ (x >> 16)
}

/// Ids before mixing: `first`, `first + stride`, and so on. The stride is odd, so none repeats.
#[derive(Clone, Copy, Default)]
pub(crate) struct IdSequence {
    first: u32,
    stride: u32,
}

impl IdSequence {
    /// The ids of one pool of one instance, to be indexed by serial number.
    pub fn of_pool(seed: u64, pool: usize) -> Self {
        let first = mix(mix(seed as u32 ^ GOLDEN).wrapping_add((seed >> 32) as u32) ^ mix(pool as u32));
        Self { first, stride: mix(first ^ (seed >> 32) as u32) | 1 }
    }

    /// The ids of the children that one link gives one particle.
    pub fn of_children(parent: u32, link: usize) -> Self {
        Self { first: mix(parent ^ mix(link as u32 + 1)), stride: GOLDEN }
    }

    /// An unrelated sequence for each `number`.
    pub fn branch(self, number: u32) -> Self {
        Self { first: mix(self.first ^ mix(number.wrapping_add(GOLDEN))), ..self }
    }

    /// The sequence's own draw, uniform from 0 to below 1.
    pub fn draw(self) -> f32 {
        unit(self.first)
    }

    /// An id whose draw on the first channel is the sequence's own.
    pub fn id(self) -> u32 {
        self.first
    }

    /// Whether a chance of `probability` comes up for this sequence.
    pub fn passes(self, probability: f32) -> bool {
        self.draw() < probability
    }

    /// Writes the ids numbered `from`, `from + 1`, and so on.
    #[inline(always)]
    pub fn write(self, from: u32, ids: &mut [u32]) {
        for (n, id) in ids.iter_mut().enumerate() {
            *id = self.nth(from.wrapping_add(n as u32));
        }
    }

    /// The id numbered `n`, and the stride to each later one.
    pub fn starting_at(self, n: u32) -> (u32, u32) {
        (self.nth(n), self.stride)
    }

    #[inline(always)]
    fn nth(self, n: u32) -> u32 {
        self.first.wrapping_add(n.wrapping_mul(self.stride))
    }
}

/// Scales 24 bits, which a float holds exactly, to below 1.
const UNIT: f32 = 1.0 / (1 << 24) as f32;

/// Random bits as a number from 0 to below 1.
pub(crate) fn unit(bits: u32) -> f32 {
    (bits >> 8) as f32 * UNIT
}

/// A particle's draw on a channel, uniform from 0 to below 1.
#[inline(always)]
pub(crate) fn uniform<S: Simd>(id: Ints<S>, channel: Channel) -> Floats<S> {
    chance(id * channel.multiplier())
}

/// [`unit()`] in each lane.
#[inline(always)]
pub(crate) fn chance<S: Simd>(bits: Ints<S>) -> Floats<S> {
    (bits >> 8).to_floats() * UNIT
}

/// Scales 32 bits, read as signed, to within ±½.
pub(crate) const SIGNED_SCALE: f32 = UNIT / 256.0;

/// A particle's draw on a channel, uniform over the interval to within rounding at its ends.
#[inline(always)]
pub(crate) fn within<S: Simd>(Interval { min, max }: Interval, id: Ints<S>, channel: Channel) -> Floats<S> {
    // Read as signed, the bits are centred on 0 and need no shift.
    (id * channel.multiplier()).to_floats() * ((max - min) * SIGNED_SCALE) + (min + max) * 0.5
}

/// A particle's draw of a point, uniform in a box.
#[inline(always)]
pub(crate) fn within_box<S: Simd>(
    [x, y, z]: [Interval; 3],
    id: Ints<S>,
    [a, b, c]: [Channel; 3],
) -> Vec3s<S> {
    Vec3s::new(within(x, id, a), within(y, id, b), within(z, id, c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_channels_is_independent() {
        use Channel::*;
        const SIDE: usize = 32;
        const SAMPLES: u32 = 50 * (SIDE * SIDE) as u32;
        #[rustfmt::skip]
        let channels = [
            Life, Speed, Tilt, Azimuth, ShapeA, ShapeB, ShapeC, ShapeD, Size, Angle, Spin, Frame, Stagger, Spread,
            VelocityX, VelocityY, VelocityZ, ScatterA, ScatterB, Growth, Height, HeightGrowth, Tint,
        ];
        let ids = IdSequence::of_pool(1, 0);
        for (index, a) in channels.iter().enumerate() {
            for b in &channels[..index] {
                let mut counts = [[0.0_f32; SIDE]; SIDE];
                for id in (0..SAMPLES).map(|serial| mix(ids.nth(serial))) {
                    let [row, column] = [a, b].map(|channel| id.wrapping_mul(channel.multiplier()) >> 27);
                    counts[row as usize][column as usize] += 1.0;
                }
                let chi_squared: f32 = counts.iter().flatten().map(|n| (n - 50.0) * (n - 50.0) / 50.0).sum();
                // 1023 degrees of freedom, so the deviation is 45.
                assert!((800.0..1250.0).contains(&chi_squared), "{a:?} and {b:?}: {chi_squared}");
            }
        }
    }
}
