//! The panel that lists the effect's emitters, pools, links and other rows.

use egui::{Button, Id, Key, Modifiers, Popup, Response, ScrollArea, Sense, Ui};
use emberlane_document::{Control, Field, Path, Row};

use super::hints::{self, EFFECT, TABLES, Table};
use super::typing::Purpose;
use super::widgets::{self, ACCENT, LINE, Slot};
use super::{Editor, files, pool_of, starts};

/// The first tables are listed even while they are empty, and their rows can be muted.
const MAIN_TABLES: usize = 3;

/// Whether rows of this table have names of their own, and not those of files.
fn can_rename(table: &str) -> bool {
    !matches!(table, "links" | "textures" | "includes")
}

impl Editor<'_> {
    pub(super) fn outline(&mut self, ui: &mut Ui) {
        if !self.document.is_readable() {
            ui.weak("The outline returns once the error in the text is mended.");
            return;
        }
        self.outline_keys(ui);
        ui.spacing_mut().item_spacing.y = 1.0;
        let mut top = Slot::line(ui, Id::new("outline"), "");
        let add = top.right(58.0, "Add");
        let button = add.label(add.ui(ui).button("+ Add"));
        Popup::menu(&button).show(|ui| self.add_menu(ui));
        let name =
            self.document.field(&"name".into()).and_then(|name| Some(name.written?.as_text()?.to_owned()));
        let (response, mut face) = self.selectable(ui, top.named("Effect"), &Path::default());
        face.left(18.0, "icon").glyph(ui, EFFECT.icon, ACCENT);
        face.text(ui, &name.unwrap_or(EFFECT.noun.into()), ui.visuals().strong_text_color());
        response.on_hover_text("The effect's own settings, and its curves");
        ui.add_space(3.0);

        ScrollArea::vertical().id_salt("outline").auto_shrink(false).show(ui, |ui| {
            for (index, table) in TABLES.iter().enumerate() {
                let (rows, is_main) = (self.document.rows(table.name), index < MAIN_TABLES);
                if (is_main || !rows.is_empty()) && self.table_heading(ui, table, rows.len()) {
                    rows.iter().for_each(|row| self.outline_row(ui, table, row, is_main));
                }
            }
        });
    }

    fn outline_keys(&mut self, ui: &Ui) {
        if ui.egui_wants_keyboard_input() || ui.memory(|memory| memory.top_modal_layer().is_some()) {
            return;
        }
        let is_pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if is_pressed(Modifiers::COMMAND, Key::D) {
            self.panels.duplicate(self.document);
        }
        if !self.panels.is_in_inspector && is_pressed(Modifiers::NONE, Key::Delete) {
            self.panels.delete(self.document);
        }
        if is_pressed(Modifiers::NONE, Key::F2)
            && let Some((table, index)) = self.panels.selection.as_row().filter(|row| can_rename(row.0))
            && let Some(row) = self.document.rows(table).get(index)
        {
            self.panels.folds.insert(Id::new(("outline", table)), true);
            self.panels.start_typing(&row.path, Purpose::Rename, &row.name);
        }
    }

    fn add_menu(&mut self, ui: &mut Ui) {
        self.start_items(ui);
        ui.separator();
        for table in &TABLES[2..] {
            let dots = if files::is_of_files(table.name) { "…" } else { "" };
            let item = ui.button(format!("{}{dots}", table.noun)).on_hover_text(self.meaning_of(table));
            if item.clicked() {
                self.add(table.name);
            }
        }
    }

    /// The menu items that add an emitter with its pool.
    fn start_items(&mut self, ui: &mut Ui) {
        ui.set_min_width(130.0);
        if ui.button("Emitter").on_hover_text("An emitter with a plain pool of its own").clicked() {
            self.add("emitters");
        }
        if !starts::suit(self.document) {
            return;
        }
        ui.separator();
        ui.weak("Ready-made emitters");
        for start in starts::all() {
            if ui.button(hints::title(&start.name)).on_hover_text(&start.meaning).clicked()
                && let Some(emitter) = self.edit(|document| start.add_to(document))
            {
                self.panels.reveal(emitter);
            }
        }
    }

    fn meaning_of(&self, table: &Table) -> &'static str {
        self.document.field(&table.name.into()).map_or("", |field| field.key.meaning)
    }

    fn add(&mut self, table: &str) {
        if files::is_of_files(table) {
            self.ask_for_file(table, None);
        } else if let Some(row) = self.edit(|document| document.add(table)) {
            self.panels.folds.insert(Id::new(("outline", table)), true);
            self.panels.reveal(row);
        }
    }

    /// Returns whether its rows are shown.
    fn table_heading(&mut self, ui: &mut Ui, table: &Table, count: usize) -> bool {
        ui.add_space(5.0);
        let (id, title) = (Id::new(("outline", table.name)), hints::title(table.name));
        let (is_open, mut line) = (self.is_open(id, true), Slot::line(ui, id, &title));
        let noun = table.noun.to_lowercase();
        let add = Slot { name: format!("Add {noun}"), ..line.right(LINE, "add") };
        let button = add.icon_button(ui, "➕", &add.name);
        if table.name == "emitters" {
            Popup::menu(&button).show(|ui| self.start_items(ui));
        } else if button.clicked() {
            self.add(table.name);
        }
        if line.sense(ui, Sense::click()).on_hover_text(self.meaning_of(table)).clicked() {
            self.panels.folds.insert(id, !is_open);
        }
        let fold = line.left(14.0, "fold");
        if count > 0 {
            fold.triangle(ui, is_open);
        }
        line.rect.min.x += line.text(ui, &title, ui.visuals().strong_text_color()) + 6.0;
        line.text(ui, &count.to_string(), ui.visuals().weak_text_color());
        is_open
    }

    /// The pool that a link watches and what it acts on, since its whole label seldom fits.
    fn link_label(&self, link: &Path) -> Option<String> {
        let called = |field: &Field| match field.control() {
            Control::Row { table, row } => self.document.rows(table).into_iter().nth(row?).map(|it| it.label),
            _ => None,
        };
        let target = self.document.field(&link.key("action"))?.children().iter().find_map(called)?;
        Some(format!("{} ➡ {target}", called(&self.document.field(&link.key("pool"))?)?))
    }

    /// A line that selects `path`. Returns the place for its face too.
    fn selectable(&mut self, ui: &Ui, slot: Slot, path: &Path) -> (Response, Slot) {
        let response = slot.sense(ui, Sense::click());
        if response.clicked() || response.secondary_clicked() {
            self.panels.selection = path.clone();
            self.panels.shows_text = false;
        }
        // The inspector shows an emitter's pool with it.
        let pool = pool_of(self.document, &self.panels.selection).map(|pool| Path::row("pools", pool));
        let selection = ui.visuals().selection.bg_fill;
        let fill = match () {
            () if self.panels.selection == *path => selection,
            () if response.hovered() || response.has_focus() => {
                ui.visuals().strong_text_color().gamma_multiply(0.07)
            }
            () if pool.as_ref() == Some(path) => selection.gamma_multiply(0.3),
            () => egui::Color32::TRANSPARENT,
        };
        ui.painter().rect_filled(slot.rect, 3, fill);
        (response, slot)
    }

    fn outline_row(&mut self, ui: &mut Ui, table: &Table, row: &Row, can_mute: bool) {
        let name = format!("{} {}", table.noun.to_lowercase(), row.label);
        let line = Slot::line(ui, Id::new(("outline", &row.path)), name);
        let (response, mut face) = self.selectable(ui, line, &row.path);
        let is_selected = self.panels.selection == row.path;
        if is_selected && self.panels.listed != row.path {
            self.panels.listed = row.path.clone();
            response.scroll_to_me(None);
        }
        let color = if is_selected { ui.visuals().strong_text_color() } else { ui.visuals().text_color() };
        let color = color.gamma_multiply(if row.is_muted { 0.45 } else { 1.0 });
        face.rect.min.x += 14.0;
        let icon = face.left(18.0, "icon");
        match row.path.as_row() {
            Some(("textures", index)) if ui.is_rect_visible(icon.rect) => {
                self.paint_texture(ui, icon.rect.shrink(1.0), index)
            }
            _ => icon.glyph(ui, table.icon, color.gamma_multiply(0.75)),
        }
        if self.panels.typing(&row.path, Purpose::Rename).is_some() {
            return self.text_line(
                ui,
                &face.named("new name"),
                (&row.path, Purpose::Rename),
                &row.name,
                &row.label,
            );
        }
        if can_mute {
            let is_near = is_selected || response.contains_pointer();
            if toggle(ui, &face.right(18.0, "mute"), "M", row.is_muted, is_near)
                .on_hover_text("Mute. The file does not change.")
                .clicked()
            {
                self.document.set_muted(&row.path, !row.is_muted);
            }
            if toggle(ui, &face.right(18.0, "solo"), "S", row.is_solo, is_near)
                .on_hover_text("Solo: show only this. The file does not change.")
                .clicked()
            {
                self.document.set_solo(&row.path, !row.is_solo);
            }
        }
        if let Some(problem) = self.problem_under(&row.path).cloned() {
            let mark = face.right(16.0, "problem");
            mark.glyph(ui, "⚠", widgets::problem_color(&problem));
            if mark.sense(ui, Sense::CLICK).on_hover_ui(|ui| _ = widgets::problem(ui, &problem, "")).clicked()
            {
                self.panels.reveal(problem.path);
            }
        }
        let short = self.link_label(&row.path);
        let is_cut = face.text(ui, short.as_ref().unwrap_or(&row.label), color) > face.rect.width() - 12.0;
        let is_cut = is_cut || short.is_some();
        let response = if is_cut { response.on_hover_text(&row.label) } else { response };

        let mut renames = response.double_clicked();
        response.context_menu(|ui| {
            let item = |ui: &mut Ui, title, keys| ui.add(Button::new(title).shortcut_text(keys)).clicked();
            renames |= can_rename(table.name) && item(ui, "Rename", "F2");
            if table.name != "textures" && item(ui, "Duplicate", "Ctrl+D") {
                self.panels.duplicate(self.document);
            }
            if item(ui, "Delete", "Del") {
                self.panels.delete(self.document);
            }
        });
        if renames && can_rename(table.name) {
            self.panels.start_typing(&row.path, Purpose::Rename, &row.name);
        }
    }
}

/// A letter that is lit while it is on, and faint unless its row `is_near` the user's attention.
fn toggle(ui: &Ui, slot: &Slot, letter: &str, is_on: bool, is_near: bool) -> Response {
    let response = slot.flat_button(ui);
    if is_on {
        ui.painter().rect_filled(slot.rect.shrink(2.0), 3, ACCENT);
    }
    let color = widgets::icon_color(ui, &response).gamma_multiply(if is_near { 1.0 } else { 0.35 });
    slot.glyph(ui, letter, if is_on { egui::Color32::BLACK } else { color });
    response
}
