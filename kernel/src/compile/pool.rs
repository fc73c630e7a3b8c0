//! A pool, ready to run.

use alloc::{boxed::Box, vec::Vec};

use glam::{Vec2, Vec3};

use super::{
    Amount, Amounts, Animation, Cargo, Code, CompileOptions, DrawPass, Graph, Life, Names, RibbonProfile,
    Role, Source,
};
use crate::base::{Interval, MAX_STATE, to_seconds};
use crate::effect::validate::{CompileError, Problem, Row};
use crate::effect::{Action, Draw, Effect, Emitter, Expiry, Facing, Geometry, Guide, Space, Trigger};
use crate::ops::{BEAT_ROUNDING, HitColumns, HostModules, Tiling, TrailClock};
use crate::storage::{Attribute, LogKinds, Temp};

/// The share of its radius by which a light stands in front of a 2D effect, whose sprites it would otherwise only graze.
pub(crate) const FLAT_LIGHT_LIFT: f32 = 0.25;

pub(crate) struct CompiledPool {
    pub code: Code,
    pub trail: Option<TrailClock>,
    pub logs: LogKinds,
    /// The emitter that replaces each death at its own instant.
    pub replacer: Option<usize>,
    /// Whether the host's modules, carriers' moves or hits have to be seen to around each move.
    pub is_observed: bool,
    pub custom: HostModules,
    /// The scratch columns that hold a carrier's position and age from before its move.
    pub carrier_moves: Option<[Temp; 4]>,
    pub hits: Option<HitColumns>,
    pub space: Space,

    #[cfg(feature = "serde")]
    pub life: Life,
    /// The shortest and the longest life that a particle is born with, unless the host sets a parameter.
    pub life_limits: Interval,
    pub expiry: Expiry,
    /// Whether anything feeds it besides one schedule and the host. The order in which the sources are served
    /// then depends on where the steps fall, so each schedule numbers its own births.
    pub has_several_sources: bool,
    /// Whether an expression reads the `index` of particles that come from several sources, so that each emitter counts its own.
    pub counts_births: bool,
    /// Seconds by which the births of a rate come early. One that is due on a beat then does not coast to the next.
    pub birth_lead: f32,
    /// Whether links move particles here, so that one can come more than once.
    pub takes_moves: bool,
    /// Whether nothing at all can end a particle's life.
    pub is_immortal: bool,
    /// The particles that an instance has room for by default.
    pub capacity: u32,
    /// Whether its emitters make particles without being signalled.
    pub runs_by_itself: bool,
    /// The most spawn commands that one slab can get in its job.
    pub commands: usize,
    /// The emitter that keeps the pool full.
    pub filler: Option<usize>,
    /// The index of its family among the program's.
    pub family: Option<usize>,
    /// How far the geometry reaches from a particle of size 1.
    pub reach: f32,
    /// The links that watch it.
    pub watchers: Vec<usize>,
    /// Whether the effect states or limits its capacity.
    pub is_capped: bool,
    /// Whether a stopped instance removes its particles while this life is negative.
    pub ends_with_emission: Option<Amount>,
    /// The size of the box that its particles wrap in.
    pub wrap: Vec3,
    pub hits_per_beat: Option<u32>,
    pub passes: Vec<DrawPass>,
    /// The origin, size and extent of each of a sprite's own frames.
    pub cells: Vec<[f32; 6]>,
    pub profile: Option<Box<RibbonProfile>>,
}

/// What all the pools of an effect are compiled with.
pub(crate) struct Setting<'a> {
    pub names: Names<'a>,
    pub amounts: &'a Amounts,
    pub animation: &'a Animation,
    pub cargo: &'a Cargo,
    /// For each pool, whether an expression reads its particles' `index`.
    pub indexed: &'a [bool],

    pub graph: &'a Graph,
    /// Whether any link moves particles that turn.
    pub moves_turn: bool,
    /// Whether links form a cycle, and any leaves something to chance.
    pub rolls_in_cycles: bool,
    /// See [`Graph::ends_in_chain`].
    pub ends_in_chain: &'a [bool],

    pub options: &'a CompileOptions,
}

impl CompiledPool {
    pub(super) fn new(
        setting: &Setting<'_>,
        index: usize,
        family: Option<usize>,
        most_operations: usize,
    ) -> Result<Self, CompileError> {
        let &Setting {
            names,
            amounts,
            animation,
            cargo,
            indexed,
            graph,
            moves_turn,
            rolls_in_cycles,
            ends_in_chain,
            options,
        } = setting;
        let (effect, life, life_limits) = (
            names.effect,
            amounts.lives[index],
            amounts.life_limits(index, &|parameter| animation.range(parameter)),
        );
        let (pool, row) = (&effect.pools[index], Row::of("pools", index));
        let emitters = || graph.emitters[index].iter().map(|&emitter| (emitter, &effect.emitters[emitter]));
        let watchers = || graph.watchers[index].iter().map(|&link| &effect.links[link]);
        let feeders = || graph.feeders[index].iter().map(|&link| &effect.links[link]);

        let mut keepers = emitters().flat_map(|(index, emitter)| {
            [emitter.fill, emitter.keep.is_some()]
                .into_iter()
                .filter(|&keeps| keeps)
                .map(move |_| (index, emitter.fill))
        });
        let keeper = keepers.next();
        if let Some((second, _)) = keepers.next() {
            return Err(Row::of("emitters", second).error("fill", Problem::FilledTwice));
        }
        if matches!(pool.guide, Some(Guide::Bolt(_))) && keeper.is_none_or(|(_, fills)| fills) {
            return Err(row.error("guide", Problem::Conflict("a bolt needs an emitter with `keep`")));
        }
        // A death in a family may be a move, which leaves no gap to fill.
        let replacer = keeper.filter(|_| family.is_none()).map(|(emitter, _)| emitter);
        let follows = feeders().any(|link| matches!(link.action, Action::Carry { follow: true, .. }));
        if follows && graph.feeders[index].len() > 1 {
            let problem = Problem::Conflict("a pool that follows its carriers can have no other link");
            return Err(Row::of("links", graph.feeders[index][1]).error("action", problem));
        }

        let profile = pool.draw.ribbon().map(|ribbon| RibbonProfile::new(names, index, ribbon));
        let profile =
            profile.map(|it| it.ok_or(row.error("draw.geometry", Problem::TooComplex))).transpose()?;
        let reach = reach(&pool.draw, effect, profile.as_deref());
        let takes_moves = names.takes_moves[index];
        let wanted = [
            (Attribute::Number, pool.draw.is_chain()),
            (Attribute::Axis, matches!(pool.draw.facing(), Some(Facing::AlongLaunch { .. }))),
            (Attribute::Carrier, follows),
            (Attribute::Turn, moves_turn && takes_moves),
            // A particle that can come here again has to roll anew for its links.
            (Attribute::Moves, rolls_in_cycles && takes_moves),
            (
                Attribute::Strand,
                ends_in_chain[index] && (emitters().count() > 1 || feeders().next().is_some()),
            ),
        ];
        let attributes = &Vec::from_iter(
            wanted.into_iter().filter_map(|(attribute, is_wanted)| is_wanted.then_some(attribute)),
        );
        let is_carry = |action: &Action| matches!(action, Action::Carry { .. });
        let logs = LogKinds {
            births: watchers().any(|link| link.trigger == Trigger::Birth && !is_carry(&link.action)),
            deaths: watchers().any(|link| link.trigger != Trigger::Birth),
            carrier_moves: watchers().any(|link| is_carry(&link.action)),
            hits: pool.surfaces.iter().any(|surface| surface.reports),
            cargo: cargo.exports[index].len(),
        };

        let role = Role {
            index,
            emitters: &graph.emitters[index],
            linked: &graph.linked,
            life,
            longest_life: life_limits.max,
            imports: &cargo.imports[index],
            exports: &cargo.exports[index],
            most_operations,
            is_watched: logs.deaths || logs.carrier_moves,
            is_replaced: replacer.is_some(),
            attributes,
            float_colors: options.float_colors,
            largest_size: MAX_STATE / reach.max(1.0),
        };
        let mut code = Code::new(names, role).ok_or(row.error("step", Problem::TooComplex))?;
        let carrier_moves = logs.carrier_moves.then(|| code.inputs.reserve());
        let custom = options.modules.build(&pool.custom).ok_or(row.error("custom", Problem::Refused))?;

        let ages = matches!(pool.expiry, Expiry::Die | Expiry::Freeze) && !matches!(life, Life::Endless);
        Ok(Self {
            trail: TrailClock::of(&pool.draw, &code.layout, pool.wrap, code.jumps),
            is_observed: logs.carrier_moves || logs.hits || !custom.is_empty(),
            hits: code.sweep().and_then(|sweep| sweep.hits),
            has_several_sources: emitters().map(|(_, emitter)| sources_in(emitter)).sum::<usize>()
                + feeders().count()
                > 1,
            birth_lead: if pool.starts_unforced {
                2.0 * BEAT_ROUNDING * to_seconds(code.inputs.beat())
            } else {
                0.0
            },
            watchers: graph.watchers[index].clone(),
            runs_by_itself: emitters().any(|(_, emitter)| emitter.rate != 0.0 || !emitter.bursts.is_empty()),
            space: pool.space,

            #[cfg(feature = "serde")]
            life,
            life_limits,
            counts_births: indexed[index] && emitters().count() + usize::from(takes_moves) > 1,
            expiry: pool.expiry,
            is_immortal: !ages && !code.kills(),
            is_capped: pool.capacity.or(pool.capacity_limit).is_some(),
            ends_with_emission: pool.ends_with_emission.then_some(match life {
                Life::Shared(life) if pool.expiry == Expiry::Die => life,
                Life::Drawn(..) | Life::Computed(_) if pool.expiry == Expiry::Die => Amount::ZERO,
                _ => Amount::Constant(-1.0),
            }),
            wrap: pool.wrap,
            hits_per_beat: pool.hits_per_beat,
            passes: DrawPass::all_of(effect, &pool.draw),
            cells: pool
                .draw
                .cells
                .iter()
                .map(|it| bytemuck::cast([it.origin, it.size, it.extent].map(<[f32; 2]>::from)))
                .collect(),
            commands: emitters().map(|(_, emitter)| sources_in(emitter) + 1).sum(),
            filler: keeper.filter(|&(_, fills)| fills).map(|(emitter, _)| emitter),
            code,
            logs,
            takes_moves,
            replacer,
            custom,
            carrier_moves,
            capacity: 0,
            family,
            reach,
            profile,
        })
    }

    /// Storage for each particle of capacity.
    pub fn particle_bytes(&self) -> usize {
        let scratch = if self.is_tiled_chain() { Tiling::SCRATCH_BYTES } else { 0 };
        self.code.layout.columns * size_of::<f32>() + self.logs.bytes_per_lane() + scratch
    }

    /// Whether its particles are measured along their chains.
    pub fn is_tiled_chain(&self) -> bool {
        self.code.layout.distance().is_some() && self.trail.is_none()
    }

    /// The size past which its geometry would reach too far.
    pub fn largest_size(&self) -> f32 {
        MAX_STATE / self.reach.max(1.0)
    }

    /// The source of one of its emitters.
    #[inline]
    pub fn source(&self, emitter: usize) -> &Source {
        &self.code.sources[self.source_index(emitter)]
    }

    pub fn source_index(&self, emitter: usize) -> usize {
        self.code.sources.partition_point(|source| source.emitter < emitter)
    }
}

/// Counts an emitter's schedules and its vacancies. Each makes at most one spawn command in a sub-step.
fn sources_in(emitter: &Emitter) -> usize {
    let (rates, keeps) = ([&emitter.rate, &emitter.rate_by_distance], emitter.fill || emitter.keep.is_some());
    let others = [emitter.on_signal.is_some(), emitter.keep.is_some(), keeps];
    emitter.bursts.len() + rates.map(|rate| *rate != 0.0).into_iter().chain(others).filter(|&has| has).count()
}

/// The furthest that any point of the geometry can be from a particle of size 1, however it is turned.
fn reach(draw: &Draw, effect: &Effect, profile: Option<&RibbonProfile>) -> f32 {
    let length = |[x, y, z]: [f32; 3]| libm::hypotf(libm::hypotf(x, y), z);
    match draw.geometry {
        Geometry::Sprite(sprite) => {
            let cell = draw.cells.iter().map(|cell| cell.extent.abs()).reduce(Vec2::max).unwrap_or(Vec2::ONE);
            length(((sprite.pivot.abs() + cell * 0.5) * sprite.extent).extend(0.0).into())
                + length(sprite.shift.into())
        }
        Geometry::Model(model) => {
            effect.meshes[model.mesh].positions.iter().map(|&p| length(p.into())).fold(0.0, f32::max)
        }
        Geometry::Ribbon(ref ribbon) => {
            // Between nodes the path is the middle, and elsewhere it is the pivot line.
            let to_pivot = ribbon.path.nodes().map_or(0.0, |_| ribbon.pivot.abs());
            profile.map_or(0.0, RibbonProfile::widest) * (0.5 + ribbon.pivot.abs()) + to_pivot
        }
        Geometry::Light if effect.axes.flat => 1.0 + FLAT_LIGHT_LIFT,
        Geometry::Light => 1.0,
        Geometry::Hidden => 0.0,
    }
}
