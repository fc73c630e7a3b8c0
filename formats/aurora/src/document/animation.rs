//! Named animations.

use emberlane_common::{Span, sort_by_time};

use super::{Field, Property, Tracks};

/// Keys and events on one timeline.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Animation {
    /// The animation's name, such as `impact`.
    pub name: Field<String>,
    /// The duration in seconds. Default: 0.
    pub length: Field<f32>,
    /// Seconds over which the game blends into this animation. Default: 0.
    pub transition_time: Field<f32>,
    /// The name of the node whose subtree is animated.
    pub root: Option<Field<String>>,
    /// The events in order of time. Those with equal times keep the file's order.
    pub events: Vec<Event>,
    /// The animated nodes in file order, including those without keys. A [`Binder`](super::Binder) finds what
    /// they drive.
    pub nodes: Vec<AnimatedNode>,
}

impl Animation {
    pub(crate) fn new(name: Field<String>) -> Self {
        let [length, transition_time] = ["length", "transtime"].map(|key| Field::new(0.0, key, name.span));
        Self { name, length, transition_time, root: None, events: Vec::new(), nodes: Vec::new() }
    }

    /// Where to report something about the animation.
    pub fn span(&self) -> Span {
        self.name.span
    }

    pub(crate) fn sort_events(&mut self) {
        sort_by_time(&mut self.events, |event| event.time);
    }
}

/// A named moment.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// Seconds from the start of the animation.
    pub time: f32,
    /// `detonate`, or a name for the host.
    pub name: Field<String>,
}

/// An animation's keys for one node. They replace its rest values.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AnimatedNode {
    /// The name of the geometry node that is driven.
    pub name: Field<String>,
    /// The keys. The driven node may not [have](super::NodeKind::has) every one of these controllers.
    pub tracks: Tracks,
    /// The fields that are kept as text, in order of name.
    pub properties: Vec<Property>,
}
