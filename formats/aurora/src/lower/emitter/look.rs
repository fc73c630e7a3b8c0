//! Size, colour, angle and frame over a particle's life.

use emberlane::{
    effect::{Expr, FirstFrame, Flipbook, FrameRate, Playback, Pool, Space},
    glam::Vec3,
};

use super::ramp::{Ramp, Stops};
use crate::{
    document::{Controller, Controller::*, Emitter, Render, Update},
    lower::fields::{ANY_NUMBER, Fields},
};

/// The `percentStart` with which exporters say that there is no middle stop.
const NO_STOPS: f32 = 255.0;
const PERCENTS: [Controller; 3] = [PercentStart, PercentMid, PercentEnd];

/// Returns the size of a particle that has come to rest.
pub(super) fn lower(
    emitter: &Emitter,
    grid: [u32; 2],
    fields: &mut Fields<'_, '_, '_>,
    pool: &mut Pool,
) -> Expr<Vec3> {
    let look = &mut pool.look;
    // A streak or a ribbon does not show its angle either, until the particle comes to rest.
    if *emitter.render != Render::AlignedToParticleDir || emitter.chunk.is_some() {
        look.spin = fields.value(ParticleRot);
    }
    let opacity =
        shows_opacity(emitter).then(|| fields.builder.non_negative(emitter.opacity, fields.model.document));
    let opacity = opacity.filter(|&opacity| opacity != 0.0).unwrap_or(1.0);

    let has_stops = *fields.rest(PercentStart) != NO_STOPS;
    let stops = &Stops::new(if has_stops { stops(fields) } else { [0.0, 0.5, 1.0].map(Expr::from) });
    let alpha = ramp([AlphaStart, AlphaMid, AlphaEnd], has_stops, fields, Fields::value);
    look.alpha = Expr::product([alpha.share(stops), opacity.into()]);

    let scale = if pool.space == Space::Local { 1.0.into() } else { Expr::birth_scale() };
    let light = if *emitter.tinted { Expr::ambient() } else { Vec3::ONE.into() };
    // A chunk has its own size and colours.
    let (sizes, color) = if emitter.chunk.is_some() {
        ([scale.clone().into(), scale.into()], light)
    } else {
        let splats = *emitter.splat && *emitter.update != Update::Lightning;
        let sizes = sizes(splats, has_stops, stops, &scale, fields);
        let color = ramp([ColorStart, ColorMid, ColorEnd], has_stops, fields, Fields::color).share(stops);
        look.flipbook = flipbook(emitter, grid, fields);
        if splats && pool.guide.is_some() {
            [SizeEnd, SizeEndY].into_iter().for_each(|end| fields.leave_unread(end));
        }
        (sizes, Expr::product([color, light]))
    };
    for (percent, _) in PERCENTS.into_iter().zip(&stops.is_used).filter(|(_, is_used)| !is_used.get()) {
        fields.leave_unread(percent);
    }
    let [flying, resting] = sizes;
    (look.size, look.color) = (flying, color.into());
    resting
}

/// The size in flight and at rest. A particle that `splats` has its first size, and then its last.
fn sizes(
    splats: bool,
    has_stops: bool,
    stops: &Stops,
    scale: &Expr,
    fields: &mut Fields<'_, '_, '_>,
) -> [Expr<Vec3>; 2] {
    let sides = [[SizeStart, SizeMid, SizeEnd], [SizeStartY, SizeMidY, SizeEndY]]
        .map(|side| ramp(side, has_stops, fields, Fields::value));
    if splats || (sides[1].first == 0.0 && sides[1].last == 0.0) {
        fields.leave_unread(SizeMidY);
    }
    if !splats {
        let size = size(&sides, scale, |side| side.length(stops));
        return [size.clone(), size];
    }
    fields.leave_unread(SizeMid);
    let held = |value: &Expr| Ramp { first: value.clone(), middle: None, last: value.clone() }.length(stops);
    [size(&sides, scale, |side| held(&side.first)), size(&sides, scale, |side| held(&side.last))]
}

/// The `length` of a width and a height, times `scale`. A height whose ends are both 0 is the width.
fn size([width, height]: &[Ramp; 2], scale: &Expr, length: impl Fn(&Ramp) -> Expr) -> Expr<Vec3> {
    let ends = [&height.first, &height.last].into_iter().filter(|&end| *end != 0.0);
    let has_height = ends.clone().map(|end| end.clone().not_equal(0.0)).reduce(|first, last| first | last);
    let height = match has_height {
        None => length(width),
        Some(_) if ends.into_iter().any(|end| end.as_constant().is_some()) => length(height),
        Some(has_height) => Expr::select(has_height, length(height), length(width)),
    };
    let [width, height] = [length(width), height].map(|side| Expr::product([side, scale.clone()]));
    if width == height { width.into() } else { Expr::vec(width, height, 1.0) }
}

/// Whether it is drawn as a streak, the only mode that reads `opacity`.
pub(super) fn shows_opacity(emitter: &Emitter) -> bool {
    *emitter.render == Render::MotionBlur && emitter.chunk.is_none() && *emitter.update != Update::Lightning
}

/// The times of the start, middle and end stops, as fractions of a life.
fn stops(fields: &mut Fields<'_, '_, '_>) -> [Expr; 3] {
    let is_out_of_100 = PERCENTS.iter().any(|&percent| *fields.span_of(percent).end() > 1.0);
    PERCENTS.map(|percent| {
        // A default is a fraction already.
        let default = fields.node.tracks.get(percent).is_none().then_some(percent.default_value()[0]);
        let fraction =
            |number| if is_out_of_100 && Some(number) != default { number / 100.0 } else { number };
        fields.converted(percent, fraction, ANY_NUMBER)
    })
}

fn ramp<'f, 'a, 'c, T>(
    [start, middle, end]: [Controller; 3],
    has_stops: bool,
    fields: &mut Fields<'f, 'a, 'c>,
    read: fn(&mut Fields<'f, 'a, 'c>, Controller) -> Expr<T>,
) -> Ramp<T> {
    let (first, last) = (read(fields, start), read(fields, end));
    Ramp { first, middle: (has_stops && fields.is_stated(middle)).then(|| read(fields, middle)), last }
}

fn flipbook(
    emitter: &Emitter,
    [columns, rows]: [u32; 2],
    fields: &mut Fields<'_, '_, '_>,
) -> Option<Flipbook> {
    let cells = columns * rows;
    if cells == 1 {
        return None;
    }
    let mut flipbook = Flipbook::new(cells, Playback::Loop);
    // The kernel would clamp these to a sprite's atlas, but an emitter without a texture has no sprite.
    [flipbook.first, flipbook.last] =
        [FrameStart, FrameEnd].map(|end| fields.converted(end, |frame| frame, 0.0..=(cells - 1) as f32));
    flipbook.rate = FrameRate::PerSecond(fields.non_negative(Fps));
    flipbook.start = if *emitter.random_frame { FirstFrame::Random } else { FirstFrame::Same };
    Some(flipbook)
}
