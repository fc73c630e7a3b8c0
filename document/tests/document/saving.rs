//! What a save writes.

use std::fs;

use emberlane_document::Document;
use emberlane_formats::{format_of_file, load};

use crate::support::{GALLERY, Open, empty_folder, files_under, gallery_copy, open_in, played};

const TEXT: &str = "# é\nversion = 2\n\n[[pools]]\nlife = 2 # why\n";

#[test]
fn the_gallery_is_saved_byte_for_byte() {
    let (folder, names) = (gallery_copy(), files_under(GALLERY.as_ref()));
    for name in names.iter().filter(|name| name.ends_with(".ember")) {
        let mut document = open_in(&folder, name);
        document.save().unwrap();
        // A save that has to write must give the same bytes too.
        document.set(&"speed".into(), 3).unwrap();
        document.save().unwrap();
        document.reset(&"speed".into()).unwrap();
        document.save().unwrap();
        assert!(
            fs::read(document.file()).unwrap() == fs::read(format!("{GALLERY}/{name}")).unwrap(),
            "{name}"
        );
    }
    assert_eq!(files_under(folder.path()), names);
}

#[test]
fn line_ends_and_encodings_stay() {
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(unit))
    };
    type Form<'a> = &'a dyn Fn(&str) -> Vec<u8>;
    let forms: [Form<'_>; 8] = [
        &|text| text.replace('\n', "\r\n").into(),
        &|text| text.replace('\n', "\r").into(),
        &|text| format!("\u{feff}{text}").replace('\n', "\r\n").into(),
        &|text| text.replacen('\n', "\r\n", 1).into(),
        &|text| text.replace('\n', "\r\n").trim_end().into(),
        &|text| text.chars().map(|letter| letter as u8).collect(),
        &|text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for (number, form) in forms.iter().enumerate() {
        let mut open = Open::bytes(form(TEXT));
        open.put("pools.0.life", "3");
        open.put("pools.0.drag", "1");
        open.assert_saved_as_shown();
        let expected = form(&TEXT.replace("2 # why", "3 # why\ndrag = 1"));
        assert_eq!(fs::read(open.file()).unwrap(), expected, "form {number}");
        open.put("name", "'火'");
        open.assert_saved_as_shown();
        assert!(open.again().text() == open.text(), "form {number}");
        while open.undo() {}
        open.save().unwrap();
        assert_eq!(fs::read(open.file()).unwrap(), form(TEXT), "form {number}");
    }
}

#[test]
fn a_save_that_fails_leaves_the_file_and_the_changes() {
    let mut open = Open::bytes(TEXT);
    open.put("pools.0.life", "3");
    let mut permissions = fs::metadata(open.file()).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(open.file(), permissions).unwrap();
    assert!(open.save().unwrap_err().to_string().ends_with("a.ember: it is read-only"));
    assert!(open.on_disk() == TEXT && open.is_modified() && open.files() == ["effects/a.ember"]);
}

#[cfg(unix)]
#[test]
fn a_save_follows_links_and_keeps_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = empty_folder();
    let (link, target) = (folder.path().join("effects/a.ember"), folder.path().join("real.ember"));
    symlink("../real.ember", &link).unwrap();
    let mut open = Open::within(folder, "effects/a.ember");
    open.save().unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    open.put("speed", "2");
    open.save().unwrap();
    assert!(link.is_symlink() && fs::read_to_string(&target).unwrap() == "version = 2\nspeed = 2\n");
    assert_eq!(fs::metadata(target).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn version_1_is_upgraded_by_the_first_change_that_is_saved() {
    let old = include_str!("../../../formats/native/tests/samples/v1.ember");
    let mut open = Open::bytes(old);
    open.save().unwrap();
    assert!(open.on_disk() == old && open.notice().is_some() && !open.is_modified());
    open.put("name", "'new'");
    open.assert_saved_as_shown();
    assert!(
        open.on_disk().contains("\nversion = 2") && open.on_disk().starts_with(old.lines().next().unwrap())
    );

    let mut open = Open::bytes("version = 1\n[[pools]]\nlief = 2 # why\n");
    assert!(!open.is_readable());
    open.set_text("version = 1\n[[pools]]\nlife = 2 # why\n");
    open.finish_step();
    assert!(open.is_readable() && open.text().contains("life = 2 # why"));
}

#[test]
fn other_formats_are_saved_beside_their_files_with_their_textures() {
    let (folder, names) = (gallery_copy(), files_under(GALLERY.as_ref()));
    let mut formats = Vec::new();
    for name in &names {
        let file = folder.path().join(name);
        let Some(format) =
            format_of_file(&file).unwrap().filter(|it| *it != "native" && !formats.contains(it))
        else {
            continue;
        };
        formats.push(format);
        let (original, mut document) = (load(&file, &Default::default()).unwrap(), open_in(&folder, name));
        assert!(
            document.is_new()
                && !document.is_modified()
                && document.loaded().unwrap().images == original.images
        );
        document.save().unwrap();
        let saved = load(document.file(), &Default::default()).unwrap();
        assert!(saved.images == original.images, "{name}");
        assert_eq!(played(&saved.effect, 5).state_hash(), played(&original.effect, 5).state_hash(), "{name}");
        assert!(fs::read(&file).unwrap() == fs::read(format!("{GALLERY}/{name}")).unwrap());
    }
    assert!(formats.len() >= 5);
    let again = open_in(&folder, "campfire.particle.json");
    assert!(
        again.file().ends_with("campfire-2.ember")
            && again.notice().unwrap().starts_with("campfire.ember exists")
    );
}

#[test]
fn what_cannot_be_opened_says_why() {
    let folder = empty_folder();
    fs::write(folder.path().join("a.particle.json"), "{ 1").unwrap();
    fs::create_dir(folder.path().join("folder.ember")).unwrap();
    for (name, cause) in
        [("a.particle.json", ":1:"), ("folder.ember", "it is a folder"), ("none/a.ember", "cannot open")]
    {
        let error = Document::open(&folder.path().join(name), &Default::default(), None).err().unwrap();
        assert!(error.to_string().contains(cause), "{error}");
    }
}
