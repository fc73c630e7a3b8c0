//! Textures: TGA, both kinds of DDS, and the TXI file that may lie beside one.
//!
//! Images come out with their top row first, however the file stores them. A model's V = 0 is their
//! bottom edge.

mod dds;
mod txi;

use std::{error::Error, io};

pub use dds::decode_dds;
pub use emberlane_common::decode_tga;
pub use txi::{Sampling, parse_txi};

fn damaged(message: impl Into<Box<dyn Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}

fn cut_short_in_header() -> io::Error {
    damaged("it is cut short inside its header")
}

/// Refuses a file that is too short for its stated size, before any memory is taken for it.
fn check_length(data: &[u8], needed: u64, width: u32, height: u32) -> io::Result<()> {
    if (data.len() as u64) < needed {
        let found = data.len();
        let message =
            format!("it is cut short: {width} x {height} pixels need {needed} bytes, and it has {found}");
        return Err(damaged(message));
    }
    Ok(())
}
