//! Where particles start, and which way and how fast they leave.

use std::f32::consts::TAU;

use emberlane::{
    effect::{Direction, Expr, Shape, Span},
    glam::{Quat, Vec3},
};

use super::{
    builder::Builder,
    emission::Emission,
    frame::{even, is_unturned, turned},
    min_max::{MinMax, between, chance},
    tidy::folded,
};
use crate::{Project, Value};

/// Unity's least radius, in metres. A cone's directions follow from its points, so it needs one.
const LEAST_RADIUS: f32 = 1e-4;
/// A speed that moves nothing that can be seen, but has a direction, in metres a second.
const CREEP: f32 = 1e-4;

/// One of Unity's shapes, as one of the kernel's and what is made of its point.
struct Figure {
    shape: Shape,
    point: Expr<Vec3>,
    /// The direction in which a particle leaves, at any length.
    aim: Expr<Vec3>,
    /// The part of the scale that has yet to act on the point.
    stretch: Vec3,
}

impl Figure {
    fn new(shape: Shape, aim: impl Into<Expr<Vec3>>, stretch: Vec3) -> Self {
        let point = if shape == Shape::Point { Vec3::ZERO.into() } else { Expr::shape_point() };
        Self { shape, point, aim: aim.into(), stretch }
    }
}

fn unit(aim: Expr<Vec3>) -> Expr<Vec3> {
    if aim == Expr::shape_normal() { aim } else { aim.normalize() }
}

/// A radius or an arc, which is a plain number in old files.
fn extent(value: Value<'_>, default: f32) -> f32 {
    (if value.is_map() { value.get("value") } else { value }).number_or(default)
}

impl Builder<'_> {
    pub fn add_launch(&mut self, project: &mut Project<'_, '_>) {
        let module = self.system.module("ShapeModule");
        let Figure { shape, mut point, mut aim, .. } = match module {
            Some(module) => self.placed_figure(module, project),
            None => Figure::new(Shape::Point, Vec3::Z, Vec3::ONE),
        };
        let is_ball = matches!(shape, Shape::Sphere { .. }) && folded(aim.clone()) == Expr::shape_normal();
        if self.parent.is_some() && !is_ball {
            (point, aim) = (along_travel(point), along_travel(aim));
        }
        let is_speck = matches!(&shape, Shape::Sphere { radius } if radius.max == LEAST_RADIUS);
        point = folded(point);
        if point != 0.0 {
            self.emitter.position = point;
        }
        // From a point, outward is any way.
        self.emitter.shape = if is_ball && is_speck { Shape::Point } else { shape };

        let speeds = MinMax::read(self.main.get("startSpeed"), 5.0);
        let is_aligned = module.is_some_and(|module| module.get("alignToDirection").flag());
        let (speed, scale) = (self.start("startSpeed", 5.0, "speed"), self.frame.motion_scale);
        let speed =
            if speed == 0.0 && is_aligned { (CREEP / self.frame.speed_scale()).into() } else { speed };
        self.top_speed = speeds.magnitude() * self.frame.speed_scale();
        if speed == 0.0 {
            return;
        }
        let aim = folded(aim);
        match (even(scale), aim.as_vector()) {
            (Some(scale), _) if is_ball => {
                (self.emitter.direction, self.emitter.speed) = (Direction::Outward, speed * scale)
            }
            (Some(scale), _) if aim == Expr::shape_normal() => {
                (self.emitter.direction, self.emitter.speed) = (Direction::Normal, speed * scale);
            }
            (Some(scale), _) => {
                (self.emitter.direction, self.emitter.speed) = (Direction::along(aim), speed * scale)
            }
            (None, Some(aim)) => {
                let (way, length) = (aim.normalize_or(Vec3::Z) * scale).normalize_and_length();
                (self.emitter.direction, self.emitter.speed) = (Direction::along(way), speed * length);
            }
            (None, None) => self.emitter.velocity = unit(aim) * speed * scale,
        }
        if is_aligned {
            let sign = if speeds.mean() < 0.0 { -1.0 } else { 1.0 };
            self.declare("aim", Expr::velocity().normalize() * sign);
        }
    }

    /// The module's shape, made more random and then scaled, turned and moved.
    fn placed_figure(&mut self, module: Value<'_>, project: &mut Project<'_, '_>) -> Figure {
        let kind = module.get("type").integer_or(4);
        let own_scale = match kind {
            _ if module.get("m_Scale").exists() => module.get("m_Scale").vec3_or(Vec3::ONE),
            5 | 15 | 16 => ["boxX", "boxY", "boxZ"].map(|key| module.get(key).number_or(1.0)).into(),
            6 | 13 | 14 => Vec3::splat(module.get("m_MeshScale").number_or(1.0)),
            _ => Vec3::ONE,
        };
        let [x, y, z] = module.get("m_Rotation").vec3_or(Vec3::ZERO).to_array().map(f32::to_radians);
        let rotation = Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z);
        // The system's scale joins the shape's, unless a turn comes between them.
        let outer = self.frame.shape_scale;
        let (scale, last_scale) = if even(outer).is_some() || is_unturned(rotation) {
            (own_scale * outer, Vec3::ONE)
        } else {
            (own_scale, outer)
        };

        let Figure { shape, point, mut aim, stretch } = self.figure(module, kind, scale, project);
        let amount = |key| module.get(key).number_or(0.0).clamp(0.0, 1.0);
        let randomness = amount("randomDirectionAmount").max(amount("randomDirection"));
        if randomness > 0.0 {
            let other = if matches!(kind, 4 | 7) {
                let (sin, cos) = libm::sincosf(module.get("angle").number_or(25.0).to_radians());
                let leaning = Expr::vec(chance("lean").sqrt() * sin, 0.0, cos);
                leaning.rotate(Vec3::Z, between(0.0, TAU, "bearing")).normalize()
            } else {
                Expr::rand_direction().named("stray")
            };
            aim = folded(unit(aim).mix(other, randomness));
        }
        if even(own_scale).is_none() && own_scale != Vec3::ZERO {
            let scale = own_scale / own_scale.abs().max_element();
            aim = aim.as_vector().map_or(aim * scale, |aim| (aim * scale).normalize_or(aim).into());
        }
        let point = point * stretch;
        if amount("sphericalDirectionAmount") > 0.0 {
            aim = unit(aim).mix(point.clone().normalize(), amount("sphericalDirectionAmount"));
        }
        let jitter = Expr::rand_direction().named("jitter")
            * (scale * module.get("randomPositionAmount").number_or(0.0));
        let point = turned(point + jitter, rotation) * last_scale
            + module.get("m_Position").vec3_or(Vec3::ZERO) * outer;
        if module.get("m_Texture").is_set() {
            self.lose(
                project,
                module.get("m_Texture"),
                "the shape's texture neither tints nor masks the births",
            );
        }
        Figure { shape, point, aim: turned(aim, rotation), stretch: Vec3::ONE }
    }

    /// A shape of this `kind`. It takes up as much of the `scale` as the kernel's own sizes can.
    fn figure(&mut self, module: Value<'_>, kind: i64, scale: Vec3, project: &mut Project<'_, '_>) -> Figure {
        let (size, stretch) = even(scale).map_or((1.0, scale), |size| (size, Vec3::ONE));
        let radius = (extent(module.get("radius"), 1.0).abs() * size).max(LEAST_RADIUS);
        let is_old_shell = matches!(kind, 1 | 3 | 7 | 9 | 11);
        let hollow = if is_old_shell {
            1.0
        } else {
            1.0 - module.get("radiusThickness").number_or(1.0).clamp(0.0, 1.0)
        };
        let arc = extent(module.get("arc"), 360.0).clamp(0.0, 360.0).to_radians();
        let is_round = arc >= TAU - 1e-4;
        let longitude =
            self.spawn_share(module.get("arc"), TAU / arc.max(1e-3), is_round).map(|share| share * arc);
        let disc = |inner: f32| match &longitude {
            None if is_round => {
                Shape::Cylinder { axis: Vec3::Z.into(), radius: Span::new(inner, radius), length: 0.0.into() }
            }
            _ => Shape::Arc {
                axis: Vec3::Z.into(),
                radius: Span::new(inner, radius),
                angle: longitude.clone().map_or(Span::new(0.0, arc), |angle| Span::new(angle.clone(), angle)),
                steps: 0.0.into(),
            },
        };
        let half = scale.abs() * 0.5;
        match kind {
            0..=3 => {
                let radius = Span::new(radius * hollow, radius);
                let shape = if kind < 2 {
                    Shape::Sphere { radius }
                } else {
                    Shape::Hemisphere { axis: Vec3::Z.into(), radius }
                };
                if is_round && longitude.is_none() {
                    return Figure::new(shape, Expr::shape_normal(), stretch);
                }
                let z = Expr::shape_normal().z();
                let aim = Expr::vec((Expr::from(1.0) - z.clone().pow(2.0)).sqrt(), 0.0, z)
                    .rotate(Vec3::Z, longitude.unwrap_or_else(|| between(0.0, arc, "longitude")));
                Figure { shape, point: aim.clone() * Expr::shape_point().length(), aim, stretch }
            }
            4 | 7..=9 => {
                let (sin, cos) = libm::sincosf(module.get("angle").number_or(25.0).to_radians());
                let aim = folded(Expr::shape_point() * (sin / radius) + Vec3::Z * cos.max(CREEP));
                let length = if kind < 8 { 0.0 } else { module.get("length").number_or(5.0) * size };
                let point = Expr::shape_point() + unit(aim.clone()) * between(0.0, length, "length");
                Figure { shape: disc(radius * hollow.sqrt()), point, aim, stretch }
            }
            5 => Figure::new(Shape::Box { half_extents: half.into() }, Vec3::Z, Vec3::ONE),
            15 | 16 => {
                let inner = half
                    * (Vec3::ONE
                        - module.get("boxThickness").vec3_or(Vec3::ZERO).clamp(Vec3::ZERO, Vec3::ONE));
                if kind == 15 {
                    return Figure::new(
                        Shape::BoxFaces { inner: inner.into(), outer: half.into() },
                        Vec3::Z,
                        Vec3::ONE,
                    );
                }
                // A point of the cube keeps one coordinate, and the other two go out to an edge.
                let (point, is_below) = (Expr::shape_point(), |share: f32| chance("edge").less(share));
                let corner = point.clone().sign() * inner + point.clone() * (half - inner);
                let along = Expr::<Vec3>::select(
                    is_below(1.0 / 3.0),
                    Vec3::X,
                    Expr::<Vec3>::select(is_below(2.0 / 3.0), Vec3::Y, Vec3::Z),
                );
                let point = corner.clone() + (point * half - corner) * along;
                Figure { point, ..Figure::new(Shape::Box { half_extents: 1.0.into() }, Vec3::Z, Vec3::ONE) }
            }
            10 | 11 => Figure::new(disc(radius * hollow), Expr::shape_normal(), stretch),
            12 => match self.spawn_share(module.get("radius"), 1.0, false) {
                Some(share) => Figure {
                    point: Expr::vec(Expr::<f32>::from(-radius).mix(radius, share), 0.0, 0.0),
                    ..Figure::new(Shape::Point, Vec3::Y, stretch)
                },
                None => {
                    let [start, end] = [-radius, radius].map(|x| (Vec3::X * x).into());
                    Figure::new(Shape::Line { start, end }, Vec3::Y, stretch)
                }
            },
            17 => {
                let (tube, round) =
                    (module.get("donutRadius").number_or(0.2) * size, between(0.0, TAU, "tube"));
                let aim = Expr::shape_normal() * round.clone().cos() + Expr::vec(0.0, 0.0, round.sin());
                let point = Expr::shape_point() + aim.clone() * between(tube * hollow, tube, "depth");
                Figure { shape: disc(radius), point, aim, stretch }
            }
            18 => Figure::new(Shape::Box { half_extents: half.with_z(0.0).into() }, Vec3::Z, Vec3::ONE),
            6 | 13 | 14 => self.mesh_figure(module, kind, scale, project),
            19 | 20 => {
                let holder = self
                    .scene
                    .component(self.system, module.get("m_SpriteRenderer"), project)
                    .filter(|_| kind == 20);
                let sprite = holder.as_ref().map_or(module, |holder| holder.fields()).get("m_Sprite");
                let size =
                    sprite.is_set().then(|| project.sprites(&[sprite])).flatten().map(|sprites| sprites.size);
                self.lose(project, module.get("type"), "particles start anywhere in the sprite's rectangle");
                let half_extents = half * size.map_or(Vec3::ONE, |size| size.extend(0.0)).with_z(0.0);
                Figure::new(Shape::Box { half_extents: half_extents.into() }, Vec3::Z, Vec3::ONE)
            }
            _ => {
                self.lose(project, module.get("type"), "the shape is of an unknown type, so it is a point");
                Figure::new(Shape::Point, Vec3::Z, Vec3::ONE)
            }
        }
    }

    fn mesh_figure(
        &mut self,
        module: Value<'_>,
        kind: i64,
        scale: Vec3,
        project: &mut Project<'_, '_>,
    ) -> Figure {
        let reference = module.get(if kind == 13 { "m_MeshRenderer" } else { "m_SkinnedMeshRenderer" });
        let holder = self.scene.component(self.system, reference, project).filter(|_| kind != 6);
        let mesh = match &holder {
            Some(holder) => project.mesh(holder.fields().get("m_Mesh")),
            None if kind == 6 => project.mesh(module.get("m_Mesh")),
            None => None,
        };
        let Some(mesh) = mesh else {
            self.lose(project, module.get("type"), "the shape has no mesh, so it is a point");
            return Figure::new(Shape::Point, Vec3::Z, Vec3::ONE);
        };
        let placement = module.get("placementMode");
        let shape = if placement.integer_or(0) == 0 {
            // A vertex is a triangle that is too small to see, and so keeps its normal.
            let data = project.mesh_data(mesh);
            Shape::Triangles(Vec::from_iter(data.positions.iter().zip(&data.normals).map(
                |(&corner, normal)| {
                    let across = normal.normalize_or(Vec3::Y).any_orthonormal_vector() * 1e-3;
                    [corner, corner + across, corner + normal.normalize_or(Vec3::Y).cross(across)]
                },
            )))
        } else {
            Shape::Mesh(mesh)
        };
        if placement.integer() == Some(1) {
            self.lose(project, placement, "particles start on the mesh's faces, and not only on its edges");
        }
        let mut point =
            Expr::shape_point() + Expr::shape_normal() * module.get("m_MeshNormalOffset").number_or(0.0);
        let mut aim = Expr::shape_normal();
        // A renderer's mesh is where that renderer is.
        if let Some(theirs) = self.scene.placement(self.system, reference).filter(|_| kind != 6) {
            let (own, rotation) = (self.system.placement, self.frame.rotation.conjugate());
            let undo = scale.map(|it| if it == 0.0 { 0.0 } else { it.recip() });
            let offset = rotation * (theirs.position - own.position);
            point = (turned(point * theirs.scale, rotation * theirs.rotation) + offset) * undo;
            aim = turned(aim, rotation * theirs.rotation);
        }
        Figure { shape, point, aim, stretch: scale }
    }

    /// A birth's share of an arc or an edge, unless any is as likely as any other. A speed of 1 covers it `laps` times
    /// a second.
    fn spawn_share(&mut self, spawn: Value<'_>, laps: f32, is_closed: bool) -> Option<Expr> {
        let spread = spawn.get("spread").number_or(0.0);
        let way = self.clock() * (MinMax::read(spawn.get("speed"), 1.0).mean() * laps);
        let share = match spawn.get("mode").integer_or(0) {
            1 => way.fract(),
            2 => Expr::from(1.0) - (Expr::from(1.0) - way % 2.0).abs(),
            3 => {
                let bursts = Emission::of(self.system).bursts;
                let count = bursts.first().map_or(1.0, |burst| burst.count.magnitude().floor().max(1.0));
                Expr::index() % count / if is_closed { count } else { (count - 1.0).max(1.0) }
            }
            _ if spread > 0.0 => return Some(between(0.0, spread.recip(), "share").floor() * spread),
            _ => return None,
        };
        // The margin keeps a share that is a multiple of the spread from being rounded down.
        Some(if spread > 0.0 { (share / spread + 1e-3).floor() * spread } else { share })
    }
}

/// A vector of a sub-emitter, whose Z is turned along its parent's way.
fn along_travel(vector: Expr<Vec3>) -> Expr<Vec3> {
    let travel = Expr::parent_velocity;
    if folded(vector.clone()).as_vector() == Some(Vec3::Z) {
        return travel() + Vec3::Z * CREEP;
    }
    // A parent that flies straight along −Z needs an axis too.
    let across = travel().cross(Vec3::NEG_Z);
    vector.rotate(across.clone() + Vec3::X * CREEP, across.length().atan2(travel().z()))
}
