//! How to load an effect.

use core::ffi::{c_char, c_void};
use core::ptr::{null, null_mut};

use emberlane::effect::{Axes, Handedness, Units};
use emberlane::{CompileOptions, Effect};

use super::modules::{EmberModuleDef, register};
use crate::boundary::{Def, EmberStatus, Outcome, guard, pointers::init, read_all, text};
use crate::math::{EmberVec2, EmberVec3};

/// A coordinate system. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberAxes {
    /// The unit vector that points up.
    pub up: EmberVec3,
    /// With X right and Y up, whether Z points away from the viewer.
    pub left_handed: bool,
    /// Whether it is 2D: seen along Z, without perspective.
    pub flat: bool,
    /// Whether lengths are pixels, and not metres or a nameless world unit.
    pub pixels: bool,
}

impl From<Axes> for EmberAxes {
    fn from(Axes { up, handedness, flat, units, .. }: Axes) -> Self {
        Self {
            up: up.into(),
            left_handed: handedness == Handedness::Left,
            flat,
            pixels: units == Units::Pixels,
        }
    }
}

impl From<EmberAxes> for Axes {
    fn from(from: EmberAxes) -> Self {
        let mut axes = Self::Y_UP;
        (axes.up, axes.flat) = (from.up.into(), from.flat);
        axes.handedness = if from.left_handed { Handedness::Left } else { Handedness::Right };
        axes.units = if from.pixels { Units::Pixels } else { Units::Metres };
        axes
    }
}

/// Something that is wrong with a file. It and its strings last for the callback.
#[repr(C)]
pub struct EmberDiagnostic {
    /// The file, which may be one that the effect refers to.
    pub file: *const c_char,
    /// From 1. It is 0 if this is about the whole file, or the file is not text.
    pub line: u32,
    /// Likewise.
    pub column: u32,
    /// Its kind, such as "unknown-key". Messages may be reworded; these stay.
    pub code: *const c_char,
    /// The cause, on one line.
    pub message: *const c_char,
    /// What to do about it, or "".
    pub help: *const c_char,
    /// Whether it stops the load. If not, it is a warning.
    pub is_error: bool,
}

/// Is told of each warning and error of a load.
pub type EmberDiagnosticFn =
    Option<unsafe extern "C" fn(user: *mut c_void, diagnostic: *const EmberDiagnostic)>;

/// Gives the whole file at `path`, whose names are joined by `/` and never include `..`, or returns false if there
/// is none. The bytes must last until `release_file` is called, or without that, until the next hook is.
pub type EmberReadFileFn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        path: *const c_char,
        bytes: *mut *const u8,
        length: *mut usize,
    ) -> bool,
>;

/// Is called once for each file that was given, when it has been copied.
pub type EmberReleaseFileFn =
    Option<unsafe extern "C" fn(user: *mut c_void, bytes: *const u8, length: usize)>;

/// Adds a name, without its folder, to a listing.
pub type EmberAddEntryFn =
    Option<unsafe extern "C" fn(listing: *mut c_void, name: *const c_char, is_folder: bool)>;

/// Calls `add` with `listing` for each file and folder in `folder`, which is "" for the root.
pub type EmberListFolderFn = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        folder: *const c_char,
        add: EmberAddEntryFn,
        listing: *mut c_void,
    ),
>;

/// How to load an effect. A baked one uses only the fields up to `module_count`, and `key`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct EmberLoadDef {
    /// Set by `ember_load_def_init`.
    pub size: u32,
    /// The host's units in one of the file's, from 0.0001 to 10000. By default 1.
    pub scale: f32,
    /// The host's axes, to convert the effect to. With null it keeps its own.
    pub axes: *const EmberAxes,
    /// Gives every pool float colours. Otherwise those that stay within 0 to 1 are packed.
    pub float_colors: bool,
    /// The modules that pools may name.
    pub modules: *const EmberModuleDef,
    /// Their number.
    pub module_count: u32,
    /// Is passed to the four hooks below, which are only called during the load, on its thread.
    pub user: *mut c_void,
    /// May be null.
    pub on_diagnostic: EmberDiagnosticFn,
    /// Reads all files from the host's archives. With null they come from disk.
    pub read_file: EmberReadFileFn,
    /// May be null.
    pub release_file: EmberReleaseFileFn,
    /// May be null. Without it no file is found by its GUID, by a search, or in another letter case.
    pub list_folder: EmberListFolderFn,
    /// On disk, the folder outside which no texture or model is read. With null it is the nearest folder named
    /// `assets` above the file, or else the file's own folder and the `textures` and `meshes` folders beside that.
    pub asset_root: *const c_char,
    /// Modoki: 2 or 3 plays the effect in 2D or 3D. With 0 the file decides.
    pub dimensions: u32,
    /// Aurora: gravity pulls toward the reference node itself, as by default, whatever `mirrored_targets` says.
    pub unmirrored_targets: bool,
    /// Rocket Club: an image's brightness becomes its alpha.
    pub brightness_as_alpha: bool,
    /// Fission: a cloud's points are used in order, not at random.
    pub cloud_in_order: bool,
    /// Talesmith: gravity in pixels a second squared, with Y down. With null it is the scene's.
    pub gravity: *const EmberVec2,
    /// Fission: particles are born at the opaque pixels of the image at this path. May be null.
    pub cloud_image: *const c_char,
    /// Fission: or else at these points, in pixels from the emitter.
    pub cloud_points: *const EmberVec2,
    /// Their number.
    pub cloud_point_count: usize,
    /// Bytes in any one file. This and the limits below have their defaults with 0: see docs/limits.md.
    pub max_file_bytes: u64,
    /// Bytes in one text, and in all the texts that an effect refers to.
    pub max_text_bytes: u64,
    /// Bytes in all the files that an effect refers to and in their decoded images.
    pub max_asset_bytes: u64,
    /// Bytes in a parsed Aurora model.
    pub max_model_bytes: u64,
    /// Pixels in one image.
    pub max_image_pixels: u64,
    /// Bytes that one stage of a search reads.
    pub max_walk_bytes: u64,
    /// Folder entries that one stage of a search lists.
    pub max_walk_entries: usize,
    /// Values in one file.
    pub max_values: usize,
    /// Levels of brackets.
    pub max_nesting: usize,
    /// Diagnostics for one file.
    pub max_diagnostics: usize,
    /// Aurora: point-to-point gravity pulls toward the reference node's mirror image through the emitter.
    pub mirrored_targets: bool,
    /// What saves know the program by, whatever is edited in it, such as its asset path. With null it is the effect's name.
    pub key: *const c_char,
}

// SAFETY: it starts with its size, and has only numbers, flags and nullable pointers.
unsafe impl Def for EmberLoadDef {
    fn defaults() -> Self {
        Self {
            size: 0,
            scale: 1.0,
            axes: null(),
            float_colors: false,
            modules: null(),
            module_count: 0,
            user: null_mut(),
            on_diagnostic: None,
            read_file: None,
            release_file: None,
            list_folder: None,
            asset_root: null(),
            dimensions: 0,
            unmirrored_targets: false,
            brightness_as_alpha: false,
            cloud_in_order: false,
            gravity: null(),
            cloud_image: null(),
            cloud_points: null(),
            cloud_point_count: 0,
            max_file_bytes: 0,
            max_text_bytes: 0,
            max_asset_bytes: 0,
            max_model_bytes: 0,
            max_image_pixels: 0,
            max_walk_bytes: 0,
            max_walk_entries: 0,
            max_values: 0,
            max_nesting: 0,
            max_diagnostics: 0,
            mirrored_targets: false,
            key: null(),
        }
    }
}

/// Sets the defaults: from disk, in the file's own axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ember_load_def_init(out: *mut EmberLoadDef, size: usize) -> EmberStatus {
    // SAFETY: the header's rule for sized outputs.
    guard(|| unsafe { init(out, size) })
}

impl EmberLoadDef {
    /// Converts the effect, and says how to compile it.
    ///
    /// # Safety
    /// Its pointers are as the header says.
    pub(super) unsafe fn prepare(&self, effect: &mut Effect) -> Outcome<CompileOptions> {
        // SAFETY: the caller's promise.
        let (axes, modules) =
            unsafe { (self.axes.as_ref(), read_all(self.modules, self.module_count, "modules")?) };
        if axes.is_some() || self.scale != 1.0 {
            effect.convert(axes.map_or(effect.axes, |&axes| axes.into()), self.scale);
        }
        let mut options = CompileOptions::default();
        options.float_colors = self.float_colors;
        // SAFETY: likewise.
        options.key = unsafe { text(self.key, "key") }?.map(Into::into);
        // SAFETY: likewise.
        modules.into_iter().try_for_each(|module| unsafe { register(&mut options.modules, module) })?;
        Ok(options)
    }
}
