//! The draw calls of an item.

use std::ops::Range;

use emberlane::draw::{Camera, Counts, DrawPass, Item, Primitive, View};
use emberlane::effect::{Material, Mesh, Wrap};
use glam::{Vec2, Vec4};

use super::Ribbons;

/// One draw call.
pub struct Pass<'a> {
    pub material: Material,
    pub wrap: [Wrap; 2],
    pub kind: Kind<'a>,
    /// Whether a fragment is only its colour times its texture. Any other takes a [`Surface`](super::Surface).
    pub is_plain: bool,
    /// How far normals bend toward the right and the top.
    pub roundness: Vec2,
    /// The number of things that it draws: a ribbon's triangles, or else particles.
    pub count: usize,
    /// The triangles that it draws for each of those.
    pub triangles_each: usize,
}

/// What a draw call makes of the particles.
pub enum Kind<'a> {
    Sprites,
    Chain,
    Trails,
    Models(Submesh<'a>),
    Ribbons(Ribbons),
}

/// Some triangles of a mesh that look alike.
pub struct Submesh<'a> {
    pub mesh: &'a Mesh,
    /// The diameter of the whole mesh, at a size of 1.
    pub diameter: f32,
    pub triangles: &'a [[u32; 3]],
    /// The range of the mesh's vertices that `triangles` use.
    pub vertices: Range<usize>,
    pub color: Vec4,
    pub two_sided: bool,
}

impl<'a> Pass<'a> {
    /// The draw call for one of an item's passes.
    pub fn new(item: &Item<'a>, pass: &DrawPass, camera: &Camera) -> Self {
        let kind = match pass.primitive {
            _ if is_written(pass) => Kind::Ribbons(Ribbons::new(item, pass, camera)),
            Primitive::Chain => Kind::Chain,
            Primitive::Trails { .. } => Kind::Trails,
            Primitive::Models { mesh, ref triangles, color, two_sided, .. } => {
                let mesh = &item.program().effect().meshes[mesh];
                let triangles = &mesh.triangles[triangles.clone()];
                let diameter = 2.0 * mesh.positions.iter().map(|at| at.length()).fold(0.0, f32::max);
                let indices = triangles.as_flattened().iter().map(|&index| index as usize);
                let vertices = indices.clone().min().unwrap_or(0)..indices.max().unwrap_or(0) + 1;
                Kind::Models(Submesh { mesh, diameter, triangles, vertices, color, two_sided })
            }
            _ => Kind::Sprites,
        };
        let (count, triangles_each) = match &kind {
            Kind::Ribbons(ribbons) => (ribbons.triangles.len(), 1),
            _ => (item.count(), triangles_each(pass)),
        };
        let Material { lit, rim, near_fade, roundness, .. } = pass.material;
        let roundness = match pass.primitive {
            Primitive::Models { .. } => Vec2::ZERO,
            Primitive::Ribbons => Vec2::Y * roundness,
            _ => Vec2::splat(roundness),
        };
        let is_plain = !(pass.is_shaded() || lit || rim > 0.0 || near_fade > 0.0);
        Self {
            material: pass.material.clone(),
            wrap: pass.wrap,
            kind,
            is_plain,
            roundness,
            count,
            triangles_each,
        }
    }
}

/// Whether a pass is drawn as [`Ribbons`]. Only the kernel's writer gives the material's inputs along a chain.
pub fn is_written(pass: &DrawPass) -> bool {
    pass.primitive == Primitive::Ribbons || (pass.primitive == Primitive::Chain && pass.is_shaded())
}

fn triangles_each(pass: &DrawPass) -> usize {
    match &pass.primitive {
        Primitive::Trails { points, .. } => 2 * (*points as usize - 1),
        Primitive::Models { triangles, .. } => triangles.len(),
        _ => 2,
    }
}

/// An item's draw calls, in order.
pub fn passes<'a>(item: &Item<'a>, camera: &Camera) -> impl Iterator<Item = Pass<'a>> {
    item.passes().iter().map(|pass| Pass::new(item, pass, camera))
}

/// The triangles that it takes to draw `view`, before any are culled.
pub fn triangle_count(view: View<'_>) -> usize {
    let of_pass = |item: &Item<'_>, pass: &DrawPass| match pass.primitive {
        Primitive::Ribbons => Counts::of_pass(item, pass).indices / 3,
        _ => item.count() * triangles_each(pass),
    };
    view.items().map(|item| item.passes().iter().map(|pass| of_pass(&item, pass)).sum::<usize>()).sum()
}
