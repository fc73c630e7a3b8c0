//! Bytes that are not a good baked effect.

use emberlane::Effect;
use emberlane_common::{Code, Limits};
use emberlane_native::{BAKED_VERSION, UnbakeError, bake, unbake};

use crate::support::{BAKED_SAMPLE, import};

/// A file with a good checksum, as the manual lays it out.
pub fn sealed(version: u32, body: &[u8]) -> Vec<u8> {
    let file =
        [b"\x89EMBERC\n", &version.to_le_bytes()[..], &(body.len() as u64).to_le_bytes(), body].concat();
    [&file[..], &crc32fast::hash(&file).to_le_bytes()].concat()
}

pub fn body_of(file: &[u8]) -> &[u8] {
    &file[20..file.len() - 4]
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    for length in 0..BAKED_SAMPLE.len() {
        assert_eq!(unbake(&BAKED_SAMPLE[..length]), Err(UnbakeError::Truncated), "{length}");
    }
    let file = bake(&Effect::default());
    for (at, bit) in (0..file.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let mut changed = file.clone();
        changed[at] ^= 1 << bit;
        assert!(unbake(&changed).is_err(), "bit {bit} of byte {at}");
    }
    assert_eq!(unbake(&[&file[..], &[0]].concat()), Err(UnbakeError::Damaged));
    assert_eq!(unbake(b"version = 1"), Err(UnbakeError::NotBaked));
}

#[test]
fn a_newer_version_is_named() {
    let file = sealed(BAKED_VERSION + 1, b"anything");
    assert_eq!(unbake(&file), Err(UnbakeError::UnknownVersion(BAKED_VERSION + 1)));
    let error = &import("a.emberc", &file, Limits::default()).1[0];
    assert_eq!(error.code, Code::UNKNOWN_VERSION);
    assert_eq!(
        error.to_string(),
        "a.emberc: the file is of version 5, and the newest that this release reads is 4"
    );
}

#[test]
fn a_good_checksum_does_not_make_nonsense_pass() {
    let body = body_of(BAKED_SAMPLE);
    assert_eq!(sealed(1, body), BAKED_SAMPLE);
    let endless_pools = b"\xA1\x65pools\x9B\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF";
    let unknown_field = [b"\xA1\x64\x1B[2J", &[0x81; 100_000][..]].concat();
    for body in [&endless_pools[..], &unknown_field, &[body, &[0]].concat(), &body[..body.len() - 1], &[0xA0]]
    {
        let Err(UnbakeError::Malformed(cause)) = unbake(&sealed(1, body)) else { panic!("{:?}", &body[..1]) };
        assert!(!cause.contains('\x1B'));
    }
}

#[test]
fn lists_are_counted_before_they_are_read() {
    let mut limits = Limits::default();
    limits.values = 60;
    let code = |head: &[u8], count| {
        let body = [b"\xA1\x67signals", head, &vec![0x60; count]].concat();
        import("a.emberc", &sealed(1, &body), limits).1[0].code
    };
    // Within the limit, the other fields are missed.
    assert_eq!([code(b"\x99\x01\x2C", 300), code(b"\x9F", 300)], [Code::SYNTAX; 2]);
    assert_eq!([code(b"\x99\x01\x2D", 301), code(b"\x9F", 301)], [Code::OVER_LIMIT; 2]);
}

#[test]
fn sealed_damage_gives_an_effect_that_compiles_or_an_error() {
    let (mut random, mut loads) = (fastrand::Rng::with_seed(3), 0);
    for (version, file) in [(1, BAKED_SAMPLE), (3, include_bytes!("../samples/v3.emberc"))].repeat(500) {
        let mut body = body_of(file).to_vec();
        let at = random.usize(..body.len());
        body[at] = random.u8(..);
        loads += usize::from(import("a.emberc", &sealed(version, &body), Limits::default()).0.is_some());
    }
    assert!((20..900).contains(&loads), "{loads}");
}
