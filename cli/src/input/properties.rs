//! The properties by which a file says how it is best shown.

use emberlane::Effect;
use glam::Vec3;

use crate::args::values;

/// Defaults for the flags of the same names, in the effect's present axes and units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PreviewProperties {
    /// The moment of a still.
    pub time: Option<f64>,
    pub yaw: Option<f64>,
    pub pitch: Option<f64>,
    pub look_at: Option<Vec3>,
    pub view_height: Option<f64>,
    pub background: Option<[u8; 3]>,
    pub exposure: Option<f64>,
    pub bloom: Option<f64>,
    /// The floor's height.
    pub floor: Option<f32>,
}

impl PreviewProperties {
    /// Those that are good, and what is wrong with each of the others.
    pub fn of(effect: &Effect) -> (Self, Vec<String>) {
        let (mut found, mut faults, scale) = (Self::default(), Vec::new(), effect.authored_scale());
        for (name, text) in &effect.properties {
            let read = match name.as_str() {
                "preview_time" => values::time(text).map(|it| found.time = Some(it)),
                "preview_yaw" => values::yaw(text).map(|it| found.yaw = Some(it)),
                "preview_pitch" => values::pitch(text).map(|it| found.pitch = Some(it)),
                "preview_look_at" => values::vector(text).map(|it| found.look_at = Some(effect.basis() * it)),
                "preview_view_height" => {
                    values::view_height(text).map(|it| found.view_height = Some(it * f64::from(scale)))
                }
                "preview_background" => values::color(text).map(|it| found.background = Some(it)),
                "preview_exposure" => values::exposure(text).map(|it| found.exposure = Some(it)),
                "preview_bloom" => values::bloom(text).map(|it| found.bloom = Some(it)),
                "preview_floor" => {
                    values::floor(text).map(|it| found.floor = it.0.map(|height| height * scale))
                }
                _ => Ok(()),
            };
            faults.extend(read.err().map(|why| format!("the property `{name}` is ignored: {why}")));
        }
        (found, faults)
    }
}
