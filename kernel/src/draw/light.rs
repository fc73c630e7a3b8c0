//! Particles as point lights.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4Swizzles};

use super::{Camera, Item};
use crate::compile::FLAT_LIGHT_LIFT;
use crate::effect::{ColorSpace, Geometry};

/// A point light: 28 bytes. At a distance `d` within its radius it gives `color` × (1 − (`d` ÷ `radius`)²)².
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Light {
    /// X, Y and Z in the world. In a 2D effect it is a quarter of the radius nearer to the viewer than its particle.
    pub position: [f32; 3],
    /// The distance in world units at which none of the light is left. It is above 0.
    pub radius: f32,
    /// Red, green and blue in linear light, whatever the effect's colour space. 1 lights a white surface to white.
    pub color: [f32; 3],
}

impl Light {
    /// The most lights that shade our own renderers' lit materials. They are the [first](super::DrawList::lights) of a list.
    pub const MOST_SHADING: usize = 16;

    /// Roughly the light that it adds to a picture.
    fn weight(&self, camera: &Camera) -> f32 {
        let distance = if camera.orthographic { 0.0 } else { camera.position.distance(self.position.into()) };
        let size = if camera.orthographic { self.radius } else { self.radius / distance.max(self.radius) };
        Vec3::from(self.color).element_sum() * size * size
    }

    /// Moves those that add the most to the front.
    pub(super) fn rank(lights: &mut [Self], camera: &Camera) {
        if lights.len() > Self::MOST_SHADING {
            lights.select_nth_unstable_by(Self::MOST_SHADING, |a, b| {
                b.weight(camera).total_cmp(&a.weight(camera))
            });
        }
    }
}

impl<'a> Item<'a> {
    /// Whether the pool is drawn at all, as geometry or as lights.
    #[inline]
    pub(super) fn shows(&self) -> bool {
        !self.passes().is_empty() || self.is_lights()
    }

    #[inline]
    pub(super) fn is_lights(&self) -> bool {
        matches!(self.draw().geometry, Geometry::Light)
    }

    /// The lights of a pool that is drawn as lights, without those that give none.
    pub fn lights(&self) -> impl Iterator<Item = Light> + use<'a> {
        let settings = &self.program.compiled().settings;
        let (scale, space) = (self.mean_scale(), settings.color_space);
        let lift =
            if settings.axes.flat { settings.axes.directions()[2] * FLAT_LIGHT_LIFT } else { Vec3::ZERO };
        let particles = self.is_lights().then(|| self.particles()).into_iter().flatten();
        particles.filter_map(move |particle| {
            let color = particle.color.xyz().max(Vec3::ZERO);
            let color = if space == ColorSpace::Srgb { color.min(Vec3::ONE).map(decode) } else { color };
            let (color, radius) = (color * particle.color.w.clamp(0.0, 1.0), particle.size.abs() * scale);
            let light =
                Light { position: (particle.position + lift * radius).into(), radius, color: color.into() };
            (radius > 0.0 && color != Vec3::ZERO).then_some(light)
        })
    }
}

fn decode(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { libm::powf((encoded + 0.055) / 1.055, 2.4) }
}
