//! Truevision TGA.

use std::error::Error;
use std::io::{self, Read};

use image::{ColorType, DynamicImage, ImageDecoder, codecs::tga::TgaDecoder};

use crate::{Assets, Image};

const HEADER_SIZE: usize = 18;
const IMAGE_TYPE: usize = 2;
const PIXEL_BITS: usize = 16;
const DESCRIPTOR: usize = 17;
const RUN_LENGTH_FLAG: u8 = 0x8;
const LONGEST_RUN: u64 = 128;

/// Decodes a TGA file, if the size in its header fits what `assets` has left.
pub fn decode_tga(bytes: &[u8], assets: &mut Assets<'_>) -> io::Result<Image> {
    let (header, data) = bytes
        .split_first_chunk::<HEADER_SIZE>()
        .ok_or_else(|| damaged("it is cut short inside its header"))?;
    let header = repaired(*header)?;
    let decoder = TgaDecoder::new(header.as_slice().chain(data)).map_err(damaged)?;
    let (width, height) = decoder.dimensions();

    let pixels = u64::from(width) * u64::from(height);
    let is_compressed = header[IMAGE_TYPE] & RUN_LENGTH_FLAG != 0;
    let least_stored = if is_compressed { pixels.div_ceil(LONGEST_RUN) } else { pixels };
    let (needed, found) = (least_stored * u64::from(header[PIXEL_BITS].div_ceil(8)), data.len() as u64);
    if found < needed {
        let message =
            format!("it is cut short: {width} x {height} pixels need {needed} bytes, and it has {found}");
        return Err(damaged(message));
    }
    let copy_bytes = if decoder.color_type() == ColorType::Rgba8 { 0 } else { decoder.total_bytes() };
    assets.reserve_decoding(width, height, copy_bytes)?;
    let pixels = DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8().into_raw();
    Ok(Image::from_pixels(width, height, pixels))
}

/// Tools fill in the count of alpha bits carelessly, so the size of a pixel alone decides.
fn repaired(mut header: [u8; HEADER_SIZE]) -> io::Result<[u8; HEADER_SIZE]> {
    const ALPHA_BITS: u8 = 0x0f;
    const MAPPED: u8 = 1;
    const COLOR: u8 = 2;
    const GREY: u8 = 3;
    match (header[IMAGE_TYPE] & !RUN_LENGTH_FLAG, header[PIXEL_BITS]) {
        (COLOR, 24 | 32) | (GREY, 8) => header[DESCRIPTOR] &= !ALPHA_BITS,
        (MAPPED | COLOR | GREY, _) => {}
        _ => return Err(damaged(format!("it is not a TGA image: its type is {}", header[IMAGE_TYPE]))),
    }
    Ok(header)
}

fn damaged(message: impl Into<Box<dyn Error + Send + Sync>>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, message)
}
