//! One instance's part of the plan: its clips play, and its emitters ask for lanes.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Agenda, Births, Cause, Firing, Instance, Notice, Pages, Quota, Request, RigStep, Subject};
use crate::base::{Backend, Ticks, to_precise_seconds};
use crate::compile::{Amount, Compiled, Instants, Rule, Schedule, births_at_rate};

use crate::scenery::{LiveBlast, Scenery};

/// What an instance's plan shares with the rest of the world.
pub(crate) struct Outside<'a> {
    pub backend: Backend,
    pub scenery: &'a Scenery,
    pub blasts: &'a mut Vec<LiveBlast>,
    pub quota: &'a mut Quota,
}

pub(crate) struct Scheduler<'a, 'world> {
    pub row: u8,
    pub instance: &'a mut Instance,
    pub program: &'a Compiled,
    pub pages: &'a mut Pages,
    pub agenda: &'a mut Agenda,
    pub outside: &'a mut Outside<'world>,
}

impl Scheduler<'_, '_> {
    #[inline(always)]
    pub fn run(&mut self) {
        let program = self.program;
        self.instance.busy = false;
        if program.is_animated {
            self.animate();
        }
        if !self.instance.pending.is_empty() && !self.instance.is_prewarm_step {
            self.spawn_requested();
        }
        if !self.instance.is_emitting() {
            return;
        }
        let window = self.instance.elapsed() - self.instance.step..self.instance.elapsed();
        for (number, schedule) in program.schedules.iter().enumerate() {
            if let Some((count, instants)) = self.due(schedule, number, &window) {
                self.spawn_for(number, instants, count);
            }
        }
    }

    /// Asks for `count` births for the schedule with this `number`.
    #[inline(always)]
    fn spawn_for(&mut self, number: usize, instants: Instants, count: u64) {
        let Schedule { emitter, pool, .. } = self.program.schedules[number];
        let mut cause = Cause::Schedule(instants);
        if self.program.pools[usize::from(pool)].has_several_sources {
            let births = &mut self.instance.progress[number].births;
            *births = births.wrapping_add(count as u32);
            let ids = self.instance.pools[usize::from(pool)].ids.branch(!(number as u32));
            cause = Cause::Numbered { instants, ids, last: *births };
        }
        self.command(cause, emitter, pool, count);
    }

    #[inline(always)]
    fn command(&mut self, cause: Cause, emitter: u16, pool: u16, count: u64) {
        let state = &mut self.instance.pools[usize::from(pool)];
        state.reopen();
        if state.offloaded.as_ref().is_some_and(|offloaded| offloaded.takes_births()) {
            return self.offload(cause, emitter, pool, count);
        }
        let mut request =
            Request::new(cause, emitter, pool, self.instance.cut_to_capacity(pool, count, self.program));
        request.ration(self.program, self.instance, self.pages, self.outside.quota);
        let wanted = request.wanted;
        while request.place_next(self.instance, self.pages).is_some() {}
        self.outside.quota.taken += u64::from(wanted - request.wanted);
        if request.wanted > 0 {
            self.wait(request);
        }
    }

    /// Keeps births that have found no room for after the sub-step's deaths.
    #[inline(never)]
    fn wait(&mut self, request: Request) {
        let Agenda { waiting, crowded, late, .. } = &mut *self.agenda;
        if !crowded.contains(self.row.into()) {
            [crowded, late].into_iter().for_each(|rows| rows.insert(self.row.into()));
            self.instance.first_waiting = waiting.len() as u32;
        }
        waiting.push((self.row, request));
    }

    /// Hands births to the pool's runner.
    #[cold]
    fn offload(&mut self, cause: Cause, emitter: u16, pool: u16, due: u64) {
        let (state, compiled) =
            (&mut self.instance.pools[usize::from(pool)], &self.program.pools[usize::from(pool)]);
        let Some(offloaded) = &mut state.offloaded else { return };
        let count = due.min(offloaded.capacity.into()) as u32;
        let (Instants { last, interval, together }, (first_id, id_stride)) = match cause {
            Cause::Numbered { instants, ids, last } => {
                (instants, ids.starting_at(last.wrapping_sub(count).wrapping_add(1)))
            }
            Cause::Schedule(instants) => (instants, (0, 0)),
            _ => return,
        };
        let (source, first_number) = (compiled.source_index(emitter.into()) as u32, state.serial);
        let births = Births { source, first_number, count, first_id, id_stride, together, last, interval };
        offloaded.add_births(births);
        state.serial = state.serial.wrapping_add(count);
        if self.instance.step <= self.program.substep_limits.longest {
            self.instance.count_dropped(due - u64::from(count));
        }
    }

    /// Plays the clips and moves the nodes.
    #[inline(never)]
    fn animate(&mut self) {
        let (program, row, agenda) = (self.program, self.row, &mut *self.agenda);
        self.instance.end_after_closing();
        let Instance { rig, path, first_notice, step, substeps, busy, is_prewarm_step, .. } =
            &mut *self.instance;
        let rig_step = RigStep {
            backend: self.outside.backend,
            step: *step,
            later: substeps.remaining(),
            path,
            camera: self.outside.scenery.environment.camera,
            raise: &mut |signal, times| {
                if !*is_prewarm_step {
                    agenda.note(Notice { row, subject: Subject::Signal(signal as u16), times }, first_notice);
                }
            },
        };
        rig.advance(program, rig_step);
        *busy = rig.player.running;
        if self.instance.is_emitting() {
            return;
        }
        self.instance.rig.firings.fill(Firing::default());
        for (index, pool) in program.pools.iter().enumerate() {
            if pool.ends_with_emission.is_some_and(|life| self.amount(life, 0) < 0.0) {
                self.instance.empty(&[index], self.pages);
            }
        }
    }

    /// Makes the births that the host has asked for since the last step.
    #[cold]
    fn spawn_requested(&mut self) {
        if !self.instance.is_emitting() {
            // No triggered burst will fire, and a signal that stayed would set off its blast after a restart.
            self.instance.rig.firings.fill(Firing::default());
        }
        let cause = Cause::Schedule(Instants::at_start(self.instance.step));
        for emitter in 0..self.instance.pending.len() {
            let (pool, count) = (self.program.emitters[emitter].pool, self.instance.pending[emitter]);
            self.command(cause, emitter as u16, pool as u16, count.into());
        }
        self.instance.pending.clear();
    }

    /// The births that the schedule with this `number` owes. A kept count places its own.
    #[inline(always)]
    fn due(&mut self, schedule: &Schedule, number: usize, window: &Range<Ticks>) -> Option<(u64, Instants)> {
        let (instance, timeline) = (&mut *self.instance, &schedule.timeline);
        let (rate, running) = match schedule.rule {
            Rule::Steady(rate) => (f64::from(rate), timeline.delay..schedule.end),
            Rule::TriggeredBurst => {
                let Firing { signals, by_host, .. } = instance.rig.firings[usize::from(schedule.emitter)];
                return if signals > 0 || by_host { self.fire(schedule) } else { None };
            }
            Rule::Counter => return None,
            Rule::KeptCount { count, .. } => {
                self.keep_count(
                    schedule,
                    count,
                    window.end > timeline.delay && window.start < timeline.end(),
                );
                return None;
            }
            _ if !instance.is_ready(schedule.waits_for) => return None,
            Rule::Burst(_) if window.start >= schedule.end && schedule.waits_for.is_none() => return None,
            Rule::Burst(ref repeats) => {
                let random = instance.pools[usize::from(schedule.pool)].ids.branch(number as u32);
                let random = random.branch(instance.restart_count);
                let count = |id| instance.amount(repeats.count, self.program, self.outside.scenery, id);
                let (count, instants, _) = repeats.births(window, random, instance.controls.bursts, count)?;
                return Some((instance.thinned(count), instants));
            }
            Rule::Rate { rate, scale } => {
                let scale = self.amount(scale, schedule.emitter).max(0.0);
                (
                    self.mean(rate, schedule.emitter, window.end < timeline.end()) * f64::from(scale),
                    timeline.delay..timeline.end(),
                )
            }
            Rule::Distance { rate, node } => {
                let velocity = instance.path_of(node).velocity().to_array().map(f64::from);
                let speed = libm::sqrt(velocity.iter().map(|part| part * part).sum());
                (self.mean(rate, schedule.emitter, window.end < timeline.end()) * speed, 0..timeline.end())
            }
        };
        let (rate, carry) = (rate * f64::from(self.instance.rate), &mut self.instance.progress[number].carry);
        let (count, mut instants) = births_at_rate(rate, running, window, carry)?;
        instants.last += self.program.pools[usize::from(schedule.pool)].birth_lead;
        Some((count, instants))
    }

    #[inline(always)]
    fn amount(&self, amount: Amount, emitter: u16) -> f32 {
        let id = if let Amount::Formula(_) = amount { self.instance.draws_of(emitter.into()) } else { 0 };
        self.instance.amount(amount, self.program, self.outside.scenery, id)
    }

    /// A rate's mean over the sub-step. A keyed rate above 0 keeps the instance busy while it `goes_on`.
    #[inline]
    fn mean(&mut self, rate: Amount, emitter: u16, goes_on: bool) -> f64 {
        let parameter = match rate {
            Amount::Keyed(parameter) => parameter,
            Amount::Formula(index) => {
                let midway = (self.instance.draws_of(emitter.into()), self.instance.step / 2);
                return self
                    .instance
                    .formula(index, self.program, self.outside.scenery, midway)
                    .max(0.0)
                    .into();
            }
            _ => return self.amount(rate, emitter).max(0.0).into(),
        };
        let Instance { rig, busy, step, .. } = &mut *self.instance;
        *busy |= goes_on && rig.values[parameter] > 0.0;
        // Rounded to a float, a whole-number rate is whole again.
        ((rig.areas[parameter] / to_precise_seconds(*step)) as f32).into()
    }

    #[inline(never)]
    fn fire(&mut self, schedule: &Schedule) -> Option<(u64, Instants)> {
        let emitter = usize::from(schedule.emitter);
        let firing = core::mem::take(&mut self.instance.rig.firings[emitter]);
        // Like its births, the host's signal waits until the prewarm is over.
        self.instance.rig.firings[emitter].by_host = firing.by_host && self.instance.is_prewarm_step;
        if !self.instance.is_ready(schedule.waits_for) {
            return None;
        }
        let blast = self.instance.blast_of(emitter, self.program).filter(|_| !self.instance.is_prewarm_step);
        if let Some((center, blast)) = blast {
            LiveBlast::new(Some((self.instance.handle(), emitter)), center, blast)
                .set_off(self.outside.blasts);
            let notice = Notice { row: self.row, subject: Subject::Blast(schedule.emitter), times: 1 };
            self.agenda.note(notice, &mut self.instance.first_notice);
        }
        let each = match self.program.emitters[emitter].on_signal.0 {
            count @ Amount::Formula(_) => {
                self.instance.signal_count(count, emitter, self.program, self.outside.scenery)
            }
            _ => 1,
        };
        let births = self.instance.thinned(firing.births.saturating_mul(each.into()));
        Some((births, Instants::spread(firing.first, firing.last, firing.signals, births)))
    }

    #[inline(never)]
    fn keep_count(&mut self, schedule: &Schedule, count: Amount, is_running: bool) {
        let count = if self.instance.is_ready(schedule.waits_for) {
            self.amount(count, schedule.emitter) as u32
        } else {
            0
        };
        let (instance, pool) = (&mut *self.instance, usize::from(schedule.pool));
        let state = &mut instance.pools[pool];
        state.lapsed = !is_running;
        if !is_running {
            return;
        }
        let count = count.min(state.capacity);
        state.kept_count = count;
        instance.busy |= count > 0;

        let alone = [pool];
        let family =
            self.program.pools[pool].family.map_or(&alone[..], |family| &self.program.families[family]);
        let live = instance.live_in(family, self.pages);
        if live != count {
            self.outside.quota.taken = self.outside.quota.taken.saturating_sub(live.into());
            instance.empty(family, self.pages);
            let cause = Cause::KeptCount { instants: Instants::at_start(instance.step), count };
            self.command(cause, schedule.emitter, schedule.pool, count.into());
        }
    }
}
