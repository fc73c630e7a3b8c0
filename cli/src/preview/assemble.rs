//! The vertex stage: from the kernel's quads, models and ribbons to triangles.

use emberlane::draw::{Item, Particle};
use emberlane::effect::{ColorSpace, Geometry, Mesh};
use glam::{Vec2, Vec3, Vec4};

use super::clip::{Vertex, clip};
use super::{Lens, color::premultiply, triangle::Triangle};

/// Anything thinner than this many samples is widened to it and faded to match. It then gives the
/// same light, but cannot slip between samples and twinkle or vanish.
const THINNEST: f32 = 2.0;

/// Toward the light, in the camera's right, up and backward directions.
const KEY_LIGHT: Vec3 = Vec3::new(-0.48, 0.64, 0.6);
const KEY_STRENGTH: f32 = 0.85;
const AMBIENT_STRENGTH: f32 = 0.15;

/// Makes the triangles of one item's particles.
pub struct Assembler<'a> {
    item: Item<'a>,
    lens: Lens,
    color_space: ColorSpace,
    /// The pool's mesh, and its diameter at a size of 1.
    mesh: Option<(&'a Mesh, f32)>,
}

impl<'a> Assembler<'a> {
    pub fn new(item: Item<'a>, lens: Lens) -> Self {
        let effect = item.program().effect();
        let mesh = match item.draw().geometry {
            Geometry::Model(model) => effect.meshes.get(model.mesh),
            _ => None,
        };
        let diameter = |mesh: &Mesh| 2.0 * mesh.positions.iter().map(|at| at.length()).fold(0.0, f32::max);
        Self { item, lens, color_space: effect.color_space, mesh: mesh.map(|mesh| (mesh, diameter(mesh))) }
    }

    pub fn sprite(&self, particle: &Particle, triangles: &mut Vec<Triangle>) {
        let Some(quad) = self.item.quad(particle, &self.lens.camera) else { return };
        let [top_left, top_right, bottom_right, bottom_left] = quad.corners;
        let (across, down) = (top_right - top_left, bottom_left - top_left);
        let middle = top_left.midpoint(bottom_right);
        let [wider, taller] = [across, down].map(|side| self.widening(side.length(), middle));
        let color = premultiply(particle.color, self.color_space) / (wider * taller);
        if color.w > 0.0 {
            let (x, y) = (across * (0.5 * (wider - 1.0)), down * (0.5 * (taller - 1.0)));
            let corners = [top_left - x - y, top_right + x - y, bottom_right + x + y, bottom_left - x + y];
            self.quad([0, 1, 2, 3].map(|at| self.vertex(corners[at], quad.uvs[at], color)), triangles);
        }
    }

    pub fn trail(&self, particle: &Particle, triangles: &mut Vec<Triangle>) {
        let mut newer = None;
        for edge in self.item.ribbon(particle, &self.lens.camera) {
            let [left, right] = edge.ends;
            // Two ends that have rounded to one point cannot be parted.
            let wider = self.widening(left.distance(right), left).min(f32::MAX);
            let color = premultiply(edge.color, self.color_space) / wider;
            let margin = (right - left) * (0.5 * (wider - 1.0));
            let [c, d] = [right + margin, left - margin].map(|end| self.vertex(end, Vec2::ZERO, color));
            if let Some((a, b)) = newer.replace((d, c)) {
                self.quad([a, b, c, d], triangles);
            }
        }
    }

    pub fn model(&self, particle: &Particle, triangles: &mut Vec<Triangle>) {
        let Some((transform, (mesh, diameter))) = self.item.model_transform(particle).zip(self.mesh) else {
            return;
        };
        let wider = self.widening(diameter * self.item.drawn_size(particle).x.abs(), particle.position);
        let color = premultiply(particle.color, self.color_space) / (wider * wider);
        if color.w <= 0.0 {
            return;
        }
        let to_world_normal = transform.matrix3.inverse().transpose();
        let winding = transform.matrix3.determinant().signum();
        let vertices: Vec<_> = (mesh.positions.iter().zip(&mesh.normals))
            .map(|(&position, &normal)| {
                let position = transform.transform_point3(position * wider);
                let light = self.light((to_world_normal * normal).normalize_or_zero());
                (position, self.vertex(position, Vec2::ZERO, color * Vec3::splat(light).extend(1.0)))
            })
            .collect();
        for indices in &mesh.triangles {
            let corners = indices.map(|index| &vertices[index as usize]);
            let [a, b, c] = corners.map(|corner| corner.0);
            if self.faces_camera(a, (b - a).cross(c - a) * winding) {
                self.triangle(corners.map(|corner| corner.1), triangles);
            }
        }
    }

    /// The factor that makes `length` thick enough. It is infinite for no length, which fades to nothing.
    fn widening(&self, length: f32, at: Vec3) -> f32 {
        (THINNEST * self.lens.sample_size_at(at) / length).max(1.0)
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
        clip(vertices, self.lens.near, |piece| triangles.extend(Triangle::new(piece, self.lens.samples())));
    }
}
