//! What all instances share: wind, light, the camera and terrain.

use core::mem::MaybeUninit;

use emberlane::effect::Blast;
use emberlane::{Environment, HeightField};

use super::EmberWorld;
use crate::boundary::{Def, EmberStatus, Kind, Registry, Sized, collect, given, guard, read, slice};
use crate::math::{EmberTransform, EmberVec3};

/// What the host tells a world about its scene. Like transforms, it is an input on which equal bits depend.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberEnvironment {
    /// Set by `ember_world_environment`.
    pub size: u32,
    /// In units a second.
    pub wind: EmberVec3,
    /// Red, green and blue from 0 to 1.
    pub ambient: EmberVec3,
    /// Where the viewer is.
    pub camera: EmberVec3,
    /// A point of the ground, which is level by each effect's own up. Height fields take its place.
    pub ground: EmberVec3,
    /// Whether there is such a ground.
    pub has_ground: bool,
}

// SAFETY: it starts with its size, and has only numbers and flags.
unsafe impl Def for EmberEnvironment {
    fn defaults() -> Self {
        Environment::default().into()
    }
}

impl From<Environment> for EmberEnvironment {
    fn from(Environment { wind, ambient, camera, ground, .. }: Environment) -> Self {
        let (wind, ambient, camera) = (wind.into(), ambient.into(), camera.into());
        Self {
            size: 0,
            wind,
            ambient,
            camera,
            ground: ground.unwrap_or_default().into(),
            has_ground: ground.is_some(),
        }
    }
}

/// The present environment, ready to be changed and passed back.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_environment(
    world: EmberWorld,
    out: *mut EmberEnvironment,
    size: usize,
) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| world.read(|world| unsafe { Sized::new(out, size) }?.write_def(world.environment().into())))
}

/// Changes it from the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_set_environment(
    world: EmberWorld,
    environment: *const EmberEnvironment,
) -> EmberStatus {
    guard(|| {
        world.write(|world| {
            let mut ours = world.environment();
            // SAFETY: the header's rule for defs.
            let given = unsafe { read(environment, ours.into(), "environment") }?;
            (ours.wind, ours.ambient, ours.camera) =
                (given.wind.into(), given.ambient.into(), given.camera.into());
            ours.ground = given.has_ground.then(|| given.ground.into());
            Ok(world.set_environment(ours)?)
        })
    })
}

/// Blows outward from `center` for so many seconds, at a speed that falls to nothing at `radius`.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_blast(
    world: EmberWorld,
    center: EmberVec3,
    radius: f32,
    speed: f32,
    seconds: f32,
) -> EmberStatus {
    guard(|| world.write(|world| Ok(world.blast(center.into(), Blast::new(radius, speed, seconds))?)))
}

/// Adds `offset` to every position in the world, to keep the action near the origin, where floats are precise.
#[unsafe(no_mangle)]
pub extern "C" fn ember_world_shift_origin(world: EmberWorld, offset: EmberVec3) -> EmberStatus {
    guard(|| world.write(|world| Ok(world.shift_origin(offset.into())?)))
}

/// A grid of heights, solid underneath, which any number of worlds may share.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberHeightField {
    /// Never 0 for one that exists.
    pub id: u64,
}

impl Kind for HeightField {
    const NOUN: &'static str = "height field";
}

static HEIGHT_FIELDS: Registry<HeightField> = Registry::new();

/// Copies `columns * rows` heights, row by row. The sample in column c of row r is at (c, height, r) in a frame that
/// `transform` takes into the world. It stops surfaces on the ground, and those on solids that share one of `layers`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_height_field_create(
    heights: *const f32,
    columns: u32,
    rows: u32,
    transform: Option<&EmberTransform>,
    layers: u32,
    out: Option<&mut MaybeUninit<EmberHeightField>>,
) -> EmberStatus {
    guard(|| {
        if columns.max(rows) > emberlane::limits::MAX_HEIGHT_FIELD_SIDE {
            return Err(emberlane::WorldError::OutOfRange("size of the height field").into());
        }
        // SAFETY: the header's rule for arrays.
        let (heights, out) =
            (unsafe { slice(heights, (columns * rows) as usize, "heights") }?, given(out, "out")?);
        let transform = (*given(transform, "transform")?).into();
        let make = |_| Ok(HeightField::new(heights, columns, transform)?.on_layers(layers));
        out.write(EmberHeightField { id: HEIGHT_FIELDS.add(make)? });
        Ok(())
    })
}

/// Ends the handle. Worlds that have the field keep it.
#[unsafe(no_mangle)]
pub extern "C" fn ember_height_field_destroy(field: EmberHeightField) -> EmberStatus {
    guard(|| HEIGHT_FIELDS.destroy(field.id))
}

/// Replaces a world's height fields. While there are any, they are the ground.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_world_set_height_fields(
    world: EmberWorld,
    fields: *const EmberHeightField,
    count: u32,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for arrays.
        let handles = unsafe { slice(fields, count as usize, "fields") }?.iter();
        let fields = handles.map(|field| HEIGHT_FIELDS.read(field.id, |field| Ok(field.clone())));
        let fields = collect(fields)?;
        world.write(|world| Ok(world.set_height_fields(&fields)?))
    })
}
