//! A fragment function of the host's.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Error;
use crate::device::error_of;
use crate::gpu::Gpu;
use crate::pipeline::{Family, Key};

/// WGSL of the host's that has the last word on a pool's colours. Clones share their pipelines.
///
/// It defines `fn shade(in: Fragment) -> vec4f`, which returns what is blended in place of `in.color`, and may
/// `discard`. It may declare bindings in `@group(3)`, with no dynamic offsets. Its other names must differ from the
/// renderer's, none of which starts with `my`.
///
/// | Field of `Fragment` | Is |
/// |---|---|
/// | `color: vec4f` | What the material gives, in the effect's colour space. It is multiplied by its alpha, unless the mode is opaque. |
/// | `custom: vec4f` | The material's `custom` numbers, and 0 for those that it lacks |
/// | `uv: vec2f` | The coordinates in the first texture |
/// | `local: vec2f` | The place in a sprite, from (0, 0) at the image's top left to (1, 1). Elsewhere it is `uv`, undistorted. |
/// | `along: f32` | A ribbon's `u`, if its material has `custom` numbers or any other expression |
/// | `position: vec3f` | The place in the world |
/// | `normal: vec3f`, `eye: vec3f` | The unit normal, and the unit vector toward the camera |
/// | `pixel: vec2f` | The place in the target, in pixels from its top left |
/// | `depth: f32`, `scene_depth: f32` | How far the fragment and the scene are in front of the camera, in world units |
///
/// ```
/// # use emberlane_wgpu::{Error, Renderer};
/// # fn stripe(renderer: &mut Renderer, program: &emberlane::Program) -> Result<(), Error> {
/// let wgsl = "fn shade(in: Fragment) -> vec4f {
///     return in.color * step(0.5, fract(in.position.y * 20.0 - in.custom.x));
/// }";
/// let stripes = renderer.create_shader(wgsl, None)?;
/// renderer.set_shader(program, 0, Some(&stripes))
/// # }
/// ```
#[derive(Clone)]
pub struct Shader {
    family: Arc<Mutex<Family>>,
    pub(crate) group: Option<wgpu::BindGroup>,
    pub(crate) device: wgpu::Device,
}

impl Shader {
    pub(crate) fn new(
        gpu: &mut Gpu,
        wgsl: &str,
        bindings: Option<(&wgpu::BindGroupLayout, &wgpu::BindGroup)>,
    ) -> Result<Self, Error> {
        let (layout, group) = bindings.unzip();
        let mut family = Family::new(wgsl, layout);
        // Only a pipeline checks the bindings. Making one of each module now leaves nothing to fail in a frame.
        let (device, depths) = (gpu.device.clone(), [false, gpu.reads_multisampled]);
        match error_of(&device, || {
            drop(depths.map(|is_multisampled| family.get(gpu, Key::for_trial(is_multisampled))))
        }) {
            Some(error) => Err(Error::Shader { message: error.to_string() }),
            None => Ok(Self { family: Arc::new(Mutex::new(family)), group: group.cloned(), device }),
        }
    }

    /// The same shader with another bind group of the same layout. Nothing is compiled again.
    #[must_use]
    pub fn with_bind_group(&self, group: &wgpu::BindGroup) -> Self {
        Self { group: Some(group.clone()), ..self.clone() }
    }

    pub(crate) fn family(&self) -> MutexGuard<'_, Family> {
        self.family.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Equal for shaders that can share a draw.
    pub(crate) fn identity(&self) -> (usize, Option<wgpu::BindGroup>) {
        (Arc::as_ptr(&self.family).addr(), self.group.clone())
    }
}

impl fmt::Debug for Shader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shader").finish_non_exhaustive()
    }
}
