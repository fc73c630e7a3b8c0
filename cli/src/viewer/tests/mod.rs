//! The viewer's logic, with no window and no GPU.

mod editing;
mod files;
mod orbit;
mod reloading;
mod time;

use std::path::PathBuf;
use std::{fs, thread, time::Duration};

use clap::Parser;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::{Options, scene::Scene, session::Session};
use crate::{args::Shared, auto_framing::Framing};

const EFFECT: &str = "effect.particle.json";
const DT: f64 = 1.0 / 60.0;

#[derive(Parser)]
struct Flags {
    #[arg(long)]
    time: Option<f64>,
    #[command(flatten)]
    shared: Shared,
    #[command(flatten)]
    framing: Framing,
}

/// An endless spray, with `changes` replacing keys.
fn spray(changes: Value) -> String {
    let mut effect =
        json!({ "duration": 1, "looping": true, "worldSpace": true, "emission": { "rateOverTime": 120 } });
    effect.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    format!("{effect:#}")
}

/// A session on a file in a scratch folder.
struct Fixture {
    folder: TempDir,
    session: Session,
    /// What the next upload answers.
    upload: Result<(), String>,
    uploads: usize,
}

impl Fixture {
    fn with(effect: &str) -> Self {
        Self::with_file(EFFECT, effect, &[])
    }

    fn with_file(name: &str, text: &str, flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        // This name makes it the asset root, so that no search strays into other tests' folders.
        let file = folder.path().join("assets").join(name);
        fs::create_dir(file.parent().unwrap()).unwrap();
        fs::write(&file, text).unwrap();
        let Flags { time, shared, framing } = Flags::parse_from(["", "--threads=1"].iter().chain(flags));
        let options = Options {
            time,
            size: [1200, 720].into(),
            background: None,
            framing,
            staging: Default::default(),
        };
        let mut fixture = Self {
            session: Session::new(&file, &options, &shared).unwrap(),
            folder,
            upload: Ok(()),
            uploads: 0,
        };
        fixture.settle();
        fixture
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join("assets").join(name)
    }

    /// Saves as many editors do, and lets the session notice.
    fn save(&mut self, name: &str, content: impl AsRef<[u8]>) {
        let scratch = self.folder.path().join("scratch");
        fs::write(&scratch, content).unwrap();
        fs::rename(scratch, self.path(name)).unwrap();
        self.settle();
    }

    /// Finishes any load and any seek, with no time passing.
    fn settle(&mut self) {
        (0..2).for_each(|_| self.session.watch());
        while self.session.is_loading() {
            self.session.load(&mut |_| {
                self.uploads += 1;
                self.upload.clone()
            });
            thread::sleep(Duration::from_millis(1));
        }
        self.session.advance(0.0, || false);
    }

    /// Plays one frame for each step.
    fn play(&mut self, steps: u32) {
        self.session.is_paused = false;
        (0..steps).for_each(|_| self.session.advance(DT * 1.000_001, || false));
    }

    fn scrub_to(&mut self, steps: u32) {
        self.session.pause_at(|_| steps);
        self.settle();
    }

    fn scene(&mut self) -> &mut Scene {
        self.session.scene.as_mut().expect("something should be playing")
    }

    fn now(&mut self) -> u32 {
        self.scene().timeline.now()
    }

    /// The world's hash, and the particles that there are to draw.
    fn state(&mut self) -> (u64, usize) {
        let timeline = &self.scene().timeline;
        let drawn = timeline.view().expect("it should not be seeking").items().map(|item| item.count()).sum();
        (timeline.simulation().world().state_hash(), drawn)
    }
}
