//! The draw columns: size, orientation, colour, flipbook frame and the material's inputs.

use alloc::{boxed::Box, vec::Vec};

use glam::Vec3;

use super::Lowering;
use super::fused::{self, Keyed};
use crate::base::{MAX_CELLS, MAX_STATE, Pass};
use crate::compile::{Change, Life, Scope, Triple, Val, Values};
use crate::effect::{ColorSpace, Expiry, Facing, FirstFrame, FrameRate, Geometry, Guide, Key, Stage};
use crate::ops::{FlipbookFrame, Function, FusedLook, Input, Instruction, LookColumns, Op, Operand, Rescale};
use crate::storage::{Attribute, ColorColumns, Column, Layout, ShadingInputs};

/// Below this, fewer than 25 of a byte's levels would be left and steps would show.
const DIMMEST_PACKED: f32 = 0.1;

impl Lowering<'_> {
    pub(super) fn look(&mut self) -> Vec<Instruction> {
        let (pool, look, graph) = (self.pool, &self.pool.look, &Values::new());
        let mut scope = self.scope(graph, Stage::Look);
        if let Some(Guide::Bolt(_)) = pool.guide {
            let points = graph.input(Input::KeptCount, Change::Never);
            scope.fraction = Some(scope.state(Attribute::Number, 0).and(Function::BoltFraction, points));
        }
        let span =
            pool.draw.between().map(|_| Triple([0, 1, 2].map(|axis| scope.state(Attribute::Span, axis))));
        let (size, color) = (scope.vector(&look.size), scope.color().of);
        let [width, height, depth] = span.map_or(size, |span| size * span.length()).0;
        let [width, height] = [(width, &look.flip_x), (height, &look.flip_y)].map(|(size, flips)| {
            flips.as_ref().map_or(size, |flips| scope.number(flips).select(-size, size))
        });
        let direction = match &look.normal {
            _ if pool.draw.facing() == Some(Facing::Velocity) => Some(scope.velocity),
            Some(normal) if pool.draw.takes_normal() => Some(scope.vector(normal)),
            _ => span,
        };
        let inputs = super::material::inputs(&scope);
        let turns = look.spin != 0.0 || self.layout.turn().is_some();
        let angle = scope.number(&look.angle)
            + if turns { scope.state(Attribute::Turn, 0) } else { graph.constant(0.0) };
        let (rotation, is_model) =
            (scope.vector(&look.rotation), matches!(pool.draw.geometry, Geometry::Model(_)));
        let gradient = Keyed::of_three([color[0], color[1], color[2]]);
        let (is_packed, layout) = (self.fits_bytes(color, gradient.as_ref()), &mut self.layout);
        layout.height = (height != width).then(|| layout.add());
        layout.depth = (is_model && depth != width).then(|| layout.add());
        layout.angle = (angle.as_constant() != Some(0.0)).then(|| layout.add());
        let can_turn = is_model || pool.draw.facing().is_some_and(Facing::is_plane);
        layout.rotation = (can_turn && rotation.as_constant() != Some(Vec3::ZERO)).then(|| layout.add());
        layout.color =
            if is_packed { ColorColumns::Rgba8(layout.add()) } else { ColorColumns::Float(layout.add()) };

        layout.direction = direction.map(|_| layout.add());

        let (largest, mut stores) = (self.role.largest_size, Vec::new());
        let mut store = |value: Val<'_>, limit, column: Option<Column>| {
            stores.extend(column.map(|it| (value.index, limit, it)))
        };
        store(height, largest, layout.height);
        store(depth, largest, layout.depth);
        (0..3).for_each(|axis| {
            store(rotation.0[axis], MAX_STATE, layout.rotation.map(|columns| columns[axis]))
        });
        if let Some((direction, columns)) = direction.zip(layout.direction) {
            (0..3).for_each(|axis| store(direction.0[axis], MAX_STATE, Some(columns[axis])));
        }
        layout.shading = inputs.map(|inputs| {
            let (first, mut constants, mut varying) = (layout.columns, [0.0; 16], 0);
            for (index, input) in inputs.into_iter().enumerate() {
                match input.as_constant() {
                    Some(constant) => constants[index] = constant,
                    None => {
                        varying |= 1 << index;
                        store(input, MAX_STATE, Some(layout.add()));
                    }
                }
            }
            Box::new((ShadingInputs { constants: bytemuck::cast(constants), varying }, first..layout.columns))
        });
        let curves = gradient.zip(Keyed::of(color[3]));
        if curves.is_none() {
            store(width, largest, Some(layout.size));
            store(angle, MAX_STATE, layout.angle);
            if let ColorColumns::Float(columns) = layout.color {
                (0..4).for_each(|channel| store(color[channel], MAX_STATE, Some(columns[channel])));
            }
        }
        let limited = |(index, limit, column)| {
            (width.at(index).with(Function::Limit, limit), Some(Operand::Column(column)))
        };
        let mut outputs = Vec::from_iter(stores.into_iter().map(limited));
        if let (None, ColorColumns::Rgba8(packed)) = (&curves, layout.color) {
            outputs.push((graph.call(Function::Pack, color), Some(Operand::Column(packed))));
        }
        self.list(Pass::Look, |this| {
            match curves {
                Some(curves) => this.fused_look(&scope, [width, angle], curves, outputs),
                None => _ = this.emit(&outputs),
            }
            this.flipbook(&scope);
        })
    }

    /// Whether a byte for each channel can hold a colour without clipping or visible steps.
    fn fits_bytes(&self, color: [Val<'_>; 4], gradient: Option<&Keyed<'_, Vec3>>) -> bool {
        // A linear colour spends few levels on the dark end, where the eye is sharpest.
        let is_bright =
            |key: &Key<Vec3>| key.value.max_element() == 0.0 || key.value.max_element() >= DIMMEST_PACKED;
        let is_smooth = self.effect.color_space == ColorSpace::Srgb
            || gradient.is_some_and(|it| it.curve.keys.iter().all(is_bright));
        let ranges = color.map(Val::range);
        !self.role.float_colors
            && is_smooth
            && ranges[3].max >= DIMMEST_PACKED
            && ranges.iter().all(|range| range.min >= -1e-4 && range.max <= 1.0 + 1e-4)
    }

    /// Pushes one loop for a look whose colour and alpha are curves, after the operations for what that loop cannot do.
    fn fused_look<'g>(
        &mut self,
        scope: &Scope<'g>,
        [width, angle]: [Val<'g>; 2],
        (rgb, alpha): (Keyed<'g, Vec3>, Keyed<'g>),
        mut outputs: Vec<(Val<'g>, Option<Operand>)>,
    ) {
        let ((size, growth, factor), (angle, spin, added), share) =
            (fused::size(width), fused::angle(angle), scope.life_fraction());
        let (&Layout { size: sizes, angle: angles, color, .. }, largest) =
            (&self.layout, self.role.largest_size);
        // By itself the loop divides the age by the life, and clamps neither that nor the size.
        let stays_within_life = self.pool.expiry == Expiry::Die
            && !matches!(self.role.life, Life::Shared(_))
            && scope.fraction.is_none()
            && self.pool.custom.is_empty();
        let is_plain =
            factor.as_constant() == Some(1.0) && width.range().magnitude() < largest.min(MAX_STATE);
        let own = |clock: Option<Val<'g>>| clock.filter(|&clock| clock != share);
        let wanted = [
            own(growth.clock),
            own(rgb.clock),
            own(alpha.clock),
            (!stays_within_life).then_some(share),
            (!is_plain).then_some(factor),
            (added.as_constant() != Some(0.0)).then(|| added.with(Function::Limit, 2.0 * MAX_STATE)),
        ];
        let stored = outputs.len();
        outputs.extend(wanted.into_iter().flatten().map(|value| (value, None)));
        let mut found = self.emit(&outputs).into_iter().skip(stored);
        let [first, second, third, fraction, factor, added] =
            wanted.map(|value| value.and_then(|_| found.next()));
        let rescale = if let ColorColumns::Rgba8(_) = color { Rescale::BYTE } else { Rescale::NONE };
        let fused = FusedLook {
            size,
            angle,
            spin,
            size_curve: growth.clock.unwrap_or(share).compile(&growth.curve, Rescale::NONE),
            rgb: rgb.clock.unwrap_or(share).compile(&rgb.curve, rescale),
            alpha: alpha.clock.unwrap_or(share).compile(&alpha.curve, rescale),
            clocks: [first, second, third],
            columns: LookColumns {
                size: sizes,
                share: fraction,
                angle: angles,
                factor: factor.map(|it| (it, largest)),
                added,
                color,
            },
        };
        self.push(Op::Look(Box::new(fused)));
    }

    fn flipbook<'g>(&mut self, scope: &Scope<'g>) {
        let (Some(flipbook), draw) = (&scope.pool.look.flipbook, &scope.pool.draw) else { return };
        let number =
            if flipbook.start == FirstFrame::InTurn { self.attribute(Attribute::Number) } else { Column::ID };
        if flipbook.first == 0.0 && flipbook.last == 0.0 {
            return;
        }
        let cells = match draw.geometry {
            Geometry::Sprite(sprite) if draw.cells.is_empty() => sprite.columns * sprite.rows,
            Geometry::Sprite(_) => draw.cells.len() as u32,
            _ => MAX_CELLS,
        };
        let pace = match &flipbook.rate {
            FrameRate::PerLife(rate) | FrameRate::Played(rate) => scope.number(rate),
            FrameRate::PerSecond(rate) => scope.age * scope.number(rate),
        };
        let (frame, is_per_life) = (self.layout.add(), matches!(flipbook.rate, FrameRate::PerLife(_)));
        let [first, last, pace] =
            self.operands([scope.number(&flipbook.first), scope.number(&flipbook.last), pace]);
        let (playback, start, last_cell) = (flipbook.playback, flipbook.start, (cells - 1) as f32);
        self.layout.frame = Some(frame);
        let present = FlipbookFrame {
            frame,
            share: None,
            first,
            last,
            last_cell,
            playback,
            pace,
            is_per_life,
            start,
            number,
        };
        self.push(Op::Flipbook(present));
        if draw.material.blends_frames && draw.facing().is_some() && !draw.is_chain() {
            let [frame, share] = self.layout.add();
            self.layout.next_frame = Some([frame, share]);
            self.push(Op::Flipbook(FlipbookFrame { frame, share: Some(share), ..present }));
        }
    }
}
