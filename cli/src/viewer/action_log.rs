//! What the user has done to an effect, and when, so that it can be played again.

use glam::Vec3;

use crate::simulation::{Action, PlaybackOptions};

/// Actions in order of time. Each comes after a number of steps, and before the next step.
#[derive(Default)]
pub struct ActionLog(Vec<(u32, Action)>);

impl ActionLog {
    /// Adds an action after this many steps, and forgets all that were recorded for later steps.
    pub fn record(&mut self, steps: u32, action: Action) {
        self.0.truncate(self.until(steps).len());
        self.0.pop_if(|(when, earlier)| *when == steps && supersedes(action, *earlier));
        self.0.push((steps, action));
    }

    /// What is to be done after this many steps.
    pub fn at(&self, steps: u32) -> impl Iterator<Item = Action> {
        let until = self.until(steps);
        until[until.partition_point(|&(when, _)| when < steps)..].iter().map(|&(_, action)| action)
    }

    /// Where the effect was last put.
    pub fn place(&self, steps: u32) -> Option<Vec3> {
        self.until(steps).iter().rev().find_map(|(_, action)| match *action {
            Action::Move(place) => Some(place),
            _ => None,
        })
    }

    /// A log of only its signals and emits.
    pub fn triggers(&self) -> Self {
        let fires = |(_, action): &(u32, Action)| matches!(action, Action::Signal(_) | Action::Emit { .. });
        Self(self.0.iter().copied().filter(fires).collect())
    }

    /// Empties the log into `playback`, so that a new run starts as things stood after `steps`.
    pub fn drain_into(&mut self, playback: &mut PlaybackOptions, steps: u32) {
        for &(_, action) in self.until(steps) {
            match action {
                Action::Move(place) => playback.origin = place,
                Action::MoveCamera(place) => playback.camera = place,
                Action::Set { parameter, value } => {
                    playback.parameters.retain(|&(other, _)| other != parameter);
                    playback.parameters.push((parameter, value));
                }
                Action::Signal(_) | Action::Emit { .. } => {}
            }
        }
        self.0.clear();
    }

    fn until(&self, steps: u32) -> &[(u32, Action)] {
        &self.0[..self.0.partition_point(|&(when, _)| when <= steps)]
    }
}

/// Whether `later` makes `earlier` pointless in one step. A drag in a pause would otherwise fill the log.
fn supersedes(later: Action, earlier: Action) -> bool {
    match (later, earlier) {
        (Action::Set { parameter, .. }, Action::Set { parameter: other, .. }) => parameter == other,
        _ => matches!((later, earlier), (Action::Move(_), Action::Move(_))),
    }
}
