//! Which of an effect's nodes and tracks a step has to work out.
//!
//! A model has many nodes that no particle depends on, and a clip many tracks that stand still.

use alloc::{vec, vec::Vec};

use super::CompiledPool;
use crate::effect::{Clip, Effect, Facing, Key, Segment, Space, Track};

/// A node with more ancestors than this counts as read, which bounds the work of posing one on demand.
const DEEPEST_UNREAD: usize = 16;

pub(crate) struct Skeleton {
    /// For each node, whether a step or a view reads it or one below it.
    pub is_read: Vec<bool>,
    /// The nodes that are read, each with its parent.
    pub read: Vec<(u32, Option<u32>)>,
    /// The nodes that a view reads.
    pub drawn: Vec<usize>,
    pub clips: Vec<ClipTracks>,
}

/// The tracks of one clip that can change anything after its start.
pub(crate) struct ClipTracks {
    /// Those of parameters, and of nodes that are read.
    pub read: Vec<ChangingTrack>,
    /// Each node that is not read with one of its tracks, in order.
    pub unread: Vec<(usize, usize)>,
}

pub(crate) struct ChangingTrack {
    pub index: usize,
    /// The track has one value before this many seconds, and one from `until` on.
    pub from: f32,
    pub until: f32,
}

impl Skeleton {
    /// `named` has the nodes that expressions read.
    pub fn new(effect: &Effect, pools: &[CompiledPool], named: &[usize]) -> Self {
        let (mut is_read, mut depths) = (Vec::new(), vec![0; effect.nodes.len()]);
        for (index, node) in effect.nodes.iter().enumerate() {
            depths[index] = node.parent.map_or(0, |parent| depths[parent] + 1);
            // Where the camera has taken a node depends on all the steps before.
            is_read.push(node.at_camera || depths[index] > DEEPEST_UNREAD);
        }
        let drawn = effect.pools.iter().flat_map(|pool| match pool.draw.facing() {
            Some(Facing::NodePlane(node)) => Some([node; 2]),
            Some(Facing::Chain { ends }) => ends,
            None => pool.draw.between(),
            _ => None,
        });
        let frames =
            effect.pools.iter().filter(|pool| pool.space != Space::World).filter_map(|pool| pool.node);
        let drawn = Vec::from_iter(drawn.flatten().chain(frames));
        let inputs =
            pools.iter().flat_map(|pool| pool.code.inputs.nodes.iter().copied().chain(pool.code.inputs.node));
        let emitters = effect.emitters.iter().filter_map(|emitter| emitter.node);
        drawn
            .iter()
            .chain(named)
            .copied()
            .chain(inputs)
            .chain(emitters)
            .for_each(|node| is_read[node] = true);
        for (index, node) in effect.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                is_read[parent] |= is_read[index];
            }
        }
        let read = effect.nodes.iter().zip(0..).filter(|&(_, index)| is_read[index as usize]);
        Self {
            read: read.map(|(node, index)| (index, node.parent.map(|parent| parent as u32))).collect(),
            clips: effect.clips.iter().map(|clip| ClipTracks::new(clip, &is_read)).collect(),
            is_read,
            drawn,
        }
    }
}

impl ClipTracks {
    fn new(clip: &Clip, is_read: &[bool]) -> Self {
        let tracks = clip.tracks.iter().enumerate().rev().map(|(index, track)| match track {
            Track::Parameter(parameter, keys) => ((None, *parameter), index, changes(keys)),
            Track::Position(node, keys) => ((Some(*node), 0), index, changes(keys)),
            // Blending two equal rotations can change their last bits.
            Track::Rotation(node, keys) => ((Some(*node), 1), index, span(keys.windows(2))),
            Track::Scale(node, keys) => ((Some(*node), 2), index, changes(keys)),
        });
        // Of two tracks for one value, the later counts.
        let mut tracks = Vec::from_iter(tracks);
        tracks.sort_by_key(|&(target, ..)| target);
        tracks.dedup_by_key(|&mut (target, ..)| target);
        let (mut read, mut unread) = (Vec::new(), Vec::new());
        for ((node, _), index, span) in tracks {
            match (node, span) {
                (_, None) => {}
                (Some(node), _) if !is_read[node] => unread.push((node, index)),
                (_, Some([from, until])) => read.push(ChangingTrack { index, from, until }),
            }
        }
        Self { read, unread }
    }
}

/// The seconds between which a track's value changes, if it ever does.
fn changes<T: PartialEq>(keys: &[Key<T>]) -> Option<[f32; 2]> {
    let differs =
        |pair: &&[Key<T>]| pair[0].value != pair[1].value || matches!(pair[0].segment, Segment::Cubic(..));
    span(keys.windows(2).filter(differs))
}

fn span<'a, T: 'a>(pairs: impl Iterator<Item = &'a [Key<T>]>) -> Option<[f32; 2]> {
    pairs.map(|pair| [pair[0].time, pair[1].time]).reduce(|[from, _], [_, until]| [from, until])
}
