//! The panels, driven by pointer and key events without a display. Widgets are found by their names for screen readers.

mod curves;
mod every_key;
mod files;
mod inspector;
mod outline;

use std::fs;

use egui::{
    CentralPanel, Context, Event, Key, Modifiers, Panel, PointerButton, Pos2, RawInput, Rect, Vec2, vec2,
};
use emberlane_document::{Document, Path};
use tempfile::TempDir;

use super::Panels;

const FIRE: &str = r#"version = 2
parameters = [{ name = "intensity", initial = 0.5 }]

[[emitters]]
pool = "flames"
rate = 70   # a second

[[pools]]
name = "flames"
look.color = [[0, [4, 2, 0.5]], [1, [1, 0, 0]]]
look.alpha = [[0, 0], [0.2, 1], [1, 0]]
"#;

/// The outline and the inspector, side by side.
struct Desk {
    context: Context,
    panels: Panels,
    document: Document,
    folder: TempDir,
    /// Those of the last frame.
    widgets: Vec<(String, Rect)>,
    time: f64,
    has_outline: bool,
}

impl Desk {
    fn new(text: &str, selection: &str) -> Self {
        let (context, folder) = (Context::default(), TempDir::new().unwrap());
        context.enable_accesskit();
        // Unoptimised, drawing letters would take a third of the time.
        context.set_fonts(egui::FontDefinitions::empty());
        context.all_styles_mut(|style| {
            (style.animation_time, style.scroll_animation) = (0.0, egui::style::ScrollAnimation::none());
        });
        let file = folder.path().join("effect.ember");
        fs::write(&file, text).unwrap();
        let document = Document::open(&file, &Default::default(), None).unwrap();
        let panels = Panels { selection: selection.into(), ..Default::default() };
        let mut desk =
            Self { context, panels, document, folder, widgets: Vec::new(), time: 0.0, has_outline: true };
        desk.settle();
        desk
    }

    fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.time += 0.02;
        let (events, screen_rect) =
            (Vec::from_iter(events), Some(Rect::from_min_size(Pos2::ZERO, vec2(900.0, 1500.0))));
        let input = RawInput { events, screen_rect, time: Some(self.time), ..Default::default() };
        let output = self.context.run_ui(input, |ui| {
            if self.has_outline {
                let outline = Panel::left("outline").exact_size(230.0);
                outline.show_inside(ui, |ui| self.panels.outline(ui, &mut self.document));
            }
            let inspector = Panel::right("inspector").exact_size(390.0);
            inspector.show_inside(ui, |ui| self.panels.inspector(ui, &mut self.document));
            CentralPanel::default().show_inside(ui, |_| ());
        });
        let nodes = output.platform_output.accesskit_update.unwrap().nodes;
        let widgets = nodes
            .iter()
            .filter(|(_, node)| node.role() != egui::accesskit::Role::TextRun)
            .filter_map(|(_, node)| {
                let (name, at) = (node.label().or(node.value())?, node.bounds()?);
                Some((
                    name.to_owned(),
                    Rect::from_x_y_ranges(at.x0 as f32..=at.x1 as f32, at.y0 as f32..=at.y1 as f32),
                ))
            });
        self.widgets = widgets.collect();
    }

    /// A popup takes one frame to measure itself, and another to appear.
    fn settle(&mut self) {
        (0..2).for_each(|_| self.frame([]));
    }

    fn has(&self, name: &str) -> bool {
        self.widgets.iter().any(|widget| widget.0 == name)
    }

    fn says(&self, words: &str) -> bool {
        self.widgets.iter().any(|widget| widget.0.contains(words))
    }

    /// The topmost widget of this name.
    #[track_caller]
    fn rect(&self, name: &str) -> Rect {
        let named = self.widgets.iter().filter(|widget| widget.0 == name).map(|widget| widget.1);
        let Some(rect) = named.min_by(|a, b| a.top().total_cmp(&b.top())) else {
            panic!("no widget is named `{name}`: {:?}", Vec::from_iter(self.widgets.iter().map(|it| &it.0)));
        };
        rect
    }

    fn click_at(&mut self, pos: Pos2, button: PointerButton, times: usize) {
        // Or it would be a double click with the last one.
        self.time += 1.0;
        let event = |pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        (0..times).for_each(|_| self.frame([Event::PointerMoved(pos), event(true), event(false)]));
        self.frame([]);
    }

    #[track_caller]
    fn click(&mut self, name: &str) {
        self.click_at(self.rect(name).center(), PointerButton::Primary, 1);
    }

    /// Opens a menu or a list, and clicks an item.
    #[track_caller]
    fn choose(&mut self, menu: &str, item: &str) {
        self.click(menu);
        self.click(item);
    }

    #[track_caller]
    fn drag(&mut self, name: &str, by: Vec2) {
        let from = self.rect(name).center();
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.frame([Event::PointerMoved(from), button(from, true)]);
        [0.5, 1.0].into_iter().for_each(|share| self.frame([Event::PointerMoved(from + by * share)]));
        self.frame([button(from + by, false)]);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.frame([true, false].map(|pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers,
        }));
        self.settle();
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    /// Types a word in each frame.
    fn type_text(&mut self, text: &str) {
        text.split_inclusive(' ').for_each(|word| self.frame([Event::Text(word.into())]));
        self.settle();
    }

    /// Types over all that a field has, and presses Enter.
    #[track_caller]
    fn enter(&mut self, name: &str, text: &str) {
        self.click(name);
        self.press(Modifiers::COMMAND, Key::A);
        self.type_text(text);
        self.key(Key::Enter);
    }

    /// What the file has at `path`, as TOML. It is empty for a default.
    #[track_caller]
    fn written(&self, path: &str) -> String {
        self.document
            .field(&Path::from(path))
            .unwrap()
            .written
            .map(|value| value.to_string())
            .unwrap_or_default()
    }

    /// Undoes all, and counts the steps.
    fn undo_all(&mut self) -> usize {
        let steps =
            std::iter::repeat_with(|| self.document.undo()).take_while(|&is_undone| is_undone).count();
        self.settle();
        steps
    }

    #[track_caller]
    fn assert_loads(&self) {
        assert!(self.document.loaded().is_ok(), "{:?}\n{}", self.document.problems(), self.document.text());
    }
}
