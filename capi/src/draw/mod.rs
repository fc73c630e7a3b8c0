//! What a host's renderer reads: frames, and views of them or of worlds.

mod columns;
mod geometry;
mod items;
mod list;
#[cfg(test)]
mod tests;
mod write;

use std::mem::MaybeUninit;

use emberlane::draw::{Camera, Frame, Item, ViewOptions};
use emberlane::glam::{Mat4, Vec3};

use crate::boundary::{Def, EmberStatus, Outcome, Registry, fail, given, guard, pointers::init, read};
use crate::math::EmberVec3;
use crate::world::{EmberWorld, WORLDS};
use geometry::Buffers;
use items::{Items, Source};

/// A copy of what a world has to draw, so that one thread can draw while another steps. Keep two or three and copy
/// into them in turn: they reuse their memory.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmberFrame {
    /// Never 0 for one that exists.
    pub id: u64,
}

static FRAMES: Registry<Frame> = Registry::new("frame");

/// Makes an empty frame.
#[unsafe(no_mangle)]
pub extern "C" fn ember_frame_create(out: Option<&mut MaybeUninit<EmberFrame>>) -> EmberStatus {
    guard(|| given(out, "out").map(|out| _ = out.write(EmberFrame { id: FRAMES.add(Frame::new()) })))
}

/// Frees a frame.
#[unsafe(no_mangle)]
pub extern "C" fn ember_frame_destroy(frame: EmberFrame) -> EmberStatus {
    guard(|| FRAMES.destroy(frame.id))
}

/// Replaces a frame's contents with the world's live particles.
#[unsafe(no_mangle)]
pub extern "C" fn ember_frame_copy(frame: EmberFrame, world: EmberWorld) -> EmberStatus {
    guard(|| {
        world.read(|world| {
            FRAMES.write(frame.id, |frame| {
                frame.copy_from(world.view());
                Ok(())
            })
        })
    })
}

/// Like `ember_frame_copy`, but copies only what it takes to draw `def`'s world from its camera: not what is
/// outside its `view_projection`, and no pool that draws nothing. Columns that drawing does not read are zeros.
/// Unless `advances` is set, that includes the velocities, so that a later `lead` moves nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_frame_copy_drawn(
    frame: EmberFrame,
    def: *const EmberViewDef,
    advances: bool,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rules for defs and arrays.
        let (def, options) = unsafe { EmberViewDef::read(def) }?;

        def.world.read(|world| {
            FRAMES.write(frame.id, |frame| {
                frame.copy_drawn(world.view().advanced(def.lead), advances, |item| options.may_see(item));
                Ok(())
            })
        })
    })
}

/// What one camera sees of a world or a frame: a list of items in drawing order. It copies no particles, so it goes
/// stale, and the column pointers from it end, at the next call that changes its source. It reuses its memory.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberView {
    /// Never 0 for one that exists.
    pub id: u64,
}

struct Viewer {
    items: Items,
    options: ViewOptions<'static>,
    buffers: Buffers,
    ribbons: write::Ribbons,
    batches: list::Batches,
}

static VIEWS: Registry<Viewer> = Registry::new("view");

impl EmberView {
    fn with_item(self, index: u32, call: impl FnOnce(Item<'_>, &Camera) -> Outcome) -> EmberStatus {
        guard(|| {
            VIEWS.read(self.id, |view| {
                view.items.with(index, &view.options.camera, |item| call(item, &view.options.camera))
            })
        })
    }
}

/// What to look at, and from where.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberViewDef {
    /// Set by `ember_view_def_init`.
    pub size: u32,
    /// Moves each particle on along its velocity by so many seconds, for a game that draws between fixed ticks.
    pub lead: f32,
    /// The source: set this or `frame`.
    pub world: EmberWorld,
    pub frame: EmberFrame,
    /// The eye, or any point on the middle line of an orthographic view.
    pub position: EmberVec3,
    /// The unit vector toward the right of the screen. By default +X.
    pub right: EmberVec3,
    /// That toward its top. By default +Y.
    pub up: EmberVec3,
    /// That into it. By default -Z.
    pub forward: EmberVec3,
    /// The height of a pixel in world units: at a depth of 1, or everywhere if orthographic. Trails need it.
    pub pixel_size: f32,
    pub orthographic: bool,
    /// Null, or 16 numbers, column by column, that take the world to clip space with depth from 0 to 1. Items outside
    /// that are left out.
    pub view_projection: *const f32,
    /// The pixels by which the host's shaders may widen any geometry, which culling and merging allow for.
    pub margin: f32,
}

// SAFETY: it starts with its size, and has only numbers, flags and nullable pointers.
unsafe impl Def for EmberViewDef {
    fn defaults() -> Self {
        Self {
            size: 0,
            lead: 0.0,
            world: EmberWorld::default(),
            frame: EmberFrame::default(),
            position: Vec3::ZERO.into(),
            right: Vec3::X.into(),
            up: Vec3::Y.into(),
            forward: Vec3::NEG_Z.into(),
            pixel_size: 0.001,
            orthographic: false,
            view_projection: std::ptr::null(),
            margin: 0.0,
        }
    }
}

impl EmberViewDef {
    /// The def, and the view that it describes.
    ///
    /// # Safety
    /// The header's rules for defs and arrays hold.
    unsafe fn read(def: *const Self) -> Outcome<(Self, ViewOptions<'static>)> {
        // SAFETY: the caller's promise.
        let (def, matrix) = unsafe {
            let def = read(def, Self::defaults(), "def")?;
            (def, def.view_projection.cast::<[f32; 16]>().as_ref())
        };
        let mut options = ViewOptions::new(def.camera()?, matrix.map(Mat4::from_cols_array));
        options.margin = def.margin;
        Ok((def, options))
    }

    fn camera(&self) -> Outcome<Camera> {
        let mut camera = Camera::orthographic(self.position.into(), Vec3::NEG_Z, Vec3::Y, self.pixel_size, 1);
        (camera.right, camera.up, camera.forward) = (self.right.into(), self.up.into(), self.forward.into());
        camera.orthographic = self.orthographic;
        let vectors =
            [camera.position, camera.right, camera.up, camera.forward, Vec3::splat(camera.pixel_size)];
        if !vectors.iter().all(|vector| vector.is_finite()) {
            return Err(fail(EmberStatus::InvalidArgument, "the camera is not finite"));
        }
        Ok(camera)
    }

    fn source(&self) -> Outcome<Source> {
        match (self.world.id, self.frame.id) {
            (world, 0) => WORLDS.get(world).map(Source::World),
            (0, frame) => FRAMES.get(frame).map(Source::Frame),
            _ => Err(fail(EmberStatus::InvalidArgument, "a view is of a world or of a frame, not both")),
        }
    }
}

/// Sets the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_def_init(out: *mut EmberViewDef, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    unsafe { init(out, size) }
}

/// Makes an empty view.
#[unsafe(no_mangle)]
pub extern "C" fn ember_view_create(out: Option<&mut MaybeUninit<EmberView>>) -> EmberStatus {
    guard(|| {
        let (out, camera) = (given(out, "out")?, EmberViewDef::defaults().camera()?);
        out.write(EmberView {
            id: VIEWS.add(Viewer {
                items: Items::default(),
                options: ViewOptions::new(camera, None),
                buffers: Buffers::default(),
                ribbons: Default::default(),
                batches: Default::default(),
            }),
        });
        Ok(())
    })
}

/// Frees a view.
#[unsafe(no_mangle)]
pub extern "C" fn ember_view_destroy(view: EmberView) -> EmberStatus {
    guard(|| VIEWS.destroy(view.id))
}

/// Lists the items, and gives their number: one for each pool of each instance that has live particles. They go by
/// layer, then by rank, and then from the furthest instance to the nearest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_fill(
    view: EmberView,
    def: *const EmberViewDef,
    items: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rules for defs and arrays.
        let (def, options) = unsafe { EmberViewDef::read(def) }?;
        let (source, items) = (def.source()?, given(items, "items")?);

        VIEWS.write(view.id, |view| {
            items.write(view.items.fill(source, def.lead, |item| options.may_see(item))? as u32);
            (view.options, view.batches.is_current) = (options, false);
            Ok(())
        })
    })
}
