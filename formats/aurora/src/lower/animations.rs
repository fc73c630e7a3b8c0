//! The animations that a model can play, and what each of them keys.

use std::{
    collections::{HashMap, HashSet},
    iter,
};

use emberlane::{
    effect,
    limits::{MAX_ANIMATED, MAX_KEYS, MAX_ROWS},
};
use emberlane_common::{Code, Quoted};

use super::{Builder, Place};
use crate::document::{AnimatedNode, Animation, Binder, Controller, Document, Node, Owner, Track, Update};

/// An animation of the model, or one that it borrows.
#[derive(Clone, Copy)]
pub(super) struct ClipSource<'a> {
    pub animation: &'a Animation,
    /// The model that holds the animation.
    pub source: &'a Document,
    pub is_borrowed: bool,
    /// Whether it keys any of an emitter's own fields.
    pub keys_emitters: bool,
}

/// One animation's keys for one controller of one node.
#[derive(Clone, Copy)]
pub(super) struct ClipTrack<'a> {
    /// Index of the animation, and of its clip.
    pub clip: usize,
    pub track: &'a Track,
    pub place: Place<'a>,
}

pub(super) struct Animations<'a> {
    /// The model's own animations, then those that each supermodel adds.
    pub all: Vec<ClipSource<'a>>,
    /// The keys of each node, by its index in the document.
    tracks: HashMap<(usize, Controller), Vec<ClipTrack<'a>>>,
}

impl<'a> Animations<'a> {
    pub fn gather(
        model: &'a Document,
        supermodels: &'a [Document],
        builder: &mut Builder<'_, '_>,
    ) -> Option<Self> {
        let mut animations = Self { all: Vec::new(), tracks: HashMap::new() };
        let binder = Binder::new(&model.nodes);
        let mut names = HashSet::new();
        for (depth, source) in iter::once(model).chain(supermodels).enumerate() {
            let mut names_in_source = HashSet::new();
            for animation in &source.animations {
                let (name, place) = (animation.name.as_str(), Place::new(source, animation.span()));
                if !names_in_source.insert(name) {
                    let message =
                        format_args!("there is already an animation {}; ignoring this one", Quoted(name));
                    builder.warn(Code::DUPLICATE_KEY, place, message);
                } else if names.insert(name) {
                    builder.admit(names.len(), MAX_ROWS, "animations", place).then_some(())?;
                    let playable =
                        ClipSource { animation, source, is_borrowed: depth > 0, keys_emitters: false };
                    animations.add(playable, model, &binder, builder);
                }
            }
        }
        Some(animations)
    }

    /// Every animation's keys for a controller.
    pub fn of(&self, node: usize, controller: Controller) -> &[ClipTrack<'a>] {
        self.tracks.get(&(node, controller)).map_or(&[], Vec::as_slice)
    }

    fn add(
        &mut self,
        mut playable: ClipSource<'a>,
        model: &Document,
        binder: &Binder<'_>,
        builder: &mut Builder<'_, '_>,
    ) {
        let ClipSource { animation, source, is_borrowed, .. } = playable;
        for (animated, target) in animation.nodes.iter().zip(binder.bind(animation)) {
            // A supermodel's keys are written for every model that may borrow them.
            if !is_borrowed {
                warn_of_idle_keys(animated, target.map(|index| &model.nodes[index]), source, builder);
            }
            let Some(index) = target else { continue };
            for track in animated.tracks.iter().filter(|track| takes(&model.nodes[index], track.controller)) {
                let keyed = ClipTrack { clip: self.all.len(), track, place: Place::new(source, track.span) };
                self.tracks.entry((index, track.controller)).or_default().push(keyed);
                playable.keys_emitters |= track.controller.owner() == Owner::Emitter;
            }
        }
        self.all.push(playable);
    }
}

impl ClipTrack<'_> {
    /// Adds a track of this many keys to the clip, if the effect has room for it.
    pub fn add_track(&self, track: effect::Track, keys: usize, builder: &mut Builder<'_, '_>) -> Option<()> {
        let tracks = builder.effect.clips[self.clip].tracks.len() + 1;
        let fits = builder.admit(keys, MAX_KEYS, "keys in one list", self.place)
            && builder.admit(tracks, MAX_ANIMATED, "lists of keys in one animation", self.place)
            && builder.spend(keys, self.place);
        fits.then(|| builder.effect.clips[self.clip].tracks.push(track))
    }
}

fn takes(node: &Node, controller: Controller) -> bool {
    match controller {
        Controller::Detonate => node.emitter().is_some_and(|emitter| *emitter.update == Update::Explosion),
        _ => node.kind.has(controller),
    }
}

fn warn_of_idle_keys(
    animated: &AnimatedNode,
    target: Option<&Node>,
    source: &Document,
    builder: &mut Builder<'_, '_>,
) {
    let name = Quoted(&animated.name);
    let Some(node) = target else {
        if !animated.tracks.is_empty() {
            let message = format_args!("the geometry has no node {name}; ignoring its keys");
            builder.warn(Code::NO_EFFECT, Place::new(source, animated.name.span), message);
        }
        return;
    };
    for track in animated.tracks.iter().filter(|track| !takes(node, track.controller)) {
        let kind = match (track.controller, track.controller.owner()) {
            (Controller::Detonate, _) => "an Explosion",
            (_, Owner::Mesh) => "a mesh",
            (_, Owner::Light) => "a light",
            _ => "an emitter",
        };
        let message =
            format_args!("`{}` has no effect on {name}, which is not {kind}", track.controller.name());
        builder.warn(Code::NO_EFFECT, Place::new(source, track.span), message);
    }
}
