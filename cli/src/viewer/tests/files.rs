use std::{fs, thread, time::Duration};

use tempfile::TempDir;

use crate::viewer::{library::Library, watcher::Watcher};

#[test]
fn a_change_counts_once_the_writing_has_stopped() {
    let folder = TempDir::new().unwrap();
    let (file, mut watcher) = (folder.path().join("file"), Watcher::default());
    assert!(!watcher.poll());
    watcher.add(&file);
    assert!(!watcher.poll() && !watcher.poll());
    for content in ["", "half", "half and half"] {
        fs::write(&file, content).unwrap();
        assert!(!watcher.poll());
    }
    assert!(watcher.poll());
}

#[test]
fn among_many_paths_the_first_is_seen_at_once_and_any_in_its_turn() {
    for (changed, polls) in [(0, 2), (999, 5)] {
        let (folder, mut watcher) = (TempDir::new().unwrap(), Watcher::default());
        (0..1000).for_each(|index| watcher.add(&folder.path().join(index.to_string())));
        assert!(!watcher.poll());
        fs::write(folder.path().join(changed.to_string()), "").unwrap();
        assert!((0..polls).any(|_| watcher.poll()));
    }
}

#[test]
fn the_list_has_the_effects_in_order_and_follows_the_folder() {
    let folder = TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir(path("a")).unwrap();
    for name in
        ["a/part.particle.json", "C.particle.json", "b.particle.json", ".b.particle.json", "notes.txt"]
    {
        fs::write(path(name), "{}").unwrap();
    }
    let mut library = Library::under(folder.path()).unwrap();
    let [b, c, part] = ["b.particle.json", "C.particle.json", "a/part.particle.json"].map(path);
    assert_eq!(library.effects, [b.clone(), c.clone(), part.clone()]);
    assert_eq!((library.neighbour(&b, 1), library.neighbour(&b, -1)), (Some(&c), Some(&part)));

    let updates = |library: &mut Library| {
        (0..10_000).any(|_| {
            thread::sleep(Duration::from_millis(1));
            library.update()
        })
    };
    let mut beside = Library::beside(&b).unwrap();
    assert!(beside.neighbour(&b, 1).is_none() && updates(&mut beside));
    assert_eq!(beside.effects, [b.clone(), c.clone()]);

    // A folder's time is coarse.
    thread::sleep(Duration::from_millis(20));
    fs::remove_file(&part).unwrap();
    assert!(updates(&mut library));
    assert_eq!(library.effects, [b, c]);
}
