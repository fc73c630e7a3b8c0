//! The controls for exposure, tone mapping, bloom and the floor.

use std::ops::RangeInclusive;

use egui::{DragValue, Slider, SliderClamping, Ui};

use super::DisplayOptions;
use crate::args::values::{FloorHeight, MAX_BLOOM, MAX_STOPS};
use crate::{auto_framing::StagingOptions, preview::ToneMap, viewer::scene::Scene};

pub fn show(ui: &mut Ui, scene: &Scene, display: &mut DisplayOptions) {
    let (finish, chosen) = (scene.staging(display).finish, &mut display.staging);
    chosen.exposure = slider(ui, "Exposure", finish.exposure, -MAX_STOPS..=MAX_STOPS).or(chosen.exposure);
    chosen.bloom = slider(ui, "Bloom", finish.bloom, 0.0..=MAX_BLOOM).or(chosen.bloom);
    let mut is_filmic = finish.tone_map == ToneMap::Filmic;
    if ui.checkbox(&mut is_filmic, "Filmic tone mapping").changed() {
        chosen.tone_map = Some(if is_filmic { ToneMap::Filmic } else { ToneMap::None });
    }
    if !scene.effect().axes.flat {
        let height = chosen.or(scene.version.staging).floor_height();
        chosen.floor = ui.horizontal(|ui| floor(ui, height, scene.orbit.height())).inner.or(chosen.floor);
    }
    if *chosen != StagingOptions::default() && ui.button("Auto").clicked() {
        *chosen = StagingOptions::default();
    }
}

/// The new value, if the user changes it.
fn slider(ui: &mut Ui, text: &str, value: f32, range: RangeInclusive<f64>) -> Option<f64> {
    let mut value = f64::from(value);
    let slider = Slider::new(&mut value, range).clamping(SliderClamping::Edits).max_decimals(2).text(text);
    (ui.add(slider).changed() && value.is_finite()).then_some(value)
}

/// The new floor, if the user changes it. `seen` is the picture's height in the world.
fn floor(ui: &mut Ui, height: Option<f32>, seen: f32) -> Option<FloorHeight> {
    let mut is_on = height.is_some();
    if ui.checkbox(&mut is_on, "Floor").changed() {
        return Some(FloorHeight(is_on.then_some(0.0)));
    }
    let (mut height, most) = (height?, emberlane::limits::MAX_MAGNITUDE);
    let field = DragValue::new(&mut height).speed(seen / 200.0).range(-most..=most).prefix("height ");
    (ui.add(field).changed() && height.is_finite()).then_some(FloorHeight(Some(height)))
}
