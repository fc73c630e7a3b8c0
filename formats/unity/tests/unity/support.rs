//! Small files in Unity's form.

use emberlane::draw::Particle;
use emberlane::effect::Material;
use emberlane_common::testing::{Outcome, Player, import};
use emberlane_common::{Imported, Limits, MemorySource};
use emberlane_unity::Unity;

pub const HEADER: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";
pub const BUILT_IN: &str = "0000000000000000f000000000000000";

/// A system that makes one still particle at once, of colour (0.2, 0.4, 0.5, 0.5).
const SYSTEM: &str = "serializedVersion: 8
lengthInSec: 5
looping: 0
scalingMode: 0
moveWithTransform: 0
InitialModule:
  enabled: 1
  startLifetime: {minMaxState: 0, scalar: 4, minScalar: 0}
  startSpeed:
    minMaxState: 0
    scalar: 0
    minScalar: 0
  startSize: {minMaxState: 0, scalar: 1, minScalar: 0}
  startColor:
    minMaxState: 0
    maxColor: {r: 0.2, g: 0.4, b: 0.5, a: 0.5}
  maxNumParticles: 50
EmissionModule:
  enabled: 1
  rateOverTime: {minMaxState: 0, scalar: 0, minScalar: 0}
  m_BurstCount: 1
  m_Bursts:
  - time: 0
    countCurve: {minMaxState: 0, scalar: 1, minScalar: 0}
    cycleCount: 1
SubModule:
  enabled: 0
  subEmitters: []";

pub fn guid(number: u32) -> String {
    format!("ab{number:030x}")
}

pub fn reference(id: i64, asset: u32) -> String {
    format!("{{fileID: {id}, guid: {}, type: 3}}", guid(asset))
}

pub fn document(class: u32, id: i64, name: &str, fields: &str) -> String {
    let fields = String::from_iter(fields.lines().map(|line| format!("  {line}\n")));
    format!("--- !u!{class} &{id}\n{name}:\n{fields}")
}

/// A GameObject with this `id`, and a Transform with the next, one metre along X from the Transform `father`.
pub fn empty(id: i64, name: &str, father: i64) -> String {
    let transform = format!(
        "m_GameObject: {{fileID: {id}}}\nm_LocalRotation: {{x: 0, y: 0, z: 0, w: 1}}\n\
         m_LocalPosition: {{x: 1, y: 0, z: 0}}\nm_LocalScale: {{x: 1, y: 1, z: 1}}\nm_Father: {{fileID: {father}}}"
    );
    document(1, id, "GameObject", &format!("m_Name: {name}\nm_IsActive: 1"))
        + &document(4, id + 1, "Transform", &transform)
}

/// A system with the id `id + 2` and its renderer, for the GameObject `id`.
pub fn components(id: i64) -> String {
    let owner = format!("m_GameObject: {{fileID: {id}}}");
    let renderer = format!(
        "{owner}\nm_Enabled: 1\nm_Materials:\n- {{fileID: 0}}\nm_RenderMode: 0\nm_Mesh: {{fileID: 0}}"
    );
    document(198, id + 2, "ParticleSystem", &format!("{owner}\n{SYSTEM}"))
        + &document(199, id + 3, "ParticleSystemRenderer", &renderer)
}

pub fn system(id: i64, name: &str, father: i64) -> String {
    empty(id, name, father) + &components(id)
}

/// A file with the one system `Sparks`, whose GameObject is 10.
pub fn sparks() -> String {
    format!("{HEADER}{}", system(10, "Sparks", 0))
}

/// An instance of the prefab `source`. Each change is a target, a path, and a value or a reference.
pub fn instance(id: i64, source: u32, parent: i64, changes: &[(i64, &str, &str)]) -> String {
    let change = |&(target, path, value): &(i64, &str, &str)| {
        let (value, object) = if value.starts_with('{') { ("", value) } else { (value, "{fileID: 0}") };
        let target = reference(target, source);
        format!(
            "\n  - target: {target}\n    propertyPath: {path}\n    value: {value}\n    objectReference: {object}"
        )
    };
    let fields = format!(
        "m_Modification:\n  m_TransformParent: {{fileID: {parent}}}\n  m_Modifications:{}\n  m_RemovedComponents: []\n  \
         m_RemovedGameObjects: []\nm_SourcePrefab: {}",
        String::from_iter(changes.iter().map(change)),
        reference(100100000, source)
    );
    document(1001, id, "PrefabInstance", &fields)
}

/// What stands for the object `target` of the prefab `source`, in an `instance`.
pub fn stripped(class: u32, id: i64, instance: i64, target: i64, source: u32) -> String {
    let fields = format!(
        "m_CorrespondingSourceObject: {}\nm_PrefabInstance: {{fileID: {instance}}}",
        reference(target, source)
    );
    document(class, id, "Object", &fields).replacen('\n', " stripped\n", 1)
}

/// `text` with the last `old` replaced.
#[track_caller]
pub fn edit(text: &str, old: &str, new: &str) -> String {
    let (before, after) = text.rsplit_once(old).expect("the text should have what is replaced");
    format!("{before}{new}{after}")
}

/// The files of a project.
#[derive(Clone, Default)]
pub struct Files(pub MemorySource);

impl Files {
    /// Adds an asset with the GUID `number`.
    pub fn with(self, number: u32, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.with_settings(number, path, bytes, "")
    }

    /// `settings` are the lines under `TextureImporter`.
    pub fn with_settings(self, number: u32, path: &str, bytes: impl Into<Vec<u8>>, settings: &str) -> Self {
        let settings = String::from_iter(settings.lines().map(|line| format!("  {line}\n")));
        let sidecar = format!("fileFormatVersion: 2\nguid: {}\nTextureImporter:\n{settings}", guid(number));
        Self(self.0.with(&format!("Assets/{path}"), bytes).with(&format!("Assets/{path}.meta"), sidecar))
    }

    pub fn in_color_space(self, space: u8) -> Self {
        let text = format!(
            "{HEADER}{}",
            document(129, 1, "PlayerSettings", &format!("m_ActiveColorSpace: {space}"))
        );
        Self(self.0.with("ProjectSettings/ProjectSettings.asset", text))
    }

    #[track_caller]
    pub fn load(&self, text: impl AsRef<[u8]>) -> Outcome {
        import(&Unity, "Assets/a.prefab", text, &self.0, Limits::default(), |_| {})
    }

    /// Loads [`sparks`] with this as its material.
    #[track_caller]
    pub fn load_material(&self, material: &str) -> Outcome {
        self.clone().with(1, "a.mat", material).load(edit(
            &sparks(),
            "- {fileID: 0}",
            &format!("- {}", reference(2100000, 1)),
        ))
    }
}

#[track_caller]
pub fn load(text: impl AsRef<[u8]>) -> Outcome {
    Files::default().load(text)
}

/// A material with `shader`, which is a reference or a built-in id. Its properties are sorted by the look of their values:
/// a reference is a texture, and other braces are a colour.
pub fn material(shader: impl ToString, properties: &[(&str, &str)]) -> String {
    let shader = shader.to_string();
    let shader = if shader.starts_with('{') {
        shader
    } else {
        format!("{{fileID: {shader}, guid: {BUILT_IN}, type: 0}}")
    };
    let mut tables = ["m_TexEnvs:", "m_Floats:", "m_Colors:"].map(String::from);
    for (name, value) in properties {
        match value.split_once(':').unwrap_or_default().0 {
            "{fileID" => {
                tables[0] +=
                    &format!("\n  - {name}:\n      m_Texture: {value}\n      m_Scale: {{x: 1, y: 1}}")
            }
            "" => tables[1] += &format!("\n  - {name}: {value}"),
            _ => tables[2] += &format!("\n  - {name}: {value}"),
        }
    }
    let fields = format!(
        "m_Name: Glow\nm_Shader: {shader}\nm_ShaderKeywords: \nm_SavedProperties:\n  {}",
        tables.join("\n  ")
    );
    format!("{HEADER}{}", document(21, 2100000, "Material", &fields))
}

pub fn shading(imported: &Imported) -> &Material {
    &imported.effect.pools[0].draw.material
}

pub fn play(imported: &Imported) -> Player {
    let mut player = Player::new(&imported.effect);
    player.at(0.5);
    player
}

pub fn particle(imported: &Imported) -> Particle {
    play(imported).single()
}

/// Where in the effect the first particle of a system is.
pub fn place(imported: &Imported, system: &str) -> [f32; 3] {
    let corners = play(imported).quad(system).corners;
    ((corners[0] + corners[2]) / 2.0).to_array()
}

pub fn names(imported: &Imported) -> Vec<&str> {
    imported.effect.pools.iter().map(|pool| pool.name.as_str()).collect()
}
