//! Decoding TGA, DDS and TXI.

use std::io;

use emberlane::effect::Filter;
use emberlane_aurora::texture::{Sampling, decode_dds, decode_tga, parse_txi};
use emberlane_common::{Assets, Code, Diagnostics, Image, Limits, MemorySource, testing::found};

type Decoder = fn(&[u8], &mut Assets<'_>) -> io::Result<Image>;

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
/// A DXT colour block whose first row is red and whose others are blue.
const RED_THEN_BLUE: [u8; 8] = [0x00, 0xf8, 0x1f, 0x00, 0x00, 0x55, 0x55, 0x55];
const ALL_BLUE: [u8; 8] = [0x1f, 0, 0, 0, 0, 0, 0, 0];

pub fn tga(image_type: u8, [width, height]: [u16; 2], bits: u8, descriptor: u8, data: &[u8]) -> Vec<u8> {
    // It has an id, and garbage where a colour map would be described.
    let start = [2, 0, image_type, 0xcc, 0, 0, 0, 0xcc, 0, 0, 0, 0];
    [&start[..], &width.to_le_bytes(), &height.to_le_bytes(), &[bits, descriptor], b"id", data].concat()
}

pub fn bioware_dds([width, height]: [u32; 2], channels: u32, data: &[u8]) -> Vec<u8> {
    [[width, height, channels, data.len() as u32, 0].map(u32::to_le_bytes).as_flattened(), data].concat()
}

fn standard_dds([width, height]: [u32; 2], kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [b"DDS ", &[0; 8][..], &height.to_le_bytes(), &width.to_le_bytes(), &[0; 64], kind, &[0; 40], data]
        .concat()
}

fn decode(decoder: Decoder, bytes: &[u8]) -> io::Result<Image> {
    decoder(bytes, &mut Assets::new(&MemorySource::default(), Limits::default()))
}

#[track_caller]
fn pixels(decoder: Decoder, bytes: &[u8]) -> Vec<[u8; 4]> {
    decode(decoder, bytes).unwrap().pixels.as_chunks().0.to_vec()
}

#[test]
fn a_tga_is_bgr_with_its_bottom_row_first_unless_it_says_otherwise() {
    let red_then_blue = [0, 0, 255, 255, 0, 0];
    assert_eq!(pixels(decode_tga, &tga(2, [1, 2], 24, 0, &red_then_blue)), [BLUE, RED]);
    assert_eq!(pixels(decode_tga, &tga(2, [1, 2], 24, 0x20, &red_then_blue)), [RED, BLUE]);
}

#[test]
fn only_a_32_bit_tga_has_alpha_whatever_its_descriptor_says() {
    for alpha_bits in [0, 1, 8] {
        assert_eq!(pixels(decode_tga, &tga(2, [1, 1], 32, alpha_bits, &[1, 2, 3, 4])), [[3, 2, 1, 4]]);
        assert_eq!(pixels(decode_tga, &tga(2, [1, 1], 24, alpha_bits, &[1, 2, 3])), [[3, 2, 1, 255]]);
        assert_eq!(pixels(decode_tga, &tga(3, [1, 1], 8, alpha_bits, &[7])), [[7, 7, 7, 255]]);
    }
}

#[test]
fn runs_in_a_tga_are_expanded() {
    assert_eq!(
        pixels(decode_tga, &tga(10, [3, 1], 24, 0, &[0x81, 0, 0, 255, 0, 255, 0, 0])),
        [RED, RED, BLUE]
    );
    assert_eq!(pixels(decode_tga, &tga(11, [64, 2], 8, 0, &[0xff, 9])), [[9, 9, 9, 255]; 128]);
}

#[test]
fn both_kinds_of_dds_have_their_bottom_row_first_at_any_size() {
    let blocks = [RED_THEN_BLUE, ALL_BLUE, ALL_BLUE, RED_THEN_BLUE].concat();
    for [width, height] in [[8, 8], [5, 6], [2, 1]] {
        let is_red = |x, y_up| (x < 4 && y_up == 0) || (x >= 4 && y_up == 4);
        let expected =
            Image::from_fn(width, height, |x, y| if is_red(x, height - 1 - y) { RED } else { BLUE });
        for file in
            [bioware_dds([width, height], 3, &blocks), standard_dds([width, height], b"DXT1", &blocks)]
        {
            assert_eq!(decode(decode_dds, &file).unwrap(), expected);
        }
    }
}

#[test]
fn each_compression_has_its_own_alpha() {
    let alpha = |file: Vec<u8>| pixels(decode_dds, &file)[0][3];
    let transparent = [0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff];
    assert_eq!(alpha(standard_dds([1, 1], b"DXT1", &transparent)), 0);
    assert_eq!(alpha(bioware_dds([1, 1], 3, &transparent)), 255);

    let block = [[0x42, 0, 0, 0, 0, 0, 0, 0], ALL_BLUE].concat();
    assert_eq!(alpha(standard_dds([1, 1], b"DXT3", &block)), 0x22);
    assert_eq!(alpha(standard_dds([1, 1], b"DXT5", &block)), 0x42);
    assert_eq!(alpha(bioware_dds([1, 1], 4, &block)), 0x42);
}

#[test]
fn bc4_is_grey_and_bc5_is_red_and_green() {
    let [first, second] = [0x42, 0x99].map(|level| [level, 0, 0, 0, 0, 0, 0, 0]);
    for kind in [b"ATI1", b"BC4U"] {
        assert_eq!(pixels(decode_dds, &standard_dds([4, 4], kind, &first)), [[0x42, 0x42, 0x42, 255]; 16]);
    }
    for kind in [b"ATI2", b"BC5U"] {
        let file = standard_dds([4, 4], kind, &[first, second].concat());
        assert_eq!(pixels(decode_dds, &file), [[0x42, 0x99, 0, 255]; 16]);
    }
}

#[test]
fn every_truncation_of_an_image_is_an_error() {
    let files: [(Decoder, _); 4] = [
        (decode_tga, tga(2, [2, 2], 24, 0, &[0; 12])),
        (decode_tga, tga(10, [3, 1], 24, 0, &[0x81, 0, 0, 255, 0, 255, 0, 0])),
        (decode_dds, bioware_dds([8, 4], 4, &[0; 32])),
        (decode_dds, standard_dds([4, 8], b"DXT1", &[0; 16])),
    ];
    for (decoder, file) in files {
        assert!(decode(decoder, &file).is_ok());
        assert!((0..file.len()).all(|length| decode(decoder, &file[..length]).is_err()));
    }
}

#[test]
fn a_bad_header_is_an_error_that_names_the_cause() {
    let cases: [(Decoder, _, _); 7] = [
        (decode_tga, tga(2, [u16::MAX; 2], 32, 0, &[0; 4]), "cut short"),
        (decode_tga, tga(10, [4096; 2], 32, 0, &[0xff; 50]), "cut short"),
        (decode_tga, tga(78, [1, 1], 32, 0, &[0; 4]), "its type is 78"),
        (decode_dds, bioware_dds([u32::MAX; 2], 4, &[0; 16]), "cut short"),
        (decode_dds, bioware_dds([0, 4], 4, &[0; 16]), "0 x 4"),
        (decode_dds, bioware_dds([4, 4], 7, &[0; 16]), "not 7"),
        (decode_dds, standard_dds([4, 4], b"DX10", &[0; 16]), "`DX10`"),
    ];
    for (decoder, file, cause) in cases {
        let message = decode(decoder, &file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_txi_sets_the_sampling_and_warns_of_the_rest() {
    let mut diagnostics = Diagnostics::new(&Limits::default());
    let text = "FILTER 0\r\n# note\ndownsamplemax 0\n  blending additive\nchannelscale 2\n0.5\n1\nmipmap\nmipmap 0 filter 1";
    let sampling = parse_txi("a.txi", text.as_bytes(), &mut diagnostics);
    assert_eq!((sampling.filter, sampling.mipmaps), (Filter::Nearest, false));
    assert_eq!(
        parse_txi("b.txi", b"filter 1\nmipmap true\ndownsamplemin 1", &mut diagnostics),
        Sampling::default()
    );
    let expected = [
        (Code::NO_EFFECT, "blending"),
        (Code::NO_EFFECT, "channelscale"),
        (Code::WRONG_TYPE, "mipmap"),
        (Code::NO_EFFECT, "mipmap"),
    ];
    assert_eq!(found(&diagnostics.into_vec()), expected);
}
