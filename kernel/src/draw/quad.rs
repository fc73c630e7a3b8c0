//! From a particle to its sprite, in world space.

use glam::{Vec2, Vec3, Vec4};

use super::{Camera, Item, Particle};
use crate::effect::{Cell, Facing, Geometry, Sprite};
use crate::storage::{Column, Layout};

/// Where a quad's corners lie in its cell.
const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// A sprite's corners: the image's top left, top right, bottom right and bottom left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// The corners' positions, in world space.
    pub corners: [Vec3; 4],
    /// The corners' texture coordinates, where (0, 0) is the top left and (1, 1) the bottom right.
    pub uvs: [Vec2; 4],
    /// The corners' colours: straight-alpha RGBA in the effect's colour space.
    pub colors: [Vec4; 4],
}

impl Item<'_> {
    /// A particle's quad. There is none if the pool draws no sprites or draws a [chain](Item::chain),
    /// or if this camera is not to see the particle.
    pub fn quad(&self, particle: &Particle, camera: &Camera) -> Option<Quad> {
        let Geometry::Sprite(sprite) = self.draw().geometry else { return None };
        let near_distance = self.draw().near_distance * self.program.compiled().basis.scale;
        if particle.position.distance(camera.position) < near_distance {
            return None;
        }
        if let Facing::Streak { .. } = sprite.facing {
            return self.streak(&sprite, particle, camera);
        }
        let (right, up) = self.sprite_axes(sprite.facing, particle, camera)?;
        let anchor = particle.position + self.transform().transform_vector3(sprite.shift * particle.size);
        let (cell, size) = (self.cell(&sprite, particle), Vec2::new(particle.size, particle.height));
        let corner = |uv: Vec2| {
            let from_pivot =
                (Vec2::new(uv.x - 0.5, 0.5 - uv.y) * cell.extent - sprite.pivot) * sprite.extent * size;
            anchor + right * from_pivot.x + up * from_pivot.y
        };
        let uvs = self.uvs(&sprite, particle);
        Some(Quad { corners: CORNERS.map(corner), uvs, colors: [particle.color; 4] })
    }

    /// The directions of the image's right and top, each as long as one unit of size.
    fn sprite_axes(&self, facing: Facing, particle: &Particle, camera: &Camera) -> Option<(Vec3, Vec3)> {
        let (settings, transform, scale) =
            (&self.program.compiled().settings, self.transform(), self.mean_scale());
        // In a plane of the pool's or a node's, the top is toward −Y if that was up for the author.
        let top = if settings.authored_axes.up.y < 0.0 { -1.0 } else { 1.0 };
        let (x, y, top) = match facing {
            Facing::Camera => (camera.right * scale, camera.up * scale, 1.0),
            Facing::PlaneXy => {
                (transform.transform_vector3(Vec3::X), transform.transform_vector3(Vec3::Y), top)
            }
            Facing::NodePlane(_) => {
                let [x, y] = self.header.from_nodes.map(|axis| axis.normalize_or_zero() * scale);
                (x, y, top)
            }
            Facing::Level => {
                let [right, _, front] = settings.axes.directions();
                (right * scale, -front * scale, 1.0)
            }
            Facing::Upright => {
                let [right, up, _] = settings.axes.directions();
                (camera.right.reject_from_normalized(up).normalize_or(right) * scale, up * scale, 1.0)
            }
            Facing::AlongLaunch { dead_angle } => {
                let axis = transform
                    .transform_vector3(self.stored(particle, |layout| layout.axis())?)
                    .normalize_or(settings.axes.up.normalize_or(Vec3::Y));
                let sight = camera.line_of_sight(particle.position).normalize_or(camera.forward);
                let is_end_on = dead_angle > 0.0
                    && axis.dot(sight).abs() > libm::cosf(dead_angle.min(core::f32::consts::PI));
                let right = camera.right_of(particle.position, axis).unwrap_or(camera.right);
                return (!is_end_on).then_some((right * scale, axis * scale));
            }
            Facing::Streak { .. } | Facing::Chain { .. } => return None,
        };
        let (sin, cos) = libm::sincosf(particle.angle);
        Some((x * cos + y * sin, (y * cos - x * sin) * top))
    }

    fn streak(&self, sprite: &Sprite, particle: &Particle, camera: &Camera) -> Option<Quad> {
        let (head, size) = (particle.position, self.drawn_size(particle));
        let tail = self.transform().transform_point3(self.stored(particle, |layout| layout.tail())?);
        let along = (head - tail).normalize_or(camera.up);
        let half = camera.right_of(head, along).unwrap_or(camera.right) * (size.x * 0.5);
        let (front, back) = (head + along * (size.y * 0.25), tail - along * (size.y * 0.25));

        let (color, length) = (particle.color, front.distance(back));
        let faded =
            color.with_w(if length > size.x.abs() { color.w * size.x.abs() / length } else { color.w });
        let corners = [front - half, front + half, back + half, back - half];
        Some(Quad { corners, uvs: self.uvs(sprite, particle), colors: [color, color, faded, faded] })
    }

    fn stored(&self, particle: &Particle, pick: fn(&Layout) -> Option<[Column; 3]>) -> Option<Vec3> {
        let columns = self.columns_at(particle.index)?;
        Some(columns.vec3(pick(columns.layout)?, particle.index.lane as usize))
    }

    /// The frame that a particle shows.
    pub(super) fn cell(&self, sprite: &Sprite, particle: &Particle) -> Cell {
        self.draw().cells.get(particle.frame as usize).copied().unwrap_or_else(|| {
            let grid = Vec2::new(sprite.columns as f32, sprite.rows as f32);
            let (column, row) =
                (particle.frame % sprite.columns, particle.frame / sprite.columns % sprite.rows);
            Cell::new(Vec2::new(column as f32, row as f32) / grid, grid.recip())
        })
    }

    pub(super) fn uvs(&self, sprite: &Sprite, particle: &Particle) -> [Vec2; 4] {
        let (cell, slid) = (self.cell(sprite, particle), sprite.scroll * particle.age);
        CORNERS.map(|corner| cell.origin + (corner + (slid - slid.floor())) * cell.size)
    }
}
