use std::{fs, io::ErrorKind};

use emberlane_common::{AssetPath, AssetSource, Assets, Entry, FileSystem, Limits, MemorySource, Walk};

fn path(text: &str) -> AssetPath {
    AssetPath::new(text).unwrap()
}

fn walk_all(walk: &mut Walk, source: &dyn AssetSource) -> Vec<String> {
    std::iter::from_fn(|| walk.read_next(source, ".x")).map(|(path, _)| path.to_string()).collect()
}

#[test]
fn a_path_cannot_leave_the_root() {
    let folder = path("a/b");
    assert_eq!(folder.join(r"..\c/./d.png"), Some(path("a/c/d.png")));
    assert_eq!(folder.join("/etc/x"), Some(path("etc/x")));
    for outside in ["../../../x", "/../x", r"C:\x", "c:x", "d/C:/x", r"\\server\share"] {
        assert_eq!(folder.join(outside), None, "{outside}");
    }
}

#[test]
fn letter_case_is_forgiven_and_the_exact_name_wins() {
    let source = MemorySource::default().with("Art/Été.PNG", "1").with("b/X", "2").with("b/x", "3");
    let mut assets = Assets::new(&source, Limits::default());
    let found = assets.find(r"art\été.png", &[path("b"), path("")]).unwrap();
    assert_eq!((found.path, found.bytes), (path("Art/Été.PNG"), b"1".to_vec()));
    assert_eq!(assets.read(&path("B/x")).unwrap().bytes, b"3");
    assert_eq!(assets.read(&path("b/y")).unwrap_err().kind(), ErrorKind::NotFound);
}

#[test]
fn files_and_images_share_one_budget() {
    let mut limits = Limits::default();
    (limits.file_bytes, limits.asset_bytes, limits.image_pixels) = (10, 30, 4);
    let source = MemorySource::default().with("ten", [0; 10]).with("eleven", [0; 11]);
    let mut assets = Assets::new(&source, limits);
    assert_eq!(assets.read(&path("eleven")).unwrap_err().kind(), ErrorKind::FileTooLarge);
    assert!(assets.reserve_image(5, 1).is_err() && assets.reserve_image(0, 1).is_err());
    assert!(assets.read(&path("ten")).is_ok() && assets.reserve_image(2, 2).is_ok());
    assert!(assets.read(&path("ten")).is_err() && assets.reserve_image(2, 1).is_err());
}

#[test]
fn a_decoders_copy_has_to_fit_but_is_given_back() {
    let (mut limits, source) = (Limits::default(), MemorySource::default());
    limits.asset_bytes = 40;
    let mut assets = Assets::new(&source, limits);
    assert!(assets.reserve_decoding(2, 2, 25).is_err());
    assert!(assets.reserve_decoding(2, 2, 24).is_ok() && assets.reserve_decoding(2, 2, 8).is_ok());
}

#[test]
fn a_memory_source_lists_one_level() {
    let source = ["a/b/1", "a/b/2", "a/c", "a.txt", "ab/d"]
        .iter()
        .fold(MemorySource::default(), |all, name| all.with(name, ""));
    assert_eq!(source.list(&path("a"), 9).unwrap(), [Entry::new("b", true), Entry::new("c", false)]);
    assert_eq!(source.list(&path(""), 9).unwrap().len(), 3);
}

#[test]
fn a_walk_goes_from_near_to_far() {
    let names = ["0.x", "p/1.x", "p/q/2.X", "p/q/a/3.x", "p/q/skip.y", "p/.git/4.x", "node_modules/5.x"];
    let source = names.iter().fold(MemorySource::default(), |all, name| all.with(name, ""));
    let mut walk = Walk::new(path(""), Limits::default());
    assert_eq!(walk_all(&mut walk, &source), ["0.x", "p/1.x", "p/q/2.X", "p/q/a/3.x"]);
    assert!(!walk.was_cut_short());
}

#[test]
fn a_walk_is_bounded() {
    let source = (0..500)
        .fold(MemorySource::default().with("top.x", ""), |all, n| all.with(&format!("big/{n}/a.x"), ""));
    let mut limits = Limits::default();
    limits.walk_entries = 100;
    let mut walk = Walk::new(path(""), limits);
    assert_eq!(walk_all(&mut walk, &source), ["top.x"]);
    assert!(walk.was_cut_short());

    (limits.walk_entries, limits.walk_bytes) = (100, 5);
    let source = MemorySource::default().with("a.x", "123").with("b.x", "123").with("c.x", "1");
    assert_eq!(walk_all(&mut Walk::new(path(""), limits), &source), ["a.x", "c.x"]);
}

#[test]
fn the_file_system_reads_only_files_within_the_limit() {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("folder")).unwrap();
    fs::write(root.path().join("folder/a"), "four").unwrap();
    let source = FileSystem::new(root.path()).unwrap();
    assert_eq!(source.read(&path("folder/a"), 4).unwrap(), b"four");
    assert_eq!(source.read(&path("folder/a"), 3).unwrap_err().kind(), ErrorKind::FileTooLarge);
    assert_eq!(source.read(&path("folder"), 4).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert!(FileSystem::new(root.path().join("folder/a")).is_err());
}

#[cfg(unix)]
#[test]
fn links_stay_inside_and_pipes_are_not_opened() {
    use std::{os::unix::fs::symlink, process::Command};

    let outer = tempfile::tempdir().unwrap();
    let root = outer.path().join("root");
    fs::create_dir(&root).unwrap();
    fs::write(outer.path().join("outside.x"), "outside").unwrap();
    fs::write(root.join("real.x"), "inside").unwrap();
    for (target, name) in [("real.x", "alias.x"), ("../outside.x", "escape.x"), ("..", "up"), (".", "cycle")]
    {
        symlink(target, root.join(name)).unwrap();
    }
    assert!(Command::new("mkfifo").arg(root.join("pipe.x")).status().unwrap().success());

    let source = FileSystem::new(&root).unwrap();
    assert_eq!(source.read(&path("alias.x"), 99).unwrap(), b"inside");
    for escape in ["escape.x", "up/outside.x"] {
        assert_eq!(source.read(&path(escape), 99).unwrap_err().kind(), ErrorKind::PermissionDenied);
    }
    assert!(source.list(&path("up"), 99).is_err());
    assert_eq!(source.read(&path("pipe.x"), 99).unwrap_err().kind(), ErrorKind::InvalidInput);
    assert_eq!(walk_all(&mut Walk::new(path(""), Limits::default()), &source), ["alias.x", "real.x"]);
}

#[test]
fn a_large_file_of_the_effects_own_leaves_less_to_its_assets_but_never_nothing() {
    let (limits, source) = (Limits::default(), MemorySource::default());
    for (own_mebibytes, mebibytes_left) in [(64, 256), (164, 156), (9999, 16)] {
        let mut assets = Assets::new(&source, limits);
        assets.count_own_memory(own_mebibytes << 20);
        assert!((0..mebibytes_left).all(|_| assets.reserve_image(512, 512).is_ok()));
        assert!(assets.reserve_image(1, 1).is_err());
    }
}
