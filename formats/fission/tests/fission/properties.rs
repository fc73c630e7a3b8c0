//! What must hold for every file.

use emberlane::{Program, Spawn, World};
use emberlane_common::{Format, testing::Layout};
use emberlane_fission::Fission;
use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};

use crate::support::*;

/// Larger effects are compiled but not stepped, to keep the test quick.
const MOST_STEPPED: u32 = 20_000;

/// An effect compiles and steps to finite particles. Anything else has a located error.
fn assert_plays_or_fails(outcome: &Outcome) {
    assert!(outcome.diagnostics.iter().all(|diagnostic| diagnostic.position().is_some()));
    let Some(imported) = &outcome.value else {
        // Only the size of a sprite is left for the kernel to refuse.
        let message = &outcome.error().message;
        return assert!(!message.contains("can be simulated") || message.contains("look."), "{message}");
    };
    assert_eq!(imported.images.len(), imported.effect.textures.len());
    let program = Program::compile(&imported.effect).unwrap();
    if program.capacities().sum::<u32>() > MOST_STEPPED {
        return;
    }
    let mut world = World::new();
    world.spawn(&program, Spawn::default().seeded(1)).unwrap();
    for seconds in [0.016, 0.3, 1e5] {
        world.step(seconds);
        for one in world.view().items().flat_map(|item| item.particles()) {
            let numbers = [one.position.x, one.position.y, one.size, one.angle, one.color.element_sum()];
            assert!(numbers.iter().all(|number| number.is_finite()), "{one:?}");
        }
    }
}

fn number() -> impl Strategy<Value = String> {
    let edges = ["0", "1", "-1", "5e8", "-5e8", "1e6", "1e-3", "1e-9", "1e-40", "2147483647", "-0"];
    prop_oneof![
        5 => (0..40).prop_map(|number: i32| number.to_string()),
        2 => (-500..2000).prop_map(|number: i32| number.to_string()),
        2 => (-3.0..3.0).prop_map(|number: f64| number.to_string()),
        1 => select(edges.to_vec()).prop_map(str::to_owned),
    ]
}

fn command() -> impl Strategy<Value = String> {
    fn of(names: &'static str, values: impl Strategy<Value = String> + 'static) -> BoxedStrategy<String> {
        (words(names), values).prop_map(|(name, values)| format!("{name} = {values};\n")).boxed()
    }
    fn words(words: &'static str) -> impl Strategy<Value = String> {
        select(words.split(' ').collect::<Vec<_>>()).prop_map(str::to_owned)
    }
    fn ranged<S: Strategy<Value = String>>(
        values: impl Fn() -> S,
        clause: &str,
    ) -> impl Strategy<Value = String> {
        (values(), option::of(values())).prop_map(move |(values, range)| match range {
            Some(range) => format!("{values} {clause} = {range}"),
            None => values,
        })
    }
    fn graph(value: impl Strategy<Value = String>) -> impl Strategy<Value = String> {
        vec((value, number()), 2..5).prop_map(|legs| {
            let later =
                legs[1..].iter().map(|(value, time)| format!(", {value}, {}", time.trim_matches('-')));
            legs[0].0.clone() + &later.collect::<String>()
        })
    }
    let pair = || (number(), number()).prop_map(|(x, y)| format!("{x}, {y}"));
    let color = || any::<u32>().prop_map(|rgba| format!("{rgba:08x}"));
    let oscillation =
        (graph(number()), pair()).prop_map(|(graph, range)| format!("{graph}, rndRangeOT = {range}"));
    prop_oneof![
        6 => of("maxParticles emitSpeed emitterLifeMs particleLifeMs prerun collectable", number()),
        2 => of("pulse linkToEmitter", words("true false")),
        2 => of("imageFileName animFileName sfxFileName", words("dot.png dot.png,bar.png, gone.png")),
        1 => of("alphaMode", words("none normal add subtract")),
        1 => of("pivot velocityUV", pair()),
        2 => of("emitPosXY velocityXY velocityDeltaXY", ranged(pair, "rndRangeXY")),
        2 => of("scale scaleDelta scaleY scaleYDelta angle angleDelta", ranged(number, "rndRange")),
        1 => of("scaleParam scaleYParam angleParam", graph(number())),
        1 => of("oscillationX oscillationY", oscillation),
        1 => prop_oneof![of("colour", color()), of("colourGraph", graph(color()))],
    ]
}

fn file() -> impl Strategy<Value = String> {
    vec(command(), 0..10)
        .prop_map(|commands| format!("maxParticles = 6; emitSpeed = 30;\n{}", commands.concat()))
}

/// Commands with any spacing, comments, line ends and letter case, in any order. Only paths keep theirs.
fn scattered(commands: &[String], layout: &mut Layout) -> String {
    let mut commands = commands.to_vec();
    layout.0.shuffle(&mut commands);
    let mut text = String::new();
    for command in commands {
        let has_paths = command.contains("FileName");
        let command = command.replace(',', " , ").replace(';', " ;");
        let mut follows_word = false;
        for (index, token) in command.split_whitespace().enumerate() {
            let is_word = ![",", ";", "="].contains(&token);
            text += match layout.0.u8(..12) {
                // The commas of one path are a part of it.
                _ if has_paths && !command.starts_with("image") && index > 2 && token != ";" => "",
                0 => layout.pick(&["\n// scale = 2;\n", "\n\t# ;,=\n"]),
                1 => "\n",
                _ if is_word && follows_word => layout.pick(&[" ", "\t"]),
                _ => layout.blanks(),
            };
            text += &if has_paths && index > 0 { token.to_owned() } else { layout.any_case(token) };
            follows_word = is_word;
        }
    }
    layout.line_ends(&text)
}

#[test]
fn every_truncation_plays_or_gives_a_located_error() {
    let files = files();
    for length in 0..=FULL.len() {
        assert_plays_or_fails(&import_among(&FULL[..length], &files));
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 256,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_layout_gives_the_same_document(mut commands in vec(command(), 0..24), seed: u64) {
        // A repeated command overrides, so its order would matter.
        commands.retain(|command| parse(command).value.is_some());
        commands.sort();
        commands.dedup_by_key(|command| command.split(' ').next().map(str::to_owned));
        let text = scattered(&commands, &mut Layout::new(seed));
        prop_assert_eq!(parse(&text).value, Some(parse(&commands.concat()).value.unwrap()), "{}", text);
    }

    #[test]
    fn any_chain_of_files_plays_or_gives_a_located_error(texts in vec(file(), 1..4)) {
        let nesting = |index: usize| format!("{}particleFileName = {}.txt;", texts[index], index + 1);
        let files = (1..texts.len()).fold(files(), |files, index| files.with(&format!("{index}.txt"), nesting(index)));
        prop_assert!(Fission.matches_content(texts[0].as_bytes()));
        assert_plays_or_fails(&import_among(nesting(0), &files));
    }

    #[test]
    fn damage_plays_or_gives_a_located_error(
        edits in vec((any::<Index>(), prop_oneof![any::<u8>(), select(&b"=,;#/-.e \n9"[..])]), 1..4),
    ) {
        let mut bytes = FULL.as_bytes().to_vec();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        assert_plays_or_fails(&import(bytes));
    }

    #[test]
    fn any_text_plays_or_gives_a_located_error(text in "(scale|imageFileName|rndRange|//|[=,;#1 \n]|\\PC){0,24}") {
        Fission.matches_content(text.as_bytes());
        assert_plays_or_fails(&import(text));
    }
}
