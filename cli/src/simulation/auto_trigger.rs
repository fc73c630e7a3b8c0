//! Some effects do nothing until a game moves, aims or fires them. This does that, and says so.

use std::collections::BTreeSet;

use emberlane::effect::{Clip, Track, Units};
use emberlane::{Effect, Program, WaitsFor};
use emberlane_formats::common::Quoted;
use glam::Vec3;

use super::PlaybackOptions;
use crate::console::{Failure, diagnostics::print_note, listed};

/// The property by which an importer says how many particles a game would ask for at a time.
const PREVIEW_EMIT: &str = "preview_emit";

impl PlaybackOptions {
    /// Asks for particles in each loop, if the effect leaves its births to the host.
    pub fn request_preview_emits(&mut self, program: &Program) {
        let effect = program.effect();
        let Some(count) = effect.property(PREVIEW_EMIT).and_then(|count| count.parse().ok()) else { return };
        let asked = program.analysis().waits.iter().filter(|(_, awaited)| *awaited == WaitsFor::Request);
        self.emits = asked.map(|&(emitter, _)| (emitter, count)).collect();
        if self.emits.is_empty() {
            return;
        }
        print_note(&format!(
            "this effect emits only when its host asks; asking for {count} every {} s",
            effect.duration
        ));
    }

    /// Binds, moves, animates or signals an idle effect. `emits` says whether options ever give a particle.
    pub fn auto_trigger(
        &mut self,
        program: &Program,
        emits: impl Fn(&Self) -> Result<bool, Failure>,
    ) -> Result<(), Failure> {
        let effect = program.effect();
        self.request_preview_emits(program);
        let distance = if effect.authored_axes().units == Units::Pixels { 200.0 } else { 3.0 };
        let distance = distance * effect.authored_scale();
        let awaited = self.awaited_nodes(program);
        if !awaited.is_empty() {
            let (place, names) = (Vec3::X * distance, names_of(&awaited, effect));
            print_note(&format!("putting the target {names} at {distance},0,0; see --bind"));
            self.bindings.extend(awaited.into_iter().map(|node| (node, place)));
        }
        if !emits(self)? {
            for (playback, note) in self.alternatives(program, distance) {
                if emits(&playback)? {
                    print_note(&note);
                    *self = playback;
                    break;
                }
            }
        }
        self.note_idle_emitters(program);
        Ok(())
    }

    /// Names the flags without which some emitters stay idle.
    pub fn note_idle_emitters(&self, program: &Program) {
        let is_still = |&(emitter, awaited): &(usize, WaitsFor)| {
            awaited == WaitsFor::Movement && !self.animates(program.effect(), emitter)
        };
        if self.velocity.is_none() && program.analysis().waits.iter().any(is_still) {
            print_note("an emitter here emits by distance, so it may need --emitter-velocity");
        }
        let awaited = self.awaited_nodes(program);
        if !awaited.is_empty() {
            print_note(&format!(
                "an emitter waits for the target {}, so it needs --bind",
                names_of(&awaited, program.effect())
            ));
        }
    }

    /// Whether a clip that plays moves an emitter's node, or moves or turns one above that.
    fn animates(&self, effect: &Effect, emitter: usize) -> bool {
        let own = effect.emitters[emitter].node;
        let line = BTreeSet::from_iter(std::iter::successors(own, |&node| effect.nodes[node].parent));
        let playing = self.clip.as_ref().map_or(&effect.opening[..], std::slice::from_ref);
        playing.iter().flat_map(|&clip| &effect.clips[clip].tracks).any(|track| match track {
            Track::Position(node, keys) => keys.len() > 1 && line.contains(node),
            Track::Rotation(node, keys) => keys.len() > 1 && line.contains(node) && own != Some(*node),
            _ => false,
        })
    }

    fn awaited_nodes(&self, program: &Program) -> BTreeSet<usize> {
        let awaited =
            waits(program).filter_map(|it| if let WaitsFor::Node(node) = it { Some(node) } else { None });
        awaited.filter(|&node| self.bindings.iter().all(|&(bound, _)| bound != node)).collect()
    }

    /// Other ways to play an effect that shows nothing, each with its note. None overrules a flag.
    fn alternatives(&self, program: &Program, distance: f32) -> Vec<(Self, String)> {
        let (effect, by_distance, mut all) = (program.effect(), waits_for_movement(program), Vec::new());
        if self.velocity.is_none() && by_distance {
            let note = format!(
                "this effect emits by distance; moving it as --emitter-velocity {distance},0,0 would"
            );
            all.push((Self { velocity: Some(Vec3::X * distance), ..self.clone() }, note));
        }
        let clips = effect.clips.iter().enumerate().filter(|_| self.clip.is_none());
        for (row, clip) in clips.filter(|(_, clip)| by_distance || may_cause_births(clip, effect)) {
            let note =
                format!("this effect emits nothing by default; playing --animation {}", Quoted(&clip.name));
            all.push((Self { clip: Some(row), ..self.clone() }, note));
        }
        let signals =
            waits(program).filter_map(|it| if let WaitsFor::Signal(row) = it { Some(row) } else { None });
        let signals = BTreeSet::from_iter(signals);
        if !signals.is_empty() && self.clip.is_none() {
            let names = listed(&Vec::from_iter(signals.iter().map(|&signal| &effect.signals[signal])));
            let note = format!("this effect waits for a signal; raising {names} every {} s", effect.duration);
            all.push((Self { signals: signals.into_iter().collect(), ..self.clone() }, note));
        }
        all
    }
}

fn waits(program: &Program) -> impl Iterator<Item = WaitsFor> {
    program.analysis().waits.iter().map(|&(_, awaited)| awaited)
}

fn waits_for_movement(program: &Program) -> bool {
    waits(program).any(|awaited| awaited == WaitsFor::Movement)
}

/// Whether a clip is worth a trial, which takes many steps. Most of a creature's only move its limbs.
fn may_cause_births(clip: &Clip, effect: &Effect) -> bool {
    let keys_parameter = clip.tracks.iter().any(|track| matches!(track, Track::Parameter(..)));
    // Any clip takes the place of an opening that holds the emitters back.
    let frees_parameter = || {
        let mut opening = effect.opening.iter().flat_map(|&row| &effect.clips[row].tracks);
        opening
            .any(|track| matches!(track, Track::Parameter(row, _) if effect.parameters[*row].initial != 0.0))
    };
    keys_parameter || !clip.cues.is_empty() || frees_parameter()
}

fn names_of(nodes: &BTreeSet<usize>, effect: &Effect) -> String {
    listed(&Vec::from_iter(nodes.iter().map(|&node| &effect.nodes[node].name).collect::<BTreeSet<_>>()))
}
