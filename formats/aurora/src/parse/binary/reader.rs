//! Following pointers that cannot be trusted.

use emberlane_common::{Code, Span};

use super::record::Record;
use crate::{
    document::Field,
    parse::checks::{Checks, Parsed},
};

const FILE_HEADER_SIZE: usize = 12;
const NO_RAW_DATA: u32 = u32::MAX;
/// A sound file has each byte read about once. This leaves room for one that shares some data, and
/// stops one that points at the same bytes over and over.
const MOST_READS_OF_A_BYTE: usize = 4;

/// The two blocks of a binary model.
pub(super) struct Reader<'a> {
    pub checks: Checks<'a>,
    model: Record<'a>,
    raw: Record<'a>,
    reads_left: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], mut checks: Checks<'a>) -> Parsed<Self> {
        let file = Record { bytes, start: 0 };
        let length = bytes.len();
        let Some(header) = file.try_part(0, FILE_HEADER_SIZE) else {
            let message = format_args!("the file is cut short: it ends at byte {length}, inside its header");
            return Err(checks.fail(Code::SYNTAX, file.span(), message));
        };
        if is_kotor(file) {
            let message = "this is a KotOR model, which is another format: only Neverwinter Nights' are read";
            return Err(checks.fail(Code::UNKNOWN_FORMAT, header.span(), message));
        }
        let mut block = |start: usize, size: Field<u32>, what| {
            file.try_part(start, *size as usize).ok_or_else(|| {
                let end = start as u64 + u64::from(*size);
                let message = format_args!(
                    "the file is cut short: it ends at byte {length}, and its {what} at byte {end}"
                );
                checks.fail(Code::SYNTAX, size.span, message)
            })
        };
        let model = block(FILE_HEADER_SIZE, header.u32(4), "model data")?;
        let raw = block(model.span().end, header.u32(8), "raw data")?;
        Ok(Self { checks, model, raw, reads_left: length.saturating_mul(MOST_READS_OF_A_BYTE) })
    }

    /// The structure of `size` bytes at `pointer` in the model data.
    pub fn record(&mut self, pointer: Field<u32>, size: usize, what: &str) -> Parsed<Record<'a>> {
        let record = self.locate(self.model, pointer, size as u64, what)?;
        self.count_reads(size, pointer.span)?;
        Ok(record)
    }

    /// All the items of the array whose pointer and count are at `offset` in `owner`.
    pub fn array(
        &mut self,
        owner: Record<'_>,
        offset: usize,
        item_size: usize,
        what: &str,
    ) -> Parsed<Record<'a>> {
        self.items(self.model, owner.u32(offset), *owner.u32(offset + 4), item_size, what)
    }

    /// The `count` items at `pointer` in the raw data, or none for the pointer that means none.
    pub fn raw_array(
        &mut self,
        pointer: Field<u32>,
        count: u16,
        item_size: usize,
        what: &str,
    ) -> Parsed<Record<'a>> {
        let count = if *pointer == NO_RAW_DATA { 0 } else { count.into() };
        self.items(self.raw, pointer, count, item_size, what)
    }

    /// Notes that `bytes` are about to be read, which keeps the work linear in the size of the file.
    pub fn count_reads(&mut self, bytes: usize, span: Span) -> Parsed {
        self.reads_left = self.reads_left.checked_sub(bytes).ok_or_else(|| {
            let message = "the model's structures overlap: they add up to several times the size of the file";
            self.checks.fail(Code::SYNTAX, span, message)
        })?;
        Ok(())
    }

    /// The number at `offset`, or 0 with a warning if it is not finite.
    pub fn float(&mut self, record: Record<'_>, offset: usize) -> Field<f32> {
        let number = record.u32(offset).map_value(f32::from_bits);
        if number.is_finite() {
            return number;
        }
        let message = format_args!("{} is not a finite number; using 0", *number);
        self.checks.report.warn(Code::REPAIRED, number.span, message);
        Field::bare(0.0, number.span)
    }

    pub fn floats<const N: usize>(&mut self, record: Record<'_>, offset: usize) -> [f32; N] {
        std::array::from_fn(|index| *self.float(record, offset + 4 * index))
    }

    fn items(
        &mut self,
        block: Record<'a>,
        pointer: Field<u32>,
        count: u32,
        item_size: usize,
        what: &str,
    ) -> Parsed<Record<'a>> {
        // The pointer of an empty array may be garbage.
        if count == 0 {
            return Ok(block.part(0, 0));
        }
        let items = self.locate(block, pointer, u64::from(count) * item_size as u64, what)?;
        self.count_reads(items.bytes.len(), pointer.span)?;
        Ok(items)
    }

    fn locate(
        &mut self,
        block: Record<'a>,
        pointer: Field<u32>,
        size: u64,
        what: &str,
    ) -> Parsed<Record<'a>> {
        usize::try_from(size).ok().and_then(|size| block.try_part(*pointer as usize, size)).ok_or_else(|| {
            let (offset, available) = (*pointer, block.bytes.len());
            let message =
                format_args!("{what} would take {size} bytes from offset {offset} in a block of {available}");
            self.checks.fail(Code::SYNTAX, pointer.span, message)
        })
    }
}

/// Knights of the Old Republic has the same file header, but keeps the raw data in a separate `.mdx` file.
fn is_kotor(file: Record<'_>) -> bool {
    /// The code address that starts the model data in each of the two games. It tells when there is no raw data.
    const ADDRESSES: [u32; 2] = [0x0041_3670, 0x0041_6310];
    file.try_part(0, FILE_HEADER_SIZE + 4).is_some_and(|start| {
        *start.u32(4) as usize == file.bytes.len() - FILE_HEADER_SIZE
            && (*start.u32(8) > 0 || ADDRESSES.contains(&start.u32(FILE_HEADER_SIZE)))
    })
}
