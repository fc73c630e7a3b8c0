//! Structures whose bounds have been checked.

use emberlane_common::{Span, decode_text};

use crate::{
    document::Field,
    parse::{name_field, optional_name},
};

/// A run of the file's bytes. Offsets into it come from the format's layout and never from the file,
/// so reading cannot fail. Nothing need be aligned.
#[derive(Clone, Copy)]
pub(super) struct Record<'a> {
    pub bytes: &'a [u8],
    /// Where it starts in the file.
    pub start: usize,
}

impl<'a> Record<'a> {
    pub fn span(self) -> Span {
        Span::new(self.start, self.start + self.bytes.len())
    }

    pub fn part(self, offset: usize, size: usize) -> Self {
        Self { bytes: &self.bytes[offset..offset + size], start: self.start + offset }
    }

    /// A part whose place comes from the file.
    pub fn try_part(self, offset: usize, size: usize) -> Option<Self> {
        Some(Self { bytes: self.bytes.get(offset..)?.get(..size)?, start: self.start + offset })
    }

    /// Its consecutive parts of `size` bytes.
    pub fn items(self, size: usize) -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator + Clone {
        (0..self.bytes.len() / size).map(move |index| self.part(index * size, size))
    }

    pub fn u16(self, offset: usize) -> Field<u16> {
        self.array(offset).map_value(u16::from_le_bytes)
    }

    pub fn u32(self, offset: usize) -> Field<u32> {
        self.array(offset).map_value(u32::from_le_bytes)
    }

    pub fn i32(self, offset: usize) -> Field<i32> {
        self.array(offset).map_value(i32::from_le_bytes)
    }

    /// The text before the first NUL, or all `size` bytes if there is none.
    pub fn text(self, offset: usize, size: usize) -> Field<String> {
        let field = self.part(offset, size);
        let length = field.bytes.iter().position(|&byte| byte == 0).unwrap_or(size);
        Field::bare(decode_text(&field.bytes[..length]), field.span())
    }

    pub fn name(self, offset: usize, size: usize) -> Field<String> {
        let text = self.text(offset, size);
        name_field(&text, text.span)
    }

    pub fn optional_name(self, offset: usize, size: usize) -> Option<Field<String>> {
        let text = self.text(offset, size);
        optional_name(&text, text.span)
    }

    fn array<const N: usize>(self, offset: usize) -> Field<[u8; N]> {
        let field = self.part(offset, N);
        Field::bare(std::array::from_fn(|index| field.bytes[index]), field.span())
    }
}
