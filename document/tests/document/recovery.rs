//! Unsaved changes outlive the editor.

use std::fs;

use emberlane_document::{Document, Keep, gallery};

use crate::support::{Open, empty_folder, files_under};

const TEXT: &str = "[[pools]]\nlife = 2\ndrag = 1\n";

/// What the next editor finds if this one is killed now: the journal as it is, without its lock.
fn after_a_kill(open: Open) -> Open {
    let (Open { document, folder }, file) = (open, "effects/a.ember");
    let journals = folder.path().join("journals");
    let left = Vec::from_iter(files_under(&journals).into_iter().map(|name| journals.join(name)));
    let left = Vec::from_iter(
        left.into_iter().filter(|path| !path.ends_with("lock")).map(|path| (fs::read(&path).unwrap(), path)),
    );
    drop(document);
    _ = fs::remove_dir_all(&journals);
    for (bytes, path) in left {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
    Open::within(folder, file)
}

#[test]
fn changes_are_offered_back_until_they_are_saved() {
    let mut open = Open::with(TEXT);
    open.put("pools.0.life", "3");
    // In the middle of a drag.
    open.set(&"pools.0.drag".into(), 4).unwrap();
    open.poll().unwrap();
    assert!(open.again().recovery().is_none(), "the first editor is still open");

    let mut open = after_a_kill(after_a_kill(open));
    assert!(open.rest() == TEXT && !open.recovery().unwrap().file_has_changed);
    open.recover();
    let mut open = after_a_kill(open);
    open.recover();
    assert_eq!(open.rest(), "[[pools]]\nlife = 3\ndrag = 4\n");
    open.save().unwrap();
    assert_eq!(files_under(&open.path("journals")), [""; 0]);
}

#[test]
fn changes_that_are_given_up_or_undone_are_not_offered() {
    let mut open = Open::with(TEXT);
    open.put("pools.0.life", "3");
    open.undo();
    let mut open = after_a_kill(open);
    assert!(open.recovery().is_none());

    open.put("pools.0.life", "3");
    open.discard();
    let Open { document, folder } = open;
    drop(document);
    let mut open = Open::within(folder, "effects/a.ember");
    assert!(open.recovery().is_none());

    open.put("pools.0.life", "3");
    let mut open = after_a_kill(open);
    open.discard_recovery();
    assert!(open.recovery().is_none() && after_a_kill(open).recovery().is_none());
}

#[test]
fn changes_are_merged_with_a_file_that_has_changed_since() {
    for (old, new, clashes) in
        [("drag = 1", "drag = 5", false), ("life = 2\ndrag = 1", "life = 7\ndrag = 5", true)]
    {
        let mut open = Open::with(TEXT);
        open.put("pools.0.life", "3");
        open.change_outside(old, new);
        let mut open = after_a_kill(open);
        for _ in 0..2 {
            open = after_a_kill(open);
            open.recover();
            assert_eq!(open.conflict().is_some(), clashes);
            assert_eq!(open.poll_twice(), emberlane_document::Outside::Unchanged);
        }
        open.resolve(Keep::Mine);
        open.save().unwrap();
        assert_eq!(open.on_disk(), "version = 2\n[[pools]]\nlife = 3\ndrag = 5\n");
    }
}

#[test]
fn an_effect_that_was_never_saved_comes_back_with_its_textures() {
    let mut open = Open::nothing();
    open.start_from(&gallery()[0]).unwrap();
    open.finish_step();
    let shown = open.loaded().unwrap().clone();
    let mut open = after_a_kill(open);
    open.recover();
    assert!(open.loaded().unwrap().images == shown.images && open.effect() == shown.effect);
    open.assert_saved_as_shown();
}

#[test]
fn a_journal_that_cannot_be_written_is_reported_and_stops_no_save() {
    let folder = empty_folder();
    let (file, journals) = (folder.path().join("a.ember"), folder.path().join("a file"));
    fs::write(&journals, "").unwrap();
    let mut document = Document::open(&file, &Default::default(), Some(&journals)).unwrap();
    document.add("pools").unwrap();
    document.finish_step();
    assert!(document.journal_failure().unwrap().starts_with("cannot keep unsaved changes in"));
    assert!(document.poll().is_ok() && document.journal_failure().is_some());
    assert!(document.save().is_ok() && document.journal_failure().is_none());
}
