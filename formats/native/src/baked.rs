//! The baked form: a header, the effect as CBOR, and a checksum.
//!
//! CBOR names every field, which is what lets a later version add some. Defaults are written too, so
//! the memory that a file asks for is in proportion to its length.

use alloc::{string::String, string::ToString, vec::Vec};
use core::fmt;

use emberlane::Effect;
use minicbor::{Decoder, data::Type};
use serde::Deserialize;

use crate::v1;

/// The version of the baked form that this release writes. It reads all from 1 up to this one.
pub const BAKED_VERSION: u32 = 4;
/// The last version of the baked form that holds version 1 of the model.
const LAST_OF_V1: u32 = 2;

/// The first byte is not text, and the last shows a transfer that has changed line ends.
pub(crate) const MAGIC: [u8; 8] = *b"\x89EMBERC\n";

/// The defaults of the loader's `file_bytes` and `values`.
const FILE_BYTES: u64 = 64 << 20;
const VALUES: usize = 500_000;
/// A value is a point or a key, which is one item and the four numbers of its vector.
const ITEMS_PER_VALUE: usize = 5;

/// Why some bytes are not a baked effect.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UnbakeError {
    /// The bytes do not start like a baked effect.
    NotBaked,
    /// The file is of this version, which is not from 1 to [`BAKED_VERSION`].
    UnknownVersion(u32),
    /// The file ends too soon.
    Truncated,
    /// The file does not match its checksum, or goes on after it.
    Damaged,
    /// The file is intact, but holds no effect, for this reason.
    Malformed(String),
    /// The file has more bytes than this limit.
    TooLong(u64),
    /// The file's lists have more items than this limit.
    TooManyItems(usize),
}

/// An effect as the bytes of an `.emberc` file. Equal effects give equal bytes on every platform.
pub fn bake(effect: &Effect) -> Vec<u8> {
    let body = minicbor_serde::to_vec(effect).expect("writing to memory cannot fail");
    let mut bytes =
        [&MAGIC[..], &BAKED_VERSION.to_le_bytes(), &(body.len() as u64).to_le_bytes(), &body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The effect that was baked, bit for bit, or one of an earlier model in the present one. It is checked for sense
/// when it is compiled.
///
/// Any bytes are safe. As in a load with the default limits, there may be 64 MiB of them, with 2,500,000
/// items in their lists.
pub fn unbake(bytes: &[u8]) -> Result<Effect, UnbakeError> {
    unbake_within(bytes, FILE_BYTES, VALUES)
}

/// Like [`unbake`], for a file of at most `file_bytes`, whose lists have at most five items for each of `values`.
pub fn unbake_within(bytes: &[u8], file_bytes: u64, values: usize) -> Result<Effect, UnbakeError> {
    if bytes.len() as u64 > file_bytes {
        return Err(UnbakeError::TooLong(file_bytes));
    }
    let ((version, body), most_items) = (body_of(bytes)?, values.saturating_mul(ITEMS_PER_VALUE));
    if list_items(body) > most_items {
        return Err(UnbakeError::TooManyItems(most_items));
    }
    let mut reader = minicbor_serde::Deserializer::new(body);
    let effect = match version {
        ..=LAST_OF_V1 => v1::Effect::deserialize(&mut reader).map(v1::Effect::upgrade),
        _ => Effect::deserialize(&mut reader),
    };
    let effect = effect.map_err(UnbakeError::malformed)?;
    if reader.decoder().position() != body.len() {
        return Err(UnbakeError::malformed("more follows the effect"));
    }
    Ok(effect)
}

/// The most memory that an effect from these bytes and its program hold in lists, in bytes.
#[cfg(feature = "text")]
pub(crate) fn list_bytes(bytes: &[u8]) -> u64 {
    /// Two copies of a short text.
    const ITEM_BYTES: u64 = 80;
    (list_items(body_of(bytes).unwrap_or_default().1) as u64).saturating_mul(ITEM_BYTES)
}

/// Counts the items in all lists before anything is allocated, since each may take one byte in the file
/// and dozens in memory. It stops at malformed CBOR, where deserializing fails too.
fn list_items(body: &[u8]) -> usize {
    let (mut decoder, mut items) = (Decoder::new(body), 0_usize);
    loop {
        let length = decoder.datatype().and_then(|kind| match kind {
            Type::Array | Type::ArrayIndef => decoder.array(),
            Type::Map | Type::MapIndef => decoder.map().map(|_| Some(0)),
            Type::Tag => decoder.tag().map(|_| Some(0)),
            _ => decoder.skip().map(|()| Some(0)),
        });
        let Ok(length) = length else { return items };
        // Each item takes a byte at least, which also bounds a list that does not state its length.
        let bytes_left = (body.len() - decoder.position()) as u64;
        items = items.saturating_add(length.unwrap_or(u64::MAX).min(bytes_left) as usize);
    }
}

/// A file's version and its CBOR.
fn body_of(bytes: &[u8]) -> Result<(u32, &[u8]), UnbakeError> {
    if bytes.iter().zip(MAGIC).any(|(&byte, expected)| byte != expected) {
        return Err(UnbakeError::NotBaked);
    }
    let mut rest = bytes.get(MAGIC.len()..).unwrap_or_default();
    // The version comes first, since a later one may lay out the rest differently.
    let version = u32::from_le_bytes(take(&mut rest)?);
    if !(1..=BAKED_VERSION).contains(&version) {
        return Err(UnbakeError::UnknownVersion(version));
    }
    let length = usize::try_from(u64::from_le_bytes(take(&mut rest)?)).unwrap_or(usize::MAX);
    let body = rest.split_off(..length).ok_or(UnbakeError::Truncated)?;
    let checksum = crc32fast::hash(&bytes[..bytes.len() - rest.len()]);
    let is_intact = u32::from_le_bytes(take(&mut rest)?) == checksum && rest.is_empty();
    if is_intact { Ok((version, body)) } else { Err(UnbakeError::Damaged) }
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
                    "the file is of version {version}, and the newest that this release reads is {BAKED_VERSION}"
                )
            }
            Self::Truncated => f.write_str("the baked effect is cut short"),
            Self::Damaged => {
                f.write_str("the baked effect is damaged: it does not match its length or checksum")
            }
            Self::Malformed(cause) => write!(f, "the baked effect is malformed: {cause}"),
            Self::TooLong(most) => write!(f, "the baked effect has more than the limit of {most} bytes"),
            Self::TooManyItems(most) => write!(f, "its lists have more than the limit of {most} items"),
        }
    }
}

impl core::error::Error for UnbakeError {}
