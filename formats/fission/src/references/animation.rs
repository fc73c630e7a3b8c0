//! Finding the frames that `animFileName` stands for. Fission's own animation format is not public.

use std::io;

use emberlane_common::{AssetError, AssetPath, Assets, Code, Context, fold_name};

use super::{
    Search, decode,
    frames::{self, Frame, MOST_FRAMES},
    stem,
};

const NUMBERED_FRAME_SECONDS: f64 = 1.0 / 30.0;
const IMAGE_EXTENSIONS: [&str; 3] = ["png", "jpg", "jpeg"];

/// An animated image of this name or stem, or else numbered images with this stem, or else a still one.
pub(super) fn load(
    reference: &str,
    search: &Search,
    context: &mut Context<'_>,
) -> Result<Vec<Frame>, AssetError> {
    let (assets, stem) = (&mut context.assets, stem(reference));
    let mut still = None;
    for name in [reference.to_owned(), format!("{stem}.gif"), format!("{stem}.png")] {
        let file = match search.read(&name, assets) {
            Err(failure) if failure.code == Code::MISSING_ASSET => continue,
            file => file?,
        };
        if let Some(frames) = frames::decode(&file.bytes, assets).map_err(AssetError::damaged)? {
            return Ok(frames);
        }
        still = still.or(image::guess_format(&file.bytes).is_ok().then_some(file));
    }

    let mut places = search.folders.iter().filter_map(|folder| folder.join(stem));
    let numbered = places.find_map(|stem| numbered_images(&stem, assets));
    let images = match (numbered, still) {
        (Some(paths), _) if paths.len() > MOST_FRAMES => Err(AssetError::damaged(frames::too_many_frames())),
        (Some(paths), _) => paths
            .iter()
            .map(|path| decode(&assets.read(path).map_err(AssetError::missing)?, assets))
            .collect(),
        (None, Some(file)) => Ok(vec![decode(&file, assets)?]),
        (None, None) => {
            let cause = "no GIF, PNG or numbered images under the asset root have that name or stem";
            Err(AssetError::missing(io::Error::other(cause)))
        }
    };
    Ok(images?.into_iter().map(|image| Frame { image, seconds: NUMBERED_FRAME_SECONDS }).collect())
}

/// The images whose paths are `stem` and a number, in order of that, if there are any.
fn numbered_images(stem: &AssetPath, assets: &mut Assets<'_>) -> Option<Vec<AssetPath>> {
    let (folder, prefix) = (assets.respell(&stem.parent())?, fold_name(stem.names().last()?));
    let paths = assets.starting_with(&folder, &prefix);
    let mut numbered: Vec<_> = paths
        .into_iter()
        .filter_map(|path| Some((frame_number(&fold_name(path.names().last()?), &prefix)?, path)))
        .collect();
    numbered.sort_unstable();
    (!numbered.is_empty()).then(|| numbered.into_iter().map(|(_, path)| path).collect())
}

/// The 7 of `run7.png` or `run_007.png`, given `run`.
fn frame_number(file_name: &str, prefix: &str) -> Option<u64> {
    let (suffix, extension) = file_name.strip_prefix(prefix)?.rsplit_once('.')?;
    let digits = suffix.strip_prefix(['_', '-', '.', ' ']).unwrap_or(suffix);
    digits.parse().ok().filter(|_| IMAGE_EXTENSIONS.contains(&extension))
}
