//! Small scenes whose pixels are worked out by hand.

mod coverage;
mod effects;
mod geometry;
mod materials;
mod shading;
mod staging;
mod work;

use emberlane::draw::Camera;
use emberlane::effect::{Blend, ColorSpace, Material};
use glam::{UVec2, Vec2, Vec3, Vec4};
use image::RgbImage;

use super::clip::{Vertex, clip};
use super::{Alpha, Lens, Sampler, Shader, Target, Triangle, color};

const SIDE: u32 = 16;
const BLACK: [u8; 3] = [0; 3];
const WHITE: [u8; 3] = [255; 3];

/// From z = 10, it sees x and y from -8 to 8, so that a unit is a pixel.
fn parallel() -> Lens {
    let camera = Camera::orthographic(Vec3::Z * 10.0, Vec3::NEG_Z, Vec3::Y, SIDE as f32, SIDE);
    Lens { camera, size: UVec2::splat(SIDE), supersample: 1, near: 0.0, far: 100.0, flat: false }
}

/// From the origin, it sees a right angle: at depth d, a unit is 8 ÷ d pixels.
fn perspective() -> Lens {
    let camera = Camera::perspective(Vec3::ZERO, Vec3::NEG_Z, Vec3::Y, std::f32::consts::FRAC_PI_2, SIDE);
    Lens { camera, near: 0.5, ..parallel() }
}

fn material(blend: Blend) -> Material {
    let mut material = Material::default();
    material.blend = blend;
    material
}

/// The corners of a square around the Z axis, clockwise from the top left.
fn square(half: f32, z: f32) -> [Vec3; 4] {
    [(-half, half), (half, half), (half, -half), (-half, -half)].map(|(x, y)| Vec3::new(x, y, z))
}

/// Draws bare quads, with no effect behind them.
struct Canvas {
    lens: Lens,
    space: ColorSpace,
    target: Target,
    sampler: Option<Sampler>,
}

impl Canvas {
    fn new(lens: Lens, space: ColorSpace, background: [u8; 3]) -> Self {
        let target = Target::new(&lens, color::from_display(background, space));
        Self { lens, space, target, sampler: None }
    }

    fn quad(&mut self, corners: [Vec3; 4], color: [f32; 4], material: Material) -> &mut Self {
        let color = Alpha::of(material.blend).hold(Vec4::from(color), self.space);
        let uvs = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        let vertex = |at: usize| Vertex { clip: self.lens.project(corners[at]), uv: uvs[at], color };
        let mut triangles = Vec::new();
        for half in [[0, 1, 2], [0, 2, 3]] {
            let set_up = |piece| triangles.extend(Triangle::new(piece, self.lens.samples()));
            clip(half.map(vertex), self.lens.near, set_up);
        }
        self.target
            .draw(triangles.iter(), &Shader::new(&material, self.sampler.as_ref(), &self.lens, self.space));
        self
    }

    fn picture(&self) -> RgbImage {
        self.target.resolve(self.space)
    }

    fn middle(&self) -> [u8; 3] {
        self.picture()[(SIDE / 2, SIDE / 2)].0
    }
}

/// The red of each pixel in a row.
fn reds(picture: &RgbImage, row: u32) -> Vec<u8> {
    (0..picture.width()).map(|x| picture[(x, row)][0]).collect()
}

fn total_red(picture: &RgbImage) -> u32 {
    picture.pixels().map(|pixel| u32::from(pixel[0])).sum()
}
