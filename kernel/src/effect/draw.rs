//! How a renderer shows a pool.

use alloc::{string::String, vec::Vec};

use glam::{Vec2, Vec3, Vec4};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Blend, Material, Ribbon, RibbonPath};

/// How a renderer shows a pool: all that it needs besides the columns.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Draw {
    /// What stands at each particle.
    pub geometry: Geometry,
    /// How the geometry is shaded and blended.
    pub material: Material,
    /// The order of the pool's particles.
    pub order: Order,
    /// Pools of a higher layer draw later.
    pub layer: i32,
    /// Within a layer, pools of a higher rank draw later.
    pub rank: f32,
    /// Whether the world Y of the pool's node, in the authored axes and units, is added to `rank`.
    pub ranks_by_y: bool,
    /// The distance in units from the camera's position within which a sprite is not drawn.
    pub near_distance: f32,
    /// A sprite's frames, in place of the cells of its grid. With none, the grid is used.
    pub cells: Vec<Cell>,
    /// A line behind each particle, drawn as well as the geometry.
    pub trail: Option<Trail>,
}

impl Draw {
    /// The way that the pool's sprites face, if it draws sprites.
    #[inline]
    pub(crate) fn facing(&self) -> Option<Facing> {
        if let Geometry::Sprite(sprite) = self.geometry { Some(sprite.facing) } else { None }
    }

    /// The pool's ribbon, if it draws one.
    #[inline]
    pub(crate) fn ribbon(&self) -> Option<&Ribbon> {
        if let Geometry::Ribbon(ribbon) = &self.geometry { Some(ribbon) } else { None }
    }

    /// The base and the tip, if it draws a ribbon between two nodes.
    pub(crate) fn between(&self) -> Option<[usize; 2]> {
        self.ribbon()?.path.nodes()
    }

    /// Whether the look's normal turns its geometry.
    pub(crate) fn takes_normal(&self) -> bool {
        match &self.geometry {
            Geometry::Sprite(sprite) => sprite.facing.is_plane(),
            Geometry::Ribbon(ribbon) => !matches!(ribbon.path, RibbonPath::Between(_)),
            Geometry::Model(_) => true,
            Geometry::Hidden | Geometry::Light => false,
        }
    }

    /// Whether its particles are joined to each other.
    #[inline]
    pub(crate) fn is_chain(&self) -> bool {
        matches!(self.facing(), Some(Facing::Chain { .. }))
            || self.ribbon().is_some_and(|ribbon| !matches!(ribbon.path, RibbonPath::Trail { .. }))
    }

    /// The number of past positions that each particle keeps, and the seconds that they span.
    pub(crate) fn history(&self) -> Option<(u32, f32)> {
        match self.ribbon().map(|ribbon| ribbon.path) {
            Some(RibbonPath::Trail { points, span }) => Some((points, span)),
            _ => self.trail.map(|trail| (trail.points, trail.span)),
        }
    }
}

/// What stands at each particle.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Geometry {
    /// A textured quad.
    Sprite(Sprite),
    /// A mesh, scaled by the particle's size.
    Model(Model),
    /// Nothing is drawn. The host can still read the particles.
    Hidden,
    /// A textured strip behind each particle or through the particles, as wide as their size.
    Ribbon(Ribbon),
    /// A point light with the particle's colour times its alpha, which reaches as far as its size.
    Light,
}

impl Default for Geometry {
    fn default() -> Self {
        Self::Sprite(Sprite::default())
    }
}

/// A textured quad.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Sprite {
    /// The plane that the quad lies in.
    pub facing: Facing,
    /// The quad's width and height at a size of 1, in units.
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
    /// Cells that the image slides by, across and down, for each second of age. Only the fraction
    /// counts, so the quad reads up to one cell past the right and bottom of its own.
    pub scroll: Vec2,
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
            scroll: Vec2::ZERO,
        }
    }
}

/// One frame of a sprite.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Cell {
    /// The frame's top left in the texture, which runs from (0, 0) at the top left to (1, 1).
    pub origin: Vec2,
    /// The frame's width and height, as fractions of the texture's.
    pub size: Vec2,
    /// Multiplies the width and height of the quad, but does not move its middle.
    pub extent: Vec2,
}

impl Cell {
    /// A part of the texture, shown at the sprite's own extent.
    pub const fn new(origin: Vec2, size: Vec2) -> Self {
        Self { origin, size, extent: Vec2::ONE }
    }
}

/// The plane that a [`Sprite`] lies in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case", deny_unknown_fields))]
#[non_exhaustive]
pub enum Facing {
    /// Parallel to the screen. A positive angle turns it anticlockwise.
    Camera,
    /// The XY plane of the pool's space, with the image's right along +X and its top toward +Y, or
    /// toward −Y if that is the authored up. A positive angle turns +X toward +Y.
    PlaneXy,
    /// Like [`Facing::PlaneXy`], but in the present XY plane of the node with this index.
    NodePlane(usize),
    /// Level in the world, with the image's right along +X unless that is up. A positive angle turns
    /// it anticlockwise, seen from above.
    Level,
    /// Upright in the world, with its width along the camera's right.
    Upright,
    /// The sprite's height lies along its launch direction, about which it turns to face the camera. It has
    /// no angle.
    #[non_exhaustive]
    AlongLaunch {
        /// The sprite is hidden while its launch direction is within this many radians of the line of sight.
        dead_angle: f32,
    },
    /// A streak that faces the camera, with the image's top at the particle and its bottom at a tail.
    ///
    /// Each end sticks out by a quarter of the height, and the tail's alpha is multiplied by
    /// min(1, width ÷ length). It has no angle, pivot or shift. The look has the tail's `lag`.
    Streak,
    /// One ribbon that faces the camera, through the particles from the newest to the oldest and as
    /// wide as each. Each segment shows one frame, from top to bottom. It has no angle, pivot or shift.
    ///
    /// Each emitter of several particles has a ribbon of its own, and so has each parent that carries an
    /// emitter or emits several children. Single particles share one.
    #[non_exhaustive]
    Chain {
        /// Nodes at which the ribbon starts and ends, with the look of the nearest particle.
        ends: Option<[usize; 2]>,
    },
    /// The sprite's top points along its velocity, about which it turns to face the camera. Its angle turns it
    /// anticlockwise from there. A height that grows with `speed` stretches it.
    Velocity,
}

impl Facing {
    /// Whether it gives all sprites one plane, in which their angle, rotation and normal then count.
    pub const fn is_plane(self) -> bool {
        matches!(self, Self::Camera | Self::PlaneXy | Self::NodePlane(_) | Self::Level | Self::Upright)
    }

    /// A [`Facing::AlongLaunch`].
    pub const fn along_launch(dead_angle: f32) -> Self {
        Self::AlongLaunch { dead_angle }
    }

    /// A [`Facing::Chain`].
    pub const fn chain(ends: Option<[usize; 2]>) -> Self {
        Self::Chain { ends }
    }
}

/// A mesh, scaled by the particle's size.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Model {
    /// Index of the mesh that is drawn.
    pub mesh: usize,
    /// A particle's angle θ turns the mesh by Rx(`tumble.x` θ) · Ry(`tumble.y` θ) · Rz(`tumble.z` θ).
    pub tumble: Vec3,
    /// Whether the angle turns the mesh about an axis that each particle draws once, in place of `tumble`.
    pub random_axis: bool,
    /// Whether the backs of its triangles are drawn too, lit from their own side.
    #[cfg_attr(feature = "serde", serde(default))]
    pub two_sided: bool,
}

impl Model {
    /// A model that turns about Z.
    pub const fn new(mesh: usize) -> Self {
        Self { mesh, tumble: Vec3::Z, random_axis: false, two_sided: false }
    }
}

/// Indexed triangles, anticlockwise when seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Mesh {
    /// The vertices at a size of 1, in units.
    pub positions: Vec<Vec3>,
    /// A unit normal for each vertex.
    pub normals: Vec<Vec3>,
    /// Three vertex indices for each triangle.
    pub triangles: Vec<[u32; 3]>,
    /// Texture coordinates for each vertex, with (0, 0) at the top left, or none at all.
    pub uvs: Vec<Vec2>,
    /// Consecutive runs that cover all the triangles. With none, all have the material's texture.
    pub parts: Vec<MeshPart>,
    /// The path of the glTF file that the rest comes from, if any. A `#` and a name after it pick one node or mesh.
    #[cfg_attr(feature = "serde", serde(default))]
    pub file: String,
}

/// Some triangles of a [`Mesh`] that look alike.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct MeshPart {
    /// The number of triangles in the part.
    pub triangles: usize,
    /// Index of the texture that takes the place of the material's.
    pub texture: Option<usize>,
    /// Multiplies the particle's red, green, blue and alpha.
    pub color: Vec4,
}

impl MeshPart {
    /// This many white triangles with no texture.
    pub const fn new(triangles: usize) -> Self {
        Self { triangles, texture: None, color: Vec4::ONE }
    }
}

/// The order in which a pool's particles are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum Order {
    /// Any order: free, and right for additive, multiply and screen blending.
    #[default]
    Unsorted,
    /// Furthest from the camera first. Of two at one depth, the older is first.
    BackToFront,
    /// The oldest first. Particles of one age keep an arbitrary but fixed order.
    OldestFirst,
    /// By life fraction, the highest first.
    MostSpentFirst,
    /// By life fraction, the lowest first.
    LeastSpentFirst,
    /// By world Y in the [authored axes](super::Effect::authored_axes), the lowest first.
    LowestYFirst,
}

/// An untextured ribbon along a particle's recent path. It has the particle's present colour, and
/// its alpha falls linearly from the particle's to 0 at the tail.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Trail {
    /// Number of points, at least 2, evenly spaced in time. The first is the particle itself.
    pub points: u32,
    /// Seconds from the first point to the last, at any frame rate.
    pub span: f32,
    /// Width in screen pixels.
    pub pixel_width: f32,
    /// How the trail is blended into the target.
    pub blend: Blend,
}

impl Trail {
    /// An alpha-blended line one pixel wide.
    pub const fn new(points: u32, span: f32) -> Self {
        Self { points, span, pixel_width: 1.0, blend: Blend::Alpha }
    }
}
