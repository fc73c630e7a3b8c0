//! DDS, with Microsoft's header or with BioWare's.

use std::io;

use emberlane_common::{Assets, Image, Quoted};

use super::{check_length, cut_short_in_header, damaged};

const MAGIC: &[u8] = b"DDS ";
const STANDARD_HEADER_SIZE: usize = 128;
const BIOWARE_HEADER_SIZE: usize = 20;
/// Pixels along each side of a compressed block.
const BLOCK_SIDE: usize = 4;
const PIXEL_SIZE: usize = 4;
const BLOCK_PITCH: usize = BLOCK_SIDE * PIXEL_SIZE;

#[derive(Clone, Copy)]
enum Compression {
    /// DXT1 for three channels, in which the transparent index is black.
    OpaqueDxt1,
    Dxt1,
    Dxt3,
    Dxt5,
    /// Grey.
    Bc4,
    /// Red and green.
    Bc5,
}

impl Compression {
    fn block_size(self) -> usize {
        match self {
            Self::OpaqueDxt1 | Self::Dxt1 | Self::Bc4 => 8,
            Self::Dxt3 | Self::Dxt5 | Self::Bc5 => 16,
        }
    }

    fn decode(self, block: &[u8]) -> [u8; BLOCK_SIDE * BLOCK_PITCH] {
        let mut pixels = [0; BLOCK_SIDE * BLOCK_PITCH];
        match self {
            Self::OpaqueDxt1 | Self::Dxt1 => bcdec_rs::bc1(block, &mut pixels, BLOCK_PITCH),
            Self::Dxt3 => bcdec_rs::bc2(block, &mut pixels, BLOCK_PITCH),
            Self::Dxt5 => bcdec_rs::bc3(block, &mut pixels, BLOCK_PITCH),
            Self::Bc4 => {
                let mut levels = [0; BLOCK_SIDE * BLOCK_SIDE];
                bcdec_rs::bc4(block, &mut levels, BLOCK_SIDE, false);
                pixels.copy_from_slice(levels.map(|grey| [grey, grey, grey, u8::MAX]).as_flattened());
            }
            Self::Bc5 => {
                let mut levels = [[0; 2]; BLOCK_SIDE * BLOCK_SIDE];
                bcdec_rs::bc5(block, levels.as_flattened_mut(), 2 * BLOCK_SIDE, false);
                pixels.copy_from_slice(levels.map(|[red, green]| [red, green, 0, u8::MAX]).as_flattened());
            }
        }
        if let Self::OpaqueDxt1 = self {
            pixels.chunks_exact_mut(PIXEL_SIZE).for_each(|pixel| pixel[3] = u8::MAX);
        }
        pixels
    }
}

struct Surface<'a> {
    width: u32,
    height: u32,
    compression: Compression,
    /// The largest level of the mip chain, and whatever follows it.
    data: &'a [u8],
}

/// Decodes the largest level of a DDS file, if its size fits what `assets` has left.
///
/// The game stores the bottom row first under either header, unlike other users of DDS.
pub fn decode_dds(bytes: &[u8], assets: &mut Assets<'_>) -> io::Result<Image> {
    let surface = if bytes.starts_with(MAGIC) { standard(bytes)? } else { bioware(bytes)? };
    let Surface { width, height, compression, data } = surface;
    let blocks_in = |pixels: u32| u64::from(pixels).div_ceil(BLOCK_SIDE as u64);
    let needed = (blocks_in(width) * blocks_in(height)).saturating_mul(compression.block_size() as u64);
    check_length(data, needed, width, height)?;
    assets.reserve_image(width, height)?;

    let pitch = width as usize * PIXEL_SIZE;
    let mut pixels = vec![0; pitch * height as usize];
    let mut blocks = data.chunks_exact(compression.block_size());
    for band in pixels.rchunks_mut(pitch * BLOCK_SIDE) {
        for (left, block) in (0..pitch).step_by(BLOCK_PITCH).zip(&mut blocks) {
            let decoded = compression.decode(block);
            let visible = BLOCK_PITCH.min(pitch - left);
            for (row, decoded_row) in band.rchunks_mut(pitch).zip(decoded.chunks(BLOCK_PITCH)) {
                row[left..][..visible].copy_from_slice(&decoded_row[..visible]);
            }
        }
    }
    Ok(Image::from_pixels(width, height, pixels))
}

fn standard(bytes: &[u8]) -> io::Result<Surface<'_>> {
    const KINDS: &str = "only DXT1, DXT3, DXT5, BC4 and BC5 are read";
    let (header, data) = bytes.split_at_checked(STANDARD_HEADER_SIZE).ok_or_else(cut_short_in_header)?;
    let compression = match &header[84..88] {
        b"DXT1" => Compression::Dxt1,
        b"DXT3" => Compression::Dxt3,
        b"DXT5" => Compression::Dxt5,
        b"ATI1" | b"BC4U" => Compression::Bc4,
        b"ATI2" | b"BC5U" => Compression::Bc5,
        [0, 0, 0, 0] => return Err(damaged(format!("it is not compressed, and {KINDS}"))),
        other => {
            let name = String::from_utf8_lossy(other);
            return Err(damaged(format!("it is {}, and {KINDS}", Quoted(&name))));
        }
    };
    Ok(Surface { width: u32_at(header, 16), height: u32_at(header, 12), compression, data })
}

fn bioware(bytes: &[u8]) -> io::Result<Surface<'_>> {
    let (header, data) = bytes.split_at_checked(BIOWARE_HEADER_SIZE).ok_or_else(cut_short_in_header)?;
    let compression = match u32_at(header, 8) {
        3 => Compression::OpaqueDxt1,
        4 => Compression::Dxt5,
        channels => {
            let message = format!(
                "it lacks the mark of a standard DDS, and a BioWare DDS has 3 or 4 channels, not {channels}"
            );
            return Err(damaged(message));
        }
    };
    Ok(Surface { width: u32_at(header, 0), height: u32_at(header, 4), compression, data })
}

fn u32_at(header: &[u8], offset: usize) -> u32 {
    u32::from_le_bytes(std::array::from_fn(|index| header[offset + index]))
}
