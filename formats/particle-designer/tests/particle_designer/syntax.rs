//! Keys, numbers, and telling an effect from other files.

use emberlane_common::{Code, Format, testing::marked_text};
use emberlane_particle_designer::{ParticleDesigner, document::Mode};

use crate::support::*;

const SHEET: &str = "<?xml version=\"1.0\"?>\n<plist version=\"1.0\"><dict>\n<key>frames</key><dict>\
    <key>a.png</key><dict><key>frame</key><string>{{0,0},{8,8}}</string></dict></dict>\n\
    <key>metadata</key><dict><key>textureFileName</key><string>sheet.png</string></dict></dict></plist>";

fn with_angle(element: &str) -> String {
    plist("angle=7").replace("<real>7</real>", element)
}

#[test]
fn any_scalar_serves_as_a_number() {
    for (element, number) in [
        ("<real>90.09999847412109</real>", 90.1),
        ("<integer>-12</integer>", -12.0),
        ("<integer>693.34</integer>", 693.34),
        ("<string>\n +1.5E2 </string>", 150.0),
        ("<real><![CDATA[4]]><!-- four -->&#50;</real>", 42.0),
        ("<true/>", 1.0),
        ("<false/>", 0.0),
    ] {
        assert_eq!(*parse(with_angle(element)).clean().angle.value, number, "{element}");
    }
    let list = [("maxParticles", plist::Value::from(5)), ("angle", true.into()), ("duration", "0.5".into())];
    let document = parse(binary_of(plist::Dictionary::from_iter(list))).clean();
    assert_eq!(
        [document.max_particles, document.angle.value, document.duration].map(|it| *it),
        [5.0, 1.0, 0.5]
    );
}

#[test]
fn text_reads_as_its_leading_number_with_a_warning() {
    for (text, number) in [("12px", 12.0), ("__angle__", 0.0), ("1.5e", 1.5), ("-2.5.1", -2.5), ("3,5", 3.0)]
    {
        let outcome = parse(with_angle(&format!("<real>{text}</real>")));
        assert_eq!(
            outcome.diagnostics[0].help.as_ref().is_some_and(|it| it.contains("comma")),
            text.contains(',')
        );
        assert_eq!(*outcome.with_warnings(&[(Code::REPAIRED, text)]).angle.value, number);
    }
    assert_eq!(*parse(with_angle("<dict/>")).with_warnings(&[(Code::WRONG_TYPE, "dict")]).angle.value, 0.0);
}

#[test]
fn the_other_modes_keys_and_the_editors_own_are_not_looked_at() {
    let own = "configName=a absolutePosition=b blendAdditive=c metaData=d";
    for file in [plist, pex] {
        parse(file(&format!("{own} maxRadius=__maxRadius__ rotatePerSecond=nan"))).clean();
        parse(file("emitterType=1 speed=fast gravityx=inf sourcePositionVariancey=x")).clean();
        parse(file("emitterType=1 maxRadius=__maxRadius__"))
            .with_warnings(&[(Code::REPAIRED, "__maxRadius__")]);
    }
}

#[test]
fn a_number_that_cannot_be_played_is_an_error_at_its_place() {
    for (word, code) in [
        ("speed=nan", Code::OUT_OF_RANGE),
        ("gravityy=-inf", Code::OUT_OF_RANGE),
        ("angle=1e999", Code::OUT_OF_RANGE),
        ("speedVariance=2e9", Code::OUT_OF_RANGE),
        ("rotationEnd=1e300", Code::OUT_OF_RANGE),
        ("maxParticles=1e8", Code::OVER_LIMIT),
        ("emitterType=2", Code::UNKNOWN_VALUE),
    ] {
        let (outcome, (key, value)) = (import(plist(word)), word.split_once('=').unwrap());
        assert_eq!(outcome.found(), [(code, value)]);
        assert!(outcome.error().message.contains(key));
        let bytes = binary(word);
        assert_eq!(&bytes[import(&bytes).error().span.unwrap().range()], key.as_bytes());
    }
}

#[test]
fn whole_numbers_are_cut_off_and_odd_choices_are_repaired() {
    assert!(matches!(parse(plist("emitterType=1.9")).clean().mode, Mode::Radius(_)));
    assert!(!parse(plist("yCoordFlipped=0")).with_warnings(&[(Code::REPAIRED, "0")]).is_flipped);
    assert!(!parse(plist("positionType=3")).with_warnings(&[(Code::REPAIRED, "3")]).is_grouped);
}

#[test]
fn an_unknown_key_gets_one_warning_and_a_guess() {
    let outcome = parse(plist("sped=5"));
    assert_eq!(outcome.diagnostics[0].help.as_deref(), Some("did you mean `speed`?"));
    let fork =
        "<tinted value=\"1\"/><animation><loops value=\"1\"/></animation><wind x=\"1\" y=\"2\"/></particleE";
    let expected = ["tinted", "animation", "wind"].map(|key| (Code::UNKNOWN_KEY, key));
    parse(pex("").replace("</particleE", fork)).with_warnings(&expected);
}

#[test]
fn of_a_repeated_key_the_last_counts() {
    let outcome = parse(pex("FinishParticleSizeVariance=3 finishParticleSizeVariance=5"));
    let document = outcome.with_warnings(&[(Code::DUPLICATE_KEY, "FinishParticleSizeVariance")]);
    assert_eq!(*document.size.finish.variance, 5.0);
    parse(pex("FinishParticleSizeVariance=5 finishParticleSizeVariance=5")).clean();
}

#[test]
fn broken_xml_is_an_error_on_its_line() {
    for (text, line, cause) in [
        ("\n\n<plist><dict>\n<key>é</key><real>1</rael>\n</dict></plist>", 4, "rael"),
        ("<plist><dict>\n<key>angle</key>\n<key>speed</key><real>1</real></dict></plist>", 2, "no value"),
        ("<plist><dict>\n\n<real>1</real></dict></plist>", 3, "no `key`"),
        ("<particleEmitterConfig>\n<speed value=\"1\"/>\n", 2, "never closed"),
        ("<svg/>", 1, "`svg`"),
        ("{ maxParticles = 5; }", 1, "XML"),
    ] {
        let outcome = parse(text);
        let error = outcome.error();
        assert!(error.position().unwrap().line == line && error.message.contains(cause), "{error}");
    }
}

#[test]
fn a_sprite_sheet_is_no_effect_and_is_told_so() {
    let binary_sheet = binary_of(plist::Value::from_reader_xml(SHEET.as_bytes()).unwrap());
    for sheet in [SHEET.as_bytes(), &binary_sheet] {
        assert!(!ParticleDesigner.matches_content(sheet));
        assert!(import(sheet).error().message.contains("sprite sheet"));
    }
    assert_eq!(marked_text(import(SHEET).error()), Some("plist"));
}

#[test]
fn an_effect_is_known_by_its_content_even_if_it_is_cut_short() {
    let (text, list) = (plist(""), binary(""));
    let late = plist(&format!("Aaa={}", "A".repeat(300_000))).replace("Aaa", "textureImageData");
    for effect in
        [text.as_bytes(), &text.as_bytes()[..text.len() - 30], pex("").as_bytes(), &list, late.as_bytes()]
    {
        assert!(ParticleDesigner.matches_content(effect));
    }
    let nested = SHEET.replace("<key>frame<", "<key>maxParticles<");
    for other in
        [&nested, "<html/>", "maxParticles = 5;", &format!("// {text}"), "<plist><array/></plist>", ""]
    {
        assert!(!ParticleDesigner.matches_content(other.as_bytes()), "{other}");
    }
}
