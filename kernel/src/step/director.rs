//! One instance's part of the plan: its clips play, and its emitters ask for lanes.

use alloc::vec::Vec;
use core::ops::Range;

use super::order::{Cause, Instants, Request};
use super::schedule::{Amount, Rule, Schedule, births_at_rate};
use crate::animation::{Cued, Firing};
use crate::effect::{Expiry, Upkeep};
use crate::program::Compiled;
use crate::storage::Page;
use crate::time::{Ticks, to_precise_seconds, to_seconds};
use crate::world::{Event, EventKind, Handle, Instance, Origin, Quota, Surroundings};

/// What an instance's sub-step can tell the host and the rest of the world.
pub(crate) struct Outside<'a> {
    pub events: &'a mut Vec<Event>,
    pub surroundings: &'a mut Surroundings,
    pub quota: &'a mut Quota,
}

pub(super) struct Director<'a, 'world> {
    /// Of its slot.
    pub index: u32,
    pub handle: Handle,
    pub instance: &'a mut Instance,
    pub program: &'a Compiled,
    pub pages: &'a mut [Page],
    pub waiting: &'a mut Vec<(u32, Request)>,
    pub outside: &'a mut Outside<'world>,
}

impl Director<'_, '_> {
    #[inline(always)]
    pub fn run(&mut self) {
        let program = self.program;
        self.instance.busy = false;
        if program.is_directed {
            self.direct();
        }
        if self.instance.has_pending && !self.instance.warms {
            self.serve_host();
        }
        if !self.instance.emitting {
            return;
        }
        let window = self.instance.elapsed() - self.instance.step..self.instance.elapsed();
        for (number, schedule) in program.schedules.iter().enumerate() {
            if let Rule::Steady(rate) = schedule.rule {
                self.emit_at(f64::from(rate), schedule.timeline.delay..schedule.end, number, &window);
            } else {
                self.follow(schedule, number, &window);
            }
        }
    }

    #[inline(always)]
    fn emit_at(&mut self, rate: f64, running: Range<Ticks>, number: usize, window: &Range<Ticks>) {
        let (rate, schedule) = (rate * f64::from(self.instance.rate), &self.program.schedules[number]);
        if let Some((count, mut instants)) =
            births_at_rate(rate, running, window, &mut self.instance.carries[number].carry)
        {
            instants.last += self.program.pools[usize::from(schedule.pool)].earliness;
            self.order_for(number, instants, count);
        }
    }

    /// Orders births for the schedule with this `number`.
    #[inline(always)]
    fn order_for(&mut self, number: usize, instants: Instants, count: u64) {
        let Schedule { emitter, pool, .. } = self.program.schedules[number];
        let mut cause = Cause::Schedule(instants);
        if self.program.pools[usize::from(pool)].has_several_sources {
            let births = &mut self.instance.carries[number].births;
            *births = births.wrapping_add(count as u32);
            let ids = self.instance.pools[usize::from(pool)].ids.branch(!(number as u32));
            cause = Cause::Numbered { instants, ids, last: *births };
        }
        self.order(cause, emitter, pool, count);
    }

    #[inline(always)]
    fn order(&mut self, cause: Cause, emitter: u16, pool: u16, count: u64) {
        self.instance.pools[usize::from(pool)].reopen();
        let mut request =
            Request::new(cause, emitter, pool, self.instance.cut_to_capacity(pool, count, self.program));
        request.ration(self.program, self.instance, self.pages, self.outside.quota);
        let wanted = request.wanted;
        while request.place_next(self.instance, self.pages).is_some() {}
        self.outside.quota.taken += u64::from(wanted - request.wanted);
        if request.wanted > 0 {
            self.waiting.push((self.index, request));
        }
    }

    /// Plays the clips and moves the nodes.
    #[inline(never)]
    fn direct(&mut self) {
        let (program, handle, mut number) = (self.program, self.handle, 0);
        let sender = self.instance.sender(handle);
        let Instance { rig, path, outbox, step, substeps, emitting, busy, warms, .. } = &mut *self.instance;
        *emitting &= rig.player.running || !rig.player.closing;

        let (events, position) = (&mut *self.outside.events, program.basis.in_world(path.to.origin));
        let cued = Cued {
            step: *step,
            poses: [to_seconds(*step), 0.0].map(|seconds| path.before_end(seconds)),
            instance_moves: path.is_moving(),
            camera: program.basis.own(self.outside.surroundings.environment.camera),
            share: (*step as f64 / (*step + substeps.remaining()) as f64) as f32,
            raise: &mut |signal, times| {
                if !*warms {
                    outbox.send(events, times, || {
                        number += 1;
                        sender.event(Origin::Cue { signal, number }, position, EventKind::Signal { signal })
                    });
                }
            },
        };
        rig.advance(program, cued);
        *busy = rig.player.running;
        if *emitting {
            return;
        }

        rig.firings.fill(Firing::default());
        for (index, pool) in
            program.effect.pools.iter().enumerate().filter(|(_, pool)| pool.ends_with_emission)
        {
            let is_endless = pool
                .shared_life
                .map_or(pool.life.is_none(), |life| life.given(&self.instance.rig.values) < 0.0);
            if is_endless || pool.expiry != Expiry::Die {
                self.instance.empty(&[index], self.pages);
            }
        }
    }

    /// Makes the births that the host has asked for since the last step.
    #[cold]
    fn serve_host(&mut self) {
        self.instance.has_pending = false;
        if !self.instance.emitting {
            // No volley will fire, and a signal that stayed would set off its blast after a restart.
            self.instance.rig.firings.fill(Firing::default());
        }
        let cause = Cause::Schedule(Instants::at_start(self.instance.step));
        for emitter in 0..self.instance.pending.len() {
            let count = core::mem::take(&mut self.instance.pending[emitter]);
            self.order(
                cause,
                emitter as u16,
                self.program.effect.emitters[emitter].pool as u16,
                count.into(),
            );
        }
    }

    /// Any schedule but a steady rate.
    #[inline(never)]
    fn follow(&mut self, schedule: &Schedule, number: usize, window: &Range<Ticks>) {
        let (instance, timeline) = (&mut *self.instance, schedule.timeline);
        let is_ready = instance.is_ready(schedule.waits_for);
        let is_running = window.end > timeline.delay && window.start < timeline.end();
        match schedule.rule {
            Rule::Volley => self.fire(schedule, number, is_ready),
            Rule::Upkeep { upkeep, .. } => self.keep_up(schedule, upkeep, is_running, is_ready),
            _ if !is_ready => {}
            Rule::Burst(repeats) => {
                let dice = instance.pools[usize::from(schedule.pool)].ids.branch(number as u32);
                if let Some((count, instants, _)) =
                    repeats.births(window, dice.branch(instance.replays), instance.controls.bursts)
                {
                    let count = instance.thinned(count);
                    self.order_for(number, instants, count);
                }
            }
            Rule::Rate { rate, scale } => {
                let scale = scale.given(&instance.rig.values).max(0.0);
                let rate = self.mean(rate, window.end < timeline.end()) * f64::from(scale);
                self.emit_at(rate, timeline.delay..timeline.end(), number, window);
            }
            Rule::Distance { rate, node } => {
                let velocity = instance.path_of(node).velocity().to_array().map(f64::from);
                let speed = libm::sqrt(velocity.iter().map(|part| part * part).sum());
                let rate = self.mean(rate, window.end < timeline.end()) * speed;
                self.emit_at(rate, 0..timeline.end(), number, window);
            }
            Rule::Steady(_) => {}
        }
    }

    /// A rate's mean over the sub-step. One that a clip has left above 0 keeps the instance busy while it `goes_on`.
    fn mean(&mut self, rate: Amount, goes_on: bool) -> f64 {
        let Instance { rig, busy, step, .. } = &mut *self.instance;
        let Amount::Keyed(parameter) = rate else { return rate.now(&rig.values).into() };
        *busy |= goes_on && rate.now(&rig.values) > 0.0;
        // Rounded to a float, a whole-number rate is whole again.
        ((rig.areas[parameter] / to_precise_seconds(*step)) as f32).into()
    }

    fn fire(&mut self, schedule: &Schedule, number: usize, is_ready: bool) {
        let emitter = usize::from(schedule.emitter);
        let firing = core::mem::take(&mut self.instance.rig.firings[emitter]);
        // Like its births, the host's signal waits until the prewarm is over.
        self.instance.rig.firings[emitter].by_host = firing.by_host && self.instance.warms;
        if (firing.signals == 0 && !firing.by_host) || !is_ready {
            return;
        }
        if !self.instance.warms
            && let Some((center, blast)) =
                self.outside.surroundings.set_off(self.handle, self.instance, self.program, emitter)
        {
            self.instance.send(
                self.outside.events,
                self.handle,
                Origin::Blast { emitter },
                center,
                EventKind::Blast(blast),
            );
        }
        let births = self.instance.thinned(firing.births);
        let instants = Instants::spread(firing.first, firing.last, firing.signals, births);
        self.order_for(number, instants, births);
    }

    fn keep_up(&mut self, schedule: &Schedule, upkeep: Upkeep, is_running: bool, is_ready: bool) {
        let (instance, pool) = (&mut *self.instance, usize::from(schedule.pool));
        let (values, state) = (&instance.rig.values, &mut instance.pools[pool]);
        state.lapsed = !is_running;
        if !is_running {
            return;
        }
        let is_open = is_ready && upkeep.gate.given(values) >= upkeep.threshold;
        let count = if is_open { (upkeep.count.given(values) as u32).min(state.capacity) } else { 0 };
        state.upkept = count;
        instance.busy |= count > 0;

        let alone = [pool];
        let family =
            self.program.pools[pool].family.map_or(&alone[..], |family| &self.program.families[family]);
        let live = instance.live_in(family, self.pages);
        if live != count {
            self.outside.quota.taken = self.outside.quota.taken.saturating_sub(live.into());
            instance.empty(family, self.pages);
            let cause = Cause::Upkeep { instants: Instants::at_start(instance.step), count };
            self.order(cause, schedule.emitter, schedule.pool, count.into());
        }
    }
}
