//! The numbers that a material takes from each particle.

use bytemuck::{Pod, Zeroable};

/// What a [material](crate::effect::Material)'s expressions give for one particle: 16 numbers. Those of a feature that it
/// does not have are 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Shading {
    /// The alpha below which erosion leaves nothing, from 0 to 1.
    pub erosion: f32,
    /// The range of alpha over which what erosion leaves becomes opaque. With erosion it is above 0.
    pub softness: f32,
    /// The range of alpha that shows the edge's colour, at least 0.
    pub edge_width: f32,
    /// From 0, which covers what is behind, to 1, which only adds light.
    pub additive: f32,
    /// The red, green and blue of the eroding edge, within what the effect's colour space holds.
    pub edge_color: [f32; 3],
    /// The most that the scene behind is moved, in world units.
    pub refraction: f32,
    /// Widths and heights of the detail texture by which it is moved right and down.
    pub offset: [f32; 2],
    /// How much the detail's red multiplies the alpha, from 0 to 1.
    pub mask: f32,
    /// The most that the detail moves the first texture, in widths and heights of a frame.
    pub distortion: f32,
    /// The numbers for the host's own shader.
    pub custom: [f32; 4],
}

/// Where a pool's [`Shading`] comes from. Only the numbers that vary have columns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ShadingInputs {
    /// The numbers that are the same for all particles. The others are 0 here.
    pub constants: Shading,
    /// A bit for each of the 16 numbers, from the lowest, that has a [column](crate::draw::Columns::shading).
    pub varying: u16,
}
