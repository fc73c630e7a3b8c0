//! What a camera has to know about an effect.

use emberlane::Effect;
use emberlane::draw::Camera;
use emberlane::effect::{Action, Axes};
use emberlane_formats::Image;
use glam::Vec3;

use super::Snapshot;
use super::outline::{OutlinePoint, outline};
use super::silhouette::{Silhouette, silhouettes};
use crate::input::PreviewProperties;

/// Further than any particle's near distance.
const FAR_AWAY: f32 = 1e12;

pub struct FramingHints {
    pub axes: Axes,
    /// Units of the world in one of the author's.
    pub scale: f32,
    /// Each pool's silhouette, or `None` if the pool is left out of the framing.
    silhouettes: Vec<Option<Silhouette>>,
    /// Whether all particles are born around the camera, so that the effect is only seen from inside.
    pub surrounds_camera: bool,
    /// Whether the camera's position changes where some particles are.
    pub follows_camera: bool,
    /// Particles nearer the camera than this may be hidden.
    pub near_distance: f32,
    /// The shortest side of any box that particles wrap in, or infinity.
    pub wrap: f32,
    /// How the file asks to be shown.
    pub properties: PreviewProperties,
}

impl FramingHints {
    pub fn new(effect: &Effect, images: &[Image]) -> Self {
        let at_camera = camera_attached_pools(effect);
        let is_all_attached = at_camera.contains(&true) && !at_camera.contains(&false);
        let framed = silhouettes(effect, images).into_iter().zip(&at_camera);
        let sides = effect.pools.iter().flat_map(|pool| pool.wrap.to_array());
        let wrap = sides.filter(|&side| side > 0.0).fold(f32::INFINITY, f32::min) * effect.authored_scale();
        let near_distance = effect.pools.iter().map(|pool| pool.draw.near_distance).fold(0.0, f32::max);
        Self {
            axes: effect.axes,
            scale: effect.authored_scale(),
            silhouettes: framed
                .map(|(silhouette, &at_camera)| (is_all_attached || !at_camera).then_some(silhouette))
                .collect(),
            surrounds_camera: is_all_attached && !effect.axes.flat,
            follows_camera: at_camera.contains(&true) || wrap.is_finite(),
            near_distance: near_distance * effect.authored_scale(),
            wrap,
            properties: PreviewProperties::of(effect).0,
        }
    }

    /// The effect's outline in all of `snapshots`, for any camera that faces as `turned` does.
    pub(super) fn outline<'a>(
        &self,
        snapshots: impl IntoIterator<Item = &'a Snapshot>,
        turned: &Camera,
    ) -> Vec<OutlinePoint> {
        let mut distant = *turned;
        (distant.position, distant.orthographic) = (Vec3::ZERO - turned.forward * FAR_AWAY, true);
        let views = snapshots.into_iter().map(|snapshot| snapshot.frame.view());
        views.flat_map(|view| outline(view, &self.silhouettes, &distant)).collect()
    }
}

/// For each pool, whether it is fed from the camera's place. No camera can frame those from outside.
fn camera_attached_pools(effect: &Effect) -> Vec<bool> {
    let mut nodes = Vec::new();
    for node in &effect.nodes {
        nodes.push(node.at_camera || node.parent.is_some_and(|parent| nodes[parent]));
    }
    let fed = effect.emitters.iter().filter(|emitter| emitter.node.is_some_and(|node| nodes[node]));
    let mut unvisited: Vec<_> = fed.map(|emitter| emitter.pool).collect();
    let mut pools = vec![false; effect.pools.len()];
    while let Some(parent) = unvisited.pop() {
        if !std::mem::replace(&mut pools[parent], true) {
            let links = effect.links.iter().filter(|link| link.pool == parent);
            unvisited.extend(links.filter_map(|link| match link.action {
                Action::Emit { emitter, .. } | Action::Carry { emitter, .. } => {
                    Some(effect.emitters[emitter].pool)
                }
                Action::Move { pool, .. } => Some(pool),
                _ => None,
            }));
        }
    }
    pools
}
