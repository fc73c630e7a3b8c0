//! How a renderer shows a pool.

use alloc::{string::String, vec::Vec};

use glam::{Vec2, Vec3};

/// Everything that a renderer needs besides the columns.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Draw {
    /// What stands at each particle.
    pub geometry: Geometry,
    /// How that is shaded and blended.
    pub material: Material,
    /// The order of the pool's particles.
    pub order: Order,
    /// Pools of a higher layer draw later.
    pub layer: i32,
    /// A line behind each particle, drawn as well as the geometry.
    pub trail: Option<Trail>,
}

/// What stands at each particle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A quad.
    Sprite(Sprite),
    /// A mesh.
    Model(Model),
}

impl Default for Geometry {
    fn default() -> Self {
        Self::Sprite(Sprite::default())
    }
}

/// A textured quad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// The plane that it lies in.
    pub facing: Facing,
    /// Its width and height at a size of 1.
    pub extent: Vec2,
    /// The point that sits on the particle and that the quad turns about, in widths right of and
    /// heights above its middle. `(0, -0.5)` is the middle of the bottom edge.
    pub pivot: Vec2,
    /// Moves the quad by this times its size, in the pool's space, without turning.
    pub shift: Vec3,
    /// Cells across the texture, at least 1. Frames count row by row from the top left.
    pub columns: u32,
    /// Cells down the texture, at least 1.
    pub rows: u32,
}

impl Default for Sprite {
    /// A centred square that faces the camera and shows the whole texture.
    fn default() -> Self {
        Self {
            facing: Facing::Camera,
            extent: Vec2::ONE,
            pivot: Vec2::ZERO,
            shift: Vec3::ZERO,
            columns: 1,
            rows: 1,
        }
    }
}

/// The plane that a [`Sprite`] lies in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Facing {
    /// Parallel to the screen. A positive angle turns it anticlockwise.
    Camera,
    /// The XY plane of the pool's space, with the image's right along +X and its top toward +Y, or
    /// toward −Y if that is the effect's up. A positive angle turns +X toward +Y.
    PlaneXy,
}

/// A mesh, scaled by the particle's size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// Index into the effect's meshes.
    pub mesh: usize,
    /// A particle's angle θ turns the mesh by Rx(`tumble.x` θ) · Ry(`tumble.y` θ) · Rz(`tumble.z` θ).
    pub tumble: Vec3,
}

impl Model {
    /// A model that turns about Z.
    pub const fn new(mesh: usize) -> Self {
        Self { mesh, tumble: Vec3::Z }
    }
}

/// Indexed triangles, anticlockwise when seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mesh {
    /// The vertices at a size of 1.
    pub positions: Vec<Vec3>,
    /// A unit normal for each vertex.
    pub normals: Vec<Vec3>,
    /// Three vertex indices for each triangle.
    pub triangles: Vec<[u32; 3]>,
}

/// How geometry is shaded and blended. Depth is always tested.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Index of the texture that multiplies colour and alpha. With none, that factor is 1.
    pub texture: Option<usize>,
    /// How the result meets the target.
    pub blend: Blend,
    /// Whether it writes depth.
    pub writes_depth: bool,
    /// Whether the scene's lights shade it, as a rough non-metal.
    pub lit: bool,
    /// If positive, alpha is multiplied by smoothstep(0, this, scene depth − fragment depth), with
    /// linear depth as a fraction of the way from the near plane to the far one.
    pub soft_depth: f32,
}

/// How a colour `c` with straight alpha `a` changes the target's colour `d`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blend {
    /// `c·a + d·(1 − a)`
    #[default]
    Alpha,
    /// `c·a + d`
    Additive,
    /// `d·(c·a + 1 − a)`
    Multiply,
    /// `c·a + d·(1 − c·a)`
    Screen,
}

/// The order in which a pool's particles are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Any order: free, and right for additive, multiply and screen blending.
    #[default]
    Unsorted,
    /// Furthest from the camera first. Of two at one depth, the older is first.
    BackToFront,
    /// By age. Particles of one age keep an arbitrary but fixed order.
    OldestFirst,
}

/// An untextured ribbon along a particle's recent path. It has the particle's present colour, and
/// its alpha falls linearly from the particle's to 0 at the tail.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trail {
    /// Number of points, at least 2, evenly spaced in time. The first is the particle itself.
    pub points: u32,
    /// Seconds from the first point to the last, at any frame rate.
    pub span: f32,
    /// Width in screen pixels.
    pub pixel_width: f32,
    /// How it meets the target.
    pub blend: Blend,
}

impl Trail {
    /// An alpha-blended line one pixel wide.
    pub const fn new(points: u32, span: f32) -> Self {
        Self { points, span, pixel_width: 1.0, blend: Blend::Alpha }
    }
}

/// What colour values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColorSpace {
    /// Proportional to light, with sRGB's primaries. An effect in this space decodes sRGB textures,
    /// and its values above 1 reach the target.
    Linear,
    /// sRGB-encoded, as a display takes them. An effect in this space is clamped to 0 to 1, and
    /// multiplied and blended without any conversion.
    Srgb,
}

/// An image that the host loads, and how to sample it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// The name by which the host finds the pixels.
    pub name: String,
    /// What the stored colours mean. Alpha is straight.
    pub color_space: ColorSpace,
    /// What lies beyond the edges, across and down.
    pub wrap: [Wrap; 2],
    /// How texels are mixed.
    pub filter: Filter,
    /// Whether smaller copies are used when it is drawn small.
    pub mipmaps: bool,
}

impl Texture {
    /// An sRGB image that is clamped, smoothly filtered and mipmapped.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            color_space: ColorSpace::Srgb,
            wrap: [Wrap::Clamp; 2],
            filter: Filter::Linear,
            mipmaps: true,
        }
    }
}

/// What lies beyond a texture's edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The edge's texels.
    Clamp,
    /// The texture again.
    Repeat,
    /// The texture again, flipped each time.
    Mirror,
}

/// How a texture's texels are mixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Filter {
    /// Bilinearly.
    Linear,
    /// Not at all.
    Nearest,
}
