//! One node of the effect, with the tracks that move it.

use emberlane::{
    effect::{self, Track},
    glam::{Quat, Vec3},
    limits::MAX_ANIMATED,
};
use emberlane_common::{Code, Quoted};

use super::{
    Builder, Place,
    animations::{Animations, ClipTrack},
    builder::{clamp, label},
    keys,
};
use crate::document::{Controller, Document, Value};

const TRANSFORM: [Controller; 3] = [Controller::Position, Controller::Orientation, Controller::Scale];

/// Adds nodes to the effect. Each call gives the new row, or `None` after an error.
pub(super) struct Nodes<'g, 'a, 'c> {
    pub document: &'g Document,
    pub animations: &'g Animations<'g>,
    pub builder: &'g mut Builder<'a, 'c>,
}

impl Nodes<'_, '_, '_> {
    /// The document's node `index`, under the row `parent`.
    pub fn add(&mut self, index: usize, parent: Option<usize>, is_animated: bool) -> Option<usize> {
        let node = &self.document.nodes[index];
        let [position, rotation, scale] = TRANSFORM.map(|controller| node.rest(controller).map(clamp));
        let mut frame = effect::Node::new(&*node.name, parent);
        (frame.position, frame.rotation, frame.scale) =
            (vector(position), Quat::from_array(rotation), scale[0]);
        let row = self.push(frame, index)?;

        for controller in TRANSFORM.into_iter().filter(|_| is_animated) {
            let all = self.animations.of(index, controller);
            let is_rescaled = all.iter().any(|keyed| self.position_scale(keyed) != 1.0);
            if is_rescaled || keys::differ_from(node.rest(controller), all) {
                all.iter().try_for_each(|keyed| self.add_track(row, keyed))?;
            }
        }
        Some(row)
    }

    fn add_track(&mut self, row: usize, keyed: &ClipTrack<'_>) -> Option<()> {
        let (track, scale) = (keyed.track, self.position_scale(keyed));
        let converted = match track.controller {
            Controller::Position => Track::Position(
                row,
                keys::convert(track, |value| vector(value.map(|part| clamp(part * scale)))),
            ),
            Controller::Orientation => Track::Rotation(row, keys::convert(track, Quat::from_array)),
            _ => Track::Scale(row, keys::convert(track, |value| value[0])),
        };
        keyed.add_track(converted, track.keys().len(), self.builder)
    }

    /// A supermodel's limbs are not this model's length.
    fn position_scale(&self, keyed: &ClipTrack<'_>) -> f32 {
        let applies =
            keyed.track.controller == Controller::Position && self.animations.all[keyed.clip].is_borrowed;
        if applies { *self.document.animation_scale } else { 1.0 }
    }

    pub fn check_range(&mut self, index: usize, is_animated: bool) {
        for controller in TRANSFORM {
            if let Some(rest) = self.document.nodes[index].tracks.get(controller) {
                keys::check_range(rest, 1.0, Place::new(self.document, rest.span), self.builder);
            }
            for keyed in self.animations.of(index, controller).iter().filter(|_| is_animated) {
                let scale = self.position_scale(keyed);
                keys::check_range(keyed.track, scale, keyed.place, self.builder);
            }
        }
    }

    /// A copy of the reference under a mirror, so that the host can bind it without being mirrored. It
    /// comes before the original, so that it is the one that their name finds.
    pub fn add_mirror_image(&mut self, reference: usize, emitter_row: usize) -> Option<usize> {
        let mut mirror = effect::Node::new("", Some(emitter_row));
        mirror.scale = -1.0;
        let mirror = self.push(mirror, reference)?;
        self.add(reference, Some(mirror), true)
    }

    pub fn add_missing_target(&mut self, emitter: usize, emitter_row: usize) -> Option<usize> {
        let node = &self.document.nodes[emitter];
        let name = label(&node.name, "target");
        let message = format_args!(
            "the emitter has no `reference` child to aim at; it is idle until the host binds the node {}",
            Quoted(&name)
        );
        self.builder.warn(Code::MISSING_KEY, Place::new(self.document, node.span()), message);
        self.push(effect::Node::new(name, Some(emitter_row)), emitter)
    }

    /// `cause` is the document's node that an error points at.
    fn push(&mut self, node: effect::Node, cause: usize) -> Option<usize> {
        let place = Place::new(self.document, self.document.nodes[cause].span());
        let row = self.builder.effect.nodes.len();
        self.builder.effect.nodes.push(node);
        self.builder.admit(row + 1, MAX_ANIMATED, "nodes", place).then_some(row)
    }
}

fn vector([x, y, z, _]: Value) -> Vec3 {
    Vec3::new(x, y, z)
}
