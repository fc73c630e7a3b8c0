//! Items and their columns, for a renderer that uploads them as they are.

use core::ffi::{c_char, c_void};
use core::ptr::null;

use emberlane::draw::{Colors, Columns, Item};

use super::EmberView;
use crate::boundary::{EmberStatus, Outcome, Sized, fail, given, text};
use crate::math::{EmberBounds, EmberTransform, EmberVec3};
use crate::program::{EmberProgram, material::EmberShading, names::no_such};
use crate::world::EmberInstance;

/// The live particles of one pool of one instance.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberItem {
    pub instance: EmberInstance,
    /// With `pool`, this gives its look through `ember_program_pool`. The id is 0 if that handle has been destroyed.
    pub program: EmberProgram,
    pub pool: u32,
    /// Particles, at least 1.
    pub count: u32,
    /// The runs of columns that they are in, some of which may be empty.
    pub run_count: u32,
    /// The first key of the order, for a host that mixes in draws of its own. Higher ones draw later.
    pub layer: i32,
    /// The second, likewise.
    pub rank: f32,
    /// The third: how far the instance is in front of the camera. Higher ones draw sooner.
    pub depth: f32,
    /// From the space of the columns to the world.
    pub transform: EmberTransform,
    /// The mean length of its axes, which scales whatever faces the camera.
    pub mean_scale: f32,
    /// Seconds of velocity to add to each position in the columns.
    pub lead: f32,
    /// Around every corner of every particle, in the world.
    pub bounds: EmberBounds,
    /// With `EMBER_FACING_NODE_PLANE`, the X and Y axes of that plane, in the world and of any length.
    pub node_plane: [EmberVec3; 2],
    /// With `has_chain_ends`, where a chain starts and ends in the world.
    pub chain_ends: [EmberVec3; 2],
    /// Point 0 of a trail is the particle, and point n lies this share of the way from sample n to sample n - 1.
    pub trail_phase: f32,
    pub has_chain_ends: bool,
    /// The host's own pointer for the instance.
    pub user: *mut c_void,
}

/// Describes one of a view's items.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_item(
    view: EmberView,
    item: u32,
    out: *mut EmberItem,
    size: usize,
) -> EmberStatus {
    view.with_item(item, |item, view, labels| {
        let key = item.sort_key(&view.options.camera);
        // SAFETY: the header's rule for sized outputs.
        unsafe { Sized::new(out, size) }?.write(EmberItem {
            instance: labels.instance(item.instance()),
            program: EmberProgram::of(item.program()),
            pool: item.pool() as u32,
            count: item.count() as u32,
            run_count: item.runs().len() as u32,
            layer: key.layer(),
            rank: key.rank(),
            depth: key.depth(),
            transform: item.transform().into(),
            mean_scale: item.mean_scale(),
            lead: item.lead(),
            bounds: Some(item.bounds()).into(),
            node_plane: item.node_plane().unwrap_or_default().map(Into::into),
            chain_ends: item.chain_ends().unwrap_or_default().map(Into::into),
            trail_phase: item.trail_phase(),
            has_chain_ends: item.chain_ends().is_some(),
            user: labels.user(item.instance()),
        })
    })
}

/// A dense run of particles in their pool's space. Each column starts on a 64-byte boundary. One that the pool does
/// not have is null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberColumns {
    /// The length of each.
    pub count: u32,
    /// The samples that `ember_view_trail_sample` has.
    pub trail_sample_count: u32,
    /// X, Y and Z.
    pub position: [*const f32; 3],
    /// X, Y and Z, in units a second.
    pub velocity: [*const f32; 3],
    /// Seconds since birth.
    pub age: *const f32,
    /// The age at which its life ends, which is infinite if it never does.
    pub life: *const f32,
    /// A random number that stays with a particle while its place in the columns changes.
    pub id: *const u32,
    /// The factor on the pool's geometry. A negative one mirrors it.
    pub size: *const f32,
    /// That on a sprite's height or a model's Y. Null if it is the size.
    pub height: *const f32,
    /// Radians. Null if it is always 0.
    pub angle: *const f32,
    /// Straight-alpha colours, with red in the low byte. A pool has either this or `color`.
    pub packed_color: *const u32,
    /// Red, green, blue and alpha, not clamped.
    pub color: [*const f32; 4],
    /// The flipbook frame. Null if it is always 0.
    pub frame: *const u32,
    /// X, Y and Z of the launch direction, if the sprites lie along it.
    pub axis: [*const f32; 3],
    /// X, Y and Z of the far end, if the sprites are streaks.
    pub tail: [*const f32; 3],
    /// The factor on a model's Z. Null if it is the size.
    pub depth: *const f32,
    /// Radians about a model's or a sprite's own X, Y and Z, as Rx Ry Rz, after it is scaled and before `angle` turns it.
    pub rotation: [*const f32; 3],
    /// X, Y and Z, at any length, of the look's normal, of the velocity that the sprites lie along, or of the way from a
    /// ribbon's base to its tip.
    pub direction: [*const f32; 3],
    /// The frame that `frame` fades into, if the material blends frames.
    pub next_frame: *const u32,
    /// The share of the way to that.
    pub frame_share: *const f32,
    /// The length of a tiled ribbon up to the particle, or to its newest trail sample. In tiles, from 0 to 256.
    pub distance: *const f32,
    /// The 16 numbers of an `EmberShading`, in order. Null for one that is the same for all the pool's particles.
    pub shading: [*const f32; 16],
    /// The values of those that are null.
    pub shading_constants: EmberShading,
}

fn run_of<'a>(item: &Item<'a>, run: u32) -> Outcome<Columns<'a>> {
    item.runs().nth(run as usize).ok_or_else(|| no_such("run", run, item.runs().len()))
}

fn starts<const N: usize>(columns: Option<[&[f32]; N]>) -> [*const f32; N] {
    columns.map_or([null(); N], |columns| columns.map(<[f32]>::as_ptr))
}

/// Points to one of an item's runs, in the memory of the view's source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_columns(
    view: EmberView,
    item: u32,
    run: u32,
    out: *mut EmberColumns,
    size: usize,
) -> EmberStatus {
    view.with_item(item, |item, _, _| {
        let (run, inputs) =
            (run_of(&item, run)?, item.program().shading(item.pool()).copied().unwrap_or_default());
        let mut shading = [null(); 16];
        let varying = (0..16).filter(|index| inputs.varying >> index & 1 == 1);
        varying.zip(run.shading()).for_each(|(index, column)| shading[index] = column.as_ptr());
        // SAFETY: the header's rule for sized outputs.
        unsafe { Sized::new(out, size) }?.write(EmberColumns {
            count: run.len() as u32,
            trail_sample_count: item.trail_samples(run).len() as u32,
            position: starts(Some(run.position())),
            velocity: starts(Some(run.velocity())),
            age: run.age().as_ptr(),
            life: run.life().as_ptr(),
            id: run.id().as_ptr(),
            size: run.size().as_ptr(),
            height: run.height().map_or(null(), <[f32]>::as_ptr),
            angle: run.angle().map_or(null(), <[f32]>::as_ptr),
            packed_color: if let Colors::Rgba8(packed) = run.color() { packed.as_ptr() } else { null() },
            color: starts(if let Colors::Float(channels) = run.color() { Some(channels) } else { None }),
            frame: run.frame().map_or(null(), <[u32]>::as_ptr),
            axis: starts(run.axis()),
            tail: starts(run.tail()),
            depth: run.depth().map_or(null(), <[f32]>::as_ptr),
            rotation: starts(run.rotation()),
            direction: starts(run.direction()),
            next_frame: run.next_frame().map_or(null(), |(frames, _)| frames.as_ptr()),
            frame_share: run.next_frame().map_or(null(), |(_, shares)| shares.as_ptr()),
            distance: run.distance().map_or(null(), <[f32]>::as_ptr),
            shading,
            shading_constants: inputs.constants.into(),
        })
    })
}

/// Writes three pointers to `xyz`: the columns of one of a run's past positions. Sample 0 is the newest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_trail_sample(
    view: EmberView,
    item: u32,
    run: u32,
    sample: u32,
    xyz: *mut *const f32,
) -> EmberStatus {
    view.with_item(item, |item, _, _| {
        let mut samples = item.trail_samples(run_of(&item, run)?);
        let count = samples.len();
        let columns = samples.nth(sample as usize).ok_or_else(|| no_such("sample", sample, count))?;
        // SAFETY: the header's rule for arrays.
        unsafe { Sized::new(xyz, size_of::<*const f32>()) }?.write_all(starts(Some(columns)))
    })
}

/// Writes four pointers to `parts`: a run's columns of the attribute with this name, and then nulls. A number has one
/// column, as has a flag, which is 0 or 1. A vector has three, and a colour four. If the item's pool does not declare
/// the name, that is `EMBER_STATUS_UNKNOWN_NAME`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_view_attribute(
    view: EmberView,
    item: u32,
    run: u32,
    name: *const c_char,
    parts: *mut *const f32,
) -> EmberStatus {
    view.with_item(item, |item, _, _| {
        // SAFETY: the header's rule for strings.
        let (name, run) = (given(unsafe { text(name, "name") }?, "name")?, run_of(&item, run)?);
        let found = item.program().attributes(item.pool()).enumerate().find(|(_, (known, _))| *known == name);
        let (index, (_, kind)) = found.ok_or_else(|| {
            fail(EmberStatus::UnknownName, format_args!("the pool has no attribute `{name}`"))
        })?;
        let start = |part| if part < kind.width() { run.attribute(index, part).as_ptr() } else { null() };
        // SAFETY: the header's rule for arrays.
        unsafe { Sized::new(parts, size_of::<*const f32>()) }?.write_all((0..4).map(start))
    })
}
