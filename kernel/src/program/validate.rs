//! Checks every number and index of an effect once, so that nothing later has to.

use glam::Vec3;

use super::{CompileError, Problem, snap};
use crate::effect::{
    Action, Collider, Curve, Direction, Draw, Effect, Emitter, Force, Geometry, Interval, Link, Look, Mesh,
    Pool, Response, Segment, Shape, Solid,
};
use crate::limits::{
    MAX_CAPACITY, MAX_CELLS, MAX_KEYS, MAX_MAGNITUDE, MAX_MODULES, MAX_ROWS, MAX_TRAIL_POINTS, MIN_SECONDS,
};

type Checked = Result<(), CompileError>;

/// Also replaces each negligible number with zero.
pub(super) fn validate(effect: &mut Effect) -> Checked {
    let top = Row(None);
    top.at_least("duration", &mut effect.duration, MIN_SECONDS)?;
    top.at_least("prewarm", &mut effect.prewarm, 0.0)?;
    top.at_least("max_substep", &mut effect.max_substep, MIN_SECONDS)?;
    top.numbers("axes.up", &mut effect.axes.up)?;
    top.count("emitters", effect.emitters.len(), 0, MAX_ROWS)?;
    top.count("pools", effect.pools.len(), 0, MAX_ROWS)?;
    top.count("links", effect.links.len(), 0, MAX_ROWS)?;

    for (index, mesh) in effect.meshes.iter_mut().enumerate() {
        Row::of("meshes", index).mesh(mesh)?;
    }
    for (index, pool) in effect.pools.iter_mut().enumerate() {
        let row = Row::of("pools", index);
        row.pool(pool)?;
        row.draw(&mut pool.draw, effect.textures.len(), effect.meshes.len())?;
    }
    for (index, emitter) in effect.emitters.iter_mut().enumerate() {
        Row::of("emitters", index).emitter(emitter, effect.pools.len())?;
    }
    for (index, link) in effect.links.iter_mut().enumerate() {
        Row::of("links", index).link(link, &effect.emitters, &effect.pools)?;
    }
    Ok(())
}

/// Something that is made of floats.
trait Numbers {
    fn each(&mut self) -> impl Iterator<Item = &mut f32>;
}

impl Numbers for f32 {
    fn each(&mut self) -> impl Iterator<Item = &mut f32> {
        [self].into_iter()
    }
}

impl Numbers for Interval {
    fn each(&mut self) -> impl Iterator<Item = &mut f32> {
        [&mut self.min, &mut self.max].into_iter()
    }
}

impl Numbers for glam::Vec2 {
    fn each(&mut self) -> impl Iterator<Item = &mut f32> {
        self.as_mut().iter_mut()
    }
}

impl Numbers for Vec3 {
    fn each(&mut self) -> impl Iterator<Item = &mut f32> {
        self.as_mut().iter_mut()
    }
}

/// The row that is being checked.
#[derive(Clone, Copy)]
pub(super) struct Row(pub Option<(&'static str, usize)>);

impl Row {
    pub fn of(table: &'static str, index: usize) -> Self {
        Self(Some((table, index)))
    }

    pub fn error(self, field: &'static str, problem: Problem) -> CompileError {
        CompileError { row: self.0, field, problem }
    }

    fn require(self, holds: bool, field: &'static str, problem: Problem) -> Checked {
        if holds { Ok(()) } else { Err(self.error(field, problem)) }
    }

    fn numbers(self, field: &'static str, numbers: &mut impl Numbers) -> Checked {
        self.at_least(field, numbers, -MAX_MAGNITUDE)
    }

    fn at_least(self, field: &'static str, numbers: &mut impl Numbers, min: f32) -> Checked {
        numbers.each().try_for_each(|number| {
            self.require(number.abs() <= MAX_MAGNITUDE, field, Problem::NotFinite(*number))?;
            *number = snap(*number);
            let range =
                Problem::OutOfRange { value: (*number).into(), min: min.into(), max: MAX_MAGNITUDE.into() };
            self.require(*number >= min, field, range)
        })
    }

    pub fn count(self, field: &'static str, count: usize, min: usize, max: usize) -> Checked {
        let range = Problem::OutOfRange { value: count as f64, min: min as f64, max: max as f64 };
        self.require((min..=max).contains(&count), field, range)
    }

    fn index(self, field: &'static str, index: usize, rows: usize) -> Checked {
        self.require(index < rows, field, Problem::NoSuchRow(index))
    }

    fn curve<T: Numbers>(self, field: &'static str, curve: &mut Curve<T>) -> Checked {
        self.count(field, curve.keys.len(), 1, MAX_KEYS)?;
        for key in &mut curve.keys {
            self.numbers(field, &mut key.time)?;
            self.numbers(field, &mut key.value)?;
            if let Segment::Cubic(first, second) = &mut key.segment {
                self.numbers(field, first)?;
                self.numbers(field, second)?;
            }
        }
        self.require(curve.keys.is_sorted_by(|a, b| a.time <= b.time), field, Problem::Unsorted)
    }

    fn emitter(self, emitter: &mut Emitter, pools: usize) -> Checked {
        self.index("pool", emitter.pool, pools)?;
        self.at_least("rate", &mut emitter.rate, 0.0)?;
        self.count("bursts", emitter.bursts.len(), 0, MAX_ROWS)?;
        emitter.bursts.iter_mut().try_for_each(|burst| self.at_least("bursts.time", &mut burst.time, 0.0))?;
        self.numbers("speed", &mut emitter.speed)?;
        self.numbers("inherit_velocity", &mut emitter.inherit_velocity)?;
        match &mut emitter.direction {
            Direction::Along(axis) => self.numbers("direction", axis)?,
            Direction::ConeByAngle { axis, angle } => {
                self.numbers("direction.axis", axis)?;
                self.numbers("direction.angle", angle)?;
            }
            Direction::Outward => {}
        }
        match &mut emitter.shape {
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
                points.iter_mut().try_for_each(|point| self.numbers("shape", point))
            }
        }
    }

    fn pool(self, pool: &mut Pool) -> Checked {
        self.count("capacity", pool.capacity.unwrap_or(0) as usize, 0, MAX_CAPACITY as usize)?;
        self.at_least("shortest_life", &mut pool.shortest_life, 0.0)?;
        let least = if pool.shortest_life < MIN_SECONDS { MIN_SECONDS } else { -MAX_MAGNITUDE };
        pool.life.iter_mut().try_for_each(|life| self.at_least("life", life, least))?;
        self.numbers("gravity", &mut pool.gravity)?;
        self.at_least("drag", &mut pool.drag, 0.0)?;
        self.count("forces", pool.forces.len(), 0, MAX_MODULES)?;
        pool.forces.iter_mut().try_for_each(|force| self.force(force))?;
        self.count("colliders", pool.colliders.len(), 0, MAX_MODULES)?;
        pool.colliders.iter_mut().try_for_each(|collider| self.collider(collider))?;
        self.look(&mut pool.look)
    }

    fn force(self, force: &mut Force) -> Checked {
        match force {
            Force::Constant(acceleration) => self.numbers("forces", acceleration),
            Force::Attractor(attractor) => {
                self.numbers("forces.center", &mut attractor.center)?;
                self.numbers("forces.strength", &mut attractor.strength)
            }
            Force::Waves(waves) => {
                self.numbers("forces.strength", &mut waves.strength)?;
                self.numbers("forces.frequency", &mut waves.frequency)?;
                self.numbers("forces.sine_rates", &mut waves.sine_rates)?;
                self.numbers("forces.cosine_rates", &mut waves.cosine_rates)
            }
        }
    }

    fn collider(self, collider: &mut Collider) -> Checked {
        if let Response::Bounce(restitution) = &mut collider.response {
            self.numbers("colliders.response", restitution)?;
        }
        match &mut collider.solid {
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

    fn look(self, look: &mut Look) -> Checked {
        self.numbers("look.size", &mut look.size)?;
        self.numbers("look.angle", &mut look.angle)?;
        self.numbers("look.spin", &mut look.spin)?;
        self.curve("look.size_curve", &mut look.size_curve)?;
        self.curve("look.color", &mut look.color)?;
        self.curve("look.alpha", &mut look.alpha)?;
        look.flipbook.iter_mut().try_for_each(|flipbook| {
            self.count("look.flipbook.frames", flipbook.frames as usize, 1, MAX_CELLS as usize)?;
            self.at_least("look.flipbook.cycles", &mut flipbook.cycles, 0.0)
        })
    }

    fn draw(self, draw: &mut Draw, textures: usize, meshes: usize) -> Checked {
        draw.material
            .texture
            .iter()
            .try_for_each(|&index| self.index("draw.material.texture", index, textures))?;
        self.at_least("draw.material.soft_depth", &mut draw.material.soft_depth, 0.0)?;
        if let Some(trail) = &mut draw.trail {
            self.count("draw.trail.points", trail.points as usize, 2, MAX_TRAIL_POINTS as usize)?;
            self.at_least("draw.trail.span", &mut trail.span, MIN_SECONDS)?;
            self.at_least("draw.trail.pixel_width", &mut trail.pixel_width, 0.0)?;
        }
        match &mut draw.geometry {
            Geometry::Sprite(sprite) => {
                let cells = (sprite.columns as usize).saturating_mul(sprite.rows as usize);
                self.count("draw.geometry.columns × rows", cells, 1, MAX_CELLS as usize)?;
                self.numbers("draw.geometry.extent", &mut sprite.extent)?;
                self.numbers("draw.geometry.pivot", &mut sprite.pivot)?;
                self.numbers("draw.geometry.shift", &mut sprite.shift)
            }
            Geometry::Model(model) => {
                self.index("draw.geometry.mesh", model.mesh, meshes)?;
                self.numbers("draw.geometry.tumble", &mut model.tumble)
            }
        }
    }

    fn mesh(self, mesh: &mut Mesh) -> Checked {
        let vertices = mesh.positions.len();
        self.count("normals", mesh.normals.len(), vertices, vertices)?;
        mesh.positions.iter_mut().try_for_each(|position| self.numbers("positions", position))?;
        mesh.normals.iter_mut().try_for_each(|normal| self.numbers("normals", normal))?;
        mesh.triangles
            .iter()
            .flatten()
            .try_for_each(|&vertex| self.index("triangles", vertex as usize, vertices))
    }

    fn link(self, link: &mut Link, emitters: &[Emitter], pools: &[Pool]) -> Checked {
        self.index("pool", link.pool, pools.len())?;
        self.numbers("probability", &mut link.probability)?;
        let Action::Emit { emitter, inherit_velocity, .. } = &mut link.action;
        self.index("action.emitter", *emitter, emitters.len())?;
        self.numbers("action.inherit_velocity", inherit_velocity)?;
        let same_space = pools[link.pool].space == pools[emitters[*emitter].pool].space;
        self.require(same_space, "action.emitter", Problem::MixedSpaces)
    }
}
