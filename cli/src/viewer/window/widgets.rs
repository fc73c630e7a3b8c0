//! Lists what the window shows, for a script that drives it with a real pointer and keys.

use std::{env, fs, path::PathBuf};

use egui::{Context, Event, accesskit::TreeUpdate};
use serde_json::json;

/// The file that `EMBERLANE_WIDGETS` names, which is replaced after each frame.
pub struct WidgetLog {
    file: PathBuf,
    /// The presses and releases of buttons, and the presses of keys, so far. By this a script knows that its own
    /// have arrived.
    inputs: usize,
}

impl WidgetLog {
    pub fn if_asked_for(context: &Context) -> Option<Self> {
        let file = env::var_os("EMBERLANE_WIDGETS")?.into();
        context.enable_accesskit();
        context.global_style_mut(|style| style.animation_time = 0.0);
        Some(Self { file, inputs: 0 })
    }

    /// `is_still` says that the next frame would be the same.
    pub fn write(&mut self, context: &Context, tree: &TreeUpdate, is_still: bool) -> Result<(), String> {
        let counts =
            |event: &&Event| matches!(event, Event::PointerButton { .. } | Event::Key { pressed: true, .. });
        self.inputs += context.input(|input| input.raw.events.iter().filter(counts).count());
        let scale = f64::from(context.pixels_per_point());
        let widgets = tree.nodes.iter().filter_map(|(_, node)| {
            let (name, at) = (node.label().or(node.value())?, node.bounds()?);
            let rect = [at.x0, at.y0, at.x1, at.y1].map(|points| (points * scale).round() as i32);
            Some(json!({ "name": name, "role": format!("{:?}", node.role()), "rect": rect }))
        });
        let pointer = context
            .pointer_latest_pos()
            .map(|at| [at.x, at.y].map(|it| (f64::from(it) * scale).round() as i32));
        let widgets = Vec::from_iter(widgets);
        let text =
            json!({ "inputs": self.inputs, "pointer": pointer, "still": is_still, "widgets": widgets });
        let scratch = self.file.with_extension("part");
        let written = fs::write(&scratch, text.to_string()).and_then(|()| fs::rename(&scratch, &self.file));
        written.map_err(|error| format!("{}: {error}", self.file.display()))
    }
}
