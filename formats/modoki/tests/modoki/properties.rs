//! What must hold for every file.

use emberlane::Program;
use emberlane_common::{
    Code,
    testing::{Layout, tree, unknown_members},
};
use emberlane_modoki::write;
use proptest::{collection::vec, prelude::*, sample::Index};

use crate::{
    generate::{effect_file, seeded},
    support::{FULL, import, marked_text, parse},
};

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn any_layout_gives_the_same_document(text in effect_file(5), seed: u64) {
        let scattered = Layout::new(seed).json(&tree(&text), |_| false);
        prop_assert_eq!(parse(&scattered).value, Some(parse(&text).value.unwrap()), "{}", scattered);
    }

    #[test]
    fn writing_then_parsing_gives_the_same_document(text in effect_file(5)) {
        let document = parse(&text).value.unwrap();
        let written = write(&document);
        let again = parse(&written).value.unwrap();
        prop_assert_eq!(&again, &document);
        prop_assert_eq!(&write(&again), &written);
        prop_assert_eq!(unknown_members(&tree(&written)), unknown_members(&tree(&text)));
    }

    #[test]
    fn writing_keeps_the_effect(text in effect_file(1000)) {
        prop_assert_eq!(import(write(&parse(&text).value.unwrap())).value, import(text).value);
    }

    #[test]
    fn whatever_lowers_also_compiles(text in prop_oneof![effect_file(20), effect_file(200)]) {
        let outcome = import(&text);
        match &outcome.value {
            Some(imported) => {
                prop_assert_eq!(Program::compile(&imported.effect).err(), None, "{}", text);
                prop_assert_eq!(imported.images.len(), imported.effect.textures.len());
            }
            None => prop_assert!(matches!(outcome.error().code, Code::OUT_OF_RANGE | Code::OVER_LIMIT)),
        }
    }

    #[test]
    fn damage_gives_an_effect_or_a_located_error(edits in vec((any::<Index>(), any::<u8>()), 1..4)) {
        let mut bytes = FULL.as_bytes().to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        let outcome = import(bytes);
        prop_assert!(outcome.value.is_some() || outcome.error().position().is_some());
        prop_assert!(outcome.diagnostics.iter().all(|diagnostic| marked_text(diagnostic).is_some()));
    }
}
