//! Our own two forms of an effect.

use std::path::Path;

use emberlane::Effect;
use emberlane_formats::Limits;
use emberlane_formats::common::Diagnostics;
use emberlane_formats::native::{UnbakeError, bake, parse, unbake, write};

use crate::bundle::Bundle;
use crate::files::load_and_play;
use crate::games::sample_effects;

const SEEDS: usize = 24;

pub fn text(input: &[u8]) -> bool {
    let bundle = Bundle::new("main.ember", input);
    parsed(bundle.main).iter().for_each(assert_round_trips);
    load_and_play(&bundle).is_some()
}

pub fn baked(input: &[u8]) -> bool {
    let _ = unbake(input);
    let Some(sealed) = resealed(input) else { return false };
    match unbake(&sealed) {
        Ok(effect) => assert_round_trips(&effect),
        Err(error) => assert!(!matches!(error, UnbakeError::Damaged | UnbakeError::Truncated), "{error}"),
    }
    load_and_play(&Bundle::new("main.emberc", &sealed)).is_some()
}

pub fn text_seeds() -> Vec<Vec<u8>> {
    sample_effects(SEEDS).iter().map(|effect| write(effect).into_bytes()).collect()
}

pub fn baked_seeds() -> Vec<Vec<u8>> {
    sample_effects(SEEDS).iter().map(bake).collect()
}

/// With the length and the checksum that the rest needs, which no mutation would hit on.
fn resealed(input: &[u8]) -> Option<Vec<u8>> {
    let (magic_and_version, rest) = input.split_first_chunk::<12>()?;
    let body = rest.get(size_of::<u64>()..rest.len().checked_sub(size_of::<u32>())?)?;
    let mut bytes = [&magic_and_version[..], &(body.len() as u64).to_le_bytes(), body].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Some(bytes)
}

fn parsed(text: &[u8]) -> Result<Effect, Diagnostics> {
    let limits = Limits::default();
    let mut diagnostics = Diagnostics::new(&limits);
    parse(Path::new("main.ember"), text, &limits, &mut diagnostics).ok_or(diagnostics)
}

/// Both forms give the effect back bit for bit, whether or not it compiles.
fn assert_round_trips(effect: &Effect) {
    let (baked, text) = (bake(effect), write(effect));
    assert!(bake(&unbake(&baked).unwrap()) == baked, "{effect:?}");
    let again = parsed(text.as_bytes()).unwrap_or_else(|found| panic!("{:?} in\n{text}", found.into_vec()));
    // Text does not keep the payload of a NaN, and nor does `Debug`.
    if bake(&again) != baked {
        assert_eq!(format!("{again:?}"), format!("{effect:?}"), "{text}");
    }
}
