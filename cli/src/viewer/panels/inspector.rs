//! The panel with the keys of the selected row, in sections.

use egui::{Align, Button, Frame, Id, Key, Modifiers, Panel, ScrollArea, Sense, TextEdit, Ui};
use emberlane_document::{Control, Field, Path};
use emberlane_native::keys;

use super::hints::{self, GROUPS, Group};
use super::row::{Nesting, Place};
use super::typing::Purpose;
use super::widgets::{self, ACCENT, ERROR, LINE, Slot};
use super::{Editor, pool_of};

/// Keys of one table that are shown together.
pub struct Section {
    table: Field,
    /// With none, all the keys are common.
    group: Option<&'static Group>,
    keys: Vec<Field>,
    /// Whether the user adds keys of any name here.
    takes_names: bool,
}

impl Section {
    /// Sorts the keys of `table` into its groups. Those tables within it that have titles become sections too.
    pub fn all_of(table: &Field) -> Vec<Self> {
        let groups = hints::groups(&table.path);
        let new =
            |group| Self { table: table.clone(), group, keys: Vec::new(), takes_names: table.takes_names() };
        let mut sections = Vec::from_iter(groups.iter().copied().map(Some).map(new));
        sections.extend(groups.is_empty().then(|| new(None)));
        for key in table.children() {
            let name = key.name.as_str();
            // The outline has the rows, and the version is the program's to choose.
            if table.path == Path::default() && (hints::table(name).is_some() || name == "version") {
                continue;
            }
            let has_title = hints::groups(&key.path).iter().any(|group| !group.title.is_empty());
            if has_title && matches!(key.control(), Control::Table) {
                sections.extend(Self::all_of(&key));
            } else {
                let home =
                    groups.iter().position(|it| it.common.contains(&name) || it.others.contains(&name));
                sections[home.unwrap_or(0)].keys.push(key);
            }
        }
        for Self { group, keys, .. } in &mut sections {
            let order = group.iter().flat_map(|group| group.common.iter().chain(group.others));
            keys.sort_by_key(|key| order.clone().position(|name| *name == key.name).unwrap_or(usize::MAX));
        }
        sections.sort_by_key(|section| GROUPS.iter().position(|group| group.title == section.title()));
        sections
    }

    fn title(&self) -> &'static str {
        self.group.map_or("", |group| group.title)
    }

    fn is_common(&self, key: &Field) -> bool {
        key.key.is_required || self.group.is_none_or(|group| group.common.contains(&key.name.as_str()))
    }
}

impl Editor<'_> {
    pub(super) fn inspector(&mut self, ui: &mut Ui) {
        if let Some(at) = ui.input(|it| it.pointer.interact_pos().filter(|_| it.pointer.any_pressed()))
            && ui.layer_id_at(at).is_none_or(|layer| layer == ui.layer_id())
        {
            self.panels.is_in_inspector = ui.max_rect().contains(at);
            self.panels.curve_key.take_if(|_| !self.panels.is_in_inspector);
        }
        ui.spacing_mut().item_spacing.y = 3.0;
        // The text stays once the error is mended, so that it does not vanish under the cursor.
        self.panels.shows_text |= !self.document.is_readable();
        self.toolbar(ui);
        self.notice(ui);
        if self.panels.shows_text {
            return self.text(ui);
        }
        let (selection, revealed) = (self.panels.selection.clone(), self.panels.revealed.clone());
        // Each row keeps its own place, and a search starts at the top.
        let area = ScrollArea::vertical().id_salt((&selection, &self.panels.search)).auto_shrink(false);
        area.show(ui, |ui| {
            let mut count = self.card(ui, &selection);
            // An artist thinks of an emitter and its pool as one thing.
            let pool = pool_of(self.document, &selection).map(|pool| Path::row("pools", pool));
            if let Some(pool) = pool.filter(|pool| *pool != selection) {
                ui.add_space(10.0);
                count += self.card(ui, &pool);
            }
            if count == 0 && !self.panels.search.is_empty() {
                ui.add_space(8.0);
                ui.weak("No key here matches the search.");
            }
            ui.add_space(LINE);
        });
        self.panels.revealed.take_if(|path| Some(&*path) == revealed.as_ref());
    }

    fn toolbar(&mut self, ui: &mut Ui) {
        let mut line = Slot::line(ui, Id::new("inspector toolbar"), "");
        let wants_search = ui.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::F));
        for (title, shows_text) in [("Keys", false), ("Text", true)] {
            let tab = Button::selectable(self.panels.shows_text == shows_text, title);
            let is_clicked =
                line.left(46.0, title).ui(ui).add_enabled(self.document.is_readable(), tab).clicked();
            if is_clicked || wants_search && !shows_text && self.document.is_readable() {
                self.panels.shows_text = shows_text;
            }
        }
        if !self.panels.shows_text {
            line.left(4.0, "gap");
            let search = &mut self.panels.search;
            if !search.is_empty() && line.right(LINE, "clear search").icon_button(ui, "✖", "Clear").clicked()
            {
                search.clear();
            }
            let slot = line.named("search");
            let field =
                TextEdit::singleline(search).hint_text("🔍 Search (Ctrl+F)").vertical_align(Align::Center);
            let response = slot.label(slot.ui(ui).add_sized(slot.rect.size(), field));
            if wants_search {
                response.request_focus();
            }
            if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape)) {
                search.clear();
            }
        }
        ui.add_space(3.0);
    }

    fn notice(&mut self, ui: &mut Ui) {
        let Some(notice) = &self.panels.notice else { return ui.skip_ahead_auto_ids(1) };
        let color = if notice.is_failure { ERROR } else { ui.visuals().strong_text_color() };
        let frame = Frame::new().fill(color.gamma_multiply(0.1)).corner_radius(3).inner_margin(6);
        let panel =
            Panel::bottom("inspector notice").frame(frame).resizable(false).show_separator_line(false);
        let shown = panel.show_inside(ui, |ui| widgets::prose(ui, &notice.text, color));
        let slot = Slot { rect: shown.response.rect, id: Id::new("notice"), name: notice.text.clone() };
        if slot.sense(ui, Sense::click()).on_hover_text("Click to dismiss").clicked() {
            self.panels.notice = None;
        }
    }

    /// Draws a row of the effect, or the effect itself. Returns how many sections it has shown.
    fn card(&mut self, ui: &mut Ui, path: &Path) -> usize {
        let Some(field) = self.document.field(path) else { return 0 };
        self.heading(ui, &field);
        if let Some(("textures", row)) = path.as_row() {
            self.texture_preview(ui, row);
        }
        if !matches!(field.control(), Control::Table) {
            self.row(ui, &field, Place::Part, Nesting::default());
            return 1;
        }
        let sections = Section::all_of(&field);
        let is_table = |path: &Path| sections.iter().any(|section| section.table.path == *path);
        for problem in self.problems.iter().filter(|problem| is_table(&problem.path)) {
            widgets::problem(ui, problem, "");
        }
        sections.iter().filter(|section| self.section(ui, section)).count()
    }

    fn heading(&mut self, ui: &mut Ui, field: &Field) {
        let row = hints::row_of(&field.path);
        let table = row.and_then(|(table, _)| hints::table(table)).unwrap_or(&hints::EFFECT);
        let label = row.and_then(|(table, index)| self.document.rows(table).into_iter().nth(index));
        let mut line = Slot::line(ui, Id::new((&field.path, "heading")), format!("{} heading", table.noun));
        line.sense(ui, Sense::hover()).on_hover_ui(|ui| {
            let meaning = field.key.form.table().map_or(field.key.meaning, |table| table.meaning);
            widgets::prose(ui, meaning, ui.visuals().text_color());
        });
        line.left(16.0, "icon").glyph(ui, table.icon, ACCENT);
        let mut large = line.ui(ui);
        large.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(15.0));
        line.rect.min.x += line.text(&large, table.noun, ACCENT) + 8.0;
        line.text(&large, &label.map(|row| row.label).unwrap_or_default(), ui.visuals().strong_text_color());
    }

    /// Returns whether a search has left anything of it.
    fn section(&mut self, ui: &mut Ui, section: &Section) -> bool {
        let (title, search) = (section.title(), self.panels.search.trim().to_lowercase());
        let nesting = Nesting { depth: 0, is_searched: !title.to_lowercase().contains(&search) };
        if nesting.is_searched && !section.keys.iter().any(|key| self.is_found(key)) {
            return false;
        }
        let id = Id::new(("section", title));
        if section.keys.iter().any(|key| self.is_revealed(&key.path)) {
            self.panels.folds.insert(id, true);
        }
        let is_open = self.is_open(id, true) || !search.is_empty() || title.is_empty();
        if !title.is_empty() {
            ui.add_space(3.0);
            let mut line = Slot::line(ui, id.with(&section.table.path), title);
            let response = line.sense(ui, Sense::click());
            let fill =
                ui.visuals().strong_text_color().gamma_multiply(if response.hovered() { 0.11 } else { 0.07 });
            ui.painter().rect_filled(line.rect, 3, fill);
            line.left(14.0, "fold").triangle(ui, is_open);
            if let Some(problem) = section.keys.iter().find_map(|key| self.problem_under(&key.path)) {
                line.right(LINE, "problem").glyph(ui, "⚠", widgets::problem_color(problem));
            }
            line.text(ui, title, ui.visuals().strong_text_color());
            if response.clicked() {
                self.panels.folds.insert(id, !is_open);
            }
        }
        if is_open {
            self.keys(ui, section, nesting);
        }
        true
    }

    /// Draws the common keys and those that are set, and a line that unfolds the rest.
    pub(super) fn keys(&mut self, ui: &mut Ui, section: &Section, nesting: Nesting) {
        let path = &section.table.path;
        let id = Id::new(("more", hints::within_row(path), section.title()));
        let (shows_all, mut rare) = (self.is_open(id, false), 0);
        for key in &section.keys {
            let is_in_use = key.written.is_some() || self.problem_under(&key.path).is_some();
            let is_rare = !section.is_common(key) && !is_in_use && self.panels.search.trim().is_empty();
            if is_rare && self.is_revealed(&key.path) {
                self.panels.folds.insert(id, true);
            }
            rare += usize::from(is_rare);
            let is_shown = !is_rare || shows_all || self.is_revealed(&key.path);
            if is_shown && (!nesting.is_searched || self.is_found(key)) {
                self.row(ui, key, Place::Key, nesting);
            }
        }
        if nesting.is_searched || rare == 0 && !section.takes_names {
            return;
        }
        let name =
            if section.title().is_empty() { hints::within_row(path) } else { section.title().to_owned() };
        let mut line = Slot::line(ui, id.with(path), name);
        line.rect.min.x += nesting.indent() + 13.0;
        if self.panels.typing(path, Purpose::Add).is_some() {
            let slot = line.named("new name");
            return self.text_line(ui, &slot, (path, Purpose::Add), "", "Type its name, then Enter");
        }
        let mut link = |word, width, text: &str| line.left(width, word).link(ui, text).clicked();
        if rare > 0
            && link("more", 76.0, &if shows_all { "Show fewer".into() } else { format!("{rare} more…") })
        {
            self.panels.folds.insert(id, !shows_all);
        }
        let noun = match section.table.name.as_str() {
            "curves" => "+ Curve",
            "parameters" => "+ Parameter",
            _ => "+ Attribute",
        };
        if section.takes_names && link("add", 84.0, noun) {
            self.panels.start_typing(path, Purpose::Add, "");
        }
    }

    /// Whether `path` leads to the key that is being brought into view.
    pub(super) fn is_revealed(&self, path: &Path) -> bool {
        self.panels.revealed.as_ref().is_some_and(|revealed| revealed.starts_with(path))
    }

    /// Whether the search finds this key itself.
    pub(super) fn is_match(&self, field: &Field) -> bool {
        self.has_search_words(&[&hints::within_row(&field.path), hints::first_sentence(field.key.meaning)])
    }

    /// Whether the search finds this key, or one that it may hold.
    fn is_found(&self, field: &Field) -> bool {
        self.is_match(field)
            || self.finds_within(field.key)
            || field.takes_names() && field.children().iter().any(|child| self.is_match(child))
    }

    fn finds_within(&self, key: &keys::Key) -> bool {
        key.form.table().into_iter().flat_map(|table| &table.keys).any(|key| {
            let path = key.path.split_once('.').filter(|path| hints::table(path.0).is_some());
            self.has_search_words(&[path.map_or(&key.path, |path| path.1)]) || self.finds_within(key)
        })
    }

    /// Whether each word of the search starts a word of these texts.
    fn has_search_words(&self, texts: &[&str]) -> bool {
        let is_gap = |letter: char| !letter.is_alphabetic();
        let (text, search) = (texts.join(" ").to_lowercase(), self.panels.search.to_lowercase());
        search.split(is_gap).all(|wanted| text.split(is_gap).any(|word| word.starts_with(wanted)))
    }
}
