//! Animations as clips: their events, which of them repeat, and which play without being asked for.

use std::collections::HashMap;

use emberlane::{
    Effect,
    effect::{Clip, Cue},
    limits::{MAX_ANIMATED, MAX_MAGNITUDE, MAX_ROWS},
};
use emberlane_common::{Code, Quoted, nearest};

use super::{
    Builder, Place,
    animations::{Animations, ClipSource, ClipTrack},
};

/// The row of the signal that fires every Explosion. Every effect has it, for the host's sake.
pub(super) const DETONATE: usize = 0;

/// The first of these that is present plays, unless there is an `impact`.
const IDLE_NAMES: [&str; 8] =
    ["duration", "default", "conjure01", "on", "equip", "closed", "cpause1", "pause1"];
const CLOSING_NAMES: [&str; 2] = ["cessation", "fade"];
const ONE_SHOT_NAMES: [&str; 9] =
    ["impact", "cessation", "fade", "equip", "unequip", "die", "damage", "on2off", "off2on"];
const ONE_SHOT_PREFIXES: [&str; 2] = ["opening", "closing"];

/// Adds a clip for each animation, as yet without tracks.
pub(super) fn add(animations: &Animations<'_>, builder: &mut Builder<'_, '_>) {
    builder.effect.signals.push("detonate".to_owned());
    let mut signal_of_name = HashMap::from([("detonate", DETONATE)]);
    for (index, &ClipSource { animation, source, .. }) in animations.all.iter().enumerate() {
        let mut clip = Clip::new(&*animation.name, builder.non_negative(animation.length, source));
        clip.looping = clip.duration > 0.0 && !plays_once(&clip.name);
        clip.transition = builder.non_negative(animation.transition_time, source);
        builder.effect.clips.push(clip);
        if let Some(root) = &animation.root {
            builder.expose(&animation.name, "animroot", &root.value, Place::new(source, root.span));
        }
        for event in &animation.events {
            let (name, place) = (event.name.as_str(), Place::new(source, event.name.span));
            let signal = *signal_of_name.entry(name).or_insert_with(|| {
                if nearest(name, &["detonate"]).is_some() {
                    let message =
                        format_args!("only the host hears {}; did you mean `detonate`?", Quoted(name));
                    builder.warn(Code::UNKNOWN_VALUE, place, message);
                }
                add_signal(name.to_owned(), place, builder)
            });
            add_cue(index, Cue::new(event.time, signal), place, builder);
        }
    }
    let effect = &mut builder.effect;
    effect.opening = opening(animations, effect);
    let one_pass: f32 = effect.opening.iter().map(|&clip| effect.clips[clip].duration).sum();
    effect.duration = one_pass.clamp(effect.duration, MAX_MAGNITUDE);
    effect.closing = CLOSING_NAMES.iter().find_map(|name| effect.clip(name));
}

/// Adds a signal that each of these keys raises. The clips' cues then need sorting.
pub(super) fn add_keyed_signal(
    name: String,
    keyed: &[ClipTrack<'_>],
    builder: &mut Builder<'_, '_>,
) -> Option<usize> {
    let signal = add_signal(name, keyed.first()?.place, builder);
    for &ClipTrack { clip, track, place } in keyed {
        track.keys().iter().for_each(|key| add_cue(clip, Cue::new(key.time, signal), place, builder));
    }
    Some(signal)
}

fn add_signal(name: String, place: Place<'_>, builder: &mut Builder<'_, '_>) -> usize {
    let row = builder.effect.signals.len();
    builder.admit(row + 1, MAX_ANIMATED, "kinds of event", place);
    builder.effect.signals.push(name);
    row
}

fn add_cue(clip: usize, Cue { time, signal, .. }: Cue, place: Place<'_>, builder: &mut Builder<'_, '_>) {
    /// Exporters round a length and the events at its end to different numbers of digits.
    const ROUNDING: f32 = 0.001;
    let Clip { duration, ref cues, .. } = builder.effect.clips[clip];
    if !(-ROUNDING..=duration + ROUNDING).contains(&time) {
        let name = Quoted(&builder.effect.signals[signal]).to_string();
        let message = format_args!("{name} at {time} s is outside the animation's {duration} s; ignoring it");
        builder.warn(Code::NO_EFFECT, place, message);
    } else if builder.admit(cues.len() + 1, MAX_ROWS, "events in one animation", place)
        && builder.spend(1, place)
    {
        builder.effect.clips[clip].cues.push(Cue::new(time.clamp(0.0, duration), signal));
    }
}

fn plays_once(name: &str) -> bool {
    ONE_SHOT_NAMES.contains(&name) || ONE_SHOT_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

fn opening(animations: &Animations<'_>, effect: &Effect) -> Vec<usize> {
    if let Some(impact) = effect.clip("impact") {
        return [impact].into_iter().chain(effect.clip("duration")).collect();
    }
    let detonates = |clip: &Clip| clip.cues.iter().any(|cue| cue.signal == DETONATE);
    let drives_emitters =
        |&index: &usize| animations.all[index].keys_emitters || detonates(&effect.clips[index]);
    let idle = IDLE_NAMES.iter().find_map(|name| effect.clip(name));
    idle.or_else(|| (0..effect.clips.len()).find(drives_emitters)).into_iter().collect()
}
