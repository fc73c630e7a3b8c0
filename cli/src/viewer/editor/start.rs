//! The choice of what a new file starts from. Each effect plays as soon as it is clicked.

use egui::text::LayoutJob;
use egui::{Align, Button, Layout, Panel, RichText, ScrollArea, Ui, WidgetInfo, WidgetType, vec2};
use emberlane_document::{Document, Template, gallery};

use crate::viewer::{load::ClipChoice, session::Session};

pub struct Start {
    templates: Vec<Template>,
    /// The index of the template that is in the document, or `None` if that is empty.
    chosen: Option<usize>,
}

impl Default for Start {
    fn default() -> Self {
        Self { templates: gallery(), chosen: None }
    }
}

impl Start {
    /// Says whether the user has settled on what is now in the document.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut Document,
        session: &mut Session,
    ) -> Result<bool, String> {
        ui.label(RichText::new("Start from").heading().strong());
        ui.weak("Click an effect to see it play.");
        let frame = egui::Frame::new().inner_margin(egui::Margin { top: 8, ..Default::default() });
        let footer = Panel::bottom("begin").frame(frame).resizable(false).show_inside(ui, |ui| {
            let title = self.chosen.map_or("nothing", |index| &self.templates[index].title);
            let button = Button::new(format!("Start from {title}")).selected(true);
            ui.add_sized(vec2(ui.available_width(), 30.0), button).clicked()
        });

        let (before, mut is_done) = (self.chosen, footer.inner);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.with_layout(Layout::top_down_justified(Align::LEFT), |ui| {
                ui.spacing_mut().button_padding = vec2(8.0, 4.0);
                let templates = self.templates.iter().map(|it| (&*it.title, it.summary));
                let choices = std::iter::once(None).chain((0..).map(Some));
                let nothing = ("Nothing", "An empty effect, to which you add emitters");
                for (choice, (title, summary)) in choices.zip(std::iter::once(nothing).chain(templates)) {
                    let entry =
                        ui.add(Button::selectable(self.chosen == choice, caption(ui, title, summary)).wrap());
                    entry.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, title));
                    self.chosen = if entry.clicked() { choice } else { self.chosen };
                    is_done |= entry.double_clicked();
                }
            })
        });
        if self.chosen != before {
            while document.undo() {}
            if let Some(index) = self.chosen {
                document.start_from(&self.templates[index]).map_err(|error| error.to_string())?;
            }
            session.choose_clip(ClipChoice::AsFlagged);
        }
        Ok(is_done)
    }
}

fn caption(ui: &Ui, title: &str, summary: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    for text in
        [RichText::new(format!("{title}\n")).strong(), RichText::new(summary.replace('`', "")).size(11.5)]
    {
        text.append_to(&mut job, ui.style(), Default::default(), Align::Min);
    }
    job
}
