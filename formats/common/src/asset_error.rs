//! Why a file that an effect refers to cannot be used.

use std::{error::Error, fmt, io};

use crate::Code;

/// A cause, with the code of the warning that it calls for. It displays as the cause.
#[derive(Debug)]
#[non_exhaustive]
pub struct AssetError {
    /// The kind of diagnostic.
    pub code: Code,
    /// What went wrong.
    pub cause: io::Error,
}

impl AssetError {
    /// An error with `code`, or with [`Code::OVER_LIMIT`] if a limit was the cause.
    pub fn new(code: Code, cause: io::Error) -> Self {
        Self { code: code.or_over_limit(&cause), cause }
    }

    /// The file cannot be found or read.
    pub fn missing(cause: io::Error) -> Self {
        Self::new(Code::MISSING_ASSET, cause)
    }

    /// The file cannot be decoded.
    pub fn damaged(cause: io::Error) -> Self {
        Self::new(Code::DAMAGED_ASSET, cause)
    }
}

impl fmt::Display for AssetError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.cause.fmt(f)
    }
}

impl Error for AssetError {}
