//! The parent-entity source.

use emberlane::{Effect, Handle, World, WorldError, glam::Vec2, limits::MAX_MAGNITUDE};

use super::AREA_PARAMETERS;

/// Makes an instance of `effect` emit evenly from a rectangle, in place of `emitPosXY`.
///
/// `corners` are two opposite ones, in pixels in the instance's own frame. `None` goes back to
/// `emitPosXY`. An effect with a spawn cloud keeps to that. To cover the prerun, call this before the
/// instance's first step.
///
/// # Errors
/// If the handle is stale, or a corner is not finite or past the kernel's limits.
pub fn set_parent_bounds(
    world: &mut World,
    handle: Handle,
    effect: &Effect,
    corners: Option<[Vec2; 2]>,
) -> Result<(), WorldError> {
    if !corners.iter().flatten().all(|corner| corner.abs().cmple(Vec2::splat(MAX_MAGNITUDE)).all()) {
        return Err(WorldError::OutOfRange("rectangle"));
    }
    let area = corners.map(|[from, to]| {
        let (middle, half) = ((from + to) / 2.0, (to - from).abs() / 2.0);
        [middle.x, middle.y, half.x, half.y]
    });
    for (part, name) in AREA_PARAMETERS.into_iter().enumerate() {
        if let Some(index) = effect.parameter(name) {
            let value = area.map_or(effect.parameters[index].initial, |area| area[part]);
            world.set_parameter(handle, index, value)?;
        }
    }
    Ok(())
}
