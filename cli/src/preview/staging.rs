//! All that a picture has besides the effect and the camera.

use emberlane::effect::ColorSpace;
use glam::{Vec3, Vec4};

use super::color::{from_display, from_linear};
use super::{Finish, Floor};

/// The linear light up to which colours are neither tone mapped nor bloomed.
const LOWEST_KNEE: f32 = 0.6;

/// What an effect is drawn over, and how the picture is finished.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Staging {
    /// The sRGB colour of the finished picture where nothing is drawn.
    pub background: [u8; 3],
    pub floor: Option<Floor>,
    pub finish: Finish,
}

/// A bare background, and a picture that is left as it is drawn.
impl From<[u8; 3]> for Staging {
    fn from(background: [u8; 3]) -> Self {
        Self { background, floor: None, finish: Finish::default() }
    }
}

impl Staging {
    /// The linear light that the exposure turns into the background.
    pub fn backlight(&self) -> Vec3 {
        from_display(self.background, ColorSpace::Linear).truncate() / self.finish.gain()
    }

    /// What the samples start as, in the space that they are blended in.
    pub fn clear_color(&self, space: ColorSpace) -> Vec4 {
        if self.finish.exposure == 0.0 {
            return from_display(self.background, space);
        }
        from_linear(self.backlight(), space).extend(1.0)
    }

    /// The linear light at which tone mapping and bloom set in. It spares the background.
    pub fn knee(&self) -> f32 {
        from_display(self.background, ColorSpace::Linear).truncate().max_element().max(LOWEST_KNEE)
    }
}
