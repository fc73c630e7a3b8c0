//! [`Scalar`]s as an operand.

use super::Scalar;
use crate::offload::{Live, Writer};

impl Scalar {
    /// Those that vary are read from `lane` of their columns.
    pub fn write<const N: usize>(scalars: [Self; N], lane: usize, out: &mut Writer) -> &mut Writer {
        let mut constants = [0.0; N];
        for (offset, scalar) in scalars.into_iter().enumerate() {
            match scalar {
                Self::Constant(number) => constants[offset] = number,
                Self::Column(temp) => _ = out.patch(offset, Live::Input(temp, lane)),
            }
        }
        out.numbers(&constants)
    }
}
