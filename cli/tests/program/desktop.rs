//! An X server of a test's own, with the viewer on it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::{path::PathBuf, thread, time::Duration};

use tempfile::TempDir;

use crate::{gpu::has_adapter, skip, support::Folder};

/// Only a test that is going to fail looks this often.
const MOST_LOOKS: u32 = 1200;
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

/// The screen's pixels across and down.
const SCREEN: [usize; 2] = [1100, 760];

/// A child process that is ended when it is dropped.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Unlike a kill, this lets the X server remove its socket.
        if matches!(self.0.try_wait(), Ok(None))
            && Command::new("kill").arg(self.0.id().to_string()).status().is_err()
        {
            _ = self.0.kill();
        }
        _ = self.0.wait();
    }
}

pub struct Desktop {
    viewer: Option<Process>,
    _server: Process,
    display: String,
    /// A scratch folder that holds the server's screen, and the viewer's stderr, widgets and unsaved changes.
    scratch: TempDir,
}

impl Desktop {
    /// Starts the X server, or reports the test as skipped if this machine cannot run the viewer.
    pub fn start() -> Option<Self> {
        has_adapter().then_some(())?;
        Command::new("xdotool").arg("version").output().ok().or_else(|| skip::for_lack_of("xdotool"))?;
        let scratch = TempDir::new().unwrap();
        let mut server = Command::new("Xvfb");
        // The server picks a free display, and prints its number once it is ready.
        let flags =
            format!("-displayfd 1 -nolisten tcp -noreset -screen 0 {}x{}x24 -fbdir", SCREEN[0], SCREEN[1]);
        server.args(flags.split(' ')).arg(scratch.path());
        let spawned = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(spawned.ok().or_else(|| skip::for_lack_of("Xvfb"))?);
        let number =
            BufReader::new(server.0.stdout.take()?).lines().next().expect("Xvfb should start").unwrap();
        Some(Self { viewer: None, _server: server, display: format!(":{number}"), scratch })
    }

    /// Starts the program, with these extra variables.
    pub fn launch(&mut self, folder: &Folder, line: &str, variables: &[(&str, &str)]) {
        let log = File::create(self.scratch.path().join("log")).unwrap();
        _ = fs::remove_file(self.widget_file());
        let mut command = folder.command(line);
        command
            .env("DISPLAY", &self.display)
            .env("WINIT_X11_SCALE_FACTOR", "1")
            .env("XDG_STATE_HOME", self.scratch.path())
            .env("EMBERLANE_WIDGETS", self.widget_file())
            .env_remove("WAYLAND_DISPLAY")
            .envs(variables.iter().copied());
        self.viewer = Some(Process(command.stderr(log).spawn().unwrap()));
    }

    /// Ends the viewer as a crash would.
    pub fn kill(&mut self) {
        self.viewer.take().expect("it should be running").0.kill().unwrap();
    }

    /// Where the viewer lists its widgets.
    pub fn widget_file(&self) -> PathBuf {
        self.scratch.path().join("widgets.json")
    }

    /// Whether any change that the editor keeps for a crash has this text.
    pub fn has_journalled(&self, text: &str) -> bool {
        let files = walkdir::WalkDir::new(self.scratch.path().join("emberlane")).into_iter().flatten();
        let mut drafts = files.filter(|file| file.file_name() == "draft.json");
        drafts.any(|draft| fs::read_to_string(draft.path()).is_ok_and(|draft| draft.contains(text)))
    }

    pub fn title(&self) -> String {
        self.on_window("getwindowname").trim().into()
    }

    /// What the viewer has written to stderr.
    pub fn log(&self) -> String {
        fs::read_to_string(self.scratch.path().join("log")).unwrap()
    }

    /// Runs `xdotool` with the viewer's window chosen, and gives what it prints.
    pub fn on_window(&self, line: &str) -> String {
        let words = ["search", "--name", "emberlane"].into_iter().chain(line.split(' '));
        String::from_utf8(
            Command::new("xdotool").args(words).env("DISPLAY", &self.display).output().unwrap().stdout,
        )
        .unwrap()
    }

    pub fn press(&self, key: &str) {
        self.on_window("windowfocus --sync");
        self.xdotool(&["key", key]);
    }

    pub fn xdotool(&self, words: &[&str]) {
        assert!(
            Command::new("xdotool").args(words).env("DISPLAY", &self.display).status().unwrap().success()
        );
    }

    /// The pixels on the screen that are strong in this one of red, green and blue alone.
    pub fn pixels_of(&self, channel: usize) -> usize {
        self.pixels(|pixel| (0..3).all(|at| pixel[at].abs_diff(if at == channel { 255 } else { 0 }) < 60))
    }

    /// The pixels on the screen whose red, green and blue are `wanted`.
    pub fn pixels(&self, wanted: impl Fn([u8; 3]) -> bool) -> usize {
        // An XWD file, which ends in the pixels.
        let dump = fs::read(self.scratch.path().join("Xvfb_screen0")).unwrap();
        let pixels = dump[dump.len() - SCREEN[0] * SCREEN[1] * 4..].as_chunks().0;
        pixels.iter().filter(|&&[b, g, r, _]| wanted([r, g, b])).count()
    }

    /// Waits for something to hold while the viewer runs.
    #[track_caller]
    pub fn expect(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        for _ in 0..MOST_LOOKS {
            assert!(self.status().is_none(), "the viewer ended before {what}: {}", self.log());
            if holds(self) {
                return;
            }
            thread::sleep(BETWEEN_LOOKS);
        }
        panic!("it never came about that {what}: {}", self.log());
    }

    /// Waits for the viewer to end.
    pub fn exit_status(&mut self) -> Option<i32> {
        (0..MOST_LOOKS).find_map(|_| {
            thread::sleep(BETWEEN_LOOKS);
            self.status()
        })?
    }

    fn status(&mut self) -> Option<Option<i32>> {
        self.viewer.as_mut()?.0.try_wait().unwrap().map(|status| status.code())
    }
}
