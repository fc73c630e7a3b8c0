//! The ways in which a pool's particles are drawn.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec4;

use crate::base::fold;
use crate::effect::{Blend, Draw, Effect, Facing, Geometry, Material, MeshPart, Order};

/// One way in which each particle of a pool is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawPass {
    /// What is drawn for each particle.
    pub primitive: Primitive,
    /// How that is shaded and blended.
    pub material: Material,
    /// Whether the pool asks for an order of its particles that can change the picture.
    pub is_sorted: bool,
    /// A hash of all that a draw call depends on, but for the texture's pixels and the mesh.
    pub(crate) state: u64,
}

/// What a [`DrawPass`] draws for each particle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Primitive {
    /// A quad.
    Sprites,
    /// A segment of a ribbon through the particles.
    Chain,
    /// A ribbon behind the particle.
    #[non_exhaustive]
    Trails {
        /// The number of points in each ribbon.
        points: u32,
    },
    /// One part of a mesh.
    #[non_exhaustive]
    Models {
        /// Index into the effect's meshes.
        mesh: usize,
        /// The part's indices into the mesh's triangles. It has at least one.
        triangles: Range<usize>,
        /// The part's factor on the particle's red, green, blue and alpha.
        color: Vec4,
    },
}

impl DrawPass {
    /// The passes of a pool, in the order of drawing.
    pub(super) fn all_of(effect: &Effect, draw: &Draw) -> Vec<Self> {
        let pass = |primitive, material| Self {
            primitive,
            material,
            is_sorted: false,
            state: state_of(effect, &material),
        };
        let mut passes = Vec::new();
        match draw.geometry {
            Geometry::Sprite(sprite) => {
                let is_chain = matches!(sprite.facing, Facing::Chain { .. });
                passes
                    .push(pass(if is_chain { Primitive::Chain } else { Primitive::Sprites }, draw.material));
            }
            Geometry::Model(model) => {
                let (mesh, mut end) = (&effect.meshes[model.mesh], 0);
                let whole = [MeshPart::new(mesh.triangles.len())];
                for part in if mesh.parts.is_empty() { &whole[..] } else { &mesh.parts }
                    .iter()
                    .filter(|it| it.triangles > 0)
                {
                    end += part.triangles;
                    let primitive = Primitive::Models {
                        mesh: model.mesh,
                        triangles: end - part.triangles..end,
                        color: part.color,
                    };
                    passes.push(pass(
                        primitive,
                        Material { texture: part.texture.or(draw.material.texture), ..draw.material },
                    ));
                }
            }
            Geometry::Hidden => {}
        }
        if let Some(trail) = draw.trail {
            // A particle covers its trail. Solid ones go first and leave that to the depth test.
            let place = if draw.material.writes_depth { passes.len() } else { 0 };
            let material = Material { blend: trail.blend, ..Material::default() };
            passes.insert(place, pass(Primitive::Trails { points: trail.points }, material));
        }
        let is_sorted =
            draw.order != Order::Unsorted && passes.iter().any(|pass| pass.commuting_blend().is_none());
        passes.iter_mut().for_each(|pass| pass.is_sorted = is_sorted);
        passes
    }

    /// Its blend mode, if draws that have it give one picture in any order.
    #[inline]
    pub(crate) fn commuting_blend(&self) -> Option<Blend> {
        let Material { blend, writes_depth, .. } = self.material;
        let commutes = matches!(blend, Blend::Additive | Blend::Multiply | Blend::Screen | Blend::Subtract);
        (commutes && !writes_depth).then_some(blend)
    }
}

fn state_of(effect: &Effect, material: &Material) -> u64 {
    let Material { texture, blend, alpha_cutoff, one_sided, writes_depth, lit, soft_depth } = *material;
    let sampling = texture.map(|texture| &effect.textures[texture]).map(|it| {
        [it.color_space as u32, it.wrap[0] as u32, it.wrap[1] as u32, it.filter as u32, it.mipmaps.into()]
    });
    let numbers = [effect.color_space as u32, blend as u32, alpha_cutoff.to_bits(), soft_depth.to_bits()];
    let flags = [one_sided, writes_depth, lit].map(u32::from);
    numbers.into_iter().chain(flags).chain(sampling.into_iter().flatten()).map(u64::from).fold(0, fold)
}
