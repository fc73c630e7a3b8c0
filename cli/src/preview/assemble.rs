//! The vertex stage: from the kernel's quads, models and ribbons to triangles.

use std::ops::Range;

use emberlane::draw::{Item, Particle, Quad, Sorter};
use emberlane::effect::{Blend, ColorSpace, Material, Mesh};
use glam::{Mat3, Vec2, Vec3, Vec4};

use super::clip::{Vertex, clip};
use super::{Lens, color::Alpha, pass::Kind, shade::replaces, triangle::Triangle};

/// Anything thinner than this many samples is widened to it and faded to match. It then gives the
/// same light, but cannot slip between samples and twinkle or vanish.
const THINNEST: f32 = 2.0;

/// Toward the light, in the camera's right, up and backward directions.
const KEY_LIGHT: Vec3 = Vec3::new(-0.48, 0.64, 0.6);
const KEY_STRENGTH: f32 = 0.85;
const AMBIENT_STRENGTH: f32 = 0.15;

/// Some triangles of a mesh that look alike.
pub struct Submesh<'a> {
    pub mesh: &'a Mesh,
    /// The diameter of the whole mesh, at a size of 1.
    pub diameter: f32,
    pub triangles: &'a [[u32; 3]],
    /// The range of the mesh's vertices that `triangles` use.
    pub vertices: Range<usize>,
    pub color: Vec4,
}

/// Makes the triangles of one draw call.
pub struct Assembler<'a> {
    item: Item<'a>,
    lens: Lens,
    color_space: ColorSpace,
    alpha: Alpha,
    /// Whether less alpha means less of an effect on the picture, in proportion.
    can_fade: bool,
    /// The alpha from which a triangle hides what is under it, if any does.
    hiding_alpha: Option<f32>,
}

impl<'a> Assembler<'a> {
    pub fn new(item: Item<'a>, material: &Material, lens: Lens) -> Self {
        let can_fade = !replaces(material.blend) && material.alpha_cutoff <= 0.0;
        // Where nothing writes depth, the last fragment is never hidden by an earlier one.
        let is_always_drawn = material.alpha_cutoff <= 0.0
            && material.soft_depth == 0.0
            && !item.program().effect().pools.iter().any(|pool| pool.draw.material.writes_depth);
        let hiding_alpha = match material.blend {
            Blend::Alpha if material.texture.is_none() => Some(1.0),
            blend => replaces(blend).then_some(0.0),
        };
        Self {
            hiding_alpha: hiding_alpha.filter(|_| is_always_drawn),
            item,
            lens,
            color_space: item.program().effect().color_space,
            alpha: Alpha::of(material.blend),
            can_fade,
        }
    }

    /// Gives `take` the triangles of one in every `stride` of a pass's particles, or of its chain's quads.
    pub fn for_each(&self, kind: &Kind<'_>, stride: usize, mut take: impl FnMut(Triangle)) {
        let mut triangles = Vec::new();
        if let Kind::Chain = kind {
            for quad in self.item.chain(&self.lens.camera, &mut Sorter::new()).step_by(stride) {
                self.link(&quad, &mut triangles);
                triangles.drain(..).for_each(&mut take);
            }
        } else {
            for particle in self.item.particles().step_by(stride) {
                self.particle(kind, &particle, &mut triangles);
                triangles.drain(..).for_each(&mut take);
            }
        }
    }

    /// What a pass of this `kind` draws for one particle. A chain is drawn by its [links](Self::link).
    pub fn particle(&self, kind: &Kind<'_>, particle: &Particle, triangles: &mut Vec<Triangle>) {
        match kind {
            Kind::Sprites => self.sprite(particle, triangles),
            Kind::Trails => self.trail(particle, triangles),
            Kind::Models(submesh) => self.model(submesh, particle, triangles),
            Kind::Chain => {}
        }
    }

    fn sprite(&self, particle: &Particle, triangles: &mut Vec<Triangle>) {
        let Some(quad) = self.item.quad(particle, &self.lens.camera) else { return };
        let [top_left, _, bottom_right, bottom_left] = quad.corners;
        let taller = self.widening(top_left.distance(bottom_left), top_left.midpoint(bottom_right));
        self.widened_quad(&quad, taller, triangles);
    }

    /// A quad of a chain. However short, it meets its neighbours, so it is not made longer.
    pub fn link(&self, quad: &Quad, triangles: &mut Vec<Triangle>) {
        self.widened_quad(quad, 1.0, triangles);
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
                self.quad([a, b, c, d], triangles);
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
                let light = self.light((to_world_normal * normals[index]).normalize_or_zero());
                let uv = uvs.get(index).copied().unwrap_or_default();
                (position, self.vertex(position, uv, color * Vec3::splat(light).extend(1.0)))
            })
            .collect();
        for indices in submesh.triangles {
            let corners = indices.map(|index| &vertices[index as usize - submesh.vertices.start]);
            let [a, b, c] = corners.map(|corner| corner.0);
            if self.faces_camera(a, (b - a).cross(c - a) * winding) {
                self.triangle(corners.map(|corner| corner.1), triangles);
            }
        }
    }

    fn widened_quad(&self, quad: &Quad, taller: f32, triangles: &mut Vec<Triangle>) {
        let [top_left, top_right, bottom_right, bottom_left] = quad.corners;
        let (top, bottom) = (top_right - top_left, bottom_right - bottom_left);
        let wider = self.widening(top.length().max(bottom.length()), top_left.midpoint(bottom_right));
        let colors = quad.colors.map(|color| self.color(color) / (wider * taller));
        if !self.can_fade || colors.iter().any(|color| color.w > 0.0) {
            let [top, bottom] = [top, bottom].map(|side| side * (0.5 * (wider - 1.0)));
            let down = (bottom_left - top_left) * (0.5 * (taller - 1.0));
            let margins = [-top - down, top - down, bottom + down, down - bottom];
            let vertex = |at: usize| self.vertex(quad.corners[at] + margins[at], quad.uvs[at], colors[at]);
            let first = triangles.len();
            self.quad([0, 1, 2, 3].map(vertex), triangles);
            triangles[first..].iter_mut().for_each(|triangle| triangle.cell = [quad.uvs[0], quad.uvs[2]]);
        }
    }

    /// The factor that makes `length` thick enough. It is infinite for no length, which fades to nothing.
    fn widening(&self, length: f32, at: Vec3) -> f32 {
        if self.can_fade { (THINNEST * self.lens.sample_size_at(at) / length).max(1.0) } else { 1.0 }
    }

    fn color(&self, straight: Vec4) -> Vec4 {
        self.alpha.hold(straight, self.color_space)
    }

    /// Lambert's law. The light turns with the camera, so that no view is of the dark side.
    fn light(&self, normal: Vec3) -> f32 {
        if !self.item.draw().material.lit {
            return 1.0;
        }
        let camera = &self.lens.camera;
        let seen = Vec3::new(normal.dot(camera.right), normal.dot(camera.up), -normal.dot(camera.forward));
        AMBIENT_STRENGTH + KEY_STRENGTH * seen.dot(KEY_LIGHT).max(0.0)
    }

    fn faces_camera(&self, point: Vec3, outward: Vec3) -> bool {
        let camera = &self.lens.camera;
        outward.dot(if camera.orthographic { camera.forward } else { point - camera.position }) < 0.0
    }

    fn vertex(&self, position: Vec3, uv: Vec2, color: Vec4) -> Vertex {
        Vertex { clip: self.lens.project(position), uv, color }
    }

    fn quad(&self, [a, b, c, d]: [Vertex; 4], triangles: &mut Vec<Triangle>) {
        self.triangle([a, b, c], triangles);
        self.triangle([a, c, d], triangles);
    }

    fn triangle(&self, vertices: [Vertex; 3], triangles: &mut Vec<Triangle>) {
        let hides = self.hiding_alpha.is_some_and(|alpha| {
            vertices.iter().all(|vertex| vertex.color.w >= alpha && vertex.clip.z < self.lens.far)
        });
        clip(vertices, self.lens.near, |piece| {
            if let Some(mut triangle) = Triangle::new(piece, self.lens.samples()) {
                triangle.hides = hides;
                triangles.push(triangle);
            }
        });
    }
}
