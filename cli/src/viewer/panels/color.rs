//! Colours, which may be brighter than white.

use egui::color_picker::{Alpha, color_picker_hsva_2d};
use egui::ecolor::{Hsva, gamma_from_linear, linear_from_gamma};
use egui::{Align2, Color32, FontId, Popup, PopupCloseBehavior, Rgba, Sense, Slider, StrokeKind, Ui};
use emberlane::effect::ColorSpace;

use super::number::{self, Measure, rounded};
use super::widgets::Slot;

/// The width of the picker, in points.
const PICKER: f32 = 230.0;

/// How many times brighter a colour is than a screen can show. At least 1.
pub fn intensity(color: &[f32]) -> f32 {
    color.iter().take(3).copied().fold(1.0, f32::max)
}

/// The colour as linear light, dimmed until it fits a screen.
fn tint(color: &[f32], space: ColorSpace) -> [f32; 3] {
    let part = |index| color.get(index).map_or(0.0, |part: &f32| part.max(0.0) / intensity(color));
    [0, 1, 2].map(part).map(|part| if space == ColorSpace::Srgb { linear_from_gamma(part) } else { part })
}

pub fn on_screen(color: &[f32], space: ColorSpace) -> Color32 {
    let [red, green, blue] = tint(color, space);
    Rgba::from_rgb(red, green, blue).into()
}

/// A swatch that opens a picker for red, green, blue and perhaps alpha. Returns whether `color` has changed.
pub fn swatch(ui: &mut Ui, slot: &Slot, color: &mut [f32], space: ColorSpace) -> bool {
    let (response, fill) = (slot.sense(ui, Sense::click()), on_screen(color, space));
    let outline = ui.style().interact(&response).bg_stroke;
    ui.painter().rect(slot.rect, 3, fill, outline, StrokeKind::Inside);
    if intensity(color) > 1.0 {
        let ink = if Rgba::from(fill).intensity() > 0.25 { Color32::BLACK } else { Color32::WHITE };
        let text = format!("× {}", number::digits(rounded(intensity(color), 2).into()));
        ui.painter().text(slot.rect.center(), Align2::CENTER_CENTER, text, FontId::proportional(12.0), ink);
    }
    let popup = Popup::from_toggle_button_response(&response).gap(4.0);
    let shown = popup
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| picker(ui, slot, color, space));
    shown.is_some_and(|shown| shown.inner)
}

fn picker(ui: &mut Ui, slot: &Slot, color: &mut [f32], space: ColorSpace) -> bool {
    ui.set_width(PICKER);
    // Grey has no hue, and a dark tint no intensity, so the user's are kept while they give this colour.
    let kept = ui.data(|data| data.get_temp::<(Vec<f32>, Hsva, f32)>(slot.id)).filter(|kept| kept.0 == color);
    let (mut hsva, mut factor) =
        kept.map_or_else(|| (Hsva::from_rgb(tint(color, space)), intensity(color)), |kept| (kept.1, kept.2));
    ui.spacing_mut().slider_width = PICKER;
    let mut is_picked = color_picker_hsva_2d(ui, &mut hsva, Alpha::Opaque);
    if space != ColorSpace::Srgb {
        let mut line = Slot::line(ui, slot.id.with("intensity"), &slot.name);
        line.left(54.0, "label").text(ui, "Intensity", ui.visuals().text_color());
        let measure = Measure { unit: " ×".into(), range: 1.0..=f64::MAX, ..Measure::PLAIN };
        if let Some(new) = number::field(ui, &line.right(54.0, "intensity"), factor.into(), &measure) {
            (factor, is_picked) = (new as f32, true);
        }
        let mut rail = line.ui(ui);
        rail.spacing_mut().slider_width = line.rect.width();
        let slider = Slider::new(&mut factor, 1.0..=50.0).logarithmic(true).show_value(false);
        let slider = rail.add(slider.clamping(egui::SliderClamping::Never));
        is_picked |= slider.on_hover_text("Above 1, a colour glows.").changed();
    }
    if is_picked {
        for (part, light) in color.iter_mut().zip(hsva.to_rgb()) {
            *part =
                rounded(if space == ColorSpace::Srgb { gamma_from_linear(light) } else { light * factor }, 3);
        }
        ui.data_mut(|data| data.insert_temp(slot.id, (color.to_vec(), hsva, factor)));
    }
    let mut line = Slot::line(ui, slot.id.with("parts"), &slot.name);
    line.left(54.0, "label").text(
        ui,
        if color.len() == 4 { "RGBA" } else { "RGB" },
        ui.visuals().text_color(),
    );
    number::fields(ui, &line, color, &Measure { range: 0.0..=f64::MAX, ..Measure::PLAIN }) || is_picked
}
