//! The draw calls of an item.

use emberlane::draw::{DrawPass, Item, Primitive, View};
use emberlane::effect::Material;

use super::assemble::Submesh;

/// One draw call.
pub struct Pass<'a> {
    pub material: Material,
    pub kind: Kind<'a>,
    /// The triangles that it draws for each particle.
    pub triangles_each: usize,
}

/// What a draw call makes of the particles.
pub enum Kind<'a> {
    Sprites,
    Chain,
    Trails,
    Models(Submesh<'a>),
}

impl<'a> Pass<'a> {
    /// The draw call for one of an item's passes.
    pub fn new(item: &Item<'a>, pass: &DrawPass) -> Self {
        let kind = match pass.primitive {
            Primitive::Chain => Kind::Chain,
            Primitive::Trails { .. } => Kind::Trails,
            Primitive::Models { mesh, ref triangles, color, .. } => {
                let mesh = &item.program().effect().meshes[mesh];
                let triangles = &mesh.triangles[triangles.clone()];
                let diameter = 2.0 * mesh.positions.iter().map(|at| at.length()).fold(0.0, f32::max);
                let indices = triangles.as_flattened().iter().map(|&index| index as usize);
                let vertices = indices.clone().min().unwrap_or(0)..indices.max().unwrap_or(0) + 1;
                Kind::Models(Submesh { mesh, diameter, triangles, vertices, color })
            }
            _ => Kind::Sprites,
        };
        Self { material: pass.material.clone(), kind, triangles_each: triangles_each(pass) }
    }
}

fn triangles_each(pass: &DrawPass) -> usize {
    match &pass.primitive {
        Primitive::Trails { points, .. } => 2 * (*points as usize - 1),
        Primitive::Models { triangles, .. } => triangles.len(),
        _ => 2,
    }
}

/// An item's draw calls, in order.
pub fn passes<'a>(item: &Item<'a>) -> impl Iterator<Item = Pass<'a>> {
    item.passes().iter().map(|pass| Pass::new(item, pass))
}

/// The triangles that it takes to draw `view`, before any are culled.
pub fn triangle_count(view: View<'_>) -> usize {
    view.items().map(|item| item.count() * item.passes().iter().map(triangles_each).sum::<usize>()).sum()
}
