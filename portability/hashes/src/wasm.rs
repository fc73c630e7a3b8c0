//! The entry point for `play.mjs`.
#![expect(unsafe_code)]

use emberlane::SimdLevel;

use crate::bundle::Bundle;
use crate::report::report;

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Fills the buffer with the bundle.
    fn read_bundle(into: *mut u8);
    /// Writes to the next bundle (0), to standard output (1) or to standard error (2).
    fn write(stream: u32, bytes: *const u8, len: usize);
}

fn send(stream: u32, bytes: &[u8]) {
    // SAFETY: the host only reads, and only these bytes.
    unsafe { write(stream, bytes.as_ptr(), bytes.len()) }
}

/// Plays a bundle of `len` bytes. An error is printed, and traps.
#[unsafe(no_mangle)]
extern "C" fn play(len: usize) {
    std::panic::set_hook(Box::new(|panic| send(2, format!("{panic}\n").as_bytes())));
    let mut bytes = vec![0; len];
    // SAFETY: the host writes as many bytes as it has announced.
    unsafe { read_bundle(bytes.as_mut_ptr()) };
    let mut bundle = Bundle::from_bytes(&bytes).expect("a bundle");
    send(1, report(&mut bundle, SimdLevel::Portable).expect("effects that play").as_bytes());
    send(0, &bundle.to_bytes());
}
