//! Images and their settings. Each input goes to every decoder.

use emberlane_formats::aurora::texture::{decode_dds, decode_tga, parse_txi};
use emberlane_formats::common::{Assets, Diagnostics};
use emberlane_formats::{Image, Limits, MemorySource, load_from};

use crate::bundle::options;
use crate::files::assert_presentable;

pub fn check(input: &[u8]) -> bool {
    let (options, no_files) = (options(), MemorySource::default());
    let mut images: Vec<_> = [decode_tga, decode_dds, Image::decode_with_tiff]
        .into_iter()
        .filter_map(|decode| decode(input, &mut Assets::new(&no_files, options.limits)).ok())
        .collect();
    let mut is_used = !images.is_empty();

    if input.starts_with(b"GIF") || input.starts_with(b"\x89PNG") {
        // The decoders of animations are private to this importer.
        let files = no_files.with("a.txt", "animFileName = frames;").with("frames", input);
        let loaded = load_from(&files, "a.txt", &options);
        let (found, diagnostics) =
            loaded.map_or_else(|error| (Vec::new(), error.diagnostics), |it| (it.images, it.diagnostics));
        diagnostics.iter().for_each(assert_presentable);
        images.extend(found);
    } else if !is_used {
        let mut diagnostics = Diagnostics::new(&options.limits);
        is_used = parse_txi("a.txi", input, &mut diagnostics) != Default::default();
        diagnostics.into_vec().iter().for_each(assert_presentable);
    }
    images.iter().for_each(|image| assert_whole(image, &options.limits));
    is_used
}

/// It has all of its pixels, and no more than the limits allow.
pub fn assert_whole(image: &Image, limits: &Limits) {
    let pixels = u64::from(image.width) * u64::from(image.height);
    assert!((1..=limits.image_pixels).contains(&pixels), "{image:?}");
    assert_eq!(image.pixels.len() as u64, 4 * pixels, "{image:?}");
}
