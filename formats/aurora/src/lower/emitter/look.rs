//! Size, colour, angle and frame over a particle's life.

use emberlane::effect::{Curve, FirstFrame, Flipbook, Look, Pace, Playback, Ramp, Ramps, Value};

use crate::{
    document::{Controller, Controller::*, Emitter, Render, Update},
    lower::fields::{ANY_NUMBER, Fields},
};

/// The `percentStart` with which exporters say that there is no middle stop.
const NO_STOPS: f32 = 255.0;

pub(super) fn lower(emitter: &Emitter, grid: [u32; 2], fields: &mut Fields<'_, '_, '_>) -> Look {
    let mut look = Look::default();
    look.takes_scale = true;
    look.takes_ambient = *emitter.tinted;
    // A streak or a ribbon does not show its angle either, until the particle comes to rest.
    if *emitter.render != Render::AlignedToParticleDir || emitter.chunk.is_some() {
        look.turn_rate = fields.value(ParticleRot);
    }

    if shows_opacity(emitter) {
        let opacity = fields.builder.non_negative(emitter.opacity, fields.model.document);
        look.alpha = Curve::constant(if opacity == 0.0 { 1.0 } else { opacity });
    }

    let has_stops = *fields.rest(PercentStart) != NO_STOPS;
    let mut ramps = Ramps::default();
    if has_stops {
        ramps.stops = stops(fields);
    }
    ramps.color[3] = ramp([AlphaStart, AlphaMid, AlphaEnd], has_stops, fields);
    // A chunk has its own size and colours.
    if emitter.chunk.is_none() {
        ramps.width = ramp([SizeStart, SizeMid, SizeEnd], has_stops, fields);
        ramps.height = ramp([SizeStartY, SizeMidY, SizeEndY], has_stops, fields);
        ramps.color[..3].copy_from_slice(&color_ramps(has_stops, fields));
        look.flipbook = flipbook(emitter, grid, fields);
    }
    look.ramps = Some(ramps);
    look
}

/// Whether it is drawn as a streak, the only mode that reads `opacity`.
pub(super) fn shows_opacity(emitter: &Emitter) -> bool {
    *emitter.render == Render::MotionBlur && emitter.chunk.is_none() && *emitter.update != Update::Lightning
}

/// The times of the start, middle and end stops, as fractions of a life.
fn stops(fields: &mut Fields<'_, '_, '_>) -> [Value; 3] {
    let percents = [PercentStart, PercentMid, PercentEnd];
    let is_out_of_100 = percents.iter().any(|&percent| *fields.span_of(percent).end() > 1.0);
    percents.map(|percent| {
        // A default is a fraction already.
        let default = fields.node.tracks.get(percent).is_none().then_some(percent.default_value()[0]);
        let fraction =
            |number| if is_out_of_100 && Some(number) != default { number / 100.0 } else { number };
        fields.converted(percent, fraction, ANY_NUMBER)
    })
}

fn ramp([start, middle, end]: [Controller; 3], has_stops: bool, fields: &mut Fields<'_, '_, '_>) -> Ramp {
    let mut ramp = Ramp::new(fields.value(start), fields.value(end));
    ramp.middle = (has_stops && fields.is_stated(middle)).then(|| fields.value(middle));
    ramp
}

fn color_ramps(has_stops: bool, fields: &mut Fields<'_, '_, '_>) -> [Ramp; 3] {
    let (start, end) = (fields.color(ColorStart), fields.color(ColorEnd));
    let middle = (has_stops && fields.is_stated(ColorMid)).then(|| fields.color(ColorMid));
    [0, 1, 2].map(|channel| {
        let mut ramp = Ramp::new(start[channel], end[channel]);
        ramp.middle = middle.map(|middle| middle[channel]);
        ramp
    })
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
    flipbook.pace = Pace::PerSecond(fields.non_negative(Fps));
    flipbook.start = if *emitter.random_frame { FirstFrame::Random } else { FirstFrame::Same };
    Some(flipbook)
}
