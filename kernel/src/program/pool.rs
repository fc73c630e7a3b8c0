//! A pool, ready to run.

use super::validate::Row;
use super::{CompileError, CompileOptions, Problem};
use crate::effect::{Effect, Interval, Look, Space, Trigger};
use crate::limits::MAX_STATE;
use crate::modules::{Inputs, Looks, Motion, TrailClock, fits_rgba8};
use crate::storage::{Layout, Log, Record};
use crate::time::Timeline;

#[derive(Debug)]
pub(crate) struct CompiledPool {
    pub layout: Layout,
    pub inputs: Inputs,
    pub motion: Motion,
    pub looks: Looks,
    pub trail: Option<TrailClock>,
    pub space: Space,
    pub life: Option<Interval>,
    pub life_limits: Interval,
    /// The default for an instance.
    pub capacity: u32,
    /// The most orders that one slab can get in its job.
    pub schedules: usize,
    /// The emitter that keeps the pool full.
    pub filler: Option<usize>,
    pub logs_births: bool,
    pub logs_deaths: bool,
    /// How far the geometry reaches from a particle of size 1.
    pub reach: f32,
}

impl CompiledPool {
    pub(super) fn new(
        effect: &Effect,
        index: usize,
        capacity: u32,
        timeline: Timeline,
        options: &CompileOptions,
    ) -> Result<Self, CompileError> {
        let pool = &effect.pools[index];
        let emitters = || effect.emitters.iter().enumerate().filter(|(_, emitter)| emitter.pool == index);
        let mut fillers = emitters().filter(|(_, emitter)| emitter.fill).map(|(index, _)| index);
        let filler = fillers.next();
        if let Some(second) = fillers.next() {
            return Err(Row::of("emitters", second).error("fill", Problem::FilledTwice));
        }
        let schedules = emitters()
            .map(|(_, emitter)| {
                usize::from(emitter.rate > 0.0) + emitter.bursts.len() + usize::from(emitter.fill)
            })
            .sum();
        let watched = |trigger| effect.links.iter().any(|link| link.pool == index && link.trigger == trigger);

        let reach = crate::draw::reach(&pool.draw.geometry, &effect.meshes);
        let largest = f64::from(reach) * largest_size(&pool.look);
        if largest > f64::from(MAX_STATE) {
            let problem = Problem::OutOfRange { value: largest, min: 0.0, max: MAX_STATE.into() };
            return Err(Row::of("pools", index).error("look.size", problem));
        }

        let packed = !options.float_colors && fits_rgba8(&pool.look, effect.color_space);
        let layout = Layout::new(pool, packed, filler.is_some());
        let mut inputs = Inputs::new(pool.space, timeline);
        Ok(Self {
            motion: Motion::new(pool, &layout, watched(Trigger::Death), &mut inputs),
            looks: Looks::new(&pool.look, &layout, &mut inputs),
            trail: pool.draw.trail.map(|trail| TrailClock::new(trail, &layout)),
            space: pool.space,
            life: pool.life,
            life_limits: pool.life_limits(),
            capacity,
            schedules,
            filler,
            logs_births: watched(Trigger::Birth),
            logs_deaths: watched(Trigger::Death),
            reach,
            layout,
            inputs,
        })
    }

    /// Storage for each particle of capacity.
    pub fn particle_bytes(&self) -> usize {
        let logs = usize::from(self.logs_births) + usize::from(self.logs_deaths);
        self.layout.columns * size_of::<f32>() + logs * Log::RECORDS_PER_LANE * size_of::<Record>()
    }
}

fn largest_size(look: &Look) -> f64 {
    let growth =
        look.size_curve.keys.iter().flat_map(|key| key.hull()).fold(0.0, |most, value| value.abs().max(most));
    f64::from(look.size.min.abs().max(look.size.max.abs())) * f64::from(growth)
}
