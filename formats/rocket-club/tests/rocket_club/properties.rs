//! What must hold for every file.

use std::collections::BTreeMap;

use emberlane_common::testing::Layout;
use fastrand::Rng;

use crate::support::{FULL, import, marked_text, parse, start};

const EMITTER_KEYS: &str = "node movementMode spawnRate startRate posScale minPosX maxPosY minPosY velScale minVelY \
    maxVelY maxVelZ radiusScale minRadius maxRadius minCell maxCell name";
const STAGE_KEYS: &str = "lifeTime gravity startOpacity endOpacity startRadius endRadius deltaVelX deltaVelY \
    startCell endCell";
const TEXTURE_KEYS: &str = "name rows columns blendMode sort minCamDist wrapDist";
const VALUES: &str = "0 1 -1 2 3 0.5 -0.8 0.01 7 40 200 -30 1e-7 -1e-30 1e4 1e9 -1e9";

/// Whether it played.
fn plays_or_is_refused(bytes: &[u8]) -> bool {
    let outcome = import(bytes);
    assert!(outcome.diagnostics.iter().all(|found| found.span.is_none() || marked_text(found).is_some()));
    let Some(imported) = outcome.value else {
        outcome.error();
        return false;
    };
    for it in start(&imported.effect).at(0.2).particles() {
        let is_finite = it.position.is_finite() && it.velocity.is_finite() && it.color.is_finite();
        assert!(is_finite && it.size.is_finite(), "{it:?} from {}", String::from_utf8_lossy(bytes));
    }
    true
}

fn system(random: &mut Rng) -> String {
    let pick =
        |random: &mut Rng, words: &'static str| random.choice(words.split(' ').collect::<Vec<_>>()).unwrap();
    let keys = |random: &mut Rng, keys| -> String {
        (0..random.u32(..6)).map(|_| format!("{}={}\n", pick(random, keys), pick(random, VALUES))).collect()
    };
    let mut text = format!("[texture]\n{}", keys(random, TEXTURE_KEYS));
    let stages = random.u32(1..5);
    for index in 0..random.u32(1..4) {
        let (stage, cap, node) = (random.u32(..=stages), random.u32(..70), pick(random, "root camera hand"));
        text += &format!("[emitter{index}]\nspawnRate=300\nstage={stage}\nmaxParticles={cap}\nnode={node}\n");
        text += &keys(random, EMITTER_KEYS);
    }
    for number in 1..=stages {
        text += &format!("[stage{number}]\nlifeTime=0.05\ngravity=1\n{}", keys(random, STAGE_KEYS));
        for key in ["stageOnTimeOut", "stageOnCollision"].into_iter().take(random.usize(..3)) {
            text += &format!("{key}={}\n", random.u32(..=stages));
        }
    }
    text
}

/// The same file with any spacing, comments, line ends and letter case, and its sections and keys in any order.
fn scattered(text: &str, layout: &mut Layout) -> String {
    let mut sections: Vec<_> = text.split('[').skip(1).collect();
    layout.0.shuffle(&mut sections);
    let mut lines = Vec::new();
    for (name, body) in sections.iter().filter_map(|section| section.split_once(']')) {
        lines.push(format!("[{}{}{}]", layout.blanks(), layout.any_case(name), layout.blanks()));
        // Of a repeated key, the last counts.
        let entries: BTreeMap<_, _> = body.lines().filter_map(|line| line.split_once('=')).collect();
        let mut entries = Vec::from_iter(entries);
        layout.0.shuffle(&mut entries);
        for (key, value) in entries {
            let (key, quote) = (layout.any_case(key), layout.pick(&["", "", "\"", "'"]));
            lines.push(format!("{key}{}={}{quote}{value}{quote}", layout.blanks(), layout.blanks()));
        }
    }
    let dress = |line| {
        let before = layout.pick(&["", "", "\n", "; [stage9]\n", "# gravity = 5\n", "// a\n"]);
        let after = layout.pick(&["", "", ";stage=9", " # [x]", "\t// a = b"]);
        format!("{before}{}{line}{}{after}\n", layout.blanks(), layout.blanks())
    };
    let text: String = lines.into_iter().map(dress).collect();
    layout.line_ends(&text)
}

#[test]
fn any_layout_gives_the_same_document() {
    let (mut random, mut compared) = (Rng::with_seed(3), 0);
    let plan = "[General]\nname=Camp fire\nnumParticles=2\n[Mesh]\nsize=3\n\
        [Particle0]\nassetName=particle:a.ini\n[Particle1]\nassetName=particle:B b.ini\n";
    for seed in 0..300 {
        let text = if seed % 8 == 0 { plan.to_owned() } else { system(&mut random) };
        let Some(document) = parse(&text).value else { continue };
        let scattered = scattered(&text, &mut Layout::new(seed));
        assert_eq!(parse(&scattered).value, Some(document), "{scattered}");
        compared += 1;
    }
    assert!(compared > 200, "{compared}");
}

#[test]
fn random_systems_play_or_are_refused() {
    let mut random = Rng::with_seed(1);
    let played = (0..600).filter(|_| plays_or_is_refused(system(&mut random).as_bytes())).count();
    assert!((200..600).contains(&played), "{played}");
}

#[test]
fn damaged_files_play_or_are_refused() {
    let mut random = Rng::with_seed(2);
    let mut damaged = || {
        let mut bytes = system(&mut random).into_bytes();
        for _ in 0..random.u32(1..4) {
            let (place, any) = (random.usize(..bytes.len()), random.u8(..));
            bytes[place] = random.choice(*b"[]=;\n\"'0-. ").filter(|_| random.bool()).unwrap_or(any);
        }
        bytes
    };
    let played = (0..600).filter(|_| plays_or_is_refused(&damaged())).count();
    assert!((50..550).contains(&played), "{played}");
}

#[test]
fn every_truncation_plays_or_is_refused() {
    let played = (0..=FULL.len()).filter(|&length| plays_or_is_refused(&FULL.as_bytes()[..length])).count();
    assert!((1..FULL.len() / 2).contains(&played), "{played}");
}
