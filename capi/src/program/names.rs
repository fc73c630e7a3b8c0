//! An effect's lists, and their names.

use alloc::ffi::CString;
use alloc::vec::Vec;
use core::ffi::c_char;
use core::mem::MaybeUninit;

use emberlane::Effect;
use emberlane::effect::ColorSpace;

use super::{EmberAxes, EmberProgram, PROGRAMS};
use crate::boundary::{EmberStatus, Outcome, Sized, c_string, fail, given, guard, put, text};

/// One of an effect's lists.
#[repr(u32)]
#[derive(Clone, Copy)]
pub enum EmberList {
    /// Their names are all "".
    Emitters = 0,
    Pools = 1,
    Nodes = 2,
    Parameters = 3,
    Signals = 4,
    Clips = 5,
    Textures = 6,
    /// Their names are all "".
    Meshes = 7,
    /// Names with values that only the host reads.
    Properties = 8,
}

/// An effect's text, as C strings.
pub(super) struct Names {
    effect: CString,
    /// By [`EmberList`].
    lists: [Vec<CString>; 9],
    property_values: Vec<CString>,
}

impl Names {
    pub fn of(effect: &Effect) -> Self {
        fn all<T>(rows: &[T], name: impl Fn(&T) -> &str) -> Vec<CString> {
            rows.iter().map(|row| c_string(name(row))).collect()
        }
        let mut lists: [Vec<CString>; 9] = Default::default();
        for (list, names) in [
            (EmberList::Emitters, all(&effect.emitters, |_| "")),
            (EmberList::Pools, all(&effect.pools, |row| &row.name)),
            (EmberList::Nodes, all(&effect.nodes, |row| &row.name)),
            (EmberList::Parameters, all(&effect.parameters, |row| &row.name)),
            (EmberList::Signals, all(&effect.signals, |name| name)),
            (EmberList::Clips, all(&effect.clips, |row| &row.name)),
            (EmberList::Textures, all(&effect.textures, |row| &row.name)),
            (EmberList::Meshes, all(&effect.meshes, |_| "")),
            (EmberList::Properties, all(&effect.properties, |(name, _)| name)),
        ] {
            lists[list as usize] = names;
        }
        Self {
            effect: c_string(&effect.name),
            lists,
            property_values: all(&effect.properties, |(_, value)| value),
        }
    }

    pub fn list(&self, list: u32) -> Outcome<&[CString]> {
        Ok(nth(&self.lists, list, "list")?)
    }

    fn find(&self, list: u32, name: &str) -> Outcome<usize> {
        let found = self.list(list)?.iter().position(|known| known.as_bytes() == name.as_bytes());
        found.ok_or_else(|| {
            fail(EmberStatus::UnknownName, format_args!("the list has nothing named `{name}`"))
        })
    }
}

pub fn nth<'a, T>(rows: &'a [T], index: u32, noun: &str) -> Outcome<&'a T> {
    rows.get(index as usize).ok_or_else(|| no_such(noun, index, rows.len()))
}

pub fn no_such(noun: &str, index: u32, count: usize) -> crate::boundary::status::Failed {
    fail(EmberStatus::InvalidArgument, format_args!("there is no {noun} {index}: there are {count}"))
}

/// What holds for a whole effect.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberProgramInfo {
    /// A hash of its whole content.
    pub fingerprint: u64,
    /// A label for tools.
    pub name: *const c_char,
    /// Those of its world, after any conversion.
    pub axes: EmberAxes,
    /// Those in which its columns are, and by which its sprites and meshes were made.
    pub authored_axes: EmberAxes,
    /// Units of the world in one of the authored ones.
    pub authored_scale: f32,
    /// Seconds in its timeline.
    pub duration: f32,
    /// Whether the timeline repeats.
    pub looping: bool,
    /// Whether its colours are sRGB-encoded, to be clamped, multiplied and blended as they are. If not, they are
    /// linear and may exceed 1, and sRGB textures are decoded.
    pub srgb: bool,
}

/// Describes an effect. It hashes the whole of it, so ask once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_program_info(
    program: EmberProgram,
    out: *mut EmberProgramInfo,
    size: usize,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for sized outputs.
        let out = unsafe { Sized::new(out, size) }?;
        PROGRAMS.read(program.id, |loaded| {
            let effect = loaded.program.effect();
            out.write(EmberProgramInfo {
                fingerprint: effect.fingerprint(),
                name: loaded.names.effect.as_ptr(),
                axes: effect.axes.into(),
                authored_axes: effect.authored_axes().into(),
                authored_scale: effect.authored_scale(),
                duration: effect.duration,
                looping: effect.looping,
                srgb: effect.color_space == ColorSpace::Srgb,
            })
        })
    })
}

/// The length of an `EmberList`.
#[unsafe(no_mangle)]
pub extern "C" fn ember_program_count(
    program: EmberProgram,
    list: u32,
    out: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    guard(|| PROGRAMS.read(program.id, |loaded| put(out, loaded.names.list(list)?.len() as u32)))
}

/// The name at an index of an `EmberList`.
#[unsafe(no_mangle)]
pub extern "C" fn ember_program_name(
    program: EmberProgram,
    list: u32,
    index: u32,
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> EmberStatus {
    guard(|| {
        PROGRAMS.read(program.id, |loaded| put(out, nth(loaded.names.list(list)?, index, "row")?.as_ptr()))
    })
}

/// The index of the first with this name in an `EmberList`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_program_find(
    program: EmberProgram,
    list: u32,
    name: *const c_char,
    out: Option<&mut MaybeUninit<u32>>,
) -> EmberStatus {
    guard(|| {
        // SAFETY: the header's rule for strings.
        let name = given(unsafe { text(name, "name") }?, "name")?;
        PROGRAMS.read(program.id, |loaded| put(out, loaded.names.find(list, name)? as u32))
    })
}

/// The value of the property at an index of `EMBER_LIST_PROPERTIES`.
#[unsafe(no_mangle)]
pub extern "C" fn ember_program_property(
    program: EmberProgram,
    index: u32,
    out: Option<&mut MaybeUninit<*const c_char>>,
) -> EmberStatus {
    guard(|| {
        PROGRAMS.read(program.id, |loaded| {
            put(out, nth(&loaded.names.property_values, index, "property")?.as_ptr())
        })
    })
}
