//! The effect's image: the file beside it, or else the one within it, or else a soft disc.

use std::borrow::Cow;
use std::io::{self, Read};

use base64::Engine as _;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use emberlane::effect::Texture;
use emberlane_common::{AssetError, AssetPath, Assets, Code, Context, Image, Limits, Quoted, soft_disc};
use flate2::read::{GzDecoder, ZlibDecoder};

use crate::document::{Document, Embedded, Engine};

/// Base64 as the engines read it, with or without its padding.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

pub(super) struct Picture {
    pub texture: Texture,
    pub image: Image,
    /// Whether the engine multiplies its colours by its alpha as it loads it.
    pub is_premultiplied: bool,
}

/// `None` comes with an error: not even a disc fits the limits.
pub(super) fn find(document: &Document, context: &mut Context<'_>) -> Option<Picture> {
    let Context { assets, diagnostics, location, limits, .. } = context;
    let (Document { texture_name, texture_data, engine, .. }, file) = (document, &document.origin.0);
    let (name, mut report) =
        (texture_name.rsplit(['/', '\\']).next().unwrap_or_default(), diagnostics.about(file));

    let mut failures = Vec::new();
    if !name.is_empty() {
        let folder = location.as_ref().map(AssetPath::parent).unwrap_or_default();
        let found = assets.find(name, &[folder]).map_err(AssetError::missing);
        match found.and_then(|file| decode(file.path.as_str(), &file.bytes, *engine, assets)) {
            Ok(picture) => return Some(picture),
            Err(error) => failures.push((format!("the image {}", Quoted(name)), texture_name.span, error)),
        }
    }
    let mut picture = None;
    if !matches!(&**texture_data, Embedded::Base64(text) if text.is_empty()) {
        // Editors name the image whether or not they write it out.
        failures.retain(|(.., error)| error.code != Code::MISSING_ASSET);
        // Many files give unlike images one name, and a host may keep textures by their names.
        let own_name =
            location.as_ref().map_or_else(|| file.path().to_string_lossy(), |path| path.as_str().into());
        let bytes = unpack(texture_data, limits).map_err(AssetError::damaged);
        match bytes.and_then(|bytes| decode(&format!("{own_name}#texture"), &bytes, *engine, assets)) {
            Ok(embedded) => picture = Some(embedded),
            Err(error) => failures.push(("the embedded image".into(), texture_data.span, error)),
        }
    } else if name.is_empty() {
        report.warn(Code::MISSING_KEY, texture_name.span, "drawing a soft disc, since the file has no image");
    }
    let instead = if picture.is_some() { "the embedded image" } else { "a soft disc" };
    for (image, span, error) in failures {
        report.warn(error.code, span, format_args!("drawing {instead} for {image}: {error}"));
    }
    picture.or_else(|| {
        let failed =
            |cause| _ = report.error(Code::OVER_LIMIT, None, format_args!("cannot make an image: {cause}"));
        let disc = Image::discs(1, 1, assets, soft_disc).map_err(failed).ok()?;
        let (name, image) =
            if name.is_empty() { ("builtin:disc", disc) } else { (name, disc.into_stand_in()) };
        Some(Picture { texture: Texture::new(name), image, is_premultiplied: true })
    })
}

fn decode(name: &str, bytes: &[u8], engine: Engine, assets: &mut Assets<'_>) -> Result<Picture, AssetError> {
    /// The place of a PNG's colour type, and the type that has grey and alpha.
    const COLOR_TYPE: (usize, u8) = (25, 4);
    let image = Image::decode_with_tiff(bytes, assets).map_err(AssetError::damaged)?;
    let is_grey = bytes.starts_with(b"\x89PNG") && bytes.get(COLOR_TYPE.0) == Some(&COLOR_TYPE.1);
    Ok(Picture {
        texture: Texture::new(name),
        image,
        is_premultiplied: !(is_grey && engine == Engine::Cocos),
    })
}

/// The image's file, which may have been packed with gzip or zlib.
fn unpack<'a>(data: &'a Embedded, limits: &Limits) -> io::Result<Cow<'a, [u8]>> {
    let packed: Cow<'_, [u8]> = match data {
        Embedded::Bytes(bytes) => bytes.into(),
        Embedded::Base64(text) => {
            let digits = Vec::from_iter(text.bytes().filter(|byte| !byte.is_ascii_whitespace()));
            BASE64
                .decode(digits)
                .map_err(|error| io::Error::other(format!("it is not base64: {error}")))?
                .into()
        }
    };
    let reader: Box<dyn Read> = match *packed {
        [0x1f, 0x8b, ..] => Box::new(GzDecoder::new(&*packed)),
        // A zlib header names deflate, and is a multiple of 31.
        [method, flags, ..] if method & 0x8f == 8 && u16::from_be_bytes([method, flags]) % 31 == 0 => {
            Box::new(ZlibDecoder::new(&*packed))
        }
        _ => return Ok(packed),
    };
    let (limit, mut bytes) = (limits.file_bytes.min(limits.asset_bytes), Vec::new());
    if reader.take(limit.saturating_add(1)).read_to_end(&mut bytes)? as u64 > limit {
        let message = format!("it unpacks to more than the limit of {limit} bytes");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes.into())
}
