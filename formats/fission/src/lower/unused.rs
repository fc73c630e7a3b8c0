//! Warnings for commands that other commands leave without effect.

use emberlane_common::{Code, Report};

use super::{
    draw::Visual,
    look::{UNSCALED, WHITE},
};
use crate::document::{AlphaMode, Appearance, Document, Quantity, Setting, Spread};

pub(super) fn report(document: &Document, is_nested: bool, report: &mut Report<'_>) {
    let appearance = &document.appearance;
    match Visual::of(&document.content) {
        Visual::Nothing => {
            let mut unused = Unused { report, reason: "on a carrier with no image or animation" };
            unused.image_settings(appearance);
            unused.any(&appearance.color_graph);
            for (quantity, start) in quantities(appearance) {
                unused.unless(&quantity.start, start);
                unused.unless(&quantity.delta, Spread::default());
                unused.any(&quantity.graph);
            }
        }
        Visual::Animation(_) => {
            let mut unused = Unused { report, reason: "on an animation" };
            unused.image_settings(appearance);
            unused.unless(&document.content.images, Vec::new());
            overridden_by_graphs(appearance, report);
        }
        Visual::Images(_) | Visual::Placeholder => {
            if appearance.color_graph.is_some() {
                Unused { report, reason: "beside `colourGraph`" }.unless(&appearance.color, WHITE);
            }
            overridden_by_graphs(appearance, report);
        }
    }
    if is_nested {
        let mut unused = Unused { report, reason: "in a nested file" };
        unused.unless(&document.collectable, 0);
        unused.unless(&document.collectable_type, String::new());
    }
}

fn overridden_by_graphs(appearance: &Appearance, report: &mut Report<'_>) {
    for (quantity, start) in quantities(appearance) {
        let Some(graph) = &quantity.graph else { continue };
        let mut unused = Unused { report, reason: &format!("beside `{}`", graph.key) };
        unused.unless(&quantity.start, start);
        unused.unless(&quantity.delta, Spread::default());
    }
}

/// The scales and the angle, each with its default start.
fn quantities(appearance: &Appearance) -> [(&Quantity, Spread); 3] {
    [(&appearance.scale_x, UNSCALED), (&appearance.scale_y, UNSCALED), (&appearance.angle, Spread::default())]
}

struct Unused<'a, 'r> {
    report: &'a mut Report<'r>,
    /// The words that follow "has no effect" in a warning.
    reason: &'a str,
}

impl Unused<'_, '_> {
    fn image_settings(&mut self, appearance: &Appearance) {
        self.unless(&appearance.alpha_mode, AlphaMode::default());
        self.unless(&appearance.color, WHITE);
        self.unless(&appearance.pivot, [0.0; 2]);
        self.unless(&appearance.uv_velocity, [0.0; 2]);
    }

    /// Warns, unless the command has its default and so asks for nothing.
    fn unless<T: PartialEq>(&mut self, setting: &Setting<T>, default: T) {
        if setting.as_ref().is_some_and(|field| field.value != default) {
            self.any(setting);
        }
    }

    fn any<T>(&mut self, setting: &Setting<T>) {
        if let Some(field) = setting {
            let message = format_args!("`{}` has no effect {}", field.key, self.reason);
            self.report.warn(Code::NO_EFFECT, field.span, message);
        }
    }
}
