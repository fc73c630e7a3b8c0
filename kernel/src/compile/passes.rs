//! The ways in which a pool's particles are drawn.

use alloc::vec::Vec;
use core::ops::Range;

use glam::Vec4;

use crate::base::fold;
use crate::effect::{
    Basis, Blend, Detail, Draw, Effect, Erosion, Expr, Facing, Geometry, Material, MeshPart, Order, Wrap,
};

/// One way in which each particle of a pool is drawn.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawPass {
    /// What is drawn for each particle.
    pub primitive: Primitive,
    /// How that is shaded and blended, with lengths in the world's units. Its expressions are left as 0: their values are
    /// each particle's [shading](crate::draw::Item::shading).
    pub material: Material,
    /// What lies beyond the edges of the material's first texture. A ribbon that is tiled never clamps along its length.
    pub wrap: [Wrap; 2],
    /// Whether the pool asks for an order of its particles that can change the picture.
    pub is_sorted: bool,
    /// Whether it joins the particles to each other, so that it takes all of them at once.
    pub(crate) is_joined: bool,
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
        /// Whether the backs of the triangles are drawn too.
        two_sided: bool,
    },
    /// Textured strips, whose vertices a [`Writer`](crate::draw::Writer) makes.
    Ribbons,
}

impl DrawPass {
    /// The passes of a pool, in the order of drawing.
    pub(super) fn all_of(effect: &Effect, draw: &Draw) -> Vec<Self> {
        let pass = |primitive, material: Material| {
            let mut wrap = material.texture.map_or([Wrap::Clamp; 2], |texture| effect.textures[texture].wrap);
            if wrap[0] == Wrap::Clamp && draw.ribbon().is_some_and(|ribbon| ribbon.tile.is_some()) {
                wrap[0] = Wrap::Repeat;
            }
            let is_joined = draw.is_chain() && !matches!(primitive, Primitive::Trails { .. });
            let mut pass = Self { primitive, material, wrap, is_sorted: false, is_joined, state: 0 };
            pass.state = pass.state_in(effect);
            pass
        };
        let material = settled(&draw.material, effect);
        let mut passes = Vec::new();
        match draw.geometry {
            Geometry::Sprite(sprite) => {
                let is_chain = matches!(sprite.facing, Facing::Chain { .. });
                passes.push(pass(if is_chain { Primitive::Chain } else { Primitive::Sprites }, material));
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
                        two_sided: model.two_sided,
                    };
                    passes.push(pass(
                        primitive,
                        Material { texture: part.texture.or(material.texture), ..material.clone() },
                    ));
                }
            }
            Geometry::Ribbon(_) => {
                passes.push(pass(Primitive::Ribbons, Material { one_sided: false, ..material }))
            }
            Geometry::Hidden | Geometry::Light => {}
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

    /// Whether drawing it takes more than a position, texture coordinates and a colour at each vertex.
    #[inline]
    pub fn is_shaded(&self) -> bool {
        let Material { blends_frames, roundness, .. } = self.material;
        self.material.has_inputs() || blends_frames || roundness > 0.0
    }

    fn state_in(&self, effect: &Effect) -> u64 {
        let Material { blend, alpha_cutoff, one_sided, writes_depth, lit, soft_depth, .. } = self.material;
        let Material { near_fade, blends_frames, roundness, translucency, rim, .. } = self.material;
        let Material { detail, erosion, additive, refraction, custom, .. } = &self.material;
        let samplings = self.material.textures().map(|texture| {
            texture.map(|texture| &effect.textures[texture]).map_or([0; 6], |it| {
                [
                    1,
                    it.color_space as u32,
                    it.wrap[0] as u32,
                    it.wrap[1] as u32,
                    it.filter as u32,
                    it.mipmaps.into(),
                ]
            })
        });
        let [across, down] = detail.as_ref().map_or([0.0; 2], |detail| detail.tiling.into());
        let numbers = [alpha_cutoff, soft_depth, near_fade, roundness, translucency, rim, across, down];
        let kinds = [effect.color_space as u32, blend as u32, self.wrap[0] as u32, custom.len() as u32];
        let two_sided = matches!(self.primitive, Primitive::Models { two_sided: true, .. });
        let flags =
            [one_sided, two_sided, writes_depth, lit, blends_frames, self.primitive == Primitive::Ribbons];
        let flags = flags.into_iter().chain([erosion.is_some(), additive.is_some(), refraction.is_some()]);
        let words = numbers.map(f32::to_bits).into_iter().chain(kinds).chain(flags.map(u32::from));
        words.chain(samplings.into_iter().flatten()).map(u64::from).fold(0, fold)
    }
}

/// A material as a pass has it. A mesh can have thousands of parts, which must not each copy the expressions.
fn settled(material: &Material, effect: &Effect) -> Material {
    let zero = || Expr::from(0.0);
    let erosion = || Erosion { amount: zero(), softness: zero(), edge_width: zero(), edge_color: 0.0.into() };
    Material {
        near_fade: material.near_fade * Basis::of(effect).scale,
        detail: material.detail.as_ref().map(|it| Detail {
            tiling: it.tiling,
            mask: zero(),
            ..Detail::new(it.texture)
        }),
        erosion: material.erosion.as_ref().map(|_| erosion()),
        additive: material.additive.as_ref().map(|_| zero()),
        refraction: material.refraction.as_ref().map(|_| zero()),
        custom: material.custom.iter().map(|_| zero()).collect(),
        ..*material
    }
}
