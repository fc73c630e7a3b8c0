//! Plain vectors. These structs never grow.

use emberlane::draw::Bounds;
use emberlane::glam::{Affine3A, Vec2, Vec3, Vec4};

/// Two numbers.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct EmberVec2 {
    pub x: f32,
    pub y: f32,
}

/// A point or a vector.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct EmberVec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// A colour with straight alpha, in the effect's colour space. 1 is full.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct EmberColor {
    pub r: f32,
    pub g: f32,
    pub b: f32,
    pub a: f32,
}

/// Takes a point p to `x * p.x + y * p.y + z * p.z + origin`. It may scale, shear and mirror.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct EmberTransform {
    pub x: EmberVec3,
    pub y: EmberVec3,
    pub z: EmberVec3,
    pub origin: EmberVec3,
}

/// A box along the world's axes. An empty one has `min` above `max`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct EmberBounds {
    pub min: EmberVec3,
    pub max: EmberVec3,
}

impl From<Vec2> for EmberVec2 {
    fn from(Vec2 { x, y }: Vec2) -> Self {
        Self { x, y }
    }
}

impl From<EmberVec2> for Vec2 {
    fn from(EmberVec2 { x, y }: EmberVec2) -> Self {
        Self { x, y }
    }
}

impl From<Vec3> for EmberVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x, y, z }
    }
}

impl From<EmberVec3> for Vec3 {
    fn from(EmberVec3 { x, y, z }: EmberVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Vec4> for EmberColor {
    fn from(color: Vec4) -> Self {
        let [r, g, b, a] = color.to_array();
        Self { r, g, b, a }
    }
}

impl From<EmberColor> for Vec4 {
    fn from(EmberColor { r, g, b, a }: EmberColor) -> Self {
        Self::new(r, g, b, a)
    }
}

impl From<Affine3A> for EmberTransform {
    fn from(transform: Affine3A) -> Self {
        let [x, y, z, origin] = transform.to_cols_array_2d().map(|column| Vec3::from(column).into());
        Self { x, y, z, origin }
    }
}

impl From<EmberTransform> for Affine3A {
    fn from(EmberTransform { x, y, z, origin }: EmberTransform) -> Self {
        Self::from_cols_array_2d(&[x, y, z, origin].map(|column| Vec3::from(column).to_array()))
    }
}

impl From<Option<Bounds>> for EmberBounds {
    fn from(bounds: Option<Bounds>) -> Self {
        let Bounds { min, max } = bounds.unwrap_or(Bounds { min: Vec3::MAX, max: Vec3::MIN });
        Self { min: min.into(), max: max.into() }
    }
}

/// Unturned and unscaled, at a place.
#[unsafe(no_mangle)]
pub extern "C" fn ember_transform_at(x: f32, y: f32, z: f32) -> EmberTransform {
    Affine3A::from_translation(Vec3::new(x, y, z)).into()
}
