use emberlane_common::{Code, Format};
use emberlane_rocket_club::RocketClub;

use crate::support::{FULL, clean, import, ini, parse};

#[test]
fn absent_keys_and_counts_have_their_defaults() {
    let spelt_out = clean(
        "[General] numEmitters=1 numStages=1 \
         [texture] rows=1 columns=1 blendMode=0 sort=1 minCamDist=0 wrapDist=0 \
         [emitter0] node=root movementMode=0 stage=1 spawnRate=0 startRate=1 maxParticles=100 posScale=1 \
         minPosX=0 maxPosZ=0 velScale=1 minVelY=0 maxVelY=0 minRadius=1 maxRadius=1 radiusScale=1 minCell=0 maxCell=0 \
         [stage1] lifeTime=1 stageOnTimeOut=0 gravity=0 startOpacity=1 endOpacity=1 startRadius=1 endRadius=1 deltaVelY=1",
    );
    assert_eq!(clean("[emitter0] [stage1]"), spelt_out);
}

#[test]
fn harmless_ways_of_writing_a_file_give_the_same_effect() {
    const PLAIN: &str = "[texture]\nsort=0\n[emitter0]\nspawnRate=25\n[stage1]\ngravity=0.5\n";
    let utf16: Vec<u8> = format!("\u{feff}{PLAIN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        PLAIN.to_uppercase(),
        PLAIN.replace('\n', "\r\n"),
        PLAIN.replace('\n', " ; note = [1]\n\n# one\n\t// two\n\u{feff}"),
        PLAIN.replace('\n', " # note\n"),
        PLAIN.replace('=', " \t= ").replace('[', "  [ "),
        "[stage1]\ngravity=+.5f\n[emitter0]\nspawnRate=\"2.5e1\"\n[texture]\nsort=False".into(),
    ];
    let expected = import(PLAIN).clean();
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert!(RocketClub.matches_content(&bytes));
        assert_eq!(import(bytes).clean(), expected);
    }
}

#[test]
fn oddities_warn_at_their_place_and_act_as_stated() {
    for (words, code, marked, meant) in [
        ("gravity=1 GRAVITY=2", Code::DUPLICATE_KEY, "GRAVITY", "gravity=2"),
        ("gravity=1 [Stage1] lifeTime=3", Code::DUPLICATE_KEY, "Stage1", "gravity=1 lifeTime=3"),
        ("gravity:1", Code::SYNTAX, "gravity:1", ""),
        ("lifeTime=", Code::REPAIRED, "", ""),
        ("lifeTime=1e-8", Code::REPAIRED, "1e-8", "lifeTime=1e-6"),
        ("[stage2] gravity=1 [General] numStages=1", Code::NO_EFFECT, "stage2", ""),
        ("[stage2] gravity=1", Code::NO_EFFECT, "stage2", ""),
        ("[stage0]", Code::NO_EFFECT, "stage0", ""),
        ("deltaVelY=-1", Code::NO_EFFECT, "-1", ""),
        ("lifeTime=0 stageOnTimeOut=1", Code::NO_EFFECT, "1", "lifeTime=0"),
        ("lifeTime=0 endOpacity=0.5", Code::NO_EFFECT, "0.5", "lifeTime=0"),
        ("[texture]rows=2", Code::NO_EFFECT, "rows=2", ""),
        ("[texture] rows=0", Code::REPAIRED, "0", ""),
        ("[texture] rows=2.5", Code::REPAIRED, "2.5", "[texture] rows=2"),
        ("[texture] wrapDist=-3", Code::REPAIRED, "-3", ""),
        ("[texture] blendMode=2", Code::UNKNOWN_VALUE, "2", ""),
        ("startCell=9 [texture] rows=4", Code::REPAIRED, "9", "startCell=3 [texture] rows=4"),
    ] {
        let effect =
            import(ini(&format!("[emitter0] [stage1] {words}"))).with_warnings(&[(code, marked)]).effect;
        assert_eq!(effect, clean(&format!("[emitter0] [stage1] {meant}")), "{words}");
    }
}

#[test]
fn a_misspelt_key_or_section_gets_its_line_and_the_nearest_real_one() {
    let outcome = import(ini("Title [emitter0] spwanRate=3 [stage1] lifeTme=2 [textrue] [emiter1]"));
    let found: Vec<_> =
        outcome.diagnostics.iter().map(|it| (it.position().unwrap().line, it.help.clone())).collect();
    let meant = |word: &str| Some(format!("did you mean `{word}`?"));
    assert_eq!(
        found,
        [
            (1, None),
            (3, meant("spawnRate")),
            (5, meant("lifeTime")),
            (6, meant("texture")),
            (7, meant("emitter1"))
        ]
    );
    assert!(outcome.value.is_some());
}

#[test]
fn particle_files_are_told_from_other_ini_files_even_with_mistakes() {
    for words in [
        "[General] numEmitters=x",
        "[general] name=Cart NumParticles=1",
        "[Particle0] assetName=particle:a.ini",
        "A title [emitter0] spawnRate=3",
        "[emitter0 rate:3 [stage1]",
    ] {
        assert!(RocketClub.matches_content(ini(words).as_bytes()), "{words}");
    }
    for words in [
        "",
        "[General] name=Cart numStages=3 [Stage1] name=Forest gravity=1",
        "[texture] name=a.png rows=2",
        "[Settings] maxParticles=100 numEmitters=2",
        "Prose about a file: [General] numEmitters=1",
    ] {
        assert!(!RocketClub.matches_content(ini(words).as_bytes()), "{words}");
    }
    assert!(RocketClub.matches_content(FULL.as_bytes()));
}

#[test]
fn a_second_key_on_the_line_of_a_name_warns() {
    for key in ["name", "node"] {
        let outcome = parse(&format!("[emitter0]\n{key} = jet spawnRate = 5\n[stage1]"));
        outcome.with_warnings(&[(Code::LOOSE_SYNTAX, "jet spawnRate = 5")]);
    }
}
