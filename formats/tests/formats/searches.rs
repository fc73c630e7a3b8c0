//! What it costs to find the files of many effects, or one file among many.

use std::{cell::Cell, io};

use emberlane_formats::{
    AssetIndex, AssetPath, AssetSource, Code, Entry, LoadOptions, MemorySource, load, load_from,
};

use crate::support::*;

/// Counts the files that are read and the entries that are listed.
pub struct Counting(pub MemorySource, pub Cell<usize>);

impl AssetSource for Counting {
    fn read(&self, path: &AssetPath, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.1.update(|work| work + 1);
        self.0.read(path, max_bytes)
    }

    fn list(&self, folder: &AssetPath, max_entries: usize) -> io::Result<Vec<Entry>> {
        self.0.list(folder, max_entries).inspect(|entries| self.1.update(|work| work + entries.len()))
    }
}

fn guid(number: usize) -> String {
    format!("{:08}-0000-4000-8000-000000000000", number + 1)
}

/// The image `art/glowN`, with both kinds of sidecar.
fn image(number: usize) -> Files {
    let stem = format!("art/glow{number}");
    let mut files = image_files(&stem);
    files.retain(|(path, _)| !path.ends_with(".meta"));
    files.push((format!("{stem}.png.meta"), format!(r#"{{ "guid": "{}" }}"#, guid(number)).into()));
    files.push((format!("{stem}.png.meta.json"), format!(r#"{{ "id": "{}" }}"#, guid(number)).into()));
    files
}

/// Each example naming that image by GUID or in the wrong case, and an animation of numbered frames.
fn effects(number: usize) -> Vec<(&'static str, String)> {
    let named = |example: Example| example.naming(&format!("/ART/Glow{number}"));
    let by_guid =
        |example: Example| named(example).replace("ab0000000000000000000000000000cd", &guid(number));
    let mut effects = Vec::from(EXAMPLES.map(|example| (example.file, by_guid(example))));
    effects.push((MODOKI.file, MODOKI.text.replace("IMAGE", &guid(number))));
    effects.push((FISSION.file, "maxParticles = 1;\nanimFileName = /art/run;\n".into()));
    effects
}

pub fn shared() -> LoadOptions {
    let mut options = LoadOptions::default();
    options.index = Some(AssetIndex::default());
    options
}

#[test]
fn loads_that_share_an_index_cost_in_proportion_to_their_number() {
    let work = |count: usize, kind: usize, has_own_folder: bool| {
        let mut files: Files = (0..count).flat_map(image).chain(image_files("art/run1")).collect();
        let paths = Vec::from_iter((0..count).map(|number| {
            let (file, text) = effects(number).swap_remove(kind);
            let path = format!("fx{}/{number}{file}", if has_own_folder { number } else { 0 });
            files.push((path.clone(), text.into()));
            path
        }));
        let (files, options) = (Counting(source(&files), Cell::new(0)), shared());
        for path in paths {
            let result = load_from(&files, &path, &options);
            assert!(result.is_ok() && !has(&result, Code::MISSING_ASSET), "{result:?}");
        }
        files.1.get()
    };
    for (kind, (file, _)) in effects(0).into_iter().enumerate() {
        for has_own_folder in [false, true] {
            let [few, many] = [10, 40].map(|count| work(count, kind, has_own_folder));
            assert!(many <= 4 * few, "{file}: {few}, then {many}");
        }
    }
}

#[test]
fn one_index_keeps_roots_apart_and_a_load_without_one_sees_new_files() {
    for (file, text) in effects(0).into_iter().take(EXAMPLES.len()) {
        let effect = (format!("assets/{file}"), text.into_bytes());
        let art =
            Files::from_iter(image(0).into_iter().map(|(path, bytes)| (format!("assets/{path}"), bytes)));
        let [bare, full] =
            [vec![effect.clone()], [vec![effect.clone()], art].concat()].map(|files| tree(&files));
        let lacks = |root: &tempfile::TempDir, options: &LoadOptions| {
            has(&load(root.path().join(&effect.0), options), Code::MISSING_ASSET)
        };
        let (plain, shared) = (LoadOptions::default(), shared());
        assert!(lacks(&bare, &shared) && !lacks(&full, &shared) && lacks(&bare, &plain), "{file}");
        std::fs::rename(full.path().join("assets/art"), bare.path().join("assets/art")).unwrap();
        assert!(!lacks(&bare, &plain), "{file}");
    }
}

#[test]
fn a_texture_is_found_beside_sixty_thousand_other_files() {
    let others = (0..60_000).map(|number| (format!("art/a{number}.wav"), Vec::new()));
    let files = source(&others.chain(image(0)).collect());
    let (effects, options) = (effects(0), shared());
    let name = |kind: usize| format!("{kind}{}", effects[kind].0);
    let kinds = 0..effects.len() - 1;
    let files = kinds.clone().fold(files, |files, kind| files.with(&name(kind), effects[kind].1.as_str()));
    for kind in kinds {
        assert_eq!(
            load_from(&files, &name(kind), &options).unwrap().images[0].pixels[..4],
            PIXEL,
            "{}",
            name(kind)
        );
    }
}
