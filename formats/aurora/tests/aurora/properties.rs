//! What must hold for every model. A failure names the seed that repeats it.

use emberlane_aurora::{
    Document,
    document::{Controller, Tracks},
};
use fastrand::Rng;

use crate::{
    fixture::{List, Model, Style},
    support::{Outcome, parse},
};

#[test]
fn every_way_to_write_a_model_gives_the_same_document() {
    for seed in 0..200 {
        let model = Model::random(seed);
        let tidy = parse(model.to_ascii(Style::Tidy)).clean();
        assert_eq!(parse(model.to_ascii(Style::Random(Rng::with_seed(seed)))).clean(), tidy, "seed {seed}");
        assert_eq!(parse(model.to_binary()).clean(), tidy, "seed {seed}");
    }
}

#[test]
fn a_document_holds_the_numbers_that_were_written() {
    for seed in 0..100 {
        let model = Model::random(seed);
        let document = parse(model.to_ascii(Style::Tidy)).clean();
        assert_eq!(
            (document.nodes.len(), document.animations.len()),
            (model.nodes.len(), model.animations.len())
        );
        for (node, written) in document.nodes.iter().zip(&model.nodes) {
            assert_eq!(
                (&*node.name, node.parent),
                (&written.name.to_lowercase(), written.parent),
                "seed {seed}"
            );
            assert_holds(&node.tracks, &written.lists, seed);
        }
        for (animation, written) in document.animations.iter().zip(&model.animations) {
            for (node, written) in animation.nodes.iter().zip(&written.nodes) {
                assert_holds(&node.tracks, &written.lists, seed);
            }
        }
    }
}

fn assert_holds(tracks: &Tracks, lists: &[List], seed: u64) {
    assert_eq!(tracks.len(), lists.iter().filter(|list| !list.rows.is_empty()).count(), "seed {seed}");
    for track in tracks.iter().filter(|track| track.controller != Controller::Orientation) {
        let list =
            lists.iter().find(|list| list.keyword.eq_ignore_ascii_case(track.controller.name())).unwrap();
        let mut rows = list.rows.clone();
        rows.sort_by(|a, b| a[0].total_cmp(&b[0]));
        assert_eq!(track.keys().len(), rows.len(), "seed {seed}");
        for (key, row) in track.keys().iter().zip(rows) {
            let numbers =
                [key.value, key.in_handle, key.out_handle].map(|part| part[..list.width].to_vec()).concat();
            assert_eq!(numbers[..row.len() - 1], row[1..], "seed {seed}");
        }
    }
}

#[test]
fn a_damaged_model_gives_a_located_error_or_a_sound_document() {
    let mut documents = 0;
    for seed in 0..40 {
        let (model, rng) = (Model::random(seed), &mut Rng::with_seed(seed));
        for original in [model.to_binary(), model.to_ascii(Style::Tidy).into_bytes()] {
            for _ in 0..50 {
                let mut bytes = original.clone();
                for _ in 0..rng.usize(1..20) {
                    let (length, end) = (rng.usize(1..9), bytes.len() - 8);
                    let (from, to) = (rng.usize(..end), rng.usize(..end));
                    if rng.bool() {
                        bytes.copy_within(from..from + length, to)
                    } else {
                        bytes[to] = rng.u8(..)
                    }
                }
                documents += usize::from(is_sound_document(&parse(&bytes), bytes.len()));
            }
        }
    }
    assert!((1000..3900).contains(&documents), "both outcomes should be common, not {documents} documents");
}

#[test]
fn every_truncation_of_an_ascii_model_fails_or_warns() {
    let text = Model::random(1).to_ascii(Style::Tidy);
    for length in 0..text.rfind("donemodel").unwrap() {
        let outcome = parse(&text.as_bytes()[..length]);
        is_sound_document(&outcome, length);
        assert!(!outcome.diagnostics.is_empty(), "{length} bytes");
    }
}

/// Checks what [`Document`] promises if there is one, and the error if there is not.
fn is_sound_document(outcome: &Outcome, file_length: usize) -> bool {
    for diagnostic in &outcome.diagnostics {
        let Some(span) = diagnostic.span else { continue };
        match diagnostic.file.text() {
            Some(text) => assert!(text.get(span.range()).is_some(), "{diagnostic:?}"),
            None => assert!(span.end <= file_length, "{diagnostic:?}"),
        }
    }
    match &outcome.value {
        Some(document) => assert_sound(document),
        None => _ = outcome.error(),
    }
    outcome.value.is_some()
}

fn assert_sound(document: &Document) {
    let mut is_placed = vec![false; document.nodes.len()];
    for index in document.parents_first() {
        assert!(document.nodes[index].parent.is_none_or(|parent| is_placed[parent]));
        is_placed[index] = true;
    }
    assert!(!is_placed.is_empty() && !is_placed.contains(&false));
    for node in &document.nodes {
        assert!(node.tracks.iter().all(|track| track.keys().len() == 1 && node.kind.has(track.controller)));
    }
    for mesh in document.nodes.iter().filter_map(|node| node.mesh()) {
        assert!(mesh.positions.as_flattened().iter().all(|number| number.is_finite()));
        for face in &mesh.faces {
            assert!(face.vertices.iter().all(|&index| (index as usize) < mesh.positions.len()));
            assert!(face.uvs.iter().all(|&index| (index as usize) < mesh.uvs.len().max(1)));
        }
    }
    let keyed = document.animations.iter().flat_map(|animation| &animation.nodes).map(|node| &node.tracks);
    for track in document.nodes.iter().map(|node| &node.tracks).chain(keyed).flat_map(|tracks| tracks.iter())
    {
        assert!(track.keys().is_sorted_by_key(|key| key.time));
        for key in track.keys() {
            assert!(
                [key.value, key.in_handle, key.out_handle].as_flattened().iter().all(|part| part.is_finite())
            );
            let square: f32 = key.value.iter().map(|part| part * part).sum();
            assert!(track.controller != Controller::Orientation || (square - 1.0).abs() < 1e-5);
        }
    }
}
