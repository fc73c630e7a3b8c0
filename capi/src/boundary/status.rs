//! Error codes, their messages, and the fence that panics stop at.

use std::cell::Cell;
use std::ffi::c_char;
use std::fmt::Display;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use emberlane::{CompileError, SaveError, WorldError};
use emberlane_native::UnbakeError;

/// What a call returns. After anything but `EMBER_STATUS_OK`, `ember_last_error` says more, and the call's
/// outputs are untouched.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmberStatus {
    /// It was done.
    Ok = 0,
    /// A pointer that is needed is null.
    NullPointer = 1,
    /// A handle is zero or made up, or its object is gone, or a view's source has changed.
    StaleHandle = 2,
    /// A number is NaN or out of range, an enum has no such value, text is not UTF-8, or a struct was not set up.
    InvalidArgument = 3,
    /// The effect has nothing of that name.
    UnknownName = 4,
    /// The object is in use: by a step, by the call that this callback comes from, or by another thread.
    Busy = 5,
    /// The call is out of order, such as finishing a step that has not begun.
    OutOfOrder = 6,
    /// The world's budget has too little left at that priority.
    OverBudget = 7,
    /// The world has reached its memory limit, or the allocator has refused.
    OutOfMemory = 8,
    /// An effect's file cannot be read or is wrong.
    BadFile = 9,
    /// An effect was read, but does not compile.
    BadEffect = 10,
    /// The bytes are not a whole save that this release reads.
    BadSave = 11,
    /// A save of version 1 plays an effect that is not among those given, or that several of them could be.
    MissingProgram = 12,
    /// This CPU or this build of the library does not have that, or the library is older than the header.
    Unsupported = 13,
    /// A bug in the library was caught. The object that the call was changing can now only be destroyed.
    Internal = 14,
}

/// A failure whose message has been left for `ember_last_error`.
#[derive(Debug)]
pub struct Failed(EmberStatus);

pub type Outcome<T = ()> = Result<T, Failed>;

const MESSAGE_BYTES: usize = 1024;

thread_local! {
    /// Fixed, so that a refusal allocates nothing.
    static MESSAGE: Cell<[u8; MESSAGE_BYTES]> = const { Cell::new([0; MESSAGE_BYTES]) };
}

pub fn fail(status: EmberStatus, message: impl Display) -> Failed {
    let mut bytes = [0; MESSAGE_BYTES];
    // A message that is too long is cut, at a whole character.
    _ = write!(&mut bytes[..MESSAGE_BYTES - 1], "{message}");
    if let Err(error) = str::from_utf8(&bytes) {
        bytes[error.valid_up_to()] = 0;
    }
    MESSAGE.set(bytes);
    Failed(status)
}

/// Why this thread's last failed call failed, or "" if none has. The text holds until its next failure.
#[unsafe(no_mangle)]
pub extern "C" fn ember_last_error() -> *const c_char {
    MESSAGE.with(|message| message.as_ptr().cast())
}

/// Runs the body of an exported function.
pub fn guard(call: impl FnOnce() -> Outcome) -> EmberStatus {
    if super::allocator::is_in_hook() {
        return fail(EmberStatus::Busy, "the allocator's hooks must not call the library").0;
    }
    // What a panic leaves half changed is poisoned by its lock, and never used again.
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(fail(EmberStatus::Internal, format_args!("a bug in emberlane: {}", cause.unwrap_or("a panic"))))
    });
    outcome.map_or_else(|Failed(status)| status, |()| EmberStatus::Ok)
}

impl From<WorldError> for Failed {
    fn from(error: WorldError) -> Self {
        let status = match error {
            WorldError::StaleHandle => EmberStatus::StaleHandle,
            WorldError::UnknownName(_) => EmberStatus::UnknownName,
            WorldError::OverBudget { .. } => EmberStatus::OverBudget,
            WorldError::OverMemoryLimit { .. } | WorldError::OutOfMemory => EmberStatus::OutOfMemory,
            WorldError::SimdUnavailable(_) => EmberStatus::Unsupported,
            _ => EmberStatus::InvalidArgument,
        };
        fail(status, error)
    }
}

impl From<SaveError> for Failed {
    fn from(error: SaveError) -> Self {
        let status = match error {
            SaveError::MissingProgram(_) | SaveError::AmbiguousProgram(_) => EmberStatus::MissingProgram,
            SaveError::Memory(_) => EmberStatus::OutOfMemory,
            _ => EmberStatus::BadSave,
        };
        fail(status, error)
    }
}

impl From<CompileError> for Failed {
    fn from(error: CompileError) -> Self {
        fail(EmberStatus::BadEffect, error)
    }
}

impl From<UnbakeError> for Failed {
    fn from(error: UnbakeError) -> Self {
        fail(EmberStatus::BadFile, error)
    }
}

/// What the enum in the field with this name stands for. It comes in as a `u32`, since C can put any number in one.
pub fn choose<T>(value: u32, choices: impl IntoIterator<Item = (u32, T)>, name: &str) -> Outcome<T> {
    let chosen = choices.into_iter().find_map(|(known, choice)| (known == value).then_some(choice));
    chosen.ok_or_else(|| fail(EmberStatus::InvalidArgument, format_args!("`{name}` cannot be {value}")))
}
