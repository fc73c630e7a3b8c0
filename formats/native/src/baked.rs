//! The baked form: a header, the effect as CBOR, and a checksum.
//!
//! CBOR names every field, which is what lets a later version add some. Defaults are written too, so
//! the memory that a file asks for is in proportion to its length.

use alloc::{string::String, string::ToString, vec::Vec};
use core::fmt;

use emberlane::Effect;

use crate::VERSION;

/// The first byte is not text, and the last shows a transfer that has changed line ends.
pub(crate) const MAGIC: [u8; 8] = *b"\x89EMBERC\n";

/// Why some bytes are not a baked effect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnbakeError {
    /// They start like something else.
    NotBaked,
    /// They are of this version, which is not from 1 to [`VERSION`].
    UnknownVersion(u32),
    /// They end too soon.
    Truncated,
    /// They do not match their checksum, or go on after it.
    Damaged,
    /// They are intact, but hold no effect, for this reason.
    Malformed(String),
}

/// An effect as the bytes of an `.emberc` file. Equal effects give equal bytes on every platform.
pub fn bake(effect: &Effect) -> Vec<u8> {
    let body = minicbor_serde::to_vec(effect).expect("writing to memory cannot fail");
    let mut bytes = [&MAGIC[..], &VERSION.to_le_bytes(), &(body.len() as u64).to_le_bytes(), &body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The effect that was baked, bit for bit. It is checked for sense when it is compiled.
///
/// Any bytes are safe: time and memory are in proportion to their length. A byte can stand for an empty
/// `String`, though, so refuse a stranger's file that is larger than you expect.
pub fn unbake(bytes: &[u8]) -> Result<Effect, UnbakeError> {
    let body = body_of(bytes)?;
    let mut reader = minicbor_serde::Deserializer::new(body);
    let effect = serde::Deserialize::deserialize(&mut reader).map_err(UnbakeError::malformed)?;
    if reader.decoder().position() != body.len() {
        return Err(UnbakeError::malformed("more follows the effect"));
    }
    Ok(effect)
}

pub(crate) fn body_of(bytes: &[u8]) -> Result<&[u8], UnbakeError> {
    if bytes.iter().zip(MAGIC).any(|(&byte, expected)| byte != expected) {
        return Err(UnbakeError::NotBaked);
    }
    let mut rest = bytes.get(MAGIC.len()..).unwrap_or_default();
    // The version comes first, since a later one may lay out the rest differently.
    let version = u32::from_le_bytes(take(&mut rest)?);
    if !(1..=VERSION).contains(&version) {
        return Err(UnbakeError::UnknownVersion(version));
    }
    let length = usize::try_from(u64::from_le_bytes(take(&mut rest)?)).unwrap_or(usize::MAX);
    let body = rest.split_off(..length).ok_or(UnbakeError::Truncated)?;
    let checksum = crc32fast::hash(&bytes[..bytes.len() - rest.len()]);
    let is_intact = u32::from_le_bytes(take(&mut rest)?) == checksum && rest.is_empty();
    if is_intact { Ok(body) } else { Err(UnbakeError::Damaged) }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], UnbakeError> {
    let (taken, rest) = bytes.split_first_chunk().ok_or(UnbakeError::Truncated)?;
    *bytes = rest;
    Ok(*taken)
}

impl UnbakeError {
    /// The cause may quote the file, so it is shortened and loses its control characters.
    fn malformed(cause: impl fmt::Display) -> Self {
        const LONGEST: usize = 160;
        Self::Malformed(cause.to_string().chars().filter(|c| !c.is_control()).take(LONGEST).collect())
    }
}

impl fmt::Display for UnbakeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotBaked => f.write_str("this is not a baked effect"),
            Self::UnknownVersion(version) => {
                write!(
                    f,
                    "the file is of version {version}, and the newest that this release reads is {VERSION}"
                )
            }
            Self::Truncated => f.write_str("the baked effect is cut short"),
            Self::Damaged => {
                f.write_str("the baked effect is damaged: it does not match its length or checksum")
            }
            Self::Malformed(cause) => write!(f, "the baked effect is malformed: {cause}"),
        }
    }
}

impl core::error::Error for UnbakeError {}
