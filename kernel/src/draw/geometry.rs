//! The geometry of models, trails and chains.

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};

use super::{Camera, Columns, Item, Particle, Quad, Sorter};
use crate::base::{mix, unit};
use crate::effect::{Facing, Geometry, Sprite};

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
    /// The width and height at which a particle is drawn, in world units. For a model, both are
    /// the factor on its mesh.
    pub fn drawn_size(&self, particle: &Particle) -> Vec2 {
        let size = Vec2::new(particle.size, particle.height) * self.mean_scale();
        match self.draw().geometry {
            Geometry::Sprite(sprite) => sprite.extent * self.cell(&sprite, particle).extent * size,
            Geometry::Model(_) => Vec2::splat(size.x),
            Geometry::Hidden => size,
        }
    }

    /// The transform from the mesh to the world for one particle, if the pool draws models.
    pub fn model_transform(&self, particle: &Particle) -> Option<Affine3A> {
        let Geometry::Model(model) = self.draw().geometry else { return None };
        let angles = model.tumble * particle.angle;
        let turn = if model.random_axis {
            Mat3::from_axis_angle(random_axis(particle.id), particle.angle)
        } else {
            Mat3::from_rotation_x(angles.x)
                * Mat3::from_rotation_y(angles.y)
                * Mat3::from_rotation_z(angles.z)
        };
        let linear = Mat3::from(self.transform().matrix3) * turn * particle.size;
        Some(Affine3A::from_mat3_translation(linear, particle.position))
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
    pub fn mean_scale(&self) -> f32 {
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
}

/// A particle's own axis, uniform over the unit sphere.
fn random_axis(id: u32) -> Vec3 {
    let (z, azimuth) = (2.0 * unit(mix(id)) - 1.0, core::f32::consts::TAU * unit(mix(!id)));
    let ((sin, cos), across) = (libm::sincosf(azimuth), libm::sqrtf(1.0 - z * z));
    Vec3::new(cos * across, sin * across, z)
}
