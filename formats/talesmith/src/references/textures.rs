//! An effect's table of textures.

use std::{collections::HashMap, io};

use emberlane::{
    effect::{Cell, Filter, Texture},
    glam::Vec2,
};
use emberlane_common::{
    AssetError, AssetPath, Code, Context, Field, Image, Origin, Quoted, Report, SourceFile, decode_text, json,
};

use super::{
    Finder, built_in,
    sidecar::{Rectangle, Sidecar},
};
use crate::document::{BuiltInTexture, Guid, Renderer};

/// What one emitter shows.
#[derive(Clone, Copy)]
pub(crate) struct Picture {
    /// Index into the effect's textures.
    pub texture: usize,
    /// The part that a sprite's name picks.
    pub sprite: Option<Cell>,
}

/// Textures with their pixels. Emitters that name the same image share a row.
#[derive(Default)]
pub(crate) struct Textures {
    rows: Vec<(Texture, Image)>,
    files: HashMap<Guid, Result<(usize, Sidecar), AssetError>>,
    /// The row of each built-in image, by the missing texture that it stands in for, if any.
    row_of_built_in: HashMap<(Option<Guid>, BuiltInTexture), usize>,
}

impl Textures {
    pub fn into_tables(self) -> (Vec<Texture>, Vec<Image>) {
        self.rows.into_iter().unzip()
    }

    /// The renderer's picture. Its built-in image stands in for a file that is missing or damaged.
    pub fn picture(
        &mut self,
        renderer: &Renderer,
        origin: &Origin,
        finder: &mut Finder,
        context: &mut Context<'_>,
    ) -> Picture {
        let Self { rows, files, .. } = self;
        let file = renderer.texture.map(|guid| {
            let file = files.entry(guid).or_insert_with(|| {
                let (texture, image, sidecar) = load(guid, finder, context)?;
                rows.push((texture, image));
                Ok((rows.len() - 1, sidecar))
            });
            (guid, &*file)
        });
        let report = &mut context.diagnostics.about(&origin.0);
        let name = renderer.sprite.as_deref().filter(|name| !name.is_empty());
        let name = name.map(|name| renderer.sprite.with(name));
        match (file, name) {
            (Some((_, Ok((texture, sidecar)))), _) => {
                let sprite = name.and_then(|name| sprite(name, sidecar, &rows[*texture].1, report));
                return Picture { texture: *texture, sprite };
            }
            (Some((guid, Err(AssetError { code, cause, .. }))), _) => {
                let message = format_args!("drawing `builtInTexture` for the texture `{guid}`: {cause}");
                report.warn(*code, renderer.texture.span, message);
            }
            (None, Some(name)) => {
                _ = report.warn(Code::NO_EFFECT, name.span, "`sprite` has no effect without a `texture`")
            }
            (None, None) => {}
        }
        Picture { texture: self.built_in(*renderer.texture, *renderer.built_in_texture), sprite: None }
    }

    fn built_in(&mut self, missing: Option<Guid>, kind: BuiltInTexture) -> usize {
        *self.row_of_built_in.entry((missing, kind)).or_insert_with(|| {
            let (mut texture, mut image) = built_in::draw(kind);
            if let Some(guid) = missing {
                (texture.name, image.is_stand_in) = (guid.to_string(), true);
            }
            self.rows.push((texture, image));
            self.rows.len() - 1
        })
    }
}

fn load(
    guid: Guid,
    finder: &mut Finder,
    context: &mut Context<'_>,
) -> Result<(Texture, Image, Sidecar), AssetError> {
    let assets = &mut context.assets;
    let file = finder.read(guid, assets).map_err(AssetError::missing)?;
    let mut image = Image::decode(&file.bytes, assets).map_err(AssetError::damaged)?;
    let sidecar = read_sidecar(guid, &file.path, finder, context).map_err(AssetError::missing)?;
    if sidecar.premultiplied {
        unpremultiply(&mut image);
    }
    let mut texture = Texture::new(file.path.as_str());
    texture.filter = sidecar.filter;
    // Smaller copies would blur pixel art, and mix a sprite with its neighbours.
    texture.mipmaps = sidecar.filter == Filter::Linear && !sidecar.is_atlas();
    Ok((texture, image, sidecar))
}

fn read_sidecar(
    guid: Guid,
    image: &AssetPath,
    finder: &mut Finder,
    context: &mut Context<'_>,
) -> io::Result<Sidecar> {
    let path = finder.sidecar(guid, &context.assets)?;
    let bytes = context.assets.read(&path).and_then(|file| context.assets.admit_text(file))?.bytes;
    let json = json::parse_quietly(&bytes, &context.limits)
        .ok_or_else(|| io::Error::other("its sidecar is not valid JSON"))?;
    let file = SourceFile::with_text(context.assets.source().display_path(&path), decode_text(&bytes));
    let name = image.names().last().unwrap_or_default();
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    Ok(Sidecar::read(&json, stem, &mut context.diagnostics.about(&file)))
}

/// From premultiplied alpha to straight.
fn unpremultiply(image: &mut Image) {
    for [colors @ .., alpha] in image.pixels.as_chunks_mut::<4>().0 {
        let alpha = u32::from(*alpha).max(1);
        *colors = colors.map(|level| ((u32::from(level) * 255 + alpha / 2) / alpha).min(255) as u8);
    }
}

fn sprite(name: Field<&str>, sidecar: &Sidecar, image: &Image, report: &mut Report<'_>) -> Option<Cell> {
    let rectangle = sidecar.sprite(&name, image);
    let cell = rectangle.and_then(|rectangle| clip(rectangle, image));
    if cell.is_none() {
        let fault =
            if rectangle.is_some() { "covers none of the texture" } else { "is not a sprite of the texture" };
        let message = format_args!("{} {fault}; drawing the whole image", Quoted(&name));
        let warning = report.warn(Code::UNKNOWN_VALUE, name.span, message);
        if rectangle.is_none() && !sidecar.slices.is_empty() {
            warning.suggest(&name, &sidecar.slices.iter().map(|slice| slice.0.as_str()).collect::<Vec<_>>());
        }
    }
    cell
}

/// The part of a rectangle that lies on the image, if any does.
fn clip([left, top, width, height]: Rectangle, image: &Image) -> Option<Cell> {
    let corner = |x: f64, y: f64| {
        let share = |pixels: f64, side: u32| (pixels / f64::from(side)).clamp(0.0, 1.0) as f32;
        Vec2::new(share(x, image.width), share(y, image.height))
    };
    let origin = corner(left, top);
    let size = corner(left + width, top + height) - origin;
    (size.x > 0.0 && size.y > 0.0).then(|| Cell::new(origin, size))
}
