//! Nested prefabs, variants and their modifications.

use emberlane::effect::Blend;
use emberlane_common::Code;
use emberlane_common::testing::{assert_near, marked_text};

use crate::support::*;

const SIZE: &str = "InitialModule.startSize.scalar";

fn project() -> Files {
    Files::default().with(5, "fx/Sparks.prefab", sparks())
}

fn file(objects: &[String]) -> String {
    [HEADER, &objects.concat()].concat()
}

#[test]
fn each_instance_is_a_copy_with_its_own_modifications() {
    let moved = [(11, "m_LocalPosition.y", "2"), (12, SIZE, "3"), (10, "m_Name", "Big")];
    let text = file(&[empty(1, "Root", 0), instance(1000, 5, 2, &moved), instance(2000, 5, 2, &[])]);
    let imported = project().load(text).clean();
    assert_eq!(names(&imported), ["Big", "Sparks"]);
    assert_near(place(&imported, "Big"), [1.0, 2.0, 0.0], 1e-4);
    assert_near(place(&imported, "Sparks"), [1.0, 0.0, 0.0], 1e-4);
    assert_eq!(["Big", "Sparks"].map(|name| play(&imported).size(name).x), [3.0, 1.0]);
}

#[test]
fn a_variant_of_a_variant_finds_its_targets_by_xor_or_by_stand_in() {
    let inner = instance(1000, 5, 0, &[(12, SIZE, "2"), (10, "m_Name", "Variant")]);
    for (middle, target) in [(inner.clone(), 12 ^ 1000), (inner + &stripped(198, -7, 1000, 12, 5), -7)] {
        let files = project().with(6, "Variant.prefab", file(&[middle]));
        assert_eq!(play(&files.load(file(&[instance(77, 6, 0, &[])])).clean()).size("Variant").x, 2.0);
        let imported = files.load(file(&[instance(77, 6, 0, &[(target, SIZE, "4")])])).clean();
        assert_eq!(play(&imported).size("Variant").x, 4.0);
    }
}

#[test]
fn the_old_form_of_an_instance_is_read_and_a_prefabs_own_record_is_skipped() {
    let new = file(&[
        empty(1, "Root", 0),
        instance(1000, 5, 2, &[(12, SIZE, "2")]),
        stripped(4, 50, 1000, 11, 5),
        system(60, "Child", 50),
    ]);
    let own = document(1001, 100100000, "Prefab", "m_ParentPrefab: {fileID: 0}\nm_IsPrefabParent: 1");
    let old =
        (new.replace("m_SourcePrefab", "m_ParentPrefab").replace("m_PrefabInstance", "m_PrefabInternal"))
            .replace("m_CorrespondingSourceObject", "m_PrefabParentObject");
    let imported = project().load(old + &own).clean();
    assert_near(place(&imported, "Child"), [2.0, 0.0, 0.0], 1e-4);
    assert_eq!(imported, project().load(new).clean());
}

#[test]
fn sizes_come_first_and_new_items_are_made_from_their_modifications() {
    let bursts = [
        (12, "EmissionModule.m_Bursts.Array.data[1].countCurve.scalar", "7"),
        (12, "EmissionModule.m_Bursts.Array.size", "2"),
        (12, "EmissionModule.m_BurstCount", "2"),
    ];
    assert_eq!(play(&project().load(file(&[instance(1000, 5, 0, &bursts)])).clean()).count(), 8);

    let curved = [
        (12, "EmissionModule.m_Bursts.Array.data[0].countCurve.maxCurve.m_Curve.Array.data[0].value", "3"),
        (12, "EmissionModule.m_Bursts.Array.data[0].countCurve.maxCurve.m_Curve.Array.size", "1"),
        (12, "EmissionModule.m_Bursts.Array.data[0].countCurve.minMaxState", "1"),
        (12, "EmissionModule.m_Bursts.Array.data[0].countCurve.scalar", "2"),
        (12, "EmissionModule.m_Bursts.Array.size", "1"),
    ];
    let no_bursts = file(&[instance(1000, 5, 0, &[(12, "EmissionModule.m_Bursts.Array.size", "0")])]);
    let curved = file(&[instance(77, 6, 0, &curved.map(|(id, path, value)| (id ^ 1000, path, value)))]);
    assert_eq!(play(&project().with(6, "Still.prefab", no_bursts).load(curved).clean()).count(), 6);

    // The reference is by this file's ids, and the list was empty.
    let sub_emitter = [
        (12, "SubModule.enabled", "1"),
        (12, "'SubModule.subEmitters.Array.data[0].emitter'", "{fileID: 22}"),
        (12, "SubModule.subEmitters.Array.data[0].type", "2"),
        (12, "SubModule.subEmitters.Array.size", "1"),
    ];
    let variant = file(&[instance(1000, 5, 0, &sub_emitter), system(20, "Puff", 0)]);
    let files = project().with(6, "Variant.prefab", variant.clone());
    for text in [variant, file(&[instance(77, 6, 0, &[])])] {
        let mut player = play(&files.load(text).clean());
        assert_eq!(player.pool("Puff").len(), 0);
        assert_eq!(player.at(4.5).pool("Puff").len(), 1);
    }
}

#[test]
fn a_reference_is_replaced_and_stale_modifications_are_skipped() {
    let files = project().with(1, "a.mat", material(10720, &[]));
    let changes = [
        (13, "m_Materials.Array.data[0]", &*reference(2100000, 1)),
        (13, "m_Materials.Array.data[4]", "{fileID: 0}"),
        (99, SIZE, "9"),
        (12, "InitialModule.gone.scalar", "9"),
        (12, "InitialModule.startSize", "9"),
    ];
    let foreign = edit(&instance(2000, 5, 0, &[(12, SIZE, "9")]), &reference(12, 5), &reference(12, 8));
    let imported = files.load(file(&[instance(1000, 5, 0, &changes), foreign])).clean();
    assert_eq!(shading(&imported).blend, Blend::Additive);
    assert_eq!([0, 1].map(|pool| play(&imported).size(pool).x), [1.0; 2]);
}

#[test]
fn what_an_instance_removes_or_switches_off_is_gone() {
    let files =
        Files::default().with(5, "a.prefab", sparks() + &empty(20, "Arm", 11) + &system(30, "Smoke", 21));
    let removing = |list: &str, id| {
        edit(
            &instance(1000, 5, 0, &[]),
            &format!("{list}: []"),
            &format!("{list}:\n    - {}", reference(id, 5)),
        )
    };
    let left = |instance| names(&files.load(file(&[instance])).clean()).join(" ");
    assert_eq!(left(removing("m_RemovedComponents", 12)), "Smoke");
    assert_eq!(left(removing("m_RemovedGameObjects", 20)), "Sparks");
    assert_eq!(left(instance(1000, 5, 0, &[(20, "m_IsActive", "0")])), "Sparks");
}

#[test]
fn a_model_gives_bare_transforms_for_children_and_added_systems() {
    let files = Files::default().with(5, "Ship.FBX", "Kaydara FBX Binary  \0");
    for (owner, root) in [(919132149155446097, -8679921383154817045), (100002, 400002)] {
        let changes =
            [(root, "m_LocalPosition.z", "5"), (root, "m_RootOrder", "0"), (owner, "m_Name", "Ship")];
        let objects = [
            empty(1, "Root", 0),
            instance(1000, 5, 2, &changes),
            stripped(4, 50, 1000, 400008, 5),
            system(60, "OnBone", 50),
            stripped(1, 70, 1000, owner, 5),
            components(70),
        ];
        let imported = files.load(file(&objects)).clean();
        assert_near(place(&imported, "OnBone"), [1.0, 0.0, 5.0], 1e-4);
        assert_near(place(&imported, "Ship"), [0.0, 0.0, 5.0], 1e-4);
    }
}

#[test]
fn a_nested_prefab_that_cannot_be_read_is_warned_of_once_with_the_cure() {
    let text = sparks() + &instance(1000, 5, 11, &[]) + &instance(2000, 5, 11, &[]);
    let with = |bytes: &[u8]| Files::default().with(5, "Lost.prefab", bytes);
    for (files, code, words) in [
        (Files::default(), Code::MISSING_ASSET, guid(5)),
        (with(b"\0\0\x12\x34\0\0\x56\x78\0\0\0\x11"), Code::DAMAGED_ASSET, "Force Text".into()),
        (with(b"version https://git-lfs.github.com/spec/v1\n"), Code::DAMAGED_ASSET, "git lfs pull".into()),
    ] {
        let outcome = files.load(&text);
        assert!(outcome.diagnostics[0].message.contains(&words), "{:?}", outcome.diagnostics);
        assert_eq!(names(&outcome.with_warnings(&[(code, &reference(100100000, 5))])), ["Sparks"]);
    }
}

#[test]
fn a_bad_modification_is_reported_in_the_file_that_has_it() {
    let outcome = project().load(file(&[instance(1000, 5, 0, &[(12, SIZE, "big")])]));
    assert_eq!(
        (outcome.error().file.path().to_str(), marked_text(outcome.error())),
        (Some("Assets/a.prefab"), Some("big"))
    );
}
