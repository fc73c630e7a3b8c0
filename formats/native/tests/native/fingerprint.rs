//! The kernel's content hash. `samples.rs` pins more of its values.

use std::collections::HashMap;

use emberlane::Effect;
use emberlane_native::{BAKED_VERSION, bake, unbake};

use crate::baked::{body_of, sealed};
use crate::support::{BARE_SAMPLE, parsed};

#[test]
fn that_of_the_empty_effect_never_changes() {
    assert_eq!(Effect::default().fingerprint(), 0x5E3A61E4817B9512);
}

#[test]
fn effects_that_differ_in_one_bit_differ_in_it() {
    let mut effect = parsed(BARE_SAMPLE);
    effect.pools.truncate(1);
    effect.emitters.truncate(1);
    let (body, mut seen) = (body_of(&bake(&effect)).to_vec(), HashMap::new());
    for at in 0..body.len() {
        let mut changed = body.clone();
        changed[at] ^= 1;
        if let Ok(effect) = unbake(&sealed(BAKED_VERSION, &changed)) {
            assert_eq!(seen.insert(effect.fingerprint(), at), None, "byte {at}");
        }
    }
    assert!(seen.len() > 500 && !seen.contains_key(&effect.fingerprint()), "{}", seen.len());
}
