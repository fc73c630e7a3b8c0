//! The vertex stage: from the kernel's quads, models and ribbons to triangles.

use emberlane::draw::{Item, Particle, Quad, Shading, Sorter};
use emberlane::effect::{Blend, ColorSpace, Mesh};
use glam::{Mat3, Vec2, Vec3, Vec4};

use super::clip::{Vertex, clip};
use super::facet::{Facet, Frames, WEIGHTS};
use super::pass::{Kind, Pass, Submesh};
use super::{Lens, Ribbons, color::Alpha, shade::replaces, triangle::Triangle};

/// Anything thinner than this many samples is widened to it and faded to match. It then gives the
/// same light, but cannot slip between samples and twinkle or vanish.
const THINNEST: f32 = 2.0;

/// The corners of a quad's two triangles.
const HALVES: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];
/// Where a quad's corners lie in its sprite.
const LOCALS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// Makes the triangles of one draw call.
pub struct Assembler<'a> {
    item: Item<'a>,
    lens: Lens,
    color_space: ColorSpace,
    alpha: Alpha,
    is_plain: bool,
    /// Whether less alpha means less of an effect on the picture, in proportion.
    can_fade: bool,
    /// The alpha from which a triangle hides what is under it, if any does.
    hiding_alpha: Option<f32>,
}

impl<'a> Assembler<'a> {
    /// `has_floor` says whether there may be depth in the target that the effect did not write.
    pub fn new(item: Item<'a>, pass: &Pass<'_>, lens: Lens, has_floor: bool) -> Self {
        let &Pass { ref material, is_plain, .. } = pass;
        let can_fade = !replaces(material.blend) && material.alpha_cutoff <= 0.0;
        // Where nothing writes depth, the last fragment is never hidden by an earlier one.
        let is_always_drawn = is_plain
            && !has_floor
            && material.alpha_cutoff <= 0.0
            && material.soft_depth == 0.0
            && !item.program().effect().pools.iter().any(|pool| pool.draw.material.writes_depth);
        let hiding_alpha = match material.blend {
            Blend::Alpha | Blend::Premultiplied if material.texture.is_none() => Some(1.0),
            blend => replaces(blend).then_some(0.0),
        };
        Self {
            hiding_alpha: hiding_alpha.filter(|_| is_always_drawn),
            item,
            lens,
            color_space: item.program().effect().color_space,
            alpha: Alpha::of(material.blend),
            is_plain,
            can_fade,
        }
    }

    /// Gives `take` the triangles of one in every `stride` of a pass's particles, quads or triangles.
    pub fn for_each(&self, kind: &Kind<'_>, stride: usize, mut take: impl FnMut(Triangle)) {
        let mut triangles = Vec::new();
        if let Kind::Chain = kind {
            for quad in self.item.chain(&self.lens.camera, &mut Sorter::new()).step_by(stride) {
                self.link(&quad, &mut triangles);
                triangles.drain(..).for_each(&mut take);
            }
        } else if let Kind::Ribbons(ribbons) = kind {
            for &corners in ribbons.triangles.iter().step_by(stride) {
                self.ribbon(ribbons, corners, &mut triangles);
                triangles.drain(..).for_each(&mut take);
            }
        } else {
            for particle in self.item.particles().step_by(stride) {
                self.particle(kind, &particle, &mut triangles);
                triangles.drain(..).for_each(&mut take);
            }
        }
    }

    /// What a pass of this `kind` draws for one particle. Chains and ribbons are not drawn by the particle.
    pub fn particle(&self, kind: &Kind<'_>, particle: &Particle, triangles: &mut Vec<Triangle>) {
        match kind {
            Kind::Sprites => self.sprite(particle, triangles),
            Kind::Trails => self.trail(particle, triangles),
            Kind::Models(submesh) => self.model(submesh, particle, triangles),
            Kind::Chain | Kind::Ribbons(_) => {}
        }
    }

    fn sprite(&self, particle: &Particle, triangles: &mut Vec<Triangle>) {
        let Some(quad) = self.item.quad(particle, &self.lens.camera) else { return };
        let [top_left, _, bottom_right, bottom_left] = quad.corners;
        let taller = self.widening(top_left.distance(bottom_left), top_left.midpoint(bottom_right));
        self.widened_quad(&quad, taller, Some(particle), triangles);
    }

    /// A quad of a chain. However short, it meets its neighbours, so it is not made longer.
    pub fn link(&self, quad: &Quad, triangles: &mut Vec<Triangle>) {
        self.widened_quad(quad, 1.0, None, triangles);
    }

    /// One triangle of some ribbons.
    pub fn ribbon(&self, ribbons: &Ribbons, corners: [u32; 3], triangles: &mut Vec<Triangle>) {
        let written = corners.map(|index| &ribbons.vertices[index as usize]);
        let vertices =
            written.map(|it| self.vertex(it.position.into(), it.uv.into(), self.color(Ribbons::color(it))));
        let facet = || {
            let positions = written.map(|it| it.position.into());
            if ribbons.shading.is_empty() {
                return self.flat(
                    positions,
                    vertices.map(|it| it.uv),
                    [&Shading::default(); 3],
                    Frames::WHOLE,
                );
            }
            let shading @ [first, ..] = corners.map(|index| &ribbons.shading[index as usize]);
            let cells = [first.cell, first.next_cell].map(|[a, b, c, d]| [Vec2::new(a, b), Vec2::new(c, d)]);
            let frames = Frames { cells, share: first.frame_share };
            self.flat(positions, shading.map(|it| it.local.into()), shading.map(|it| &it.inputs), frames)
        };
        self.triangle(vertices, (!self.is_plain).then(facet).as_ref(), triangles);
    }

    fn trail(&self, particle: &Particle, triangles: &mut Vec<Triangle>) {
        let mut newer = None;
        for edge in self.item.ribbon(particle, &self.lens.camera) {
            let [left, right] = edge.ends;
            // Two ends that have rounded to one point cannot be parted.
            let wider = self.widening(left.distance(right), left).min(f32::MAX);
            let color = self.color(edge.color) / wider;
            let margin = (right - left) * (0.5 * (wider - 1.0));
            let [c, d] = [right + margin, left - margin].map(|end| self.vertex(end, Vec2::ZERO, color));
            if let Some((a, b)) = newer.replace((d, c)) {
                self.triangle([a, b, c], None, triangles);
                self.triangle([a, c, d], None, triangles);
            }
        }
    }

    fn model(&self, submesh: &Submesh<'_>, particle: &Particle, triangles: &mut Vec<Triangle>) {
        let Some(transform) = self.item.model_transform(particle) else { return };
        let largest = particle.scale().abs().max_element() * self.item.mean_scale();
        let wider = self.widening(submesh.diameter * largest, particle.position);
        let color = self.color(particle.color * submesh.color) / (wider * wider);
        if color.w <= 0.0 && self.can_fade {
            return;
        }
        let [x, y, z, _] = transform.to_cols_array_2d().map(|axis| Vec3::from(axis) / largest);
        let winding = if x.cross(y).dot(z) < 0.0 { -1.0 } else { 1.0 };
        // The inverse transpose, but for a factor. Unlike the inverse, it is there for a mesh that is flattened.
        let to_world_normal = Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * winding;
        let Mesh { positions, normals, uvs, .. } = submesh.mesh;
        let vertices: Vec<_> = (submesh.vertices.clone())
            .map(|index| {
                let position = transform.transform_point3(positions[index] * wider);
                let uv = uvs.get(index).copied().unwrap_or_default();
                (position, self.vertex(position, uv, color))
            })
            .collect();
        let inputs = (!self.is_plain).then(|| self.item.shading(particle));
        for indices in submesh.triangles {
            let corners = indices.map(|index| &vertices[index as usize - submesh.vertices.start]);
            let positions = corners.map(|corner| corner.0);
            let is_front = self.outward(positions).1 * winding < 0.0;
            if is_front || submesh.two_sided {
                let facet = inputs.as_ref().map(|inputs| {
                    let side = if is_front { 1.0 } else { -1.0 };
                    let normal =
                        |index| (to_world_normal * normals[index as usize]).normalize_or_zero() * side;
                    Facet::new(
                        positions,
                        indices.map(normal),
                        corners.map(|it| it.1.uv),
                        [inputs; 3],
                        Frames::WHOLE,
                    )
                });
                self.triangle(corners.map(|corner| corner.1), facet.as_ref(), triangles);
            }
        }
    }

    fn widened_quad(
        &self,
        quad: &Quad,
        taller: f32,
        particle: Option<&Particle>,
        triangles: &mut Vec<Triangle>,
    ) {
        let [top_left, top_right, bottom_right, bottom_left] = quad.corners;
        let (top, bottom) = (top_right - top_left, bottom_right - bottom_left);
        let wider = self.widening(top.length().max(bottom.length()), top_left.midpoint(bottom_right));
        let colors = quad.colors.map(|color| self.color(color) / (wider * taller));
        if !self.can_fade || colors.iter().any(|color| color.w > 0.0) {
            let [top, bottom] = [top, bottom].map(|side| side * (0.5 * (wider - 1.0)));
            let down = (bottom_left - top_left) * (0.5 * (taller - 1.0));
            let margins = [-top - down, top - down, bottom + down, down - bottom];
            let corners = [0, 1, 2, 3].map(|at| quad.corners[at] + margins[at]);
            let vertices = [0, 1, 2, 3].map(|at| self.vertex(corners[at], quad.uvs[at], colors[at]));
            let (first, cell) = (triangles.len(), [quad.uvs[0], quad.uvs[2]]);
            let shading = (!self.is_plain).then(|| self.shading(cell, particle));
            for half in HALVES {
                let facet = shading.as_ref().map(|(inputs, frames)| {
                    self.flat(half.map(|at| corners[at]), half.map(|at| LOCALS[at]), [inputs; 3], *frames)
                });
                self.triangle(half.map(|at| vertices[at]), facet.as_ref(), triangles);
            }
            triangles[first..].iter_mut().for_each(|triangle| triangle.cell = cell);
        }
    }

    /// The material's inputs and the frames for a quad that shows `cell`.
    fn shading(&self, cell: [Vec2; 2], particle: Option<&Particle>) -> (Shading, Frames) {
        particle.map_or((Shading::default(), Frames { cells: [cell; 2], share: 0.0 }), |particle| {
            let [low, _, high, _] = self.item.next_uvs(particle);
            (self.item.shading(particle), Frames { cells: [cell, [low, high]], share: particle.frame_share })
        })
    }

    /// The factor that makes `length` thick enough. It is infinite for no length, which fades to nothing.
    fn widening(&self, length: f32, at: Vec3) -> f32 {
        if self.can_fade { (THINNEST * self.lens.sample_size_at(at) / length).max(1.0) } else { 1.0 }
    }

    fn color(&self, straight: Vec4) -> Vec4 {
        self.alpha.hold(straight, self.color_space)
    }

    /// The normal of a triangle that runs anticlockwise, and a number that is negative if that faces the camera.
    fn outward(&self, [a, b, c]: [Vec3; 3]) -> (Vec3, f32) {
        let normal = (b - a).cross(c - a);
        (normal, normal.dot(self.lens.line_of_sight(a)))
    }

    /// The facet of a triangle that has no normals of its own.
    fn flat(&self, positions: [Vec3; 3], locals: [Vec2; 3], inputs: [&Shading; 3], frames: Frames) -> Facet {
        let (normal, away) = self.outward(positions);
        Facet::new(positions, [normal.normalize_or_zero() * -away.signum(); 3], locals, inputs, frames)
    }

    fn vertex(&self, position: Vec3, uv: Vec2, color: Vec4) -> Vertex {
        Vertex { clip: self.lens.project(position), uv, color }
    }

    fn triangle(&self, mut vertices: [Vertex; 3], facet: Option<&Facet>, triangles: &mut Vec<Triangle>) {
        if facet.is_some() {
            vertices.iter_mut().zip(WEIGHTS).for_each(|(vertex, weights)| vertex.uv = weights);
        }
        let hides = self.hiding_alpha.is_some_and(|alpha| {
            vertices.iter().all(|vertex| vertex.color.w >= alpha && vertex.clip.z < self.lens.far)
        });
        clip(vertices, self.lens.near, |piece| {
            if let Some(mut triangle) = Triangle::new(piece, self.lens.samples()) {
                (triangle.hides, triangle.facet) = (hides, facet.cloned().map(Box::new));
                triangles.push(triangle);
            }
        });
    }
}
