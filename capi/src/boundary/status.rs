//! Error codes, their messages, and the fence that panics stop at.

use alloc::collections::TryReserveError;
use core::any::type_name;
use core::ffi::c_char;
use core::fmt::{self, Display, Write};

use emberlane::{CompileError, SaveError, WorldError};
use emberlane_native::UnbakeError;

use super::platform::{catch, with_thread};

/// What a call returns. After anything but `EMBER_STATUS_OK`, `ember_last_error` says more, and the call's
/// outputs are untouched.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EmberStatus {
    /// It was done.
    Ok = 0,
    /// A pointer that is needed is null.
    NullPointer = 1,
    /// A handle is zero or made up, or its object is gone or in another world, or a view's source has changed.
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

/// A C string.
pub type Message = [u8; 1024];

/// The room that a cause leaves in a message, for the name of the call.
const CALL_BYTES: usize = 64;

/// Writes text into the bytes that are left. What is too long is cut, at a whole character.
struct Cut<'a>(&'a mut [u8]);

impl Write for Cut<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let len = text.floor_char_boundary(self.0.len());
        self.0.split_off_mut(..len).ok_or(fmt::Error)?.copy_from_slice(&text.as_bytes()[..len]);
        if len == text.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

pub fn fail(status: EmberStatus, cause: impl Display) -> Failed {
    let mut message: Message = [0; _];
    _ = write!(Cut(&mut message[..size_of::<Message>() - CALL_BYTES]), "{cause}");
    with_thread(|thread| thread.message.set(message));
    Failed(status)
}

/// Why this thread's last failed call failed, as "cause (in its name)", or "" if none has. The text holds until
/// its next failure.
#[unsafe(no_mangle)]
pub extern "C" fn ember_last_error() -> *const c_char {
    with_thread(|thread| thread.message.as_ptr().cast())
}

/// Runs the body of an exported function, which is a closure that is written in it.
pub fn guard<Body: FnOnce() -> Outcome>(body: Body) -> EmberStatus {
    guard_for::<Body>(body)
}

/// Like [`guard`], for a function that several exported ones share. `Closure` is written in the exported one.
pub fn guard_for<Closure>(body: impl FnOnce() -> Outcome) -> EmberStatus {
    // The allocator may run while a registry is locked, so a call from it could wait for ever.
    let outcome = if with_thread(|thread| thread.is_in_allocator.get()) {
        Err(fail(EmberStatus::Busy, "the allocator's hooks must not call the library"))
    } else {
        catch(body)
    };
    let Err(Failed(status)) = outcome else { return EmberStatus::Ok };
    name_call(type_name::<Closure>());
    status
}

/// Adds the exported function in a closure's `path` to the message. That comes last, so that `file:line:` comes first.
#[cold]
fn name_call(path: &str) {
    let Some(call) = path.split("::").find(|name| name.starts_with("ember_")) else { return };
    with_thread(|thread| {
        let mut message = thread.message.get();
        let len = message.iter().take_while(|&&byte| byte != 0).count();
        _ = write!(Cut(&mut message[len..size_of::<Message>() - 1]), " (in {call})");
        thread.message.set(message);
    });
}

impl From<TryReserveError> for Failed {
    fn from(_: TryReserveError) -> Self {
        WorldError::OutOfMemory.into()
    }
}

impl From<WorldError> for Failed {
    fn from(error: WorldError) -> Self {
        let status = match error {
            WorldError::StaleHandle => {
                return fail(
                    EmberStatus::StaleHandle,
                    "the instance has been removed, or is not of this world",
                );
            }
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
