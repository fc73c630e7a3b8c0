//! Where an effect's particles reach and how much they cover, judged from a sample of them.

use emberlane::draw::{Camera, Item, Particle, Primitive, Quad, Sorter, View};
use emberlane::effect::{Blend, Geometry};
use glam::{Vec2, Vec3, Vec4Swizzles};

use super::silhouette::Silhouette;
use crate::preview::{Lens, Ribbons};

/// Most particles of one item, or triangles of its ribbons, that are looked at.
const SAMPLE_SIZE: usize = 512;
/// Ribbons with more vertices than this are judged by their paths, since they would be written for each trial camera.
const MOST_RIBBON_VERTICES: usize = 1 << 14;
/// A trail weighs as much as a particle of this share of its length.
const TRAIL_BULK: f32 = 0.02;

/// A point on the edge of something that is drawn.
#[derive(Clone, Copy, Debug)]
pub struct OutlinePoint {
    pub position: Vec3,
    /// The point's importance in framing. It goes by length and not area, so that sparks count beside smoke.
    pub weight: f32,
    /// The shorter visible side of the point's quad. Infinite for a trail, which is as wide at any distance.
    pub thickness: f32,
}

/// One of an item's quads.
struct SampledQuad {
    corners: [Vec3; 4],
    alpha: f32,
    /// The number of quads that this sample represents.
    stands_for: f32,
}

/// One triangle of an item's ribbons.
struct SampledTriangle {
    /// The first two lie along one edge of the ribbon.
    corners: [Vec3; 3],
    alpha: f32,
    stands_for: f32,
}

/// The rims, ribbons and trails of what can be seen in `view`, in the pools that have a silhouette.
pub fn outline(view: View<'_>, silhouettes: &[Option<Silhouette>], camera: &Camera) -> Vec<OutlinePoint> {
    let mut outline = Vec::new();
    let mut add = |points: &[Vec3], weight: f32, thickness: f32| {
        let weight = weight / points.len() as f32;
        let visible = points.iter().filter(|point| weight > 0.0 && point.is_finite());
        outline.extend(visible.map(|&position| OutlinePoint { position, weight, thickness }));
    };
    for item in view.items() {
        let Some(silhouette) = silhouettes[item.pool()] else { continue };
        for SampledQuad { corners: [top_left, top_right, bottom_right, bottom_left], alpha, stands_for } in
            sampled_quads(&item, camera)
        {
            let rim = silhouette.map(|at| {
                let Vec2 { x, y } = (at + 1.0) / 2.0;
                top_left.lerp(top_right, x).lerp(bottom_left.lerp(bottom_right, x), y)
            });
            let length = top_left.distance(top_right).max(top_left.distance(bottom_left));
            add(&rim, stands_for * alpha * length, rim[0].distance(rim[4]).min(rim[2].distance(rim[6])));
        }
        for SampledTriangle { corners: corners @ [a, b, c], alpha, stands_for } in
            sampled_triangles(&item, camera)
        {
            // Two triangles share each length of a ribbon.
            add(&corners, stands_for * alpha * a.distance(b) / 2.0, a.distance(c).min(b.distance(c)));
        }
        if item.draw().trail.is_none() && !has_huge_ribbons(&item) {
            continue;
        }
        let points = item.runs().next().map_or(0, |run| item.trail_samples(run).len());
        for (particle, stands_for) in sample(&item) {
            let middle = item.trail(&particle).nth(points / 2).unwrap_or(particle.position);
            let bulk = TRAIL_BULK
                * if points > 0 { 2.0 * middle.distance(particle.position) } else { particle.size.abs() };
            add(&[particle.position, middle], stands_for * particle.color.w.min(1.0) * bulk, f32::INFINITY);
        }
    }
    outline
}

/// Roughly how many times over the picture is painted.
pub fn overdraw(view: View<'_>, lens: &Lens) -> f32 {
    let half = lens.samples().as_vec2() / 2.0;
    let covered = |corners: [Vec3; 4], stands_for: f32| {
        let projected = corners.map(|corner| lens.project(corner));
        let in_front = projected.iter().filter(|corner| corner.z >= lens.near);
        let (low, high) = in_front
            .map(|corner| corner.xy() / corner.w)
            .fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(low, high), corner| {
                (low.min(corner), high.max(corner))
            });
        stands_for * (high.min(half) - low.max(-half)).max(Vec2::ZERO).element_product()
    };
    let of_item = |item: Item<'_>| {
        let quads =
            sampled_quads(&item, &lens.camera).into_iter().map(|it| covered(it.corners, it.stands_for));
        let halves = sampled_triangles(&item, &lens.camera).into_iter();
        quads
            .chain(halves.map(|it| covered([0, 1, 2, 2].map(|at| it.corners[at]), it.stands_for / 2.0)))
            .sum::<f32>()
    };
    let area: f32 = view.items().map(of_item).sum();
    area / (4.0 * half.element_product())
}

/// Evenly picked particles, each with the number that it stands for.
fn sample<'a>(item: &Item<'a>) -> impl Iterator<Item = (Particle, f32)> + use<'a> {
    let stride = item.count().div_ceil(SAMPLE_SIZE);
    item.particles().step_by(stride).map(move |particle| (particle, stride as f32))
}

/// How much something with this alpha changes the picture, from 0 to 1.
fn opacity(item: &Item<'_>, alpha: f32) -> f32 {
    if matches!(item.draw().material.blend, Blend::Opaque | Blend::Replace) { 1.0 } else { alpha.min(1.0) }
}

fn has_huge_ribbons(item: &Item<'_>) -> bool {
    Ribbons::vertex_count(item) > MOST_RIBBON_VERTICES
}

/// A sample of the triangles of an item's ribbons that have an area.
fn sampled_triangles(item: &Item<'_>, camera: &Camera) -> Vec<SampledTriangle> {
    let Some(pass) =
        item.passes().iter().find(|pass| pass.primitive == Primitive::Ribbons && !has_huge_ribbons(item))
    else {
        return Vec::new();
    };
    let Ribbons { vertices, triangles, .. } = Ribbons::unshaded(item, pass, camera);
    // An odd stride takes both edges.
    let stride = triangles.len().div_ceil(SAMPLE_SIZE) | 1;
    let sampled = |corners: &[u32; 3]| {
        let mut written = corners.map(|index| &vertices[index as usize]);
        written.sort_by(|a, b| a.uv[1].total_cmp(&b.uv[1]));
        if written[1].uv[1] > 0.5 {
            written.reverse();
        }
        let corners @ [a, b, c] = written.map(|vertex| Vec3::from(vertex.position));
        let alpha =
            opacity(item, written.map(|vertex| Ribbons::color(vertex).w).into_iter().fold(0.0, f32::max));
        ((b - a).cross(c - a) != Vec3::ZERO).then_some(SampledTriangle {
            corners,
            alpha,
            stands_for: stride as f32,
        })
    };
    triangles.iter().step_by(stride).filter_map(sampled).collect()
}

/// A sample of an item's sprites or models. A square that faces the camera stands for a model.
fn sampled_quads(item: &Item<'_>, camera: &Camera) -> Vec<SampledQuad> {
    let sampled =
        |corners, alpha, stands_for| SampledQuad { corners, alpha: opacity(item, alpha), stands_for };
    if let Geometry::Model(model) = item.draw().geometry {
        let positions = &item.program().effect().meshes[model.mesh].positions;
        let radius = positions.iter().map(|at| at.length_squared()).fold(0.0, f32::max).sqrt();
        let (right, up) = (camera.right, camera.up);
        let around = |(particle, stands_for): (Particle, f32)| {
            let reach = radius * particle.scale().abs().max_element() * item.mean_scale();
            let corners = [up - right, up + right, right - up, -up - right]
                .map(|toward| particle.position + toward * reach);
            sampled(corners, particle.color.w, stands_for)
        };
        return sample(item).map(around).collect();
    }
    let sprites =
        sample(item).filter_map(|(particle, stands_for)| Some((item.quad(&particle, camera)?, stands_for)));
    let stride = item.count().div_ceil(SAMPLE_SIZE);
    let mut sorter = Sorter::new();
    let links = item.chain(camera, &mut sorter).step_by(stride).map(|quad| (quad, stride as f32));
    let alpha = |quad: &Quad| quad.colors.iter().map(|color| color.w).fold(0.0, f32::max);
    sprites.chain(links).map(|(quad, stands_for)| sampled(quad.corners, alpha(&quad), stands_for)).collect()
}
