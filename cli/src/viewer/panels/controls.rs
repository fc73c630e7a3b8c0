//! The widget for each kind of value.

use egui::{Checkbox, Id, RichText, Sense, Ui};
use emberlane::effect::{ColorSpace, Units};
use emberlane_document::{Control, Field, Path, Value};
use emberlane_native::keys::{Form, Key};

use super::number::{self, Measure};
use super::row::unset_color;
use super::typing::Purpose;
use super::widgets::{self, ERROR, LINE, Slot};
use super::{Editor, color, files, hints};
use crate::console::counted;

/// Whether the parts of a value are few and plain enough to share its line.
pub fn is_inline(field: &Field, control: &Control) -> bool {
    let is_plain = |part: &Field| match part.control() {
        Control::Number(_) | Control::Whole(_) | Control::Text(_) | Control::Row { .. } => true,
        Control::Vector(_) => part.is_color(),
        Control::Kinds { kinds, .. } => {
            kinds.iter().all(|kind| kind.form.table().is_some_and(|it| it.keys.is_empty()))
        }
        _ => false,
    };
    match control {
        Control::Vector(_) => true,
        Control::Range | Control::Tuple => field.children().iter().all(is_plain),
        _ => false,
    }
}

/// Whether it is one key of a track that the curve editor cannot show, such as a rotation's.
pub fn is_point(field: &Field) -> bool {
    field.key.form.table().is_some_and(|table| table.name == "Key")
}

/// Whether a vector of this width is a quaternion.
fn is_rotation(field: &Field, width: usize) -> bool {
    width == 4 && field.key.path.split('.').any(|key| key == "rotation")
}

/// The table whose rows a key names, even while it names none.
fn named_table(form: &Form) -> Option<&'static str> {
    match form {
        Form::Row(table) => Some(table),
        Form::Optional(form) => named_table(form),
        _ => None,
    }
}

impl Editor<'_> {
    pub(super) fn color_space(&self) -> ColorSpace {
        self.document.last_good().map_or(ColorSpace::Linear, |loaded| loaded.effect.color_space)
    }

    pub(super) fn is_in_pixels(&self) -> bool {
        let axes = |effect: &emberlane::Effect| effect.authored.map_or(effect.axes, |authored| authored.axes);
        self.document.last_good().is_some_and(|loaded| axes(&loaded.effect).units == Units::Pixels)
    }

    pub(super) fn measure(&self, field: &Field) -> Measure {
        Measure::of(field.key, field.is_angle(), if self.is_in_pixels() { "px" } else { "m" })
    }

    /// Draws the value of `field`. Returns whether the user has asked to see within it.
    pub(super) fn control(&mut self, ui: &mut Ui, mut slot: Slot, field: &Field, control: &Control) -> bool {
        let path = &field.path;
        let has_switch = field.is_optional() && named_table(&field.key.form).is_none();
        if has_switch && !matches!(control, Control::Flag(_)) {
            let (mut is_on, switch) = (!matches!(control, Control::Off), slot.left(16.0, "on"));
            if checkbox(ui, &switch, &mut is_on) {
                self.edit(|document| document.switch(path, is_on));
            }
        }
        let weak = ui.visuals().weak_text_color();
        match control {
            Control::Flag(flag) => {
                let mut flag = *flag;
                slot.rect.set_width(16.0);
                if checkbox(ui, &slot, &mut flag) {
                    self.set(path, flag);
                }
            }
            Control::Whole(whole) => {
                let measure = self.measure(field);
                let least = if field.key.name == "layer" { f64::MIN } else { measure.range.start().max(0.0) };
                let measure = Measure { range: least..=*measure.range.end(), is_whole: true, ..measure };
                if let Some(new) = dimmed(ui, field, |ui| number::field(ui, &slot, *whole as f64, &measure)) {
                    self.set(path, new as i64);
                }
            }
            Control::Number(value) => {
                let (shown, measure) =
                    (if field.is_angle() { value.to_degrees() } else { *value }, self.measure(field));
                if let Some(new) = dimmed(ui, field, |ui| number::field(ui, &slot, shown.into(), &measure)) {
                    self.set(
                        path,
                        if field.is_angle() { Value::degrees(new as f32) } else { (new as f32).into() },
                    );
                }
            }
            Control::Text(text) => self.text_line(ui, &slot, (path, Purpose::Text), text, ""),
            Control::Expression(text) => {
                let bottom = self.expression(ui, &slot, field, text).bottom();
                ui.add_space((bottom - slot.rect.bottom()).max(0.0));
            }
            Control::Vector(parts) if field.is_color() || is_rotation(field, parts.len()) => {
                let mut parts = parts.clone();
                let has_changed = if is_rotation(field, parts.len()) {
                    dimmed(ui, field, |ui| number::rotation(ui, &slot, &mut parts))
                } else {
                    color::swatch(ui, &slot, &mut parts, self.color_space())
                };
                if has_changed {
                    self.set(path, &parts[..]);
                }
            }
            Control::Vector(_) | Control::Range | Control::Tuple if is_inline(field, control) => {
                self.parts(ui, &slot, field, control);
            }
            Control::Curve(curve) => return self.curve_thumbnail(ui, &slot, field, curve),
            Control::Row { table, row } => self.reference(ui, &slot, field, table, *row),
            Control::Off => match named_table(&field.key.form) {
                Some(table) => self.reference(ui, &slot, field, table, None),
                None => _ = slot.text(ui, hints::off(field.key), weak),
            },
            Control::Kinds { kinds, chosen } => self.kinds(ui, &slot, field, kinds, *chosen),
            Control::Table if !field.presets().is_empty() => {
                let present = field.value().and_then(Value::as_text).unwrap_or("custom");
                slot.drop_down(ui, hints::title(present), |ui| {
                    for preset in field.presets() {
                        if ui.selectable_label(preset == present, hints::title(preset)).clicked() {
                            self.set(path, preset);
                        }
                    }
                });
            }
            Control::List => {
                let (count, add) =
                    (field.value().map_or(0, |list| list.items().len()), slot.left(52.0, "add"));
                if add.label(add.ui(ui).button("+ Add")).clicked() {
                    self.panels.revealed = self.edit(|document| document.push(path));
                }
                slot.rect.min.x += 4.0;
                slot.text(ui, &if count == 0 { "none".into() } else { counted(count, "item") }, weak);
            }
            Control::Invalid(text) => {
                slot.text(ui, text, ERROR);
                if slot.sense(ui, Sense::click()).on_hover_text("Click to mend it in the text").clicked() {
                    self.panels.shows_text = true;
                }
            }

            // Their parts have lines of their own.
            Control::Table | Control::Parts | Control::Vector(_) | Control::Range | Control::Tuple => {}
        }
        false
    }

    /// Draws a table that is folded.
    pub(super) fn summary(&mut self, ui: &mut Ui, mut slot: Slot, field: &Field) {
        if let [time, value, _] = &field.children()[..]
            && is_point(field)
        {
            self.control(ui, slot.left(38.0, "time"), time, &time.control());
            self.control(ui, slot.named("value"), value, &value.control());
        } else {
            let text = field.written.as_ref().map(Value::to_string).unwrap_or_default();
            slot.text(ui, text.trim_matches(['{', '}', ' ']), ui.visuals().weak_text_color());
        }
    }

    /// The axes of a vector, the ends of a range or the members of a tuple, side by side.
    fn parts(&mut self, ui: &mut Ui, slot: &Slot, field: &Field, control: &Control) {
        let parts = field.children();
        for (index, part) in parts.iter().enumerate() {
            let mut rect = slot.column(index, parts.len());
            if matches!(control, Control::Range) {
                *(if index == 0 { &mut rect.max.x } else { &mut rect.min.x }) +=
                    if index == 0 { -6.0 } else { 6.0 };
            }
            let name = format!("{} {}", slot.name, part.name);
            self.control(ui, Slot { rect, id: slot.id.with(Id::new(index)), name }, part, &part.control());
            if matches!(control, Control::Vector(_)) {
                number::mark_axis(ui, rect, index);
            }
        }
        if matches!(control, Control::Range) {
            slot.glyph(ui, "–", unset_color(ui));
        }
    }

    fn kinds(&mut self, ui: &mut Ui, slot: &Slot, field: &Field, kinds: &[Key], chosen: usize) {
        slot.drop_down(ui, choice(ui, field, hints::title(kinds[chosen].name)), |ui| {
            for (index, kind) in kinds.iter().enumerate() {
                let item = ui.selectable_label(index == chosen, hints::title(kind.name)).on_hover_ui(|ui| {
                    ui.set_max_width(300.0);
                    widgets::prose(ui, kind.meaning, ui.visuals().text_color());
                });
                if item.clicked() && index != chosen {
                    self.edit(|document| document.choose(&field.path, kind.name));
                }
            }
        });
    }

    /// The choice of a row in one of the effect's tables.
    fn reference(
        &mut self,
        ui: &mut Ui,
        slot: &Slot,
        field: &Field,
        table: &'static str,
        row: Option<usize>,
    ) {
        if table == "textures" {
            return self.texture_picker(ui, slot, field, row);
        }
        let (rows, mut slot) = (self.document.rows(table), slot.clone());
        let present = row.and_then(|row| rows.get(row));
        let noun = hints::table(table).map_or(String::new(), |table| table.noun.to_lowercase());
        if let Some(row) = present.filter(|_| slot.rect.width() > 6.0 * LINE)
            && slot.right(LINE, "go to").icon_button(ui, "➡", &format!("Go to this {noun}")).clicked()
        {
            self.panels.reveal(row.path.clone());
        }
        let written = field.written.as_ref().and_then(Value::as_text);
        let label = present.map(|row| &*row.label).or(written).unwrap_or("None");
        slot.drop_down(ui, choice(ui, field, label.to_owned()), |ui| {
            if field.is_optional() && ui.selectable_label(row.is_none(), "None").clicked() {
                self.edit(|document| document.switch(&field.path, false));
            }
            for (index, choice) in rows.iter().enumerate() {
                if ui.selectable_label(row == Some(index), &choice.label).clicked() {
                    self.refer(&field.path, &choice.path);
                }
            }
            if files::is_of_files(table) {
                if ui.button("From a file…").clicked() {
                    self.ask_for_file(table, Some(field.path.clone()));
                }
            } else if !matches!(table, "pools" | "emitters")
                && ui.button(format!("New {noun}")).clicked()
                && let Some(new) = self.edit(|document| document.add(table))
            {
                self.refer(&field.path, &new);
            }
        });
    }

    /// Has the key at `path` name `row`.
    pub(super) fn refer(&mut self, path: &Path, row: &Path) {
        if let Some((table, index)) = row.as_row() {
            self.set(path, self.document.reference(table, index));
        }
    }
}

fn checkbox(ui: &mut Ui, slot: &Slot, flag: &mut bool) -> bool {
    slot.label(slot.ui(ui).add(Checkbox::without_text(flag))).changed()
}

/// The text of a drop-down list.
fn choice(ui: &Ui, field: &Field, text: String) -> RichText {
    RichText::new(text).color(value_color(ui, field))
}

fn value_color(ui: &Ui, field: &Field) -> egui::Color32 {
    if field.written.is_some() { ui.visuals().strong_text_color() } else { unset_color(ui) }
}

/// Draws a value faintly if it is a default.
fn dimmed<T>(ui: &mut Ui, field: &Field, draw: impl FnOnce(&mut Ui) -> T) -> T {
    let (style, color) = (ui.style().clone(), value_color(ui, field));
    ui.visuals_mut().widgets.inactive.fg_stroke.color = color;
    let result = draw(ui);
    ui.set_style(style);
    result
}
