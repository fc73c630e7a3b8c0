//! What a host's renderer reads: frames, and views of them or of worlds.

mod columns;
mod geometry;
mod items;
mod list;
mod scratch;
#[cfg(test)]
mod tests;
mod write;

use core::mem::MaybeUninit;

use emberlane::draw::{Camera, Frame, Item, View, ViewOptions};
use emberlane::glam::{Mat4, Vec3, Vec4};

use crate::boundary::{
    Def, EmberStatus, Kind, Outcome, Registry, fail, given, guard, guard_for, pointers::init, read, refill,
};
use crate::math::EmberVec3;
use crate::world::{EmberWorld, Labels, WORLDS};
use items::{Items, Source};
use scratch::Scratches;

/// A copy of what a world has to draw, so that one thread can draw while another steps. Keep two or three and copy
/// into them in turn: they reuse their memory. One for whose copy memory runs short is left empty.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct EmberFrame {
    /// Never 0 for one that exists.
    pub id: u64,
}

impl Kind for (Frame, Labels) {
    const NOUN: &'static str = "frame";
}

static FRAMES: Registry<(Frame, Labels)> = Registry::new();

impl EmberFrame {
    fn copy(self, world: EmberWorld, copy: impl FnOnce(&mut Frame, View<'_>)) -> Outcome {
        world.read_labelled(|world, labels| {
            FRAMES.write(self.id, |held| {
                refill(held, |(frame, ours)| {
                    ours.copy_after(labels, || {
                        copy(frame, world.view());
                        Ok(())
                    })
                })
            })
        })
    }
}

/// Makes an empty frame.
#[unsafe(no_mangle)]
pub extern "C" fn ember_frame_create(out: Option<&mut MaybeUninit<EmberFrame>>) -> EmberStatus {
    guard(|| {
        given(out, "out")?.write(EmberFrame { id: FRAMES.add(|_| Ok(Default::default()))? });
        Ok(())
    })
}

/// Frees a frame.
#[unsafe(no_mangle)]
pub extern "C" fn ember_frame_destroy(frame: EmberFrame) -> EmberStatus {
    guard(|| FRAMES.destroy(frame.id))
}

/// Replaces a frame's contents with the world's live particles.
#[unsafe(no_mangle)]
pub extern "C" fn ember_frame_copy(frame: EmberFrame, world: EmberWorld) -> EmberStatus {
    guard(|| frame.copy(world, |frame, view| frame.copy_from(view)))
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
        frame.copy(def.world, |frame, view| {
            frame.copy_drawn(view.advanced(def.lead), advances, |item| options.may_see(item))
        })
    })
}

/// What one camera sees of a world or a frame: a list of items in drawing order. It copies no particles, so it goes
/// stale, and the column pointers from it end, at the next call that changes its source. It reuses its memory.
///
/// Only filling and listing change it, so any number of threads may make its other calls at once. An array of an item's
/// geometry is lent to the calling thread: it lasts until that thread calls the same function on the view again, runs
/// out of memory in any, or ends, or until the view is filled.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberView {
    /// Never 0 for one that exists.
    pub id: u64,
}

struct Viewer {
    items: Items,
    options: ViewOptions<'static>,
    scratches: Scratches,
    batches: list::Batches,
}

impl Kind for Viewer {
    const NOUN: &'static str = "view";
}

static VIEWS: Registry<Viewer> = Registry::new();

impl EmberView {
    fn with_item<Call>(self, index: u32, call: Call) -> EmberStatus
    where
        Call: FnOnce(Item<'_>, &Viewer, &Labels) -> Outcome,
    {
        guard_for::<Call>(|| {
            VIEWS.read(self.id, |view| {
                view.items.with(index, &view.options.camera, |item, labels| call(item, view, labels))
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
            view_projection: core::ptr::null(),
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
        let matrix = matrix.map(Mat4::from_cols_array);
        let projects =
            |matrix: Mat4| matrix.is_finite() && [0, 1, 3].iter().all(|&row| matrix.row(row) != Vec4::ZERO);
        require(matrix.is_none_or(projects), "`view_projection` is not finite, or has a row of zeros")?;
        require(def.lead.is_finite(), "`lead` is not finite")?;
        require((0.0..f32::INFINITY).contains(&def.margin), "`margin` is negative or not finite")?;
        let mut options = ViewOptions::new(def.camera()?, matrix);
        options.margin = def.margin;
        Ok((def, options))
    }

    fn camera(&self) -> Outcome<Camera> {
        let mut camera = Camera::orthographic(self.position.into(), Vec3::NEG_Z, Vec3::Y, self.pixel_size, 1);
        (camera.right, camera.up, camera.forward) = (self.right.into(), self.up.into(), self.forward.into());
        camera.orthographic = self.orthographic;
        let vectors =
            [camera.position, camera.right, camera.up, camera.forward, Vec3::splat(camera.pixel_size)];
        require(vectors.iter().all(|vector| vector.is_finite()), "the camera is not finite")?;
        require(camera.pixel_size >= 0.0, "the camera's `pixel_size` is negative")?;
        for (name, axis) in [("right", camera.right), ("up", camera.up), ("forward", camera.forward)] {
            let length = axis.length();
            require(
                (length - 1.0).abs() < 0.01,
                format_args!("the camera's `{name}` has a length of {length}, not 1"),
            )?;
        }
        let volume = camera.right.cross(camera.up).dot(camera.forward);
        require(volume.abs() > 0.001, "the camera's `right`, `up` and `forward` lie in one plane")?;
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

fn require(holds: bool, cause: impl core::fmt::Display) -> Outcome {
    if holds { Ok(()) } else { Err(fail(EmberStatus::InvalidArgument, cause)) }
}

/// Sets the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_def_init(out: *mut EmberViewDef, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| unsafe { init(out, size) })
}

/// Makes an empty view.
#[unsafe(no_mangle)]
pub extern "C" fn ember_view_create(out: Option<&mut MaybeUninit<EmberView>>) -> EmberStatus {
    guard(|| {
        let (out, camera) = (given(out, "out")?, EmberViewDef::defaults().camera()?);
        let viewer = Viewer {
            items: Items::default(),
            options: ViewOptions::new(camera, None),
            scratches: Scratches::default(),
            batches: Default::default(),
        };
        out.write(EmberView { id: VIEWS.add(|_| Ok(viewer))? });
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
            let filled =
                refill(&mut view.items, |items| items.fill(source, def.lead, |item| options.may_see(item)));
            // A refusal leaves the items as they were, or none if memory ran short.
            view.batches.is_current &= filled.is_err() && !view.items.is_empty();
            items.write(filled? as u32);
            view.options = options;
            view.scratches.release();
            Ok(())
        })
    })
}
