//! Textures: TGA, both kinds of DDS, and the TXI file that may lie beside one.
//!
//! Images come out with their top row first, however the file stores them. A model's V = 0 is their
//! bottom edge.

mod dds;
mod tga;
mod txi;

use std::{error::Error, fmt, io};

use emberlane_common::{AssetPath, Code, Image};

pub use dds::decode_dds;
pub use tga::decode_tga;
pub use txi::{Sampling, parse_txi};

/// A texture that a [`Finder`](crate::Finder) has found and decoded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// The image's file.
    pub path: AssetPath,
    /// Its pixels.
    pub image: Image,
    /// What its TXI file asks for, or else the defaults.
    pub sampling: Sampling,
}

/// Why a file that a model names cannot be used. It displays as the cause, without the name.
#[derive(Debug)]
#[non_exhaustive]
pub struct AssetError {
    /// [`Code::MISSING_ASSET`], [`Code::DAMAGED_ASSET`] or [`Code::OVER_LIMIT`].
    pub code: Code,
    /// What went wrong.
    pub cause: io::Error,
}

impl AssetError {
    /// An error with `code`, unless a limit was the cause.
    pub(crate) fn new(code: Code, cause: io::Error) -> Self {
        Self { code: code.or_over_limit(&cause), cause }
    }
}

impl fmt::Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl Error for AssetError {}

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
