//! Where an effect's particles reach and how much they cover, judged from a sample of them.

use emberlane::draw::{Camera, Item, Particle, View};
use emberlane::effect::Geometry;
use glam::{Vec2, Vec3, Vec4Swizzles};

use super::Silhouette;
use crate::preview::Lens;

/// Most particles of one item that are looked at.
const SAMPLE_SIZE: usize = 512;
/// A trail weighs as much as a particle of this share of its length.
const TRAIL_BULK: f32 = 0.02;

/// A point on the edge of something that is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub position: Vec3,
    /// How much it would be missed. It goes by length and not area, so that sparks count beside smoke.
    pub weight: f32,
}

/// The rims and trails of what can be seen in `view`. Only the camera's axes matter.
pub fn marks(view: View<'_>, silhouettes: &[Silhouette], camera: &Camera) -> Vec<Mark> {
    let mut marks = Vec::new();
    for item in view.items() {
        for (particle, stands_for) in sample(&item) {
            let mut add = |points: &[Vec3], size: f32| {
                let weight = stands_for * particle.color.w.min(1.0) * size / points.len() as f32;
                let visible = points.iter().filter(|point| weight > 0.0 && point.is_finite());
                marks.extend(visible.map(|&position| Mark { position, weight }));
            };
            let [top_left, top_right, _, bottom_left] = corners(&item, &particle, camera);
            let (across, down) = ((top_right - top_left) / 2.0, (bottom_left - top_left) / 2.0);
            let rim =
                silhouettes[item.pool()].map(|at| top_left + across * (at.x + 1.0) + down * (at.y + 1.0));
            add(&rim, item.drawn_size(&particle).abs().max_element());
            if let Some(trail) = item.draw().trail {
                let middle =
                    item.trail(&particle).nth(trail.points as usize / 2).unwrap_or(particle.position);
                add(&[particle.position, middle], TRAIL_BULK * 2.0 * middle.distance(particle.position));
            }
        }
    }
    marks
}

/// Roughly how many times over the picture is painted.
pub fn overdraw(view: View<'_>, lens: &Lens) -> f32 {
    let half = lens.samples().as_vec2() / 2.0;
    let covered = |item: &Item<'_>, particle: &Particle| {
        let projected = corners(item, particle, &lens.camera).map(|corner| lens.project(corner));
        let in_front = projected.iter().filter(|corner| corner.z >= lens.near);
        let (low, high) = in_front
            .map(|corner| corner.xy() / corner.w)
            .fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(low, high), corner| {
                (low.min(corner), high.max(corner))
            });
        (high.min(half) - low.max(-half)).max(Vec2::ZERO).element_product()
    };
    let area_of = |item| {
        sample(&item).map(|(particle, stands_for)| stands_for * covered(&item, &particle)).sum::<f32>()
    };
    view.items().map(area_of).sum::<f32>() / (4.0 * half.element_product())
}

/// Evenly picked particles, each with the number that it stands for.
fn sample<'a>(item: &Item<'a>) -> impl Iterator<Item = (Particle, f32)> + use<'a> {
    let stride = item.count().div_ceil(SAMPLE_SIZE);
    item.particles().step_by(stride).map(move |particle| (particle, stride as f32))
}

/// A sprite's quad, or a square that faces the camera around a model.
fn corners(item: &Item<'_>, particle: &Particle, camera: &Camera) -> [Vec3; 4] {
    if let Some(quad) = item.quad(particle, camera) {
        return quad.corners;
    }
    let radius = match item.draw().geometry {
        Geometry::Model(model) => {
            let positions = &item.program().effect().meshes[model.mesh].positions;
            positions.iter().map(|at| at.length_squared()).fold(0.0, f32::max).sqrt()
        }
        _ => 0.0,
    };
    let (right, up) = (camera.right, camera.up);
    let reach = radius * item.drawn_size(particle).x;
    [up - right, up + right, right - up, -up - right].map(|toward| particle.position + toward * reach)
}
