//! The points of a spawn cloud.

use std::{io, slice};

use emberlane::{
    glam::{Vec2, Vec3},
    limits::{MAX_CAPACITY, MAX_MAGNITUDE},
};
use emberlane_common::{Asset, AssetError, AssetPath, Cloud, Code, Context, Image, Origin, Quoted, Span};

use super::{Search, decode, pixel, stem};

/// The least alpha of a pixel that is a point.
const OPAQUE: u8 = 128;

/// The points that the host has chosen. There are none without a cloud, or with one that cannot be
/// used, which gets a warning. `None` comes with an error.
///
/// No command asks for a cloud, so diagnostics point at the start of the file.
pub(crate) fn cloud_points(
    Origin(file): &Origin,
    search: &Search,
    context: &mut Context<'_>,
) -> Option<Vec<Vec3>> {
    let most = context.limits.values.min(MAX_CAPACITY as usize);
    let of_image = |asset: Result<Asset, AssetError>, context: &mut Context<'_>| {
        Ok(opaque_pixels(&decode(&asset?, &mut context.assets)?, most + 1))
    };
    let (label, found): (_, Result<_, AssetError>) = match context.choices.cloud.clone() {
        Some(Cloud::Points(points)) => (String::new(), Ok(points)),
        Some(Cloud::Image(path)) => {
            (format!(" {}", Quoted(&path)), of_image(search.read(&path, &mut context.assets), context))
        }
        Some(Cloud::Entity { name, folders }) => (
            format!(" of {}", Quoted(&name)),
            of_image(entity_image(&name, &folders, search, context), context),
        ),
        _ => return Some(Vec::new()),
    };

    let (mut report, start) = (context.diagnostics.about(file), Span::default());
    match found {
        Ok(points) if points.len() > most => {
            let message = format_args!("the spawn cloud{label} has more than the limit of {most} points");
            report.error(Code::OVER_LIMIT, start, message);
        }
        Ok(points) if !points.iter().all(|point| point.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all()) => {
            let message = format_args!("a point of the spawn cloud is not within ±{MAX_MAGNITUDE:e}");
            report.error(Code::OUT_OF_RANGE, start, message);
        }
        Ok(points) if points.is_empty() => {
            let message = format_args!("playing without the spawn cloud{label}: it has no points");
            report.warn(Code::NO_EFFECT, start, message);
            return Some(Vec::new());
        }
        Ok(points) => return Some(points.iter().map(|point| point.extend(0.0)).collect()),
        Err(AssetError { code, cause, .. }) => {
            report.warn(code, start, format_args!("playing without the spawn cloud{label}: {cause}"));
            return Some(Vec::new());
        }
    }
    None
}

/// The PNG named after an entity, in the level's `folders` or beside the particle file, or else the
/// one that has the particle file's own name.
fn entity_image(
    name: &str,
    folders: &[String],
    search: &Search,
    context: &mut Context<'_>,
) -> Result<Asset, AssetError> {
    let mut folders: Vec<_> = folders.iter().filter_map(|folder| AssetPath::new(folder)).collect();
    folders.push(search.own_folder.clone());
    let own_name = context.location.as_ref().and_then(|path| path.names().last());
    let mut find = |name, folders| context.assets.find(&format!("{}.png", stem(name)), folders);
    match (find(name, &folders), own_name) {
        (Err(error), Some(own_name)) if error.kind() == io::ErrorKind::NotFound => {
            find(own_name, slice::from_ref(&search.own_folder))
        }
        (found, _) => found,
    }
    .map_err(AssetError::missing)
}

/// The middles of up to `most` pixels, from the image's middle, in ascending order of RGB and then by row.
fn opaque_pixels(image: &Image, most: usize) -> Vec<Vec2> {
    let places = (0..image.height).flat_map(|y| (0..image.width).map(move |x| (x, y)));
    let mut opaque: Vec<_> = places.filter(|&(x, y)| pixel(image, x, y)[3] >= OPAQUE).take(most).collect();
    opaque.sort_by_key(|&(x, y)| u32::from_be_bytes(pixel(image, x, y)) >> 8);
    let middle = Vec2::new(image.width as f32, image.height as f32) / 2.0;
    opaque.into_iter().map(|(x, y)| Vec2::new(x as f32, y as f32) + 0.5 - middle).collect()
}
