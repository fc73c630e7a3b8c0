//! The geometry of sprites, models, trails and chains, in world space.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};

use super::{Camera, Columns, Item, Particle, Sorter};
use crate::base::{mix, unit};
use crate::effect::{Cell, Facing, Geometry, Sprite};
use crate::storage::{Column, Layout};

/// Where a quad's corners lie in its cell.
pub(super) const CORNERS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// The squared length of the sum of two unit vectors, below which they count as opposite.
pub(super) const OPPOSITE: f32 = 1e-6;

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

/// A line across a ribbon. Each two that follow one another make a quad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RibbonEdge {
    /// The line's two ends, in world space.
    pub ends: [Vec3; 2],
    /// Straight-alpha RGBA in the effect's colour space.
    pub color: Vec4,
}

impl<'a> Item<'a> {
    /// The width and height at which a particle is drawn, in world units. For a model, they are
    /// the factors on its mesh's X and Y.
    pub fn drawn_size(&self, particle: &Particle) -> Vec2 {
        let size = Vec2::new(particle.size, particle.height) * self.mean_scale();
        match self.draw().geometry {
            Geometry::Sprite(sprite) => sprite.extent * self.cell(&sprite, particle).extent * size,
            _ => size,
        }
    }

    /// The transform from the mesh to the world for one particle, if the pool draws models. The mesh is scaled
    /// along its own axes, turned by the particle's rotation and by its angle, and then tilted to its normal.
    ///
    /// It may be uneven or mirror the mesh, so normals take its inverse transpose.
    pub fn model_transform(&self, particle: &Particle) -> Option<Affine3A> {
        let Geometry::Model(model) = self.draw().geometry else { return None };
        let turn = if model.random_axis {
            Mat3::from_axis_angle(random_axis(particle.id), particle.angle)
        } else {
            about_axes(model.tumble * particle.angle)
        };
        let mut linear =
            Mat3::from(self.transform().matrix3) * self.tilt(particle).map_or(turn, |tilt| tilt * turn);
        if particle.rotation != Vec3::ZERO {
            linear *= about_axes(particle.rotation);
        }
        Some(Affine3A::from_mat3_translation(linear.mul_diagonal_scale(particle.scale()), particle.position))
    }

    /// The points of a particle's trail, from the particle back in time. There are none if the pool
    /// has no trails. Points from before its birth lie at its birthplace.
    pub fn trail(&self, particle: &Particle) -> impl Iterator<Item = Vec3> + use<'a> {
        let (item, lane, head) = (*self, particle.index.lane as usize, particle.position);
        self.columns_at(particle.index).into_iter().flat_map(move |columns| {
            let (slots, phase) = (columns.layout.trail.len() / 3, item.header.trail);
            let sample = move |back| {
                columns.vec3(columns.layout.trail_sample((phase.newest + slots - back) % slots), lane)
            };
            let past = move |point| sample(point) + (sample(point - 1) - sample(point)) * phase.since;
            let transform = item.transform();
            (0..slots).map(move |at| if at == 0 { head } else { transform.transform_point3(past(at)) })
        })
    }

    /// The X, Y and Z of the past positions in one of the item's runs, newest first, in the pool's space.
    ///
    /// Point 0 of a [trail](Self::trail) is the particle. Point `n` lies [`Self::trail_phase`] of the way
    /// from sample `n` to sample `n − 1`.
    pub fn trail_samples(&self, run: Columns<'a>) -> impl ExactSizeIterator<Item = [&'a [f32]; 3]> + use<'a> {
        let (slots, newest) = (run.layout.trail.len() / 3, self.header.trail.newest);
        (0..slots).map(move |back| {
            run.layout.trail_sample((newest + slots - back) % slots).map(|column| run.get(column))
        })
    }

    /// The time since the newest [trail sample](Self::trail_samples), as a fraction of that between two.
    pub fn trail_phase(&self) -> f32 {
        self.header.trail.since
    }

    /// A particle's trail as a ribbon that faces the camera, from the particle back.
    pub fn ribbon(&self, particle: &Particle, camera: &Camera) -> impl Iterator<Item = RibbonEdge> + use<'a> {
        let (camera, color) = (*camera, particle.color);
        let (points, pixel_width) =
            self.draw().trail.map_or((2, 0.0), |trail| (trail.points, trail.pixel_width));
        let (mut trail, mut newer, mut across) =
            (self.trail(particle).peekable(), particle.position, camera.up);
        (0..points).map_while(move |number| {
            let point = trail.next()?;
            let along = trail.peek().copied().unwrap_or(point) - core::mem::replace(&mut newer, point);
            // Where the trail stands still or points at the camera, it keeps its last direction.
            across = camera.right_of(point, -along).unwrap_or(across);
            let half = across * (0.5 * pixel_width * camera.pixel_size_at(point));
            let fade = 1.0 - number as f32 / (points - 1) as f32;
            Some(RibbonEdge { ends: [point - half, point + half], color: color.with_w(color.w * fade) })
        })
    }

    /// The mean length of the transform's axes, which scales whatever faces the camera.
    #[inline]
    pub fn mean_scale(&self) -> f32 {
        if self.header.is_in_world {
            return 1.0;
        }
        let axes = self.header.transform.matrix3;
        (axes.x_axis.length() + axes.y_axis.length() + axes.z_axis.length()) / 3.0
    }

    /// The quads of a pool that is drawn as chains, each from its newest particle to its oldest. Neighbours
    /// share an edge. Any other pool has none.
    pub fn chain<'s>(
        &self,
        camera: &Camera,
        sorter: &'s mut Sorter,
    ) -> impl Iterator<Item = Quad> + use<'a, 's> {
        let (item, camera) = (*self, *camera);
        let chain = match self.draw().geometry {
            Geometry::Sprite(sprite @ Sprite { facing: Facing::Chain { ends }, .. }) => Some((sprite, ends)),
            _ => None,
        };
        let chains = chain.map(|(sprite, ends)| sorter.chains(&item).map(move |order| (sprite, ends, order)));
        chains.into_iter().flatten().flat_map(move |(sprite, ends, order)| {
            let particles = order.filter_map(move |index| item.particle(index));
            let end = |node: usize, nearest: Option<Particle>| {
                ends.and(nearest)
                    .map(|nearest| Particle { position: item.header.from_nodes[node], ..nearest })
            };
            let (first, last) = (end(0, particles.clone().next()), end(1, particles.clone().next_back()));
            let mut points = first.into_iter().chain(particles).chain(last).peekable();

            let (mut previous, mut across) = (None::<(Particle, Vec3)>, camera.right);
            core::iter::from_fn(move || {
                loop {
                    let point = points.next()?;
                    let (newer, older) =
                        (previous.map_or(point, |(newer, _)| newer), *points.peek().unwrap_or(&point));
                    let along = (newer.position - point.position).normalize_or_zero()
                        + (point.position - older.position).normalize_or_zero();
                    // Where the chain stands still or points at the camera, it keeps its last direction.
                    across = camera.right_of(point.position, along).unwrap_or(across);
                    let half = across * (0.5 * item.drawn_size(&point).x);
                    if let Some((top, top_half)) = previous.replace((point, half)) {
                        let (upper, lower) = (top.position, point.position);
                        let corners = [upper - top_half, upper + top_half, lower + half, lower - half];
                        let colors = [top.color, top.color, point.color, point.color];
                        return Some(Quad { corners, uvs: item.uvs(&sprite, &top), colors });
                    }
                }
            })
        })
    }

    /// A particle's quad. There is none if the pool draws no sprites or draws a [chain](Item::chain),
    /// or if this camera is not to see the particle.
    pub fn quad(&self, particle: &Particle, camera: &Camera) -> Option<Quad> {
        let Geometry::Sprite(sprite) = self.draw().geometry else { return None };
        let near_distance = self.draw().near_distance * self.program.compiled().basis.scale;
        if particle.position.distance(camera.position) < near_distance {
            return None;
        }
        if let Facing::Streak = sprite.facing {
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
        let (x, y, top) = match facing {
            Facing::AlongLaunch { .. } | Facing::Velocity => {
                let dead_angle =
                    if let Facing::AlongLaunch { dead_angle } = facing { dead_angle } else { 0.0 };
                let axis = transform
                    .transform_vector3(self.stored(particle, |layout| layout.direction.or(layout.axis()))?)
                    .normalize_or(settings.axes.up.normalize_or(Vec3::Y));
                let sight = camera.line_of_sight(particle.position).normalize_or(camera.forward);
                let is_end_on = dead_angle > 0.0
                    && axis.dot(sight).abs() > libm::cosf(dead_angle.min(core::f32::consts::PI));
                let right = camera.right_of(particle.position, axis).unwrap_or(camera.right);
                if facing != Facing::Velocity {
                    return (!is_end_on).then_some((right * scale, axis * scale));
                }
                (right * scale, axis * scale, 1.0)
            }
            _ => match self.tilt(particle) {
                Some(tilt) => {
                    let [x, y] = self.level_axes().map(|axis| transform.transform_vector3(tilt * axis));
                    (x, y, 1.0)
                }
                None => self.plane(facing, camera)?,
            },
        };
        let (sin, cos) = libm::sincosf(particle.angle);
        let (right, up) = (x * cos + y * sin, (y * cos - x * sin) * top);
        if particle.rotation == Vec3::ZERO {
            return Some((right, up));
        }
        let front = right.cross(up).normalize_or_zero() * (scale * camera.handedness());
        let turned = Mat3::from_cols(right, up, front) * about_axes(particle.rotation);
        Some((turned.x_axis, turned.y_axis))
    }

    /// The right and the top, in the pool's space, of an unturned sprite whose normal is up.
    pub fn level_axes(&self) -> [Vec3; 2] {
        let [right, _, front] = self.program.compiled().settings.authored_axes.directions();
        [right, -front]
    }

    /// The unit vector that is up in the pool's space, and that the look's normal takes the place of.
    pub fn level_normal(&self) -> Vec3 {
        self.program.compiled().settings.authored_axes.directions()[1]
    }

    /// The shortest turn from up to the particle's normal, if it has one. A zero normal is up, and one that points down
    /// is reached by half a turn about the right.
    fn tilt(&self, particle: &Particle) -> Option<Mat3> {
        let (up, normal) = (self.level_normal(), self.stored(particle, |layout| layout.direction)?);
        // Two reflections make a turn: one in the level plane, and one in the plane square to the bisector.
        let halfway = up + normal.normalize_or(up);
        let mirror =
            if halfway.length_squared() < OPPOSITE { self.level_axes()[1] } else { halfway.normalize() };
        let [x, y, z] = Vec3::AXES.map(|axis| axis.reflect(up).reflect(mirror));
        Some(Mat3::from_cols(x, y, z))
    }

    /// The right and top of unturned sprites that all lie in one plane, and −1 if their tops are the other way.
    #[inline]
    pub(super) fn plane(&self, facing: Facing, camera: &Camera) -> Option<(Vec3, Vec3, f32)> {
        let (settings, axes, scale) =
            (&self.program.compiled().settings, &self.header.transform.matrix3, self.mean_scale());
        // In a plane of the pool's or a node's, the top is toward −Y if that was up for the author.
        let top = || if settings.authored_axes.up.y < 0.0 { -1.0 } else { 1.0 };
        Some(match facing {
            Facing::Camera => (camera.right * scale, camera.up * scale, 1.0),
            Facing::PlaneXy => (axes.x_axis.into(), axes.y_axis.into(), top()),
            Facing::NodePlane(_) => {
                let [x, y] = self.header.from_nodes.map(|axis| axis.normalize_or_zero() * scale);
                (x, y, top())
            }
            Facing::Level => {
                let [right, _, front] = settings.axes.directions();
                (right * scale, -front * scale, 1.0)
            }
            Facing::Upright => {
                let [right, up, _] = settings.axes.directions();
                (camera.right.reject_from_normalized(up).normalize_or(right) * scale, up * scale, 1.0)
            }
            Facing::AlongLaunch { .. } | Facing::Velocity | Facing::Streak | Facing::Chain { .. } => {
                return None;
            }
        })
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

    /// The texture coordinates of a sprite's [corners](Quad::uvs) in its next frame.
    pub fn next_uvs(&self, particle: &Particle) -> [Vec2; 4] {
        let Geometry::Sprite(sprite) = self.draw().geometry else { return CORNERS };
        self.uvs(&sprite, &Particle { frame: particle.next_frame, ..*particle })
    }

    pub(super) fn uvs(&self, sprite: &Sprite, particle: &Particle) -> [Vec2; 4] {
        let (cell, slid) = (self.cell(sprite, particle), sprite.scroll * particle.age);
        CORNERS.map(|corner| cell.origin + (corner + (slid - slid.floor())) * cell.size)
    }
}

/// Rx · Ry · Rz.
fn about_axes(angles: Vec3) -> Mat3 {
    Mat3::from_rotation_x(angles.x) * Mat3::from_rotation_y(angles.y) * Mat3::from_rotation_z(angles.z)
}

/// A particle's own axis, uniform over the unit sphere.
fn random_axis(id: u32) -> Vec3 {
    let (z, azimuth) = (2.0 * unit(mix(id)) - 1.0, core::f32::consts::TAU * unit(mix(!id)));
    let ((sin, cos), across) = (libm::sincosf(azimuth), libm::sqrtf(1.0 - z * z));
    Vec3::new(cos * across, sin * across, z)
}
