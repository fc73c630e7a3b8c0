//! A system's image.

use std::io;

use emberlane_common::{AssetError, AssetPath, Assets, Code, Context, Image, Quoted, soft_disc};

use super::asset_name;
use crate::document::System;

/// The image is opaque, and would draw as squares.
const NO_ALPHA: Code = Code::new("no-alpha");

/// The alpha in the middle of a stand-in dot that adds light. At 1, a fog of them would be all white.
const ADDITIVE_PEAK: f32 = 0.2;

/// Textures by name, with their pixels. Systems that name the same image share a row.
#[derive(Default)]
pub(crate) struct Textures(pub Vec<(String, Image)>);

impl Textures {
    /// The row for a system whose file lies in `folder`. Soft dots stand in for an image that is not
    /// named, not found or damaged. `None` comes with an error: not even those fit the limits.
    pub fn row(&mut self, system: &System, folder: &AssetPath, context: &mut Context<'_>) -> Option<usize> {
        let Context { assets, diagnostics, choices, .. } = context;
        let (texture, mut report) = (&system.texture, diagnostics.about(&system.origin.0));
        let name = &texture.name;
        if !name.is_empty() {
            let known = self.0.len();
            match self.file(name, folder, assets) {
                Ok(row) => {
                    let image = &mut self.0[row].1;
                    if row == known && is_opaque(image) {
                        if choices.brightness_as_alpha {
                            take_alpha_from_brightness(image);
                        } else {
                            let message =
                                format_args!("{} has no alpha, so it draws as squares", Quoted(name));
                            report.warn(NO_ALPHA, name.span, message).help(
                                "use its brightness as alpha, with --brightness-as-alpha or `Choices::brightness_as_alpha`",
                            );
                        }
                    }
                    return Some(row);
                }
                Err(AssetError { code, cause, .. }) => {
                    report.warn(
                        code,
                        name.span,
                        format_args!("drawing dots for the image {}: {cause}", Quoted(name)),
                    );
                }
            }
        }
        let (columns, rows) = (*texture.columns, *texture.rows);
        let (kind, peak) = if *texture.additive { ("glows", ADDITIVE_PEAK) } else { ("dots", 1.0) };
        let mut dots = || Image::discs(columns, rows, assets, |distance| peak * soft_disc(distance));
        let row = match name.is_empty() {
            true => self.row_named(&format!("builtin:{kind}-{columns}x{rows}"), dots),
            false => dots().map(|image| self.row_of((name.to_string(), image.into_stand_in()))),
        };
        let failed = |cause| {
            _ = report.error(Code::OVER_LIMIT, name.span, format_args!("cannot make an image: {cause}"))
        };
        row.map_err(failed).ok()
    }

    fn file(&mut self, name: &str, folder: &AssetPath, assets: &mut Assets<'_>) -> Result<usize, AssetError> {
        let file =
            asset_name::read(name, asset_name::TEXTURES, folder, assets).map_err(AssetError::missing)?;
        self.row_named(file.path.as_str(), || Image::decode(&file.bytes, assets)).map_err(AssetError::damaged)
    }

    /// Systems that miss the same image may cut it up differently, so only equal stand-ins share a row.
    fn row_of(&mut self, stand_in: (String, Image)) -> usize {
        self.0.iter().position(|known| *known == stand_in).unwrap_or_else(|| {
            self.0.push(stand_in);
            self.0.len() - 1
        })
    }

    fn row_named(&mut self, name: &str, make: impl FnOnce() -> io::Result<Image>) -> io::Result<usize> {
        if let Some(row) = self.0.iter().position(|(known, image)| known == name && !image.is_stand_in) {
            return Ok(row);
        }
        self.0.push((name.to_owned(), make()?));
        Ok(self.0.len() - 1)
    }
}

fn is_opaque(image: &Image) -> bool {
    image.pixels.as_chunks().0.iter().all(|&[_, _, _, alpha]| alpha == u8::MAX)
}

/// What applying a grey copy of the image as its mask does in a paint program.
fn take_alpha_from_brightness(image: &mut Image) {
    for [red, green, blue, alpha] in image.pixels.as_chunks_mut().0 {
        // Rec. 709 luma, in 256ths.
        *alpha = ((54 * u32::from(*red) + 183 * u32::from(*green) + 19 * u32::from(*blue) + 128) >> 8) as u8;
    }
}
