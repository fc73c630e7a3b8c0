//! A real pointer and keyboard, which find widgets by their names. Each act waits until the window has shown it.

use std::fs;

use serde::Deserialize;

use crate::{desktop::Desktop, support::Folder};

/// What the window says of its last frame.
#[derive(Default, Deserialize)]
struct Frame {
    inputs: usize,
    pointer: Option<[i32; 2]>,
    still: bool,
    widgets: Vec<Widget>,
}

#[derive(Deserialize)]
struct Widget {
    name: String,
    rect: [i32; 4],
}

impl Desktop {
    /// Starts the program, and gives it the keyboard.
    pub fn begin(&mut self, folder: &Folder, line: &str) {
        self.launch(folder, line, &[]);
        self.expect("the window is ready", |desktop| desktop.frame().still);
        self.on_window("windowfocus --sync");
    }

    /// The middle of the widget with this name.
    pub fn find(&self, name: &str) -> Option<[i32; 2]> {
        let [left, top, right, bottom] = self.frame().widgets.iter().find(|it| it.name == name)?.rect;
        Some([left.midpoint(right), top.midpoint(bottom)])
    }

    #[track_caller]
    pub fn click(&mut self, name: &str) {
        self.point_at(name);
        self.input(2, &["click", "1"]);
    }

    /// Presses on a widget and moves by some pixels. The button stays down.
    #[track_caller]
    pub fn pull(&mut self, name: &str, [across, down]: [i32; 2]) {
        let [x, y] = self.point_at(name);
        self.input(1, &["mousedown", "1"]);
        self.point([x + across / 2, y + down / 2]);
        self.point([x + across, y + down]);
    }

    #[track_caller]
    pub fn drag(&mut self, name: &str, by: [i32; 2]) {
        self.pull(name, by);
        self.input(1, &["mouseup", "1"]);
    }

    #[track_caller]
    pub fn key(&mut self, key: &str) {
        self.input(1, &["key", key]);
    }

    /// Types lower-case letters and digits.
    #[track_caller]
    pub fn write(&mut self, text: &str) {
        self.input(text.len(), &["type", text]);
    }

    #[track_caller]
    fn point_at(&mut self, name: &str) -> [i32; 2] {
        self.expect(&format!("`{name}` shows"), |desktop| desktop.find(name).is_some());
        let at = self.find(name).expect("it was there just now");
        self.point(at);
        at
    }

    #[track_caller]
    fn point(&mut self, at: [i32; 2]) {
        self.xdotool(&["mousemove", &at[0].to_string(), &at[1].to_string()]);
        self.expect("the pointer arrives", |desktop| desktop.frame().pointer == Some(at));
    }

    /// Runs `xdotool` for this many presses and releases, and waits for what comes of them.
    #[track_caller]
    fn input(&mut self, count: usize, words: &[&str]) {
        let total = self.frame().inputs + count;
        self.xdotool(words);
        let is_held = words[0] == "mousedown";
        self.expect(&format!("{words:?} is taken"), |desktop| {
            let frame = desktop.frame();
            frame.inputs >= total && (frame.still || is_held)
        });
    }

    fn frame(&self) -> Frame {
        fs::read(self.widget_file()).map(|text| serde_json::from_slice(&text).unwrap()).unwrap_or_default()
    }
}
