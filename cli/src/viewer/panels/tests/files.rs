//! The texture picker, the file dialog, and files that are dropped in.

use std::path::{Path, PathBuf};

use super::{Desk, FIRE};

const TEXTURE: &str = "pools.0.draw.material.texture";

fn gallery(file: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../effects").join(file)
}

#[test]
fn a_picked_sheet_plays_in_the_preview() {
    let mut desk = Desk::new(FIRE, "pools.0");
    desk.choose("draw.material.texture", "flame.png");
    assert!(desk.written(TEXTURE).ends_with("flame.png\""));
    for (time, frame) in [(100.1, 1), (100.5, 8), (101.0, 0)] {
        desk.time = time;
        desk.frame([]);
        assert!(desk.has(&format!("flipbook frame {frame}")), "16 cells in a life of 1 s, at {time}");
    }
    desk.choose("draw.material.texture", "None");
    assert_eq!(desk.written(TEXTURE), "");
}

#[test]
fn a_texture_is_added_with_the_file_dialog() {
    let mut desk = Desk::new(FIRE, "pools.0");
    std::fs::copy(gallery("textures/ring.png"), desk.folder.path().join("mine.png")).unwrap();
    desk.choose("draw.material.texture", "From a file…");
    // The dialog reads the folder on a thread of its own.
    let file = (0..3000).find_map(|_| {
        std::thread::sleep(std::time::Duration::from_millis(5));
        desk.settle();
        desk.widgets.iter().find(|widget| widget.0.contains("mine.png")).cloned()
    });
    desk.click_at(file.unwrap().1.center(), egui::PointerButton::Primary, 2);
    assert_eq!(
        (desk.written(TEXTURE), desk.panels.selection.to_string()),
        ("\"mine.png\"".into(), "pools.0".into())
    );
}

#[test]
fn a_dropped_file_goes_to_the_selected_pool() {
    let mut desk = Desk::new(FIRE, "emitters.0");
    for file in ["textures/ring.png", "meshes/casing.glb"] {
        desk.panels.drop_file(&mut desk.document, &gallery(file));
    }
    desk.settle();
    assert!(desk.says("flames now shows casing.glb"));
    let loaded = desk.document.loaded().unwrap();
    assert!(desk.written(TEXTURE).ends_with("ring.png\"") && !loaded.images[0].is_stand_in);
    assert!(
        desk.written("pools.0.draw.geometry").contains("casing.glb")
            && loaded.effect.meshes[0].triangles.len() > 8
    );
    assert_eq!(desk.undo_all(), 2);
}

#[test]
fn a_dropped_file_that_cannot_be_used_says_why() {
    let mut desk = Desk::new(FIRE, "pools.0");
    let damaged = desk.folder.path().join("damaged.png");
    std::fs::write(&damaged, "no image").unwrap();
    for (file, words) in [(gallery("README.md"), "it is not a PNG"), (damaged, "damaged.png")] {
        desk.panels.drop_file(&mut desk.document, &file);
        desk.settle();
        assert!(desk.says(words) && desk.document.text() == FIRE, "{words}");
    }
}
