//! A pool, ready to run.

use alloc::vec::Vec;

use super::wiring::Wiring;
use super::{CompileError, CompileOptions, Problem, Row};
use crate::effect::{Action, Effect, Emitter, Expiry, Guide, Interval, Look, Pool, Shape, Space, Trigger};
use crate::limits::MAX_STATE;
use crate::modules::{
    BEAT_ROUNDING, HitColumns, HostModules, Inputs, Launch, Looks, Motion, Placing, TrailClock, fits_rgba8,
};
use crate::step::{MAX_SCRATCH_COLUMNS, StrideColumns};
use crate::storage::{Kept, Layout, Needs};
use crate::time::Timeline;

pub(crate) struct CompiledPool {
    pub layout: Layout,
    pub inputs: Inputs,
    pub motion: Motion,
    pub looks: Looks,
    pub trail: Option<TrailClock>,
    pub logs: Kept,
    /// The emitter that replaces each death at its own instant.
    pub replacer: Option<usize>,
    /// Whether the host's modules, strides or hits have to be seen to around each move.
    pub is_observed: bool,
    pub custom: HostModules,
    pub strides: Option<StrideColumns>,
    pub hits: Option<HitColumns>,
    pub space: Space,
    pub life: Option<Interval>,
    pub life_limits: Interval,
    pub expiry: Expiry,
    /// Whether anything feeds it besides one schedule and the host. The order in which the sources are served
    /// then depends on where the steps fall, so each schedule numbers its own births.
    pub has_several_sources: bool,
    /// Seconds by which the births of a rate come early. One that is due on a beat then does not coast to the next.
    pub earliness: f32,
    /// Whether links move particles here, so that one can come more than once.
    pub takes_moves: bool,
    /// Whether nothing at all can end a particle's life.
    pub is_immortal: bool,
    /// The default for an instance.
    pub capacity: u32,
    /// Whether its emitters make particles without being signalled.
    pub runs_by_itself: bool,
    /// The most orders that one slab can get in its job.
    pub orders: usize,
    /// The emitter that keeps the pool full.
    pub filler: Option<usize>,
    /// The index of its family among the program's.
    pub family: Option<usize>,
    /// How far the geometry reaches from a particle of size 1.
    pub reach: f32,
    /// The links that watch it.
    pub watchers: Vec<usize>,
    /// One for each of its emitters, in their order.
    pub sources: Vec<Source>,
}

/// An emitter, ready to run.
pub(crate) struct Source {
    pub emitter: usize,
    pub launch: Launch,
    pub placing: Placing,
}

/// What all the pools of an effect are compiled with.
pub(super) struct Setting<'a> {
    pub effect: &'a Effect,
    pub wiring: &'a Wiring,
    /// Whether any link moves particles that turn.
    pub moves_turn: bool,
    /// Whether links form a cycle, and any leaves something to chance.
    pub rolls_in_cycles: bool,
    /// See [`Wiring::ends_in_chain`].
    pub ends_in_chain: &'a [bool],
    pub timeline: Timeline,
    pub options: &'a CompileOptions,
}

impl CompiledPool {
    pub(super) fn new(
        setting: &Setting<'_>,
        index: usize,
        capacity: u32,
        family: Option<usize>,
    ) -> Result<Self, CompileError> {
        let &Setting { effect, wiring, moves_turn, rolls_in_cycles, ends_in_chain, timeline, options } =
            setting;
        let (pool, row) = (&effect.pools[index], Row::of("pools", index));
        let emitters = || wiring.emitters[index].iter().map(|&emitter| (emitter, &effect.emitters[emitter]));
        let watchers = || wiring.watchers[index].iter().map(|&link| &effect.links[link]);
        let feeders = || wiring.feeders[index].iter().map(|&link| &effect.links[link]);

        let mut keepers = emitters().flat_map(|(index, emitter)| {
            [emitter.fill, emitter.upkeep.is_some()]
                .into_iter()
                .filter(|&keeps| keeps)
                .map(move |_| (index, emitter.fill))
        });
        let keeper = keepers.next();
        if let Some((second, _)) = keepers.next() {
            return Err(Row::of("emitters", second).error("fill", Problem::FilledTwice));
        }
        if matches!(pool.guide, Some(Guide::Bolt(_))) && keeper.is_none_or(|(_, fills)| fills) {
            return Err(row.error("guide", Problem::Conflict("a bolt needs an emitter with an upkeep")));
        }
        // A death in a family may be a move, which leaves no gap to fill.
        let replacer = keeper.filter(|_| family.is_none()).map(|(emitter, _)| emitter);
        let follows = feeders().any(|link| matches!(link.action, Action::Carry { follow: true, .. }));
        if follows && wiring.feeders[index].len() > 1 {
            let problem = Problem::Conflict("a pool that follows its carriers can have no other link");
            return Err(Row::of("links", wiring.feeders[index][1]).error("action", problem));
        }

        let reach = crate::draw::reach(&pool.draw, &effect.meshes);
        let largest = f64::from(reach) * largest_size(&pool.look);
        if largest > f64::from(MAX_STATE) {
            return Err(row.error(
                "look.size",
                Problem::OutOfRange { value: largest, min: 0.0, max: MAX_STATE.into() },
            ));
        }

        let takes_moves = feeders().any(|link| matches!(link.action, Action::Move { .. }));
        let needs = Needs {
            packed_color: !options.float_colors && fits_rgba8(&pool.look, effect.color_space),
            replaced: replacer.is_some(),
            numbered: emitters()
                .any(|(_, emitter)| matches!(emitter.shape, Shape::Points { in_turn: true, .. })),
            follows,
            turned: moves_turn && takes_moves,
            revisited: rolls_in_cycles && takes_moves,
            has_strands: ends_in_chain[index] && (emitters().count() > 1 || feeders().next().is_some()),
        };
        let layout = Layout::new(pool, needs);
        let is_carry = |action| matches!(action, Action::Carry { .. });
        let logs = Kept {
            births: watchers().any(|link| link.trigger == Trigger::Birth && !is_carry(link.action)),
            deaths: watchers().any(|link| link.trigger != Trigger::Birth),
            strides: watchers().any(|link| is_carry(link.action)),
            hits: pool.surfaces.iter().any(|surface| surface.reports),
        };

        let mut inputs = Inputs::new(effect, index, timeline);
        let motion = Motion::new(pool, &layout, effect.axes.up, logs.deaths || logs.strides, &mut inputs);
        let looks = Looks::new(pool, &layout, MAX_STATE / reach.max(1.0), &mut inputs);
        let strides = logs.strides.then(|| StrideColumns::new(&mut inputs));
        let sources = emitters().map(|(index, emitter)| Source {
            emitter: index,
            launch: Launch::new(emitter, &pool.look, &layout, &mut inputs),
            placing: Placing::new(emitter, pool, &layout, effect.authored_axes().flat),
        });
        let sources = sources.collect();
        let columns = inputs.temps() + layout.trail.start;
        if columns > MAX_SCRATCH_COLUMNS {
            return Err(row.error("forces", Problem::Conflict("its modules read too many different values")));
        }
        let custom = options.modules.build(&pool.custom).ok_or(row.error("custom", Problem::Refused))?;

        Ok(Self {
            trail: pool.draw.trail.map(|trail| TrailClock::new(trail, &layout, pool.wrap, motion.jumps())),
            is_observed: logs.strides || logs.hits || !custom.is_empty(),
            hits: motion.reports(),
            has_several_sources: emitters().map(|(_, emitter)| sources_in(emitter)).sum::<usize>()
                + feeders().count()
                > 1,
            earliness: if pool.starts_unforced { 2.0 * BEAT_ROUNDING * inputs.beat() } else { 0.0 },
            watchers: wiring.watchers[index].clone(),
            runs_by_itself: emitters().any(|(_, emitter)| emitter.rate != 0.0 || !emitter.bursts.is_empty()),
            space: pool.space,
            life: pool.drawn_life(),
            life_limits: pool.life_limits(),
            expiry: pool.expiry,
            is_immortal: is_immortal(pool),
            orders: emitters().map(|(_, emitter)| sources_in(emitter) + 1).sum(),
            filler: keeper.filter(|&(_, fills)| fills).map(|(emitter, _)| emitter),
            layout,
            inputs,
            motion,
            looks,
            logs,
            takes_moves,
            replacer,
            custom,
            strides,
            capacity,
            family,
            reach,
            sources,
        })
    }

    /// Storage for each particle of capacity.
    pub fn particle_bytes(&self) -> usize {
        self.layout.columns * size_of::<f32>() + self.logs.bytes_per_lane()
    }

    /// The size past which its geometry would reach too far.
    pub fn largest_size(&self) -> f32 {
        MAX_STATE / self.reach.max(1.0)
    }

    /// The source of one of its emitters.
    #[inline]
    pub fn source(&self, emitter: usize) -> &Source {
        &self.sources[self.sources.partition_point(|source| source.emitter < emitter)]
    }
}

fn is_immortal(pool: &Pool) -> bool {
    let ages = matches!(pool.expiry, Expiry::Die | Expiry::Freeze)
        && (pool.drawn_life().is_some() || pool.has_driven_life());
    !ages && pool.colliders.is_empty() && pool.surfaces.is_empty() && pool.sink.is_none()
}

/// Its schedules, and its vacancies. Each makes at most one order in a sub-step, as does the host.
fn sources_in(emitter: &Emitter) -> usize {
    let (rates, keeps) = ([emitter.rate, emitter.rate_by_distance], emitter.fill || emitter.upkeep.is_some());
    let others = [emitter.volley.is_some(), emitter.upkeep.is_some(), keeps];
    emitter.bursts.len() + rates.map(|rate| rate != 0.0).into_iter().chain(others).filter(|&has| has).count()
}

fn largest_size(look: &Look) -> f64 {
    let growth =
        look.size_curve.keys.iter().flat_map(|key| key.hull()).fold(0.0, |most, value| value.abs().max(most));
    f64::from(look.size.magnitude()) * f64::from(growth)
}
