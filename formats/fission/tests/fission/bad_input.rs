//! What is refused, and where the error points.

use emberlane::limits::MAX_KEYS;
use emberlane_common::{Choices, Code, Limits};

use crate::support::*;

#[test]
fn each_mistake_is_an_error_at_its_own_text() {
    for (commands, code, marked) in [
        ("colour = ff8000;", Code::WRONG_TYPE, "ff8000"),
        ("colour = #ff8000ff;", Code::WRONG_TYPE, "#ff8000ff"),
        ("colour = +f8000ff;", Code::WRONG_TYPE, "+f8000ff"),
        ("colourGraph = ffffffff, gg000000, 10;", Code::WRONG_TYPE, "gg000000"),
        ("alphaMode = multiply;", Code::UNKNOWN_VALUE, "multiply"),
        ("linkToEmitter = 2;", Code::UNKNOWN_VALUE, "2"),
        ("scaleParam = 1, 2, 100, 3;", Code::SYNTAX, "3"),
        ("scaleParam = 1;", Code::OUT_OF_RANGE, "1"),
        ("scaleParam = ;", Code::SYNTAX, "scaleParam"),
        ("angleParam = 1, 2, 0;", Code::OUT_OF_RANGE, "1, 2, 0"),
        ("angleParam = 1, 2, 1e-9;", Code::OUT_OF_RANGE, "1, 2, 1e-9"),
        ("oscillationY = 0, 2, 50, 3, -7;", Code::OUT_OF_RANGE, "-7"),
        ("scale = 2 angle = 3;", Code::SYNTAX, "2"),
        ("sfxFileName = a b.wav angle = 3;", Code::SYNTAX, "b.wav"),
        ("scale 2;", Code::SYNTAX, "scale"),
        ("= 2;", Code::SYNTAX, "="),
        ("scale = 0,5;", Code::SYNTAX, "0,5"),
        ("velocityXY = 1;", Code::SYNTAX, "1"),
        ("velocityXY = 1 2;", Code::SYNTAX, "2"),
        ("velocityXY = 1,, 2;", Code::SYNTAX, ","),
        ("scale = big;", Code::WRONG_TYPE, "big"),
        ("scale = NaN;", Code::WRONG_TYPE, "NaN"),
        ("scale = 1e400;", Code::OUT_OF_RANGE, "1e400"),
        ("velocityUV = 0, 2e6;", Code::OUT_OF_RANGE, "2e6"),
        ("prerun = 3000000000;", Code::OUT_OF_RANGE, "3000000000"),
    ] {
        let outcome = import(format!("{ONE}\n{commands}"));
        assert_eq!(outcome.found(), [(code, marked)], "{commands}");
        assert_eq!(outcome.error().position().unwrap().line, 2, "{commands}");
    }
}

#[test]
fn a_huge_scale_on_a_huge_pivot_plays() {
    let mut player = Player::of_import(import(format!("{ONE} pivot = 4e8, 0; scale = 3e8;")).clean());
    assert!(player.at(0.1).quad(0).corners.iter().all(|corner| corner.is_finite()));
}

#[test]
fn a_bad_word_gets_the_nearest_good_one() {
    let outcome = import("alphaMode = substract;");
    assert_eq!(outcome.error().help.as_deref(), Some("did you mean `subtract`?"));
}

#[test]
fn a_missing_semicolon_is_found_after_any_command_and_later_mistakes_are_too() {
    let outcome = import("imageFileName = dot.png\nmaxPartcles = 3\nemitSpeed = 4\ncolour = red;");
    let messages: Vec<_> = outcome.diagnostics.iter().map(ToString::to_string).collect();
    assert_eq!(
        messages,
        [
            "game/fx/main.txt:1:17: a `;` is missing before `maxPartcles`",
            "game/fx/main.txt:2:1: unknown command `maxPartcles`",
            "game/fx/main.txt:2:15: a `;` is missing before `emitSpeed`",
            "game/fx/main.txt:3:13: a `;` is missing before `colour`",
            "game/fx/main.txt:4:10: `red` is not a colour of eight hex digits",
        ]
    );
}

#[test]
fn sizes_are_limited() {
    let graph = format!("{ONE} scaleParam = 1{};", ", 2, 1".repeat(MAX_KEYS));
    let images = format!("imageFileName = {};", "a,".repeat(70_000));
    for text in [&graph, &images, "imageFileName = dot.png; maxParticles = 2000000000; pulse = 1;"] {
        assert_eq!(import(text).error().code, Code::OVER_LIMIT);
    }
    let (mut few_values, mut small_images) = (Limits::default(), Limits::default());
    (few_values.values, small_images.image_pixels) = (20, 200);
    for limits in [few_values, small_images] {
        assert_eq!(import_with(FULL, &files(), Choices::default(), limits).error().code, Code::OVER_LIMIT);
    }
}
