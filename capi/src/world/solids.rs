//! The built-in shapes that particles run into.

use emberlane::effect::Solid;
use emberlane::glam::Vec3;

use super::EmberWorld;
use crate::boundary::{Def, EmberStatus, Outcome, choose, collect, guard, pointers::init, read_all};
use crate::math::EmberVec3;

/// The shape of a solid.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmberShape {
    /// Everything behind a plane.
    Plane = 0,
    Sphere = 1,
    /// Along the world's axes.
    Box = 2,
    /// With flat caps.
    Cylinder = 3,
}

/// A convex shape in world space.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberSolid {
    /// Set by `ember_solid_init`.
    pub size: u32,
    /// An `EmberShape`.
    pub shape: u32,
    /// It stops surfaces that share one of these, by default all.
    pub layers: u32,
    /// Its middle, or any point on a plane.
    pub center: EmberVec3,
    /// Plane: toward the free side. Cylinder: along its height. Of any length.
    pub axis: EmberVec3,
    /// Box: half its size along X, Y and Z.
    pub half_extents: EmberVec3,
    /// Sphere and cylinder.
    pub radius: f32,
    /// Cylinder: from the middle to a cap.
    pub half_height: f32,
}

// SAFETY: it starts with its size, and has only numbers.
unsafe impl Def for EmberSolid {
    fn defaults() -> Self {
        Self {
            size: 0,
            shape: EmberShape::Plane as u32,
            layers: u32::MAX,
            center: Vec3::ZERO.into(),
            axis: Vec3::Y.into(),
            half_extents: Vec3::ONE.into(),
            radius: 1.0,
            half_height: 1.0,
        }
    }
}

impl EmberSolid {
    fn with_layers(self) -> Outcome<(Solid, u32)> {
        let (center, axis, Self { radius, half_height, .. }) = (self.center.into(), self.axis.into(), self);
        let shapes = [
            (EmberShape::Plane as u32, Solid::Plane { point: center, normal: axis }),
            (EmberShape::Sphere as u32, Solid::Sphere { center, radius }),
            (EmberShape::Box as u32, Solid::Box { center, half_extents: self.half_extents.into() }),
            (EmberShape::Cylinder as u32, Solid::Cylinder { center, axis, radius, half_height }),
        ];
        Ok((choose(self.shape, shapes, "shape")?, self.layers))
    }
}

/// Sets the defaults: all below the plane y = 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_solid_init(out: *mut EmberSolid, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| unsafe { init(out, size) })
}

/// Replaces the solids. Each particle that can hit one is tested against all, so pass only those near the effects,
/// or give the world a `sweep` instead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_set_solids(
    world: EmberWorld,
    solids: *const EmberSolid,
    count: u32,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rules for defs and arrays.
        let solids = unsafe { read_all(solids, count, "solids") }?.into_iter().map(EmberSolid::with_layers);
        let solids = collect(solids)?;
        world.write(|world| Ok(world.set_solids(&solids)?))
    })
}
