//! The checks on emitters and links.

use super::{Checked, Checker};
use crate::base::{MAX_CAPACITY, MAX_KEYS, MAX_ROWS, MIN_SECONDS};
use crate::effect::validate::Problem;
use crate::effect::{Action, Burst, Direction, Emitter, Link, Pool, Shape, Space, Trigger};

impl Checker {
    pub fn emitter(self, emitter: &mut Emitter, pools: &[Pool]) -> Checked {
        self.index("pool", emitter.pool, pools.len())?;
        self.nodes("node", emitter.node)?;
        self.nodes("waits_for", emitter.waits_for)?;
        let pool = &pools[emitter.pool];
        let is_in_place = pool.space != Space::Local || pool.node == emitter.node;
        self.agrees(is_in_place, "node", "it must be the node of its local pool")?;
        self.schedule(emitter)?;

        self.shape(&mut emitter.shape)?;
        self.values("shape_scale", &mut emitter.shape_scale)?;
        self.values("shape_offset", &mut emitter.shape_offset)?;
        self.numbers("scatter", &mut emitter.scatter)?;
        self.numbers("spread", &mut emitter.spread)?;
        self.numbers("speed", &mut emitter.speed)?;
        self.value("speed_scale", &mut emitter.speed_scale)?;
        self.value("speed_offset", &mut emitter.speed_offset)?;
        self.numbers("velocity", &mut emitter.velocity)?;
        self.numbers("inherit_velocity", &mut emitter.inherit_velocity)?;
        match &mut emitter.direction {
            Direction::Along(axis) => self.numbers("direction", axis),
            Direction::ConeByAngle { axis, angle } => {
                self.numbers("direction.axis", axis)?;
                self.value("direction.angle", angle)
            }
            Direction::Fan(angles) => self.numbers("direction", angles),
            Direction::Outward | Direction::Across => Ok(()),
        }
    }

    fn schedule(self, emitter: &mut Emitter) -> Checked {
        if let Some(cycle) = &mut emitter.cycle {
            self.at_least("cycle.delay", &mut cycle.delay, 0.0)?;
            self.at_least("cycle.duration", &mut cycle.duration, MIN_SECONDS)?;
        }
        self.value_at_least("rate", &mut emitter.rate, 0.0)?;
        self.value_at_least("rate_scale", &mut emitter.rate_scale, 0.0)?;
        self.value_at_least("rate_by_distance", &mut emitter.rate_by_distance, 0.0)?;
        self.count("bursts", emitter.bursts.len(), 0, MAX_ROWS)?;
        emitter.bursts.iter_mut().try_for_each(|burst| self.burst(burst))?;
        if let Some(upkeep) = &mut emitter.upkeep {
            self.values("upkeep", [&mut upkeep.count, &mut upkeep.gate])?;
            self.numbers("upkeep.threshold", &mut upkeep.threshold)?;
        }
        let Some(volley) = &mut emitter.volley else { return Ok(()) };
        for &signal in &volley.signals {
            self.index("volley.signals", signal, self.counts.signals)?;
        }
        self.value("volley.count", &mut volley.count)?;
        let Some(blast) = &mut volley.blast else { return Ok(()) };
        self.at_least("volley.blast.radius", &mut blast.radius, 0.0)?;
        self.numbers("volley.blast.speed", &mut blast.speed)?;
        self.at_least("volley.blast.seconds", &mut blast.seconds, 0.0)
    }

    fn burst(self, burst: &mut Burst) -> Checked {
        self.at_least("bursts.time", &mut burst.time, 0.0)?;
        self.numbers("bursts.extra", &mut burst.extra)?;
        self.numbers("bursts.probability", &mut burst.probability)?;
        let shortest = if burst.firings > 1 { MIN_SECONDS } else { 0.0 };
        self.at_least("bursts.interval", &mut burst.interval, shortest)
    }

    fn shape(self, shape: &mut Shape) -> Checked {
        match shape {
            Shape::Point => Ok(()),
            Shape::Sphere { radius } => self.at_least("shape.radius", radius, 0.0),
            Shape::Cylinder { axis, radius, length } => {
                self.numbers("shape.axis", axis)?;
                self.at_least("shape.radius", radius, 0.0)?;
                self.numbers("shape.length", length)
            }
            Shape::Box { half_extents } => self.numbers("shape.half_extents", half_extents),
            Shape::BoxFaces { inner, outer } => {
                self.numbers("shape.inner", inner)?;
                self.numbers("shape.outer", outer)
            }
            Shape::Polyline(points) => {
                self.count("shape", points.len(), 0, MAX_KEYS)?;
                self.numbers("shape", points)
            }
            Shape::Sector { radius, angle } => {
                self.at_least("shape.radius", radius, 0.0)?;
                self.numbers("shape.angle", angle)
            }
            Shape::Triangles(triangles) => {
                self.count("shape", triangles.len(), 0, MAX_KEYS)?;
                self.numbers("shape", triangles)
            }
            Shape::Points { points, .. } => {
                self.count("shape.points", points.len(), 0, MAX_CAPACITY as usize)?;
                self.numbers("shape.points", points)
            }
        }
    }

    pub fn link(self, link: &mut Link, emitters: &[Emitter], pools: &[Pool]) -> Checked {
        self.index("pool", link.pool, pools.len())?;
        self.numbers("probability", &mut link.probability)?;
        let at_birth = link.trigger == Trigger::Birth;
        let pool_of = |emitter: usize| {
            self.index("action.emitter", emitter, emitters.len())
                .map(|()| ("action.emitter", emitters[emitter].pool))
        };
        let (field, destination) = match &mut link.action {
            Action::Emit { emitter, inherit_velocity, .. } => {
                self.numbers("action.inherit_velocity", inherit_velocity)?;
                pool_of(*emitter)?
            }
            Action::Carry { emitter, head_start, .. } => {
                self.agrees(at_birth, "trigger", "an emitter is carried from birth")?;
                self.at_least("action.head_start", head_start, 0.0)?;
                let destination = pool_of(*emitter)?;
                let carried = &emitters[*emitter];
                let keeps_pool = carried.fill || carried.upkeep.is_some();
                let is_triggered = carried.volley.is_some() || carried.waits_for.is_some();
                let is_plain = !keeps_pool && !is_triggered && carried.rate_by_distance == 0.0;
                self.agrees(is_plain, "action.emitter", "a carried emitter can only have a rate and bursts")?;
                destination
            }
            Action::Move { pool, velocity_scale, .. } => {
                self.agrees(!at_birth, "trigger", "only a particle that has died can be moved")?;
                self.numbers("action.velocity_scale", velocity_scale)?;
                self.index("action.pool", *pool, pools.len())?;
                ("action.pool", *pool)
            }
            Action::Notify { signal } => return self.index("action.signal", *signal, self.counts.signals),
            Action::Report => return Ok(()),
        };
        let (from, to) = (&pools[link.pool], &pools[destination]);
        let is_same_space = from.space == to.space && (from.space == Space::World || from.node == to.node);
        self.require(is_same_space, field, Problem::MixedSpaces)
    }
}
