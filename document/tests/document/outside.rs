//! Changes that another program makes are merged or asked about, and never lost.

use std::fs;

use emberlane_document::{Keep, Outside};

use crate::support::Open;

const TEXT: &str = "\n[[pools]]\nname = \"a\"\nlife = 2\ndrag = 1\nlook = { size = 1, alpha = 1 }\n\n[[pools]]\nname = \"b\"\n";

#[test]
fn a_document_without_changes_follows_the_file() {
    let mut open = Open::with(TEXT);
    open.change_outside("life = 2", "life = 3");
    assert_eq!(open.poll_twice(), Outside::Reloaded);
    assert!(open.text() == open.on_disk() && !open.is_modified());
    assert!(open.undo() && open.rest() == TEXT && open.is_modified());
}

#[test]
fn a_save_that_is_half_done_is_not_taken_in() {
    let mut open = Open::with(TEXT);
    for (text, outcome) in
        [("", Outside::Unchanged), ("version = 2", Outside::Unchanged), ("version = 2", Outside::Reloaded)]
    {
        fs::write(open.file(), text).unwrap();
        assert_eq!(open.poll().unwrap(), outcome);
    }
}

#[test]
fn changes_to_different_values_are_merged_however_near_they_are() {
    let cases = [
        ("pools.0.life", "drag = 1", "drag = 5 # more", "life = 9\ndrag = 5 # more\n"),
        ("pools.0.look.size", "alpha = 1", "alpha = 0.50", "look = { size = 9, alpha = 0.50 }"),
        ("pools.1.life", "name = \"b\"\n", "name = \"b\"\ndrag = 2\n", "name = \"b\"\nlife = 9\ndrag = 2\n"),
        (
            "pools.0.life",
            "name = \"a\"\n",
            "name = \"new\"\n\n[[pools]]\nname = \"a\"\n",
            "name = \"a\"\nlife = 9\n",
        ),
    ];
    for (path, old, new, merged) in cases {
        for polls in [true, false] {
            let mut open = Open::with(TEXT);
            open.put(path, "9");
            open.change_outside(old, new);
            assert!(!polls || open.poll_twice() == Outside::Merged);
            open.save().unwrap();
            assert!(open.on_disk().contains(merged), "{}", open.on_disk());
        }
    }
}

#[test]
fn rows_that_both_sides_add_are_kept() {
    let mut open = Open::with(TEXT);
    open.add("pools").unwrap();
    open.change_outside("name = \"b\"\n", "name = \"b\"\n\n# Theirs.\n[[pools]]\nname = \"c\"\n");
    open.save().unwrap();
    assert_eq!(
        Vec::from_iter(open.rows("pools").into_iter().map(|row| row.name)),
        ["a", "b", "c", "particles"]
    );
    assert!(open.on_disk().contains("# Theirs.\n[[pools]]\nname = \"c\""));
}

#[test]
fn a_clash_stops_the_save_until_a_side_is_chosen() {
    for (keep, kept, other) in [(Keep::Mine, "life = 9", "life = 3"), (Keep::Theirs, "life = 3", "life = 9")]
    {
        let mut open = Open::with(TEXT);
        open.put("pools.0.life", "9");
        open.put("speed", "2");
        open.change_outside("life = 2\ndrag = 1", "life = 3\ndrag = 4");
        let (mine, theirs) = (open.text().to_owned(), open.on_disk());
        assert!(open.save().is_err() && open.save().is_err() && open.on_disk() == theirs);
        assert_eq!(open.conflict().unwrap().places, ["pools.a.life: 9 here, 3 in the file"]);
        assert_eq!(open.poll_twice(), Outside::Unchanged);

        open.resolve(keep);
        open.save().unwrap();
        assert!([kept, "speed = 2", "drag = 4"].iter().all(|line| open.on_disk().contains(line)));
        assert!(open.undo() && open.text().contains(other) && open.undo() && open.text() == mine);
    }
}

#[test]
fn what_cannot_be_merged_is_a_clash() {
    type Edit<'a> = &'a dyn Fn(&mut Open);
    let cases: [(Edit<'_>, _, _); 4] = [
        (&|open| open.delete(&"pools.0".into()).unwrap(), "life = 2", "life = 3"),
        (&|open| open.put("pools.0.life", "3"), "life = 2", "life = [2"),
        (
            &|open| open.put("pools.1.draw.geometry.sprite.rows", "2"),
            "\"b\"",
            "\"b\"\ndraw.geometry.ribbon.pivot = 1",
        ),
        (
            &|open| open.document.set_text(&open.text().replace("life = 2", "life = 2 # a")),
            "drag = 1",
            "drag = 1 # b",
        ),
    ];
    for (edit, old, new) in cases {
        let mut open = Open::with(TEXT);
        edit(&mut open);
        open.change_outside(old, new);
        assert_eq!(open.poll_twice(), Outside::Conflict, "{new}");
        // The other program takes its change back.
        open.change_outside(new, old);
        assert!(open.poll_twice() == Outside::Unchanged && open.conflict().is_none());
    }
}

#[test]
fn a_file_that_takes_the_name_of_a_new_effect_is_not_replaced() {
    let mut open = Open::nothing();
    open.add("pools").unwrap();
    fs::write(open.file(), "version = 2\nname = \"theirs\"\n").unwrap();
    assert!(open.save().is_err() && open.conflict().unwrap().is_whole && open.on_disk().contains("theirs"));
}

#[test]
fn a_file_that_is_removed_can_be_saved_again() {
    let mut open = Open::with(TEXT);
    fs::remove_dir_all(open.path("effects")).unwrap();
    assert!(open.poll_twice() == Outside::Removed && open.is_modified());
    open.save().unwrap();
    assert!(open.on_disk().ends_with(TEXT) && !open.is_modified());
}
