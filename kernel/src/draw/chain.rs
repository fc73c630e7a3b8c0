//! Ribbons through an item's particles.

use glam::Vec3;

use super::{Camera, Item, Particle, Quad, Sorter};
use crate::effect::{Facing, Geometry, Sprite};

impl<'a> Item<'a> {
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
                nearest
                    .filter(|_| ends.is_some())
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
                        return Some(Quad {
                            corners: [
                                top.position - top_half,
                                top.position + top_half,
                                point.position + half,
                                point.position - half,
                            ],
                            uvs: item.uvs(&sprite, &top),
                            colors: [top.color, top.color, point.color, point.color],
                        });
                    }
                }
            })
        })
    }
}
