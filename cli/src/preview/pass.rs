//! The draw calls of an item.

use emberlane::draw::{Item, View};
use emberlane::effect::{Facing, Geometry, Material, Mesh, MeshPart};

use super::assemble::Submesh;

/// One draw call.
pub struct Pass<'a> {
    pub material: Material,
    pub kind: Kind<'a>,
}

/// What a draw call makes of the particles.
pub enum Kind<'a> {
    Sprites,
    Chain,
    Trails { points: usize },
    Models(Submesh<'a>),
}

impl Pass<'_> {
    /// The triangles that the pass draws for each particle.
    pub fn triangles_each(&self) -> usize {
        match &self.kind {
            Kind::Sprites | Kind::Chain => 2,
            Kind::Trails { points } => 2 * (points - 1),
            Kind::Models(submesh) => submesh.triangles.len(),
        }
    }
}

/// An item's draw calls, in order.
pub fn passes<'a>(item: &Item<'a>) -> Vec<Pass<'a>> {
    let (draw, material) = (item.draw(), item.draw().material);
    let mut passes = match draw.geometry {
        Geometry::Sprite(sprite) => {
            let is_chain = matches!(sprite.facing, Facing::Chain { .. });
            vec![Pass { material, kind: if is_chain { Kind::Chain } else { Kind::Sprites } }]
        }
        Geometry::Model(model) => mesh_passes(&item.program().effect().meshes[model.mesh], material),
        _ => Vec::new(),
    };
    if let Some(trail) = draw.trail {
        let mut untextured = Material::default();
        untextured.blend = trail.blend;
        // A particle covers its trail. Solid ones go first and leave that to the depth test.
        let place = if material.writes_depth { passes.len() } else { 0 };
        passes.insert(
            place,
            Pass { material: untextured, kind: Kind::Trails { points: trail.points as usize } },
        );
    }
    passes
}

/// The triangles that it takes to draw `view`, before any are culled.
pub fn triangle_count(view: View<'_>) -> usize {
    view.items()
        .map(|item| item.count() * passes(&item).iter().map(Pass::triangles_each).sum::<usize>())
        .sum()
}

/// One draw call for each part of a mesh.
fn mesh_passes(mesh: &Mesh, material: Material) -> Vec<Pass<'_>> {
    let whole = [MeshPart::new(mesh.triangles.len())];
    let diameter = 2.0 * mesh.positions.iter().map(|at| at.length()).fold(0.0, f32::max);
    let mut rest = &mesh.triangles[..];
    let pass = |part: &MeshPart| {
        let (triangles, mut material) = (rest.split_off(..part.triangles)?, material);
        material.texture = part.texture.or(material.texture);
        let indices = triangles.as_flattened().iter().map(|&index| index as usize);
        let vertices = indices.clone().min()?..indices.max()? + 1;
        Some(Pass {
            material,
            kind: Kind::Models(Submesh { mesh, diameter, triangles, vertices, color: part.color }),
        })
    };
    if mesh.parts.is_empty() { &whole[..] } else { &mesh.parts }.iter().filter_map(pass).collect()
}
