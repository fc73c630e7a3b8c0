//! Sliders that set an effect's parameters as a game would.

use std::ops::RangeInclusive;

use egui::{Label, Slider, SliderClamping, Ui, WidgetInfo};
use emberlane::limits::MAX_MAGNITUDE;

use super::inspector::MOST_ROWS;
use crate::{console::plain, viewer::session::Session};

/// The points that a slider leaves for its name and for its number.
const NAME_WIDTH: f32 = 64.0;
const NUMBER_WIDTH: f32 = 56.0;

/// A slider for each number, and for each part of a vector or a colour.
pub fn show(ui: &mut Ui, session: &mut Session) {
    let Some(scene) = &session.scene else { return };
    let mut changed = None;
    for (row, parameter) in scene.effect().parameters.iter().enumerate().take(MOST_ROWS) {
        let (name, mut value) = (plain(&parameter.name), scene.timeline.parameter(row));
        ui.horizontal(|ui| {
            ui.scope(|ui| {
                ui.set_width(NAME_WIDTH);
                ui.add(Label::new(&name).truncate());
            });
            ui.spacing_mut().slider_width = (ui.available_width() - NUMBER_WIDTH).max(0.0);
            let slider = Slider::new(&mut value, range(parameter.initial)).clamping(SliderClamping::Never);
            let slider = ui.add(slider.max_decimals(2));
            slider.widget_info(|| WidgetInfo::slider(true, value.into(), format!("{name} slider")));
            if slider.changed() && value.abs() <= MAX_MAGNITUDE {
                changed = Some((row, value));
            }
        });
    }
    if let Some((row, value)) = changed {
        session.set_parameter(row, value);
    }
}

/// A parameter has no range of its own, so this is a guess. Any number can be typed.
fn range(initial: f32) -> RangeInclusive<f32> {
    let most = if initial.abs() < 1.0 { 1.0 } else { 2.0 * initial.abs() };
    if initial < 0.0 { -most..=most } else { 0.0..=most }
}
