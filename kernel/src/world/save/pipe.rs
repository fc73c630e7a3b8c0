//! One description of a save's layout that serves both ways, so that writing and reading cannot part.

use alloc::{string::String, vec::Vec};

use glam::Vec3;

use super::SaveError;
use crate::base::{Pose, fold};

pub(super) type Piped = Result<(), SaveError>;

/// A writer or a reader: each method writes a value, or reads and checks it. Numbers are little-endian.
pub(super) enum Pipe<'a> {
    Out(&'a mut Vec<u8>),
    /// What is left to read.
    In(&'a [u8]),
}

macro_rules! numbers {
    ($($number:ident),*) => {$(
        pub fn $number(&mut self, value: &mut $number) -> Piped {
            let mut bytes = value.to_le_bytes();
            self.bytes(&mut bytes).map(|()| *value = $number::from_le_bytes(bytes))
        }
    )*};
}

impl<'a> Pipe<'a> {
    numbers!(u8, u16, u32, u64, f32, f64);

    pub fn bytes(&mut self, bytes: &mut [u8]) -> Piped {
        match self {
            Self::Out(out) => out.extend_from_slice(bytes),
            Self::In(_) => bytes.copy_from_slice(self.borrow(bytes.len())?),
        }
        Ok(())
    }

    pub fn words(&mut self, words: &mut [u32]) -> Piped {
        let swap = |words: &mut [u32]| words.iter_mut().for_each(|word| *word = word.to_le());
        swap(words);
        self.bytes(bytemuck::cast_slice_mut(words)).map(|()| swap(words))
    }

    /// What is left to read.
    pub fn left(&self) -> &'a [u8] {
        if let Self::In(left) = self { left } else { &[] }
    }

    /// Reads so many bytes without copying them.
    pub fn borrow(&mut self, len: usize) -> Result<&'a [u8], SaveError> {
        let (bytes, left) = self.left().split_at_checked(len).ok_or(SaveError::Invalid("length"))?;
        *self = Self::In(left);
        Ok(bytes)
    }

    pub fn text(&mut self, text: &mut String) -> Piped {
        let mut bytes = core::mem::take(text).into_bytes();
        self.list(&mut bytes, 1, Self::u8)?;
        String::from_utf8(bytes).map(|read| *text = read).map_err(|_| SaveError::Invalid("key"))
    }

    /// A list and its length. Its items take at least so many bytes each.
    pub fn list<T: Default>(
        &mut self,
        list: &mut Vec<T>,
        item_bytes: usize,
        mut each: impl FnMut(&mut Self, &mut T) -> Piped,
    ) -> Piped {
        (0..self.count(list.len(), item_bytes)?).try_for_each(|index| {
            list.extend((index == list.len()).then(T::default));
            each(self, &mut list[index])
        })
    }

    pub fn is_reading(&self) -> bool {
        matches!(self, Self::In(_))
    }

    /// Refuses what has been read, unless it `holds`.
    pub fn check(&self, what: &'static str, holds: bool) -> Piped {
        if holds || !self.is_reading() { Ok(()) } else { Err(SaveError::Invalid(what)) }
    }

    /// The length of a list whose items take at least so many bytes each.
    pub fn count(&mut self, len: usize, item_bytes: usize) -> Result<usize, SaveError> {
        let mut len = len as u32;
        self.u32(&mut len)?;
        // The bytes must be there before anyone takes memory for the items.
        let bytes = (len as usize).saturating_mul(item_bytes);
        self.check("length", bytes <= self.left().len()).map(|()| len as usize)
    }

    pub fn flags<const N: usize>(&mut self, flags: [&mut bool; N]) -> Piped {
        flags.into_iter().try_for_each(|flag| {
            let mut byte = u8::from(*flag);
            self.u8(&mut byte)?;
            *flag = byte == 1;
            self.check("flag", byte <= 1)
        })
    }

    pub fn option<T>(
        &mut self,
        value: &mut Option<T>,
        blank: T,
        each: impl FnOnce(&mut Self, &mut T) -> Piped,
    ) -> Piped {
        let mut is_some = value.is_some();
        self.flags([&mut is_some])?;
        *value = is_some.then(|| value.take().unwrap_or(blank));
        value.as_mut().map_or(Ok(()), |value| each(self, value))
    }

    pub fn index(&mut self, what: &'static str, index: &mut usize, rows: usize) -> Piped {
        *index = self.count(*index, 0)?;
        self.check(what, *index < rows)
    }

    /// Floats whose magnitude is at most `limit`.
    pub fn floats<const N: usize>(&mut self, what: &'static str, values: [&mut f32; N], limit: f32) -> Piped {
        values
            .into_iter()
            .try_for_each(|value| self.f32(value).and_then(|()| self.check(what, value.abs() <= limit)))
    }

    pub fn vector(&mut self, what: &'static str, Vec3 { x, y, z }: &mut Vec3, limit: f32) -> Piped {
        self.floats(what, [x, y, z], limit)
    }

    pub fn pose(&mut self, Pose { axes, origin }: &mut Pose) -> Piped {
        // An axis on its way from one direction to another can be as long as a diagonal of the limit.
        axes.iter_mut()
            .try_for_each(|axis| self.vector("transform", axis, 2.0 * crate::base::MAX_MAGNITUDE))?;
        self.vector("transform", origin, 2.0 * crate::base::MAX_STATE)
    }
}

/// A hash in four lanes, as one chain of multiplications would take longer than all the rest of a save.
pub(super) fn checksum(bytes: &[u8]) -> u64 {
    let (blocks, rest) = bytes.as_chunks::<32>();
    let mut lanes = [0, 1, 2, 3];
    for block in blocks {
        for (lane, &word) in lanes.iter_mut().zip(block.as_chunks().0) {
            *lane = fold(*lane, u64::from_le_bytes(word));
        }
    }
    lanes.into_iter().chain(rest.iter().map(|&byte| byte.into())).fold(bytes.len() as u64, fold)
}
