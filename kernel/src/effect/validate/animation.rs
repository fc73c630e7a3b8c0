//! The checks on nodes and clips.

use super::{Checked, Checker};
use crate::base::{MAX_ANIMATED, MAX_ROWS};
use crate::effect::validate::Problem;
use crate::effect::{Clip, Node, Track};

impl Checker {
    pub fn tree_node(self, node: &mut Node, index: usize) -> Checked {
        self.require(
            node.parent.is_none_or(|parent| parent < index),
            "parent",
            Problem::Conflict("it must be an earlier node"),
        )?;
        self.numbers("position", &mut node.position)?;
        self.numbers("rotation", &mut node.rotation)?;
        self.numbers("scale", &mut node.scale)
    }

    pub fn clip(self, clip: &mut Clip) -> Checked {
        self.at_least("duration", &mut clip.duration, 0.0)?;
        self.numbers("transition", &mut clip.transition)?;
        self.count("cues", clip.cues.len(), 0, MAX_ROWS)?;
        for cue in &mut clip.cues {
            self.within("cues.time", &mut cue.time, 0.0, clip.duration)?;
            self.index("cues.signal", cue.signal, self.counts.signals)?;
        }
        self.require(clip.cues.is_sorted_by(|a, b| a.time <= b.time), "cues", Problem::Unsorted)?;
        self.count("tracks", clip.tracks.len(), 0, MAX_ANIMATED)?;
        clip.tracks.iter_mut().try_for_each(|track| match track {
            Track::Parameter(index, keys) => {
                self.index("tracks", *index, self.counts.parameters).and(self.keys("tracks", keys))
            }
            Track::Position(node, keys) => self.nodes("tracks", [*node]).and(self.keys("tracks", keys)),
            Track::Rotation(node, keys) => self.nodes("tracks", [*node]).and(self.keys("tracks", keys)),
            Track::Scale(node, keys) => self.nodes("tracks", [*node]).and(self.keys("tracks", keys)),
        })
    }
}
