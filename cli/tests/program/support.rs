//! A scratch folder to run the program in.

use std::{fs, path::PathBuf, process::Command};

use image::RgbImage;
use serde_json::{Value, json};
use tempfile::TempDir;

/// The name that [`Folder::with`] gives its effect.
pub const EFFECT: &str = "effect.particle.json";
/// The repository's sample effects.
pub const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../effects");

/// One red particle that rises at 2 units a second for 1.5 s, with `changes` replacing keys.
pub fn dot(changes: Value) -> String {
    let mut effect = json!({
        "duration": 1, "looping": false, "worldSpace": true, "maxParticles": 100, "gravity": [0, 0, 0],
        "emission": { "rateOverTime": 0, "bursts": [{ "time": 0, "count": 1 }] },
        "shape": { "type": "point" },
        "startLifetime": { "min": 1.5, "max": 1.5 },
        "startSpeed": { "min": 2, "max": 2 },
        "startSize": { "min": 0.5, "max": 0.5 },
        "startColor": { "r": 1, "g": 0, "b": 0 },
        "sizeOverLife": null, "opacityOverLife": null,
    });
    effect.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    format!("{effect:#}")
}

/// The pixels that are far brighter than the default background.
pub fn lit_pixels(picture: &RgbImage) -> usize {
    picture.pixels().filter(|pixel| pixel.0.iter().any(|&level| level > 60)).count()
}

pub struct Folder(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    /// A folder with one effect in it.
    pub fn with(effect: &str) -> Self {
        let folder = Self(TempDir::new().unwrap());
        folder.write(EFFECT, effect);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        // This name makes it the asset root, so that no search strays into other tests' folders.
        self.0.path().join("assets").join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> RgbImage {
        image::open(self.path(name)).unwrap().into_rgb8()
    }

    /// The names in it, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("")).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// The program with the words of `line`, in which `FILE` is the effect and `SAMPLES` that folder.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_emberlane"));
        command.args(line.split(' ').map(|word| word.replace("FILE", EFFECT).replace("SAMPLES", SAMPLES)));
        // Pixels that a test pins must not depend on the machine's GPU.
        if line.starts_with("render ") && !line.contains("--backend") {
            command.arg("--backend=cpu");
        }
        command.current_dir(self.path("")).env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// Runs a command that must end with `status`.
    #[track_caller]
    pub fn expect(&self, status: i32, line: &str) -> Outcome {
        let outcome = self.run(line);
        assert_eq!(outcome.status, status, "`{line}`: {}", outcome.stderr);
        outcome
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// The numbers of a dump, without its header.
    pub fn rows(&self) -> Vec<Vec<f32>> {
        let numbers = |line: &str| line.split(',').map(|number| number.parse().unwrap()).collect();
        self.stdout.lines().skip(1).map(numbers).collect()
    }
}
