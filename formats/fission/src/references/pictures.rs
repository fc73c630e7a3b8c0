//! What one file's particles show, as one texture.

use std::collections::HashMap;

use emberlane::{
    effect::{Cell, Texture, Wrap},
    limits::MAX_CELLS,
};
use emberlane_common::{AssetError, Code, Context, Field, Image, Origin, Quoted, Span, soft_disc};

use super::{Search, animation, atlas, decode};

/// The side of the disc that stands in for a missing image, in pixels.
const PLACEHOLDER_PIXELS: u32 = 32;
const PLACEHOLDER_NAME: &str = "builtin:disc-32";

/// Images in an order, in which one may come more than once.
#[derive(Default)]
pub(crate) struct Pictures {
    images: Vec<Image>,
    /// The texture's name, if there is only one image.
    name: String,
    /// Indices into `images`.
    order: Vec<usize>,
    /// For an animation, the seconds that each lasts.
    pub durations: Vec<f64>,
    /// The names of the missing images of a list.
    pub missing: Vec<String>,
}

impl Pictures {
    pub fn placeholder() -> Self {
        Self::single(PLACEHOLDER_NAME, placeholder())
    }

    fn single(name: &str, image: Image) -> Self {
        let mut pictures = Self::default();
        let only = pictures.add(name, image);
        Self { order: vec![only], ..pictures }
    }

    /// The images of `imageFileName`. `None` comes with an error: there are too many.
    pub fn of_images(
        references: &Field<Vec<Field<String>>>,
        Origin(file): &Origin,
        search: &Search,
        context: &mut Context<'_>,
    ) -> Option<Self> {
        if let Some(extra) = references.get(MAX_CELLS as usize) {
            let message = format_args!("the list has more than the limit of {MAX_CELLS} images");
            context.diagnostics.about(file).error(Code::OVER_LIMIT, extra.span, message);
            return None;
        }
        let (mut pictures, mut index_of_reference, mut stand_in) = (Self::default(), HashMap::new(), None);
        for reference in references.iter() {
            let index = *index_of_reference.entry(reference.as_str()).or_insert_with(|| {
                let assets = &mut context.assets;
                match search
                    .read(reference, assets)
                    .and_then(|asset| Ok((decode(&asset, assets)?, asset.path)))
                {
                    Ok((image, path)) => pictures.add(path.as_str(), image),
                    Err(AssetError { code, cause, .. }) => {
                        let message =
                            format_args!("drawing a disc for the image {}: {cause}", Quoted(reference));
                        context.diagnostics.about(file).warn(code, reference.span, message);
                        pictures.missing.push(reference.to_string());
                        *stand_in
                            .get_or_insert_with(|| pictures.add(reference, placeholder().into_stand_in()))
                    }
                }
            });
            pictures.order.push(index);
        }
        Some(pictures)
    }

    /// The frames of `animFileName`.
    pub fn of_animation(
        reference: &Field<String>,
        Origin(file): &Origin,
        search: &Search,
        context: &mut Context<'_>,
    ) -> Self {
        match animation::load(reference, search, context) {
            Ok(frames) => {
                let (images, durations): (Vec<_>, _) =
                    frames.into_iter().map(|frame| (frame.image, frame.seconds)).unzip();
                let name = format!("frames:{}", reference.value);
                Self { order: (0..images.len()).collect(), images, name, durations, missing: Vec::new() }
            }
            Err(AssetError { code, cause, .. }) => {
                let message = format_args!("drawing a disc for the animation {}: {cause}", Quoted(reference));
                context.diagnostics.about(file).warn(code, reference.span, message);
                Self::single(reference, placeholder().into_stand_in())
            }
        }
    }

    /// The texture, with a cell for each picture unless it is a single image. `scrolls` makes each
    /// picture repeat. `None` comes with an error at `span`: the texture is past the limits.
    pub fn into_texture(
        mut self,
        scrolls: bool,
        Origin(file): &Origin,
        span: Span,
        context: &mut Context<'_>,
    ) -> Option<(Texture, Image, Vec<Cell>)> {
        if self.images.len() == 1 {
            let mut texture = Texture::new(self.name);
            texture.wrap = [if scrolls { Wrap::Repeat } else { Wrap::Clamp }; 2];
            return Some((texture, self.images.pop()?, Vec::new()));
        }
        match atlas::pack(&self.images, scrolls, &mut context.assets) {
            Ok((image, cells)) => {
                // With its folders, the effect would depend on how the host has spelt the path.
                let texture =
                    Texture::new(format!("packed:{}", file.path().file_name().unwrap_or_default().display()));
                Some((texture, image, self.order.iter().map(|&index| cells[index]).collect()))
            }
            Err(cause) => {
                let message = format_args!("cannot pack the images into one texture: {cause}");
                context.diagnostics.about(file).error(Code::OVER_LIMIT, span, message);
                None
            }
        }
    }

    fn add(&mut self, name: &str, image: Image) -> usize {
        name.clone_into(&mut self.name);
        self.images.push(image);
        self.images.len() - 1
    }
}

/// A soft white disc.
fn placeholder() -> Image {
    let from_middle = |pixel: u32| (pixel as f32 + 0.5) / PLACEHOLDER_PIXELS as f32 - 0.5;
    Image::from_fn(PLACEHOLDER_PIXELS, PLACEHOLDER_PIXELS, |x, y| {
        let (x, y) = (from_middle(x), from_middle(y));
        [255, 255, 255, (soft_disc((x * x + y * y).sqrt()) * 255.0 + 0.5) as u8]
    })
}
