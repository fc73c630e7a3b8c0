//! Runs each fuzz target on its seeds, on the inputs that once failed, and on a mutation of each. For
//! `fuzz/coverage`, it also runs the corpora under the folder `EMBERLANE_CORPORA`.

use std::{env, fs, panic::catch_unwind, path::Path};

use emberlane_fuzz::{Mutator, Seed, TARGETS, Target};

/// What went wrong. Seeds that were refused would pass every check, so that counts too.
fn faults(target: &Target) -> Vec<String> {
    let (seeds, mutator) = (target.seeds(), Mutator::new(target));
    let (mut faults, mut accepted) = (Vec::new(), 0);
    for (Seed { origin, bytes }, number) in seeds.iter().zip(0..) {
        let mutant = (number * 8..).take(8).find_map(|random| mutator.mutate(bytes, random));
        match catch_unwind(|| ((target.check)(bytes), mutant.as_deref().map(target.check))) {
            Ok((true, _)) => accepted += 1,
            Ok(_) if origin.starts_with("fuzz/seeds") => faults.push(format!("refuses {}", origin.display())),
            Ok(_) => {}
            Err(_) => faults.push(format!("fails on {} or on its mutation", origin.display())),
        }
    }
    if 2 * accepted <= seeds.len() {
        faults.push(format!("accepts only {accepted} of {} seeds", seeds.len()));
    }

    let corpus =
        env::var_os("EMBERLANE_CORPORA").map(|work| Path::new(&work).join(target.name).join("corpus"));
    for file in corpus.into_iter().flat_map(fs::read_dir).flatten().map(|entry| entry.unwrap().path()) {
        if catch_unwind(|| (target.check)(&fs::read(&file).unwrap())).is_err() {
            faults.push(format!("fails on {}", file.display()));
        }
    }
    faults
}

#[test]
fn every_kept_input_passes_and_the_seeds_are_accepted() {
    let found = TARGETS.iter().map(|target| (target.name, faults(target)));
    let found: Vec<_> = found.filter(|(_, faults)| !faults.is_empty()).collect();
    assert!(found.is_empty(), "{found:#?}");
}
