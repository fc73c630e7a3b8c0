//! The checks on pools, emitters, links and meshes.

use super::{Checked, Checker};
use crate::base::{
    MAX_CAPACITY, MAX_CELLS, MAX_KEYS, MAX_MODULES, MAX_ROWS, MAX_SUBDIVISIONS, MAX_TRAIL_POINTS, MIN_SECONDS,
};
use crate::effect::validate::Problem;
use crate::effect::{
    Action, Burst, Draw, Emitter, Facing, FrameRate, Geometry, Guide, Link, Material, Mesh, Obstruction,
    Pool, Ribbon, RibbonPath, Shape, Solid, Space, Sprite, Surface, Trigger,
};

impl Checker {
    pub fn pool(self, pool: &mut Pool) -> Checked {
        self.count("capacity", pool.capacity.unwrap_or(0) as usize, 0, MAX_CAPACITY as usize)?;
        self.count("capacity_limit", pool.capacity_limit.unwrap_or(0) as usize, 0, MAX_CAPACITY as usize)?;
        self.nodes("node", pool.node)?;
        pool.life.iter().try_for_each(|life| self.plain_at_least("life", life, MIN_SECONDS))?;
        self.plain_at_least("drag", &pool.drag, 0.0)?;
        self.count("colliders", pool.colliders.len(), 0, MAX_MODULES)?;
        pool.colliders.iter_mut().try_for_each(|collider| self.solid(&mut collider.solid))?;
        self.count("surfaces", pool.surfaces.len(), 0, MAX_MODULES)?;
        pool.surfaces.iter_mut().try_for_each(|surface| self.surface(surface))?;
        self.count("custom", pool.custom.len(), 0, MAX_MODULES)?;
        self.at_least("wrap", &mut pool.wrap, 0.0)?;
        if let Some(sink) = &pool.sink {
            self.nodes("sink.node", [sink.node])?;
            self.plain_at_least("sink.radius", &sink.radius, 0.0)?;
        }
        if let Some(FrameRate::PerLife(rate) | FrameRate::PerSecond(rate)) =
            pool.look.flipbook.as_ref().map(|it| &it.rate)
        {
            self.plain_at_least("look.flipbook.rate", rate, 0.0)?;
        }
        self.guide(pool)?;
        self.draw(&mut pool.draw)
    }

    fn guide(self, pool: &mut Pool) -> Checked {
        match &mut pool.guide {
            Some(Guide::Bezier(arc)) => self.nodes("guide", [arc.from, arc.to])?,
            Some(Guide::Bolt(bolt)) => {
                self.at_least("guide.longest_spacing", &mut bolt.longest_spacing, 0.0)?;
                self.nodes("guide", [bolt.from, bolt.to])?;
            }
            None => return Ok(()),
        }
        let motions = [
            ("gravity", pool.gravity != 0.0),
            ("drag", pool.drag != 0.0),
            ("step.force", pool.step.force != 0.0),
            ("step.velocity", pool.step.velocity.is_some()),
            ("step.position", pool.step.position.is_some()),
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
        self.plain_at_least("surfaces.particle_radius", &surface.particle_radius, 0.0)?;
        self.numbers("surfaces.clearance", &mut surface.clearance)?;
        if let Obstruction::Plane { node, normal, distance } = &mut surface.obstruction {
            self.nodes("surfaces.node", *node)?;
            self.numbers("surfaces.normal", normal)?;
            self.numbers("surfaces.distance", distance)?;
        }
        let Some(rebound) = &mut surface.rebound else { return Ok(()) };
        self.numbers("surfaces.slide", &mut rebound.slide)?;
        self.numbers("surfaces.least_speed", &mut rebound.least_speed)?;
        self.at_least("surfaces.life_loss", &mut rebound.life_loss, 0.0)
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
        self.numbers("inherit_velocity", &mut emitter.inherit_velocity)
    }

    fn schedule(self, emitter: &mut Emitter) -> Checked {
        if let Some(cycle) = &mut emitter.cycle {
            self.at_least("cycle.delay", &mut cycle.delay, 0.0)?;
            self.at_least("cycle.duration", &mut cycle.duration, MIN_SECONDS)?;
        }
        self.within("time_scale", &mut emitter.time_scale, 1e-3, 1e3)?;
        self.at_least("prewarm", &mut emitter.prewarm, 0.0)?;
        self.plain_at_least("rate", &emitter.rate, 0.0)?;
        self.plain_at_least("rate_by_distance", &emitter.rate_by_distance, 0.0)?;
        self.count("bursts", emitter.bursts.len(), 0, MAX_ROWS)?;
        emitter.bursts.iter_mut().try_for_each(|burst| self.burst(burst))?;
        let Some(burst) = &mut emitter.on_signal else { return Ok(()) };
        for &signal in &burst.signals {
            self.index("on_signal.signals", signal, self.counts.signals)?;
        }

        let Some(blast) = &mut burst.blast else { return Ok(()) };
        self.at_least("on_signal.blast.radius", &mut blast.radius, 0.0)?;
        self.numbers("on_signal.blast.speed", &mut blast.speed)?;
        self.at_least("on_signal.blast.seconds", &mut blast.seconds, 0.0)
    }

    fn burst(self, burst: &mut Burst) -> Checked {
        self.at_least("bursts.time", &mut burst.time, 0.0)?;
        self.plain_at_least("bursts.count", &burst.count, 0.0)?;
        self.numbers("bursts.probability", &mut burst.probability)?;
        let shortest = if burst.firings > 1 { MIN_SECONDS } else { 0.0 };
        self.at_least("bursts.interval", &mut burst.interval, shortest)
    }

    fn shape(self, shape: &mut Shape) -> Checked {
        match shape {
            Shape::Point | Shape::Box { .. } | Shape::BoxFaces { .. } | Shape::Line { .. } => Ok(()),
            Shape::Sphere { radius }
            | Shape::Hemisphere { radius, .. }
            | Shape::Cylinder { radius, .. }
            | Shape::Arc { radius, .. } => self.radii("shape.radius", radius),
            Shape::Cone { radius, .. } => self.plain_at_least("shape.radius", radius, 0.0),
            Shape::Torus { radius, thickness, .. } => {
                self.plain_at_least("shape.radius", radius, 0.0).and(self.radii("shape.thickness", thickness))
            }
            Shape::Mesh(mesh) => self.index("shape.mesh", *mesh, self.counts.meshes),
            Shape::Polyline(points) => {
                self.count("shape", points.len(), 0, MAX_KEYS)?;
                self.numbers("shape", points)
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
            Action::Emit { emitter, count, inherit_velocity } => {
                self.plain_at_least("action.count", count, 0.0)?;
                self.numbers("action.inherit_velocity", inherit_velocity)?;
                pool_of(*emitter)?
            }
            Action::Carry { emitter, head_start, .. } => {
                self.agrees(at_birth, "trigger", "an emitter is carried from birth")?;
                self.at_least("action.head_start", head_start, 0.0)?;
                let destination = pool_of(*emitter)?;
                let carried = &emitters[*emitter];
                let keeps_pool = carried.fill || carried.keep.is_some();
                let is_triggered = carried.on_signal.is_some() || carried.waits_for.is_some();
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
        let follows = matches!(link.action, Action::Carry { follow: true, .. });
        self.require(is_same_space || !follows, field, Problem::MixedSpaces)
    }

    pub fn draw(self, draw: &mut Draw) -> Checked {
        self.material(&mut draw.material)?;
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
            Geometry::Ribbon(ribbon) => {
                self.agrees(
                    draw.trail.is_none(),
                    "draw.trail",
                    "a pool that is drawn as ribbons can have no `trail` too",
                )?;
                self.ribbon(ribbon)
            }
            Geometry::Hidden | Geometry::Light => Ok(()),
        }
    }

    fn material(self, material: &mut Material) -> Checked {
        let fields = ["draw.material.texture", "draw.material.detail.texture", "draw.material.normal_map"];
        fields
            .into_iter()
            .zip(material.textures())
            .try_for_each(|(field, index)| self.texture(field, index))?;
        self.at_least("draw.material.soft_depth", &mut material.soft_depth, 0.0)?;
        self.numbers("draw.material.alpha_cutoff", &mut material.alpha_cutoff)?;
        self.at_least("draw.material.near_fade", &mut material.near_fade, 0.0)?;
        self.within("draw.material.roundness", &mut material.roundness, 0.0, 16.0)?;
        self.within("draw.material.translucency", &mut material.translucency, 0.0, 1.0)?;
        self.within("draw.material.rim", &mut material.rim, 0.0, 64.0)?;
        self.count("draw.material.custom", material.custom.len(), 0, 4)?;
        material
            .detail
            .iter_mut()
            .try_for_each(|it| self.numbers("draw.material.detail.tiling", &mut it.tiling))
    }

    fn ribbon(self, ribbon: &mut Ribbon) -> Checked {
        self.at_least("draw.geometry.tile", &mut ribbon.tile, 1e-6)?;
        self.numbers("draw.geometry.pivot", &mut ribbon.pivot)?;
        self.count("draw.geometry.subdivisions", ribbon.subdivisions as usize, 1, MAX_SUBDIVISIONS as usize)?;
        match &mut ribbon.path {
            RibbonPath::Trail { points, span } => {
                self.count("draw.geometry.path.points", *points as usize, 2, MAX_TRAIL_POINTS as usize)?;
                self.at_least("draw.geometry.path.span", span, MIN_SECONDS)
            }
            RibbonPath::Chain => Ok(()),
            RibbonPath::Between(nodes) => self.nodes("draw.geometry.path", *nodes),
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

            Facing::Chain { ends } => self.nodes(field, ends.iter().flatten().copied()),
            Facing::Camera
            | Facing::PlaneXy
            | Facing::Level
            | Facing::Upright
            | Facing::Streak
            | Facing::Velocity => Ok(()),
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
