use emberlane_common::{Code, MemorySource};

use crate::support::{import, import_with, ini, marked_text};

#[test]
fn an_error_has_its_code_place_and_cause() {
    for (words, code, marked, cause) in [
        ("[General] numStages=2", Code::MISSING_KEY, "2", "no `[stage2]`"),
        ("[emitter2]", Code::MISSING_KEY, "emitter2", "no `[emitter1]`"),
        ("[General] numEmitters=17", Code::OUT_OF_RANGE, "17", "from 1 to 16"),
        ("[General] numStages=0", Code::OUT_OF_RANGE, "0", "from 1 to 16"),
        ("stage=2", Code::OUT_OF_RANGE, "2", "`stage` is 2"),
        ("[stage2] stageOnTimeOut=3", Code::OUT_OF_RANGE, "3", "`stageOnTimeOut` is 3"),
        ("[stage2] stageOnCollision=-1", Code::OUT_OF_RANGE, "-1", "`stageOnCollision` is -1"),
        ("spawnRate=1,5", Code::WRONG_TYPE, "1,5", "not a number"),
        ("spawnRate=NaN", Code::WRONG_TYPE, "NaN", "not a number"),
        ("spawnRate=inff", Code::WRONG_TYPE, "inff", "not a number"),
        ("spawnRate=1e999", Code::OUT_OF_RANGE, "1e999", "limit"),
        ("posScale=1e6 maxPosY=1e5", Code::OUT_OF_RANGE, "1e5", "`maxPosY` comes to 1e11"),
        ("maxParticles=1e9", Code::OVER_LIMIT, "1e9", "limit"),
        ("maxParticles=16777216 [emitter1] maxParticles=16000000", Code::OVER_LIMIT, "16000000", "MiB"),
        ("[texture] rows=300 columns=400", Code::OVER_LIMIT, "400", "120000 cells"),
        ("[texture", Code::SYNTAX, "texture", "`]`"),
    ] {
        let outcome = import(ini(&format!("[stage1] [emitter0] {words}")));
        let error = outcome.error();
        assert_eq!((error.code, marked_text(error)), (code, Some(marked)), "{words}");
        assert!(error.message.contains(cause), "{words}: {error}");
    }
}

#[test]
fn a_file_without_emitters_or_stages_says_what_it_lacks() {
    assert!(import("[stage1]").error().message.contains("no `[emitter0]`"));
    assert!(import("[emitter0]").error().message.contains("no `[stage1]`"));
    for text in ["", "[Desktop]\nicon=1"] {
        assert_eq!(import(text).error().code, Code::UNKNOWN_FORMAT);
    }
}

#[test]
fn all_errors_are_found_in_one_pass() {
    let outcome = import(ini("[emitter0] stage=4 minPosX=a [stage1] gravity=b"));
    assert_eq!(
        outcome.found(),
        [(Code::OUT_OF_RANGE, "4"), (Code::WRONG_TYPE, "a"), (Code::WRONG_TYPE, "b")]
    );
}

#[test]
fn a_file_of_too_many_lines_is_refused_at_the_first_too_many() {
    let text = ini("[emitter0] [stage1] a=1 b=2");
    let outcome = import_with(text, &MemorySource::default(), |context| context.limits.values = 3);
    assert_eq!((outcome.error().code, outcome.error().position().unwrap().line), (Code::OVER_LIMIT, 4));
}

#[test]
fn a_plan_cannot_multiply_systems_past_the_limits() {
    let plan: String =
        (0..64).map(|index| format!("[Particle{index}]\nassetName=particle:a.ini\n")).collect();
    let emitters = (0..16).map(|index| format!("[emitter{index}]\n"));
    let stages = (1..=16).map(|number| format!("[stage{number}]\nstageOnTimeOut={}\n", number % 16 + 1));
    for system in [emitters.chain(stages).collect(), ini("[emitter0] maxParticles=1000000 [stage1]")] {
        let outcome = import_with(&plan, &MemorySource::default().with("game/fx/a.ini", system), |_| {});
        assert_eq!(outcome.error().code, Code::OVER_LIMIT);
    }
}
