//! What the C programs in `tests/` cannot bring about: panics, and callers with another header.

use std::borrow::ToOwned;
use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ptr::null;
use std::string::String;

use crate::boundary::status::ember_last_error;
use crate::boundary::{Def, EmberStatus, Sized, fail, guard, read_all};
use crate::world::*;

fn last_error() -> String {
    // SAFETY: it is a C string until this thread's next failure.
    unsafe { CStr::from_ptr(ember_last_error()) }.to_str().unwrap().to_owned()
}

/// The output of a call that must succeed.
#[track_caller]
pub fn output<T>(call: impl FnOnce(Option<&mut MaybeUninit<T>>) -> EmberStatus) -> T {
    let mut out = MaybeUninit::uninit();
    assert_eq!(call(Some(&mut out)), EmberStatus::Ok, "{}", last_error());
    // SAFETY: a call that succeeds has written its output.
    unsafe { out.assume_init() }
}

pub fn new_world() -> EmberWorld {
    // SAFETY: a null def is allowed.
    output(|out| unsafe { ember_world_create(null(), out) })
}

#[test]
fn a_panic_is_an_error_and_spoils_only_its_world() {
    let (spoilt, other) = (new_world(), new_world());
    assert_eq!(guard(|| spoilt.write(|_| panic!("number {}", 7))), EmberStatus::Internal);
    assert_eq!(last_error(), "a bug in emberlane: number 7");
    assert_eq!(ember_world_step(spoilt, 0.1, 0), EmberStatus::Internal);
    assert_eq!(ember_world_step(other, 0.1, 0), EmberStatus::Ok);
    assert_eq!([spoilt, other].map(|world| ember_world_destroy(world)), [EmberStatus::Ok; 2]);
    assert_eq!(ember_world_destroy(spoilt), EmberStatus::StaleHandle);
}

#[test]
fn a_long_message_is_cut_at_a_whole_character() {
    fail(EmberStatus::BadFile, format_args!("a{}", "é".repeat(600)));
    assert_eq!(last_error(), "a".to_owned() + &"é".repeat(479));
}

#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
struct Grown([u32; 3]);

// SAFETY: it starts with its size, and has only numbers.
unsafe impl Def for Grown {
    fn defaults() -> Self {
        Self([0, 1, 2])
    }
}

#[test]
fn an_older_caller_gets_defaults_and_a_newer_one_is_refused() {
    let (older, newer) = ([8_u32, 10, 8, 20], [16_u32, 10, 20, 30]);
    // SAFETY: each struct has as many bytes as it says.
    unsafe {
        assert_eq!(
            read_all(older.as_ptr().cast::<Grown>(), 2, "defs").unwrap(),
            [Grown([8, 10, 2]), Grown([8, 20, 2])]
        );
        assert_eq!(
            guard(|| read_all(newer.as_ptr().cast::<Grown>(), 1, "defs").map(drop)),
            EmberStatus::Unsupported
        );
    }
}

#[test]
fn outputs_fill_the_callers_size_and_no_more() {
    for (size, expected) in [(8, [1, 2, 4, 5, 9, 9, 9, 9, 9]), (16, [1, 2, 3, 0, 4, 5, 6, 0, 9])] {
        let mut words = [9_u32; 9];
        // SAFETY: there is room for two structs of either size.
        let out = unsafe { Sized::new(words.as_mut_ptr().cast(), size) }.unwrap();
        out.write_all([Grown([1, 2, 3]), Grown([4, 5, 6])]).unwrap();
        assert_eq!(words, expected);
    }
}
