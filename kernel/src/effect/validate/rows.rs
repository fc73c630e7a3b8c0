//! The checks on pools, emitters, links and meshes.

use glam::Vec3;

use super::{Checked, Checker};
use crate::base::{
    MAX_CAPACITY, MAX_CELLS, MAX_KEYS, MAX_MAGNITUDE, MAX_MODULES, MAX_ROWS, MAX_TRAIL_POINTS, MIN_SECONDS,
};
use crate::effect::validate::Problem;
use crate::effect::{
    Action, Attractor, Burst, Collider, Direction, Domain, Draw, Emitter, Facing, Force, Geometry, Guide,
    Link, Look, Mesh, Obstruction, Pace, Pool, Pull, Response, Shape, Solid, Space, Sprite, Surface, Trigger,
    Turbulence,
};

impl Checker {
    pub fn pool(self, pool: &mut Pool) -> Checked {
        self.count("capacity", pool.capacity.unwrap_or(0) as usize, 0, MAX_CAPACITY as usize)?;
        self.count("capacity_limit", pool.capacity_limit.unwrap_or(0) as usize, 0, MAX_CAPACITY as usize)?;
        self.nodes("node", pool.node)?;
        self.values("shared_life", &mut pool.shared_life)?;
        self.at_least("shortest_life", &mut pool.shortest_life, 0.0)?;
        let least = if pool.shortest_life < MIN_SECONDS { MIN_SECONDS } else { -MAX_MAGNITUDE };
        self.at_least("life", &mut pool.life, least)?;
        self.numbers("gravity", &mut pool.gravity)?;
        self.value("gravity_scale", &mut pool.gravity_scale)?;
        self.value_at_least("drag", &mut pool.drag, 0.0)?;
        self.count("forces", pool.forces.len(), 0, MAX_MODULES)?;
        pool.forces.iter_mut().try_for_each(|force| self.force(force))?;
        self.count("colliders", pool.colliders.len(), 0, MAX_MODULES)?;
        pool.colliders.iter_mut().try_for_each(|collider| self.collider(collider))?;
        let waves = |force: &Force| if let Force::Turbulence(noise) = force { noise.waves.len() } else { 0 };
        self.count("forces.waves", pool.forces.iter().map(waves).sum(), 0, MAX_MODULES)?;
        self.count("surfaces", pool.surfaces.len(), 0, MAX_MODULES)?;
        pool.surfaces.iter_mut().try_for_each(|surface| self.surface(surface))?;
        self.count("custom", pool.custom.len(), 0, MAX_MODULES)?;
        self.steering(pool)?;
        self.guide(pool)?;
        self.look(&mut pool.look)?;
        self.draw(&mut pool.draw)
    }

    fn force(self, force: &mut Force) -> Checked {
        match force {
            Force::Constant(acceleration) => self.numbers("forces", acceleration),
            Force::Random(range) => self.numbers("forces", range),
            Force::Attractor(Attractor { center, strength }) => {
                self.numbers("forces.center", center).and(self.numbers("forces.strength", strength))
            }
            Force::Pull(Pull { node, strength }) => {
                self.nodes("forces.node", [*node]).and(self.value("forces.strength", strength))
            }
            Force::Waves(waves) => {
                self.numbers("forces.strength", &mut waves.strength)?;
                self.numbers("forces.frequency", &mut waves.frequency)?;
                self.numbers("forces.sine_rates", &mut waves.sine_rates)?;
                self.numbers("forces.cosine_rates", &mut waves.cosine_rates)
            }
            Force::Turbulence(Turbulence { waves, strength }) => {
                for wave in waves {
                    self.numbers("forces.waves.amplitude", &mut wave.amplitude)?;
                    self.numbers("forces.waves.frequency", &mut wave.frequency)?;
                    self.numbers("forces.waves.rate", &mut wave.rate)?;
                    self.numbers("forces.waves.phase", &mut wave.phase)?;
                }
                self.curve("forces.strength", strength)
            }
        }
    }

    fn steering(self, pool: &mut Pool) -> Checked {
        self.numbers("wind", &mut pool.wind)?;
        self.at_least("wrap", &mut pool.wrap, 0.0)?;
        if let Some(drift) = &mut pool.drift {
            self.numbers("drift.linear", &mut drift.linear)?;
            self.curve("drift.linear_curve", &mut drift.linear_curve)?;
            self.curve("drift.speed_curve", &mut drift.speed_curve)?;
            self.numbers("drift.radial", &mut drift.radial)?;
            self.numbers("drift.orbital", &mut drift.orbital)?;
        }
        self.count("sways", pool.sways.len(), 0, MAX_MODULES)?;
        for sway in &mut pool.sways {
            self.numbers("sways.axis", &mut sway.axis)?;
            self.curve("sways.curve", &mut sway.curve)?;
            let is_own_clock = sway.curve.domain != Domain::Timeline;
            self.agrees(is_own_clock, "sways.curve", "its domain must be the particle's life or age")?;
            self.numbers("sways.amplitude_range", &mut sway.amplitude_range)?;
            self.numbers("sways.tempo_range", &mut sway.tempo_range)?;
        }
        if let Some(sink) = &mut pool.sink {
            self.nodes("sink.node", [sink.node])?;
            self.value_at_least("sink.radius", &mut sink.radius, 0.0)?;
        }
        Ok(())
    }

    fn guide(self, pool: &mut Pool) -> Checked {
        let (ends, values) = match &mut pool.guide {
            Some(Guide::Bezier(arc)) => {
                ([arc.from, arc.to], [&mut arc.departure, &mut arc.arrival, &mut arc.seconds])
            }
            Some(Guide::Bolt(bolt)) => {
                self.at_least("guide.longest_spacing", &mut bolt.longest_spacing, 0.0)?;
                ([bolt.from, bolt.to], [&mut bolt.radius, &mut bolt.roughness, &mut bolt.period])
            }
            None => return Ok(()),
        };
        self.nodes("guide", ends).and(self.values("guide", values))?;
        let motions = [
            ("gravity", pool.gravity != Vec3::ZERO && pool.gravity_scale != 0.0),
            ("drag", pool.drag != 0.0),
            ("forces", !pool.forces.is_empty()),
            ("drift", pool.drift.is_some()),
            ("wind", pool.wind != 0.0),
            ("colliders", !pool.colliders.is_empty()),
            ("surfaces", !pool.surfaces.is_empty()),
            ("sink", pool.sink.is_some()),
        ];
        let unused = Problem::Conflict("it cannot act on particles that a guide places");
        motions.into_iter().try_for_each(|(field, is_set)| self.require(!is_set, field, unused))
    }

    fn surface(self, surface: &mut Surface) -> Checked {
        self.at_least("surfaces.radius", &mut surface.radius, 0.0)?;
        self.numbers("surfaces.clearance", &mut surface.clearance)?;
        if let Obstruction::Plane { node, normal, distance } = &mut surface.obstruction {
            self.nodes("surfaces.node", *node)?;
            self.numbers("surfaces.normal", normal)?;
            self.numbers("surfaces.distance", distance)?;
        }
        let Some(rebound) = &mut surface.rebound else { return Ok(()) };
        self.value("surfaces.restitution", &mut rebound.restitution)?;
        self.numbers("surfaces.slide", &mut rebound.slide)?;
        self.numbers("surfaces.least_speed", &mut rebound.least_speed)?;
        self.at_least("surfaces.wear", &mut rebound.wear, 0.0)
    }

    fn collider(self, collider: &mut Collider) -> Checked {
        if let Response::Bounce(restitution) = &mut collider.response {
            self.numbers("colliders.response", restitution)?;
        }
        self.solid(&mut collider.solid)
    }

    pub fn solid(self, solid: &mut Solid) -> Checked {
        match solid {
            Solid::Plane { point, normal } => {
                self.numbers("colliders.point", point)?;
                self.numbers("colliders.normal", normal)
            }
            Solid::Sphere { center, radius } => {
                self.numbers("colliders.center", center)?;
                self.at_least("colliders.radius", radius, 0.0)
            }
            Solid::Box { center, half_extents } => {
                self.numbers("colliders.center", center)?;
                self.at_least("colliders.half_extents", half_extents, 0.0)
            }
            Solid::Cylinder { center, axis, radius, half_height } => {
                self.numbers("colliders.center", center)?;
                self.numbers("colliders.axis", axis)?;
                self.at_least("colliders.radius", radius, 0.0)?;
                self.at_least("colliders.half_height", half_height, 0.0)
            }
        }
    }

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

    pub fn look(self, look: &mut Look) -> Checked {
        self.numbers("look.size", &mut look.size)?;
        self.numbers("look.growth", &mut look.growth)?;
        self.curve("look.size_curve", &mut look.size_curve)?;
        if let Some(height) = &mut look.height {
            self.numbers("look.height.size", &mut height.size)?;
            self.numbers("look.height.growth", &mut height.growth)?;
            self.curve("look.height.curve", &mut height.curve)?;
        }
        if let Some(stretch) = &mut look.stretch {
            self.numbers("look.stretch.base", &mut stretch.base)?;
            self.numbers("look.stretch.per_speed", &mut stretch.per_speed)?;
        }
        self.numbers("look.angle", &mut look.angle)?;
        self.numbers("look.spin", &mut look.spin)?;
        self.value("look.turn_rate", &mut look.turn_rate)?;
        self.curve("look.turn_curve", &mut look.turn_curve)?;
        self.curve("look.angle_curve", &mut look.angle_curve)?;
        self.curve("look.color", &mut look.color)?;
        self.curve("look.alpha", &mut look.alpha)?;
        self.numbers("look.tints", &mut look.tints)?;
        if let Some(ramps) = &mut look.ramps {
            self.values("look.ramps.stops", &mut ramps.stops)?;
            self.numbers("look.ramps.sized_at", &mut ramps.sized_at)?;
            for ramp in [&mut ramps.width, &mut ramps.height].into_iter().chain(&mut ramps.color) {
                let values = [&mut ramp.first, &mut ramp.last].into_iter().chain(&mut ramp.middle);
                self.values("look.ramps", values)?;
            }
        }
        let Some(flipbook) = &mut look.flipbook else { return Ok(()) };
        self.value("look.flipbook.first", &mut flipbook.first)?;
        self.value("look.flipbook.last", &mut flipbook.last)?;
        match &mut flipbook.pace {
            Pace::PerLife(passes) => self.at_least("look.flipbook.pace", passes, 0.0),
            Pace::PerSecond(rate) => self.value_at_least("look.flipbook.pace", rate, 0.0),
            Pace::Keyed(curve) => self.curve("look.flipbook.pace", curve),
        }
    }

    pub fn draw(self, draw: &mut Draw) -> Checked {
        self.texture("draw.material.texture", draw.material.texture)?;
        self.at_least("draw.material.soft_depth", &mut draw.material.soft_depth, 0.0)?;
        self.numbers("draw.material.alpha_cutoff", &mut draw.material.alpha_cutoff)?;
        self.numbers("draw.rank", &mut draw.rank)?;
        self.numbers("draw.near_distance", &mut draw.near_distance)?;
        self.count("draw.cells", draw.cells.len(), 0, MAX_CELLS as usize)?;
        for cell in &mut draw.cells {
            for pair in [&mut cell.origin, &mut cell.size, &mut cell.extent] {
                self.numbers("draw.cells", pair)?;
            }
        }
        if let Some(trail) = &mut draw.trail {
            self.count("draw.trail.points", trail.points as usize, 2, MAX_TRAIL_POINTS as usize)?;
            self.at_least("draw.trail.span", &mut trail.span, MIN_SECONDS)?;
            self.at_least("draw.trail.pixel_width", &mut trail.pixel_width, 0.0)?;
        }
        match &mut draw.geometry {
            Geometry::Sprite(sprite) => self.sprite(sprite),
            Geometry::Model(model) => {
                self.index("draw.geometry.mesh", model.mesh, self.counts.meshes)?;
                self.numbers("draw.geometry.tumble", &mut model.tumble)
            }
            Geometry::Hidden => Ok(()),
        }
    }

    fn sprite(self, sprite: &mut Sprite) -> Checked {
        let cells = (sprite.columns as usize).saturating_mul(sprite.rows as usize);
        self.count("draw.geometry.columns × rows", cells, 1, MAX_CELLS as usize)?;
        self.numbers("draw.geometry.extent", &mut sprite.extent)?;
        self.numbers("draw.geometry.pivot", &mut sprite.pivot)?;
        self.numbers("draw.geometry.shift", &mut sprite.shift)?;
        self.numbers("draw.geometry.scroll", &mut sprite.scroll)?;
        let field = "draw.geometry.facing";
        match &mut sprite.facing {
            Facing::NodePlane(node) => self.nodes(field, [*node]),
            Facing::AlongLaunch { dead_angle } => self.numbers(field, dead_angle),
            Facing::Streak { lag } => self.value(field, lag),
            Facing::Chain { ends } => self.nodes(field, ends.iter().flatten().copied()),
            Facing::Camera | Facing::PlaneXy | Facing::Level | Facing::Upright => Ok(()),
        }
    }

    fn texture(self, field: &'static str, texture: Option<usize>) -> Checked {
        texture.map_or(Ok(()), |index| self.index(field, index, self.counts.textures))
    }

    pub fn mesh(self, mesh: &mut Mesh) -> Checked {
        let (vertices, triangles) = (mesh.positions.len(), mesh.triangles.len());
        self.count("normals", mesh.normals.len(), vertices, vertices)?;
        if !mesh.uvs.is_empty() {
            self.count("uvs", mesh.uvs.len(), vertices, vertices)?;
        }
        if !mesh.parts.is_empty() {
            let covered = mesh.parts.iter().fold(0, |sum: usize, part| sum.saturating_add(part.triangles));
            self.count("parts.triangles", covered, triangles, triangles)?;
        }
        for part in &mut mesh.parts {
            self.texture("parts.texture", part.texture)?;
            self.numbers("parts.color", &mut part.color)?;
        }
        self.numbers("positions", &mut mesh.positions)?;
        self.numbers("normals", &mut mesh.normals)?;
        self.numbers("uvs", &mut mesh.uvs)?;
        let corners = mesh.triangles.as_flattened();
        corners.iter().try_for_each(|&vertex| self.index("triangles", vertex as usize, vertices))
    }
}
