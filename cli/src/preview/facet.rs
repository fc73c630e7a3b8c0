//! What a triangle carries for a material that is not plain.
//!
//! Such a triangle is clipped and set up with the weights of its second and third corners in place of texture
//! coordinates. All else is mixed from the corners by those weights, so plain triangles pay nothing for it.

use emberlane::draw::Shading;
use glam::{Vec2, Vec3, Vec4};

/// The weights at a triangle's three corners.
pub const WEIGHTS: [Vec2; 3] = [Vec2::ZERO, Vec2::X, Vec2::Y];

/// The parts of the texture that a sprite shows, each as its top left and bottom right.
#[derive(Clone, Copy)]
pub struct Frames {
    pub cells: [[Vec2; 2]; 2],
    /// The share that comes from the second.
    pub share: f32,
}

impl Frames {
    pub const WHOLE: Self = Self { cells: [[Vec2::ZERO, Vec2::ONE]; 2], share: 0.0 };
}

/// A value that is linear over a triangle: at the first corner, and the ways from there to the others.
#[derive(Clone, Copy)]
pub struct Varying<T>([T; 3]);

impl<T> Varying<T>
where
    T: Copy + std::ops::Add<Output = T> + std::ops::Sub<Output = T> + std::ops::Mul<f32, Output = T>,
{
    fn new([a, b, c]: [T; 3]) -> Self {
        Self([a, b - a, c - a])
    }

    #[inline(always)]
    pub fn at(&self, weights: Vec2) -> T {
        self.0[0] + self.change(weights)
    }

    /// The change that goes with a change of the weights.
    #[inline(always)]
    pub fn change(&self, weights: Vec2) -> T {
        self.0[1] * weights.x + self.0[2] * weights.y
    }
}

/// A triangle as its material sees it.
#[derive(Clone)]
pub struct Facet {
    pub position: Varying<Vec3>,
    /// The normal, on the side that the camera sees.
    pub normal: Varying<Vec3>,
    /// The place in a sprite, or the texture coordinates of anything else.
    pub local: Varying<Vec2>,
    /// The directions in which `local` goes right and up, of any length.
    pub tangents: [Vec3; 2],
    pub frames: Frames,
    /// Erosion, softness, edge width and the additive share.
    pub erosion: Varying<Vec4>,
    /// The edge's colour, and the refraction.
    pub edge: Varying<Vec4>,
    /// The detail's offset, mask and distortion.
    pub detail: Varying<Vec4>,
}

impl Facet {
    pub fn new(
        positions: [Vec3; 3],
        normals: [Vec3; 3],
        locals: [Vec2; 3],
        inputs: [&Shading; 3],
        frames: Frames,
    ) -> Self {
        let (position, local) = (Varying::new(positions), Varying::new(locals));
        let [_, first, second] = local.0;
        // The columns of the inverse of the map from weights to `local`, but for a positive factor.
        let area = first.perp_dot(second);
        let sign = if area == 0.0 { 0.0 } else { area.signum() };
        let ways = [Vec2::new(second.y, -first.y), Vec2::new(second.x, -first.x)];
        let four = |of: fn(&Shading) -> Vec4| Varying::new(inputs.map(of));
        Self {
            position,
            normal: Varying::new(normals),
            local,
            tangents: ways.map(|way| position.change(way * sign).normalize_or_zero()),
            frames,
            erosion: four(|it| Vec4::new(it.erosion, it.softness, it.edge_width, it.additive)),
            edge: four(|it| Vec3::from(it.edge_color).extend(it.refraction)),
            detail: four(|it| Vec4::new(it.offset[0], it.offset[1], it.mask, it.distortion)),
        }
    }
}
