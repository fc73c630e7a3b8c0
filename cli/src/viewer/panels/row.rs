//! One key in the inspector: its label, its control, the menu of its forms, its reset, and what lies within it.

use egui::{Color32, Id, Popup, Rect, RichText, Sense, Shape, Stroke, Ui, UiBuilder, vec2};
use emberlane::effect::Variable;
use emberlane_document::{Control, Field, Mode, Value};
use emberlane_native::keys::Form;

use super::inspector::Section;
use super::typing::Purpose;
use super::widgets::{self, ACCENT, LINE, Slot};
use super::{Editor, controls, curve, forces, hints};

/// A list of more items than this starts folded.
const SHORT_LIST: usize = 8;
/// An expression of more bytes than this gets the whole width, under its label.
const LONG_EXPRESSION: usize = 70;
/// The items of a list that get a line. The rest, such as a mesh's vertices, are for the text.
const MOST_ITEMS: usize = 100;

/// What a field is to the one that it lies in.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// A key of a table, which can be reset.
    Key,
    /// An item of a list, which can be removed.
    Item,
    /// An axis, an end of a range or the like, which has to be there.
    Part,
    /// A curve that is shown under an expression which calls it.
    Called,
}

#[derive(Clone, Copy, Default)]
pub struct Nesting {
    pub depth: usize,
    /// Whether only the keys that the search finds are shown.
    pub is_searched: bool,
}

impl Nesting {
    /// In points.
    pub fn indent(self) -> f32 {
        10.0 * self.depth as f32
    }
}

/// The places on a key's line.
pub struct Columns {
    pub label: Slot,
    pub value: Slot,
    /// For the menu of forms.
    pub form: Slot,
    /// For the button that resets or removes.
    pub end: Slot,
}

impl Columns {
    pub fn of(mut line: Slot, nesting: Nesting) -> Self {
        let mut label = line.left((0.33 * line.rect.width()).clamp(100.0, 170.0), "label");
        label.rect.min.x = (label.rect.left() + nesting.indent()).min(label.rect.right());
        let end = Slot { name: line.name.clone(), ..line.right(16.0, "end") };
        Self { label, end, form: line.right(18.0, "form"), value: line }
    }
}

/// The id under which it is remembered whether what lies within `field` is shown.
pub fn fold_id(field: &Field) -> Id {
    Id::new((&field.path, "fold"))
}

impl Editor<'_> {
    pub(super) fn row(&mut self, ui: &mut Ui, field: &Field, place: Place, nesting: Nesting) {
        // An expression keeps its field while it is typed, even when it reads as a number or a word.
        let typed = self.panels.typing(&field.path, Purpose::Expression).map(|typing| typing.text.clone());
        let control = match typed.map_or_else(|| field.control(), Control::Expression) {
            Control::Curve(points) if !curve::can_be_drawn(&points) => {
                Control::Invalid(Value::from(points).to_string())
            }
            control => control,
        };
        // Several expressions may call one curve.
        let id = if place == Place::Called { ui.id().with(&field.path) } else { Id::new(&field.path) };
        let line = Slot::line(ui, id, hints::within_row(&field.path));
        let whole = line.rect;

        let items = field.value().map_or(0, |value| value.items().len());
        let is_inline = controls::is_inline(field, &control);
        let (folds, at_first) = match &control {
            Control::Table => (true, field.presets().is_empty() && !controls::is_point(field)),
            Control::List => (items > 0, items <= SHORT_LIST),
            Control::Curve(_) => (true, false),
            _ => (false, !is_inline),
        };
        let fold = if place == Place::Called { id.with("fold") } else { fold_id(field) };
        let is_revealed = place != Place::Called && self.is_revealed(&field.path);
        if is_revealed && folds {
            self.panels.folds.insert(fold, true);
        }
        let is_searched = nesting.is_searched && !self.is_match(field);
        let is_open = !(folds || is_inline) || self.is_open(fold, at_first) || folds && is_searched;

        let Columns { label, mut value, form, end } = Columns::of(line, nesting);
        if let Control::Expression(text) = &control {
            // The field does not move while it is typed into.
            let typing = self.panels.typing(&field.path, Purpose::Expression);
            if typing.map_or(text.len(), |typing| typing.original.len()) > LONG_EXPRESSION {
                value.rect = Slot::line(ui, id, "").rect.with_min_x(label.rect.left() + 17.0);
            }
        }
        let mut toggles = self.label(ui, label, field, place, folds.then_some(is_open));
        if matches!(control, Control::Table) && !is_open && field.presets().is_empty() {
            self.summary(ui, value, field);
        } else {
            toggles |= self.control(ui, value, field, &control) && folds;
        }
        self.form_menu(ui, &form, field, &control, is_inline.then_some(is_open));
        self.reset_button(ui, &end, field, place);
        if toggles {
            self.panels.folds.insert(fold, !is_open);
        }
        if is_revealed {
            ui.scroll_to_rect(whole.expand2(vec2(0.0, 3.0 * LINE)), None);
        }

        let is_parent =
            is_open && !matches!(control, Control::Curve(_) | Control::Expression(_) | Control::Invalid(_));
        let mut children = if is_parent { field.children() } else { Vec::new() };
        // A kind that is a tuple, such as a track, needs no line besides those of its members.
        if let (Control::Kinds { .. }, [kind]) = (&control, &children[..])
            && matches!(kind.key.form, Form::Tuple(_))
            && !controls::is_inline(kind, &kind.control())
        {
            children = kind.children();
        }
        let inner = Nesting { depth: nesting.depth + 1, is_searched };
        for problem in self.problems.iter().filter(|problem| problem.path.starts_with(&field.path)) {
            if !children.iter().any(|child| problem.path.starts_with(&child.path)) {
                indented(ui, id.with("problem").with(&problem.diagnostic.message), inner, |ui| {
                    _ = widgets::problem(ui, problem, "")
                });
            }
        }
        let top = ui.cursor().top();
        match control.clone() {
            Control::Curve(curve) if is_open => {
                indented(ui, id.with("curve"), inner, |ui| self.curve(ui, field, curve))
            }
            Control::Expression(_) => self.called_curves(ui, field, inner),
            Control::Table if is_open => self.table(ui, field, inner),
            Control::Kinds { kinds, chosen } if matches!(kinds[chosen].form, Form::Table(_)) => {
                let kind = self.document.field(&field.path.key(kinds[chosen].name));
                kind.iter().for_each(|kind| self.table(ui, kind, inner));
            }
            Control::Row { table: "textures", row: Some(row) } => {
                self.flipbook_preview(ui, field, row, inner)
            }
            _ => {
                let place = if matches!(control, Control::List) { Place::Item } else { Place::Part };
                children.iter().take(MOST_ITEMS).for_each(|child| self.row(ui, child, place, inner));
                if children.len() > MOST_ITEMS {
                    let rest = format!("{} more are in the text.", children.len() - MOST_ITEMS);
                    indented(ui, id.with("rest"), inner, |ui| _ = ui.weak(rest));
                }
            }
        }
        if field.key.path == forces::KEY && place == Place::Key {
            self.forces(ui, field, &control, inner);
        }
        let (x, bottom) = (whole.left() + nesting.indent() + 7.0, ui.cursor().top() - 3.0);
        if bottom > top {
            ui.painter().vline(
                x,
                top..=bottom,
                Stroke::new(1.0, ui.visuals().text_color().gamma_multiply(0.15)),
            );
        }
    }

    fn table(&mut self, ui: &mut Ui, table: &Field, nesting: Nesting) {
        Section::all_of(table).iter().for_each(|section| self.keys(ui, section, nesting));
    }

    fn called_curves(&mut self, ui: &mut Ui, field: &Field, nesting: Nesting) {
        for curve in self.document.curves_in(&field.path) {
            let scope = UiBuilder::new().id(Id::new((&field.path, &curve.path)));
            let nesting = Nesting { is_searched: false, ..nesting };
            ui.scope_builder(scope, |ui| self.row(ui, &curve, Place::Called, nesting));
        }
    }

    /// Returns whether it is clicked to fold or unfold the key.
    fn label(
        &mut self,
        ui: &mut Ui,
        mut slot: Slot,
        field: &Field,
        place: Place,
        is_open: Option<bool>,
    ) -> bool {
        let response = slot.sense(ui, Sense::CLICK);
        let (margin, is_set) = (slot.left(14.0, "fold"), field.written.is_some());
        match is_open {
            Some(is_open) if is_set && place == Place::Key => margin.tinted_triangle(ui, is_open, ACCENT),
            Some(is_open) => margin.triangle(ui, is_open),
            None if is_set && place == Place::Key => {
                _ = ui.painter().circle_filled(margin.rect.center(), 2.0, ACCENT)
            }
            None => {}
        }
        let can_rename = field.is_named() && place == Place::Key;
        if can_rename && self.panels.typing(&field.path, Purpose::Rename).is_some() {
            self.text_line(ui, &slot, (&field.path, Purpose::Rename), &field.name, "");
            return false;
        }
        let text = match place {
            Place::Called => format!("{}(x)", field.name),
            _ if field.is_named() => field.name.clone(),
            _ if hints::row_of(&field.path).is_some() && field.path.steps().len() == 2 => "Name".into(),
            Place::Item => format!("{} {}", item_noun(field), field.name),
            Place::Part if field.name.parse::<u8>().is_ok() => member_title(field),
            // The line above has just named its kind.
            Place::Part if field.name == field.key.name => "Value".into(),
            _ => hints::title(&field.name),
        };
        let color =
            if is_set { ui.visuals().strong_text_color().gamma_multiply(0.92) } else { unset_color(ui) };
        slot.text(ui, &text, self.problem_under(&field.path).map_or(color, widgets::problem_color));
        if can_rename && response.double_clicked() {
            self.panels.start_typing(&field.path, Purpose::Rename, &field.name);
        }
        response.on_hover_ui(|ui| help(ui, field, can_rename)).clicked() && is_open.is_some()
    }

    fn reset_button(&mut self, ui: &Ui, slot: &Slot, field: &Field, place: Place) {
        let is_clicked = if place == Place::Item || place == Place::Key && field.is_named() {
            slot.named("remove").icon_button(ui, "🗑", "Remove").clicked()
        } else {
            // Without its name, a row would have to be called by its index.
            let is_needed = field.key.is_required || field.name == "name";
            let can_reset = place == Place::Key && field.written.is_some() && !is_needed;
            let help = field.default().map_or("Remove".into(), |default| format!("Reset to {default}"));
            can_reset && slot.named("reset").icon_button(ui, "⟲", &help).clicked()
        };
        if is_clicked {
            self.edit(|document| document.reset(&field.path));
        }
    }

    /// `shows_parts` is `Some` if the parts share the key's line, and says whether they have their own lines too.
    fn form_menu(
        &mut self,
        ui: &Ui,
        slot: &Slot,
        field: &Field,
        control: &Control,
        shows_parts: Option<bool>,
    ) {
        let types = plain_types(field);
        let modes = if types.is_empty() { field.modes() } else { Vec::new() };
        if matches!(control, Control::Off) || modes.len() < 2 && types.is_empty() {
            return;
        }
        let present =
            if matches!(control, Control::Expression(_)) { Some(Mode::Expression) } else { field.mode() };
        let button = slot.flat_button(ui).on_hover_text("Constant, range, curve or expression");
        mode_icon(ui, slot, present.filter(|mode| !matches!(mode, Mode::Constant | Mode::Axes)), ACCENT);
        Popup::menu(&button).align(egui::RectAlign::BOTTOM_END).show(|ui| {
            for mode in modes {
                let (title, help) = mode_words(mode);
                let item =
                    ui.selectable_label(present == Some(mode), format!("       {title}")).on_hover_text(help);
                let icon = slot.at(Rect::from_min_size(item.rect.min, vec2(LINE, item.rect.height())), title);
                mode_icon(ui, &icon, Some(mode), ui.visuals().text_color());
                if icon.label(item).clicked() && present != Some(mode) {
                    self.switch_mode(field, mode);
                }
            }
            for (title, value) in types {
                let is_present = field.value().is_some_and(|it| it.items().len() == value.items().len());
                if ui.selectable_label(is_present, title).clicked() && !is_present {
                    self.set(&field.path, value);
                }
            }
            if let Some(mut is_open) = shows_parts.filter(|_| field.key.stage.is_some()) {
                ui.separator();
                let item = ui.checkbox(&mut is_open, "A line for each part");
                if item.on_hover_text("Each part can then have a form of its own.").changed() {
                    self.panels.folds.insert(fold_id(field), is_open);
                }
            }
        });
    }

    fn switch_mode(&mut self, field: &Field, mode: Mode) {
        self.edit(|document| document.set_mode(&field.path, mode));
        self.panels.folds.insert(fold_id(field), mode == Mode::Curve);
        if mode == Mode::Expression
            && let Some(text) = self.document.field(&field.path).and_then(|field| field.expression())
        {
            self.panels.start_typing(&field.path, Purpose::Expression, &text);
        }
    }
}

/// The colour of the label and the value of a key that is left at its default.
pub fn unset_color(ui: &Ui) -> Color32 {
    ui.visuals().text_color().gamma_multiply(0.8)
}

/// Draws something as wide as the panel, less the indent.
pub fn indented(ui: &mut Ui, id: Id, nesting: Nesting, draw: impl FnOnce(&mut Ui)) {
    let rect = ui.available_rect_before_wrap();
    let left = (rect.left() + nesting.indent() + 6.0).min(rect.right());
    ui.scope_builder(UiBuilder::new().id(id).max_rect(rect.with_min_x(left)), draw);
}

/// "Burst" for an item of `bursts`.
fn item_noun(field: &Field) -> String {
    let noun = field.key.form.table().map_or("Item", |table| table.name);
    // `MeshPart` is a part.
    noun[noun.rfind(char::is_uppercase).unwrap_or(0)..].to_owned()
}

/// A member of a tuple has no name, so it is called by what it holds.
fn member_title(field: &Field) -> String {
    match field.control() {
        Control::Row { table, .. } => hints::table(table).map_or("Row", |table| table.noun).into(),
        Control::Curve(_) | Control::List => "Keys".into(),
        _ => field.name.clone(),
    }
}

/// For a key that is a number, a vector or a colour as the user chooses: each of those, with a value to start from.
fn plain_types(field: &Field) -> Vec<(&'static str, Value)> {
    let Form::Either(forms) = &field.key.form else { return Vec::new() };
    let of = |form: &Form| match form {
        Form::Number => Some(("Number", Value::Number(0.0))),
        Form::Vector(3) => Some(("Vector", [0.0; 3].into())),
        Form::Vector(4) => Some(("Colour", [1.0; 4].into())),
        _ => None,
    };
    forms.iter().map(of).collect::<Option<_>>().filter(|_| field.name == field.key.name).unwrap_or_default()
}

fn mode_words(mode: Mode) -> (&'static str, &'static str) {
    match mode {
        Mode::Constant => ("Constant", "One value."),
        Mode::Axes => ("X, Y and Z", "A value for each axis."),
        Mode::Range => ("Range", "Between two values, at random."),
        Mode::Curve => ("Curve", "It changes over the particle's life, or along a ribbon."),
        Mode::Expression => ("Expression", "A formula, such as 2 * sin(age)."),
    }
}

fn mode_icon(ui: &Ui, slot: &Slot, mode: Option<Mode>, color: Color32) {
    let line = |points: &[(f32, f32)]| {
        let points = points.iter().map(|&(x, y)| slot.rect.center() + vec2(x, y));
        ui.painter().add(Shape::line(points.collect(), Stroke::new(1.3, color)));
    };
    match mode {
        None => {
            let points =
                [vec2(-3.5, -1.5), vec2(0.0, 2.0), vec2(3.5, -1.5)].map(|it| slot.rect.center() + it);
            ui.painter().add(Shape::line(points.into(), Stroke::new(1.3, unset_color(ui))));
        }
        Some(Mode::Constant) => line(&[(-5.0, 0.0), (5.0, 0.0)]),
        Some(Mode::Axes) => {
            [(0.0, -5.0), (5.0, 4.0), (-5.0, 4.0)].into_iter().for_each(|end| line(&[(0.0, 1.0), end]))
        }
        Some(Mode::Range) => {
            line(&[(-5.0, 0.0), (5.0, 0.0)]);
            [-5.0, 5.0].into_iter().for_each(|x| line(&[(x, -3.5), (x, 3.5)]));
        }
        Some(Mode::Curve) => {
            line(&[(-6.0, 4.0), (-3.5, 3.7), (-1.5, 2.2), (1.5, -2.2), (3.5, -3.7), (6.0, -4.0)])
        }
        Some(Mode::Expression) => slot.glyph(ui, "ƒx", color),
    }
}

/// What a label shows under the pointer.
fn help(ui: &mut Ui, field: &Field, can_rename: bool) {
    ui.set_max_width(340.0);
    let (key, weak) = (field.key, ui.visuals().text_color().gamma_multiply(0.8));
    ui.label(RichText::new(hints::within_row(&field.path)).monospace().color(ACCENT));
    widgets::prose(ui, key.meaning, ui.visuals().strong_text_color());
    let unit = key.unit.map(|unit| match unit.strip_prefix("radians") {
        Some(rest) => format!("Shown in degrees{rest}."),
        None => format!("Unit: {unit}."),
    });
    let default = field.default().map(|default| format!("Default: `{default}`."));
    let stage = key.stage.map(|stage| {
        let known = Variable::ALL.iter().filter(|variable| variable.is_known(stage));
        let names = Vec::from_iter(known.map(|variable| variable.name())).join(", ");
        format!("An expression here is worked out {}. It can read `{names}`.", stage.describe())
    });
    for line in
        [unit, default, stage, can_rename.then(|| "Double-click to rename.".into())].into_iter().flatten()
    {
        widgets::prose(ui, &line, weak);
    }
}
