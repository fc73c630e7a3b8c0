use emberlane::effect::Expr;
use emberlane_common::{Code, MemorySource, testing};

use crate::support::{LOCATION, Outcome, import_with, ini};

const TEXTURED: &str = "[texture] name=00000007.puff.png columns=2 [emitter0] [stage1]";
const PLAN: &str = "[General] name=Cart numParticles=2 wheels=4 ... [Body] mass=heavy mass=2 [broken \
    [Particle0] assetName=particle:00000007.a.ini [Particle1] assetName=PARTICLE:00000007.b.ini";

fn png(pixels: &[[u8; 4]]) -> Vec<u8> {
    testing::png(pixels.len() as u32, 1, |x, _| pixels[x as usize])
}

fn among(words: &str, files: &MemorySource) -> Outcome {
    import_with(ini(words), files, |_| {})
}

#[test]
fn an_image_is_sought_in_its_authors_folder_and_then_near_the_file() {
    let mut files = MemorySource::default();
    // Each is preferred to those before it.
    for folder in ["game/Textures", "game/fx", "00000007/Textures", "game/ASSETS/00000007/textures"] {
        let path = format!("{folder}/00000007.Puff.png");
        files = files.with(&path, png(&[[9; 4]]));
        let imported = among(TEXTURED, &files).clean();
        assert_eq!((&imported.effect.textures[0].name, &imported.images[0].pixels), (&path, &vec![9; 4]));
    }
}

#[test]
fn dots_stand_in_for_a_missing_or_damaged_image() {
    let damaged = MemorySource::default().with("game/fx/00000007.puff.png", "not a picture");
    for (files, code) in [(MemorySource::default(), Code::MISSING_ASSET), (damaged, Code::DAMAGED_ASSET)] {
        let image = among(TEXTURED, &files).with_warnings(&[(code, "00000007.puff.png")]).images.remove(0);
        let alpha = |x: usize| image.pixels[(32 * 128 + x) * 4 + 3];
        assert_eq!((image.width, [0, 32, 64, 96].map(alpha)), (128, [0, 255, 0, 255]));
    }
}

#[test]
fn brightness_becomes_alpha_on_request_and_only_where_there_is_none() {
    let alphas = |pixels: &[[u8; 4]]| {
        let files = MemorySource::default().with("game/fx/00000007.puff.png", png(pixels));
        let outcome =
            import_with(ini(TEXTURED), &files, |context| context.choices.brightness_as_alpha = true);
        let image = outcome.clean().images.remove(0);
        image.pixels.chunks(4).map(|pixel| pixel[3]).collect::<Vec<_>>()
    };
    assert_eq!(alphas(&[[0, 0, 0, 255], [255; 4], [90, 90, 90, 255], [255, 0, 0, 255]]), [0, 255, 90, 54]);
    assert_eq!(alphas(&[[0, 0, 0, 255], [255, 255, 255, 7]]), [255, 7]);
}

#[test]
fn an_image_without_alpha_gets_the_suggestion() {
    let outcome =
        among(TEXTURED, &MemorySource::default().with("game/fx/00000007.puff.png", png(&[[255; 4]])));
    assert!(outcome.diagnostics[0].help.as_ref().unwrap().contains("--brightness-as-alpha"));
    outcome.with_warnings(&[(Code::new("no-alpha"), "00000007.puff.png")]);
}

#[test]
fn a_plan_plays_all_its_systems_and_says_nothing_of_its_other_sections() {
    let files = MemorySource::default()
        .with("game/assets/00000007/Particle/00000007.a.ini", ini(TEXTURED))
        .with(
            "game/assets/00000007/Particle/00000007.b.ini",
            ini(&format!("{TEXTURED} stageOnTimeOut=2 [stage2]")),
        )
        .with("game/assets/00000007/Textures/00000007.puff.png", png(&[[9; 4]]));
    let effect = among(PLAN, &files).clean().effect;
    let families: Vec<_> = effect.pools.iter().map(|pool| pool.family.unwrap()).collect();
    assert_eq!((effect.name.as_str(), families, effect.textures.len()), ("Cart", vec![0, 1, 1], 1));
    assert_eq!((effect.links[0].pool, effect.emitters[1].pool), (1, 1));
    assert_eq!(effect.parameter("particle1.emitter0.rate"), Some(1));
}

#[test]
fn a_plans_missing_system_warns_and_a_bad_one_fails_at_its_own_line() {
    let files = MemorySource::default().with("game/fx/00000007.a.ini", "[emitter0]\n[stage1]");
    let imported = among(PLAN, &files).with_warnings(&[(Code::MISSING_ASSET, "PARTICLE:00000007.b.ini")]);
    assert_eq!(imported.effect.pools.len(), 1);
    let outcome = among(PLAN, &files.with("game/fx/00000007.b.ini", "[emitter0]\nstage=2\n[stage1]"));
    assert!(outcome.error().to_string().starts_with("game/fx/00000007.b.ini:2:7"));
}

#[test]
fn a_plan_that_plays_itself_names_the_chain() {
    let words = "[Particle0] assetName=particle:main.ini";
    let outcome = among(words, &MemorySource::default().with(LOCATION, ini(words)));
    assert!(outcome.error().message.ends_with("`main.ini` -> `main.ini`"));
}

#[test]
fn a_plan_needs_each_declared_system_with_a_name() {
    let no_files = MemorySource::default();
    assert!(among("[General] numParticles=1", &no_files).error().message.contains("no `[Particle0]`"));
    let outcome = among("[General] numParticles=1 [Particle0] asetName=particle:a.ini", &no_files);
    assert_eq!(outcome.found(), [(Code::MISSING_KEY, "Particle0"), (Code::UNKNOWN_KEY, "asetName")]);
}

#[test]
fn a_system_that_a_plan_plays_twice_warns_once() {
    let system = ini("[texture] name=gone.png [emitter0] maxCell=3 [stage1]");
    let files = MemorySource::default().with("game/fx/a.ini", system);
    let outcome = among("[Particle0] assetName=particle:a.ini [Particle1] assetName=particle:A.INI", &files);
    let imported = outcome.with_warnings(&[(Code::MISSING_ASSET, "gone.png"), (Code::REPAIRED, "3")]);
    assert_eq!(imported.effect.emitters.len(), 2);
}

#[test]
fn emitter_sections_make_a_particle_file_unless_it_has_both_marks_of_a_plan() {
    let files = MemorySource::default().with("game/fx/a.ini", ini("[emitter0] spawnRate=7 [stage1]"));
    let words = "[General] numParticles=1 [emitter0] spawnRate=2";
    let plan = among(&format!("{words} [stage1] [Particle0] assetName=particle:a.ini"), &files);
    assert_eq!(plan.clean().effect.emitters[0].rate, Expr::from(7.0) * Expr::parameter(0));
    let system = among(&format!("{words} [stage1]"), &files);
    assert_eq!(
        system.with_warnings(&[(Code::UNKNOWN_KEY, "numParticles")]).effect.emitters[0].rate,
        Expr::from(2.0) * Expr::parameter(0)
    );
    assert!(among(words, &files).error().message.contains("no `[stage1]`"));
}
