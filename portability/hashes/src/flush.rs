//! The CPU's mode in which denormal floats count as zero, which many engines set.
#![allow(unsafe_code)]

use std::hint::black_box;

use crate::Result;

/// Sets the mode for this thread, and makes sure that it holds for both results and inputs.
pub fn flush_denormals() -> Result<()> {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: it reads four bytes that are ours, and sets FTZ and DAZ with exceptions still masked. The
    // compiler assumes that nothing flushes, as it does in those engines; surviving that is what is checked.
    unsafe {
        let control: u32 = 0x1F80 | 1 << 15 | 1 << 6;
        std::arch::asm!("ldmxcsr [{}]", in(reg) &raw const control, options(nostack, readonly));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: likewise for FZ. The register's other bits keep their default of 0.
    unsafe {
        std::arch::asm!("msr fpcr, {}", in(reg) 1_u64 << 24, options(nostack));
    }
    let (normal, denormal) = (black_box(f32::MIN_POSITIVE), black_box(f32::from_bits(1 << 20)));
    match [normal * black_box(0.5), denormal * black_box(1e10)].map(|product| black_box(product).to_bits()) {
        [0, 0] => Ok(()),
        _ => Err("this CPU does not flush denormals when it is told to".into()),
    }
}
