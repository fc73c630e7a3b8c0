//! The pixels of an effect's textures.

use std::{collections::HashMap, io};

use emberlane::{Effect, effect::Geometry, limits::MAX_ROWS};
use emberlane_common::{AssetError, AssetPath, Assets, Code, Context, Image, Imported, Quoted, soft_disc};

use crate::{gltf::Files, include::Whole};

/// Adds an image for each texture. One that is missing or damaged gets discs on a sprite, and elsewhere changes nothing.
/// `None` comes with an error: there are too many, or not even those fit the limits.
pub(crate) fn load(
    Whole { effect, textures, .. }: Whole,
    files: &mut Files,
    context: &mut Context<'_>,
) -> Option<Imported> {
    let Context { assets, diagnostics, location, .. } = context;
    if let Some((file, span)) = textures.get(MAX_ROWS) {
        let message = format_args!("the effect has more than the limit of {MAX_ROWS} textures");
        diagnostics.about(file).error(Code::OVER_LIMIT, *span, message);
        return None;
    }
    let (mut images, grids, neutral) = (Vec::new(), grids(&effect), neutral_texels(&effect));
    for (row, (texture, (file, span))) in effect.textures.iter().zip(&textures).enumerate() {
        let mut report = diagnostics.about(file);
        let image = read_any(&texture.name, files, location.as_ref(), assets).or_else(
            |AssetError { code, cause, .. }| {
                let grid = grids.get(&row).copied().or((!neutral.contains_key(&row)).then_some((1, 1)));
                let remedy = if grid.is_some() { "drawing a disc for" } else { "drawing without" };
                let message = format_args!("{remedy} the texture {}: {cause}", Quoted(&texture.name));
                report.warn(code, *span, message);
                let Some((columns, rows)) = grid else {
                    return Ok(Image::from_pixels(1, 1, neutral[&row].into()).into_stand_in());
                };
                Image::discs(columns, rows, assets, soft_disc).map(Image::into_stand_in)
            },
        );
        let refuse = |cause: io::Error| {
            _ = report.error(Code::OVER_LIMIT, None, format_args!("cannot make a disc: {cause}"))
        };
        images.push(image.map_err(refuse).ok()?);
    }
    Some(Imported::new(effect, images))
}

/// The image that a native file at `location` means by a texture's name: a PNG, a JPEG or a WebP at that
/// path from the file's folder, or else from the asset root.
pub fn find_texture(name: &str, location: Option<&AssetPath>, assets: &mut Assets<'_>) -> io::Result<Image> {
    read(name, location, assets).map_err(|error| error.cause)
}

/// Makes the `name` of a texture of the file at `location` one that leads to the same image from `folder`. One that leads
/// nowhere stays, since the host may know it.
pub(crate) fn rebase(name: &mut String, location: &AssetPath, folder: &AssetPath, assets: &mut Assets<'_>) {
    if location.parent() != *folder
        && let Ok(found) = assets.find(name, &[location.parent(), AssetPath::default()])
    {
        let shared = folder.names().zip(found.path.names()).take_while(|(a, b)| a == b).count();
        let names = folder.names().skip(shared).map(|_| "..").chain(found.path.names().skip(shared));
        *name = Vec::from_iter(names).join("/");
    }
}

/// Like [`read`], but also finds an image that lies inside a mesh's file.
pub(crate) fn read_any(
    name: &str,
    files: &mut Files,
    location: Option<&AssetPath>,
    assets: &mut Assets<'_>,
) -> Result<Image, AssetError> {
    files.image(name, assets).unwrap_or_else(|| read(name, location, assets))
}

fn read(name: &str, location: Option<&AssetPath>, assets: &mut Assets<'_>) -> Result<Image, AssetError> {
    let folders = [location.map(AssetPath::parent).unwrap_or_default(), AssetPath::default()];
    let file = assets.find(name, &folders).map_err(AssetError::missing)?;
    Image::decode(&file.bytes, assets).map_err(AssetError::damaged)
}

/// The columns and rows into which sprites cut each texture.
fn grids(effect: &Effect) -> HashMap<usize, (u32, u32)> {
    let grids = effect.pools.iter().filter_map(|pool| match pool.draw.geometry {
        Geometry::Sprite(sprite) => Some((pool.draw.material.texture?, (sprite.columns, sprite.rows))),
        _ => None,
    });
    grids.collect()
}

/// For each texture that is no sprite's picture, the texel that does the least.
fn neutral_texels(effect: &Effect) -> HashMap<usize, [u8; 4]> {
    const WHITE: [u8; 4] = [255; 4];
    const FLAT: [u8; 4] = [128, 128, 255, 255];
    let parts = effect.meshes.iter().flat_map(|mesh| &mesh.parts).map(|part| (part.texture, WHITE));
    let of_pools = effect.pools.iter().flat_map(|pool| {
        let ([first, detail, normal_map], draw) = (pool.draw.material.textures(), &pool.draw);
        let masks = draw.material.detail.as_ref().is_some_and(|detail| detail.mask != 0.0);
        let first = first.filter(|_| matches!(draw.geometry, Geometry::Model(_) | Geometry::Ribbon(_)));
        [(first, WHITE), (detail, if masks { [255, 128, 128, 255] } else { FLAT }), (normal_map, FLAT)]
    });
    parts.chain(of_pools).filter_map(|(texture, texel)| Some((texture?, texel))).collect()
}
