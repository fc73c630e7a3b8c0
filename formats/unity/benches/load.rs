//! The rate of a whole import, from a prefab's bytes to a checked effect, and the cost of finding assets in a large project.
//!
//! With `EMBERLANE_CORPUS` set, it also times the prefabs and scenes in that folder's `unity` subfolder.

use std::{env, fs, hint::black_box, path::Path, time::Duration};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use emberlane_common::{
    AssetIndex, AssetPath, AssetSource, Context, FileSystem, Format, Limits, MemorySource, Walk,
};
use emberlane_unity::Unity;

/// The modules, with how many curves each has. The first four are on.
const MODULES: &str = "Initial 9,Emission 2,Shape 2,Size 3,Rotation 3,Color 1,UV 2,Velocity 11,InheritVelocity 1,\
    Force 3,ExternalForces 1,ClampVelocity 5,Noise 10,SizeBySpeed 3,RotationBySpeed 3,ColorBySpeed 1,Collision 3,\
    Lights 2,Trail 4,CustomData 10";
const USED_CURVES: [&str; 5] = ["startLifetime", "startSpeed", "startSize", "rateOverTime", "curve"];
/// A fifth of a project's assets are materials, and most are of kinds that no effect refers to.
const EXTENSIONS: [&str; 5] = ["cs", "png", "wav", "anim", "mat"];
const ASSETS: usize = 50_000;
const EFFECTS: usize = 100;

/// A MinMaxCurve as Unity writes it, with both its curves whether or not they count.
fn curve(name: &str) -> String {
    let key = |time| {
        let fields = format!(
            "time: {time},value: 1,inSlope: 0,outSlope: 0,tangentMode: 0,weightedMode: 0,inWeight: 0.33333334,outWeight: 0.33333334"
        );
        format!("        - serializedVersion: 3\n          {}\n", fields.replace(',', "\n          "))
    };
    let keys = format!(
        "        m_Curve:\n{}{}        m_PreInfinity: 2\n        m_PostInfinity: 2\n",
        key(0),
        key(1)
    );
    let state = u8::from(name == "curve");
    format!(
        "    {name}:\n      minMaxState: {state}\n      scalar: 2\n      minScalar: 0\n      maxCurve:\n{keys}      minCurve:\n{keys}"
    )
}

/// A prefab whose systems have the `material`, which is a reference.
fn prefab(systems: usize, material: &str) -> String {
    let modules = MODULES.split(',').enumerate().map(|(index, module)| {
        let (name, count) = module.split_once(' ').unwrap();
        let used = &USED_CURVES[[0..3, 3..4, 0..0, 4..5].get(index).cloned().unwrap_or(0..0)];
        let curves = (0..count.parse().unwrap()).map(|at: usize| curve(used.get(at).unwrap_or(&"other")));
        format!("  {name}Module:\n    enabled: {}\n{}", u8::from(index < 4), String::from_iter(curves))
    });
    let modules = String::from_iter(modules);
    let system = |id: usize| {
        let owner = format!("  m_GameObject: {{fileID: {id}1}}");
        format!(
            "--- !u!1 &{id}1\nGameObject:\n  m_Name: Sparks\n  m_IsActive: 1\n--- !u!4 &{id}2\nTransform:\n{owner}\n  \
             m_LocalPosition: {{x: 0, y: 1, z: 0}}\n--- !u!198 &{id}3\nParticleSystem:\n{owner}\n  serializedVersion: 8\n  \
             lengthInSec: 5\n  looping: 1\n{modules}--- !u!199 &{id}4\nParticleSystemRenderer:\n{owner}\n  m_Materials:\n  - {material}\n"
        )
    };
    format!("%YAML 1.1\n{}", String::from_iter((1..=systems).map(system)))
}

/// Returns how many diagnostics there are.
fn import(bytes: &[u8], source: &dyn AssetSource, index: &AssetIndex) -> usize {
    let mut context = Context::new(source, Limits::default());
    context.assets.share(index.clone(), None);
    context.assets.count_own_file(bytes);
    black_box(Unity.import(Path::new("a.prefab"), black_box(bytes), &mut context).unwrap());
    context.diagnostics.into_vec().len()
}

fn files_in(corpus: &Path) -> Vec<Vec<u8>> {
    let (source, mut walk) =
        (FileSystem::new(corpus).unwrap(), Walk::new(AssetPath::default(), Limits::default()));
    let paths = std::iter::from_fn(|| walk.next_path(&source, &[".prefab", ".unity"]));
    paths
        .map(|path| source.read(&path, u64::MAX).unwrap())
        .filter(|bytes| Unity.matches_content(bytes))
        .collect()
}

fn text(criterion: &mut Criterion) {
    let generated =
        |systems, line_end| vec![prefab(systems, "{fileID: 0}").replace('\n', line_end).into_bytes()];
    let mut inputs = vec![
        ("1 system", generated(1, "\n")),
        ("1 system, CRLF", generated(1, "\r\n")),
        ("100 systems", generated(100, "\n")),
    ];
    inputs.extend(
        env::var_os("EMBERLANE_CORPUS").map(|corpus| ("corpus", files_in(&Path::new(&corpus).join("unity")))),
    );

    let (no_files, index) = (MemorySource::default(), AssetIndex::default());
    let mut group = criterion.benchmark_group("unity text");
    group.sample_size(30).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    for (name, files) in inputs {
        group.throughput(Throughput::BytesDecimal(files.iter().map(|bytes| bytes.len() as u64).sum()));
        group.bench_function(name, |bencher| {
            bencher.iter(|| files.iter().map(|bytes| import(bytes, &no_files, &index)).sum::<usize>());
        });
    }
    group.finish();
}

/// Loads effects whose materials are all over a project on disk. The first has the one that is found last.
fn project(criterion: &mut Criterion) {
    const MATERIAL: &str =
        "--- !u!21 &1\nMaterial:\n  m_Shader: {fileID: 200, guid: 0000000000000000f000000000000000}\n";
    let root = tempfile::tempdir().unwrap();
    for asset in 0..ASSETS {
        let (folder, extension) = (root.path().join(format!("{:04}", asset / 50)), EXTENSIONS[asset % 5]);
        fs::create_dir_all(&folder).unwrap();
        fs::write(
            folder.join(format!("{asset:05}.{extension}")),
            if extension == "mat" { MATERIAL } else { "" },
        )
        .unwrap();
        fs::write(
            folder.join(format!("{asset:05}.{extension}.meta")),
            format!("fileFormatVersion: 2\nguid: {asset:032x}\n"),
        )
        .unwrap();
    }
    let source = FileSystem::new(root.path()).unwrap();
    let effect = |number| {
        prefab(1, &format!("{{fileID: 1, guid: {:032x}}}", ASSETS - 1 - number * (ASSETS / EFFECTS)))
    };
    let effects = Vec::from_iter((0..EFFECTS).map(effect));

    let mut group = criterion.benchmark_group("unity project of 50,000 assets");
    group.sample_size(10).warm_up_time(Duration::from_millis(300));
    for count in [1, EFFECTS] {
        group.bench_function(format!("{count} of its effects"), |bencher| {
            bencher.iter(|| {
                let index = AssetIndex::default();
                assert!(effects[..count].iter().all(|text| import(text.as_bytes(), &source, &index) == 0));
            });
        });
    }
    group.finish();
}

criterion_group!(benches, text, project);
criterion_main!(benches);
