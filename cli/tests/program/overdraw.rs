//! Heavy overdraw gives a picture for a bounded amount of work, or a refusal.

use crate::support::Folder;

fn heap(rate: u32, blend: &str) -> Folder {
    let folder = Folder::with("");
    let rows = format!(
        "emitters = [{{ rate = {rate}, speed = 0.1 }}]\npools = [{{ draw.material.blend = '{blend}' }}]"
    );
    folder.write("a.ember", format!("version = 1\n{rows}"));
    folder
}

#[test]
fn a_heap_of_solid_squares_is_drawn_in_full() {
    let outcome = heap(2000, "alpha").expect(0, "render a.ember -o a.gif");
    assert!(outcome.stdout.contains("60 frames of 512x512") && outcome.stderr.is_empty(), "{outcome:?}");
}

#[test]
fn what_the_flags_make_too_costly_is_refused_with_the_flags_to_lower() {
    let folder = heap(2000, "additive");
    for (flags, cure) in [
        ("a.png --time 1 --size 4096", "lower --size or"),
        ("a.png --time 1 --size 1024 --supersample 4", "--supersample"),
        ("a.png --sheet 16 --size 1024", "--sheet"),
        ("a.gif --size 512", "--duration, --fps"),
        ("a.gif --duration 30", "--duration, --fps"),
    ] {
        let stderr = folder.expect(1, &format!("render a.ember --background black -o {flags}")).stderr;
        assert!(stderr.contains("too much to draw") && stderr.contains(cure), "{flags}: {stderr}");
    }
    assert_eq!(folder.names().len(), 2);
}
