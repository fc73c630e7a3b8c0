//! From C's pointers to references, and structs whose size the caller's header decides.

use alloc::ffi::CString;
use alloc::vec::Vec;
use core::ffi::{CStr, c_char};
use core::mem::MaybeUninit;

use super::{EmberStatus, Outcome, collect, fail};

/// The argument with this name, unless it is null.
pub fn given<T>(pointer: Option<T>, name: &str) -> Outcome<T> {
    pointer.ok_or_else(|| fail(EmberStatus::NullPointer, format_args!("`{name}` is null")))
}

/// Answers a call that has changed nothing. One that does checks its output first, with [`given`].
pub fn put<T>(out: Option<&mut MaybeUninit<T>>, value: T) -> Outcome {
    given(out, "out").map(|out| _ = out.write(value))
}

/// # Safety
/// `start` is null, or has `len` items that stay as they are for `'a`.
pub unsafe fn slice<'a, T>(start: *const T, len: usize, name: &str) -> Outcome<&'a [T]> {
    if len == 0 {
        return Ok(&[]);
    }
    given((!start.is_null()).then_some(()), name)?;
    if !start.is_aligned() || len > isize::MAX as usize / size_of::<T>() {
        return Err(fail(EmberStatus::InvalidArgument, format_args!("`{name}` is misaligned or too long")));
    }
    // SAFETY: the caller's promise, and the checks above.
    Ok(unsafe { core::slice::from_raw_parts(start, len) })
}

/// `None` for null.
///
/// # Safety
/// `start` is null, or a C string that stays as it is for `'a`.
pub unsafe fn text<'a>(start: *const c_char, name: &str) -> Outcome<Option<&'a str>> {
    // SAFETY: the caller's promise.
    let text = (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_str());
    text.transpose().map_err(|_| fail(EmberStatus::InvalidArgument, format_args!("`{name}` is not UTF-8")))
}

/// A zero byte, which would end it early, becomes U+FFFD.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{FFFD}")).unwrap_or_default()
}

/// An input that may grow.
///
/// # Safety
/// It is `repr(C)`, its first field is its size as a `u32`, and any value that C can give a field is valid.
pub unsafe trait Def: Copy {
    /// What its `init` function gives, but for the size.
    fn defaults() -> Self;
}

/// The caller's struct, with `base`'s values in the fields that the caller's header does not have yet.
///
/// # Safety
/// `from` is null, or has as many bytes as its first field says.
pub unsafe fn read<T: Def>(from: *const T, mut base: T, name: &str) -> Outcome<T> {
    // SAFETY: the caller's promise covers `size` bytes, and `size_at` keeps that within `base`.
    unsafe { from.cast::<u8>().copy_to((&raw mut base).cast(), size_at(from, name)?) };
    Ok(base)
}

/// Like [`read`], but null stands for the defaults.
///
/// # Safety
/// As for [`read`].
pub unsafe fn read_or<T: Def>(from: *const T, name: &str) -> Outcome<T> {
    // SAFETY: the caller's promise.
    if from.is_null() { Ok(T::defaults()) } else { unsafe { read(from, T::defaults(), name) } }
}

/// # Safety
/// `from` is null, or an array of `count` structs that are each as [`read`] needs.
pub unsafe fn read_all<T: Def>(from: *const T, count: u32, name: &str) -> Outcome<Vec<T>> {
    // SAFETY: the caller's promise. The first struct's size is the array's stride.
    let nth = |index| unsafe { read(from.byte_add(index * size_at(from, name)?), T::defaults(), name) };
    given((count == 0 || !from.is_null()).then_some(()), name)?;
    collect((0..count as usize).map(nth))
}

/// # Safety
/// As for [`read`].
unsafe fn size_at<T: Def>(from: *const T, name: &str) -> Outcome<usize> {
    given((!from.is_null()).then_some(()), name)?;
    // SAFETY: every `Def` starts with its size.
    let size = unsafe { from.cast::<u32>().read_unaligned() } as usize;
    if size == 0 || !size.is_multiple_of(4) {
        let message = format_args!("`{name}` has a size of {size}: set it up with its init function");
        return Err(fail(EmberStatus::InvalidArgument, message));
    }
    if size > size_of::<T>() {
        let message =
            format_args!("`{name}` has a size of {size}: it is from a later header, or was not set up");
        return Err(fail(EmberStatus::Unsupported, message));
    }
    Ok(size)
}

/// An output that may grow, or an array of them.
pub struct Sized<T> {
    start: *mut T,
    size: usize,
}

impl<T: Copy> Sized<T> {
    /// # Safety
    /// `start` is null, or has `size` bytes for each item that will be written.
    pub unsafe fn new(start: *mut T, size: usize) -> Outcome<Self> {
        given((!start.is_null()).then_some(()), "out")?;
        if size == 0 || !size.is_multiple_of(4) || size > u16::MAX.into() {
            return Err(fail(
                EmberStatus::InvalidArgument,
                format_args!("{size} is not the size of a struct"),
            ));
        }
        Ok(Self { start, size })
    }

    pub fn write(self, value: T) -> Outcome {
        self.write_all([value])
    }

    /// An older header gets the fields that it knows, and a later one zeros in those that we do not.
    pub fn write_all(self, values: impl IntoIterator<Item = T>) -> Outcome {
        let known = self.size.min(size_of::<T>());
        for (index, value) in values.into_iter().enumerate() {
            // SAFETY: `new` was promised `size` bytes for this item, and `value` has at least `known`.
            unsafe {
                let into = self.start.cast::<u8>().add(index * self.size);
                into.copy_from((&raw const value).cast(), known);
                into.add(known).write_bytes(0, self.size - known);
            }
        }
        Ok(())
    }
}

impl<T: Def> Sized<T> {
    /// Also sets its size, so that it can be passed back.
    pub fn write_def(self, mut value: T) -> Outcome {
        // SAFETY: every `Def` starts with its size.
        unsafe { (&raw mut value).cast::<u32>().write(self.size as u32) };
        self.write(value)
    }
}

/// The body of an `init` function.
///
/// # Safety
/// As for [`Sized::new`].
pub unsafe fn init<T: Def>(out: *mut T, size: usize) -> Outcome {
    // SAFETY: the caller's promise.
    unsafe { Sized::new(out, size) }?.write_def(T::defaults())
}
