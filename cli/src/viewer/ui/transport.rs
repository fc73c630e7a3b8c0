//! The bar that controls time.

use egui::{Align, Button, ComboBox, Layout, RichText, Slider, Ui, vec2};

use crate::viewer::session::Session;

const SPEEDS: [f64; 8] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

/// The buttons, with `middle` laid out from the right in the room between them.
pub fn show(ui: &mut Ui, session: &mut Session, middle: impl FnOnce(&mut Ui, &mut Session)) {
    ui.horizontal(|ui| {
        let mut button = |icon: &str, hint: &str| {
            ui.add(Button::new(icon).min_size(vec2(30.0, 22.0))).on_hover_text(hint).clicked()
        };
        if button("⏮", "Restart (R)") {
            session.restart();
        }
        if button("⏪", "One step back (Left)") {
            session.pause_at(|now| now.saturating_sub(1));
        }
        session.is_paused ^= button(if session.is_paused { "⏵" } else { "⏸" }, "Play or pause (Space)");
        if button("⏩", "One step on (Right)") {
            session.pause_at(|now| now + 1);
        }

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.checkbox(&mut session.repeats, "Repeat")
                .on_hover_text("Start again when the effect has ended");
            let label = |speed: f64| format!("{speed}×");
            ComboBox::from_id_salt("speed").width(56.0).selected_text(label(session.speed)).show_ui(
                ui,
                |ui| {
                    SPEEDS
                        .into_iter()
                        .for_each(|speed| _ = ui.selectable_value(&mut session.speed, speed, label(speed)));
                },
            );
            middle(ui, session);
        });
    });
}

pub fn scrubber(ui: &mut Ui, session: &mut Session) {
    let timeline = session.scene.as_ref().map(|scene| &scene.timeline);
    let (mut now, extent) = timeline.map_or((0, 1), |timeline| (timeline.now(), timeline.extent()));
    let [seconds, all] = [now, extent].map(|steps| f64::from(steps) * session.shared.dt);
    // Its width is fixed, so that the slider does not shift under the pointer.
    ui.label(RichText::new(format!("{seconds:7.3} /{all:6.1} s")).monospace());
    ui.spacing_mut().slider_width = (ui.available_width() - ui.spacing().item_spacing.x).max(0.0);
    let slider = ui.add(Slider::new(&mut now, 0..=extent).show_value(false).smart_aim(false));
    if slider.changed() || slider.is_pointer_button_down_on() {
        session.pause_at(|_| now);
    }
}
