//! A host's collision worlds, good and careless.

use emberlane::{Collision, Sweeps};

/// All below this height is solid.
pub struct Floor(pub f32);

impl Collision for Floor {
    fn sweep(&self, Sweeps { from, to, radius, fraction, normal: [_, up, _], .. }: Sweeps<'_>) {
        for n in 0..fraction.len() {
            let [before, after] = [from, to].map(|point| point[1][n] - radius[n] - self.0);
            if after < 0.0 && after < before {
                (fraction[n], up[n]) = ((before / (before - after)).max(0.0), 7.0);
            }
        }
    }
}

/// Each answer is picked from junk by the bits of its sweep.
pub struct Nonsense;

impl Collision for Nonsense {
    fn sweep(&self, Sweeps { to, fraction, normal: [x, y, z], .. }: Sweeps<'_>) {
        let junk = [f32::NAN, f32::INFINITY, f32::MIN, 1e-40, 0.0, -1.0, 0.5, 1.0];
        for (column, shift) in [fraction, x, y, z].into_iter().zip([20, 23, 26, 29]) {
            for (n, value) in column.iter_mut().enumerate() {
                let bits = to.iter().fold(0, |bits, to| (bits ^ to[n].to_bits()).wrapping_mul(0x9E37_79B9));
                *value = junk[(bits >> shift) as usize % 8];
            }
        }
    }
}
