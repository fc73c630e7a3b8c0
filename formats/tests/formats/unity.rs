//! A Unity project on disk: which of its files are effects, and which they may read.

use emberlane::effect::{Blend, ColorSpace};
use emberlane_formats::{Code, LoadOptions, MemorySource, format_of_file, load, load_from};

use crate::searches::{Counting, shared};
use crate::support::*;

const ROCK: &str = "%YAML 1.1\n--- !u!1 &1\nGameObject:\n  m_Name: Rock\n";
const ADDITIVE: &str =
    "%YAML 1.1\n--- !u!21 &1\nMaterial:\n  m_Shader: {fileID: 200, guid: 0000000000000000f000000000000000}\n";

fn sparks(material: usize) -> String {
    let owner = "  m_GameObject: {fileID: 1}";
    format!(
        "{ROCK}--- !u!4 &2\nTransform:\n{owner}\n--- !u!198 &3\nParticleSystem:\n{owner}\n\
         --- !u!199 &4\nParticleSystemRenderer:\n{owner}\n  m_Materials:\n  - {{fileID: 1, guid: {material:032x}}}\n"
    )
}

fn nesting(prefab: usize) -> String {
    format!("{ROCK}--- !u!1001 &9\nPrefabInstance:\n  m_SourcePrefab: {{fileID: 1, guid: {prefab:032x}}}\n")
}

fn sidecar(guid: usize) -> String {
    format!("fileFormatVersion: 2\nguid: {guid:032x}\n")
}

#[test]
fn a_prefab_is_an_effect_if_it_has_or_nests_a_system_or_cannot_be_read() {
    let padding = "--- !u!114 &7\nMonoBehaviour:\n  m_Text: a\n".repeat(8000);
    let files = [
        ("Assets/fx/sparks.prefab", sparks(1), Some("unity")),
        ("Assets/fx/sparks.prefab.meta", sidecar(5), None),
        ("Assets/rock.prefab", ROCK.into(), None),
        ("Assets/rock.prefab.meta", sidecar(6), None),
        ("Assets/variant.PREFAB", nesting(5), Some("unity")),
        ("Assets/rocks.unity", nesting(6), None),
        ("Assets/lost.prefab", nesting(7), None),
        ("Assets/late.unity", sparks(1).replace(ROCK, &(ROCK.to_owned() + &padding)), Some("unity")),
        ("Assets/binary.prefab", "\0\0\0\0\0\0\0\0\0\0\0\x16".into(), Some("unity")),
        ("Assets/pointer.prefab", "version https://git-lfs.github.com/spec/v1\n".into(), Some("unity")),
        ("Assets/cocos.prefab", r#"[{ "__type__": "cc.Prefab" }]"#.into(), None),
        (
            "Assets/talesmith.prefab",
            r#"{ "entities": [{ "components": { "ParticleEmitter": {} } }] }"#.into(),
            Some("talesmith"),
        ),
        ("Assets/a.mat", ADDITIVE.into(), None),
    ];
    let root = tree(&files.each_ref().map(|(path, text, _)| (path, text)));
    for (path, _, format) in files {
        assert_eq!(format_of_file(root.path().join(path)).unwrap(), format, "{path}");
    }
}

#[test]
fn a_file_reads_its_projects_assets_packages_and_settings_and_nothing_else() {
    let root = tree(&[
        ("Assets/Plugin/Assets/packaged.prefab", sparks(1)),
        ("Packages/fx/near.prefab", sparks(2)),
        ("Assets/far.prefab", sparks(3)),
        ("Packages/fx/a.mat", ADDITIVE.into()),
        ("Packages/fx/a.mat.meta", sidecar(1)),
        ("Assets/b.mat", ADDITIVE.into()),
        ("Assets/b.mat.meta", sidecar(2)),
        ("Library/c.mat", ADDITIVE.into()),
        ("Library/c.mat.meta", sidecar(3)),
        ("ProjectSettings/ProjectSettings.asset", "PlayerSettings:\n  m_ActiveColorSpace: 1\n".into()),
    ]);
    let mut whole = LoadOptions::default();
    assert!(has(&load(root.path().join("Assets/far.prefab"), &whole), Code::MISSING_ASSET));
    whole.asset_root = Some(root.path().into());
    for (path, options) in [
        ("Assets/Plugin/Assets/packaged.prefab", shared()),
        ("Packages/fx/near.prefab", shared()),
        ("Assets/far.prefab", whole),
    ] {
        let effect = load(root.path().join(path), &options).unwrap().effect;
        assert_eq!(
            (effect.pools[0].draw.material.blend, effect.color_space),
            (Blend::Additive, ColorSpace::Linear),
            "{path}"
        );
    }
}

#[test]
fn a_project_is_listed_once_and_only_the_sidecars_of_a_wanted_kind_are_read() {
    const COUNT: usize = 50;
    let files = (1..=COUNT).fold(MemorySource::default(), |files, number| {
        let files =
            files.with(&format!("{number}.prefab"), sparks(number)).with(&format!("{number}.mat"), ADDITIVE);
        files
            .with(&format!("{number}.mat.meta"), sidecar(number))
            .with(&format!("{number}.cs.meta"), sidecar(0))
    });
    let (source, options) = (Counting(files, 0.into()), shared());
    for number in 1..=COUNT {
        assert!(load_from(&source, &format!("{number}.prefab"), &options).unwrap().diagnostics.is_empty());
    }
    // Four entries are listed for each effect. It reads itself, the settings, a sidecar and a material.
    assert_eq!(source.1.get(), (4 + 4) * COUNT);
}
