//! The controls around the picture.

mod files;
pub mod inspector;
pub mod keys;
mod light;
pub mod meters;
pub mod parameters;
pub mod picture;
pub mod problems;
pub mod transport;

use egui::{CentralPanel, CollapsingHeader, Color32, Frame, Panel, ScrollArea, Ui};

use super::{library::Library, session::Session};
use crate::auto_framing::StagingOptions;
use meters::Meters;

pub const ACCENT: Color32 = Color32::from_rgb(255, 160, 64);
/// A window that is narrower than this, in points, has no side panels.
pub const NARROW: f32 = 720.0;

/// How the scene is drawn.
#[derive(Clone, Copy)]
pub struct DisplayOptions {
    pub grid: bool,
    pub overdraw: bool,
    /// The user's background, in place of the automatic one.
    pub background: Option<[u8; 3]>,
    /// What the user has changed of the exposure, tone mapping, bloom and floor.
    pub staging: StagingOptions,
}

pub struct Controls {
    pub display: DisplayOptions,
    pub meters: Meters,
    pub quits: bool,
    /// Whether anything is shown besides the picture and errors.
    pub has_panels: bool,
    picture: egui::TextureId,
    files: files::Files,
}

impl Controls {
    pub fn new(context: &egui::Context, picture: egui::TextureId, adapter: String) -> Self {
        context.set_theme(egui::Theme::Dark);
        // A press is timed by its frames, and one slow frame must not turn a click into a drag.
        context.options_mut(|options| options.input_options.max_click_duration = 10.0);
        context.global_style_mut(|style| {
            style.visuals.panel_fill = Color32::from_rgb(26, 27, 32);
            style.visuals.selection.bg_fill = Color32::from_rgb(140, 74, 22);
            style.visuals.selection.stroke.color = Color32::from_rgb(255, 235, 215);
            style.visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(175);
            style.visuals.slider_trailing_fill = true;
            style.interaction.selectable_labels = false;
            style.spacing.scroll = egui::style::ScrollStyle::solid();
            style.spacing.item_spacing.y = 5.0;
        });
        let display =
            DisplayOptions { grid: true, overdraw: false, background: None, staging: Default::default() };
        Self {
            display,
            meters: Meters::new(adapter),
            quits: false,
            has_panels: true,
            picture,
            files: Default::default(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, session: &mut Session, library: &Library) {
        if !ui.ctx().egui_wants_keyboard_input() {
            keys::handle(ui, self, session);
            keys::browse(ui, self, session, library);
        }
        if self.has_panels {
            let frame = Frame::side_top_panel(ui.style()).inner_margin(8);
            Panel::bottom("transport")
                .frame(frame)
                .resizable(false)
                .show_inside(ui, |ui| transport::show(ui, session, transport::scrubber));
            if ui.available_width() >= NARROW {
                let files = Panel::left("files").frame(frame).default_size(190.0).size_range(120.0..=360.0);
                files.show_inside(ui, |ui| self.files.show(ui, session, library));
                let inspector = Panel::right("inspector").frame(frame).resizable(false).exact_size(236.0);
                inspector.show_inside(ui, |ui| {
                    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                        inspector::show(ui, session, &mut self.display, &self.meters);
                        ui.separator();
                        CollapsingHeader::new("Mouse and keys")
                            .show_unindented(ui, |ui| keys::help(ui, keys::BROWSING));
                    })
                });
            }
        }
        CentralPanel::no_frame().show_inside(ui, |ui| {
            let area = ui.max_rect();
            if let Some(picture) = picture::show(ui, session, self, true)
                && let Some(scene) = session.scene.as_mut().filter(|_| self.has_panels)
            {
                picture::ring(ui, picture.rect, scene);
            }
            problems::show(ui, area, session, self.meters.fault());
        });
    }
}

pub fn heading(ui: &mut Ui, text: &str) {
    ui.label(egui::RichText::new(text).strong());
}
