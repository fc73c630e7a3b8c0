//! One run of an effect, in which any moment can be visited.
//!
//! A moment depends only on the playback options, the action log and the step. To go back is to play
//! again from the start, a slice in each frame, so that the window never waits.

use std::{cell::Cell, sync::Arc};

use emberlane::{Program, draw::View};
use glam::Vec3;

use super::action_log::ActionLog;
use super::step_profiler::{FIRST_SAMPLES, StepProfiler};
use crate::simulation::{Action, Breakdown, PlaybackOptions, Simulation};
use crate::{args::Shared, console::Failure};

/// Seconds between an effect's end and its repeat.
const REPEAT_DELAY: f64 = 0.5;
/// A run that gets this long starts again, well before its count could overflow.
const MOST_STEPS: u32 = 1 << 30;

pub struct Timeline {
    program: Program,
    shared: Arc<Shared>,
    playback: PlaybackOptions,
    actions: ActionLog,
    simulation: Simulation,
    profiler: StepProfiler,
    /// The moment that is wanted, in steps.
    goal: u32,
    /// Whether the last step left something to draw.
    is_drawn: bool,
    /// Whether there is something else to see since [`take_change`](Self::take_change).
    has_changed: Cell<bool>,
    /// Seconds that have passed and are less than a step.
    spare_time: f64,
    /// Steps that show all of the effect, or all that is new in it.
    length: u32,
    /// The latest moment that has been visited.
    furthest: u32,
    finished_at: Option<u32>,
}

impl Timeline {
    pub fn new(
        program: &Program,
        playback: PlaybackOptions,
        shared: &Arc<Shared>,
        length: u32,
    ) -> Result<Self, Failure> {
        Ok(Self {
            simulation: Simulation::new(program, &playback, shared)?,
            profiler: StepProfiler::default(),
            program: program.clone(),
            shared: shared.clone(),
            playback,
            actions: ActionLog::default(),
            goal: 0,
            is_drawn: true,
            has_changed: Cell::new(true),
            spare_time: 0.0,
            length: length.max(1),
            furthest: 0,
            finished_at: None,
        })
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Where the time of recent steps went.
    pub fn breakdown(&self) -> &Breakdown {
        &self.profiler.breakdown
    }

    /// The moment that is shown or sought, in steps.
    pub fn now(&self) -> u32 {
        self.goal
    }

    /// How far the user can scrub, in steps. It doubles whenever the effect plays past it.
    pub fn extent(&self) -> u32 {
        let length = self.length + self.repeat_delay();
        length.saturating_mul(self.furthest.div_ceil(length).next_power_of_two()).min(MOST_STEPS)
    }

    pub fn is_seeking(&self) -> bool {
        self.simulation.steps() != self.goal || !self.is_drawn
    }

    /// What there is to draw, unless that is still being sought.
    pub fn view(&self) -> Option<View<'_>> {
        (!self.is_seeking()).then(|| self.simulation.world().view().advanced(self.spare_time as f32))
    }

    /// Whether the view may differ from that at the last call.
    pub fn take_change(&self) -> bool {
        self.has_changed.take()
    }

    /// Where the effect has been put, before any steady motion.
    pub fn place(&self) -> Vec3 {
        self.actions.place(self.goal).unwrap_or(self.playback.origin)
    }

    /// Where the effect is now, with any steady motion.
    pub fn position(&self) -> Vec3 {
        self.place()
            + self.playback.velocity.unwrap_or_default() * (f64::from(self.goal) * self.shared.dt) as f32
    }

    /// A parameter's value, or what the next step will set it to.
    pub fn parameter(&self, row: usize) -> f32 {
        let pending = self.actions.at(self.goal).filter_map(|action| match action {
            Action::Set { parameter, value } if parameter == row => Some(value),
            _ => None,
        });
        pending.last().unwrap_or_else(|| self.simulation.parameter(row))
    }

    /// Does something at the present moment, and again whenever that is played.
    pub fn act(&mut self, action: Action) {
        self.actions.record(self.goal, action);
    }

    /// Asks for a moment. [`catch_up`](Self::catch_up) gets there.
    pub fn seek(&mut self, steps: u32) {
        (self.goal, self.spare_time) = (steps.min(MOST_STEPS), 0.0);
        self.furthest = self.furthest.max(self.goal);
        self.has_changed.set(true);
    }

    /// Asks for the moment that `other` is at, or for `latest` if that is earlier. What the user has fired in
    /// `other` is fired here too, if the same rows stand for it.
    pub fn follow(&mut self, other: &Self, latest: u32) {
        let rows = |it: &Self| [it.program.effect().signals.len(), it.program.effect().emitters.len()];
        if rows(self) == rows(other) {
            self.actions = other.actions.triggers();
        }
        self.seek(other.goal.min(latest));
        self.spare_time = other.spare_time;
    }

    /// Asks for a moment that is `seconds` later.
    pub fn skip(&mut self, seconds: f64) {
        let due = (self.spare_time + seconds) / self.shared.dt;
        self.seek(self.goal.saturating_add(due as u32));
        self.spare_time = due.fract() * self.shared.dt;
    }

    /// Begins a new run, with the place and the parameters that this one has now.
    pub fn restart(&mut self) -> Result<(), Failure> {
        self.actions.drain_into(&mut self.playback, self.goal);
        self.furthest = 0;
        self.seek(0);
        self.rewind()
    }

    /// Works toward the moment that was asked for, until it is there or `is_late`.
    pub fn catch_up(&mut self, mut is_late: impl FnMut() -> bool) -> Result<(), Failure> {
        if self.is_seeking() && self.simulation.steps() >= self.goal {
            self.rewind()?;
        }
        while self.is_seeking() {
            // Only drawn steps are timed.
            self.step(self.simulation.steps() + FIRST_SAMPLES >= self.goal)?;
            if is_late() {
                break;
            }
        }
        Ok(())
    }

    /// Lets `seconds` pass. What cannot be played before it `is_late` is let go, so that an effect
    /// which is too heavy slows down and the window does not.
    pub fn play(&mut self, seconds: f64, mut is_late: impl FnMut() -> bool) -> Result<(), Failure> {
        let due = (self.spare_time + seconds) / self.shared.dt;
        for left in (0..due as u32).rev() {
            let is_last = left == 0 || is_late();
            self.step(is_last)?;
            if is_last {
                break;
            }
        }
        self.seek(self.simulation.steps());
        self.spare_time = due.fract() * self.shared.dt;
        if self.goal == MOST_STEPS { self.restart() } else { Ok(()) }
    }

    /// Whether the effect is due to repeat: it ended a while ago, or has left the picture framed for it.
    pub fn is_over(&self) -> bool {
        let end = self.finished_at.map(|steps| steps + self.repeat_delay());
        end.or(self.playback.velocity.map(|_| self.length)).is_some_and(|end| self.goal >= end)
    }

    fn repeat_delay(&self) -> u32 {
        (REPEAT_DELAY / self.shared.dt).round() as u32
    }

    fn rewind(&mut self) -> Result<(), Failure> {
        self.simulation = Simulation::new(&self.program, &self.playback, &self.shared)?;
        (self.is_drawn, self.finished_at) = (true, None);
        Ok(())
    }

    fn step(&mut self, drawn: bool) -> Result<(), Failure> {
        self.actions.at(self.simulation.steps()).try_for_each(|action| self.simulation.act(action))?;
        self.profiler.step(&mut self.simulation, drawn)?;
        self.is_drawn = drawn;
        let world = self.simulation.world();
        if self.simulation.has_finished() {
            self.finished_at = Some(self.simulation.steps());
            self.length = self.simulation.steps();
        } else if world.live() > 0 || world.view().items().any(|item| item.is_offloaded()) {
            self.finished_at = None;
        }
        Ok(())
    }
}
