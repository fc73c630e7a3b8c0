//! Writes small Unity files, and plays them.

use emberlane::{
    Effect,
    draw::{Camera, Particle},
    glam::Vec3,
};
use emberlane_common::{
    Limits, MemorySource,
    testing::{Outcome, Player, import},
};
use emberlane_unity::Unity;

/// A GameObject with a particle system, as keys and values. By default it has one particle of size 1, at rest for 10
/// seconds.
#[derive(Clone)]
pub struct System {
    name: &'static str,
    /// The number in the file of the system whose child it is.
    parent: Option<usize>,
    transform: Vec<(String, String)>,
    fields: Vec<(String, String)>,
    main: Vec<(String, String)>,
    renderer: Vec<(String, String)>,
}

/// Sets the keys of some text, which has `key: value` between semicolons.
fn set(all: &mut Vec<(String, String)>, text: &str) {
    for (key, value) in text.split(';').filter_map(|entry| entry.split_once(':')) {
        all.retain(|known| known.0 != key.trim());
        all.push((key.trim().into(), value.trim().into()));
    }
}

pub fn system() -> System {
    let empty =
        System { name: "a", parent: None, transform: vec![], fields: vec![], main: vec![], renderer: vec![] };
    empty
        .fields("serializedVersion: 8; lengthInSec: 5; looping: 0; moveWithTransform: 0; scalingMode: 1")
        .main("enabled: 1; startLifetime: 10; startSpeed: 0; startSize: 1; maxNumParticles: 10000")
        .renderer("serializedVersion: 6; m_Enabled: 1; m_RenderMode: 0")
        .burst(1)
}

impl System {
    pub fn named(self, name: &'static str) -> Self {
        Self { name, ..self }
    }

    pub fn under(self, parent: usize) -> Self {
        Self { parent: Some(parent), ..self }
    }

    pub fn transform(mut self, text: &str) -> Self {
        set(&mut self.transform, text);
        self
    }

    pub fn scaled(self, x: f32, y: f32, z: f32) -> Self {
        self.transform(&format!("m_LocalScale: {}", xyz(x, y, z)))
    }

    /// Turned so that its Z is up and its Y is along −Z, as Unity's editor makes a new system.
    pub fn upright(self) -> Self {
        self.transform("m_LocalRotation: {x: -0.7071068, y: 0, z: 0, w: 0.7071068}")
    }

    pub fn fields(mut self, text: &str) -> Self {
        set(&mut self.fields, text);
        self
    }

    pub fn in_world(self) -> Self {
        self.fields("moveWithTransform: 1")
    }

    pub fn main(mut self, text: &str) -> Self {
        set(&mut self.main, text);
        self
    }

    pub fn renderer(mut self, text: &str) -> Self {
        set(&mut self.renderer, text);
        self
    }

    /// Switches on the module whose name starts so, with these keys and no others.
    pub fn module(self, name: &str, text: &str) -> Self {
        let keys =
            ["enabled: 1"].into_iter().chain(text.split(';').map(str::trim).filter(|it| !it.is_empty()));
        self.fields(&format!("{name}Module: {{{}}}", Vec::from_iter(keys).join(", ")))
    }

    pub fn burst(self, count: u32) -> Self {
        self.module("Emission", &format!("m_Bursts: [{{time: 0, countCurve: {count}}}]"))
    }

    pub fn rate(self, rate: f32) -> Self {
        self.module("Emission", &format!("rateOverTime: {}", constant(rate)))
    }

    #[track_caller]
    pub fn play(&self) -> Player {
        play(std::slice::from_ref(self), "")
    }

    /// Its particles, oldest first, after so many seconds.
    #[track_caller]
    pub fn after(&self, seconds: f32) -> Vec<Particle> {
        self.play().at(seconds).pool(self.name)
    }

    /// Its only particle after so many seconds.
    #[track_caller]
    pub fn only(&self, seconds: f32) -> Particle {
        self.play().at(seconds).only(self.name)
    }

    /// Plays it, given that it has one warning, with these words.
    #[track_caller]
    pub fn warned(&self, words: &str) -> Player {
        let outcome = load(std::slice::from_ref(self), "");
        assert!(
            matches!(&outcome.diagnostics[..], [only] if only.message.contains(words)),
            "{:#?}",
            outcome.diagnostics
        );
        player(&outcome.value.unwrap().effect)
    }
}

/// A reference to the system with this number in the file.
pub fn reference(number: usize) -> String {
    format!("{{fileID: {}}}", 10 * number + 12)
}

/// A reference to the Transform of the system with this number.
pub fn transform_of(number: usize) -> String {
    format!("{{fileID: {}}}", 10 * number + 11)
}

pub fn text(systems: &[System], rest: &str) -> String {
    let mut text = String::from("%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n");
    let lines = |all: &[(String, String)], indent: &str| {
        String::from_iter(all.iter().map(|(key, value)| format!("{indent}{key}: {value}\n")))
    };
    for (number, system) in systems.iter().enumerate() {
        let (id, name) = (10 * number + 10, system.name);
        let (owner, father) = (
            format!("  m_GameObject: {{fileID: {id}}}\n"),
            system.parent.map_or("{fileID: 0}".into(), transform_of),
        );
        text += &format!("--- !u!1 &{id}\nGameObject:\n  m_Name: {name}\n  m_IsActive: 1\n");
        text += &format!(
            "--- !u!4 &{}\nTransform:\n{owner}  m_Father: {father}\n{}",
            id + 1,
            lines(&system.transform, "  ")
        );
        text += &format!("--- !u!198 &{}\nParticleSystem:\n{owner}{}", id + 2, lines(&system.fields, "  "));
        text += &format!("  InitialModule:\n{}", lines(&system.main, "    "));
        text += &format!(
            "--- !u!199 &{}\nParticleSystemRenderer:\n{owner}{}",
            id + 3,
            lines(&system.renderer, "  ")
        );
    }
    text + rest
}

/// Imports a prefab that has these systems and then the `rest`.
#[track_caller]
pub fn load(systems: &[System], rest: &str) -> Outcome {
    load_among(systems, rest, &MemorySource::default())
}

#[track_caller]
pub fn load_among(systems: &[System], rest: &str, files: &MemorySource) -> Outcome {
    import(&Unity, "Assets/a.prefab", text(systems, rest), files, Limits::default(), |_| {})
}

/// Its camera looks along +Z, with X to the right and Y up, as a new one in Unity does.
#[track_caller]
pub fn player(effect: &Effect) -> Player {
    let mut player = Player::new(effect);
    player.camera = camera(Vec3::Z, Vec3::Y);
    player
}

pub fn camera(forward: Vec3, up: Vec3) -> Camera {
    let mut camera = Camera::orthographic(forward * -50.0, forward, up, 10.0, 100);
    camera.right = -camera.right;
    camera
}

/// Plays a prefab that must have no warnings.
#[track_caller]
pub fn play(systems: &[System], rest: &str) -> Player {
    let outcome = load(systems, rest);
    assert!(outcome.diagnostics.is_empty(), "{:#?}", outcome.diagnostics);
    player(&outcome.value.unwrap().effect)
}

pub fn xyz(x: f32, y: f32, z: f32) -> String {
    format!("{{x: {x}, y: {y}, z: {z}}}")
}

pub fn constant(value: f32) -> String {
    format!("{{minMaxState: 0, scalar: {value}, minScalar: 77}}")
}

pub fn between(least: f32, most: f32) -> String {
    format!("{{minMaxState: 3, scalar: {most}, minScalar: {least}}}")
}

/// An `AnimationCurve` that goes straight from one value at 0 to another at 1.
pub fn straight(from: f32, to: f32) -> String {
    let slope = to - from;
    format!(
        "{{m_Curve: [{{time: 0, value: {from}, outSlope: {slope}}}, {{time: 1, value: {to}, inSlope: {slope}}}]}}"
    )
}

pub fn line(from: f32, to: f32) -> String {
    format!("{{minMaxState: 1, scalar: 1, maxCurve: {}}}", straight(from, to))
}

pub fn rgba([r, g, b, a]: [f32; 4]) -> String {
    format!("{{r: {r}, g: {g}, b: {b}, a: {a}}}")
}

pub fn plain(color: [f32; 4]) -> String {
    format!("{{minMaxState: 0, maxColor: {}}}", rgba(color))
}

/// A `Gradient` from one colour at 0 to another at 1.
pub fn stops(from: [f32; 4], to: [f32; 4], mode: u8) -> String {
    let times = "ctime0: 0, ctime1: 65535, atime0: 0, atime1: 65535, m_NumColorKeys: 2, m_NumAlphaKeys: 2";
    format!("{{key0: {}, key1: {}, {times}, m_Mode: {mode}}}", rgba(from), rgba(to))
}

pub fn fade(from: [f32; 4], to: [f32; 4]) -> String {
    format!("{{minMaxState: 1, maxGradient: {}}}", stops(from, to, 0))
}

pub const RED: [f32; 4] = [1.0, 0.0, 0.0, 1.0];
pub const CLEAR_BLUE: [f32; 4] = [0.0, 0.0, 1.0, 0.0];
