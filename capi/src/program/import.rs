//! Loading through the importers, from disk or from the host's archives.

use alloc::format;
use alloc::vec::Vec;
use core::ffi::{CStr, c_char, c_void};
use std::io::{self, ErrorKind};

use emberlane::Effect;
use emberlane_formats::{
    AssetPath, AssetSource, Cloud, Diagnostic, Dimensions, Entry, Limits, LoadOptions, Severity,
};

use super::{EmberDiagnostic, EmberLoadDef, Pixels};
use crate::boundary::{EmberStatus, Outcome, c_string, fail, slice, text};

/// # Safety
/// The pointers and hooks in `def` are as the header says.
pub(super) unsafe fn import(path: &str, def: &EmberLoadDef) -> Outcome<(Effect, Vec<Pixels>)> {
    // SAFETY: the caller's promise.
    let (options, hooks) = (unsafe { options(def) }?, Hooks(def));
    let result = match def.read_file {
        Some(_) => emberlane_formats::load_from(&hooks, path, &options),
        None => emberlane_formats::load(path, &options),
    };
    let diagnostics = result.as_ref().map_or_else(|error| &error.diagnostics, |loaded| &loaded.diagnostics);
    diagnostics.iter().for_each(|diagnostic| hooks.report(diagnostic));
    let loaded = result.map_err(|error| fail(EmberStatus::BadFile, error))?;
    Ok((
        loaded.effect,
        loaded
            .images
            .into_iter()
            .map(|image| Pixels {
                width: image.width,
                height: image.height,
                rgba: image.pixels,
                is_stand_in: image.is_stand_in,
            })
            .collect(),
    ))
}

/// # Safety
/// As for [`import`].
unsafe fn options(def: &EmberLoadDef) -> Outcome<LoadOptions> {
    // SAFETY: the caller's promise.
    let (root, gravity, image, points) = unsafe {
        let points = slice(def.cloud_points, def.cloud_point_count, "cloud_points")?;
        (
            text(def.asset_root, "asset_root")?,
            def.gravity.as_ref(),
            text(def.cloud_image, "cloud_image")?,
            points,
        )
    };
    let mut options = LoadOptions::default();
    options.asset_root = root.map(Into::into);
    options.limits = limits(def);
    let choices = &mut options.choices;
    choices.dimensions = match def.dimensions {
        0 => None,
        2 => Some(Dimensions::Two),
        3 => Some(Dimensions::Three),
        other => {
            return Err(fail(
                EmberStatus::InvalidArgument,
                format_args!("`dimensions` is {other}, not 0, 2 or 3"),
            ));
        }
    };
    choices.mirrored_targets = def.mirrored_targets;
    choices.unmirrored_targets = def.unmirrored_targets;
    choices.brightness_as_alpha = def.brightness_as_alpha;
    choices.cloud_in_order = def.cloud_in_order;
    choices.gravity = gravity.map(|&gravity| gravity.into());
    let points =
        (!points.is_empty()).then(|| Cloud::Points(points.iter().map(|&point| point.into()).collect()));
    choices.cloud = image.map(|path| Cloud::Image(path.into())).or(points);
    Ok(options)
}

fn limits(def: &EmberLoadDef) -> Limits {
    fn set<T: Default + PartialEq>(limit: &mut T, given: T) {
        if given != T::default() {
            *limit = given;
        }
    }
    let mut limits = Limits::default();
    set(&mut limits.file_bytes, def.max_file_bytes);
    set(&mut limits.text_bytes, def.max_text_bytes);
    set(&mut limits.asset_bytes, def.max_asset_bytes);
    set(&mut limits.model_bytes, def.max_model_bytes);
    set(&mut limits.image_pixels, def.max_image_pixels);
    set(&mut limits.walk_bytes, def.max_walk_bytes);
    set(&mut limits.walk_entries, def.max_walk_entries);
    set(&mut limits.values, def.max_values);
    set(&mut limits.nesting, def.max_nesting);
    set(&mut limits.diagnostics, def.max_diagnostics);
    limits
}

/// Only [`import`] makes one, whose caller vouches for them.
struct Hooks<'a>(&'a EmberLoadDef);

impl Hooks<'_> {
    fn report(&self, diagnostic: &Diagnostic) {
        let Some(hook) = self.0.on_diagnostic else { return };
        let (path, help) =
            (diagnostic.file.path().to_string_lossy(), diagnostic.help.as_deref().unwrap_or(""));
        let strings = [&*path, diagnostic.code.as_str(), &diagnostic.message, help].map(c_string);
        let [file, code, message, help] = strings.each_ref().map(|string| string.as_ptr());
        let (line, column) = diagnostic.position().map_or((0, 0), |at| (at.line as u32, at.column as u32));
        let is_error = diagnostic.severity == Severity::Error;
        // SAFETY: the hook is vouched for, and the strings outlast it.
        unsafe { hook(self.0.user, &EmberDiagnostic { file, line, column, code, message, help, is_error }) }
    }
}

impl AssetSource for Hooks<'_> {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        let (read, path) = (self.0.read_file.ok_or(ErrorKind::NotFound)?, c_string(path.as_str()));
        let (mut start, mut len) = (core::ptr::null(), 0);
        // SAFETY: the hook is vouched for.
        if !unsafe { read(self.0.user, path.as_ptr(), &mut start, &mut len) } {
            return Err(ErrorKind::NotFound.into());
        }
        let bytes = if len as u64 > max_bytes {
            Err(io::Error::new(
                ErrorKind::FileTooLarge,
                format!("it has {len} bytes, and the limit is {max_bytes}"),
            ))
        } else {
            // SAFETY: the hook has promised these bytes until they are released.
            unsafe { slice(start, len, "bytes") }
                .map(<[u8]>::to_vec)
                .map_err(|_| io::Error::other("`read_file` gave null"))
        };
        if let Some(release) = self.0.release_file {
            // SAFETY: the hook is vouched for, and gets back what was given.
            unsafe { release(self.0.user, start, len) };
        }
        bytes
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        let mut listing = Listing { entries: Vec::new(), max_entries };
        if let Some(list) = self.0.list_folder {
            let folder = c_string(folder.as_str());
            // SAFETY: the hook is vouched for, and `add_entry` gets the listing that it expects.
            unsafe { list(self.0.user, folder.as_ptr(), Some(add_entry), (&raw mut listing).cast()) };
        }
        Ok(listing.entries)
    }
}

struct Listing {
    entries: Vec<Entry>,
    max_entries: usize,
}

unsafe extern "C" fn add_entry(listing: *mut c_void, name: *const c_char, is_folder: bool) {
    // SAFETY: the host passes back the listing that it was given, during the call that gave it.
    let Some(listing) = (unsafe { listing.cast::<Listing>().as_mut() }) else { return };
    if !name.is_null() && listing.entries.len() < listing.max_entries {
        // SAFETY: the header's rule for strings.
        let name = unsafe { CStr::from_ptr(name) }.to_string_lossy();
        // `readdir` gives these, and a search that followed them would go in circles.
        if !matches!(&*name, "" | "." | "..") {
            listing.entries.push(Entry::new(name, is_folder));
        }
    }
}
