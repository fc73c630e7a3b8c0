//! Particles that the player can pick up.

use emberlane::{
    Effect, Handle, World, WorldError,
    draw::{Camera, Quad, Sorter},
    effect::Wrap,
    glam::{Vec2, Vec3},
};
use emberlane_common::Image;

use super::{KIND_PROPERTY, REMAINING_PARAMETER};
use crate::references::pixel;

/// The outermost file's particles. Those that they carry cannot be collected.
const POOL: usize = 0;

/// Finds and collects the particles of an effect with a `collectable` count. It only borrows, so
/// make one when it is needed. Each instance has its own count.
#[derive(Clone, Copy, Debug)]
pub struct Collectables<'a> {
    effect: &'a Effect,
    images: &'a [Image],
    /// Index of the parameter that holds the count.
    remaining: usize,
}

impl<'a> Collectables<'a> {
    /// For a loaded effect and its images. `None` if it has nothing to collect.
    pub fn of(effect: &'a Effect, images: &'a [Image]) -> Option<Self> {
        Some(Self { effect, images, remaining: effect.parameter(REMAINING_PARAMETER)? })
    }

    /// The file's `collectableType`, which may be empty.
    pub fn kind(&self) -> &'a str {
        self.effect.property(KIND_PROPERTY).unwrap_or_default()
    }

    /// How many more particles an instance lets the player collect.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn remaining(&self, world: &World, handle: Handle) -> Result<u32, WorldError> {
        world.parameter(handle, self.remaining).map(|count| count as u32)
    }

    /// The id of the topmost particle whose image is not fully clear at `point`, in world space, as
    /// the last step drew it.
    pub fn hit_test(&self, world: &World, handle: Handle, point: Vec2) -> Option<u32> {
        let item = world.view().items().find(|item| item.instance() == handle && item.pool() == POOL)?;
        let texture = item.draw().material.texture?;
        let (image, wrap) = (self.images.get(texture)?, self.effect.textures.get(texture)?.wrap);
        // Flat sprites in order of age are the same for any camera.
        let camera = Camera::orthographic(Vec3::ZERO, Vec3::Z, Vec3::NEG_Y, 1.0, 1);
        let mut sorter = Sorter::new();
        let hits = sorter.sort(&item, &camera).filter_map(|index| {
            let particle = item.particle(index)?;
            let uv = texture_coordinates(&item.quad(&particle, &camera)?, point)?;
            let (x, y) = (texel(uv.x, image.width, wrap[0]), texel(uv.y, image.height, wrap[1]));
            (pixel(image, x, y)[3] > 0).then_some(particle.id)
        });
        hits.last()
    }

    /// Removes the particle with this id, lowers the count, and returns [`kind`](Self::kind). At 0 it
    /// [stops](World::stop) the instance. `None` if the particle is gone or the count is already 0.
    ///
    /// # Errors
    /// If the handle is stale.
    pub fn collect(&self, world: &mut World, handle: Handle, id: u32) -> Result<Option<&'a str>, WorldError> {
        let Some(left) = self.remaining(world, handle)?.checked_sub(1) else { return Ok(None) };
        if !world.remove_particle(handle, POOL, id)? {
            return Ok(None);
        }
        world.set_parameter(handle, self.remaining, left as f32)?;
        if left == 0 {
            world.stop(handle)?;
        }
        Ok(Some(self.kind()))
    }
}

/// Where `point` is in the texture, if it is on the quad, which is a parallelogram.
fn texture_coordinates(quad: &Quad, point: Vec2) -> Option<Vec2> {
    let [top_left, top_right, _, bottom_left] = quad.corners.map(Vec3::truncate);
    let (across, down, offset) = (top_right - top_left, bottom_left - top_left, point - top_left);
    // A quad with no area gives no finite share, and so no hit.
    let share = Vec2::new(offset.perp_dot(down), across.perp_dot(offset)) / across.perp_dot(down);
    let is_inside = share.to_array().iter().all(|share| (0.0..1.0).contains(share));
    is_inside.then(|| quad.uvs[0] + (quad.uvs[2] - quad.uvs[0]) * share)
}

fn texel(coordinate: f32, pixels: u32, wrap: Wrap) -> u32 {
    let within = if wrap == Wrap::Repeat { coordinate - libm::floorf(coordinate) } else { coordinate };
    ((within * pixels as f32) as u32).min(pixels - 1)
}
