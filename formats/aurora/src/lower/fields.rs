//! One node's controllers, each as a constant or a parameter.

use std::{array, convert::identity, fmt::Display, ops::RangeInclusive};

use emberlane::{
    effect::{Expr, Parameter, Track},
    glam::Vec3,
    limits::{MAX_ANIMATED, MAX_MAGNITUDE},
};
use emberlane_common::Span;

use super::{
    Builder, Model, Place,
    animations::ClipTrack,
    builder::{clamp, label},
    keys,
};
use crate::document::{Controller, Field, Node, Owner};

pub(super) const ANY_NUMBER: RangeInclusive<f32> = -MAX_MAGNITUDE..=MAX_MAGNITUDE;

/// Reading a controller may add a parameter, so each is read once.
pub(super) struct Fields<'f, 'a, 'c> {
    pub model: &'f Model<'f>,
    /// The node's index in the document.
    pub index: usize,
    pub node: &'f Node,
    pub builder: &'f mut Builder<'a, 'c>,
    /// A bit for each controller that has been read.
    read: u64,
}

impl<'f, 'a, 'c> Fields<'f, 'a, 'c> {
    pub fn new(model: &'f Model<'f>, index: usize, builder: &'f mut Builder<'a, 'c>) -> Self {
        Self { model, index, node: &model.document.nodes[index], builder, read: 0 }
    }

    /// The node's row in the effect.
    pub fn row(&self) -> usize {
        self.model.tree.rows[self.index]
    }

    pub fn place(&self, span: Span) -> Place<'f> {
        Place::new(self.model.document, span)
    }

    pub fn keyed(&self, controller: Controller) -> &'f [ClipTrack<'f>] {
        self.model.animations.of(self.index, controller)
    }

    /// The rest value, at its line or else at the node's.
    pub fn rest(&self, controller: Controller) -> Field<f32> {
        let span = self.node.tracks.get(controller).map_or(self.node.span(), |track| track.span);
        Field::new(self.node.rest(controller)[0], controller.name(), span)
    }

    /// Whether the geometry or an animation gives it a value.
    pub fn is_stated(&self, controller: Controller) -> bool {
        self.node.tracks.get(controller).is_some() || !self.keyed(controller).is_empty()
    }

    /// Bounds on all the values that it takes.
    pub fn span_of(&self, controller: Controller) -> RangeInclusive<f32> {
        let rest = *self.rest(controller);
        let keyed = self.keyed(controller).iter().flat_map(|keyed| keys::control_points(keyed.track));
        let (least, most) =
            keyed.fold((rest, rest), |(least, most), [number, ..]| (least.min(number), most.max(number)));
        clamp(least)..=clamp(most)
    }

    pub fn value(&mut self, controller: Controller) -> Expr {
        self.converted(controller, |number| number, ANY_NUMBER)
    }

    /// For a field that the kernel holds at 0 or more. It does that to a parameter by itself.
    pub fn non_negative(&mut self, controller: Controller) -> Expr {
        if keys::differ_from(self.node.rest(controller), self.keyed(controller)) {
            return self.value(controller);
        }
        self.read |= 1 << controller as u64;
        self.builder.non_negative(self.rest(controller), self.model.document).into()
    }

    /// Puts each key through `convert`, and clamps to `range` whatever lies between them.
    pub fn converted(
        &mut self,
        controller: Controller,
        convert: impl Fn(f32) -> f32,
        range: RangeInclusive<f32>,
    ) -> Expr {
        let [value] = self.parts(controller, [""], convert, &[*range.start(), *range.end()], identity);
        value
    }

    /// Clamps to the ends of the rising `levels` whatever lies between the keys, and puts that through `remap`,
    /// which is taken to be straight from one level to the next.
    pub fn remapped(&mut self, controller: Controller, levels: &[f32], remap: fn(f32) -> f32) -> Expr {
        let [value] = self.parts(controller, [""], identity, levels, remap);
        value
    }

    pub fn color(&mut self, controller: Controller) -> Expr<Vec3> {
        let [r, g, b] =
            self.parts(controller, [".r", ".g", ".b"], identity, &[-MAX_MAGNITUDE, MAX_MAGNITUDE], identity);
        Expr::vec(r, g, b)
    }

    /// Takes back the reading of a controller that has turned out to change nothing, unless it is a parameter by now.
    pub fn leave_unread(&mut self, controller: Controller) {
        if !keys::differ_from(self.node.rest(controller), self.keyed(controller)) {
            self.read &= !(1 << controller as u64);
        }
    }

    /// Hands the host a fixed field, as a property.
    pub fn expose(&mut self, field: Field<impl Display>) {
        self.builder.expose(&self.node.name, field.key, &field.value, self.place(field.span));
    }

    /// Hands the host each of `owner`'s controllers that has not been read: as a parameter if it changes,
    /// and otherwise as a property unless it has its default.
    pub fn expose_unread(&mut self, owner: Owner) {
        let read = self.read;
        let is_unread =
            |controller: &&Controller| controller.owner() == owner && read >> **controller as u64 & 1 == 0;
        for &controller in Controller::ALL.iter().filter(is_unread) {
            let (rest, width) = (self.node.rest(controller), controller.width());
            match (width, keys::differ_from(rest, self.keyed(controller))) {
                (1, true) => _ = self.value(controller),
                (3, true) => _ = self.color(controller),
                _ if rest == controller.default_value() => {}
                _ => {
                    let numbers: Vec<_> = rest[..width].iter().map(f32::to_string).collect();
                    let place = self.place(self.rest(controller).span);
                    self.builder.expose(&self.node.name, controller.name(), numbers.join(" "), place);
                }
            }
        }
    }

    fn parts<const N: usize>(
        &mut self,
        controller: Controller,
        suffixes: [&str; N],
        convert: impl Fn(f32) -> f32,
        levels: &[f32],
        remap: fn(f32) -> f32,
    ) -> [Expr; N] {
        self.read |= 1 << controller as u64;
        let (rest, all) = (self.node.rest(controller), self.keyed(controller));
        if let Some(track) = self.node.tracks.get(controller) {
            keys::check_range(track, 1.0, self.place(track.span), self.builder);
        }
        let initial =
            rest.map(|number| remap(convert(clamp(number)).clamp(levels[0], levels[levels.len() - 1])));
        if !keys::differ_from(rest, all) {
            return array::from_fn(|part| initial[part].into());
        }

        all.iter().for_each(|keyed| keys::check_range(keyed.track, 1.0, keyed.place, self.builder));
        array::from_fn(|part| {
            let row = self.builder.effect.parameters.len();
            let name = label(&self.node.name, controller.name()) + suffixes[part];
            self.builder.effect.parameters.push(Parameter::new(name, initial[part]));
            self.builder.admit(row + 1, MAX_ANIMATED, "animated values", all[0].place);
            all.iter().try_for_each(|keyed| {
                let keys = keys::clamp_and_map(
                    &keys::convert(keyed.track, |value| convert(value[part])),
                    levels,
                    remap,
                );
                let count = keys.len();
                keyed.add_track(Track::Parameter(row, keys), count, self.builder)
            });
            Expr::parameter(row)
        })
    }
}
