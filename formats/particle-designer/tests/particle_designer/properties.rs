//! What must hold for every file.

use emberlane::glam::Affine3A;
use emberlane_common::testing::{Layout, is_finite, marked_text};
use emberlane_particle_designer::{Document, document::Engine};
use fastrand::Rng;

use crate::support::*;

/// Those that both engines know.
const KEYS: &str = "duration particleLifespan particleLifespanVariance sourcePositionx sourcePositionVariancey angle \
    angleVariance startParticleSize startParticleSizeVariance finishParticleSize finishParticleSizeVariance \
    startColorRed startColorAlpha startColorVarianceRed startColorVarianceAlpha finishColorBlue finishColorAlpha \
    finishColorVarianceGreen rotationStart rotationStartVariance rotationEnd rotationEndVariance speed speedVariance \
    gravityx gravityy radialAcceleration radialAccelVariance tangentialAcceleration tangentialAccelVariance maxRadius \
    maxRadiusVariance minRadius minRadiusVariance rotatePerSecond rotatePerSecondVariance";
const VALUES: [&str; 14] =
    ["0", "1", "-1", "2", "0.5", "-0.8", "0.01", "40", "360", "-300", "1e-7", "-1e-30", "1e4", "4e8"];
const FACTORS: [u32; 11] = [0, 1, 768, 769, 770, 771, 772, 773, 774, 775, 776];

fn words(random: &mut Rng) -> String {
    let (count, mode) = (random.u32(..70), random.u32(..2));
    let [source, target] = [(); 2].map(|()| random.choice(FACTORS).unwrap());
    let mut words = format!(
        "maxParticles={count} emitterType={mode} blendFuncSource={source} blendFuncDestination={target}"
    );
    for key in KEYS.split_whitespace() {
        if random.bool() {
            words += &format!(" {key}={}", random.choice(VALUES).unwrap());
        }
    }
    words
}

/// Whether it played.
fn plays_or_is_refused(bytes: &[u8]) -> bool {
    let outcome = import(bytes);
    assert!(
        outcome.diagnostics.iter().all(|found| found.file.text().is_none() || marked_text(found).is_some())
    );
    let Some(imported) = outcome.value else {
        outcome.error();
        return false;
    };
    assert!(
        is_finite(&start(&imported.effect, Affine3A::IDENTITY).at(0.1).world),
        "{}",
        bytes.escape_ascii()
    );
    true
}

/// The same XML with any spacing, comments, quotes, line ends, encoding and letter case of its keys.
fn scattered(text: &str, layout: &mut Layout) -> Vec<u8> {
    let mut text = text.to_owned();
    for key in ["maxParticles", "Variance", "particleLifespan", "Color", "red", "value"] {
        text = text.replace(key, &layout.any_case(key));
    }
    let line = |line: &str| {
        let before = if line.starts_with("<?") {
            layout.pick(&["", "\n", "<!-- A licence. -->\n"])
        } else {
            layout.pick(&["", "", "\n", "<!-- <key>a</key> -->"])
        };
        format!("{before}{}{}\n", layout.blanks(), line.replace('"', layout.pick(&["\"", "'"])))
    };
    let text = String::from_iter(text.lines().map(line));
    let text = layout.line_ends(&text);
    match layout.0.u8(..3) {
        0 => text.into(),
        1 => format!("\u{feff}{text}").into(),
        _ => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    }
}

#[test]
fn every_syntax_and_layout_gives_the_same_document() {
    let mut random = Rng::with_seed(1);
    for seed in 0..150 {
        let (words, layout) = (words(&mut random), &mut Layout::new(seed));
        let expected = parse(plist(&words)).clean();
        assert_eq!(parse(binary(&words)).clean(), expected, "{words}");
        assert_eq!(parse(scattered(&plist(&words), layout)).clean(), expected, "{words}");
        let mut starling: Document = parse(scattered(&pex(&words), layout)).clean();
        assert_eq!(starling.engine, Engine::Starling);
        starling.engine = Engine::Cocos;
        assert_eq!(starling, expected, "{words}");
    }
}

#[test]
fn any_numbers_within_the_limits_play() {
    let mut random = Rng::with_seed(2);
    for _ in 0..150 {
        let words = words(&mut random);
        let [flip, kind, aims] = [["1", "-1"], ["0", "2"], ["0", "1"]].map(|it| random.choice(it).unwrap());
        let cocos = plist(&format!("{words} yCoordFlipped={flip} positionType={kind} rotationIsDir={aims}"));
        assert!(
            plays_or_is_refused(cocos.as_bytes()) && plays_or_is_refused(pex(&words).as_bytes()),
            "{words}"
        );
    }
}

#[test]
fn damaged_files_play_or_are_refused() {
    let (mut random, mut played) = (Rng::with_seed(3), 0);
    for number in 0..600 {
        let words = words(&mut random);
        let mut bytes = [plist(&words).into(), pex(&words).into(), binary(&words)][number % 3].clone();
        let (place, any) = (random.usize(..bytes.len()), random.u8(..));
        bytes[place] = random.choice(*b"<>/&\"=0-.e \n").filter(|_| random.bool()).unwrap_or(any);
        played += usize::from(plays_or_is_refused(&bytes));
    }
    assert!((100..500).contains(&played), "{played}");
}

#[test]
fn every_truncation_is_refused() {
    let words = format!("speed=5 gravityx=2 configName=é {}", embedding(&gzip(&tiff(PIXEL, &[]))));
    for file in [plist(&words).trim_end().into(), pex(&words).trim_end().into(), binary(&words)] {
        assert!(plays_or_is_refused(&file));
        (0..file.len()).for_each(|length| assert!(!plays_or_is_refused(&file[..length]), "{length}"));
    }
}

#[test]
fn every_truncation_of_an_embedded_image_gives_a_warning_or_the_image() {
    let image = tiff(PIXEL, &[]);
    for whole in [gzip(&image), image, png(1, 1, |_, _| PIXEL)] {
        for length in 1..=whole.len() {
            let outcome = import(plist(&format!("textureFileName= {}", embedding(&whole[..length]))));
            assert_eq!(outcome.diagnostics.is_empty(), outcome.value.unwrap().images[0].pixels == PIXEL);
            assert!(length < whole.len() || outcome.diagnostics.is_empty());
        }
    }
}
