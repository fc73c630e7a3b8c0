//! What stands at each particle.

use emberlane::{
    effect::{
        Blend, Expr, Facing, FirstFrame, Flipbook, FrameRate, Geometry, Key, Order, Playback, Pool, Segment,
        Sprite, Texture,
    },
    glam::Vec2,
};
use emberlane_common::{Code, Context, Field, Image, Imported, Span};

use super::{chain::File, curves::repeating, look};
use crate::{
    document::{AlphaMode, Content, named, or_zero},
    references::Pictures,
};

/// What a file's particles show.
pub(super) enum Visual<'a> {
    Animation(&'a Field<String>),
    Images(&'a Field<Vec<Field<String>>>),
    /// The particles only carry another file's emitter.
    Nothing,
    /// The file names no content.
    Placeholder,
}

impl<'a> Visual<'a> {
    pub fn of(content: &'a Content) -> Self {
        match (named(&content.animation), &content.images, named(&content.nested)) {
            (Some(animation), _, _) => Self::Animation(animation),
            (None, Some(images), _) if !images.is_empty() => Self::Images(images),
            (None, _, Some(_)) => Self::Nothing,
            (None, _, None) => Self::Placeholder,
        }
    }
}

/// Sets the pool's geometry, material and flipbook, and adds its texture. `None` comes with an error.
pub(super) fn lower(
    File { document, search, .. }: &File<'_>,
    pool: &mut Pool,
    imported: &mut Imported,
    context: &mut Context<'_>,
) -> Option<()> {
    let (origin, appearance, visual) =
        (&document.origin, &document.appearance, Visual::of(&document.content));
    let (pictures, span) = match visual {
        Visual::Animation(name) => (Pictures::of_animation(name, origin, search, context), name.span),
        Visual::Images(names) => (Pictures::of_images(names, origin, search, context)?, names.span),
        Visual::Nothing => {
            pool.draw.geometry = Geometry::Hidden;
            return Some(());
        }
        Visual::Placeholder => {
            let message = "drawing discs: there is no `imageFileName`, `animFileName` or `particleFileName`";
            context.diagnostics.about(&origin.0).warn(Code::MISSING_KEY, Span::default(), message);
            (Pictures::placeholder(), Span::default())
        }
    };

    let (mut sprite, mut shift) = (Sprite::default(), Vec2::ZERO);
    sprite.facing = Facing::PlaneXy;
    if !matches!(visual, Visual::Animation(_)) {
        look::tint(appearance, &mut pool.look);
        pool.draw.material.blend = blend(or_zero(&appearance.alpha_mode));
        sprite.scroll = or_zero(&appearance.uv_velocity).map(|speed| (speed * 1000.0) as f32).into();
        shift = or_zero(&appearance.pivot).map(|pixels| pixels as f32).into();
    }
    // Sums need no order, but a hit test needs to know what is on top.
    let is_sum = matches!(pool.draw.material.blend, Blend::Additive | Blend::Subtract);
    if !is_sum || or_zero(&document.collectable) > 0 {
        pool.draw.order = Order::OldestFirst;
    }

    let (rate, start) = playback_rate(&pictures.durations);
    let mut missing = pictures.missing.clone();
    let (texture, image, cells) =
        pictures.into_texture(sprite.scroll != Vec2::ZERO, origin, span, context)?;
    if cells.is_empty() {
        sprite.extent = Vec2::new(image.width as f32, image.height as f32);
    } else {
        let flipbook = pool.look.flipbook.insert(Flipbook::new(cells.len() as u32, Playback::Loop));
        (flipbook.rate, flipbook.start) = (rate, start);
    }
    // The file moves the image right and down from the particle. The kernel wants the particle's
    // place in the image, right and up.
    sprite.pivot = Vec2::new(-shift.x, shift.y) / sprite.extent;

    (pool.draw.geometry, pool.draw.cells) = (Geometry::Sprite(sprite), cells);
    pool.draw.material.texture = Some(imported.images.len());
    missing.retain(|name| *name != texture.name);
    imported.effect.textures.push(texture);
    imported.images.push(image);
    // A list's one texture cannot have the names of all its missing images, so those get rows of their own.
    for name in missing.into_iter().take(context.limits.diagnostics) {
        imported.effect.textures.push(Texture::new(name));
        imported.images.push(Image::plain_stand_in());
    }
    Some(())
}

fn blend(mode: AlphaMode) -> Blend {
    match mode {
        AlphaMode::None => Blend::Opaque,
        AlphaMode::Normal => Blend::Alpha,
        AlphaMode::Add => Blend::Additive,
        AlphaMode::Subtract => Blend::Subtract,
    }
}

/// Plays frames of these durations. With none, each particle takes the next image and keeps it.
fn playback_rate(durations: &[f64]) -> (FrameRate, FirstFrame) {
    let rate = match durations {
        [] => return (FrameRate::PerSecond(0.0.into()), FirstFrame::InTurn),
        [first, rest @ ..] if rest.iter().all(|seconds| seconds == first) => {
            FrameRate::PerSecond(((1.0 / first) as f32).into())
        }
        _ => {
            let mut elapsed = 0.0;
            let keys = [0.0].iter().chain(durations).enumerate().map(|(frame, seconds)| {
                elapsed += seconds;
                Key::with_segment(elapsed as f32, frame as f32, Segment::Hold)
            });
            FrameRate::Played(Expr::curve(repeating(keys.collect()), Expr::age()))
        }
    };
    (rate, FirstFrame::Same)
}
