//! Where an effect has expressions.

use super::{Formula, Stage, Type};
use crate::effect::{
    Action, Direction, Effect, Emitter, FrameRate, Geometry, Guide, Link, Look, Material, Pool, Response,
    Shape, Span, Step,
};

/// The place of an expression in an effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// `"pools"`, `"emitters"` or `"links"`.
    pub table: &'static str,
    /// The index of the row in that table.
    pub row: usize,
    /// The index of the pool whose particles the row is about.
    pub pool: usize,
    /// The field, such as `"look.size"`. All of a pool's assignments are `"birth"` or `"step"`.
    pub field: &'static str,
    /// For an assignment, its index in its list.
    pub assignment: Option<usize>,
    /// When the expression is worked out.
    pub stage: Stage,
    /// The type that the field takes. It is `None` for an attribute.
    pub wanted: Option<Type>,
}

struct Visitor<'a> {
    site: Site,
    visit: &'a mut dyn FnMut(Site, &mut Formula),
}

impl Effect {
    /// Calls `visit` with each expression: those of the pools, then of the emitters, and then of the links.
    pub fn visit_formulas(&mut self, mut visit: impl FnMut(Site, &mut Formula)) {
        let site = |table, row, pool| Site {
            table,
            row,
            pool,
            field: "",
            assignment: None,
            stage: Stage::Instance,
            wanted: None,
        };
        for (row, pool) in self.pools.iter_mut().enumerate() {
            Visitor { site: site("pools", row, row), visit: &mut visit }.pool(pool);
        }
        for (row, emitter) in self.emitters.iter_mut().enumerate() {
            Visitor { site: site("emitters", row, emitter.pool), visit: &mut visit }.emitter(emitter);
        }
        for (row, link) in self.links.iter_mut().enumerate() {
            Visitor { site: site("links", row, link.pool), visit: &mut visit }.link(link);
        }
    }
}

impl Visitor<'_> {
    fn at(&mut self, stage: Stage) -> &mut Self {
        self.site.stage = stage;
        self
    }

    fn of(&mut self, wanted: Type, field: &'static str, formula: &mut Formula) -> &mut Self {
        (self.visit)(Site { field, wanted: Some(wanted), ..self.site }, formula);
        self
    }

    fn number(&mut self, field: &'static str, formula: &mut Formula) -> &mut Self {
        self.of(Type::Number, field, formula)
    }

    fn vector(&mut self, field: &'static str, formula: &mut Formula) -> &mut Self {
        self.of(Type::Vector, field, formula)
    }

    fn span(&mut self, field: &'static str, Span { min, max }: &mut Span) -> &mut Self {
        self.number(field, min).number(field, max)
    }

    fn pool(&mut self, pool: &mut Pool) {
        pool.life.iter_mut().for_each(|life| _ = self.at(Stage::Life).number("life", life));
        for (index, it) in pool.birth.iter_mut().enumerate() {
            let (assignment, wanted) = (Some(index), it.built_in());
            (self.visit)(
                Site { field: "birth", assignment, stage: Stage::Birth, wanted, ..self.site },
                &mut it.value,
            );
        }
        self.step(&mut pool.step);
        self.at(Stage::Move).vector("gravity", &mut pool.gravity).number("drag", &mut pool.drag);
        self.number("wind", &mut pool.wind);
        if let Some(drift) = &mut pool.drift {
            self.vector("drift.linear", &mut drift.linear)
                .number("drift.speed_factor", &mut drift.speed_factor);
            self.number("drift.radial", &mut drift.radial).number("drift.orbital", &mut drift.orbital);
        }
        for collider in &mut pool.colliders {
            if let Response::Bounce(share) = &mut collider.response {
                self.number("colliders.bounce", share);
            }
        }
        for surface in &mut pool.surfaces {
            self.number("surfaces.particle_radius", &mut surface.particle_radius);
            surface
                .rebound
                .iter_mut()
                .for_each(|it| _ = self.number("surfaces.restitution", &mut it.restitution));
        }
        pool.sink.iter_mut().for_each(|sink| _ = self.number("sink.radius", &mut sink.radius));
        match &mut pool.guide {
            Some(Guide::Bezier(arc)) => {
                self.number("guide.departure", &mut arc.departure).number("guide.arrival", &mut arc.arrival);
                self.number("guide.seconds", &mut arc.seconds);
            }
            Some(Guide::Bolt(bolt)) => {
                self.number("guide.radius", &mut bolt.radius).number("guide.roughness", &mut bolt.roughness);
                self.number("guide.period", &mut bolt.period);
            }
            None => {}
        }
        self.at(Stage::Offset).vector("offset", &mut pool.offset);
        self.look(&mut pool.look);
        self.material(&mut pool.draw.material);
        if let Geometry::Ribbon(ribbon) = &mut pool.draw.geometry {
            self.at(Stage::Ribbon).number("draw.geometry.width", &mut ribbon.width);
            self.of(Type::Color, "draw.geometry.color", &mut ribbon.color)
                .number("draw.geometry.alpha", &mut ribbon.alpha);
        }
    }

    fn material(&mut self, Material { detail, erosion, additive, refraction, custom, .. }: &mut Material) {
        if let Some(detail) = detail {
            self.vector("draw.material.detail.offset", &mut detail.offset);
            self.number("draw.material.detail.mask", &mut detail.mask);
            self.number("draw.material.detail.distortion", &mut detail.distortion);
        }
        if let Some(erosion) = erosion {
            self.number("draw.material.erosion.amount", &mut erosion.amount);
            self.number("draw.material.erosion.softness", &mut erosion.softness);
            self.number("draw.material.erosion.edge_width", &mut erosion.edge_width);
            self.vector("draw.material.erosion.edge_color", &mut erosion.edge_color);
        }
        additive.iter_mut().for_each(|share| _ = self.number("draw.material.additive", share));
        refraction.iter_mut().for_each(|shift| _ = self.number("draw.material.refraction", shift));
        custom.iter_mut().for_each(|number| _ = self.number("draw.material.custom", number));
    }

    fn step(&mut self, Step { life, force, velocity, position, attributes, kill }: &mut Step) {
        life.iter_mut().for_each(|life| _ = self.at(Stage::Instance).number("step.life", life));
        self.at(Stage::Move).vector("step.force", force);
        velocity.iter_mut().for_each(|velocity| _ = self.vector("step.velocity", velocity));
        position.iter_mut().for_each(|position| _ = self.vector("step.position", position));
        for (index, it) in attributes.iter_mut().enumerate() {
            (self.visit)(
                Site { field: "step", assignment: Some(index), stage: Stage::Moved, ..self.site },
                &mut it.value,
            );
        }
        self.at(Stage::Moved).of(Type::Flag, "step.kill", kill);
    }

    fn look(&mut self, look: &mut Look) {
        let Look { size, angle, spin, rotation, color, alpha, lag, flipbook, normal, flip_x, flip_y } = look;
        self.at(Stage::Move).number("look.spin", spin).number("look.lag", lag);
        self.at(Stage::Look)
            .vector("look.size", size)
            .number("look.angle", angle)
            .vector("look.rotation", rotation);
        self.of(Type::Color, "look.color", color).number("look.alpha", alpha);
        if let Some(flipbook) = flipbook {
            let (FrameRate::PerLife(rate) | FrameRate::PerSecond(rate) | FrameRate::Played(rate)) =
                &mut flipbook.rate;
            self.number("look.flipbook.first", &mut flipbook.first)
                .number("look.flipbook.last", &mut flipbook.last);
            self.number("look.flipbook.rate", rate);
        }
        normal.iter_mut().for_each(|normal| _ = self.vector("look.normal", normal));
        flip_x.iter_mut().for_each(|flips| _ = self.of(Type::Flag, "look.flip_x", flips));
        flip_y.iter_mut().for_each(|flips| _ = self.of(Type::Flag, "look.flip_y", flips));
    }

    fn emitter(&mut self, emitter: &mut Emitter) {
        self.number("rate", &mut emitter.rate).number("rate_by_distance", &mut emitter.rate_by_distance);
        emitter.bursts.iter_mut().for_each(|burst| _ = self.number("bursts.count", &mut burst.count));
        emitter.keep.iter_mut().for_each(|count| _ = self.number("keep", count));
        emitter.on_signal.iter_mut().for_each(|burst| _ = self.number("on_signal.count", &mut burst.count));
        self.at(Stage::Shape).shape(&mut emitter.shape);
        self.at(Stage::Launch).vector("position", &mut emitter.position);
        match &mut emitter.direction {
            Direction::Along(axis) => _ = self.vector("direction", axis),
            Direction::Cone { axis, angle } => {
                _ = self.vector("direction.axis", axis).number("direction.angle", angle)
            }
            Direction::Outward | Direction::Normal => {}
        }
        self.number("speed", &mut emitter.speed).vector("velocity", &mut emitter.velocity);
    }

    fn shape(&mut self, shape: &mut Shape) {
        let (radii, axes, lengths) = ("shape.radius", "shape.axis", "shape.length");
        _ = match shape {
            Shape::Sphere { radius } => self.span(radii, radius),
            Shape::Hemisphere { axis, radius } => self.vector(axes, axis).span(radii, radius),
            Shape::Cylinder { axis, radius, length } => {
                self.vector(axes, axis).span(radii, radius).number(lengths, length)
            }
            Shape::Cone { axis, radius, length } => {
                self.vector(axes, axis).number(radii, radius).number(lengths, length)
            }
            Shape::Torus { axis, radius, thickness } => {
                self.vector(axes, axis).number(radii, radius).span("shape.thickness", thickness)
            }
            Shape::Arc { axis, radius, angle, steps } => self
                .vector(axes, axis)
                .span(radii, radius)
                .span("shape.angle", angle)
                .number("shape.steps", steps),
            Shape::Box { half_extents } => self.vector("shape.half_extents", half_extents),
            Shape::BoxFaces { inner, outer } => {
                self.vector("shape.inner", inner).vector("shape.outer", outer)
            }
            Shape::Line { start, end } => self.vector("shape.start", start).vector("shape.end", end),
            Shape::Point
            | Shape::Polyline(_)
            | Shape::Triangles(_)
            | Shape::Mesh(_)
            | Shape::Points { .. } => self,
        };
    }

    fn link(&mut self, link: &mut Link) {
        self.at(Stage::Link).of(Type::Flag, "if", &mut link.condition);
        if let Action::Emit { count, .. } = &mut link.action {
            self.number("action.count", count);
        }
    }
}
