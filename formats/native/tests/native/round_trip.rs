//! Neither form loses anything.

use emberlane_native::{bake, unbake, write};

use crate::arbitrary::Dice;
use crate::support::{assert_same, parsed};

#[test]
fn any_effect_comes_back_from_both_forms_bit_for_bit() {
    let mut dice = Dice::new(1);
    for _ in 0..300 {
        let effect = dice.effect();
        assert_same(&unbake(&bake(&effect)).unwrap(), &effect);
        assert_same(&parsed(write(&effect)), &effect);
    }
}

/// A field that `serde` skipped would come back as its default, just as the dice made it.
#[test]
fn no_field_of_the_model_is_hidden_from_the_forms() {
    let mut dice = Dice::new(2);
    let shown: String = (0..100).map(|_| format!("{:?}", dice.effect())).collect();
    let fields: Vec<_> = shown.split(' ').filter_map(|word| word.strip_suffix(':')).collect();
    assert!(fields.contains(&"head_start"));
    let stored = |field| if field == "condition" { "if" } else { field };
    assert_eq!(fields.into_iter().map(stored).find(|field| !dice.fields.contains(field)), None);
}
