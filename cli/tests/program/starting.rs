//! What a newcomer runs first: `new` and `completions`.

use std::fs;

use crate::support::{EFFECT, Folder, Outcome, SAMPLES, lit_pixels};

#[test]
fn the_starter_is_the_gallerys_confetti_and_needs_no_other_file() {
    let folder = Folder::with("");
    let outcome = folder.expect(0, "new party.ember");
    assert_eq!(folder.names(), [EFFECT, "party.ember"]);
    let confetti = fs::read(format!("{SAMPLES}/native/confetti.ember")).unwrap();
    assert!(folder.read("party.ember") == confetti);

    let render = "render party.ember -o party.gif";
    assert!(outcome.stdout.contains(&format!("emberlane {render}\n")), "{}", outcome.stdout);
    assert_eq!(outcome.stdout.contains("emberlane play party.ember\n"), cfg!(feature = "viewer"));
    assert_eq!(folder.expect(0, "check --strict party.ember").stderr, "");
    folder.expect(0, "render party.ember -o party.png --size 96 --time 1.5");
    assert!(lit_pixels(&folder.picture("party.png")) > 200);
}

#[test]
fn another_start_brings_its_textures() {
    let folder = Folder::with("");
    folder.expect(0, "new camp.ember --from fire");
    assert_eq!(folder.names(), ["camp.ember", EFFECT, "textures"]);
    assert_eq!(folder.expect(0, "check --strict camp.ember").stderr, "");
}

#[test]
fn new_replaces_nothing_and_makes_only_ember_files() {
    let folder = Folder::with("");
    folder.write("mine.ember", "a day's work");
    for (status, file, cause) in [
        (1, "mine.ember", "mine.ember exists"),
        (1, "nowhere/a.ember", "cannot open nowhere/a.ember"),
        (2, "party", "must end in .ember"),
        (2, "a.ember --from fir", "fire"),
        (2, "party.emberc", "must end in .ember"),
    ] {
        let outcome = folder.expect(status, &format!("new {file}"));
        assert!(outcome.stderr.contains(cause) && outcome.stdout.is_empty(), "{outcome:?}");
    }
    assert_eq!(folder.names(), [EFFECT, "mine.ember"]);
    assert_eq!(folder.read("mine.ember"), b"a day's work");
}

#[test]
#[cfg(unix)]
fn the_commands_that_new_suggests_can_be_pasted() {
    let folder = Folder::with("");
    for (file, typed) in [("it's on.ember", r"'it'\''s on.ember'"), ("-a.ember", "./-a.ember")] {
        let outcome = Outcome::of(folder.command("new --").arg(file));
        assert!(outcome.stdout.ends_with(&format!("emberlane check {typed}\n")), "{outcome:?}");
    }
}

#[test]
fn each_shells_completions_know_the_commands_and_options() {
    let folder = Folder::with("");
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = folder.expect(0, &format!("completions {shell}")).stdout;
        for word in ["emberlane", "convert", "budget-ms", "emitter-velocity"] {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
    assert!(folder.expect(2, "completions dos").stderr.contains("powershell"));
}
