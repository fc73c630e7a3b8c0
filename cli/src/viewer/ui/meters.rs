//! Live counts and timings.

use std::time::Duration;

use egui::{Align, CollapsingHeader, Label, Layout, Rect, RichText, Ui};
use emberlane_wgpu::Stats;

use super::{ACCENT, heading};
use crate::viewer::{scene::Scene, window::DrawStats};
use crate::{console::units, simulation::Costs};

/// The share of a new reading in what is shown.
const RESPONSE: f64 = 0.1;
/// Most pools that are listed.
const MOST_POOLS: usize = 64;
const ROW_HEIGHT: f32 = 14.0;

#[derive(Default)]
pub struct Meters {
    adapter: String,
    frame: Smoothed,
    step: Smoothed,
    preparing: Smoothed,
    on_gpu: Smoothed,
    has_drawn: bool,
    stats: Stats,
    fault: Option<String>,
}

/// A time in milliseconds that changes slowly enough to be read.
#[derive(Default)]
struct Smoothed(Option<f64>);

impl Meters {
    pub fn new(adapter: String) -> Self {
        Self { adapter, ..Self::default() }
    }

    /// Takes the time since the last frame, and that of one step.
    pub fn simulated(&mut self, frame: Option<Duration>, step: Option<Duration>) {
        self.frame.add(frame);
        self.step.add(step);
    }

    pub fn drawn(&mut self, drawn: Result<DrawStats, String>) {
        if let Ok(drawn) = &drawn {
            self.stats = drawn.stats;
            // The first picture also builds the pipelines, and would mislead for many frames.
            self.preparing.add(std::mem::replace(&mut self.has_drawn, true).then_some(drawn.preparing));
            self.on_gpu.add(drawn.on_gpu);
        }
        self.fault = drawn.err();
    }

    /// Why the last picture could not be drawn.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    pub fn show(&self, ui: &mut Ui, scene: &Scene) {
        let simulation = scene.timeline.simulation();
        let counts = simulation.stats();
        heading(ui, "Particles");
        row(ui, "Live", format!("{} / {}", counts.live, counts.capacity));
        let offloaded = simulation.world().view().items().filter(|item| item.is_offloaded());
        if let Some(count) = offloaded.map(|item| item.count()).reduce(|sum, count| sum + count) {
            row(ui, "On the GPU", format!("up to {count}"));
        }
        row(ui, "Born", counts.born.to_string());
        row(ui, "Dropped", counts.dropped.to_string());
        row(ui, "Memory", kibibytes(simulation.world().bytes() as u64));
        ui.collapsing("By pool", |ui| {
            for (pool, count) in live_counts(scene).into_iter().enumerate() {
                row(ui, &scene.pool_name(pool), count);
            }
        });

        ui.separator();
        heading(ui, "Cost");
        for (name, time) in [
            ("Step", &self.step),
            ("Prepare", &self.preparing),
            ("GPU", &self.on_gpu),
            ("Frame", &self.frame),
        ] {
            row(ui, name, time.0.map_or("-".into(), |time| format!("{time:.2} ms")));
        }
        row(ui, "Draws", self.stats.draws.to_string());
        row(ui, "Uploaded", kibibytes(self.stats.bytes_uploaded));
        ui.add(Label::new(RichText::new(&self.adapter).weak().small()).truncate());
        breakdown(ui, scene);
    }
}

/// Each pool's particles and its time in a step, with its share of that drawn behind it.
pub fn pool_costs(ui: &mut Ui, scene: &Scene) {
    let (breakdown, counts) = (scene.timeline.breakdown(), live_counts(scene));
    let whole = breakdown.modules().total();
    let columns = |count: &str, time: &str| format!("{count} {time:>8}");
    let line =
        |ui: &mut Ui, name: &str, count: &str, time| row(ui, name, columns(count, &units::duration(time)));
    row_of(ui, RichText::new("Cost").strong(), RichText::new(columns("live", "a step")).weak());
    for (pool, count) in counts.iter().enumerate() {
        let time = breakdown.pool(pool).total();
        share(ui, time, whole);
        line(ui, &scene.pool_name(pool), count, time);
    }
    if counts.len() > 1 {
        line(ui, "All", &scene.timeline.simulation().stats().live.to_string(), whole);
    }
}

/// The live particles of the first pools, as text.
fn live_counts(scene: &Scene) -> Vec<String> {
    // The count of an item on the GPU is its room, however few are alive.
    let mut live = vec![("", 0); scene.effect().pools.len()];
    for item in scene.timeline.simulation().world().view().items() {
        let (bound, count) = &mut live[item.pool()];
        *bound = if item.is_offloaded() { "up to " } else { *bound };
        *count += item.count();
    }
    live.iter().take(MOST_POOLS).map(|(bound, count)| format!("{bound}{count}")).collect()
}

/// What `profile` prints as its table of pools and modules.
fn breakdown(ui: &mut Ui, scene: &Scene) {
    let breakdown = scene.timeline.breakdown();
    let all = breakdown.modules();
    CollapsingHeader::new("Step by module").default_open(true).show(ui, |ui| bars(ui, &all, all.total()));
    ui.collapsing("Step by pool", |ui| {
        for pool in 0..scene.effect().pools.len().min(MOST_POOLS) {
            let costs = breakdown.pool(pool);
            bar(ui, &scene.pool_name(pool), costs.total(), all.total());
            ui.indent(pool, |ui| bars(ui, &costs, all.total()));
        }
    });
}

fn bars(ui: &mut Ui, costs: &Costs, whole: f64) {
    costs.ranked().into_iter().for_each(|(module, time)| bar(ui, module, time, whole));
}

/// A row with its share of the `whole` drawn behind it.
fn bar(ui: &mut Ui, name: &str, time: f64, whole: f64) {
    share(ui, time, whole);
    row(ui, name, format!("{} {:>4}", units::duration(time), units::percent(time, whole)));
}

fn share(ui: &Ui, time: f64, whole: f64) {
    let size = egui::vec2(ui.available_width() * (time / whole.max(1.0)) as f32, ROW_HEIGHT + 2.0);
    ui.painter().rect_filled(Rect::from_min_size(ui.cursor().min, size), 2.0, ACCENT.gamma_multiply(0.3));
}

impl Smoothed {
    fn add(&mut self, reading: Option<Duration>) {
        if let Some(new) = reading.map(|time| time.as_secs_f64() * 1e3) {
            self.0 = Some(self.0.map_or(new, |old| old + (new - old) * RESPONSE));
        }
    }
}

fn row(ui: &mut Ui, name: &str, value: String) {
    row_of(ui, name.into(), RichText::new(value).strong());
}

fn row_of(ui: &mut Ui, name: RichText, value: RichText) {
    ui.allocate_ui_with_layout(
        egui::vec2(ui.available_width(), ROW_HEIGHT),
        Layout::right_to_left(Align::Center),
        |ui| {
            ui.label(value.monospace());
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(Label::new(name).truncate()));
        },
    );
}

fn kibibytes(bytes: u64) -> String {
    format!("{} KiB", bytes.div_ceil(1024))
}
