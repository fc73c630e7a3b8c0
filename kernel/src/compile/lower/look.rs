//! The look: size, angle, colour and flipbook frame.

use alloc::{boxed::Box, vec, vec::Vec};

use glam::Vec3;

use super::Lowering;
use crate::base::{Channel, Interval, MAX_CELLS, MAX_STATE, Pass};
use crate::compile::{Clocks, Val, Values};
use crate::effect::{
    ColorSpace, Expiry, FirstFrame, Geometry, Guide, Key, Pace, Ramp, Ramps, Space, Stretch, Value,
};
use crate::ops::{
    ColorRamp, CompiledCurve, FlipbookFrame, Function, FusedLook, Input, Instruction, LookColumns, Op,
    Operand, Rescale,
};
use crate::storage::{Attribute, ColorColumns, Column, Layout};

/// Up to this speed a stretched particle is drawn as it is.
const RESTING_SPEED: f32 = 1e-4;
/// Below this, fewer than 25 of a byte's levels would be left and steps would show.
const DIMMEST_PACKED: f32 = 0.1;

/// What the draw columns are to hold.
#[derive(Clone, Copy, PartialEq)]
struct Outputs<'a> {
    width: Val<'a>,
    /// With `None` it is the width.
    height: Option<Val<'a>>,
    angle: Val<'a>,
    color: [Val<'a>; 4],
}

impl Lowering<'_> {
    pub(super) fn look(&mut self) -> Vec<Instruction> {
        let (pool, look, graph) = (self.pool, &self.pool.look, &Values::new());
        let (id, mut clocks) = (graph.column(Column::ID), graph.clocks(graph.column(Column::AGE)));
        if let Some(Guide::Bolt(_)) = pool.guide {
            let number = graph.column(self.attribute(Attribute::Number));
            clocks.life_fraction =
                graph.call(Function::BoltFraction, [number, graph.input(Input::KeptCount)]);
        }
        let side = |size, growth, curve, [size_draw, growth_draw]: [Channel; 2]| {
            let grown =
                graph.random(id, size, size_draw) + graph.random(id, growth, growth_draw) * clocks.age;
            grown.with(Function::Limit, MAX_STATE) * clocks.curve(curve)
        };
        let width = |growth| side(look.size, growth, &look.size_curve, [Channel::Size, Channel::Growth]);
        let spun = graph.random(id, look.angle, Channel::Angle)
            + graph.random(id, look.spin, Channel::Spin) * clocks.age;
        let heading = look.align_to_velocity.then(|| graph.column(self.attribute(Attribute::Heading)));
        let (heading, [r, g, b]) = (heading.unwrap_or(graph.constant(0.0)), clocks.gradient(&look.color));

        // What the fused loop computes. If all else folds away, it takes the place of the graph.
        let usual = Outputs {
            width: width(Interval::ZERO),
            height: None,
            angle: spun + heading,
            color: [r, g, b, clocks.curve(&look.alpha)],
        };
        let mut outputs = Outputs {
            width: width(look.growth),
            height: look
                .height
                .as_ref()
                .map(|it| side(it.size, it.growth, &it.curve, [Channel::Height, Channel::HeightGrowth])),
            angle: spun + clocks.curve(&look.angle_curve) + heading,
            ..usual
        };
        if let Some(ramps) = &look.ramps {
            apply_ramps(ramps, clocks.life_fraction, &mut outputs);
        }
        self.apply_state(graph, &mut outputs);
        for (channel, value) in outputs.color.iter_mut().enumerate() {
            let light =
                if look.takes_ambient && channel < 3 { graph.ambient(channel) } else { graph.constant(1.0) };
            let [from, to] = look.tints.map(|tint| graph.constant(tint[channel]) * light);
            *value = *value * graph.call(Function::Lerp, [from, to, graph.chance(Channel::Tint)]);
        }

        let is_packed = self.fits_bytes(outputs.color, outputs.color[..3] == usual.color[..3]);
        let layout = &mut self.layout;
        layout.height = outputs.height.map(|_| layout.add());
        layout.angle = (outputs.angle.as_constant() != Some(0.0)).then(|| layout.add());
        layout.color =
            if is_packed { ColorColumns::Rgba8(layout.add()) } else { ColorColumns::Float(layout.add()) };

        // The fused loop divides the age by the life, and does not clamp that.
        let stays_within_life = pool.expiry == Expiry::Die
            && !matches!(pool.shared_life, Some(Value::Parameter(_) | Value::Constant(0.0)))
            && !matches!(pool.guide, Some(Guide::Bolt(_)))
            && pool.custom.is_empty();
        self.list(Pass::Look, |this| {
            if outputs == usual && stays_within_life {
                this.fused_look(clocks)
            } else {
                this.store(outputs)
            }
            this.flipbook();
        })
    }

    /// Takes in what particles keep or have: a scale and a turn from their births, and their velocity.
    fn apply_state<'a>(&mut self, graph: &'a Values<'a>, outputs: &mut Outputs<'a>) {
        let (look, is_placed) = (&self.pool.look, self.pool.space != Space::Local);
        if look.takes_scale && is_placed {
            let scale = graph.column(self.attribute(Attribute::Scale));
            (outputs.width, outputs.height) =
                (outputs.width * scale, outputs.height.map(|height| height * scale));
        }
        if look.align_to_launch || (look.takes_angle && is_placed) || self.layout.turn().is_some() {
            outputs.angle = outputs.angle + graph.column(self.attribute(Attribute::Turn));
        }
        let Some(Stretch { base, per_speed }) = look.stretch else { return };
        let drift = self.seen_drift();
        let [x, y] = [0, 1].map(|axis| {
            let drift = drift.map_or(graph.constant(0.0), |drift| graph.column(drift[axis]));
            (graph.column(Column::VELOCITY[axis]) + drift).with(Function::Limit, MAX_STATE)
        });
        let speed = graph.call(Function::Length, [x, y]);
        let if_moving = |then, otherwise| {
            graph.call(Function::IfBelow, [graph.constant(RESTING_SPEED), speed, then, otherwise])
        };
        let factor = speed.with(Function::Mul, per_speed).with(Function::Add, base);
        outputs.height = outputs.height.or(Some(outputs.width));
        outputs.width = if_moving(outputs.width * factor, outputs.width);
        outputs.angle = if_moving(graph.call(Function::Angle, [x, y]), graph.constant(0.0));
    }

    /// Whether a byte for each channel can hold a colour without clipping or visible steps. One that `is_gradient` has
    /// the red, green and blue of the look's curve.
    fn fits_bytes(&self, color: [Val<'_>; 4], is_gradient: bool) -> bool {
        // A linear colour spends few levels on the dark end, where the eye is sharpest.
        let is_bright =
            |key: &Key<Vec3>| key.value.max_element() == 0.0 || key.value.max_element() >= DIMMEST_PACKED;
        let is_smooth = self.effect.color_space == ColorSpace::Srgb
            || (is_gradient && self.pool.look.color.keys.iter().all(is_bright));
        let ranges = color.map(Val::range);
        !self.role.float_colors
            && is_smooth
            && ranges[3].max >= DIMMEST_PACKED
            && ranges.iter().all(|range| range.min >= -1e-4 && range.max <= 1.0 + 1e-4)
    }

    fn fused_look(&mut self, clocks: Clocks<'_>) {
        let (look, &Layout { size, angle, color, .. }) = (&self.pool.look, &self.layout);
        let rescale = if let ColorColumns::Rgba8(_) = color { Rescale::BYTE } else { Rescale::NONE };
        let times =
            [clocks.time_of(&look.size_curve), clocks.time_of(&look.color), clocks.time_of(&look.alpha)];
        let fused = FusedLook {
            size: look.size,
            angle: look.angle,
            spin: look.spin,
            size_curve: CompiledCurve::new(&look.size_curve, Rescale::NONE),
            rgb: CompiledCurve::new(&look.color, rescale),
            alpha: CompiledCurve::new(&look.alpha, rescale),
            clocks: times.map(|time| (time != clocks.life_fraction).then(|| self.operand(time))),
            columns: LookColumns { size, angle, heading: self.layout.heading(), color },
        };
        self.push(Op::Look(Box::new(fused)));
    }

    fn store(&mut self, Outputs { width, height, angle, color }: Outputs<'_>) {
        let (layout, largest) = (&self.layout, self.role.largest_size);
        let mut stores = vec![(width.with(Function::Limit, largest), layout.size)];
        stores.extend(height.map(|height| height.with(Function::Limit, largest)).zip(layout.height));
        stores.extend(Some(angle.with(Function::Limit, MAX_STATE)).zip(layout.angle));
        let ramp = color_ramp(color);
        match layout.color {
            ColorColumns::Rgba8(_) if ramp.is_some() => {}
            ColorColumns::Rgba8(packed) => stores.push((width.graph.call(Function::Pack, color), packed)),
            ColorColumns::Float(columns) => {
                stores.extend(color.map(|it| it.then(Function::Snap)).into_iter().zip(columns))
            }
        }
        let mut outputs =
            Vec::from_iter(stores.into_iter().map(|(value, column)| (value, Some(Operand::Column(column)))));
        let (ColorColumns::Rgba8(packed), Some((ends, share))) = (layout.color, ramp) else {
            self.emit(&outputs);
            return;
        };
        outputs.push((share, None));
        let share = self.emit(&outputs)[outputs.len() - 1];
        self.push(Op::ColorRamp(ColorRamp { ends, share, packed }));
    }

    fn flipbook(&mut self) {
        let (Some(flipbook), draw, graph) = (&self.pool.look.flipbook, &self.pool.draw, &Values::new())
        else {
            return;
        };
        let number =
            if flipbook.start == FirstFrame::InTurn { self.attribute(Attribute::Number) } else { Column::ID };
        if flipbook.first == 0.0 && flipbook.last == 0.0 {
            return;
        }
        let (frame, clocks) = (self.layout.add(), graph.clocks(graph.column(Column::AGE)));
        let cells = match draw.geometry {
            Geometry::Sprite(sprite) if draw.cells.is_empty() => sprite.columns * sprite.rows,
            Geometry::Sprite(_) => draw.cells.len() as u32,
            Geometry::Model(_) | Geometry::Hidden => MAX_CELLS,
        };
        let pace = match flipbook.pace {
            Pace::PerLife(passes) => graph.constant(passes),
            Pace::PerSecond(rate) => clocks.age * graph.value(rate),
            Pace::Keyed(ref curve) => clocks.curve(curve),
        };
        let op = FlipbookFrame {
            frame,
            first: self.inputs.operand(flipbook.first),
            last: self.inputs.operand(flipbook.last),
            last_cell: (cells - 1) as f32,
            playback: flipbook.playback,
            pace: self.operand(pace),
            is_per_life: matches!(flipbook.pace, Pace::PerLife(_)),
            start: flipbook.start,
            number,
        };
        self.layout.frame = Some(frame);
        self.push(Op::Flipbook(op));
    }
}

fn apply_ramps<'a>(ramps: &Ramps, life_fraction: Val<'a>, outputs: &mut Outputs<'a>) {
    // Stops that coincide or are out of order make a jump.
    let (graph, [start, halfway, end]) =
        (life_fraction.graph, ramps.stops.map(|stop| life_fraction.graph.value(stop)));
    let end = graph.call(Function::Max, [end, start]);
    let halfway = graph.call(Function::Min, [graph.call(Function::Max, [halfway, start]), end]);
    let at = |ramp: Ramp, time| {
        let (progress, [first, last]) = (
            |from, to| graph.call(Function::Progress, [time, from, to]),
            [ramp.first, ramp.last].map(|it| graph.value(it)),
        );
        match ramp.middle.map(|middle| graph.value(middle)) {
            Some(middle) => {
                graph.call(Function::Lerp, [first, middle, progress(start, halfway)])
                    + (last - middle) * progress(halfway, end)
            }
            None => graph.call(Function::Lerp, [first, last, progress(start, end)]),
        }
    };

    let sized_at = ramps.sized_at.map_or(life_fraction, |fraction| graph.constant(fraction));
    let [across, down] = [ramps.width, ramps.height].map(|ramp| at(ramp, sized_at).with(Function::Max, 0.0));
    let [first, last] =
        [ramps.height.first, ramps.height.last].map(|end| graph.value(end).then(Function::Abs));
    if outputs.height.is_some() || (first + last).as_constant() != Some(0.0) {
        let down = graph.call(Function::IfBelow, [graph.constant(0.0), first + last, down, across]);
        outputs.height = Some(outputs.height.unwrap_or(outputs.width) * down);
    }
    outputs.width = outputs.width * across;
    for (value, ramp) in outputs.color.iter_mut().zip(ramps.color) {
        let stops = [ramp.first, ramp.middle.unwrap_or(ramp.last), ramp.last]
            .map(|stop| graph.value(stop).range().max);
        *value = *value
            * at(ramp, life_fraction)
                .then(Function::Saturate)
                .known_below(stops.into_iter().fold(0.0, f32::max));
    }
}

/// The ends of each channel and their share, if a colour goes straight from one constant to another.
fn color_ramp(color: [Val<'_>; 4]) -> Option<([[f32; 2]; 4], Val<'_>)> {
    let (_, share) = color.into_iter().find_map(Val::as_ramp)?;
    let [r, g, b, a] = color.map(|channel| match channel.as_ramp() {
        Some((ends, own)) => (own == share).then_some(ends),
        None => channel.as_constant().map(|value| [value; 2]),
    });
    Some(([r?, g?, b?, a?], share))
}
