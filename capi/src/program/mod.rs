//! Compiled effects: loading them, and what a host can ask of them.

pub mod assets;
mod def;
#[cfg(feature = "import")]
mod import;
pub mod look;
pub mod material;
pub mod modules;
pub mod names;

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ffi::c_char;
use core::mem::MaybeUninit;

use emberlane::{Effect, Program, draw::content_id};

pub use def::*;
use names::Names;

use crate::boundary::platform::RwLockReadGuard;
use crate::boundary::registry::remove_from;
use crate::boundary::{EmberStatus, Kind, Outcome, Registry, RwLock, given, guard, read_or, slice, text};

/// A compiled effect. It never changes, and any number of worlds and threads may share it.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct EmberProgram {
    /// Never 0 for one that exists.
    pub id: u64,
}

struct Pixels {
    width: u32,
    height: u32,
    /// Empty once the host has freed them.
    rgba: Vec<u8>,
    /// Whether they take the place of a file that could not be read.
    is_stand_in: bool,
}

/// What is known of a program that a world plays, while its handle lasts.
struct Known {
    handle: u64,
    /// For each texture, a number that stands for its pixels, unless the host finds those itself.
    textures: Vec<Option<u64>>,
}

/// The programs that have handles, by [`Program::id`].
pub struct Catalog(RwLockReadGuard<'static, BTreeMap<usize, Known>>);

impl Catalog {
    pub fn read() -> Self {
        Self(IDS.read())
    }

    /// The number that stands for one of a program's textures. One that is not known equals no other.
    pub fn texture(&self, program: &Program, index: usize) -> u64 {
        let own = |owner: u64| content_id(index as u32, &owner.to_le_bytes());
        match self.0.get(&program.id()) {
            // Unlike a program's address, its handle is never used again.
            Some(known) => known.textures[index].unwrap_or_else(|| own(known.handle)),
            None => own(program.id() as u64),
        }
    }
}

struct Loaded {
    program: Program,
    names: Names,
    /// One for each texture, or none.
    images: RwLock<Vec<Pixels>>,
}

impl Kind for Loaded {
    const NOUN: &'static str = "program";
}

impl Drop for Loaded {
    fn drop(&mut self) {
        remove_from(&IDS, self.program.id());
    }
}

static PROGRAMS: Registry<Loaded> = Registry::new();
static IDS: RwLock<BTreeMap<usize, Known>> = RwLock::new(BTreeMap::new());

impl EmberProgram {
    pub fn get(self) -> Outcome<Program> {
        PROGRAMS.read(self.id, |loaded| Ok(loaded.program.clone()))
    }

    /// The handle of a program that a world plays. It is 0 if the host has destroyed that.
    pub fn of(program: &Program) -> Self {
        Self { id: Catalog::read().0.get(&program.id()).map_or(0, |known| known.handle) }
    }

    /// Compiles what `read` gives.
    ///
    /// # Safety
    /// The pointers in `def` are as the header says.
    unsafe fn load(
        read: impl FnOnce() -> Outcome<(Effect, Vec<Pixels>)>,
        def: &EmberLoadDef,
    ) -> Outcome<Self> {
        let id = PROGRAMS.add(|handle| {
            let (mut effect, images) = read()?;
            // SAFETY: the caller's promise.
            let options = unsafe { def.prepare(&mut effect) }?;
            let program = Program::compile_with(&effect, &options)?;
            let content = |image: &Pixels| (!image.is_stand_in).then(|| content_id(image.width, &image.rgba));
            let textures =
                (0..effect.textures.len()).map(|index| images.get(index).and_then(content)).collect();
            IDS.write().insert(program.id(), Known { handle, textures });
            Ok(Loaded { names: Names::of(program.effect()), program, images: RwLock::new(images) })
        })?;
        Ok(Self { id })
    }
}

/// Loads and compiles an effect file in any format that the library was built with, and the files that it refers
/// to. `def` may be null. If the file is wrong, `ember_last_error` gives its first error as `file:line:column: cause`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_program_load(
    path: *const c_char,
    def: *const EmberLoadDef,
    out: Option<&mut MaybeUninit<EmberProgram>>,
) -> EmberStatus {
    // SAFETY: the header's rules for strings and defs.
    guard(|| unsafe {
        let (path, def, out) =
            (given(text(path, "path")?, "path")?, read_or(def, "def")?, given(out, "out")?);
        out.write(EmberProgram::load(|| import(path, &def), &def)?);
        Ok(())
    })
}

#[cfg(feature = "import")]
use import::import;

#[cfg(not(feature = "import"))]
unsafe fn import(_: &str, _: &EmberLoadDef) -> Outcome<(Effect, Vec<Pixels>)> {
    Err(crate::boundary::fail(
        EmberStatus::Unsupported,
        "this build has no formats, and only loads baked effects",
    ))
}

/// Compiles the bytes of an `.emberc` file. Every build has this. It reads no other file, so its textures have
/// names but no pixels. `def` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_program_load_baked(
    bytes: *const u8,
    length: usize,
    def: *const EmberLoadDef,
    out: Option<&mut MaybeUninit<EmberProgram>>,
) -> EmberStatus {
    // SAFETY: the header's rules for arrays and defs.
    guard(|| unsafe {
        let (bytes, def, out) = (slice(bytes, length, "bytes")?, read_or(def, "def")?, given(out, "out")?);
        out.write(EmberProgram::load(|| Ok((emberlane_native::unbake(bytes)?, Vec::new())), &def)?);
        Ok(())
    })
}

/// Gives one of a program's textures a number of the host's, such as its handle on the GPU. Textures with one
/// number can share a batch. Without this, those with equal pixels can, and one that is missing or baked shares
/// with no other.
#[unsafe(no_mangle)]
pub extern "C" fn ember_program_set_texture_id(program: EmberProgram, index: u32, id: u64) -> EmberStatus {
    guard(|| {
        let program = program.get()?;
        names::nth(&program.effect().textures, index, "texture")?;
        if let Some(known) = IDS.write().get_mut(&program.id()) {
            known.textures[index as usize] = Some(id);
        }
        Ok(())
    })
}

/// Ends the handle, and all pointers into the program. Its instances play on, but their items then name no
/// program, so call `ember_world_unload` first.
#[unsafe(no_mangle)]
pub extern "C" fn ember_program_destroy(program: EmberProgram) -> EmberStatus {
    guard(|| PROGRAMS.destroy(program.id))
}
